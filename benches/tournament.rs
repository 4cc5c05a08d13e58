//! Whole tournaments, in games a second, with and without the files.

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use tempfile::TempDir;
use ttt_lab::{AgentSpec, Tournament};

fn tournament(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tournament");
    group.sample_size(10);
    for (board, agents, games) in [
        ("3x3", "random,random", 200_000),
        ("6x7", "random,random", 100_000),
        ("3x3", "ab:6,random", 10_000),
        ("6x7", "ab:6,random", 500),
    ] {
        let tournament = Tournament::new(board.parse().unwrap())
            .agents(AgentSpec::parse_list(agents).unwrap())
            .games(games)
            .seed(1);
        let id = |how: &str| BenchmarkId::new(format!("{board} {agents}"), how);
        group.throughput(Throughput::Elements(games));
        for (how, threads) in [("1 thread", 1), ("2 threads", 2)] {
            let tournament = tournament.clone().threads(threads);
            group.bench_function(id(how), |bencher| bencher.iter(|| tournament.run().unwrap()));
        }
        let tournament = tournament.threads(1);
        group.bench_function(id("1 thread, with files"), |bencher| {
            let write = |folder: &mut TempDir| tournament.run_into(folder.path()).unwrap();
            bencher.iter_batched_ref(|| TempDir::new().unwrap(), write, BatchSize::PerIteration);
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    tournament(&mut criterion);
    criterion.final_summary();
}
