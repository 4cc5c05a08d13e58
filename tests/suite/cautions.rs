//! A result that rests on few lines of play, or that has no rating, says so. And so does time.

use crate::support::{Lab, assert_near};

const LATE: &str = "tournament --game 6x7 --agents ab:4,ab:5 --games 40 --seed 2 --out run";

#[test]
fn games_that_differ_only_late_get_a_caution_beside_the_elo() {
    let lab = Lab::new();
    let ran = lab.ok(&format!("{LATE} --openings 0"));
    let games = lab.csv("run/games.csv");
    let beginning = |moves: &str| moves.split(' ').take(8).collect::<String>();
    let beginnings: std::collections::HashSet<_> =
        games.iter().map(|game| (&game["x_agent"], beginning(&game["moves"]))).collect();
    assert_eq!((lab.csv("run/summary.csv")[0].count("distinct_games"), beginnings.len()), (35, 8));
    assert!(
        ran.stderr.contains("8 distinct beginnings of 8 plies")
            && ran.stderr.contains("--openings"),
        "{ran:?}"
    );
    assert!(
        ran.stdout.contains(") *") && ran.stdout.contains("* The games begin alike"),
        "{ran:?}"
    );
    lab.ok("report run");
    assert!(
        lab.read("run/report.html").contains("begin alike")
            && lab.read("run/standings.svg").contains('*')
    );
}

#[test]
fn varied_games_get_no_caution() {
    for line in [
        LATE,
        "tournament --agents ab:2,random --games 300 --seed 1",
        "compare open cells --games 300 --seed 1",
    ] {
        let ran = Lab::new().ok(line);
        assert!(!ran.stdout.contains('*') && !ran.stderr.contains("alike"), "{ran:?}");
    }
}

#[test]
fn a_blank_rating_comes_with_its_reason() {
    let line = "tournament --game 6x7 --agents ab:4,ab:5,random,heuristic:eval=zero --games 40 --seed 2 --openings 0";
    let lab = Lab::new();
    let (table, csv) = (
        lab.ok(&format!("{line} --out run")).stdout,
        lab.ok(&format!("{line} --format csv")).stderr,
    );
    lab.ok("report run");
    let standings = lab.csv("run/standings.csv");
    let blank: Vec<&str> =
        standings.iter().filter(|row| row["elo"].is_empty()).map(|row| &row["agent"]).collect();
    let reason = format!("No rating for {}: one side took every point", blank.join(", "));
    for text in [table, csv, lab.read("run/report.html")] {
        assert!(text.contains(&reason), "{text}");
    }
}

#[test]
fn timed_summaries_follow_from_the_logged_times() {
    let lab = Lab::new();
    let ran = lab.ok(
        "tournament --agents ab:2,random --games 20 --sides fixed --timing --log-moves --out run",
    );
    assert!(ran.stdout.contains("ms/move") && ran.stdout.contains("Nodes/s"));
    let moves = lab.csv("run/moves.csv");
    let own: Vec<_> = moves.iter().filter(|row| &row["agent"] == "ab:2").collect();
    let [ms, nodes] =
        ["ms", "nodes"].map(|column| own.iter().map(|row| row.number(column)).sum::<f64>());
    let summary = &lab.csv("run/summary.csv")[0];
    assert_near(summary.number("ms_per_move"), ms / own.len() as f64, 1e-6);
    assert_near(summary.number("nodes_per_second"), 1000.0 * nodes / ms, 1.0);
    lab.ok("report run");
    assert!(lab.path("run/time.svg").exists());
}

#[test]
fn the_counts_trail_the_columns_that_were_there_before() {
    let lab = Lab::with_run("--agents ab:2,random --games 2 --timing --log-moves");
    assert!(
        lab.read("run/moves.csv")
            .starts_with("game,ply,agent,move,value,depth,nodes,evals,cutoffs,tt_hits,ms\n")
    );
    let printed = lab.ok("analyse --agents ab:2 --timing --format csv").stdout;
    assert!(printed.lines().next().unwrap().ends_with("line,label,evals,cutoffs,tt_hits,ms"));
    // A variable that was free to be called `evals` keeps its column.
    let study = "[[study]]\nkind = 'nodes'\nagents = 'ab:2:eval={evals}'\nsweep.evals = ['open']";
    std::fs::write(lab.path("e.toml"), study).unwrap();
    lab.ok("run e.toml --out study");
    assert!(
        lab.read("study/nodes.csv")
            .starts_with("evals,rules,agent,nodes,plies_searched,cutoffs,tt_hits\nopen,")
    );
}

#[test]
fn a_run_advises_one_length_of_opening() {
    let agents = "ab:2:ties=first,ab:3:ties=first,ab:4,ab:5";
    let ran = Lab::new()
        .ok(&format!("tournament --game 6x7 --agents {agents} --games 60 --seed 1 --openings 0"));
    for said in [&ran.stdout, &ran.stderr] {
        let advised: Vec<_> = said.split("--openings ").skip(1).map(|rest| &rest[..1]).collect();
        assert!(!advised.is_empty() && advised.iter().all(|plies| *plies == "4"), "{said}");
    }
}
