//! A job uses one version of each of its files, or stops and names the one that changed.

use std::fs;

use ttt_lab::{Context, Experiment, Job};

use crate::outside::{FIRST_FREE, PythonLab, kaggle_mock};
use crate::support::{Lab, Ran};

const PLAY: &str = "--game 6x7 --games 4 --seed 1 --threads 1";

impl PythonLab {
    /// The command must fail with this status, and say these words.
    #[track_caller]
    fn assert_stops(&self, line: &str, status: i32, words: &str) {
        let ran = Ran::of(&mut self.command(line));
        assert!(ran.status == Some(status) && ran.stderr.contains(words), "`{line}`: {ran:?}");
    }
}

/// Runs an experiment of two jobs with these `keys`, and calls `edit` between them.
fn run_with_edit(lab: &Lab, keys: &str, edit: impl Fn()) -> Result<(), String> {
    let study = |name| format!("[[study]]\nname = '{name}'\n{keys}\n");
    fs::write(lab.path("e.toml"), format!("seed = 1\n{}{}", study("one"), study("two"))).unwrap();
    let experiment = Experiment::new(lab.path("e.toml")).out(lab.path("run")).force(true);
    let ended = experiment.stream(&Context::new(), &mut |_| {
        edit();
        Ok(())
    });
    ended.map(drop).map_err(|error| error.to_string())
}

#[test]
fn an_experiment_stops_at_a_replaced_model_and_goes_on_once_it_is_back() {
    let lab = Lab::new();
    for seed in [1, 2] {
        lab.ok(&format!(
            "train --games 50 --sample 0 --match-games 2 --seed {seed} --out {seed}.m"
        ));
    }
    let install =
        |name: &str| fs::write(lab.path("mine.m"), fs::read(lab.path(name)).unwrap()).unwrap();
    for keys in [
        "kind = 'tournament'\nagents = 'ab:1:eval=(model:mine.m),random'\ngames = 10",
        "kind = 'compare'\nevals = ['model:mine.m', 'zero']\ndepth = 1\ngames = 10",
    ] {
        install("1.m");
        let error = run_with_edit(&lab, keys, || install("2.m")).unwrap_err();
        assert!(error.contains("mine.m has changed"), "{error}");
        install("1.m");
        lab.ok("resume run");
        assert_eq!(lab.read("run/one.csv"), lab.read("run/two.csv"));
    }
}

#[test]
fn an_experiment_keeps_to_the_tables_openings_and_positions_that_it_began_with() {
    let lab = Lab::new();
    for (keys, first, second) in [
        ("kind = 'tournament'\nagents = 'ab:2,random'\nopenings = 'in.csv'", "a1\nb2", "b1 b2"),
        ("kind = 'grade'\nagents = 'ab:1'\npositions = 'in.csv'", "a1\nb2", "b1 b2"),
        (
            "kind = 'tournament'\nagents = 'ab:1:eval=(table(in.csv)),random'",
            "1,0,1\n0,5,0\n1,0,1",
            "0,5,0\n5,0,5\n0,5,0",
        ),
    ] {
        fs::write(lab.path("in.csv"), first).unwrap();
        run_with_edit(&lab, keys, || fs::write(lab.path("in.csv"), second).unwrap()).unwrap();
        assert_eq!(lab.read("run/one.csv"), lab.read("run/two.csv"), "{keys}");
    }
}

/// Ways in which `agent.py` comes to depend on a file that holds `STEP = 1`.
const DEPENDENCIES: [(&str, &str); 8] = [
    ("import os, helper", "helper.py"),
    ("def late():\n    try: from helper import STEP\n    except ImportError: pass", "helper.py"),
    ("def late(): from kit import outer", "kit/inner.py"),
    ("import sys\nsys.path.append('lib')\ndef late(): import deep", "lib/deep.py"),
    ("import importlib\ndef late(): importlib.import_module('helper')", "helper.py"),
    ("__import__('hel' + 'per')", "helper.py"),
    ("def late(): open('weights.json').read()", "weights.json"),
    ("import os\ndef late(): open(os.path.join('lib', 'w.txt'))", "lib/w.txt"),
];

#[test]
#[ignore = "needs Python"]
fn resume_add_and_merge_name_a_lone_files_helper_that_has_changed() {
    for (head, file) in DEPENDENCIES {
        let at = PythonLab::new(&format!("{head}\n{}", kaggle_mock(FIRST_FREE)));
        at.write("kit/outer.py", "from .inner import STEP");
        at.write(file, "STEP = 1");
        let run = format!("tournament --agents python:agent.py,random {PLAY}");
        at.ok(&format!("{run} --out run"));
        at.ok(&format!("{run} --shard 1/2 --out first"));
        at.write(file, "STEP = 2");
        at.ok(&format!("{run} --shard 2/2 --out second"));
        let words = format!("the file `{file}` of `python:agent.py`");
        at.assert_stops("merge first second --out whole", 2, &words);
        at.assert_stops("add run --agents ab:1", 2, &words);
        at.write("run/games.csv", "");
        at.assert_stops("resume run", 2, &words);
        at.write(file, "STEP = 1");
        at.write("unrelated.py", "");
        at.ok("resume run");
    }
}

/// A statement that changes a file from another process, as its user would, unseen by the host.
fn edit(file: &str) -> String {
    format!("os.waitpid(os.posix_spawnp('sh', ['sh', '-c', 'echo \\# >> {file}'], os.environ), 0)")
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn a_run_stops_when_a_process_meets_a_second_version() {
    for (body, file) in [
        // A late import, a new process after a forfeit, and data under a name that is worked out.
        (format!("{}; import helper; return 0", edit("helper.py")), "helper.py"),
        ("open('helper.py', 'a').write('#'); import helper; return 0".to_owned(), "helper.py"),
        (format!("__import__('hel' + 'per'); {}; return 99", edit("helper.py")), "helper.py"),
        (format!("open('w%d' % 1).read(); o.step > 3 and {}; return 0", edit("w1")), "w1"),
    ] {
        let at = PythonLab::new(&kaggle_mock(&body));
        at.write(file, "STEP = 1\n");
        let line = format!("tournament --agents python:agent.py,random {PLAY} --out run");
        at.assert_stops(&line, 1, &format!("{file} has changed since the job began"));
        assert!(
            !fs::read_to_string(at.lab.path("run/forfeits.csv"))
                .is_ok_and(|log| log.contains(file))
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn files_that_an_agent_writes_are_not_its_inputs() {
    for write in [
        "open(NAME, 'a').write('.')",
        "new = str(os.getpid()); open(new, 'w').write(str(time.time())); os.replace(new, NAME)",
        "os.system('echo . >> ' + NAME)",
    ] {
        let body = format!("open(NAME).read(); {write}; open(NAME).read(); {FIRST_FREE}");
        let at =
            PythonLab::new(&format!("END = '.json'; NAME = 'memo' + END\n{}", kaggle_mock(&body)));
        at.write("memo.json", "");
        at.ok("tournament --agents python:agent.py,random --games 8 --threads 2 --out run");
        at.assert_no_forfeits();
        at.write("run/games.csv", "");
        at.ok("resume run");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn an_evaluations_helper_is_held_to_one_version() {
    let source =
        |body: &str| format!("import os\ndef evaluate(o):\n    {body}import helper\n    return 0");
    let at = PythonLab::new(&source(""));
    at.write("helper.py", "");
    at.ok(&format!("compare zero python:agent.py --depth 1 {PLAY} --out run"));
    at.write("run/games.csv", "");
    at.write("helper.py", "STEP = 2\n");
    at.assert_stops("resume run", 2, "the file `helper.py`");
    at.write("agent.py", &source(&format!("{}; ", edit("helper.py"))));
    at.assert_stops("eval --eval python:agent.py", 1, "helper.py has changed");
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn later_jobs_and_later_points_of_a_curve_do_not_load_an_edited_agent() {
    for (spec, file) in [
        ("agent.py", "agent.py"),
        ("agent.py", "helper.py"),
        ("class:confine=off", "agent.py"),
        ("class:confine=off", "helper.py"),
    ] {
        let at = PythonLab::new("");
        let folder = if spec == "agent.py" { "" } else { "class/" };
        let original = at.lab.path(&format!("{folder}{file}")).display().to_string();
        let source = kaggle_mock(&format!("{}; {FIRST_FREE}", edit(&original)));
        at.write(&format!("{folder}agent.py"), &format!("import helper\n{source}"));
        at.write(&format!("{folder}helper.py"), "STEP = 1\n");
        let keys = format!("agents = 'python:{spec},ab:{{depth}}'\nsweep = {{ depth = '1..2' }}");
        at.write("e.toml", &format!("[[study]]\nkind = 'tournament'\ngames = 2\n{keys}"));
        let words = format!("{file} has changed since the job began");
        at.assert_stops("run e.toml --threads 1 --out run", 1, &words);
        at.assert_stops("resume run", 2, &format!("{file} has changed"));
        let train = "train --games 20 --points 2 --sample 0 --match-games 2 --threads 1 --out m";
        at.assert_stops(&format!("{train} --against python:{folder}agent.py"), 1, &words);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn an_engine_is_held_to_one_version_of_its_program() {
    use std::os::unix::fs::PermissionsExt;

    let at = PythonLab::new(include_str!("../../examples/ugi_engine.py"));
    at.write("engine", &format!("#!/bin/sh\necho >> calls.log\nexec '{}' agent.py\n", at.python));
    fs::set_permissions(at.lab.path("engine"), PermissionsExt::from_mode(0o755)).unwrap();
    ["calls.log", "net.bin"].into_iter().for_each(|file| at.write(file, ""));
    let own = "'ugi:cmd=(./engine --net=net.bin calls.log)'";
    for (spec, file) in [("'UGI'", "agent.py"), (own, "./engine"), (own, "net.bin")] {
        at.ok(&format!("tournament --agents {spec} random {PLAY} --out run --force"));
        at.write("run/games.csv", "");
        at.ok("resume run");
        at.write("run/games.csv", "");
        at.write(file, &(at.lab.read(file) + "# Edited.\n"));
        at.assert_stops("resume run", 2, &format!("the file `{file}`"));
    }
    let on_move = format!(
        "print = lambda *words, **named: (\n    'bestmove' in words[0] and {}, plain(*words, **named))\n",
        edit("agent.py")
    );
    let engine = at.lab.read("agent.py").replace("from __future__ import annotations", "");
    at.write("agent.py", &format!("import os\nplain = print\n{on_move}{engine}"));
    let line = format!("tournament --agents 'UGI' random {PLAY} --out run --force");
    at.assert_stops(&line, 1, "agent.py has changed since the job began");
}
