//! How far `strong:ms=N` overruns, in the CPU time of its thread. It runs on Unix only.

use std::time::Duration;

use ttt_lab::{AgentSpec, Dice, Game};

const BOARDS: [&str; 7] =
    ["6x7", "9x9:gravity", "19x19:k=6:gravity", "6x6", "gomoku", "19x19:k=7", "9x9:k=7"];

#[cfg(unix)]
fn cpu_time() -> Duration {
    nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap().into()
}

#[cfg(not(unix))]
fn cpu_time() -> Duration {
    panic!("this benchmark needs a Unix clock")
}

/// The longest move of a game against itself from two random moves.
fn longest_move(board: &str, ms: u64, dice: &mut Dice) -> Duration {
    let mut game = Game::new(board.parse().unwrap());
    let spec: AgentSpec = format!("strong:ms={ms}").parse().unwrap();
    let (mut agent, mut longest) = (spec.build(game.rules()).unwrap(), Duration::ZERO);
    while game.outcome().is_none() {
        let (moves, started) = (game.legal_moves(), cpu_time());
        let cell = match game.moves().len() {
            ..2 => moves[dice.below(moves.len())],
            _ => agent.choose(&game, dice).cell().unwrap(),
        };
        longest = longest.max(cpu_time() - started);
        game.play(cell).unwrap();
    }
    longest
}

fn main() {
    let (mut dice, mut is_in_time) = (Dice::new(1), true);
    for (ms, games) in [(1, 10), (10, 2), (50, 1)] {
        let allowed = Duration::from_micros(1100 * ms + 5000);
        for board in BOARDS {
            let longest = (0..games).map(|_| longest_move(board, ms, &mut dice)).max().unwrap();
            println!("ms={ms} on {board}: {longest:.2?} at most, of {allowed:.2?} allowed");
            is_in_time &= longest <= allowed;
        }
    }
    assert!(is_in_time);
}
