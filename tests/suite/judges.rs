//! `grade` with a judge in the solver's place.

use std::fs;

use ttt_lab::{Agent, AgentSpec, Choice, Context, Dice, Game, Grade, Job};

use crate::support::{Lab, assert_near, column, game, rules, spec};

#[test]
fn a_judge_that_sees_to_the_end_gives_the_solvers_marks_and_calls_them_estimates() {
    let lab = Lab::new();
    for (who, basis) in [
        ("--agents random,ab:1", "estimates"),
        ("--agents ab:1 --blunders 9", "basis"),
        ("--eval standard", "estimates"),
    ] {
        let line = format!("grade {who} --sample 60 --plies 1..7 --seed 1");
        let solved = lab.rows(&line);
        let judged = lab.rows(&format!("{line} --judge ab:9 --solve-from 10"));
        assert_eq!(solved.len(), judged.len());
        for (solved, judged) in solved.iter().zip(&judged) {
            let marks = [&solved[basis], &judged[basis]];
            assert!(marks == ["0", "60"] || marks == ["exact", "estimate"], "{marks:?}");
            for (name, cell) in solved.0.iter().filter(|of| of.0 != basis && of.0 != "judge") {
                // A judge's draw is not told from an open game.
                assert_eq!(judged[name], *cell.replace("draw", ""), "{who}: {name}");
            }
        }
    }
}

#[test]
fn the_judge_marks_only_what_is_too_early_for_the_solver_and_every_form_says_so() {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), "b2\nb2 a1\nb2 a1 c3\n").unwrap();
    let line = "grade --agents random --positions p.txt --judge ab:1";
    let rows = lab.rows(&format!("{line} --solve-from 4"));
    assert_eq!([&rows[0]["estimates"], &rows[0]["judge"]], ["2", "ab:1"]);
    let ran = lab.ok(&format!("{line} --solve-from 4"));
    assert!(ran.stdout.contains("draw or loss, by the judge's estimate"), "{ran:?}");
    assert!(ran.stderr.contains("2 of 3 answers are estimates by ab:1"), "{ran:?}");
    let ran = lab.ok(line);
    assert!(ran.stdout.contains("ab:1 is not asked") && !ran.stdout.contains("estim"), "{ran:?}");
}

#[test]
fn a_board_beyond_the_solver_is_sampled_from_the_start_alike_on_any_threads() {
    let grade = |threads| {
        let flags = "--game 9x9 --agents ab:2,random --sample 12 --judge ab:2 --solve-from 60";
        Lab::new().rows(&format!("grade {flags} --seed 1 --threads {threads}"))
    };
    let rows = grade(1);
    assert_eq!(rows, grade(3));
    assert_eq!(column(&rows, "opening_positions"), ["6"; 2]);
    // The judge agrees with itself.
    assert_eq!([&rows[0]["best_rate"], &rows[0]["estimates"]], ["1", "12"]);
    assert!(rows[1].number("best_rate") < 0.5, "{rows:?}");
}

#[test]
fn with_no_judge_named_the_usual_one_takes_what_the_solver_cannot() {
    let rows = Lab::new().rows("grade --game 8x8:gravity --agents random --sample 1 --plies 6");
    assert!(
        &rows[0]["estimates"] == "1" && rows[0]["judge"].starts_with("strong:nodes="),
        "{rows:?}"
    );
}

#[test]
fn a_move_that_the_judge_passes_over_loses_if_it_leaves_a_win_in_one() {
    /// Values the cells of the top row, the more the further right.
    struct TopRow;
    impl Agent for TopRow {
        fn choose(&mut self, game: &Game, _: &mut Dice) -> Choice {
            game.legal_moves()[0].into()
        }

        fn all_moves(&mut self, game: &Game, _: &mut Dice) -> Vec<Choice> {
            let top = game.legal_moves().iter().filter(|cell| cell.row() == 2);
            top.map(|&cell| Choice::from(cell).with_value(cell.column() as f64)).collect()
        }
    }
    // O must block at c1, and has six moves. The judge values three, and prefers c3.
    let grades = Grade::new(rules("3x3"))
        .agents([spec("random")])
        .positions(game("3x3", "a1 a2 b1"))
        .judge(AgentSpec::custom("top", || TopRow))
        .solve_from(9)
        .blunders(1)
        .run_in(&Context::new())
        .unwrap();
    let grade = &grades.agents()[0];
    assert_near(grade.best_rate().share().unwrap(), 1.0 / 6.0, 1e-9);
    assert_near(grade.keep_rate().share().unwrap(), 4.0 / 6.0, 1e-9);
    assert_eq!(grade.blunders()[0].best()[0].to_string(), "c3");
    assert!(grade.estimates() == 1 && grade.blunders()[0].is_estimate());
}

#[test]
fn an_evaluation_is_not_marked_where_the_judge_sees_no_end() {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), "d4\nc4 a1 d4 a7 e4 g1 f4 b4\n").unwrap();
    let line = "grade --game 7x7 --eval zero --positions p.txt --judge ab:1 --solve-from 30";
    let row = &lab.rows(line)[0];
    assert_eq!(["positions", "decided", "estimates"].map(|name| row.count(name)), [1; 3]);
    assert!(lab.ok(line).stdout.contains("on 1 position where the judge sees no end"));
}

#[test]
fn an_experiment_can_sweep_the_judge_and_its_report_says_that_it_estimates() {
    let lab = Lab::new();
    let study = "seed = 1\n[[study]]\nkind = 'grade'\ngame = '7x7'\nagents = ['ab:1']\n\
                 sample = 4\nplies = '2..9'\njudge = 'ab:{d}'\nsolve_from = 30\nsweep = [{ d = [1, 2] }]\n";
    fs::write(lab.path("e.toml"), study).unwrap();
    lab.ok("run e.toml --out e");
    let rows = lab.csv("e/grade.csv");
    assert_eq!(column(&rows, "judge"), ["ab:1", "ab:2"]);
    assert_eq!(column(&rows, "estimates"), ["4"; 2]);
    assert!(lab.read("e/report.html").contains("are estimates by ab:2"));
}

#[test]
fn a_review_goes_on_where_the_solver_refutes_the_judges_choice() {
    for (game, solve_from) in [("4x4:k=3:misere", 16), ("4x5:gravity:count", 20)] {
        let lab =
            Lab::with_run(&format!("--game {game} --agents ab:1,winblock --games 10 --seed 1"));
        let rows =
            lab.rows(&format!("review run --judge strong:nodes=1000 --solve-from {solve_from}"));
        let plies: u64 = lab.csv("run/games.csv").iter().map(|game| game.count("plies")).sum();
        assert_eq!(rows.len() as u64, plies);
        for row in rows.iter().filter(|row| [&row["outcome"], &row["outcome_after"]] == ["draw"; 2])
        {
            assert_eq!(&row["verdict"], "best");
        }
    }
}
