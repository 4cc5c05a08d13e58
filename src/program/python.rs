//! Starts Python on a script of ours, which runs a user's code through `ttt_lab_host.py`.

use std::process::Command;
use std::sync::OnceLock;

use super::command::split_command;
use super::process::{Deadline, Failure, Process};
use crate::error::Result;

/// Makes a module of each name and source among its arguments, and runs the last argument. `-c`
/// puts the working folder on the path, where a student's `random.py` would hide the real one.
const BOOT: &str = "import sys
sys.path[:] = filter(None, sys.path)
for name, source in zip(sys.argv[1::2], sys.argv[2::2]):
    sys.modules[name] = type(sys)(name)
    exec(source, vars(sys.modules[name]))
exec(sys.argv[-1])";
/// Each may import those before it.
const MODULES: [[&str; 2]; 4] = [
    ["ttt_lab_imports", include_str!("ttt_lab_imports.py")],
    ["ttt_lab_paths", include_str!("ttt_lab_paths.py")],
    ["ttt_lab_seeds", include_str!("ttt_lab_seeds.py")],
    ["ttt_lab_host", include_str!("ttt_lab_host.py")],
];
/// Starts each of the host's answers, since the interpreter may print before the host runs.
const ANSWER: &str = "ttt-lab ";

/// The interpreter that we are a module in, if we are.
pub static OWN_INTERPRETER: OnceLock<String> = OnceLock::new();

/// The program that runs Python, then its arguments.
pub struct Interpreter(Vec<String>);

impl Interpreter {
    /// The command that was given, or else `TTT_LAB_PYTHON`, or else ours or the system's.
    pub fn choose(command: Option<&str>) -> Result<Self> {
        command.map_or_else(|| Ok(vec![usual_interpreter()]), split_command).map(Self)
    }

    /// Runs `script`, which can import `ttt_lab_host`.
    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new(&self.0[0]);
        // Unbuffered, so that prints survive a kill; and no `__pycache__` among the user's files.
        command.args(&self.0[1..]).args(["-u", "-B", "-c", BOOT]);
        command.args(MODULES.as_flattened()).arg(script);
        command.env("PYTHONIOENCODING", "utf-8:backslashreplace");
        if std::env::var_os("PYTHONHASHSEED").is_none() {
            // The order of a set of strings would otherwise change from run to run.
            command.env("PYTHONHASHSEED", "0");
        }
        command
    }
}

fn usual_interpreter() -> String {
    let chosen = std::env::var("TTT_LAB_PYTHON").ok().filter(|name| !name.is_empty());
    chosen.or(OWN_INTERPRETER.get().cloned()).unwrap_or_else(|| {
        // On Windows `python3` is often a stub that only advertises the store.
        let names = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
        names.into_iter().find(|name| which::which(name).is_ok()).unwrap_or(names[0]).to_owned()
    })
}

/// What follows the host's next `ok`.
pub fn python_answer(process: &mut Process, mut deadline: Deadline) -> Result<String, Failure> {
    loop {
        let line = process.receive(&mut deadline)?;
        match line.strip_prefix(ANSWER).map(|rest| rest.split_once(' ').unwrap_or((rest, ""))) {
            Some(("ok", text)) => return Ok(text.to_owned()),
            Some(("error", text)) => return Err(Failure::Crash(text.to_owned())),
            _ => process.note(&line),
        }
    }
}
