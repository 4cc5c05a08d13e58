//! Weights as an optimiser gives them: the search rounds them, and no result may show it.

use ttt_lab::{Dice, Formula, Game, Side};

use crate::naive::{self, Board, to_move};
use crate::support::{agent, choose, game, rules};

const NAMES: [&str; 5] = ["line1", "line2", "line3", "centre", "odd_threats"];
const WEIGHTS: [f64; 5] = [
    0.1257302210933933,
    -0.4321048632913019,
    0.6404226504432821,
    0.535669373161111,
    1.3040000451301372,
];

fn sum(weights: [f64; 5]) -> String {
    let terms = weights.iter().zip(NAMES).map(|(weight, name)| format!("{weight:e}*{name}"));
    terms.collect::<Vec<_>>().join(" + ")
}

fn positions(board: &str, dice: &mut Dice) -> Vec<Board> {
    let (mut board, mut all) = (Board::new(rules(board)), Vec::new());
    while board.outcome().is_none() && all.len() < 8 {
        all.push(board.clone());
        let moves = board.legal_moves();
        board.play(moves[dice.below(moves.len())]);
    }
    all
}

#[test]
fn long_weights_of_any_size_give_the_naive_searchs_moves_and_nearly_its_values() {
    let mut dice = Dice::new(1);
    for (board, depth) in [("5x6:gravity", 3), ("4x4", 2), ("4x5:gravity:misere", 3)] {
        for size in [1e-9, 1.0, 700.0, 1e5] {
            let weights = WEIGHTS.map(|weight| weight * size);
            let spec = format!("ab:{depth}:ties=first:eval=({})", sum(weights));
            let exact = |board: &Board, me: Side| -> f64 {
                let terms =
                    weights.iter().zip(NAMES).map(|(weight, name)| weight * board.lead(me, name));
                terms.sum()
            };
            for board in positions(board, &mut dice) {
                let (found, expected) =
                    (choose(&spec, &board.game(), 0), naive::minimax(&board, depth, &exact));
                assert_eq!(found.cell(), Some(to_move(expected.best[0])), "{spec} {board:?}");
                let values =
                    [found.value(), expected.value.number()].map(|it| it.unwrap_or(f64::MAX));
                assert!(
                    (values[0] - values[1]).abs() <= 1e-5 * size,
                    "{spec} {board:?}: {values:?}"
                );
            }
        }
    }
}

/// The move and the nodes for each position of one game.
fn searches(board: &str, formula: &str) -> Vec<(String, Option<u64>)> {
    let (mut game, mut all) = (Game::new(rules(board)), Vec::new());
    let (mut player, mut dice) =
        (agent(&format!("ab:4:eval=({formula})"), game.rules()), Dice::new(1));
    while game.outcome().is_none() && all.len() < 12 {
        let choice = player.choose(&game, &mut dice);
        game.play(choice.cell().unwrap()).unwrap();
        all.push((game.to_string(), choice.nodes()));
    }
    all
}

#[test]
fn long_weights_are_searched_as_their_first_seven_digits_are() {
    let table = |digits: usize| {
        let cells = (1..=42).map(|cell| format!("{:.digits$}", 2.0 * f64::from(cell).sin()));
        format!("table({})", cells.collect::<Vec<_>>().join(" "))
    };
    let (long, short) = (sum(WEIGHTS), sum(WEIGHTS.map(|weight| (weight * 1e6).round() / 1e6)));
    for (board, long, short) in [
        ("6x7", long.clone(), short.clone()),
        ("6x6:k=4", long.clone(), short.clone()),
        ("6x7", format!("{long} + 1000000*line4 + 3e-17*cells"), short.clone()),
        ("6x7", format!("{long} + {}", table(16)), format!("{short} + {}", table(6))),
        ("6x7", format!("{long} + sqrt(2)*forks"), format!("{short} + 1.414214*forks")),
        ("6x7", sum(WEIGHTS.map(|it| it * 1e5)), sum(WEIGHTS.map(|it| (it * 1e6).round() / 10.0))),
        (
            "6x7",
            "100*line3 + 0.05*cells + 0.3729183746512*line2".into(),
            "100*line3 + 0.05*cells + 0.3729*line2".into(),
        ),
    ] {
        assert_eq!(searches(board, &long), searches(board, &short), "{long} on {board}");
    }
}

#[test]
fn rounding_keeps_the_ties_of_weights_in_simple_ratios() {
    let games = |formula| searches("6x7", formula).into_iter().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(games("0.1257302210933933*russell_norvig"), games("russell_norvig"));
    assert_eq!(
        games("0.3333333333333333*line1 + 0.6666666666666666*centre"),
        games("line1 + 2*centre")
    );
    assert_eq!(games("galli/0.7316274521098763"), games("galli"));
}

#[test]
fn a_small_weight_beside_a_large_one_keeps_its_digits() {
    for (formula, expected) in [
        ("1000*line3 + 0.123456*centre", 0.123456),
        ("100000000*line3 + 0.01*centre", 0.01),
        ("12345678*centre + 1000*line3", 12345678.0),
        ("5000*line3 + 0.1234567891234567*centre", 0.123457),
        ("10000000000*me.line3 + 0.0123456789123*centre", 0.012346),
    ] {
        let value = choose(&format!("heuristic:eval=({formula})"), &game("6x7", ""), 0).value();
        assert!((value.unwrap() - expected).abs() < 5e-7, "{formula}: {value:?}");
    }
}

#[test]
fn a_long_chain_of_simple_ratios_keeps_the_large_weights() {
    let names = ["centre", "line3", "line2", "line1", "cells", "corners", "edges", "open"];
    for (largest, ratio) in [(1, 64), (1000, 50), (7, 100)] {
        let terms = (0..).zip(names).map(|(at, name)| format!("{largest}*{name}/{ratio}^{at}"));
        let (formula, before) = (terms.collect::<Vec<_>>().join(" + "), game("6x7", "44"));
        let value = choose(&format!("heuristic:eval=({formula})"), &before, 0).value();
        let after = game("6x7", "444");
        let expected = Formula::parse(&formula, after.rules()).unwrap().value(&after, Side::X);
        assert!((value.unwrap() - expected).abs() < 1e-5, "{formula}: {value:?}");
    }
}
