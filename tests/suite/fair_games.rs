//! With no flag, a tournament starts from openings where they are due, gives every pairing the same
//! luck, and says where its ratings are measured from.

use std::fs;

use ttt_lab::{AgentSpec, Tournament};

use crate::support::{Lab, Row, assert_near, column, rules};

/// The `opening_plies` of each pairing, in a run of two games a pairing.
fn opening_plies(flags: &str) -> Vec<u64> {
    let games = Lab::with_run(&format!("{flags} --games 2")).csv("run/games.csv");
    games.iter().step_by(2).map(|game| game.count("opening_plies")).collect()
}

#[test]
fn openings_are_the_default_wherever_games_would_begin_alike() {
    assert_eq!(opening_plies("--game 6x7 --agents ab:1,ab:2,random"), [4, 0, 0]);
    assert_eq!(opening_plies("--game 5x5 --agents mcts:9 --against winblock:name=w,ab:1"), [0, 4]);
    assert_eq!(opening_plies("--game 6x7 --agents ab:1:name=random,ab:2"), [4]);
    for flags in ["--game 4x4", "--game 6x7 --sides fixed", "--game 6x7 --openings 0"] {
        assert_eq!(opening_plies(&format!("{flags} --agents ab:1,ab:2")), [0], "{flags}");
    }
    assert_eq!(opening_plies("--game 6x7 --agents ab:1,random --openings 3"), [3]);
    assert_eq!(opening_plies("--agents ab:1,random --balanced"), [2]);
}

#[test]
fn the_default_puts_the_deeper_search_ahead() {
    let agents = AgentSpec::parse_list("ab:4,ab:5").unwrap();
    let job = Tournament::new(rules("6x7")).agents(agents).seed(1);
    let [default, stated] = [job.clone(), job.openings(4)].map(|job| job.run().unwrap());
    assert_eq!(default.standings()[0].agent(), "ab:5");
    assert_eq!(default.summaries()[0].score_interval(), stated.summaries()[0].score_interval());
}

#[test]
fn experiments_and_latecomers_have_the_default_openings() {
    let lab = Lab::with_run("--game 6x7 --agents ab:1,random --games 20 --seed 1");
    lab.ok("add run --agents ab:2");
    let games = lab.csv("run/games.csv");
    assert_eq!([0, 20, 40].map(|at| games[at].count("opening_plies")), [0, 4, 0]);

    let study = "seed = 1\n[[study]]\nkind = 'tournament'\ngame = '6x7'\nagents = 'ab:1,ab:2'\n\
                 games = 20\nanchor = 'ab:1'";
    fs::write(lab.path("e.toml"), study).unwrap();
    lab.ok("run e.toml --out study");
    let rows = lab.csv("study/tournament.csv");
    assert_eq!(rows[0]["wins"], lab.csv("run/summary.csv")[2]["wins"]);
    assert_eq!(column(&rows, "rating"), ["0", &rows[1]["elo"]]);
}

#[test]
fn an_odd_number_of_games_runs_and_every_game_counts() {
    for games in [1, 41] {
        let lab = Lab::with_run(&format!("--game 6x7 --agents ab:1,ab:2 --games {games} --seed 2"));
        let row = &lab.csv("run/summary.csv")[0];
        let points = row.number("wins") + row.number("draws") / 2.0;
        assert_near(row.number("score"), points / f64::from(games), 1e-4);
        assert!(row.number("score_low") <= row.number("score"));
        assert!(row.number("score") <= row.number("score_high"));
    }
}

fn moves_of(lab: &Lab, agent: &str) -> Vec<String> {
    let plays = |game: &&Row| [&game["x_agent"], &game["o_agent"]].contains(&agent);
    lab.csv("run/games.csv").iter().filter(plays).map(|game| game["moves"].to_owned()).collect()
}

#[test]
fn copies_get_the_same_games_whoever_else_is_entered() {
    for openings in ["", "--openings 2 --balanced"] {
        let gauntlet = |agents: &str| {
            Lab::with_run(&format!(
                "--game 4x5:gravity --agents {agents} --against random,ab:2 --games 20 --seed 3 {openings}"
            ))
        };
        let (alone, class) = (gauntlet("mcts:20"), gauntlet("ab:1,mcts:20,winblock,mcts:20"));
        let games = moves_of(&alone, "mcts:20");
        assert_eq!(games.len(), 40);
        assert_eq!([moves_of(&class, "mcts:20"), moves_of(&class, "mcts:20#2")], [&games[..]; 2]);
    }
}

/// The figures are those of release 0.2.0 for the same commands.
#[test]
fn two_agents_play_the_games_of_the_last_release() {
    for (flags, results) in [
        ("--agents ab:6,random --games 10000", [9234, 766, 0]),
        ("--game 6x7 --agents ab:2,ab:3 --games 200 --openings 4", [83, 23, 94]),
    ] {
        let row = &Lab::with_run(&format!("{flags} --seed 1")).csv("run/summary.csv")[0];
        assert_eq!(["wins", "draws", "losses"].map(|name| row.count(name)), results);
    }
}

#[test]
fn a_gauntlet_s_only_opponent_is_its_anchor() {
    let lab =
        Lab::with_run("--game 6x7 --agents ab:1,ab:3,random --against ab:2 --games 40 --seed 1");
    let (summary, standings) = (lab.csv("run/summary.csv"), lab.csv("run/standings.csv"));
    for standing in &standings {
        let own = summary.iter().step_by(2).find(|row| row["agent"] == standing["agent"]);
        for name in ["elo", "elo_low", "elo_high"] {
            assert_eq!(&standing[name], own.map_or("0", |row| &row[name]), "{standing:?}");
        }
    }
}

#[test]
fn an_anchor_is_named_as_in_the_results() {
    let lab = Lab::with_run("--agents ab:1,random,winblock --games 40 --seed 1 --anchor random");
    let standings = lab.csv("run/standings.csv");
    assert_eq!((&standings[2]["agent"], &standings[2]["elo"]), ("random", "0"));
    lab.ok("report run");
    assert!(lab.read("run/report.html").contains("--anchor random"));
    assert!(lab.read("run/standings.svg").contains("Elo above random"));

    lab.ok("compare open cells zero --game 6x7 --depth 1,2 --games 40 --seed 1 --anchor cells --out depths");
    let zeros = lab.csv("depths/standings.csv").into_iter().filter(|row| &row["elo"] == "0");
    assert_eq!(column(&zeros.collect::<Vec<_>>(), "agent"), ["cells@1", "cells@2"]);
    let message = lab.refused("tournament --agents ab:1,random --anchor randon");
    assert!(message.contains("did you mean `random`"), "{message}");
}

#[test]
fn a_verdict_claims_no_more_than_was_shown() {
    let lab = Lab::new();
    let said = lab.ok("compare nilsson allis zero --game 6x7 --depth 2 --games 40 --seed 1").stdout;
    assert!(said.contains("None is shown to be the strongest"), "{said}");
    assert!(!said.contains("one value everywhere"), "{said}");
}

#[test]
fn a_constant_evaluation_is_called_one() {
    for formula in ["0*line2", "stones", "line2-line2"] {
        let lab = Lab::new();
        let ran =
            lab.ok(&format!("compare {formula} zero --game 6x7 --depth 1 --games 4 --out run"));
        let words = format!("The evaluation of {formula} gives one value everywhere");
        assert!(ran.stdout.contains(&words) && ran.stderr.contains(&words), "{ran:?}");
        lab.ok("report run");
        assert!(lab.read("run/report.html").contains(&words));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_latecomer_gets_the_options_of_the_class() {
    let lab = Lab::new();
    let agent = |pause| {
        format!(
            "import time\ndef agent(o, c):\n    time.sleep({pause})\n    return o.board.index(0)\n"
        )
    };
    fs::create_dir(lab.path("class")).unwrap();
    fs::write(lab.path("class/ann.py"), agent(0)).unwrap();
    fs::write(lab.path("slow.py"), agent(5)).unwrap();
    lab.ok("tournament --agents python:class:timeout=200 --against random --games 2 --out run");
    lab.ok("add run --agents python:slow.py");
    assert_eq!(column(&lab.csv("run/forfeits.csv"), "reason"), ["timeout"; 2]);
    lab.ok("add run --agents python:class/ann.py:timeout=300:name=patient");
    assert!(lab.read("run/manifest.toml").contains("timeout=300"));
}
