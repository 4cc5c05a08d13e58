//! `mcts`, Monte Carlo tree search, and `flat`, its playouts with no tree.

use super::deepening::MS;
use super::tree_search::{
    EXPLORATION, LEAF_EVAL, MAX_EXPLORATION, MovePicker, SCALE, SIMULATION_NODES, SOLVE,
    TEMPERATURE, TEMPERATURE_PLIES, TreeSearchPlan, read_budget, read_leaf_evaluation, read_proofs,
    workload,
};
use super::{AgentKind, Main};
use crate::agent::options::{OptionHelp, Options};
use crate::agent::recipe::{Recipe, Workload};
use crate::agent::tie_break::TIES;
use crate::base::error::Result;
use crate::search::mcts::{MAX_PLAYOUTS, MctsSettings, Playout, Proofs, TreeMethod};

/// The UCT constant for results from -1 to 1. It equals a constant of 1 for results from 0 to 1.
const DEFAULT_EXPLORATION: f64 = 2.0;

const PLAYOUTS: [(&str, Playout); 3] =
    [("random", Playout::Random), ("winblock", Playout::WinBlock), ("none", Playout::None)];
const PLAYOUT: OptionHelp = OptionHelp::new(
    "playout",
    "random|winblock|none",
    "how a leaf is played out; `random` by default, or `none` with `eval=`",
);
const RAVE: OptionHelp =
    OptionHelp::new("rave", "K", "RAVE, with half of the weight at K visits; off by default");

pub const MCTS: AgentKind = AgentKind {
    name: "mcts",
    synopsis: "mcts:N",
    about: "Monte Carlo tree search (UCT) with N random playouts",
    main: Main::Count,
    options: &[
        EXPLORATION,
        SOLVE,
        PLAYOUT,
        LEAF_EVAL,
        SCALE,
        RAVE,
        SIMULATION_NODES,
        MS,
        TEMPERATURE,
        TEMPERATURE_PLIES,
        TIES,
    ],
    configure: configure_mcts,
};

pub const FLAT: AgentKind = AgentKind {
    name: "flat",
    synopsis: "flat:N",
    about: "flat Monte Carlo: the best mean of N random playouts after each move",
    main: Main::Count,
    options: &[PLAYOUT, TIES],
    configure: configure_flat,
};

fn configure_mcts(options: &mut Options) -> Result<Recipe> {
    let budget = read_budget(options, "number of playouts", 1000)?;
    let exploration = options.number("c", DEFAULT_EXPLORATION, MAX_EXPLORATION)?;
    let proofs = read_proofs(options, true)?;
    // An option that is not given is not recorded, so that stored runs keep their specs.
    let playout = match (options.has("playout"), options.has("eval")) {
        (true, _) => options.one_of("playout", &PLAYOUTS)?,
        (false, true) => options.one_of("playout", &PLAYOUTS[2..])?,
        (false, false) => Playout::Random,
    };
    let leaf = match options.has("eval") || playout == Playout::None {
        true => Some(read_leaf_evaluation(options)?),
        false => options.refuse_without("eval", &["scale"]).map(|()| None)?,
    };
    let rave = options.number_if_given("rave", MAX_PLAYOUTS as f64)?;
    let settings =
        MctsSettings { rules: options.rules, budget, exploration, proofs, playout, rave };
    let (method, picker) = (TreeMethod::Uct(settings, leaf), MovePicker::read(options)?);
    Ok(TreeSearchPlan { method, picker }.recipe(workload(budget, proofs != Proofs::Off, options)))
}

fn configure_flat(options: &mut Options) -> Result<Recipe> {
    let budget = read_budget(options, "number of playouts", 100)?;
    let method = TreeMethod::Flat(budget, options.one_of("playout", &PLAYOUTS[..2])?);
    // About half of the actions are legal, over a game.
    let count = u64::from(budget.simulations) * options.rules.actions().div_ceil(2) as u64;
    let plan = TreeSearchPlan { method, picker: MovePicker::read(options)? };
    Ok(plan.recipe(Workload::Playouts { count, solves: false, most_ms: None }))
}
