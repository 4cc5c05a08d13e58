//! The same seeds give the first release's results. That release wrote `tests/data/release-1`, and
//! it must never be made again.
//!
//! In `outputs.txt` a line with `$` is a command, and the CSV that it printed follows.

use std::fs;

use crate::support::{Lab, parse_csv};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/release-1");

const NODE_COLUMNS: [&str; 4] = ["nodes", "x_nodes", "o_nodes", "nodes_per_move"];

/// Under gravity that release counted too few nodes for `ab`, and today's solver needs fewer.
fn counts_other_nodes(command: &str) -> bool {
    // The folder `run` holds games on 6x7.
    ["6x7", " run", "solve", "perfect"].iter().any(|word| command.contains(word))
}

/// That release gave each pairing its own dice, so of a run with several only the first pairing,
/// which is two rows, is the same today.
fn rows_that_hold(command: &str) -> usize {
    match command {
        "cat run/standings.csv" | "replay run --number 3" => 0,
        _ if ["perfect,random", "run", "--depth 1,2"].iter().any(|word| command.contains(word)) => {
            2
        }
        _ => usize::MAX,
    }
}

/// Later versions may add trailing columns, so only the release's are compared.
#[track_caller]
fn assert_same_columns(made: &str, released: &str, about: &str) {
    let header = released.lines().next().unwrap();
    assert!(made.starts_with(header), "{about}:\n{made}");
    let delimiter = if header.contains(';') { b';' } else { b',' };
    let (made, released) = (parse_csv(made, delimiter), parse_csv(released, delimiter));
    assert!(made.len() == released.len() || about.starts_with("replay"), "{about}");
    for (made, released) in made.iter().zip(&released).take(rows_that_hold(about)) {
        for (name, cell) in &released.0 {
            let may_differ = NODE_COLUMNS.contains(&name.as_str()) && counts_other_nodes(about);
            assert!(may_differ || made[name] == *cell, "{about}: {name} in {made:?}, not {cell}");
        }
    }
}

#[test]
fn every_command_prints_what_the_release_did() {
    let lab = Lab::new();
    fs::copy(format!("{FIXTURES}/positions.txt"), lab.path("positions.txt")).unwrap();
    let outputs = fs::read_to_string(format!("{FIXTURES}/outputs.txt")).unwrap();
    let examples: Vec<_> = outputs.split("$ ").skip(1).collect();
    assert!(examples.len() > 20);
    for example in examples {
        let (line, released) = example.split_once('\n').unwrap();
        let made = match line.strip_prefix("cat ") {
            Some(file) => lab.read(file),
            None => lab.ok(&format!("{line} --threads 1 --format csv")).stdout,
        };
        assert_same_columns(&made, released, line);
    }
}

#[test]
fn a_run_that_the_release_left_unfinished_is_reported_but_gets_no_games_of_another_revision() {
    let lab = Lab::new();
    lab.copy(&format!("{FIXTURES}/unfinished"), "run");
    assert!(lab.refused("resume run").contains("engine revision 1"));
    assert!(lab.ok("report run").stderr.contains("which began it, can finish it"));
    assert!(lab.read("run/report.html").contains("the run is unfinished"));
    assert!(!lab.rows("replay run --number 2").is_empty());
}
