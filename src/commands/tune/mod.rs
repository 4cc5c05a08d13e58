//! The `tune` command: fits the weights of a formula's terms.

mod regression;
mod spsa;
mod terms;
mod tuning;
mod weights;

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::by_name::Answer;
use super::compare::{agent_for_evaluation, default_depth, default_depth_text};
use super::request::{
    Command, FromText, Gives, HasSettings, Job, Lineup, Settings, check_range, large_board, one_of,
    setters, word_for,
};
use super::terminal::Terminal;
use super::tournament::results::{print_tables, totals};
use crate::agent::{Effort, Entrant};
use crate::arena::cost::{CostedWork, check_cost};
use crate::arena::{Results, Summary};
use crate::base::error::{Error, Result, Warning, WarningKind, message, set, setting};
use crate::base::system::Context;
use crate::base::text::{counted, grouped};
use crate::board::{MAX_DEPTH, Rules};
use crate::eval::{Definitions, read_sheet, with_numbers};
use crate::store::{JobInputs, OutputFile, Seal};
use tuning::{TUNED, Tuning};

const MAX_GAMES: u64 = 100_000_000;
const DEFAULT_FILE: &str = "tuned.toml";
const METHODS: &[(&str, TuningMethod)] = &[
    ("both", TuningMethod::Both),
    ("regression", TuningMethod::Regression),
    ("spsa", TuningMethod::Spsa),
];

/// Fits the weights of a formula's terms, and checks the result on fresh games.
///
/// ```
/// use ttt_lab::{Context, Job, Tune};
///
/// let tune = Tune::new("4x5:gravity".parse()?, "line1 + line2 + centre").depth(1).games(200);
/// let tuned = tune.seed(1).run_in(&Context::new())?;
/// assert!(tuned.formula().contains("*line2") && tuned.seed() == 1);
/// println!("{}", tuned.check().verdict());
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Tune {
    lineup: Lineup,
    formula: String,
    out: Option<PathBuf>,
    force: bool,
    depth: Option<usize>,
    method: TuningMethod,
    untied: bool,
    games: Option<u64>,
}

/// How a [`Tune`] finds its weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TuningMethod {
    /// Fits to positions' results: solved on boards of up to 20 cells, else from played games.
    Regression,
    /// Adjusts the given weights by the results of games.
    Spsa,
    /// Regression, then SPSA from the better of its result and the given weights.
    #[default]
    Both,
}

/// The result of a [`Tune`]: the tuned formula, and its match against the original.
#[derive(Clone, Debug)]
pub struct Tuned {
    formula: String,
    check: Results,
    seed: u64,
}

impl Tuned {
    /// The formula with its new weights.
    pub fn formula(&self) -> &str {
        &self.formula
    }

    /// The tuned formula's match against the original, on games that the fit never saw.
    pub fn check(&self) -> &Results {
        &self.check
    }

    /// The seed that repeats this tuning.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

impl Tune {
    /// A request to tune `formula`, a sum of terms that each get a weight.
    pub fn new(rules: Rules, formula: &str) -> Self {
        Self { lineup: Lineup::new(rules), formula: formula.to_owned(), ..Self::default() }
    }

    /// Writes the result to an evaluations file, under the name `tuned`.
    pub fn out(self, file: impl Into<PathBuf>) -> Self {
        Self { out: Some(file.into()), ..self }
    }

    setters! {
        /// Overwrites the output file even if it was edited, or was not written by this program.
        force: bool => force;
        /// Sets the depth to tune for; by default 2 to 4, by the board.
        depth: usize => depth;
        /// Sets whether the weights are fitted by regression, by SPSA or by both.
        method: TuningMethod => method;
        /// Fits each cell of a table alone; by default symmetric cells share a weight.
        untied: bool => untied;
        /// Sets the games to learn from; by default 40,000 to 400,000, by the board.
        games: u64 => games;
        /// Sets the named formulas that the formula being tuned may refer to.
        definitions: Definitions => lineup.names;
        /// Fixes every random choice.
        seed: u64 => lineup.seed;
    }

    fn search_depth(&self) -> usize {
        self.depth.unwrap_or(default_depth(self.lineup.rules))
    }

    fn spsa_games(&self) -> u64 {
        self.games.unwrap_or(default_games(self.lineup.rules))
    }

    /// The games that each stage other than SPSA plays.
    fn games_per_stage(&self) -> u64 {
        (self.spsa_games() / 40).max(200).next_multiple_of(2)
    }

    /// The text of the evaluations file: the tuned formula, and the definitions that it depends on.
    fn weights_file(&self, tuned: &str, definitions: &Definitions) -> Result<String> {
        let mut used = definitions.used_by(tuned);
        // Tables are written inline, since their relative paths may not hold from the new file.
        let whole = with_numbers(tuned, |file| Ok(read_sheet(file.as_ref())?.to_string()))?;
        used.insert(TUNED, &whole);
        let (Lineup { rules, seed, .. }, depth, games) =
            (&self.lineup, self.search_depth(), self.spsa_games());
        let table =
            toml::to_string(&BTreeMap::from([("evals", used)])).expect("TOML holds any text");
        let about = format!("# on {rules} at depth {depth}, with {games} games and seed {seed}");
        Ok(format!("# Weights fitted by ttt-lab tune\n{about}\n\n{table}"))
    }

    /// Warns, with advice, if the tuned formula scored under half against the original.
    fn warn_if_worse(&self, check: &Summary, context: &Context) {
        let finding = match (check.score(), check.score_interval()) {
            (_, Some((_, ..0.5))) => "the tuned weights play worse than the original ones",
            (Some(..0.5), _) => {
                "the tuned weights scored less than the original ones, though that may be luck"
            }
            _ => return,
        };
        let (advice, change) = match self.method {
            TuningMethod::Regression => {
                ("weights that predict results need not choose good moves:", set("method", "spsa"))
            }
            _ => (
                "they may be near their best already: add terms, or",
                set("games", (4 * self.spsa_games()).min(MAX_GAMES)),
            ),
        };
        let words = format!("{finding}\n  keep the original weights for now\n  {advice} try ");
        context.warn(Warning::new(WarningKind::Doubt, message![words, change]));
    }
}

/// The default number of games: about a minute's work on two cores, at the default depth.
fn default_games(rules: Rules) -> u64 {
    match rules.actions() {
        ..=8 => 400_000,
        9..=25 => 100_000,
        _ => 40_000,
    }
}

impl Job for Tune {
    type Row = Summary;
    type Output = Tuned;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Summary) -> Result<()>,
    ) -> Result<Tuned> {
        let (rules, formula) = (self.lineup.rules, &self.formula);
        let (definitions, games) = (self.lineup.names.checked()?, self.spsa_games());
        if !(100..=MAX_GAMES).contains(&games) {
            return Err(Error::input(format!("cannot tune on {}", counted(games, "game")))
                .fix(message![setting("games"), " runs from 100 to 100,000,000"]));
        }
        check_range(self.search_depth() as u64, "depth", 1..=MAX_DEPTH)?;
        definitions.parse(formula, rules)?;
        let inputs = JobInputs::new(definitions).formula(formula);
        let claim = |path| OutputFile::claim(path, "out", self.force, &inputs);
        let file = self.out.as_deref().map(claim).transpose()?;
        let total = match self.method {
            TuningMethod::Regression => 2 * self.games_per_stage(),
            TuningMethod::Spsa => 2 * self.games_per_stage() + games,
            TuningMethod::Both => 3 * self.games_per_stage() + games,
        };
        let agent = agent_for_evaluation(&"zero".into(), Effort::Depth(self.search_depth()));
        let entrant = Entrant::new(&agent, rules, definitions)?.into();
        check_cost(&[CostedWork::SelfPlay { entrant, rules, games: total }], context)?;

        let tuning =
            Tuning { request: self, definitions, context, meter: context.meter("games", total) };
        let formula = tuning.fit()?;
        if let Some(file) = &file {
            file.write_sealed(Seal::HASH_COMMENT, &self.weights_file(&formula, definitions)?)?;
        }
        let check = tuning.check(&formula)?.hand_over(sink)?;
        self.warn_if_worse(&check.summaries()[0], context);
        Ok(Tuned { formula, check, seed: self.lineup.seed })
    }
}

impl Command for Tune {
    const NAME: &str = "tune";
    const ABOUT: &str = "Fit the weights of a formula's terms, and check the result on fresh games";
    const EXAMPLES: &[&str] = &[
        r#"ttt-lab tune --game 6x7 --eval "line1 + line2 + line3 + centre" --out mine.toml"#,
        "ttt-lab compare tuned standard --game 6x7 --evals mine.toml",
    ];
    const GIVES: Option<Gives> = Some(Gives::Run);

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        let out = self.out.get_or_insert(DEFAULT_FILE.into()).clone();
        let Tuned { formula, check, seed } = self.run_in(&terminal.context)?;
        terminal.state_rules(self.lineup.rules)?;
        let heading = "Against the original, on games that the fit never saw:";
        terminal.remark(format!("{TUNED} = {formula}\n\n{heading}\n"))?;
        print_tables(&check, terminal)?;
        let (out, verdict) = (out.display(), check.verdict());
        terminal.remark(format!("\nWrote {out}, for `--evals`; seed {seed}\n\nVerdict: {verdict}"))
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        let tuned = self.run_in(context)?;
        let heading = format!("{TUNED} = {}\n\nAgainst the original:\n\n", tuned.formula());
        Ok(totals(tuned.check(), tuned.seed(), heading).with_fact("formula", tuned.formula()))
    }
}

impl HasSettings for Tune {
    fn declare(settings: &mut Settings<Self>) {
        let [fewest, most] = [large_board(), Rules::CONNECT_FOUR].map(default_games).map(grouped);
        settings
            .value("eval", "FORMULA", |job| &mut job.formula)
            .help("A sum of terms; each gets a weight, and so does each cell of a table")
            .required()
            .signed();
        settings
            .value("out", "FILE.toml", |job| &mut job.out)
            .help("The evaluations file to write; the result is named `tuned`")
            .default_text(DEFAULT_FILE);
        settings
            .switch("force", |job| &mut job.force)
            .help("Replace the file even if it was edited, or is not ours");
        settings
            .value("depth", "D", |job| &mut job.depth)
            .help("The depth to tune for")
            .default_text(default_depth_text());
        settings
            .value("method", "METHOD", |job| &mut job.method)
            .help(
                "Predict the results of positions, adjust the weights by games, or do \
                 one and then the other",
            )
            .default_text(word_for(TuningMethod::default(), METHODS))
            .choices(&["both", "regression", "spsa"]);
        settings
            .switch("untied", |job| &mut job.untied)
            .help("Fit each cell of a table alone, and not together with its mirror images");
        settings
            .value("games", "N", |job| &mut job.games)
            .help("Games to learn from")
            .default_text(format!("{fewest} to {most}, by the board"));
        settings.group(|job| &mut job.lineup);
        settings.without("agents");
    }
}

impl FromText for TuningMethod {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        one_of(text, name, METHODS)
    }
}
