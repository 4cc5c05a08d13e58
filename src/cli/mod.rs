//! The command line. It turns flags into a request, runs the job, and prints what comes back.

mod flags;
mod manuals;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::base::error::{ErrorKind, Result, Spelling};
use crate::commands::COMMANDS;
use crate::commands::by_name::describe_jobs;
use crate::commands::request::Registered;
use crate::commands::terminal::{output, progress};
use crate::program::keep_watch_if_asked;

/// The registry's commands, and the two that are about the command line itself.
fn commands() -> impl Iterator<Item = &'static Registered> {
    const MANUALS: &[Registered] =
        &[Registered::of::<manuals::Completions>(), Registered::of::<manuals::ManPages>()];
    COMMANDS.iter().chain(MANUALS)
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(run_arguments(&Vec::from_iter(std::env::args_os())))
}

/// Runs the program, whose name is the first of `arguments`, and gives its exit status.
pub fn run_arguments(arguments: &[OsString]) -> u8 {
    keep_watch_if_asked(&first_word(arguments));
    progress::survive_file_limit();
    let Err(error) = run(arguments) else { return 0 };
    let (label, status) = match error.kind() {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::BadInput => ("error: ", 2),
        ErrorKind::Failed | ErrorKind::OutOfMemory => ("error: ", 1),
        ErrorKind::Interrupted => ("", 130),
    };
    output::tell(format!("{label}{}", error.spelled(Spelling::Flag)));
    status
}

fn first_word(arguments: &[OsString]) -> OsString {
    arguments.get(1).cloned().unwrap_or_default()
}

fn run(arguments: &[OsString]) -> Result<()> {
    // This hidden flag serves `python/tools/write_jobs.py`, so the help does not list it.
    if first_word(arguments) == "--describe-jobs" {
        return output::print(describe_jobs());
    }
    // Declaring the flags of every command would take longer than a small job.
    let named = commands().find(|command| first_word(arguments) == command.name);
    let typed = flags::program(named)
        .try_get_matches_from(arguments)
        .unwrap_or_else(|error| flags::with_advice(error, &first_word(arguments)).exit());
    let (name, typed) = typed.subcommand().expect("a command is required");
    let command = commands().find(|command| command.name == name).expect("clap knows no others");
    let terminal = flags::terminal(typed);
    let ended = (command.print)(&|setting| flags::given(typed, setting), &terminal);
    // Even if the pipe was closed, its reader got some rows, so still print the warnings.
    if ended.as_ref().is_err_and(|error| error.kind() == ErrorKind::ClosedPipe) {
        terminal.screen.say_warnings();
    }
    let has_results =
        ended.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Interrupted);
    ended.and(if has_results { terminal.print_deferred("\n") } else { Ok(()) })
}
