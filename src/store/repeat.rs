//! The command that plays a manifest's games again.

use super::agent_entry::AgentEntry;
use super::folder::OPENINGS;
use super::manifest::Manifest;
use crate::agent::{AgentSpec, Effort};
use crate::arena::{Level, Openings, Role, RunSettings, Sides};
use crate::base::text::shell_word;
use crate::board::{Move, moves_text};

impl Manifest {
    /// The POSIX shell command that repeats the run in a new folder.
    pub fn command_line(&self) -> String {
        // Every field is named, so that a new setting cannot be forgotten here. Balanced openings
        // are stored already filtered, and must not be filtered again.
        let RunSettings {
            seed,
            rules,
            games,
            sides,
            shard,
            balanced: _,
            openings,
            default_openings,
            anchor,
            levels,
            log_moves,
            timing,
            decimal_comma,
            sprt,
        } = &self.settings;
        if self.agents.iter().any(|agent| agent.spec.is_none()) {
            return "# An agent was code in a Rust or Python program: run that again.".into();
        }
        let entered = [("agents", Role::Agent), ("against", Role::Opponent)];
        let entered = entered.into_iter().filter_map(|(name, role)| self.agents_flag(name, role));
        let (command, mut words, operands): (_, Vec<_>, Vec<_>) = match levels[..] {
            [] => ("tournament", entered.collect(), Vec::new()),
            _ => {
                // Every level has the same evaluations, so the first level's agents stand for all.
                let first = &self.agents[..self.agents.len() / levels.len()];
                let specs: Vec<AgentSpec> = first.iter().flat_map(AgentEntry::agent).collect();
                let near =
                    specs.first().and_then(AgentSpec::near_radius).map(|it| flag("near", it));
                let flags = [levels_flag(levels)].into_iter().chain(near).collect();
                ("compare", flags, specs.iter().filter_map(AgentSpec::evaluation_text).collect())
            }
        };
        words.extend([flag("game", rules), flag("games", games)]);
        let (preface, openings) = match openings {
            Openings::Random(plies) => (String::new(), plies.to_string()),
            _ => (format!("# In this report's folder, which holds {OPENINGS}:\n"), OPENINGS.into()),
        };
        words.extend((!default_openings).then(|| flag("openings", openings)));
        words.extend(anchor.as_ref().map(|anchor| flag("anchor", anchor)));
        words.extend((*sides == Sides::Fixed).then(|| flag("sides", "fixed")));
        if let Some(test) = sprt {
            words.push(flag("sprt", format!("{},{}", test.elo0, test.elo1)));
            words.extend([flag("alpha", test.alpha), flag("beta", test.beta)]);
        }
        words.extend(
            self.definitions().map(|(name, formula)| flag("define", format!("{name}={formula}"))),
        );
        let switches =
            [("--log-moves", log_moves), ("--timing", timing), ("--decimal-comma", decimal_comma)];
        words.extend(switches.into_iter().filter(|(_, on)| **on).map(|(name, _)| name.to_owned()));
        words.extend(shard.map(|shard| flag("shard", shard)));
        words.push(flag("seed", seed));
        let quoted = operands.iter().map(|text| shell_word(text));
        let words: Vec<String> = match operands.iter().any(|text| text.starts_with('-')) {
            true => words.into_iter().chain(["--".to_owned()]).chain(quoted).collect(),
            false => quoted.chain(words).collect(),
        };
        let late = self.agents_flag("agents", Role::Latecomer);
        let late = late.map(|late| format!(" --out repeated && ttt-lab add repeated {late}"));
        format!("{preface}ttt-lab {command} {}{}", words.join(" "), late.unwrap_or_default())
    }

    /// The text of the file of openings that the command names, if it names one.
    pub fn openings_file(&self) -> Option<String> {
        let (rules, openings) = (self.settings.rules, self.settings.openings.listed());
        // A blank line would be skipped, so an opening of no moves is drawn as a board.
        let empty = vec![".".repeat(rules.columns()); rules.rows()].join("/");
        let line = |moves: &Vec<Move>| match moves.is_empty() {
            true => format!("{empty}\n"),
            false => moves_text(moves) + "\n",
        };
        (!openings.is_empty()).then(|| openings.iter().map(line).collect())
    }

    /// The flag `name` with the specs of the agents in `role`; `None` if there are none.
    fn agents_flag(&self, name: &str, role: Role) -> Option<String> {
        let specs: Vec<String> = (self.agents.iter().filter(|agent| agent.role == role))
            .filter_map(|agent| Some(format!("{}:name=({})", agent.spec.as_ref()?, agent.name)))
            .collect();
        (!specs.is_empty()).then(|| flag(name, specs.join(",")))
    }
}

fn levels_flag(levels: &[Level]) -> String {
    let named = |level: &Level| match level.0 {
        Effort::Depth(depth) => ("depth", depth.to_string()),
        Effort::Nodes(nodes) => ("nodes", nodes.to_string()),
        Effort::Milliseconds(ms) => ("ms", ms.to_string()),
    };
    let amounts: Vec<String> = levels.iter().map(|level| named(level).1).collect();
    flag(named(&levels[0]).0, amounts.join(","))
}

fn flag(name: &str, value: impl ToString) -> String {
    format!("--{name} {}", shell_word(&value.to_string()))
}
