//! The depth-limited agents: `ab`, its plainer forms `minimax` and `heuristic`, and `expectimax`.

use std::sync::Arc;

use super::deepening::{DeepeningBudget, MS, NODES};
use super::switches::{MIRROR, ORDER, THREATS, WINDOW, WINS};
use super::{AgentKind, Main, switches};
use crate::agent::choice::{Choice, Reason};
use crate::agent::interface::{Agent, MoveLimits};
use crate::agent::options::{OptionHelp, Options};
use crate::agent::recipe::{Lookahead, Recipe, Workload};
use crate::agent::tie_break::{TIES, Ties, ValuedMoves};
use crate::base::cpu::Cpu;
use crate::base::dice::Dice;
use crate::base::error::{Error, Result};
use crate::base::system::Stop;
use crate::base::text::{grouped, parse_size, size_text};
use crate::board::{Game, MAX_DEPTH, MAX_SIDE, Move, Rules, Side};
use crate::eval::PreparedEvaluation;
use crate::search::expectimax::Expectimax;
use crate::search::{
    Scope, Search, SearchRequest, SearchSettings, SearchTree, Switches, TreeRecorder,
    default_table_bytes, new_search,
};

const MAX_TABLE_BYTES: u64 = 16 << 30;
const DEFAULT_WIN: f64 = 1e6;
const MAX_WIN: f64 = 1e15;

const EVAL: OptionHelp =
    OptionHelp::new("eval", "NAME|(FORMULA)", "the evaluation; `standard` by default");
const TT: OptionHelp = OptionHelp::new(
    "tt",
    "on|off|SIZE",
    "the transposition table, such as `64K`; by default on in `ab` and off in `minimax`",
);
const WIN: OptionHelp =
    OptionHelp::new("win", "NUMBER", "what a win is worth to `expectimax`; 1000000 by default");
const NEAR: OptionHelp = OptionHelp::new(
    "near",
    "R",
    "on a free board, search only cells within R of a stone; off by default",
);

pub const HEURISTIC: AgentKind = AgentKind {
    name: "heuristic",
    synopsis: "heuristic",
    about: "the move with the best e(p): one move of look-ahead",
    main: Main::None,
    options: &[EVAL, TIES, NEAR],
    configure: |options| SearchPlan::minimax(1, Switches::MINIMAX).recipe(options),
};

pub const MINIMAX: AgentKind = AgentKind {
    name: "minimax",
    synopsis: "minimax:D",
    about: "minimax to D plies, with no pruning",
    main: Main::Depth,
    options: &[EVAL, TIES, WINS, TT, NEAR],
    configure: |options| {
        let depth = options.main_count("depth", 4, MAX_DEPTH)? as usize;
        let switches = Switches { wins: switches::read_wins(options)?, ..Switches::MINIMAX };
        let mut plan = SearchPlan::minimax(depth, switches);
        // `tt` is recorded only if it is given, so that stored runs keep their specs.
        if options.has("tt") {
            plan.table_bytes =
                read_table_bytes(options, minimax_table_bytes(options.rules, depth))?;
        }
        plan.recipe(options)
    },
};

pub const ALPHA_BETA: AgentKind = AgentKind {
    name: "ab",
    synopsis: "ab:D",
    about: "alpha-beta to D plies: minimax's moves, sooner",
    main: Main::Depth,
    options: &[EVAL, TIES, ORDER, THREATS, MIRROR, WINDOW, WINS, TT, NODES, MS, NEAR],
    configure: |options| SearchPlan::alpha_beta(options)?.recipe(options),
};

pub const EXPECTIMAX: AgentKind = AgentKind {
    name: "expectimax",
    synopsis: "expectimax:D",
    about: "expectimax to D plies: the best mean against random replies",
    main: Main::Depth,
    options: &[EVAL, TIES, WIN],
    configure: |options| {
        let depth = options.main_count("depth", 4, MAX_DEPTH)? as usize;
        let expectimax_win = Some(options.number("win", DEFAULT_WIN, MAX_WIN)?);
        SearchPlan { expectimax_win, ..SearchPlan::minimax(depth, Switches::MINIMAX) }
            .recipe(options)
    },
};

/// The settings in which the depth-limited agents differ.
struct SearchPlan {
    switches: Switches,
    depth: usize,
    budget: Option<DeepeningBudget>,
    table_bytes: u64,
    /// The value of a win, if the search averages the opponent's moves.
    expectimax_win: Option<f64>,
}

impl SearchPlan {
    fn minimax(depth: usize, switches: Switches) -> Self {
        Self { switches, depth, budget: None, table_bytes: 0, expectimax_win: None }
    }

    fn alpha_beta(options: &mut Options) -> Result<Self> {
        let has_budget = options.has("nodes") || options.has("ms");
        let depth = match has_budget && !options.has_main() {
            true => MAX_DEPTH as usize,
            false => options.main_count("depth", 6, MAX_DEPTH)? as usize,
        };
        let budget = has_budget.then(|| DeepeningBudget::read(options)).transpose()?;
        let switches = switches::read(options)?;
        let default = default_table_bytes(options.rules, depth);
        let default = budget.map_or(default, |budget| default.min(budget.table_bytes()));
        let table_bytes = read_table_bytes(options, default)?;
        Ok(Self { switches, depth, budget, table_bytes, expectimax_win: None })
    }

    /// Reads the options that the kinds share.
    fn recipe(self, options: &mut Options) -> Result<Recipe> {
        let Self { switches, depth, budget, table_bytes, expectimax_win } = self;
        let (rules, evaluation) = (options.rules, options.evaluation()?);
        let near = options.count("near", MAX_SIDE as u64)?.unwrap_or(0) as usize;
        if near > 0 && rules.gravity() {
            return Err(Error::input("`near` is for boards without gravity")
                .fix("leave it out: under gravity there is only one move a column"));
        }
        let ties = Ties::read_with_found(options)?;
        let DeepeningBudget { nodes: most_nodes, ms: most_ms } = budget.unwrap_or_default();
        let has_table = table_bytes > 0;
        let has_node_budget = most_nodes.is_some();
        let settings =
            SearchSettings { rules, switches, evaluation, table_bytes, near, has_node_budget };
        let evaluation = Some(settings.evaluation.clone());
        let build = move |stop: &Stop| DepthLimitedAgent {
            search: match expectimax_win {
                Some(win) => Box::new(Expectimax::new(&settings.evaluation, win, stop)),
                None => new_search(&settings, Cpu::detect(), stop),
            },
            evaluation: settings.evaluation.clone(),
            depth,
            budget,
            ties,
            found: ValuedMoves::default(),
            fault: None,
        };
        let build_tracer = build.clone();
        Ok(Recipe {
            memory: table_bytes,
            workload: Workload::Search(Lookahead {
                switches,
                depth,
                has_table,
                near,
                most_nodes,
                most_ms,
            }),
            evaluation,
            trace: Some(Arc::new(move |game, dice, most_nodes, stop| {
                build_tracer(stop).trace(game, dice, most_nodes, stop)
            })),
            ..Recipe::new(build)
        })
    }
}

/// A table with room for every position that minimax expands, up to 64M.
fn minimax_table_bytes(rules: Rules, depth: usize) -> u64 {
    let paths = (rules.actions() as u64).saturating_pow(depth as u32 - 1);
    let positions = paths.min(3_u64.saturating_pow(rules.cells() as u32));
    positions.saturating_mul(512).clamp(1 << 14, 1 << 26).next_power_of_two()
}

fn read_table_bytes(options: &mut Options, default: u64) -> Result<u64> {
    let expected = "`on`, `off`, or a size from `1K` to `16G`";
    let bytes = options.word("tt", expected, |word| match word {
        "on" => Some(default),
        "off" => Some(0),
        _ => parse_size(word).filter(|bytes| (1024..=MAX_TABLE_BYTES).contains(bytes)),
    })?;
    let bytes = bytes.unwrap_or(default);
    options.record("tt", if bytes == 0 { "off".to_owned() } else { size_text(bytes) });
    Ok(bytes)
}

struct DepthLimitedAgent {
    search: Box<dyn Search>,
    evaluation: PreparedEvaluation,
    /// The search depth or, with a budget, the greatest depth to try.
    depth: usize,
    budget: Option<DeepeningBudget>,
    ties: Ties,
    found: ValuedMoves,
    /// The evaluation's error message, once it has failed.
    fault: Option<String>,
}

fn unlimited(me: Side, depth: usize, scope: Scope) -> SearchRequest<'static> {
    SearchRequest { me, depth, scope, node_limit: u64::MAX, deadline: None, recorder: None }
}

impl DepthLimitedAgent {
    /// Searches `game`. If the evaluation fails the error is a forfeit, since the values are
    /// invalid.
    fn value_moves(&mut self, game: &Game, scope: Scope) -> Result<&ValuedMoves, Choice> {
        let request = unlimited(game.to_move(), self.depth.min(game.empty_cells()), scope);
        self.search.forget();
        self.found.moves.clear();
        (self.found.nodes, self.found.work) = (None, None);
        if let Some(budget) = self.budget {
            budget.deepen(&mut *self.search, game, request, &mut self.found);
        } else {
            let searched = self.search.search(game, request, &mut self.found.moves);
            self.found.count(searched);
            self.found.depth = Some(request.depth);
        }
        if let Err(error) = self.evaluation.check() {
            self.fault = Some(error.cause());
            return Err(Choice::forfeit(Reason::Crash));
        }
        Ok(&self.found)
    }

    fn trace(
        mut self,
        game: &Game,
        dice: &mut Dice,
        most_nodes: u64,
        stop: &Stop,
    ) -> Result<SearchTree> {
        if self.budget.is_some() {
            return Err(Error::input("a search under `nodes=` or `ms=` has a tree for each depth")
                .fix("give the depth alone, as in `ab:3`"));
        }
        let recorder = TreeRecorder::default();
        let request = SearchRequest {
            node_limit: most_nodes.saturating_add(SearchRequest::margin(game)),
            recorder: Some(&recorder),
            ..unlimited(game.to_move(), self.depth, self.ties.scope())
        };
        self.search.search(game, request, &mut self.found.moves);
        self.evaluation.check()?;
        stop.check()?;
        let chosen = self.found.choose(self.ties, game, dice).cell();
        let tree =
            recorder.into_root().zip(chosen).map(|(root, chosen)| SearchTree { root, chosen });
        tree.ok_or_else(|| {
            Error::input(format!("the search tree has more than {} nodes", grouped(most_nodes)))
                .fix("search less deep, or from a later position")
        })
    }
}

impl Agent for DepthLimitedAgent {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        let ties = self.ties;
        match self.value_moves(game, ties.scope()) {
            Ok(found) => found.choose(ties, game, dice),
            Err(forfeit) => forfeit,
        }
    }

    fn choose_within(&mut self, game: &Game, limits: MoveLimits, dice: &mut Dice) -> Choice {
        let (depth, budget) = (self.depth, self.budget);
        self.depth = depth.min(limits.depth.unwrap_or(depth));
        if let Some(most) = limits.nodes {
            let nodes = &mut self.budget.get_or_insert_default().nodes;
            *nodes = Some(most.min(nodes.unwrap_or(most)));
        }
        let choice = self.choose(game, dice);
        (self.depth, self.budget) = (depth, budget);
        choice
    }

    fn best_moves(&mut self, game: &Game, _: &mut Dice) -> Vec<Choice> {
        let ties = self.ties;
        let found = self.value_moves(game, ties.scope());
        found.map_or_else(|forfeit| vec![forfeit], |found| found.eligible(ties))
    }

    fn depends_on_position_alone(&self) -> bool {
        self.budget.is_none_or(|budget| budget.ms.is_none())
    }

    fn all_moves(&mut self, game: &Game, _: &mut Dice) -> Vec<Choice> {
        let found = self.value_moves(game, Scope::EveryMove);
        found.map_or_else(|forfeit| vec![forfeit], ValuedMoves::all)
    }

    /// Rebuilds the principal variation by ever shallower searches, so the search need not store
    /// it.
    fn expected_replies(&mut self, game: &Game, choice: Choice) -> Vec<Move> {
        let (Some(cell), Some(depth)) = (choice.cell(), choice.depth) else { return Vec::new() };
        let (mut future, mut best) = (game.after(cell), Vec::new());
        for depth in (1..usize::from(depth)).rev() {
            if future.outcome().is_some() {
                break;
            }
            self.search.forget();
            let request = unlimited(game.to_move(), depth, Scope::FirstBest);
            if !self.search.search(&future, request, &mut best).is_finished {
                break;
            }
            future.play_all(&[best[0].0]);
        }
        future.moves()[game.moves().len() + 1..].to_vec()
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.fault.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::Entrant;
    use crate::eval::Definitions;
    use crate::search::{Bound, TreeNode};

    /// Counts the nodes, cutoffs and table hits in `node`'s subtree, and checks its minimax values.
    fn count(node: &TreeNode, is_max: bool) -> [u64; 3] {
        let values: Option<Vec<f64>> = node.children.iter().map(|it| it.value.number()).collect();
        let is_plain = node.children.iter().all(|child| child.bound == Bound::Exact);
        let best =
            values.and_then(|it| it.into_iter().reduce(if is_max { f64::max } else { f64::min }));
        // A node with pruned moves may hold only a bound.
        if is_plain && best.is_some() && (node.pruned.is_empty() || node.bound == Bound::Exact) {
            assert_eq!(node.value.number(), best, "{node:?}");
        }
        let own = [true, !node.pruned.is_empty(), node.is_from_table].map(u64::from);
        let below = node.children.iter().map(|child| count(child, !is_max));
        below.fold(own, |sum, more| std::array::from_fn(|at| sum[at] + more[at]))
    }

    #[test]
    fn a_tree_holds_just_what_its_search_counted() {
        let positions =
            [("6x7", ""), ("6x7", "44444453"), ("6x7", "445566"), ("3x3", "b2 a3 a1 c3")];
        for (rules, moves) in positions {
            for spec in [
                "heuristic",
                "minimax:3",
                "minimax:4:tt=on",
                "ab:2",
                "ab:6",
                "ab:5:eval=nilsson",
                "ab:4:eval=playable_threats",
                "ab:5:eval=(pattern(_XX_))",
                "ab:4:eval=(open + 20*forks)",
                "ab:5:order=off",
                "ab:4:order=eval:window=pvs:threats=on",
                "ab:4:order=killer:window=mtdf:mirror=on",
                "ab:4:window=aspiration:wins=any",
            ] {
                assert_tree_is_as_counted(rules, moves, spec);
            }
        }
        for (rules, moves, spec) in [
            ("3x10:gravity", "a1 a2 a3 e1", "ab:4"),
            ("6x6:k=4", "c3 d4", "ab:3"),
            ("6x6", "c3 a1 c4 a2 c5", "ab:4"),
            ("6x7", "4", "ab:4:eval=(min(line2, 3)*centre)"),
        ] {
            assert_tree_is_as_counted(rules, moves, spec);
        }
    }

    fn assert_tree_is_as_counted(rules: &str, moves: &str, spec: &str) {
        let game = Game::from_moves(rules.parse().unwrap(), moves).unwrap();
        let definitions = Definitions::default();
        let entrant = Entrant::new(&spec.parse().unwrap(), game.rules(), &definitions);
        let (entrant, stop) = (entrant.unwrap(), Stop::default());
        let choice = entrant.build(&stop).choose(&game, &mut Dice::new(1));
        let counts = [choice.nodes(), choice.cutoffs(), choice.tt_hits()].map(Option::unwrap);
        let trace = |most_nodes| entrant.trace(&game, &mut Dice::new(1), most_nodes, &stop);
        let tree = trace(counts[0]).unwrap();
        assert_eq!(count(&tree.root, true), counts, "{spec} after {moves}");
        assert_eq!((Some(tree.chosen), Some(tree.root.value)), (choice.cell(), choice.worth()));
        assert!(trace(counts[0] - 1).is_err(), "{spec} after {moves}");
    }
}
