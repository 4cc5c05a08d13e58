//! A user's Python file, and the pool of processes that run it for our searches.

use std::sync::{Arc, Mutex, Weak};

use crate::base::error::{Error, Result, quoted};
use crate::base::system::{Stop, lock};
use crate::board::Rules;
use crate::eval::cached::ValueCache;
use crate::program::{
    Assignment, Deadline, Failure, FileVersions, OutputLog, Process, Program, PythonCode,
    interpreter,
};

/// The loaded files. Agents and jobs that name one file share its pool.
static POOLS: Mutex<Vec<Weak<PythonPool>>> = Mutex::new(Vec::new());

/// The script that runs one kind of user's file: an evaluation, or a network.
pub struct HostScript {
    pub source: &'static str,
    /// What messages call the file.
    pub noun: &'static str,
    /// How a spec names such a file.
    pub example: &'static str,
    /// What the file must do, to follow "the file must" in a message.
    pub requirement: &'static str,
    pub loading_ms: u64,
    /// Variables for the process, each of which yields to the user's own.
    pub environment: &'static [(&'static str, &'static str)],
    /// The request that tells the script about the board, and has it load the file.
    pub setup: fn(Rules) -> serde_json::Value,
}

pub struct PythonPool {
    script: &'static HostScript,
    path: String,
    pub code: PythonCode,
    pub program: Program,
    rules: Rules,
    /// The id of the loading process. A fork must reload, as it cannot use its parent's children.
    owner: u32,
    idle: Mutex<Vec<Process>>,
    /// The values that an evaluation's file has given. A network leaves it empty.
    pub(super) cache: ValueCache,
}

impl PythonPool {
    /// Loads the file and starts one process, so that an error in it is reported before any work.
    pub fn load(
        script: &'static HostScript,
        path: &str,
        rules: Rules,
        versions: FileVersions,
    ) -> Result<Arc<Self>> {
        let HostScript { noun, example, requirement, environment, .. } = *script;
        let (assignment, python) = (Assignment::default(), interpreter(None)?);
        let (code, mut program) =
            PythonCode::load(path.as_ref(), &assignment, None, python, &versions).map_err(
                |error| error.or_fix(format!("name the {noun}'s file, as in `{example}`")),
            )?;
        let unset = environment.iter().filter(|(name, _)| std::env::var_os(name).is_none());
        program.variables.extend(unset.map(|&(name, value)| (name, value.to_owned())));
        let owner = std::process::id();
        let mut pools = lock(&POOLS);
        pools.retain(|pool| pool.strong_count() > 0);
        let is_same = |pool: &Arc<Self>| {
            (pool.script.noun, &*pool.path, pool.rules, pool.code.source(), pool.owner)
                == (noun, path, rules, code.source(), owner)
                && pool.code.files.has_same_versions(&code.files)
        };
        if let Some(pool) = pools.iter().filter_map(Weak::upgrade).find(is_same) {
            return Ok(pool);
        }
        let (idle, cache) = Default::default();
        let pool = Self { script, path: path.into(), code, program, rules, owner, idle, cache };
        let pool = Arc::new(pool);
        let started = pool.start(&Stop::default());
        pool.code.files.check()?;
        pool.put_back(started.map_err(|Failure { detail, .. }| {
            Error::input(format!("cannot load the {noun} {}: {detail}", quoted(path)))
                .fix(format!("the file must {requirement}\nTTT_LAB_PYTHON chooses the interpreter"))
        })?);
        pools.push(Arc::downgrade(&pool));
        Ok(pool)
    }

    /// An idle process, or else a new one. It ends when it is dropped, unless it is put back.
    pub fn take(&self, stop: &Stop) -> Result<Process, Failure> {
        let idle = lock(&self.idle).pop();
        let mut process = idle.map_or_else(|| self.start(stop), Ok)?;
        process.set_stop(stop);
        Ok(process)
    }

    pub fn put_back(&self, process: Process) {
        lock(&self.idle).push(process);
    }

    fn start(&self, stop: &Stop) -> Result<Process, Failure> {
        let HostScript { source, loading_ms, setup, .. } = *self.script;
        let mut process = self.program.start(&OutputLog::default(), stop)?;
        let deadline = || Deadline::new(loading_ms, "end to the loading of the file");
        self.code.hand_over(&mut process, &[["ttt_lab_pool", source]], deadline())?;
        process.send(&setup(self.rules).to_string());
        self.code.answer(&mut process, deadline(), true).map(|_| process)
    }
}
