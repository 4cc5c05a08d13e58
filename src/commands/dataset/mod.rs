//! The `dataset` command: solved positions for training a model.

mod sample;
mod selection;

use std::ops::RangeInclusive;

use super::by_name::{Answer, rows_answer};
use super::grade::{most_empty_cells, result_word};
use super::request::{
    Command, HasSettings, Job, Settings, SolverSettings, Tabular, check_plies, check_range, setters,
};
use super::terminal::{Terminal, print_rows};
use crate::base::dice::fresh_seed;
use crate::base::error::{Error, Result, Warning, WarningKind, message, set, setting};
use crate::base::system::{Context, Stop, check_memory};
use crate::base::text::{counted, grouped};
use crate::board::{Game, Move, Outcome, Rules, moves_text};
use crate::files::sheet::{Columns, columns};
use crate::search::solver::{Solution, SolverLimits, comparable_empty_cells, is_in_reach};
use sample::DatasetSample;
use selection::{Moves, Selection, most_positions};

/// The most positions in a data set: enough for all of 4x4, in about a gigabyte.
const MAX_POSITIONS: u64 = 12_000_000;

/// Distinct unfinished positions with their exact values, for training a model of your own.
///
/// ```
/// use ttt_lab::{Context, Dataset, Job, Outcome, Rules};
///
/// let rows = Dataset::all(Rules::default()).plies(0..=1).unique(true).rows(&Context::new())?;
/// // The empty board, and X in a corner, on an edge or in the centre.
/// assert_eq!(rows.len(), 4);
/// assert!(rows.iter().all(|row| row.outcome() == Outcome::Draw));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Dataset {
    rules: Rules,
    sample: Option<u64>,
    is_all: bool,
    plies: Option<RangeInclusive<usize>>,
    unique: bool,
    seed: Option<u64>,
    solver: SolverSettings,
}

/// A position with its exact value and its best moves: a row of [`Dataset`].
#[derive(Clone, Debug)]
pub struct LabelledPosition {
    game: Game,
    score: i32,
    best: Vec<Move>,
}

impl Dataset {
    /// A data set of every position, in order of the number of stones.
    pub fn all(rules: Rules) -> Self {
        Self { rules, is_all: true, ..Self::default() }
    }

    /// A sample of `size` positions, spread evenly over the plies; fewer if the board has no more.
    pub fn sample(rules: Rules, size: u64) -> Self {
        Self { rules, sample: Some(size), ..Self::default() }
    }

    setters! {
        /// Sets the range of stones on the board. By default a sample has those that solve quickly.
        plies: RangeInclusive<usize> => plies;
        /// Keeps only one of the positions that are rotations or reflections of one another.
        unique: bool => unique;
        /// Sets the sample's random seed; by default a fresh one is drawn.
        seed: u64 => seed;
        /// Sets the size of the solver's transposition table, in bytes.
        table: u64 => solver.table_bytes;
        /// Says whether to use the opening book on 6x7.
        book: bool => solver.uses_book;
    }

    fn default_plies(&self) -> RangeInclusive<usize> {
        // The most empty cells with which a position still solves in a few milliseconds.
        let quick = match self.rules.k() {
            _ if !self.rules.gravity() => 16,
            ..=4 => 26,
            _ => 20,
        };
        let (cells, quick) =
            (self.rules.playable_cells(), comparable_empty_cells(self.rules, quick));
        (if self.is_all { 0 } else { cells.saturating_sub(quick) })..=cells - 1
    }

    fn selection(&self) -> Result<Selection> {
        let plies = self.plies.clone().unwrap_or_else(|| self.default_plies());
        check_plies(&plies, self.rules)?;
        let held = match self.sample {
            Some(size) => check_range(size, "sample", 1..=MAX_POSITIONS)?,
            None if self.is_all => self.check_listable(*plies.end())?,
            None => {
                let fix = message!["add ", set("sample", 1000), " or ", setting("all")];
                return Err(Error::input("a data set needs a size").fix(fix));
            }
        };
        self.check_solvable(*plies.start())?;
        // A stored position takes two bytes a stone, plus the hash table's overhead.
        check_memory(held * (64 + 2 * *plies.end() as u64), 1).map_err(|error| {
            error.fix(message!["lower ", setting("sample"), " or ", setting("plies")])
        })?;
        let symmetries = self.rules.symmetries().filter(|&at| at == 0 || self.unique).collect();
        Ok(Selection { rules: self.rules, plies, symmetries })
    }

    /// An upper bound on the positions of up to `plies` stones; an error if too many to list.
    fn check_listable(&self, plies: usize) -> Result<u64> {
        let most = |plies| most_positions(self.rules, plies) as u64;
        if most(plies) <= MAX_POSITIONS {
            return Ok(most(plies));
        }
        let cause = format!(
            "{} is too large to list: it may have over {} positions of up to {plies} stones",
            self.rules,
            grouped(MAX_POSITIONS)
        );
        let mut fix = message!["take a sample, as in ", set("sample", 100_000)];
        if self.check_solvable(0).is_ok() {
            let last = (0..plies).take_while(|&plies| most(plies) <= MAX_POSITIONS).count() - 1;
            fix = message![fix, ", or stay within ", set("plies", format!("0..{last}"))];
        }
        Err(Error::input(cause).fix(fix).about("all"))
    }

    fn check_solvable(&self, stones: usize) -> Result<()> {
        let (rules, cells) = (self.rules, self.rules.playable_cells());
        let fewest = cells.saturating_sub(most_empty_cells(rules));
        if stones >= fewest || is_in_reach(rules) {
            return Ok(());
        }
        let cause = format!("{} empty cells on {rules} are too many to solve", cells - stones);
        let fix =
            message!["take a sample within ", set("plies", format!("{fewest}..{}", cells - 1))];
        Err(Error::input(cause).fix(fix).about("plies"))
    }

    /// The error for when no game lasted `plies`. `longest` is the longest game sampled.
    fn too_short(&self, plies: usize, longest: usize) -> Error {
        let cause = format!("no game on {} was found to last {plies} plies", self.rules);
        let fewest = self.rules.playable_cells().saturating_sub(most_empty_cells(self.rules));
        let fix = match longest {
            0 => message!["lower ", setting("plies")],
            _ if longest >= fewest => {
                message!["stay within ", set("plies", format!("{fewest}..{longest}"))]
            }
            _ => message![
                format!("the longest had {longest}; choose a smaller board or a longer line with "),
                setting("game")
            ],
        };
        Error::input(cause).fix(fix).about("plies")
    }
}

impl Job for Dataset {
    type Row = LabelledPosition;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(LabelledPosition) -> Result<()>,
    ) -> Result<()> {
        let (selection, seed) = (&self.selection()?, self.seed.unwrap_or_else(fresh_seed));
        let solver = &self.solver.solver(self.rules)?;
        let (meter, stop) = (context.meter("positions", self.sample), &context.stop);
        let size = self.sample.map(|size| size as usize);
        let mut sample = size.map(|size| DatasetSample::new(selection, size, seed, stop));
        let positions: Box<dyn Iterator<Item = _> + Send> = match sample.as_mut().zip(size) {
            Some((sample, size)) => Box::new(sample.take(size)),
            None => Box::new(selection.every(stop)),
        };
        let worker = |stop: Stop| {
            move |moves: Moves| {
                let game = Game::replaying(self.rules, &moves);
                let limits = SolverLimits { stop: Some(&stop), ..SolverLimits::default() };
                let solved = solver.with_limits(limits).best_moves(&game);
                let (score, best) = solved.ok_or_else(|| Error::interrupted("interrupted"))?;
                Ok(LabelledPosition { game, score, best })
            }
        };
        let (mut found, mut fewest, mut most) = (0, usize::MAX, 0);
        context.map_in_order(positions, worker, |row| {
            let stones = row.game.moves().len();
            (found, fewest, most) = (found + 1, fewest.min(stones), most.max(stones));
            meter.add(1);
            sink(row)
        })?;
        context.stop.check()?;
        if found == 0 {
            let longest = sample.map_or(0, |sample| sample.longest);
            return Err(self.too_short(*selection.plies.start(), longest));
        }
        if self.sample > Some(found) {
            let words = format!("only {} turned up", counted(found, "distinct position"));
            context.warn(Warning::new(WarningKind::Doubt, words));
        }
        if self.sample.is_some() {
            let stones = format!("The sample has {fewest} to {most} stones on the board, which ");
            let seed = set("seed", seed);
            context.note(message![stones, setting("plies"), " changes; ", seed, " repeats it."]);
        }
        Ok(())
    }
}

impl LabelledPosition {
    /// The position, with moves that reach it.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How the game ends under perfect play.
    pub fn outcome(&self) -> Outcome {
        Solution::new(&self.game, self.score).outcome()
    }

    /// The exact score for the side to move, on the scale of [`Solution::score`].
    pub fn score(&self) -> i32 {
        self.score
    }

    /// The optimal moves, in reading order.
    pub fn best(&self) -> &[Move] {
        &self.best
    }
}

impl Tabular for Dataset {
    fn columns(&self) -> Columns<LabelledPosition> {
        let labels = columns![row: LabelledPosition;
            "position" => moves_text(row.game.moves()),
            "to_move" => row.game.to_move().to_string().to_lowercase(),
            "outcome" => result_word(row.score),
            "score" => row.score,
            "best" => moves_text(&row.best),
        ];
        let width = self.rules.columns();
        let cells = (0..self.rules.cells()).map(|at| Move::at(at % width, at / width));
        cells.fold(labels, |columns, cell| {
            columns.with(cell, move |row| {
                row.game.stone(cell).map_or(0, |side| side as u64 + 1).into()
            })
        })
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.rules)
    }
}

impl Command for Dataset {
    const NAME: &str = "dataset";
    const ABOUT: &str = "Write distinct positions with their exact values, to train a model on";
    const EXAMPLES: &[&str] = &[
        "ttt-lab dataset --game 3x3 --all --format csv",
        "ttt-lab dataset --game 6x7 --sample 1000 --plies 20..30 --unique --format csv",
    ];

    fn print(self, terminal: &Terminal) -> Result<()> {
        print_rows(self, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Dataset {
    fn declare(settings: &mut Settings<Self>) {
        settings.game(|job| &mut job.rules);
        settings
            .value("sample", "N", |job| &mut job.sample)
            .help("Draw N distinct positions, spread evenly over the plies")
            .alternative("all")
            .excludes(&["all"]);
        settings.switch("all", |job| &mut job.is_all).help("Give every position of a small board");
        settings
            .value("plies", "LOW..HIGH", |job| &mut job.plies)
            .help("Stones on the board, such as 8..20")
            .default_text("all, or in a sample those that solve quickly");
        settings
            .switch("unique", |job| &mut job.unique)
            .help("Keep one position of each set that are turns or mirror images of one another");
        settings.seed(|job| &mut job.seed);
        settings.group(|job| &mut job.solver);
    }
}
