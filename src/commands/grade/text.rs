//! Grades as tables of plain text.

use super::agents::AgentGrade;
use super::evaluations::EvaluationGrade;
use super::rate::{Rate, Stage, StagedRate};
use crate::base::text::{grouped, table};

pub fn agent_grades_text(grades: &[AgentGrade]) -> String {
    let of = |rate: fn(&AgentGrade) -> &StagedRate| {
        let rates: Vec<_> = grades.iter().map(|grade| (&*grade.agent, rate(grade))).collect();
        rates_table("Agent", &rates)
    };
    let doubt = doubt(grades[0].estimates());
    format!(
        "Plays a move of best score{doubt}\n\n{}\n\nKeeps the win, draw or loss{doubt}\n\n{}",
        of(|grade| &grade.best),
        of(|grade| &grade.keep)
    )
}

pub fn evaluation_grades_text(grades: &[EvaluationGrade]) -> String {
    let signs: Vec<_> = grades.iter().map(|grade| (grade.name(), &grade.sign)).collect();
    let ranks =
        grades.iter().map(|grade| vec![grade.name().to_owned(), percent(grade.concordance())]);
    let doubt = doubt(grades[0].estimates());
    format!(
        "The sign of e(p) names the winner, where there is one (50% is chance){doubt}\n\n{}\n\n\
         e(p) ranks two positions with different outcomes rightly (50% is chance){doubt}\n\n{}",
        rates_table("Evaluation", &signs),
        table(&["Evaluation", "Concordance"], "<", ranks)
    )
}

fn doubt(estimates: u64) -> &'static str {
    if estimates > 0 { ", by the judge's estimate" } else { "" }
}

/// One row for each rate, over the same positions, with the stages that have any.
fn rates_table(subject: &str, rates: &[(&str, &StagedRate)]) -> String {
    let first = rates[0].1;
    let stages = || Stage::ALL.into_iter().filter(|&stage| first.during(stage).positions() > 0);
    let heading = |stage: Stage| match first.stones(stage).unwrap_or_default() {
        (low, high) if low == high => format!("{} ({low})", stage.word()),
        (low, high) => format!("{} ({low}-{high})", stage.word()),
    };
    let header = [subject, "All", "95% interval"].map(String::from);
    let header: Vec<_> = header.into_iter().chain(stages().map(heading)).collect();
    let row = |name: &str, rate: &StagedRate, interval, text: fn(Rate) -> String| {
        let by_stage = stages().map(|stage| text(rate.during(stage)));
        [name.to_owned(), text(rate.whole), interval].into_iter().chain(by_stage).collect()
    };
    let rows = rates.iter().map(|&(name, rate)| {
        let ends = rate.whole.interval().map(|(low, high)| [low, high].map(Some).map(percent));
        row(name, rate, ends.unwrap_or_default().join(" - "), |rate| percent(rate.share()))
    });
    let sizes = row("(positions)", first, String::new(), |rate| grouped(rate.positions()));
    table(&header, "<", rows.chain([sizes]))
}

/// Writes a share as a percentage, never rounding an imperfect one up to 100%.
pub fn percent(share: Option<f64>) -> String {
    let shown = |share: f64| if share < 1.0 - 1e-9 { share.min(0.999) } else { share };
    share.map_or_else(String::new, |share| format!("{:.1}%", 100.0 * shown(share)))
}
