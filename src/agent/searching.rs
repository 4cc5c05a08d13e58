//! `heuristic`, `minimax` and `ab`.

use std::sync::Arc;

use super::entrant::Mind;
use super::kinds::Kind;
use super::options::Options;
use super::thinker::{Thinker, Thought};
use crate::board::Game;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::rng::Dice;
use crate::rules::MAX_SIDE;
use crate::search::{Method, Request, Scope, Search, Settings, default_table_bytes, new_search};
use crate::units::{parse_size, size_text};

/// The longest game there is.
pub const MAX_DEPTH: u64 = (MAX_SIDE * MAX_SIDE) as u64;
const MAX_TABLE_BYTES: u64 = 16 << 30;

pub const HEURISTIC: Kind = Kind {
    name: "heuristic",
    synopsis: "heuristic",
    about: "the move with the best e(p): one move of look-ahead",
    takes_main: false,
    options: &["eval", "ties"],
    configure: |options| searcher(options, Method::Minimax, 1, 0),
};

pub const MINIMAX: Kind = Kind {
    name: "minimax",
    synopsis: "minimax:D",
    about: "minimax to D plies, with no pruning",
    takes_main: true,
    options: &["eval", "ties"],
    configure: |options| {
        let depth = options.main_count("depth", 4, MAX_DEPTH)? as usize;
        searcher(options, Method::Minimax, depth, 0)
    },
};

pub const ALPHA_BETA: Kind = Kind {
    name: "ab",
    synopsis: "ab:D",
    about: "alpha-beta to D plies: minimax's moves, sooner",
    takes_main: true,
    options: &["eval", "ties", "order", "tt"],
    configure: alpha_beta,
};

fn alpha_beta(options: &mut Options) -> Result<Mind> {
    let depth = options.main_count("depth", 6, MAX_DEPTH)? as usize;
    let method = if options.switch("order", true)? { Method::Tuned } else { Method::Textbook };
    let usual = default_table_bytes(options.rules, depth);
    let expected = "`on`, `off`, or a size from `1K` to `16G`";
    let table_bytes = options.parsed("tt", expected, |text| match text {
        "on" => Some(usual),
        "off" => Some(0),
        _ => parse_size(text).filter(|bytes| (1024..=MAX_TABLE_BYTES).contains(bytes)),
    })?;
    let table_bytes = table_bytes.unwrap_or(usual);
    options.record("tt", if table_bytes == 0 { "off".to_owned() } else { size_text(table_bytes) });
    searcher(options, method, depth, table_bytes)
}

fn searcher(options: &mut Options, method: Method, depth: usize, table_bytes: u64) -> Result<Mind> {
    let evaluation = Arc::new(options.evaluation()?);
    let settings = Settings { rules: options.rules, method, evaluation, table_bytes, near: 0 };
    options.thinker(move |stop| Searching {
        search: new_search(&settings, Cpu::detect(), stop),
        depth,
    })
}

struct Searching {
    search: Box<dyn Search>,
    depth: usize,
}

impl Thinker for Searching {
    fn think(&mut self, game: &Game, scope: Scope, _: &mut Dice, thought: &mut Thought) {
        let depth = self.depth.min(game.empty_cells());
        let request =
            Request { me: game.to_move(), depth, scope, node_limit: u64::MAX, deadline: None };
        self.search.forget();
        thought.moves.clear();
        thought.nodes = Some(self.search.search(game, request, &mut thought.moves).0);
        thought.depth = Some(depth);
    }
}
