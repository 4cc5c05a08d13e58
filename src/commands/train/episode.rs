//! Plays one training game, and computes the temporal-difference error of each position.

use crate::agent::Agent;
use crate::base::dice::Dice;
use crate::base::error::{Error, Result};
use crate::board::{Bits, Board, Game, Layout, Move, Outcome, Side};
use crate::eval::model::{ModelValues, Training};

/// An opponent in place of self-play.
pub struct EpisodeOpponent<'a> {
    pub agent: &'a mut dyn Agent,
    pub side: Side,
}

/// A position before a move. Values are for X.
struct EpisodeStep {
    value: f64,
    /// The value of the position after the greedy move.
    next_value: f64,
    /// Whether a random move was played in place of the greedy one.
    is_exploratory: bool,
}

pub struct Episode {
    pub game: Game,
    /// The error (target minus value) of the position before each move.
    pub errors: Vec<f64>,
    steps: Vec<EpisodeStep>,
    /// The quicker way to find a winning move, on a plain board without gravity.
    layout: Option<Layout<Board, 0>>,
}

impl Episode {
    pub fn new(training: &Training) -> Self {
        let game = Game::new(training.rules);
        let layout = training.rules.plain().filter(|rules| !rules.gravity()).map(Layout::new);
        Self { game, errors: Vec::new(), steps: Vec::new(), layout }
    }

    pub fn play<V: ModelValues>(
        &mut self,
        values: &V,
        training: &Training,
        mut opponent: Option<EpisodeOpponent>,
        dice: &mut Dice,
    ) -> Result<()> {
        self.game.restart();
        self.steps.clear();
        opponent.iter_mut().for_each(|opponent| opponent.agent.new_game());
        let (mut cursor, random_plies) = (values.cursor(), dice.below(training.random_starts + 1));
        while self.game.outcome().is_none() {
            let (side, is_opening) = (self.game.to_move(), self.game.moves().len() < random_plies);
            let value = V::to_value(values.score(&cursor, side));
            let (chosen, next_value, may_explore) = match &mut opponent {
                Some(opponent) if opponent.side == side => {
                    let cell = self.ask(opponent.agent, dice)?;
                    (cell, self.value_after(values, &cursor, cell), false)
                }
                _ => {
                    let (cell, value) = self.best_move(values, &cursor, dice);
                    (cell, value, !self.game.would_win(cell))
                }
            };
            let explores = is_opening || may_explore && dice.fraction() < training.exploration;
            let cell = if explores { dice.pick(self.game.legal_moves()) } else { chosen };
            self.steps.push(EpisodeStep { value, next_value, is_exploratory: cell != chosen });
            values.play(&mut cursor, cell.index(training.rules), side);
            self.game.play_all(&[cell]);
        }
        self.find_errors(training.lambda, opponent.map(|opponent| opponent.side));
        Ok(())
    }

    fn ask(&self, agent: &mut dyn Agent, dice: &mut Dice) -> Result<Move> {
        let cell = agent.choose(&self.game, dice).cell();
        cell.filter(|cell| self.game.legal_moves().contains(cell)).ok_or_else(|| {
            let why = agent.forfeit_detail().map(|why| format!(": {why}")).unwrap_or_default();
            Error::failed(format!("the opponent gave no legal move{why}")).fix(
                "a forfeit teaches nothing about the board: mend the opponent, or choose another",
            )
        })
    }

    fn value_after<V: ModelValues>(&self, values: &V, cursor: &V::Cursor, cell: Move) -> f64 {
        let (game, side) = (&self.game, self.game.to_move());
        match game.outcome_after(cell) {
            Some(Outcome::Win(winner)) => winner.sign() as f64,
            Some(Outcome::Draw) => 0.0,
            None => V::to_value(values.score_after(cursor, cell.index(game.rules()), side)),
        }
    }

    /// The greedy move and the value that it leads to: a win, or else any of the moves that the
    /// model values highest among those that do not lose by a line.
    fn best_move<V: ModelValues>(
        &self,
        values: &V,
        cursor: &V::Cursor,
        dice: &mut Dice,
    ) -> (Move, f64) {
        let (game, side) = (&self.game, self.game.to_move());
        let last = (game.empty_cells() == 1).then(|| game.legal_moves()[0]);
        if let Some(cell) = last.or_else(|| self.winning_move()) {
            return (cell, self.value_after(values, cursor, cell));
        }
        let (mut best, mut best_score, mut ties) = (game.legal_moves()[0], i64::MIN, 0);
        let is_misere = game.rules().is_misere();
        for &cell in game.legal_moves() {
            if is_misere && game.ends_with_line(cell) {
                continue;
            }
            let score = side.sign() * values.score_after(cursor, cell.index(game.rules()), side);
            if score >= best_score {
                ties = if score > best_score { 1 } else { ties + 1 };
                if ties == 1 || dice.below(ties) == 0 {
                    (best, best_score) = (cell, score);
                }
            }
        }
        // With no tie counted, every move makes a line, and so loses.
        (best, if ties > 0 { V::to_value(side.sign() * best_score) } else { -side.sign() as f64 })
    }

    fn winning_move(&self) -> Option<Move> {
        let game = &self.game;
        let Some(layout) = &self.layout else {
            return game.legal_moves().iter().copied().find(|&cell| game.would_win(cell));
        };
        let [mine, theirs] = game.stones_from_mover();
        let wins = layout.completions(mine) & !(mine | theirs);
        wins.indices().next().map(|index| Move::of_index(index, game.rules()))
    }

    /// Computes each position's error against its λ-return: the next value, blended with the next
    /// target. That equals the sum of eligibility traces over a game. An exploratory move says
    /// nothing of earlier positions, so the blend stops there, as in Watkins's Q(λ).
    fn find_errors(&mut self, lambda: f64, opponent: Option<Side>) {
        self.errors.clear();
        let mut target = match self.game.outcome() {
            Some(Outcome::Win(winner)) => winner.sign() as f64,
            _ => 0.0,
        };
        let mut is_next_learned = true;
        for (ply, step) in self.steps.iter().enumerate().rev() {
            target = match step.is_exploratory {
                true => step.next_value,
                false if is_next_learned => step.next_value + lambda * (target - step.next_value),
                false => target,
            };
            // Against an opponent, update only the positions after the model's own moves. The model
            // chooses among the other positions when it has the other side, and the opponent's play
            // would distort their values.
            is_next_learned = opponent.is_none_or(|opponent| opponent == Side::after(ply));
            self.errors.push(if is_next_learned { target - step.value } else { 0.0 });
        }
        self.errors.reverse();
    }
}
