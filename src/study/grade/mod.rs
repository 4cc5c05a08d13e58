//! Agents' moves and evaluations' values, marked against perfect play or a judge.

mod agents;
mod answers;
mod evaluations;
mod rate;
mod sample;
mod stage;

pub use agents::{AgentGrade, Blunder, Marking};
pub use answers::{Answer, Examiners, most_empty_cells, result_word, solve_moves};
pub use evaluations::{EvaluationGrade, EvaluationMarks};
pub use rate::{Rate, StagedRate};
pub use sample::{judged_plies, play_at_random, sample, usual_plies};
pub use stage::Stage;
