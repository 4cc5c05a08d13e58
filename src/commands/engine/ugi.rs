//! The engine's answers to a host that speaks the Universal Game Interface.

use std::time::Duration;

use super::EngineProtocol;
use super::host::{Host, Input, Output};
use super::player::{Go, Player};
use crate::agent::MoveLimits;
use crate::base::error::{Error, ErrorKind, Result, quoted};
use crate::board::{Game, MAX_SIDE, Outcome, Rules, Side};

struct UgiServer {
    host: Host,
    player: Player,
    rules: Rules,
    /// Why the last rules were refused, if they were, so that no stale rules are used.
    bad_rules: Option<Error>,
    /// The position, or an error if the last one was invalid, so that no stale one is searched.
    game: Result<Game, Refusal>,
}

/// Why the engine rejected a position that the host sent.
pub struct Refusal {
    pub error: Error,
    /// The game's result, if the cause is an illegal move: a loss for the side that made it.
    outcome: Option<Outcome>,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, outcome: None }
    }
}

/// Serves until `quit` or the end of input. A bad command gets `info string error: ...`.
pub fn serve(player: Player, input: Input, output: Output) -> Result<()> {
    let (host, rules) = (Host::new(input, output, EngineProtocol::Ugi), player.rules);
    let mut server = UgiServer { host, player, rules, bad_rules: None, game: Ok(Game::new(rules)) };
    while let Some(command) = server.host.next_command()? {
        let words: Vec<&str> = command.split_whitespace().collect();
        if words.first() == Some(&"quit") {
            break;
        }
        match server.execute(&words) {
            Err(error) if error.kind() == ErrorKind::BadInput => {
                server.host.say(format!("info string error: {}", error.cause()))?;
                // After a failed `go` or `query` the host still waits for a reply.
                match words[0] {
                    "go" => server.host.say("bestmove none")?,
                    "query" => server.host.say("response none")?,
                    _ => {}
                }
            }
            done => done?,
        }
    }
    Ok(())
}

impl UgiServer {
    fn execute(&mut self, words: &[&str]) -> Result<()> {
        match words {
            ["ugi"] => self.host.say(self.introduction())?,
            ["uginewgame"] => self.new_game(),
            ["setoption", "name", name, "value", value] if name.eq_ignore_ascii_case("game") => {
                self.set_rules(value)?;
            }
            // Unknown options are ignored, since hosts send `hash` and `threads` to every engine.
            [] | ["stop"] | ["setoption", ..] => {}
            ["position", rest @ ..] => {
                self.game = read_position(self.rules, rest);
                self.game.as_ref().map_err(|refusal| refusal.error.clone())?;
            }
            ["query", question] => self.host.say(format!("response {}", self.answer(question)?))?,
            ["go", limits @ ..] => self.go(limits)?,
            _ => return Err(Error::input(format!("unknown command {}", quoted(&words.join(" "))))),
        }
        Ok(())
    }

    fn introduction(&self) -> String {
        let (version, agent, rules) =
            (env!("CARGO_PKG_VERSION"), self.player.spec.name(), self.rules);
        format!(
            "id name ttt-lab {version} {agent}\nid author the ttt-lab authors\n\
             option name Game type string default {rules}\nugiok"
        )
    }

    fn new_game(&mut self) {
        self.game = Ok(Game::new(self.rules));
        self.player.agent.new_game();
    }

    fn set_rules(&mut self, text: &str) -> Result<()> {
        let set = text.parse().and_then(|rules| {
            self.rules = rules;
            self.player.set_rules(rules)
        });
        self.bad_rules = set.clone().err();
        self.new_game();
        set
    }

    /// Answers a `query`. A refused position counts as over, or a host that knows no rules, such as
    /// cutegames, would ask for moves for ever. That host asks the first player whose turn it is,
    /// and then asks that side whether the game is over, so we claim the turn too.
    fn answer(&self, question: &str) -> Result<String> {
        let (to_move, is_over, outcome) = match &self.game {
            Ok(game) => (game.to_move(), game.outcome().is_some(), game.outcome()),
            Err(refusal) => (Side::X, true, refusal.outcome),
        };
        Ok(match (question, outcome) {
            ("p1turn", _) => (to_move == Side::X).to_string(),
            ("gameover", _) => is_over.to_string(),
            ("result", Some(Outcome::Win(side))) => format!("p{}win", side as usize + 1),
            ("result", Some(Outcome::Draw)) => "draw".to_owned(),
            ("result", None) => "none".to_owned(),
            _ => return Err(Error::input(format!("unknown query {}", quoted(question)))),
        })
    }

    fn go(&mut self, words: &[&str]) -> Result<()> {
        let game = self.game.as_ref().map_err(|refusal| refusal.error.clone())?;
        self.bad_rules.clone().map_or(Ok(()), Err)?;
        if game.outcome().is_some() {
            return Err(Error::input("the game is over"));
        }
        let (cell, figures) = self.player.choose(game, &read_go(words, game), &mut self.host)?;
        self.host.say(format!("info{figures} pv {cell}\nbestmove {cell}"))
    }
}

/// Parses the words after `go`. Unknown words are ignored, as the protocol requires.
pub fn read_go(words: &[&str], game: &Game) -> Go {
    let number = |keys: &[&str]| {
        let pair = words.windows(2).find(|pair| keys.contains(&pair[0]))?;
        // A host whose clock has run out may send a time below zero.
        pair[1].parse().ok().map(|number: i64| number.max(0) as u64)
    };
    let time = |keys: &[&str]| number(keys).map(Duration::from_millis);
    let (left, increment) = match game.to_move() {
        Side::X => (time(&["p1time", "wtime"]), time(&["p1inc", "winc"])),
        Side::O => (time(&["p2time", "btime"]), time(&["p2inc", "binc"])),
    };
    let clock = left.map(|left| (left, increment.unwrap_or_default()));
    let depth = number(&["depth"]).map(|depth| depth.min(game.empty_cells() as u64).max(1));
    let limits = MoveLimits { depth: depth.map(|it| it as usize), nodes: number(&["nodes"]) };
    Go {
        is_infinite: words.contains(&"infinite"),
        ..Go::new(limits, time(&["movetime"]), clock, game)
    }
}

pub fn read_position(rules: Rules, words: &[&str]) -> Result<Game, Refusal> {
    let mut parts = words.splitn(2, |word| *word == "moves");
    let mut game = match parts.next() {
        Some(["startpos"]) => Game::new(rules),
        Some(["fen", fields @ ..]) => read_fen(rules, fields)?,
        _ => Err(Error::input("a position is `startpos` or `fen BOARD`, then `moves ...`"))?,
    };
    for word in parts.flatten() {
        if let Err(error) = game.parse_move(word).and_then(|cell| game.play(cell)) {
            let forfeit = Outcome::Win(game.to_move().other());
            return Err(Refusal { error, outcome: game.outcome().or(Some(forfeit)) });
        }
    }
    Ok(game)
}

/// Parses the fields after `fen`: `[ROWS COLUMNS K] BOARD [SIDE [MOVE_NUMBER]]`.
fn read_fen(rules: Rules, fields: &[&str]) -> Result<Game> {
    let (size, fields) = fields.split_at(if fields.len() > 3 { 3 } else { 0 });
    let our_size = [rules.rows(), rules.columns(), rules.k()].map(|number| number.to_string());
    if !size.is_empty() && size != our_size {
        return Err(Error::input(format!(
            "the position's rows, columns and k are {}, but the option `Game` is {rules}",
            quoted(&size.join(" "))
        )));
    }
    let ([board] | [board, _] | [board, _, _]) = fields else {
        return Err(Error::input("write a board as in `fen ..O/.X./.X.` or `fen 3 3 3 3/3/3 x`"));
    };
    let game = Game::from_board(rules, &with_empty_cells_spelled(board))?;
    let mover = if game.to_move() == Side::X { "x" } else { "o" };
    match fields.get(1) {
        Some(side) if !side.eq_ignore_ascii_case(mover) => Err(Error::input(format!(
            "the position has {} to move, but X begins, so it is the turn of `{mover}`",
            quoted(side)
        ))),
        _ => Ok(game),
    }
}

/// Expands `2O/1X1/3` to `..O/.X./...`. A number too large for a row is left, to be refused later.
fn with_empty_cells_spelled(board: &str) -> String {
    let spell = |piece: &str| {
        let mark = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        match piece[..piece.len() - mark.len()].parse() {
            Ok(run @ 1..=MAX_SIDE) => ".".repeat(run) + mark,
            _ => piece.to_owned(),
        }
    };
    board.split_inclusive(|c: char| !c.is_ascii_digit()).map(spell).collect()
}
