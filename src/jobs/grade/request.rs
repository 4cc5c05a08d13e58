//! `grade` as a command, and as a study in an experiment.

use super::paper::{Paper, USUAL_SAMPLE};
use super::{Grade, with_judge};
use crate::board::Rules;
use crate::error::{Error, Result, message, set};
use crate::input::Position;
use crate::request::{
    Form, HasSettings, Job, Request, Settings, StudyJob, StudyParts, StudyPlan, StudyRows, Tabular,
};
use crate::sheet::Columns;
use crate::study::cost::Task;
use crate::study::grade::AgentGrade;
use crate::system::Context;
use crate::text::counted;

impl Tabular for Grade {
    fn columns(&self) -> Columns<AgentGrade> {
        AgentGrade::columns()
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.lineup.rules)
    }
}

impl Request for Grade {
    const NAME: &str = "grade";
    const ABOUT: &str = "Mark agents' moves, or evaluations, against perfect play";
    const EXAMPLES: &[&str] = &[
        "ttt-lab grade --agents random,ab:1..4 --sample 1000",
        "ttt-lab grade --game 6x7 --agents ab:6 --sample 300 --blunders 5",
        "ttt-lab grade --game 6x7 --eval standard,cells --positions mine.txt",
        "ttt-lab grade --game 9x9 --agents ab:1..2 --sample 20 --judge strong:nodes=20000",
    ];
}

impl HasSettings for Grade {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.lineup);
        settings.named("agents").alternative("eval");
        settings
            .evaluations("eval", |job| &mut job.evaluations)
            .help("Instead of agents, evaluations with no search; may be repeated")
            .excludes(&["agents"])
            .signed()
            .flag_only();
        settings
            .arguments("positions", "FILE", |job, given| {
                job.has_positions = true;
                job.positions.read(given)
            })
            .form(Form::One)
            .help("A file with one position a line, or CSV or JSON; - is standard input");
        settings.group(|job| &mut job.positions.notation);
        settings
            .value("sample", "N", |job| &mut job.sample)
            .help("Draw N distinct positions from random games")
            .alternative("positions")
            .excludes(&["positions"]);
        settings
            .value("plies", "LOW..HIGH", |job| &mut job.plies)
            .help(
                "Stones on the board in the sample, such as 8..20 [default: those that \
                 solve quickly, or with a judge the early ones]",
            )
            .excludes(&["positions"]);
        settings
            .value("blunders", "N", |job| &mut job.blunders)
            .help(
                "List each agent's N worst blunders; with `--format csv`, ready for \
                 `analyse --positions -`",
            )
            .excludes(&["eval"])
            .flag_only();
        settings.group(|job| &mut job.judge);
        settings.group(|job| &mut job.solver);
    }
}

impl StudyJob for Grade {
    fn parts(&mut self) -> StudyParts<'_> {
        let file = self.positions.file.as_mut();
        StudyParts {
            file: file.map(|path| ("positions", path)),
            opponents: self.judge.spec.as_mut_slice(),
            evaluations: &mut self.evaluations,
            ..self.lineup.parts()
        }
    }

    fn cap(&mut self, most: u64) {
        self.most_positions = Some(most as usize);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let (size, example, judge) = if self.has_positions {
            let Paper { mut positions, total, judge, .. } = self.paper(context)?;
            let is_open = |read: &Result<Position>| {
                !read.as_ref().is_ok_and(|at| at.game.outcome().is_some())
            };
            let none = || {
                Error::input("the game is over in every position, so there is nothing to grade")
                    .fix(message![
                        "give positions with a move to play, or use ",
                        set("sample", USUAL_SAMPLE)
                    ])
            };
            (total.unwrap_or(1), positions.find(is_open).ok_or_else(none)??, judge)
        } else {
            let example = self.draw(1, context)?.0.swap_remove(0);
            let judge = self.appoint_judge(example.game.moves().len(), context)?;
            (self.sample_size()?, example, judge)
        };
        let entrants = self.lineup.entrants(context.thread_count().min(size), context)?;
        let asked = with_judge(&entrants, judge.as_ref());
        let task = Task::Moves { entrants: asked, like: vec![(example.game, size)] };
        Ok(StudyPlan {
            size: counted(size as u64, "position"),
            ..self.lineup.plan(&entrants, task)
        })
    }

    fn column_names(&self) -> Vec<String> {
        AgentGrade::columns().names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        Ok(StudyRows {
            rows: AgentGrade::columns().sheet(&self.rows(context)?).rows,
            verdict: None,
        })
    }
}
