//! The study `solve`: the exact value of one position, on each board of a sweep.

use crate::arena::cost::CostedWork;
use crate::base::error::{Result, message, set};
use crate::base::system::Context;
use crate::board::Rules;
use crate::commands::grade::{most_empty_cells, result_word};
use crate::commands::request::{
    HasSettings, Names, Positions, Settings, StudyJob, StudyParts, StudyPlan, StudyRows,
};
use crate::files::sheet::{Columns, columns};
use crate::search::solver::{Solution, Solver, SolverLimits, check_reach};

#[derive(Default)]
pub struct SolveStudy {
    rules: Rules,
    start: Positions,
    nodes: Option<u64>,
    /// An experiment gives every study a seed and names. Solving uses neither.
    seed: u64,
    names: Names,
}

struct SolvedStart {
    /// `None` if the solver gave up.
    solution: Option<Solution>,
    nodes: u64,
}

fn columns() -> Columns<SolvedStart> {
    columns![row: SolvedStart;
        "outcome" => row.solution.map(|it| result_word(it.score())),
        "result" => row.solution.map(|it| it.score().signum()),
        "plies" => row.solution.map(|it| it.plies()),
        "nodes" => row.nodes,
    ]
}

impl HasSettings for SolveStudy {
    fn declare(settings: &mut Settings<Self>) {
        settings.game(|job| &mut job.rules);
        settings.group(|job| &mut job.start);
        settings.without("positions");
        settings.value("nodes", "N", |job| &mut job.nodes);
    }
}

impl StudyJob for SolveStudy {
    fn parts(&mut self) -> StudyParts<'_> {
        let Self { seed, names, .. } = self;
        StudyParts {
            seed,
            names,
            agents: &mut [],
            opponents: &mut [],
            evaluations: &mut [],
            file: None,
        }
    }

    fn plan(&self, _: &Context) -> Result<StudyPlan> {
        let empty_cells = self.start.start(self.rules)?.empty_cells();
        if empty_cells > most_empty_cells(self.rules) && self.nodes.is_none() {
            let fix = message!["let it give up, as with ", set("nodes", 100_000_000)];
            check_reach(self.rules).map_err(|error| error.fix(fix))?;
        }
        let task = CostedWork::Moves { entrants: Vec::new(), like: Vec::new() };
        Ok(StudyPlan {
            rules: self.rules,
            agents: Vec::new(),
            reference: None,
            size: String::new(),
            task,
        })
    }

    fn column_names(&self) -> Vec<String> {
        columns().names()
    }

    /// Uses one thread and a fresh table, so that the nodes repeat.
    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        let (game, solver) = (self.start.start(self.rules)?, Solver::new(self.rules)?);
        let limits = SolverLimits {
            nodes: self.nodes,
            stop: Some(&context.stop),
            ..SolverLimits::default()
        };
        let mut limited = solver.with_limits(limits);
        let solution = limited.score(&game).map(|score| Solution::new(&game, score));
        context.stop.check()?;
        let rows = columns().sheet(&[SolvedStart { solution, nodes: limited.nodes() }]).rows;
        Ok(StudyRows { rows, verdict: None })
    }
}
