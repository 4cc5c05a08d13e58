//! The solver and the judge of a job, with their settings. A judge is an agent that estimates the
//! positions that are too slow to solve.

use std::slice;

use super::names::Names;
use super::settings::{HasSettings, Settings};
use super::values::{one_of, read_size, word_for};
use crate::agent::{Agent, AgentSpec, Choice, Entrant, check_tables};
use crate::base::dice::Dice;
use crate::base::error::{Error, Result, Warning, WarningKind, message, quoted, set, setting};
use crate::base::system::{Context, Stop};
use crate::base::text::{counted, grouped, size_text};
use crate::board::{Game, Rules};
use crate::search::solver::{DEFAULT_TABLE_BYTES, Solver, comparable_empty_cells, is_in_reach};

/// The default judge is limited by nodes and not by time, so that its estimates repeat on any
/// machine.
pub const DEFAULT_JUDGE: &str = "strong:nodes=500000";
const ON_OFF: &[(&str, bool)] = &[("on", true), ("off", false)];

/// The first ply, from 1, that the solver handles by default. Earlier positions have more empty
/// cells, and can take minutes to solve.
pub fn first_solved_ply(rules: Rules) -> usize {
    first_ply_within(rules, comparable_empty_cells(rules, if rules.gravity() { 30 } else { 25 }))
}

/// The first ply, from 1, with at most `empty_cells` empty cells; 1 if the solver can handle the
/// whole game.
pub fn first_ply_within(rules: Rules, empty_cells: usize) -> usize {
    let is_whole = rules.playable_cells() <= empty_cells || is_in_reach(rules);
    if is_whole { 1 } else { rules.playable_cells() - empty_cells + 1 }
}

/// The judging agent, and the ply at which the solver takes over. All threads share it.
pub struct Judge {
    pub entrant: Entrant,
    pub first_solved_ply: usize,
    pub seed: u64,
}

impl Judge {
    /// Whether `game` is too early for the solver, so that the judge values its next move.
    pub fn takes(&self, game: &Game) -> bool {
        game.moves().len() + 1 < self.first_solved_ply
    }

    pub fn on_thread(&self, stop: &Stop) -> ThreadJudge<'_> {
        ThreadJudge { judge: self, agent: None, stop: stop.clone() }
    }

    /// A warning that says how many of a job's verdicts or positions are this judge's estimates.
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

/// One thread's copy of the judge agent. It is reset for each position, so order has no effect.
pub struct ThreadJudge<'a> {
    pub judge: &'a Judge,
    /// The judge agent, built on first use, since a thread may never need it.
    agent: Option<Box<dyn Agent>>,
    stop: Stop,
}

type Question = fn(&mut dyn Agent, &Game, &mut Dice) -> Vec<Choice>;

impl ThreadJudge<'_> {
    /// The moves that the judge would play. There is at least one.
    pub fn best_moves(&mut self, game: &Game) -> Result<Vec<Choice>> {
        self.ask(game, "what its moves are worth", |agent, game, dice| agent.best_moves(game, dice))
    }

    /// Every move to which the judge gives a value. There is at least one.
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
        // `strong` searches, but has no value for a move that it turns to once its choice is refuted.
        let has_searched = |choice: &Choice| choice.depth.is_some() && entrant.program().is_none();
        if !moves.first().is_some_and(|choice| choice.worth().is_some() || has_searched(choice)) {
            return Err(Error::input(format!("{name} does not say {wanted}, so it cannot judge"))
                .fix(message!["name an agent that searches, as in ", set("judge", DEFAULT_JUDGE)])
                .about("judge"));
        }
        Ok(moves)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SolverSettings {
    pub table_bytes: u64,
    pub uses_book: bool,
}

impl SolverSettings {
    pub fn solver(self, rules: Rules) -> Result<Solver> {
        let mut solver = Solver::with_table(rules, self.table_bytes)?;
        solver.use_book = self.uses_book;
        Ok(solver)
    }
}

impl Default for SolverSettings {
    fn default() -> Self {
        Self { table_bytes: DEFAULT_TABLE_BYTES, uses_book: true }
    }
}

impl HasSettings for SolverSettings {
    fn declare(settings: &mut Settings<Self>) {
        let Self { table_bytes, uses_book } = Self::default();
        settings
            .with("table", "SIZE", |solver, size: String| {
                read_size(&size, "table").map(|bytes| solver.table_bytes = bytes)
            })
            .help("The solver's table, shared by all threads")
            .default_text(size_text(table_bytes))
            .flag_only();
        settings
            .with("book", "BOOK", |solver, word: String| {
                one_of(&word, "book", ON_OFF).map(|on| solver.uses_book = on)
            })
            .help("Use the opening book on 6x7")
            .default_text(word_for(uses_book, ON_OFF))
            .choices(&["on", "off"])
            .flag_only();
    }
}

#[derive(Clone, Debug, Default)]
pub struct JudgeSettings {
    pub spec: Option<AgentSpec>,
    pub solve_from: Option<usize>,
}

/// The facts about a job that decide whether it needs a judge.
pub struct JudgedWork<'a> {
    pub rules: Rules,
    pub names: &'a Names,
    pub seed: u64,
    /// The number of threads, each of which may build a copy of the judge.
    pub at_once: usize,
    /// The ply of the earliest move to be judged, from 1.
    pub first_ply: usize,
    pub first_solved_ply: usize,
}

impl JudgeSettings {
    pub fn is_given(&self) -> bool {
        self.spec.is_some() || self.solve_from.is_some()
    }

    pub fn first_solved_ply(&self, rules: Rules) -> usize {
        self.solve_from.unwrap_or_else(|| first_solved_ply(rules))
    }

    /// Builds the job's judge, or returns `None` if the solver takes every move.
    pub fn appoint(&self, work: &JudgedWork, context: &Context) -> Result<Option<Judge>> {
        let &JudgedWork { rules, names, seed, at_once, first_ply, first_solved_ply } = work;
        let is_needed = first_ply < first_solved_ply;
        let spec = match &self.spec {
            Some(spec) => spec.clone(),
            None if is_needed => DEFAULT_JUDGE.parse()?,
            None => return Ok(None),
        };
        let entrant = Entrant::new(&spec, rules, names.checked()?)
            .and_then(|entrant| check_tables(slice::from_ref(&entrant), at_once).map(|()| entrant))
            .map_err(|error| error.about("judge"))?;
        if !is_needed {
            context.note(message![
                format!("The solver reaches every move, so {} is not asked. ", entrant.name),
                setting("solve_from"),
                " gives it the early ones."
            ]);
        }
        Ok(is_needed.then_some(Judge { entrant, first_solved_ply, seed }))
    }
}

impl HasSettings for JudgeSettings {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .agent("judge", |judge, spec| judge.spec = Some(spec))
            .help("The agent that estimates the moves beyond the solver's reach")
            .default_text(DEFAULT_JUDGE);
        settings
            .value("solve_from", "PLY", |judge| &mut judge.solve_from)
            .help("Give the solver the moves from this ply on, and the judge those before")
            .default_text("as early as it can");
    }
}
