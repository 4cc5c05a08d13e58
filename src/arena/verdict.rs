//! What a run shows, in plain words.

use std::fmt;

use super::cautions::constant_evaluation_note;
use super::results::Results;
use super::settings::{Level, Sides};
use super::standings::{Standing, standings};
use super::stats::{Counts, Hypothesis, Interval, Sprt, elo, holm};
use super::summary::Summary;
use super::tally::Tally;
use crate::agent::Effort;
use crate::base::text::{counted, decimal, grouped, listed};

/// The family-wise error rate: the chance of any false positive among a run's pairings.
const FALSE_ALARMS: f64 = 0.05;
/// After this many pairs, all tied, fewer than 1 opening in 100 can tell two agents apart.
const PAIRS_TO_BE_ALIKE: u64 = 500;

/// One finding or caveat of a verdict.
pub struct VerdictParagraph {
    /// The finding, in one line that can stand alone.
    pub headline: String,
    /// The lines that support the finding; may be empty.
    pub details: String,
}

impl VerdictParagraph {
    pub fn new(headline: impl Into<String>, details: impl Into<String>) -> Self {
        Self { headline: headline.into(), details: details.into() }
    }
}

impl fmt::Display for VerdictParagraph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line_break = if self.details.is_empty() { "" } else { "\n" };
        write!(f, "{}{line_break}{}", self.headline, self.details)
    }
}

/// One pairing, seen by whichever agent scored more.
struct PairingResult<'a> {
    summary: &'a Summary,
    /// Whether its lead is significant, once all of the run's pairings are allowed for.
    is_clear: bool,
}

impl Results {
    /// Who is stronger, by how much and how surely, in the words that `ttt-lab compare` prints.
    pub fn verdict(&self) -> String {
        verdict(&self.tally).iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
    }
}

/// A paragraph for each group of agents that met, then one for each caveat.
pub fn verdict(tally: &Tally) -> Vec<VerdictParagraph> {
    with_caveats(findings_in_words(tally), tally)
}

/// A verdict that names only the leaders, for a tournament with too many agents to say who beats
/// whom.
pub fn brief_verdict(tally: &Tally) -> Vec<VerdictParagraph> {
    let advice = "The ratings' intervals show how much of the order may be luck.";
    with_caveats(vec![VerdictParagraph::new(leaders(tally, &conditions(tally, 0)), advice)], tally)
}

fn with_caveats(mut paragraphs: Vec<VerdictParagraph>, tally: &Tally) -> Vec<VerdictParagraph> {
    paragraphs.extend(constant_evaluation_note(&tally.schedule));
    if tally.begins_alike() {
        paragraphs.push(VerdictParagraph::new(
            "Many games began alike, so this may not hold for other lines of play.",
            "Vary them with more random moves at the start, by `--openings`.",
        ));
    }
    if tally.schedule.settings.sides == Sides::Fixed {
        let first = match &tally.schedule.names[..] {
            [first, _] => first,
            _ => "The first-listed agent of each pairing",
        };
        paragraphs.push(VerdictParagraph::new(
            format!("{first} was always X, so this includes the effect of moving first."),
            "To compare the agents alone, let the sides alternate.",
        ));
    }
    paragraphs
}

fn findings_in_words(tally: &Tally) -> Vec<VerdictParagraph> {
    let (schedule, summaries) = (&tally.schedule, tally.summaries());
    if let Some(test) = schedule.settings.sprt {
        return vec![sequential(&summaries[0], test, tally.decision(), &conditions(tally, 0))];
    }
    let (both_views, _) = summaries.as_chunks::<2>();
    let p_value = |[summary, _]: &[Summary; 2]| {
        if summary.totals.is_replayed() { 1.0 } else { summary.counts.p_value() }
    };
    let adjusted = holm(&both_views.iter().map(p_value).collect::<Vec<_>>());
    let findings: Vec<PairingResult> = std::iter::zip(both_views, adjusted)
        .map(|([first, second], p_value)| PairingResult {
            summary: if first.score() >= second.score() { first } else { second },
            is_clear: p_value < FALSE_ALARMS,
        })
        .collect();

    let groups = findings.chunks(findings.len() / schedule.groups().count());
    let mut paragraphs: Vec<VerdictParagraph> = (groups.enumerate())
        .map(|(group, findings)| match findings {
            _ if findings.iter().all(|finding| always_tied(finding.summary, tally, group)) => {
                alike(findings, &conditions(tally, group), sees_every_end(tally, group))
            }
            [only] => one_pairing(only.summary, only.is_clear, &conditions(tally, group)),
            _ => many_pairings(findings, &conditions(tally, group), tally),
        })
        .collect();
    if findings.len() > 1 {
        let headline = format!(
            "This allows for all {} comparisons: the chance that any \"stronger\" is luck is under 5%.",
            grouped(findings.len() as u64)
        );
        paragraphs.push(VerdictParagraph::new(headline, ""));
    }
    paragraphs
}

/// The conditions that a finding holds under, such as " at depth 6"; may be empty.
fn conditions(tally: &Tally, group: usize) -> String {
    let level = tally.schedule.settings.levels.get(group).map(|level| format!(" {level}"));
    let sides =
        if tally.schedule.settings.sides == Sides::Fixed { " with fixed sides" } else { "" };
    level.unwrap_or_default() + sides
}

/// Whether the group's searches always reach the end of the game, and so never evaluate.
fn sees_every_end(tally: &Tally, group: usize) -> bool {
    let settings = &tally.schedule.settings;
    let longest_game = settings.rules.playable_cells().saturating_sub(settings.openings.shortest());
    let level = settings.levels.get(group);
    matches!(level, Some(&Level(Effort::Depth(depth))) if depth >= longest_game)
}

/// Whether every colour-swapped pair of games was tied, over enough pairs to rule out chance.
fn always_tied(summary: &Summary, tally: &Tally, group: usize) -> bool {
    let are_many = matches!(summary.counts, Counts::Pairs([0, 0, (PAIRS_TO_BE_ALIKE..), 0, 0]))
        && !summary.totals.is_replayed();
    let are_perfect = summary.games() > 0 && sees_every_end(tally, group);
    tally.schedule.settings.sides == Sides::Alternate && (are_many || are_perfect)
}

fn alike(findings: &[PairingResult], conditions: &str, sees_every_end: bool) -> VerdictParagraph {
    let who = if let [only] = findings { both_names(only.summary) } else { "they all".to_owned() };
    let why = if sees_every_end {
        "The search sees to the end of every game and needs no evaluation, so more games will not help."
    } else {
        "Every opening gave the same result whichever of them had which side, so more games are unlikely to help."
    };
    let advice = "An evaluation matters most to a search that sees little: \
                  try a lower depth or a larger board.";
    let headline = format!("No difference: {who} play alike{conditions}.");
    VerdictParagraph::new(headline, format!("{why}\n{advice}"))
}

fn both_names(summary: &Summary) -> String {
    format!("{} and {}", summary.agent(), summary.opponent())
}

fn one_pairing(summary: &Summary, is_clear: bool, conditions: &str) -> VerdictParagraph {
    let (agent, opponent) = (summary.agent(), summary.opponent());
    let (Some((low, high)), Some(score)) = (summary.score_interval(), summary.score()) else {
        return no_verdict(&both_names(summary), conditions);
    };
    let games = counted(summary.games(), "game");
    let took = format!("{agent} took {} of the points in {games}", percent(score));
    let range = format!("its true share is very likely {} to {}", percent(low), percent(high));
    if is_clear {
        let lead = lead(summary);
        let headline = format!("{agent} is stronger than {opponent}{conditions}, by {lead}.");
        return VerdictParagraph::new(headline, format!("{took}; {range}."));
    }
    VerdictParagraph::new(
        format!("No difference found between {agent} and {opponent}{conditions}."),
        format!("{took}; {range}.\n{}", more_games(summary)),
    )
}

fn no_verdict(who: &str, conditions: &str) -> VerdictParagraph {
    VerdictParagraph::new(
        format!("No verdict on {who}{conditions}: too few different games were played."),
        "Vary them with random openings, as in `--openings 4`.",
    )
}

/// Says who scored most, without claiming that they are the strongest.
fn leaders(tally: &Tally, conditions: &str) -> String {
    let mut agents = standings(tally);
    agents.retain(|standing| !standing.is_opponent());
    let best = agents[0].score();
    let names = agents.iter().take_while(|standing| standing.score() == best);
    let names = listed(&names.map(Standing::agent).collect::<Vec<_>>());
    let against = if tally.schedule.is_gauntlet() { " against the fixed opponents" } else { "" };
    let score = if agents.len() > 1 { "best score" } else { "score" };
    let share = percent(best.unwrap_or(0.0));
    format!("The {score}{against}{conditions} is {share} of the points, by {names}.")
}

fn many_pairings(findings: &[PairingResult], conditions: &str, tally: &Tally) -> VerdictParagraph {
    // Each agent, in order of first mention, with those that it clearly beats.
    let mut agents: Vec<(&str, Vec<String>)> = Vec::new();
    let (mut open, mut unjudged) = (Vec::new(), Vec::new());
    for &PairingResult { summary, is_clear } in findings {
        let [winner, _] = [summary.agent(), summary.opponent()].map(|name| {
            agents.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
                agents.push((name, Vec::new()));
                agents.len() - 1
            })
        });
        match summary.score_interval() {
            _ if is_clear => {
                agents[winner].1.push(format!("{} (by {})", summary.opponent(), lead(summary)))
            }
            Some(_) => open.push(summary),
            None => unjudged.push(summary),
        }
    }
    let count = agents.len();
    if unjudged.len() == findings.len() {
        return no_verdict(&format!("the {count}"), conditions);
    }
    agents.sort_by_key(|(_, beaten)| std::cmp::Reverse(beaten.len()));
    let headline = match agents[0].1.len() {
        _ if tally.schedule.is_gauntlet() => leaders(tally, conditions),
        0 if unjudged.is_empty() => format!("No difference found among the {count}{conditions}."),
        all if all + 1 == count => format!("{} is the strongest{conditions}.", agents[0].0),
        _ => format!("None is shown to be the strongest{conditions}."),
    };
    let mut lines = Vec::new();
    for (name, beaten) in agents.iter().filter(|(_, beaten)| !beaten.is_empty()) {
        lines.push(format!("{name} is stronger than {}.", beaten.join(", ")));
    }
    let named =
        |all: &[&Summary]| all.iter().copied().map(both_names).collect::<Vec<_>>().join("; ");
    if let Some(first) = open.first() {
        if open.len() < findings.len() {
            lines.push(format!("No difference found between {}.", named(&open)));
        }
        lines.push(more_games(first));
    }
    if !unjudged.is_empty() {
        lines.push(no_verdict(&named(&unjudged), "").to_string());
    }
    VerdictParagraph::new(headline, lines.join("\n"))
}

fn sequential(
    summary: &Summary,
    test: Sprt,
    decision: Option<Hypothesis>,
    conditions: &str,
) -> VerdictParagraph {
    let (agent, opponent, games) =
        (summary.agent(), summary.opponent(), counted(summary.games(), "game"));
    let [low, high] = [test.elo0, test.elo1].map(gap);
    let (llr, Interval { low: floor, high: ceiling }) = (test.llr(&summary.counts), test.bounds());
    let evidence = format!(
        "The sequential test's evidence (LLR) is {llr:.2}; it stops at {floor:.2} or {ceiling:.2}."
    );
    let finding = match decision {
        _ if summary.totals.is_replayed() => return one_pairing(summary, false, conditions),
        Some(Hypothesis::High) if test.elo0 >= 0.0 => format!("is stronger than {opponent}"),
        Some(Hypothesis::High) => format!("is less than {} Elo behind {opponent}", -test.elo0),
        Some(Hypothesis::Low) if test.elo1 <= 0.0 => format!("is weaker than {opponent}"),
        Some(Hypothesis::Low) => format!("does not lead {opponent} by {} Elo", decimal(test.elo1)),
        None => {
            let headline = format!(
                "No decision between {low} and {high} for {agent}{conditions}, after {games}."
            );
            let advice = "Allow more games, or set the two further apart.";
            return VerdictParagraph::new(headline, format!("{evidence}\n{advice}"));
        }
    };
    let (accepted, rejected) =
        if decision == Some(Hypothesis::High) { (high, low) } else { (low, high) };
    let details = format!(
        "After {games} the test accepts {accepted} and rejects {rejected}.\n{evidence}\n\
         A test that stops early overstates the gap: to measure it, play a fixed number of games."
    );
    VerdictParagraph::new(format!("{agent} {finding}{conditions}."), details)
}

/// A hypothesis of the sequential test in words, such as "a lead of 20 Elo".
fn gap(elo: f64) -> String {
    match elo {
        0.0 => "equal strength".to_owned(),
        ..0.0 => format!("a deficit of {} Elo", decimal(-elo)),
        _ => format!("a lead of {} Elo", decimal(elo)),
    }
}

fn lead(summary: &Summary) -> String {
    let rating = summary.rating();
    match (rating.elo, rating.low) {
        (Some(elo), _) if elo < 0.95 => format!("about {elo:.1} Elo"),
        (Some(elo), _) => format!("about {elo:.0} Elo"),
        (None, low) => format!("at least {:.0} Elo", low.unwrap_or(0.0)),
    }
}

/// Advises how many games would detect the largest round lead that this run could have missed.
fn more_games(summary: &Summary) -> String {
    let needed = |share: f64| summary.counts.games_to_resolve(elo(share).unwrap_or(1.0));
    let shares = [0.6, 0.55, 0.52, 0.51, 0.505, 0.502, 0.501, 0.5005];
    let share =
        shares.into_iter().find(|&share| needed(share) > 2 * summary.games()).unwrap_or(0.5001);
    // Round the number of games up to two significant digits, which also makes it even.
    let unit = 10_u64.pow(needed(share).max(100).ilog10() - 1);
    let games = needed(share).div_ceil(unit).saturating_mul(unit);
    format!(
        "To detect a share of {}% (a lead of {:.1} Elo) would take about {} games: `--games {games}`.",
        decimal(100.0 * share),
        elo(share).unwrap_or(0.0),
        grouped(games)
    )
}

fn percent(share: f64) -> String {
    let is_fine = (share - 0.5).abs() < 0.001 || share.min(1.0 - share) < 0.001;
    format!("{:.*}%", if is_fine && share % 0.5 != 0.0 { 2 } else { 1 }, 100.0 * share)
}
