//! An experiment's run folder: it resumes, repeats and reports with nothing else at hand.

use std::fs;
use std::path::Path;

use ttt_lab::Dice;

use crate::support::Lab;

const EXPERIMENT: &str = r#"
question = "Does it resume?"
game = "4x4:k=3"

[evals]
mine = "line1 + {weight}*line2"

[[study]]
kind = "compare"
sweep = { weight = [0.5, 4], start = ["1", "a/openings.txt", "b/openings.txt"] }
evals = ["mine", "cells"]
openings = "{start}"
games = 60

[[study]]
kind = "tournament"
game = "3x3"
sweep = { depth = "1..3" }
agents = ["ab:{depth}:name=(=Zoë; \"a,b\")", "random"]
openings = 2
balanced = true
games = 40

[[study]]
kind = "nodes"
sweep = { depth = "1..3" }
agents = ["minimax:{depth}", "ab:{depth}"]

[[study]]
kind = "grade"
game = "3x3"
agents = "ab:1..2"
sample = 30

[[study]]
kind = "audit"
game = "3x3"
agents = "ab:1"
"#;
const JOBS: usize = 14;
const TABLES: [&str; 5] = ["compare", "tournament", "nodes", "grade", "audit"];
const RUN: &str = "run source/e.toml --seed 7";

/// A lab whose folder `whole` holds the unbroken run.
fn lab_after(flags: &str) -> Lab {
    let lab = Lab::new();
    for (folder, openings) in [("a", "a1\nb2 c3\n"), ("b", "d4 a1\nb1\nc2\n")] {
        fs::create_dir_all(lab.path(&format!("source/{folder}"))).unwrap();
        fs::write(lab.path(&format!("source/{folder}/openings.txt")), openings).unwrap();
    }
    fs::write(lab.path("source/e.toml"), EXPERIMENT).unwrap();
    lab.ok(&format!("{RUN} --out whole {flags}"));
    lab
}

fn edit(lab: &Lab, name: &str, change: impl Fn(&str) -> String) {
    let before = lab.read(name);
    assert_ne!(change(&before), before, "{name}");
    fs::write(lab.path(name), change(&before)).unwrap();
}

#[track_caller]
fn assert_same_bytes(lab: &Lab, folder: &str, other: &str) {
    assert_eq!(lab.written_names(folder), lab.written_names(other));
    for name in lab.written_names(folder) {
        let [one, two] = [folder, other].map(|at| fs::read(lab.path(at).join(&name)).unwrap());
        assert!(one == two, "{name} differs in {folder} and {other}");
    }
}

#[test]
fn tables_cut_at_any_bytes_are_completed_from_the_folder_alone() {
    let mut dice = Dice::new(1);
    for flags in ["", "--decimal-comma --at-most 20"] {
        let lab = lab_after(flags);
        fs::remove_dir_all(lab.path("source")).unwrap();
        for round in 0..6 {
            lab.copy("whole", "run");
            for path in TABLES.map(|name| lab.path(&format!("run/{name}.csv"))) {
                let mut bytes = fs::read(&path).unwrap();
                let (all, some) = (bytes.len(), dice.below(bytes.len()));
                bytes.truncate([0, all - 1, all, some, some, some][dice.below(6)]);
                bytes.resize(if round == 0 { all } else { bytes.len() }, 0);
                fs::write(&path, bytes).unwrap();
            }
            fs::remove_file(lab.path(&format!("run/{}.csv", TABLES[round % 5]))).unwrap();
            let mut resume = lab.command(&format!("resume . --threads {}", 1 + round % 3));
            assert!(resume.current_dir(lab.path("run")).output().unwrap().status.success());
            assert_same_bytes(&lab, "run", "whole");
        }
    }
}

#[test]
fn a_run_killed_after_any_job_is_completed() {
    let (lab, mut dice, mut unfinished) = (lab_after(""), Dice::new(2), 0);
    for round in 0..8 {
        let (out, jobs) = (format!("run{round}"), 1 + dice.below(JOBS));
        let mut run = quietly(&lab, &format!("{RUN} --out {out}"));
        let manifest = || fs::read_to_string(lab.path(&out).join("manifest.toml"));
        while !manifest().is_ok_and(|text| text.matches("[[jobs.").count() >= jobs) {
            assert!(run.try_wait().unwrap().is_none_or(|status| status.success()));
            std::thread::yield_now();
        }
        run.kill().and_then(|()| run.wait()).unwrap();
        unfinished += usize::from(lab.manifest(&out)["complete"] == false.into());
        lab.ok(&format!("resume {out}"));
        assert_same_bytes(&lab, &out, "whole");
    }
    assert!(unfinished > 0);
}

fn quietly(lab: &Lab, line: &str) -> std::process::Child {
    use std::process::Stdio;
    lab.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

// On macOS, `ulimit -f` counts in blocks of another size.
#[cfg(target_os = "linux")]
#[test]
fn a_run_whose_writes_fail_says_how_to_go_on_and_is_completed() {
    let lab = lab_after("");
    // In blocks of 512 bytes: the first stops a job's files, and the last the report.
    for blocks in [2, 4, 16] {
        let script = format!("ulimit -f {blocks}; exec \"$0\" {RUN} --out run{blocks}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, &crate::support::program()]).current_dir(lab.path(""));
        let ran = crate::support::Ran::of(&mut shell);
        let resume = format!("resume run{blocks}");
        assert!(ran.status == Some(1) && ran.stderr.contains(&resume), "{ran:?}");
        lab.ok(&resume);
        assert_same_bytes(&lab, &format!("run{blocks}"), "whole");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_every_kind_of_job_and_keeps_those_before_it() {
    use nix::sys::signal::{Signal, kill};
    let endless = [
        "kind = 'nodes'\ngame = '9x9'\nagents = 'ab:ms=600000'",
        "kind = 'audit'\ngame = '9x9'\nagents = 'mcts:20000'",
        "kind = 'grade'\ngame = '6x7'\nagents = 'random'\nsample = 1000000",
        "kind = 'tournament'\ngame = '9x9'\nagents = 'ab:ms=60000,random'\ngames = 2",
    ];
    for (study, signal) in endless.into_iter().zip([Signal::SIGINT, Signal::SIGTERM].repeat(2)) {
        let lab = Lab::new();
        let first = "[[study]]\nname = 'first'\nkind = 'nodes'\nagents = 'minimax:2'";
        fs::write(lab.path("e.toml"), format!("{first}\n[[study]]\n{study}")).unwrap();
        let mut run = quietly(&lab, "run e.toml --out run");
        while !lab.path("run/first.csv").exists() {
            assert_eq!(run.try_wait().unwrap(), None, "{study}");
            std::thread::yield_now();
        }
        let rival = lab.run("resume run");
        kill(nix::unistd::Pid::from_raw(run.id() as i32), signal).unwrap();
        let ended = run.wait_with_output().unwrap();
        assert!(rival.status == Some(2) && rival.stderr.contains("in use"), "{rival:?}");
        assert_eq!(ended.status.code(), Some(130), "{study}");
        assert!(String::from_utf8_lossy(&ended.stderr).contains("ttt-lab resume run"));
        // 1 + 9 + 9 * 8
        assert_eq!(lab.csv("run/first.csv")[0].count("nodes"), 82);
        lab.ok("report run");
        assert!(lab.read("run/report.html").contains("1 of its 2 jobs"));
    }
}

#[test]
fn finished_jobs_are_not_run_again_and_a_complete_run_is_left_alone() {
    let lab = lab_after("");
    lab.copy("whole", "run");
    assert!(lab.ok("resume run").stdout.contains("already complete"));
    assert_same_bytes(&lab, "run", "whole");
    // A job that was run again would get its own verdict back.
    edit(&lab, "run/manifest.toml", |text| text.replacen("With weight", "Kept weight", 1));
    edit(&lab, "run/compare.csv", |text| text[..text.len() - 1].to_owned());
    let said = lab.ok("resume run").stdout;
    assert_eq!((said.matches("Kept weight").count(), said.matches("With weight").count()), (1, 5));
}

/// What a spreadsheet may do to a file without changing a value.
const SAVES: [fn(&str) -> String; 8] = [
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| format!("\u{feff}{text}"),
    |text| text.replace(',', ";").replace("0.", "0,"),
    |text| text.replace(',', "\t"),
    |text| text.replace("mine", "\"mine\"").replace("\n4,", "\n4.00,"),
    |text| format!("My results,,\n\n{text}total,360\n"),
    |text| {
        let mut lines: Vec<String> = text.lines().map(|line| format!("note,{line}\n")).collect();
        lines[1..].reverse();
        lines.concat()
    },
];
const EDITS: [fn(&str) -> String; 3] = [
    |text| text.replacen(",60,", ",61,", 1),
    |text| text.replace("\n0.5,", "\n1,"),
    |text| text.replacen("score,", "points,", 1),
];

#[test]
fn resume_refuses_a_folder_that_was_changed_and_writes_nothing() {
    let lab = lab_after("");
    let assert_refused = |name: &str, change: fn(&str) -> String, mention: &str| {
        lab.copy("whole", "run");
        edit(&lab, "run/nodes.csv", |text| text[..text.len() - 5].to_owned());
        edit(&lab, &format!("run/{name}"), change);
        lab.copy("run", "before");
        let said = lab.refused("resume run");
        assert!(said.contains(mention), "{name}: {said}");
        assert_same_bytes(&lab, "run", "before");
    };
    for change in SAVES.into_iter().chain(EDITS) {
        assert_refused("compare.csv", change, "spreadsheet");
    }
    assert_refused("audit.csv", |text| format!("{text}total\n"), "audit.csv: line 4");
    assert_refused("experiment.toml", |text| text.replace("60", "80"), "experiment.toml has");
    assert_refused("openings-2.txt", |text| text.replace("b1", "b2"), "openings-2.txt has");
    assert_refused("manifest.toml", |text| text.replace("sion = 1", "sion = 9"), "newer");
    let later = |text: &str| text.replace("engine_revision = ", "engine_revision = 9");
    assert_refused("manifest.toml", later, "revision");
}

#[test]
fn a_table_that_a_spreadsheet_saved_gives_the_same_report_or_the_cause() {
    let lab = lab_after("");
    let unended: fn(&str) -> String = |text| text.trim_end().to_owned();
    for (number, save) in SAVES.into_iter().chain([unended]).enumerate() {
        lab.copy("whole", "run");
        edit(&lab, "run/compare.csv", save);
        fs::remove_file(lab.path("run/report.html")).unwrap();
        lab.ok("report run");
        assert!(lab.read("run/report.html") == lab.read("whole/report.html"), "save {number}");
    }
    let cut: fn(&str) -> String = |text| text[..text.len() - 9].to_owned();
    let causes = ["line 2 is changed", "rounded", "columns", "5 of the study's 6 jobs"];
    for (change, cause) in EDITS.into_iter().chain([cut]).zip(causes) {
        lab.copy("whole", "run");
        edit(&lab, "run/compare.csv", change);
        let said = lab.refused("report run");
        assert!(said.contains("compare.csv") && said.contains(cause), "{said}");
    }
}

#[test]
fn the_folders_own_file_repeats_the_run_after_the_originals_change() {
    let lab = lab_after("");
    fs::write(lab.path("source/a/openings.txt"), "c3\n").unwrap();
    fs::remove_dir_all(lab.path("source/b")).unwrap();
    let page = lab.read("whole/report.html");
    let line = page.split_once("\nttt-lab ").unwrap().1.split_once('<').unwrap().0;
    let mut repeat = lab.command(&format!("{line} --out ../again"));
    assert!(repeat.current_dir(lab.path("whole")).output().unwrap().status.success(), "{line}");
    assert_same_bytes(&lab, "again", "whole");
    lab.ok("run again/experiment.toml --seed 7 --out again --force");
    assert_same_bytes(&lab, "again", "whole");
}

#[test]
fn a_chart_that_was_added_later_belongs_to_the_run() {
    let (lab, study) = (Lab::new(), "[[study]]\nkind = 'nodes'\nagents = 'ab:1..2'\n");
    let chart = "[[study.chart]]\nx = 'plies_searched'\ny = 'nodes'\n";
    fs::write(lab.path("e.toml"), study).unwrap();
    lab.ok("run e.toml --out run");
    let before = lab.names("run");
    fs::write(lab.path("run/experiment.toml"), format!("{study}{chart}{chart}")).unwrap();
    lab.ok("report run");
    assert_ne!(lab.names("run"), before);
    lab.ok("run e.toml --out run --force");
    assert_eq!(lab.names("run"), before);
}

#[test]
fn a_folder_in_format_1_is_still_reported() {
    let lab = Lab::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1/experiment");
    lab.copy(fixture.to_str().unwrap(), "run");
    lab.ok("report run");
    let page = lab.read("run/report.html");
    // `minimax:4` visits 2,801 positions on the empty 6x7 board.
    for words in ["Does format 1 still read?", "nilsson is stronger than zero", "<td>2,801</td>"] {
        assert!(page.contains(words), "{words}");
    }
    assert!(["compare.svg", "nodes.svg"].iter().all(|name| lab.path("run").join(name).exists()));
}
