//! What a release stored opens whole in every later one. The files in `tests/data/format-1` were
//! written by the first release, and must never be made again.

use std::fs;

use crate::support::{Lab, column};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1");

fn lab_with(folders: &[&str]) -> Lab {
    let lab = Lab::new();
    folders.iter().for_each(|name| lab.copy(&format!("{FIXTURES}/{name}"), name));
    lab
}

/// Later versions may add columns, so only those of the fixture are compared.
#[track_caller]
fn assert_holds(lab: &Lab, made: &str, stored: &str) {
    let (made, stored) = (lab.csv(made), lab.csv(stored));
    assert_eq!(made.len(), stored.len());
    for (made, stored) in made.iter().zip(&stored) {
        stored.0.iter().for_each(|(name, cell)| assert_eq!(&made[name], cell, "{name}"));
    }
}

#[test]
fn a_stored_tournament_is_reported_and_replayed() {
    let lab = lab_with(&["whole"]);
    lab.ok("report whole");
    assert!(lab.read("whole/report.html").contains("Zoë, deep"));
    for game in lab.csv("whole/games.csv") {
        let moves = lab.rows(&format!("replay whole --number {}", &game["game"]));
        assert_eq!(column(&moves, "move").join(" "), &game["moves"]);
    }
}

#[test]
fn stored_shards_merge_into_the_stored_whole() {
    let lab = lab_with(&["whole", "shard-1", "shard-2"]);
    lab.ok("merge shard-2 shard-1 --out merged");
    for name in ["games", "moves", "summary", "standings"] {
        assert_holds(&lab, &format!("merged/{name}.csv"), &format!("whole/{name}.csv"));
    }
}

#[test]
fn a_stored_sequential_test_is_reported_with_its_formulas() {
    let lab = lab_with(&["sequential"]);
    lab.ok("report sequential");
    assert!(lab.path("sequential/sprt.svg").exists());
    assert!(lab.read("sequential/report.html").contains("line1 + 0.5*centre"));
}

#[test]
fn a_stored_evaluations_file_is_read() {
    let lab = Lab::new();
    fs::copy(format!("{FIXTURES}/evals.toml"), lab.path("evals.toml")).unwrap();
    // The middle cell lies in four windows.
    let rows = lab.rows("eval --evals evals.toml --eval mine --moves b2");
    assert_eq!(column(&rows, "value"), ["4.5"]);
}
