//! What the second release stores opens whole in every later one. The files in
//! `tests/data/revision-2` were written by engine revision 2, and must never be made again.
//!
//! No stored game is searched again here, so a later engine may play and count differently.

use std::fs;

use ttt_lab::by_name::{self, Column};
use ttt_lab::{Context, RunFolder};

use crate::support::{Lab, column};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/revision-2");
const STUDIES: [&str; 6] = ["compare", "tournament", "nodes", "grade", "audit", "train"];

/// A lab with the fixture as its folder `run`.
fn lab_with(fixture: &str) -> Lab {
    let lab = Lab::new();
    lab.copy(&format!("{FIXTURES}/{fixture}"), "run");
    lab
}

fn texts(column: &Column) -> Vec<String> {
    fn each(all: &[Option<impl ToString>]) -> Vec<String> {
        all.iter().map(|cell| cell.as_ref().map(ToString::to_string).unwrap_or_default()).collect()
    }
    match column {
        Column::Whole(all) => each(all),
        Column::Number(all) => each(all),
        Column::Text(all) => each(all),
    }
}

/// Later versions may add columns, so only those of the stored files are compared.
#[track_caller]
pub fn assert_reads_back(lab: &Lab, tables: &[&str]) {
    let context = Context::new();
    let answer = by_name::read(lab.path("run"), &context).unwrap();
    for name in tables {
        let (table, stored) =
            (answer.table(name, &context).unwrap(), lab.csv(&format!("run/{name}.csv")));
        for heading in stored[0].0.keys() {
            let (_, read) = table.columns().find(|(known, _)| known == heading).expect(heading);
            // In a file, an apostrophe keeps a spreadsheet from taking `=2+2` for a formula.
            let cells = stored.iter().map(|row| row[heading].trim_start_matches('\''));
            assert_eq!(texts(read), Vec::from_iter(cells), "{heading} in {name}");
        }
    }
}

#[test]
fn a_stored_gauntlet_reads_back_with_its_latecomer() {
    let lab = lab_with("gauntlet");
    let tables = ["games", "moves", "summary", "standings"];
    assert_reads_back(&lab, &tables);

    // With other line ends the logs fail their checksums, and every game is checked by its moves.
    for log in ["run/games.csv", "run/moves.csv"] {
        fs::write(lab.path(log), lab.read(log).replace('\n', "\r\n")).unwrap();
    }
    assert_reads_back(&lab, &tables);

    let results = RunFolder::open(lab.path("run")).unwrap().results().unwrap();
    let standings = results.standings();
    let roles = standings.iter().map(|standing| (standing.agent(), standing.is_opponent()));
    assert!(results.is_complete());
    assert_eq!(
        Vec::from_iter(roles),
        [
            ("mcts:20", false),
            ("heuristic", false),
            ("Zoë, deep", false),
            ("winblock", true),
            ("=2+2", true)
        ]
    );
}

#[test]
fn a_stored_gauntlet_is_reported_and_replayed() {
    let lab = lab_with("gauntlet");
    lab.ok("report run");
    let page = lab.read("run/report.html");
    for words in ["Zoë, deep", "heuristic", "line2 + 0.5*corners + pattern(.XX.)"] {
        assert!(page.contains(words), "{words}");
    }
    let mut chosen = Vec::new();
    for game in lab.csv("run/games.csv") {
        let moves = lab.rows(&format!("replay run --number {}", &game["game"]));
        assert_eq!(column(&moves, "move").join(" "), &game["moves"]);
        chosen.extend(moves.into_iter().filter(|row| &row["opening"] == "0"));
    }
    let logged = lab.csv("run/moves.csv");
    for name in logged[0].0.keys() {
        assert_eq!(column(&chosen, name), column(&logged, name), "{name}");
    }
}

#[test]
fn a_stored_experiment_of_every_kind_of_study_reads_back_and_is_reported() {
    let lab = lab_with("experiment");
    assert_reads_back(&lab, &STUDIES);
    lab.ok("report run");
    let page = lab.read("run/report.html");
    for words in ["Does revision 2 still read?", "With weight=4: mine is stronger than zero"] {
        assert!(page.contains(words), "{words}");
    }
    for study in STUDIES {
        assert!(lab.path(&format!("run/{study}.svg")).exists(), "{study}");
    }
    let resumed = lab.ok("resume run");
    assert!((resumed.stdout + &resumed.stderr).contains("already complete"));
}
