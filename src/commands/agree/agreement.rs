//! How one agent's answers compare with those of the reference.

use crate::agent::{Agent, Choice};
use crate::base::dice::Dice;
use crate::base::text::{counted, grouped};
use crate::board::{Game, Move, moves_text};
use crate::commands::grade::Rate;
use crate::commands::mark::fresh_choice;
use crate::files::sheet::{Columns, columns};
use crate::report::Example;

/// How far one agent agrees with the reference: a row of [`Agree`](crate::Agree).
#[derive(Clone, Debug, Default)]
pub struct Agreement {
    agent: String,
    positions: u64,
    same_moves: u64,
    /// The positions with the reference's count; `None` if the reference counts no nodes.
    same_nodes: Option<u64>,
    forfeits: u64,
    /// The first forfeit, other move and other count. The positions that are quickest to work out
    /// by hand come first.
    differences: [Option<Example>; 3],
    /// The positions in which the agent's count is one less than the reference's.
    one_short: u64,
}

/// What the reference does in one position.
pub struct Expected {
    /// Every move that the reference values as highly as its own, whatever its `ties=`.
    moves: Vec<Move>,
    pub nodes: Option<u64>,
}

impl Expected {
    /// Asks the reference. The error is the cause of its forfeit.
    pub fn of(reference: &mut dyn Agent, game: &Game, dice: &mut Dice) -> Result<Self, String> {
        let choice = fresh_choice(reference, game, dice)?;
        let mut best = vec![choice];
        if reference.depends_on_position_alone() {
            best.extend(reference.best_moves(game, dice));
            let all = reference.all_moves(game, dice);
            let top = all.iter().find(|own| own.cell() == choice.cell()).and_then(Choice::worth);
            best.extend(all.into_iter().filter(|own| top.is_some() && own.worth() == top));
        }
        let mut moves = game.moves_in_reading_order();
        moves.retain(|&cell| best.iter().any(|own| own.cell() == Some(cell)));
        Ok(Self { moves, nodes: choice.nodes() })
    }
}

impl Agreement {
    pub(super) fn new(agent: &str) -> Self {
        Self { agent: agent.to_owned(), ..Self::default() }
    }

    pub(super) fn add(&mut self, game: &Game, expected: &Expected, answer: Result<Choice, String>) {
        self.positions += 1;
        self.same_nodes = self.same_nodes.or(expected.nodes.map(|_| 0));
        let [forfeit, other_move, other_count] = &mut self.differences;
        let choice = match answer {
            Ok(choice) => choice,
            Err(cause) => {
                self.forfeits += 1;
                forfeit.get_or_insert_with(|| Example::forfeit(game, cause));
                return;
            }
        };
        match choice.cell().filter(|cell| !expected.moves.contains(cell)) {
            None => self.same_moves += 1,
            Some(cell) => {
                let best = moves_text(&expected.moves);
                let words = format!("It played {cell}. The reference's best: {best}.");
                other_move.get_or_insert_with(|| Example::position(game, Some(cell), words));
            }
        }
        let (Some(wanted), Some(same)) = (expected.nodes, &mut self.same_nodes) else { return };
        *same += u64::from(choice.nodes() == Some(wanted));
        self.one_short += u64::from(wanted > 0 && choice.nodes() == Some(wanted - 1));
        if choice.nodes() != Some(wanted) {
            let own = choice.nodes().map_or("no nodes".to_owned(), |nodes| counted(nodes, "node"));
            let words = format!("It reported {own}, where {} are expected.", grouped(wanted));
            other_count.get_or_insert_with(|| Example::position(game, None, words));
        }
    }

    /// A position for each way in which the agent differs.
    pub(super) fn examples(&self) -> Vec<Example> {
        let mut differences = self.differences.clone();
        if let Some(count) = differences[2].as_mut().filter(|_| self.one_short == self.positions) {
            count.words += " It is one short in every position, as when the root is not counted.";
        }
        differences.into_iter().flatten().collect()
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// The number of positions that the agent was asked about.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The share of the positions in which the agent plays one of the reference's best moves.
    pub fn move_rate(&self) -> f64 {
        self.same_moves as f64 / self.positions as f64
    }

    /// The share in which it reports the reference's nodes; `None` if the reference counts none.
    pub fn nodes_rate(&self) -> Option<f64> {
        self.same_nodes.map(|same| same as f64 / self.positions as f64)
    }

    /// A share of the positions as a rate, which covers no position if there is no share.
    fn rate(&self, share: Option<f64>) -> Rate {
        share.map_or_else(Rate::default, |share| Rate::of_share(share, self.positions))
    }

    pub(super) fn columns() -> Columns<Self> {
        columns![row: Agreement;
            "agent" => row.agent(),
            "positions" => row.positions,
            "move_rate" => row.move_rate(),
            "nodes_rate" => row.nodes_rate(),
        ]
        .and(Rate::interval_columns("move", |row: &Self| row.rate(Some(row.move_rate()))))
        .and(Rate::interval_columns("nodes", |row: &Self| row.rate(row.nodes_rate())))
        .with("forfeits", |row| row.forfeits.into())
    }
}
