//! The description of an agent, read from text or put together by a program.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::given::{Arguments, SpecValue};
use super::interface::Agent;
use super::kinds::alpha_beta::ALPHA_BETA;
use super::kinds::baselines::{RANDOM, WINBLOCK};
use super::kinds::{AgentKind, Main};
use super::recipe::Recipe;
use super::spec_syntax::{check_count, expand_range, parse, split_outside_parentheses};
use crate::base::error::{Error, Result, quoted};
use crate::eval::{Evaluation, PolicyNetwork};

/// A recipe for an agent: a spec such as `ab:6:eval=nilsson`, or an [`Agent`] of your own.
///
/// Parsing checks the kind and the names of the options. Their values are checked when the
/// rules are known.
///
/// ```
/// use ttt_lab::{AgentSpec, Effort};
///
/// let sloppy = AgentSpec::alpha_beta(Effort::Depth(4)).noise(0.1);
/// assert_eq!(sloppy.name(), "ab:4:noise=0.1");
/// assert_eq!(sloppy.named("sloppy").name(), "sloppy");
/// ```
#[derive(Clone)]
pub struct AgentSpec {
    name: Option<String>,
    /// The spec as typed or, if a program built it, as it would be typed.
    text: String,
    pub(super) source: AgentSource,
    pub(super) arguments: Arguments,
}

#[derive(Clone)]
pub enum AgentSource {
    BuiltIn(&'static AgentKind),
    Custom(Arc<Recipe>),
}

impl AgentSpec {
    /// An agent of your own. Each worker thread calls `build` for each pairing that it plays.
    pub fn custom<A: Agent + 'static>(
        name: &str,
        build: impl Fn() -> A + Send + Sync + 'static,
    ) -> Self {
        let recipe = Recipe { counts_nodes: false, ..Recipe::new(move |_| build()) };
        let source = AgentSource::Custom(recipe.into());
        Self { name: None, text: name.to_owned(), source, arguments: Arguments::default() }
    }

    /// The agent `ab`, with the `standard` evaluation.
    pub fn alpha_beta(effort: Effort) -> Self {
        let mut arguments = Arguments::default();
        match effort {
            Effort::Depth(depth) => arguments.main = Some(depth.to_string()),
            Effort::Nodes(nodes) => arguments.set_text("nodes", &nodes),
            Effort::Milliseconds(ms) => arguments.set_text("ms", &ms),
        }
        let text = format!("{}{arguments}", ALPHA_BETA.name);
        Self { name: None, text, source: AgentSource::BuiltIn(&ALPHA_BETA), arguments }
    }

    /// Reads specs separated by commas. A range such as `ab:1..8` gives one for each number.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let mut specs = Vec::new();
        for item in split_outside_parentheses(text, ',')? {
            if item.is_empty() {
                return Err(Error::input(format!("an agent is missing in {}", quoted(text))).fix(
                    "write specs with commas and no spaces between them, as in `ab:6,random`",
                ));
            }
            for typed in expand_range(item)? {
                specs.push(typed.parse()?);
            }
            check_count(specs.len() as u64)?;
        }
        Ok(specs)
    }

    /// Sets the evaluation of a search such as `ab` or `mcts`. An agent with none will be refused.
    #[must_use]
    pub fn evaluation(self, evaluation: Evaluation) -> Self {
        self.with("eval", SpecValue::Evaluation(evaluation))
    }

    /// Sets the network of `puct`. Any other agent will be refused.
    #[doc(hidden)]
    #[must_use]
    pub fn network(self, network: PolicyNetwork) -> Self {
        self.with("net", SpecValue::Network(network))
    }

    /// Makes any agent, your own too, play a random move with this probability.
    #[must_use]
    pub fn noise(self, probability: f64) -> Self {
        self.with("noise", SpecValue::Text(probability.to_string()))
    }

    /// Sets the name in results.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Searches only the cells within `radius` of a stone.
    pub(crate) fn near(self, radius: usize) -> Self {
        self.with("near", SpecValue::Text(radius.to_string()))
    }

    /// Limits each move to `ms` milliseconds, searching less deep if need be.
    pub(crate) fn within_ms(self, ms: u64) -> Self {
        self.with("ms", SpecValue::Text(ms.to_string()))
    }

    /// Breaks ties by playing the first best move, and so uses no random numbers for them.
    pub(crate) fn first_ties(self) -> Self {
        self.with("ties", SpecValue::Text("first".to_owned()))
    }

    fn with(mut self, key: &str, value: SpecValue) -> Self {
        self.arguments.set(key, value);
        if let AgentSource::BuiltIn(kind) = self.source {
            self.text = format!("{}{}", kind.name, self.arguments);
        }
        self
    }

    /// The name in results: the spec as typed, unless `name=` gives one.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.text)
    }

    pub(crate) fn has_own_name(&self) -> bool {
        self.name.is_some()
    }

    /// The file, archive or folder of a Python agent, of a submitted engine, or of a class.
    pub(crate) fn submission_path(&self) -> Option<&Path> {
        self.arguments.main.as_ref().filter(|_| self.main() == Main::File).map(Path::new)
    }

    /// This class spec, narrowed to the one member at `path`.
    pub(super) fn of_member(&self, path: &str) -> Self {
        let mut member = self.clone();
        member.arguments.main = Some(path.to_owned());
        member
    }

    /// Sets an option unless the spec has it. The name stays as it was typed.
    pub(super) fn with_default(mut self, key: &str, value: impl fmt::Display) -> Self {
        if self.arguments.get(key).is_none() {
            self.arguments.set_text(key, &value);
        }
        self
    }

    /// The spec as it was typed, even if `name=` gives the agent another name.
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The text that parses to this spec; `None` if any of the agent is an object in a program.
    pub(crate) fn stored_text(&self) -> Option<&str> {
        let is_text = self.given_evaluation().is_none_or(|evaluation| evaluation.text().is_some());
        self.kind_name().filter(|_| is_text).map(|_| self.text())
    }

    pub(super) fn kind_name(&self) -> Option<&str> {
        if let AgentSource::BuiltIn(kind) = self.source { Some(kind.name) } else { None }
    }

    pub(crate) fn given_evaluation(&self) -> Option<Evaluation> {
        match self.arguments.get("eval")? {
            SpecValue::Evaluation(evaluation) => Some(evaluation.clone()),
            given => given.text().map(Evaluation::from),
        }
    }

    /// The path of `adapter=`, as it was typed.
    pub(crate) fn adapter(&self) -> Option<&str> {
        self.arguments.get("adapter")?.text()
    }

    pub(crate) fn near_radius(&self) -> Option<u64> {
        self.arguments.get("near")?.text()?.parse().ok()
    }

    pub(crate) fn evaluation_text(&self) -> Option<String> {
        self.arguments.get("eval").map(SpecValue::to_string)
    }

    /// The path of the agent's or its evaluation's file. Changing it leaves the name as typed.
    pub(crate) fn file_mut(&mut self) -> Option<&mut String> {
        if self.main() == Main::File {
            return self.arguments.main.as_mut();
        }
        let key = if self.arguments.get("net").is_some() { "net" } else { "eval" };
        let given = self.arguments.get_mut(key)?;
        *given = match given.text() {
            Some(text) if key == "net" => SpecValue::Network(text.into()),
            Some(text) => SpecValue::Evaluation(text.into()),
            None => given.clone(),
        };
        match given {
            SpecValue::Evaluation(evaluation) => evaluation.file_mut(),
            SpecValue::Network(network) => network.file_mut(),
            SpecValue::Text(_) => None,
        }
    }

    /// Changes the paths of `adapter=` and `with=`, and leaves the name as typed.
    pub(crate) fn relocate_assignment(&mut self, mut locate: impl FnMut(&mut String)) {
        for key in ["adapter", "with"] {
            if let Some(SpecValue::Text(path)) = self.arguments.get_mut(key) {
                locate(path);
            }
        }
    }

    fn main(&self) -> Main {
        match self.source {
            AgentSource::BuiltIn(kind) => kind.main,
            AgentSource::Custom(_) => Main::None,
        }
    }

    /// Fails if a builder method has set an option that this kind of agent does not take.
    pub(super) fn check_keys(&self) -> Result<()> {
        let takes = |key: &str| match self.source {
            AgentSource::BuiltIn(kind) => kind.keys().any(|known| known == key),
            AgentSource::Custom(_) => key == "noise",
        };
        self.arguments.options.iter().find(|(key, _)| !takes(key)).map_or(Ok(()), |(key, _)| {
            Err(Error::input(format!("it has no option `{key}`")).fix("leave that out"))
        })
    }

    /// Names this spec in `error` as the place where the error occurred.
    pub(super) fn blame(&self, error: Error) -> Error {
        error.within(format!("agent {}", quoted(&self.text)))
    }
}

/// Whether a recorded spec is `random` or `winblock`.
pub fn plays_randomly(recorded: Option<&str>) -> bool {
    let spec = recorded.and_then(|text| text.parse::<AgentSpec>().ok());
    spec.is_some_and(|spec| [Some(RANDOM.name), Some(WINBLOCK.name)].contains(&spec.kind_name()))
}

impl fmt::Debug for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("AgentSpec").field(&self.name()).finish()
    }
}

impl FromStr for AgentSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (text, (kind, arguments)) = (text.trim().to_owned(), parse(text.trim())?);
        let name = arguments.get("name").map(SpecValue::to_string);
        Ok(Self { name, text, source: AgentSource::BuiltIn(kind), arguments })
    }
}

/// What a search may spend on a move. See [`AgentSpec::alpha_beta`](crate::AgentSpec::alpha_beta).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Look this many plies ahead.
    Depth(usize),
    /// Look ever deeper, until this many positions have been visited.
    Nodes(u64),
    /// Look ever deeper for this long. Results then vary from run to run.
    Milliseconds(u64),
}
