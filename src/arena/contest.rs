//! A run that has passed every check: its schedule, and agents that are ready to be built.

use std::sync::Arc;

use super::schedule::{Role, Schedule};
use super::settings::RunSettings;
use crate::agent::{
    AgentLoader, AgentSpec, Applicant, Entrant, Roster, check_shared_tables, plays_randomly,
};
use crate::base::error::Result;
use crate::base::system::{Context, check_memory};
use crate::board::Rules;
use crate::eval::Definitions;

#[derive(Clone)]
pub struct Contest {
    pub schedule: Arc<Schedule>,
    pub entrants: Vec<Entrant>,
    pub definitions: Definitions,
}

impl Contest {
    /// A round robin.
    pub fn new(
        settings: RunSettings,
        agents: &[AgentSpec],
        definitions: &Definitions,
        context: &Context,
    ) -> Result<Self> {
        Self::against(settings, agents, &[], definitions, context)
    }

    /// A gauntlet of `agents` against fixed `opponents`, or a round robin if there are none.
    pub fn against(
        mut settings: RunSettings,
        agents: &[AgentSpec],
        opponents: &[AgentSpec],
        definitions: &Definitions,
        context: &Context,
    ) -> Result<Self> {
        let (rules, mut definitions) = (settings.rules, definitions.clone());
        settings.openings =
            settings.openings.loaded(rules, context).map_err(|e| e.about("openings"))?;
        let (mut applicants, mut roles) = (Vec::new(), Vec::new());
        for (specs, role, setting) in
            [(agents, Role::Agent, "agents"), (opponents, Role::Opponent, "against")]
        {
            let tried = try_out(specs, rules, &mut definitions, context);
            let tried = tried.map_err(|error| error.about(setting))?;
            roles.extend(tried.iter().filter(|applicant| applicant.trial.is_ok()).map(|_| role));
            applicants.extend(tried);
        }
        let Roster { entrants, excluded, classes } =
            Roster::new(applicants, &[], context).map_err(|error| error.about("agents"))?;
        // A gauntlet's fixed opponents never play each other, so they alone count as no agents.
        settings.check(if agents.is_empty() { 0 } else { entrants.len() })?;
        let names = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        let mut schedule = Schedule {
            excluded,
            classes,
            plays_randomly: entrants
                .iter()
                .map(|own| plays_randomly(own.spec.as_deref()))
                .collect(),
            ..Schedule::new(settings, names, roles)
        };
        if let [opponent] = schedule.opponents()[..] {
            schedule.settings.anchor.get_or_insert_with(|| schedule.names[opponent].clone());
        }
        schedule.check_anchor()?;
        Self { schedule: Arc::new(schedule), entrants, definitions }.fitting(context)
    }

    /// Refuses a contest whose agents do not fit in memory.
    pub fn fitting(self, context: &Context) -> Result<Self> {
        check_shared_tables(&self.entrants)?;
        let mut memory: Vec<u64> = self.entrants.iter().map(|entrant| entrant.memory).collect();
        memory.sort_unstable();
        // A worker holds the two agents of one pairing at a time.
        check_memory(memory.iter().rev().take(2).sum(), context.thread_count()).map(|()| self)
    }
}

/// Loads each agent once to check it. Weight tables read from files are added to `definitions`.
pub fn try_out(
    specs: &[AgentSpec],
    rules: Rules,
    definitions: &mut Definitions,
    context: &Context,
) -> Result<Vec<Applicant>> {
    definitions.keep_file_versions();
    for formula in specs.iter().filter_map(AgentSpec::evaluation_text) {
        definitions.keep_tables(&formula, |file| file.into())?;
    }
    AgentLoader { rules, definitions, context }.hold(specs)
}
