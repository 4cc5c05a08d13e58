//! The solver, from a fresh table and with no help from the book.

use criterion::{BatchSize, Criterion};
use ttt_lab::{Game, Solver};

fn solver(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solver");
    group.sample_size(20);
    for (board, moves) in [("6x7", "445332561277"), ("5x6:gravity", ""), ("5x5:k=4", "")] {
        let game = Game::from_moves(board.parse().unwrap(), moves).unwrap();
        let fresh = || Solver::with_table(game.rules(), 16 << 20).unwrap();
        group.bench_function(board, |bencher| {
            bencher.iter_batched(fresh, |solver| solver.solve(&game), BatchSize::PerIteration);
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    solver(&mut criterion);
    criterion.final_summary();
}
