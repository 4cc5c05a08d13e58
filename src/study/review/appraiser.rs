//! Puts each position of a game to the solver or, beyond its reach, to a judge.

use std::mem;
use std::sync::Arc;

use super::appraisal::Appraisal;
use super::memory::Memory;
use super::moves::{PlayedGame, ReviewedMove};
use crate::agent::{Agent, Entrant};
use crate::board::{Game, Rules};
use crate::error::{Error, Result, message, quoted, set};
use crate::solver::{Limits, Solver, is_in_reach};
use crate::stats::Dice;
use crate::system::Stop;

const GOOD_JUDGE: &str = "ab:nodes=1000000";

/// The ply of the first move that the solver takes on, from 1.
pub fn first_solved_ply(rules: Rules) -> usize {
    // With more empty cells, one game can take it many minutes.
    let most = if rules.gravity() { 30 } else { 25 };
    if rules.cells() <= most || is_in_reach(rules) { 1 } else { rules.cells() - most + 1 }
}

/// How moves are judged. All threads share it.
pub struct Method {
    pub solver: Solver,
    pub judge: Option<Entrant>,
    pub first_solved_ply: usize,
    pub seed: u64,
    /// Counts need no list of the best moves, which is most of the solver's work.
    pub lists_best: bool,
    /// The threads that join in each position, if there are more of them than games.
    pub helpers: usize,
    pub memory: Memory,
}

/// One thread's share of a review.
pub struct Appraiser<'a> {
    method: &'a Method,
    judge: Option<Box<dyn Agent>>,
    stop: Stop,
}

impl<'a> Appraiser<'a> {
    pub fn new(method: &'a Method, stop: Stop) -> Self {
        Self { method, judge: method.judge.as_ref().map(|judge| judge.build(&stop)), stop }
    }

    pub fn review(&mut self, played: PlayedGame) -> Result<Vec<ReviewedMove>> {
        self.check_reach(played.rules)?;
        let mut game = Game::replaying(played.rules, &played.moves);
        // From the end: each position fills the table for the one before it, and bounds its score.
        let (mut after, mut steps) = (self.appraise(&game, None)?, Vec::new());
        while let Some(cell) = game.undo() {
            let before = self.appraise(&game, after.score.map(|score| -score))?;
            // Else the judge's last move would get the blame for all that the judge had missed.
            if before.score.is_none() && after.score.is_some() && !ends_at_once(&game.after(cell)) {
                after = Arc::new(self.ask_judge(&game.after(cell))?);
            }
            steps.push([before.clone(), mem::replace(&mut after, before)]);
        }
        steps.reverse();
        Ok(ReviewedMove::of_game(played, steps))
    }

    fn check_reach(&self, rules: Rules) -> Result<()> {
        let first = self.method.first_solved_ply;
        if first <= 1 || self.judge.is_some() {
            return Ok(());
        }
        let cause =
            format!("on {rules} the moves before ply {first} are beyond the solver's reach");
        let fix = message![
            "name an agent to estimate them, as in ",
            set("judge", GOOD_JUDGE),
            "\nor let the solver try, however long it takes, with ",
            set("solve_from", 1)
        ];
        Err(Error::input(cause).fix(fix).about("judge"))
    }

    /// `floor` is the score of one of the moves, if that is known.
    fn appraise(&mut self, game: &Game, floor: Option<i32>) -> Result<Arc<Appraisal>> {
        self.stop.check()?;
        let Method { memory, first_solved_ply, .. } = self.method;
        if game.moves().len() + 1 >= *first_solved_ply || ends_at_once(game) {
            memory.recall_or(game, || self.solve(game, floor))
        } else if self.judge.as_ref().is_some_and(|judge| judge.depends_on_position_alone()) {
            memory.recall_or(game, || self.ask_judge(game))
        } else {
            self.ask_judge(game).map(Arc::new)
        }
    }

    fn solve(&self, game: &Game, floor: Option<i32>) -> Result<Appraisal> {
        let helpers = || self.method.helpers;
        let limits =
            Limits { stop: Some(&self.stop), helpers: Some(&helpers), ..Limits::default() };
        let mut solver = self.method.solver.inquire(limits);
        let solved =
            solver.score_within(game, floor.unwrap_or(i32::MIN), i32::MAX).and_then(|score| {
                let best =
                    if self.method.lists_best { solver.moves_worth(game, score)? } else { vec![] };
                Some(Appraisal::solved(score, best))
            });
        solved.ok_or_else(|| Error::interrupted("interrupted"))
    }

    fn ask_judge(&mut self, game: &Game) -> Result<Appraisal> {
        let (entrant, judge) =
            self.method.judge.as_ref().zip(self.judge.as_mut()).expect("the reach was checked");
        judge.new_game();
        let best = judge.best_moves(game, &mut Dice::new(self.method.seed));
        self.stop.check().and_then(|()| entrant.check_fault())?;
        let name = quoted(&entrant.name);
        if !best
            .iter()
            .all(|choice| choice.cell().is_some_and(|at| game.legal_moves().contains(&at)))
        {
            let detail = judge.forfeit_detail().map(|why| format!(": {why}")).unwrap_or_default();
            return Err(Error::failed(format!("the judge {name} gave no legal move{detail}")));
        }
        Appraisal::judged(&best).ok_or_else(|| {
            Error::input(format!(
                "{name} does not say what its moves are worth, so it cannot judge"
            ))
            .fix(message!["name an agent that searches, as in ", set("judge", GOOD_JUDGE)])
            .about("judge")
        })
    }
}

/// Whether the game is over, or must be within two moves. The solver sees that on any board.
fn ends_at_once(game: &Game) -> bool {
    game.can_win() || game.legal_moves().iter().all(|&cell| game.after(cell).can_win())
}
