//! `run`, and the experiments that are shipped.

use std::fs;
use std::path::{Path, PathBuf};

use crate::refusals::assert_refused_in;
use crate::support::{Lab, column};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn lab_with(experiment: &str) -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("e.toml"), experiment).unwrap();
    lab
}

fn shipped(name: &str) -> Lab {
    lab_with(&fs::read_to_string(in_project(&format!("experiments/{name}.toml"))).unwrap())
}

fn shipped_names() -> Vec<String> {
    let files = fs::read_dir(in_project("experiments")).unwrap().map(|entry| entry.unwrap().path());
    let experiments = files.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    experiments.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

/// The example in the manual.
fn example() -> Lab {
    let page = fs::read_to_string(in_project("docs/experiments.md")).unwrap();
    lab_with(page.split("```").nth(1).unwrap().trim_start_matches("toml"))
}

#[test]
fn a_job_gives_the_rows_of_the_same_command_under_its_swept_values() {
    let lab = example();
    lab.ok("run e.toml --at-most 40 --out run");
    let rows = lab.csv("run/compare.csv");
    assert!(lab.read("run/compare.csv").starts_with("weight,depth,rules,agent,opponent,games,"));
    assert_eq!(column(&rows, "weight"), ["1", "4", "16"].map(|weight| [weight; 4]).concat());
    let alone = lab.rows(
        "compare mine nilsson --define mine=line2+4*line3 --game 6x7 --depth 3 --games 40 --seed 1",
    );
    for (name, value) in &alone[0].0 {
        assert_eq!(&rows[6][name], value, "{name}");
    }
}

#[test]
fn tiny_swept_values_keep_their_digits_in_the_rows_and_the_chart() {
    let lab = lab_with(
        "[[study]]\nkind = 'nodes'\nagents = 'ab:1:eval=({w}*cells)'\n\
         sweep = { w = [1e-09, -2.5e-7, 1.2345678e-05, 9.999999999999999e-06, 0.5] }\n\
         chart = { x = 'agent', series = 'w', only = { w = [1e-9, 0.5] } }",
    );
    lab.ok("run e.toml --out run");
    let written = ["1e-9", "-2.5e-7", "1.23457e-5", "0.00001", "0.5"];
    assert_eq!(column(&lab.csv("run/nodes.csv"), "w"), written);
    let chart = lab.read("run/nodes.svg");
    assert!(chart.contains("w = 1e-9") && !chart.contains("e-7"), "{chart}");
    lab.ok("run e.toml --out comma --decimal-comma");
    assert!(lab.read("comma/nodes.csv").contains("\n-2,5e-7;"));
}

#[test]
fn a_dry_run_lists_the_jobs_and_writes_nothing() {
    let lab = example();
    let jobs = lab.rows("run e.toml --dry-run");
    assert_eq!(
        (jobs.len(), &jobs[5]["values"], &jobs[5]["size"]),
        (6, "weight=16 depth=3", "1,000 games")
    );
    assert_eq!(lab.names(""), ["e.toml"]);
}

#[test]
fn an_experiment_repeats_on_any_threads_and_its_report_can_be_drawn_again() {
    let lab = example();
    lab.ok("run e.toml --at-most 20 --out 1 --threads 1 --decimal-comma");
    lab.ok("run e.toml --at-most 20 --out 4 --threads 4 --decimal-comma");
    fs::remove_file(lab.path("4/compare.svg")).unwrap();
    lab.ok("report 4");
    for name in lab.names("1") {
        let [one, four] =
            ["1", "4"].map(|folder| fs::read(lab.path(&format!("{folder}/{name}"))).unwrap());
        assert!(one == four, "{name}");
    }
}

#[test]
fn force_removes_an_experiments_files_and_no_others() {
    let lab = example();
    fs::create_dir(lab.path("run")).unwrap();
    fs::write(lab.path("run/compare.csv"), "mine").unwrap();
    assert_refused_in(&lab, "run e.toml --out run --force", &["compare.csv"]);
    fs::rename(lab.path("run/compare.csv"), lab.path("run/notes.csv")).unwrap();
    lab.ok("run e.toml --at-most 2 --out run");
    lab.ok("tournament --agents random,random --games 2 --out run --force");
    assert_eq!(
        lab.names("run"),
        ["games.csv", "manifest.toml", "notes.csv", "standings.csv", "summary.csv"]
    );
}

#[test]
fn a_fault_in_the_file_is_refused_with_its_line() {
    let start = "[[study]]\nkind = \"tournament\"\nagents = \"random,ab:2\"\n";
    let cases: [(&str, &[&str]); 8] = [
        ("gmaes = 10", &["line 4", "did you mean `games`"]),
        ("sample = 10", &["line 4", "unknown key"]),
        ("games = \"many\"", &["line 4", "whole number"]),
        ("game = \"{size}x{size}\"", &["line 4", "not swept"]),
        ("sweep = { size = [3, 21] }\ngame = \"{size}x{size}\"", &["line 5", "21x21"]),
        ("sweep = { size = \"1..99999999\" }", &["line 4", "too many"]),
        ("chart = { y = \"scoer\" }", &["line 4", "did you mean `score`"]),
        ("game = 6x7", &["line 4", "quotes"]),
    ];
    for (more, mentions) in cases {
        assert_refused_in(&lab_with(&format!("{start}{more}\n")), "run e.toml", mentions);
    }
}

#[test]
fn a_value_of_the_wrong_shape_is_refused_with_its_line() {
    let start = "[[study]]\nkind = 'tournament'\nagents = 'random,ab:2'\n";
    for (more, mention) in [
        ("games = []", "bad value for `games`"),
        ("games = { a = 1 }", "bad value"),
        ("games = [[1]]", "bad value"),
        ("chart = 'score'", "not a table"),
        ("chart = { titel = 'a' }", "did you mean `title`"),
    ] {
        assert_file_refused(&format!("{start}{more}\n"), &["e.toml, line 4", mention]);
    }
    assert_file_refused(&format!("sede = 1\n{start}"), &["line 1", "did you mean `seed`"]);
}

#[test]
fn a_grade_study_keeps_its_positions_and_a_trial_takes_the_first() {
    let lab = lab_with("[[study]]\nkind = 'grade'\nagents = 'random'\npositions = 'p.txt'");
    fs::write(lab.path("p.txt"), "a1\nb2\nb1\n").unwrap();
    lab.ok("run e.toml --at-most 2 --out run");
    assert_eq!(lab.csv("run/grade.csv")[0].count("positions"), 2);
    assert_eq!(lab.read("run/positions-1.txt"), lab.read("p.txt"));
}

#[test]
fn the_best_case_is_knuth_and_moores() {
    let lab =
        lab_with("[[study]]\nkind = 'nodes'\ngame = '6x7'\nagents = 'minimax:4'\nbest_case = true");
    lab.ok("run e.toml --out run");
    // 1 + 7 + 13 + 55 + 97
    assert_eq!(column(&lab.csv("run/nodes.csv"), "nodes"), ["2801", "173"]);
}

#[test]
fn every_shipped_experiment_is_valid() {
    assert!(shipped_names().len() >= 6);
    for name in shipped_names() {
        assert!(!shipped(&name).rows("run e.toml --dry-run").is_empty());
    }
}

fn assert_is_current(name: &str) {
    let lab = shipped(name);
    lab.ok("run e.toml --out run");
    for entry in fs::read_dir(in_project("results").join(name)).unwrap().map(Result::unwrap) {
        let made = lab.read(&format!("run/{}", entry.file_name().display()));
        let kept = fs::read_to_string(entry.path()).unwrap().replace("\r\n", "\n");
        assert!(made == kept, "{:?} is out of date: run experiments/run-all.sh", entry.path());
    }
}

#[test]
fn the_kept_audits_are_what_the_code_gives() {
    assert_is_current("unbeatable");
}

#[test]
#[ignore = "slow: it runs every experiment"]
fn every_shipped_experiment_runs_and_the_kept_node_counts_are_current() {
    for name in shipped_names() {
        let lab = shipped(&name);
        lab.ok("run e.toml --at-most 4 --out run");
        for entry in fs::read_dir(in_project("results").join(&name)).unwrap() {
            assert!(lab.path("run").join(entry.unwrap().file_name()).exists());
        }
    }
    assert_is_current("nodes");
}

#[track_caller]
fn assert_file_refused(experiment: &str, mentions: &[&str]) {
    assert_refused_in(&lab_with(experiment), "run e.toml", mentions);
}

#[test]
fn a_misplaced_or_listed_value_is_told_where_it_goes() {
    let start = "[[study]]\nkind = 'compare'\nevals = 'open,cells'\n";
    let cases: [(&str, &[&str]); 9] = [
        ("seed = 1", &["line 4", "top of the file"]),
        ("[evals]\nseed = 1", &["line 5", "top of the file"]),
        ("sweep = { seed = '1..3' }", &["--seed"]),
        ("games = [10, 200]", &["line 4", "one value", "sweep"]),
        ("game = ['3x3', '6x7']", &["line 4", "one value", "sweep"]),
        ("openings = [2, 4]", &["line 4", "one value", "sweep"]),
        ("[evals]\nmine = ['open', 'cells']", &["line 5", "one value", "sweep"]),
        ("chart = { y = ['elo', 'score'] }", &["line 4", "one value"]),
        ("sides = 'fixed'", &["line 4", "`sides`"]),
    ];
    for (more, mentions) in cases {
        assert_file_refused(&format!("{start}{more}\n"), mentions);
    }
}

#[test]
fn a_formulas_variable_must_be_swept_and_matches_in_any_case() {
    let file = |formula: &str| {
        format!(
            "[evals]\nmine = '{formula}'\nmore = 'mine + centre'\n\
             [[study]]\nkind = 'compare'\nevals = 'more,open'\nsweep = {{ Weight = [1, 2] }}\n\
             [[study]]\nkind = 'nodes'\nagents = 'ab:{{D}}'\nsweep = {{ d = [3] }}\n"
        )
    };
    let jobs = lab_with(&file("{WEIGHT}*line2 + { weight }")).rows("run e.toml --dry-run");
    assert_eq!(column(&jobs, "values"), ["weight=1", "weight=2", "d=3"]);
    assert_eq!(&jobs[2]["agents"], "ab:3");
    assert_file_refused(&file("{wieght}*line2"), &["line 2", "did you mean `weight`"]);
    assert_file_refused(&file("{weight}*line2 + {d}"), &["line 2", "no one study"]);
    assert_file_refused(&file("{weight}*lien2"), &["line 2", "`lien2`"]);
    let elsewhere = file("{weight}*line2").replace("ab:{D}", "ab:{D}:eval=mine");
    assert_file_refused(&elsewhere, &["line 10", "`mine` needs `{weight}`"]);
}

#[test]
fn what_would_fail_in_a_later_job_is_refused_before_the_first() {
    let start = "[[study]]\nname = 'first'\nkind = 'nodes'\nagents = 'ab:1'\n[[study]]\n";
    let cases: [(&str, &[&str]); 5] = [
        (
            "kind = 'compare'\ngame = '3x3:k=2'\nevals = 'open,zero'\nbalanced = true",
            &["line 5", "none of the openings is balanced"],
        ),
        ("kind = 'nodes'\nagents = 'ab:1'\nmoves = 'a1 b1 a2 b2 a3'", &["line 8", "over"]),
        ("kind = 'audit'\nagents = 'ab:1'\nchart = { only = { agent = 'ab1' } }", &["`ab:1`"]),
        ("kind = 'audit'\nagents = 'ab:1'\nchart = { y = 'verdict' }", &["line 8", "no numbers"]),
        (
            "kind = 'nodes'\nagents = 'ab:{d}'\nsweep = { d = '1..2' }\nchart.only.d = 3",
            &["line 9", "no row will have `3`"],
        ),
    ];
    for (study, mentions) in cases {
        assert_file_refused(&format!("{start}{study}\n"), mentions);
    }
}

#[test]
fn an_empty_chart_and_a_job_of_few_distinct_games_are_warned_of() {
    let lab = lab_with(
        "[[study]]\nname = 'same'\nkind = 'tournament'\ngames = 20\nsweep = { d = [2] }\n\
         agents = 'ab:{d}:ties=first,ab:1:ties=first'\nchart = { y = 'elo_low' }\n\
         [[study]]\nkind = 'audit'\nagents = 'ab:1'\nchart = { only = { Side = 'O' } }",
    );
    let said = lab.ok("run e.toml --out run").stderr;
    assert!(said.contains("same.svg has nothing to draw") && !said.contains("audit"), "{said}");
    for text in [said, lab.read("run/report.html")] {
        assert!(text.contains("same d=2: ab:2:ties=first against") && text.contains("2 distinct"));
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_pasted() {
    let lab = example();
    let (text, jobs) = (lab.read("e.toml"), lab.rows("run e.toml --dry-run"));
    let curled = text.replace(" \"", " “").replace("[\"", "[“").replace('"', "”");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        curled,
        format!("My experiment, spring term\n\n{text}"),
        text.replace(" =", "\u{a0}="),
        format!("```toml\n{text}```\n"),
        text.replace('\n', " \r\n").replace("kind", "Kind"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        fs::write(lab.path("e.toml"), bytes).unwrap();
        assert_eq!(lab.rows("run e.toml --dry-run"), jobs);
    }
    assert_file_refused(
        "[[study]]\nopenings = \"data\\openings.txt\"",
        &["line 2", "single quotes"],
    );
    assert_file_refused("Title\nseed 1\n[[study]]", &["line 2", "KEY = VALUE"]);
    assert_file_refused("[study]\nkind = 'nodes'\n[study]", &["line 3", "double brackets"]);
}

#[test]
fn a_solve_study_needs_no_sweep() {
    let lab = lab_with("[[study]]\nkind = 'solve'\nmoves = 'b2 a2'");
    lab.ok("run e.toml --out run");
    assert_eq!(column(&lab.csv("run/solve.csv"), "outcome"), ["win"]);
    assert!(lab.read("run/solve.svg").contains("3x3"));
}
