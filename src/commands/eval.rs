//! The `eval` command: the static evaluation e(p) of positions, term by term.

use std::sync::Arc;

use super::by_name::{Answer, rows_answer};
use super::request::{Command, HasSettings, Job, Names, Positions, Settings, Tabular};
use super::terminal::Terminal;
use super::terminal::output::print;
use super::terminal::positions::distinct;
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::{counted, decimal, table};
use crate::board::{Move, Rules, Side};
use crate::eval::{DEFAULT_EVALUATION, Evaluation, Formula, PatternMatches, PreparedEvaluation};
use crate::files::Position;
use crate::files::sheet::{Columns, columns};

/// How many positions an evaluation is asked about at once.
const BATCH: usize = 1024;

#[derive(Default)]
pub struct Eval {
    rules: Rules,
    evaluations: Vec<Evaluation>,
    positions: Positions,
    names: Names,
    all_moves: bool,
}

/// One row of `eval`: an evaluation's value of a position, from X's point of view.
pub struct Valuation {
    position: Arc<Position>,
    name: String,
    evaluation: PreparedEvaluation,
    value: f64,
    /// The move played before evaluating; `None` for the position itself.
    after: Option<Move>,
}

impl Job for Eval {
    type Row = Valuation;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Valuation) -> Result<()>,
    ) -> Result<()> {
        let (default, names) = ([DEFAULT_EVALUATION.into()], self.names.checked()?);
        let wanted = if self.evaluations.is_empty() { &default[..] } else { &self.evaluations };
        let prepared = wanted.iter().map(|evaluation| evaluation.prepare(self.rules, names));
        let prepared = prepared.collect::<Result<Vec<_>>>()?;
        let mut stream = self.positions.open(self.rules, context, |_| Ok(()))?;
        let meter = context.meter("positions", stream.total.map(|total| total as u64));
        let mut evaluators: Vec<_> =
            prepared.iter().map(|ready| ready.batch_evaluator(&context.stop)).collect();
        let size = if self.all_moves { 1 } else { stream.total.map_or(1, |_| BATCH) };
        while let batch = stream.batch(size)?
            && !batch.is_empty()
        {
            meter.add(batch.len() as u64);
            let (mut asked, mut rows) = (Vec::new(), Vec::new());
            for position in batch.into_iter().map(Arc::new) {
                let moves = self.all_moves.then(|| position.game.moves_in_reading_order());
                for after in [None].into_iter().chain(moves.into_iter().flatten().map(Some)) {
                    let mut reached = Position::clone(&position);
                    reached.game.play_all(after.as_slice());
                    asked.push(reached);
                    rows.push((position.clone(), after));
                }
            }
            let values = evaluators.iter_mut().map(|evaluate| evaluate(&asked));
            let values = values.collect::<Result<Vec<_>>>()?;
            for (at, (position, after)) in rows.into_iter().enumerate() {
                for ((wanted, evaluation), values) in wanted.iter().zip(&prepared).zip(&values) {
                    let (position, name) = (position.clone(), wanted.name().to_owned());
                    let (evaluation, value) = (evaluation.clone(), values[at]);
                    sink(Valuation { position, name, evaluation, value, after })?;
                }
            }
        }
        Ok(())
    }
}

impl Tabular for Eval {
    fn columns(&self) -> Columns<Valuation> {
        let columns = columns![row: Valuation;
            "position" => row.position.text(),
            "eval" => row.name.as_str(),
            "value" => row.value,
            "label" => row.position.label_cell(),
        ];
        let moves = columns![row: Valuation; "move" => row.after.map(|cell| cell.to_string())];
        columns.and_if(self.all_moves, moves)
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.rules)
    }
}

impl Command for Eval {
    const NAME: &str = "eval";
    const ABOUT: &str =
        "Show e(p) of a position, term by term; it is high when X (Player 1) is ahead";
    const EXAMPLES: &[&str] = &[
        "ttt-lab eval --eval nilsson --board ..O/.X./...",
        r#"ttt-lab eval --game 6x7 --eval "line2 + 8*line3" --moves 4453"#,
    ];

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        // A model has no terms to show, so a single position gets the values after its moves.
        let has_only_models =
            !self.evaluations.is_empty() && self.evaluations.iter().all(Evaluation::is_model);
        self.all_moves |= terminal.is_table() && has_only_models && self.positions.file.is_none();
        terminal.run(&self, |rows, sheet| {
            let text = match distinct(rows.iter().map(|row| &*row.position))[..] {
                [position] if rows.iter().any(|row| row.after.is_some()) => {
                    Some(values_of_moves(position, rows))
                }
                [position] => all_breakdowns(position, rows),
                _ => None,
            };
            text.map_or_else(|| terminal.print_sheet(&sheet), print)
        })
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Eval {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .evaluations("eval", |job| &mut job.evaluations)
            .help(
                "A name, a formula, `python:FILE` or `model:FILE`; several may be separated by \
                 commas",
            )
            .default_text(DEFAULT_EVALUATION)
            .signed();
        settings.game(|job| &mut job.rules);
        settings.group(|job| &mut job.positions);
        settings
            .switch("all_moves", |job| &mut job.all_moves)
            .help("Also give e(p) after each move; a table of one position does so for a model");
        settings.group(|job| &mut job.names);
    }
}

/// A table of the value after each move, with a column for each evaluation.
fn values_of_moves(position: &Position, rows: &[Valuation]) -> String {
    let by_move: Vec<_> = rows.chunk_by(|one, other| one.after == other.after).collect();
    let header: Vec<_> =
        ["After"].into_iter().chain(by_move[0].iter().map(|row| &*row.name)).collect();
    let lines = by_move.iter().map(|rows| {
        let after = rows[0].after.map_or("no move".to_owned(), |cell| cell.to_string());
        [after].into_iter().chain(rows.iter().map(|row| format!("{:.4}", row.value))).collect()
    });
    format!(
        "{}\n\n{} to move. Values are for X.\n\n{}",
        position.diagram().trim_end(),
        position.to_move(),
        table(&header, "<", lines)
    )
}

/// The board and each evaluation's terms; `None` unless every evaluation is a formula.
fn all_breakdowns(position: &Position, rows: &[Valuation]) -> Option<String> {
    let mut parts = vec![position.diagram().trim_end().to_owned()];
    for row in rows {
        parts.push(term_breakdown(&row.name, row.evaluation.formula()?, position));
    }
    Some(parts.join("\n"))
}

/// The feature counts and each term's share of e(p), so that a reader can check the sum by hand.
fn term_breakdown(text: &str, formula: &Formula, position: &Position) -> String {
    let (game, me) = (position.game(), Side::X.seen_from(position.began));
    let mut parts = vec![format!("\nEvaluation {text}, where `me` is X")];
    let features = formula.amounts(game);
    if !features.is_empty() {
        let rows = features.into_iter().map(|(feature, amounts)| {
            let [x, o] = [me, me.other()].map(|side| amounts[side as usize]);
            vec![shortened(&feature), decimal(x), decimal(o), decimal(x - o)]
        });
        parts.push(table(&["Feature", "X", "O", "X - O"], "<", rows));
    }
    parts.extend(formula.matches(game).iter().map(|it| pattern_matches_text(it, position)));
    let shares = formula.terms().zip(formula.shares(game, me));
    let rows = shares.map(|(term, share)| vec![shortened(term), decimal(share)]);
    let total = vec!["e(p)".to_owned(), decimal(formula.value(game, me))];
    parts.push(table(&["Term", "Share"], "<", rows.chain([total])));
    if game.outcome().is_some() {
        parts
            .push("This game is over, so a search would score its result and not e(p).".to_owned());
    }
    parts.join("\n\n")
}

/// Shortens a term to one line, leaving out the middle of a large table.
fn shortened(term: &str) -> String {
    const KEPT: usize = 12;
    let words: Vec<&str> = term.split_whitespace().collect();
    if words.len() <= 2 * KEPT || !term.to_lowercase().contains("table(") {
        return words.join(" ");
    }
    format!("{} ... {}", words[..KEPT].join(" "), words[words.len() - KEPT / 2..].join(" "))
}

/// Lists the ends of each run that a pattern matches, and draws the board with those cells in
/// brackets.
fn pattern_matches_text(
    PatternMatches { pattern, side, runs }: &PatternMatches,
    position: &Position,
) -> String {
    let ends: Vec<String> =
        runs.iter().map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
    let cells: Vec<Move> = runs.concat();
    let board = position.game.diagram_with(|cell, mark| match cell {
        Some(cell) if cells.contains(&cell) => format!("[{mark}]"),
        _ => format!(" {mark} "),
    });
    let (board, side) = (position.as_given(board), side.seen_from(position.began));
    let count = counted(runs.len() as u64, "run");
    format!("{pattern} matches {count} for {side}: {}\n\n{board}", ends.join(", "))
}
