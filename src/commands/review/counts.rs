//! Verdicts counted by agent and by ply.

use super::moves::{MoveVerdict, ReviewedMove};
use crate::commands::grade::Rate;
use crate::files::sheet::{Sheet, columns};

/// The totals of a [`Review`](crate::Review)'s verdicts. Preset opening moves are not counted.
#[derive(Clone, Debug, Default)]
pub struct BlunderCounts {
    agents: Vec<BlunderCount>,
    /// Indexed by the number of stones before the move.
    plies: Vec<BlunderCount>,
}

/// Whether a review's verdicts are counted by agent or by ply.
#[derive(Clone, Copy, Debug)]
pub enum Grouping {
    Agent,
    Ply,
}

/// The verdicts on one agent's moves, or on all the moves at one ply.
#[derive(Clone, Debug, Default)]
pub struct BlunderCount {
    agent: Option<String>,
    ply: Option<usize>,
    games: u64,
    /// The number of moves, indexed by [`MoveVerdict`].
    verdicts: [u64; 3],
    already_lost: u64,
    lost_games: u64,
    estimates: u64,
    /// Sums over the games for the design effect, which measures how much blunders cluster within a
    /// game.
    blunders_squared: f64,
    blunders_by_moves: f64,
    moves_squared: f64,
}

impl BlunderCounts {
    /// The counts for each agent, in the order in which they first played. A single given game has
    /// the agents `X` and `O`.
    pub fn by_agent(&self) -> impl Iterator<Item = &BlunderCount> {
        self.agents.iter()
    }

    /// The counts for each ply at which an agent moved, in order.
    pub fn by_ply(&self) -> impl Iterator<Item = &BlunderCount> {
        self.plies.iter().filter(|count| count.games > 0)
    }

    pub(super) fn by(&self, grouping: Grouping) -> Vec<BlunderCount> {
        match grouping {
            Grouping::Agent => self.agents.clone(),
            Grouping::Ply => self.by_ply().cloned().collect(),
        }
    }

    pub(super) fn add_game(&mut self, rows: &[ReviewedMove]) {
        let mut by_side = [Vec::new(), Vec::new()];
        for row in rows.iter().filter(|row| !row.is_opening()) {
            for ply in self.plies.len() + 1..=row.ply() {
                self.plies.push(BlunderCount { ply: Some(ply), ..BlunderCount::default() });
            }
            self.plies[row.ply() - 1].add_game(&[row]);
            by_side[row.side() as usize].push(row);
        }
        for own in by_side.iter().filter(|own| !own.is_empty()) {
            let name = own[0].agent().unwrap_or(["X", "O"][own[0].side() as usize]);
            let known = self.agents.iter().position(|count| count.agent() == Some(name));
            let at = known.unwrap_or_else(|| {
                self.agents.push(BlunderCount { agent: Some(name.into()), ..Default::default() });
                self.agents.len() - 1
            });
            self.agents[at].add_game(own);
        }
    }

    pub(super) fn sheet(&self, grouping: Grouping) -> Sheet {
        let first = match grouping {
            Grouping::Agent => columns![row: BlunderCount; "agent" => row.agent()],
            Grouping::Ply => columns![row: BlunderCount; "ply" => row.ply],
        };
        let counts = columns![row: BlunderCount;
            "games" => row.games,
            "moves" => row.moves(),
            "best" => row.count(MoveVerdict::Best),
            "keeps" => row.count(MoveVerdict::Keeps),
            "blunders" => row.count(MoveVerdict::Blunder),
            "blunder_rate" => row.blunder_rate(),
            "blunder_low" => row.blunder_interval().0,
            "blunder_high" => row.blunder_interval().1,
            "already_lost" => row.already_lost,
            "lost_games" => row.lost_games,
            "estimates" => row.estimates,
        ];
        first.and(counts).sheet(&self.by(grouping))
    }
}

impl BlunderCount {
    fn add_game(&mut self, rows: &[&ReviewedMove]) {
        let (moves, mut blunders) = (rows.len() as f64, 0.0);
        for row in rows {
            self.verdicts[row.verdict() as usize] += 1;
            self.already_lost += u64::from(row.was_lost());
            self.lost_games += u64::from(row.lost_the_game());
            self.estimates += u64::from(row.is_estimate());
            blunders += f64::from(row.is_blunder());
        }
        self.games += 1;
        self.blunders_squared += blunders * blunders;
        self.blunders_by_moves += blunders * moves;
        self.moves_squared += moves * moves;
    }

    /// The agent whose moves were counted; `None` in a count by ply.
    pub fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// The ply at which moves were counted; `None` in a count by agent.
    pub fn ply(&self) -> Option<usize> {
        self.ply
    }

    /// All the moves counted.
    pub fn moves(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    /// The moves with this verdict.
    pub fn count(&self, verdict: MoveVerdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    /// The moves made in a lost position, where none can be a blunder.
    pub fn already_lost(&self) -> u64 {
        self.already_lost
    }

    /// The blunders that [lost a game](ReviewedMove::lost_the_game).
    pub fn lost_games(&self) -> u64 {
        self.lost_games
    }

    /// The verdicts that are [estimates](ReviewedMove::is_estimate).
    pub fn estimates(&self) -> u64 {
        self.estimates
    }

    /// The share of the moves that are blunders.
    pub fn blunder_rate(&self) -> f64 {
        self.count(MoveVerdict::Blunder) as f64 / self.moves() as f64
    }

    /// Wilson's 95% interval for the rate. The moves of one game are not independent, so it is
    /// taken over fewer moves, by Kish's design effect.
    pub fn blunder_interval(&self) -> (f64, f64) {
        let (rate, moves) = (self.blunder_rate(), self.moves() as f64);
        let spread = self.blunders_squared - 2.0 * rate * self.blunders_by_moves
            + rate * rate * self.moves_squared;
        // With no blunders the ratio is NaN (0/0), and `max` then returns 1.
        let effect = (spread / (moves * rate * (1.0 - rate))).max(1.0);
        let independent = (moves / effect).round().max(1.0) as u64;
        Rate::of_share(rate, independent).interval().expect("there is a move")
    }
}
