//! Plays the games of one pairing, and checks every move.

use std::time::{Duration, Instant};

use super::record::{Facts, GameRecord, fingerprint};
use super::schedule::Fixture;
use super::tournament::Contest;
use crate::agent::{Agent, Reason};
use crate::board::{Game, Outcome};
use crate::rng::{DiceSource, Purpose};
use crate::stop::Stop;

pub struct Referee<'a> {
    contest: &'a Contest,
    stop: &'a Stop,
    pub pairing: usize,
    /// The pairing's first agent, then its second.
    agents: [Box<dyn Agent>; 2],
    dice: DiceSource,
    game: Game,
    record: GameRecord,
}

impl<'a> Referee<'a> {
    pub fn new(contest: &'a Contest, pairing: usize, stop: &'a Stop) -> Self {
        let schedule = &contest.schedule;
        Self {
            contest,
            stop,
            pairing,
            agents: schedule.pairings[pairing].map(|agent| contest.entrants[agent].build(stop)),
            dice: DiceSource::new(schedule.seed, Purpose::Games, pairing as u64),
            game: Game::new(schedule.rules),
            record: GameRecord::blank(schedule.clone()),
        }
    }

    /// Plays one game to its end; `None` if told to stop first.
    pub fn play(&mut self, fixture: Fixture) -> Option<&GameRecord> {
        let Self { contest, game, record, agents, .. } = self;
        let mut dice = [0, 1].map(|side| self.dice.dice(2 * fixture.round + side));
        game.restart();
        record.log.clear();
        agents.iter_mut().for_each(|agent| agent.new_game());
        let opening_plies = game.moves().len() as u16;
        let (mut nodes, mut time) = ([None; 2], [Duration::ZERO; 2]);

        let (outcome, reason) = loop {
            let side = game.to_move();
            let seat = side as usize;
            let started = contest.schedule.timing.then(Instant::now);
            let choice = agents[seat ^ usize::from(fixture.swapped)].choose(game, &mut dice[seat]);
            let took = started.map_or(Duration::ZERO, |started| {
                // Whole microseconds, so that the logged times add up to the game's.
                let took = Duration::from_micros(started.elapsed().as_micros() as u64);
                time[seat] += took;
                took
            });
            if self.stop.is_requested() {
                return None;
            }
            match choice.action {
                Ok(cell) if game.try_play(cell) => {}
                action => {
                    break (Outcome::Win(side.other()), action.err().unwrap_or(Reason::Illegal));
                }
            }
            if let Some(visited) = choice.nodes {
                nodes[seat] = Some(visited.saturating_add(nodes[seat].unwrap_or(0)));
            }
            if contest.log_moves {
                record.log.push((choice, took));
            }
            match game.outcome() {
                Some(Outcome::Draw) => break (Outcome::Draw, Reason::Full),
                Some(win) => break (win, Reason::Line),
                None => {}
            }
        };

        record.moves.clear();
        record.moves.extend_from_slice(game.moves());
        record.facts = Facts {
            fixture,
            outcome,
            reason,
            plies: game.moves().len() as u16,
            opening_plies,
            nodes,
            microseconds: time.map(|time| time.as_micros() as u64),
            fingerprint: fingerprint(game.moves(), fixture.swapped),
        };
        Some(record)
    }
}
