//! The command line. It turns flags into a request, runs the job, and prints what comes back.

mod advice;
mod engine;
mod flags;
mod grade;
mod list;
mod manuals;
mod output;
mod picture;
mod play;
mod positions;
mod progress;
mod replay;
mod review;
mod runs;
mod terminal;
mod train;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::ArgMatches;

use self::terminal::{Terminal, print_notes, print_rows};
use crate::by_name::describe_jobs;
use crate::error::{ErrorKind, Result, Spelling};
use crate::jobs;
use crate::program::keep_watch_if_asked;
use crate::request::Request;

/// Each request, and what runs and prints it. `print_rows` serves any job that makes a table.
fn commands() -> Vec<Command> {
    vec![
        command(runs::tournament),
        command(runs::compare),
        command(positions::eval),
        command(positions::analyse),
        command(grade::grade),
        command(grade::audit),
        command(positions::solve),
        command(play::play),
        command(runs::report),
        command(replay::replay),
        command(review::review),
        command(print_rows::<jobs::Dataset>),
        command(runs::experiment),
        command(runs::resume),
        command(runs::merge),
        command(runs::add),
        command(runs::tune),
        command(train::train),
        command(print_notes::<jobs::BuildBook>),
        command(engine::engine),
        command(print_rows::<jobs::Perft>),
        command(print_rows::<jobs::Bench>),
        command(list::list),
        command(manuals::completions),
        command(manuals::man),
    ]
}

type Handler = Box<dyn Fn(&ArgMatches, &Terminal) -> Result<()>>;

struct Command {
    flags: clap::Command,
    run: Handler,
}

fn command<R: Request>(run: fn(R, &Terminal) -> Result<()>) -> Command {
    let run =
        Box::new(move |typed: &ArgMatches, terminal: &Terminal| run(flags::read(typed)?, terminal));
    Command { flags: flags::subcommand::<R>(), run }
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
    // For `python/tools/write_jobs.py`, and so not in the help.
    if first_word(arguments) == "--describe-jobs" {
        return output::print(describe_jobs());
    }
    let (subcommands, handlers): (Vec<_>, Vec<_>) =
        commands().into_iter().map(|command| (command.flags, command.run)).unzip();
    let program = flags::program().subcommands(subcommands);
    let typed = program
        .clone()
        .try_get_matches_from(arguments)
        .unwrap_or_else(|error| advice::with_advice(error, &first_word(arguments)).exit());
    let (name, typed) = typed.subcommand().expect("a command is required");
    let at = program.get_subcommands().position(|known| known.get_name() == name);
    let terminal = Terminal::new(typed, program);
    let ended = handlers[at.expect("clap knows no other commands")](typed, &terminal);
    // The reader has the first rows, and must still hear what is wrong with them.
    if ended.as_ref().is_err_and(|error| error.kind() == ErrorKind::ClosedPipe) {
        terminal.screen.say_warnings();
    }
    let has_results =
        ended.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Interrupted);
    ended.and(if has_results { terminal.say_what_waits("\n") } else { Ok(()) })
}
