//! Random choices have the odds that they should.

use std::collections::BTreeMap;

use ttt_lab::{Dice, Game};

use crate::support::{Lab, agent, assert_near, assert_rate, cell, figure_number, game};

const TRIALS: u64 = 4000;

fn picks(spec: &str, game: &Game) -> BTreeMap<String, u64> {
    let (mut agent, mut dice) = (agent(spec, game.rules()), Dice::new(1));
    let mut picks = BTreeMap::new();
    for _ in 0..TRIALS {
        *picks.entry(cell(agent.choose(game, &mut dice))).or_default() += 1;
    }
    picks
}

#[track_caller]
fn assert_uniform(spec: &str, game: &Game, moves: &str) {
    let picks = picks(spec, game);
    assert_eq!(picks.keys().cloned().collect::<Vec<_>>().join(" "), moves, "{spec}");
    picks.values().for_each(|&count| assert_rate(count, TRIALS, 1.0 / picks.len() as f64));
}

#[test]
fn random_is_uniform_over_the_legal_moves() {
    assert_uniform("random", &game("3x3", "b2 a1"), "a2 a3 b1 b3 c1 c2 c3");
    assert_uniform("random", &game("6x7", "4444441"), "a2 b1 c1 e1 f1 g1");
}

#[test]
fn ties_are_broken_uniformly() {
    // Against the centre only the corners draw, and they leave the most lines open.
    let centre = game("3x3", "b2");
    for spec in ["heuristic:eval=nilsson", "minimax:2:eval=nilsson", "ab:9"] {
        assert_uniform(spec, &centre, "a1 a3 c1 c3");
    }
    assert_uniform("ab:4", &game("6x7", "445566"), "c1 g1");
}

#[test]
fn ties_first_takes_the_first_in_reading_order() {
    assert_uniform("ab:2:eval=nilsson:ties=first", &game("3x3", "b2"), "a3");
    assert_uniform("ab:4:ties=first", &game("6x7", "445566"), "c1");
}

#[test]
fn noise_plays_a_random_move_that_often() {
    let win_at_a4 = game("6x7", "121212");
    for noise in [0.0, 0.3, 1.0] {
        let wins = picks(&format!("ab:2:noise={noise}"), &win_at_a4)["a4"];
        assert_rate(wins, TRIALS, 1.0 - noise + noise / 7.0);
    }
}

#[test]
fn random_against_random_has_the_known_odds() {
    for (board, games) in [("3x3", 200_000), ("6x7", 50_000)] {
        let flags = format!("--game {board} --games {games} --sides fixed --seed 1");
        let lab = Lab::with_run(&format!("--agents random,random {flags}"));
        let figure = |name: &str| figure_number(board, &format!("random_v_random_{name}"));
        let first = &lab.csv("run/summary.csv")[0];
        for (result, name) in [("wins", "p_first"), ("losses", "p_second"), ("draws", "p_draw")] {
            assert_rate(first.count(result), games, figure(name));
        }
        let log = lab.read("run/games.csv");
        let lengths = log.lines().skip(1).map(|line| line.split(' ').count() as f64);
        let [sum, squares] = lengths.fold([0.0; 2], |[a, b], plies| [a + plies, b + plies * plies]);
        let mean = sum / games as f64;
        let error = ((squares / games as f64 - mean * mean) / games as f64).sqrt();
        assert_near(mean, figure("mean_plies"), 4.5 * error);
    }
}

#[test]
fn ab_9_never_loses_to_random_and_wins_as_often_as_perfect_play() {
    let lab = Lab::with_run("--agents ab:9,random --games 4000 --seed 1");
    let summary = &lab.csv("run/summary.csv")[0];
    assert_eq!(summary.count("losses"), 0);
    for (wins, side) in [("x_wins", "first"), ("o_wins", "second")] {
        let exact = figure_number("3x3", &format!("uniform_optimal_as_{side}_v_random_p_win"));
        assert_rate(summary.count(wins), 2000, exact);
    }
}
