//! Outside programs as agents: their protocols, and when they forfeit.

mod answer;
pub mod engine;
pub mod options;
mod program;
mod replies;

use super::choice::Choice;
use crate::board::Game;
use crate::program::{Failure, Process};

pub use super::kinds::gomocup;
pub use program::{OutsideProgram, Rejection};
pub use replies::{Replies, Reply};

/// How to talk to one kind of program.
pub trait Protocol: Send + Sync {
    /// What to try if the program does not start.
    fn advice(&self) -> &'static str;

    /// Does the handshake, once for each process. Returns warnings, each with its fix after line one.
    fn greet(&self, process: &mut Process) -> Result<Vec<String>, Failure>;

    fn new_game(&self, _process: &mut Process, _seed: u32) -> Result<(), Failure> {
        Ok(())
    }

    /// Starts a game in the program's trial, and returns any more warnings.
    fn try_game(&self, process: &mut Process) -> Result<Vec<String>, Failure> {
        self.new_game(process, 0).map(|()| Vec::new())
    }

    /// Readies a process that has played for an unrelated position. If this fails, it is replaced.
    fn clear_board(&self, _process: &mut Process) -> bool {
        true
    }

    /// Asks for a move, which is on the board but may be illegal. The game `goes_on` if it is the
    /// one in which this process last moved, with one more move.
    fn choose(&self, process: &mut Process, game: &Game, goes_on: bool) -> Result<Choice, Failure>;

    fn quit(&self, _process: &Process) {}
}
