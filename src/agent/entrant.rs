//! A spec that has been checked against the rules, from which agents are built.

use std::collections::HashSet;
use std::sync::Arc;

use super::options::Options;
use super::random::{Noisy, Random};
use super::spec::{AgentSpec, Factory, Parts, Source, check_count};
use super::thinker::{Chooser, Thinker, Thought, Ties};
use super::traits::Agent;
use crate::error::{Error, Result, quoted};
use crate::eval::Definitions;
use crate::rules::Rules;
use crate::stop::Stop;

type ThinkerFactory = Arc<dyn Fn(&Stop) -> Box<dyn Thinker> + Send + Sync>;

/// How an agent chooses, and so how much can be known about its choices.
#[derive(Clone)]
pub enum Mind {
    Random,
    Thinker {
        build: ThinkerFactory,
        ties: Ties,
    },
    /// Gives a move and no more.
    Opaque(Factory),
}

#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    /// The spec with every default filled in; `None` for an agent written in Rust.
    pub spec: Option<String>,
    pub mind: Mind,
    pub noise: f64,
}

impl Entrant {
    pub fn new(spec: &AgentSpec, rules: Rules, definitions: &Definitions) -> Result<Self> {
        let name = spec.name().to_owned();
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err(Error::input(format!("{} cannot be an agent's name", quoted(&name)))
                .fix("give it a name on one line, with `name=`"));
        }
        let configure = |parts: &Parts| {
            let mut options = Options::new(parts, rules, definitions);
            let mind = (parts.kind.configure)(&mut options)?;
            let noise = options.number("noise", 0.0, 1.0)?;
            Ok((Some(options.filled_in), mind, noise))
        };
        let (spec, mind, noise) = match &spec.source {
            Source::Custom(factory) => (None, Mind::Opaque(factory.clone()), 0.0),
            Source::Text(parts) => configure(parts)
                .map_err(|error: Error| error.within(format!("agent {}", quoted(&parts.typed))))?,
        };
        Ok(Self { name, spec, mind, noise })
    }

    pub fn is_plain_random(&self) -> bool {
        matches!(self.mind, Mind::Random) && self.noise == 0.0
    }

    pub fn build(&self, stop: &Stop) -> Box<dyn Agent> {
        let agent: Box<dyn Agent> = match &self.mind {
            Mind::Random => Box::new(Random),
            Mind::Thinker { build, ties } => {
                Box::new(Chooser { thinker: build(stop), ties: *ties, thought: Thought::default() })
            }
            Mind::Opaque(build) => build(),
        };
        if self.noise == 0.0 {
            return agent;
        }
        let counts_nodes = !matches!(self.mind, Mind::Opaque(_));
        Box::new(Noisy { agent, noise: self.noise, counts_nodes })
    }
}

impl AgentSpec {
    /// Builds the agent, to use outside a tournament on games with these `rules` only.
    pub fn build(&self, rules: Rules) -> Result<Box<dyn Agent>> {
        Ok(Entrant::new(self, rules, &Definitions::default())?.build(&Stop::default()))
    }
}

/// Checks every spec, and makes the names distinct: a repeat gets `#2`.
pub fn prepare_all(
    specs: &[AgentSpec],
    rules: Rules,
    definitions: &Definitions,
) -> Result<Vec<Entrant>> {
    check_count(specs.len() as u64)?;
    let mut taken = HashSet::new();
    let prepare = |spec: &AgentSpec| {
        let mut entrant = Entrant::new(spec, rules, definitions)?;
        let mut repeat = 1;
        while !taken.insert(entrant.name.clone()) {
            repeat += 1;
            entrant.name = format!("{}#{repeat}", spec.name());
        }
        Ok(entrant)
    };
    specs.iter().map(prepare).collect()
}
