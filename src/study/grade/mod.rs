//! Agents' moves and evaluations' values, marked against perfect play.

mod agents;
mod answers;
mod evaluations;
mod rate;
mod sample;
mod stage;

pub use agents::{AgentGrade, Blunder, Marking};
pub use answers::{
    Answer, check_solvable, most_empty_cells, result_word, solve_moves, solve_results,
};
pub use evaluations::{EvaluationGrade, EvaluationMarks};
pub use rate::{Rate, StagedRate};
pub use sample::{play_at_random, sample, usual_plies};
pub use stage::Stage;
