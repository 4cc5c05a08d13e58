//! Prints `review`.

use super::output::print;
use super::terminal::{Terminal, print_rows};
use crate::board::Side;
use crate::error::Result;
use crate::jobs::{Grouping, Review};
use crate::report::{GameReview, blunders_text};
use crate::request::{Job, Tabular};
use crate::text::path_word;

pub fn review(job: Review, terminal: &Terminal) -> Result<()> {
    let is_one_game = job.folder.is_none() || job.number.is_some();
    match job.by {
        None if !terminal.is_table() => print_rows(job, terminal),
        None if is_one_game => print_game(&job, terminal),
        _ => print_counts(&job, terminal),
    }
}

fn print_game(job: &Review, terminal: &Terminal) -> Result<()> {
    let moves = &job.rows(&terminal.context)?;
    job.rules().map_or(Ok(()), |rules| terminal.state_rules(rules))?;
    let review = GameReview { moves, starter: Side::X };
    print(format!("{}\n\n{}", review.table(), review.conclusion()))
}

fn print_counts(job: &Review, terminal: &Terminal) -> Result<()> {
    let blunders = job.run_in(&terminal.context)?;
    if !terminal.is_table() {
        return terminal.print_sheet(&job.by.unwrap_or(Grouping::Agent).sheet(&blunders));
    }
    let agents: Vec<_> = blunders.by_agent().cloned().collect();
    let plies: Vec<_> = blunders.by_ply().cloned().collect();
    job.rules().map_or(Ok(()), |rules| terminal.state_rules(rules))?;
    if job.by != Some(Grouping::Ply) {
        print(format!("{}\n", blunders_text("Agent", &agents)))?;
    }
    if job.by != Some(Grouping::Agent) {
        print(format!("{}\n", blunders_text("Ply", &plies)))?;
    }
    print("A blunder gives up a win or a draw, so a side that is already lost can make none.")?;
    job.folder.iter().try_for_each(|folder| {
        print(format!("For one game: ttt-lab review {} --number N", path_word(folder)))
    })
}
