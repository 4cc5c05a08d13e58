//! `selfplay`: an agent's games against itself, as targets for training a network.

mod games;

use std::sync::Arc;

use super::by_name::{Answer, rows_answer};
use super::request::{
    Command, Gives, HasSettings, Job, Lineup, Settings, Tabular, check_range, setters,
};
use super::terminal::{Terminal, print_rows};
use crate::agent::{AgentSpec, Entrant};
use crate::arena::cost::{CostedWork, check_cost};
use crate::base::error::{Error, Result, message, quoted, set, setting};
use crate::base::system::{Context, Stop, check_memory};
use crate::board::{Game, Move, Outcome, Rules, Side, moves_text};
use crate::files::sheet::{Columns, columns};
use games::{SelfPlayGame, SelfPlayer, batched_search};

const DEFAULT_GAMES: u64 = 100;
const MAX_GAMES: u64 = 10_000_000_000;
const DEFAULT_PARALLEL: u64 = 64;
const MAX_PARALLEL: u64 = 4096;
/// Each thread plays about this many games before it waits for their rows to be taken, so that a slow
/// reader cannot fill the memory.
const GAMES_AHEAD: u64 = 1024;

/// The games of `puct` or `mcts` against itself, with a row for each search.
///
/// ```
/// use ttt_lab::{Context, Job, Rules, SelfPlay};
///
/// let job = SelfPlay::new(Rules::default(), "mcts:50".parse()?).games(2).seed(1);
/// let rows = job.rows(&Context::new())?;
/// assert!(rows[0].game().moves().is_empty());
/// assert_eq!(rows[0].policy().len(), 9);
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SelfPlay {
    lineup: Lineup,
    games: u64,
    parallel: u64,
    random_starts: u64,
}

/// A position, its search's visits and its game's result: a row of [`SelfPlay`].
#[derive(Clone, Debug)]
pub struct TrainingTarget {
    number: u64,
    finished: Arc<Game>,
    /// The moves played before the position.
    plies: usize,
    policy: Vec<f64>,
}

impl Default for SelfPlay {
    fn default() -> Self {
        let lineup = Lineup::default();
        Self { lineup, games: DEFAULT_GAMES, parallel: DEFAULT_PARALLEL, random_starts: 0 }
    }
}

impl SelfPlay {
    /// A request for this agent's games, with a fresh seed. Unless its spec says otherwise, it plays
    /// with a temperature and, as `puct`, with noise at the root.
    pub fn new(rules: Rules, agent: AgentSpec) -> Self {
        Self { lineup: Lineup { agents: vec![agent], ..Lineup::new(rules) }, ..Self::default() }
    }

    setters! {
        /// Sets the number of games.
        games: u64 => games;
        /// Sets how many games share each call of a network.
        parallel: u64 => parallel;
        /// Starts each game with 0 to this many random moves, which have no rows.
        random_starts: u64 => random_starts;
        /// Sets the named formulas that the agent's evaluation may refer to.
        definitions: crate::eval::Definitions => lineup.names;
        /// Fixes every random choice.
        seed: u64 => lineup.seed;
    }

    fn entrant(&self, context: &Context) -> Result<Entrant> {
        let for_self_play = |spec: &AgentSpec| {
            spec.for_self_play(self.lineup.rules).ok_or_else(|| {
                Error::input(format!("{} has no visits to make a policy of", quoted(spec.name())))
                    .fix("choose `puct` or `mcts`; `ttt-lab dataset` labels positions exactly")
            })
        };
        let agents = self.lineup.agents.iter().map(for_self_play).collect::<Result<_>>();
        let lineup = agents.map(|agents| Lineup { agents, ..self.lineup.clone() });
        let entrants = lineup.and_then(|lineup| lineup.entrants(1, context));
        let missing = || Error::input(message!["`selfplay` needs ", setting("agent")]);
        entrants.map_err(|error| error.about("agent"))?.pop().ok_or_else(missing)
    }
}

impl Job for SelfPlay {
    type Row = TrainingTarget;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(TrainingTarget) -> Result<()>,
    ) -> Result<()> {
        let Lineup { rules, seed, .. } = self.lineup;
        let games = check_range(self.games, "games", 1..=MAX_GAMES)?;
        let parallel = check_range(self.parallel, "parallel", 1..=MAX_PARALLEL)?;
        let most_plies = rules.playable_cells() as u64 - 1;
        let random_starts = check_range(self.random_starts, "random_starts", 0..=most_plies)?;
        let entrant = self.entrant(context)?;
        let plan = entrant.tree_search().expect("`puct` and `mcts` search a tree");
        // The groups do not depend on the threads, since a network's rounding may depend on its batch.
        let batched = batched_search(plan);
        let group = if batched.is_some() { parallel.min(games) } else { 1 };
        let threads = (context.check_threads()? as u64).min(games.div_ceil(group));
        check_memory(entrant.memory * group, threads as usize).map_err(|error| {
            error.fix(message!["lower ", setting("parallel"), " or ", setting("threads")])
        })?;
        let work = CostedWork::SelfPlay { entrant: entrant.clone().into(), rules, games };
        check_cost(&[work], context)?;

        let meter = &context.meter("games", games);
        let (noise, random_starts) = (entrant.noise, random_starts as usize);
        let player = SelfPlayer { plan, noise, rules, seed, random_starts, meter };
        let worker = |stop: Stop| {
            let mut search = plan.method.new_search(&stop);
            move |first: u64| match batched {
                Some(batched) => {
                    player.play_together(first..games.min(first + group), batched, &stop)
                }
                None => Ok(vec![player.play_alone(first, &mut *search, &stop)?]),
            }
        };
        let at_a_time = threads * GAMES_AHEAD.next_multiple_of(group);
        for start in (0..games).step_by(at_a_time as usize) {
            let firsts = (start..games.min(start + at_a_time)).step_by(group as usize);
            context.map_in_order(firsts, worker, |played: Vec<SelfPlayGame>| {
                played.into_iter().try_for_each(|played| give_targets(played, sink))
            })?;
        }
        context.note(message![set("seed", seed), " repeats these games."]);
        Ok(())
    }
}

fn give_targets(
    played: SelfPlayGame,
    sink: &mut dyn FnMut(TrainingTarget) -> Result<()>,
) -> Result<()> {
    let (actions, finished) = (played.game.rules().actions(), Arc::new(played.game));
    for (visits, plies) in played.visits.chunks_exact(actions).zip(played.opening..) {
        let total = f64::from(visits.iter().sum::<u32>());
        let policy = visits.iter().map(|&count| f64::from(count) / total).collect();
        let (number, finished) = (played.number + 1, finished.clone());
        sink(TrainingTarget { number, finished, plies, policy })?;
    }
    Ok(())
}

impl TrainingTarget {
    /// The game's number, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The position that was searched.
    pub fn game(&self) -> Game {
        Game::replaying(self.finished.rules(), &self.finished.moves()[..self.plies])
    }

    /// The share of the search's visits that each [action](Move::action) got.
    pub fn policy(&self) -> &[f64] {
        &self.policy
    }

    /// The move that was played.
    pub fn cell(&self) -> Move {
        self.finished.moves()[self.plies]
    }

    /// How the game ended for the side to move: 1, 0 or -1.
    pub fn result(&self) -> i32 {
        match self.finished.outcome() {
            Some(Outcome::Win(winner)) if winner == Side::after(self.plies) => 1,
            Some(Outcome::Win(_)) => -1,
            _ => 0,
        }
    }
}

impl Tabular for SelfPlay {
    fn columns(&self) -> Columns<TrainingTarget> {
        let facts = columns![row: TrainingTarget;
            "game" => row.number,
            "ply" => row.plies + 1,
            "position" => moves_text(&row.finished.moves()[..row.plies]),
            "to_move" => Side::after(row.plies).to_string().to_lowercase(),
            "result" => row.result(),
        ];
        let with_policy = (0..self.lineup.rules.actions()).fold(facts, |columns, action| {
            columns.with(format!("p{action}"), move |row| row.policy[action].into())
        });
        with_policy.and(columns![row: TrainingTarget; "move" => row.cell().to_string()])
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.lineup.rules)
    }
}

impl Command for SelfPlay {
    const NAME: &str = "selfplay";
    const ABOUT: &str =
        "Play a tree search against itself, and write targets to train a network on";
    const EXAMPLES: &[&str] = &[
        "ttt-lab selfplay --game 6x7 --agent mcts:200 --games 10 --format csv",
        "ttt-lab selfplay --game 6x7 --agent puct:50:eval=standard --games 4 --format csv",
    ];
    const GIVES: Option<Gives> = Some(Gives::Targets);

    fn print(self, terminal: &Terminal) -> Result<()> {
        print_rows(self, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        Ok(rows_answer(&self, context)?.with_fact("game", self.lineup.rules.to_string()))
    }
}

impl HasSettings for SelfPlay {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .agent("agent", |job, spec| job.lineup.agents = vec![spec])
            .help("The search, such as puct:200:net=(python:net.py) or mcts:200")
            .required();
        settings.group(|job| &mut job.lineup);
        settings.without("agents");
        settings
            .value("games", "N", |job| &mut job.games)
            .help("The games to play")
            .default_text(DEFAULT_GAMES);
        settings
            .value("parallel", "N", |job| &mut job.parallel)
            .help("The games whose leaves share each call of a network")
            .default_text(DEFAULT_PARALLEL);
        settings
            .value("random_starts", "N", |job| &mut job.random_starts)
            .help("Begin each game with 0 to N random moves, which have no rows")
            .default_text(0);
    }
}
