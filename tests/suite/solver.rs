//! Exact values: `Solver`, `solve`, `perfect` and balanced openings.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use ttt_lab::{Dice, Game, Outcome, Side, Solver};

use crate::naive::{Board, to_move};
use crate::positions::for_games;
use crate::refusals::assert_refused;
use crate::support::{Lab, Row, agent, column, figure, game, reference, rules};

/// The score of every position that follows, by exhaustive minimax on the naive board.
pub struct Oracle(HashMap<Vec<Option<Side>>, (i32, Game)>);

impl Oracle {
    fn score(&mut self, board: &mut Board) -> i32 {
        let key: Vec<_> = crate::naive::cells(board.rules).map(|cell| board.stone(cell)).collect();
        if let Some((score, _)) = self.0.get(&key) {
            return *score;
        }
        let score = match board.outcome() {
            Some(Outcome::Draw) => 0,
            Some(Outcome::Win(side)) if side == board.to_move() => {
                (board.empty_cells() as i32 + 2) / 2
            }
            Some(Outcome::Win(_)) => -(board.empty_cells() as i32 + 2) / 2,
            None => {
                let moves = board.legal_moves().into_iter();
                moves.map(|cell| -board.trying(cell, |next| self.score(next))).max().unwrap()
            }
        };
        self.0.insert(key, (score, board.game()));
        score
    }

    /// Holds a solver with a table of `bytes` to every position that follows `board`.
    pub fn check(mut board: Board, bytes: u64) -> usize {
        let mut oracle = Self(HashMap::new());
        oracle.score(&mut board);
        let solver = Solver::with_table(board.rules, bytes).unwrap();
        let mut positions: Vec<_> = oracle.0.into_values().collect();
        // The earliest first, so that they are searched and not read from their children's entries.
        positions.sort_by_cached_key(|(_, game)| (game.moves().len(), game.to_string()));
        for (score, game) in &positions {
            assert_eq!(solver.solve(game).unwrap().score(), *score, "{game:?}");
        }
        positions.len()
    }
}

#[test]
fn the_solver_equals_exhaustive_minimax_on_every_position_of_small_boards() {
    assert_eq!(Oracle::check(Board::new(rules("3x3")), 1 << 20), 5478);
    assert_eq!(Oracle::check(Board::new(rules("3x4:k=3:free")), 1 << 20), 111_973);
    assert_eq!(Oracle::check(Board::new(rules("4x4:gravity")), 1 << 10), 161_029);
    for board in ["3x4:k=3:gravity", "3x5:k=3:gravity", "5x3:k=3:gravity", "1x8:k=3:gravity"] {
        Oracle::check(Board::new(rules(board)), 1 << 16);
    }
}

#[test]
fn the_solver_equals_exhaustive_minimax_near_the_end_on_every_shape() {
    for_games(2, |mut board, dice| {
        let affordable = if board.rules.gravity() && board.rules.columns() < 8 { 10 } else { 6 };
        if board.empty_cells() < affordable {
            while board.empty_cells() < affordable && !board.moves.is_empty() {
                board.undo();
            }
            Oracle::check(board, [1 << 10, 1 << 24][dice.below(2)]);
        }
    });
}

#[test]
fn the_best_moves_are_those_that_keep_the_exhaustive_score() {
    let (mut oracle, solver) = (Oracle(HashMap::new()), Solver::new(rules("3x3")).unwrap());
    let mut waiting = vec![Board::new(rules("3x3"))];
    while let Some(mut board) = waiting.pop() {
        let (score, mut best) = (oracle.score(&mut board), board.legal_moves());
        best.retain(|&cell| board.trying(cell, |next| oracle.score(next)) == -score);
        let expected: Vec<_> = best.into_iter().map(to_move).collect();
        assert_eq!(solver.best_moves(&board.game()).unwrap(), expected, "{board:?}");
        let some = board.legal_moves().into_iter().step_by(3);
        waiting.extend(some.map(|cell| board.trying(cell, |next| next.clone())));
    }
    assert!(solver.best_moves(&game("6x7", "")).is_err());
}

#[test]
fn a_solution_ends_when_and_how_it_says_under_perfect_play() {
    for board in ["3x4:k=3:free", "3x3", "4x5:k=3:gravity", "5x5:gravity"] {
        let (solver, mut dice) = (Solver::new(rules(board)).unwrap(), Dice::new(1));
        let mut perfect = crate::support::agent("perfect", rules(board));
        for opening in 0..5 {
            let mut game = game(board, "");
            for _ in 0..opening {
                game.play(game.legal_moves()[dice.below(game.legal_moves().len())]).unwrap();
            }
            let solution = solver.solve(&game).unwrap();
            while game.outcome().is_none() {
                game.play(perfect.choose(&game, &mut dice).cell().unwrap()).unwrap();
            }
            assert_eq!(
                (game.outcome(), game.moves().len()),
                (Some(solution.outcome()), opening + solution.plies())
            );
        }
    }
}

fn assert_published_values(wanted: impl Fn(usize) -> bool) {
    let cells = |row: &Row| rules(&row["game"]).rows() * rules(&row["game"]).columns();
    for expected in reference("values.csv").iter().filter(|row| wanted(cells(row))) {
        let found = &Lab::new()
            .rows(&format!("solve --game {} --book off --table 1G", &expected["game"]))[0];
        assert_eq!(&found["outcome"], &expected["outcome"], "{expected:?}");
        assert!(["", &found["plies"]].contains(&&expected["plies"]), "{expected:?} {found:?}");
    }
}

#[test]
fn small_boards_have_their_published_values() {
    assert_published_values(|cells| cells <= 30);
}

#[test]
#[ignore = "slow: it solves Connect Four with no book"]
fn larger_boards_have_their_published_values() {
    assert_published_values(|cells| cells > 30);
}

#[test]
fn wide_free_boards_are_drawn_within_few_nodes() {
    for position in ["6x6:k=5", "7x7:k=5 --moves 'd4 e5'", "6x7:k=5:free"] {
        let row = &Lab::new().rows(&format!("solve --game {position} --nodes 300000"))[0];
        assert_eq!(&row["outcome"], "draw", "{position}");
    }
}

/// Hsu, Ko, Chen, Wei, Hsueh and Wu (2020) proved the draw.
#[test]
#[ignore = "slow"]
fn seven_by_seven_with_five_in_a_row_is_a_draw() {
    let row = &Lab::new().rows("solve --game 7x7:k=5 --weak --nodes 3000000")[0];
    assert_eq!(&row["outcome"], "draw");
}

#[test]
fn the_book_gives_the_published_scores_of_the_first_moves() {
    let rows = Lab::new().rows("solve --game 6x7 --all-moves --nodes 1000");
    assert_eq!(column(&rows, "score").join(" "), figure("6x7", "first_move_scores_pons"));
    assert_eq!([&rows[3]["move"], &rows[3]["outcome"], &rows[3]["plies"]], ["d1", "win", "41"]);
}

#[test]
#[ignore = "slow: it solves early positions with no book"]
fn a_sample_of_the_book_is_what_the_solver_finds() {
    let (lab, mut dice) = (Lab::new(), Dice::new(1));
    let mut opening = || (0..4).map(|_| (1 + dice.below(7)).to_string()).collect::<String>();
    fs::write(lab.path("sample.txt"), [(); 8].map(|()| opening()).join("\n")).unwrap();
    let from_book = lab.rows("solve --game 6x7 --positions sample.txt --nodes 1000");
    let solved = lab.rows("solve --game 6x7 --positions sample.txt --book off --table 1G");
    assert_eq!(column(&from_book, "score"), column(&solved, "score"));
}

#[test]
fn every_move_gets_its_value_and_distance() {
    let rows = Lab::new().rows("solve --board XX./OO./... --all-moves");
    let told: Vec<String> = rows
        .iter()
        .map(|row| [&row["move"], &row["outcome"], &row["score"], &row["plies"]].join(" "))
        .collect();
    assert_eq!(told, ["c3 win 3 1", "c2 draw 0 5", "a1 loss -2 2", "b1 loss -2 2", "c1 loss -2 2"]);
    let weak = &Lab::new().rows("solve --moves 'b2 b1' --weak")[0];
    assert_eq!([&weak["move"], &weak["outcome"], &weak["score"]], ["", "win", ""]);
}

#[test]
fn threads_that_share_one_position_find_the_same_score() {
    let mut dice = Dice::new(4);
    for (board, plies) in
        [("6x7", 14), ("5x5:gravity", 2), ("8x8:gravity", 42), ("5x5:k=4", 5), ("4x4", 1)]
    {
        for _ in 0..6 {
            let (mut game, mut player) = (game(board, ""), agent("ab:2:eval=zero", rules(board)));
            while game.moves().len() < plies && game.outcome().is_none() {
                game.play(player.choose(&game, &mut dice).cell().unwrap()).unwrap();
            }
            let scores = [1, 2, 5].map(|threads| {
                let line = format!(
                    "solve --game {board} --board {game} --book off --table 1M --threads {threads}"
                );
                Lab::new().rows(&line)[0]["score"].to_owned()
            });
            assert!(
                scores.iter().all(|score| !score.is_empty() && *score == scores[0]),
                "{game}: {scores:?}"
            );
        }
    }
}

#[test]
fn a_limit_gives_unknown_and_never_a_guess() {
    for flags in ["--game 6x7 --book off --nodes 5000", "--game gomoku --timeout 50ms"] {
        let row = &Lab::new().rows(&format!("solve {flags}"))[0];
        assert_eq!(
            [&row["outcome"], &row["score"], &row["plies"], &row["status"]],
            ["", "", "", "unknown"]
        );
    }
    assert_refused("solve --table 9000G", &["--table"]);
}

#[test]
fn perfect_plays_the_moves_of_a_full_search_and_counts_no_nodes() {
    let [perfect, searched] = ["perfect", "ab:9"].map(|agent| {
        Lab::with_run(&format!("--agents {agent},random --games 300 --seed 1")).csv("run/games.csv")
    });
    assert_eq!(column(&perfect, "moves"), column(&searched, "moves"));
    assert_eq!([&perfect[0]["x_nodes"], &perfect[0]["o_nodes"]], ["", "0"]);
    assert_refused("tournament --game gomoku --agents perfect,random", &["too large", "ab:nodes"]);
}

#[test]
fn perfect_repeats_on_any_number_of_threads() {
    let lab = Lab::new();
    for threads in [1, 4] {
        lab.ok(&format!("tournament --game 4x5:gravity --agents perfect:noise=0.2,ab:2 --games 100 --seed 1 --log-moves --threads {threads} --out {threads}"));
    }
    lab.assert_same_files("1", "4");
}

#[test]
fn balanced_openings_are_the_drawn_ones() {
    let lab = Lab::with_run("--agents random,random --openings 2 --balanced --games 2000 --seed 1");
    let kept = lab.manifest("run")["openings"].as_array().unwrap().clone();
    let mut board = Board::new(rules("3x3"));
    let mut drawn = Vec::new();
    for first in board.legal_moves() {
        board.trying(first, |board| {
            for second in board.legal_moves() {
                if board.trying(second, |board| Oracle(HashMap::new()).score(board)) == 0 {
                    drawn.push(toml::Value::from(format!(
                        "{} {}",
                        to_move(first),
                        to_move(second)
                    )));
                }
            }
        });
    }
    assert!(kept.len() == drawn.len() && drawn.iter().all(|opening| kept.contains(opening)));

    let lab = Lab::with_run(
        "--game 9x9 --agents random,random --openings 4 --balanced --games 2 --seed 1",
    );
    assert!((20..40).contains(&lab.manifest("run")["openings"].as_array().unwrap().len()));
    assert_refused("tournament --agents random,random --openings 0 --balanced", &["--openings"]);
}

/// Solves a seeded sample of a labelled file, and returns the rows.
fn solve_labelled(file: &str, (usual, full): (usize, usize), flags: &str) -> Vec<Row> {
    let folder = std::env::var_os("TTT_LAB_DATA").expect("TTT_LAB_DATA names the data folder");
    let text = fs::read_to_string(Path::new(&folder).join(file)).unwrap();
    let (mut lines, mut dice): (Vec<&str>, _) = (text.lines().collect(), Dice::new(1));
    let count = if std::env::var_os("TTT_LAB_FULL").is_some() { full } else { usual };
    let sample: Vec<&str> =
        (0..count).map(|_| lines.swap_remove(dice.below(lines.len()))).collect();
    let lab = Lab::new();
    fs::write(lab.path("sample.txt"), sample.join("\n")).unwrap();
    let rows =
        lab.rows(&format!("solve --game 6x7 --positions sample.txt --book off --table 2G {flags}"));
    assert_eq!(rows.len(), count);
    rows
}

#[test]
#[ignore = "reads $TTT_LAB_DATA/pons"]
fn on_outside_data_the_scores_are_those_of_pascal_pons() {
    for (set, usual) in [
        ("L3_R1", 1000),
        ("L2_R1", 1000),
        ("L2_R2", 1000),
        ("L1_R1", 1000),
        ("L1_R2", 100),
        ("L1_R3", 20),
    ] {
        let rows = solve_labelled(&format!("pons/Test_{set}"), (usual, 1000), "");
        assert_eq!(column(&rows, "score"), column(&rows, "label"), "{set}");
    }
}

#[test]
#[ignore = "reads $TTT_LAB_DATA/uci/connect-4.data"]
fn on_outside_data_the_outcomes_are_those_of_john_tromp() {
    let rows = solve_labelled("uci/connect-4.data", (100, 1000), "--weak");
    assert_eq!(column(&rows, "outcome"), column(&rows, "label"));
}
