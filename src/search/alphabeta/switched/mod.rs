//! Alpha-beta with a switch for each technique. It serves users' evaluators, and a formula
//! whenever neither the textbook search nor the tuned one does just what is asked.

mod order;
mod walk;
mod windows;

use super::game_tree::GuidedTree;
use super::request::{Scope, SearchSettings, Searched};
use super::root::{Root, RootTask};
use super::score::{Value, Window};
use super::switches::{Narrowing, Switches};
use crate::base::cpu::Cpu;
use crate::board::{Bits, Move};
use crate::eval::Score;
use order::Orderer;
use walk::SwitchedWalk;

pub struct Switched {
    switches: Switches,
    orderer: Orderer,
    spare_lists: Vec<Vec<u32>>,
    root: Root,
    cpu: Cpu,
}

impl Switched {
    pub fn new(settings: &SearchSettings, cpu: Cpu) -> Self {
        let orderer = Orderer::new(settings.switches.order, settings.rules);
        Self {
            switches: settings.switches,
            orderer,
            spare_lists: Vec::new(),
            root: Root::new(settings),
            cpu,
        }
    }

    pub fn forget(&mut self) {
        self.orderer.forget();
        self.root.forget();
    }

    /// As [`Search::search`](super::Search::search), with `node` for the root of `tree`.
    pub fn search<'a, T: GuidedTree<'a>>(
        &mut self,
        tree: &mut T,
        node: &T::Node,
        task: &RootTask,
        found: &mut Vec<(Move, Value)>,
    ) -> Searched {
        let Self { switches, ref mut orderer, ref mut spare_lists, ref mut root, cpu } = *self;
        let (depth, scope) = (task.request.depth, task.request.scope);
        let mut walk = SwitchedWalk { switches, orderer, spare_lists, root_depth: depth, cpu };
        let images = |cell| task.symmetries.images::<T::Set>(cell);

        let (mut moves, mut untried) = (Vec::new(), T::Set::EMPTY);
        for cell in tree.moves(node) {
            if !untried.has(cell) {
                moves.push(cell);
                untried = untried | images(cell);
            }
        }
        let hint = root.earlier_best().map_or(T::Set::EMPTY, images);
        walk.arrange(tree, node, &mut moves, depth, hint);
        // If all lose at once they are searched after all, since one of them must be played.
        let safe = walk::moves_to_try(switches, tree, node, depth).filter(|safe| safe.any());

        let every_move = untried;
        let mut value_of = |tree: &mut T, cell, window| {
            if safe.is_some_and(|safe| !safe.has(cell)) {
                return walk::loss(tree, depth);
            }
            let may_scout = untried != every_move && scope != Scope::EveryMove;
            untried = untried & !images(cell);
            walk.try_move(tree, node, cell, depth, window, may_scout)
        };
        let guess = Guess::new(switches.narrowing, root, tree, node, depth, cpu);
        if scope == Scope::EveryMove {
            root.score_moves(tree, moves.into_iter(), task, Window::FULL, |tree, cell, _| {
                guess.settle(|window| value_of(tree, cell, window))
            });
        } else {
            let needs_tie_pass = matches!(guess, Guess::Mtdf(_)) && root.proves_ties(scope);
            let mut pass =
                |window| root.score_moves(tree, moves.iter().copied(), task, window, &mut value_of);
            let value = guess.settle(&mut pass);
            // A null window stops at the first move that is good enough.
            if needs_tie_pass {
                pass(Window { alpha: value - 1, beta: value + 1 });
            }
        }
        tree.tally().count_cutoff_if(untried.any());
        let scale = tree.scale();
        root.report(task, tree.tally(), &|score| scale.to_number(score), found)
    }
}

/// Where the search for the root's value starts.
#[derive(Clone, Copy)]
enum Guess {
    None,
    Aspiration(Window),
    Mtdf(Score),
}

impl Guess {
    /// From the value of the search one ply shallower if there was one, and else from e(p).
    fn new<'a, T: GuidedTree<'a>>(
        narrowing: Narrowing,
        root: &Root,
        tree: &mut T,
        node: &T::Node,
        depth: usize,
        cpu: Cpu,
    ) -> Self {
        let scale = tree.scale();
        let mut value =
            || root.earlier_value().unwrap_or_else(|| scale.to_score(tree.estimate(cpu, node)));
        match narrowing {
            // No window makes a leaf cheaper.
            _ if depth == 1 => Self::None,
            Narrowing::Full | Narrowing::Pvs => Self::None,
            Narrowing::Aspiration => Self::Aspiration(windows::window_around(value(), scale)),
            Narrowing::Mtdf => Self::Mtdf(value()),
        }
    }

    /// The exact value of what `search` searches.
    fn settle(self, mut search: impl FnMut(Window) -> Score) -> Score {
        match self {
            Self::None => search(Window::FULL),
            Self::Aspiration(window) => windows::aspiration_search(window, &mut search),
            Self::Mtdf(value) => windows::mtdf(value, &mut search),
        }
    }
}
