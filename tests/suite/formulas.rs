//! Features and formulas: through `eval`, and inside every search.

use std::fs;

use ttt_lab::Side;

use crate::naive::{Board, to_move};
use crate::positions::{affordable_depth, for_positions};
use crate::refusals::{assert_refused, assert_refused_in};
use crate::search::assert_naive;
use crate::support::{Lab, cell, choose, column, game};

const FEATURES: [&str; 12] = [
    "open",
    "line1",
    "line2",
    "cells",
    "centre",
    "threats",
    "odd_threats",
    "even_threats",
    "playable_threats",
    "stones",
    "turn",
    "first",
];

fn value(flags: &str, formula: &str) -> String {
    Lab::new().rows(&format!("eval {flags} --eval '{formula}'"))[0]["value"].to_owned()
}

fn shallow_depth(board: &Board, work: usize) -> usize {
    affordable_depth(board, work / (20 + board.windows.len() * board.rules.k()))
}

#[test]
fn every_feature_equals_a_naive_count_on_every_shape() {
    let lab = Lab::new();
    for_positions(1, |board, _| {
        let lines = (3..=board.rules.k()).map(|length| format!("line{length}"));
        let names: Vec<String> = FEATURES.map(String::from).into_iter().chain(lines).collect();
        let (mut formulas, mut expected) = (Vec::new(), Vec::new());
        for name in &names {
            formulas.extend([format!("me.{name}"), format!("opp.{name}"), name.clone()]);
            let [x, o] = [Side::X, Side::O].map(|side| board.feature(side, name) as i64);
            expected.extend([x, o, x - o].map(|count| count.to_string()));
        }
        let moves: Vec<String> = board.moves.iter().map(|&at| to_move(at).to_string()).collect();
        let (rules, moves, formulas) = (board.rules, moves.join(" "), formulas.join(","));
        let rows = lab.rows(&format!("eval --game {rules} --moves '{moves}' --eval {formulas}"));
        assert_eq!(column(&rows, "value"), expected, "{board:?}");
    });
}

#[test]
fn every_search_equals_the_naive_one_for_lopsided_sums() {
    for_positions(1, |board, dice| {
        let longest = format!("line{}", board.rules.k() - 1);
        // Half of the sums reward every stone and threat, which lets the search skip leaves.
        let sensible = dice.below(2) == 0;
        let terms: Vec<(f64, bool, &str)> = (0..4)
            .map(|_| {
                let names = [&FEATURES[..], &[longest.as_str()]].concat();
                let (is_me, weight) = (dice.below(2) == 0, dice.below(40) as f64 / 4.0);
                let is_negative = if sensible { !is_me } else { dice.below(2) == 0 };
                (if is_negative { -weight } else { weight }, is_me, names[dice.below(names.len())])
            })
            .collect();
        let text = terms.iter().map(|(weight, is_me, name)| {
            format!("{weight}*{}.{name}", if *is_me { "me" } else { "opp" })
        });
        let formula = format!("({})", text.collect::<Vec<_>>().join(" + "));
        let evaluation = |board: &Board, me: Side| {
            let side = |is_me| if is_me { me } else { me.other() };
            terms
                .iter()
                .map(|&(weight, is_me, name)| weight * board.feature(side(is_me), name) as f64)
                .sum()
        };
        let deepest = shallow_depth(&board, 300_000);
        assert_naive(&board, deepest - dice.below(deepest.min(2)), &formula, &evaluation, 1);
    });
}

#[test]
fn every_search_equals_the_naive_one_for_a_formula_that_is_not_linear() {
    let formula =
        "(if(me.open > opp.open, me.line1 * threats, min(cells, 3, -opp.centre)) + abs(line1)/2)";
    let evaluation = |board: &Board, me: Side| {
        let branch = if board.lead(me, "open") > 0.0 {
            board.feature(me, "line1") as f64 * board.lead(me, "threats")
        } else {
            board.lead(me, "cells").min(3.0).min(-(board.feature(me.other(), "centre") as f64))
        };
        branch + board.lead(me, "line1").abs() / 2.0
    };
    for_positions(1, |board, dice| {
        let deepest = shallow_depth(&board, 100_000);
        assert_naive(&board, deepest - dice.below(deepest.min(2)), formula, &evaluation, 2);
    });
}

#[test]
fn the_named_evaluations_keep_their_meaning_as_x_and_as_o_at_odd_and_even_depths() {
    let own = |board: &Board, side: Side, name: &str| board.feature(side, name) as f64;
    let kaggle =
        |board: &Board, me: Side| own(board, me, "line3") - 100.0 * own(board, me.other(), "line3");
    let galli = |board: &Board, me: Side| {
        5.0 * own(board, me, "line3")
            + 2.0 * own(board, me, "line2")
            + 3.0 * own(board, me, "centre")
            - 4.0 * own(board, me.other(), "line3")
    };
    let segments = |board: &Board, me: Side| {
        let terms = [(1.0, "line1"), (10.0, "line2"), (50.0, "line3"), (16.0, "turn")];
        terms.iter().map(|(weight, name)| weight * board.lead(me, name)).sum()
    };
    let russell_norvig =
        |board: &Board, me: Side| 3.0 * board.lead(me, "line2") + board.lead(me, "line1");
    let allis = |board: &Board, me: Side| {
        let for_x = own(board, Side::X, "odd_threats") - own(board, Side::O, "even_threats");
        board.lead(me, "open")
            + 4.0 * board.lead(me, "threats")
            + if me == Side::X { 16.0 } else { -16.0 } * for_x
    };
    for moves in ["44533256", "445332561"] {
        let position = game("6x7", moves);
        let mut board = Board::new(position.rules());
        position.moves().iter().for_each(|at| board.play((at.column(), at.row())));
        for depth in [3, 4] {
            assert_naive(&board, depth, "kaggle", &kaggle, 1);
            assert_naive(&board, depth, "galli", &galli, 1);
            assert_naive(&board, depth, "segments", &segments, 1);
            assert_naive(&board, depth, "russell_norvig", &russell_norvig, 1);
            assert_naive(&board, depth, "allis", &allis, 1);
        }
    }
}

#[test]
fn no_evaluation_outranks_a_win() {
    for formula in ["1000000000*line2", "1e100*line2*line2*line1", "-1e100*cells/0.0000001"] {
        for (moves, win) in [("31525744", "f1"), ("214757", "c1")] {
            for depth in 1..=6 {
                let spec = format!("ab:{depth}:eval=({formula})");
                assert_eq!(cell(choose(&spec, &game("6x7", moves), 1)), win, "{spec}");
            }
        }
    }
}

#[test]
fn the_evaluation_takes_the_side_of_the_root() {
    let rows = Lab::new().rows("analyse --game 6x7 --agents minimax:4:eval=cells --all-moves");
    assert_eq!(column(&rows, "value"), ["-7", "-6", "-5", "-3", "-5", "-6", "-7"]);
}

#[test]
fn arithmetic_follows_the_usual_rules_and_is_always_defined() {
    let cases = [
        ("2 + 3*4 - 6/4", "12.5"),
        ("10 - 3 - 2", "5"),
        ("-2*-3", "6"),
        ("1/3", "0.333333"),
        ("1 + 1 == 2", "1"),
        ("0.1*3 == 0.3", "1"),
        ("(1 < 2) + (2 <= 2) + (1 > 2) + (1 != 1)", "2"),
        ("max(1, 5, 2) - min(4, 3)", "2"),
        ("if(0, 1, 2) + if(-1, 10, 20)", "12"),
        ("5/0", "0"),
        ("1e100*1e100*1e100*1e100", "1000000000000"),
        ("ABS(−3) × 2", "6"),
        ("zero", "0"),
    ];
    for (formula, expected) in cases {
        assert_eq!(value("", formula), expected, "{formula}");
        // A search reaches the same number by another route.
        let searched = choose(&format!("ab:1:eval=({formula})"), &game("3x3", ""), 1).value();
        assert!((searched.unwrap() - expected.parse::<f64>().unwrap()).abs() < 1e-6, "{formula}");
    }
}

#[test]
fn a_weight_may_be_written_as_numpy_prints_it() {
    assert_eq!(value("--moves b2", "np.float64(0.5)*open + np.float32(-1e-05)*cells"), "1.99996");
}

#[test]
fn a_multiple_of_a_formula_plays_the_same_games() {
    let games = |formula: &str| {
        let lab = Lab::with_run(&format!(
            "--game 6x7 --agents 'ab:3:eval=({formula}),random' --games 50 --seed 1"
        ));
        column(&lab.csv("run/games.csv"), "moves").join("\n")
    };
    let plain = games("line1 + 3*line2");
    assert_eq!(games("(line1 + 3*line2)/3"), plain);
    assert_eq!(games("0.0000001*line1 + 0.0000003*line2"), plain);
}

#[test]
fn the_table_shows_each_terms_share() {
    let text = Lab::new().ok("eval --moves 'b2 a1 c3' --eval 'russell_norvig'").stdout;
    let last_word = |start: &str| {
        text.lines().rfind(|line| line.starts_with(start)).unwrap().split(' ').next_back()
    };
    // X holds the middle row and column, a diagonal, the top row and the right column alone.
    assert_eq!(
        [last_word("3*line2"), last_word("+ line1"), last_word("e(p)")],
        ["0", "3", "3"].map(Some)
    );
}

#[test]
fn names_come_from_flags_and_files_in_any_order() {
    let lab = Lab::new();
    fs::write(lab.path("a.toml"), "\u{feff}[evals]\r\nTwice = \"2*mine\"\r\n").unwrap();
    fs::write(lab.path("b.toml"), "more = 'twice + 1'").unwrap();
    let rows =
        lab.rows("eval --moves b2 --eval more --evals b.toml --evals a.toml --define mine=nilsson");
    assert_eq!(&rows[0]["value"], "9");
    fs::write(lab.path("bad.toml"), "a = \"open\"\n\nb = \"opn\"\n").unwrap();
    assert_refused_in(&lab, "eval --evals bad.toml", &["bad.toml, line 3", "`open`"]);
    fs::write(lab.path("bare.toml"), "# mine\nmine = line1 + line2\n").unwrap();
    assert_refused_in(&lab, "eval --evals bare.toml", &["bare.toml, line 2", "mine = \""]);
}

#[test]
fn a_bad_formula_is_refused_at_its_column_with_a_fix() {
    let cases: [(&str, &[&str]); 10] = [
        ("open + nan*line2", &["column 8", "diverged"]),
        ("line1 + 8*lin2", &["column 11", "did you mean `line2`", "\n              ^"]),
        ("nilson", &["did you mean `nilsson`"]),
        ("line5", &["line5", "3 in a row"]),
        ("8line2", &["column 2", "`*`"]),
        ("0,5*open", &["column 2", "0.5"]),
        ("(open", &["column 6", "`)`"]),
        ("open +", &["column 7"]),
        ("min(open)", &["min(a, b)"]),
        ("me.nilsson", &["features"]),
    ];
    for (formula, mentions) in cases {
        assert_refused(&format!("eval --eval '{formula}'"), mentions);
    }
    assert_refused("eval --define a=b --define b=a+1", &["circle"]);
    assert_refused("eval --define nilsson=cells", &["built-in"]);
    assert_refused(&format!("eval --eval {}1", "(".repeat(50_000)), &["nested"]);
    let doublings = (1..40).map(|n| format!("--define a{n}=a{0}+a{0}", n - 1));
    assert_refused(
        &format!("eval --define a0=open {}", doublings.collect::<Vec<_>>().join(" ")),
        &["too long"],
    );
}
