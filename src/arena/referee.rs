//! Plays the games of one pairing, and checks every move.

use std::time::Instant;

use super::contest::Contest;
use super::record::{GameFacts, GameRecord, fingerprint, reason_of};
use super::schedule::Fixture;
use super::settings::RunSettings;
use crate::agent::{Agent, Choice, Reason};
use crate::base::cpu::Cpu;
use crate::base::cpu::MapInline;
use crate::base::dice::{DiceSource, Purpose};
use crate::base::system::Stop;
use crate::board::{Game, Outcome};

pub struct Referee<'a> {
    contest: &'a Contest,
    stop: &'a Stop,
    cpu: Cpu,
    pub pairing: usize,
    /// The pairing's first agent, then its second.
    agents: [Box<dyn Agent>; 2],
    /// Whether each agent is plain `random` in a run that logs neither moves nor times, so that the
    /// referee can move for it.
    unobserved_random: [bool; 2],
    dice: DiceSource,
    opening_dice: Option<DiceSource>,
    game: Game,
    record: GameRecord,
}

impl<'a> Referee<'a> {
    pub fn new(contest: &'a Contest, pairing: usize, stop: &'a Stop) -> Self {
        let (schedule, settings) = (&contest.schedule, &contest.schedule.settings);
        Self {
            contest,
            stop,
            cpu: Cpu::detect(),
            pairing,
            agents: schedule.pairings[pairing].map(|agent| contest.entrants[agent].build(stop)),
            unobserved_random: schedule.pairings[pairing].map(|agent| {
                contest.entrants[agent].is_plain_random() && !settings.log_moves && !settings.timing
            }),
            // Every pairing has the same random streams, so that luck favours no agent over
            // another.
            dice: DiceSource::new(settings.seed, Purpose::Games, 0),
            opening_dice: (schedule.has_openings(pairing))
                .then(|| DiceSource::new(settings.seed, Purpose::Openings, 0)),
            game: Game::new(settings.rules),
            record: GameRecord::blank(schedule.clone()),
        }
    }

    /// Plays one game to its end; `None` if the job is cancelled first.
    pub fn play(&mut self, fixture: Fixture) -> Option<&GameRecord> {
        self.cpu.run(
            self,
            #[inline(always)]
            move |_, referee| referee.play_here(fixture),
        )
    }

    #[inline(always)]
    fn play_here(&mut self, fixture: Fixture) -> Option<&GameRecord> {
        let Self { contest, game, record, agents, stop, unobserved_random, .. } = self;
        let RunSettings { timing, log_moves, ref openings, .. } = contest.schedule.settings;
        let mut dice = [self.dice.dice(2 * fixture.round), self.dice.dice(2 * fixture.round + 1)];
        match &mut self.opening_dice {
            Some(source) => openings.draw(game, &mut source.dice(fixture.round / 2)),
            None => game.restart(),
        }
        record.log.clear();
        agents.iter_mut().for_each(|agent| agent.new_game());
        let opening_plies = game.moves().len() as u16;
        let mut usage = GameUsage { nodes: [0; 2], counted: [false; 2], nanoseconds: [0; 2] };

        let (outcome, reason) = loop {
            let side = game.to_move();
            let (seat, dice) = (side as usize, &mut dice[side as usize]);
            let agent = seat ^ usize::from(fixture.swapped);
            if unobserved_random[agent] {
                // Playing a random move inline is cheaper than calling the agent.
                game.play_nth(dice.below(game.legal_moves().len()));
                usage.counted[seat] = true;
            } else {
                let started = timing.then(Instant::now);
                let choice = agents[agent].choose(game, dice);
                let took = started.map_or(0, |started| started.elapsed().as_nanos() as u64);
                if stop.is_requested() {
                    return None;
                }
                if !choice.action.is_ok_and(|cell| game.play(cell).is_ok()) {
                    record.forfeit_detail = forfeit_detail(&*agents[agent], choice);
                    break (
                        Outcome::Win(side.other()),
                        choice.action.err().unwrap_or(Reason::Illegal),
                    );
                }
                usage.nodes[seat] = usage.nodes[seat].saturating_add(choice.nodes.unwrap_or(0));
                usage.counted[seat] |= choice.nodes.is_some();
                usage.nanoseconds[seat] += took;
                if log_moves {
                    record.log.push((choice, took));
                }
            }
            if let Some(outcome) = game.outcome() {
                break (outcome, reason_of(outcome, game.rules()));
            }
        };

        record.moves.clear();
        record.moves.extend_from_slice(game.moves());
        record.facts = GameFacts {
            fixture,
            outcome,
            reason,
            plies: game.moves().len() as u16,
            opening_plies,
            nodes: [0, 1].map_inline(|seat| usage.counted[seat].then_some(usage.nodes[seat])),
            nanoseconds: usage.nanoseconds,
            fingerprint: fingerprint(game.moves(), fixture.swapped),
        };
        Some(record)
    }
}

#[cold]
pub fn forfeit_detail(agent: &dyn Agent, choice: Choice) -> String {
    let chosen = || choice.cell().map(|cell| format!("it chose {cell}"));
    agent.forfeit_detail().map(str::to_owned).or_else(chosen).unwrap_or_default()
}

/// The resources that X and O have used in one game.
struct GameUsage {
    nodes: [u64; 2],
    counted: [bool; 2],
    nanoseconds: [u64; 2],
}
