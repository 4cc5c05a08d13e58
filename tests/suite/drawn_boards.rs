//! Boards given as rows: exactly those that a game reaches are read.

use std::collections::HashSet;

use ttt_lab::{Dice, Game};

use crate::positions::for_games;
use crate::support::rules;

fn reach(game: &Game, seen: &mut HashSet<String>) {
    if seen.insert(game.to_string().replace('/', "")) {
        for &cell in game.legal_moves() {
            let mut next = game.clone();
            next.play(cell).unwrap();
            reach(&next, seen);
        }
    }
}

#[track_caller]
fn assert_reads_back(game: &Game) {
    let read = Game::from_board(game.rules(), &game.to_string()).unwrap();
    assert_eq!((read.to_string(), read.outcome()), (game.to_string(), game.outcome()));
}

#[test]
fn a_board_is_accepted_exactly_if_a_game_reaches_it() {
    for rules in ["3x3", "3x3:k=2", "3x3:k=3:gravity", "5x2:k=3:gravity"].map(rules) {
        let mut reached = HashSet::new();
        reach(&Game::new(rules), &mut reached);
        let cells = (rules.rows() * rules.columns()) as u32;
        for code in 0..3_usize.pow(cells) {
            let mark = |at| ['.', 'X', 'O'][code / 3_usize.pow(at) % 3];
            let board: String = (0..cells).map(mark).collect();
            let read = Game::from_board(rules, &board).ok();
            let read = read.map(|game| game.to_string().replace('/', ""));
            assert_eq!(read.as_ref(), reached.get(&board), "{rules} {board}");
        }
    }
}

#[test]
fn boards_of_every_shape_read_back() {
    for_games(2, |board, _| assert_reads_back(&board.game()));
}

#[test]
fn a_history_is_found_for_the_largest_board_under_gravity() {
    let mut dice = Dice::new(1);
    for _ in 0..20 {
        let mut game = Game::new(rules("19x19:k=12:gravity"));
        while game.outcome().is_none() {
            game.play(game.legal_moves()[dice.below(game.legal_moves().len())]).unwrap();
            if game.moves().len().is_multiple_of(19) {
                assert_reads_back(&game);
            }
        }
    }
}

#[test]
fn an_impossible_board_is_refused_with_its_cause() {
    for (game, board, cause) in [
        ("3x3", ".../...", "2 rows"),
        ("3x3", ".../..../...", "row 2 from the top has 4"),
        ("3x3", "..0/.X./...", "`0`"),
        ("3x3", "XX./.../...", "X has 2 and O has 0"),
        ("3x3", "XXX/OOO/...", "both"),
        ("3x3", "XXX/OO./O..", "O moved last"),
        ("3x3:k=3:gravity", ".../X../...", "a2 has an empty cell below"),
        ("3x3:k=3:gravity", ".../X../O..", "taking turns"),
        ("19x19:k=19:gravity", "", "0 rows"),
    ] {
        let message = Game::from_board(rules(game), board).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_search_for_a_history_gives_up_in_the_end() {
    // O is at the foot of every column, which shows only when nearly every stone is off.
    let rows: Vec<_> = (0..18).map(|row| ["X", "O"][row % 2].repeat(16)).collect();
    let board = format!("OX{}/{}", ".".repeat(14), rows.join("/"));
    let error = Game::from_board(rules("19x16:k=17:gravity"), &board).unwrap_err();
    assert!(error.to_string().contains("as its moves"), "{error}");
}
