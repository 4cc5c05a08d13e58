//! The entrants of a marking, each loaded once for each board of the rubric.

use std::path::Path;

use super::adapter::fault_in_loading;
use crate::agent::outside::Rejection;
use crate::agent::{
    AgentLoader, AgentSpec, Entrant, Exclusion, Roster, check_tables, warn_of_setups,
};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::system::Context;
use crate::board::Rules;
use crate::commands::experiment::PlannedJob;
use crate::eval::{Definitions, PolicyNetwork};
use crate::program::FailureKind::Crash;
use crate::store::Checksum;

/// An entrant of a marking, whether or not it can be run.
pub struct Examinee {
    pub name: String,
    /// The spec that names the entrant, or its class.
    pub spec: AgentSpec,
    definitions: Definitions,
    /// The entrant under each of the rubric's rules, or why it does not load there.
    loaded: Vec<(Rules, Result<Entrant, Exclusion>)>,
}

impl Examinee {
    /// Loads the agents in the order of `specs`, with a class's members in the order of their names.
    pub fn load(specs: &[AgentSpec], jobs: &[PlannedJob], context: &Context) -> Result<Vec<Self>> {
        let (mut all, mut boards) = (Vec::<Self>::new(), Vec::new());
        let mut definitions = Definitions::default();
        definitions.keep_file_versions();
        for formula in specs.iter().filter_map(AgentSpec::evaluation_text) {
            definitions.keep_tables(&formula, |file| file.into())?;
        }
        for rules in jobs.iter().map(|job| job.rules) {
            if boards.contains(&rules) {
                continue;
            }
            // The warnings about the class are the same for every board.
            let context = &if boards.is_empty() { context.clone() } else { context.inner() };
            boards.push(rules);
            let loader = AgentLoader { rules, definitions: &definitions, context };
            for new in Self::load_for_board(specs, loader).map_err(|error| error.about("agents"))? {
                match all.iter_mut().find(|known| known.name == new.name) {
                    Some(known) => known.loaded.extend(new.loaded),
                    None => all.push(new),
                }
            }
        }
        if all.is_empty() || all.iter().any(|examinee| examinee.loaded.len() < boards.len()) {
            let cause = if all.is_empty() { "no agent is given" } else { "the class has changed" };
            return Err(Error::input(cause).about("agents"));
        }
        if let Some(error) = fault_in_loading(&all) {
            return Err(error.about("agents"));
        }
        Ok(all)
    }

    fn load_for_board(specs: &[AgentSpec], loader: AgentLoader) -> Result<Vec<Self>> {
        let (mut applicants, mut trials) = (Vec::new(), Vec::new());
        let (mut bad_file, mut any_file_loads) = (None, false);
        for spec in specs {
            let held = loader.hold_submissions(spec);
            any_file_loads |= held.is_ok() && without_file(spec).is_some();
            let held = held.or_else(|error| {
                // If the agent loads without its file, the options are sound and the file is not.
                let other = without_file(spec).filter(|_| error.kind() == ErrorKind::BadInput);
                let held = other.and_then(|other| loader.hold_submissions(&other).ok());
                let mut held = held.ok_or_else(|| error.clone())?;
                bad_file.get_or_insert(error.clone());
                held[0].trial = Err(Rejection::new(Crash, error));
                Ok(held)
            })?;
            trials.extend(held.iter().map(|it| (spec, it.trial.is_ok())));
            applicants.extend(held);
        }
        // If nobody's file loads, Python or one of its packages may be missing.
        bad_file.filter(|_| !any_file_loads).map_or(Ok(()), Err)?;
        let Roster { entrants, excluded, .. } =
            Roster::of_any_size(applicants, &[], loader.context);
        check_tables(&entrants, loader.context.thread_count().min(entrants.len()))?;
        warn_of_setups(&entrants, loader.context);
        let mut entrants = entrants.into_iter().map(|entrant| (entrant.name.clone(), Ok(entrant)));
        let mut excluded = excluded.into_iter().map(|out| (out.agent().to_owned(), Err(out)));
        let mut all = Vec::new();
        for (spec, loads) in trials {
            let next = if loads { entrants.next() } else { excluded.next() };
            let (name, loaded) = next.expect("the roster has every applicant");
            let (spec, definitions) = (spec.clone(), loader.definitions.clone());
            all.push(Self { name, spec, definitions, loaded: vec![(loader.rules, loaded)] });
        }
        Ok(all)
    }

    /// The entrant for a job, or why it does not load under these rules.
    pub fn on(&self, rules: Rules) -> Result<Result<Entrant, Exclusion>> {
        match &self.loaded.iter().find(|(own, _)| *own == rules).expect("it is planned").1 {
            // A network or an evaluation that has failed never runs again. It is loaded afresh, so
            // that no job's result depends on the jobs before it.
            Ok(entrant) if entrant.program().is_none() && entrant.check_fault().is_err() => {
                Entrant::new(&self.spec, rules, &self.definitions).map(Ok)
            }
            loaded => Ok(loaded.clone()),
        }
    }

    /// Why the entrant is left out, if it loads on no board.
    pub fn exclusion(&self) -> Option<&Exclusion> {
        self.loaded[0].1.as_ref().err().filter(|_| self.loaded.iter().all(|own| own.1.is_err()))
    }

    /// A checksum of the entrant's options and files, so that a mark never mixes two versions. Call
    /// it before any game, in which a program may load more files.
    pub fn version(&self) -> String {
        let mut checksum = Checksum::of(&[]);
        for entrant in self.loaded.iter().flat_map(|(_, loaded)| loaded) {
            checksum.add(entrant.spec.as_deref().unwrap_or_default().as_bytes());
            let others = entrant.other_files().into_iter().flat_map(|files| files.checksums());
            for own in entrant.checksum().into_iter().chain(others.map(|(_, own)| own)) {
                checksum.add(&own.to_le_bytes());
            }
        }
        checksum.text()
    }
}

/// `spec` with a stand-in for the file of its network or evaluation; `None` if it has no such file.
fn without_file(spec: &AgentSpec) -> Option<AgentSpec> {
    let mut other = spec.clone().named(spec.name());
    if spec.submission_path().is_some() || !Path::new(other.file_mut()?).is_file() {
        return None;
    }
    Some(match spec.evaluation_text() {
        Some(_) => other.evaluation("zero".into()),
        None => other.network(PolicyNetwork::custom(String::new(), |_| unreachable!("never run"))),
    })
}
