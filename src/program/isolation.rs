//! Isolates untrusted code: each process gets a private copy of the program's files, a scratch
//! folder and a clean environment, and may be sandboxed to them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::OnceLock;
use std::{env, io};

use super::assignment::Assignment;
use super::sandbox::{self, Sandbox, Supervisor};
use super::scratch::Scratch;
use super::snapshot::{Snapshot, copy_tree};
use super::toolchains::{find_toolchains, java_options};
use crate::base::error::{Error, Result};

/// The name of the private copy within a process's folder.
const COPY: &str = "agent";
/// The processes and threads that a confined program may have at once.
pub const MAX_TASKS: usize = 256;
/// The most bytes that a confined program may write to its private copy and scratch folder.
pub const MAX_WRITTEN_BYTES: u64 = 256 << 20;
#[cfg(target_os = "linux")]
pub const MAX_WRITTEN_FILES: u64 = 10_000;

/// The environment variables that a program needs to start. The last three are for Windows.
const KEPT_VARIABLES: &str = "PATH LANG LC_ALL LC_CTYPE LD_LIBRARY_PATH PYTHONHOME PYTHONHASHSEED SYSTEMROOT PATHEXT COMSPEC";
/// The variables that are set to the scratch folder.
const SCRATCH_VARIABLES: &str = "HOME TMPDIR TEMP TMP USERPROFILE";
/// Variables that size libraries' thread pools. Each is set to 1, as games already use every core.
const THREAD_VARIABLES: &str = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS \
    BLIS_NUM_THREADS VECLIB_MAXIMUM_THREADS NUMEXPR_NUM_THREADS NUMBA_NUM_THREADS \
    TF_NUM_INTRAOP_THREADS TF_NUM_INTEROP_THREADS RAYON_NUM_THREADS POLARS_MAX_THREADS";

/// What a program may use beyond its private copy.
pub struct Isolation {
    /// The names of extra environment variables to pass to the program.
    pub(super) variables: Vec<String>,
    /// The limit on memory, if the kernel confines the program.
    pub(super) confined_memory: Option<u64>,
    /// The paths that the program may read, besides its private copy and the system's files.
    readable: Vec<PathBuf>,
    /// The program's `PATH`, if it is not ours.
    search_path: Option<OsString>,
}

/// One process's private folders. They are not shared, so no other process can affect its games.
pub struct Workspace {
    sandbox: Option<Sandbox>,
    supervisor: Option<Supervisor>,
    folder: Scratch,
}

impl Isolation {
    /// With a limit on memory the program is confined, and a system that cannot do so is refused.
    pub fn new(variables: Vec<String>, confined_memory: Option<u64>) -> Result<Self> {
        static OBSTACLE: OnceLock<Option<&str>> = OnceLock::new();
        if let Some(why) = confined_memory.and_then(|_| *OBSTACLE.get_or_init(sandbox::unavailable))
        {
            let cause = format!("this system cannot confine other people's code: {why}");
            return Err(Error::input(cause).fix(
                "run it in a container, as the manual's page `teaching.md` shows,\n\
                 or add `:confine=off` if you trust the code with your files",
            ));
        }
        Ok(Self { variables, confined_memory, readable: Vec::new(), search_path: None })
    }

    /// The variables of our environment that are passed to the program.
    pub fn passed_variables(&self) -> impl Iterator<Item = (&str, OsString)> {
        let names = KEPT_VARIABLES.split(' ').chain(self.variables.iter().map(String::as_str));
        names.filter_map(|name| Some((name, env::var_os(name)?)))
    }

    /// Lets the code from `origin` read its `runtime`, and the tools of the assignment that builds it.
    pub(super) fn allow(
        &mut self,
        mut runtime: Vec<PathBuf>,
        origin: &Path,
        built_by: Option<&Assignment>,
    ) {
        self.search_path = built_by.and_then(|it| find_toolchains(it, self, &mut runtime));
        runtime.extend(env::var_os("LD_LIBRARY_PATH").iter().flat_map(env::split_paths));
        // These folders must stay unreadable even if they are on the interpreter's search path.
        let private = [origin.to_owned(), env::temp_dir()].into_iter();
        let private = private.chain(env::current_dir()).chain(env::home_dir());
        let private: Vec<PathBuf> = private.flat_map(|path| path.canonicalize()).collect();
        self.readable = runtime.iter().flat_map(|path| path.canonicalize()).collect();
        self.readable.retain(|path| !private.iter().any(|private| private.starts_with(path)));
    }

    /// Makes a private copy of `files`, and has `command` start in its `working_folder`.
    pub(super) fn prepare(
        &self,
        command: &mut Command,
        files: &Snapshot,
        working_folder: &str,
    ) -> io::Result<Workspace> {
        let folder = Scratch::new()?;
        let [copy, scratch] = [COPY, "scratch"].map(|name| folder.path().join(name));
        copy_tree(files.path(), &copy)?;
        std::fs::create_dir(&scratch)?;
        command.current_dir(copy.join(working_folder)).env_clear();
        command.envs(SCRATCH_VARIABLES.split(' ').map(|name| (name, &scratch)));
        // Without these, Python's `getpass.getuser()` raises an error.
        command.envs([("USER", "agent"), ("LOGNAME", "agent")]);
        command.envs(THREAD_VARIABLES.split(' ').map(|name| (name, "1")));
        command.env("JAVA_TOOL_OPTIONS", java_options(&scratch, self.confined_memory));
        command.envs(self.passed_variables());
        command.envs(self.search_path.iter().map(|folders| ("PATH", folders)));
        let confine = |memory| Sandbox::prepare(command, folder.path(), &self.readable, memory);
        let sandbox = self.confined_memory.map(confine).transpose()?;
        Ok(Workspace { sandbox, supervisor: None, folder })
    }
}

impl Workspace {
    pub fn private_copy(&self) -> PathBuf {
        self.folder.path().join(COPY)
    }

    /// Enforces the limits on the `child` that was started from the prepared command.
    pub fn supervise(&mut self, child: &Child) -> io::Result<()> {
        self.supervisor =
            self.sandbox.take().map(|sandbox| sandbox.supervise(child)).transpose()?;
        Ok(())
    }

    /// A description of the limit that the process was killed for exceeding, if any.
    pub fn breach(&self) -> Option<&str> {
        self.supervisor.as_ref()?.breach()
    }
}
