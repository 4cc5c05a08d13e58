//! Grades as tables of plain text.

use super::Grades;
use super::agents::AgentGrade;
use super::pairs::PairedGrade;
use super::rate::{Rate, Stage, StagedRate};
use crate::base::text::{counted, grouped, table};

impl Grades {
    /// The rates of the agents, of which there must be at least one.
    pub(super) fn agents_text(&self) -> String {
        let (grades, first, mut sections) = (&self.agents, &self.agents[0], Vec::new());
        let mut add = |title: &str, table| sections.push(section(title, first.estimates(), table));
        let staged = |rate: fn(&AgentGrade) -> &StagedRate| {
            rates_table("Agent", grades.iter().map(|grade| (grade.agent(), rate(grade))).collect())
        };
        if !first.is_weak() {
            add("Plays a move of best score", staged(|grade| &grade.best));
        }
        add("Keeps the win, draw or loss", staged(|grade| &grade.keep));
        if first.error_rate().positions() > 0 {
            let decisive = counted(first.error_rate().positions(), "position");
            let rows = grades.iter().map(|grade| rate_row(grade.agent(), grade.error_rate()));
            add(
                &format!("Gives up the outcome, in the {decisive} where some move does"),
                table(&["Agent", "Errors", "95% interval"], "<", rows),
            );
        }
        if grades.len() > 1 {
            let title = "Keeps the outcome more often than another agent, in the same positions";
            add(title, PairedGrade::table(self.pairs()));
        }
        sections.join("\n\n")
    }

    /// The rates of the evaluations, of which there must be at least one.
    pub(super) fn evaluations_text(&self) -> String {
        let (grades, estimates) = (&self.evaluations, self.evaluations[0].estimates());
        let signs = section(
            "The sign of e(p) names the winner, where there is one (50% is chance)",
            estimates,
            rates_table("Evaluation", grades.iter().map(|it| (it.name(), &it.sign)).collect()),
        );
        let rows = grades.iter().map(|it| vec![it.name().to_owned(), percent(it.concordance())]);
        let ranks = section(
            "e(p) ranks two positions with different outcomes rightly (50% is chance)",
            estimates,
            table(&["Evaluation", "Concordance"], "<", rows),
        );
        format!("{signs}\n\n{ranks}")
    }
}

fn section(title: &str, estimates: u64, table: String) -> String {
    let basis = if estimates > 0 { ", by the judge's estimate" } else { "" };
    format!("{title}{basis}\n\n{table}")
}

/// A name, its rate and the rate's interval.
fn rate_row(name: &str, rate: Rate) -> Vec<String> {
    let ends = rate.interval().map(|(low, high)| [low, high].map(Some).map(percent));
    vec![name.to_owned(), percent(rate.share()), ends.unwrap_or_default().join(" - ")]
}

/// One row for each rate, over the same positions, with the stages that have any.
fn rates_table(subject: &str, rates: Vec<(&str, &StagedRate)>) -> String {
    let first = rates[0].1;
    let mut header = [subject, "All", "95% interval"].map(String::from).to_vec();
    let mut rows: Vec<_> = rates.iter().map(|(name, rate)| rate_row(name, rate.whole)).collect();
    let mut sizes = vec!["(positions)".into(), grouped(first.whole.positions()), String::new()];
    for stage in Stage::ALL.into_iter().filter(|&stage| first[stage].positions() > 0) {
        header.push(first.heading(stage));
        for (row, (_, rate)) in rows.iter_mut().zip(&rates) {
            row.push(percent(rate[stage].share()));
        }
        sizes.push(grouped(first[stage].positions()));
    }
    rows.push(sizes);
    table(&header, "<", rows)
}

/// Writes a share as a percentage, never rounding an imperfect one up to 100%.
pub fn percent(share: Option<f64>) -> String {
    let shown = |share: f64| if share < 1.0 - 1e-9 { share.min(0.999) } else { share };
    share.map_or_else(String::new, |share| format!("{:.1}%", 100.0 * shown(share)))
}
