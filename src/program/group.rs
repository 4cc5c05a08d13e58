//! Ends a child and its descendants when ttt-lab exits, or when their [`ProcessGroup`] is dropped.

use std::ffi::OsString;
use std::io;
use std::process::{Child, Command};
use std::sync::{OnceLock, RwLock};

use crate::base::system::unpoisoned;

pub use self::system::{ProcessGroup, keep_watch_if_asked, start_watcher};

/// The command that starts a copy of this program as a cleanup watcher. Unset in a library user's
/// program, which would not understand the watcher's argument.
pub static WATCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// Shared by all who start a process. A forked child holds our open files until it has started its
/// program, and a file that anybody holds open for writing cannot be run.
static FORKING: RwLock<()> = RwLock::new(());

/// Calls `write`, which writes an executable file, while no process is being started.
pub fn without_forks<T>(write: impl FnOnce() -> T) -> T {
    let _exclusive = unpoisoned(FORKING.write());
    write()
}

fn spawn(command: &mut Command) -> io::Result<Child> {
    let _shared = unpoisoned(FORKING.read());
    command.spawn()
}

/// A process group, led by a watcher: a copy of this program that waits on a pipe from us. The
/// system closes the pipe however we end, even by SIGKILL, and the watcher then kills the group.
#[cfg(unix)]
mod system {
    use std::ffi::OsStr;
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::path::PathBuf;
    use std::process::{Child, Command, Stdio};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    use super::{WATCHER, spawn};

    const WATCH: &str = "--watch-outside-agent";

    /// Acts as a group's watcher and never returns, if `task` asks for that. Otherwise sets [`WATCHER`].
    pub fn keep_watch_if_asked(task: &OsStr) {
        if task == WATCH {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            // Name the group by our process id, so that only a group which we lead can be killed.
            let _ = killpg(Pid::this(), Signal::SIGKILL);
            std::process::exit(1);
        }
        // Prefer `/proc/self/exe`, which still works if the executable is replaced during a run.
        let link = Some(PathBuf::from("/proc/self/exe")).filter(|link| link.exists());
        if let Some(path) = link.or_else(|| std::env::current_exe().ok()) {
            let _ = WATCHER.set(vec![path.into()]);
        }
    }

    pub struct ProcessGroup {
        id: Pid,
        watcher: Option<Child>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let Some(watcher) = start_watcher(WATCH) else {
                let child = spawn(command.process_group(0))?;
                let id = Pid::from_raw(child.id() as i32);
                return Ok((child, Self { id, watcher: None }));
            };
            let group = Self { id: Pid::from_raw(watcher.id() as i32), watcher: Some(watcher) };
            Ok((spawn(command.process_group(group.id.as_raw()))?, group))
        }
    }

    /// A copy of this program, out of reach of Ctrl-C, whose one argument is `task`.
    pub fn start_watcher(task: &str) -> Option<Child> {
        let (program, arguments) = WATCHER.get()?.split_first()?;
        let mut command = Command::new(program);
        // Rename only our own executable: Python locates its library from `argv[0]`.
        if arguments.is_empty() {
            command.arg0("ttt-lab");
        }
        command.args(arguments).arg(task).process_group(0);
        spawn(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null())).ok()
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            let _ = killpg(self.id, Signal::SIGKILL);
            if let Some(watcher) = &mut self.watcher {
                let _ = watcher.wait();
            }
        }
    }
}

/// A job object, whose processes the system ends when our handle to it closes.
#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// Keeps Ctrl-C from the child, whose death would otherwise count as a crash.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub fn keep_watch_if_asked(_: &std::ffi::OsStr) {}

    pub fn start_watcher(_: &str) -> Option<Child> {
        None
    }

    pub struct ProcessGroup {
        _job: Option<Job>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let child = super::spawn(command.creation_flags(CREATE_NEW_PROCESS_GROUP))?;
            let mut limits = ExtendedLimitInfo::new();
            limits.limit_kill_on_job_close();
            let job = Job::create_with_limit_info(&limits).ok();
            let job = job.filter(|job| job.assign_process(child.as_raw_handle() as isize).is_ok());
            Ok((child, Self { _job: job }))
        }
    }
}
