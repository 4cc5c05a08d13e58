//! Values each position of a game with the solver or, beyond its reach, with a judge.

use std::collections::HashMap;
use std::mem;
use std::sync::{Arc, Mutex, OnceLock};

use super::games::PlayedGame;
use super::moves::ReviewedMove;
use crate::agent::Choice;
use crate::base::error::{Error, Result};
use crate::base::system::{Stop, lock};
use crate::board::{Bits, Board, Game, Move, Side};
use crate::commands::grade::loses_at_once;
use crate::commands::request::judge::{Judge, ThreadJudge};
use crate::search::solver::{Solver, SolverLimits};

/// The solver, judge agent and cache with which a review values moves. All threads share it.
pub struct ReviewMethod {
    pub solver: Solver,
    /// The judge; `None` if the solver takes every move.
    pub judge: Option<Judge>,
    /// Whether to list the best moves, which is most of the solver's work. Counts do not need them.
    pub lists_best: bool,
    /// The extra threads that help to solve each position, when threads outnumber games.
    pub helpers: usize,
    pub cache: AppraisalCache,
}

/// One thread's reviewer, which values the positions of a game.
pub struct Appraiser<'a> {
    method: &'a ReviewMethod,
    judge: Option<ThreadJudge<'a>>,
    stop: Stop,
}

impl<'a> Appraiser<'a> {
    pub fn new(method: &'a ReviewMethod, stop: Stop) -> Self {
        Self { method, judge: method.judge.as_ref().map(|judge| judge.on_thread(&stop)), stop }
    }

    pub fn review(&mut self, played: PlayedGame) -> Result<Vec<ReviewedMove>> {
        let mut game = Game::replaying(played.rules, &played.moves);
        // Work backwards: each position fills the transposition table for the one before it, and
        // bounds its score.
        let (mut after, mut steps) = (self.appraise(&game, None)?, Vec::new());
        for &cell in played.moves[played.given_plies..].iter().rev() {
            game.undo();
            let before = self.appraise(&game, after.score.map(|score| -score))?;
            // At the handover to the solver, the judge also values the position after the move.
            // Otherwise that move would be blamed for every earlier error that the judge missed.
            if before.score.is_none()
                && after.score.is_some()
                && !ends_at_once(&game.after(cell))
                && let Some(judge) = &mut self.judge
            {
                after = Arc::new(Appraisal::judged(judge, &game.after(cell))?);
            }
            steps.push([before.clone(), mem::replace(&mut after, before)]);
        }
        steps.reverse();
        Ok(ReviewedMove::of_game(played, steps))
    }

    /// Values a position. `floor` is a lower bound on its score: the known score of one of its
    /// moves.
    fn appraise(&mut self, game: &Game, floor: Option<i32>) -> Result<Arc<Appraisal>> {
        self.stop.check()?;
        let cache = &self.method.cache;
        let Some(judge) =
            self.judge.as_mut().filter(|it| it.judge.takes(game) && !ends_at_once(game))
        else {
            return cache.get_or_compute(game, &mut || self.solve(game, floor));
        };
        match judge.depends_on_position_alone() {
            true => cache.get_or_compute(game, &mut || Appraisal::judged(judge, game)),
            false => Appraisal::judged(judge, game).map(Arc::new),
        }
    }

    fn solve(&self, game: &Game, floor: Option<i32>) -> Result<Appraisal> {
        let helpers = || self.method.helpers;
        let limits = SolverLimits {
            stop: Some(&self.stop),
            helpers: Some(&helpers),
            ..SolverLimits::default()
        };
        let mut solver = self.method.solver.with_limits(limits);
        let stopped = || Error::interrupted("interrupted");
        let score = solver.score_within(game, floor.unwrap_or(i32::MIN), i32::MAX);
        let (score, mut best) = (score.ok_or_else(stopped)?, Vec::new());
        if self.method.lists_best {
            best = solver.moves_with_score(game, score).ok_or_else(stopped)?;
        }
        Ok(Appraisal { result: Some(score.signum()), score: Some(score), best })
    }
}

/// Whether the game is over or is forced to end within two moves, and so is trivial to solve.
fn ends_at_once(game: &Game) -> bool {
    game.can_win() || game.legal_moves().iter().all(|&cell| loses_at_once(game, cell))
}

/// What a position is worth to the side to move.
#[derive(Debug)]
pub struct Appraisal {
    /// The mover's result: 1, 0 or -1 for a win, draw or loss; `None` if the judge proves none.
    pub result: Option<i32>,
    /// The exact score, which only the solver gives.
    pub score: Option<i32>,
    /// The best moves, in reading order.
    pub best: Vec<Move>,
}

impl Appraisal {
    fn judged(judge: &mut ThreadJudge, game: &Game) -> Result<Self> {
        let choices = judge.best_moves(game)?;
        let best = choices.iter().filter_map(Choice::cell).collect();
        Ok(Self { result: choices[0].foreseen_result(), score: None, best })
    }

    /// The result, with an undecided game counted as a draw.
    pub fn standing(&self) -> i32 {
        self.result.unwrap_or(0)
    }
}

/// The most positions in the cache, which then takes about 30 MB.
const MAX_POSITIONS: usize = 100_000;

type PositionKey = [Board; 2];
/// A cache entry. The first thread to ask fills it, while any others wait.
type Slot = Arc<OnceLock<Result<Arc<Appraisal>>>>;

#[derive(Default)]
pub struct AppraisalCache(Mutex<HashMap<PositionKey, Slot>>);

impl AppraisalCache {
    fn get_or_compute(
        &self,
        game: &Game,
        appraise: &mut dyn FnMut() -> Result<Appraisal>,
    ) -> Result<Arc<Appraisal>> {
        self.slot(game).get_or_init(|| appraise().map(Arc::new)).clone()
    }

    fn slot(&self, game: &Game) -> Slot {
        let mut slots = lock(&self.0);
        if slots.len() >= MAX_POSITIONS {
            // Evict the later positions, since early ones cost the most and recur most often.
            let ply = |[x, o]: &PositionKey| (x.count() + o.count()) as usize;
            let mean = slots.keys().map(ply).sum::<usize>() / slots.len();
            slots.retain(|stones, _| ply(stones) < mean);
        }
        slots.entry([Side::X, Side::O].map(|side| *game.stones(side))).or_default().clone()
    }
}
