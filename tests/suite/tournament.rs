//! The schedule, and results that can be worked out again from `games.csv`.

use std::collections::BTreeSet;

use ttt_lab::{Outcome, Side};

use crate::naive::Board;
use crate::support::{Lab, Row, assert_near, column, rules};

const FIELD: [&str; 4] = ["ab:2:noise=0.3", "random", "heuristic", "minimax:2:noise=0.5"];

/// Files hold six decimals.
const ROUNDING: f64 = 1e-6;

fn round_robin() -> Lab {
    Lab::with_run(&format!("--agents {} --games 101 --seed 5 --log-moves", FIELD.join(",")))
}

#[test]
fn sides_alternate_and_an_odd_game_is_a_pair_of_its_own() {
    let lab =
        Lab::with_run("--agents random:name=a,random:name=b,random:name=c --games 3 --seed 1");
    let games = lab.csv("run/games.csv");
    assert_eq!(column(&games, "game").concat(), "123456789");
    assert_eq!(column(&games, "pair").concat(), "112334556");
    assert_eq!(column(&games, "x_agent").concat(), "abaacabcb");
    assert_eq!(column(&games, "o_agent").concat(), "babcaccbc");
    let summary = lab.csv("run/summary.csv");
    assert_eq!(column(&summary, "agent").concat(), "abacbc");
    assert_eq!(column(&summary, "opponent").concat(), "bacacb");
}

#[test]
fn fixed_sides_keep_the_first_listed_agent_as_x() {
    let lab = Lab::with_run("--agents random,heuristic --games 4 --sides fixed --seed 1");
    assert_eq!(column(&lab.csv("run/games.csv"), "x_agent"), ["random"; 4]);
}

#[test]
fn ranges_expand_and_a_repeated_name_is_numbered() {
    let agents = "ab:1..2:tt=off,random,random,random:name=(lucky, one)";
    let manifest =
        Lab::with_run(&format!("--agents '{agents}' --games 1 --seed 1")).manifest("run");
    let names = manifest["agents"].as_array().unwrap().iter().map(|agent| agent["name"].as_str());
    let expected = ["ab:1:tt=off", "ab:2:tt=off", "random", "random#2", "lucky, one"];
    assert_eq!(names.flatten().collect::<Vec<_>>(), expected);
}

#[test]
fn every_logged_game_replays_on_the_naive_board_to_its_result() {
    for board in ["3x3", "6x7", "7x7", "19x19", "1x9:k=2:free", "12x1:gravity"] {
        let flags =
            format!("--agents heuristic:noise=0.5,random --game {board} --games 30 --seed 1");
        for row in Lab::with_run(&flags).csv("run/games.csv") {
            let mut naive = Board::new(rules(board));
            for cell in row["moves"].split(' ') {
                assert_eq!(naive.outcome(), None, "{row:?}");
                let column = usize::from(cell.as_bytes()[0] - b'a');
                naive.play((column, cell[1..].parse::<usize>().unwrap() - 1));
            }
            let expected = match naive.outcome().expect("the game is over") {
                Outcome::Win(Side::X) => ["x", &row["x_agent"], "line"],
                Outcome::Win(Side::O) => ["o", &row["o_agent"], "line"],
                Outcome::Draw => ["draw", "", "full"],
            };
            assert_eq!([&row["result"], &row["winner"], &row["reason"]], expected, "{row:?}");
            assert_eq!(row.count("plies"), naive.moves.len() as u64);
            assert_eq!((rules(&row["rules"]), &row["opening_plies"]), (naive.rules, "0"));
        }
    }
}

/// Checks a row's counts, score and nodes against its agent's share of `games`.
fn assert_totals(row: &Row, games: &[&Row]) {
    let agent = &row["agent"];
    let wins = games.iter().filter(|game| &game["winner"] == agent).count() as u64;
    let draws = games.iter().filter(|game| &game["result"] == "draw").count() as u64;
    let played = games.len() as u64;
    let found = ["games", "wins", "draws", "losses"].map(|name| row.count(name));
    assert_eq!(found, [played, wins, draws, played - wins - draws], "{row:?}");
    assert_near(row.number("score"), (wins as f64 + draws as f64 / 2.0) / played as f64, ROUNDING);
    let (mut nodes, mut moves) = (0, 0);
    for game in games {
        let is_x = &game["x_agent"] == agent;
        nodes += game.count(if is_x { "x_nodes" } else { "o_nodes" });
        moves += (game.count("plies") + u64::from(is_x)) / 2;
    }
    assert_near(row.number("nodes_per_move"), nodes as f64 / moves as f64, ROUNDING);
}

fn plays_in(game: &Row, agent: &str) -> bool {
    &game["x_agent"] == agent || &game["o_agent"] == agent
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[test]
fn the_summary_can_be_recomputed_from_the_games() {
    let lab = round_robin();
    let (all, summary) = (lab.csv("run/games.csv"), lab.csv("run/summary.csv"));
    assert_eq!((all.len(), summary.len()), (6 * 101, 12));
    for row in &summary {
        let meets = |game: &&Row| plays_in(game, &row["agent"]) && plays_in(game, &row["opponent"]);
        let games: Vec<&Row> = all.iter().filter(meets).collect();
        assert_totals(row, &games);
        let distinct = BTreeSet::from_iter(games.iter().map(|at| (&at["x_agent"], &at["moves"])));
        assert_eq!(row.count("distinct_games"), distinct.len() as u64);
        for (side, other) in [("x", "o"), ("o", "x")] {
            let seated = games.iter().filter(|game| game[&format!("{side}_agent")] == row["agent"]);
            for (name, result) in [("wins", side), ("draws", "draw"), ("losses", other)] {
                let count = seated.clone().filter(|game| &game["result"] == result).count();
                assert_eq!(row.count(&format!("{side}_{name}")), count as u64);
            }
        }
        let ends = ["_low", "", "_high"];
        let scores = ends.map(|end| row.number(&format!("score{end}")));
        assert!(scores.is_sorted_by(|a, b| a < b), "{row:?}");
        for (end, score) in ends.into_iter().zip(scores) {
            assert_near(expected_score(row.number(&format!("elo{end}"))), score, ROUNDING);
        }
    }
}

#[test]
fn the_standings_can_be_recomputed_from_the_games() {
    let lab = round_robin();
    let (all, standings) = (lab.csv("run/games.csv"), lab.csv("run/standings.csv"));
    assert_eq!(column(&standings, "rank"), ["1", "2", "3", "4"]);
    assert!(standings.is_sorted_by(|a, b| a.number("score") > b.number("score")));
    assert_near(standings.iter().map(|row| row.number("elo")).sum(), 0.0, 4.0 * ROUNDING);
    for row in &standings {
        assert_totals(row, &Vec::from_iter(all.iter().filter(|at| plays_in(at, &row["agent"]))));
        // Bradley-Terry ratings are those under which each agent expects the score that it made.
        let others = standings.iter().filter(|other| *other != row);
        let expected = others.map(|other| expected_score(row.number("elo") - other.number("elo")));
        assert_near(expected.sum::<f64>() / 3.0, row.number("score"), ROUNDING);
        assert!(["elo_low", "elo", "elo_high"].map(|name| row.number(name)).is_sorted());
    }
}

#[test]
fn the_logged_moves_add_up_to_the_games() {
    let lab = round_robin();
    let (games, moves) = (lab.csv("run/games.csv"), lab.csv("run/moves.csv"));
    let logs: Vec<&[Row]> = moves.chunk_by(|a, b| a["game"] == b["game"]).collect();
    assert_eq!(logs.len(), games.len());
    for (game, log) in games.iter().zip(logs) {
        assert_eq!(log[0]["game"], game["game"]);
        assert_eq!(column(log, "move").join(" "), &game["moves"]);
        assert!(log.iter().map(|row| row.count("ply")).eq(1..=game.count("plies")));
        for (first, side) in ["x", "o"].into_iter().enumerate() {
            let own = log.iter().skip(first).step_by(2);
            assert!(own.clone().all(|row| row["agent"] == game[&format!("{side}_agent")]));
            let nodes: u64 = own.map(|row| row.count("nodes")).sum();
            assert_eq!(nodes, game.count(&format!("{side}_nodes")));
        }
    }
}

#[test]
fn with_no_draws_the_interval_is_wilsons() {
    // With two in a row on 3x3, somebody always wins.
    let lab = Lab::with_run("--agents random,random --game 3x3:k=2 --games 200 --seed 1");
    let row = &lab.csv("run/summary.csv")[0];
    assert_eq!(row.count("draws"), 0);
    let (score, spread) = (row.number("score"), 1.959_964_f64.powi(2) / 200.0);
    let reach = (spread * score * (1.0 - score) + spread * spread / 4.0).sqrt();
    for (name, reach) in [("score_low", -reach), ("score_high", reach)] {
        assert_near(row.number(name), (score + spread / 2.0 + reach) / (1.0 + spread), ROUNDING);
    }
}

#[test]
fn agents_that_replay_one_pair_of_games_get_a_warning_and_the_same_nodes_each_time() {
    let lab = Lab::new();
    let agents = "ab:5:ties=first,ab:2:ties=first";
    let ran = lab
        .ok(&format!("tournament --agents {agents} --game 6x7 --games 20 --openings 0 --out run"));
    assert!(ran.stderr.contains("warning") && ran.stderr.contains("noise="), "{}", ran.stderr);
    assert_eq!(lab.csv("run/summary.csv")[0].count("distinct_games"), 2);
    let games = lab.csv("run/games.csv");
    for (earlier, later) in games.iter().zip(&games[2..]) {
        assert!(["moves", "x_nodes", "o_nodes"].iter().all(|&name| earlier[name] == later[name]));
    }
}
