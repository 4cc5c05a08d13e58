//! The `compare` command: a match between evaluations that all use the same search.

use super::by_name::Answer;
use super::request::{
    Command, Form, Gives, HasSettings, Job, RunRequest, Settings, StudyJob, StudyKind, StudyParts,
    StudyPlan, StudyRows, run_setters, setters,
};
use super::terminal::Terminal;
use super::tournament::Tournament;
use crate::agent::{AgentSpec, Effort};
use crate::arena::{Level, Openings, Results, Summary};
use crate::base::error::{Error, Result, message, quoted, set};
use crate::base::system::Context;
use crate::board::{MAX_DEPTH, Rules};
use crate::eval::Evaluation;

/// The default number of games in a pairing of `compare`, on a board where games are quick.
pub const SMALL_BOARD_GAMES: u64 = 10_000;

/// A fair match of evaluations: the same search for each, and paired openings.
///
/// ```
/// use ttt_lab::{Compare, Context, Effort, Job};
///
/// let results = Compare::new("6x7".parse()?)
///     .evaluations(["line2 + 8*line3".into(), "zero".into()])
///     .effort(Effort::Depth(2))
///     .games(200)
///     .seed(1)
///     .run_in(&Context::new())?;
/// assert!(results.verdict().starts_with("line2 + 8*line3 is stronger than zero"));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compare {
    evaluations: Vec<Evaluation>,
    efforts: Vec<Effort>,
    near: Option<usize>,
    run: RunRequest,
}

impl Compare {
    /// A comparison with no evaluations yet. The default depth, openings and games suit the board.
    pub fn new(rules: Rules) -> Self {
        Self { run: RunRequest::new(rules), ..Self::default() }
    }

    /// Adds evaluations to the comparison.
    pub fn evaluations(mut self, evaluations: impl IntoIterator<Item = Evaluation>) -> Self {
        self.evaluations.extend(evaluations);
        self
    }

    /// Sets what each search may spend on a move.
    pub fn effort(self, effort: Effort) -> Self {
        Self { efforts: vec![effort], ..self }
    }

    /// Compares the evaluations at each of these depths. Both sides of a game use the same depth.
    pub fn depths(mut self, depths: impl IntoIterator<Item = usize>) -> Self {
        self.efforts.clear();
        for effort in depths.into_iter().map(Effort::Depth) {
            self.efforts.extend((!self.efforts.contains(&effort)).then_some(effort));
        }
        self
    }

    setters! {
        /// On a board without gravity, searches only the cells within this distance of a stone.
        near: usize => near;
    }

    run_setters!();

    fn tournament(&self) -> Result<Tournament> {
        self.check_evaluations().map_err(|error| error.about("evaluations"))?;
        Ok(self.unchecked_tournament())
    }

    /// The tournament that plays this comparison, with the defaults filled in.
    fn unchecked_tournament(&self) -> Tournament {
        let (rules, mut run) = (self.run.settings.rules, self.run.clone());
        let default = [Effort::Depth(default_depth(rules))];
        let efforts = if self.efforts.is_empty() { &default[..] } else { &self.efforts };
        let mut agents = Vec::new();
        for &effort in efforts {
            for evaluation in &self.evaluations {
                let mut agent = agent_for_evaluation(evaluation, effort);
                if let (Effort::Depth(depth), [_, _, ..]) = (effort, efforts) {
                    agent = agent.clone().named(&format!("{}@{depth}", agent.name()));
                }
                agents.push(self.near.into_iter().fold(agent, AgentSpec::near));
            }
        }
        run.settings.levels = efforts.iter().copied().map(Level).collect();
        run.settings.games = match efforts[0] {
            Effort::Milliseconds(_) => 200,
            _ if rules.actions() > 25 => 1000,
            _ => SMALL_BOARD_GAMES,
        };
        run.openings.get_or_insert(Openings::default_for(rules));
        Tournament { agents, run, ..Tournament::default() }
    }

    fn check_evaluations(&self) -> Result<()> {
        let (rules, definitions) = (self.run.settings.rules, self.run.names.checked()?);
        if self.evaluations.len() < 2 {
            return Err(Error::input("a comparison needs at least two evaluations")
                .fix("name another, as in `ttt-lab compare nilsson cells`"));
        }
        let mut texts = self.evaluations.iter().filter_map(Evaluation::text);
        if let Some(sign) = texts.find(|text| ["+", "-", "*", "/"].contains(text)) {
            return Err(Error::input(format!("{} is not an evaluation", quoted(sign))).fix(
                message!["put a formula in quotes, as in ", set("define", "mine=line2 + 8*line3")],
            ));
        }
        self.evaluations.iter().try_for_each(|it| it.prepare(rules, definitions).map(drop))
    }

    /// Parses the setting `depth`: `6`, a list such as `2,4,6`, or a range such as `1..8`.
    fn read_depths(&mut self, text: String) -> Result<()> {
        let allowed = 1..=MAX_DEPTH as usize;
        let depth = |text: &str| text.trim().parse().ok().filter(|depth| allowed.contains(depth));
        let range = |item: &str| {
            let (low, high) = item.split_once("..").unwrap_or((item, item));
            Some(depth(low)?..=depth(high)?).filter(|range| !range.is_empty())
        };
        let ranges = text.split(',').map(range).collect::<Option<Vec<_>>>().ok_or_else(|| {
            Error::input(format!("bad depth {}", quoted(&text))).fix(
                format!("write a depth from 1 to {MAX_DEPTH}, a list such as `2,4,6`, or a range such as `1..8`"),
            )
        })?;
        *self = std::mem::take(self).depths(ranges.into_iter().flatten());
        Ok(())
    }
}

impl Job for Compare {
    type Row = Summary;
    type Output = Results;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Summary) -> Result<()>,
    ) -> Result<Results> {
        self.tournament()?.stream(context, sink)
    }
}

impl Command for Compare {
    const NAME: &str = "compare";
    const ABOUT: &str = "Find out which evaluation plays better, in a fair match with a verdict";
    const EXAMPLES: &[&str] = &[
        r#"ttt-lab compare nilsson mine --define "mine=line2 + 8*line3 + 2*centre" --game 6x7 --depth 6"#,
        "ttt-lab compare nilsson cells allis --game 6x7 --depth 2,4 --games 2000",
        "ttt-lab compare allis nilsson --game 6x7 --nodes 2000 --sprt 0,20",
    ];
    const GIVES: Option<Gives> = Some(Gives::Run);
    const STUDY: Option<StudyKind> = Some(StudyKind::of::<Self>("compare", "score"));

    fn print(self, terminal: &Terminal) -> Result<()> {
        self.tournament()?.print(terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        self.tournament()?.answer(context)
    }
}

impl HasSettings for Compare {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .evaluations("evaluations", |job| &mut job.evaluations)
            .help("Two or more names, formulas, `python:FILE` or `model:FILE` (see `ttt-lab list evals`)")
            .alias("evals")
            .operand()
            .required();
        settings
            .with("depth", "D", Self::read_depths)
            .help("A depth, a list such as 2,4,6 or a range such as 1..8")
            .default_text(default_depth_text())
            .form(Form::Commas);
        settings
            .with("nodes", "N", |job, nodes| {
                job.efforts = vec![Effort::Nodes(nodes)];
                Ok(())
            })
            .help("An equal budget of nodes for each move, in place of a depth")
            .excludes(&["depth"]);
        settings
            .with("ms", "N", |job, ms| {
                job.efforts = vec![Effort::Milliseconds(ms)];
                Ok(())
            })
            .help("An equal budget of time for each move; such games do not repeat exactly")
            .excludes(&["depth", "nodes"]);
        settings
            .value("near", "R", |job| &mut job.near)
            .help("On a free board, search only cells within R of a stone");
        settings.group(|job| &mut job.run);
        // Experiments cannot set `sides`: a fixed first move would bias the verdict.
        settings.named("sides").flag_only();
    }
}

impl StudyJob for Compare {
    fn parts(&mut self) -> StudyParts<'_> {
        StudyParts { evaluations: &mut self.evaluations, ..self.run.parts() }
    }

    fn cap(&mut self, most: u64) {
        self.run.cap(most);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        self.tournament()?.plan(context)
    }

    fn settle(&mut self, context: &Context) -> Result<()> {
        let mut tournament = self.tournament()?;
        tournament.settle(context).map(|()| self.run = tournament.run)
    }

    fn column_names(&self) -> Vec<String> {
        self.unchecked_tournament().column_names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        self.tournament()?.study_rows(context)
    }
}

/// The default search depth: enough for simple tactics, and shallow enough that the evaluation
/// matters.
pub fn default_depth(rules: Rules) -> usize {
    match rules.actions() {
        _ if rules.cells() <= 16 => 2,
        ..=19 => 4,
        20..=49 => 3,
        _ => 2,
    }
}

/// The range of [`default_depth`], for the help.
pub fn default_depth_text() -> String {
    let [least, most] = [Rules::default(), Rules::CONNECT_FOUR].map(default_depth);
    format!("{least} to {most}, by the board")
}

/// An alpha-beta agent that uses `evaluation` and is named after it.
pub fn agent_for_evaluation(evaluation: &Evaluation, effort: Effort) -> AgentSpec {
    // A formula with a pasted table has line breaks and tabs, which a name must not have.
    let name = evaluation.name().replace(['\r', '\n', '\t'], " ");
    AgentSpec::alpha_beta(effort).evaluation(evaluation.clone()).named(&name)
}
