//! The engine's answers to a Gomocup (Piskvork) manager.

use std::time::Duration;

use super::EngineProtocol;
use super::host::{Host, Input, Output};
use super::player::{Go, Player};
use crate::agent::MoveLimits;
use crate::agent::outside::gomocup::{
    NO_CLOCK, RULE_NUMBERS, cell_at, numbers, point_text, rule_number, split_line,
};
use crate::base::error::{Error, ErrorKind, Result, quoted};
use crate::board::{Game, Move, Rules, Side};

/// The keys of `INFO` that are obeyed.
const KEYS: [&str; 6] =
    ["TIMEOUT_TURN", "TIMEOUT_MATCH", "TIME_LEFT", "MAX_NODE", "MAX_DEPTH", "RULE"];

struct GomocupServer {
    host: Host,
    player: Player,
    /// The rules of `--game`, which give k for a board of their size.
    given_rules: Rules,
    /// `None` until the manager has started a board that can be played.
    board: Option<GomocupBoard>,
    /// The manager's last value for each of the [`KEYS`].
    info: [Option<i64>; KEYS.len()],
}

/// A board as the protocol has it: with no colours, and no order of moves.
pub struct GomocupBoard {
    rules: Rules,
    /// The engine's stones, then its opponent's, each in the order in which they came.
    cells: [Vec<Move>; 2],
}

/// Serves until `END` or the end of input. A bad command gets `ERROR` and its cause.
pub fn serve(player: Player, input: Input, output: Output) -> Result<()> {
    let (host, given_rules) = (Host::new(input, output, EngineProtocol::Gomocup), player.rules);
    let mut server = GomocupServer { host, player, given_rules, board: None, info: [None; _] };
    while let Some(line) = server.host.next_command()? {
        let (command, rest) = split_line(&line);
        if command == "END" {
            break;
        }
        match server.execute(&command, rest) {
            Err(error) if error.kind() == ErrorKind::BadInput => {
                server.host.say(format!("ERROR {}", error.cause().replace('\n', " ")))?;
            }
            done => done?,
        }
    }
    Ok(())
}

impl GomocupServer {
    fn execute(&mut self, command: &str, rest: &str) -> Result<()> {
        let bad = |form: &str| Error::input(format!("write `{command} {form}`"));
        match command {
            "" => return Ok(()),
            "INFO" => {
                let (key, value) = split_line(rest);
                if let (Some(at), Ok(value)) = (key_index(&key), value.parse()) {
                    self.info[at] = Some(value);
                }
                return Ok(());
            }
            "ABOUT" => {
                let (version, agent) =
                    (env!("CARGO_PKG_VERSION"), self.player.spec.name().replace('"', "'"));
                return self.host.say(format!(
                    "name=\"ttt-lab {agent}\", version=\"{version}\", author=\"the ttt-lab authors\""
                ));
            }
            "START" => {
                self.start(numbers(rest).map(|[side]| [side; 2]).ok_or_else(|| bad("SIZE")))?
            }
            "RECTSTART" => self.start(numbers(rest).ok_or_else(|| bad("WIDTH,HEIGHT")))?,
            "RESTART" => self.clear()?,
            "TAKEBACK" => self.board()?.remove(numbers(rest).ok_or_else(|| bad("X,Y"))?)?,
            "BEGIN" => return self.clear().and_then(|()| self.play()),
            "TURN" => {
                let [x, y] = numbers(rest).ok_or_else(|| bad("X,Y"))?;
                return self.board()?.add([x, y, 2]).and_then(|()| self.play());
            }
            "BOARD" => return self.read_board().and_then(|()| self.play()),
            _ => return self.host.say(format!("UNKNOWN {}", quoted(command))),
        }
        self.host.say("OK")
    }

    fn board(&mut self) -> Result<&mut GomocupBoard> {
        self.board.as_mut().ok_or_else(|| Error::input("there is no board: send `START` first"))
    }

    fn start(&mut self, size: Result<[i64; 2]>) -> Result<()> {
        self.board = None;
        let [columns, rows] = size?.map(|side| usize::try_from(side).unwrap_or(0));
        let given = self.given_rules;
        let is_given = (rows, columns) == (given.rows(), given.columns());
        let k = if is_given { given.k() } else { rows.max(columns).min(5) };
        let rules = Rules::new(rows, columns, k, false)?;
        // `INFO rule` may still change, so a rule that we lack is refused only at a move.
        self.set_rules(self.with_rule(rules).unwrap_or(rules))?;
        self.board = Some(GomocupBoard::new(rules));
        self.clear()
    }

    fn clear(&mut self) -> Result<()> {
        self.board()?.cells = Default::default();
        self.player.agent.new_game();
        Ok(())
    }

    /// The free-style `rules`, under the manager's `INFO rule`.
    fn with_rule(&self, rules: Rules) -> Result<Rules> {
        let number = self.info("RULE").map_or_else(|| rule_number(self.given_rules), Ok)?;
        let (_, ending) =
            (RULE_NUMBERS.iter().find(|(known, _)| *known == number)).ok_or_else(|| {
                Error::input(format!("rule {number} is not played: only 0 and 1 are"))
            })?;
        format!("{}x{}:k={}{ending}", rules.rows(), rules.columns(), rules.k()).parse()
    }

    fn info(&self, key: &str) -> Option<i64> {
        self.info[key_index(key)?]
    }

    fn set_rules(&mut self, rules: Rules) -> Result<()> {
        if self.player.rules == rules { Ok(()) } else { self.player.set_rules(rules) }
    }

    /// Reads the stones up to `DONE`, even past a bad one, so that no stone is taken for a command.
    fn read_board(&mut self) -> Result<()> {
        let mut outcome = self.clear();
        loop {
            let line =
                self.host.next_command()?.ok_or_else(|| Error::input("`DONE` is missing"))?;
            if line.eq_ignore_ascii_case("DONE") {
                return outcome;
            }
            if outcome.is_ok() && !line.is_empty() {
                let bad =
                    || Error::input(format!("{} is not a stone, as in `7,7,1`", quoted(&line)));
                outcome = numbers(&line).ok_or_else(bad).and_then(|stone| self.board()?.add(stone));
            }
        }
    }

    fn play(&mut self) -> Result<()> {
        let free_style = self.board()?.rules;
        let rules = self.with_rule(free_style)?;
        self.set_rules(rules)?;
        let game = self.board()?.game(rules)?;
        let go = self.go(&game);
        let (cell, figures) = self.player.choose(&game, &go, &mut self.host)?;
        self.board()?.cells[0].push(cell);
        if !figures.is_empty() {
            self.host.say(format!("MESSAGE{figures}"))?;
        }
        self.host.say(point_text(cell, rules))
    }

    fn go(&self, game: &Game) -> Go {
        // For all but the times of a turn and of the clock, 0 means no limit.
        let limit = |key: &str| self.info(key).filter(|limit| *limit > 0).map(|limit| limit as u64);
        let time = |ms: i64| Duration::from_millis(ms.max(0) as u64);
        let has_clock = |left: &i64| *left < NO_CLOCK && self.info("TIMEOUT_MATCH") != Some(0);
        let clock =
            self.info("TIME_LEFT").filter(has_clock).map(|left| (time(left), Duration::ZERO));
        let depth = limit("MAX_DEPTH").map(|depth| depth.min(game.empty_cells() as u64) as usize);
        let limits = MoveLimits { depth, nodes: limit("MAX_NODE") };
        Go::new(limits, self.info("TIMEOUT_TURN").map(time), clock, game)
    }
}

fn key_index(key: &str) -> Option<usize> {
    KEYS.iter().position(|known| *known == key)
}

impl GomocupBoard {
    pub fn new(rules: Rules) -> Self {
        Self { rules, cells: Default::default() }
    }

    /// Adds the stone `x,y,owner`, where the owner is 1 for the engine and 2 for its opponent.
    pub fn add(&mut self, [x, y, owner]: [i64; 3]) -> Result<()> {
        let refuse = |why| Err(Error::input(format!("{x},{y} {why}")));
        match cell_at([x, y], self.rules) {
            None => refuse("is off the board"),
            Some(cell) if self.cells.iter().any(|own| own.contains(&cell)) => refuse("is taken"),
            Some(_) if !(1..=2).contains(&owner) => refuse("belongs to neither 1 nor 2"),
            Some(cell) => {
                self.cells[owner as usize - 1].push(cell);
                Ok(())
            }
        }
    }

    fn remove(&mut self, point: [i64; 2]) -> Result<()> {
        let cell = cell_at(point, self.rules);
        for own in &mut self.cells {
            if let Some(at) = own.iter().position(|stone| Some(*stone) == cell) {
                own.remove(at);
                return Ok(());
            }
        }
        Err(Error::input(format!("{},{} has no stone", point[0], point[1])))
    }

    /// A game with these stones, in which the engine is to move.
    pub fn game(&self, rules: Rules) -> Result<Game> {
        let [own, other] = &self.cells;
        let (first, second) = match other.len().checked_sub(own.len()) {
            Some(0) => (own, other),
            Some(1) => (other, own),
            _ => {
                let (own, other) = (own.len(), other.len());
                let cause =
                    format!("with {own} stones against {other}, it is not the engine's turn");
                return Err(Error::input(cause));
            }
        };
        let mut game = Game::new(rules);
        let in_order = first.iter().enumerate().try_for_each(|(at, cell)| {
            [cell].into_iter().chain(second.get(at)).try_for_each(|cell| game.play(*cell))
        });
        if rules.is_exact() && game.outcome().is_some() {
            // `BOARD` may list the stones of an overline in an order that passes through five.
            let stones = [(first, Side::X), (second, Side::O)].into_iter();
            let stones =
                stones.flat_map(|(cells, side)| cells.iter().map(move |&it| (it, Some(side))));
            game = Game::from_stones(rules, stones, Side::X)?;
        } else {
            in_order?;
        }
        if game.outcome().is_some() {
            return Err(Error::input("the game is over"));
        }
        Ok(game)
    }
}
