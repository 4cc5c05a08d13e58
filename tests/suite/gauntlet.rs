//! Agents that meet fixed opponents, and not one another.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Lab, Row, assert_near, column};

const RUN: &str = "--game 4x5:gravity --agents ab:1:noise=0.6,ab:2:noise=0.2,random:name=guess \
                   --against random,winblock,ab:2 --games 40 --openings 2 --seed 1";

#[test]
fn each_agent_meets_each_opponent_and_nobody_else() {
    let lab = Lab::with_run("--agents ab:1,ab:2 --against random,ab:2 --games 2");
    let games = lab.csv("run/games.csv");
    let seats: Vec<_> =
        games.iter().map(|g| format!("{} {}", &g["x_agent"], &g["o_agent"])).collect();
    let first: Vec<_> = seats.iter().step_by(2).collect();
    assert_eq!(first, ["ab:1 random", "ab:1 ab:2#2", "ab:2 random", "ab:2 ab:2#2"]);
    assert_eq!((seats.len(), &*seats[1]), (8, "random ab:1"));
    assert!(lab.refused("tournament --agents ab:1 --against nobody").contains("unknown agent"));
}

/// Zermelo's iteration for the Bradley-Terry model, in Elo with mean 0.
fn naive_ratings(summary: &[Row]) -> BTreeMap<&str, f64> {
    let mut strength: BTreeMap<&str, f64> =
        summary.iter().map(|row| (&row["agent"], 1.0)).collect();
    for agent in column(summary, "agent").repeat(500) {
        let own = || summary.iter().filter(|row| &row["agent"] == agent);
        let points: f64 = own().map(|row| row.number("wins") + row.number("draws") / 2.0).sum();
        let weight =
            |row: &Row| row.number("games") / (strength[agent] + strength[&row["opponent"]]);
        strength.insert(agent, points / own().map(weight).sum::<f64>());
    }
    let mean = strength.values().map(|s| s.log10()).sum::<f64>() / strength.len() as f64;
    strength.into_iter().map(|(agent, s)| (agent, 400.0 * (s.log10() - mean))).collect()
}

#[test]
fn ratings_are_the_likeliest_and_the_ranks_follow_them() {
    let lab = Lab::with_run(RUN);
    let (summary, standings) = (lab.csv("run/summary.csv"), lab.csv("run/standings.csv"));
    let expected = naive_ratings(&summary);
    for row in &standings {
        assert_near(row.number("elo"), expected[&row["agent"]], 0.01);
        assert!(
            row.number("elo_low") < row.number("elo") && row.number("elo") < row.number("elo_high")
        );
        let is_opponent = ["random", "winblock", "ab:2"].contains(&&row["agent"]);
        assert_eq!(&row["role"], if is_opponent { "opponent" } else { "agent" });
    }
    assert!(standings.is_sorted_by(|a, b| a.number("elo") >= b.number("elo")));
    assert_eq!(column(&standings, "rank"), ["1", "2", "3", "4", "5", "6"]);
}

#[test]
fn an_opponent_is_not_ranked_by_its_score_against_a_weak_class() {
    // `winblock` takes more of its points than `ab:3` does, and is the weaker.
    let lab = Lab::with_run(
        "--game 4x5:gravity --agents ab:3,random,random,random,random --against winblock,ab:5 \
         --games 10 --seed 1",
    );
    let standings = lab.csv("run/standings.csv");
    assert_eq!(column(&standings, "agent")[..3], ["ab:5", "ab:3", "winblock"]);
    assert!(standings[2].number("score") > standings[1].number("score"));
}

#[test]
fn a_gauntlet_resumes_and_merges_to_the_same_bytes() {
    let lab = Lab::with_run(RUN);
    for shard in 1..=2 {
        lab.ok(&format!("tournament {RUN} --shard {shard}/2 --out part{shard}"));
    }
    lab.ok("merge part1 part2 --out merged");
    lab.assert_same_files("merged", "run");
    fs::write(lab.path("merged/games.csv"), &lab.read("run/games.csv")[..20_000]).unwrap();
    lab.ok("resume merged");
    lab.assert_same_files("merged", "run");
}

#[test]
fn a_study_has_opponents_too() {
    let lab = Lab::new();
    let study = "[[study]]\nkind = 'tournament'\nagents = ['ab:1', 'ab:2']\n\
                 against = 'mcts:{n}'\ngames = 2\nsweep.n = [5, 9]";
    fs::write(lab.path("e.toml"), study).unwrap();
    lab.ok("run e.toml --out study");
    let rows = lab.csv("study/tournament.csv");
    let opponents: Vec<_> = column(&rows, "opponent").into_iter().step_by(2).collect();
    assert_eq!(opponents, ["mcts:5", "mcts:5", "mcts:9", "mcts:9"]);
}

#[test]
fn the_crosstable_has_a_row_for_each_agent_and_a_named_column_for_each_opponent() {
    let lab = Lab::with_run("--agents ab:1,ab:2 --against random,winblock --games 2");
    lab.ok("report run");
    let svg = lab.read("run/crosstable.svg");
    let place = |name: &str| {
        assert_eq!(svg.matches(&format!(">{name}<")).count(), 1, "{name} in {svg}");
        svg.find(&format!(">{name}<"))
    };
    assert!(place("random").max(place("winblock")) < place("ab:1").min(place("ab:2")));
}
