//! One seed gives the same bytes, however the work is done.

use crate::support::{Lab, Ran};

#[test]
fn every_file_is_the_same_on_any_number_of_threads() {
    for flags in [
        "--agents random,random --games 20001",
        "--agents ab:4,heuristic:noise=0.2,random,ab:3:tt=1K --game 6x7 --games 61",
        "--agents ab:2,random --game 9x9 --games 3",
    ] {
        let lab = Lab::new();
        let printed = [1, 2, 8].map(|threads| {
            let more = format!("--threads {threads} --out on{threads} --format csv");
            lab.ok(&format!("tournament {flags} --log-moves --seed 7 {more}")).stdout
        });
        assert!(printed.iter().all(|text| *text == printed[0]), "{flags}");
        lab.assert_same_files("on1", "on2");
        lab.assert_same_files("on1", "on8");
    }
}

#[test]
fn the_portable_path_gives_the_same_bytes_in_every_kernel() {
    for board in [
        "3x3",
        "6x7",
        "7x8:k=5:gravity",
        "8x8:gravity",
        "9x9:gravity",
        "9x9:k=5:gravity",
        "6x6",
        "5x5:k=2",
        "15x16:k=5:gravity",
        "19x19:k=4:gravity",
    ] {
        let lab = Lab::new();
        let agents = "ab:3,ab:4:eval=russell_norvig,minimax:2:eval=nilsson,ab:3:order=off";
        let paths = [
            ("tuned", None),
            ("avx2", Some("avx2")),
            ("portable", Some("1")),
            ("plain", Some("plain")),
        ];
        let printed = paths.map(|(out, portable)| {
            let games = format!("tournament --agents {agents} --games 2 --log-moves --out {out}");
            [games.as_str(), "perft --depth 4"].map(|line| {
                let mut command =
                    lab.command(&format!("{line} --game {board} --seed 7 --format csv"));
                let ran = Ran::of(command.envs(portable.map(|on| ("TTT_LAB_PORTABLE", on))));
                assert_eq!(ran.status, Some(0), "{}", ran.stderr);
                ran.stdout
            })
        });
        for ((out, _), other) in paths.iter().zip(&printed).skip(1) {
            assert_eq!(printed[0], *other, "{board} {out}");
            lab.assert_same_files("tuned", out);
        }
    }
}

#[test]
fn another_seed_gives_other_games() {
    let [one, two] = [1, 2].map(|seed| {
        Lab::with_run(&format!("--agents random,random --games 20 --seed {seed}"))
            .read("run/games.csv")
    });
    assert_ne!(one, two);
}

#[test]
fn a_fresh_seed_is_printed_and_recorded_and_repeats_the_run() {
    let (lab, line) = (Lab::new(), "tournament --agents ab:2,random --games 50");
    let printed = lab.ok(&format!("{line} --out fresh")).stdout;
    let seed = lab.manifest("fresh")["seed"].as_integer().unwrap();
    assert!((0..1 << 32).contains(&seed) && printed.contains(&format!("seed {seed}")));
    lab.ok(&format!("{line} --out again --seed {seed}"));
    lab.assert_same_files("fresh", "again");
}

#[test]
fn logging_moves_and_timing_leave_the_games_alone() {
    let [plain, logged] = ["", "--log-moves --timing"].map(|more| {
        Lab::with_run(&format!("--agents ab:3,random --games 50 --seed 1 {more}"))
            .read("run/games.csv")
    });
    assert_eq!(plain.lines().count(), logged.lines().count());
    for (plain, logged) in plain.lines().zip(logged.lines()) {
        assert!(logged.starts_with(&format!("{plain},")), "{logged}");
    }
}

/// The referee moves for `random`, unless moves are logged: then the agent is asked for each.
#[test]
fn the_referee_plays_the_moves_that_random_would() {
    for flags in [
        "6x7",
        "6x7 --openings 5",
        "6x7 --shard 2/3",
        "3x3",
        "3x3 --openings 8",
        "1x2:k=2:free",
        "7x8:k=8:gravity --openings 2",
        "7x8:k=6:free --sides fixed",
        "15x4:k=5:gravity",
        "8x8:gravity",
        "4x4:misere",
    ] {
        let lab = Lab::new();
        for more in ["--out plain", "--out logged --log-moves"] {
            lab.ok(&format!(
                "tournament --agents random,random --games 60 --seed 3 --game {flags} {more}"
            ));
        }
        for file in ["games.csv", "summary.csv"] {
            let [plain, logged] = ["plain", "logged"].map(|run| lab.read(&format!("{run}/{file}")));
            assert_eq!(plain, logged, "{flags}");
        }
    }
}

#[test]
fn the_specs_in_the_manifest_play_the_same_games() {
    let flags = "--game 6x7 --games 10 --seed 1";
    let first = Lab::with_run(&format!("--agents ab:4:name=a,heuristic:noise=0.1:name=b {flags}"));
    let manifest = first.manifest("run");
    let specs = manifest["agents"].as_array().unwrap().iter().map(|agent| {
        format!("{}:name={}", agent["spec"].as_str().unwrap(), agent["name"].as_str().unwrap())
    });
    let again = Lab::with_run(&format!("--agents '{}' {flags}", Vec::from_iter(specs).join(",")));
    assert_eq!(first.read("run/games.csv"), again.read("run/games.csv"));
}

/// If this fails, the same settings now play other games or count other nodes. A change that
/// means to do so gives both a new signature and a new `ENGINE_REVISION`.
#[test]
fn the_engine_revision_keeps_its_signature() {
    let lab = Lab::with_run("--agents random,random --games 1");
    let nodes: u64 = lab.rows("bench").iter().map(|job| job.count("nodes")).sum();
    assert_eq!((lab.manifest("run")["engine_revision"].as_integer(), nodes), (Some(3), 54_437_270));
}
