//! `python:FILE`: an evaluation in Python, for our own searches.

mod function;

use std::sync::Arc;

use self::function::Function;
use super::custom::Custom;
use super::evaluator::Evaluator;

use crate::board::{DIRECTIONS, Game, Move, Rules, Side};
use crate::error::Result;
use crate::system::Stop;

pub fn prepare(name: &str, file: &str, rules: Rules) -> Result<Custom> {
    let function = Function::load(file, rules)?;
    let source = function.code.source().into();
    let build = move |stop: &Stop| -> Box<dyn Evaluator> {
        Box::new(Python { function: function.clone(), stop: stop.clone() })
    };
    Ok(Custom::new(name, Arc::new(build)).of_file(source))
}

struct Python {
    function: Arc<Function>,
    stop: Stop,
}

impl Evaluator for Python {
    fn value(&mut self, game: &Game, me: Side) -> f64 {
        self.values(&[game], me).map_or(f64::NAN, |values| values[0])
    }

    /// Most evaluations like a move that lengthens open lines, or blocks them. Trying those first
    /// spares Python many positions.
    fn gain(&mut self, game: &Game, cell: Move) -> f64 {
        let (rules, mut gain) = (game.rules(), 0.0);
        let reach = rules.k() as isize - 1;
        for step in DIRECTIONS {
            let line = (-reach..=reach).filter_map(|times| cell.offset(step, times, rules));
            let stones: Vec<_> = line.map(|cell| game.stone(cell)).collect();
            for window in stones.windows(rules.k()) {
                let count = |side| window.iter().filter(|stone| **stone == Some(side)).count();
                gain += match [game.to_move(), game.to_move().other()].map(count) {
                    [mine, 0] => (mine + 1).pow(2) as f64,
                    [0, theirs] => theirs.pow(2) as f64,
                    _ => 0.0,
                };
            }
        }
        gain
    }

    fn values(
        &mut self,
        games: &[&Game],
        me: Side,
    ) -> Result<Vec<f64>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(self.function.values(games, me, &self.stop)?)
    }
}
