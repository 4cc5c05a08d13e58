//! Paired tests of how often two agents keep the outcome, on the same positions.

use super::answers::{MoveChances, SolvedPosition};
use crate::agent::Entrant;
use crate::arena::stats::{PairedMarks, holm};
use crate::base::text::table;
use crate::files::sheet::{Columns, Sheet, columns};

/// One agent's `keep_rate` against that of an agent listed before it.
#[derive(Clone, Debug)]
pub struct PairedGrade {
    agent: String,
    versus: String,
    pub marks: PairedMarks,
}

impl PairedGrade {
    pub fn new(agent: &Entrant, versus: &Entrant) -> Self {
        let (agent, versus) = (agent.name.clone(), versus.name.clone());
        Self { agent, versus, marks: PairedMarks::default() }
    }

    /// Adds a batch of positions, with the moves of the agent and those of the other.
    pub fn add(&mut self, answers: &[SolvedPosition], own: &[MoveChances], other: &[MoveChances]) {
        for ((answer, own), other) in answers.iter().zip(own).zip(other) {
            self.marks.add(answer.keep_chance(own), answer.keep_chance(other));
        }
    }

    /// The columns of a paired test, in a table whose rows may have one.
    pub fn columns<R: 'static>(test: fn(&R) -> Option<&Self>) -> Columns<R> {
        let marks = move |row: &R| test(row).map(|test| test.marks);
        let interval = move |row: &R| marks(row).map(PairedMarks::interval).unzip();
        Columns::none()
            .with("versus", move |row| test(row).map(|test| test.versus.as_str()).into())
            .with("keep_diff", move |row| marks(row).map(PairedMarks::difference).into())
            .with("keep_diff_low", move |row| interval(row).0.into())
            .with("keep_diff_high", move |row| interval(row).1.into())
            .with("p_value", move |row| marks(row).map(PairedMarks::p_value).into())
    }

    /// Each of `tests` with its p-value, adjusted for their number by Holm's method.
    fn adjusted(tests: Vec<Self>) -> Vec<(Self, f64)> {
        let adjusted = holm(&Vec::from_iter(tests.iter().map(|test| test.marks.p_value())));
        tests.into_iter().zip(adjusted).collect()
    }

    pub fn sheet(tests: Vec<Self>) -> Sheet {
        type Row = (PairedGrade, f64);
        columns![row: Row; "agent" => row.0.agent.as_str()]
            .and(Self::columns(|row: &Row| Some(&row.0)))
            .and(columns![row: Row;
                "p_holm" => row.1,
                "positions" => row.0.marks.pairs,
                "ahead" => row.0.marks.ahead,
                "behind" => row.0.marks.behind,
            ])
            .sheet(&Self::adjusted(tests))
    }

    pub fn table(tests: Vec<Self>) -> String {
        let points = |share: f64| format!("{:+.1}%", 100.0 * share);
        let row = |(Self { agent, versus, marks }, p): (Self, f64)| {
            let (low, high) = marks.interval();
            let interval = format!("{} to {}", points(low), points(high));
            let p = if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") };
            vec![agent, versus, points(marks.difference()), interval, p]
        };
        let p = if tests.len() > 1 { "p (Holm)" } else { "p" };
        let rows = Self::adjusted(tests).into_iter().map(row);
        table(&["Agent", "Versus", "Difference", "95% interval", p], "<<", rows)
    }
}
