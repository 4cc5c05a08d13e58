//! `manifest.toml`: every setting that decides a run's results, with the defaults filled in.
//!
//! The manifest omits the threads, the folder and the time, so that a repeated run gives the same
//! bytes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::agent_entry::AgentEntry;
use super::checksum::Checksum;
use super::folder::Folder;
use super::header::{ManifestHeader, damaged, parse};
use super::logs::LOGS;
use crate::agent::{Entrant, Exclusion, MAX_AGENTS, Roster, plays_randomly};
use crate::arena::{Contest, Role, RunSettings, Schedule};
use crate::base::error::{Error, Result};
use crate::base::system::Context;
use crate::board::Rules;
use crate::eval::{DEFAULT_EVALUATION, Definitions};

/// The key in `checksums` that stands for the manifest's own settings.
const SETTINGS: &str = "settings";

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub header: ManifestHeader,
    /// The CRC-32 of each log, up to the end of game `games_played`.
    checksums: BTreeMap<String, String>,
    #[serde(flatten)]
    pub settings: RunSettings,
    pub games_played: u64,
    pub complete: bool,
    /// The formula of each evaluation that the user named, and of `standard`.
    evals: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    classes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    constant_evaluations: Vec<String>,
    pub agents: Vec<AgentEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    excluded: Vec<Excluded>,
    /// Whether the settings in the file disagree with their checksum.
    #[serde(skip)]
    pub was_edited: bool,
}

/// A wrapper, since serde's traits on [`Exclusion`] itself would be part of the public API.
#[derive(Clone, Serialize, Deserialize)]
struct Excluded(#[serde(with = "StoredExclusion")] Exclusion);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Exclusion")]
struct StoredExclusion {
    agent: String,
    reason: String,
    detail: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    traceback: String,
}

impl Manifest {
    pub fn new(command: &str, contest: &Contest) -> Self {
        let settings = contest.schedule.settings.clone();
        let agents = contest.entrants.iter().zip(&contest.schedule.roles);
        Self {
            header: ManifestHeader::new(command),
            checksums: BTreeMap::new(),
            evals: formulas(&contest.definitions, settings.rules).collect(),
            settings,
            games_played: 0,
            complete: false,
            classes: contest.schedule.classes.clone(),
            constant_evaluations: contest.schedule.constant_evaluations.clone(),
            agents: agents.map(|(entrant, role)| AgentEntry::of(entrant, *role)).collect(),
            excluded: contest.schedule.excluded.iter().cloned().map(Excluded).collect(),
            was_edited: false,
        }
    }

    /// Enters latecomers. A latecomer with the name of an excluded agent replaces that agent.
    pub fn enter(&mut self, late: &Roster, definitions: &Definitions) {
        let entries = late.entrants.iter().map(|entrant| AgentEntry::of(entrant, Role::Latecomer));
        self.agents.extend(entries);
        if self.classes.is_empty() {
            self.classes.clone_from(&late.classes);
        }
        self.excluded.retain(|Excluded(earlier)| !late.has(earlier.agent()));
        self.excluded.extend(late.excluded.iter().cloned().map(Excluded));
        for (name, formula) in formulas(definitions, self.settings.rules) {
            self.evals.entry(name).or_insert(formula);
        }
    }

    /// Whether the run has submitted code, whose authors get feedback in the report.
    pub fn has_submissions(&self) -> bool {
        let mut specs = self.agents.iter().flat_map(AgentEntry::agent);
        !self.excluded.is_empty() || specs.any(|spec| spec.submission_path().is_some())
    }

    pub fn read(text: &str) -> Result<Self> {
        if ManifestHeader::read::<ManifestHeader>(text)?.is_experiment() {
            return Err(Error::input("this is an experiment, which keeps no games")
                .fix("name the folder of a tournament or a comparison"));
        }
        // Parse the settings alone first, because `serde(flatten)` loses an error's line number.
        parse::<RunSettings>(text)?;
        let mut manifest: Self = parse(text)?;
        if let Some(noted) = manifest.checksums.remove(SETTINGS) {
            manifest.was_edited = noted != settings_checksum(parse(text)?);
        }
        Ok(manifest)
    }

    /// The schedule that the run was played to.
    pub fn schedule(&self) -> Result<Schedule> {
        let (agents, groups, games) =
            (self.agents.len(), self.settings.levels.len().max(1), self.settings.games);
        if !(2 * groups..=MAX_AGENTS).contains(&agents) || !agents.is_multiple_of(groups) {
            return Err(damaged("some of the `agents` are missing, or there are too many"));
        }
        if games == 0 || games.checked_mul((agents * agents) as u64).is_none() {
            return Err(damaged("`games` is out of range"));
        }
        let (names, roles): (_, Vec<Role>) =
            self.agents.iter().map(|agent| (agent.name.clone(), agent.role)).unzip();
        let on_time = roles.iter().take_while(|role| **role != Role::Latecomer).count();
        let is_comparison = !self.settings.levels.is_empty();
        if roles[0] != Role::Agent
            || on_time < 2
            || is_comparison && roles.iter().any(|role| *role != Role::Agent)
        {
            return Err(damaged("no run has `agents` in these roles"));
        }
        let specs = self.agents.iter().map(|agent| agent.spec.as_deref());
        Ok(Schedule {
            excluded: self.excluded.iter().map(|Excluded(left_out)| left_out.clone()).collect(),
            classes: self.classes.clone(),
            constant_evaluations: self.constant_evaluations.clone(),
            plays_randomly: specs.map(plays_randomly).collect(),
            is_first_revision: self.header.is_first_revision(),
            shares_randomness: self.header.shares_randomness(),
            ..Schedule::new(self.settings.clone(), names, roles)
        })
    }

    /// The evaluations that the user named, each with its formula.
    pub fn definitions(&self) -> impl Iterator<Item = (&String, &String)> {
        self.evals.iter().filter(|(name, _)| *name != DEFAULT_EVALUATION)
    }

    /// [`definitions`](Self::definitions), ready for formulas to use.
    pub fn names(&self) -> Result<Definitions> {
        let mut names = Definitions::default();
        self.definitions().try_for_each(|(name, formula)| names.define(name, formula))?;
        Ok(names)
    }

    /// Loads the agents for the games after the first `played`. `ready` are the run's last agents,
    /// if they are loaded already. Only the agents with games left need their files.
    pub fn contest(&self, played: u64, ready: Vec<Entrant>, context: &Context) -> Result<Contest> {
        self.header.check_revision()?;
        self.settings.check(self.agents.len())?;
        let (schedule, definitions) = (Arc::new(self.schedule()?), self.names()?);
        let left = schedule.after(played).pairings.into_flattened();
        let stored = self.agents[..self.agents.len() - ready.len()].iter().enumerate();
        let stored = stored.map(|(agent, entry)| match left.contains(&agent) {
            true => entry.entrant(self.settings.rules, &definitions),
            false => Entrant::retired(&entry.name, self.settings.rules),
        });
        let entrants = stored.chain(ready.into_iter().map(Ok)).collect::<Result<_>>()?;
        Contest { schedule, entrants, definitions }.fitting(context)
    }

    /// Records how far the run has come. `logs` are in the order of [`LOGS`].
    pub fn note_progress(&mut self, games_played: u64, complete: bool, logs: [Checksum; 3]) {
        (self.games_played, self.complete) = (games_played, complete);
        let written = LOGS.into_iter().zip(logs).filter(|(_, checksum)| checksum.bytes > 0);
        self.checksums =
            written.map(|(name, checksum)| (name.to_owned(), checksum.text())).collect();
    }

    /// Notes the checksum of a file other than a log, until the next [`Self::note_progress`].
    pub fn note_checksum(&mut self, file: &str, checksum: String) {
        self.checksums.insert(file.to_owned(), checksum);
    }

    pub fn checksum_of(&self, file: &str) -> Option<&String> {
        self.checksums.get(file)
    }

    /// Whether `checksum`, of the first `games` games in `log`, matches the manifest. Always true
    /// if the manifest counts another number of games.
    #[inline]
    pub fn agrees_with(&self, games: u64, log: &str, checksum: Checksum) -> bool {
        games != self.games_played
            || self.checksums.get(log).is_none_or(|noted| *noted == checksum.text())
    }

    /// Whether the logs in `folder` have the checksums that this manifest records.
    pub fn matches_logs(&self, folder: &Folder) -> bool {
        let found = |log: &str| Checksum::of_file(&folder.file(log)).ok().map(Checksum::text);
        LOGS.into_iter().all(|log| found(log).as_ref() == self.checksums.get(log))
    }

    /// The manifest of the whole run that this is a shard of, before its first game.
    pub fn whole(&self) -> Self {
        let mut whole = self.clone();
        whole.settings.shard = None;
        whole.note_progress(0, false, Default::default());
        whole
    }

    /// The first setting in which the two runs differ.
    pub fn first_difference(&self, other: &Self) -> Option<String> {
        let [ours, theirs] = [self, other].map(|manifest| manifest.whole().to_table());
        // Python's errors may quote paths, which differ between machines.
        let may_differ = |key: &str| ["program_version", "excluded"].contains(&key);
        let mut keys = ours.keys().chain(theirs.keys()).filter(|key| !may_differ(key));
        keys.find(|key| ours.get(*key) != theirs.get(*key)).cloned()
    }

    pub fn to_toml(&self) -> String {
        let mut sealed = self.clone();
        if !self.header.is_first_revision() {
            sealed.checksums.insert(SETTINGS.to_owned(), settings_checksum(self.to_table()));
        }
        sealed.to_text()
    }

    fn to_text(&self) -> String {
        // The pretty form puts each opening on its own line, since our reader limits a line's
        // length.
        toml::to_string_pretty(self).expect("a manifest holds only what TOML can")
    }

    /// The keys as a reader finds them.
    fn to_table(&self) -> toml::Table {
        parse(&self.to_text()).expect("what we write is TOML")
    }
}

/// The evaluations that the user named, and `standard`, each with its formula.
fn formulas(definitions: &Definitions, rules: Rules) -> impl Iterator<Item = (String, String)> {
    let names = definitions.iter().map(|(name, _)| name).chain([DEFAULT_EVALUATION]);
    names.filter_map(move |name| Some((name.to_owned(), definitions.formula(name, rules)?)))
}

/// The checksum of the settings. It covers the parsed keys that the file has, so that neither its
/// layout nor the keys of a later version change it.
fn settings_checksum(mut manifest: toml::Table) -> String {
    let others = ["checksums", "games_played", "complete", "program_version", "engine_revision"];
    manifest.retain(|key, _| !others.contains(&key));
    let mut settings = serde_json::json!(manifest);
    settings.sort_all_objects();
    Checksum::of(settings.to_string().as_bytes()).text()
}
