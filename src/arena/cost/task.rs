//! How long a piece of a job will take.

use super::model::CostScenario;
use super::shape::TreeShape;
use crate::agent::{Entrant, Workload};
use crate::arena::contest::Contest;
use crate::base::dice::Dice;
use crate::base::sort::SharedSort;
use crate::board::{Game, Rules};

/// The largest ratio of the likely time to the lower bound. For the deepest searches the two models
/// would otherwise part further than is plausible.
const MAX_SCENARIO_RATIO: f64 = 10_000.0;
/// The number of positions that are sampled to stand for a larger set.
const SAMPLES: usize = 4;
/// Only the costliest this many tasks get a detailed estimate, since each takes a moment.
const DETAILED_ESTIMATES: usize = 8;
/// A sequential test may be over after this many games, whatever its limit.
const SEQUENTIAL_GAMES: u64 = 100;

/// One piece of a job.
pub enum CostedWork {
    /// Every game of a run.
    Games(Contest),
    /// One move by each agent in `like`'s positions, each as many times as its number says.
    Moves { entrants: Vec<Entrant>, like: Vec<(Game, usize)> },
    /// An agent against itself.
    SelfPlay { entrant: Box<Entrant>, rules: Rules, games: u64 },
    /// Counting the move sequences up to a depth.
    Perft { start: Box<Game>, depth: usize },
}

/// The cost of tasks that run one after another; `None` if a rough estimate is under `threshold`
/// seconds.
pub fn estimate<'a>(tasks: &'a [CostedWork], threads: usize, threshold: f64) -> Option<Cost<'a>> {
    let mut rough: Vec<_> = tasks.iter().map(|task| (task, task.cost(false))).collect();
    if rough.iter().map(|(_, cost)| cost.likely).sum::<f64>() < threshold {
        return None;
    }
    rough.shared_sort_by(|(_, one), (_, other)| other.likely.total_cmp(&one.likely));
    let mut total = Cost::default();
    for (rank, (task, rough)) in rough.into_iter().enumerate() {
        // A rough estimate may be far too high, so zero its lower bound: it must not refuse a job.
        let cost =
            if rank < DETAILED_ESTIMATES { task.cost(true) } else { Cost { least: 0.0, ..rough } };
        total.add(cost, 1.0 / task.parts().clamp(1, threads as u64) as f64);
    }
    Some(total)
}

/// An estimate of a job's running time, in seconds.
#[derive(Default)]
pub struct Cost<'a> {
    pub likely: f64,
    pub least: f64,
    /// The seconds and the name of the agent that takes the most time.
    pub slowest: Option<(f64, &'a str)>,
}

impl<'a> Cost<'a> {
    fn of(name: Option<&'a str>, seconds: impl Fn(CostScenario) -> f64) -> Self {
        let [likely, least] = [CostScenario::Likely, CostScenario::Least].map(seconds);
        let least = least.max(likely / MAX_SCENARIO_RATIO);
        Self { likely, least, slowest: name.map(|name| (likely, name)) }
    }

    fn add(&mut self, other: Self, times: f64) {
        self.likely += other.likely * times;
        self.least += other.least * times;
        let slowest = other.slowest.map(|(seconds, name)| (seconds * times, name));
        if slowest > self.slowest {
            self.slowest = slowest;
        }
    }
}

impl CostedWork {
    pub fn entrants(&self) -> &[Entrant] {
        match self {
            Self::Games(contest) => &contest.entrants,
            Self::Moves { entrants, .. } => entrants,
            Self::SelfPlay { entrant, .. } => std::slice::from_ref(entrant),
            Self::Perft { .. } => &[],
        }
    }

    /// One move by each agent in each position.
    pub fn moves<'a>(entrants: &[Entrant], games: impl IntoIterator<Item = &'a Game>) -> Self {
        let mut kinds = PositionKinds::default();
        games.into_iter().for_each(|game| kinds.add(game));
        kinds.moves_by(entrants)
    }

    /// The task's cost on one thread. With `closely`, short games and searches measure the tree's
    /// shape.
    fn cost(&self, closely: bool) -> Cost<'_> {
        let survey = if closely { TreeShape::sampled } else { TreeShape::rough };
        let search = if closely { TreeShape::searched } else { TreeShape::rough };
        let mut total = Cost::default();
        match self {
            Self::Games(contest) => {
                let settings = &contest.schedule.settings;
                let (mut game, mut dice) = (Game::new(settings.rules), Dice::new(0));
                let has_openings = contest.schedule.has_any_openings();
                let samples = if has_openings { SAMPLES } else { 1 };
                for _ in 0..samples {
                    if has_openings {
                        settings.openings.draw(&mut game, &mut dice);
                    }
                    let share = self.parts() as f64 / samples as f64;
                    total.add(mean_game(contest, &search(&game)), share);
                }
            }
            Self::Moves { entrants, like } => {
                for (shape, times) in like.iter().map(|(game, times)| (search(game), times)) {
                    for entrant in entrants {
                        let seconds = |it: CostScenario| it.move_seconds(entrant, &shape, 0);
                        total.add(Cost::of(Some(&entrant.name), seconds), *times as f64);
                    }
                }
            }
            Self::SelfPlay { entrant, rules, games } => {
                let shape = survey(&Game::new(*rules));
                let seconds = |it: CostScenario| it.game_seconds(entrant, &shape, false);
                total.add(Cost::of(None, seconds), 2.0 * *games as f64);
            }
            Self::Perft { start, depth } => {
                let shape = survey(start);
                total = Cost::of(None, |scenario| scenario.perft_seconds(&shape, *depth));
            }
        }
        total
    }

    /// The number of independent parts of the task, which threads can run in parallel.
    fn parts(&self) -> u64 {
        match self {
            Self::Games(Contest { schedule, .. }) => schedule
                .total_games()
                .min(schedule.settings.sprt.map_or(u64::MAX, |_| SEQUENTIAL_GAMES)),
            Self::Moves { entrants, like } => {
                (entrants.len() * like.iter().map(|(_, times)| times).sum::<usize>()) as u64
            }
            Self::SelfPlay { games, .. } => *games,
            Self::Perft { .. } => u64::MAX,
        }
    }
}

/// The cost of one game, averaged over the pairings.
fn mean_game<'a>(contest: &'a Contest, shape: &TreeShape) -> Cost<'a> {
    let Contest { schedule, entrants, .. } = contest;
    // Count each agent's even pairings, and its uneven ones, where just one side is `random`.
    let mut seats = vec![[0; 2]; entrants.len()];
    for pairing in &schedule.pairings {
        let [first, second] = pairing.map(|at| entrants[at].is_plain_random());
        pairing.iter().for_each(|&at| seats[at][usize::from(first != second)] += 1);
    }
    let mut total = Cost::default();
    for (entrant, counts) in entrants.iter().zip(seats) {
        let name = (!matches!(entrant.workload, Workload::Unknown)).then_some(&*entrant.name);
        for (count, is_uneven) in counts.into_iter().zip([false, true]).filter(|seat| seat.0 > 0) {
            let cost = Cost::of(name, |scenario| scenario.game_seconds(entrant, shape, is_uneven));
            total.add(cost, f64::from(count) / schedule.pairings.len() as f64);
        }
    }
    total
}

/// A compact summary of a job's unfinished positions: for each number of plies, the first such
/// position and their count. The fewest plies come first.
#[derive(Default)]
pub struct PositionKinds(Vec<(Game, usize)>);

impl PositionKinds {
    pub fn add(&mut self, game: &Game) {
        match self.0.binary_search_by_key(&game.moves().len(), |(own, _)| own.moves().len()) {
            _ if game.outcome().is_some() => {}
            Ok(at) => self.0[at].1 += 1,
            Err(at) => self.0.insert(at, (game.clone(), 1)),
        }
    }

    /// The fewest stones in any position; `usize::MAX` if there is no position.
    pub fn fewest_stones(&self) -> usize {
        self.0.first().map_or(usize::MAX, |(game, _)| game.moves().len())
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(|(_, count)| count).sum()
    }

    /// One move by each agent in each position. The emptiest position is costed alone. The others
    /// are grouped, and each group is costed by its fullest position, which is likely the cheapest.
    pub fn moves_by(&self, entrants: &[Entrant]) -> CostedWork {
        let mut games = self.0.iter().flat_map(|(game, count)| std::iter::repeat_n(game, *count));
        let emptiest = games.next().map(|game| (game.clone(), 1));
        let others = self.total().saturating_sub(1);
        let size = others.div_ceil(SAMPLES).max(1);
        let sizes = (0..others).step_by(size).map(|start| size.min(others - start));
        let groups = sizes.filter_map(|size| Some((games.nth(size - 1)?.clone(), size)));
        CostedWork::Moves { entrants: entrants.to_vec(), like: groups.chain(emptiest).collect() }
    }
}
