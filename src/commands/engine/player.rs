//! The agent that the engine serves. Even a search that is cut short gives that agent's move.

use std::time::Duration;

use super::host::{Host, StopRule};
use crate::agent::{Agent, AgentSpec, Choice, Entrant, Lookahead, MoveLimits, Workload};
use crate::base::dice::Dice;
use crate::base::error::{Error, Result};
use crate::base::system::{Stop, check_memory};
use crate::board::{Game, Move, Rules};
use crate::eval::Definitions;
use crate::search::SearchStats;

/// The time kept back from a `movetime` to deliver the answer; at most a tenth of it.
const MOVETIME_MARGIN: Duration = Duration::from_millis(20);
/// The clock time held in reserve for each move that the engine may still have to make.
const RESERVE_A_MOVE: Duration = Duration::from_millis(5);

pub struct Player {
    pub spec: AgentSpec,
    definitions: Definitions,
    /// The rules that the agent was built for.
    pub rules: Rules,
    entrant: Entrant,
    pub agent: Box<dyn Agent>,
    stop: Stop,
    dice: Dice,
}

/// What the host allows for one move.
pub struct Go {
    pub limits: MoveLimits,
    /// The time after which the search is stopped, and its best move so far is played.
    pub time: Option<Duration>,
    /// Whether the answer must wait for `stop`.
    pub is_infinite: bool,
}

impl Go {
    /// `clock` is the time left, and its increment.
    pub fn new(
        limits: MoveLimits,
        movetime: Option<Duration>,
        clock: Option<(Duration, Duration)>,
        game: &Game,
    ) -> Self {
        let reserve = RESERVE_A_MOVE * (game.empty_cells() / 2) as u32;
        let share =
            clock.map(|(left, more)| (left.saturating_sub(reserve) / 4 + more).min(left / 2));
        let movetime = movetime.map(|time| time - MOVETIME_MARGIN.min(time / 10));
        Self { limits, time: share.into_iter().chain(movetime).min(), is_infinite: false }
    }
}

impl Player {
    pub fn new(
        spec: AgentSpec,
        definitions: Definitions,
        rules: Rules,
        dice: Dice,
    ) -> Result<Self> {
        let (entrant, stop) = (Entrant::new(&spec, rules, &definitions)?, Stop::default());
        check_memory(entrant.memory, 1)?;
        Ok(Self { spec, definitions, rules, agent: entrant.build(&stop), entrant, stop, dice })
    }

    /// Builds the agent afresh for `rules`. After an error it is as it was.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        *self = Self::new(self.spec.clone(), self.definitions.clone(), rules, self.dice.clone())?;
        Ok(())
    }

    /// The agent's move, and its search's figures as words that each follow a space. The host's
    /// commands are read during the search.
    pub fn choose(&mut self, game: &Game, go: &Go, host: &mut Host) -> Result<(Move, String)> {
        if self.stop.is_requested() {
            // A raised `Stop` cannot be reset, so the agent is rebuilt with a new one.
            self.stop = Stop::default();
            self.agent = self.entrant.build(&self.stop);
        }
        // An agent of unknown workload has no move until it finishes, so `stop` cannot end it.
        let must_finish = matches!(self.entrant.workload, Workload::Unknown);
        let stop_rule =
            if must_finish { StopRule::UntilQuit } else { StopRule::UntilStop(go.time) };
        let choice = host.during(&self.stop.clone(), stop_rule, || match self.entrant.workload {
            Workload::Search(Lookahead { depth, most_nodes: None, most_ms: None, .. })
                if go.limits.nodes.is_none() =>
            {
                Some(self.deepen(game, depth.min(go.limits.depth.unwrap_or(game.empty_cells()))))
            }
            Workload::Unknown => {
                Some(self.agent.choose(game, &mut self.dice)).filter(|_| !self.stop.is_requested())
            }
            _ => Some(self.agent.choose_within(game, go.limits, &mut self.dice)),
        });
        let choice =
            choice.ok_or_else(|| Error::input("told to quit before the agent had a move"))?;
        if go.is_infinite {
            host.wait_for(|command| ["stop", "quit"].contains(&command))?;
        }
        let forfeit = || Error::input(self.agent.forfeit_detail().unwrap_or("no move"));
        Ok((choice.cell().ok_or_else(forfeit)?, figures(choice)))
    }

    /// Iterative deepening: the choice of the deepest search that finishes. Depth 1 always does.
    ///
    /// Each depth starts afresh from the same random state, so that the last search is exactly the
    /// one that the agent makes in a tournament.
    fn deepen(&mut self, game: &Game, deepest: usize) -> Choice {
        let (initial_dice, dice) = (self.dice.clone(), &mut self.dice);
        let mut search = |depth| {
            *dice = initial_dice.clone();
            self.agent.choose_within(game, MoveLimits { depth: Some(depth), nodes: None }, dice)
        };
        let first = search(1);
        let deeper = (2..=deepest).map(search).take_while(|_| !self.stop.is_requested());
        deeper.last().unwrap_or(first)
    }
}

fn figures(choice: Choice) -> String {
    let figures = [
        choice.depth.map(|depth| format!(" depth {depth}")),
        choice.value().map(|value| format!(" score cp {}", (value * 100.0).round() as i64)),
        // A node count of 0 is left out, since the UGI host `monitors` cannot handle it.
        choice.nodes().filter(|&nodes| nodes > 0).map(|nodes| format!(" nodes {nodes}")),
        choice.work.map(|SearchStats { evals, cutoffs, tt_hits }| {
            format!(" evals {evals} cutoffs {cutoffs} tt_hits {tt_hits}")
        }),
    ];
    figures.into_iter().flatten().collect()
}
