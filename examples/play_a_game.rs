//! Plays one game of Connect Four between two built-in agents.
//!
//! `cargo run --example play_a_game`

use ttt_lab::{AgentSpec, Dice, Error, Game, Outcome, Rules, Side};

fn main() -> Result<(), Error> {
    let rules: Rules = "6x7".parse()?;
    let mut x = "ab:6".parse::<AgentSpec>()?.build(rules)?;
    let mut o = "heuristic".parse::<AgentSpec>()?.build(rules)?;
    let mut dice = Dice::new(1);

    // Start after one move each in the middle column.
    let mut game = Game::from_moves(rules, "d1 d2")?;
    let outcome = loop {
        if let Some(outcome) = game.outcome() {
            break outcome;
        }
        let side = game.to_move();
        let agent = if side == Side::X { &mut x } else { &mut o };
        let choice = agent.choose(&game, &mut dice);
        let cell = choice.cell().expect("these agents never forfeit");
        println!("{side} plays {cell} after {} nodes", choice.nodes().unwrap_or(0));
        game.play(cell)?;
    };

    // A game prints as its rows from the top, with slashes between them.
    println!("\n{}\n", game.to_string().replace('/', "\n"));
    match outcome {
        Outcome::Win(side) => println!("{side} wins"),
        Outcome::Draw => println!("A draw"),
    }
    Ok(())
}
