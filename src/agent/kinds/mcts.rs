//! `mcts`: Monte Carlo tree search.

use super::deepening::MS;
use super::{AgentKind, Main};
use crate::agent::choice::Choice;
use crate::agent::interface::{Agent, MoveLimits};
use crate::agent::options::{MAX_MS, OptionHelp, Options};
use crate::agent::recipe::{Recipe, Workload};
use crate::agent::tie_break::{TIES, Ties, ValuedMoves};
use crate::base::cpu::Cpu;
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::board::Game;
use crate::search::Scope;
use crate::search::mcts::{MAX_PLAYOUTS, MctsRequest, MctsSearch, MctsSettings};

/// The UCT constant for results from -1 to 1. It equals a constant of 1 for results from 0 to 1.
const DEFAULT_EXPLORATION: f64 = 2.0;
const MAX_EXPLORATION: f64 = 100.0;

pub const MCTS: AgentKind = AgentKind {
    name: "mcts",
    synopsis: "mcts:N",
    about: "Monte Carlo tree search (UCT) with N random playouts",
    main: Main::Count,
    options: &[
        OptionHelp::new("c", "NUMBER", "exploration, for results from -1 to 1; 2 by default"),
        OptionHelp::new(
            "solve",
            "on|off",
            "prove wins, draws and losses in the tree; on by default",
        ),
        MS,
        TIES,
    ],
    configure,
};

fn configure(options: &mut Options) -> Result<Recipe> {
    let playouts = match options.has("ms") && !options.has_main() {
        true => MAX_PLAYOUTS,
        false => options.main_count("number of playouts", 1000, MAX_PLAYOUTS)?,
    };
    let settings = MctsSettings {
        rules: options.rules,
        playouts: playouts as u32,
        ms: options.count("ms", MAX_MS)?,
        exploration: options.number("c", DEFAULT_EXPLORATION, MAX_EXPLORATION)? as f32,
        solve: options.switch("solve")?,
    };
    let ties = Ties::read(options)?;
    Ok(Recipe {
        memory: settings.tree_bytes(),
        workload: Workload::Playouts {
            count: playouts,
            solves: settings.solve,
            most_ms: settings.ms,
        },
        ..Recipe::new(move |stop| {
            let search = settings.new_search(Cpu::detect(), stop);
            Mcts { search, ties, found: ValuedMoves::default() }
        })
    })
}

struct Mcts {
    search: Box<dyn MctsSearch>,
    ties: Ties,
    found: ValuedMoves,
}

impl Mcts {
    fn value_moves(
        &mut self,
        game: &Game,
        scope: Scope,
        limits: MoveLimits,
        dice: &mut Dice,
    ) -> &ValuedMoves {
        let next_roll = dice.clone().word();
        let request = MctsRequest { scope, node_limit: limits.nodes.unwrap_or(u64::MAX) };
        self.found.nodes = Some(self.search.search(game, request, dice, &mut self.found.moves));
        self.found.is_by_chance = dice.clone().word() != next_roll;
        &self.found
    }
}

impl Agent for Mcts {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        self.choose_within(game, MoveLimits::default(), dice)
    }

    fn choose_within(&mut self, game: &Game, limits: MoveLimits, dice: &mut Dice) -> Choice {
        let ties = self.ties;
        self.value_moves(game, ties.scope(), limits, dice).choose(ties, game, dice)
    }

    fn best_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        let ties = self.ties;
        self.value_moves(game, ties.scope(), MoveLimits::default(), dice).eligible(ties)
    }

    fn all_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        self.value_moves(game, Scope::EveryMove, MoveLimits::default(), dice).all()
    }
}
