//! Evaluations, through `heuristic`: it sets up a position and scores each move from it once.

mod support;

use criterion::Criterion;
use support::Workload;

fn evaluation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("evaluation");
    for (board, plies) in [("3x3", 2), ("6x7", 12), ("7x7", 12), ("gomoku", 30), ("19x19:k=12", 30)]
    {
        for eval in ["nilsson", "standard"] {
            Workload::new(board, plies, &format!("heuristic:eval={eval}")).measure(&mut group);
        }
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    evaluation(&mut criterion);
    criterion.final_summary();
}
