//! `puct` with a network, and `selfplay`. The tests that start Python are ignored unless asked for.

use std::fs;
use std::sync::{Arc, Mutex};

use ttt_lab::{AgentSpec, Context, Game, Job, PolicyNetwork, SelfPlay, Side};

use crate::naive_trees::{Node, result};
use crate::support::{Lab, assert_near, column, game, rules, spec};
use crate::tree_searches::{POSITIONS, all_moves, assert_same_visits};

/// `answer` in NumPy.
const NETWORK: &str = "import numpy as np
def network(boards):
    count, rows, columns, _ = boards.shape
    key = boards.reshape(count, -1).astype(int) @ np.arange(1, 2 * rows * columns + 1) ** 2
    actions = np.arange(columns if (rows, columns) == (6, 7) else rows * columns)
    return 1 + key[:, None] * (actions + 3) % 11, key % 17 / 8 - 1
";

/// An arbitrary policy and value, which depend on every plane of a board.
fn answer(planes: &[u8], actions: usize) -> (Vec<f64>, f64) {
    let key: usize = planes.iter().zip(1..).map(|(&set, at)| usize::from(set) * at * at).sum();
    let weights = (0..actions).map(|action| (1 + key * (action + 3) % 11) as f64);
    (weights.collect(), (key % 17) as f64 / 8.0 - 1.0)
}

fn naive_search(start: Game, simulations: usize) -> Node {
    let network = |game: &Game| {
        let owners = if game.to_move() == Side::X { [1, 2] } else { [2, 1] };
        let planes =
            game.marks().into_iter().flat_map(|mark| owners.map(|it| u8::from(mark == it)));
        answer(&Vec::from_iter(planes), game.rules().actions())
    };
    let mut root = Node::new(start);
    // The first visit expands the root.
    (0..=simulations).for_each(|_| _ = root.puct(1.5, &network));
    root
}

/// The agent with `answer` as its network, and the size of each batch that it is asked about.
fn with_network(text: &str) -> (AgentSpec, Arc<Mutex<Vec<usize>>>) {
    let sizes = Arc::new(Mutex::new(Vec::new()));
    let noted = sizes.clone();
    let network = PolicyNetwork::custom("net".to_owned(), move |boards| {
        let (rules, planes) = (boards.rules(), boards.planes());
        let answers = planes.chunks(2 * rules.rows() * rules.columns());
        let (weights, values): (Vec<_>, Vec<_>) =
            answers.map(|it| answer(it, rules.actions())).unzip();
        noted.lock().unwrap().push(values.len());
        let numbers = weights.concat().into_iter().chain(values);
        boards.read_answer("net", &Vec::from_iter(numbers.flat_map(f64::to_le_bytes)))
    });
    (spec(text).network(network), sizes)
}

#[test]
fn with_batches_of_one_the_visits_are_those_of_a_naive_puct() {
    for (board, moves) in POSITIONS {
        let naive = naive_search(game(board, moves), 300);
        assert_same_visits(&all_moves(with_network("puct:300:batch=1").0, &naive.game), &naive);
    }
}

#[test]
fn leaves_come_in_few_batches_and_every_simulation_is_counted_once() {
    let (agent, sizes) = with_network("puct:333");
    let rows = all_moves(agent, &game("6x7", "4453"));
    assert_eq!(rows.iter().map(|row| row.visits().unwrap()).sum::<u64>(), 333);
    assert!(rows.iter().all(|row| row.value().is_none_or(|value| value.abs() <= 1.0)));
    let sizes = sizes.lock().unwrap();
    assert!(sizes.iter().all(|&size| size <= 32) && sizes.len() < 20, "{sizes:?}");
}

#[test]
fn a_large_batch_still_finds_the_only_move_that_does_not_lose_at_once() {
    for (board, moves, block) in [("3x3", "b3 c2 a3", "c3"), ("6x7", "21212", "b4")] {
        let even = PolicyNetwork::custom("even".to_owned(), |boards| {
            let (rules, planes) = (boards.rules(), boards.planes());
            let count = planes.len() / (2 * rules.rows() * rules.columns());
            let numbers = [vec![1.0; count * rules.actions()], vec![0.0; count]].concat();
            boards.read_answer(
                "even",
                &Vec::from_iter(numbers.into_iter().flat_map(f64::to_le_bytes)),
            )
        });
        let rows = all_moves(spec("puct:128:batch=16").network(even), &game(board, moves));
        let favourite = rows.iter().max_by_key(|row| row.visits()).unwrap();
        assert_eq!(favourite.line()[0].to_string(), block);
        assert!(favourite.visits() > Some(50), "{favourite:?}");
    }
}

#[test]
fn the_targets_of_self_play_are_the_visits_of_a_naive_puct_and_the_games_results() {
    let (agent, _) = with_network("puct:30:batch=1:dirichlet=0");
    let job = SelfPlay::new(rules("4x4:k=3:free"), agent).games(5).random_starts(2).seed(1);
    let rows = job.rows(&Context::new()).unwrap();
    let games: Vec<_> = rows.chunk_by(|one, next| one.number() == next.number()).collect();
    assert_eq!(Vec::from_iter(games.iter().map(|rows| rows[0].number())), [1, 2, 3, 4, 5]);
    for rows in games {
        let mut end = rows[0].game();
        rows.iter().for_each(|row| end.play(row.cell()).unwrap());
        for row in rows {
            assert_eq!(Some(row.result().into()), result(&end, row.game().to_move()));
            assert_near(row.policy().iter().sum(), 1.0, 1e-9);
            for child in naive_search(row.game(), 30).children {
                assert_eq!(row.policy()[child.cell().action(end.rules())], child.visits / 30.0);
            }
        }
    }
}

#[test]
fn a_game_of_self_play_depends_on_its_number_alone_and_shares_its_batches() {
    let play = |games, parallel, threads| {
        let (agent, sizes) = with_network("puct:20");
        let job =
            SelfPlay::new(rules("4x5:gravity"), agent).games(games).parallel(parallel).seed(1);
        let rows = job.rows(&Context::new().threads(threads)).unwrap();
        let targets = rows.iter().map(|row| (row.game(), row.policy().to_vec()));
        (targets.collect::<Vec<_>>(), sizes.lock().unwrap().iter().copied().max().unwrap())
    };
    let ((together, largest), (alone, largest_alone)) = (play(12, 64, 1), play(9, 1, 3));
    assert!(together.starts_with(&alone));
    assert!(largest_alone == 2 && largest > 16, "{largest_alone} and {largest}");
    // Noise at the root makes the searches of one position differ.
    let firsts: Vec<_> = together.iter().filter(|(game, _)| game.moves().is_empty()).collect();
    assert!(firsts.iter().any(|first| first.1 != firsts[0].1));
}

#[test]
fn selfplay_prints_its_columns_and_refuses_an_agent_with_no_visits() {
    let lab = Lab::new();
    let printed = lab.ok("selfplay --game 3x3 --agent mcts:40 --games 6 --seed 1 --format csv");
    let start = "game,ply,position,to_move,result,p0,p1,p2,p3,p4,p5,p6,p7,p8,move\n1,1,,x,";
    assert!(printed.stdout.starts_with(start), "{}", printed.stdout);
    assert!(lab.refused("selfplay --agent ab:2").contains("`puct` or `mcts`"));
    assert!(lab.refused("selfplay --agent mcts:9 --games 0").contains("--games"));
}

fn with_file(source: &str) -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("net.py"), source).unwrap();
    lab
}

#[test]
#[ignore = "needs Python"]
fn a_file_searches_as_the_same_network_in_rust_does() {
    let lab = with_file(NETWORK);
    // The answers on gomoku take several lines.
    for (board, moves, options) in [("6x7", "4453", ""), ("gomoku", "h8", ":batch=64")] {
        let agents = format!("--agents puct:200{options}:net=(python:net.py)");
        let rows =
            lab.rows(&format!("analyse --game {board} --moves {moves} {agents} --all-moves"));
        let expected =
            all_moves(with_network(&format!("puct:200{options}")).0, &game(board, moves));
        let visits: Vec<_> = expected.iter().map(|row| row.visits().unwrap().to_string()).collect();
        assert_eq!(column(&rows, "visits"), visits);
    }
}

#[test]
#[ignore = "needs Python"]
fn one_file_can_be_both_a_network_and_an_evaluation() {
    let lab = with_file(&format!("{NETWORK}def evaluate(observation, configuration): return 7\n"));
    let rows = lab.rows("analyse --agents puct:9:net=(python:net.py),ab:1:eval=(python:net.py)");
    assert_eq!(rows[1].number("value"), 7.0);
}

#[test]
#[ignore = "needs Python"]
fn a_seed_repeats_a_run_on_any_threads_and_a_changed_file_is_noticed() {
    let lab = with_file(NETWORK);
    let line =
        "tournament --agents puct:30:net=(python:net.py):dirichlet=1,random --seed 1 --games 20";
    lab.ok(&format!("{line} --log-moves --threads 1 --out one"));
    lab.ok(&format!("{line} --log-moves --threads 2 --out two"));
    lab.assert_same_files("one", "two");
    fs::write(lab.path("net.py"), NETWORK.replace("17", "13")).unwrap();
    assert!(lab.refused("add one --agents winblock").contains("`net.py`"));
}

#[test]
#[ignore = "needs Python"]
fn a_fault_of_the_network_ends_the_job_and_names_its_position() {
    let at_b1 = "failed on the position after `b1`";
    for (fault, place, cause) in [
        ("value[on_b1] = np.nan", at_b1, "the value NaN"),
        ("value[on_b1] = 2", at_b1, "the value 2"),
        ("policy[on_b1, 3] = -1", at_b1, "apply a softmax"),
        ("assert not on_b1.any(), 'oh'", at_b1, "AssertionError: oh (line 5)"),
        ("policy = policy[:, :6]", "the empty board", "shape (1, 6), not (1, 7)"),
        ("value = value[:1]", "a batch that starts with", "shape (1,), not (7,)"),
        ("return policy", "the empty board", "not a pair"),
        ("raise SystemExit(3)", "the empty board", "SystemExit: 3 (line 5)"),
        ("__import__('os')._exit(3)", "the empty board", "it ended"),
    ] {
        let lab = with_file(&format!(
            "import numpy as np\ndef network(boards):
    policy, value = np.ones((len(boards), 7)), np.zeros(len(boards))
    on_b1 = boards[:, 5, 1, 1] == 1\n    {fault}\n    return policy, value\n"
        ));
        let agent = "--game 6x7 --agents puct:70:net=(python:net.py)";
        for command in
            [format!("analyse {agent}"), format!("tournament {agent},random --threads 1")]
        {
            let ran = lab.run(&command);
            let is_named = ran.stderr.contains(place) && ran.stderr.contains(cause);
            assert!(ran.status == Some(1) && is_named, "{fault}: {ran:?}");
        }
    }
    let error =
        with_file("def net(boards): pass").refused("analyse --agents puct:9:net=(python:net.py)");
    assert!(error.contains("defines no function `network`"), "{error}");
}
