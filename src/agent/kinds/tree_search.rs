//! The agent behind `mcts`, `flat` and `puct`, and the options that they share.

use std::sync::Arc;

use crate::agent::choice::{Choice, Reason};
use crate::agent::interface::{Agent, MoveLimits};
use crate::agent::options::{MAX_MS, MAX_NODES, OptionHelp, Options};
use crate::agent::recipe::{Recipe, Workload};
use crate::agent::tie_break::{Ties, ValuedMoves};
use crate::base::dice::Dice;
use crate::base::error::{Error, Result};
use crate::base::system::Stop;
use crate::base::text::grouped;
use crate::board::{Game, MAX_DEPTH, Move};
use crate::search::mcts::{
    LeafEvaluation, MAX_PLAYOUTS, MctsRequest, MctsSearch, MoveStats, Proofs, SimulationBudget,
    TreeMethod, search_tree, select_moves,
};
use crate::search::{Scope, SearchTree};

pub const MAX_EXPLORATION: f64 = 100.0;
const MAX_TEMPERATURE: f64 = 100.0;

pub const EXPLORATION: OptionHelp = OptionHelp::new(
    "c",
    "NUMBER",
    "exploration, for results from -1 to 1; by default 2 in `mcts` and 1.5 in `puct`",
);
pub const SOLVE: OptionHelp = OptionHelp::new(
    "solve",
    "on|off|proofs",
    "prove outcomes in the tree; `on` also looks for wins and blocks; on, but off with `net=`",
);
pub const LEAF_EVAL: OptionHelp =
    OptionHelp::new("eval", "NAME|(FORMULA)", "in `mcts` and `puct`, the evaluation of leaves");
pub const SCALE: OptionHelp = OptionHelp::new(
    "scale",
    "S",
    "a leaf is worth tanh(e(p)/S); by default twice the median size of e(p)",
);
pub const SIMULATION_NODES: OptionHelp = OptionHelp::new(
    "nodes",
    "N",
    "in `mcts` and `puct`, simulate until N nodes are spent; the count is then optional",
);
pub const TEMPERATURE: OptionHelp = OptionHelp::new(
    "temperature",
    "T",
    "in `mcts` and `puct`, play moves in proportion to visits^(1/T); 0 by default",
);
pub const TEMPERATURE_PLIES: OptionHelp =
    OptionHelp::new("temperature_plies", "N", "use the temperature only in a game's first N plies");

/// Reads the spec's count of simulations, which `nodes=` or `ms=` makes optional.
pub fn read_budget(options: &mut Options, what: &str, example: u64) -> Result<SimulationBudget> {
    let simulations = match (options.has("ms") || options.has("nodes")) && !options.has_main() {
        true => MAX_PLAYOUTS,
        false => options.main_count(what, example, MAX_PLAYOUTS)?,
    };
    let (nodes, ms) = (options.count("nodes", MAX_NODES)?, options.count("ms", MAX_MS)?);
    Ok(SimulationBudget { simulations: simulations as u32, nodes, ms })
}

pub fn read_proofs(options: &mut Options, is_on_by_default: bool) -> Result<Proofs> {
    let mut words = [("on", Proofs::LookAhead), ("off", Proofs::Off), ("proofs", Proofs::Plain)];
    words.swap(0, usize::from(!is_on_by_default));
    options.one_of("solve", &words)
}

/// The value of option `key`, if given: a number above 0. The caller records it.
pub fn positive_number(options: &Options, key: &str) -> Result<Option<f64>> {
    let parse = |word: &str| word.parse().ok().filter(|it: &f64| it.is_normal() && *it > 0.0);
    options.word(key, "a number above 0", parse)
}

pub fn read_leaf_evaluation(options: &mut Options) -> Result<LeafEvaluation> {
    let scale = positive_number(options, "scale")?;
    let leaf = LeafEvaluation::new(options.evaluation()?, scale, options.rules)?;
    leaf.scale().inspect(|scale| options.record("scale", scale));
    Ok(leaf)
}

/// The cost of a search with this `budget`, for the estimate of a job's time.
pub fn workload(budget: SimulationBudget, solves: bool, options: &Options) -> Workload {
    let in_nodes = budget.nodes.map_or(u64::MAX, |nodes| nodes / options.rules.cells() as u64);
    Workload::Playouts {
        count: in_nodes.min(budget.simulations.into()),
        solves,
        most_ms: budget.ms,
    }
}

/// How the move to play is picked, once the search is over.
#[derive(Clone, Copy)]
pub struct MovePicker {
    ties: Ties,
    temperature: f64,
    /// The temperature applies while fewer moves than this have been played.
    temperature_plies: usize,
}

impl MovePicker {
    pub fn read(options: &mut Options) -> Result<Self> {
        options.refuse_without("temperature", &["temperature_plies"])?;
        let ties = Ties::read(options)?;
        let temperature = options.number_if_given("temperature", MAX_TEMPERATURE)?;
        let plies = options.count("temperature_plies", MAX_DEPTH)?;
        Ok(Self { ties, temperature, temperature_plies: plies.unwrap_or(MAX_DEPTH) as usize })
    }

    /// The move to play, of the root's `moves`.
    pub fn pick(self, moves: &[MoveStats], game: &Game, dice: &mut Dice) -> Move {
        let mut found = ValuedMoves::default();
        self.find_candidates(moves, game, dice, &mut found);
        found.choose(self.ties, game, dice).cell().expect("a valued move is no forfeit")
    }

    /// Leaves in `found` the best of `moves`, or the one that the temperature draws.
    fn find_candidates(
        self,
        moves: &[MoveStats],
        game: &Game,
        dice: &mut Dice,
        found: &mut ValuedMoves,
    ) {
        select_moves(moves, game, self.ties.scope(), &mut found.moves);
        if let Some(drawn) = self.draw(moves, game, dice) {
            (found.moves, found.is_by_chance) = (vec![(drawn.cell, drawn.value)], true);
        }
    }

    /// Draws a move by its visits. A proven win is never passed up, nor a proven loss drawn.
    fn draw(self, moves: &[MoveStats], game: &Game, dice: &mut Dice) -> Option<MoveStats> {
        let applies = self.temperature > 0.0 && game.moves().len() < self.temperature_plies;
        if !applies || moves.iter().any(MoveStats::is_proven_win) {
            return None;
        }
        let open = moves.iter().filter(|it| it.visits > 0 && !it.is_proven_loss());
        let most = f64::from(open.clone().map(|it| it.visits).max()?);
        let weight =
            |it: &MoveStats| libm::pow(f64::from(it.visits) / most, 1.0 / self.temperature);
        let mut left = dice.fraction() * open.clone().map(weight).sum::<f64>();
        open.copied().find(|it| {
            left -= weight(it);
            left < 0.0
        })
    }
}

/// All that an agent which searches by simulations is made from.
pub struct TreeSearchPlan {
    pub method: TreeMethod,
    pub picker: MovePicker,
}

impl TreeSearchPlan {
    pub(super) fn recipe(self, workload: Workload) -> Recipe {
        let plan = Arc::new(self);
        let traced = plan.clone();
        Recipe {
            memory: plan.method.tree_bytes(),
            workload,
            evaluation: plan.method.evaluation().cloned(),
            trace: Some(Arc::new(move |game, dice, most_nodes, stop| {
                traced.trace(game, dice, most_nodes, stop)
            })),
            tree_search: Some(plan.clone()),
            ..Recipe::new(move |stop| TreeSearchAgent {
                search: plan.method.new_search(stop),
                picker: plan.picker,
                depends_on_position_alone: plan.depends_on_position_alone(),
                moves: Vec::new(),
                found: ValuedMoves::default(),
                fault: None,
            })
        }
    }

    /// Whether the best moves depend on the position alone.
    fn depends_on_position_alone(&self) -> bool {
        let TreeMethod::Puct(settings, _) = &self.method else { return false };
        settings.dirichlet == 0.0 && settings.budget.ms.is_none() && self.picker.temperature == 0.0
    }

    fn trace(&self, game: &Game, dice: &mut Dice, most: u64, stop: &Stop) -> Result<SearchTree> {
        let mut search = self.method.new_search(stop);
        search.search(game, MctsRequest::unlimited(self.picker.ties.scope()), dice)?;
        stop.check()?;
        let chosen = self.picker.pick(&search.moves(0, game), game, dice);
        search_tree(&*search, game, chosen, most).ok_or_else(|| {
            Error::input(format!("the search tree has more than {} nodes", grouped(most)))
                .fix("ask for fewer simulations")
        })
    }
}

struct TreeSearchAgent {
    search: Box<dyn MctsSearch>,
    picker: MovePicker,
    depends_on_position_alone: bool,
    /// The root's moves in the last search.
    moves: Vec<MoveStats>,
    found: ValuedMoves,
    /// The error message of the evaluation or the network, once it has failed.
    fault: Option<String>,
}

impl TreeSearchAgent {
    /// Searches `game`. If the evaluation or the network fails, the error is a forfeit.
    fn value_moves(
        &mut self,
        game: &Game,
        request: MctsRequest,
        dice: &mut Dice,
    ) -> Result<&ValuedMoves, Choice> {
        let next_roll = dice.clone().word();
        let nodes = self.search.search(game, request, dice).map_err(|error| {
            self.moves.clear();
            self.fault = Some(error.cause());
            Choice::forfeit(Reason::Crash)
        })?;
        self.moves = self.search.moves(0, game);
        self.found.nodes = Some(nodes);
        self.found.is_by_chance = dice.clone().word() != next_roll;
        match request.scope {
            Scope::EveryMove => {
                select_moves(&self.moves, game, request.scope, &mut self.found.moves)
            }
            _ => self.picker.find_candidates(&self.moves, game, dice, &mut self.found),
        }
        Ok(&self.found)
    }
}

impl Agent for TreeSearchAgent {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        self.choose_within(game, MoveLimits::default(), dice)
    }

    fn choose_within(&mut self, game: &Game, limits: MoveLimits, dice: &mut Dice) -> Choice {
        let (ties, node_limit) = (self.picker.ties, limits.nodes.unwrap_or(u64::MAX));
        match self.value_moves(game, MctsRequest { scope: ties.scope(), node_limit }, dice) {
            Ok(found) => found.choose(ties, game, dice),
            Err(forfeit) => forfeit,
        }
    }

    fn best_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        let ties = self.picker.ties;
        let found = self.value_moves(game, MctsRequest::unlimited(ties.scope()), dice);
        found.map_or_else(|forfeit| vec![forfeit], |found| found.eligible(ties))
    }

    fn depends_on_position_alone(&self) -> bool {
        self.depends_on_position_alone
    }

    fn all_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        let found = self.value_moves(game, MctsRequest::unlimited(Scope::EveryMove), dice);
        found.map_or_else(|forfeit| vec![forfeit], ValuedMoves::all)
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    fn move_stats(&self) -> &[MoveStats] {
        &self.moves
    }
}
