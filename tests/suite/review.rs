//! `review`, and the same verdicts in `replay` and `play`.

use std::collections::HashMap;
use std::fs;

use ttt_lab::{Context, Dice, ErrorKind, Job, MoveVerdict, Review};

use crate::naive::{self, Board, Value};
use crate::support::{Lab, Ran, Row, assert_near, column, game, rules};

/// O's b1 loses, and X never lets go.
const LOST_AT_TWO: &str = "a1 b1 b2 c3 a3 a2 c1";
const LOSING_MOVE: &str =
    "The losing move is move 2, b1 by O: it turned a draw into a loss. Better: b2.";

#[test]
fn every_move_of_100_random_games_agrees_with_solve() {
    assert_agrees_with_solve("4x4:gravity", 100);
}

#[test]
#[ignore = "slow: it solves early positions of Connect Four"]
fn every_move_of_random_games_of_connect_four_agrees_with_solve() {
    assert_agrees_with_solve("6x7", 3);
}

fn assert_agrees_with_solve(board: &str, games: u64) {
    let lab =
        Lab::with_run(&format!("--game {board} --agents random,random --games {games} --seed 1"));
    let rows = lab.rows("review run");
    let plies: u64 = lab.csv("run/games.csv").iter().map(|game| game.count("plies")).sum();
    assert_eq!(rows.len() as u64, plies);
    let listed = rows.iter().enumerate().map(|(at, row)| format!("{},{at}\n", &row["position"]));
    fs::write(lab.path("p.csv"), format!("position,label\n{}", listed.collect::<String>()))
        .unwrap();
    let solved = lab.rows(&format!("solve --game {board} --all-moves --positions p.csv"));
    let positions = solved.chunk_by(|one, other| one["label"] == other["label"]);
    assert_eq!(positions.clone().count(), rows.len());
    for (row, moves) in rows.iter().zip(positions) {
        let top = moves.iter().max_by_key(|of| of.number("score") as i32).unwrap();
        let played = moves.iter().find(|of| of["move"] == row["move"]).unwrap();
        let best: Vec<Row> =
            moves.iter().filter(|of| of["score"] == top["score"]).cloned().collect();
        let verdict = match ["score", "outcome"].map(|name| played[name] == top[name]) {
            [true, _] => "best",
            [_, true] => "keeps",
            _ => "blunder",
        };
        assert_eq!([&row["verdict"], &row["best"]], [verdict, &column(&best, "move").join(" ")]);
        assert_eq!([&row["score"], &row["score_after"]], [&top["score"], &played["score"]]);
        assert_eq!([&row["outcome"], &row["outcome_after"]], [&top["outcome"], &played["outcome"]]);
    }
}

#[test]
fn verdicts_and_the_losing_move_are_those_of_a_naive_minimax() {
    let (mut dice, mut known) = (Dice::new(1), HashMap::new());
    let mut seen = Vec::new();
    for _ in 0..30 {
        let mut board = Board::new(rules("3x3:k=3:gravity"));
        let (mut expected, mut last_slips) = (Vec::new(), [None; 2]);
        while board.outcome().is_none() {
            let values: &Vec<_> = known
                .entry(board.game())
                .or_insert_with(|| naive::every_move(&board, 9, &|_, _| 0.0));
            let (cell, value) = values[dice.below(values.len())];
            let top =
                values.iter().map(|of| of.1).reduce(|a, b| if b > a { b } else { a }).unwrap();
            let is_alike = std::mem::discriminant(&value) == std::mem::discriminant(&top);
            expected.push(match value {
                _ if value == top => MoveVerdict::Best,
                _ if is_alike => MoveVerdict::Keeps,
                _ => MoveVerdict::Blunder,
            });
            if !is_alike && matches!(value, Value::Loss(_)) {
                last_slips[board.to_move() as usize] = Some(expected.len());
            }
            board.play(cell);
        }
        let rows = Review::of_game(&board.game()).rows(&Context::new().threads(1)).unwrap();
        assert_eq!(rows.iter().map(|row| row.verdict()).collect::<Vec<_>>(), expected, "{board:?}");
        let is_won = board.outcome() != Some(ttt_lab::Outcome::Draw);
        let fatal = last_slips[board.to_move() as usize].filter(|_| is_won);
        assert_eq!(
            rows.iter().find(|row| row.lost_the_game()).map(|row| row.ply()),
            fatal,
            "{board:?}"
        );
        seen.extend(expected);
    }
    assert!(
        [MoveVerdict::Keeps, MoveVerdict::Blunder].iter().all(|verdict| seen.contains(verdict))
    );
}

#[test]
fn the_counts_are_those_of_the_rows_without_the_openings() {
    let lab = Lab::with_run("--agents perfect,random --games 40 --openings 2 --seed 1");
    let [one, many] =
        [1, 4].map(|threads| lab.ok(&format!("review run --format csv --threads {threads}")));
    assert_eq!(one.stdout, many.stdout);
    assert!(one.stdout.starts_with("game,ply,agent,move,verdict,best,"));
    let (openings, chosen): (Vec<_>, Vec<_>) =
        lab.rows("review run").into_iter().partition(|row| row.count("ply") <= 2);
    assert!(openings.iter().all(|row| row["agent"].is_empty() && row.count("opening") == 1));
    assert!(column(&openings, "verdict").contains(&"blunder"));
    for by in ["agent", "ply"] {
        let counts = lab.rows(&format!("review run --by {by}"));
        assert_eq!(
            counts.iter().map(|count| count.count("moves")).sum::<u64>(),
            chosen.len() as u64
        );
        for count in counts {
            let own = || chosen.iter().filter(|row| row[by] == count[by]);
            let with =
                |name: &str, value: &str| own().filter(|row| &row[name] == value).count() as u64;
            let expected =
                [with("verdict", "best"), with("verdict", "blunder"), with("lost_game", "1")];
            assert_eq!(["best", "blunders", "lost_games"].map(|name| count.count(name)), expected);
            let [low, rate, high] =
                ["low", "rate", "high"].map(|end| count.number(&format!("blunder_{end}")));
            assert_near(rate, expected[1] as f64 / own().count() as f64, 1e-6);
            assert!(low <= rate && rate <= high, "{count:?}");
            if &count[by] == "perfect" {
                // Wilson's interval for none in n ends at z² / (n + z²).
                assert_near(high, 3.8415 / (count.number("moves") + 3.8415), 1e-4);
                assert_eq!(count["best"], count["moves"]);
            }
        }
    }
    let shown = lab.ok("review run").stdout;
    assert!(shown.contains("\nAgent ") && shown.contains("\nPly "), "{shown}");
}

#[test]
fn review_replay_and_play_name_the_losing_move_and_the_better_one() {
    let lab = Lab::with_run("--agents random:name=a,random:name=b --games 2");
    assert!(lab.ok(&format!("review --moves '{LOST_AT_TWO}'")).stdout.contains(LOSING_MOVE));
    assert!(lab.ok("review --moves 'b2 a1'").stdout.contains("No move lost the game."));

    let header = lab.read("run/games.csv").lines().next().unwrap().to_owned();
    let won = format!("1,1,3x3:k=3:free,a,b,x,a,line,7,0,0,0,{LOST_AT_TWO}");
    // b has a won game, and then runs out of time.
    let forfeited = "2,2,3x3:k=3:free,b,a,o,a,timeout,2,0,0,0,a1 b1";
    fs::write(lab.path("run/games.csv"), format!("{header}\n{won}\n{forfeited}\n")).unwrap();
    for command in ["review run --number 1", "replay run --review"] {
        assert!(lab.ok(command).stdout.contains(&LOSING_MOVE.replace("O:", "O (b):")), "{command}");
    }
    assert_eq!(
        column(&lab.rows("replay run --review"), "verdict")[..3],
        ["best", "blunder", "best"]
    );
    assert_eq!(column(&lab.rows("review run --number 2"), "lost_game"), ["0", "0"]);
    assert!(lab.ok("review run --number 2").stdout.contains("the game: X forfeited it."));

    // O starts the second game.
    let moves = LOST_AT_TWO.replace(' ', "\n");
    fs::write(lab.path("typed"), format!("review\n{moves}\nreview\ny\n{moves}\nreview\nn\n"))
        .unwrap();
    for (command, times) in [("play", 1), ("play --review", 2)] {
        let shown =
            Ran::of(lab.command(command).stdin(fs::File::open(lab.path("typed")).unwrap())).stdout;
        for sentence in [LOSING_MOVE, &LOSING_MOVE.replace("O:", "X:")] {
            assert_eq!(shown.matches(sentence).count(), times, "{shown}");
        }
    }
}

#[test]
fn beyond_the_solver_a_judge_gives_estimates_that_say_so() {
    // O lets three in a row grow into an open four.
    let line = "review --game 7x7 --moves 'c4 a1 d4 a7 e4 g1 f4 b4 g4'";
    let lab = Lab::new();
    let ran = lab.ok(&format!("{line} --judge ab:4:near=1"));
    assert!(ran.stdout.contains("by the judge's estimate, is move 6, g1 by O"), "{ran:?}");
    assert!(ran.stderr.contains("estimates by ab:4:near=1"), "{ran:?}");
    let rows = lab.rows(&format!("{line} --judge ab:1"));
    assert_eq!(column(&rows, "basis"), [&["estimate"; 7][..], &["exact"; 2]].concat());
    assert!(lab.refused(&format!("{line} --judge random")).contains("cannot judge"));
}

#[test]
fn a_small_board_that_would_take_the_solver_very_long_gets_the_usual_judge() {
    let said = Lab::new().ok("review --game 5x8:gravity --moves 4").stderr;
    assert!(said.contains("an estimate by strong:nodes=") && said.contains("at ply 11"), "{said}");
}

#[test]
fn the_judges_last_move_gets_no_blame_for_a_game_that_was_already_lost() {
    // The solver takes over just after O's c3, which is as good as any.
    let line = format!("review --moves '{LOST_AT_TWO}' --judge ab:1 --solve-from 5");
    let lab = Lab::new();
    assert!(!column(&lab.rows(&line), "verdict").contains(&"blunder"));
    assert!(lab.ok(&line).stdout.contains("O was lost by move 6, but the judge cannot tell"));
}

#[test]
fn a_judge_that_sees_to_the_end_agrees_with_the_solver() {
    let lab = Lab::with_run("--agents random,random --games 30 --seed 1");
    let [solved, judged] =
        ["", "--judge ab:9 --solve-from 10"].map(|flags| lab.rows(&format!("review run {flags}")));
    for name in ["verdict", "best", "outcome_after", "lost_game"] {
        assert_eq!(column(&solved, name), column(&judged, name));
    }
    assert_eq!([&solved[0]["basis"], &judged[0]["basis"]], ["exact", "estimate"]);
}

#[test]
fn a_run_of_the_first_release_is_reviewed_even_after_a_spreadsheet_saved_it() {
    let lab = Lab::new();
    lab.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/whole"), "run");
    let line = "review run --judge ab:2 --solve-from 30";
    let clean = lab.rows(line);
    assert_eq!(clean.last().unwrap()["game"], lab.csv("run/games.csv").last().unwrap()["game"]);
    let saved = lab.read("run/games.csv").replace(',', ";").replace('\n', "\r\n");
    fs::write(lab.path("run/games.csv"), format!("\u{feff}{saved}")).unwrap();
    assert_eq!(lab.rows(line), clean);
}

#[test]
fn bad_requests_name_their_cause_and_a_review_can_be_cancelled() {
    let lab = Lab::with_run("--agents random,random --games 2");
    for (flags, cause) in [
        ("", "--moves"),
        ("run --number 3", "there is no game 3"),
        ("run --game 6x7", "the run is of 3x3"),
        ("run --moves a1", "cannot be used with"),
        ("--moves a1 --number 1", "cannot be used with"),
        ("--moves ''", "no move to review"),
        ("--moves 'a1 a1'", "a1 is taken"),
        ("run --judge ab:1..2", "`--judge` is given 2 agents"),
    ] {
        assert!(lab.refused(&format!("review {flags}")).contains(cause), "{flags}");
    }
    let context = Context::new();
    context.cancel();
    let endless = Review::of_game(&game("8x8:gravity", "4")).solve_from(1).rows(&context);
    assert_eq!(endless.unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn the_advice_for_a_long_review_is_spelled_as_flags() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let lab = Lab::with_run("--game 6x7 --agents random,random --games 500 --seed 1");
    let mut command = lab.command("review run --threads 1 --table 1M");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let advice = BufReader::new(child.stderr.take().unwrap()).lines().nth(1);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(advice.unwrap().unwrap().ends_with("`--judge ab:10` and `--solve-from 15`"));
}
