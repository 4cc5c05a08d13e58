//! The kinds of agent that a spec can name. A new kind is one file and one line here.

use super::entrant::Mind;
use super::options::Options;
use super::{mcts, outside, perfect, random, searching};
use crate::error::Result;

pub const KINDS: &[Kind] = &[
    random::RANDOM,
    searching::HEURISTIC,
    searching::MINIMAX,
    searching::ALPHA_BETA,
    mcts::MCTS,
    perfect::PERFECT,
    outside::PYTHON,
    outside::UGI,
];

/// Every option as (key, value, meaning).
pub const OPTIONS: &[(&str, &str, &str)] = &[
    ("name", "TEXT", "the name in results; by default the spec as typed"),
    ("noise", "P", "play a random move with probability P"),
    ("eval", "NAME|(FORMULA)", "the evaluation; `standard` by default"),
    ("ties", "random|first", "among the best moves: any, or the first in reading order"),
    ("order", "on|off", "move ordering and threat masks; on by default"),
    ("tt", "on|off|SIZE", "the transposition table, such as `64K`; on by default"),
    ("nodes", "N", "deepen until N nodes are spent on the move; the depth is then optional"),
    ("ms", "N", "deepen for N milliseconds a move; results then vary from run to run"),
    ("near", "R", "on a free board, search only cells within R of a stone; off by default"),
    ("c", "NUMBER", "exploration, for results from -1 to 1; 2 by default"),
    ("solve", "on|off", "prove wins, draws and losses in the tree; on by default"),
    ("timeout", "MS", "an outside program's time for a move, or it forfeits; 10000 by default"),
    ("startup", "MS", "its time to start, or to get ready for a game; 30000 by default"),
    ("python", "PATH", "the interpreter; by default TTT_LAB_PYTHON, or else `python3`"),
    ("reload", "on|off", "run the Python file afresh for each game; on by default"),
    ("cmd", "(PROGRAM ARGS)", "the engine's command, run without a shell"),
    ("depth", "D", "sent with an engine's `go`, like `nodes` and `ms`; `ms=100` by default"),
    ("set", "(NAME=VALUE,...)", "the engine's own options"),
];

/// Options that every kind takes.
const COMMON: [&str; 2] = ["name", "noise"];

/// The value with no key that may follow a kind, as in `ab:6`.
#[derive(Clone, Copy, PartialEq)]
pub enum Main {
    None,
    Depth,
    Count,
    File,
}

pub struct Kind {
    pub name: &'static str,
    pub synopsis: &'static str,
    pub about: &'static str,
    pub(super) main: Main,
    pub(super) options: &'static [&'static str],
    pub(super) configure: fn(&mut Options) -> Result<Mind>,
}

impl Kind {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.options.iter().copied().chain(COMMON)
    }
}
