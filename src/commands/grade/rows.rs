//! `grade --rows`: a row for each position and agent.

use super::answers::{MoveChances, SolvedPosition};
use super::{Grade, Grades, Sink};
use crate::agent::Entrant;
use crate::base::error::Result;
use crate::base::system::Context;
use crate::board::{Move, Rules, moves_text};
use crate::commands::request::{Job, Tabular};
use crate::files::Position;
use crate::files::sheet::{Columns, columns};

/// One agent's moves in one position, with the right answer.
pub struct GradedPosition {
    agent: String,
    position: Position,
    answer: SolvedPosition,
    moves: MoveChances,
}

impl GradedPosition {
    fn moves_text(&self) -> Option<String> {
        let moves: Vec<Move> = self.moves.iter().map(|&(cell, _)| cell).collect();
        (!moves.is_empty()).then(|| moves_text(&moves))
    }

    /// The outcome after the agent's move; `None` unless all of its moves lead to the same one.
    fn outcome_after(&self) -> Option<&'static str> {
        let mut results = self.moves.iter().map(|&(cell, _)| self.answer.result_after(cell));
        let first = results.next()?;
        self.answer.word(first).filter(|_| results.all(|result| result == first))
    }
}

/// Hands over the rows of a batch, position by position. `played` has a list for each entrant.
pub fn send_rows(
    positions: &[Position],
    answers: &[SolvedPosition],
    entrants: &[Entrant],
    played: &[Vec<MoveChances>],
    sink: Sink<GradedPosition>,
) -> Result<()> {
    for (at, (position, answer)) in positions.iter().zip(answers).enumerate() {
        for (entrant, own) in entrants.iter().zip(played) {
            let (position, answer, moves) = (position.clone(), answer.clone(), own[at].clone());
            sink(GradedPosition { agent: entrant.name.clone(), position, answer, moves })?;
        }
    }
    Ok(())
}

/// A grade whose rows are its agents' marks in each position. The rates become a note.
pub struct GradeByPosition<'a>(pub &'a Grade);

impl Job for GradeByPosition<'_> {
    type Row = GradedPosition;
    type Output = Grades;

    fn stream(&self, context: &Context, sink: Sink<GradedPosition>) -> Result<Grades> {
        let grades = self.0.grade(context, &mut |_| Ok(()), Some(sink))?;
        if !grades.agents().is_empty() {
            context.note(grades.agents_text());
        }
        Ok(grades)
    }
}

impl Tabular for GradeByPosition<'_> {
    /// The rows can be read back as a file of positions.
    fn columns(&self) -> Columns<GradedPosition> {
        columns![row: GradedPosition;
            "position" => row.position.text.as_str(),
            "agent" => row.agent.as_str(),
            "move" => row.moves_text(),
            "outcome" => row.answer.word(row.answer.result),
            "outcome_after" => row.outcome_after(),
            "decisive" => (!row.answer.best.is_empty()).then(|| u64::from(row.answer.is_decisive())),
            "best_rate" => row.answer.best_chance(&row.moves),
            "keep_rate" => row.answer.keep_chance(&row.moves),
            "best" => row.answer.best_text(),
            "basis" => row.answer.basis(),
        ]
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.0.lineup.rules)
    }
}
