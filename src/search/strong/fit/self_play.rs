//! The games that evaluations learn from.
//!
//! A position's worth learns from the scores that short searches give it and the positions after it
//! (λ-returns). A move's promise learns from which move the search chose.

use crate::base::dice::Dice;
use crate::base::system::Stop;
use crate::board::{Game, Move, Outcome, Rules};
use crate::search::budget::Budget;
use crate::search::strong::evaluation::{StrongScore, expected_result, is_decisive, is_proven};
use crate::search::strong::position::CellShapes;
use crate::search::strong::root::StrongRoot;
use crate::search::strong::search::StrongSearch;

const EXPLORATION: f64 = 0.04;
const LAMBDA: f32 = 0.6;

/// One position of a game.
pub struct Lesson {
    pub played: Move,
    pub best: CellShapes,
    pub score: StrongScore,
    /// The result to expect, for the side to move.
    pub target: f32,
}

impl Lesson {
    /// In a lost position, the choice says little.
    pub fn teaches_a_move(&self) -> bool {
        self.score > 0 || !is_decisive(self.score)
    }
}

pub struct SelfPlayGame {
    pub opening: Game,
    pub lessons: Vec<Lesson>,
}

pub fn random_opening(rules: Rules, dice: &mut Dice) -> Game {
    let mut game = Game::new(rules);
    for _ in 0..dice.below(9) {
        // On a large free board, half of the stones go near the last, so that they meet.
        let reach = if rules.gravity() || dice.below(2) == 0 { usize::MAX } else { 2 };
        let is_near = |cell: &&Move| {
            game.moves().last().is_none_or(|last| {
                last.column().abs_diff(cell.column()).max(last.row().abs_diff(cell.row())) <= reach
            })
        };
        let moves: Vec<_> = game.legal_moves().iter().filter(is_near).copied().collect();
        if !moves.is_empty() && !game.can_win() {
            game.play_all(&[dice.pick(&moves)]);
        }
    }
    game
}

pub fn self_play(
    searcher: &mut StrongSearch,
    opening: Game,
    nodes: u64,
    dice: &mut Dice,
) -> SelfPlayGame {
    let rules = searcher.position.rules();
    let (mut game, mut lessons, stop) = (opening.clone(), Vec::new(), Stop::default());
    searcher.table.clear();
    while game.outcome().is_none() {
        let mut root = StrongRoot::new(searcher, &game, dice);
        root.deepen(searcher, &mut Budget::new(nodes, 0, None, &stop));
        let (best, score) = (root.moves[0].cell, root.moves[0].score.unwrap_or(0));
        let strays = dice.fraction() < EXPLORATION;
        let played =
            if strays { dice.pick(&root.moves[..root.moves.len().min(6)]).cell } else { best };
        let played = Move::of_index(played, rules);
        lessons.push(Lesson { played, best, score, target: 0.0 });
        game.play_all(&[played]);
    }
    let mut later = if game.outcome() == Some(Outcome::Draw) { 0.0 } else { -1.0 };
    for lesson in lessons.iter_mut().rev() {
        let is_followed = lesson.played.index(rules) == lesson.best && !is_proven(lesson.score);
        let share = if is_followed { LAMBDA } else { 0.0 };
        lesson.target = (1.0 - share) * expected_result(lesson.score) - share * later;
        later = lesson.target;
    }
    SelfPlayGame { opening, lessons }
}
