//! Move generation and win detection, in sequences a second on one thread.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use ttt_lab::Game;

fn perft(criterion: &mut Criterion) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut group = criterion.benchmark_group("perft");
    // At least one board for each word size.
    for (board, depth) in
        [("3x3", 9), ("6x7", 8), ("7x7", 4), ("9x9", 4), ("gomoku", 3), ("19x19", 3)]
    {
        let game = Game::new(board.parse().unwrap());
        group.throughput(Throughput::Elements(game.perft(depth)));
        group.bench_function(BenchmarkId::new(board, depth), |bencher| {
            bencher.iter(|| one_thread.install(|| black_box(&game).perft(depth)));
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    perft(&mut criterion);
    criterion.final_summary();
}
