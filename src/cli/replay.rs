//! `replay`.

use std::path::PathBuf;

use super::output::print;
use super::picture::{Picture, figures, forfeit_words};
use super::terminal::Terminal;
use crate::agent::Reason;
use crate::arena::{GameRecord, Step};
use crate::board::{Outcome, Side};
use crate::error::Result;
use crate::jobs::{Judging, Review};
use crate::report::{GameReview, verdict_text};
use crate::request::{HasSettings, Job, Request, Settings};
use crate::search::Value;
use crate::store::RunFolder;
use crate::study::review::ReviewedMove;
use crate::text::{counted, grouped};

#[derive(Default)]
pub struct Replay {
    folder: PathBuf,
    number: Option<u64>,
    is_reviewed: bool,
    judging: Judging,
}

impl Request for Replay {
    const NAME: &str = "replay";
    const ABOUT: &str = "Show one game of a run, move by move";
    const EXAMPLES: &[&str] = &[
        "ttt-lab tournament --agents ab:4,random --games 10 --log-moves --out mine",
        "ttt-lab replay mine --number 3",
        "ttt-lab replay mine --number 3 --review",
    ];
}

impl HasSettings for Replay {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("folder", "DIR", |typed| &mut typed.folder)
            .help("The folder of a tournament or a comparison")
            .operand()
            .required();
        settings
            .value("number", "N", |typed| &mut typed.number)
            .help("Which game: its number in the `game` column of games.csv [default: 1]")
            .alias("n");
        settings
            .switch("review", |typed| &mut typed.is_reviewed)
            .help("Judge each move, and name the one that lost the game");
        settings.group(|typed| &mut typed.judging);
    }
}

pub fn replay(typed: Replay, terminal: &Terminal) -> Result<()> {
    let run = RunFolder::open(&typed.folder)?;
    let record = run.game(typed.number.unwrap_or(1))?;
    let mut reviewed = Vec::new();
    if typed.is_reviewed || typed.judging.judge.is_given() {
        let mut job = Review::of_run(typed.folder).number(record.number());
        job.judging = typed.judging;
        reviewed = job.rows(&terminal.context)?;
    }
    terminal.state_rules(run.rules())?;
    let [x, o] = [Side::X, Side::O].map(|side| record.agent(side));
    terminal.remark(format!("Game {}: {x} is X, {o} is O", grouped(record.number())))?;
    let steps: Vec<Step> = record.steps().collect();
    if terminal.is_table() {
        for (at, step) in steps.into_iter().enumerate() {
            print_board(step)?;
            reviewed.get(at).map(verdict_text).map_or(Ok(()), print)?;
        }
    } else {
        let mut sheet = Step::columns(run.schedule.settings.timing).sheet(&steps);
        if !reviewed.is_empty() {
            sheet.widen(
                ReviewedMove::columns().sheet(&reviewed),
                &["verdict", "best", "lost_game", "basis"],
            );
        }
        terminal.print_sheet(&sheet)?;
    }
    terminal.remark(format!("\n{}", ending(&record)))?;
    if !reviewed.is_empty() {
        terminal.remark(GameReview { moves: &reviewed, starter: Side::X }.conclusion())?;
    }
    if !run.manifest.settings.log_moves {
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
