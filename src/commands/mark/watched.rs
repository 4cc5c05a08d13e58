//! An entrant as a rubric's jobs see it: already loaded, under one name, with its answers noted.

use std::sync::{Arc, Mutex};

use crate::agent::{Agent, AgentSpec, Choice, Entrant, Exclusion, Reason};
use crate::arena::forfeit_detail;
use crate::base::dice::Dice;
use crate::base::system::{Stop, lock};
use crate::board::{Game, Move};

/// Every entrant's name within a job, so that nothing in a job depends on a student's name.
pub const ENTRANT: &str = "the entrant";

/// What the entrant did in one position.
pub struct NotedAnswer {
    pub moves: Vec<Move>,
    /// A move that it played or may play, or the cause of its forfeit.
    pub choice: Result<Choice, String>,
}

pub type AnswerLog = Arc<Mutex<Vec<NotedAnswer>>>;

/// The agent for which a rubric's jobs are planned. It is never asked for a move.
pub fn placeholder() -> AgentSpec {
    AgentSpec::custom(ENTRANT, || Unloaded(String::new()))
}

/// A spec that builds `loaded` without loading it again. Its answers go to `log`, if there is one.
pub fn watched(
    loaded: Result<&Entrant, &Exclusion>,
    log: Option<AnswerLog>,
    stop: &Stop,
) -> AgentSpec {
    let mut loaded = loaded.cloned().map_err(|out| Unloaded(out.detail().to_owned()));
    // The noise goes around the whole, where an exact grade or audit allows for it.
    let noise = loaded.as_mut().map_or(0.0, |entrant| std::mem::take(&mut entrant.noise));
    let stop = stop.clone();
    let build = move || match &loaded {
        Ok(entrant) => Watched { agent: entrant.build(&stop), log: log.clone() },
        Err(unloaded) => Watched { agent: Box::new(unloaded.clone()), log: log.clone() },
    };
    AgentSpec::custom(ENTRANT, build).noise(noise)
}

/// The `choice` that `agent` has just made if it is legal, and otherwise the cause of its forfeit.
pub fn checked_choice(game: &Game, choice: Choice, agent: &dyn Agent) -> Result<Choice, String> {
    let reason = match choice.action {
        Ok(cell) if game.legal_moves().contains(&cell) => return Ok(choice),
        action => action.err().unwrap_or(Reason::Illegal),
    };
    Err(reason.with_detail(&forfeit_detail(agent, choice)))
}

/// The agent's legal move when it is asked as in a new game, or the cause of its forfeit.
pub fn fresh_choice(agent: &mut dyn Agent, game: &Game, dice: &mut Dice) -> Result<Choice, String> {
    agent.new_game();
    checked_choice(game, agent.choose(game, dice), agent)
}

/// An entrant on a board for which it does not load, though it does for another.
#[derive(Clone)]
struct Unloaded(String);

impl Agent for Unloaded {
    fn choose(&mut self, _: &Game, _: &mut Dice) -> Choice {
        Choice::forfeit(Reason::Crash)
    }

    fn forfeit_detail(&self) -> Option<&str> {
        Some(&self.0)
    }
}

struct Watched {
    agent: Box<dyn Agent>,
    log: Option<AnswerLog>,
}

impl Watched {
    fn note(&self, game: &Game, choice: Choice) {
        if let Some(log) = &self.log {
            let choice = checked_choice(game, choice, &*self.agent);
            lock(log).push(NotedAnswer { moves: game.moves().to_vec(), choice });
        }
    }
}

impl Agent for Watched {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        let choice = self.agent.choose(game, dice);
        self.note(game, choice);
        choice
    }

    fn new_game(&mut self) {
        self.agent.new_game();
    }

    fn best_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        let best = self.agent.best_moves(game, dice);
        best.iter().for_each(|&choice| self.note(game, choice));
        best
    }

    fn depends_on_position_alone(&self) -> bool {
        self.agent.depends_on_position_alone()
    }

    fn all_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        self.agent.all_moves(game, dice)
    }

    fn move_chances(&mut self, game: &Game) -> Option<Vec<(Move, f64)>> {
        self.agent.move_chances(game)
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.agent.forfeit_detail()
    }
}
