//! The agents that a spec can name. A new kind is one file here, and one line in `KINDS`.

pub mod alpha_beta;
mod deepening;
mod mcts;
mod perfect;
mod python;
pub mod random;
mod strong;
mod switches;
mod ugi;
pub mod winblock;

use super::kind::{COMMON_OPTIONS, Kind};
use super::options::OptionHelp;

pub const KINDS: &[Kind] = &[
    random::RANDOM,
    winblock::WINBLOCK,
    alpha_beta::HEURISTIC,
    alpha_beta::MINIMAX,
    alpha_beta::ALPHA_BETA,
    mcts::MCTS,
    strong::STRONG,
    perfect::PERFECT,
    python::PYTHON,
    ugi::UGI,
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
