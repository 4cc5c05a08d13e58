//! Warnings and footnotes on how far a run's results can be trusted.

use super::distinct::EXACT_UP_TO;
use super::openings::Openings;
use super::record::BEGINNING_PLIES;
use super::schedule::Schedule;
use super::standings::{Standing, group_standings};
use super::summary::Summary;
use super::tally::Tally;
use super::verdict::VerdictParagraph;
use crate::base::error::{Message, Spelling, Warning, WarningKind, message, set, setting};
use crate::base::text::{counted, grouped, listed};

/// At most one warning of each kind. It names the first pairing that it applies to, and counts the
/// others.
pub fn cautions(tally: &Tally) -> Vec<Warning> {
    let summaries = tally.summaries();
    let vary = message![
        "\n  vary the games with ",
        more_openings(tally),
        ", or give an agent `noise=0.05`"
    ];
    let mut warnings = Vec::new();
    for (kind, about, fix) in [
        (WarningKind::Repetition, replayed as fn(&Summary) -> Option<String>, vary.clone()),
        (WarningKind::Repetition, few_distinct, vary.clone()),
        (WarningKind::Repetition, alike, vary),
        (WarningKind::Doubt, estimated, message![]),
    ] {
        let mut found = summaries.iter().step_by(2).filter_map(|it| Some((it, about(it)?)));
        let Some((first, words)) = found.next() else { continue };
        let others = match found.count() as u64 {
            0 => String::new(),
            count => format!(" (and {})", counted(count, "other pairing")),
        };
        let who = format!("{} against {}{others}: ", first.agent(), first.opponent());
        warnings.push(Warning::new(kind, message![who, words, fix]));
    }
    warnings
}

fn more_openings(tally: &Tally) -> Message {
    match tally.schedule.has_any_openings() {
        true => message!["longer or more ", setting("openings")],
        false => set("openings", Openings::default_for(tally.schedule.settings.rules).shortest()),
    }
}

/// Names the agents whose evaluations cannot tell positions apart, if there are any.
pub fn constant_evaluation_note(schedule: &Schedule) -> Option<VerdictParagraph> {
    let names: Vec<&str> = schedule.constant_evaluations.iter().map(String::as_str).collect();
    (!names.is_empty()).then(|| {
        let headline = format!(
            "The evaluation of {} gives one value everywhere, wherever the stones stand, \
             so it plays as `zero` does.",
            listed(&names)
        );
        VerdictParagraph::new(headline, "`ttt-lab eval` shows its values.")
    })
}

impl Schedule {
    /// What a rating of 0 stands for, as a phrase that completes "0 is ...".
    pub fn rating_zero(&self) -> &str {
        self.settings.anchor.as_deref().unwrap_or("the mean of the rated agents")
    }
}

fn replayed(pairing: &Summary) -> Option<String> {
    pairing.totals.is_replayed().then(|| {
        format!(
            "the agents are all but deterministic, with {} in {}\n  \
             one pair of games is over half of them, so there is no interval",
            counted(pairing.totals.distinct_games, "distinct game"),
            grouped(pairing.games())
        )
    })
}

fn few_distinct(pairing: &Summary) -> Option<String> {
    let (distinct, games) = (pairing.totals.distinct_games, pairing.games());
    // A small board has few possible games, so 1,000 distinct ones are always enough.
    let are_few = distinct < (games / 2).min(1000) && !pairing.totals.is_replayed();
    let why = "all count, but they test the agents on few positions";
    are_few.then(|| {
        format!("only {} of {} games are distinct\n  {why}", grouped(distinct), grouped(games))
    })
}

fn alike(pairing: &Summary) -> Option<String> {
    let beginnings = counted(pairing.totals.distinct_beginnings, "distinct beginning");
    (pairing.totals.begins_alike() && few_distinct(pairing).is_none()).then(|| {
        format!(
            "the games begin alike, with {beginnings} of {BEGINNING_PLIES} plies in {}\n  \
             they test few lines of play, and others may give another result",
            counted(pairing.games(), "game")
        )
    })
}

fn estimated(pairing: &Summary) -> Option<String> {
    let limit = grouped(EXACT_UP_TO as u64);
    (pairing.totals.distinct_is_estimate)
        .then(|| format!("past {limit}, `distinct_games` is an estimate, within 0.3%"))
}

/// The footnote mark for an Elo or a score whose games share only a few distinct beginnings.
pub fn footnote_mark(begins_alike: bool) -> &'static str {
    if begins_alike { " *" } else { "" }
}

/// What goes under a run's tables: how the games began, and how to read the ratings.
pub fn footnotes(tally: &Tally) -> Vec<String> {
    let (schedule, mut notes) = (&tally.schedule, Vec::new());
    if schedule.settings.default_openings && schedule.has_any_openings() {
        let moves = counted(schedule.settings.openings.shortest() as u64, "random move");
        let has_exceptions = schedule.plays_randomly.contains(&true);
        let except = if has_exceptions { ", except against random and winblock" } else { "" };
        notes.push(format!(
            "Each pair of games began with {moves}{except}. For the empty board: --openings 0"
        ));
    }
    if tally.begins_alike() {
        let caveat = "The games begin alike, so this holds for a few lines of play only.";
        let vary = more_openings(tally).spelled(Spelling::Flag);
        notes.push(format!("* {caveat} Vary them with {vary}."));
    }
    if schedule.groups().any(|group| group.len() > 2) {
        notes.push(format!("In the standings, an Elo of 0 is {}.", schedule.rating_zero()));
        if schedule.is_gauntlet() {
            let note =
                "An opponent's score is against the agents, so its place follows from its rating.";
            notes.push(note.to_owned());
        }
        notes.extend(schedule.groups().filter_map(|group| unrated(&group_standings(tally, group))));
    }
    notes
}

fn unrated(standings: &[Standing]) -> Option<String> {
    let blank =
        standings.iter().filter(|standing| standing.elo().is_none() && standing.games() > 0);
    let names: Vec<&str> = blank.map(Standing::agent).collect();
    let (who, why) = match names.len() {
        0 => return None,
        all if all == standings.len() => {
            ("any agent".to_owned(), "the stronger side took every point in each pairing")
        }
        1 => (names[0].to_owned(), "one side took every point between it and the rated agents"),
        _ => (listed(&names), "one side took every point between each and the rated agents"),
    };
    Some(format!(
        "No rating for {who}: {why}, so the gap has no finite size.\n\
         The scores still rank them. To measure it, play more games, or enter agents in between."
    ))
}

/// Who forfeited how often.
pub fn forfeit_counts(tally: &Tally) -> Vec<String> {
    let summaries = tally.summaries();
    let count = |name: &String| {
        let games: u64 =
            summaries.iter().filter(|own| own.agent() == name).map(Summary::forfeits).sum();
        (games > 0).then(|| format!("{name} forfeited {}", counted(games, "game")))
    };
    tally.schedule.names.iter().filter_map(count).collect()
}
