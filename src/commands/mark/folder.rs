//! The folder of a marking. Each job's result is appended to a log as it ends, so that a stop at
//! any moment can be resumed; the tables and the handouts are made from that log.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::checks::JobResult;
use super::class::Examinee;
use super::rubric::{EXCLUDED, MARKS, Rubric};
use crate::agent::AgentSpec;
use crate::base::error::{Error, Result};
use crate::base::system::lock;
use crate::base::text::shell_word;
use crate::commands::experiment::{COPY, ExperimentManifest, ExperimentSetup, PlannedJob, claim};
use crate::store::{Destination, Folder, HANDOUTS, MANIFEST, MARK_COMMAND};

const LOG: &str = "checks.jsonl";
pub const GRADESCOPE: &str = "results.json";

/// The part of a manifest that says who is marked.
#[derive(Serialize, Deserialize)]
pub struct MarkedClass {
    /// The working directory, from which the specs' relative paths lead.
    directory: String,
    agents: Vec<StoredSpec>,
    pub entrants: Vec<MarkedEntrant>,
}

#[derive(Serialize, Deserialize)]
struct StoredSpec {
    /// `None` for an agent that is an object in the program that asked for the marks.
    spec: Option<String>,
    name: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct MarkedEntrant {
    pub name: String,
    pub version: String,
    pub left_out: Option<LeftOut>,
}

#[derive(Serialize, Deserialize)]
pub struct LeftOut {
    pub reason: String,
    pub detail: String,
    pub traceback: String,
}

pub struct MarkFolder {
    pub rubric: Rubric,
    pub folder: Folder,
    pub manifest: ExperimentManifest,
    /// A slot for each job of each entrant, so that no order depends on which thread ended first.
    pub results: Mutex<Vec<Option<JobResult>>>,
}

impl MarkFolder {
    pub fn start(
        rubric: Rubric,
        setup: ExperimentSetup,
        jobs: &[PlannedJob],
        specs: &[AgentSpec],
        examinees: &[Examinee],
        destination: &Destination,
    ) -> Result<Self> {
        let mut files = vec![format!("{MARKS}.csv"), format!("{EXCLUDED}.csv")];
        files.extend(rubric.file.studies.iter().map(|study| study.file_name()));
        files.extend([LOG, HANDOUTS].map(String::from));
        files.extend((examinees.len() == 1).then(|| GRADESCOPE.to_owned()));
        let store = |spec: &AgentSpec| StoredSpec {
            spec: spec.stored_text().map(str::to_owned),
            name: spec.has_own_name().then(|| spec.name().to_owned()),
        };
        let class = MarkedClass {
            directory: std::env::current_dir().unwrap_or_default().display().to_string(),
            agents: specs.iter().map(store).collect(),
            entrants: examinees.iter().map(MarkedEntrant::of).collect(),
        };
        let (folder, manifest) =
            claim(&rubric.file, setup, jobs, destination, MARK_COMMAND, files, Some(class))?;
        let mut started = Self { rubric, folder, manifest, results: Mutex::default() };
        started.set_results(Vec::new());
        Ok(started)
    }

    /// Reads a marking's folder and its copy of the rubric. Nothing is written.
    pub fn open(folder: Folder) -> Result<Self> {
        let manifest: ExperimentManifest = folder.manifest()?;
        if manifest.class.is_none() {
            let cause = format!("{} has no `[class]`", folder.file(MANIFEST).display());
            return Err(Error::input(cause).fix("put back the manifest that the run wrote"));
        }
        manifest.check_copy(&folder)?;
        let rubric = Rubric::read(&folder.file(COPY))?;
        // A line that a crash cut short is dropped, and its job is run again.
        let log = fs::read(folder.file(LOG)).unwrap_or_default();
        let lines = log.split(|&byte| byte == b'\n');
        let mut opened = Self { rubric, folder, manifest, results: Mutex::default() };
        opened.set_results(lines.map(|line| serde_json::from_slice(line).ok()).collect());
        Ok(opened)
    }

    pub fn class(&self) -> &MarkedClass {
        self.manifest.class.as_ref().expect("a marking has a class")
    }

    fn slot(&self, entrant: usize, job: usize) -> usize {
        entrant * self.rubric.conditions.len() + job
    }

    /// Keeps, of the `results`, the first for each job of each entrant's present version.
    fn set_results(&mut self, results: Vec<Option<JobResult>>) {
        let (entrants, mut slots) = (&self.class().entrants, Vec::new());
        slots.resize_with(self.slot(entrants.len(), 0), || None);
        for result in results.into_iter().flatten() {
            let is_own = |own: &MarkedEntrant| {
                own.left_out.is_none() && own.name == result.agent && own.version == result.version
            };
            if let Some(entrant) = entrants.iter().position(is_own)
                && result.job < self.rubric.conditions.len()
            {
                slots[self.slot(entrant, result.job)].get_or_insert(result);
            }
        }
        self.results = Mutex::new(slots);
    }

    pub fn holds(&self, entrant: usize, job: usize) -> bool {
        lock(&self.results)[self.slot(entrant, job)].is_some()
    }

    /// Drops the results of one entrant. The log has them until it is rewritten.
    pub fn forget(&self, entrant: usize) {
        lock(&self.results)[self.slot(entrant, 0)..self.slot(entrant + 1, 0)].fill_with(|| None);
    }

    /// The number of jobs that the entrants still lack.
    pub fn jobs_left(&self) -> u64 {
        let entered = self.class().entrants.iter().filter(|own| own.left_out.is_none()).count();
        (self.slot(entered, 0) - lock(&self.results).iter().flatten().count()) as u64
    }

    /// The specs that the marking began with.
    pub fn specs(&self) -> Result<Vec<AgentSpec>> {
        let restore = |StoredSpec { spec, name }: &StoredSpec| {
            let Some(spec) = spec else {
                let cause = "an agent of this marking is an object in the program that began it";
                return Err(Error::input(cause).fix("mark the agents again from that program"));
            };
            let spec: AgentSpec = spec.parse()?;
            Ok(name.iter().fold(spec, |spec, name| spec.named(name)))
        };
        self.class().agents.iter().map(restore).collect()
    }

    /// The advice for when the entrants are not found as they were.
    pub fn where_it_began(&self) -> String {
        let directory = &self.class().directory;
        format!("the marking began in {directory}, and its agents' paths start there")
    }

    /// Goes on with the entrants as they are now, and returns the names of those that have changed.
    /// Their results so far are dropped, so that no mark mixes two versions.
    pub fn renew(&mut self, examinees: &[Examinee]) -> Result<Vec<String>> {
        let (now, mut changed): (Vec<_>, Vec<_>) =
            (examinees.iter().map(MarkedEntrant::of).collect(), Vec::new());
        for old in &self.class().entrants {
            let new = now.iter().find(|new| new.name == old.name).ok_or_else(|| {
                Error::input(format!("{} is no longer among the agents", old.name))
                    .fix(format!("put it back; {}", self.where_it_began()))
            })?;
            changed.extend((new.version != old.version).then(|| old.name.clone()));
        }
        self.manifest.class.as_mut().expect("a marking has a class").entrants = now;
        self.manifest.complete = false;
        self.save_manifest()?;
        let results = std::mem::take(&mut *lock(&self.results));
        self.set_results(results);
        self.rewrite_log().map(|()| changed)
    }

    pub fn add(&self, entrant: usize, result: JobResult) -> Result<()> {
        let (mut results, path) = (lock(&self.results), self.folder.file(LOG));
        self.folder.check_lock(LOG)?;
        let log = OpenOptions::new().create(true).append(true).open(&path);
        log.and_then(|mut log| log.write_all(&line(&result)))
            .map_err(|error| Error::writing(&path, error))?;
        let slot = self.slot(entrant, result.job);
        results[slot] = Some(result);
        self.folder.note_result()
    }

    /// Writes the log afresh, in the order of the marks.
    pub fn rewrite_log(&self) -> Result<()> {
        let lines: Vec<_> = lock(&self.results).iter().flatten().map(line).collect();
        self.folder.replace(LOG, &lines.concat())
    }

    pub fn save_manifest(&self) -> Result<()> {
        self.folder.replace(MANIFEST, self.manifest.to_toml().as_bytes())
    }
}

fn line(result: &JobResult) -> Vec<u8> {
    let json = serde_json::to_vec(result).expect("a result holds only what JSON can");
    [json, b"\n".to_vec()].concat()
}

impl MarkedClass {
    /// The agents as words for a shell.
    pub fn typed_agents(&self) -> String {
        let word = |own: &StoredSpec| shell_word(own.spec.as_deref().unwrap_or("YOUR_AGENT"));
        self.agents.iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

impl MarkedEntrant {
    fn of(examinee: &Examinee) -> Self {
        let left_out = examinee.exclusion().map(|out| LeftOut {
            reason: out.reason().to_owned(),
            detail: out.detail().to_owned(),
            traceback: out.traceback.clone(),
        });
        Self { name: examinee.name.clone(), version: examinee.version(), left_out }
    }
}
