//! Prints `replay`.

use super::output::print;
use super::picture::{Picture, figures, forfeit_words};
use super::terminal::Terminal;
use crate::agent::Reason;
use crate::arena::{GameRecord, Step};
use crate::board::{Outcome, Side};
use crate::error::Result;
use crate::jobs::{Replay, Replayed};
use crate::report::{GameReview, verdict_text};
use crate::search::Value;
use crate::text::{counted, grouped};

pub fn replay(job: Replay, terminal: &Terminal) -> Result<()> {
    let replayed = job.open(&terminal.context)?;
    let Replayed { record, reviewed } = &replayed;
    terminal.state_rules(record.schedule.settings.rules)?;
    let [x, o] = [Side::X, Side::O].map(|side| record.agent(side));
    terminal.remark(format!("Game {}: {x} is X, {o} is O", grouped(record.number())))?;
    if terminal.is_table() {
        for (at, step) in record.steps().enumerate() {
            print_board(step)?;
            reviewed.get(at).map(verdict_text).map_or(Ok(()), print)?;
        }
    } else {
        terminal.print_sheet(&replayed.sheet())?;
    }
    terminal.remark(format!("\n{}", ending(record)))?;
    if !reviewed.is_empty() {
        terminal.remark(GameReview { moves: reviewed, starter: Side::X }.conclusion())?;
    }
    if !record.schedule.settings.log_moves {
        terminal.remark("A run with `--log-moves` also keeps each move's value and nodes.")?;
    }
    Ok(())
}

fn print_board(Step { game, cell, agent, choice, milliseconds, .. }: Step) -> Result<()> {
    let notes = figures(&choice, choice.value.map(Value::Estimate), milliseconds);
    let (ply, side, who) =
        (game.moves().len(), game.to_move().other(), agent.as_deref().unwrap_or("opening"));
    print(format!("\nMove {ply}: {side} ({who}) plays {cell}{notes}\n{}", Picture::of(&game)))
}

fn ending(record: &GameRecord) -> String {
    let moves = counted(record.moves().len() as u64, "move");
    let Outcome::Win(winner) = record.outcome() else {
        return format!("A draw after {moves}: the board is full.");
    };
    let why = match record.reason() {
        Reason::Line => format!("{} in a row", record.schedule.settings.rules.k()),
        forfeit => format!("{} {}", record.agent(winner.other()), forfeit_words(forfeit)),
    };
    format!("{winner} wins ({}) after {moves}: {why}.", record.agent(winner))
}
