//! The settings of a job's judge.

use std::slice;

use super::names::Names;
use super::settings::{HasSettings, Settings};
use crate::agent::{AgentSpec, Entrant, check_tables};
use crate::board::Rules;
use crate::error::{Result, message, setting};
use crate::study::judge::{Judge, USUAL_JUDGE, first_solved_ply};
use crate::system::Context;

#[derive(Clone, Debug, Default)]
pub struct JudgeSettings {
    pub spec: Option<AgentSpec>,
    pub solve_from: Option<usize>,
}

/// What a job knows when it appoints its judge.
pub struct Docket<'a> {
    pub rules: Rules,
    pub names: &'a Names,
    pub seed: u64,
    /// The threads that may each build it.
    pub at_once: usize,
    /// The ply of the earliest move to be judged, from 1.
    pub first_ply: usize,
    pub first_solved_ply: usize,
}

impl JudgeSettings {
    pub fn is_given(&self) -> bool {
        self.spec.is_some() || self.solve_from.is_some()
    }

    pub fn first_solved_ply(&self, rules: Rules) -> usize {
        self.solve_from.unwrap_or_else(|| first_solved_ply(rules))
    }

    /// The one place that decides who judges. Nobody does if the solver takes every move.
    pub fn appoint(&self, docket: &Docket, context: &Context) -> Result<Option<Judge>> {
        let &Docket { rules, names, seed, at_once, first_ply, first_solved_ply } = docket;
        let is_needed = first_ply < first_solved_ply;
        let spec = match &self.spec {
            Some(spec) => spec.clone(),
            None if is_needed => USUAL_JUDGE.parse()?,
            None => return Ok(None),
        };
        let entrant = Entrant::new(&spec, rules, names.checked()?)
            .and_then(|entrant| check_tables(slice::from_ref(&entrant), at_once).map(|()| entrant))
            .map_err(|error| error.about("judge"))?;
        if !is_needed {
            context.note(message![
                format!("The solver reaches every move, so {} is not asked. ", entrant.name),
                setting("solve_from"),
                " gives it the early ones."
            ]);
        }
        Ok(is_needed.then_some(Judge { entrant, first_solved_ply, seed }))
    }
}

impl HasSettings for JudgeSettings {
    fn declare(settings: &mut Settings<Self>) {
        settings.agent("judge", |judge, spec| judge.spec = Some(spec)).help(
            "The agent that estimates the moves beyond the solver's reach [default: \
             strong:nodes=500000]",
        );
        settings.value("solve_from", "PLY", |judge| &mut judge.solve_from).help(
            "Give the solver the moves from this ply on, and the judge those before [default: as \
             early as it can]",
        );
    }
}
