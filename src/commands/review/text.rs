//! A review as plain text.

use super::counts::{BlunderCount, BlunderCounts, Grouping};
use super::moves::{MoveVerdict, ReviewedMove};
use crate::base::text::{counted, grouped, table};
use crate::board::{Move, Side, moves_text};
use crate::commands::grade::percent;

/// The most best moves to list by name, since a large board can have hundreds.
const MAX_NAMED: usize = 6;

/// One game's review, for printing as text. `starter` is the first mover's mark.
pub struct GameReview<'a> {
    pub moves: &'a [ReviewedMove],
    pub starter: Side,
}

impl GameReview<'_> {
    pub fn table(&self) -> String {
        let row = |row: &ReviewedMove| {
            let outcome = match [row.outcome_word(), row.outcome_word_after()] {
                [before, after] if before == after => before.unwrap_or("open").to_owned(),
                change => change.map(|word| word.unwrap_or("open")).join(" to "),
            };
            let sign = if row.is_estimate() { "?" } else { "" };
            let better = if row.verdict() == MoveVerdict::Best { &[] } else { row.best() };
            let verdict = format!("{}{sign}", row.verdict());
            let (ply, cell) = (row.ply().to_string(), row.cell().to_string());
            vec![ply, self.mover(row), cell, verdict, outcome, first_few(better)]
        };
        let header = ["Ply", "Side", "Move", "Verdict", "For the mover", "Better"];
        let table = table(&header, "><<<<<", self.moves.iter().map(row));
        match self.moves.iter().any(ReviewedMove::is_estimate) {
            true => table + "\n\n? marks an estimate; \"open\" means that no forced win was seen.",
            false => table,
        }
    }

    /// A sentence that names the losing move and better ones, or says why no move is to blame.
    pub fn conclusion(&self) -> String {
        let Some(fatal) = self.moves.iter().find(|row| row.lost_the_game()) else {
            let blunders = self.moves.iter().filter(|row| row.is_blunder()).count() as u64;
            return format!("{} In all: {}.", self.why_no_move(), counted(blunders, "blunder"));
        };
        let before = fatal.outcome_word().map_or("an open game".into(), |word| format!("a {word}"));
        format!(
            "The losing move{} is move {}, {} by {}: it turned {before} into a loss. Better: {}.",
            if fatal.is_estimate() { ", by the judge's estimate," } else { "" },
            fatal.ply(),
            fatal.cell(),
            self.mover(fatal),
            first_few(fatal.best()),
        )
    }

    fn why_no_move(&self) -> String {
        let Some(last) = self.moves.last() else {
            return "The game was forfeited before its first move.".to_owned();
        };
        let mark = |side: Side| side.seen_from(self.starter);
        let loser = match (last.forfeiter(), last.lost_side()) {
            (Some(side), lost) if lost != Some(side) => {
                return format!("No move lost the game: {} forfeited it.", mark(side));
            }
            (_, Some(loser)) => loser,
            _ => return "No move lost the game.".to_owned(),
        };
        match self.moves.iter().rfind(|row| row.side() == loser && !row.was_lost()) {
            None => format!("No move lost the game: {} never had a way out.", mark(loser)),
            Some(row) => format!(
                "{} was lost by move {}, but the judge cannot tell which move is to blame.",
                mark(loser),
                (row.ply() + 2).min(last.ply())
            ),
        }
    }

    fn mover(&self, row: &ReviewedMove) -> String {
        let mark = row.side().seen_from(self.starter);
        match row.agent().or(row.is_opening().then_some("opening")) {
            Some(name) => format!("{mark} ({name})"),
            None => mark.to_string(),
        }
    }
}

/// The line printed after a replayed move: its verdict, and any better moves.
pub fn verdict_text(row: &ReviewedMove) -> String {
    let basis = if row.is_estimate() { " (estimate)" } else { "" };
    match row.verdict() {
        MoveVerdict::Best => format!("Verdict: best{basis}"),
        verdict => format!("Verdict: {verdict}{basis}. Better: {}", first_few(row.best())),
    }
}

fn first_few(moves: &[Move]) -> String {
    match moves.split_at_checked(MAX_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", moves_text(named), rest.len()),
        _ => moves_text(moves),
    }
}

pub fn counts_table(counts: &BlunderCounts, grouping: Grouping) -> String {
    let counts = counts.by(grouping);
    let has_estimates = counts.iter().any(|count| count.estimates() > 0);
    let row = |count: &BlunderCount| {
        let name = count.agent().map(str::to_owned).or(count.ply().map(|ply| ply.to_string()));
        let (low, high) = count.blunder_interval();
        let [rate, low, high] = [count.blunder_rate(), low, high].map(Some).map(percent);
        let verdicts = [MoveVerdict::Best, MoveVerdict::Keeps, MoveVerdict::Blunder];
        let mut row = vec![name.unwrap_or_default(), grouped(count.moves())];
        row.extend(verdicts.map(|verdict| grouped(count.count(verdict))));
        row.extend([rate, format!("{low} - {high}")]);
        row.extend([count.lost_games(), count.already_lost()].map(grouped));
        row.extend(has_estimates.then(|| grouped(count.estimates())));
        row
    };
    let subject = ["Agent", "Ply"][grouping as usize];
    let mut header = vec![subject, "Moves", "Best", "Keeps", "Blunders", "Rate", "95% interval"];
    header.extend(["Lost a game", "Already lost"]);
    header.extend(has_estimates.then_some("Estimates"));
    table(&header, "<", counts.iter().map(row))
}
