//! `grade` as a command, and as a study in an experiment.

use super::agents::{AgentGrade, Blunder};
use super::evaluations::EvaluationGrade;
use super::pairs::PairedGrade;
use super::positions::{DEFAULT_SAMPLE, GradingSet};
use super::rows::GradeByPosition;
use super::{Grade, Grades, with_judge};
use crate::arena::cost::CostedWork;
use crate::base::error::{Error, Result, message, set, setting};
use crate::base::system::Context;
use crate::base::text::{counted, grouped};
use crate::board::Rules;
use crate::commands::by_name::{Answer, Table, rows_and_output};
use crate::commands::request::{
    Command, HasSettings, Job, Settings, StudyJob, StudyKind, StudyParts, StudyPlan, StudyRows,
    Tabular,
};
use crate::commands::terminal::output::print;
use crate::commands::terminal::{Terminal, print_rows};
use crate::files::Position;
use crate::files::sheet::{Columns, Sheet};

/// The most rows from one job of a study. The experiment's manifest has a checksum for each.
const MAX_STUDY_ROWS: usize = 100_000;
const BLUNDERS_HEADING: &str =
    "\nThe worst blunders. `chance` is that of giving up the outcome, where it is known.\n";

impl Grade {
    /// The table that is asked for in place of the agents' rates, if any, apart from `rows`.
    fn other_sheet(&self, grades: &Grades) -> Option<Sheet> {
        if self.blunders.is_some() {
            let blunders = grades.agents.iter().flat_map(AgentGrade::blunders);
            return Some(Blunder::columns().sheet(&Vec::from_iter(blunders.cloned())));
        }
        self.all_pairs.then(|| PairedGrade::sheet(grades.pairs()))
    }
}

impl Tabular for Grade {
    fn columns(&self) -> Columns<AgentGrade> {
        AgentGrade::columns()
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.lineup.rules)
    }
}

impl Command for Grade {
    const NAME: &str = "grade";
    const ABOUT: &str = "Mark agents' moves, or evaluations, against perfect play";
    const EXAMPLES: &[&str] = &[
        "ttt-lab grade --agents random,ab:1..4 --sample 1000",
        "ttt-lab grade --game 6x7 --agents ab:6 --sample 300 --blunders 5",
        "ttt-lab grade --game 6x7 --agents ab:4,mcts:1000 --sample 100 --weak",
        "ttt-lab grade --game 6x7 --eval standard,cells --positions mine.txt",
        "ttt-lab grade --game 9x9 --agents ab:1..2 --sample 20 --judge strong:nodes=20000",
    ];
    const STUDY: Option<StudyKind> = Some(StudyKind::of::<Self>("grade", "keep_rate"));

    fn print(self, terminal: &Terminal) -> Result<()> {
        let (has_agents, is_table) = (!self.lineup.agents.is_empty(), terminal.is_table());
        if self.by_position {
            return print_rows(GradeByPosition(&self), terminal);
        }
        if has_agents && self.blunders.is_none() && !self.all_pairs && !is_table {
            return print_rows(self, terminal);
        }
        let grades = self.run_in(&terminal.context)?;
        if is_table && grades.agents.is_empty() && grades.evaluations.is_empty() {
            return terminal.print_deferred("");
        }
        terminal.state_rules(self.lineup.rules)?;
        if !has_agents {
            return match is_table {
                true => print(grades.evaluations_text()),
                false => {
                    terminal.print_sheet(&EvaluationGrade::columns().sheet(&grades.evaluations))
                }
            };
        }
        if !grades.agents.is_empty() {
            terminal.remark(grades.agents_text())?;
        }
        match self.other_sheet(&grades) {
            Some(sheet) if !is_table => terminal.print_sheet(&sheet),
            // The text above has every pair already.
            _ if self.blunders.is_none() => Ok(()),
            Some(sheet) if !sheet.rows.is_empty() => {
                print(BLUNDERS_HEADING).and_then(|()| terminal.print_sheet(&sheet))
            }
            _ => print("\nNo blunders."),
        }
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        let rates = |grades: &Grades| AgentGrade::columns().sheet(grades.agents());
        if self.by_position {
            let (answer, grades) = rows_and_output(&GradeByPosition(&self), context)?;
            return Ok(answer.with_table("grades", Table::of(rates(&grades))));
        }
        let grades = self.run_in(context)?;
        if self.lineup.agents.is_empty() {
            return Ok(Answer::of_sheet(EvaluationGrade::columns().sheet(grades.evaluations())));
        }
        Ok(match self.other_sheet(&grades) {
            Some(sheet) => Answer::of_sheet(sheet).with_table("grades", Table::of(rates(&grades))),
            None => Answer::of_sheet(rates(&grades)),
        })
    }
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
        settings.group(|job| &mut job.positions);
        settings.named("sample").alternative("positions");
        settings
            .named("plies")
            .default_text("those that solve quickly, or with a judge the early ones");
        settings
            .value("blunders", "N", |job| &mut job.blunders)
            .help(
                "List each agent's N worst blunders; with `--format csv`, ready for \
                 `analyse --positions -`",
            )
            .excludes(&["eval"])
            .flag_only();
        settings
            .switch("rows", |job| &mut job.by_position)
            .help("Give a row for each position and agent")
            .excludes(&["eval", "blunders"]);
        settings
            .switch("pairs", |job| &mut job.all_pairs)
            .help("Test every two agents against each other, and give a row for each pair")
            .excludes(&["eval", "blunders", "rows"])
            .flag_only();
        settings
            .switch("weak", |job| &mut job.weak)
            .help("Solve only the moves that are played, for the outcome alone, which is quicker")
            .excludes(&["eval"]);
        settings.group(|job| &mut job.judge);
        settings.group(|job| &mut job.solver);
    }
}

impl StudyJob for Grade {
    fn parts(&mut self) -> StudyParts<'_> {
        StudyParts {
            file: self.positions.file(),
            opponents: self.judge.spec.as_mut_slice(),
            evaluations: &mut self.evaluations,
            ..self.lineup.parts()
        }
    }

    fn cap(&mut self, most: u64) {
        self.positions.cap = Some(most);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let is_finished = |position: &Position| position.game.outcome().is_some();
        let (size, example, judge) = if self.positions.is_given {
            let GradingSet { mut positions, total, judge, .. } = self.grading_set(context)?;
            let open = positions.find(|read| !read.as_ref().is_ok_and(is_finished));
            let Some(example) = open.transpose()? else {
                let cause = "the game is over in every position, so there is nothing to grade";
                let fix = "give positions with a move to play, or use ";
                return Err(Error::input(cause).fix(message![fix, set("sample", DEFAULT_SAMPLE)]));
            };
            (total.unwrap_or(1), example, judge)
        } else {
            let example = self.draw(1, context)?.0.swap_remove(0);
            let judge = self.appoint_judge(example.game.moves().len(), context)?;
            (self.positions.sample_size(DEFAULT_SAMPLE)?, example, judge)
        };
        let entrants = self.lineup.entrants(context.thread_count().min(size), context)?;
        if self.by_position && size * entrants.len() > MAX_STUDY_ROWS {
            let most = grouped(MAX_STUDY_ROWS as u64);
            return Err(Error::input(format!("a job of a study has at most {most} rows"))
                .fix(message!["grade fewer positions or agents, or leave out ", setting("rows")])
                .about("rows"));
        }
        let asked = with_judge(&entrants, judge.as_ref());
        let task = CostedWork::Moves { entrants: asked, like: vec![(example.game, size)] };
        Ok(StudyPlan {
            size: counted(size as u64, "position"),
            ..self.lineup.plan(&entrants, task)
        })
    }

    fn column_names(&self) -> Vec<String> {
        if self.by_position {
            GradeByPosition(self).columns().names()
        } else {
            self.columns().names()
        }
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        let by_position = GradeByPosition(self);
        let sheet = match self.by_position {
            true => by_position.columns().sheet(&by_position.rows(context)?),
            false => self.columns().sheet(&self.rows(context)?),
        };
        Ok(StudyRows { rows: sheet.rows, verdict: None })
    }
}
