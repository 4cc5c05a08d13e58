//! Many games, stepped together. `ttt_lab/_batch.py` makes arrays of them.

use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use ttt_lab::by_name::StartingPositions;
use ttt_lab::{Agent, Dice, Error, Move, Outcome, Rules, Side};

use crate::argument::Argument;
use crate::game::Game;
use crate::session::{Player, Session};
use crate::workers::{OwnAgents, lock};

/// The most openings that are drawn for one game, if the opponent's first reply ends each of them.
const MOST_OPENINGS_TRIED: usize = 1000;

/// One game of the batch, between the learner and an opponent or itself.
struct Slot {
    game: ttt_lab::Game,
    /// The learner's side. With no opponent it is the side to move, or the side that ended the game.
    learner: Side,
    /// The opponent's place in the list.
    opponent: u8,
    /// This game's own random generator, so that results ignore the thread count.
    dice: Dice,
    /// The observation: two bytes a cell, set for the learner's stone and for the opponent's.
    planes: Vec<u8>,
    /// The planes at the end of the last game, if the next game began within the same step.
    final_planes: Vec<u8>,
    /// How the last step ended the game, if it did.
    ending: Option<Ending>,
    is_over: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Won,
    Drawn,
    Lost,
    Illegal,
}

/// The settings for starting a new game when one of the batch's games ends.
#[derive(Clone, Copy)]
struct AutoReset {
    /// The learner's side; `None` if it changes sides after each game.
    side: Option<Side>,
    within_step: bool,
}

/// The openings, and one worker thread's instance of each opponent. With none, the learner plays
/// both sides.
struct Opposition<'a> {
    openings: &'a StartingPositions,
    players: &'a [Player],
    agents: &'a mut [Box<dyn Agent>],
}

impl Slot {
    /// Starts a game, and plays it up to the learner's first move.
    fn start(&mut self, learner: Side, opposition: &mut Opposition) -> Result<(), Error> {
        let pool = opposition.players.len();
        if pool > 1 {
            self.opponent = self.dice.below(pool) as u8;
        }
        for _ in 0..MOST_OPENINGS_TRIED {
            opposition.openings.draw(&mut self.game, &mut self.dice);
            self.learner = if pool == 0 { self.game.to_move() } else { learner };
            self.planes.fill(0);
            for &cell in self.game.moves() {
                let plane = usize::from(self.game.stone(cell) != Some(self.learner));
                self.planes[2 * cell.place(self.game.rules()) + plane] = 1;
            }
            if self.game.to_move() != self.learner {
                self.reply(opposition)?;
            }
            if self.game.outcome().is_none() {
                self.is_over = false;
                return Ok(());
            }
        }
        Err(Error::other(format!(
            "the opponent ends the game after every opening, before you can move as {learner}\n  \
             give shorter `openings`, or play the other `side`"
        )))
    }

    fn step(
        &mut self,
        action: usize,
        auto_reset: AutoReset,
        opposition: &mut Opposition,
    ) -> Result<(), Error> {
        let next_side = auto_reset.side.unwrap_or(self.learner.other());
        if self.is_over {
            self.ending = None;
            return self.start(next_side, opposition);
        }
        self.ending = match self.game.move_of_action(action) {
            None => Some(Ending::Illegal),
            Some(cell) => {
                self.play(cell)?;
                match self.game.outcome() {
                    Some(_) => {}
                    None if opposition.players.is_empty() => self.change_sides(),
                    None => self.reply(opposition)?,
                }
                self.game.outcome().map(|outcome| match outcome {
                    Outcome::Win(side) if side == self.learner => Ending::Won,
                    Outcome::Win(_) => Ending::Lost,
                    Outcome::Draw => Ending::Drawn,
                })
            }
        };
        self.is_over = self.ending.is_some();
        if self.is_over && auto_reset.within_step {
            self.final_planes.clone_from(&self.planes);
            self.start(next_side, opposition)?;
        }
        Ok(())
    }

    fn reply(&mut self, opposition: &mut Opposition) -> Result<(), Error> {
        let number = usize::from(self.opponent);
        let agent = &mut *opposition.agents[number];
        // One agent serves many games in turn, so its state from the last one is cleared.
        agent.new_game();
        let choice = agent.choose(&self.game, &mut self.dice);
        self.play(opposition.players[number].cell(agent, choice)?)
    }

    fn change_sides(&mut self) {
        self.learner = self.learner.other();
        self.planes.chunks_exact_mut(2).for_each(|cell| cell.swap(0, 1));
    }

    fn play(&mut self, cell: Move) -> Result<(), Error> {
        let plane = usize::from(self.game.to_move() != self.learner);
        self.game.play(cell)?;
        self.planes[2 * cell.place(self.game.rules()) + plane] = 1;
        Ok(())
    }

    /// The last step's reward, game-over flag and illegal-move flag, then the learner's mark and the
    /// bits of the opponent's number.
    fn facts(&self) -> [i8; 5] {
        let reward = match self.ending {
            Some(Ending::Won) => 1,
            None | Some(Ending::Drawn) => 0,
            Some(Ending::Lost | Ending::Illegal) => -1,
        };
        let is_illegal = self.ending == Some(Ending::Illegal);
        [
            reward,
            self.ending.is_some().into(),
            is_illegal.into(),
            1 + i8::from(self.learner == Side::O),
            self.opponent.cast_signed(),
        ]
    }

    /// Writes the legal-action mask. A finished game allows all, as its next action is ignored.
    fn write_mask(&self, mask: &mut [u8]) {
        mask.fill(self.is_over.into());
        self.game.legal_moves().iter().for_each(|cell| mask[cell.action(self.game.rules())] = 1);
    }
}

#[pyclass(module = "ttt_lab._native")]
pub struct Games {
    rules: Rules,
    size: usize,
    auto_reset: AutoReset,
    openings: Arc<StartingPositions>,
    /// The games, split into one share for each worker. All but the last hold `share_size`.
    shares: Vec<Arc<Mutex<Vec<Slot>>>>,
    share_size: usize,
}

#[pymethods]
impl Games {
    /// Makes a batch. `as_o` says whether the learner plays O; `None` alternates sides. `openings`
    /// has the text of the flag `--openings`, or else games.
    #[new]
    fn new(
        mut session: PyRefMut<Session>,
        game: &Game,
        size: usize,
        threads: usize,
        as_o: Option<bool>,
        within_step: bool,
        openings: Vec<Py<Argument>>,
    ) -> PyResult<Self> {
        let (rules, share_size) = (game.0.rules(), size.div_ceil(threads.max(1)).max(1));
        let py = session.py();
        let given = Vec::from_iter(openings.iter().map(|it| it.get().0.clone()));
        let context = session.context();
        let openings =
            Arc::new(session.job(py, move || StartingPositions::read(&given, rules, &context))?);
        let slot = |_| Slot {
            game: ttt_lab::Game::new(rules),
            learner: Side::X,
            opponent: 0,
            dice: Dice::new(0),
            planes: vec![0; 2 * rules.rows() * rules.columns()],
            final_planes: Vec::new(),
            ending: None,
            is_over: false,
        };
        let share = |first: usize| (first..size.min(first + share_size)).map(slot).collect();
        let shares = (0..size).step_by(share_size).map(|first| Arc::new(Mutex::new(share(first))));
        let auto_reset = AutoReset { side: as_o.map(side), within_step };
        Ok(Self { rules, size, auto_reset, openings, shares: shares.collect(), share_size })
    }

    /// Refuses an opponent that cannot play on the board.
    fn prepare(
        &self,
        py: Python,
        session: &mut Session,
        opponents: Vec<Py<Argument>>,
    ) -> PyResult<()> {
        self.for_each_slot(py, session, &opponents, |_, _, _| Ok(()))
    }

    /// Starts every game. If sides alternate, `first_as_o` is the learner's side in the first game.
    fn reset(
        &self,
        py: Python,
        session: &mut Session,
        opponents: Vec<Py<Argument>>,
        seed: u64,
        first_as_o: bool,
    ) -> PyResult<()> {
        let (mut dice, auto_reset) = (Dice::new(seed), self.auto_reset);
        let seeds: Arc<[u64]> = (0..self.size).map(|_| dice.word()).collect();
        self.for_each_slot(py, session, &opponents, move |at, slot, opposition| {
            (slot.dice, slot.ending) = (Dice::new(seeds[at]), None);
            slot.start(auto_reset.side.unwrap_or(side((at % 2 == 1) != first_as_o)), opposition)
        })
    }

    /// Steps every game. `actions` holds one little-endian `u16` for each game.
    fn step(
        &self,
        py: Python,
        session: &mut Session,
        opponents: Vec<Py<Argument>>,
        actions: &[u8],
    ) -> PyResult<()> {
        let actions: Arc<[[u8; 2]]> = actions.as_chunks().0.into();
        if actions.len() != self.size {
            return Err(PyValueError::new_err("there must be an action for each game"));
        }
        let auto_reset = self.auto_reset;
        self.for_each_slot(py, session, &opponents, move |at, slot, opposition| {
            slot.step(u16::from_le_bytes(actions[at]).into(), auto_reset, opposition)
        })
    }

    /// Every game's observation. With `at_end`, the last one of each game just reset, else zeros.
    fn planes<'py>(&self, py: Python<'py>, at_end: bool) -> PyResult<Bound<'py, PyByteArray>> {
        self.gather(py, 2 * self.rules.rows() * self.rules.columns(), |slot, out| match at_end {
            false => out.copy_from_slice(&slot.planes),
            true if slot.ending.is_some() && !slot.is_over => {
                out.copy_from_slice(&slot.final_planes)
            }
            true => {}
        })
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.gather(py, self.rules.actions(), Slot::write_mask)
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.gather(py, 5, |slot, out| out.copy_from_slice(&slot.facts().map(i8::cast_unsigned)))
    }

    fn games(&self) -> Vec<Game> {
        let copies = |share: &Arc<Mutex<Vec<Slot>>>| {
            lock(share).iter().map(|slot| Game(slot.game.clone())).collect::<Vec<_>>()
        };
        self.shares.iter().flat_map(copies).collect()
    }
}

impl Games {
    fn for_each_slot(
        &self,
        py: Python,
        session: &mut Session,
        opponents: &[Py<Argument>],
        work: impl Fn(usize, &mut Slot, &mut Opposition) -> Result<(), Error> + Clone + Send + 'static,
    ) -> PyResult<()> {
        let players = opponents.iter().map(|opponent| session.player(opponent.get(), self.rules));
        let players = players.collect::<PyResult<Arc<[Player]>>>()?;
        let tasks = self.shares.iter().enumerate().map(|(number, share)| {
            let (share, players, work) = (share.clone(), players.clone(), work.clone());
            let (first, openings) = (number * self.share_size, self.openings.clone());
            move |agents: &mut OwnAgents| {
                for (number, player) in players.iter().enumerate() {
                    player.agent_on(agents, number)?;
                }
                let opposition = &mut Opposition { openings: &openings, players: &players, agents };
                // The slots are moved out, so that a callable that inspects the batch cannot
                // deadlock.
                let mut slots = std::mem::take(&mut *lock(&share));
                let ended =
                    (first..).zip(&mut slots).try_for_each(|(at, slot)| work(at, slot, opposition));
                *lock(&share) = slots;
                ended
            }
        });
        session.run(py, tasks).map(drop)
    }

    /// A zeroed array with `each` bytes for every slot, which `write` fills in.
    fn gather<'py>(
        &self,
        py: Python<'py>,
        each: usize,
        write: impl Fn(&Slot, &mut [u8]),
    ) -> PyResult<Bound<'py, PyByteArray>> {
        PyByteArray::new_with(py, self.size * each, |bytes| {
            for (share, bytes) in self.shares.iter().zip(bytes.chunks_mut(self.share_size * each)) {
                lock(share)
                    .iter()
                    .zip(bytes.chunks_mut(each))
                    .for_each(|(slot, out)| write(slot, out));
            }
            Ok(())
        })
    }
}

fn side(is_o: bool) -> Side {
    if is_o { Side::O } else { Side::X }
}
