//! Depth-limited search: minimax, and alpha-beta in textbook, configurable and tuned forms.

mod columns;
mod counters;
mod custom;
mod formula;
mod game_tree;
mod general;
mod network;
mod recorder;
mod request;
pub mod root;
mod score;
mod switched;
mod switches;
mod table;
mod textbook;

use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::eval::{Custom, PreparedEvaluation};

pub use counters::SearchStats;
pub use recorder::{Bound, MoveVisits, SearchTree, TreeNode, TreeRecorder};
pub use request::{Scope, Search, SearchCost, SearchRequest, SearchSettings};
pub use score::Value;
pub use switches::{MoveOrder, Narrowing, Switches, WinPreference};
pub use table::default_table_bytes;

pub fn new_search(settings: &SearchSettings, cpu: Cpu, stop: &Stop) -> Box<dyn Search> {
    match (&settings.evaluation, settings.rules.plain()) {
        (PreparedEvaluation::Formula(formula), Some(rules))
            // A node budget must mean the same for every formula, so it keeps to one search.
            if settings.has_node_budget || !formula.is_quicker_by_windows() =>
        {
            columns::new_search(rules, formula, settings, cpu, stop)
                .unwrap_or_else(|| formula::new_search(rules, formula, settings, cpu, stop))
        }
        (PreparedEvaluation::Formula(formula), _) => {
            general::new_search(formula, settings, cpu, stop)
        }
        (PreparedEvaluation::Model(model), Some(rules))
            if model.network().is_some() && settings.switches.is_tuned() =>
        {
            network::new_search(rules, model, settings, stop)
        }
        (PreparedEvaluation::Model(model), _) => {
            custom::new_search(&Custom::of_model(model), settings, cpu, stop)
        }
        (PreparedEvaluation::Custom(custom), _) => custom::new_search(custom, settings, cpu, stop),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Game, Side};
    use crate::eval::{Definitions, Evaluation};

    /// Detects a fast path by its node counts, which change when a node budget disables it.
    fn takes_a_fast_path(board: &str, formula: &str) -> bool {
        let rules = board.parse().unwrap();
        let evaluation = Evaluation::from(formula).prepare(rules, &Definitions::default()).unwrap();
        let mut game = Game::new(rules);
        [1, 2, 2].into_iter().for_each(|nth| game.play_nth(nth));
        let [unlimited, budgeted] = [false, true].map(|has_node_budget| {
            let (switches, evaluation) = (Switches::DEFAULT, evaluation.clone());
            let settings = SearchSettings {
                rules,
                switches,
                evaluation,
                table_bytes: 0,
                near: 0,
                has_node_budget,
            };
            let request = SearchRequest {
                me: Side::O,
                depth: 4,
                scope: Scope::AllBest,
                node_limit: u64::MAX,
                deadline: None,
                recorder: None,
            };
            let searched = new_search(&settings, Cpu::detect(), &Stop::default()).search(
                &game,
                request,
                &mut Vec::new(),
            );
            (searched.nodes, searched.work.evals)
        });
        unlimited != budgeted
    }

    #[test]
    fn each_fast_path_runs_on_the_boards_and_formulas_that_it_is_tested_with() {
        for (board, formula, expected) in [
            ("6x7", "standard", true),
            ("15x4:gravity", "20000*me.line2 - 3*opp.threats", true),
            ("4x16:gravity", "nilsson", true),
            ("6x7", "0.1257302210933933*line1 + 1.3040000451301372*odd_threats", true),
            ("6x7", "open + 20*forks + pattern(_XX_)", true),
            ("6x6:k=4", "standard", true),
            ("9x9", "3*opp.line2 - me.open + 7*pattern(.XX.X)", true),
            ("5x6:gravity", "min(line2, 3)*centre", true),
            ("7x7:k=6", "standard", true),
            ("7x7:k=6", "nilsson", false),
            ("16x4:gravity", "nilsson", false),
            ("4x4", "nilsson", false),
        ] {
            assert_eq!(takes_a_fast_path(board, formula), expected, "{formula} on {board}");
        }
    }
}
