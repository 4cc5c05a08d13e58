//! `tune`, and the default evaluation that it made.

use std::fs;

use crate::refusals::assert_refused_in;
use crate::support::Lab;

#[test]
fn tuning_mends_bad_weights_and_repeats_on_any_threads() {
    let lab = Lab::new();
    let tune = "tune --game 6x7 --depth 2 --define pairs=line2 --eval '0*line1 - pairs - line3' --games 2000 --seed 1";
    for method in ["regression", "spsa", "both"] {
        lab.ok(&format!("{tune} --method {method} --out {method}.toml"));
        let fresh = "--game 6x7 --depth 2 --games 400 --seed 2";
        let rows = lab.rows(&format!(
            "compare tuned '0*line1 - pairs - line3' --evals {method}.toml {fresh}"
        ));
        assert!(rows[0].number("score_low") > 0.5, "{method}: {rows:?}");
    }
    lab.ok(&format!("{tune} --threads 3 --out again.toml"));
    assert_eq!(lab.read("again.toml"), lab.read("both.toml"));
}

#[test]
fn tuning_refuses_what_it_cannot_do_and_keeps_a_users_file() {
    let lab = Lab::new();
    fs::write(lab.path("e.toml"), "mine = 'open'").unwrap();
    assert_refused_in(&lab, "tune --eval line1+line2 --out e.toml", &["--force"]);
    assert_refused_in(&lab, "tune --eval line1+line2 --out missing/t.toml", &["cannot write"]);
    assert_refused_in(&lab, "tune --eval open+3 --games 100", &["two terms"]);
}

#[test]
fn standard_beats_the_evaluations_of_the_literature() {
    for other in ["nilsson", "russell_norvig", "segments", "kaggle", "galli", "cells"] {
        let rows = Lab::new()
            .rows(&format!("compare standard {other} --game 6x7 --depth 4 --games 600 --seed 1"));
        assert!(rows[0].number("elo_low") > 0.0, "{rows:?}");
    }
}

#[test]
fn a_result_may_not_depend_on_its_own_name_through_other_names() {
    let lab = Lab::new();
    let names = "--define tuned=line1+line2 --define near=2*Tuned --define far=near+centre";
    assert_refused_in(&lab, &format!("tune {names} --eval far+cells"), &["`far`", "`tuned`"]);
    lab.ok(&format!("tune {names} --eval tuned --games 100 --seed 1"));
    lab.ok("eval --eval tuned --evals tuned.toml");
}

#[test]
fn a_term_of_huge_values_is_not_rounded_away() {
    let lab = Lab::new();
    let flags = "--game 6x7 --depth 2 --method regression --games 100 --seed 1";
    lab.ok(&format!("tune {flags} --eval 'centre + line2'  --out plain.toml"));
    lab.ok(&format!("tune {flags} --eval 'centre + (line2*10000000)' --out huge.toml"));
    let [plain, huge] = ["plain", "huge"].map(|file| {
        let line = format!("eval --eval tuned --evals {file}.toml --game 6x7 --moves 31271");
        lab.rows(&line)[0].number("value")
    });
    assert!(plain != 0.0 && (huge / plain - 1.0).abs() < 0.5, "{plain} and {huge}");
}

#[test]
fn a_result_that_is_worse_than_the_start_comes_with_advice() {
    let tune = |formula: &str| {
        let flags = "--game 6x7 --depth 2 --method regression --games 40000 --seed 1";
        Lab::new().ok(&format!("tune {flags} --eval '{formula}'")).stderr
    };
    let worse = tune("standard");
    assert!(worse.contains("play worse") && worse.contains("--method spsa"), "{worse}");
    assert_eq!(tune("0*line1 - line2 - line3"), "");
}

#[test]
fn each_cell_of_a_table_is_fitted_and_symmetric_ones_are_tied() {
    let lab = Lab::new();
    let fitted = |flags: &str| {
        let formula = "'table(0 0 0 / 0 0 0 / 0 0 0)' --method regression";
        lab.ok(&format!("tune --eval {formula} --games 20000 --seed 1 {flags}"));
        ["a1", "c3", "b1", "a2", "b2"].map(|cell| {
            lab.rows(&format!("eval --evals tuned.toml --eval tuned --moves {cell}"))[0]
                .number("value")
        })
    };
    let [corner, other_corner, edge, other_edge, centre] = fitted("");
    assert_eq!((corner, edge), (other_corner, other_edge));
    // They lie on four lines, three and two.
    assert!(centre > corner && corner > edge, "{centre} {corner} {edge}");
    let untied = fitted("--untied");
    assert_ne!((untied[0], untied[2]), (untied[1], untied[3]));
}

#[test]
fn a_patterns_weight_is_fitted() {
    let lab = Lab::new();
    let formula = "'0*pattern(X..) - pattern(XX.)' --method regression";
    lab.ok(&format!("tune --game 4x4:k=3 --eval {formula} --games 2000 --seed 1"));
    assert!(lab.read("tuned.toml").contains("*pattern(XX.)"));
    let line = "compare tuned '0 - pattern(XX.)' --game 4x4:k=3 --evals tuned.toml --games 400";
    assert!(lab.rows(&format!("{line} --seed 2"))[0].number("score_low") > 0.5);
}
