//! Boards and moves as numbers, in the conventions of Kaggle, PettingZoo and Gymnasium.

use serde_json::{Value, json};

use super::game::Game;
use super::moves::Move;
use super::rules::Rules;
use crate::base::error::quoted;

impl Rules {
    /// How many [actions](Move::action) there are. No position has more legal moves.
    pub fn actions(&self) -> usize {
        if self.gravity() { self.columns() } else { self.cells() }
    }

    /// The rules as the fields of a Python agent's `configuration`.
    pub(crate) fn configuration(&self) -> Value {
        let mut blocked: Vec<_> = self.blocked_cells().iter().map(|it| it.place(*self)).collect();
        blocked.sort_unstable();
        json!({
            "rows": self.rows(),
            "columns": self.columns(),
            "inarow": self.k(),
            "gravity": self.gravity(),
            "rules": self.to_string(),
            "misere": self.is_misere(),
            "exact": self.is_exact(),
            "wrap": self.wraps(),
            "torus": self.is_torus(),
            "count": self.is_counting(),
            "blocked": blocked,
        })
    }

    /// The same fields as JSON, for the Python package.
    #[doc(hidden)]
    pub fn configuration_json(&self) -> String {
        self.configuration().to_string()
    }
}

impl Move {
    /// The cell's index in [`Game::marks`]. The cell must be on the board.
    pub fn place(self, rules: Rules) -> usize {
        (rules.rows() - 1 - self.row()) * rules.columns() + self.column()
    }

    /// The move as a number from 0: its column under gravity, else its [place](Self::place).
    pub fn action(self, rules: Rules) -> usize {
        if rules.gravity() { self.column() } else { self.place(rules) }
    }
}

impl Game {
    /// The cells by rows from the top left: 0 is empty, 1 is X, 2 is O and 3 is blocked.
    pub fn marks(&self) -> Vec<u8> {
        let mut marks = vec![0; self.rules().cells()];
        for (cell, mark) in self.moves().iter().zip([1, 2].into_iter().cycle()) {
            marks[cell.place(self.rules())] = mark;
        }
        self.rules().blocked_cells().iter().for_each(|cell| marks[cell.place(self.rules())] = 3);
        marks
    }

    /// The legal move with this [action](Move::action), if there is one.
    pub fn move_of_action(&self, action: usize) -> Option<Move> {
        self.legal_moves().iter().copied().find(|cell| cell.action(self.rules()) == action)
    }

    /// Parses a Python agent's action into a move. The error text counts from 0, as the agent does.
    #[doc(hidden)]
    pub fn read_action(&self, text: &str) -> Result<Move, String> {
        let count = self.rules().actions();
        let (unit, used) =
            if self.rules().gravity() { ("column", "full") } else { ("cell", "taken") };
        let action = (text.parse().ok().filter(|action| *action < count))
            .ok_or_else(|| format!("{}, not a {unit} from 0 to {}", quoted(text), count - 1))?;
        self.move_of_action(action).ok_or_else(|| {
            let is_blocked = !self.rules().gravity() && self.marks()[action] == 3;
            format!("{unit} {action}, which is {}", if is_blocked { "blocked" } else { used })
        })
    }
}
