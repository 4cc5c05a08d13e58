//! How often agents play a best move or keep the result, and where they fail worst.

use super::answers::{MoveChances, SolvedPosition};
use super::batch::PositionBatch;
use super::pairs::PairedGrade;
use super::rate::{Rate, Stage, StagedRate};
use crate::agent::{Entrant, Policy};
use crate::base::error::Result;
use crate::base::sort::SharedSort;
use crate::board::{Game, Move};
use crate::files::Position;
use crate::files::sheet::{Columns, columns};

/// How one agent's moves compare with perfect play: a row of [`Grade`](crate::Grade).
#[derive(Clone, Debug, Default)]
pub struct AgentGrade {
    agent: String,
    /// `best` and `error` cover no position in a weak grade.
    pub(super) best: StagedRate,
    pub(super) keep: StagedRate,
    error: Rate,
    /// The tests against the agents listed before this one, in their order.
    pub(super) pairs: Vec<PairedGrade>,
    /// Whether the rates weigh every move that the agent might play, not one sampled move.
    pub(super) is_exact: bool,
    /// The number of positions in which the agent gave no legal move. Each scores 0.
    pub(super) forfeits: u64,
    estimates: u64,
    /// The judge's name, if any position was estimated.
    pub(super) judge: Option<String>,
    blunders: Vec<Blunder>,
}

/// A position where an agent may give up the win or the draw.
#[derive(Clone, Debug)]
pub struct Blunder {
    agent: String,
    position: Position,
    answer: SolvedPosition,
    cell: Move,
    /// The probability of a blunder here; `None` if only one sampled move of the agent is known.
    chance: Option<f64>,
    /// The expected drop in the game's result, where a win to a loss counts 2.
    cost: f64,
}

impl Blunder {
    /// The position, as [`Position::game`] gives it.
    pub fn game(&self) -> &Game {
        &self.position.game
    }

    /// The bad move that costs the agent most.
    pub fn cell(&self) -> Move {
        self.cell
    }

    /// The chance that the agent plays any move that gives up the result. It is NaN for an agent
    /// whose choices cannot be listed, since only one of its moves is sampled.
    pub fn chance(&self) -> f64 {
        self.chance.unwrap_or(f64::NAN)
    }

    /// The moves of best score, in reading order. A [weak](crate::Grade::weak) grade finds none.
    pub fn best(&self) -> &[Move] {
        &self.answer.best
    }

    /// Whether the verdict comes from a judge, and not from the solver.
    pub fn is_estimate(&self) -> bool {
        self.answer.is_estimate
    }

    /// The columns of a blunder. The rows can be read back as a file of positions.
    pub(crate) fn columns() -> Columns<Self> {
        columns![row: Blunder;
            "position" => row.position.text.as_str(),
            "agent" => row.agent.as_str(),
            "move" => row.cell.to_string(),
            "outcome" => row.answer.word(row.answer.result),
            "outcome_after" => row.answer.word(row.answer.result_after(row.cell)),
            "chance" => row.chance,
            "best" => row.answer.best_text(),
            "basis" => row.answer.basis(),
        ]
    }
}

impl AgentGrade {
    /// An empty grade for `agent`, which is to be tested against each of the agents `versus`.
    pub(super) fn new(agent: &Entrant, versus: &[Entrant]) -> Self {
        let pairs = versus.iter().map(|other| PairedGrade::new(agent, other)).collect();
        Self { agent: agent.name.clone(), pairs, ..Self::default() }
    }

    /// The rates of one agent on a batch whose `answers` are known.
    pub(crate) fn of(
        entrant: &Entrant,
        seed: u64,
        batch: &PositionBatch,
        answers: &[SolvedPosition],
    ) -> Result<Self> {
        let mut grade = Self::new(entrant, &[]);
        let played = grade.ask(entrant, (seed, 0), batch)?;
        grade.add(batch.positions, answers, &played, 0);
        Ok(grade)
    }

    /// The agent's moves in each position. `dice` is the seed and the agent's place in the list.
    pub(super) fn ask(
        &mut self,
        entrant: &Entrant,
        dice: (u64, usize),
        batch: &PositionBatch,
    ) -> Result<Vec<MoveChances>> {
        let played = batch.ask(entrant, dice, Policy::new, |policy, game, dice| {
            (policy.odds(game, dice).moves.unwrap_or_default(), policy.is_exact())
        })?;
        self.is_exact = played.iter().all(|&(_, is_exact)| is_exact);
        Ok(played.into_iter().map(|(moves, _)| moves).collect())
    }

    /// Marks the moves `played` in a batch, and keeps the worst `most_blunders` so far.
    pub(super) fn add(
        &mut self,
        positions: &[Position],
        answers: &[SolvedPosition],
        played: &[MoveChances],
        most_blunders: usize,
    ) {
        for ((position, answer), moves) in positions.iter().zip(answers).zip(played) {
            self.keep.add(&position.game, answer.keep_chance(moves));
            if let Some(best) = answer.best_chance(moves) {
                self.best.add(&position.game, best);
                if answer.is_decisive() {
                    self.error.add(if moves.is_empty() { 1.0 } else { answer.error_chance(moves) });
                }
            }
            self.forfeits += u64::from(moves.is_empty());
            self.estimates += u64::from(answer.is_estimate);
            if most_blunders > 0 {
                self.blunders.extend(self.blunder(position, answer, moves));
            }
        }
        // Among equally costly blunders, later positions come first: they are easier to follow.
        let stones = |blunder: &Blunder| blunder.game().moves().len();
        self.blunders
            .shared_sort_by(|a, b| b.cost.total_cmp(&a.cost).then(stones(b).cmp(&stones(a))));
        self.blunders.truncate(most_blunders);
        self.blunders.shrink_to_fit();
    }

    fn blunder(
        &self,
        position: &Position,
        answer: &SolvedPosition,
        moves: &[(Move, f64)],
    ) -> Option<Blunder> {
        let drop = |cell| f64::from(answer.result - answer.result_after(cell));
        let costs = moves.iter().map(|&(cell, chance)| (cell, chance * drop(cell)));
        let (cell, worst) = costs.clone().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (worst > 0.0).then(|| Blunder {
            agent: self.agent.clone(),
            position: position.clone(),
            answer: answer.clone(),
            cell,
            chance: self.is_exact.then(|| answer.error_chance(moves)),
            // Rounded, so that floating-point error never orders two equal blunders.
            cost: (costs.map(|pair| pair.1).sum::<f64>() * 1e9).round() / 1e9,
        })
    }

    pub(super) fn is_weak(&self) -> bool {
        self.best.whole.positions() == 0
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// How often the agent plays a move of best score.
    pub fn best_rate(&self) -> Rate {
        self.best.whole
    }

    /// How often the agent's move preserves the position's win, draw or loss.
    pub fn keep_rate(&self) -> Rate {
        self.keep.whole
    }

    /// How often the agent gives up the outcome, over the positions in which some move does.
    pub fn error_rate(&self) -> Rate {
        self.error
    }

    /// The p-value of a paired test of this [`keep_rate`](Self::keep_rate) against that of the
    /// first agent. The first agent has none.
    pub fn p_value(&self) -> Option<f64> {
        self.pairs.first().map(|pair| pair.marks.p_value())
    }

    /// The positions valued by the judge agent, not the solver. If any, the rates are estimates.
    pub fn estimates(&self) -> u64 {
        self.estimates
    }

    /// The agent's worst blunders, the worst first, up to the number requested.
    pub fn blunders(&self) -> &[Blunder] {
        &self.blunders
    }

    pub(crate) fn columns() -> Columns<Self> {
        let mut columns = columns![row: AgentGrade;
            "agent" => row.agent(),
            "positions" => row.keep.whole.positions(),
            "best_rate" => row.best.whole.share(),
            "keep_rate" => row.keep.whole.share(),
        ]
        .and(Rate::interval_columns("best", Self::best_rate))
        .and(Rate::interval_columns("keep", Self::keep_rate));
        for stage in Stage::ALL {
            columns = columns
                .with(stage.column("positions"), move |row| row.keep[stage].positions().into())
                .with(stage.column("best_rate"), move |row| row.best[stage].share().into())
                .with(stage.column("keep_rate"), move |row| row.keep[stage].share().into());
        }
        columns
            .and(columns![row: AgentGrade;
                "forfeits" => row.forfeits,
                "estimates" => row.estimates,
                "judge" => row.judge.as_deref(),
                "decisive" => (!row.is_weak()).then(|| row.error.positions()),
                "error_rate" => row.error.share(),
            ])
            .and(Rate::interval_columns("error", Self::error_rate))
            .and(PairedGrade::columns(|row: &Self| row.pairs.first()))
    }
}
