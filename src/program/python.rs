//! Starts Python on a script of ours, which runs a user's code through `ttt_lab_host.py`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::command::split_command;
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
const MODULES: [[&str; 2]; 5] = [
    ["ttt_lab_files", include_str!("ttt_lab_files.py")],
    ["ttt_lab_imports", include_str!("ttt_lab_imports.py")],
    ["ttt_lab_paths", include_str!("ttt_lab_paths.py")],
    ["ttt_lab_seeds", include_str!("ttt_lab_seeds.py")],
    ["ttt_lab_host", include_str!("ttt_lab_host.py")],
];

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
    static OF_SYSTEM: OnceLock<&str> = OnceLock::new();
    let chosen = std::env::var("TTT_LAB_PYTHON").ok().filter(|name| !name.is_empty());
    chosen.or(OWN_INTERPRETER.get().cloned()).unwrap_or_else(|| {
        let find = || system_interpreter(cfg!(windows), |name| which::which(name).ok(), runs);
        (*OF_SYSTEM.get_or_init(find)).to_owned()
    })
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
