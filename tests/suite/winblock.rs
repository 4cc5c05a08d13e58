//! `winblock`, held to the naive board.

use ttt_lab::{Choice, Dice};

use crate::naive::{Board, Cell, to_cell};
use crate::positions::for_positions;
use crate::support::{agent, assert_rate, cell, game};

fn wins_or_blocks(board: &Board) -> Vec<Cell> {
    for side in [board.to_move(), board.to_move().other()] {
        let mut wins = board.legal_moves();
        wins.retain(|&cell| board.makes_line(side, cell));
        if !wins.is_empty() {
            return wins;
        }
    }
    board.legal_moves()
}

#[test]
fn it_wins_or_else_blocks_or_else_plays_anywhere() {
    for_positions(20, |board, dice| {
        let (mut player, game) = (agent("winblock", board.rules), board.game());
        let naive_cell = |choice: Choice| to_cell(choice.cell().unwrap());
        let best: Vec<Cell> = player.best_moves(&game, dice).into_iter().map(naive_cell).collect();
        assert_eq!(best, wins_or_blocks(&board));
        assert!(best.contains(&naive_cell(player.choose(&game, dice))));
    });
}

#[test]
fn it_is_uniform_within_each_case() {
    for (moves, expected) in [
        ("a1 b1 c1 c2 b2 a2", &["a3", "c3"][..]),
        ("a1 b1 c1 c2 b2", &["a3", "c3"]),
        ("b2 a1 c3 a3 a2 c2", &["b1", "c1", "b3"]),
    ] {
        let (game, dice) = (game("3x3", moves), &mut Dice::new(1));
        let mut player = agent("winblock", game.rules());
        let played: Vec<String> = (0..3000).map(|_| cell(player.choose(&game, dice))).collect();
        for name in expected {
            let count = played.iter().filter(|cell| cell == name).count();
            assert_rate(count as u64, 3000, 1.0 / expected.len() as f64);
        }
    }
}
