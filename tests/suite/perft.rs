//! Counts of sequences and positions, against published figures and the naive board.

use std::collections::BTreeSet;

use ttt_lab::{Game, Side};

use crate::naive::{self, Board};
use crate::positions::{affordable_depth, for_positions};
use crate::support::{Lab, Row, game, reference, rules};

/// Counting more distinct positions than this at one depth is too slow for a quick test.
const MOST_POSITIONS: u64 = 200_000;

#[test]
fn sequences_equal_the_reference() {
    for row in reference("perft.csv") {
        let counted = Game::new(rules(&row["game"])).perft(row.count("depth") as usize);
        assert_eq!(counted, row.count("sequences"), "{row:?}");
    }
}

#[test]
fn the_command_prints_the_reference_sequences_and_positions() {
    let mut expected = reference("perft.csv");
    expected.retain(|row| row.count("positions") <= MOST_POSITIONS);
    let figures = |row: &Row| ["depth", "sequences", "positions"].map(|name| row.count(name));
    for rows in expected.chunk_by(|a, b| a["game"] == b["game"]) {
        let (board, depth) = (&rows[0]["game"], rows.len() - 1);
        let found = Lab::new().rows(&format!("perft --game {board} --depth {depth} --distinct"));
        let [found, rows] = [&found[..], rows].map(|rows| Vec::from_iter(rows.iter().map(figures)));
        assert_eq!(found, rows, "{board}");
    }
}

#[test]
fn position_totals_equal_tromps() {
    for row in reference("position_totals.csv") {
        let board = rules(&row["game"]);
        let depth = board.rows() * board.columns();
        let rows = Lab::new().rows(&format!("perft --game {board} --depth {depth} --distinct"));
        let total: u64 = rows.iter().map(|row| row.count("positions")).sum();
        assert_eq!(total, row.count("positions"), "{board}");
    }
}

#[test]
fn where_no_line_is_possible_the_counts_are_permutations_and_multinomials() {
    let factorial = |number: u64| (1..=number).product::<u64>();
    let rows = Lab::new().rows("perft --game 1x10:k=10:free --depth 10 --distinct");
    assert_eq!(rows.len(), 11);
    for (depth, row) in (0..).zip(rows) {
        let sequences = factorial(10) / factorial(10 - depth);
        let positions = sequences / factorial(depth / 2) / factorial(depth - depth / 2);
        assert_eq!([row.count("sequences"), row.count("positions")], [sequences, positions]);
    }
}

#[test]
fn sequences_agree_with_the_naive_board_on_every_shape() {
    for_positions(4, |mut board, _| {
        let game = board.game();
        // Depth 1 looks for no wins, so every board goes at least to 2.
        for depth in 0..=affordable_depth(&board, 2000).max(2) {
            assert_eq!(game.perft(depth), board.perft(depth), "depth {depth}, {board:?}");
        }
    });
}

#[test]
fn distinct_positions_agree_with_the_naive_board_in_every_word_size() {
    for (board, moves) in [
        ("7x8:k=3:gravity", "h1 h2 g1"),
        ("4x13:k=3:gravity", "m1 m2 l1"),
        ("15x8:k=4:gravity", "h1 a1 h2 a2"),
        ("15x16:k=5:gravity", "p1 a1 p2 a2 p3 a3 p4"),
        ("19x19:k=2:gravity", "s1"),
    ] {
        let mut start = Board::new(rules(board));
        game(board, moves).moves().iter().for_each(|&cell| start.play(naive::to_cell(cell)));
        let line = format!("perft --game {board} --moves '{moves}' --depth 3 --distinct");
        let mut level = vec![start.clone()];
        for row in Lab::new().rows(&line) {
            assert_eq!(row.count("positions"), level.len() as u64, "{line}");
            assert_eq!(row.count("sequences"), start.perft(row.count("depth") as usize), "{line}");
            if row.count("depth") < 3 {
                level = distinct_children(&level);
            }
        }
    }
}

fn distinct_children(level: &[Board]) -> Vec<Board> {
    let (mut seen, mut children) = (BTreeSet::new(), Vec::new());
    for board in level {
        for cell in board.legal_moves() {
            let mut child = board.clone();
            child.play(cell);
            let stones = child.moves.iter().map(|&at| (at, child.stone(at) == Some(Side::X)));
            if seen.insert(stones.collect::<BTreeSet<_>>()) {
                children.push(child);
            }
        }
    }
    children
}

#[test]
fn a_finished_game_is_not_continued() {
    let won = game("6x7", "1212121");
    assert_eq!([0, 1, 2].map(|depth| won.perft(depth)), [1, 0, 0]);
}
