//! `train`: what it learns, its curve, its checkpoints and its studies.

use std::fs;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use crate::models::UNMARKED;
use crate::support::{Lab, Ran, assert_near, column};

fn bytes(lab: &Lab, name: &str) -> Vec<u8> {
    fs::read(lab.path(name)).unwrap()
}

#[test]
#[ignore = "slow"]
fn both_methods_learn_to_be_unbeatable_at_tic_tac_toe() {
    let lab = Lab::new();
    for method in ["td", "q"] {
        let is_unbeatable = |seed: &u64| {
            lab.ok(&format!("train --method {method} --seed {seed} {UNMARKED} --out m --force"));
            column(&lab.rows("audit --agent ab:1:eval=(model:m)"), "p_loss") == ["0", "0"]
        };
        assert!((1..=10).filter(is_unbeatable).count() >= 9, "{method}");
    }
}

#[test]
#[ignore = "slow"]
fn a_short_training_on_connect_four_beats_the_best_formula() {
    let lab = Lab::new();
    let rival = "--against ab:2 --depth 2 --points 1 --sample 0";
    let curve = lab.rows(&format!("train --game 6x7 --games 50000 --seed 1 {rival}"));
    assert!(curve[0].number("score_high") < 0.5 && curve[1].number("score_low") > 0.5, "{curve:?}");
}

#[test]
fn against_an_opponent_it_learns_to_beat_that_opponent() {
    let lab = Lab::new();
    for method in ["td", "q"] {
        let flags = "--opponent random --against random --match-openings 0 --games 3000 --points 1 --sample 0";
        let curve = lab.rows(&format!("train --method {method} {flags} --seed 1 --force"));
        assert!(curve[0].number("score") < 0.8 && curve[1].number("score") > 0.92, "{curve:?}");
    }
}

#[test]
fn the_curve_holds_what_grade_and_tournament_give() {
    let lab = Lab::new();
    let flags = "--games 600 --points 3 --sample 60 --match-games 40 --match-openings 2 --seed 1";
    let curve = lab.rows(&format!("train --game 4x4:k=3 {flags} --out m"));
    assert_eq!(column(&curve, "games"), ["0", "200", "400", "600"]);

    let (last, common) = (&curve[3], "--game 4x4:k=3 --seed 1 --agents ab:1:eval=(model:m)");
    let grade = &lab.rows(&format!("grade {common} --sample 60"))[0];
    let played = &lab.rows(&format!("tournament {common},ab:2 --games 40 --openings 2"))[0];
    for name in ["best_rate", "keep_rate", "keep_low", "best_high"] {
        assert_eq!(last[name], grade[name], "{name}");
    }
    for name in ["score", "score_low", "score_high", "wins", "draws", "losses"] {
        assert_eq!(last[name], played[name], "{name}");
    }
}

#[test]
fn beyond_the_solver_the_rates_are_blank_and_it_says_why() {
    let ran = Lab::new().ok("train --game 9x9 --games 2 --points 1 --match-games 2 --format csv");
    let header = "games,best_rate,keep_rate,score,score_low,score_high,";
    assert!(ran.stdout.starts_with(header) && ran.stdout.contains("\n2,,,"), "{ran:?}");
    assert!(ran.stderr.contains("beyond the solver's reach"), "{ran:?}");
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_threads_processor_and_curve_and_in_stages() {
    let lab = Lab::new();
    for flags in
        ["--method q", "--game 5x6:gravity --tuples patches:3x6,lines:4", "--opponent ab:2"]
    {
        let train = format!("train {flags} --seed 7 --force --sample 0 --match-games 4");
        let whole = lab.ok(&format!("{train} --games 90 --threads 1 --out whole --format csv"));
        let mut other =
            lab.command(&format!("{train} --games 90 --threads 3 --out other --format csv"));
        assert_eq!(Ran::of(other.env("TTT_LAB_PORTABLE", "1")).stdout, whole.stdout);
        lab.ok(&format!("{train} --games 31 --points 2 --out stages"));
        lab.ok(&format!("train --out stages --resume --games 90 {UNMARKED}"));
        for name in ["other", "stages"] {
            assert!(bytes(&lab, name) == bytes(&lab, "whole"), "{name} with {flags}");
        }
    }
}

#[test]
fn every_setting_changes_the_model() {
    let lab = Lab::new();
    let numbers = |flags: &&str| {
        lab.ok(&format!("train --games 40 {UNMARKED} --out m --force --seed 1 {flags}"));
        bytes(&lab, "m")
            .splitn(3, |&byte| byte == b'\n')
            .last()
            .unwrap()
            .split_last_chunk::<8>()
            .unwrap()
            .0
            .to_vec()
    };
    let settings = [
        "",
        "--rate 0.3",
        "--exploration 0",
        "--random-starts 0",
        "--lambda 1",
        "--tuples lines:3",
        "--opponent winblock",
        "--method q",
    ];
    let models: std::collections::HashSet<_> = settings.iter().map(numbers).collect();
    assert_eq!(models.len(), settings.len());
}

#[cfg(unix)]
#[test]
fn after_a_signal_or_a_kill_it_goes_on_to_the_same_bytes() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use nix::sys::signal::{Signal, kill};

    use crate::naive_model::Model;
    use crate::support::rules;

    let lab = Lab::new();
    let train = "train --tuples lines:3 --seed 1 --sample 0 --match-games 2 --force";
    for signal in [Signal::SIGINT, Signal::SIGKILL] {
        let _ = fs::remove_file(lab.path("m"));
        let mut endless =
            lab.command(&format!("{train} --time 1000s --points 1000 --out m --format csv"));
        let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.nth(if signal == Signal::SIGINT { 1 } else { 2 }).is_some());
        kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
        let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(said.contains("ttt-lab train --out m --resume"), signal == Signal::SIGINT);

        let played = &Model::read(&bytes(&lab, "m"), rules("3x3")).header["games_played"];
        let games = played.as_u64().unwrap() + 50;
        lab.ok(&format!("train --out m --resume --games {games} {UNMARKED}"));
        lab.ok(&format!("{train} --games {games} --out whole"));
        assert!(bytes(&lab, "m") == bytes(&lab, "whole"), "{signal}");
    }
}

#[test]
fn bad_settings_are_refused_and_no_file_is_lost() {
    let lab = Lab::new();
    lab.ok(&format!("train --games 10 --seed 1 {UNMARKED} --out m"));
    fs::write(lab.path("notes"), "mine").unwrap();
    let model = bytes(&lab, "m");
    for (line, cause) in [
        ("train --game 6x7 --method q", "--method td"),
        ("train --method sarsa", "td"),
        ("train --method q --tuples lines:3", "a table has no `--tuples`"),
        ("train --rate 0", "above 0"),
        ("train --rate nan", "--rate"),
        ("train --lambda 1.5", "from 0 to 1"),
        ("train --exploration 10", "from 0 to 1"),
        ("train --random-starts 10", "only 9 cells"),
        ("train --games 0", "--games"),
        ("train --tuples 70x8", "walks:40x8"),
        ("train --tuples lines:4", "they can have 3"),
        ("train --tuples 'a1 d4'", "off the board"),
        ("train --game 9x9 --tuples walks:100x15", "too large"),
        ("train --opponent nobody", "nobody"),
        ("train --out m", "--resume"),
        ("train --out notes", "is no model"),
        ("train --out .", "a folder"),
        ("train --out m --resume --rate 0.9", "begun with another `--rate`"),
        ("train --out m --resume --game 4x4", "begun with another `--game`"),
        ("train --out m --resume --games 5", "has played 10 games"),
        ("resume m", "train --out m --resume"),
    ] {
        let message = lab.refused(line);
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert_eq!(lab.names(""), ["m", "notes"]);
    assert!(bytes(&lab, "m") == model && lab.read("notes") == "mine");
}

#[test]
fn every_board_has_default_tuples_that_fit() {
    let lab = Lab::new();
    for board in [
        "1x2:k=2:free",
        "2x2:k=2",
        "1x19:k=4:free",
        "19x1:k=3:gravity",
        "3x4:k=3:gravity",
        "2x19:k=19:free",
        "4x4",
        "20x20:k=12",
    ] {
        lab.ok(&format!("train --game {board} --games 1 {UNMARKED} --against random --force"));
    }
}

#[test]
fn a_study_gives_the_mean_of_its_seeds_with_students_interval() {
    let lab = Lab::new();
    let study = "kind = 'train'\nmethod = 'q'\nsweep = { rate = [0.1, 0.5] }\nrate = '{rate}'\n\
                 seeds = 3\ngames = 200\npoints = 2\nsample = 40\nmatch_games = 20";
    fs::write(lab.path("e.toml"), format!("question = 'Q'\nseed = 5\n[[study]]\n{study}")).unwrap();
    lab.ok("run e.toml --out answers");
    let rows = lab.csv("answers/train.csv");
    assert_eq!(column(&rows, "games"), ["0", "100", "200"].repeat(2));

    let flags = "--method q --rate 0.5 --games 200 --points 2 --sample 40 --match-games 20 --force";
    let score = |seed| lab.rows(&format!("train {flags} --seed {seed}"))[2].number("score");
    let scores = [5, 6, 7].map(score);
    let t = StudentsT::new(0.0, 1.0, 2.0).unwrap().inverse_cdf(0.975);
    let (mean, margin) = (scores.mean(), t * scores.std_dev() / 3_f64.sqrt());
    assert_near(rows[5].number("score"), mean, 1e-4);
    assert_near(rows[5].number("score_high"), (mean + margin).min(1.0), 1e-3);
    assert!(lab.read("answers/train.svg").contains("rate"));
}

#[test]
fn advice_on_the_test_match_names_the_flags_of_train() {
    let lab = Lab::new();
    assert!(lab.refused("train --match-games 3").contains("`--match-games 4`"));
    assert!(lab.refused("train --match-openings 30").contains("`--match-openings`"));
}
