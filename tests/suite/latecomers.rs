//! `add`: the games that were there stay, and a kill loses nothing.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Lab, column};

const FLAGS: &str = "--games 10 --openings 2 --log-moves --seed 1";

#[test]
fn in_a_round_robin_a_latecomer_meets_everybody_after_the_games_that_were_there() {
    let lab = Lab::with_run(&format!("--agents ab:1,random,winblock {FLAGS}"));
    let before = ["games", "moves"].map(|log| (log, lab.read(&format!("run/{log}.csv"))));
    lab.copy("run", "at-once");
    lab.ok("add run --agents ab:2");
    lab.ok("add run --agents mcts:9");
    for (log, rows) in before {
        assert!(lab.read(&format!("run/{log}.csv")).starts_with(&rows));
    }
    assert_eq!(column(&lab.csv("run/standings.csv"), "games"), ["40"; 5]);
    lab.ok("add at-once --agents ab:2,mcts:9");
    lab.assert_same_files("run", "at-once");
    let last = lab.rows("replay run --number 100");
    assert_eq!(column(&last, "move").join(" "), &lab.csv("run/games.csv")[99]["moves"]);
}

#[test]
fn in_a_gauntlet_a_latecomer_gets_the_games_that_it_would_have_had_on_time() {
    let lab = Lab::with_run(&format!("--agents ab:1 --against random,winblock {FLAGS}"));
    lab.ok("add run --agents ab:2");
    lab.ok(&format!("tournament --agents ab:1,ab:2 --against random,winblock {FLAGS} --out all"));
    for name in ["games", "moves", "summary", "standings"] {
        assert_eq!(lab.read(&format!("run/{name}.csv")), lab.read(&format!("all/{name}.csv")));
    }
}

#[test]
fn latecomers_may_join_before_a_merge_or_after_it() {
    let run = format!("--agents ab:1,random {FLAGS}");
    let lab = Lab::with_run(&run);
    for shard in 1..=3 {
        lab.ok(&format!("tournament {run} --shard {shard}/3 --out part{shard}"));
    }
    lab.ok("merge part1 part2 part3 --out after");
    for folder in ["run", "after", "part1", "part2"] {
        lab.ok(&format!("add {folder} --agents ab:2,winblock"));
    }
    assert!(lab.refused("merge part1 part2 part3 --out before").contains("agents"));
    lab.ok("add part3 --agents ab:2,winblock");
    lab.ok("merge part1 part2 part3 --out before");
    lab.assert_same_files("before", "run");
    lab.assert_same_files("after", "run");
}

#[cfg(unix)]
#[test]
fn the_command_in_the_report_repeats_the_latecomers_too() {
    for field in ["ab:1,random,winblock", "ab:1 --against random,winblock"] {
        let lab = Lab::with_run(&format!("--agents {field} {FLAGS}"));
        lab.ok("add run --agents 'ab:2:name=(Zoë, late)'");
        lab.ok("report run");
        let page = lab.read("run/report.html");
        let command = page.rsplit("<pre>").next().unwrap().split("</pre>").next().unwrap();
        let command = command.replace("&amp;", "&").replace("ttt-lab", &crate::support::program());
        let mut shell = std::process::Command::new("sh");
        assert!(
            shell
                .args(["-c", &command])
                .current_dir(lab.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_eq!(lab.read("repeated/games.csv"), lab.read("run/games.csv"));
    }
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    const ADD: &str = "add cut --agents ab:1,winblock --threads 1";
    let lab = Lab::with_run("--agents random,random --games 300 --log-moves --seed 1");
    lab.copy("run", "cut");
    let started = std::time::Instant::now();
    lab.ok(ADD);
    let (time, before): (Duration, _) = (started.elapsed(), lab.read("run/games.csv"));
    lab.copy("cut", "whole");
    let mut kills_in_mid_run = 0;
    // Kills go on past the twelfth until one has fallen among the new games.
    for moment in 0..120 {
        if moment >= 12 && kills_in_mid_run > 0 {
            break;
        }
        lab.copy("run", "cut");
        let mut child =
            lab.command(ADD).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(time * (moment % 12) / 10);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(lab.read("cut/games.csv").starts_with(&before));
        let has_begun = lab.read("cut/manifest.toml").contains("latecomer");
        let logged = lab.read("cut/games.csv").len();
        kills_in_mid_run +=
            u32::from(before.len() < logged && logged < lab.read("whole/games.csv").len());
        lab.ok(if has_begun && moment % 2 == 0 { "resume cut" } else { ADD });
        lab.assert_same_files("cut", "whole");
    }
    assert!(kills_in_mid_run > 0);
}

#[test]
fn what_cannot_be_added_is_refused_and_changes_nothing() {
    let lab = Lab::with_run("--agents ab:1,random --games 10");
    lab.ok("compare open cells --games 10 --out comparison");
    lab.ok("tournament --agents ab:1,random --games 10 --sprt 0,20 --out test");
    lab.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/whole"), "old");
    lab.copy("run", "cut");
    fs::write(lab.path("cut/games.csv"), &lab.read("run/games.csv")[..300]).unwrap();
    for (folder, agents, words) in [
        ("run", "ab:2,random", "`:name=NAME`"),
        ("run", "ab:2:name=(ab:1)", "already has an agent named `ab:1`"),
        ("run", "ab:2,python:nobody.py", "cannot read `nobody.py`"),
        ("run", "mcts:1..255", "at most 256"),
        ("comparison", "ab:2", "is a comparison"),
        ("test", "ab:2", "sequential test"),
        ("old", "ab:2", "another engine revision"),
        ("cut", "ab:2", "ttt-lab resume cut"),
    ] {
        lab.copy(folder, "before");
        let message = lab.refused(&format!("add {folder} --agents {agents}"));
        assert!(message.contains(words), "{message}");
        lab.assert_same_files(folder, "before");
    }
}
