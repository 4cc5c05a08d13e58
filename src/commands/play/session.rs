//! A series of games between two players, with the prompts and commands of `play`.

use std::time::Duration;

use super::console::Console;
use super::setup::{HUMAN, STRONGEST};
use super::typed::{PlayCommand, both_names, help, introduction, read_move};
use crate::agent::{Agent, Entrant, Reason};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::error::{Result, Spelling};
use crate::base::system::{Context, check_memory};
use crate::base::text::counted;
use crate::board::{Game, Move, Outcome, Side};
use crate::commands::request::Job;
use crate::commands::review::Review;
use crate::commands::review::text::GameReview;
use crate::commands::terminal::output::print;
use crate::commands::terminal::picture::{Picture, figures, forfeit_words};
use crate::eval::Definitions;
use crate::files::Position;
use crate::search::Value;

/// The index in `computers` of the agent that gives hints. Those of X and O come before it.
const ADVISER: usize = 2;

/// In a [`Game`] the first mover is always X, but every [`Side`] here is a player's mark, which
/// that player keeps throughout the series.
pub struct Session<'a> {
    game: Game,
    /// The number of moves in the position that every game starts from.
    given_plies: usize,
    /// The player who moved first in the current game.
    starter: Side,
    is_forfeited: bool,
    earlier_outcomes: Vec<Outcome>,
    /// `None` for a human.
    computers: [Option<Computer>; 3],
    console: Console,
    context: &'a Context,
}

struct Computer {
    entrant: Entrant,
    agent: Box<dyn Agent>,
    dice: Dice,
}

impl<'a> Session<'a> {
    /// Starts a series from `start`. The players are X and O, with `None` for a human.
    pub fn new(
        start: Position,
        [x, o]: [Option<Entrant>; 2],
        seed: u64,
        console: Console,
        context: &'a Context,
    ) -> Result<Self> {
        check_memory(x.iter().chain(&o).map(|entrant| entrant.memory).sum(), 1)?;
        let adviser =
            Entrant::new(&STRONGEST.parse()?, start.game.rules(), &Definitions::default())?;
        let mut source = DiceSource::new(seed, Purpose::Games, 0);
        let computers = [(x, 0), (o, 1), (Some(adviser), 2)].map(|(entrant, number)| {
            let agent = entrant.as_ref()?.build(&context.stop);
            Some(Computer { entrant: entrant?, agent, dice: source.dice(number) })
        });
        Ok(Self {
            given_plies: start.game.moves().len(),
            starter: start.began,
            game: start.game,
            is_forfeited: false,
            earlier_outcomes: Vec::new(),
            computers,
            console,
            context,
        })
    }

    /// Plays until the user quits. Two agents wait for `pause` before each move.
    pub fn run(mut self, seed: u64, mut pause: Duration, always_reviews: bool) -> Result<()> {
        let agents = [Side::X, Side::O].map(|mark| self.agent_name(mark));
        let ([x, o], rules) = (agents.map(|name| name.unwrap_or(HUMAN)), self.game.rules());
        print(format!("Rules: {}\nPlayer 1 is X ({x}), Player 2 is O ({o}).", rules.in_words()))?;
        if agents != [None, None] {
            print(format!("Seed: {seed}"))?;
        }
        if agents.contains(&None) {
            print(introduction(rules))?;
            pause = Duration::ZERO;
        }
        self.start_game()?;
        loop {
            let mark = self.mover();
            let turn = format!("Move {}: {mark}", self.game.moves().len() + 1);
            let goes_on = match (self.outcome(), self.agent_name(mark)) {
                (Some(outcome), _) => self.end_game(outcome, always_reviews)?,
                (None, Some(name)) => {
                    self.computer_turn(&format!("{turn} ({name})"), pause).map(|()| true)?
                }
                (None, None) => self.human_turn(&turn)?,
            };
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn mover(&self) -> Side {
        Side::after(self.game.moves().len()).seen_from(self.starter)
    }

    /// The name of the agent that has `mark`; `None` for a human.
    fn agent_name(&self, mark: Side) -> Option<&str> {
        self.computers[mark as usize].as_ref().map(|computer| computer.entrant.name.as_str())
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.game.outcome() {
            Some(Outcome::Win(winner)) => Some(Outcome::Win(winner.seen_from(self.starter))),
            Some(Outcome::Draw) => Some(Outcome::Draw),
            None => self.is_forfeited.then(|| Outcome::Win(self.mover().other())),
        }
    }

    fn computer_turn(&mut self, who: &str, pause: Duration) -> Result<()> {
        self.console.wait(pause)?;
        let (cell, words) = self.ask_computer(self.mover() as usize)?;
        let Some(cell) = cell else {
            self.is_forfeited = true;
            return print(format!("{who} {words}"));
        };
        self.game.play_all(&[cell]);
        print(format!("{who} plays {words}")).and_then(|()| self.draw())
    }

    /// The move of `computers[at]`, or `None` if it forfeits, with the words that describe either.
    fn ask_computer(&mut self, at: usize) -> Result<(Option<Move>, String)> {
        let Computer { entrant, agent, dice } =
            self.computers[at].as_mut().expect("it is no human");
        let thinking = self.context.meter("moves", None);
        thinking.note("thinking");
        let choice = agent.choose(&self.game, dice);
        drop(thinking);
        self.console.check_stop()?;
        // An agent with noise may not follow the win it has proven, so show only an estimate.
        let value =
            if entrant.noise == 0.0 { choice.worth() } else { choice.value().map(Value::Estimate) };
        let (reason, detail) = match choice.action.map(|cell| (cell, self.game.clone().play(cell)))
        {
            Ok((cell, Ok(()))) => {
                let words = both_names(cell, self.game.rules()) + &figures(&choice, value, None);
                return Ok((Some(cell), words));
            }
            Ok((_, Err(why))) => (Reason::Illegal, Some(format!(": {why}"))),
            Err(reason) => (reason, agent.forfeit_detail().map(|why| format!(": {why}"))),
        };
        Ok((None, forfeit_words(reason).to_owned() + &detail.unwrap_or_default()))
    }

    /// Handles one answer to the prompt. Only a legal move passes the turn. False if the user quits.
    fn human_turn(&mut self, who: &str) -> Result<bool> {
        let form = if self.game.rules().gravity() { "column" } else { "row column" };
        let Some(text) = self.console.ask(&format!("{who} to play ({form})>"))? else {
            return Ok(false);
        };
        // Try the text as a move before a command, since on a wide board `q` names a column.
        let played = read_move(&self.game, &text).and_then(|cell| self.game.play(cell));
        match (played, PlayCommand::parse(&text)) {
            (Ok(()), _) => self.draw()?,
            (Err(why), None) => print(why.spelled(Spelling::Flag))?,
            (_, Some(PlayCommand::Undo)) => self.undo()?,
            (_, Some(PlayCommand::Hint)) => {
                print(format!("Hint: play {}", self.ask_computer(ADVISER)?.1))?
            }
            (_, Some(PlayCommand::Review)) => self.review()?,
            (_, Some(PlayCommand::Restart)) => self.start_game()?,
            (_, Some(PlayCommand::Help)) => print(help(self.game.rules()))?,
            (_, Some(PlayCommand::Quit)) => return Ok(false),
        }
        Ok(true)
    }

    /// Gives the result and the score, and asks what comes next. False if the user quits.
    fn end_game(&mut self, outcome: Outcome, reviews: bool) -> Result<bool> {
        let (rules, moves) = (self.game.rules(), counted(self.game.moves().len() as u64, "move"));
        print(match outcome {
            Outcome::Win(mark) => format!("{mark} wins after {moves}."),
            Outcome::Draw => format!("It is a draw after {moves}."),
        })?;
        if rules.is_counting() && !self.is_forfeited {
            let filled = self.game.filled_windows();
            let [x, o] = [Side::X, Side::O].map(|it| filled[it.seen_from(self.starter) as usize]);
            print(format!("Runs of {}: X has {x}, O has {o}.", rules.k()))?;
        }
        let all = [&self.earlier_outcomes[..], &[outcome]].concat();
        let count = |wanted| all.iter().filter(|&&ended| ended == wanted).count();
        let [x, o, draws] =
            [Outcome::Win(Side::X), Outcome::Win(Side::O), Outcome::Draw].map(count);
        print(format!("Scoreboard: Player 1 (X) {x}, Player 2 (O) {o}, draws {draws}"))?;
        if reviews {
            self.review()?;
        }
        while let Some(answer) = self.console.ask("Play again? (y or n)")? {
            match (answer.to_lowercase().as_str(), PlayCommand::parse(&answer)) {
                ("y" | "yes", _) | (_, Some(PlayCommand::Restart)) => self.start_game()?,
                ("n" | "no", _) | (_, Some(PlayCommand::Quit)) => break,
                (_, Some(PlayCommand::Undo)) => self.undo()?,
                (_, Some(PlayCommand::Review)) => self.review()?,
                _ => print("the game is over: type `y` for another, or `n` to leave")?,
            }
            if self.outcome().is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Restarts the current game or, if it is over, starts the next, which the side that was to
    /// move begins. A series from a given position keeps its first mover, to allow a retry.
    fn start_game(&mut self) -> Result<()> {
        if let Some(outcome) = self.outcome() {
            self.earlier_outcomes.push(outcome);
            if self.given_plies == 0 {
                self.starter = self.mover();
            }
        }
        self.go_back_to(self.given_plies);
        self.computers[..ADVISER].iter_mut().flatten().for_each(|it| it.agent.new_game());
        let verb = if self.given_plies == 0 { "starts" } else { "is to move" };
        print(format!("\nGame {}: {} {verb}.", self.earlier_outcomes.len() + 1, self.mover()))?;
        self.draw()
    }

    /// Takes back a human's last move, all later moves and any result.
    fn undo(&mut self) -> Result<()> {
        let (moves, rules) = (self.game.moves(), self.game.rules());
        let by_human =
            |ply: &usize| self.agent_name(Side::after(*ply).seen_from(self.starter)).is_none();
        let Some(kept) = (self.given_plies..moves.len()).rfind(by_human) else {
            return print("there is no move of yours to take back");
        };
        let undone: Vec<_> = moves[kept..].iter().map(|&cell| both_names(cell, rules)).collect();
        self.go_back_to(kept);
        print(format!("Took back {}.", undone.join(" and ")))?;
        self.draw()
    }

    fn go_back_to(&mut self, plies: usize) {
        self.game = Game::replaying(self.game.rules(), &self.game.moves()[..plies]);
        self.is_forfeited = false;
    }

    fn review(&self) -> Result<()> {
        if self.game.moves().len() == self.given_plies {
            return print("there is no move to review");
        }
        let mut job = Review::of_game(&self.game);
        job.given_plies = self.given_plies;
        // Drop the review's warnings, since its table already flags the estimated verdicts.
        let moves = &job.rows(&self.context.clone().on_warning(drop))?;
        let review = GameReview { moves, starter: self.starter };
        print(format!("\n{}\n\n{}\n", review.table(), review.conclusion()))
    }

    fn draw(&self) -> Result<()> {
        let Self { ref game, starter, given_plies, .. } = *self;
        print(format!("\n{}\n", Picture { game, starter, numbered: true, given_plies }))
    }
}
