//! The tuned search under gravity with lines of four, where a vector has a word for each column.

mod position;
mod walk;

use std::sync::Arc;

use super::counters::SearchCounters;
use super::formula;
use super::recorder::Visit;
use super::request::{Scope, Search, SearchRequest, SearchSettings, Searched};
use super::root::{Root, RootTask, Symmetries};
use super::score::{Value, WinScores, Window};
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Bits, Board, Game, Move, Side};
use crate::eval::{ColumnGains, Formula, Remainder, Score, Symmetry};
use position::{Choose, Opening, SubtreeSearch};

/// A search this shallow stores under a hundred positions. A few slots hold those, and stay in the
/// nearest cache.
const SHALLOW_PLIES: usize = 6;
const SHALLOW_SLOTS: usize = 256;

/// `None` unless the board, the formula and the switches all allow it.
pub fn new_search(
    formula: &Arc<Formula>,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Option<Box<dyn Search>> {
    let is_allowed = settings.switches.is_tuned() && !settings.pays_for_nodes;
    let drawn = ColumnGains::zero(settings.rules).filter(|_| is_allowed)?;
    let plans = formula.plans().all();
    if plans.iter().any(|plan| plan.columns.is_none()) {
        return None;
    }
    let has_threats = plans.iter().any(|plan| plan.remainder != Remainder::Nothing);
    let without_table = SearchSettings { table_bytes: 0, ..settings.clone() };
    Some(Box::new(ColumnSearch {
        drawn: Arc::new(drawn),
        formula: formula.clone(),
        settings: settings.clone(),
        shallow: formula::new_search(formula, &without_table, cpu, stop),
        below: cpu.with_vector(Choose { settings, has_threats }),
        root: Root::new(settings),
        stop: stop.clone(),
    }))
}

struct ColumnSearch {
    formula: Arc<Formula>,
    drawn: Arc<ColumnGains>,
    settings: SearchSettings,
    /// For one or two plies, where vectors would score more leaves than they save time for.
    shallow: Box<dyn Search>,
    below: Box<dyn SubtreeSearch>,
    root: Root,
    stop: Stop,
}

/// What every node of one search shares.
pub struct Pass<'a> {
    tally: SearchCounters<'a>,
    wins: WinScores,
    /// 0 if the search reaches the full board, which needs no e(p), and else 1.
    evals_per_leaf: u64,
    /// With more plies left the table is not used.
    tabled_up_to: usize,
    /// How much of the table is used.
    most_slots: usize,
}

impl Search for ColumnSearch {
    fn forget(&mut self) {
        self.shallow.forget();
        self.below.forget();
        self.root.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> Searched {
        let request = &request.within(game);
        let (rules, &SearchRequest { me, depth, scope, .. }) = (game.rules(), request);
        if depth <= 2 {
            return self.shallow.search(game, *request, found);
        }
        let Self { formula, drawn, settings, below, root, stop, .. } = self;
        let plan = formula.plans().plan(me, Side::after(game.moves().len() + depth));
        let is_drawn = depth == game.empty_cells();
        let (gains, at_start, symmetry) = match &plan.columns {
            Some(gains) if !is_drawn => (gains, plan.at_start(None), plan.symmetry),
            _ => (&*drawn, 0, Symmetry::Full),
        };
        let Opening { open, wins, safe, mut ranks, rows } = below.set_up(gains, at_start, game);
        let mut pass = Pass {
            tally: request.tally(game, stop),
            wins: WinScores::new(depth),
            evals_per_leaf: (!is_drawn).into(),
            // Within two moves of the root it could only tell what a shallower search found.
            tabled_up_to: if root.earlier_best().is_some() { depth } else { depth - 3 },
            most_slots: if depth <= SHALLOW_PLIES { SHALLOW_SLOTS } else { usize::MAX },
        };
        let mut left = if wins != 0 && scope != Scope::EveryMove { wins } else { open };
        pass.tally.count_cutoff_if(left != open);
        pass.tally.work.evals += u64::from(open.count_ones());
        if let Some(cell) = root.earlier_best() {
            ranks[Move::of_index(cell, rules).column()] = i32::MAX;
        }
        let moves = std::iter::from_fn(|| {
            let column = u64::from(left).indices().max_by_key(|&at| ranks[at as usize])? as usize;
            left ^= 1 << column;
            Some(Move::at(column, rows[column].into()).index(rules))
        });
        let value_of = |pass: &mut Pass, cell, window: Window| -> Score {
            let column = Move::of_index(cell, rules).column();
            let value = if wins >> column & 1 == 1 {
                pass.wins.at(depth)
            } else if safe >> column & 1 == 0 {
                pass.tally.count_cutoff_if(true);
                -pass.wins.at(depth - 1)
            } else {
                below.value_of_move(pass, column, depth, window)
            };
            pass.tally.budget.nodes += 1;
            pass.tally.record(Visit { cell, depth, window, value });
            value
        };
        let task = RootTask { game, request, symmetries: Symmetries::of(game, settings, symmetry) };
        root.score_moves_in::<Board, _>(
            &mut pass,
            |pass| &mut pass.tally,
            moves,
            &task,
            Window::FULL,
            value_of,
        );
        root.report(&task, &pass.tally, &|score| plan.to_number(score), found)
    }
}
