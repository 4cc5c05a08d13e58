//! The settings that `tournament` and `compare` share.

use std::path::Path;

use super::names::Names;
use super::settings::{Form, HasSettings, Settings};
use super::study::StudyParts;
use super::values::{FromText, bad_value, one_of, word_for};
use crate::arena::stats::Sprt;
use crate::arena::{Openings, RunSettings, Shard, Sides};
use crate::base::error::{Error, Result, message, set, setting};
use crate::board::{Notation, Rules};
use crate::commands::compare::SMALL_BOARD_GAMES;
use crate::store::Destination;

const MAX_SEQUENTIAL_GAMES: u64 = 1_000_000;
/// The default of both `alpha` and `beta` in a sequential test.
const DEFAULT_ERROR_RATE: f64 = 0.05;
pub const SIDES: &[(&str, Sides)] = &[("alternate", Sides::Alternate), ("fixed", Sides::Fixed)];

/// A run's settings, with the options that do not affect its results, such as its folder.
#[derive(Clone, Debug)]
pub struct RunRequest {
    /// The games, openings and seed in here are only defaults, which the next three fields
    /// override. [`final_settings`](Self::final_settings) combines them.
    pub settings: RunSettings,
    pub games: Option<u64>,
    pub openings: Option<Openings>,
    pub seed: Option<u64>,
    max_games: Option<u64>,
    pub names: Names,
    /// How the moves in a file of openings are written.
    pub notation: Notation,
    /// Whether the run is written to `destination`.
    pub is_stored: bool,
    pub destination: Destination,
}

impl RunRequest {
    pub fn new(rules: Rules) -> Self {
        Self {
            settings: RunSettings::new(rules),
            games: None,
            openings: None,
            seed: None,
            max_games: None,
            names: Names::default(),
            notation: Notation::default(),
            is_stored: false,
            destination: Destination::default(),
        }
    }

    pub fn cap(&mut self, most: u64) {
        self.max_games = Some(most.next_multiple_of(2));
    }

    pub fn final_settings(&self) -> RunSettings {
        let mut settings = self.settings.clone();
        let default_games =
            if settings.sprt.is_some() { MAX_SEQUENTIAL_GAMES } else { settings.games };
        let games = self.games.unwrap_or(default_games);
        settings.seed = self.seed.unwrap_or(settings.seed);
        match &self.openings {
            Some(openings) => settings.openings = openings.clone(),
            None => settings.use_default_openings(),
        }
        if let Openings::File(_, notation) = &mut settings.openings {
            *notation = self.notation;
        }
        RunSettings { games: games.min(self.max_games.unwrap_or(games)), ..settings }
    }

    pub fn parts(&mut self) -> StudyParts<'_> {
        let file = match &mut self.openings {
            Some(Openings::File(path, _)) => Some(("openings", path)),
            _ => None,
        };
        StudyParts {
            seed: self.seed.as_mut().unwrap_or(&mut self.settings.seed),
            names: &mut self.names,
            agents: &mut [],
            opponents: &mut [],
            evaluations: &mut [],
            file,
        }
    }

    fn test(&mut self, name: &'static str) -> Result<&mut Sprt> {
        let refuse = || {
            Error::input(message![setting(name), " is for a sequential test"])
                .fix(message!["add ", set("sprt", "0,20")])
        };
        self.settings.sprt.as_mut().ok_or_else(refuse)
    }
}

impl Default for RunRequest {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}

/// The builder methods of a job whose field `run` is a [`RunRequest`].
macro_rules! run_setters {
    () => {
        /// Puts the rating of the agent with this name at 0. By default the mean is at 0, or the
        /// opponent of a gauntlet that has only one.
        pub fn anchor(mut self, name: &str) -> Self {
            self.run.settings.anchor = Some(name.to_owned());
            self
        }

        /// Starts each pair of games with the same `plies` random moves; 0 for the empty board.
        /// By default a tournament has up to 4, but none against `random` or `winblock`, with fixed
        /// sides, or on a board of up to 16 cells.
        pub fn openings(mut self, plies: usize) -> Self {
            self.run.openings = Some($crate::arena::Openings::Random(plies));
            self
        }

        /// Starts each pair of games from one of the positions in a file.
        pub fn openings_from(mut self, file: impl Into<std::path::PathBuf>) -> Self {
            self.run.openings =
                Some($crate::arena::Openings::File(file.into(), Default::default()));
            self
        }

        /// Runs an SPRT, which stops once it decides whether the first agent leads by `low` or by
        /// `high` Elo. `alpha` is the chance of wrongly choosing `high`, and `beta` of `low`.
        pub fn sprt(mut self, low: f64, high: f64, alpha: f64, beta: f64) -> Self {
            self.run.settings.sprt =
                Some($crate::arena::stats::Sprt { elo0: low, elo1: high, alpha, beta });
            self
        }

        /// Plays only shard `number` (from 1) of `count`, for a [`Merge`](crate::Merge) to join.
        pub fn shard(mut self, number: u64, count: u64) -> $crate::base::error::Result<Self> {
            self.run.settings.shard = Some($crate::arena::Shard::new(number, count)?);
            Ok(self)
        }

        /// Writes the run's files into `folder`, which is created if need be.
        pub fn out(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
            (self.run.destination.path, self.run.is_stored) = (Some(folder.into()), true);
            self
        }

        $crate::commands::request::setters! {
            /// Sets the number of games in each pairing; for a sequential test, the maximum.
            games: u64 => run.games;
            /// Fixes every random choice.
            seed: u64 => run.seed;
            /// Sets the named formulas that the agents' evaluations may refer to.
            definitions: $crate::eval::Definitions => run.names;
            /// Reads the leftmost column in a file of openings as number 0 or, by default, 1.
            columns_from: usize => run.notation.columns_from;
            /// Reads the moves in a file of openings as steps right and up from the centre.
            offsets: bool => run.notation.offsets;
            /// Keeps only the openings that are drawn or nearly so.
            balanced: bool => run.settings.balanced;
            /// Sets whether the agents alternate as X, or the first-listed always is X.
            sides: $crate::arena::Sides => run.settings.sides;
            /// Also writes `moves.csv`, with each move's value and nodes.
            log_moves: bool => run.settings.log_moves;
            /// Adds time columns, which differ from run to run.
            timing: bool => run.settings.timing;
            /// Writes CSV with semicolons and decimal commas.
            decimal_comma: bool => run.settings.decimal_comma;
            /// Replaces a run that is already in the folder.
            force: bool => run.destination.force;
        }
    };
}
pub(crate) use run_setters;

impl HasSettings for RunRequest {
    fn declare(settings: &mut Settings<Self>) {
        let RunSettings { games, sides, .. } = Self::default().settings;
        settings.game(|run| &mut run.settings.rules);
        settings.group(|run| &mut run.names);
        settings
            .value("games", "N", |run| &mut run.games)
            .help("Games in each pairing; with --sprt, the most")
            .default_text(format!("{games}; in compare {SMALL_BOARD_GAMES} on small boards"));
        settings
            .value("openings", "N|FILE", |run| &mut run.openings)
            .help("Start each pair of games with N random plies, or with a position from a file")
            .default_text(format!(
                "{}; in a tournament 0 against random or winblock, with fixed sides, or on a \
                 board of up to {} cells",
                default_openings_text(),
                RunSettings::SMALL_BOARD_CELLS
            ));
        settings
            .value("anchor", "NAME", |run| &mut run.settings.anchor)
            .help("The agent whose rating is 0")
            .default_text("a gauntlet's only opponent, or else the mean");
        settings.group(|run| &mut run.notation);
        settings
            .switch("balanced", |run| &mut run.settings.balanced)
            .help("Keep only the openings that are drawn or nearly so");
        settings
            .value("sprt", "LO,HI", |run| &mut run.settings.sprt)
            .help("Stop as soon as it is clear whether the first-listed leads by LO or by HI Elo")
            .form(Form::Commas)
            .signed();
        settings
            .with("alpha", "P", |run, alpha| run.test("alpha").map(|test| test.alpha = alpha))
            .help("The sequential test's chance of choosing HI when the truth is LO")
            .default_text(DEFAULT_ERROR_RATE);
        settings
            .with("beta", "P", |run, beta| run.test("beta").map(|test| test.beta = beta))
            .help("Its chance of choosing LO when the truth is HI")
            .default_text(DEFAULT_ERROR_RATE);
        settings
            .value("sides", "SIDES", |run| &mut run.settings.sides)
            .help("Who plays X: each in turn, or always the first-listed")
            .default_text(word_for(sides, SIDES))
            .choices(&["alternate", "fixed"]);
        settings
            .value("shard", "I/N", |run| &mut run.settings.shard)
            .help("Play only share I of N, for `ttt-lab merge` to join; needs --seed")
            .signed()
            .flag_only();
        settings.group(|run| &mut run.destination);
        settings
            .switch("log_moves", |run| &mut run.settings.log_moves)
            .help("Also write moves.csv, with a row for every move")
            .flag_only();
        settings
            .switch("timing", |run| &mut run.settings.timing)
            .help("Add time columns, which differ from run to run");
        settings.switch("decimal_comma", |run| &mut run.settings.decimal_comma).flag_only();
        settings.seed(|run| &mut run.seed);
    }
}

/// The help's text for the default openings. Connect Four's board gets the most random plies.
pub fn default_openings_text() -> String {
    format!("up to {}", Openings::default_for(Rules::CONNECT_FOUR).shortest())
}

impl FromText for Openings {
    /// A number of plies, or else the path of a file of positions.
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        match text.trim().parse() {
            Ok(plies) => Ok(Self::Random(plies)),
            Err(_) if text.parse::<f64>().is_ok() && !Path::new(text).exists() => {
                Err(Error::input(format!("an opening cannot have {text} plies")).fix(message![
                    "give a small whole number, such as ",
                    set(name, 4),
                    ", or a file"
                ]))
            }
            Err(_) => Ok(Self::File(text.into(), Notation::default())),
        }
    }
}

impl FromText for Sprt {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        let elo = |text: &str| text.trim().parse().ok();
        let (elo0, elo1) = text
            .split_once(',')
            .and_then(|(low, high)| elo(low).zip(elo(high)))
            .ok_or_else(|| {
                bad_value(
                    text,
                    name,
                    message!["write two Elo leads, the lower first, as in ", set(name, "0,20")],
                )
            })?;
        Ok(Self { elo0, elo1, alpha: DEFAULT_ERROR_RATE, beta: DEFAULT_ERROR_RATE })
    }
}

impl FromText for Sides {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        one_of(text, name, SIDES)
    }
}

impl FromText for Shard {
    fn from_text(text: &str, _: &'static str) -> Result<Self> {
        text.to_owned().try_into()
    }
}

/// The seed and CSV dialect given when continuing a run. They must match the recorded ones.
#[derive(Clone, Debug, Default)]
pub struct Restated {
    seed: Option<u64>,
    pub decimal_comma: bool,
}

impl Restated {
    /// Refuses a seed or CSV dialect that differs from the recorded run's, since it would be
    /// ignored.
    pub fn check(&self, seed: u64, decimal_comma: bool) -> Result<()> {
        if let Some(given) = self.seed.filter(|given| *given != seed) {
            return Err(Error::input(format!("the run has seed {seed}, not {given}"))
                .fix(message!["leave out ", setting("seed")]));
        }
        if self.decimal_comma && !decimal_comma {
            return Err(Error::input(message![
                "the run began without ",
                setting("decimal_comma"),
                ", and its files keep their form"
            ])
            .fix("leave it out; `ttt-lab report` writes a workbook that opens in any locale"));
        }
        Ok(())
    }
}

impl HasSettings for Restated {
    fn declare(settings: &mut Settings<Self>) {
        settings.seed(|given| &mut given.seed);
        settings.switch("decimal_comma", |given| &mut given.decimal_comma);
    }
}
