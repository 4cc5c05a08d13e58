//! `gomocup:cmd=(PROGRAM ARGS)`: an engine that speaks the Gomocup (Piskvork) protocol. Our own
//! engine shares the public items, which are the protocol's words.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{AgentKind, Main};
use crate::agent::choice::Choice;
use crate::agent::options::Options;
use crate::agent::outside::engine::{ENGINE_OPTIONS, Engine};
use crate::agent::outside::options::Timeouts;
use crate::agent::outside::{OutsideProgram, Protocol};
use crate::agent::recipe::Recipe;
use crate::base::error::{Error, Result, quoted};
use crate::board::{Game, Move, RuleWord, Rules};
use crate::program::FailureKind::{Crash, Illegal, Machine, Timeout};
use crate::program::{Deadline, Failure, Process};

/// The value of `time_left` in a game with no clock.
pub const NO_CLOCK: i64 = i32::MAX as i64;
/// The values of `INFO rule` that we play, each with the end of the name of its rules.
pub const RULE_NUMBERS: [(i64, &str); 2] = [(0, ":free"), (1, ":free:exact")];
/// The time for `OK` after `RESTART`, which is optional, or after an `ERROR`, which may be a remark.
const PATIENCE_MS: u64 = 2000;
/// How long to wait for the answer to `ABOUT` before it is sent again.
const ABOUT_MS: u64 = 20;

pub const GOMOCUP: AgentKind = AgentKind {
    name: "gomocup",
    synopsis: "gomocup:cmd=(PROGRAM ARGS)",
    about: "an engine that speaks the Gomocup protocol; or a class of them, as for `ugi`",
    main: Main::File,
    options: ENGINE_OPTIONS,
    configure,
};

fn configure(options: &mut Options) -> Result<Recipe> {
    let (rules, rule) = (options.rules, rule_number(options.rules)?);
    let Engine { program, depth, nodes, ms, timeouts, settings } = Engine::read(options)?;
    // An engine that knows no `max_node` thinks for all of this time, and must not forfeit by it.
    let turn_ms = ms.unwrap_or(timeouts.move_ms - (timeouts.move_ms / 2).min(1000));
    let mut info = format!("INFO rule {rule}\nINFO timeout_match 0\nINFO timeout_turn {turn_ms}\n");
    for (key, limit) in [("max_node", nodes), ("max_depth", depth)] {
        info.extend(limit.map(|limit| format!("INFO {key} {limit}\n")));
    }
    for [name, value] in settings {
        info += &format!("INFO {name} {value}\n");
    }
    let (answers_about, lacks_restart) = Default::default();
    let gomocup = Gomocup { timeouts, rules, info, answers_about, lacks_restart };
    Ok(OutsideProgram::recipe(program, Box::new(gomocup), timeouts.startup_ms))
}

struct Gomocup {
    timeouts: Timeouts,
    rules: Rules,
    /// The `INFO` lines that come before the first move of a game.
    info: String,
    answers_about: AtomicBool,
    lacks_restart: AtomicBool,
}

impl Protocol for Gomocup {
    fn advice(&self) -> &'static str {
        "the command runs without a shell, and must answer `START` with `OK` for this `game`\n\
         a program in this folder is `./NAME`, and `:startup=MS` allows a longer start"
    }

    fn greet(&self, process: &mut Process) -> Result<Vec<String>, Failure> {
        let start = match (self.rules.columns(), self.rules.rows()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        };
        send(process, &format!("ABOUT\n{start}"));
        let (mut deadline, mut refusal) = (self.timeouts.for_startup("`OK`"), None::<String>);
        loop {
            let line = process.receive(&mut deadline).map_err(|failure| match &refusal {
                Some(line) if failure.kind != Machine => {
                    Crash.because(format!("it answered `{start}` with {}", quoted(line)))
                }
                _ => failure,
            })?;
            let word = split_line(&line).0;
            if word == "OK" {
                break;
            } else if is_about(&line) {
                self.answers_about.store(true, Relaxed);
            } else if word == "ERROR" || word == "UNKNOWN" && start.starts_with("RECT") {
                if refusal.replace(line).is_none() {
                    deadline = Deadline::new(PATIENCE_MS, "`OK`");
                }
            } else if word != "UNKNOWN" {
                note(process, &line);
            }
        }
        let warning = format!(
            "the Gomocup protocol cannot tell the engine that {} in a row wins\n  \
             if that is its game, all is well; if it plays for five, choose `gomoku`",
            self.rules.k()
        );
        Ok(Vec::from_iter((self.rules.k() != 5).then_some(warning)))
    }

    fn clear_board(&self, process: &mut Process) -> bool {
        if self.lacks_restart.load(Relaxed) || self.await_idle(process).is_err() {
            return false;
        }
        send(process, "RESTART");
        let mut deadline = Deadline::new(PATIENCE_MS, "`OK`");
        while let Ok(line) = process.receive(&mut deadline) {
            match &*split_line(&line).0 {
                "OK" => return true,
                "UNKNOWN" => break,
                _ => note(process, &line),
            }
        }
        self.lacks_restart.store(true, Relaxed);
        false
    }

    fn choose(&self, process: &mut Process, game: &Game, goes_on: bool) -> Result<Choice, Failure> {
        if goes_on {
            self.await_idle(process)?;
        }
        let info = if goes_on { "" } else { &self.info };
        let request = self.request(game, goes_on);
        send(process, &format!("{info}INFO time_left {NO_CLOCK}\n{request}"));
        let (mut deadline, mut complaint) = (self.timeouts.for_move(), None::<String>);
        loop {
            let line = process.receive(&mut deadline).map_err(|mut fault| {
                fault.detail.extend(complaint.iter().map(|it| format!("; it sent {}", quoted(it))));
                fault
            })?;
            if let Some(point) = numbers(&line) {
                let outside =
                    || Illegal.because(format!("it sent {}, off the board", quoted(&line)));
                return cell_at(point, self.rules).map(Choice::from).ok_or_else(outside);
            }
            match split_line(&line) {
                (word, point) if word == "SUGGEST" => send(process, &format!("PLAY {point}")),
                (word, _) => {
                    note(process, &line);
                    complaint =
                        ["ERROR", "UNKNOWN"].contains(&&*word).then_some(line).or(complaint);
                }
            }
        }
    }

    fn quit(&self, process: &Process) {
        send(process, "END");
    }
}

impl Gomocup {
    /// The command that asks for a move. Unless the game `goes_on`, the engine's board is empty.
    fn request(&self, game: &Game, goes_on: bool) -> String {
        let (moves, point) = (game.moves(), |cell| point_text(cell, self.rules));
        match moves.last() {
            None => "BEGIN".to_owned(),
            Some(&last) if goes_on || moves.len() == 1 => format!("TURN {}", point(last)),
            Some(_) => {
                // Some engines take the stones as alternating, so they go in the order of play.
                let owner = |ply: usize| 1 + (moves.len() - ply) % 2;
                let stones = moves.iter().enumerate();
                let stones = stones.map(|(ply, &cell)| format!("{},{}\n", point(cell), owner(ply)));
                format!("BOARD\n{}DONE", stones.collect::<String>())
            }
        }
    }

    /// Waits until the engine listens. Some send their move before they have stopped thinking, and
    /// drop any command that comes in between. `ABOUT` can be repeated without harm.
    fn await_idle(&self, process: &mut Process) -> Result<(), Failure> {
        if !self.answers_about.load(Relaxed) {
            return Ok(());
        }
        for _ in 0..self.timeouts.move_ms.div_ceil(ABOUT_MS) {
            send(process, "ABOUT");
            let mut deadline = Deadline::new(ABOUT_MS, "answer to `ABOUT`");
            loop {
                match process.receive(&mut deadline) {
                    Ok(line) if is_about(&line) => return Ok(()),
                    Ok(line) => note(process, &line),
                    Err(Failure { kind: Timeout, .. }) => break,
                    Err(failure) => return Err(failure),
                }
            }
        }
        // The line that looked like an answer was a banner.
        self.answers_about.store(false, Relaxed);
        Ok(())
    }
}

/// The value of `INFO rule` for these rules. Refuses those that the protocol cannot state.
pub fn rule_number(rules: Rules) -> Result<i64> {
    if !rules.gravity() && rules.has_only(&[RuleWord::Exact]) {
        return Ok(rules.is_exact().into());
    }
    Err(Error::input(format!("the Gomocup protocol cannot state the rules `{rules}`"))
        .fix("it is for free boards such as `gomoku` and `gomoku:exact`; UGI serves every game"))
}

/// The cell as `x,y`, from 0 at the top left.
pub fn point_text(cell: Move, rules: Rules) -> String {
    format!("{},{}", cell.column(), rules.rows() - 1 - cell.row())
}

/// The `N` whole numbers, with commas between them, that make up all of `text`.
pub fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<i64>>>()?.try_into().ok()
}

/// The cell at `x,y`, if that is on the board.
pub fn cell_at([x, y]: [i64; 2], rules: Rules) -> Option<Move> {
    let (column, from_top) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
    let row = (rules.rows() - 1).checked_sub(from_top)?;
    Move::new(column, row).filter(|_| column < rules.columns())
}

/// A line's first word in capitals, and the rest of it.
pub fn split_line(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim())
}

/// Sends lines with the ending that the protocol prescribes.
fn send(process: &Process, lines: &str) {
    process.send(&format!("{}\r", lines.replace('\n', "\r\n")));
}

fn is_about(line: &str) -> bool {
    line.starts_with("name=")
}

fn note(process: &Process, line: &str) {
    if !line.is_empty() && !is_about(line) {
        process.note(line);
    }
}
