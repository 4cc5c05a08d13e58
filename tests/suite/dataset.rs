//! `dataset`.

use std::collections::{HashMap, HashSet};
use std::fs;

use ttt_lab::{Outcome, Side};

use crate::naive::{self, Board};
use crate::support::{Lab, Row, column, rules};

/// A position's score and best moves, by its cells as digits, row by row from a1.
type Labels = HashMap<String, (i32, String)>;

/// Plain negamax on the naive board, which labels every unfinished position that it meets.
fn label(board: &mut Board, labels: &mut Labels) -> i32 {
    match board.outcome() {
        Some(Outcome::Draw) => return 0,
        Some(Outcome::Win(_)) => return -(board.empty_cells() as i32 + 2) / 2,
        None => {}
    }
    let digit = |at: usize| {
        board.stone((at % 3, at / 3)).map_or('0', |side| if side == Side::X { '1' } else { '2' })
    };
    let key: String = (0..9).map(digit).collect();
    if !labels.contains_key(&key) {
        let moves = board.legal_moves();
        let score = |cell| (cell, -board.trying(cell, |next| label(next, labels)));
        let scores: Vec<_> = moves.into_iter().map(score).collect();
        let top = scores.iter().map(|of| of.1).max().unwrap();
        let best =
            scores.iter().filter(|of| of.1 == top).map(|of| naive::to_move(of.0).to_string());
        labels.insert(key.clone(), (top, best.collect::<Vec<_>>().join(" ")));
    }
    labels[&key].0
}

fn cells(row: &Row, rows: usize, columns: &str) -> String {
    let names =
        (1..=rows).flat_map(|row| columns.chars().map(move |column| format!("{column}{row}")));
    names.map(|name| row[&name].to_owned()).collect()
}

#[test]
fn all_of_tic_tac_toe_has_the_labels_of_a_naive_minimax() {
    let mut labels = Labels::new();
    label(&mut Board::new(rules("3x3")), &mut labels);
    let rows = Lab::new().rows("dataset --game 3x3 --all");
    assert_eq!(rows.len(), 4520);
    for row in rows {
        let key = cells(&row, 3, "abc");
        let (score, best) = labels.remove(&key).expect("each position comes once");
        let outcome = ["loss", "draw", "win"][(score.signum() + 1) as usize];
        let mover = if key.matches('0').count() % 2 == 1 { "x" } else { "o" };
        let found = ["to_move", "outcome", "score", "best"].map(|name| &row[name]);
        assert_eq!(found, [mover, outcome, &score.to_string(), &best], "{row:?}");
    }
    assert!(labels.is_empty());
}

#[test]
fn one_of_each_symmetric_set_gives_the_published_counts() {
    let lab = Lab::new();
    // Tic-tac-toe has 765 positions up to symmetry, of which 138 are over.
    assert_eq!(lab.rows("dataset --all --unique").len(), 765 - 138);
    // Under gravity only left and right change places.
    assert_eq!(lab.rows("dataset --game 4x4:gravity --all --unique --plies 2").len(), 8);
    assert_eq!(lab.rows("dataset --all --plies 2..3").len(), 72 + 252);
}

#[test]
fn a_sample_is_distinct_even_over_the_plies_and_the_same_on_any_threads() {
    let (lab, line) =
        (Lab::new(), "dataset --game 6x7 --sample 200 --plies 26..35 --unique --seed 1");
    let [one, many] =
        [1, 4].map(|threads| lab.ok(&format!("{line} --format csv --threads {threads}")).stdout);
    assert_eq!(one, many);
    assert!(one.starts_with("position,to_move,outcome,score,best,a1,b1,"));
    let rows = lab.rows(line);
    let boards: HashSet<_> = rows
        .iter()
        .flat_map(|row| ["abcdefg", "gfedcba"].map(|order| cells(row, 6, order)))
        .collect();
    assert_eq!(boards.len(), 400);
    for ply in 26..=35 {
        assert_eq!(rows.iter().filter(|row| row["position"].split(' ').count() == ply).count(), 20);
    }
}

#[test]
fn on_a_large_board_few_positions_are_won_in_one_move() {
    let rows = Lab::new().rows("dataset --game 10x10:k=5:free --sample 12 --plies 90..92 --seed 1");
    let is_won_at_once = |row: &&Row| {
        row.number("score") as i32 == (101 - row["position"].split(' ').count() as i32) / 2
    };
    assert!(rows.len() == 12 && rows.iter().filter(is_won_at_once).count() < 6, "{rows:?}");
}

#[test]
fn other_commands_read_its_rows() {
    let lab = Lab::new();
    for format in ["csv", "csv --decimal-comma", "json"] {
        let rows = lab.ok(&format!("dataset --sample 40 --seed 1 --format {format}")).stdout;
        fs::write(lab.path("rows"), rows).unwrap();
        let solved = lab.rows("solve --positions rows");
        assert_eq!((solved.len(), &solved[0]["position"]), (40, ""));
        assert_eq!(column(&solved, "score"), column(&solved, "label"));
        assert_eq!(lab.rows("eval --eval standard --positions rows").len(), 40);
        assert_eq!(lab.rows("grade --agents random --positions rows")[0].count("positions"), 40);
    }
}

#[test]
fn a_sample_larger_than_the_board_allows_gives_every_position_and_says_so() {
    let ran = Lab::new().ok("dataset --sample 1000000 --plies 0..3 --format csv");
    assert_eq!(ran.stdout.lines().count(), 1 + 1 + 9 + 72 + 252);
    assert!(ran.stderr.contains("only 334 distinct positions"), "{}", ran.stderr);
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    for (flags, cause) in [
        ("", "--sample"),
        ("--all --sample 5", "cannot be used with"),
        ("--sample 0", "it runs from 1"),
        ("--sample 5 --plies 3..9", "within `0..8`"),
        ("--game 6x7 --all", "`--sample 100000`"),
        ("--game 19x19 --all", "too large to list"),
        ("--game gomoku --sample 5 --plies 10..20", "`--plies 200..224`"),
        ("--game 3x3:k=2 --all --plies 8", "lower `--plies`"),
    ] {
        let said = Lab::new().refused(&format!("dataset {flags}"));
        assert!(said.contains(cause), "{flags}: {said}");
    }
}

#[test]
fn a_board_whose_games_end_too_early_is_refused_with_advice_that_works() {
    let lab = Lab::new();
    assert!(lab.refused("dataset --game 19x19:k=3 --sample 3 --seed 1").contains("smaller board"));
    let line = "dataset --game 4x4:k=2 --sample 3 --seed 1";
    let said = lab.refused(&format!("{line} --plies 14..15"));
    assert_eq!(lab.rows(&format!("{line} {}", said.split('`').nth(1).unwrap())).len(), 3);
}
