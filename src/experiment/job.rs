//! One job of a study: its settings with the swept values filled in, checked and then run.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::file::{Experiment, Kind, Study};
use super::section::Entry;
use crate::agent::{self, AgentSpec, Entrant, prepare_all};
use crate::arena::{Contest, Openings, Sides, Tournament};
use crate::board::Game;
use crate::error::{Error, Result, quoted};
use crate::eval::Definitions;
use crate::rules::Rules;
use crate::sheet::{Cell, Sheet, row};
use crate::solver::Solver;
use crate::stop::Stop;
use crate::store::summary_sheet;
use crate::study::grade::{self, AgentGrade, Marking};
use crate::study::{Audit, Comparison, DEFAULT_BUDGET, Effort, Finding, verdict};
use crate::units::counted;

const USUAL_SAMPLE: u64 = 1000;

/// What the command line decides.
#[derive(Clone, Copy)]
pub struct Setup {
    pub seed: u64,
    pub threads: usize,
    /// Caps the games of a pairing and the positions of a sample, for a quick trial.
    pub at_most: Option<u64>,
}

pub struct Job<'a> {
    pub(super) study: &'a Study,
    values: Vec<&'a str>,
    rules: Rules,
    seed: u64,
    work: Work,
}

enum Work {
    Match { contest: Contest, balanced: bool },
    Nodes { entrants: Vec<Entrant>, start: Box<Game>, best_case: bool },
    Grade { entrants: Vec<Entrant>, size: usize, plies: RangeInclusive<usize> },
    Audit { entrants: Vec<Entrant> },
}

/// A study's settings and the named formulas, for one combination of values.
struct Settings<'a> {
    study: &'a Study,
    entries: BTreeMap<&'static str, Entry>,
    definitions: Definitions,
    rules: Rules,
}

impl Experiment {
    /// Every job, checked so that none is refused after others have run.
    pub fn jobs(&self, setup: Setup) -> Result<Vec<Job<'_>>> {
        let mut jobs = Vec::new();
        for study in &self.studies {
            for (variable, _) in &study.sweep {
                let mut entries =
                    study.settings.values().chain(self.evals.iter().map(|(_, entry)| entry));
                if !entries.any(|entry| entry.text().contains(&format!("{{{variable}}}"))) {
                    let fix = format!("write `{{{variable}}}` where its values should go");
                    return Err(Error::input(format!("the sweep's `{variable}` is never used"))
                        .fix(fix)
                        .within(&study.place));
                }
            }
            for values in study.combinations() {
                let settings = self.settings(study, &values)?;
                jobs.push(Job {
                    study,
                    values,
                    rules: settings.rules,
                    seed: setup.seed,
                    work: settings.work(self, setup)?,
                });
            }
            study.check_charts()?;
        }
        Ok(jobs)
    }

    fn settings<'a>(&self, study: &'a Study, values: &[&str]) -> Result<Settings<'a>> {
        let fill_item = |item: &String| {
            let variables = study.sweep.iter().zip(values);
            variables.fold(item.clone(), |text, ((variable, _), value)| {
                text.replace(&format!("{{{variable}}}"), value)
            })
        };
        let fill = |entry: &Entry| Entry {
            items: entry.items.iter().map(fill_item).collect(),
            ..entry.clone()
        };
        let entries: BTreeMap<_, _> =
            study.settings.iter().map(|(key, entry)| (*key, fill(entry))).collect();
        if let Some(entry) = entries.values().find(|entry| entry.text().contains('{')) {
            return Err(Error::input(format!("{} names a variable that is not swept", quoted(&entry.text())))
                .fix("give its values, as in `sweep = { depth = \"1..8\" }`; variables are in lower case")
                .within(&entry.place));
        }
        // A formula with another study's variable in it means nothing in this one.
        let evals = self.evals.iter().map(|(name, entry)| (name, fill(entry)));
        let evals: Vec<_> = evals.filter(|(_, entry)| !entry.text().contains('{')).collect();
        let mut definitions = Definitions::default();
        for (name, entry) in &evals {
            entry.read(|formula| definitions.define(name, formula))?;
        }
        let rules =
            entries.get("game").map_or(Ok(Rules::default()), |entry| entry.read(str::parse))?;
        Ok(Settings { study, entries, definitions, rules })
    }
}

impl Settings<'_> {
    fn work(&self, experiment: &Experiment, setup: Setup) -> Result<Work> {
        let rules = self.rules;
        let entrants = || {
            self.required("agents")?
                .read(|text| prepare_all(&AgentSpec::parse_list(text)?, rules, &self.definitions))
        };
        Ok(match self.study.kind {
            Kind::Tournament => {
                entrants()?;
                let mut tournament = Tournament::new(rules)
                    .agents(self.required("agents")?.read(AgentSpec::parse_list)?);
                tournament.definitions = self.definitions.clone();
                self.contest(tournament, experiment, setup)?
            }
            Kind::Compare => self.contest(self.comparison()?, experiment, setup)?,
            Kind::Nodes => {
                let start = self.optional("moves", |entry| {
                    entry.read(|moves| Game::from_moves(rules, moves))
                })?;
                let best_case = self.optional("best_case", Entry::is_true)?.unwrap_or(false);
                Work::Nodes {
                    entrants: entrants()?,
                    start: Box::new(start.unwrap_or_else(|| Game::new(rules))),
                    best_case,
                }
            }
            Kind::Grade => {
                let plies = self.optional("plies", |entry| {
                    entry.read(|text| grade::parse_plies(text, rules))
                })?;
                let plies = plies.unwrap_or_else(|| grade::usual_plies(rules));
                grade::check_solvable(rules, rules.cells() - plies.start())
                    .map_err(|error| error.within(&self.study.place))?;
                let size = self.optional("sample", |entry| {
                    entry.count().and_then(|size| entry.read(|_| grade::check_sample_size(size)))
                })?;
                let size =
                    size.unwrap_or(USUAL_SAMPLE).min(setup.at_most.unwrap_or(u64::MAX)) as usize;
                Work::Grade { entrants: entrants()?, size, plies }
            }
            Kind::Audit => Work::Audit { entrants: entrants()? },
        })
    }

    fn comparison(&self) -> Result<Tournament> {
        let depths = self.optional("depth", |entry| entry.read(Effort::parse_depths))?;
        let effort = match (depths, self.optional("nodes", Entry::count)?) {
            (Some(_), Some(_)) => {
                return Err(Error::input("`depth` and `nodes` are both given")
                    .fix("keep one")
                    .within(&self.study.place));
            }
            (depths, nodes) => depths
                .or(nodes.map(Effort::Nodes))
                .unwrap_or(Effort::Depths(vec![Effort::usual_depth(self.rules)])),
        };
        let near = self.optional("near", Entry::count)?.map(|near| near as usize);
        let evals = self.required("evals")?;
        let evaluations = crate::eval::split_lists(&evals.items);
        let comparison = Comparison {
            rules: self.rules,
            evaluations,
            definitions: self.definitions.clone(),
            effort,
            near,
        };
        evals.read(|_| comparison.tournament())
    }

    fn contest(
        &self,
        mut tournament: Tournament,
        experiment: &Experiment,
        setup: Setup,
    ) -> Result<Work> {
        let games = self.optional("games", Entry::count)?.unwrap_or(tournament.games);
        tournament.games =
            games.min(setup.at_most.map_or(u64::MAX, |most| most.next_multiple_of(2)));
        let beside_file = |text: &str| match text.parse::<u64>() {
            Ok(_) => text.to_owned(),
            Err(_) => experiment.folder.join(text).display().to_string(),
        };
        if let Some(entry) = self.entries.get("openings") {
            tournament.openings =
                entry.read(|text| Openings::parse(&beside_file(text), self.rules))?;
        }
        if let Some(entry) = self.entries.get("sides") {
            tournament.sides = entry.read(|text| match text.to_lowercase().as_str() {
                "alternate" => Ok(Sides::Alternate),
                "fixed" => Ok(Sides::Fixed),
                _ => Err(Error::input(format!("bad sides {}", quoted(text)))
                    .fix("write `alternate` or `fixed`")),
            })?;
        }
        let balanced = self.optional("balanced", Entry::is_true)?.unwrap_or(false);
        let checked =
            tournament.seed(setup.seed).threads(setup.threads).check().and_then(|contest| {
                balanced.then(|| contest.candidate_openings()).transpose()?;
                Ok(Work::Match { contest, balanced })
            });
        checked.map_err(|error| error.within(&self.study.place))
    }

    fn optional<T>(&self, key: &str, read: impl FnOnce(&Entry) -> Result<T>) -> Result<Option<T>> {
        self.entries.get(key).map(read).transpose()
    }

    fn required(&self, key: &str) -> Result<&Entry> {
        self.entries.get(key).ok_or_else(|| {
            Error::input(format!("the study has no `{key}`"))
                .fix(format!("add `{key} = [\"...\", \"...\"]`"))
                .within(&self.study.place)
        })
    }
}

const NODES_COLUMNS: &str = "agent,nodes,plies_searched";

impl Study {
    /// Those of its CSV file: the swept values, the rules, then those of the matching command.
    pub fn columns(&self) -> Vec<String> {
        let own = match self.kind {
            Kind::Tournament | Kind::Compare => Sheet::new(crate::store::SUMMARY_COLUMNS, []),
            Kind::Nodes => Sheet::new(NODES_COLUMNS, []),
            Kind::Grade => AgentGrade::sheet(&[]),
            Kind::Audit => Finding::sheet(&[]),
        };
        let own = own.columns.into_iter().filter(|column| column != "rules");
        self.sweep
            .iter()
            .map(|(variable, _)| variable.clone())
            .chain(["rules".to_owned()])
            .chain(own)
            .collect()
    }
}

impl Job<'_> {
    pub const PLAN_COLUMNS: &'static str = "study,kind,values,rules,agents,size";

    /// What it would do, as a row under [`Self::PLAN_COLUMNS`].
    pub fn plan(&self) -> Vec<Cell> {
        let (entrants, size) = match &self.work {
            Work::Match { contest, .. } => {
                (&contest.entrants, counted(contest.schedule.total_games(), "game"))
            }
            Work::Grade { entrants, size, .. } => (entrants, counted(*size as u64, "position")),
            Work::Nodes { entrants, .. } | Work::Audit { entrants } => (entrants, String::new()),
        };
        let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
        row![
            self.study.name.as_str(),
            self.study.kind_name(),
            self.values_text(),
            self.rules.to_string(),
            names.join(", "),
            size
        ]
    }

    /// Such as `depth=4 board=6x7`.
    pub fn values_text(&self) -> String {
        let pairs = self
            .study
            .sweep
            .iter()
            .zip(&self.values)
            .map(|((variable, _), value)| format!("{variable}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }

    /// Its rows under [`Study::columns`], and for a comparison the verdict.
    pub(super) fn run(self, stop: &Stop) -> Result<(Vec<Vec<Cell>>, Vec<String>)> {
        let (rules, seed, values) = (self.rules, self.seed, self.values_text());
        let mut words = Vec::new();
        let rows = match self.work {
            Work::Match { mut contest, balanced } => {
                if balanced {
                    contest.balance(contest.candidate_openings()?, stop, || {})?;
                }
                let tally = contest.tally(stop, |_| {})?;
                if self.study.kind == Kind::Compare {
                    let heading = if values.is_empty() {
                        format!("On {rules}")
                    } else {
                        format!("With {values}")
                    };
                    words.push(format!("{heading}: {}", verdict(&tally).join("\n")));
                }
                summary_sheet(&tally).rows.into_iter().map(|row| row[1..].to_vec()).collect()
            }
            Work::Nodes { entrants, start, best_case } => {
                let found =
                    agent::Study { games: &[&start], entrants: &entrants, all_moves: false, seed }
                        .run(stop, || {})?;
                let rows = entrants
                    .iter()
                    .zip(&found)
                    .map(|(entrant, found)| row![entrant.name.as_str(), found.nodes, found.depth]);
                let depth =
                    found.iter().filter_map(|found| found.depth).max().filter(|_| best_case);
                rows.chain(depth.map(|depth| {
                    row!["Knuth and Moore's best case", best_case_nodes(&start, depth), depth]
                }))
                .collect()
            }
            Work::Grade { entrants, size, plies } => {
                let positions = grade::sample(rules, size, plies, seed);
                let answers = grade::solve_moves(&Solver::new(rules)?, &positions, stop, || {})?;
                AgentGrade::sheet(&Marking { positions: &positions, answers: &answers, seed }.run(
                    &entrants,
                    stop,
                    || {},
                )?)
                .rows
            }
            Work::Audit { entrants } => {
                let audit = Audit {
                    start: &Game::new(rules),
                    budget: DEFAULT_BUDGET,
                    seed,
                    stop,
                    progress: &|_| {},
                };
                let findings = entrants
                    .iter()
                    .map(|entrant| audit.run(entrant))
                    .collect::<Result<Vec<_>>>()?;
                Finding::sheet(findings.as_flattened()).rows
            }
        };
        let start: Vec<Cell> = self
            .values
            .iter()
            .map(|value| Cell::read(value))
            .chain([rules.to_string().into()])
            .collect();
        Ok((rows.into_iter().map(|row| [start.clone(), row].concat()).collect(), words))
    }
}

/// The nodes of alpha-beta's smallest tree, if no game ended and no position came up twice.
/// Each level holds those reached by all of one side's moves and one of the other's, each way.
fn best_case_nodes(start: &Game, depth: usize) -> u64 {
    let (mut paths, mut total) = ([1_u64; 2], 1_u64);
    for ply in 0..depth {
        let width = start.legal_moves().len() - if start.rules().gravity() { 0 } else { ply };
        paths[ply % 2] = paths[ply % 2].saturating_mul(width as u64);
        total = total.saturating_add(paths[0]).saturating_add(paths[1] - 1);
    }
    total
}
