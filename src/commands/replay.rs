//! The `replay` command: shows one stored game, move by move.

use std::path::PathBuf;

use super::by_name::Answer;
use super::request::{Command, HasSettings, Settings};
use super::review::text::{GameReview, verdict_text};
use super::review::{PlayedGames, ReviewSettings, ReviewedMove};
use super::terminal::Terminal;
use super::terminal::output::print;
use super::terminal::picture::{Picture, figures, forfeit_words};
use crate::agent::Reason;
use crate::arena::{GameRecord, Step};
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::{counted, grouped};
use crate::board::{Game, Outcome, Side};
use crate::files::sheet::Sheet;
use crate::search::Value;
use crate::store::RunFolder;

const DEFAULT_NUMBER: u64 = 1;

#[derive(Default)]
pub struct Replay {
    folder: PathBuf,
    number: Option<u64>,
    is_reviewed: bool,
    judging: ReviewSettings,
}

impl Replay {
    /// The game, and the verdicts on its moves if a review was asked for.
    fn open(&self, context: &Context) -> Result<(GameRecord, Vec<ReviewedMove>)> {
        let record = RunFolder::open(&self.folder)?.game(self.number.unwrap_or(DEFAULT_NUMBER))?;
        if !self.is_reviewed && !self.judging.judge.is_given() {
            return Ok((record, Vec::new()));
        }
        let reviewed = self.judging.moves(PlayedGames::of(vec![record.clone().into()]), context)?;
        Ok((record, reviewed))
    }
}

fn sheet(record: &GameRecord, reviewed: &[ReviewedMove]) -> Sheet {
    let steps: Vec<Step> = record.steps().collect();
    let mut sheet = Step::columns(record.schedule.settings.timing).sheet(&steps);
    if !reviewed.is_empty() {
        let verdicts = ReviewedMove::columns().sheet(reviewed);
        sheet.widen(verdicts, &["verdict", "best", "lost_game", "basis"]);
    }
    sheet
}

impl Command for Replay {
    const NAME: &str = "replay";
    const ABOUT: &str = "Show one game of a run, move by move";
    const EXAMPLES: &[&str] = &[
        "ttt-lab tournament --agents ab:4,random --games 10 --log-moves --out mine",
        "ttt-lab replay mine --number 3",
        "ttt-lab replay mine --number 3 --review",
    ];

    fn print(self, terminal: &Terminal) -> Result<()> {
        let (record, reviewed) = &self.open(&terminal.context)?;
        terminal.state_rules(record.schedule.settings.rules)?;
        let [x, o] = [Side::X, Side::O].map(|side| record.agent(side));
        terminal.remark(format!("Game {}: {x} is X, {o} is O", grouped(record.number())))?;
        if terminal.is_table() {
            for (at, step) in record.steps().enumerate() {
                print_board(step)?;
                reviewed.get(at).map(verdict_text).map_or(Ok(()), print)?;
            }
        } else {
            terminal.print_sheet(&sheet(record, reviewed))?;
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

    fn answer(self, context: &Context) -> Result<Answer> {
        self.open(context).map(|(record, reviewed)| Answer::of_sheet(sheet(&record, &reviewed)))
    }
}

impl HasSettings for Replay {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("folder", "DIR", |job| &mut job.folder)
            .help("The folder of a tournament or a comparison")
            .operand()
            .required();
        settings
            .value("number", "N", |job| &mut job.number)
            .help("Which game: its number in the `game` column of games.csv")
            .default_text(DEFAULT_NUMBER)
            .alias("n");
        settings
            .switch("review", |job| &mut job.is_reviewed)
            .help("Judge each move, and name the one that lost the game");
        settings.group(|job| &mut job.judging);
    }
}

fn print_board(Step { game, cell, agent, choice, milliseconds, .. }: Step) -> Result<()> {
    let notes = figures(&choice, choice.value.map(Value::Estimate), milliseconds);
    let (ply, side, who) =
        (game.moves().len(), game.to_move().other(), agent.as_deref().unwrap_or("opening"));
    print(format!("\nMove {ply}: {side} ({who}) plays {cell}{notes}\n{}", Picture::of(&game)))
}

fn ending(record: &GameRecord) -> String {
    let moves = counted(record.moves().len() as u64, "move");
    let game = Game::replaying(record.schedule.settings.rules, record.moves());
    let k = game.rules().k();
    let full = |side: Side| match game.rules().is_counting() {
        true => {
            let [own, other] = [side, side.other()].map(|it| game.filled_windows()[it as usize]);
            format!("the board is full, with {} of {k} against {other}", counted(own as u64, "run"))
        }
        false => "the board is full".to_owned(),
    };
    let Outcome::Win(winner) = record.outcome() else {
        return format!("A draw after {moves}: {}.", full(Side::X));
    };
    let why = match record.reason() {
        Reason::Line if game.rules().is_misere() => format!("{} made {k} in a row", winner.other()),
        Reason::Line => format!("{k} in a row"),
        Reason::Full => full(winner),
        forfeit => format!("{} {}", record.agent(winner.other()), forfeit_words(forfeit)),
    };
    format!("{winner} wins ({}) after {moves}: {why}.", record.agent(winner))
}
