//! `puct`: the search of AlphaZero, guided by a user's network or by an evaluation.

use super::deepening::MS;
use super::mcts::MCTS;
use super::tree_search::{
    EXPLORATION, LEAF_EVAL, MAX_EXPLORATION, MovePicker, SCALE, SIMULATION_NODES, SOLVE,
    TEMPERATURE, TEMPERATURE_PLIES, TreeSearchPlan, positive_number, read_budget,
    read_leaf_evaluation, read_proofs, workload,
};
use super::{AgentKind, Main};
use crate::agent::options::{OptionHelp, Options};
use crate::agent::recipe::Recipe;
use crate::agent::spec::AgentSpec;
use crate::agent::tie_break::TIES;
use crate::base::error::{Error, Result};
use crate::board::Rules;
use crate::search::mcts::{FirstPlay, GuideSource, PuctSettings, TreeMethod};

const DEFAULT_EXPLORATION: f64 = 1.5;
const DEFAULT_EPSILON: f64 = 0.25;
const DEFAULT_SOFTMAX: f64 = 0.5;
const DEFAULT_MINIMAX: f64 = 0.3;
const MAX_DIRICHLET: f64 = 1000.0;
const MAX_BATCH: u64 = 4096;
const MAX_DEFAULT_BATCH: u64 = 32;
/// In self-play many games fill a batch, so each search can stay closer to a sequential one.
const MAX_SELF_PLAY_BATCH: u64 = 4;
/// As in AlphaZero.
const SELF_PLAY_TEMPERATURE_PLIES: u64 = 30;

const FIRST_PLAYS: [(&str, FirstPlay); 4] = [
    ("eval", FirstPlay::Evaluation),
    ("zero", FirstPlay::Zero),
    ("parent", FirstPlay::Parent),
    ("loss", FirstPlay::Loss),
];

pub const PUCT: AgentKind = AgentKind {
    name: "puct",
    synopsis: "puct:N",
    about: "AlphaZero's search, with N simulations and your `net=` or an `eval=`",
    main: Main::Count,
    options: &[
        OptionHelp::new("net", "(python:FILE)", "the file that defines `network(boards)`"),
        LEAF_EVAL,
        EXPLORATION,
        OptionHelp::new(
            "batch",
            "N",
            "leaves for one call; an eighth of the simulations, up to 32",
        ),
        OptionHelp::new(
            "dirichlet",
            "ALPHA",
            "Dirichlet noise in the root's priors; off by default",
        ),
        OptionHelp::new("epsilon", "P", "that noise's share of the priors; 0.25 by default"),
        TEMPERATURE,
        TEMPERATURE_PLIES,
        OptionHelp::new(
            "fpu",
            "zero|parent|loss|eval",
            "the mean of a move with no visits; `zero` with `net=`, and `eval` with `eval=`",
        ),
        SOLVE,
        SCALE,
        OptionHelp::new("softmax", "T", "with `eval=`, priors go as exp(value/T); 0.5 by default"),
        OptionHelp::new(
            "minimax",
            "P",
            "with `eval=`, the weight of minimax values; 0.3 by default",
        ),
        SIMULATION_NODES,
        MS,
        TIES,
    ],
    configure,
};

fn configure(options: &mut Options) -> Result<Recipe> {
    let budget = read_budget(options, "number of simulations", 800)?;
    let has_network = options.has("net");
    if has_network == options.has("eval") {
        let count = if has_network { "both" } else { "neither" };
        return Err(Error::input(format!("`puct` takes `net=` or `eval=`, and has {count}"))
            .fix("write `puct:800:net=(python:net.py)`, or `puct:800:eval=standard`"));
    }
    options.refuse_without("eval", &["scale", "softmax", "minimax"])?;
    options.refuse_without("dirichlet", &["epsilon"])?;
    let batch = if has_network { default_batch(budget.simulations.into()) } else { 1 };
    let mut settings = PuctSettings {
        rules: options.rules,
        budget,
        exploration: options.number("c", DEFAULT_EXPLORATION, MAX_EXPLORATION)?,
        proofs: read_proofs(options, !has_network)?,
        first_play: options.one_of("fpu", &FIRST_PLAYS[usize::from(has_network)..])?,
        batch: options.count_or("batch", batch, MAX_BATCH)? as usize,
        dirichlet: options.number("dirichlet", 0.0, MAX_DIRICHLET)?,
        epsilon: options.number("epsilon", DEFAULT_EPSILON, 1.0)?,
        softmax: positive_number(options, "softmax")?.unwrap_or(DEFAULT_SOFTMAX),
        minimax: 0.0,
    };
    let picker = MovePicker::read(options)?;
    let source = if has_network {
        GuideSource::Network(options.network()?)
    } else {
        options.record("softmax", settings.softmax);
        settings.minimax = options.number("minimax", DEFAULT_MINIMAX, 1.0)?;
        GuideSource::Evaluation(read_leaf_evaluation(options)?)
    };
    let plan = TreeSearchPlan { method: TreeMethod::Puct(settings, source), picker };
    Ok(plan.recipe(workload(budget, false, options)))
}

/// A larger batch is quicker, but a search needs several batches to learn from its own results.
fn default_batch(simulations: u64) -> u64 {
    (simulations / 8).clamp(1, MAX_DEFAULT_BATCH)
}

impl AgentSpec {
    /// This spec with the defaults of self-play; `None` unless its visits make a policy.
    pub(crate) fn for_self_play(&self, rules: Rules) -> Option<Self> {
        let mut spec = self.clone();
        if self.kind_name()? == MCTS.name {
            // A search that stops at a proof may have given its best move the fewest visits.
            spec = spec.with_default("solve", "off");
        } else if self.kind_name()? == PUCT.name {
            // AlphaZero's α is about 10 over the number of moves.
            spec = spec.with_default("dirichlet", (10.0 / rules.actions() as f64).min(1.0));
        } else {
            return None;
        }
        if self.arguments.get("net").is_some() {
            let simulations = self.arguments.main.as_ref().and_then(|main| main.parse().ok());
            let batch = default_batch(simulations.unwrap_or(u64::MAX));
            spec = spec.with_default("batch", batch.min(MAX_SELF_PLAY_BATCH));
        }
        if self.arguments.get("temperature").is_none() {
            spec = spec.with_default("temperature_plies", SELF_PLAY_TEMPERATURE_PLIES);
        }
        Some(spec.with_default("temperature", 1))
    }
}
