//! Searches within a budget of nodes or time, or near the stones only.

use std::time::{Duration, Instant};

use ttt_lab::{Dice, Outcome, Side};

use crate::naive::{self, Board, Cell, to_move};
use crate::positions::for_positions;
use crate::support::{Lab, agent, choose, column, game, rules};

#[test]
fn only_the_first_ply_may_pass_the_node_budget() {
    for_positions(2, |board, dice| {
        let game = board.game();
        for order in ["on", "off"] {
            let most = [40, 400, 8000][dice.below(3)];
            let budget = 1 + dice.below(most);
            let choice = choose(&format!("ab:nodes={budget}:order={order}"), &game, 1);
            let allowed = budget.max(game.legal_moves().len() + 1) as u64;
            assert!(choice.nodes().unwrap() <= allowed, "{choice:?} for {budget} {board:?}");
            assert!(game.legal_moves().contains(&choice.cell().unwrap()));
        }
    });
}

#[test]
fn a_budget_answers_as_the_depth_that_it_reached() {
    let (lab, mut depths) = (Lab::new(), Vec::new());
    for budget in [1, 70, 500, 4000, 30_000] {
        for scope in ["", "--all-moves"] {
            let line = format!("analyse --game 6x7 --moves 4453 --seed 1 {scope} --agents ab:");
            let rows = lab.rows(&format!("{line}nodes={budget}"));
            let fixed = lab.rows(&format!("{line}{}", &rows[0]["depth"]));
            for name in ["move", "value", "outcome", "line"] {
                assert_eq!(column(&rows, name), column(&fixed, name), "{budget} {scope}");
            }
            depths.extend(scope.is_empty().then(|| rows[0].count("depth")));
        }
    }
    assert!(depths.is_sorted() && depths[0] == 1 && depths[4] >= 6, "{depths:?}");
}

#[test]
fn deepening_stops_at_its_cap_at_a_proof_and_at_the_full_board() {
    let lab = Lab::new();
    let rows = lab.rows("analyse --agents ab:3:nodes=1000000,ab:nodes=1000000,ab:ms=600000");
    assert_eq!(column(&rows, "depth"), ["3", "9", "9"]);
    let rows = lab.rows("analyse --game 6x7 --moves 4455 --agents ab:ms=600000");
    assert_eq!(["outcome", "plies", "depth"].map(|name| &rows[0][name]), ["win", "3", "3"]);
}

#[test]
fn a_time_budget_ends_a_search_that_would_not() {
    let start = Instant::now();
    assert!(choose("ab:ms=30", &game("gomoku", "h8"), 1).cell().is_some());
    assert!((Duration::from_millis(30)..Duration::from_secs(10)).contains(&start.elapsed()));
}

fn near_moves(board: &Board, radius: usize) -> Vec<Cell> {
    let is_near = |&(column, row): &Cell| {
        board.moves.iter().any(|at| at.0.abs_diff(column).max(at.1.abs_diff(row)) <= radius)
    };
    board.legal_moves().into_iter().filter(is_near).collect()
}

/// Plain max/min over the near moves. A win is a million, and more when sooner.
fn near_value(board: &mut Board, me: Side, depth: usize, radius: usize) -> f64 {
    match board.outcome() {
        Some(Outcome::Win(side)) => (1e6 + depth as f64) * if side == me { 1.0 } else { -1.0 },
        Some(Outcome::Draw) => 0.0,
        None if depth == 0 => naive::nilsson(board, me),
        None => {
            let better = if board.to_move() == me { f64::max } else { f64::min };
            let moves = near_moves(board, radius).into_iter();
            let value = |cell| board.trying(cell, |next| near_value(next, me, depth - 1, radius));
            moves.map(value).reduce(better).unwrap()
        }
    }
}

#[test]
fn near_equals_a_naive_search_of_the_cells_near_stones() {
    let mut dice = Dice::new(1);
    for (shape, radius, deepest) in [
        ("4x4:k=3", 1, 4),
        ("5x5:k=4", 1, 3),
        ("7x7", 2, 2),
        ("2x9:k=3:free", 1, 4),
        ("12x12", 1, 2),
    ] {
        let mut board = Board::new(rules(shape));
        for _ in 0..6 {
            let legal = board.legal_moves();
            board.play(legal[dice.below(legal.len())]);
            if board.outcome().is_some() {
                break;
            }
            let (me, depth) = (board.to_move(), deepest - dice.below(2));
            let moves = near_moves(&board, radius).into_iter();
            let valued = moves.map(|cell| {
                (cell, board.trying(cell, |next| near_value(next, me, depth - 1, radius)))
            });
            let (best, value) = valued.reduce(|a, b| if b.1 > a.1 { b } else { a }).unwrap();
            for kind in ["minimax:D", "ab:D", "ab:D:order=off", "ab:D:nodes=9999999"] {
                let kind = kind.replace('D', &depth.to_string());
                let spec = format!("{kind}:near={radius}:eval=nilsson:ties=first");
                let choice = choose(&spec, &board.game(), 0);
                let expected = (Some(to_move(best)), (value.abs() < 1e6).then_some(value));
                assert_eq!((choice.cell(), choice.value()), expected, "{spec} {board:?}");
            }
        }
    }
}

#[test]
fn near_opens_in_the_centre() {
    assert_eq!(Lab::new().rows("analyse --game gomoku --agents ab:4:near=1")[0]["move"], *"h8");
}

#[test]
fn a_built_agent_forfeits_a_game_that_it_cannot_play() {
    for spec in ["random", "ab:3", "ab:nodes=100"] {
        for game in [game("gomoku", "o15"), game("3x3", "a1 b1 a2 b2 a3")] {
            assert_eq!(agent(spec, rules("3x3")).choose(&game, &mut Dice::new(1)).cell(), None);
        }
    }
}

#[test]
fn a_multiple_of_a_formula_gets_as_much_for_its_nodes() {
    for moves in ["", "44", "4453", "12336745"] {
        let [plain, huge] = ["open", "(1000000*open)"].map(|formula| {
            let choice = choose(&format!("ab:nodes=500:eval={formula}"), &game("6x7", moves), 1);
            (choice.cell(), choice.nodes())
        });
        assert_eq!(plain, huge, "{moves}");
    }
}
