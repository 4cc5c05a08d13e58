//! What release 0.3.0 stores opens whole in every later one, and resumes to the same bytes for as
//! long as the engine revision is 3. Once that release is out, the files in `tests/data/revision-3`
//! must never be made again.

use std::fs;

use crate::models::UNMARKED;
use crate::outside::PythonLab;
use crate::revision_2::assert_reads_back;
use crate::support::Lab;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/revision-3");

/// A lab with the fixture as its folder `run`.
fn lab_with(fixture: &str) -> Lab {
    let lab = Lab::new();
    lab.copy(&format!("{FIXTURES}/{fixture}"), "run");
    lab
}

/// Cuts the file off in the middle, as a crash might.
fn halve(lab: &Lab, name: &str) {
    let bytes = fs::read(lab.path(name)).unwrap();
    fs::write(lab.path(name), &bytes[..bytes.len() / 2]).unwrap();
}

/// Checks that `run` has each file of the fixture. It may have more, such as a report.
#[track_caller]
fn assert_restored(lab: &Lab, fixture: &str) {
    for name in lab.names(&format!("{FIXTURES}/{fixture}")) {
        let stored = lab.read(&format!("{FIXTURES}/{fixture}/{name}"));
        assert_eq!(lab.read(&format!("run/{name}")), stored, "{name}");
    }
}

#[test]
fn a_stored_tournament_with_default_openings_and_a_latecomer_opens_and_resumes() {
    let lab = lab_with("tournament");
    assert_reads_back(&lab, &["games", "moves", "summary", "standings"]);
    halve(&lab, "run/games.csv");
    lab.ok("resume run");
    assert_restored(&lab, "tournament");
    lab.ok("report run");
    assert!(lab.read("run/report.html").contains("--anchor random"));
}

#[test]
fn stored_shards_under_other_rules_resume_and_merge() {
    let lab = Lab::new();
    lab.copy(FIXTURES, "stored");
    halve(&lab, "stored/shard-2/games.csv");
    lab.ok("resume stored/shard-2");
    lab.ok("merge stored/shard-2 stored/shard-1 --out run");
    assert_restored(&lab, "whole");
}

#[test]
fn a_stored_class_opens_without_its_files() {
    let lab = lab_with("class-run");
    assert_reads_back(&lab, &["games", "forfeits", "excluded", "summary", "standings"]);
    lab.ok("resume run");
    lab.ok("report run");
    assert_restored(&lab, "class-run");
    assert!(lab.path("run/handouts.zip").exists());
}

#[test]
#[ignore = "needs Python"]
fn a_stored_class_resumes_with_its_files() {
    let at = PythonLab::new("");
    at.lab.copy(&format!("{FIXTURES}/class"), "class");
    at.lab.copy(&format!("{FIXTURES}/class-run"), "run");
    fs::remove_file(at.lab.path("run/games.csv")).unwrap();
    at.ok("resume run");
    assert_restored(&at.lab, "class-run");
}

#[test]
fn a_stored_experiment_opens_and_resumes() {
    let (lab, studies) =
        (lab_with("experiment"), ["compare", "tournament", "grade", "agree", "train"]);
    assert_reads_back(&lab, &studies);
    // The solver may count other nodes within a revision, so its study is only read.
    assert_reads_back(&lab, &["solve"]);
    studies.iter().for_each(|study| halve(&lab, &format!("run/{study}.csv")));
    lab.ok("resume run");
    assert_restored(&lab, "experiment");
}

#[test]
fn stored_marks_open_and_resume() {
    let lab = lab_with("marks");
    assert_reads_back(&lab, &["marks", "audit", "tournament"]);
    halve(&lab, "run/checks.jsonl");
    fs::remove_file(lab.path("run/marks.csv")).unwrap();
    lab.ok("resume run");
    for table in ["marks.csv", "audit.csv", "tournament.csv"] {
        assert_eq!(
            lab.read(&format!("run/{table}")),
            lab.read(&format!("{FIXTURES}/marks/{table}"))
        );
    }
}

#[test]
fn a_stored_model_under_other_rules_resumes_against_its_opponent() {
    let lab = Lab::new();
    lab.copy(FIXTURES, "stored");
    lab.ok(&format!("train --out stored/half.model --resume --games 100 {UNMARKED}"));
    let [half, whole] =
        ["half", "whole"].map(|it| fs::read(lab.path(&format!("stored/{it}.model"))));
    assert!(half.unwrap() == whole.unwrap());
}

#[test]
fn stored_weights_are_read_and_known_as_ours() {
    let lab = Lab::new();
    fs::copy(format!("{FIXTURES}/tuned.toml"), lab.path("tuned.toml")).unwrap();
    lab.ok("eval --evals tuned.toml --eval tuned --moves b2");
    lab.ok("tune --eval line1+line2 --method regression --games 100 --depth 1");
}
