//! The properties that the targets in `fuzz/` hold each parser to. None starts a program.
//!
//! Where a target needs a board, the first line of its input names one.

use std::time::Duration;
use std::{env, fs, process};

use crate::agent::outside::{Replies, Reply, gomocup};
use crate::agent::{AgentSpec, Entrant};
use crate::arena::Tally;
use crate::base::dice::Dice;
use crate::base::error::{Error, ErrorKind, Result};
use crate::board::{Game, Notation, Rules, Side, moves_text};
use crate::commands::engine::gomocup::GomocupBoard;
use crate::commands::engine::ugi::{read_go, read_position};
use crate::eval::model::decode;
use crate::eval::model::file::with_checksum;
use crate::eval::{Definitions, split_lists};
use crate::files::{Lines, Position, PositionFormat, PositionReader, saved_games};
use crate::store::RunFolder;
use crate::store::exact::ExactLogs;

/// Splits a fuzz input into the rules on its first line and the bytes after that line.
fn split_rules(data: &[u8]) -> Option<(Rules, &[u8])> {
    let at = data.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&data[..at]).ok()?.parse().ok()?, &data[at + 1..]))
}

/// The value, if the input was accepted. Asserts that any error is bad input with a cause.
#[track_caller]
fn accepted<T>(result: Result<T>) -> Option<T> {
    let check = |error: &Error| {
        assert!(error.kind() == ErrorKind::BadInput && !error.cause().is_empty(), "{error:?}");
    };
    result.inspect_err(check).ok()
}

/// Separates the files of a run folder in the input: a form feed, which none of them holds.
const NEXT_FILE: u8 = 0x0C;

/// Checks that each position parses back from its moves, its board and its name in results, in any
/// notation, and that the file reads the same in UTF-16 with Windows line endings. Any saved games in it
/// must be legal.
pub fn positions(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let Some(text) = accepted(Lines::new(data, "file").into_text()) else { return };
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let again = Lines::new(&saved[..], "file").into_text().unwrap();
    assert_eq!(again.trim_end(), text.trim_end());

    for wanted in [None, Some(rules)] {
        let games = accepted(saved_games(Lines::new(text.as_bytes(), "file"), wanted));
        for game in games.flatten().into_iter().flatten().map(|saved| saved.game) {
            assert!(wanted.is_none_or(|rules| rules == game.rules()));
            Game::from_moves(game.rules(), &moves_text(game.moves())).unwrap();
        }
    }
    for (columns_from, offsets) in [(1, false), (0, true)] {
        check_positions(
            &text,
            PositionFormat { rules, notation: Notation { columns_from, offsets } },
        );
    }
}

fn check_positions(text: &str, format: PositionFormat) {
    let read_all = |text: &str| -> Result<Vec<Position>> {
        PositionReader::new(Lines::new(text.as_bytes(), "file"), format)?.collect()
    };
    let (rules, read) = (format.rules, read_all(text));
    assert!(read.as_ref().err().is_none_or(|error| error.cause().starts_with("file")));
    for position in accepted(read).unwrap_or_default() {
        let (game, line) = (position.game(), position.line);
        assert!((1..=text.lines().count()).contains(&line), "line {line}");
        let board = game.to_string();
        assert_eq!(Game::from_moves(rules, &moves_text(game.moves())).unwrap().to_string(), board);
        // On a larger board with gravity, the search for an order of moves may give up.
        if !rules.gravity() || rules.cells() <= 42 {
            let drawn = Game::from_board(rules, &board).unwrap();
            assert_eq!((drawn.to_string(), drawn.outcome()), (board, game.outcome()));
            let again = &read_all(&format!("position,label\n{},a", position.text)).unwrap()[0];
            assert_eq!((&again.game, again.began), (game, position.began));
        }
    }
}

/// The input is a model file less its checksum, which no fuzzer could guess. An accepted model must
/// value every position of a game, and read back from its own bytes.
pub fn models(data: &[u8]) {
    accepted(decode(data));
    let Some(checkpoint) = accepted(decode(&with_checksum(data.to_vec()))) else { return };
    let mut game = Game::new(checkpoint.model.training.rules);
    while let Some(&cell) = game.legal_moves().last() {
        assert!(checkpoint.model.value(&game, Side::X).is_finite());
        game.play_all(&[cell]);
    }
    let bytes = checkpoint.to_bytes();
    assert!(decode(&bytes).unwrap().to_bytes() == bytes);
}

/// The input is a manifest, `games.csv` and `moves.csv`. Checks that every game read from them is
/// legal, and is the same when looked up by its number.
pub fn run_folders(data: &[u8]) {
    let folder = env::temp_dir().join(format!("ttt-lab-fuzz-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    let names = ["manifest.toml", "games.csv", "moves.csv"];
    for (name, bytes) in names.into_iter().zip(data.split(|&byte| byte == NEXT_FILE)) {
        fs::write(folder.join(name), bytes).unwrap();
    }
    accepted(RunFolder::open(&folder)).inspect(check_run);
    fs::remove_dir_all(&folder).unwrap();
}

fn check_run(run: &RunFolder) {
    let mut tally = Tally::new(run.schedule.clone());
    for record in accepted(run.games()).into_iter().flatten().map_while(accepted) {
        Game::from_moves(run.schedule.settings.rules, &moves_text(record.moves())).unwrap();
        if let Some(alone) = accepted(run.game(record.number())) {
            assert_eq!(alone.moves(), record.moves());
        }
        tally.count(&[record.facts]);
    }
    let mut scores = tally.summaries().into_iter().filter_map(|summary| summary.score());
    assert!(scores.all(|score| (0.0..=1.0).contains(&score)));
    let rows = accepted(run.move_rows()).into_iter().flatten().map_while(accepted);
    rows.for_each(|cells| assert!(!cells.is_empty()));

    // Also exercise the stricter log reader that `resume` and `merge` use.
    let Some(mut exact) = accepted(ExactLogs::open(run)) else { return };
    for played in 0..run.schedule.total_games() {
        let Some(record) = accepted(exact.next()).flatten() else { return };
        assert_eq!(record.number(), run.schedule.fixture(played).number);
    }
}

/// Checks that parsed rules survive printing and parsing again, and that a random game ends, keeps
/// off the blocked cells, and can be taken back.
pub fn games(data: &[u8]) {
    let Some(rules) = accepted(String::from_utf8_lossy(data).parse::<Rules>()) else { return };
    assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
    let mut game = after_random_moves(rules, rules.playable_cells());
    assert!(game.outcome().is_some());
    assert!(game.moves().iter().all(|&cell| !rules.is_blocked(cell)));
    while game.undo().is_some() {}
    assert_eq!(game.legal_moves(), Game::new(rules).legal_moves());
}

/// Checks that an agent's full spec, as stored in a manifest, parses back to the same agent.
pub fn agents(data: &[u8]) {
    // Use 3x3, with or without gravity: on larger boards `perfect` takes a second to check.
    let rules = Rules::new(3, 3, 3, data.len() % 2 == 1).unwrap();
    let entrant = |spec: &AgentSpec| Entrant::untried(spec, rules, &Definitions::default());
    let text = String::from_utf8_lossy(data);
    let Some(specs) = accepted(AgentSpec::parse_list(&text)) else { return };
    assert!((1..=256).contains(&specs.len()));
    // Skip Python agents and submissions, which would open whatever file the fuzzer names.
    if text.to_lowercase().contains("python")
        || specs.iter().any(|it| it.submission_path().is_some())
    {
        return;
    }
    for first in specs.iter().take(4).filter_map(|spec| accepted(entrant(spec))) {
        let again = AgentSpec::parse_list(first.spec.as_ref().unwrap()).unwrap();
        let [again] = again.as_slice() else { panic!("{:?} is {again:?}", first.spec) };
        let again = entrant(&again.clone().named(&first.name)).unwrap();
        assert_eq!(
            (again.spec, again.noise, again.memory),
            (first.spec, first.noise, first.memory)
        );
    }
}

/// The input is rules, a line of formulas, then a file of evaluations. Checks that each formula has
/// a bounded value, is equal to its terms joined again, and compiles.
pub fn formulas(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let text = String::from_utf8_lossy(data);
    let (list, file) = text.split_once('\n').unwrap_or((&text, ""));
    let mut definitions = Definitions::default();
    let names = accepted(definitions.read_from(file, "evals".as_ref())).unwrap_or_default();
    let game = after_random_moves(rules, rules.cells() / 3);
    let names = names.into_iter().map(|(name, _)| name);
    for text in split_lists(&[list.to_owned()]).into_iter().chain(names).take(4) {
        let Some(formula) = accepted(definitions.parse(&text, rules)) else { continue };
        let value = formula.value(&game, Side::X);
        assert!(value.abs() <= 1e12, "{value}");
        assert!(formula.shares(&game, Side::O).iter().all(|share| share.is_finite()));
        let terms: Vec<&str> = formula.terms().collect();
        assert_eq!(
            definitions.parse(&terms.join(" "), rules).unwrap().value(&game, Side::X),
            value
        );
        // Compile only for k <= 3, since the pattern tables for longer lines take milliseconds.
        match rules.plain() {
            Some(plain) if rules.k() <= 3 => _ = formula.plans(plain),
            _ => _ = formula.general_plans(),
        }
    }
}

pub fn after_random_moves(rules: Rules, plies: usize) -> Game {
    let (mut game, mut dice) = (Game::new(rules), Dice::new(0));
    while game.moves().len() < plies && game.outcome().is_none() {
        game.play(dice.pick(game.legal_moves())).unwrap();
    }
    game
}

/// Each line is read as an engine's reply, and as the words of a host's `position` and `go`.
pub fn ugi(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let (mut game, mut replies) = (after_random_moves(rules, 2), Replies::default());
    let mut stones = GomocupBoard::new(rules);
    for line in String::from_utf8_lossy(data).lines() {
        if let Ok(Reply::Best(choice)) = replies.parse_line(line, &game) {
            let cell = choice.cell().unwrap();
            assert!(choice.value.is_none_or(f64::is_finite));
            assert_eq!(game.parse_move(&cell.to_string()).unwrap(), cell);
            assert_eq!(game.legal_moves().contains(&cell), game.play(cell).is_ok());
        }
        // The same line, as a stone of Gomocup's `BOARD`.
        if let Some([x, y, owner]) = gomocup::numbers(line)
            && accepted(stones.add([x, y, owner])).is_some()
        {
            let cell = gomocup::cell_at([x, y], rules).unwrap();
            assert_eq!(gomocup::point_text(cell, rules), format!("{x},{y}"));
            assert!(accepted(stones.game(rules)).is_none_or(|game| game.stone(cell).is_some()));
        }
        let words: Vec<&str> = line.split_whitespace().skip(1).collect();
        if let Some(read) = accepted(read_position(rules, &words).map_err(|it| it.error)) {
            let again = Game::from_moves(rules, &moves_text(read.moves())).unwrap();
            assert_eq!((again.to_string(), again.outcome()), (read.to_string(), read.outcome()));
            game = read;
        }
        if let Some(time) = read_go(&words, &game).time {
            let given = words.iter().filter_map(|word| word.parse::<u64>().ok()).max();
            assert!(time <= Duration::from_millis(given.unwrap_or(0)));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn every_target_holds_on_its_seeds_cut_at_any_byte() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
        let check = |name: &str, target: fn(&[u8])| {
            let source = fs::read_to_string(root.join(format!("fuzz_targets/{name}.rs"))).unwrap();
            assert!(source.contains(&format!("ttt_lab::fuzzing::{name}(data)")), "{source}");
            for seed in fs::read_dir(root.join("seeds").join(name)).unwrap() {
                let seed = fs::read(seed.unwrap().path()).unwrap();
                (0..=seed.len()).for_each(|length| target(&seed[..length]));
            }
        };
        check("games", games);
        check("agents", agents);
        check("formulas", formulas);
        check("positions", positions);
        check("ugi", ugi);
        check("models", models);
        check("run_folders", run_folders);
    }
}
