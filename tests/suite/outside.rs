//! Python and UGI agents, well behaved and not.

use std::fs;
use std::process::Command;
use std::sync::OnceLock;

use crate::support::{Lab, Ran, Row, column};

/// The interpreter itself, which starts faster than a version manager's wrapper.
fn interpreter() -> &'static str {
    static FOUND: OnceLock<String> = OnceLock::new();
    let ask = |name: String| {
        let script = "import sys; assert sys.version_info >= (3, 8); print(sys.executable)";
        let output = Command::new(name).args(["-c", script]).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let find = || match std::env::var("TTT_LAB_PYTHON") {
        Ok(chosen) => ask(chosen),
        Err(_) => ["python3", "python"].map(String::from).into_iter().find_map(ask),
    };
    FOUND.get_or_init(|| find().expect("this test needs Python 3.8 or later"))
}

/// A lab that holds `agent.py`.
pub struct PythonLab {
    pub lab: Lab,
    pub python: &'static str,
}

impl PythonLab {
    pub fn new(source: &str) -> Self {
        let lab = Lab::new();
        fs::write(lab.path("agent.py"), source).unwrap();
        Self { lab, python: interpreter() }
    }

    /// `UGI` in `line` stands for `agent.py` as an engine.
    pub fn command(&self, line: &str) -> Command {
        let engine = format!("'ugi:name=mock:cmd=(\"{}\" agent.py)", self.python);
        let mut command = self.lab.command(&line.replace("'UGI", &engine));
        command.env("TTT_LAB_PYTHON", self.python);
        command
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        let ran = Ran::of(&mut self.command(line));
        assert_eq!(ran.status, Some(0), "`{line}`: {}", ran.stderr);
        ran
    }

    /// The message of a command that must end with status 2.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let ran = Ran::of(&mut self.command(line));
        assert_eq!(ran.status, Some(2), "`{line}`: {ran:?}");
        ran.stderr
    }

    /// Two games of Connect Four against `random`, on one worker.
    #[track_caller]
    pub fn play(&self, spec: &str) -> Vec<Row> {
        let flags = "--game 6x7 --games 2 --threads 1 --seed 1 --out run --force";
        self.ok(&format!("tournament --agents '{spec},random' {flags}"));
        self.lab.csv("run/games.csv")
    }

    #[track_caller]
    fn assert_forfeits(&self, spec: &str, reason: &str, detail: &str) {
        let games = self.play(spec);
        assert_eq!(column(&games, "reason"), [reason; 2], "{detail}");
        assert_eq!(column(&games, "winner"), ["random"; 2]);
        let forfeits = self.lab.csv("run/forfeits.csv");
        assert_eq!(column(&forfeits, "game"), ["1", "2"]);
        assert!(forfeits.iter().all(|row| row["detail"].contains(detail)), "{forfeits:?}");
        assert_eq!(&self.lab.csv("run/summary.csv")[0]["forfeits"], "2");
    }

    #[track_caller]
    pub fn assert_no_forfeits(&self) {
        assert_eq!(fs::read_to_string(self.lab.path("run/forfeits.csv")).ok(), None);
    }
}

const KAGGLE_EXAMPLE: &str = include_str!("../../examples/kaggle_agent.py");
const UGI_EXAMPLE: &str = include_str!("../../examples/ugi_engine.py");
pub const FIRST_FREE: &str = "return o.board.index(0)";

pub fn kaggle_mock(body: &str) -> String {
    format!("import os, sys, time\ndef agent(o, c):\n    {body}\n")
}

fn ugi_mock(on_go: &str) -> String {
    format!(
        "import sys, time
sys.stdout.reconfigure(line_buffering=True)
for line in sys.stdin:
    print(line, end='', file=sys.stderr, flush=True)
    if line == 'ugi\\n': print('ugiok')
    if line == 'isready\\n': print('readyok')
    if line.startswith('go'):
        {on_go}
"
    )
}

#[test]
#[ignore = "needs Python"]
fn the_examples_play_on_any_board_and_a_seed_repeats_them_on_any_threads() {
    let at = PythonLab::new(UGI_EXAMPLE);
    fs::write(at.lab.path("kaggle.py"), KAGGLE_EXAMPLE).unwrap();
    for game in ["6x7", "3x4:k=3:free"] {
        for (threads, out) in [(2, "other"), (1, "run")] {
            at.ok(&format!(
                "tournament --game {game} --agents python:kaggle.py 'UGI' random --games 10 \
                 --seed 1 --threads {threads} --out {out} --force"
            ));
        }
        at.assert_no_forfeits();
        assert_eq!(at.lab.read("run/games.csv"), at.lab.read("other/games.csv"));
    }
    let ran = at.ok("analyse --agents python:kaggle.py --board XX./OO./... --format csv");
    assert!(ran.stdout.contains("python:kaggle.py,c3,"), "{}", ran.stdout);
}

#[test]
#[ignore = "needs Python"]
fn a_python_agent_sees_what_kaggle_would_show_it() {
    let source = "
import sibling
def agent(o, c): return 0
def last(o, c):
    assert o.board == o['board'] == [0] * 35 + [0, 0, 0, 1, 0, 0, 0]
    assert (o.mark, o.step, c.rows, c['columns'], c.inarow, c.actTimeout) == (2, 1, 6, 7, 4, 2)
    print('ttt-lab ok 1')
    return sibling.COLUMN
if __name__ == '__main__': raise SystemExit
";
    let at = PythonLab::new("def one_argument(o): return o.mark");
    fs::create_dir(at.lab.path("entry")).unwrap();
    fs::write(at.lab.path("entry/main.py"), source).unwrap();
    fs::write(at.lab.path("entry/sibling.py"), "COLUMN = 6").unwrap();
    fs::write(at.lab.path("random.py"), "raise SystemExit").unwrap();
    let agents = "python:entry/main.py,python:agent.py";
    let ran = at.ok(&format!("analyse --game 6x7 --moves 4 --agents {agents} --format csv"));
    assert!(ran.stdout.contains("main.py,g1,") && ran.stdout.contains("agent.py,c1,"), "{ran:?}");
    assert_eq!(at.lab.names("entry"), ["main.py", "sibling.py"]);
}

#[test]
#[ignore = "needs Python"]
fn one_process_plays_every_game_with_fresh_globals_unless_reload_is_off() {
    let source = format!("import os\nprint(os.getpid())\n{}", kaggle_mock(FIRST_FREE));
    let at = PythonLab::new(&source);
    for (spec, loads) in [("python:agent.py", 2), ("python:agent.py:reload=off", 1)] {
        at.play(spec);
        let log = at.lab.read("run/stderr.log");
        let ids: Vec<&str> = log.lines().skip(1).collect();
        assert_eq!(ids, vec![ids[0]; loads]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_agent_forfeits_with_the_right_reason() {
    for (body, options, reason, detail) in [
        ("return 7", "", "illegal", "`7`, not a column from 0 to 6"),
        ("return -1", "", "illegal", "`-1`"),
        ("return None", "", "illegal", "`None`"),
        ("return '3'", "", "illegal", "`'3'`"),
        ("return True", "", "illegal", "`True`"),
        ("return 1 // 0", "", "crash", "ZeroDivisionError"),
        ("sys.exit(3)", "", "crash", "SystemExit: 3 (line 3)"),
        ("print('last words'); os._exit(3)", "", "crash", "last words"),
        ("time.sleep(600)", ":timeout=50", "timeout", "no move within 50 ms"),
        ("while True: print('flood' * 999)", ":timeout=50", "timeout", "no move"),
    ] {
        let at = PythonLab::new(&kaggle_mock(body));
        at.assert_forfeits(&format!("python:agent.py{options}"), reason, detail);
    }
}

#[test]
#[ignore = "needs Python"]
fn an_engine_forfeits_with_the_right_reason() {
    for (on_go, options, reason, detail) in [
        ("print('bestmove h1')", "", "illegal", "h1"),
        ("print('bestmove a6')", "", "illegal", "a6"),
        ("print('bestmove')", "", "illegal", "`bestmove`"),
        ("print('hmm...bestmove a1')", ":depth=1:timeout=500", "timeout", "must start its line"),
        ("sys.stdout.buffer.write(b'bestmove \\xff\\n'); print()", "", "illegal", "not a move"),
        ("sys.exit(3)", "", "crash", "it ended"),
        ("while True: print('x' * 999, end='')", "", "crash", "a line of over 64K"),
        ("time.sleep(600)", ":depth=1:timeout=100", "timeout", "within 100 ms"),
        ("while True: print('nonsense')", ":nodes=1:timeout=100", "timeout", "within 100 ms"),
    ] {
        let at = PythonLab::new(&ugi_mock(on_go));
        at.assert_forfeits(&format!("UGI{options}"), reason, detail);
    }
}

#[test]
#[ignore = "needs Python"]
fn an_engine_is_told_the_rules_and_limits_and_may_answer_with_a_column() {
    let on_go = "print('info depth 3 score cp 150 nodes 42\\nbestmove 4 ponder 1')";
    let at = PythonLab::new(&ugi_mock(on_go));
    let ran = at.ok("analyse --game 6x7 --moves 4 --agents 'UGI' --format csv");
    assert!(ran.stdout.contains("mock,d2,1.5,,,42,3"), "{}", ran.stdout);
    at.play("UGI:depth=3:set=(Hash=8)");
    let expected = "ugi\nsetoption name Game value 6x7:k=4:gravity\nsetoption name Hash value 8\n\
                    isready\nuginewgame\nisready\nposition startpos\nisready\ngo depth 3\n";
    assert!(at.lab.read("run/stderr.log").replace('\r', "").contains(expected));
}

#[test]
#[ignore = "needs Python"]
fn a_program_is_restarted_after_a_forfeit_and_the_results_say_where_to_look() {
    let body = format!("if o.step == 0: os._exit(1)\n    {FIRST_FREE}");
    let at = PythonLab::new(&kaggle_mock(&body));
    let ran = at.ok("tournament --agents python:agent.py,random --games 4 --threads 1 --out run");
    assert_eq!(column(&at.lab.csv("run/forfeits.csv"), "game"), ["1", "3"]);
    assert!(ran.stdout.contains("Forfeits") && ran.stderr.contains("forfeited 2 games"), "{ran:?}");
    assert!(ran.stderr.contains("forfeits.csv"));
    for command in ["analyse --agents", "audit --budget 50 --agent"] {
        let ran = at.ok(&format!("{command} python:agent.py"));
        assert!(ran.stderr.contains("first forfeit by python:agent.py was crash"), "{ran:?}");
    }
    let ran = at.ok("grade --agents python:agent.py --sample 5 --seed 1");
    assert!(ran.stdout.contains("python:agent.py"));
}

#[test]
#[ignore = "needs Python"]
fn a_flood_of_prints_costs_no_game_and_is_capped_and_force_removes_it() {
    let body = format!("os.write(1, b'x' * 200_000); print('the end'); {FIRST_FREE}");
    let at = PythonLab::new(&kaggle_mock(&body));
    at.ok("tournament --agents python:agent.py,random --games 2 --out run");
    at.assert_no_forfeits();
    let log = at.lab.read("run/stderr.log");
    assert!(log.len() < 70_000 && log.contains("left out") && log.ends_with("the end\n"));
    at.play("random:name=other");
    assert!(!at.lab.path("run/stderr.log").exists());
}

#[test]
#[ignore = "needs Python"]
fn a_program_that_cannot_start_is_refused_with_its_own_error() {
    for (source, spec, expected) in [
        ("def agent(:", "python:agent.py", "SyntaxError"),
        ("import no_such_module", "python:agent.py", "no_such_module"),
        ("x = 1", "python:agent.py", "defines no function"),
        ("while True: pass", "python:agent.py:startup=100", "within 100 ms"),
        ("", "python:missing.py", "cannot read `missing.py`"),
        ("", "python:agent.py:python=no-such-python", "`no-such-python`"),
        ("raise SystemExit('no licence')", "UGI", "no licence"),
        ("", "UGI:ms=100:timeout=100", "would always time out"),
        ("", "ugi:cmd=(no-such-engine > file)", "`no-such-engine`"),
    ] {
        let at = PythonLab::new(source);
        let ran = Ran::of(&mut at.command(&format!("tournament --agents '{spec},random'")));
        assert!(ran.status == Some(2) && ran.stderr.contains(expected), "{spec}: {ran:?}");
        assert_eq!(at.lab.names("."), ["agent.py"]);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn no_child_or_grandchild_outlives_a_signal() {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use std::process::Stdio;

    // Both hold the lock until they die, and leave a file if that is of old age.
    let body = "import fcntl; held = open('lock', 'w'); fcntl.flock(held, fcntl.LOCK_EX)
    if os.fork(): open('thinking', 'w')
    time.sleep(120); open('outlived', 'w'); os._exit(0)";
    for signals in [&[Signal::SIGINT][..], &[Signal::SIGINT; 2], &[Signal::SIGKILL]] {
        let at = PythonLab::new(&kaggle_mock(body));
        let agents = "python:agent.py:timeout=600000,random";
        let mut command = at.command(&format!("tournament --agents {agents} --games 1 --out run"));
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !at.lab.path("thinking").exists() {
            assert_eq!(run.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        for signal in signals {
            kill(Pid::from_raw(run.id() as i32), *signal).unwrap();
        }
        assert_eq!(run.wait().unwrap().code(), (signals[0] == Signal::SIGINT).then_some(130));
        fs::File::open(at.lab.path("lock")).unwrap().lock().unwrap();
        assert!(!at.lab.path("outlived").exists(), "{signals:?}");
        at.assert_no_forfeits();
    }
}

#[test]
#[ignore = "needs Python"]
fn forfeits_survive_resume_and_merge_but_a_changed_agent_file_does_not_pass() {
    let source =
        "import random\ndef agent(o, c):\n    return random.choice([0, 1, 2, 3, 4, '=a,\"b'])";
    let python = PythonLab::new(source);
    let (lab, line) =
        (&python.lab, "tournament --game 6x7 --agents python:agent.py,random --games 12 --seed 1");
    python.ok(&format!("{line} --out whole"));
    for index in 1..=2 {
        python.ok(&format!("{line} --shard {index}/2 --out part{index}"));
    }
    lab.ok("merge part1 part2 --out run");
    lab.assert_same_files("run", "whole");
    let forfeits = lab.read("whole/forfeits.csv");
    for length in [0, forfeits.len() / 2] {
        fs::write(lab.path("run/forfeits.csv"), &forfeits[..length]).unwrap();
        python.ok("resume run");
        lab.assert_same_files("run", "whole");
    }
    fs::write(lab.path("run/games.csv"), "").unwrap();
    fs::write(lab.path("agent.py"), source.replace('4', "5")).unwrap();
    let ran = Ran::of(&mut python.command("resume run"));
    assert!(ran.status == Some(2) && ran.stderr.contains("has changed"), "{ran:?}");
}

#[test]
#[ignore = "needs Python"]
fn an_experiment_finds_its_agent_beside_itself_and_warns_of_forfeits() {
    let at = PythonLab::new(&kaggle_mock("return 99"));
    let lab = &at.lab;
    let study = "[[study]]\nkind = 'tournament'\nagents = 'python:agent.py,random'\ngames = 2";
    fs::create_dir(lab.path("source")).unwrap();
    fs::write(lab.path("source/e.toml"), format!("seed = 1\ngame = '6x7'\n{study}")).unwrap();
    fs::rename(lab.path("agent.py"), lab.path("source/agent.py")).unwrap();
    let said = at.ok("run source/e.toml --out run").stderr;
    for words in ["tournament: python:agent.py forfeited 2 games", "was illegal"] {
        assert!(said.contains(words), "{said}");
    }
    at.ok("run run/experiment.toml --out again");
    fs::remove_file(lab.path("run/tournament.csv")).unwrap();
    at.ok("resume run");
    assert_eq!(lab.read("run/tournament.csv"), lab.read("again/tournament.csv"));
    fs::remove_file(lab.path("run/tournament.csv")).unwrap();
    fs::write(lab.path("source/agent.py"), kaggle_mock("return 0")).unwrap();
    assert!(lab.refused("resume run").contains("agent.py has changed"));
}

#[test]
#[ignore = "needs Python"]
fn an_agent_that_moves_away_or_rewrites_its_file_plays_on_unchanged() {
    let body =
        format!("open(os.environ['AGENT'], 'w').write('broken'); os.chdir(os.sep); {FIRST_FREE}");
    let python = PythonLab::new(&kaggle_mock(&body));
    let line = "tournament --agents python:agent.py,random --games 4 --threads 1 --out run";
    let ran = Ran::of(python.command(line).env("AGENT", python.lab.path("agent.py")));
    assert_eq!((ran.status, python.lab.read("agent.py").as_str()), (Some(0), "broken"));
    python.assert_no_forfeits();
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn an_agent_killed_just_before_we_are_signalled_does_not_forfeit() {
    // It leaves a child to signal the host, as a scheduler would, once it has died itself.
    let body = "host = os.getppid()\n    \
                if os.fork(): os.kill(os.getpid(), 15)\n    \
                os.closerange(0, 9); time.sleep(0.02); os.kill(host, 15); os._exit(0)";
    let python = PythonLab::new(&kaggle_mock(body));
    let line = "tournament --agents python:agent.py,random --games 4 --threads 1 --out run";
    assert_eq!(Ran::of(&mut python.command(line)).status, Some(130));
    python.assert_no_forfeits();
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn a_program_that_we_can_no_longer_start_fails_the_run_and_loses_no_game() {
    let python = PythonLab::new(&kaggle_mock("os.remove('link'); return 99"));
    fs::write(python.lab.path("link"), format!("#!/bin/sh\nexec '{}' \"$@\"", python.python))
        .unwrap();
    Command::new("chmod").arg("+x").arg(python.lab.path("link")).status().unwrap();
    let line = "tournament --agents python:agent.py:python=./link,random --threads 1 --out run";
    let ran = Ran::of(&mut python.command(line));
    assert!(ran.status == Some(1) && ran.stderr.contains("ttt-lab resume run"), "{ran:?}");
    assert!(!python.lab.read("run/games.csv").contains("crash"));
}

#[test]
#[ignore = "needs Python"]
fn an_engine_that_lacks_an_option_gets_one_warning_before_the_first_game() {
    let game = "option name Game type string default 3x3";
    for (offers, options, warning) in [
        (game, "", None),
        (
            "option name game type string\\noption name Move Time type spin",
            ":set=(move time=1)",
            None,
        ),
        ("id name other", "", Some("mock: the engine offers no option `Game`")),
        ("option name Game type combo default go var go var chess", "", Some("`go, chess`")),
        ("option name Game type combo default go var go var chess", ":set=(Game=go)", None),
        (&format!("{game}\\noption name Hash type spin"), ":set=(Hsah=1)", Some("mean `Hash`?")),
    ] {
        let at =
            PythonLab::new(&ugi_mock("sys.exit()").replace("ugiok", &format!("{offers}\\nugiok")));
        let said = at.ok(&format!("tournament --agents 'UGI{options},random' --games 2")).stderr;
        assert_eq!(
            said.matches("mock: the engine").count(),
            usize::from(warning.is_some()),
            "{said}"
        );
        let before_the_games = said.split("forfeited").next().unwrap();
        assert!(before_the_games.contains(warning.unwrap_or("")), "{said}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn nobody_forfeits_for_the_time_that_the_run_is_suspended() {
    // Each stops the run once, as Ctrl-Z would, and lets it go on after the time limit.
    let pause = "import os, signal, time
def pause(name):
    if not os.path.exists(name):
        open(name, 'w'); os.kill(os.getppid(), signal.SIGSTOP)
        time.sleep(3); os.kill(os.getppid(), signal.SIGCONT); time.sleep(0.1)
";
    let agent =
        format!("{pause}pause('load')\n{}", kaggle_mock(&format!("pause('move'); {FIRST_FREE}")));
    let engine = UGI_EXAMPLE.replace("import sys\n", &format!("import sys\n{pause}"));
    let engine = engine.replace("print(\"bestmove\"", "pause('move'); print(\"bestmove\"");
    for (source, spec) in [(agent, "python:agent.py"), (engine, "UGI")] {
        let at = PythonLab::new(&source);
        at.play(&format!("{spec}:timeout=2500:startup=2500"));
        assert!(at.lab.path("move").exists());
        at.assert_no_forfeits();
    }
}
