//! However a run is cut off, `resume` gives the files of the unbroken run.

use std::fs;

use ttt_lab::Dice;

use crate::support::Lab;

const RUNS: [&str; 4] = [
    "tournament --agents 'ab:2:name=(=a;b,c),mcts:20,random:noise=0.5,random:noise=0.5' --games 7 --log-moves",
    "tournament --game 4x5:gravity --agents ab:2,random --games 40 --openings 2 --balanced --decimal-comma --log-moves",
    "compare nilsson mine --define mine=line2/3 --game 6x7 --depth 1,2 --games 30",
    "tournament --agents ab:3,random --sprt 0,100",
];

fn cut(lab: &Lab, name: &str, length: usize) {
    let bytes = fs::read(lab.path(name)).unwrap();
    fs::write(lab.path(name), &bytes[..length]).unwrap();
}

#[test]
fn logs_cut_at_any_bytes_are_completed() {
    let mut dice = Dice::new(1);
    for line in RUNS {
        let lab = Lab::new();
        let unbroken = lab.ok(&format!("{line} --seed 5 --out whole --format json"));
        for round in 0..12 {
            lab.copy("whole", "run");
            for log in ["run/games.csv", "run/moves.csv"] {
                let Ok(bytes) = fs::read(lab.path(log)) else { continue };
                let lengths = [0, 10, bytes.len() - 1, bytes.len(), dice.below(bytes.len())];
                cut(&lab, log, lengths[if round < 6 { dice.below(5) } else { 4 }]);
            }
            fs::remove_file(lab.path("run/summary.csv")).unwrap();
            let resumed = lab.ok(&format!("resume run --format json --threads {}", 1 + round % 3));
            lab.assert_same_files("run", "whole");
            assert_eq!(resumed.stdout, unbroken.stdout);
            assert_eq!(resumed.stderr.contains("Verdict"), unbroken.stderr.contains("Verdict"));
        }
    }
}

#[test]
fn zeros_left_by_a_power_cut_and_a_missing_log_are_played_again() {
    let lab = Lab::with_run("--agents ab:2,random --games 50 --seed 1 --log-moves");
    lab.copy("run", "whole");
    let mut bytes = fs::read(lab.path("run/games.csv")).unwrap();
    bytes[1000..1500].fill(0);
    fs::write(lab.path("run/games.csv"), bytes).unwrap();
    lab.ok("resume run");
    lab.assert_same_files("run", "whole");
    fs::remove_file(lab.path("run/moves.csv")).unwrap();
    lab.ok("resume run/manifest.toml");
    lab.assert_same_files("run", "whole");
}

#[test]
fn whole_rows_are_kept_and_not_played_again() {
    // Times differ from one playing to the next.
    let lab = Lab::with_run(
        "--agents ab:3,ab:2 --games 60 --seed 1 --timing --log-moves --decimal-comma",
    );
    let text = lab.read("run/games.csv");
    let kept = text.len() / 2;
    cut(&lab, "run/games.csv", kept);
    let whole_rows = &text[..text[..kept].rfind('\n').unwrap()];
    let said = lab.ok("resume run").stderr;
    assert!(said.contains(&format!("holds {} of 60", whole_rows.lines().count() - 1)), "{said}");
    let text = lab.read("run/games.csv");
    assert!(text.starts_with(whole_rows) && text.lines().count() == 61);
    lab.copy("run", "before");
    assert!(lab.ok("resume run").stderr.contains("complete"));
    lab.assert_same_files("run", "before");
}

#[test]
fn the_folder_alone_is_enough_once_the_original_files_have_changed() {
    let lab = Lab::new();
    fs::write(lab.path("evals.toml"), "mine = \"line2 + inner\"\ninner = \"3*centre\"\n").unwrap();
    fs::write(lab.path("openings.txt"), "44\n453\n1\n").unwrap();
    lab.ok("compare mine cells --game 6x7 --depth 2 --games 40 --evals evals.toml --openings openings.txt --out run");
    lab.copy("run", "whole");
    fs::write(lab.path("evals.toml"), "mine = \"0\"\n").unwrap();
    fs::remove_file(lab.path("openings.txt")).unwrap();
    cut(&lab, "run/games.csv", 900);
    lab.ok("resume run");
    lab.assert_same_files("run", "whole");
}

#[test]
fn an_edited_log_is_refused_and_left_alone() {
    let lab = Lab::with_run("--agents ab:2,random --games 30 --seed 1 --log-moves");
    type Edit = fn(&str) -> String;
    let edits: [Edit; 9] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.replace(',', ";"),
        |text| text.replace("random", "\"random\""),
        |text| text.replacen("\n2,", "\n\n2,", 1),
        |text| {
            text.lines()
                .enumerate()
                .filter(|(at, _)| *at != 3)
                .map(|(_, row)| format!("{row}\n"))
                .collect()
        },
        |text| text.replacen(",0", ",7", 3),
        |text| format!("{text}total,30\n"),
    ];
    for log in ["games.csv", "moves.csv"] {
        for (number, edit) in edits.into_iter().enumerate() {
            lab.copy("run", "edited");
            let path = format!("edited/{log}");
            fs::write(lab.path(&path), edit(&lab.read(&path))).unwrap();
            lab.copy("edited", "before");
            let ran = lab.run("resume edited");
            let is_named = ran.stderr.contains(log) && ran.stderr.contains("spreadsheet");
            assert!(ran.status == Some(2) && is_named, "edit {number} of {log}: {ran:?}");
            lab.assert_same_files("edited", "before");
        }
    }
}

#[test]
fn an_edit_is_seen_even_if_the_last_line_break_went_with_it() {
    let lab = Lab::with_run("--agents ab:2,random --games 10 --seed 1");
    let whole = lab.read("run/games.csv");
    fs::write(lab.path("run/games.csv"), whole.trim_end().replacen(",0,0,", ",0,7,", 1)).unwrap();
    assert!(lab.refused("resume run").contains("a value has changed"));
    fs::write(lab.path("run/games.csv"), whole.trim_end()).unwrap();
    lab.ok("resume run");
    assert_eq!(lab.read("run/games.csv"), whole);
}

#[test]
fn a_formula_over_two_lines_resumes_and_another_dialect_does_not() {
    let lab = Lab::with_run("--agents 'ab:2:eval=(line1 +\n line2):name=m,random' --games 10");
    let whole = lab.read("run/games.csv");
    cut(&lab, "run/games.csv", whole.len() / 2);
    assert!(lab.refused("resume run --decimal-comma").contains("began without"));
    lab.ok("resume run");
    assert_eq!(lab.read("run/games.csv"), whole);
}

#[test]
fn another_engine_a_newer_format_and_another_seed_are_refused() {
    let lab = Lab::with_run("--agents ab:2,random --games 30 --seed 1");
    cut(&lab, "run/games.csv", 500);
    assert!(lab.refused("resume run --seed 2").contains("seed 1"));
    assert!(lab.refused("resume nowhere").contains("no folder"));
    let manifest = lab.read("run/manifest.toml");
    for (key, cause) in [("engine_revision = ", "revision"), ("format_version = ", "newer")] {
        fs::write(lab.path("run/manifest.toml"), manifest.replace(key, &format!("{key}9")))
            .unwrap();
        assert!(lab.refused("resume run").contains(cause));
    }
}

#[cfg(unix)]
mod cut_off {
    use std::process::{Child, Command, Stdio};

    use super::*;
    use crate::support::{Ran, program};

    const LONG: &str =
        "tournament --game 6x7 --agents ab:4,ab:3,random --games 400 --log-moves --seed 9";
    const ENDLESS: &str = "tournament --game 6x7 --agents ab:4,random --games 100000000 --out run";

    /// Starts a command, and waits until `run/games.csv` has this many bytes or it has ended.
    fn start(lab: &Lab, mut command: Command, bytes: usize) -> Child {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let length = || fs::metadata(lab.path("run/games.csv")).map_or(0, |file| file.len());
        while length() < bytes as u64 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child
    }

    fn signal(child: &Child, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
    }

    fn in_shell(lab: &Lab, setup: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{setup}; exec \"$0\" {line}"), &program()]);
        command.current_dir(lab.path(""));
        command
    }

    #[test]
    fn a_run_killed_again_and_again_ends_as_the_unbroken_one() {
        let (lab, mut dice) = (Lab::new(), Dice::new(2));
        lab.ok(&format!("{LONG} --out whole"));
        let size = lab.read("whole/games.csv").len();
        for _ in 0..3 {
            let (mut line, mut reached) = (format!("{LONG} --out run"), 1);
            for _ in 0..4 {
                reached += dice.below(size / 5);
                let mut child = start(&lab, lab.command(&line), reached);
                child.kill().and_then(|()| child.wait()).unwrap();
                line = "resume run".to_owned();
            }
            lab.ok(&line);
            lab.assert_same_files("run", "whole");
            fs::remove_dir_all(lab.path("run")).unwrap();
        }
    }

    // On macOS, `ulimit -f` counts in blocks of another size.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_run_whose_writes_fail_says_how_to_go_on_and_can_be_reported() {
        let (lab, mut dice) = (Lab::new(), Dice::new(3));
        lab.ok(&format!("{LONG} --out whole"));
        let (mut line, mut blocks) = (format!("{LONG} --out run"), 4);
        for _ in 0..4 {
            blocks += 1 + dice.below(60);
            let ran = Ran::of(&mut in_shell(&lab, &format!("ulimit -f {blocks}"), &line));
            assert!(ran.status == Some(1) && ran.stderr.contains("ttt-lab resume run"), "{ran:?}");
            line = "resume run".to_owned();
        }
        lab.copy("run", "torn");
        let games = lab.read("torn/games.csv");
        fs::write(lab.path("torn/games.csv"), format!("{games}{},", games.lines().count()))
            .unwrap();
        lab.ok("report torn");
        let ran = Ran::of(&mut in_shell(&lab, "ulimit -f 8", "report whole"));
        assert!(ran.status == Some(1) && ran.stderr.starts_with("error: cannot write"), "{ran:?}");
        lab.ok(&line);
        lab.assert_same_files("run", "whole");
    }

    #[test]
    fn a_signal_leaves_files_that_agree_and_prints_the_resume_command() {
        for name in ["INT", "TERM"] {
            let lab = Lab::new();
            let child = start(&lab, lab.command(ENDLESS), 1000);
            signal(&child, name);
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.code(), Some(130));
            assert!(String::from_utf8(output.stderr).unwrap().contains("ttt-lab resume run"));
            let games = lab.csv("run/games.csv");
            assert!(games.iter().map(|game| game.count("game")).eq(1..=games.len() as u64));
            assert_eq!(lab.csv("run/summary.csv")[0].count("games"), games.len() as u64);
            assert_eq!(lab.manifest("run")["complete"].as_bool(), Some(false));
        }
    }

    #[test]
    fn a_running_run_outlives_a_hang_up_under_nohup_and_keeps_others_out() {
        let lab = Lab::new();
        let mut child = start(&lab, in_shell(&lab, "trap '' HUP", ENDLESS), 1000);
        signal(&child, "HUP");
        let others = ["resume run", "tournament --agents random,random --out run --force"]
            .map(|line| lab.run(line));
        let is_running = child.try_wait().unwrap().is_none();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(is_running);
        for ran in others {
            assert!(ran.status == Some(2) && ran.stderr.contains("in use"), "{ran:?}");
        }
        lab.ok("tournament --agents random,random --out run --force");
    }
}
