//! `audit`.

use super::ending::warn_of_programs;
use crate::agent::Entrant;
use crate::board::{Game, Rules, Side};
use crate::error::{Error, Message, Result, Warning, WarningKind, message, set};
use crate::request::{
    HasSettings, Job, Lineup, Positions, Request, Settings, StudyJob, StudyParts, StudyPlan,
    StudyRows, Tabular, check_range, lineup_setters, setters,
};
use crate::sheet::Columns;
use crate::study::audit::{Auditor, Finding};
use crate::study::cost::{Task, check_cost};
use crate::system::Context;
use crate::text::grouped;

/// In positions. It covers every board of up to 12 cells, and is spent in seconds.
const USUAL_BUDGET: u64 = 500_000;
const MOST_BUDGET: u64 = 1_000_000_000_000;

/// Proves agents unbeatable or finds games that beat them, as X and then as O.
///
/// ```
/// use ttt_lab::{AgentSpec, Audit, Context, Job, Rules};
///
/// let audit = Audit::new(Rules::default()).agents(AgentSpec::parse_list("ab:9,ab:1:eval=zero")?);
/// let findings = audit.rows(&Context::new())?;
/// assert_eq!(findings[0].is_unbeatable(), Some(true));
/// assert!(findings[3].defeat().is_some());
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Audit {
    lineup: Lineup,
    start: Positions,
    budget: Option<u64>,
}

impl Audit {
    lineup_setters!();

    setters! {
        /// Starts from this position, and not from the empty board.
        start: Game => start;
        /// Sets the positions to walk on each side, and as many for a hunt; by default 500,000.
        budget: u64 => budget;
    }

    fn check(&self, context: &Context) -> Result<(Vec<Entrant>, Game)> {
        check_range(self.budget.unwrap_or(USUAL_BUDGET), "budget", 1..=MOST_BUDGET)?;
        let entrants = self.lineup.entrants(context.thread_count().min(2), context)?;
        match self.start.start(self.lineup.rules)? {
            start if start.outcome().is_none() => Ok((entrants, start)),
            _ => Err(Error::input("the game is already over in this position")
                .fix("start the audit from an earlier one")),
        }
    }
}

impl Job for Audit {
    type Row = Finding;
    type Output = ();

    fn stream(&self, context: &Context, sink: &mut dyn FnMut(Finding) -> Result<()>) -> Result<()> {
        let ((entrants, start), seed) = (self.check(context)?, self.lineup.seed);
        // The budget ends the audit, but only between two moves.
        check_cost(&[Task::moves(&entrants, [&start])], context)?;
        let (budget, mut findings) = (self.budget.unwrap_or(USUAL_BUDGET), Vec::new());
        // A walk and a hunt on each side.
        let meter = &context.meter("positions", 4 * budget * entrants.len() as u64);
        let auditor = Auditor { start: &start, budget, seed, meter };
        for entrant in &entrants {
            let examine = |side| auditor.examine(entrant, side);
            let (x, o) = context.pool(2)?.join(|| examine(Side::X), || examine(Side::O));
            entrant.check_fault()?;
            for finding in [x?, o?] {
                if let Some(reason) = finding.defeat.as_ref().and_then(|defeat| defeat.forfeit) {
                    let words = format!(
                        "the line for {} as {} ends in a forfeit ({})",
                        finding.agent,
                        finding.side,
                        reason.word()
                    );
                    context.warn(Warning::new(WarningKind::Forfeit, words));
                }
                sink(finding.clone())?;
                findings.push(finding);
            }
        }
        warn_of_programs(&entrants, context);
        findings.retain(|finding| finding.odds.is_none());
        if !findings.is_empty() {
            context.note(explanation(&findings, budget, seed));
        }
        Ok(())
    }
}

/// Why these findings have no odds, and what would bring more.
fn explanation(findings: &[Finding], budget: u64, seed: u64) -> Message {
    let explain = |finding: &Finding| {
        let why = match finding.positions {
            Some(_) => "the tree is too large for the budget",
            None => "its choices cannot be listed",
        };
        let line = match (finding.games.map(grouped), &finding.defeat) {
            (None, _) => "no line is shorter".to_owned(),
            (Some(games), Some(_)) => format!("the line is the shortest in {games} trial games"),
            (Some(games), None) => format!("it lost none of {games} trial games"),
        };
        format!("{} as {}: {why}, so no odds; {line}.", finding.agent, finding.side)
    };
    let mut words = message![findings.iter().map(explain).collect::<Vec<_>>().join("\n")];
    if findings.iter().any(|finding| finding.positions.is_some() || finding.defeat.is_none()) {
        words = message![
            words,
            "\n",
            set("budget", MOST_BUDGET.min(budget * 10)),
            " looks ten times as far."
        ];
    }
    if findings.iter().any(|finding| finding.games.is_some()) {
        words = message![words, "\nThe trial games have seed ", seed, "."];
    }
    words
}

impl Tabular for Audit {
    fn columns(&self) -> Columns<Finding> {
        Finding::columns()
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.lineup.rules)
    }
}

impl Request for Audit {
    const NAME: &str = "audit";
    const ABOUT: &str = "Prove an agent unbeatable or show a game that beats it, \
         with its exact odds against random";
    const EXAMPLES: &[&str] = &[
        "ttt-lab audit --agent ab:2:eval=nilsson",
        "ttt-lab audit --agent ab:1..9",
        "ttt-lab audit --game 6x7 --agent ab:6 --seed 1",
    ];
}

impl HasSettings for Audit {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.lineup);
        settings.named("agents").alias("agent");
        settings.value("budget", "N", |job| &mut job.budget).help(
            "Positions to walk on each side, and as many for a hunt; 100 searched \
                 nodes count as one [default: 500000]",
        );
        settings.group(|job| &mut job.start);
        settings.without("positions");
    }
}

impl StudyJob for Audit {
    fn parts(&mut self) -> StudyParts<'_> {
        self.lineup.parts()
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let (entrants, start) = self.check(context)?;
        Ok(self.lineup.plan(&entrants, Task::moves(&entrants, [&start])))
    }

    fn column_names(&self) -> Vec<String> {
        self.columns().names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        Ok(StudyRows { rows: self.columns().sheet(&self.rows(context)?).rows, verdict: None })
    }
}
