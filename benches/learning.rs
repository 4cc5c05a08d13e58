//! How fast a network learns on 6x7, and what it costs a search.

use criterion::{Criterion, Throughput};
use ttt_lab::{AgentSpec, Context, Effort, Job, Rules, Tournament, Train};

/// With the default settings, and next to no marking.
fn training(rules: Rules, games: u64) -> Train {
    Train::new(rules).games(games).seed(1).points(1).sample(0).match_games(2)
}

fn main() {
    const TRAINING_GAMES: u64 = 20_000;
    const GAMES: u64 = 1000;
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let (rules, context) = ("6x7".parse().unwrap(), Context::new().threads(1));

    let mut group = criterion.benchmark_group("train");
    group.throughput(Throughput::Elements(TRAINING_GAMES));
    let job = training(rules, TRAINING_GAMES);
    group.bench_function("6x7", |bencher| bencher.iter(|| job.run_in(&context).unwrap()));
    group.finish();

    let model = training(rules, 100_000).run_in(&context).unwrap().evaluation();
    let mut group = criterion.benchmark_group("ab:4 against random");
    group.throughput(Throughput::Elements(GAMES));
    for (name, evaluation) in [("standard", "standard".into()), ("a model", model)] {
        let search = AgentSpec::alpha_beta(Effort::Depth(4)).evaluation(evaluation);
        let agents = [search, "random".parse().unwrap()];
        let tournament = Tournament::new(rules).agents(agents).games(GAMES).seed(1).threads(1);
        group.bench_function(name, |bencher| bencher.iter(|| tournament.run().unwrap()));
    }
    group.finish();
    criterion.final_summary();
}
