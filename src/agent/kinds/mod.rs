//! The agents that a spec can name. A new kind is one file here, and one line in `KINDS`.

pub mod alpha_beta;
pub mod baselines;
pub mod deepening;
pub mod gomocup;
mod mcts;
mod perfect;
mod puct;
mod python;
mod strong;
mod switches;
pub mod tree_search;
mod ugi;

use super::options::{OptionHelp, Options};
use super::recipe::Recipe;
use crate::base::error::Result;

pub const KINDS: &[AgentKind] = &[
    baselines::RANDOM,
    baselines::WINBLOCK,
    alpha_beta::HEURISTIC,
    alpha_beta::MINIMAX,
    alpha_beta::ALPHA_BETA,
    alpha_beta::EXPECTIMAX,
    mcts::FLAT,
    mcts::MCTS,
    puct::PUCT,
    strong::STRONG,
    perfect::PERFECT,
    python::PYTHON,
    ugi::UGI,
    gomocup::GOMOCUP,
];

/// The help of each option, once, however many kinds take it.
pub fn every_option() -> Vec<&'static OptionHelp> {
    let mut options: Vec<_> = COMMON_OPTIONS.iter().collect();
    for option in KINDS.iter().flat_map(|kind| kind.options) {
        if !options.contains(&option) {
            options.push(option);
        }
    }
    options
}

pub const COMMON_OPTIONS: &[OptionHelp] = &[
    OptionHelp::new("name", "TEXT", "the name in results; by default the spec as typed"),
    OptionHelp::new("noise", "P", "play a random move with probability P"),
];

/// The positional argument that may follow an agent kind, such as the 6 in `ab:6`.
#[derive(Clone, Copy, PartialEq)]
pub enum Main {
    None,
    Depth,
    Count,
    File,
}

pub struct AgentKind {
    pub name: &'static str,
    pub synopsis: &'static str,
    pub about: &'static str,
    pub main: Main,
    /// The kind's own options, beyond `COMMON_OPTIONS`.
    pub options: &'static [OptionHelp],
    /// Reads the options in the order in which a manifest records them.
    pub configure: fn(&mut Options) -> Result<Recipe>,
}

impl AgentKind {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.options.iter().chain(COMMON_OPTIONS).map(|option| option.key)
    }
}
