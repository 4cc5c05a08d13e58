//! The options common to outside programs: time limits, settings, the assignment and isolation.

use crate::agent::options::{MAX_MS, OptionHelp, Options};
use crate::base::error::{Error, Result, quoted};
use crate::base::text::{parse_size, size_text};
use crate::program::{Assignment, Deadline, Isolation};

pub const DEFAULT_TIMEOUT_MS: u64 = 10_000;
const DEFAULT_STARTUP_MS: u64 = 30_000;
const DEFAULT_MEMORY: u64 = 2 << 30;
const MEMORY_RANGE: std::ops::RangeInclusive<u64> = 16 << 20..=1024 << 30;

pub const TIMEOUT: OptionHelp = OptionHelp::new(
    "timeout",
    "MS",
    "an outside program's time for a move, or it forfeits; 10000 by default",
);
pub const STARTUP: OptionHelp = OptionHelp::new(
    "startup",
    "MS",
    "its time to start, or to get ready for a game; 30000 by default, in a class 10000",
);
pub const CONFINE: OptionHelp = OptionHelp::new(
    "confine",
    "on|off",
    "shut an outside program off from your files and the network; on in a class",
);
pub const COPY: OptionHelp = OptionHelp::new(
    "copy",
    "on|off",
    "run it in a private copy, with a clean environment; on in a class, or if confined",
);
pub const MEMORY: OptionHelp =
    OptionHelp::new("memory", "SIZE", "the most that a confined program may take; 2G by default");
pub const ENV: OptionHelp = OptionHelp::new(
    "env",
    "(NAME,...)",
    "variables of yours that it gets in its clean environment",
);

pub const ENTRY: OptionHelp = OptionHelp::new(
    "entry",
    "NAME.py",
    "the file to load from each submission; `main.py` by default",
);
pub const WITH: OptionHelp =
    OptionHelp::new("with", "FOLDER", "files of yours, laid over a copy of each submission");
pub const BUILD: OptionHelp = OptionHelp::new(
    "build",
    "(COMMAND)",
    "run once by the shell in that copy, as `(javac *.java)`",
);

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub move_ms: u64,
    pub startup_ms: u64,
}

impl Timeouts {
    pub fn read(options: &mut Options, default_move_ms: u64) -> Result<Self> {
        Ok(Self {
            move_ms: options.count_or("timeout", default_move_ms, MAX_MS)?,
            startup_ms: options.count_or("startup", DEFAULT_STARTUP_MS, MAX_MS)?,
        })
    }

    pub fn for_move(self) -> Deadline {
        Deadline::new(self.move_ms, "move")
    }

    pub fn for_startup(self, awaited: &'static str) -> Deadline {
        Deadline::new(self.startup_ms, awaited)
    }
}

/// Reads the `NAME=VALUE` pairs of option `key`, which have commas between them as in `example`.
pub fn read_pairs(options: &mut Options, key: &str, example: &str) -> Result<Vec<[String; 2]>> {
    let parse = |pair: &str| match pair.split_once('=') {
        Some((name, value)) => Ok([name.trim().to_owned(), value.trim().to_owned()]),
        None => Err(Error::input(format!("bad setting {}", quoted(pair)))
            .fix(format!("write them as in `{key}=({example})`"))),
    };
    options.text(key).into_iter().flat_map(|pairs| pairs.split(',')).map(parse).collect()
}

/// Adds the options that say how each submission is found, built and called to `assignment`.
pub fn read_assignment(options: &mut Options, mut assignment: Assignment) -> Result<Assignment> {
    if let Some(file) = options.text("adapter") {
        assignment.read_adapter(file.as_ref(), &options.definitions.file_versions())?;
    }
    options.text("entry").map_or(Ok(()), |name| assignment.set_entry(name))?;
    options.text("with").map_or(Ok(()), |folder| assignment.read_overlay(folder.as_ref()))?;
    options.text("build").map_or(Ok(()), |line| assignment.set_build(line))?;
    Ok(assignment)
}

/// Reads the isolation options; `None` if the program runs in place, with the user's rights.
pub fn read_isolation(
    options: &mut Options,
    is_confined_by_default: bool,
    needs_copy: bool,
) -> Result<Option<Isolation>> {
    let is_confined =
        (is_confined_by_default || options.has("confine")) && options.switch("confine")?;
    let is_copied = (is_confined || needs_copy || options.has("copy")) && options.switch("copy")?;
    let size = |text: &str| parse_size(text).filter(|bytes| MEMORY_RANGE.contains(bytes));
    let memory = options.word("memory", "a size from 16M to 1024G, such as 512M", size)?;
    let names = options.text("env").into_iter().flat_map(|names| names.split(','));
    let variables: Vec<String> = names.map(|name| name.trim().to_owned()).collect();
    if let Some(bad) = variables.iter().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
        return Err(Error::input(format!("{} is not the name of a variable", quoted(bad)))
            .fix("set the variables in your shell, and name them as in `env=(LEVEL,VERBOSE)`"));
    }
    let refuse = |cause: &str, fix: &str| Err(Error::input(cause).fix(fix));
    if is_confined && !is_copied {
        let fix = "leave out `copy=off`, or add `confine=off`";
        return refuse("a confined program always runs in a copy", fix);
    }
    if needs_copy && !is_copied {
        let cause = "code that is built, overlaid or not Python always runs in a copy";
        return refuse(cause, "leave out `copy=off`");
    }
    if memory.is_some() && !is_confined {
        let fix = "leave it out, or give `confine=on`";
        return refuse("`memory=` limits only a confined program", fix);
    }
    let memory = is_confined.then(|| memory.unwrap_or(DEFAULT_MEMORY));
    memory.inspect(|&bytes| options.record("memory", size_text(bytes)));
    is_copied.then(|| Isolation::new(variables, memory)).transpose()
}
