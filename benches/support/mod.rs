//! Fixed positions, and the timing of an agent over them.

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Throughput};
use ttt_lab::{Agent, AgentSpec, Dice, Game, Rules};

/// One agent and the positions that it is timed on.
pub struct Workload {
    id: BenchmarkId,
    agent: Box<dyn Agent>,
    positions: Vec<Game>,
}

impl Workload {
    /// Sixteen positions of `plies` random moves, the same in every run.
    pub fn new(board: &str, plies: usize, spec: &str) -> Self {
        let rules: Rules = board.parse().unwrap();
        let mut dice = Dice::new(1);
        let attempts = std::iter::repeat_with(|| quiet_position(rules, plies, &mut dice));
        Self {
            id: BenchmarkId::new(board, spec),
            agent: spec.parse::<AgentSpec>().unwrap().build(rules).unwrap(),
            positions: attempts.flatten().take(16).collect(),
        }
    }

    /// Chooses a move in each position, and returns the nodes that it took.
    fn run(&mut self) -> u64 {
        let mut dice = Dice::new(1);
        let choices =
            self.positions.iter().map(|game| self.agent.choose(black_box(game), &mut dice));
        choices.filter_map(|choice| choice.nodes()).sum()
    }

    /// Times the positions together; the throughput is in nodes.
    pub fn measure(mut self, group: &mut BenchmarkGroup<WallTime>) {
        group.throughput(Throughput::Elements(self.run()));
        group.bench_function(self.id.clone(), |bencher| bencher.iter(|| self.run()));
    }
}

/// `None` if the game ends or has a win in one, which would leave nothing to search.
fn quiet_position(rules: Rules, plies: usize, dice: &mut Dice) -> Option<Game> {
    let mut game = Game::new(rules);
    for _ in 0..plies {
        let moves = game.legal_moves();
        game.play(*moves.get(dice.below(moves.len()))?).ok()?;
    }
    let goes_on = |&cell| {
        let mut next = game.clone();
        next.play(cell).is_ok() && next.outcome().is_none()
    };
    (game.outcome().is_none() && game.legal_moves().iter().all(goes_on)).then_some(game)
}
