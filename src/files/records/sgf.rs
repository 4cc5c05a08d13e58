//! The Smart Game Format, for gomoku: the main line of each game in a collection.

use std::vec::IntoIter;

use super::{SavedGame, free_rules, is_standard};
use crate::base::error::{Error, Result, message, quoted, set};
use crate::board::{Rules, Side};
use crate::files::lines::Lines;

/// The value of `GM` for gomoku and renju.
const GOMOKU: &str = "4";
/// The value of `GM` for Go, which many programs write for gomoku too.
const GO: &str = "1";
const GO_SIDES: [usize; 3] = [9, 13, 19];
/// The value of `RU` for exactly five: Gomocup's number, which c-gomoku-cli writes.
const EXACT_RULE: &str = "1";
const DEFAULT_SIDE: usize = 15;

/// One value of a property, such as `B[hh]`.
struct Property {
    name: String,
    value: String,
    line: usize,
}

/// An error, and the line that it is about.
type LineError = (usize, Error);
/// The characters of a file, each with its line.
type Characters = IntoIter<(usize, char)>;

pub fn read(lines: &mut Lines, wanted: Option<Rules>) -> Result<Vec<SavedGame>> {
    let mut characters = Vec::new();
    while let Some(line) = lines.next().transpose()? {
        characters.extend(line.text.chars().chain([' ']).map(|c| (line.number, c)));
    }
    let (mut characters, mut games) = (characters.into_iter(), Vec::new());
    while let Some((line, _)) = characters.find(|&(_, c)| c == '(') {
        let game = main_line(&mut characters, line).and_then(|all| read_game(&all, line, wanted));
        games.push(game.map_err(|(line, error)| error.within(lines.place(line)))?);
    }
    Ok(games)
}

/// Reads the game tree whose `(` was just taken, and keeps the properties of its first variation.
fn main_line(characters: &mut Characters, start: usize) -> Result<Vec<Property>, LineError> {
    let (mut properties, mut name) = (Vec::new(), String::new());
    let (mut depth, mut is_main, mut has_value) = (1_usize, true, false);
    while let Some((line, c)) = characters.next() {
        match c {
            '(' => depth += 1,
            ')' if depth == 1 => return Ok(properties),
            ')' => (depth, is_main) = (depth - 1, false),
            '[' if name.is_empty() => {
                let error = Error::input("a value in brackets has no property's name before it");
                return Err((line, error.fix("write a move as in `;B[hh]`, with a capital")));
            }
            '[' => {
                let value = value(characters);
                properties.extend(is_main.then(|| Property { name: name.clone(), value, line }));
                has_value = true;
            }
            ';' => name.clear(),
            // Old versions of the format allow small letters in a name, and ignore them.
            'A'..='Z' => {
                if std::mem::take(&mut has_value) {
                    name.clear();
                }
                name.push(c);
            }
            _ => {}
        }
    }
    Err((start, Error::input("this game has no closing `)`").fix("the file may be cut short")))
}

/// The text up to the next `]` that has no backslash before it.
fn value(characters: &mut Characters) -> String {
    let mut value = String::new();
    while let Some((_, c)) = characters.next().filter(|&(_, c)| c != ']') {
        value.extend(if c == '\\' { characters.next().map(|(_, c)| c) } else { Some(c) });
    }
    value.trim().to_owned()
}

/// A game that calls itself Go is read if its moves fit gomoku. Unless they end the game, it must
/// also have no pass, and either have a board that Go is not played on or have its rules named.
fn read_game(all: &[Property], line: usize, wanted: Option<Rules>) -> Result<SavedGame, LineError> {
    let Some(stated) = all.iter().find(|it| it.name == "GM").filter(|it| it.value != GOMOKU) else {
        return replay(all, line, wanted);
    };
    let refuse = |why: &str, fix| Err((stated.line, stated.refuse(why).fix(fix)));
    let other_game = || message!["if it is gomoku after all, write `GM[4]`"];
    if stated.value != GO {
        return refuse("is another game than gomoku", other_game());
    }
    let note = "`GM[1]` means Go, and a game with a capture or a pass cannot be read";
    let saved = replay(all, line, wanted).map_err(|(line, error)| (line, error.and_fix(note)))?;
    let (rules, is_over) = (saved.game.rules(), saved.game.outcome().is_some());
    if !is_over && all.iter().any(|it| it.is_move() && it.is_pass(rules)) {
        return refuse("means Go, and the game ends with a pass", other_game());
    }
    if !is_over && wanted.is_none() && GO_SIDES.contains(&rules.rows()) {
        return refuse("means Go", message!["if it is gomoku after all, add ", set("game", rules)]);
    }
    Ok(saved)
}

fn replay(all: &[Property], start: usize, wanted: Option<Rules>) -> Result<SavedGame, LineError> {
    let find = |name: &str| all.iter().find(|property| property.name == name);
    let is_exact = find("RU").is_some_and(|it| it.value == EXACT_RULE || is_standard(&it.value));
    let usual = || free_rules(DEFAULT_SIDE, DEFAULT_SIDE, is_exact, None);
    let rules = match find("SZ") {
        Some(size) => size.rules(is_exact, wanted).map_err(|error| (size.line, error))?,
        None => wanted.map_or_else(usual, Ok).map_err(|error| (start, error))?,
    };
    let mut saved = SavedGame::new(rules, start);
    saved.name_players(["PB", "PW"].map(|name| find(name).map_or("", |player| &player.value)));
    let (setup, played) = all.split_at(all.iter().position(Property::is_move).unwrap_or(all.len()));
    set_up(&mut saved, setup).map_err(|error| (start, error))?;
    let mut changes: Vec<_> = played
        .iter()
        .filter(|it| it.is_move() || ["AB", "AW", "AE"].contains(&&*it.name))
        .collect();
    // Some programs end a game with passes, and Little Golem with a move `resign`.
    while changes.pop_if(|last| last.is_pass(rules) || last.value == "resign").is_some() {}
    for change in changes {
        change.play_in(&mut saved).map_err(|error| (change.line, error))?;
    }
    Ok(saved)
}

/// Plays the stones of `AB` and `AW` in turn, since a game here has no other way to place them.
fn set_up(saved: &mut SavedGame, setup: &[Property]) -> Result<()> {
    let mut stones = [Vec::new(), Vec::new()];
    for property in setup {
        match &*property.name {
            "AB" => stones[0].extend(property.points()?),
            "AW" => stones[1].extend(property.points()?),
            "AE" => return Err(property.refuse("takes a stone off the board")),
            _ => {}
        }
    }
    let [black, white] = stones.each_ref().map(Vec::len);
    if black != white && black != white + 1 {
        let cause = format!("no game reaches the {black} black and {white} white stones set up");
        return Err(Error::input(cause).fix("Black moves first, and then the sides take turns"));
    }
    saved.setup_plies = black + white;
    (0..black + white).map(|ply| stones[ply % 2][ply / 2]).try_for_each(|(x, y)| saved.play(x, y))
}

impl Property {
    fn is_move(&self) -> bool {
        self.name == "B" || self.name == "W"
    }

    /// Older versions of the format write a pass as `tt`, on a board that lacks that cell.
    fn is_pass(&self, rules: Rules) -> bool {
        self.value.is_empty() || self.value == "tt" && rules.rows().min(rules.columns()) < 20
    }

    fn refuse(&self, why: &str) -> Error {
        Error::input(format!("{} {why}", quoted(&format!("{}[{}]", self.name, self.value))))
    }

    /// The rules for a size such as `15`, or `9:7` with the width first.
    fn rules(&self, is_exact: bool, wanted: Option<Rules>) -> Result<Rules> {
        let (width, height) = self.value.split_once(':').unwrap_or((&self.value, &self.value));
        let size = width.trim().parse().ok().zip(height.trim().parse().ok());
        let (columns, rows) = size.ok_or_else(|| self.refuse("is not a size"))?;
        free_rules(rows, columns, is_exact, wanted)
    }

    fn point(&self, text: &str) -> Result<(usize, usize)> {
        match *text.as_bytes() {
            [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(((x - b'a').into(), (y - b'a').into())),
            _ => Err(self.refuse("is not a cell").fix("write two small letters, as in `B[hh]`")),
        }
    }

    /// One point, or all those of a rectangle such as `aa:cc`.
    fn points(&self) -> Result<Vec<(usize, usize)>> {
        let (first, last) = self.value.split_once(':').unwrap_or((&self.value, &self.value));
        let ((left, top), (right, bottom)) = (self.point(first)?, self.point(last)?);
        Ok((top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))).collect())
    }

    fn play_in(&self, saved: &mut SavedGame) -> Result<()> {
        let due = if saved.game.to_move() == Side::X { "B" } else { "W" };
        if self.name != due || self.is_pass(saved.game.rules()) {
            return Err(self
                .refuse(&format!("stands where a move by `{due}` is due"))
                .fix("Black moves first, and then the sides take turns, with no pass or setup"));
        }
        let (x, y) = self.point(&self.value)?;
        saved.play(x, y)
    }
}
