//! A run whose files are taken from under it, or whose memory or disk is refused.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Lab, Ran, column, program};

const ENDLESS: &str = "tournament --game 6x7 --agents mcts:200,random --games 10000000 --threads 1";

/// A run in the folder `run` that has written some games.
fn started(lab: &Lab) -> Child {
    let mut command = lab.command(&format!("{ENDLESS} --seed 1 --out run"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while !fs::read_to_string(lab.path("run/games.csv")).is_ok_and(|log| log.lines().count() > 2) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

fn failure(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said}");
    said
}

#[cfg(unix)]
#[test]
fn a_log_that_is_taken_from_under_a_run_ends_it() {
    for what in ["removed", "replaced", "changed"] {
        let lab = Lab::new();
        let (child, [log, copy]) = (started(&lab), ["run/games.csv", "copy"].map(|n| lab.path(n)));
        match what {
            "removed" => fs::remove_file(log),
            "replaced" => fs::copy(&log, &copy).and_then(|_| fs::rename(copy, log)),
            _ => fs::write(log, "game\n"),
        }
        .unwrap();
        let said = failure(child);
        assert!(said.contains(&format!("games.csv was {what} during the run")), "{said}");
        assert_eq!(lab.manifest("run")["complete"].as_bool(), Some(false));
    }
}

#[cfg(unix)]
#[test]
fn a_run_leaves_alone_another_that_has_taken_its_folder() {
    let lab = Lab::new();
    let other = "tournament --agents ab:1,random --games 10 --seed 2 --out";
    lab.ok(&format!("{other} alone"));
    let child = started(&lab);
    fs::rename(lab.path("run"), lab.path("moved")).unwrap();
    lab.ok(&format!("{other} run"));
    let said = failure(child);
    assert!(said.contains("cannot write run/"), "{said}");
    lab.assert_same_files("run", "alone");
}

#[test]
fn a_run_is_not_resumed_with_edited_settings() {
    let lab = Lab::with_run("--agents ab:2,random --games 20 --seed 1 --define mine=line2");
    let log = lab.read("run/games.csv");
    fs::write(lab.path("run/games.csv"), &log[..log.len() / 2]).unwrap();
    let manifest = lab.read("run/manifest.toml");
    for (old, new) in
        [("spec = \"ab:2", "spec = \"ab:7"), ("seed = 1", "seed = 2"), ("\"line2\"", "\"line1\"")]
    {
        assert!(manifest.contains(old), "{manifest}");
        fs::write(lab.path("run/manifest.toml"), manifest.replace(old, new)).unwrap();
        assert!(lab.refused("resume run").contains("manifest.toml were edited"), "{new}");
    }
    let restyled = format!("# My notes.\n{manifest}").replace(" = ", "  =  ").replace('\n', "\r\n");
    fs::write(lab.path("run/manifest.toml"), restyled).unwrap();
    lab.ok("resume run");
    assert_eq!(lab.read("run/games.csv"), log);
}

#[test]
fn vast_and_slow_runs_are_warned_of_before_they_play() {
    for (flags, warning) in [
        ("--agents random,ab:1 --games 10000000000", "GB of disk space"),
        ("--game 19x19:k=19 --agents ab:2,random", "this may take"),
    ] {
        let lab = Lab::new();
        let mut command = lab.command(&format!("tournament --seed 1 --threads 2 {flags}"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (heard, said) = std::sync::mpsc::channel();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || lines.map(|line| heard.send(line)).last());
        let mut said = std::iter::from_fn(|| said.recv_timeout(Duration::from_secs(20)).ok());
        let is_warned = said.any(|line| line.contains(warning));
        child.kill().and(child.wait()).unwrap();
        assert!(is_warned, "{flags}");
    }
}

#[cfg(target_os = "linux")]
fn limited(lab: &Lab, limit: &str, line: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$0\" {line}"), &program()]);
    Ran::of(shell.current_dir(lab.path(".")))
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_plain_error() {
    for (limit, line) in [
        ("-d 300000", "tournament --game 6x7 --agents ab:12:tt=1G,random --threads 1"),
        ("-d 300000", "analyse --game 6x7 --agents ab:12:tt=1G"),
        ("-v 1050000", "analyse --game 6x7 --agents ab:12:tt=1G"),
        ("-d 50000", "analyse --game 6x7 --agents ab:12:tt=64M"),
    ] {
        let ran = limited(&Lab::new(), limit, line);
        assert!(ran.status == Some(2) && ran.stderr.contains("tt="), "{limit} {line}: {ran:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sweep_of_thousands_of_jobs_is_planned_in_little_memory() {
    let lab = Lab::new();
    let games: Vec<u32> = (1..=2000).map(|pairs| 2 * pairs).collect();
    let study = "[[study]]\nname = 'sweep'\nkind = 'compare'\nevals = ['nilsson', 'standard']";
    let text = format!(
        "question = 'Does it fit?'\n{study}\ngame = '6x7'\ngames = '{{size}}'\n[study.sweep]\nsize = {games:?}\n"
    );
    fs::write(lab.path("sweep.toml"), text.replace(", ", ",\n")).unwrap();
    let ran = limited(&lab, "-v 1000000", "run sweep.toml --dry-run --threads 2");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_says_why_and_leaves_no_draft() {
    let lab = Lab::with_run("--game 6x7 --agents random,ab:1 --games 2000 --seed 1");
    for blocks in [1, 60, 200] {
        let ran = limited(&lab, &format!("-f {blocks}"), "report run");
        assert!(ran.status == Some(1) && ran.stderr.contains("File too large"), "{ran:?}");
        assert!(!ran.stderr.contains("Os {"), "{}", ran.stderr);
        assert!(!lab.names("run").iter().any(|name| name.starts_with('.')));
    }
}

#[test]
fn two_reports_at_once_leave_one_whole_report() {
    let lab = Lab::with_run("--agents random,ab:1 --games 2000 --seed 1");
    lab.copy("run", "alone");
    lab.ok("report alone");
    let both = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| lab.run("report run"))).map(|ran| ran.join().unwrap())
    });
    assert!(both.iter().all(|ran| ran.status == Some(0) || ran.stderr.contains("is in use")));
    let files = |folder: &str| -> Vec<_> {
        lab.names(folder)
            .iter()
            .map(|name| fs::read(lab.path(folder).join(name)).unwrap())
            .collect()
    };
    assert!(files("run") == files("alone"));
}

#[test]
fn names_stay_text_however_the_log_is_split() {
    let lab = Lab::with_run("--agents 'random:name=(x;=1+1;y),ab:1:name=MAR1' --games 2 --seed 1");
    assert_eq!(column(&lab.csv("run/games.csv"), "x_agent"), ["x;'=1+1;y", "'MAR1"]);
    lab.ok("resume run");
    lab.ok("report run");
}
