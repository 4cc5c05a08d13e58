//! What compilers and runtimes need in order to work in a clean environment, and confined.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::assignment::{Assignment, is_path};
use super::folders::{file_name, is_python};
use super::isolation::Isolation;
use super::python;
use crate::base::error::Result;

/// The folders beside its `bin` that a compiler or a runtime needs, wherever it is installed.
const TOOLCHAIN_FOLDERS: &str = "bin conf include lib lib64 libexec";

/// Adds the installed programs that the teacher's commands may start to `readable`. Returns our
/// `PATH` with the real Python and Rust before their version managers' launchers, which need the
/// user's home.
pub fn find_toolchains(
    assignment: &Assignment,
    isolation: &Isolation,
    readable: &mut Vec<PathBuf>,
) -> Option<OsString> {
    readable.extend(assignment.words().flat_map(tool_paths));
    let mut folders: Vec<PathBuf> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
    let mut put_before = |launcher: &str, real: &Path| {
        let found = which::which(launcher).unwrap_or_default();
        let at = folders.iter().position(|folder| Some(&**folder) == found.parent());
        if let Some((at, real)) = at.zip(real.parent()).filter(|(at, real)| folders[*at] != *real) {
            folders.insert(at, real.to_owned());
        }
    };
    // A script or a Makefile may start Python, though no command names it.
    let mut words = ["python3".to_owned()];
    if let Ok(runtime) = python::resolve(&mut words, isolation) {
        readable.extend(runtime.paths);
        put_before("python3", words[0].as_ref());
    }
    if assignment.words().any(|word| ["rustc", "cargo"].contains(&word))
        && let Some(sysroot) = rust_sysroot()
    {
        readable.push(sysroot.to_owned());
        put_before("rustc", &sysroot.join("bin/rustc"));
    }
    env::join_paths(folders).ok()
}

/// The paths that the program of a command needs. A Python is replaced by its real executable.
pub fn runtime_of(words: &mut [String], isolation: &Isolation) -> Result<Vec<PathBuf>> {
    match file_name(words[0].as_ref()).starts_with("python") && !is_python(&words[0]) {
        true => Ok(python::resolve(&mut words[..1], isolation)?.paths),
        false => Ok(tool_paths(&words[0])),
    }
}

fn rust_sysroot() -> Option<&'static Path> {
    static SYSROOT: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let mut rustc = Command::new("rustc");
        let output = rustc.args(["--print", "sysroot"]).stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    };
    SYSROOT.get_or_init(ask).as_deref()
}

/// The files that a word of the teacher's command stands for: a program on the `PATH` with its
/// toolchain, or files that it names by their absolute paths, as in `-cp /opt/course.jar:.`.
fn tool_paths(word: &str) -> Vec<PathBuf> {
    if is_path(word) {
        let paths = env::split_paths(word.rsplit('=').next().unwrap_or(word));
        return paths.filter(|path| path.is_absolute() && path.is_file()).collect();
    }
    let Some(program) = which::which(word).ok().and_then(|path| path.canonicalize().ok()) else {
        return Vec::new();
    };
    let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let prefix = prefix.filter(|prefix| env::home_dir().is_none_or(|home| home != *prefix));
    let folders = prefix.iter().flat_map(|top| TOOLCHAIN_FOLDERS.split(' ').map(|it| top.join(it)));
    let mut paths: Vec<PathBuf> = folders.collect();
    paths.push(program);
    paths
}

/// Java sizes its heap and its threads by the machine, which would break the program's limits. It
/// also ignores `HOME` and `TMPDIR`, and before version 18 takes its encoding from the locale.
pub fn java_options(scratch: &Path, memory: Option<u64>) -> String {
    let (scratch, heap) = (scratch.display(), memory.map(|bytes| (bytes >> 20) * 3 / 4));
    let heap = heap.map(|megabytes| format!(" -Xms8m -Xmx{megabytes}m")).unwrap_or_default();
    format!(
        "-XX:ActiveProcessorCount=1 -XX:-UsePerfData -Dfile.encoding=UTF-8 \
         \"-Djava.io.tmpdir={scratch}\" \"-Duser.home={scratch}\"{heap}"
    )
}
