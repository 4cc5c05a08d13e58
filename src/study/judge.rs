//! An agent that stands in for the solver, in the positions that are too early for it.

use crate::agent::{Agent, Choice, Entrant};
use crate::board::{Game, Rules};
use crate::error::{Error, Result, Warning, WarningKind, message, quoted, set};
use crate::solver::is_in_reach;
use crate::stats::Dice;
use crate::system::Stop;
use crate::text::{counted, grouped};

/// A count of nodes, so that its estimates repeat on any machine.
pub const USUAL_JUDGE: &str = "strong:nodes=500000";

/// The ply of the first move that the solver takes on, from 1. With more empty cells, a position
/// can take it minutes.
pub fn first_solved_ply(rules: Rules) -> usize {
    first_ply_within(rules, if rules.gravity() { 30 } else { 25 })
}

/// 1 on a board that the solver can play throughout; else the first ply with so few empty cells.
pub fn first_ply_within(rules: Rules, empty_cells: usize) -> usize {
    let is_whole = rules.cells() <= empty_cells || is_in_reach(rules);
    if is_whole { 1 } else { rules.cells() - empty_cells + 1 }
}

/// Who judges, and up to where. All threads share it.
pub struct Judge {
    pub entrant: Entrant,
    pub first_solved_ply: usize,
    pub seed: u64,
}

impl Judge {
    /// Whether the next move of `game` is the judge's to value, and not the solver's.
    pub fn takes(&self, game: &Game) -> bool {
        game.moves().len() + 1 < self.first_solved_ply
    }

    pub fn on_thread(&self, stop: &Stop) -> JudgeAtWork<'_> {
        JudgeAtWork { judge: self, agent: None, stop: stop.clone() }
    }

    /// Says how many of a job's verdicts or positions rest on it.
    pub fn warning(&self, estimates: u64, all: u64, noun: &str) -> Option<Warning> {
        let words = format!(
            "{} of {} {} by {}: the solver takes over at ply {}",
            grouped(estimates),
            counted(all, noun),
            if estimates == 1 { "is an estimate" } else { "are estimates" },
            self.entrant.name,
            self.first_solved_ply
        );
        (estimates > 0).then(|| Warning::new(WarningKind::Doubt, words))
    }
}

/// One thread's copy of a judge. An answer depends on no earlier question.
pub struct JudgeAtWork<'a> {
    pub judge: &'a Judge,
    /// Built at the first question, which a thread may never get.
    agent: Option<Box<dyn Agent>>,
    stop: Stop,
}

type Question = fn(&mut dyn Agent, &Game, &mut Dice) -> Vec<Choice>;

impl JudgeAtWork<'_> {
    /// The moves that it would play. There is at least one, and the first has a worth.
    pub fn best_moves(&mut self, game: &Game) -> Result<Vec<Choice>> {
        self.ask(game, "what its moves are worth", |agent, game, dice| agent.best_moves(game, dice))
    }

    /// Every move that it gives a worth. There is at least one.
    pub fn all_moves(&mut self, game: &Game) -> Result<Vec<Choice>> {
        self.ask(game, "what each move is worth", |agent, game, dice| {
            let mut moves = agent.all_moves(game, dice);
            moves.retain(|choice| choice.worth().is_some() || choice.cell().is_none());
            moves
        })
    }

    pub fn depends_on_position_alone(&mut self) -> bool {
        self.agent().depends_on_position_alone()
    }

    fn agent(&mut self) -> &mut dyn Agent {
        &mut **self.agent.get_or_insert_with(|| self.judge.entrant.build(&self.stop))
    }

    fn ask(&mut self, game: &Game, wanted: &str, question: Question) -> Result<Vec<Choice>> {
        let Judge { entrant, seed, .. } = self.judge;
        self.agent().new_game();
        let moves = question(self.agent(), game, &mut Dice::new(*seed));
        self.stop.check().and_then(|()| entrant.check_fault())?;
        let name = quoted(&entrant.name);
        let is_legal = |at| game.legal_moves().contains(&at);
        if !moves.iter().all(|choice| choice.cell().is_some_and(is_legal)) {
            let detail = self.agent().forfeit_detail().map(|why| format!(": {why}"));
            let detail = detail.unwrap_or_default();
            return Err(Error::failed(format!("the judge {name} gave no legal move{detail}")));
        }
        if moves.first().and_then(Choice::worth).is_none() {
            return Err(Error::input(format!("{name} does not say {wanted}, so it cannot judge"))
                .fix(message!["name an agent that searches, as in ", set("judge", USUAL_JUDGE)])
                .about("judge"));
        }
        Ok(moves)
    }
}
