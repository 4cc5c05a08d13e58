//! Agents' moves and evaluations' values, marked against perfect play.

mod agents;
mod answers;
mod evaluations;
mod rate;
mod sample;
mod stage;
mod workers;

pub use agents::{AgentGrade, Marking};
pub use answers::{check_solvable, solve_moves, solve_results};
pub use evaluations::EvaluationGrade;
pub use rate::{Rate, StagedRate};
pub use sample::{check_sample_size, parse_plies, sample, usual_plies};
pub use stage::Stage;
