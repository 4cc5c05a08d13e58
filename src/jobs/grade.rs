//! `grade`.

use std::ops::RangeInclusive;

use super::ending::warn_of_programs;
use crate::agent::{AgentSpec, Entrant};
use crate::board::Rules;
use crate::error::{Error, Message, Result, Warning, WarningKind, message, set, setting};
use crate::eval::Evaluation;
use crate::input::Position;
use crate::request::{
    Docket, Form, HasSettings, Job, JudgeSettings, Lineup, Positions, Request, Settings,
    SolverSettings, StudyJob, StudyParts, StudyPlan, StudyRows, Tabular, check_plies, check_range,
    lineup_setters, setters,
};
use crate::sheet::Columns;
use crate::study::cost::{Census, Task, check_cost};
use crate::study::grade::{
    self, AgentGrade, Blunder, EvaluationGrade, EvaluationMarks, Examiners, Marking,
    most_empty_cells,
};
use crate::study::judge::{Judge, first_ply_within};
use crate::system::Context;
use crate::text::counted;

const USUAL_SAMPLE: u64 = 1000;
/// The positions that are held at once. Each batch is solved, then put to each agent in turn.
const BATCH: usize = 8192;

/// Marks agents' moves, and evaluations with no search, against perfect play. In positions that
/// the solver cannot reach, a judge stands in for it.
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
    pub(crate) lineup: Lineup,
    evaluations: Vec<Evaluation>,
    /// Its notation alone counts, unless `has_positions`.
    positions: Positions,
    has_positions: bool,
    sample: Option<u64>,
    most_positions: Option<usize>,
    plies: Option<RangeInclusive<usize>>,
    pub(crate) blunders: Option<usize>,
    judge: JudgeSettings,
    solver: SolverSettings,
}

/// All that a [`Grade`] found, which is nothing if every position was finished.
#[derive(Clone, Debug, Default)]
pub struct Grades {
    agents: Vec<AgentGrade>,
    evaluations: Vec<EvaluationGrade>,
}

impl Grades {
    /// One for each agent, in order.
    pub fn agents(&self) -> &[AgentGrade] {
        &self.agents
    }

    /// One for each evaluation, in order.
    pub fn evaluations(&self) -> &[EvaluationGrade] {
        &self.evaluations
    }

    pub(crate) fn blunders(&self) -> Vec<Blunder> {
        self.agents.iter().flat_map(AgentGrade::blunders).cloned().collect()
    }
}

/// What is set before the agents or evaluations.
struct Paper {
    /// Finished ones too.
    positions: Box<dyn Iterator<Item = Result<Position>>>,
    /// Of the unfinished ones; unknown for a pipe.
    total: Option<usize>,
    census: Census,
    judge: Option<Judge>,
    remark: Option<Message>,
}

/// The finished positions, which have no move to mark.
#[derive(Default)]
struct Skipped {
    count: u64,
    first_line: usize,
}

impl Skipped {
    /// Whether `position` is one.
    fn takes(&mut self, position: &Position) -> bool {
        let is_over = position.game.outcome().is_some();
        if is_over && self.count == 0 {
            self.first_line = position.line;
        }
        self.count += u64::from(is_over);
        is_over
    }

    fn remark(&self, graded: usize) -> Option<String> {
        let skipped = counted(self.count, "finished position");
        match (self.count, graded, self.first_line) {
            (0, ..) => None,
            (_, 0, _) => Some(format!(
                "Skipped {skipped}. The game is over in every one, so there is nothing to grade."
            )),
            (_, _, 0) => Some(format!("Skipped {skipped}.")),
            (_, _, line) => Some(format!("Skipped {skipped}, starting on line {line}.")),
        }
    }
}

impl Grade {
    lineup_setters!();

    /// Enters evaluations.
    pub fn evaluations(mut self, evaluations: impl IntoIterator<Item = Evaluation>) -> Self {
        self.evaluations.extend(evaluations);
        self
    }

    /// Grades on these positions, and not on a sample. Finished games are skipped.
    pub fn positions(self, positions: impl Into<Positions>) -> Self {
        Self { positions: positions.into(), has_positions: true, ..self }
    }

    setters! {
        /// Draws so many distinct positions from random games; by default 1,000.
        sample: u64 => sample;
        /// Sets the stones on the board in the sample; by default those that solve quickly.
        plies: RangeInclusive<usize> => plies;
        /// Keeps so many of each agent's worst blunders.
        blunders: usize => blunders;
        /// Sets the agent that marks the positions beyond the solver's reach. It must value
        /// [all its moves](crate::Agent::all_moves).
        judge: AgentSpec => judge.spec;
        /// Gives the solver the moves from this ply on, and the judge those before it.
        solve_from: usize => judge.solve_from;
    }

    fn sample_size(&self) -> Result<usize> {
        check_range(self.sample.unwrap_or(USUAL_SAMPLE), "sample", 1..=1_000_000)
            .map(|size| (size as usize).min(self.most_positions.unwrap_or(usize::MAX)))
    }

    /// The positions to grade, with no more of them held in memory than need be.
    fn paper(&self, context: &Context) -> Result<Paper> {
        let (rules, mut census) = (self.lineup.rules, Census::default());
        if !self.has_positions {
            let (positions, remark) = self.draw(self.sample_size()?, context)?;
            positions.iter().for_each(|position| census.add(&position.game));
            let total = Some(positions.len());
            let judge = self.appoint_judge(census.fewest_stones(), context)?;
            let positions = Box::new(positions.into_iter().map(Ok));
            return Ok(Paper { positions, total, census, judge, remark: Some(remark) });
        }
        let (most, mut open) = (self.most_positions.unwrap_or(usize::MAX), 0);
        let stream = self.positions.open(rules, context, |position| {
            if position.game.outcome().is_some() || open == most {
                return Ok(());
            }
            open += 1;
            census.add(&position.game);
            Ok(())
        })?;
        // Of a pipe, only the first position has been seen.
        let fewest_stones = stream.total.map_or(0, |_| census.fewest_stones());
        Ok(Paper {
            positions: stream.positions,
            total: stream.total.map(|_| open),
            census,
            judge: self.appoint_judge(fewest_stones, context)?,
            remark: None,
        })
    }

    fn appoint_judge(&self, fewest_stones: usize, context: &Context) -> Result<Option<Judge>> {
        let Lineup { rules, seed, ref names, .. } = self.lineup;
        let most_empty = most_empty_cells(rules);
        let first_solved_ply = if self.judge.is_given() {
            self.judge.first_solved_ply(rules)
        } else if rules.cells().saturating_sub(fewest_stones) > most_empty {
            // Whoever asks for no judge gets exact marks wherever there is hope of them.
            first_ply_within(rules, most_empty)
        } else {
            1
        };
        let (at_once, first_ply) = (context.thread_count(), fewest_stones.saturating_add(1));
        let docket = Docket { rules, names, seed, at_once, first_ply, first_solved_ply };
        self.judge.appoint(&docket, context)
    }

    /// The plies to draw from, each to be tried if those before it give nothing.
    fn ranges(&self) -> Vec<RangeInclusive<usize>> {
        let rules = self.lineup.rules;
        match &self.plies {
            Some(plies) => vec![plies.clone()],
            None if self.judge.is_given() && self.judge.first_solved_ply(rules) > 1 => {
                vec![grade::judged_plies(rules)]
            }
            None => vec![grade::usual_plies(rules), grade::judged_plies(rules)],
        }
    }

    fn draw(&self, size: usize, context: &Context) -> Result<(Vec<Position>, Message)> {
        let Lineup { rules, seed, .. } = self.lineup;
        let (mut positions, mut low, mut high) = (Vec::new(), 0, 0);
        for plies in self.ranges() {
            check_plies(&plies, rules)?;
            (low, high) = (*plies.start(), *plies.end());
            positions = grade::sample(rules, size, plies, seed, &context.stop)?;
            if !positions.is_empty() {
                break;
            }
        }
        if positions.is_empty() {
            let cause = format!("no random game on {rules} lasted for {low} to {high} stones");
            return Err(Error::input(cause).fix(message!["lower ", setting("plies")]));
        }
        let found = counted(positions.len() as u64, "distinct position");
        let short = if positions.len() < size {
            format!(" Only {found} turned up.")
        } else {
            String::new()
        };
        let stones = format!("The sample has {low} to {high} stones on the board; ");
        Ok((positions, message![stones, set("seed", seed), " repeats it.", short]))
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
        let Lineup { rules, seed, ref names, .. } = self.lineup;
        let prepare = |evaluation: &Evaluation| evaluation.prepare(rules, names.checked()?);
        let prepared = self.evaluations.iter().map(prepare).collect::<Result<Vec<_>>>()?;
        let Paper { positions, total, census, judge, remark } = self.paper(context)?;
        let judge = judge.as_ref();
        let entrants = self
            .lineup
            .entrants(context.thread_count().min(total.unwrap_or(usize::MAX).max(1)), context)?;
        check_cost(&[census.moves_by(&with_judge(&entrants, judge))], context)?;
        remark.into_iter().for_each(|remark| context.note(remark));
        let (mut skipped, mut graded, mut judged, mut unforeseen) = (Skipped::default(), 0, 0, 0);
        let mut open = positions
            .filter(|read| !read.as_ref().is_ok_and(|position| skipped.takes(position)))
            .take(self.most_positions.unwrap_or(usize::MAX))
            .peekable();
        let solves = usize::from(!prepared.is_empty()) + usize::from(!entrants.is_empty());
        let steps = total.map(|total| (total * (solves + entrants.len())) as u64);
        let meter = &context.meter("solves and moves", steps);
        let mut agents = vec![AgentGrade::default(); entrants.len()];
        let mut marks: Vec<_> = prepared.iter().map(|_| EvaluationMarks::default()).collect();
        while open.peek().is_some() {
            let positions = &open.by_ref().take(BATCH).collect::<Result<Vec<_>>>()?;
            let (solver, before) = (self.solver.solver(rules)?, graded);
            graded += positions.len();
            let is_judged = |at: &&Position| judge.is_some_and(|judge| judge.takes(&at.game));
            judged += positions.iter().filter(is_judged).count() as u64;
            let examiners = Examiners { solver: &solver, judge, meter, context };
            if !prepared.is_empty() {
                let results = examiners.results(positions)?;
                unforeseen += results.iter().filter(|result| result.is_none()).count() as u64;
                for (marks, evaluation) in marks.iter_mut().zip(&prepared) {
                    let values = evaluation.valuer(&context.stop)(positions)?;
                    marks.add(positions, &results, values, judge);
                }
            }
            if entrants.is_empty() {
                continue;
            }
            let answers = &examiners.moves(positions)?;
            drop(solver);
            let most_blunders = self.blunders.unwrap_or(0);
            let marking = Marking { positions, answers, before, seed, most_blunders };
            for ((entrant, grade), number) in entrants.iter().zip(&mut agents).zip(0..) {
                marking.grade(entrant, number, grade, meter, context)?;
                grade.judge = judge.filter(|_| judged > 0).map(|of| of.entrant.name.clone());
                if open.peek().is_none() {
                    remark_on(grade, seed, context);
                    sink(grade.clone())?;
                }
            }
        }
        drop(open);
        skipped.remark(graded).into_iter().for_each(|remark| context.note(remark));
        if unforeseen > 0 {
            let open = counted(unforeseen, "position");
            context.note(format!("No evaluation is marked on {open} where the judge sees no end."));
        }
        let doubt = judge.and_then(|judge| judge.warning(judged, graded as u64, "answer"));
        doubt.into_iter().for_each(|warning| context.warn(warning));
        warn_of_programs(&entrants, context);
        let evaluations = marks.into_iter().zip(&self.evaluations);
        let evaluations = evaluations.map(|(marks, of)| marks.grade(of.name(), judge)).collect();
        Ok(if graded == 0 { Grades::default() } else { Grades { agents, evaluations } })
    }
}

/// All who are asked about the positions, for an estimate of the time.
fn with_judge(entrants: &[Entrant], judge: Option<&Judge>) -> Vec<Entrant> {
    entrants.iter().chain(judge.map(|judge| &judge.entrant)).cloned().collect()
}

fn remark_on(grade: &AgentGrade, seed: u64, context: &Context) {
    let AgentGrade { agent, forfeits, .. } = grade;
    if *forfeits > 0 {
        let words = format!("{agent} gave no legal move in {}", counted(*forfeits, "position"));
        context.warn(Warning::new(WarningKind::Forfeit, words));
    }
    if !grade.is_exact {
        context.note(format!("{agent} is marked on one move a position, with seed {seed}."));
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
