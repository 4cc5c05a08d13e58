//! Merged shards are the unbroken run, to the byte.

use std::fs;

use crate::support::{Lab, column};

const QUICK: &str = "tournament --agents ab:2,random --games 12 --seed 1";

/// Plays the shards into `PREFIX1`, `PREFIX2`, ..., and names them last first.
fn play_shards(lab: &Lab, line: &str, count: usize, prefix: &str) -> String {
    let play = |index| {
        lab.ok(&format!("{line} --shard {index}/{count} --out {prefix}{index}"));
        format!("{prefix}{index}")
    };
    (1..=count).rev().map(play).collect::<Vec<_>>().join(" ")
}

#[test]
fn any_number_of_shards_in_any_order_merge_into_the_unbroken_run() {
    for line in [
        "tournament --agents ab:1..2,random,random --games 5 --log-moves",
        "tournament --agents ab:2,random --games 1 --sides fixed",
        "tournament --game 4x5:gravity --agents ab:2,mcts:20 --games 40 --openings 3 --balanced --decimal-comma",
        "compare nilsson cells --game 6x7 --depth 1,2 --games 8 --log-moves",
    ] {
        for count in [1, 2, 3, 21] {
            let (lab, line) = (Lab::new(), format!("{line} --seed 7"));
            let unbroken = lab.ok(&format!("{line} --out whole --format json"));
            let shards = play_shards(&lab, &line, count, "part");
            let merged = lab.ok(&format!("merge {shards} --out merged --format json"));
            lab.assert_same_files("merged", "whole");
            assert_eq!(merged.stdout, unbroken.stdout);
        }
    }
}

#[test]
fn a_shard_has_whole_pairs_of_every_pairing_and_is_a_run_of_its_own() {
    let lab = Lab::with_run("--agents ab:1..3 --games 6 --seed 1 --shard 2/2 --log-moves");
    let numbers = ["3", "4", "7", "8", "11", "12", "15", "16"];
    assert_eq!(column(&lab.csv("run/games.csv"), "game"), numbers);
    assert_eq!(column(&lab.csv("run/summary.csv"), "games"), ["2", "2", "4", "4", "2", "2"]);
    assert!(lab.ok("replay run --number 11").stdout.contains("Game 11"));
    assert!(lab.refused("replay run --number 5").contains("shard 2/2"));
    lab.copy("run", "whole");
    fs::write(lab.path("run/games.csv"), &lab.read("run/games.csv")[..400]).unwrap();
    lab.ok("resume run");
    lab.assert_same_files("run", "whole");
    lab.ok("report run");
    assert!(lab.read("run/report.html").contains("--shard 2/2"));
}

#[test]
fn a_merge_names_the_shard_that_is_wrong_and_writes_nothing() {
    let lab = Lab::new();
    play_shards(&lab, QUICK, 3, "s");
    play_shards(&lab, &QUICK.replace("seed 1", "seed 2"), 3, "seed");
    play_shards(&lab, &QUICK.replace("ab:2", "ab:2:eval=cells:name=(ab:2)"), 3, "agent");
    play_shards(&lab, QUICK, 4, "of4-");
    lab.ok(&format!("{QUICK} --out whole"));
    let change = |copy: &str, name: &str, edit: fn(String) -> String| {
        lab.copy("s2", copy);
        let path = format!("{copy}/{name}");
        fs::write(lab.path(&path), edit(lab.read(&path))).unwrap();
    };
    change("cut", "games.csv", |text| text[..text.len() - 5].to_owned());
    change("edited", "games.csv", |text| text.replacen(",0,", ",1,", 1));
    change("running", "manifest.toml", |text| text.replace("complete = true", "complete = false"));
    change("old", "manifest.toml", |text| {
        text.replace("engine_revision = ", "engine_revision = 9")
    });
    for (second, cause) in [
        ("", "shard 2/3 is missing"),
        ("s2 s1", "shard 1/3 is repeated"),
        ("seed2", "seed2 is from another run than s1: their manifests differ in `seed`"),
        ("agent2", "`agents`"),
        ("old", "`engine_revision`"),
        ("of4-2", "one of 4 shards"),
        ("whole", "whole is a whole run"),
        ("cut", "shard 2/3 in cut is unfinished, with 3 of 4 games"),
        ("running", "ttt-lab resume running"),
        ("edited", "edited"),
        ("nowhere", "no folder nowhere"),
    ] {
        let said = lab.refused(&format!("merge s1 {second} s3 --out merged"));
        assert!(said.contains(cause) && !lab.path("merged").exists(), "{second}: {said}");
    }
    assert!(lab.refused("merge s1 s2 s3 --out ./s2/ --force").contains("one of the shards"));
    assert!(lab.refused("merge s1 s2 s3 --out whole").contains("--force"));
}

#[test]
fn bad_shards_are_refused_before_any_work() {
    let lab = Lab::new();
    for shard in ["0/2", "3/2", "1/0", "1", "a/b", "-1/2", "1/99999999", "1/2 --sprt 0,10"] {
        assert!(lab.refused(&format!("{QUICK} --shard {shard}")).contains("shard"));
    }
    assert!(lab.refused("tournament --agents random,random --shard 1/2").contains("--seed"));
    assert!(lab.names("").is_empty());
}
