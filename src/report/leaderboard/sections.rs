//! Each agent's feedback section. A section is self-contained, so it can be given to its author.

use super::losses::Losses;
use super::{Leaderboard, Placing};
use crate::agent::Exclusion;
use crate::arena::{Forfeit, GameRecord, Summary};
use crate::base::error::Result;
use crate::base::text::{counted, grouped};
use crate::board::{Game, Outcome, moves_text};
use crate::report::handout::zip_of_pages;
use crate::report::page::{HtmlTable, folded, note, number_cell, preformatted, text_cell};
use crate::report::results_text::{rating_text, score_text, share_text};
use crate::report::svg::escape;

struct Section<'a> {
    /// The agent's index. Excluded agents are numbered after those that played.
    number: usize,
    name: &'a str,
    /// The section's summary line, as HTML.
    summary: String,
    details: String,
}

impl Leaderboard<'_> {
    pub fn sections_html(&self) -> String {
        let section = |Section { number, name, summary, details }| {
            let is_folded = self.is_crowded() && !details.is_empty();
            let details = if is_folded { folded("Its games", &details) } else { details };
            let name = escape(name);
            format!(
                "<section id=\"agent-{number}\">\n<h3>{name}</h3>\n{summary}{details}</section>\n"
            )
        };
        format!(
            "<h2>Agent by agent</h2>\n{}",
            String::from_iter(self.sections().into_iter().map(section))
        )
    }

    /// A zip file with a page for each agent. Each ends with the `notes`, which must name no agent.
    pub fn handouts(&self, notes: &[String]) -> Result<Vec<u8>> {
        let notes: String = notes.iter().map(|text| note(text)).collect();
        let page = |Section { name, summary, details, .. }| (name, summary + &details + &notes);
        zip_of_pages(&mut self.sections().into_iter().map(page))
    }

    /// A section for each agent but a gauntlet's opponents.
    fn sections(&self) -> Vec<Section<'_>> {
        let agents = self.placings.iter().filter(|placing| !placing.standing.is_opponent());
        let excluded = self.schedule.excluded.iter().zip(self.schedule.names.len()..);
        agents.map(|placing| self.section(placing)).chain(excluded.map(left_out)).collect()
    }

    fn section<'a>(&self, placing: &'a Placing) -> Section<'a> {
        let Placing { standing, meetings, first_forfeit, losses } = placing;
        let mut details = meetings_table(meetings);
        if let Some(losses) = losses {
            details.extend(losses.traceback.as_deref().map(preformatted));
            details.extend(losses.by_forfeit.iter().map(|game| lost_game(game, "forfeit")));
            details.extend(losses.on_the_board.iter().map(|game| lost_game(game, "defeat")));
        }
        let forfeits = first_forfeit.map(|first| forfeits(standing.usage.forfeits, first));
        Section {
            number: standing.agent,
            name: standing.agent(),
            summary: self.place_in_words(placing)
                + &losses.and_then(lost_openings).unwrap_or_default()
                + &forfeits.unwrap_or_default(),
            details,
        }
    }

    fn place_in_words(&self, Placing { standing, .. }: &Placing) -> String {
        let Some(score) = standing.score().map(share_text) else {
            return "<p>It has played no game yet.</p>\n".to_owned();
        };
        let (rank, all, [losses, draws, wins]) =
            (standing.rank, self.placings.len(), standing.results);
        let among = match self.schedule.opponents().len() as u64 {
            0 => String::new(),
            count => format!(", counting {}", counted(count, "fixed opponent")),
        };
        let rating = match standing.elo() {
            Some(_) => {
                let zero = escape(self.schedule.rating_zero());
                format!("Its Elo is {}, where 0 is {zero}.", rating_text(standing))
            }
            None => "It has no finite rating.".to_owned(),
        };
        format!(
            "<p><strong>Rank {rank} of {all}</strong>{among}, with a score of {score} in {}: \
             {} won, {} drawn and {} lost. {rating}</p>\n",
            counted(standing.games(), "game"),
            grouped(wins),
            grouped(draws),
            grouped(losses)
        )
    }
}

fn left_out((out, number): (&Exclusion, usize)) -> Section<'_> {
    let summary = format!(
        "<p><strong>Left out</strong>, since it could not be entered: <code>{}</code></p>\n",
        escape(&out.cause())
    );
    Section { number, name: out.agent(), summary, details: preformatted(&out.traceback) }
}

fn lost_openings(losses: &Losses) -> Option<String> {
    let games = counted(Some(losses.from_lost_openings).filter(|games| *games > 0)?, "game");
    Some(match losses.on_the_board {
        Some(_) => format!(
            "<p>In {games} that it lost, the opening was lost already, even with perfect play. \
             The defeat below is not one of those.</p>\n"
        ),
        None => format!(
            "<p>In the {games} that it lost on the board, the opening was lost already, even with \
             perfect play. Those defeats are no fault of the agent.</p>\n"
        ),
    })
}

fn forfeits(count: u64, first: &Forfeit) -> String {
    format!(
        "<p>It forfeited {}, first at ply {} of game {}: <code>{}</code></p>\n",
        counted(count, "game"),
        first.ply,
        first.game,
        escape(&first.cause())
    )
}

fn meetings_table(meetings: &[Summary]) -> String {
    let headings = ["Opponent", "Wins", "Draws", "Losses", "Forfeits", "Score (95% interval)"];
    let mut grid = HtmlTable::new(headings, "<>>>><");
    for met in meetings {
        let counts = [met.wins(), met.draws(), met.losses(), met.forfeits()];
        let counts = counts.map(|count| number_cell(&grouped(count)));
        let (opponent, score) = (text_cell(met.opponent()), text_cell(&score_text(met)));
        grid.row([opponent].into_iter().chain(counts).chain([score]));
    }
    grid.html("")
}

/// Shows a lost game with its moves, since the author may not have the run's folder.
fn lost_game(record: &GameRecord, kind: &str) -> String {
    let (rules, moves) = (record.schedule.settings.rules, moves_text(record.moves()));
    let (Outcome::Win(winner), Ok(end)) = (record.outcome(), Game::from_moves(rules, &moves))
    else {
        return String::new();
    };
    let opening = match u64::from(record.facts.opening_plies) {
        0 => String::new(),
        count => format!(" The opening gave the first {}.", counted(count, "move")),
    };
    let words = format!(
        "Its first {kind} was game {}, as {} against {}.{opening}",
        record.number(),
        winner.other(),
        record.agent(winner)
    );
    let moves = if moves.is_empty() { "none" } else { &moves };
    format!("{}<pre class=\"game\">{}\n\nMoves: {moves}</pre>\n", note(&words), end.diagram())
}
