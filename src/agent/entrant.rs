//! A spec that has been checked against the rules, from which agents are built.

use std::collections::HashSet;
use std::path::PathBuf;

use super::choice::Choice;
use super::interface::Agent;
use super::kinds::tree_search::TreeSearchPlan;
use super::options::Options;
use super::outside::{OutsideProgram, Rejection};
use super::recipe::{Recipe, Workload};
use super::spec::{AgentSource, AgentSpec};
use super::wrapper::{Wrapper, plays_random_move};
use crate::base::dice::Dice;
use crate::base::error::{Error, Result, Warning, WarningKind, quoted};
use crate::base::system::{Context, Stop, check_memory};
use crate::board::{Game, Rules};
use crate::eval::{Definitions, PreparedEvaluation, PreparedNetwork};
use crate::program::{Program, ProgramFiles};
use crate::search::SearchTree;

#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    /// The spec with every default filled in; `None` if any of the agent is written in Rust.
    pub spec: Option<String>,
    /// The path of a Python agent or a submitted engine, as its spec gives it.
    pub path: Option<PathBuf>,
    /// The file of a Python agent, or the Python file or model that the agent evaluates with.
    pub file: Option<String>,
    pub noise: f64,
    /// The memory of one built agent in bytes, ignoring small allocations.
    pub memory: u64,
    pub workload: Workload,
    /// Warnings from the trial run of the agent's program. See [`warn_of_setups`].
    warnings: Vec<String>,
    pub(super) recipe: Recipe,
}

impl Entrant {
    pub fn new(spec: &AgentSpec, rules: Rules, definitions: &Definitions) -> Result<Self> {
        let mut entrant = Self::untried(spec, rules, definitions)?;
        let tried = entrant.try_out(&Stop::default());
        entrant.other_files().map_or(Ok(()), ProgramFiles::check)?;
        tried.map_err(|rejection| spec.blame(rejection.into_error()))?;
        Ok(entrant)
    }

    /// A placeholder for an agent that has played all of its games, and so need not be loaded.
    pub fn retired(name: &str, rules: Rules) -> Result<Self> {
        struct Retired;
        impl Agent for Retired {
            fn choose(&mut self, _: &Game, _: &mut Dice) -> Choice {
                unreachable!("it has no game left")
            }
        }
        Self::untried(&AgentSpec::custom(name, || Retired), rules, &Definitions::default())
    }

    pub(super) fn try_out(&mut self, stop: &Stop) -> Result<(), Rejection> {
        let Some(program) = self.program() else { return Ok(()) };
        let warn = |doubt| format!("{}: {doubt}", self.name);
        self.warnings = program.try_out(stop)?.into_iter().map(warn).collect();
        Ok(())
    }

    pub(super) fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// Like [`new`](Self::new), but an outside program is not started to see that it works.
    pub fn untried(spec: &AgentSpec, rules: Rules, definitions: &Definitions) -> Result<Self> {
        let name = spec.name();
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err(Error::input(format!("{} cannot be an agent's name", quoted(name)))
                .fix("give it a name on one line, with `name=`"));
        }
        Self::configure(spec, rules, definitions).map_err(|error| spec.blame(error))
    }

    pub(super) fn configure(
        spec: &AgentSpec,
        rules: Rules,
        definitions: &Definitions,
    ) -> Result<Self> {
        spec.check_keys()?;
        let mut options = Options::new(&spec.arguments, rules, definitions);
        let recipe = match &spec.source {
            AgentSource::BuiltIn(kind) => {
                options.kind = kind.name;
                (kind.configure)(&mut options)?
            }
            AgentSource::Custom(recipe) => Recipe::clone(recipe),
        };
        Ok(Self {
            name: spec.name().to_owned(),
            path: spec.submission_path().map(PathBuf::from),
            file: spec.clone().file_mut().cloned(),
            noise: options.number("noise", 0.0, 1.0)?,
            spec: options.filled_in(),
            memory: recipe.memory,
            workload: recipe.workload,
            warnings: Vec::new(),
            recipe,
        })
    }

    pub fn build(&self, stop: &Stop) -> Box<dyn Agent> {
        match self.noise {
            0.0 => (self.recipe.build)(stop),
            _ => Box::new(Wrapper::new(self, None, stop)),
        }
    }

    /// The tree that the agent searches with these dice. Fails above `most_nodes` nodes.
    pub fn trace(
        &self,
        game: &Game,
        dice: &mut Dice,
        most_nodes: u64,
        stop: &Stop,
    ) -> Result<SearchTree> {
        let no_tree =
            |why: &str| Error::input(format!("{} has no search tree{why}", quoted(&self.name)));
        let Some(trace) = &self.recipe.trace else {
            return Err(
                no_tree(" to draw").fix("choose a search, such as `ab`, `minimax` or `mcts`")
            );
        };
        if game.outcome().is_some() {
            return Err(no_tree(": the game is over").fix("give a position with a move to make"));
        }
        if self.noise > 0.0 && plays_random_move(self.noise, dice) {
            return Err(no_tree(": it moves at random here").fix("leave out `noise=`"));
        }
        trace(game, dice, most_nodes, stop)
    }

    pub fn is_random(&self) -> bool {
        self.recipe.is_random
    }

    pub fn is_plain_random(&self) -> bool {
        self.is_random() && self.noise == 0.0
    }

    pub fn program(&self) -> Option<&OutsideProgram> {
        self.recipe.program.as_deref()
    }

    pub fn tree_search(&self) -> Option<&TreeSearchPlan> {
        self.recipe.tree_search.as_deref()
    }

    fn network(&self) -> Option<&PreparedNetwork> {
        self.tree_search()?.method.network()
    }

    /// The agent's outside program, or the one that runs its network.
    fn code(&self) -> Option<&Program> {
        self.program().map(|outside| &outside.program).or_else(|| self.network()?.program())
    }

    /// The CRC-32 of the agent's code, or of its evaluation or its network.
    pub fn checksum(&self) -> Option<u32> {
        let of_evaluation = || self.recipe.evaluation.as_ref()?.source().map(crc32fast::hash);
        self.code().map_or_else(of_evaluation, |program| program.checksum)
    }

    /// The other files that the agent's program, evaluation or network depends on.
    pub fn other_files(&self) -> Option<&ProgramFiles> {
        let of_evaluation = || self.recipe.evaluation.as_ref()?.other_files();
        self.code().map(|program| &*program.files).or_else(of_evaluation)
    }

    /// Fails if a forfeit was not the fault of the agent's play: its program could not be started,
    /// one of its files has changed, or its evaluation failed.
    pub fn check_fault(&self) -> Result<()> {
        self.program().map_or(Ok(()), OutsideProgram::check_fault)?;
        self.network().map_or(Ok(()), PreparedNetwork::check)?;
        self.recipe.evaluation.as_ref().map_or(Ok(()), PreparedEvaluation::check)
    }
}

/// Fails if the tables that the entrants share between threads would not fit in memory together.
pub fn check_shared_tables<'a>(entrants: impl IntoIterator<Item = &'a Entrant>) -> Result<()> {
    match entrants.into_iter().map(|entrant| entrant.recipe.shared_memory).sum() {
        0 => Ok(()),
        bytes => check_memory(bytes, 1)
            .map_err(|error| error.fix("enter fewer `perfect` agents: each has a table")),
    }
}

/// Gives the entrants' setup warnings before the work starts, each distinct warning once.
pub fn warn_of_setups<'a>(entrants: impl IntoIterator<Item = &'a Entrant>, context: &Context) {
    let mut said = HashSet::new();
    let warnings = entrants.into_iter().flat_map(|entrant| &entrant.warnings);
    for warning in warnings.filter(|warning| said.insert(warning.to_string())) {
        context.warn(Warning::new(WarningKind::Setup, warning));
    }
}

/// Fails if `at_once` copies of the entrant with the largest tables would not fit in memory.
pub fn check_tables(entrants: &[Entrant], at_once: usize) -> Result<()> {
    check_memory(entrants.iter().map(|entrant| entrant.memory).max().unwrap_or(0), at_once)
}

/// Runs [`Entrant::check_fault`] on every entrant. A job calls this before it counts a forfeit.
pub fn check_faults(entrants: &[Entrant]) -> Result<()> {
    entrants.iter().try_for_each(Entrant::check_fault)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::Effort;

    #[test]
    fn a_spec_that_is_put_together_is_recorded_like_its_text() {
        let rules = "5x5:k=4".parse().unwrap();
        let record = |spec: &AgentSpec| {
            Entrant::new(spec, rules, &Definitions::default()).unwrap().spec.unwrap()
        };
        let ab = AgentSpec::alpha_beta;
        for (built, text) in [
            (ab(Effort::Depth(3)).noise(0.1).near(2), "ab:3:noise=0.1:near=2"),
            (ab(Effort::Nodes(500)).first_ties(), "ab:nodes=500:ties=first"),
            (ab(Effort::Milliseconds(5)).evaluation(" (open)*2".into()), "ab:ms=5:eval=((open)*2)"),
        ] {
            assert_eq!((built.name(), record(&built)), (text, record(&text.parse().unwrap())));
            let read_back: AgentSpec = record(&built).parse().unwrap();
            assert_eq!(read_back.near_radius(), built.near_radius());
        }
    }
}
