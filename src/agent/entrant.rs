//! A spec that has been checked against the rules, from which agents are built.

use std::collections::HashSet;
use std::sync::Arc;

use super::options::Options;
use super::outside::Program;
use super::random::{Noisy, Random};
use super::spec::{AgentSpec, Factory, Parts, Source, check_count};
use super::thinker::{Chooser, Thinker, Thought, Ties};
use super::traits::{Agent, Choice, Reason};
use crate::board::Game;
use crate::error::{Error, Result, quoted};
use crate::eval::Definitions;
use crate::memory::check_memory;
use crate::rng::Dice;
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
    Outside(Arc<Program>),
}

#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    /// The spec with every default filled in; `None` for an agent written in Rust.
    pub spec: Option<String>,
    pub mind: Mind,
    pub noise: f64,
    /// The bytes that one built agent takes, beyond a few pages.
    pub memory: u64,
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
            if let Mind::Outside(program) = &mind {
                program.try_out()?;
            }
            Ok((Some(options.filled_in), mind, noise, options.memory))
        };
        let (spec, mind, noise, memory) = match &spec.source {
            Source::Custom(factory) => (None, Mind::Opaque(factory.clone()), 0.0, 0),
            Source::Text(parts) => configure(parts)
                .map_err(|error: Error| error.within(format!("agent {}", quoted(&parts.typed))))?,
        };
        Ok(Self { name, spec, mind, noise, memory })
    }

    pub fn is_plain_random(&self) -> bool {
        matches!(self.mind, Mind::Random) && self.noise == 0.0
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.mind {
            Mind::Outside(program) => Some(program),
            _ => None,
        }
    }

    pub fn build(&self, stop: &Stop) -> Box<dyn Agent> {
        let agent: Box<dyn Agent> = match &self.mind {
            Mind::Random => Box::new(Random),
            Mind::Thinker { build, ties } => {
                Box::new(Chooser { thinker: build(stop), ties: *ties, thought: Thought::default() })
            }
            Mind::Opaque(build) => build(),
            Mind::Outside(program) => program.agent(stop),
        };
        if self.noise == 0.0 {
            return agent;
        }
        let counts_nodes = !matches!(self.mind, Mind::Opaque(_) | Mind::Outside(_));
        Box::new(Noisy { agent, noise: self.noise, counts_nodes })
    }
}

impl AgentSpec {
    /// Builds the agent, to use outside a tournament on games with these `rules`.
    ///
    /// Asked about a game with other rules, or one that is over, it forfeits:
    /// [`Choice::cell`] is `None`.
    pub fn build(&self, rules: Rules) -> Result<Box<dyn Agent>> {
        let entrant = Entrant::new(self, rules, &Definitions::default())?;
        check_memory(entrant.memory, 1)?;
        Ok(Box::new(Guarded { agent: entrant.build(&Stop::default()), rules }))
    }
}

/// An agent with no referee to see that it is asked only what it can answer.
struct Guarded {
    agent: Box<dyn Agent>,
    rules: Rules,
}

impl Agent for Guarded {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        if game.rules() != self.rules || game.outcome().is_some() {
            return Choice { action: Err(Reason::Illegal), nodes: None, value: None, depth: None };
        }
        self.agent.choose(game, dice)
    }

    fn new_game(&mut self) {
        self.agent.new_game();
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.agent.forfeit_detail()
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
