//! The `review` command: a verdict on every move of a game or a run.

mod appraiser;
mod counts;
mod games;
mod moves;
pub mod text;

use std::path::PathBuf;

use super::by_name::{Answer, rows_answer};
use super::request::{
    Command, HasSettings, Job, JudgeSettings, JudgedWork, Names, Positions, Settings,
    SolverSettings, Tabular, one_of, setters,
};
use super::terminal::output::print;
use super::terminal::{Terminal, print_rows};
use crate::agent::AgentSpec;
use crate::arena::cost::{CostedWork, check_cost};
use crate::base::error::{Result, Warning, WarningKind, message, set};
use crate::base::system::Context;
use crate::base::text::{counted, path_word};
use crate::board::{Game, Rules, Side};
use crate::eval::Definitions;
use crate::files::sheet::Columns;
use appraiser::{Appraiser, ReviewMethod};
use counts::Grouping;
use text::{GameReview, counts_table};

pub use counts::{BlunderCount, BlunderCounts};
pub use games::PlayedGames;
pub use moves::{MoveVerdict, ReviewedMove};

/// The length of a short game in moves, used to estimate the judge's running time.
const FEW_MOVES: usize = 10;
/// From this many Connect Four games for each thread, a review warns that it will be slow.
const MANY_GAMES: u64 = 500;

/// Judges every move of a game or of a run: by the solver, or by an agent where that cannot reach.
///
/// ```
/// use ttt_lab::{Context, Game, Job, MoveVerdict, Review, Rules};
///
/// let game = Game::from_moves(Rules::default(), "a1 b1 b2 c3 a3 a2 c1")?;
/// let moves = Review::of_game(&game).rows(&Context::new())?;
/// let fatal = moves.iter().find(|row| row.lost_the_game()).unwrap();
/// assert_eq!((fatal.ply(), fatal.verdict()), (2, MoveVerdict::Blunder));
/// assert_eq!(fatal.best(), [game.parse_move("b2")?]);
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Review {
    folder: Option<PathBuf>,
    number: Option<u64>,
    rules: Option<Rules>,
    moves: Positions,
    /// The number of leading `moves` that only set up a position, and get no verdict.
    pub(crate) given_plies: usize,
    judging: ReviewSettings,
    by: Option<Grouping>,
}

/// The settings of the solver and the judge agent that value the moves in a review.
#[derive(Clone, Debug, Default)]
pub struct ReviewSettings {
    pub judge: JudgeSettings,
    names: Names,
    seed: u64,
    solver: SolverSettings,
}

impl Review {
    /// Reviews every game of the run in `folder`.
    pub fn of_run(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// Reviews every game in a `.psq` file, an SGF file or a file of Kaggle's episodes.
    pub fn of_file(file: impl Into<PathBuf>) -> Self {
        Self::of_run(file)
    }

    /// Reviews one game, which need not be over.
    pub fn of_game(game: &Game) -> Self {
        Self { rules: Some(game.rules()), moves: game.clone().into(), ..Self::default() }
    }

    setters! {
        /// Reviews only the game with this number in the run or the file, from 1.
        number: u64 => number;
        /// Sets the agent that estimates the moves beyond the solver's reach.
        judge: AgentSpec => judging.judge.spec;
        /// Sets the first ply that the solver handles. The judge agent estimates earlier moves.
        solve_from: usize => judging.judge.solve_from;
        /// Sets the named formulas that the judge's evaluation may refer to.
        definitions: Definitions => judging.names;
        /// Sets the seed of the judge's random choices; by default 0.
        seed: u64 => judging.seed;
        /// Sets the size of the solver's transposition table, in bytes.
        table: u64 => judging.solver.table_bytes;
        /// Says whether to use the opening book on 6x7.
        book: bool => judging.solver.uses_book;
    }
}

impl ReviewSettings {
    /// The verdicts on all moves of the `games`.
    pub fn moves(&self, games: PlayedGames, context: &Context) -> Result<Vec<ReviewedMove>> {
        let mut moves = Vec::new();
        self.review(games, true, context, &mut |row| {
            moves.push(row);
            Ok(())
        })?;
        Ok(moves)
    }

    /// Reviews the games, and hands each move to `sink`.
    fn review(
        &self,
        PlayedGames { rules, total, games, .. }: PlayedGames,
        lists_best: bool,
        context: &Context,
        sink: &mut dyn FnMut(ReviewedMove) -> Result<()>,
    ) -> Result<BlunderCounts> {
        let method = &ReviewMethod { lists_best, ..self.method(rules, total, context)? };
        let meter = context.meter("games", (total > 1).then_some(total));
        meter.note("reviewing");
        let (mut blunders, mut moves, mut estimates) = (BlunderCounts::default(), 0, 0);
        let worker = |stop| {
            let mut appraiser = Appraiser::new(method, stop);
            move |game: Result<_>| appraiser.review(game?)
        };
        let ended = context.map_in_order(games, worker, |rows| {
            meter.add(1);
            blunders.add_game(&rows);
            moves += rows.len() as u64;
            estimates += rows.iter().filter(|row| row.is_estimate()).count() as u64;
            rows.into_iter().try_for_each(&mut *sink)
        });
        let doubt = method.judge.as_ref().and_then(|it| it.warning(estimates, moves, "verdict"));
        doubt.into_iter().for_each(|warning| context.warn(warning));
        ended.map(|()| blunders)
    }

    fn method(&self, rules: Rules, games: u64, context: &Context) -> Result<ReviewMethod> {
        let threads = context.check_threads()?;
        let at_once = games.clamp(1, threads as u64) as usize;
        let first_solved_ply = self.judge.first_solved_ply(rules);
        let (names, seed) = (&self.names, self.seed);
        let work = JudgedWork { rules, names, seed, at_once, first_ply: 1, first_solved_ply };
        let judge = self.judge.appoint(&work, context)?;
        if let Some(judge) = &judge {
            let moves = (games as usize).saturating_mul(FEW_MOVES.min(first_solved_ply - 1));
            let (entrants, like) = (vec![judge.entrant.clone()], vec![(Game::new(rules), moves)]);
            check_cost(&[CostedWork::Moves { entrants, like }], context)?;
        }
        let solves_openings = first_solved_ply <= 1 && rules == Rules::CONNECT_FOUR;
        if solves_openings && games / at_once as u64 >= MANY_GAMES {
            let cause = format!(
                "the early moves of {} can take the solver about a second a game\n  \
                 to estimate them instead, add ",
                counted(games, "game")
            );
            let words = message![cause, set("judge", "ab:10"), " and ", set("solve_from", 15)];
            context.warn(Warning::new(WarningKind::LongJob, words));
        }
        let (solver, helpers) = (self.solver.solver(rules)?, threads / at_once - 1);
        Ok(ReviewMethod { solver, judge, lists_best: true, helpers, cache: Default::default() })
    }
}

impl Job for Review {
    type Row = ReviewedMove;
    type Output = BlunderCounts;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(ReviewedMove) -> Result<()>,
    ) -> Result<BlunderCounts> {
        self.judging.review(self.open()?, true, context, sink)
    }

    /// Counts the verdicts. This is quicker than making the rows, since it need not list the best
    /// moves.
    fn run_in(&self, context: &Context) -> Result<BlunderCounts> {
        self.judging.review(self.open()?, false, context, &mut |_| Ok(()))
    }
}

impl Tabular for Review {
    fn columns(&self) -> Columns<ReviewedMove> {
        ReviewedMove::columns()
    }

    fn rules(&self) -> Option<Rules> {
        self.open().ok().map(|games| games.rules)
    }
}

impl Command for Review {
    const NAME: &str = "review";
    const ABOUT: &str = "Judge every move of a game or a run, and find the move that lost";
    const EXAMPLES: &[&str] = &[
        "ttt-lab review --moves \"a1 b1 b2 c3 a3 a2 c1\"",
        "ttt-lab tournament --agents ab:2,random --games 100 --out mine",
        "ttt-lab review mine                 blunders by agent and by ply",
        "ttt-lab review mine --number 17",
        "ttt-lab review episode.json         a game from Kaggle, Gomocup or an SGF file",
    ];

    fn print(self, terminal: &Terminal) -> Result<()> {
        match self.by {
            _ if terminal.is_table() => {}
            Some(by) => return terminal.print_sheet(&self.run_in(&terminal.context)?.sheet(by)),
            None => return print_rows(self, terminal),
        }
        let games = self.open()?;
        let rules = games.rules;
        if games.is_single && self.by.is_none() {
            let moves = &self.judging.moves(games, &terminal.context)?;
            let review = GameReview { moves, starter: Side::X };
            terminal.state_rules(rules)?;
            return print(format!("{}\n\n{}", review.table(), review.conclusion()));
        }
        let counts = self.judging.review(games, false, &terminal.context, &mut |_| Ok(()))?;
        terminal.state_rules(rules)?;
        for by in self.by.map_or(vec![Grouping::Agent, Grouping::Ply], |by| vec![by]) {
            print(counts_table(&counts, by) + "\n")?;
        }
        print("A blunder gives up a win or a draw, so a side that is already lost can make none.")?;
        self.folder.iter().try_for_each(|folder| {
            print(format!("For one game: ttt-lab review {} --number N", path_word(folder)))
        })
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        let Some(by) = self.by else { return rows_answer(&self, context) };
        Ok(Answer::of_sheet(self.run_in(context)?.sheet(by)))
    }
}

impl HasSettings for Review {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("folder", "DIR", |job| &mut job.folder)
            .help("A run's folder, or a .psq file, an SGF file or a Kaggle episode")
            .operand()
            .alternative("moves");
        settings
            .value("number", "N", |job| &mut job.number)
            .help("Review one game: its number in the `game` column of games.csv, or in a file")
            .default_text("all")
            .alias("n")
            .excludes(&["moves"]);
        settings.group(|job| &mut job.moves);
        settings.without("board");
        settings.without("positions");
        settings
            .named("moves")
            .help(
                "Review this game: cells such as \"b2 a1\", or under gravity columns such as 4453",
            )
            .excludes(&["folder"]);
        settings.game(|job| &mut job.rules);
        settings
            .with("by", "BY", |job, word: String| {
                one_of(&word, "by", &[("agent", Grouping::Agent), ("ply", Grouping::Ply)])
                    .map(|by| job.by = Some(by))
            })
            .help("Give counts of the verdicts in place of the moves")
            .choices(&["agent", "ply"]);
        settings.group(|job| &mut job.judging);
    }
}

impl HasSettings for ReviewSettings {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|judging| &mut judging.judge);
        settings.group(|judging| &mut judging.names);
        settings.seed(|judging| &mut judging.seed);
        settings.group(|judging| &mut judging.solver);
    }
}
