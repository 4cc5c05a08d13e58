//! Openings, the sequential test, and `compare` with its verdict.

use std::collections::BTreeSet;
use std::fs;

use ttt_lab::Tournament;

use crate::refusals::{assert_refused, assert_refused_in};
use crate::support::{Lab, Row, assert_rate, column, rules, spec};

fn opening(game: &Row) -> String {
    game["moves"]
        .split(' ')
        .take(game.count("opening_plies") as usize)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_pair_shares_an_opening_that_does_not_end_the_game_and_swaps_sides() {
    let lab = Lab::with_run("--agents ab:2,random --games 400 --openings 7 --seed 1");
    let games = lab.csv("run/games.csv");
    for pair in games.chunks(2) {
        assert_eq!(
            (opening(&pair[0]), &pair[0]["x_agent"]),
            (opening(&pair[1]), &pair[1]["o_agent"])
        );
        assert!(
            pair.iter().all(|game| game.count("opening_plies") == 7 && game.count("plies") > 7)
        );
    }
    assert!(games.iter().map(opening).collect::<BTreeSet<_>>().len() > 190);
}

#[test]
fn openings_are_drawn_evenly_from_a_file_which_the_manifest_keeps() {
    let lab = Lab::new();
    fs::write(lab.path("openings.txt"), "44\na1 b1 c1\n").unwrap();
    lab.ok("tournament --game 6x7 --agents random,random --games 2000 --openings openings.txt --out run --seed 1");
    let openings: Vec<String> = lab.csv("run/games.csv").iter().step_by(2).map(opening).collect();
    assert!(openings.iter().all(|moves| moves == "d1 d2" || moves == "a1 b1 c1"));
    assert_rate(openings.iter().filter(|moves| *moves == "d1 d2").count() as u64, 1000, 0.5);
    assert_eq!(lab.manifest("run")["openings"], vec!["d1 d2", "a1 b1 c1"].into());
}

#[test]
fn openings_that_cannot_be_played_are_refused() {
    assert_refused("tournament --agents random,random --openings 9", &["9 plies"]);
    assert_refused("tournament --agents random,random --game 3x3:k=2 --openings 8", &["8 plies"]);
    assert_refused("tournament --agents random,random --openings 2 --games 5", &["--games 6"]);
    let lab = Lab::new();
    fs::write(lab.path("over.txt"), "44\n1212121\n").unwrap();
    assert_refused_in(
        &lab,
        "compare open cells --game 6x7 --openings over.txt",
        &["over.txt, line 2"],
    );
}

#[test]
fn an_interval_over_pairs_does_not_charge_for_lopsided_openings() {
    // Two perfect players split every pair, though X wins most games: Wilson's 200 of 200.
    let rows = Lab::new().rows("tournament --agents ab:9,ab:9 --openings 2 --games 400 --seed 1");
    assert!(rows[0].count("wins") > 100);
    let half_width = 0.5 * 1.959964_f64.powi(2) / (200.0 + 1.959964_f64.powi(2));
    assert!((rows[0].number("score_high") - 0.5 - half_width).abs() < 1e-5);
}

#[test]
fn deterministic_agents_get_a_warning_and_no_interval() {
    let ran = Lab::new().ok(
        "tournament --game 6x7 --agents ab:2:ties=first,ab:3:ties=first --games 100 --openings 0 --format csv",
    );
    let row = &crate::support::parse_csv(&ran.stdout, b',')[0];
    assert_eq!(
        [&row["games"], &row["distinct_games"], &row["score_low"], &row["elo_high"]],
        ["100", "2", "", ""]
    );
    assert!(ran.stderr.contains("deterministic") && ran.stderr.contains("--openings"));
}

#[test]
fn a_sequential_test_stops_at_the_same_game_on_any_number_of_threads() {
    let lab = Lab::new();
    for threads in [1, 8] {
        let flags = format!(
            "--game 6x7 --depth 2 --seed 1 --log-moves --threads {threads} --out {threads}"
        );
        assert!(
            lab.ok(&format!("compare nilsson zero --sprt 0,20 {flags}"))
                .stdout
                .contains("nilsson is stronger")
        );
    }
    lab.assert_same_files("1", "8");
    let games = lab.csv("1/games.csv").len();
    assert!(
        games.is_multiple_of(2)
            && games < 1000
            && lab.csv("1/summary.csv")[0].count("games") == games as u64
    );
    assert_eq!(lab.csv("1/moves.csv").last().unwrap().count("game"), games as u64);
    let reversed = lab.ok("compare zero nilsson --sprt 0,20 --game 6x7 --depth 2 --seed 1").stdout;
    assert!(reversed.contains("zero does not lead nilsson by 20 Elo"), "{reversed}");
    assert_refused("compare open cells zero --sprt 0,20", &["one pairing"]);
    assert_refused("compare open cells --sprt 20,0", &["lower first"]);
}

#[test]
fn a_multiple_of_an_evaluation_is_called_different_about_one_time_in_twenty() {
    let is_different = |seed: &u64| {
        let agents = ["ab:1:eval=nilsson", "ab:1:eval=(3*nilsson)"].map(spec);
        let tournament = Tournament::new(rules("5x5:k=4")).agents(agents).openings(4).games(200);
        let (low, high) = tournament.seed(*seed).threads(1).run().unwrap().summaries()[0]
            .score_interval()
            .unwrap();
        low > 0.5 || high < 0.5
    };
    let false_alarms = (0..600).filter(is_different).count();
    assert!((12..=45).contains(&false_alarms), "{false_alarms} of 600");
}

#[test]
fn the_verdict_names_the_stronger_or_the_games_that_it_would_take() {
    let lab = Lab::new();
    let verdict = |line: &str| {
        lab.ok(&format!("compare {line} --seed 1"))
            .stdout
            .split_once("Verdict: ")
            .unwrap()
            .1
            .to_owned()
    };
    assert!(
        verdict("zero nilsson --game 6x7 --depth 2 --games 200")
            .starts_with("nilsson is stronger than zero at depth 2, by")
    );
    let equal = verdict("nilsson 2*nilsson --game 6x7 --depth 2 --games 200");
    assert!(equal.starts_with("No difference found") && equal.contains("`--games "), "{equal}");
    let many = verdict("zero nilsson 0-nilsson --game 6x7 --depth 2 --games 200");
    assert!(
        many.starts_with("nilsson is the strongest") && many.contains("3 comparisons"),
        "{many}"
    );
    assert!(verdict("nilsson cells zero --depth 9 --games 100").contains("play alike"));
}

#[test]
fn evaluations_meet_at_equal_depth_only() {
    let lab = Lab::new();
    let rows = lab.rows("compare mine zero --define mine=cells --game 6x7 --depth 1,2 --games 100 --out run --seed 1");
    assert_eq!(column(&rows, "agent"), ["mine@1", "zero@1", "mine@2", "zero@2"]);
    assert_eq!(column(&lab.csv("run/standings.csv"), "rank"), ["1", "2", "1", "2"]);
    assert_eq!(lab.manifest("run")["evals"]["mine"].as_str(), Some("cells"));
}

#[test]
fn the_first_move_never_passes_for_strength() {
    let ran = Lab::new().ok("compare nilsson nilsson --sides fixed --games 100 --seed 1");
    assert!(ran.stdout.contains("effect of moving first"), "{}", ran.stdout);
    let ran = Lab::new().ok("tournament --agents random,random --sides fixed --sprt 0,20 --seed 1");
    for words in ["stronger than random#2 with fixed sides", "effect of moving first"] {
        assert!(ran.stdout.contains(words), "{}", ran.stdout);
    }
}

#[test]
fn evaluations_are_called_alike_only_after_many_pairs_or_a_search_to_the_end() {
    let lab = Lab::new();
    fs::write(lab.path("one.txt"), "b2\n").unwrap();
    for (flags, is_alike) in [
        ("--depth 6 --games 998", false),
        ("--depth 6 --games 1000", true),
        ("--depth 9 --games 4", true),
    ] {
        let ran = lab.ok(&format!("compare nilsson cells {flags} --seed 1"));
        assert_eq!(ran.stdout.contains("play alike"), is_alike, "{flags}: {}", ran.stdout);
    }
    let agents = "ab:2:ties=first,ab:2:ties=first";
    lab.ok(&format!("tournament --agents {agents} --openings one.txt --games 1000 --out run"));
    lab.ok("report run");
    assert!(lab.read("run/report.html").contains("too few different games"));
}

#[test]
fn a_sequential_test_of_a_deficit_says_who_is_weaker() {
    let ran = Lab::new().ok("compare zero nilsson --sprt -20,0 --game 6x7 --depth 2 --seed 1");
    for words in ["zero is weaker than nilsson", "a deficit of 20 Elo and rejects equal strength"] {
        assert!(ran.stdout.contains(words), "{}", ran.stdout);
    }
}

#[test]
fn a_budget_of_one_node_is_in_the_singular() {
    let ran = Lab::new().ok("compare zero nilsson --nodes 1 --games 20 --seed 1");
    assert!(ran.stdout.contains("at 1 node a move"), "{}", ran.stdout);
}

#[test]
fn games_that_only_repeat_give_no_verdict_on_several_agents() {
    let agents = "ab:1:ties=first,ab:2:ties=first,ab:4:ties=first";
    let lab = Lab::with_run(&format!("--game 6x7 --agents {agents} --games 100 --openings 0"));
    lab.ok("report run");
    assert!(lab.read("run/report.html").contains("No verdict on the 3"));
}

#[test]
fn searches_that_see_every_end_play_alike_however_few_the_games() {
    for flags in ["--depth 9 --openings 0", "--depth 7"] {
        let ran = Lab::new().ok(&format!("compare nilsson zero {flags} --games 20"));
        assert!(ran.stdout.contains("play alike"), "{}", ran.stdout);
    }
}

#[test]
fn a_formula_that_starts_with_a_minus_is_told_to_take_parentheses() {
    let lab = Lab::new();
    assert!(lab.refused("compare -0.5*open open").contains("in parentheses"));
    lab.ok("compare (-0.5*open) open --games 2");
}
