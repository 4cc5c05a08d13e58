//! The options that engines share, whichever protocol they speak.

use super::options::{
    BUILD, CONFINE, COPY, DEFAULT_TIMEOUT_MS, ENTRY, ENV, MEMORY, STARTUP, TIMEOUT, Timeouts, WITH,
    read_assignment, read_isolation, read_pairs,
};
use crate::agent::kinds::deepening::{MS, NODES};
use crate::agent::options::{MAX_MS, MAX_NODES, OptionHelp, Options};
use crate::base::error::{Error, Result};
use crate::program::{Assignment, Program, split_command};

const DEFAULT_MOVETIME_MS: u64 = 100;
const MAX_DEPTH: u64 = 1000;

const CMD: OptionHelp =
    OptionHelp::new("cmd", "(PROGRAM ARGS)", "the engine's command, run without a shell");
const DEPTH: OptionHelp = OptionHelp::new(
    "depth",
    "D",
    "sent to an engine as a limit, like `nodes` and `ms`; `ms=100` by default",
);
const SET: OptionHelp = OptionHelp::new("set", "(NAME=VALUE,...)", "the engine's own options");
pub const ENGINE_OPTIONS: &[OptionHelp] =
    &[CMD, DEPTH, NODES, MS, TIMEOUT, STARTUP, SET, ENTRY, WITH, BUILD, CONFINE, COPY, MEMORY, ENV];

/// An engine as its spec describes it.
pub struct Engine {
    pub program: Program,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    pub ms: Option<u64>,
    pub timeouts: Timeouts,
    /// The name and the value of each of its own options.
    pub settings: Vec<[String; 2]>,
}

impl Engine {
    pub fn read(options: &mut Options) -> Result<Self> {
        let words = read_command(options)?;
        let depth = options.count("depth", MAX_DEPTH)?;
        let nodes = options.count("nodes", MAX_NODES)?;
        let ms = match depth.or(nodes) {
            Some(_) => options.count("ms", MAX_MS)?,
            None => Some(options.count_or("ms", DEFAULT_MOVETIME_MS, MAX_MS)?),
        };
        let timeouts = Timeouts::read(options, MAX_MS.min(ms.unwrap_or(0) + DEFAULT_TIMEOUT_MS))?;
        if let Some(ms) = ms.filter(|&ms| ms >= timeouts.move_ms) {
            let cause = format!("an engine that thinks for {ms} ms would always time out");
            return Err(Error::input(cause).fix("make `timeout=` larger than `ms=`"));
        }
        let settings = read_pairs(options, "set", "Hash=64,Threads=1")?;
        let program = read_program(options, words, &settings)?;
        Ok(Self { program, depth, nodes, ms, timeouts, settings })
    }
}

/// The assignment of a class of engines.
pub fn read_engine_assignment(options: &mut Options) -> Result<Assignment> {
    let assignment = Assignment::of_engines(read_command(options)?)?;
    read_assignment(options, assignment)
}

fn read_command(options: &mut Options) -> Result<Vec<String>> {
    let missing = || {
        Error::input("the command is missing")
            .fix("add it as in `:cmd=(./engine --fast)`; a folder before it holds a class")
    };
    split_command(options.text("cmd").ok_or_else(missing)?)
}

fn read_program(options: &mut Options, words: Vec<String>, set: &[[String; 2]]) -> Result<Program> {
    let versions = options.definitions.file_versions();
    let Some(path) = options.main_text() else {
        if let Some(key) = ["entry", "with", "build"].into_iter().find(|key| options.has(key)) {
            return Err(Error::input(format!("`{key}=` needs the folder of the code"))
                .fix("name it first, as in `ugi:submissions:build=(make):cmd=(./engine)`"));
        }
        let pairs: Vec<String> = set.iter().map(|pair| pair.join("=")).collect();
        return Program::of_command(
            words,
            &pairs,
            read_isolation(options, false, false)?,
            versions,
        );
    };
    let assignment = read_engine_assignment(options)?;
    let isolation = read_isolation(options, true, true)?.expect("a copy was asked for");
    Program::of_submission(path.as_ref(), &assignment, isolation, &versions)
}
