//! Plays the games of one pairing, and checks every move.

use std::time::Instant;

use super::contest::Contest;
use super::record::{GameRecord, fingerprint, reason_of};
use super::settings::RunSettings;
use crate::agent::{Agent, Choice, Reason};
use crate::base::cpu::{Cpu, MapInline};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::system::Stop;
use crate::board::{Game, Outcome, RandomGame};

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
    /// The start of the game, if the referee moves for both agents and the board allows this.
    random_game: Option<RandomGame>,
    record: GameRecord,
}

impl<'a> Referee<'a> {
    pub fn new(contest: &'a Contest, pairing: usize, stop: &'a Stop) -> Self {
        let (schedule, settings) = (&contest.schedule, &contest.schedule.settings);
        let entrants = schedule.pairings[pairing].map(|agent| &contest.entrants[agent]);
        let is_observed = settings.log_moves || settings.timing;
        let unobserved_random = entrants.map(|entrant| entrant.is_plain_random() && !is_observed);
        let game = Game::new(settings.rules);
        Self {
            contest,
            stop,
            cpu: Cpu::detect(),
            pairing,
            agents: entrants.map(|entrant| entrant.build(stop)),
            unobserved_random,
            // Every pairing has the same random streams, so that luck favours no agent over
            // another.
            dice: DiceSource::new(settings.seed, Purpose::Games, 0),
            opening_dice: (schedule.has_openings(pairing))
                .then(|| DiceSource::new(settings.seed, Purpose::Openings, 0)),
            random_game: RandomGame::new(&game).filter(|_| unobserved_random == [true; 2]),
            game,
            record: GameRecord::blank(schedule.clone()),
        }
    }

    /// Plays the game that follows `played` games; `None` if the job is cancelled before its end.
    pub fn play(&mut self, played: u64) -> Option<&GameRecord> {
        self.cpu.run(
            self,
            #[inline(always)]
            move |_, referee| referee.play_here(played),
        )
    }

    #[inline(always)]
    fn play_here(&mut self, played: u64) -> Option<&GameRecord> {
        let Self { contest, game, random_game, record, .. } = self;
        let fixture = contest.schedule.fixture(played);
        match &mut self.opening_dice {
            Some(source) => {
                contest.schedule.settings.openings.draw(game, &mut source.dice(fixture.round / 2));
                *random_game = random_game.as_ref().and_then(|_| RandomGame::new(game));
            }
            None if game.moves().is_empty() => {}
            None => game.restart(),
        }
        let facts = &mut record.facts;
        (facts.fixture, facts.opening_plies) = (fixture, game.moves().len() as u16);
        record.moves.clear();
        let dice = [self.dice.dice(2 * fixture.round), self.dice.dice(2 * fixture.round + 1)];
        if let Some(start) = random_game {
            if !game.moves().is_empty() {
                record.moves.extend_from_slice(game.moves());
            }
            facts.outcome = start.play_out(dice, &mut record.moves);
            facts.reason = reason_of(facts.outcome, game.rules());
            facts.plies = record.moves.len() as u16;
            facts.nodes = [0, 1].map_inline(|seat| (facts.moves_by(seat) > 0).then_some(0));
        } else {
            (self.record.facts.outcome, self.record.facts.reason) = self.ask_agents(dice)?;
            self.record.facts.plies = self.game.moves().len() as u16;
            self.record.moves.extend_from_slice(self.game.moves());
        }
        self.record.facts.fingerprint = fingerprint(&self.record.moves, fixture.swapped);
        Some(&self.record)
    }

    /// Plays on with the agents' moves and records what they use; `None` if the job is cancelled.
    #[inline(always)]
    fn ask_agents(&mut self, mut dice: [Dice; 2]) -> Option<(Outcome, Reason)> {
        let Self { contest, game, record, agents, stop, unobserved_random, .. } = self;
        let (RunSettings { timing, log_moves, .. }, facts) =
            (&contest.schedule.settings, &mut record.facts);
        (facts.nodes, facts.nanoseconds) = ([None; 2], [0; 2]);
        record.log.clear();
        agents.iter_mut().for_each(|agent| agent.new_game());
        loop {
            let side = game.to_move();
            let (seat, dice) = (side as usize, &mut dice[side as usize]);
            let agent = seat ^ usize::from(facts.fixture.swapped);
            if unobserved_random[agent] {
                // Playing a random move inline is cheaper than calling the agent.
                game.play_nth(dice.below(game.legal_moves().len()));
                facts.nodes[seat] = Some(0);
            } else {
                let started = timing.then(Instant::now);
                let choice = agents[agent].choose(game, dice);
                let took = started.map_or(0, |started| started.elapsed().as_nanos() as u64);
                if stop.is_requested() {
                    return None;
                }
                if !choice.action.is_ok_and(|cell| game.play(cell).is_ok()) {
                    record.forfeit_detail = forfeit_detail(&*agents[agent], choice);
                    let reason = choice.action.err().unwrap_or(Reason::Illegal);
                    return Some((Outcome::Win(side.other()), reason));
                }
                if let Some(nodes) = choice.nodes {
                    facts.nodes[seat] = Some(nodes.saturating_add(facts.nodes[seat].unwrap_or(0)));
                }
                facts.nanoseconds[seat] += took;
                if *log_moves {
                    record.log.push((choice, took));
                }
            }
            if let Some(outcome) = game.outcome() {
                return Some((outcome, reason_of(outcome, game.rules())));
            }
        }
    }
}

#[cold]
pub fn forfeit_detail(agent: &dyn Agent, choice: Choice) -> String {
    let chosen = || choice.cell().map(|cell| format!("it chose {cell}"));
    agent.forfeit_detail().map(str::to_owned).or_else(chosen).unwrap_or_default()
}
