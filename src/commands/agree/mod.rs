//! The `agree` command: whether agents play the moves of a reference, and count the same nodes.

mod agreement;

use std::ops::RangeInclusive;

use super::by_name::{Answer, rows_answer};
use super::grade::{PositionBatch, TestPositions, default_plies, sample};
use super::mark::{ExplainedRow, fresh_choice};
use super::request::{
    Command, HasSettings, Job, Lineup, Positions, Settings, StudyJob, StudyKind, StudyParts,
    StudyPlan, StudyRows, Tabular, lineup_setters, setters,
};
use super::terminal::Terminal;
use super::tournament::results::warn_of_programs;
use crate::agent::{Agent, AgentSpec, Entrant};
use crate::arena::cost::{CostedWork, check_cost};
use crate::base::dice::Dice;
use crate::base::error::{Error, Result, message, quoted, set, setting};
use crate::base::sort::SharedSort;
use crate::base::system::Context;
use crate::base::text::counted;
use crate::board::{Game, Rules};
use crate::files::sheet::Columns;
use crate::files::{MAX_POSITIONS, Position};
use agreement::Expected;

pub use agreement::Agreement;

const DEFAULT_SAMPLE: u64 = 200;

/// Asks agents and a reference about the same positions, and compares their moves and their counts
/// of nodes. A search with a wrong cutoff may still play well, but it visits other nodes.
///
/// ```
/// use ttt_lab::{AgentSpec, Agree, Context, Job, Rules};
///
/// let rows = Agree::new(Rules::default())
///     .agents(AgentSpec::parse_list("minimax:9")?)
///     .reference("ab:9:order=off:tt=off:ties=first".parse()?)
///     .sample(20)
///     .rows(&Context::new())?;
/// assert!(rows[0].move_rate() == 1.0 && rows[0].nodes_rate() < Some(1.0));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Agree {
    lineup: Lineup,
    reference: Option<AgentSpec>,
    positions: TestPositions,
    without_root: bool,
}

impl Agree {
    lineup_setters!();

    /// Asks about these positions, and not about a sample. Finished games are skipped.
    pub fn positions(self, positions: impl Into<Positions>) -> Self {
        Self { positions: self.positions.with_given(positions.into()), ..self }
    }

    setters! {
        /// Sets the agent that the others should agree with.
        reference: AgentSpec => reference;
        /// Sets the number of distinct positions to draw from random games; by default 200.
        sample: u64 => positions.sample;
        /// Sets the range of stones in sampled positions.
        plies: RangeInclusive<usize> => positions.plies;
        /// Expects one node less than the reference reports, from agents that do not count the root.
        without_root: bool => without_root;
    }

    /// The unfinished positions, those with the fewest empty cells first.
    fn open_positions(&self, context: &Context) -> Result<Vec<Position>> {
        let (Lineup { rules, seed, .. }, test) = (&self.lineup, &self.positions);
        let mut positions = if test.is_given {
            test.given.open(*rules, context, |_| Ok(()))?.batch(MAX_POSITIONS)?
        } else {
            let plies = test.plies.clone().unwrap_or_else(|| sampled_plies(*rules));
            sample(*rules, test.sample_size(DEFAULT_SAMPLE)?, plies, *seed, &context.stop)?
        };
        positions.retain(|position| position.game.outcome().is_none());
        positions.truncate(test.most());
        positions.shared_sort_by_key(|position| position.game.empty_cells());
        match (positions.is_empty(), test.is_given) {
            (false, _) => Ok(positions),
            (true, true) => Err(Error::input("the game is over in every position")
                .fix("give positions with a move to play")
                .about("positions")),
            (true, false) => Err(Error::input("no random game lasted long enough for the sample")
                .fix(message!["lower ", setting("plies")])),
        }
    }

    /// The agents, and last of all the reference.
    fn entrants(&self, context: &Context) -> Result<Vec<Entrant>> {
        let missing = || {
            Error::input("there is no agent to agree with")
                .fix(message!["name one, as in ", set("reference", "minimax:4")])
        };
        let spec = self.reference.as_ref().ok_or_else(missing)?;
        let reference = Entrant::new(spec, self.lineup.rules, self.lineup.names.checked()?);
        let reference = reference.map_err(|error| error.about("reference"))?;
        Ok([self.lineup.entrants(context.thread_count(), context)?, vec![reference]].concat())
    }

    /// Asks `entrant` about each position. All agents get the same dice, so that a result does not
    /// depend on a place in the list.
    fn ask<T: Send>(
        &self,
        entrant: &Entrant,
        positions: &[Position],
        context: &Context,
        question: fn(&mut dyn Agent, &Game, &mut Dice) -> T,
    ) -> Result<Vec<T>> {
        let meter = &context.meter("positions", positions.len() as u64);
        meter.note(&entrant.name);
        let batch = PositionBatch { positions, before: 0, meter, context };
        batch.ask(entrant, (self.lineup.seed, 0), Entrant::build, |agent, game, dice| {
            question(agent, game, dice)
        })
    }
}

/// The plies of a default sample. Random games on a large board end long before it is nearly full.
fn sampled_plies(rules: Rules) -> RangeInclusive<usize> {
    if rules.playable_cells() <= 42 {
        default_plies(rules)
    } else {
        2..=rules.playable_cells().min(80) / 2
    }
}

impl Job for Agree {
    type Row = Agreement;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Agreement) -> Result<()>,
    ) -> Result<()> {
        let (positions, all) = (&self.open_positions(context)?, self.entrants(context)?);
        check_cost(&[CostedWork::moves(&all, positions.iter().map(Position::game))], context)?;
        let (reference, entrants) = all.split_last().expect("there is a reference");
        let (name, mut expected) = (quoted(&reference.name), Vec::new());
        let no_move = |cause| Error::failed(format!("the reference {name} gave no move: {cause}"));
        for own in self.ask(reference, positions, context, Expected::of)? {
            let mut own = own.map_err(no_move)?;
            own.nodes = own.nodes.map(|nodes| nodes.saturating_sub(self.without_root.into()));
            expected.push(own);
        }
        for entrant in entrants {
            let mut row = Agreement::new(&entrant.name);
            let answers = self.ask(entrant, positions, context, fresh_choice)?;
            for ((position, expected), answer) in positions.iter().zip(&expected).zip(answers) {
                row.add(&position.game, expected, answer);
            }
            sink(row)?;
        }
        warn_of_programs(entrants, context);
        if !self.positions.is_given {
            context.note(message![set("seed", self.lineup.seed), " repeats the sample."]);
        }
        Ok(())
    }
}

impl Tabular for Agree {
    fn columns(&self) -> Columns<Agreement> {
        Agreement::columns()
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.lineup.rules)
    }
}

impl Command for Agree {
    const NAME: &str = "agree";
    const ABOUT: &str = "Check that agents play a reference's moves, and count the same nodes";
    const EXAMPLES: &[&str] =
        &["ttt-lab agree --agents minimax:9,ab:9 --reference ab:9:order=off:tt=off:ties=first"];
    const STUDY: Option<StudyKind> = Some(StudyKind::of::<Self>("agree", "move_rate"));

    fn print(self, terminal: &Terminal) -> Result<()> {
        terminal.run(&self, |rows, sheet| {
            terminal.print_sheet(&sheet)?;
            for row in rows {
                for example in row.examples() {
                    terminal.remark(format!("\n{}: {}", row.agent(), example.text()))?;
                }
            }
            Ok(())
        })
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Agree {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.lineup);
        settings
            .agent("reference", |job, spec| job.reference = Some(spec))
            .help("The agent to agree with, such as ab:9:order=off:tt=off:ties=first")
            .required();
        settings.group(|job| &mut job.positions);
        settings.named("sample").default_text(DEFAULT_SAMPLE);
        settings.switch("without_root", |job| &mut job.without_root).help(
            "Expect one node less than the reference reports: the agents do not count the root",
        );
    }
}

impl StudyJob for Agree {
    fn parts(&mut self) -> StudyParts<'_> {
        StudyParts {
            file: self.positions.file(),
            opponents: self.reference.as_mut_slice(),
            ..self.lineup.parts()
        }
    }

    fn cap(&mut self, most: u64) {
        self.positions.cap = Some(most);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let (positions, all) = (self.open_positions(context)?, self.entrants(context)?);
        let task = CostedWork::moves(&all, positions.iter().map(Position::game));
        let plan = self.lineup.plan(&all[..all.len() - 1], task);
        Ok(StudyPlan { size: counted(positions.len() as u64, "position"), ..plan })
    }

    fn column_names(&self) -> Vec<String> {
        self.columns().names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        Ok(StudyRows { rows: self.columns().sheet(&self.rows(context)?).rows, verdict: None })
    }

    fn explained_rows(&self, context: &Context) -> Result<Vec<ExplainedRow>> {
        Ok(ExplainedRow::all(&self.rows(context)?, self.columns(), &Agreement::examples))
    }
}
