//! Without `--force` we replace only what we wrote and nobody has changed since.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::models::UNMARKED;
use crate::support::{Lab, Ran};

const RUN: &str = "--agents ab:1,random --games 4 --seed 1";
const TUNE: &str = "tune --eval line1+line2 --method regression --games 100 --depth 1 --seed 1";
const NOTICE: &str = "run/report-out-of-date.txt";

fn bytes(lab: &Lab, name: &str) -> Vec<u8> {
    fs::read(lab.path(name)).unwrap()
}

/// Adds a line to the file, and gives its new contents.
fn edit(lab: &Lab, name: &str) -> Vec<u8> {
    let edited = [bytes(lab, name), b"# mine\n".to_vec()].concat();
    fs::write(lab.path(name), &edited).unwrap();
    edited
}

/// An opponent that exits before its first move.
#[cfg(unix)]
fn quitter(lab: &Lab) -> &'static str {
    let script = "while read word rest; do case $word in \
                  ugi) echo ugiok;; isready) echo readyok;; go) exit 1;; esac; done\n";
    fs::write(lab.path("quit.sh"), script).unwrap();
    "'ugi:cmd=(sh quit.sh)'"
}

#[test]
fn an_edited_or_foreign_file_is_replaced_only_by_force() {
    let lab = Lab::with_run(RUN);
    for (line, file) in [
        ("report run", "run/report.xlsx"),
        ("report run", "run/report.html"),
        ("report run", "run/scores.svg"),
        ("report run --latex", "run/summary-table.tex"),
        ("analyse --agents ab:2 --tree t.json", "t.json"),
        ("analyse --agents ab:2 --tree t.dot", "t.dot"),
        ("analyse --agents ab:2 --tree t.svg", "t.svg"),
        ("man --out pages", "pages/ttt-lab-tune.1"),
        (TUNE, "tuned.toml"),
    ] {
        lab.ok(line);
        lab.ok(line);
        let ours = bytes(&lab, file);
        for theirs in [edit(&lab, file), b"my own".to_vec()] {
            fs::write(lab.path(file), &theirs).unwrap();
            let said = lab.refused(line).replace('\\', "/");
            assert!(said.contains(file) && said.contains("--force"), "{said}");
            assert!(bytes(&lab, file) == theirs, "{file}");
        }
        lab.ok(&format!("{line} --force"));
        assert!(bytes(&lab, file) == ours, "{file}");
    }
    let names = ["", "run", "pages"].map(|folder| lab.names(folder)).concat();
    assert!(!names.iter().any(|name| name.starts_with('.')), "{names:?}");
}

#[test]
fn an_input_is_never_replaced() {
    let lab = Lab::new();
    fs::write(lab.path("p.json"), "[\"b2\"]").unwrap();
    lab.ok(TUNE);
    lab.ok(&format!("train --games 2 {UNMARKED} --out m"));
    for (line, file) in [
        ("analyse --agents ab:2 --positions p.json --tree ./p.json", "p.json"),
        ("tune --evals tuned.toml --eval tuned --games 100", "tuned.toml"),
        ("train --opponent ab:1:eval=(model:m) --games 2 --out m", "m"),
    ] {
        let before = bytes(&lab, file);
        assert!(lab.refused(&format!("{line} --force")).contains("also an input"), "{line}");
        assert!(bytes(&lab, file) == before, "{file}");
    }
}

#[test]
fn a_second_writer_is_refused_and_an_unfinished_model_replaces_nothing() {
    let lab = Lab::new();
    lab.ok(&format!("train --games 2 {UNMARKED} --out m"));
    let old = bytes(&lab, "m");
    let endless = "train --time 1000s --points 1000 --sample 0 --match-games 2 --format csv";
    let mut command = lab.command(&format!("{endless} --out m --force"));
    let mut first = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut rows = BufReader::new(first.stdout.take().unwrap()).lines();
    let has_saved = rows.nth(2).is_some();
    let others =
        ["--force", "--resume"].map(|flag| lab.run(&format!("train --games 2 --out m {flag}")));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(has_saved);
    for ran in others {
        assert!(ran.status == Some(2) && ran.stderr.contains("is in use"), "{ran:?}");
    }
    assert!(bytes(&lab, "m") == old);
    lab.ok("eval --eval model:m.unfinished");
}

#[cfg(unix)]
#[test]
fn a_forfeit_stops_a_training_and_the_old_model_stays() {
    let lab = Lab::new();
    lab.ok(&format!("train --games 2 {UNMARKED} --out m"));
    let (old, quitter) = (bytes(&lab, "m"), quitter(&lab));
    for (role, cause) in [("--opponent", "no legal move"), ("--against", "forfeited")] {
        let ran = lab.run(&format!("train --games 9 {UNMARKED} {role} {quitter} --out m --force"));
        assert!(ran.status == Some(1) && ran.stderr.contains(cause), "{ran:?}");
        assert!(bytes(&lab, "m") == old);
        assert_eq!(lab.names(""), ["m", "quit.sh"]);
    }
}

#[cfg(unix)]
#[test]
fn a_links_target_is_written_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let lab = Lab::new();
    fs::create_dir(lab.path("real")).unwrap();
    let train = format!("train {UNMARKED} --out m --games");
    for (name, first, second) in [
        ("m", format!("{train} 2"), format!("{train} 4 --resume")),
        (
            "t.svg",
            "analyse --agents ab:1 --tree t.svg".into(),
            "analyse --agents ab:2 --tree t.svg".into(),
        ),
    ] {
        let target = format!("real/{name}");
        symlink(&target, lab.path(name)).unwrap();
        lab.ok(&first);
        let before = bytes(&lab, &target);
        fs::set_permissions(lab.path(&target), fs::Permissions::from_mode(0o640)).unwrap();
        lab.ok(&second);
        assert!(lab.path(name).is_symlink() && bytes(&lab, &target) != before, "{name}");
        assert_eq!(lab.path(&target).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_report_is_marked_as_out_of_date_when_its_run_changes() {
    let lab = Lab::with_run(RUN);
    lab.ok("report run --latex");
    lab.ok("resume run");
    assert!(lab.path("run/report.html").exists() && !lab.path(NOTICE).exists());
    let edited = edit(&lab, "run/report.xlsx");
    assert!(lab.ok("add run --agents ab:2").stderr.contains("out of date"));
    let run = ["games.csv", "manifest.toml", "standings.csv", "summary.csv"];
    let mut others = lab.names("run");
    others.retain(|name| !run.contains(&name.as_str()));
    assert_eq!(others, ["report-out-of-date.txt", "report.xlsx"]);
    lab.ok(&format!("tournament {RUN} --out run --force"));
    assert!(bytes(&lab, "run/report.xlsx") == edited && lab.read(NOTICE).contains("report.xlsx"));
    lab.ok("report run --force");
    assert!(!lab.path(NOTICE).exists());
}

#[test]
fn an_edited_summary_is_kept() {
    let lab = Lab::with_run(RUN);
    let (edited, games) = (edit(&lab, "run/standings.csv"), lab.read("run/games.csv"));
    lab.ok("resume run");
    assert!(lab.refused("add run --agents ab:2").contains("standings.csv was changed"));
    assert!(bytes(&lab, "run/standings.csv") == edited && lab.read("run/games.csv") == games);
    fs::rename(lab.path("run/standings.csv"), lab.path("run/marks.csv")).unwrap();
    lab.ok("add run --agents ab:2");
    assert_eq!(lab.csv("run/standings.csv").len(), 3);
}

#[cfg(target_os = "linux")]
fn limited(lab: &Lab, limit: &str, line: &str) -> Ran {
    let script = format!("ulimit {limit}; exec \"$0\" {line}");
    let mut shell = std::process::Command::new("sh");
    Ran::of(shell.args(["-c", &script, &crate::support::program()]).current_dir(lab.path("")))
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_fails_before_its_first_game_replaces_nothing() {
    let lab = Lab::with_run(RUN);
    lab.copy("run", "copy");
    let ran = limited(&lab, "-f 0", "tournament --agents random,random --out run --force");
    assert_eq!(ran.status, Some(1), "{ran:?}");
    lab.assert_same_files("run", "copy");
}

#[cfg(target_os = "linux")]
#[test]
fn a_network_that_does_not_fit_in_memory_is_refused() {
    let lab = Lab::new();
    let ran = limited(&lab, "-v 600000", "train --game 7x7 --tuples walks:2x15");
    assert!(ran.status == Some(2) && ran.stderr.contains("of memory"), "{ran:?}");
    assert!(lab.names("").is_empty());
}

#[test]
fn a_training_finishes_though_its_output_is_closed() {
    let (lab, (reader, writer)) = (Lab::new(), std::io::pipe().unwrap());
    drop(reader);
    let train = "train --games 20 --points 4 --sample 0 --match-games 2 --seed 1 --format csv";
    assert_eq!(Ran::of(lab.command(&format!("{train} --out cut")).stdout(writer)).status, Some(0));
    lab.ok(&format!("{train} --out whole"));
    assert!(bytes(&lab, "cut") == bytes(&lab, "whole"));
}

#[test]
fn a_learning_curve_names_the_search_that_it_is_measured_in() {
    let lab = Lab::new();
    let study = "kind = 'train'\nmethod = 'q'\ngames = 4\ndepth = 2\nsample = 0\nmatch_games = 2";
    fs::write(lab.path("e.toml"), format!("[[study]]\n{study}")).unwrap();
    lab.ok("run e.toml --out run");
    assert!(lab.read("run/train.svg").contains("ab:2 with the model"));
}

#[test]
fn force_never_removes_an_input_along_with_the_old_run() {
    let lab = Lab::new();
    fs::write(lab.path("openings.txt"), "b2 a1\n").unwrap();
    lab.ok(&format!("tournament {RUN} --openings openings.txt --out run"));
    lab.ok("report run");
    lab.copy("run", "before");
    let input = "run/report-openings.txt";
    let study = format!("[[study]]\nkind = 'compare'\nevals = 'cells,zero'\nopenings = '{input}'");
    fs::write(lab.path("e.toml"), study).unwrap();
    for line in [&format!("tournament {RUN} --openings ./{input}"), "run e.toml"] {
        let said = lab.refused(&format!("{line} --out run --force"));
        assert!(said.contains("report-openings.txt is also an input"), "{said}");
        assert_eq!(lab.names("run"), lab.names("before"));
    }
    lab.ok(&format!("tournament {RUN} --openings before/report-openings.txt --out run --force"));
}
