//! Finds the games and positions that show why a check failed, and the mistake in each.

use std::cmp::Reverse;

use super::watched::NotedAnswer;
use crate::arena::GameRecord;
use crate::base::error::Result;
use crate::base::sort::SharedSort;
use crate::base::system::Context;
use crate::base::text::counted;
use crate::board::{Game, Move, Outcome, Rules, Side, moves_text};
use crate::commands::Tournament;
use crate::commands::grade::result_word;
use crate::files::sheet::{Cell, Columns};
use crate::report::Example;
use crate::search::solver::{Solver, SolverLimits};

/// The solver's nodes for explaining one game, and for all the positions of one grade. A limit in
/// nodes gives the same handout on every machine.
const NODES_FOR_A_GAME: u64 = 2_000_000;
const NODES_FOR_POSITIONS: u64 = 30_000_000;
const TABLE_BYTES: u64 = 16 << 20;
/// The lost and the drawn games of a pairing that are kept, since some may begin from a lost opening.
const GAMES_KEPT: usize = 5;
const POSITIONS_SHOWN: usize = 3;

/// A row of a study, with what would explain it to the agent's author if it failed.
pub struct ExplainedRow {
    pub cells: Vec<Cell>,
    pub examples: Vec<Example>,
}

impl ExplainedRow {
    pub fn all<R>(
        rows: &[R],
        columns: Columns<R>,
        examples: &dyn Fn(&R) -> Vec<Example>,
    ) -> Vec<Self> {
        rows.iter().map(|row| Self { cells: columns.cells(row), examples: examples(row) }).collect()
    }
}

/// Goes back through the finished `game` that `side` lost or drew, as far as its `given` moves.
/// Gives the last move that gave up a better result, with words on it; `Some(None)` if no move could
/// have done better; and `None` if the solver cannot tell.
fn find_mistake(game: &Game, side: Side, given: usize) -> Option<Option<(Move, String)>> {
    let reached = if game.outcome() == Some(Outcome::Draw) { 0 } else { -1 };
    let solver = Solver::with_table(game.rules(), TABLE_BYTES).ok()?;
    let mut solver = solver.with_limits(within(NODES_FOR_A_GAME));
    for stones in (given..game.moves().len()).rev().filter(|&at| Side::after(at) == side) {
        let before = Game::replaying(game.rules(), &game.moves()[..stones]);
        let (result, cell) = (solver.result(&before)?, game.moves()[stones]);
        if result > reached {
            let (result, best) = (result_word(result), moves_text(&solver.best_moves(&before)?.1));
            let words =
                format!(" Move {}, {cell}, gave up a {result}. Better: {best}.", stones + 1);
            return Some(Some((cell, words)));
        }
    }
    Some(None)
}

fn within(nodes: u64) -> SolverLimits<'static> {
    SolverLimits { nodes: Some(nodes), ..SolverLimits::default() }
}

/// A finished game that `side` lost or drew after `given` moves that no agent chose, and whether
/// the agent may be to blame for it.
pub fn game_example(game: &Game, side: Side, given: usize) -> (Example, bool) {
    let ending = if game.outcome() == Some(Outcome::Draw) { "draws" } else { "loses" };
    let mut words = format!("It {ending} this game as {side}.");
    if given > 0 {
        words += &format!(" The opening gave the first {}.", counted(given as u64, "move"));
    }
    match find_mistake(game, side, given) {
        Some(Some((cell, more))) => (Example::game(game, Some(cell), words + &more), true),
        Some(None) => {
            words += " No move of its own could have forced a better result.";
            (Example::game(game, None, words), false)
        }
        None => (Example::game(game, None, words), true),
    }
}

/// The first games that an agent did not win against one opponent, each with the agent's side.
#[derive(Default)]
struct GamesNotWon {
    forfeit: Option<Example>,
    defeats: Vec<(GameRecord, Side)>,
    draws: Vec<(GameRecord, Side)>,
}

fn final_position(record: &GameRecord) -> Game {
    Game::replaying(record.schedule.settings.rules, record.moves())
}

impl GamesNotWon {
    fn note(&mut self, record: &GameRecord, side: Side) {
        let kept = match record.outcome() {
            Outcome::Win(winner) if winner == side => return,
            _ if record.reason().is_forfeit() => {
                let cause = record.reason().with_detail(&record.forfeit_detail);
                self.forfeit
                    .get_or_insert_with(|| Example::forfeit(&final_position(record), cause));
                return;
            }
            Outcome::Win(_) => &mut self.defeats,
            Outcome::Draw => &mut self.draws,
        };
        kept.extend((kept.len() < GAMES_KEPT).then(|| (record.clone(), side)));
    }

    /// The first forfeit, and the first defeat or else draw that was the agent's fault.
    fn examples(&self) -> Vec<Example> {
        let mut blameless = None;
        for (record, side) in self.defeats.iter().chain(&self.draws) {
            match game_example(&final_position(record), *side, record.facts.opening_plies.into()) {
                (example, true) => return self.forfeit.iter().cloned().chain([example]).collect(),
                (example, false) => blameless = blameless.or(Some(example)),
            }
        }
        Vec::from_iter(self.forfeit.clone().or(blameless))
    }
}

/// Plays a gauntlet, and gives the rows of its first agent.
pub fn explained_games(tournament: &Tournament, context: &Context) -> Result<Vec<ExplainedRow>> {
    let mut by_opponent: Vec<GamesNotWon> = Vec::new();
    let results = tournament.play(context, |record| {
        let (side, opponent) = match record.schedule.seats(&record.facts.fixture) {
            [0, opponent] => (Side::X, opponent),
            [opponent, 0] => (Side::O, opponent),
            _ => return,
        };
        by_opponent.resize_with(by_opponent.len().max(opponent + 1), Default::default);
        by_opponent[opponent].note(record, side);
    })?;
    results.check_complete()?;
    let mut rows = Vec::new();
    for (summary, cells) in results.summaries().iter().zip(tournament.summary_rows(&results)) {
        if let [0, opponent] = summary.indices {
            let examples = by_opponent.get(opponent).map_or(Vec::new(), GamesNotWon::examples);
            rows.push(ExplainedRow { cells, examples });
        }
    }
    Ok(rows)
}

/// The first position among the `answers` in which the agent gave no legal move.
pub fn first_forfeit(rules: Rules, answers: &[NotedAnswer]) -> Option<Example> {
    answers.iter().find_map(|NotedAnswer { moves, choice }| {
        let cause = choice.as_ref().err()?;
        Some(Example::forfeit(&Game::replaying(rules, moves), cause.clone()))
    })
}

/// The position of a `nodes` study, with what the agent reported there.
pub fn reported_count(rules: Rules, answers: &[NotedAnswer]) -> Option<Example> {
    let NotedAnswer { moves, choice } = answers.first()?;
    let nodes = choice.as_ref().ok()?.nodes();
    let count = nodes.map_or("no nodes".to_owned(), |nodes| counted(nodes, "node"));
    Some(Example::position(&Game::replaying(rules, moves), None, format!("It reported {count}.")))
}

/// Some `answers` that give up a win or a draw or, with `wants_best`, that are not best. Late
/// positions come first, since they are the easiest to solve and to follow.
pub fn mistakes(rules: Rules, answers: &[NotedAnswer], wants_best: bool) -> Vec<Example> {
    let Ok(solver) = Solver::with_table(rules, TABLE_BYTES) else { return Vec::new() };
    let mut solver = solver.with_limits(within(NODES_FOR_POSITIONS));
    let mistake = |NotedAnswer { moves, choice }: &NotedAnswer| {
        let (game, cell) = (Game::replaying(rules, moves), choice.as_ref().ok()?.cell()?);
        let (before, after) = (solver.result(&game)?, -solver.result(&game.after(cell))?);
        let best = (after < before || wants_best).then(|| solver.best_moves(&game))??.1;
        let effect = match (after < before, before) {
            _ if best.contains(&cell) => return None,
            (true, _) => format!("turns a {} into a {}", result_word(before), result_word(after)),
            (false, 1) => "wins later than it could".to_owned(),
            (false, _) => "loses sooner than it must".to_owned(),
        };
        let words = format!("It played {cell}, which {effect}. Better: {}.", moves_text(&best));
        Some(Example::position(&game, Some(cell), words))
    };
    let mut answers: Vec<&NotedAnswer> = answers.iter().collect();
    answers.shared_sort_by_key(|answer| Reverse(answer.moves.len()));
    answers.into_iter().filter_map(mistake).take(POSITIONS_SHOWN).collect()
}
