//! A job that cannot end is refused, a long one gets a warning, and the others just run.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use crate::refusals::assert_refused_in;
use crate::support::Lab;

/// The first line on standard error of a job that is then ended.
fn first_words(line: &str) -> String {
    let lab = Lab::new();
    let mut child = lab.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (stderr, (sender, heard)) = (child.stderr.take().unwrap(), channel());
    thread::spawn(move || sender.send(BufReader::new(stderr).lines().next()));
    // Only so that a job which says nothing fails the test, and does not run on for years.
    let words = heard.recv_timeout(Duration::from_secs(120));
    child.kill().unwrap();
    child.wait().unwrap();
    words.ok().flatten().and_then(Result::ok).unwrap_or_default()
}

#[test]
fn a_job_that_needs_years_is_refused_with_the_estimate() {
    let lab = Lab::new();
    let study = "[[study]]\nkind = \"nodes\"\ngame = \"19x19\"\nagents = \"minimax:1..9\"";
    fs::write(lab.path("e.toml"), study).unwrap();
    for line in [
        "tournament --game 19x19 --agents minimax:9,random",
        "tournament --game gomoku --agents ab:14,random",
        "tournament --game 6x7 --agents mcts:100000,ab:2 --games 10000000000",
        "tournament --game 6x7 --agents mcts:ms=1000,winblock --games 10000000000",
        "compare nilsson cells --game gomoku --depth 16",
        "analyse --game 19x19 --agents minimax:9",
        "analyse --game gomoku --agents ab:20",
        "tournament --game 6x6 --agents ab:36,random",
        "analyse --game gomoku --agents ab:40:near=2",
        "grade --game 6x7 --agents minimax:30 --sample 100 --plies 8..10",
        "audit --game 19x19 --agent minimax:9",
        "play --game 19x19 --o minimax:9",
        "tune --game gomoku --eval line1+line2 --depth 14",
        "perft --game 6x7 --depth 30",
        "perft --game 19x19 --depth 361",
        "run e.toml",
    ] {
        assert_refused_in(
            &lab,
            &format!("{line} --threads 2"),
            &["would take over", "year", "--insist"],
        );
    }
    // 361 * 360 * ... * 353 leaves, at 125 million a second.
    let mentions = ["20,000,000 years", "`minimax:9`"];
    assert_refused_in(&lab, "analyse --game 19x19 --agents ab:2,minimax:9 --threads 1", &mentions);
}

#[test]
fn a_job_that_needs_hours_or_is_insisted_on_starts_with_a_warning() {
    for line in [
        "analyse --game 19x19 --agents minimax:9 --insist",
        "analyse --game 6x7 --agents ab:42",
        "perft --game 6x7 --depth 17",
        "tournament --game 6x7 --agents ab:ms=1000,ab:2 --games 10000",
        "tournament --game 6x7 --agents mcts:100000,ab:2 --games 10000000000 --seed 1 --shard 1/10000",
    ] {
        let words = first_words(&format!("{line} --threads 1"));
        assert!(words.starts_with("warning: this may take"), "{line}: {words}");
    }
}

#[test]
fn a_deep_search_that_the_game_cuts_short_runs_without_a_word() {
    for flags in [
        "--agents ab:9,minimax:361",
        // With some seeds, MCTS takes minutes to prove the draw.
        "--agents mcts:1000000000 --seed 1",
        "--game 4x4 --agents ab:42",
        "--game 9x9:k=3 --agents ab:81",
        "--game 19x19 --agents ab:361:nodes=1000",
        "--game 6x7 --agents ab:42,minimax:42 --moves 2252576253462244111563365343671351441",
        "--game gomoku --agents ab:30 --moves 'h8 a1 i8 a3 j8 a5'",
    ] {
        let ran = Lab::new().ok(&format!("analyse {flags}"));
        assert_eq!(ran.stderr, "", "{flags}");
    }
    assert_eq!(Lab::new().ok("perft --depth 361").stderr, "");
}
