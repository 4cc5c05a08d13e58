//! `replay`.

use std::path::PathBuf;

use super::review::{Judging, Review};
use crate::arena::{GameRecord, Step};
use crate::error::Result;
use crate::request::{HasSettings, Job, Request, Settings};
use crate::sheet::Sheet;
use crate::store::RunFolder;
use crate::study::review::ReviewedMove;
use crate::system::Context;

#[derive(Default)]
pub struct Replay {
    folder: PathBuf,
    number: Option<u64>,
    is_reviewed: bool,
    judging: Judging,
}

pub struct Replayed {
    pub record: GameRecord,
    /// Each of its moves, if a review was asked for.
    pub reviewed: Vec<ReviewedMove>,
}

impl Replay {
    pub fn open(self, context: &Context) -> Result<Replayed> {
        let record = RunFolder::open(&self.folder)?.game(self.number.unwrap_or(1))?;
        let mut reviewed = Vec::new();
        if self.is_reviewed || self.judging.judge.is_given() {
            let mut job = Review::of_run(self.folder).number(record.number());
            job.judging = self.judging;
            reviewed = job.rows(context)?;
        }
        Ok(Replayed { record, reviewed })
    }
}

impl Replayed {
    pub fn sheet(&self) -> Sheet {
        let steps: Vec<Step> = self.record.steps().collect();
        let mut sheet = Step::columns(self.record.schedule.settings.timing).sheet(&steps);
        if !self.reviewed.is_empty() {
            let verdicts = ReviewedMove::columns().sheet(&self.reviewed);
            sheet.widen(verdicts, &["verdict", "best", "lost_game", "basis"]);
        }
        sheet
    }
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
