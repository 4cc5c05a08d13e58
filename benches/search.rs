//! Searches of a fixed size. Compare them by time: a better search visits fewer nodes.

mod support;

use criterion::Criterion;
use support::Workload;

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.sample_size(20);
    for (board, plies, spec) in [
        ("3x3", 1, "minimax:9"),
        ("3x3", 1, "ab:9"),
        ("6x7", 8, "minimax:6"),
        ("6x7", 8, "ab:6:order=off:tt=off"),
        ("6x7", 8, "ab:6:order=off"),
        ("6x7", 8, "ab:6:tt=off"),
        ("6x7", 8, "ab:6"),
        ("6x7", 8, "ab:10"),
        ("9x9:gravity", 8, "ab:6"),
        ("7x7", 8, "ab:4"),
        ("9x9", 8, "ab:4"),
        ("gomoku", 8, "ab:3"),
        ("gomoku", 8, "ab:4"),
        ("6x7", 8, "mcts:1000:solve=off"),
        ("6x7", 8, "mcts:1000"),
        ("gomoku", 8, "mcts:1000"),
    ] {
        Workload::new(board, plies, spec).measure(&mut group);
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    search(&mut criterion);
    criterion.final_summary();
}
