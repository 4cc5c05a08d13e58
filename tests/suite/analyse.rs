//! `analyse`: moves, values, expected lines and nodes.

use ttt_lab::{Game, Outcome};

use crate::naive::{self, Board, to_cell};
use crate::support::{Lab, column, game, rules};

#[test]
fn node_counts_are_the_textbook_ones() {
    let lab = Lab::new();
    let rows = lab.rows("analyse --game 6x7 --agents minimax:1..4");
    assert_eq!(column(&rows, "nodes"), ["8", "57", "400", "2801"]);
    let rows = lab.rows("analyse --agents minimax:9,ab:9:order=off:tt=off:ties=first");
    assert_eq!(column(&rows, "nodes"), ["549946", "20866"]);
    assert_eq!(["value", "outcome", "plies"].map(|name| &rows[1][name]), ["0", "draw", "9"]);
}

#[test]
fn a_win_is_never_put_off() {
    for (moves, win) in [("31525744", "f1"), ("214757", "c1")] {
        let agents = "heuristic,minimax:1..4,ab:1..8,ab:nodes=1,ab:ms=50";
        for row in Lab::new().rows(&format!("analyse --game 6x7 --moves {moves} --agents {agents}"))
        {
            let found = ["move", "value", "outcome", "plies", "line"].map(|name| &row[name]);
            assert_eq!(found, [win, "", "win", "1", win], "{row:?}");
        }
    }
}

#[test]
fn a_pruned_bound_is_not_taken_for_a_tie() {
    let ran = Lab::new().ok("analyse --board ..O/.X./.X. --agents ab:9 --format csv");
    assert!(ran.stdout.contains("\n..O/.X./.X.,ab:9,b3,"), "{ran:?}");
    assert_eq!(ran.stderr, "", "with one best move the seed cannot matter");
}

#[test]
fn every_move_is_valued_for_the_side_to_move() {
    for agent in ["minimax:2", "ab:2"] {
        let rows = Lab::new().rows(&format!("analyse --agents {agent}:eval=nilsson --all-moves"));
        assert_eq!(column(&rows, "move").join(" "), "a3 b3 c3 a2 b2 c2 a1 b1 c1");
        assert_eq!(column(&rows, "value").join(" "), "-1 -2 -1 -2 1 -2 -1 -2 -1");
        assert!(rows.iter().all(|row| row["nodes"] == rows[0]["nodes"]));
    }
}

#[test]
fn a_defined_evaluation_is_taken_from_the_side_to_move() {
    let line = "analyse --game 6x7 --define mine=cells --agents minimax:4:eval=mine --all-moves";
    assert_eq!(column(&Lab::new().rows(line), "value").join(" "), "-7 -6 -5 -3 -5 -6 -7");
}

#[test]
fn the_expected_line_ends_in_the_reported_value() {
    for (board, moves) in [("3x3", "b2 a2"), ("3x3", "b2"), ("6x7", "44536"), ("4x4:k=3", "a1")] {
        let agents = "minimax:3:eval=nilsson,ab:1..8:eval=nilsson,ab:nodes=900:eval=nilsson";
        let line =
            format!("analyse --game {board} --moves '{moves}' --agents {agents} --all-moves");
        let start = game(board, moves);
        for row in Lab::new().rows(&line) {
            let mut end = Board::new(rules(board));
            let played = Game::from_moves(rules(board), &format!("{moves} {}", &row["line"]));
            played.unwrap().moves().iter().for_each(|&cell| end.play(to_cell(cell)));
            let (me, plies) = (start.to_move(), (end.moves.len() - start.moves().len()) as u64);
            let outcome = match end.outcome() {
                Some(Outcome::Win(side)) => ["loss", "win"][usize::from(side == me)],
                Some(Outcome::Draw) => "draw",
                None => {
                    assert_eq!(row.number("value"), naive::nilsson(&end, me), "{row:?}");
                    ""
                }
            };
            assert_eq!(&row["outcome"], outcome, "{row:?}");
            assert_eq!(row.count(if outcome.is_empty() { "depth" } else { "plies" }), plies);
        }
    }
}

#[test]
fn a_finished_game_has_no_move_and_random_has_no_value() {
    let lab = Lab::new();
    let rows = lab.rows("analyse --board XXX/OO-/--- --agents ab:2,random");
    for row in rows {
        assert_eq!(["move", "outcome", "plies"].map(|name| &row[name]), ["", "loss", "0"]);
    }
    assert!(lab.ok("analyse --board XXX/OO./... --agents ab:2").stdout.contains("X has won"));
    let rows = lab.rows("analyse --board XOX/XOO/OX. --agents random --all-moves");
    assert_eq!((column(&rows, "move"), column(&rows, "value")), (vec!["c1"], vec![""]));
}

#[test]
fn the_table_states_the_rules_and_draws_one_position() {
    let table = Lab::new().ok("analyse --board --O/-X-/-X- --agents ab:9").stdout;
    assert!(table.starts_with("Rules: "), "{table}");
    assert!(table.contains("3  - - O\n2  - X -\n1  - X -\n   a b c\n\nO to move"), "{table}");
}

#[test]
fn the_seed_decides_and_the_threads_do_not() {
    let lab = Lab::new();
    std::fs::write(lab.path("p.txt"), "b2\na1\n".repeat(20)).unwrap();
    let line = "analyse --positions p.txt --agents random,ab:4,ab:nodes=99:noise=0.5 --format csv";
    let run = |flags| lab.ok(&format!("{line} {flags}"));
    let first = run("--seed 1 --threads 1");
    assert!(first.stderr.contains("--seed 1"));
    assert_eq!(first.stdout, run("--seed 1 --threads 5").stdout);
    assert_ne!(first.stdout, run("--seed 2").stdout);
}

#[test]
fn a_spec_in_another_style_gets_ours() {
    for (typed, fix) in [
        ("ab:depth=6", "`ab:6`"),
        ("alphabeta:4", "`ab:4`"),
        ("ab:1-4", "`ab:1..4`"),
        ("ab:nodes=0", "from 1"),
        ("ab:2:near=1 --game 6x7", "without gravity"),
        ("ab:2 --moves a1 --board X../.../...", "cannot be used with"),
    ] {
        let ran = Lab::new().run(&format!("analyse --agents {typed}"));
        assert!(ran.status == Some(2) && ran.stderr.contains(fix), "{ran:?}");
    }
}
