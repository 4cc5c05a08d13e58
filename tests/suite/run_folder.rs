//! The files of a run: their names, their columns, and what a spreadsheet makes of them.

use std::fs;

use crate::support::{Lab, column, parse_csv};

const QUICK: &str = "--agents ab:2,random --games 20 --seed 1";

#[test]
fn each_file_starts_with_its_promised_columns() {
    let lab = Lab::with_run(&format!("{QUICK} --log-moves"));
    for (name, columns) in [
        (
            "games",
            "game,pair,rules,x_agent,o_agent,result,winner,reason,plies,opening_plies,\
             x_nodes,o_nodes,moves",
        ),
        (
            "summary",
            "rules,agent,opponent,games,wins,draws,losses,distinct_games,\
             score,score_low,score_high,elo,elo_low,elo_high,nodes_per_move",
        ),
        (
            "standings",
            "rules,rank,agent,games,wins,draws,losses,score,elo,elo_low,elo_high,nodes_per_move",
        ),
        ("moves", "game,ply,agent,move,value,depth,nodes"),
    ] {
        let text = lab.read(&format!("run/{name}.csv"));
        let header = format!("{},", text.lines().next().unwrap());
        assert!(header.starts_with(&format!("{columns},")), "{header}");
        assert!(text.is_ascii() && text.ends_with('\n'));
    }
}

#[test]
fn the_main_job_leaves_a_new_folder_each_time_and_says_where() {
    let lab = Lab::new();
    for runs in 1..=2 {
        let printed = lab.ok("tournament --agents ab:6,random --games 100").stdout;
        let folders = lab.names("results/runs");
        assert_eq!(folders.len(), runs);
        assert!(printed.contains(&folders[runs - 1]), "{printed}");
        let files = lab.names(&format!("results/runs/{}", folders[runs - 1]));
        assert_eq!(files, ["games.csv", "manifest.toml", "standings.csv", "summary.csv"]);
    }
}

#[test]
fn the_manifest_holds_the_versions_and_the_defaults() {
    let manifest = Lab::with_run(QUICK).manifest("run");
    assert_eq!(manifest["program_version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
    assert!(manifest["format_version"].is_integer() && manifest["engine_revision"].is_integer());
    assert_eq!(manifest["game"].as_str(), Some("3x3:k=3:free"));
    assert_eq!(manifest["sides"].as_str(), Some("alternate"));
    assert_eq!(manifest["complete"].as_bool(), Some(true));
    let spec = manifest["agents"][0]["spec"].as_str().unwrap();
    for setting in ["order=on", "tt=", "eval=", "ties=random", "noise=0"] {
        assert!(spec.contains(setting), "{spec}");
    }
}

#[test]
fn a_folder_that_holds_a_run_is_refused_and_left_as_it_was() {
    let lab = Lab::with_run(QUICK);
    lab.ok(&format!("tournament {QUICK} --out copy"));
    let again = lab.run("tournament --agents random,random --out run");
    assert!(again.status == Some(2) && again.stderr.contains("--force"), "{again:?}");
    assert_eq!(lab.run("tournament --agents ab:0,random --out run --force").status, Some(2));
    lab.assert_same_files("run", "copy");
}

#[test]
fn force_replaces_the_whole_run_and_nothing_else() {
    let lab = Lab::with_run("--agents random,random --games 500 --seed 2 --log-moves");
    fs::write(lab.path("run/notes.txt"), "mine").unwrap();
    lab.ok(&format!("tournament {QUICK} --out run --force"));
    lab.ok(&format!("tournament {QUICK} --out fresh"));
    fs::write(lab.path("fresh/notes.txt"), "mine").unwrap();
    lab.assert_same_files("run", "fresh");
}

#[test]
fn numbers_have_at_most_six_decimals_and_are_never_nan_or_infinite() {
    for flags in [
        "--agents ab:1..3,random --games 7",
        "--agents ab:9,ab:9 --games 10",
        "--agents ab:9,random --games 1",
        "--agents random,random --game 1x2:k=2:free --games 1",
    ] {
        let lab = Lab::with_run(&format!("{flags} --seed 1 --log-moves"));
        for name in ["summary", "standings", "games", "moves"] {
            let rows = lab.csv(&format!("run/{name}.csv"));
            for text in rows.iter().flat_map(|row| row.0.values()) {
                let Ok(number) = text.parse::<f64>() else { continue };
                let decimals = text.split_once('.').map_or("", |(_, decimals)| decimals);
                let plain = number.is_finite() && !text.contains('e') && text != "-0";
                assert!(plain && decimals.len() <= 6 && !decimals.ends_with('0'), "{text}");
            }
        }
    }
}

#[test]
fn decimal_commas_change_the_marks_and_no_value() {
    let [points, commas] =
        ["", "--decimal-comma"].map(|flag| Lab::with_run(&format!("{QUICK} --log-moves {flag}")));
    for name in ["summary", "standings", "games", "moves"] {
        let name = format!("run/{name}.csv");
        assert_eq!(commas.read(&name), points.read(&name).replace(',', ";").replace('.', ","));
    }
}

#[test]
fn names_with_separators_quotes_and_accents_survive() {
    let names = ["a, \"b\"; c", "Zoë"];
    let agents = names.map(|name| format!("random:name=({name})")).join(",");
    for (flag, delimiter) in [("", b','), ("--decimal-comma", b';')] {
        let lab = Lab::with_run(&format!("--agents '{agents}' --games 2 --log-moves {flag}"));
        for (file, name) in [("games", "x_agent"), ("summary", "agent"), ("moves", "agent")] {
            let rows = parse_csv(&lab.read(&format!("run/{file}.csv")), delimiter);
            assert_eq!(column(&rows[..2], name), names);
        }
    }
}

#[test]
fn no_text_can_pass_for_a_number_a_date_or_a_formula() {
    let agents = "random:name=4453,random:name=1/2,random:name=(=1+1)";
    let lab = Lab::with_run(&format!("--agents {agents} --game 6x7 --games 2 --seed 1"));
    let games = lab.csv("run/games.csv");
    assert_eq!(column(&games[..4], "x_agent"), ["'4453", "'1/2", "'4453", "'=1+1"]);
    assert!(games.iter().all(|game| game["moves"].starts_with(char::is_alphabetic)));
}

#[test]
fn a_long_seed_is_recorded_to_the_last_digit() {
    for seed in [1_234_567_890_123_456_789, u64::MAX] {
        let lab = Lab::with_run(&format!("--agents random,random --games 1 --seed {seed}"));
        assert_eq!(lab.manifest("run")["seed"].to_string().trim_matches('"'), seed.to_string());
    }
}

#[test]
fn a_file_that_a_report_would_replace_keeps_a_run_out() {
    let lab = Lab::new();
    fs::create_dir(lab.path("mine")).unwrap();
    fs::write(lab.path("mine/report.xlsx"), "my own").unwrap();
    let said = lab.refused("tournament --agents random,random --out mine --force");
    assert!(said.contains("report.xlsx that is not from a run"), "{said}");
    assert_eq!(lab.names("mine"), ["report.xlsx"]);
}

#[test]
fn a_taken_folder_is_refused_before_openings_are_sifted() {
    let lab = Lab::with_run("--agents random,random --games 2");
    let line = "tournament --agents random,random --game 6x7 --openings 8 --balanced --out run";
    assert!(lab.refused(line).contains("already holds a run"));
}

#[test]
fn a_report_refuses_a_log_of_moves_that_was_cut() {
    let lab = Lab::with_run("--agents ab:1,random --games 10 --log-moves");
    let start: String = lab.read("run/moves.csv").split_inclusive('\n').take(20).collect();
    fs::write(lab.path("run/moves.csv"), start).unwrap();
    assert!(lab.refused("report run").contains("lacks some of the run's moves"));
}
