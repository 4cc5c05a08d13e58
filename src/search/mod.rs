//! Searches: minimax, alpha-beta as the textbook has it, with switches and tuned, and Monte Carlo.

mod budget;
mod columns;
mod custom;
mod formula;
mod game_tree;
pub mod mcts;
mod model;
mod network;
mod recorder;
mod request;
mod root;
mod score;
mod search_tree;
mod switched;
mod switches;
mod symmetry;
mod table;
mod tally;
mod textbook;
mod work;

pub use budget::Budget;
pub use recorder::Recorder;
pub use request::{Request, Scope, Search, Searched, Settings};
pub use score::Value;
pub use search_tree::{Bound, SearchTree, TreeNode};
pub use switches::{MoveOrder, Narrowing, Switches, Wins};
pub use table::default_table_bytes;
pub use work::Work;

use crate::cpu::Cpu;
use crate::eval::PreparedEvaluation;
use crate::system::Stop;

pub fn new_search(settings: &Settings, cpu: Cpu, stop: &Stop) -> Box<dyn Search> {
    match &settings.evaluation {
        PreparedEvaluation::Formula(formula) => columns::new_search(formula, settings, cpu, stop)
            .unwrap_or_else(|| formula::new_search(formula, settings, cpu, stop)),
        PreparedEvaluation::Model(model)
            if model.network().is_some() && settings.switches.is_tuned() =>
        {
            network::new_search(model, settings, stop)
        }
        PreparedEvaluation::Model(model) => model::new_search(model, settings, cpu, stop),
        PreparedEvaluation::Custom(custom) => custom::new_search(custom, settings, cpu, stop),
    }
}
