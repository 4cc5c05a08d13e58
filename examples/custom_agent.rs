//! Writes an agent, enters it in a tournament, and prints how it did.
//!
//! `cargo run --example custom_agent`

use ttt_lab::{Agent, AgentSpec, Choice, Dice, Error, Game, Move, Outcome, Tournament};

/// Wins if it can, and otherwise plays any move that does not lose at once.
struct Careful;

impl Agent for Careful {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        if let Some(cell) = winning_move(game) {
            return cell.into();
        }
        let legal = game.legal_moves();
        let safe: Vec<Move> = legal
            .iter()
            .copied()
            .filter(|&cell| winning_move(&after(game, cell)).is_none())
            .collect();
        let moves = if safe.is_empty() { legal } else { &safe };
        // Drawing only from `dice` is what makes a seed repeat the games.
        moves[dice.below(moves.len())].into()
    }
}

fn winning_move(game: &Game) -> Option<Move> {
    let win = Some(Outcome::Win(game.to_move()));
    game.legal_moves().iter().copied().find(|&cell| after(game, cell).outcome() == win)
}

fn after(game: &Game, cell: Move) -> Game {
    let mut next = game.clone();
    next.play(cell).expect("the move is legal");
    next
}

fn main() -> Result<(), Error> {
    // `run_into("some/folder")` would also write the CSV files.
    let results = Tournament::new("6x7".parse()?)
        .agent(AgentSpec::custom("careful", || Careful))
        .agents(AgentSpec::parse_list("random,heuristic,ab:4")?)
        .games(200)
        .seed(1)
        .run()?;

    println!("careful against  wins  draws  losses  score (95% interval)");
    for summary in results.summaries().iter().filter(|summary| summary.agent() == "careful") {
        let (wins, draws, losses) = (summary.wins(), summary.draws(), summary.losses());
        print!("{:<15}  {wins:>4}  {draws:>5}  {losses:>6}", summary.opponent());
        if let Some((score, (low, high))) = summary.score().zip(summary.score_interval()) {
            print!("  {score:.3} ({low:.3} to {high:.3})");
        }
        println!();
    }
    Ok(())
}
