//! Chooses the Python interpreter, and finds where it and its packages really are.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock};

use super::clock::Deadline;
use super::isolation::Isolation;
use super::machine::{is_shortage, machine_error};
use super::output_log::OutputLog;
use super::process::{Process, split_command};
use crate::base::error::{Error, Result, quoted};
use crate::base::system::{Stop, lock};

/// Prints the user base, the executable and the other paths of a [`Runtime`]. It lists single
/// folders, as a prefix may hold private files.
const DESCRIBE: &str = "import sys
sys.path[:] = filter(None, sys.path)
import json, os, site
parts = 'bin lib lib64 include share pyvenv.cfg'.split()
own = [os.path.join(top, part) for top in (sys.prefix, sys.base_prefix) for part in parts]
print('ttt-lab', json.dumps([site.getuserbase(), sys.executable, *sys.path, *own]))";
const DESCRIBE_MS: u64 = 30_000;

/// The path of the Python interpreter that hosts ttt-lab, when run as the Python package.
pub static OWN_INTERPRETER: OnceLock<String> = OnceLock::new();

pub struct Runtime {
    /// Where `pip install --user` puts packages, for a Python that does not get the user's home.
    pub user_base: String,
    /// The files and folders that the interpreter must be able to read.
    pub paths: Vec<PathBuf>,
}

/// The words that run Python: `command`, else `TTT_LAB_PYTHON`, the hosting one or the system's.
pub fn interpreter(command: Option<&str>) -> Result<Vec<String>> {
    static OF_SYSTEM: OnceLock<&str> = OnceLock::new();
    if let Some(command) = command {
        return split_command(command);
    }
    let chosen = std::env::var("TTT_LAB_PYTHON").ok().filter(|name| !name.is_empty());
    let find = || system_interpreter(cfg!(windows), |name| which::which(name).ok(), runs);
    let of_system = || (*OF_SYSTEM.get_or_init(find)).to_owned();
    Ok(vec![chosen.or(OWN_INTERPRETER.get().cloned()).unwrap_or_else(of_system)])
}

/// Makes an interpreter's `words` work from any folder and in a clean environment.
pub fn resolve(words: &mut [String], isolation: &Isolation) -> Result<Runtime> {
    let mut described = describe(words, isolation)?;
    // Bypass a launcher such as pyenv, whose choice depends on the folder and the environment.
    words[0] = match which::which(&words[0]) {
        Ok(program) if words.len() > 1 => {
            std::path::absolute(program).unwrap_or_default().display().to_string()
        }
        _ => described[1].clone(),
    };
    let user_base = described.remove(0);
    Ok(Runtime { user_base, paths: described.iter().chain(&words[..1]).map(Into::into).collect() })
}

/// Runs [`DESCRIBE`]. The answer is cached for all agents that use the interpreter.
fn describe(words: &[String], isolation: &Isolation) -> Result<Vec<String>> {
    static KNOWN: Mutex<Vec<(String, Vec<String>)>> = Mutex::new(Vec::new());

    let search_path = isolation.passed_variables().find(|(name, _)| *name == "PYTHONPATH");
    let search_path = search_path.map(|(_, value)| value).unwrap_or_default();
    let key = format!("{:?}", (words, which::which(&words[0]).ok(), &search_path));
    let mut known = lock(&KNOWN);
    if let Some((_, described)) = known.iter().find(|(own, _)| *own == key) {
        return Ok(described.clone());
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).args(["-c", DESCRIBE]).env("PYTHONPATH", search_path);
    let cause = |why: String| format!("cannot start {}: {why}", quoted(&words[0]));
    let refusal = |why| Error::input(cause(why)).fix("`:python=PATH` chooses the interpreter");
    let mut process = match Process::start(command, None, &OutputLog::default(), &Stop::default()) {
        Err(error) if is_shortage(&error) => return Err(machine_error(cause(error.to_string()))),
        started => started.map_err(|error| refusal(error.to_string()))?,
    };
    let mut deadline = Deadline::new(DESCRIBE_MS, "answer from Python");
    loop {
        let line = process.receive(&mut deadline).map_err(|failure| refusal(failure.detail))?;
        let list = line.strip_prefix("ttt-lab ").unwrap_or_default();
        if let Ok(described @ [_, _, ..]) = serde_json::from_str::<Vec<String>>(list).as_deref() {
            known.push((key, described.to_vec()));
            return Ok(described.to_vec());
        }
    }
}

/// Windows comes with a `python.exe` that only advertises the Store. The Store's real Python has
/// the same path, so only running it tells them apart.
fn system_interpreter(
    is_windows: bool,
    locate: impl Fn(&str) -> Option<PathBuf>,
    runs: impl Fn(&Path) -> bool,
) -> &'static str {
    let names = if is_windows { ["python", "py"] } else { ["python3", "python"] };
    let works = |name: &&str| locate(name).is_some_and(|path| !is_windows || runs(&path));
    names.into_iter().find(works).unwrap_or(names[0])
}

fn runs(interpreter: &Path) -> bool {
    let output = Command::new(interpreter).args(["-c", "pass"]).stdin(Stdio::null()).output();
    output.is_ok_and(|output| output.status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_the_stores_stub_yields_to_a_python_that_runs() {
        let locate = |name: &str| Some(PathBuf::from(format!("{name}.exe")));
        assert_eq!(system_interpreter(true, locate, |path| path.ends_with("py.exe")), "py");
        assert_eq!(system_interpreter(true, locate, |_| true), "python");
        assert_eq!(system_interpreter(false, locate, |_| false), "python3");
    }
}
