//! The `grade` command: scores agents and evaluations against perfect play.

mod agents;
mod answers;
mod batch;
mod evaluations;
mod pairs;
mod positions;
mod rate;
mod request;
mod rows;
mod sample;
mod test_positions;
mod text;

use std::ops::RangeInclusive;

use super::request::judge::Judge;
use super::request::{
    Job, JudgeSettings, Lineup, Positions, SolverSettings, lineup_setters, setters,
};
use super::tournament::results::warn_of_programs;
use crate::agent::{AgentSpec, Entrant};
use crate::arena::cost::check_cost;
use crate::base::error::{Result, Warning, WarningKind};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::eval::Evaluation;
use pairs::PairedGrade;
use positions::GradingSet;
use rows::{GradedPosition, send_rows};

pub use agents::{AgentGrade, Blunder};
pub use answers::{SolvedPosition, loses_at_once, most_empty_cells, result_word};
pub use batch::PositionBatch;
pub use evaluations::EvaluationGrade;
pub use rate::Rate;
pub use sample::{default_plies, play_at_random, sample};
pub use test_positions::TestPositions;
pub use text::percent;

/// The positions in memory at once. Each batch is solved, then every agent is graded on it.
const BATCH: usize = 8192;

/// The last columns of an agent's grade, which experiments that were stored before them lack.
pub const LATER_COLUMNS: [&str; 9] = [
    "decisive",
    "error_rate",
    "error_low",
    "error_high",
    "versus",
    "keep_diff",
    "keep_diff_low",
    "keep_diff_high",
    "p_value",
];

type Sink<'a, Row> = &'a mut dyn FnMut(Row) -> Result<()>;

/// Grades agents' moves, and static evaluations, against perfect play. In positions that the solver
/// cannot reach, a judge agent's estimate takes its place.
///
/// ```
/// use ttt_lab::{AgentSpec, Context, Grade, Job, Rules};
///
/// let grades = Grade::new(Rules::default())
///     .agents(AgentSpec::parse_list("random,ab:9")?)
///     .sample(100)
///     .run_in(&Context::new())?;
/// let [random, deep] = grades.agents() else { unreachable!() };
/// assert!(random.keep_rate().share() < Some(0.9) && deep.keep_rate().share() > Some(0.999));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Grade {
    lineup: Lineup,
    evaluations: Vec<Evaluation>,
    positions: TestPositions,
    blunders: Option<usize>,
    weak: bool,
    /// Whether the command's rows are positions, and not agents.
    by_position: bool,
    /// Whether every two agents are tested, and not just each against the first.
    all_pairs: bool,
    judge: JudgeSettings,
    solver: SolverSettings,
}

/// The results of a [`Grade`]. They are empty if the game was over in every position.
#[derive(Clone, Debug, Default)]
pub struct Grades {
    agents: Vec<AgentGrade>,
    evaluations: Vec<EvaluationGrade>,
}

impl Grades {
    /// The grade of each agent, in order.
    pub fn agents(&self) -> &[AgentGrade] {
        &self.agents
    }

    /// The grade of each evaluation, in order.
    pub fn evaluations(&self) -> &[EvaluationGrade] {
        &self.evaluations
    }

    fn pairs(&self) -> Vec<PairedGrade> {
        self.agents.iter().flat_map(|grade| grade.pairs.clone()).collect()
    }
}

impl Grade {
    lineup_setters!();

    /// Adds evaluations to be graded.
    pub fn evaluations(mut self, evaluations: impl IntoIterator<Item = Evaluation>) -> Self {
        self.evaluations.extend(evaluations);
        self
    }

    /// Grades on these positions, and not on a sample. Finished games are skipped.
    pub fn positions(self, positions: impl Into<Positions>) -> Self {
        Self { positions: self.positions.with_given(positions.into()), ..self }
    }

    setters! {
        /// Sets the number of distinct positions to draw from random games; by default 1,000.
        sample: u64 => positions.sample;
        /// Sets the range of stones in sampled positions; by default those that solve quickly.
        plies: RangeInclusive<usize> => positions.plies;
        /// Sets how many of each agent's worst blunders are kept.
        blunders: usize => blunders;
        /// Solves only the moves that the agents play, for their outcome alone. That is far quicker,
        /// and gives [`keep_rate`](AgentGrade::keep_rate); the other rates cover no position.
        weak: bool => weak;
        /// Sets the agent that marks the positions beyond the solver's reach. It must value
        /// [all its moves](crate::Agent::all_moves).
        judge: AgentSpec => judge.spec;
        /// Sets the first ply that the solver handles. The judge agent estimates earlier moves.
        solve_from: usize => judge.solve_from;
    }
}

impl Job for Grade {
    type Row = AgentGrade;
    type Output = Grades;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(AgentGrade) -> Result<()>,
    ) -> Result<Grades> {
        self.grade(context, sink, None)
    }
}

impl Grade {
    /// Does the work. `sink` gets each agent's grade, and `row_sink` its marks in each position.
    fn grade(
        &self,
        context: &Context,
        sink: Sink<AgentGrade>,
        mut row_sink: Option<Sink<GradedPosition>>,
    ) -> Result<Grades> {
        let Lineup { rules, seed, ref names, .. } = self.lineup;
        let prepare = |evaluation: &Evaluation| evaluation.prepare(rules, names.checked()?);
        let prepared = self.evaluations.iter().map(prepare).collect::<Result<Vec<_>>>()?;
        let GradingSet { positions, total, kinds, judge, note } = self.grading_set(context)?;
        let (judge, judge_name) = (judge.as_ref(), judge.as_ref().map(|it| &*it.entrant.name));
        let at_once = context.thread_count().min(total.unwrap_or(usize::MAX).max(1));
        let entrants = &self.lineup.entrants(at_once, context)?;
        check_cost(&[kinds.moves_by(&with_judge(entrants, judge))], context)?;
        note.into_iter().for_each(|note| context.note(note));
        let solves_of_moves = if self.weak { entrants.len() } else { entrants.len().min(1) };
        let steps = usize::from(!prepared.is_empty()) + solves_of_moves + entrants.len();
        let meter = &context.meter("solves and moves", total.map(|total| (total * steps) as u64));

        let mut grades = self.empty_grades(entrants);
        let (mut finished, mut first_line) = (0, None);
        let open = positions.filter(|read| {
            let over = read.as_ref().ok().filter(|position| position.game.outcome().is_some());
            finished += u64::from(over.is_some());
            first_line = first_line.or(over.map(|position| position.line));
            over.is_none()
        });
        let mut open = open.take(self.positions.most()).peekable();
        let (mut graded, mut judged, mut unforeseen) = (0, 0, 0);
        while open.peek().is_some() {
            let positions = &open.by_ref().take(BATCH).collect::<Result<Vec<_>>>()?;
            let batch = PositionBatch { positions, before: graded, meter, context };
            graded += positions.len();
            judged +=
                judge.map_or(0, |it| positions.iter().filter(|at| it.takes(&at.game)).count());
            let solver = self.solver.solver(rules)?;
            if !prepared.is_empty() {
                let results = batch.results(&solver, judge)?;
                unforeseen += results.iter().filter(|result| result.is_none()).count();
                for (grade, evaluation) in grades.evaluations.iter_mut().zip(&prepared) {
                    let values = evaluation.batch_evaluator(&context.stop)(positions)?;
                    grade.add(positions, &results, &values);
                }
            }
            let solves_all = !self.weak && !entrants.is_empty();
            let mut answers = if solves_all { batch.solve(&solver, judge)? } else { Vec::new() };
            // Only a weak grade goes on solving. Otherwise the table's memory is freed for the agents.
            let weak_solver = self.weak.then_some(solver);
            // The moves of the earlier agents, as far as the paired tests or the rows need them.
            let mut earlier: Vec<Vec<_>> = Vec::new();
            for (number, grade) in grades.agents.iter_mut().enumerate() {
                let played = grade.ask(&entrants[number], (seed, number), &batch)?;
                if let Some(solver) = &weak_solver {
                    answers = batch.solve_played(solver, judge, &played, &answers)?;
                }
                grade.add(positions, &answers, &played, self.blunders.unwrap_or(0));
                for (pair, other) in grade.pairs.iter_mut().zip(&earlier) {
                    pair.add(&answers, &played, other);
                }
                if earlier.is_empty() || self.all_pairs || row_sink.is_some() {
                    earlier.push(played);
                }
                grade.judge = judge_name.filter(|_| judged > 0).map(Into::into);
                if open.peek().is_none() {
                    remark_on(grade, seed, context);
                    sink(grade.clone())?;
                }
            }
            if let Some(row_sink) = &mut row_sink {
                send_rows(positions, &answers, entrants, &earlier, row_sink)?;
            }
        }
        drop(open);

        if let Some(line) = first_line {
            context.note(skipped_text(finished, line, graded));
        }
        if unforeseen > 0 {
            let open = counted(unforeseen as u64, "position");
            context.note(format!("No evaluation is marked on {open} where the judge sees no end."));
        }
        let doubt = judge.and_then(|judge| judge.warning(judged as u64, graded as u64, "answer"));
        doubt.into_iter().for_each(|warning| context.warn(warning));
        warn_of_programs(entrants, context);
        for grade in &mut grades.evaluations {
            grade.finish((judged - unforeseen) as u64, judge_name);
        }
        Ok(if graded == 0 { Grades::default() } else { grades })
    }

    fn empty_grades(&self, entrants: &[Entrant]) -> Grades {
        let agent = |(at, entrant): (usize, _)| {
            AgentGrade::new(entrant, &entrants[..if self.all_pairs { at } else { at.min(1) }])
        };
        let agents = entrants.iter().enumerate().map(agent).collect();
        let evaluations = self.evaluations.iter().map(|it| EvaluationGrade::new(it.name()));
        Grades { agents, evaluations: evaluations.collect() }
    }
}

/// The note on the `finished` positions. `first_line` is 0 if they are not from a file.
fn skipped_text(finished: u64, first_line: usize, graded: usize) -> String {
    let rest = match (graded, first_line) {
        (0, _) => ". The game is over in every one, so there is nothing to grade".into(),
        (_, 0) => String::new(),
        _ => format!(", starting on line {first_line}"),
    };
    format!("Skipped {}{rest}.", counted(finished, "finished position"))
}

/// The entrants together with the judge, for an estimate of the time.
fn with_judge(entrants: &[Entrant], judge: Option<&Judge>) -> Vec<Entrant> {
    entrants.iter().chain(judge.map(|judge| &judge.entrant)).cloned().collect()
}

fn remark_on(grade: &AgentGrade, seed: u64, context: &Context) {
    let (agent, forfeits) = (grade.agent(), grade.forfeits);
    if forfeits > 0 {
        let words = format!("{agent} gave no legal move in {}", counted(forfeits, "position"));
        context.warn(Warning::new(WarningKind::Forfeit, words));
    }
    if !grade.is_exact {
        context.note(format!("{agent} is marked on one move a position, with seed {seed}."));
    }
}
