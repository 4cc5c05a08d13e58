//! `eval`.

use std::sync::Arc;

use crate::board::{Move, Rules};
use crate::error::Result;
use crate::eval::{DEFAULT_EVALUATION, Evaluation, PreparedEvaluation};
use crate::input::Position;
use crate::request::{HasSettings, Job, Names, Positions, Request, Settings, Tabular};
use crate::sheet::{Columns, columns};
use crate::system::Context;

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

impl Eval {
    /// A model has no terms to show for one position, so it shows its value of each move.
    pub fn explain_models(&mut self) {
        self.all_moves |= self.positions.file.is_none()
            && self.evaluations.iter().all(Evaluation::is_model)
            && !self.evaluations.is_empty();
    }
}

/// e(p) for X.
pub struct Valuation {
    pub position: Arc<Position>,
    pub name: String,
    pub evaluation: PreparedEvaluation,
    pub value: f64,
    /// The move after which it has that value; `None` for the position itself.
    pub after: Option<Move>,
}

impl Job for Eval {
    type Row = Valuation;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Valuation) -> Result<()>,
    ) -> Result<()> {
        let (usual, names) = ([DEFAULT_EVALUATION.into()], self.names.checked()?);
        let wanted = if self.evaluations.is_empty() { &usual[..] } else { &self.evaluations };
        let prepared = wanted.iter().map(|evaluation| evaluation.prepare(self.rules, names));
        let prepared = prepared.collect::<Result<Vec<_>>>()?;
        let mut stream = self.positions.open(self.rules, context, |_| Ok(()))?;
        let meter = context.meter("positions", stream.total.map(|total| total as u64));
        let mut valuers: Vec<_> =
            prepared.iter().map(|ready| ready.valuer(&context.stop)).collect();
        let size = if self.all_moves { 1 } else { stream.total.map_or(1, |_| BATCH) };
        while let batch = stream.batch(size)?
            && !batch.is_empty()
        {
            meter.add(batch.len() as u64);
            let (mut asked, mut rows) = (Vec::new(), Vec::new());
            for position in batch.into_iter().map(Arc::new) {
                let moves = if self.all_moves {
                    position.game.moves_in_reading_order()
                } else {
                    Vec::new()
                };
                for after in [None].into_iter().chain(moves.into_iter().map(Some)) {
                    let mut reached = Position::clone(&position);
                    reached.game.play_all(after.as_slice());
                    asked.push(reached);
                    rows.push((position.clone(), after));
                }
            }
            let values = valuers.iter_mut().map(|valuer| valuer(&asked));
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

impl Request for Eval {
    const NAME: &str = "eval";
    const ABOUT: &str =
        "Show e(p) of a position, term by term; it is high when X (Player 1) is ahead";
    const EXAMPLES: &[&str] = &[
        "ttt-lab eval --eval nilsson --board ..O/.X./...",
        r#"ttt-lab eval --game 6x7 --eval "line2 + 8*line3" --moves 4453"#,
    ];
}

impl HasSettings for Eval {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .evaluations("eval", |job| &mut job.evaluations)
            .help("A name, a formula, `python:FILE` or `model:FILE`; several may be separated by commas [default: standard]")
            .signed();
        settings.game(|job| &mut job.rules);
        settings.group(|job| &mut job.positions);
        settings
            .switch("all_moves", |job| &mut job.all_moves)
            .help("Also give e(p) after each move; a table of one position does so for a model");
        settings.group(|job| &mut job.names);
    }
}
