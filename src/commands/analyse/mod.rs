//! `analyse`: each agent's move, value, expected line and nodes in given positions.

mod nodes;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::by_name::{Answer, rows_answer};
use super::request::{
    Command, HasSettings, Job, Lineup, Positions, Settings, StudyKind, Tabular, lineup_setters,
    setters,
};
use super::terminal::Terminal;
use super::terminal::positions::print_table;
use super::tournament::results::warn_of_programs;
use crate::agent::{Agent, Analysis, Entrant, analyse};
use crate::arena::cost::{PositionKinds, check_cost};
use crate::base::dice::{DiceSource, Purpose};
use crate::base::error::{Result, message, set};
use crate::base::system::{Context, Stop};
use crate::board::{Move, Outcome, Rules, moves_text};
use crate::files::Position;
use crate::files::sheet::{Columns, columns};
use crate::search::{SearchStats, Value};
use nodes::NodeCount;

/// A thread keeps the agents that it builds, but of those larger than this only one at a time.
const MAX_KEPT_BYTES: u64 = 4 << 20;
/// Of the outside programs listed past this index, a thread keeps only one running at a time.
const MAX_KEPT_PROGRAMS: usize = 8;

/// Agents' analyses of positions: their moves, values, expected lines and nodes.
///
/// ```
/// use ttt_lab::{Analyse, Context, Game, Job, Rules};
///
/// let rows = Analyse::new(Rules::default())
///     .agents(["ab:9".parse()?])
///     .positions(Game::from_board(Rules::default(), "..O/.X./.X.")?)
///     .rows(&Context::new())?;
/// assert_eq!(rows[0].line()[0].to_string(), "b3");
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Analyse {
    lineup: Lineup,
    positions: Positions,
    all_moves: bool,
    tree: Option<PathBuf>,
    force: bool,
    timing: bool,
}

/// A move with one agent's value and expected line for it: a row of [`Analyse`].
#[derive(Clone, Debug)]
pub struct AnalysedMove {
    position: Arc<Position>,
    agent: String,
    line: Vec<Move>,
    value: Option<Value>,
    nodes: Option<u64>,
    depth: Option<usize>,
    work: Option<SearchStats>,
    time: Option<Duration>,
    visits: Option<u64>,
    prior: Option<f64>,
}

impl Analyse {
    lineup_setters!();

    setters! {
        /// Sets the positions.
        positions: impl Into<Positions> => positions;
        /// Gives a row for every move, not only for the one chosen.
        all_moves: bool => all_moves;
        /// Gives the time that each search took, which differs from run to run.
        timing: bool => timing;
        /// Overwrites the tree's file even if it was edited, or was not written by this program.
        force: bool => force;
    }

    /// Also writes the search to an `.svg`, `.dot` or `.json` file. There must be one position,
    /// and one agent: `ab`, `minimax`, `heuristic`, `mcts`, `flat` or `puct`.
    pub fn tree(self, file: impl Into<PathBuf>) -> Self {
        Self { tree: Some(file.into()), ..self }
    }
}

impl Job for Analyse {
    type Row = AnalysedMove;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(AnalysedMove) -> Result<()>,
    ) -> Result<()> {
        let Lineup { rules, seed, ref agents, .. } = self.lineup;
        let mut position_kinds = PositionKinds::default();
        let mut stream = self.positions.open(rules, context, |at| {
            position_kinds.add(&at.game);
            Ok(())
        })?;
        let at_once = stream.total.map_or(usize::MAX, |total| total * agents.len());
        let entrants = &self.lineup.entrants(context.thread_count().min(at_once), context)?;
        let searches = stream.total.map(|total| total * entrants.len());
        if let Some(path) = &self.tree {
            self.write_tree(path, entrants, &mut stream, context)?;
        }
        check_cost(&[position_kinds.moves_by(entrants)], context)?;
        let tasks = stream.positions.zip(0..).flat_map(|(position, number)| {
            let position = position.map(Arc::new);
            (0..entrants.len()).map(move |agent| Ok((position.clone()?, number, agent)))
        });
        let tasks = tasks.take(searches.unwrap_or(usize::MAX));
        let worker = |stop: Stop| {
            let mut built: Vec<_> = entrants.iter().map(|_| None).collect();
            move |task: Result<(Arc<Position>, u64, usize)>| {
                let (position, number, at) = stop.check().and(task)?;
                let dice = &mut DiceSource::new(seed, Purpose::Analysis, at as u64).dice(number);
                let agent = built_agent(entrants, &mut built, at, &stop);
                let analysis = analyse(agent, &position.game, self.all_moves, dice);
                stop.check().and(entrants[at].check_fault()).map(|()| (position, at, analysis))
            }
        };
        let meter = context.meter("searches", searches.map(|searches| searches as u64));
        let mut any_by_chance = false;
        context.map_until_halted(stream.halt, tasks, worker, |(position, at, analysis)| {
            let Analysis { candidates, nodes, depth, work, time, is_by_chance } = analysis;
            any_by_chance |= is_by_chance;
            meter.add(1);
            for candidate in candidates {
                sink(AnalysedMove {
                    position: position.clone(),
                    agent: entrants[at].name.clone(),
                    line: candidate.line,
                    value: candidate.value,
                    nodes,
                    depth,
                    work,
                    time: self.timing.then_some(time),
                    visits: candidate.visits,
                    prior: candidate.prior,
                })?;
            }
            Ok(())
        })?;
        warn_of_programs(entrants, context);
        if any_by_chance {
            let cause = "Some moves were chosen by chance; ";
            context.note(message![cause, set("seed", seed), " repeats them."]);
        }
        Ok(())
    }
}

/// The agent of the `wanted` entrant among those that a thread has `built`, building it if need be.
fn built_agent<'a>(
    entrants: &[Entrant],
    built: &'a mut [Option<Box<dyn Agent>>],
    wanted: usize,
    stop: &Stop,
) -> &'a mut dyn Agent {
    let is_heavy = |at: usize| {
        entrants[at].memory > MAX_KEPT_BYTES
            || at >= MAX_KEPT_PROGRAMS && entrants[at].program().is_some()
    };
    if built[wanted].is_none() && is_heavy(wanted) {
        (0..built.len()).filter(|&at| is_heavy(at)).for_each(|at| built[at] = None);
    }
    &mut **built[wanted].get_or_insert_with(|| entrants[wanted].build(stop))
}

impl AnalysedMove {
    /// The position that the agent was asked about.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// The move, then the replies expected. It is empty if the game is over or the agent forfeits.
    pub fn line(&self) -> &[Move] {
        &self.line
    }

    /// The move's value for the side that plays it. A proven win or loss has none.
    pub fn value(&self) -> Option<f64> {
        self.value?.number()
    }

    /// How the game ends, if the search proved it.
    pub fn outcome(&self) -> Option<Outcome> {
        let mover = self.position.to_move();
        match self.value? {
            Value::Win(_) | Value::EventualWin => Some(Outcome::Win(mover)),
            Value::Loss(_) | Value::EventualLoss => Some(Outcome::Win(mover.other())),
            Value::Draw(_) => Some(Outcome::Draw),
            Value::Estimate(_) | Value::Unknown => None,
        }
    }

    /// The plies to the end of the game, if the search proved them.
    pub fn plies(&self) -> Option<usize> {
        self.value?.proven().map(|(_, plies)| plies)
    }

    /// The positions that the whole search visited, if the agent counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// How often the search called its evaluation, for a leaf or to order moves.
    pub fn evals(&self) -> Option<u64> {
        self.work.map(|work| work.evals)
    }

    /// The number of cutoffs: nodes that the search left with a move untried.
    pub fn cutoffs(&self) -> Option<u64> {
        self.work.map(|work| work.cutoffs)
    }

    /// The number of nodes whose value came from the transposition table.
    pub fn tt_hits(&self) -> Option<u64> {
        self.work.map(|work| work.tt_hits)
    }

    /// The search's time in milliseconds, if the request asked for timing.
    pub fn ms(&self) -> Option<f64> {
        self.time.map(|time| time.as_secs_f64() * 1000.0)
    }

    /// The search's depth in plies.
    pub fn depth(&self) -> Option<usize> {
        self.depth
    }

    /// The simulations that began with this move, if the request was for all moves.
    pub fn visits(&self) -> Option<u64> {
        self.visits
    }

    /// The move's prior in `puct`, if the request was for all moves.
    pub fn prior(&self) -> Option<f64> {
        self.prior
    }
}

impl Tabular for Analyse {
    fn columns(&self) -> Columns<AnalysedMove> {
        let columns = columns![row: AnalysedMove;
            "position" => row.position.text(),
            "agent" => row.agent(),
            "move" => row.line.first().map(Move::to_string),
            "value" => row.value(),
            "outcome" => row.value.and_then(Value::outcome),
            "plies" => row.plies(),
            "nodes" => row.nodes,
            "depth" => row.depth,
            "line" => row.line.first().map(|_| moves_text(&row.line)),
            "label" => row.position.label_cell(),
            "evals" => row.evals(),
            "cutoffs" => row.cutoffs(),
            "tt_hits" => row.tt_hits(),
        ];
        let visits = columns![row: AnalysedMove; "visits" => row.visits, "prior" => row.prior];
        let ms = columns![row: AnalysedMove; "ms" => row.ms()];
        columns.and_if(self.timing, ms).and_if(self.all_moves, visits)
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.lineup.rules)
    }
}

impl Command for Analyse {
    const NAME: &str = "analyse";
    const ALIAS: Option<&str> = Some("analyze");
    const ABOUT: &str = "Show each agent's move, value, expected line and nodes in given positions";
    const EXAMPLES: &[&str] = &[
        "ttt-lab analyse --agents ab:9 --board ..O/.X./.X. --all-moves",
        "ttt-lab analyse --game 6x7 --agents minimax:1..8,ab:1..8",
        "ttt-lab analyse --game 6x7 --agents ab:nodes=100000 --positions mine.txt --format csv",
    ];
    const STUDY: Option<StudyKind> = Some(StudyKind::of::<NodeCount>("nodes", "nodes"));

    fn print(self, terminal: &Terminal) -> Result<()> {
        terminal.run(&self, |rows, sheet| {
            print_table(rows.iter().map(AnalysedMove::position), sheet, terminal)
        })
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Analyse {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.lineup);
        settings.group(|job| &mut job.positions);
        settings
            .switch("timing", |job| &mut job.timing)
            .help("Add the time of each search, which differs from run to run");
        settings
            .switch("all_moves", |job| &mut job.all_moves)
            .help("Give the value of every move, not only of the one chosen")
            .flag_only();
        settings
            .value("tree", "FILE", |job| &mut job.tree)
            .help("Draw one agent's search of one position, as .svg, .dot or .json")
            .flag_only();
        settings
            .switch("force", |job| &mut job.force)
            .help("Replace the tree's file even if it was edited, or is not ours")
            .flag_only();
    }
}
