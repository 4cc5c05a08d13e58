//! The `audit` command: proves an agent unbeatable, or finds a game that beats it.

mod budget;
mod finding;
mod hunt;
mod walk;

use super::by_name::{Answer, rows_answer};
use super::mark::ExplainedRow;
use super::request::{
    Command, HasSettings, Job, Lineup, Positions, Settings, StudyJob, StudyKind, StudyParts,
    StudyPlan, StudyRows, Tabular, check_range, lineup_setters, setters,
};
use super::terminal::Terminal;
use super::terminal::output::print;
use super::tournament::results::warn_of_programs;
use crate::agent::Entrant;
use crate::arena::cost::{CostedWork, check_cost};
use crate::base::error::{Error, Message, Result, Warning, WarningKind, message, set};
use crate::base::system::Context;
use crate::base::text::grouped;
use crate::board::{Game, Rules, Side};
use crate::files::sheet::Columns;
use budget::{AuditBudget, NODES_PER_POSITION};
use finding::Defeat;

pub use finding::{Finding, UNBEATABLE, UNBEATEN, VERDICTS};

/// The default budget, in positions. It covers every board of up to 12 cells, and is spent in
/// seconds.
const DEFAULT_BUDGET: u64 = 500_000;
const MAX_BUDGET: u64 = 1_000_000_000_000;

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
        /// Sets the budget in positions for each side's tree walk, and again for its trial games.
        budget: u64 => budget;
    }

    fn check(&self, context: &Context) -> Result<(Vec<Entrant>, Game)> {
        check_range(self.budget.unwrap_or(DEFAULT_BUDGET), "budget", 1..=MAX_BUDGET)?;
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
        // The budget is checked only between moves, so refuse an agent that is too slow for one.
        check_cost(&[CostedWork::moves(&entrants, [&start])], context)?;
        let (budget, mut findings) = (self.budget.unwrap_or(DEFAULT_BUDGET), Vec::new());
        // Each agent has four budgets: a tree walk and trial games, as X and as O.
        let meter = &context.meter("positions", 4 * budget * entrants.len() as u64);
        for entrant in &entrants {
            let examine = |side| {
                let mut finding = Finding::new(&entrant.name, side);
                walk::walk(
                    &start,
                    seed,
                    entrant,
                    &mut AuditBudget::new(budget, meter),
                    &mut finding,
                );
                let for_hunt = &mut AuditBudget::new(budget, meter);
                if !finding.is_walk_whole && finding.defeat.is_none() {
                    hunt::hunt(&start, seed, entrant, for_hunt, &mut finding)?;
                }
                context.check().map(|()| finding)
            };
            let (x, o) = context.pool(2)?.join(|| examine(Side::X), || examine(Side::O));
            entrant.check_fault()?;
            for finding in [x?, o?] {
                if let Some(Defeat { forfeit: Some(cause), .. }) = &finding.defeat {
                    let (agent, side) = (&finding.agent, finding.side);
                    let reason = cause.split(':').next().unwrap_or_default();
                    let words =
                        format!("the line for {agent} as {side} ends in a forfeit ({reason})");
                    context.warn(Warning::new(WarningKind::Forfeit, words));
                }
                sink(finding.clone())?;
                findings.push(finding);
            }
        }
        warn_of_programs(&entrants, context);
        findings.retain(|finding| finding.odds.is_none() || finding.is_sampled);
        if !findings.is_empty() {
            context.note(explanation(&findings, budget, seed));
        }
        Ok(())
    }
}

/// A note on why these findings are not exact, which suggests a larger budget if that would help.
fn explanation(findings: &[Finding], budget: u64, seed: u64) -> Message {
    let explain = |finding: &Finding| {
        let (agent, side) = (&finding.agent, finding.side);
        if finding.is_sampled && finding.games.is_none() {
            let end = match finding.odds {
                Some(_) => "the odds assume that it always gives the one answer that it gave",
                None => "there are no odds, since its answers vary or it forfeits",
            };
            return format!("{agent} as {side}: it was asked several times in a position; {end}.");
        }
        let why = match finding.positions {
            Some(_) => "the tree is too large for the budget",
            None => "its choices cannot be listed",
        };
        let line = match (finding.games.map(grouped), &finding.defeat) {
            (None, _) => "no line is shorter".to_owned(),
            (Some(games), Some(_)) => format!("the line is the shortest in {games} trial games"),
            (Some(games), None) => format!("it lost none of {games} trial games"),
        };
        format!("{agent} as {side}: {why}, so no odds; {line}.")
    };
    let mut words = message![findings.iter().map(explain).collect::<Vec<_>>().join("\n")];
    let is_cut_short = |finding: &Finding| match finding.is_sampled {
        true => finding.games.is_some(),
        false => finding.positions.is_some() || finding.defeat.is_none(),
    };
    if findings.iter().any(is_cut_short) {
        let larger = set("budget", MAX_BUDGET.min(budget * 10));
        words = message![words, "\n", larger, " looks ten times as far."];
    }
    if findings.iter().any(|finding| finding.games.is_some()) {
        words = message![words, "\nThe trial games have seed ", seed, "."];
    } else if findings.iter().any(|finding| finding.is_sampled) {
        words = message![words, "\n", set("seed", seed), " asks the same questions."];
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

impl Command for Audit {
    const NAME: &str = "audit";
    const ABOUT: &str = "Prove an agent unbeatable or show a game that beats it, \
         with its exact odds against random";
    const EXAMPLES: &[&str] = &[
        "ttt-lab audit --agent ab:2:eval=nilsson",
        "ttt-lab audit --agent ab:1..9",
        "ttt-lab audit --game 6x7 --agent ab:6 --seed 1",
    ];
    const STUDY: Option<StudyKind> = Some(StudyKind::of::<Self>("audit", "p_loss"));

    fn print(self, terminal: &Terminal) -> Result<()> {
        terminal.run(&self, |_, mut sheet| {
            print("The odds are against `random`. A line is a game that beats the agent.\n")?;
            // Drop the columns after `line`, since the notes below the table state them in words.
            sheet.columns.truncate(7);
            sheet.rows.iter_mut().for_each(|row| row.truncate(7));
            terminal.print_sheet(&sheet)
        })
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Audit {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.lineup);
        settings.named("agents").alias("agent");
        settings
            .value("budget", "N", |job| &mut job.budget)
            .help(format!(
                "Positions to walk on each side, and as many for a hunt; {NODES_PER_POSITION} \
                 searched nodes count as one"
            ))
            .default_text(DEFAULT_BUDGET);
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
        Ok(self.lineup.plan(&entrants, CostedWork::moves(&entrants, [&start])))
    }

    fn column_names(&self) -> Vec<String> {
        self.columns().names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        Ok(StudyRows { rows: self.columns().sheet(&self.rows(context)?).rows, verdict: None })
    }

    fn explained_rows(&self, context: &Context) -> Result<Vec<ExplainedRow>> {
        let start = self.start.start(self.lineup.rules)?;
        let examples = |finding: &Finding| Vec::from_iter(finding.example(&start));
        Ok(ExplainedRow::all(&self.rows(context)?, self.columns(), &examples))
    }
}
