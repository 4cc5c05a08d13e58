//! MCTS by parts, flat Monte Carlo and PUCT with an evaluation, held to naive searches.

use serde_json::Value as Json;
use ttt_lab::{
    AgentSpec, Analyse, AnalysedMove, Context, Dice, Evaluation, Evaluator, Game, Job, Side,
};

use crate::naive_trees::{Node, Uct, after, random_ending, result};
use crate::support::{Lab, agent, assert_near, assert_rate, cell, choose, column, game, spec};

pub const POSITIONS: [(&str, &str); 5] = [
    ("3x3", ""),
    ("3x3", "b2 a1 c1"),
    ("6x7", "4453"),
    ("6x7", "22222233"),
    ("4x5:k=3:free", "c2"),
];

/// The row of each move. The search rolls `Dice::new(1)`.
pub fn all_moves(spec: AgentSpec, game: &Game) -> Vec<AnalysedMove> {
    let job = Analyse::new(game.rules()).agents([spec]).positions(game.clone());
    job.all_moves(true).seed(1).rows(&Context::new()).unwrap()
}

#[track_caller]
pub fn assert_same_visits(rows: &[AnalysedMove], naive: &Node) {
    assert_eq!(rows.len(), naive.children.len());
    for child in &naive.children {
        let row = rows.iter().find(|row| row.line()[0] == child.cell()).unwrap();
        assert_eq!(row.visits(), Some(child.visits as u64), "{:?} {}", child.game, row.agent());
        if child.visits > 0.0 {
            assert_near(row.value().unwrap(), child.total / child.visits, 1e-9);
        }
    }
}

/// An arbitrary value for X, which no symmetry keeps.
fn lopsided(game: &Game) -> f64 {
    let worth = |cell: &ttt_lab::Move| ((1 + 3 * cell.column() + 7 * cell.row()) as f64).sqrt();
    let signs = [1.0, -1.0].into_iter().cycle();
    let stones =
        game.moves().iter().zip(signs).map(|(cell, sign)| sign * (64.0 * worth(cell)).round());
    stones.sum::<f64>() / 64.0
}

struct Lopsided;

impl Evaluator for Lopsided {
    fn value(&mut self, game: &Game, me: Side) -> f64 {
        if me == Side::X { lopsided(game) } else { -lopsided(game) }
    }
}

fn with_lopsided(text: &str) -> AgentSpec {
    spec(text).evaluation(Evaluation::custom("lopsided", || Lopsided))
}

#[test]
fn rave_and_evaluated_leaves_give_the_visits_of_a_naive_uct() {
    let scaled = |game: &Game| (lopsided(game) / 5.0).tanh();
    let evaluated = Uct { evaluation: Some(&scaled), ..Uct::default() };
    for (board, moves) in POSITIONS {
        for (spec, uct) in [
            (
                spec("mcts:200:solve=off:rave=50"),
                Uct { rave: 50.0, plays_out: true, ..Uct::default() },
            ),
            (with_lopsided("mcts:200:solve=off:scale=5"), evaluated),
            (
                with_lopsided("mcts:200:solve=off:scale=5:playout=random"),
                Uct { plays_out: true, ..evaluated },
            ),
        ] {
            let mut naive = Node::new(game(board, moves));
            naive.run_uct(200, uct, &mut Dice::new(1));
            assert_same_visits(&all_moves(spec, &naive.game), &naive);
        }
    }
}

/// The row and the tree of one search.
fn searched(lab: &Lab, flags: &str) -> (crate::support::Row, Json) {
    let rows = lab.rows(&format!("analyse {flags} --seed 1 --tree t.json"));
    (rows[0].clone(), serde_json::from_str(&lab.read("t.json")).unwrap())
}

fn children(node: &Json) -> &[Json] {
    node["children"].as_array().unwrap()
}

#[test]
fn plain_proofs_grow_the_tree_of_a_naive_mcts_solver() {
    fn assert_same_tree(node: &Json, naive: &Node) {
        assert_eq!(node["visits"].as_f64(), Some(naive.visits), "{:?}", naive.game);
        for child in naive.children.iter().filter(|child| child.visits > 0.0) {
            let drawn = children(node).iter().find(|it| it["move"] == child.cell().to_string());
            assert_same_tree(drawn.unwrap(), child);
        }
    }
    let (lab, mut solved) = (Lab::new(), 0);
    for (board, moves) in [("3x3", "b2 a1 c1"), ("3x3", "b2 b1"), ("6x7", "4455")] {
        let mut naive = Node::new(game(board, moves));
        let uct = Uct { proves: true, plays_out: true, ..Uct::default() };
        naive.run_uct(600, uct, &mut Dice::new(1));
        let flags = format!("--game {board} --moves '{moves}' --agents mcts:600:solve=proofs");
        assert_same_tree(&searched(&lab, &flags).1, &naive);
        solved += usize::from(naive.visits < 600.0);
    }
    assert!(solved > 0);
}

#[test]
fn flat_monte_carlo_has_the_means_of_naive_playouts_and_plays_the_best() {
    for (board, moves) in POSITIONS {
        let (start, mut dice) = (game(board, moves), Dice::new(1));
        let (mut naive, mut nodes) = (Node::new(start.clone()), 1);
        naive.children =
            start.legal_moves().iter().map(|&it| Node::new(after(&start, it))).collect();
        for _ in 0..20 {
            for child in &mut naive.children {
                let end = random_ending(child.game.clone(), &mut dice);
                child.visits += 1.0;
                child.total += result(&end, start.to_move()).unwrap();
                nodes += (end.moves().len() - start.moves().len()) as u64;
            }
        }
        assert_same_visits(&all_moves(spec("flat:20"), &start), &naive);
        let best = naive.children.iter().map(|child| child.total / 20.0).reduce(f64::max);
        let choice = choose("flat:20", &start, 1);
        assert_eq!((choice.value(), choice.nodes()), (best, Some(nodes)));
    }
}

#[test]
fn winblock_playouts_have_the_odds_of_the_winblock_agent() {
    /// The chance that X wins, if both sides play as `winblock` does.
    fn odds(game: &Game, winblock: &mut dyn ttt_lab::Agent) -> f64 {
        if let Some(result) = result(game, Side::X) {
            return result.max(0.0);
        }
        let moves = winblock.best_moves(game, &mut Dice::new(0));
        let chances = moves.iter().map(|it| odds(&after(game, it.cell().unwrap()), winblock));
        chances.sum::<f64>() / moves.len() as f64
    }
    for (board, moves) in [("3x3", "a2 b1"), ("3x4:k=3:gravity", "a1 d1")] {
        let start = game(board, moves);
        let winblock = &mut *agent("winblock", start.rules());
        let chances = start.legal_moves().iter().map(|&cell| odds(&after(&start, cell), winblock));
        let expected = chances.sum::<f64>() / start.legal_moves().len() as f64;
        // One simulation is a random move and a playout.
        let mut player = agent("mcts:1:solve=off:playout=winblock", start.rules());
        let mut dice = Dice::new(1);
        let wins = (0..3000).filter(|_| player.choose(&start, &mut dice).value() == Some(1.0));
        assert_rate(wins.count() as u64, 3000, expected);
    }
}

#[test]
fn puct_with_an_evaluation_gives_the_visits_of_a_naive_search() {
    // The priors are a softmax of the moves' values, and the value is the best of them.
    let network = |game: &Game| {
        let (mut weights, mut best) = (vec![0.0; game.rules().actions()], -1.0_f64);
        for &cell in game.legal_moves() {
            let (next, me) = (after(game, cell), game.to_move());
            let value = result(&next, me).unwrap_or((Lopsided.value(&next, me) / 5.0).tanh());
            (weights[cell.action(game.rules())], best) = ((value / 0.5).exp(), best.max(value));
        }
        (weights, best)
    };
    for (board, moves) in POSITIONS {
        let mut naive = Node::new(game(board, moves));
        (0..=200).for_each(|_| _ = naive.puct(2.0, &network));
        let plain = with_lopsided("puct:200:c=2:scale=5:softmax=0.5:minimax=0:fpu=zero:solve=off");
        assert_same_visits(&all_moves(plain, &naive.game), &naive);
    }
}

#[test]
fn every_proof_of_the_general_searches_is_the_solvers() {
    let (mut dice, mut proofs) = (Dice::new(1), 0);
    for board in ["3x3", "3x4:k=3:gravity"].repeat(8) {
        let mut position = random_ending(game(board, ""), &mut dice);
        (0..3).for_each(|_| _ = position.undo());
        let truths = all_moves(spec("ab:12"), &position);
        for text in ["mcts:300:solve=proofs", "mcts:300:rave=9", "puct:300:eval=zero:batch=8"] {
            for (row, truth) in all_moves(spec(text), &position).iter().zip(&truths) {
                assert!([None, truth.outcome()].contains(&row.outcome()), "{text} {position:?}");
                assert!([None, truth.plies()].contains(&row.plies()), "{text} {position:?}");
                proofs += usize::from(row.outcome().is_some());
            }
        }
    }
    assert!(proofs > 100, "{proofs}");
}

#[test]
fn looking_ahead_takes_a_win_and_blocks_a_threat_in_one_simulation() {
    for (board, moves, wanted) in [
        ("3x3", "a1 a3 b1 b3", "c1"),
        ("3x3", "a1 b2 a2", "a3"),
        ("6x7", "171717", "a4"),
        ("6x7", "17171", "a4"),
        ("6x7", "71717", "g4"),
    ] {
        for text in ["mcts:1:rave=10", "mcts:1:playout=none", "puct:1:eval=zero"] {
            assert_eq!(cell(choose(text, &game(board, moves), 1)), wanted, "{text} {moves}");
        }
    }
}

#[test]
fn a_budget_of_nodes_is_nearly_spent_and_never_exceeded() {
    for text in ["mcts:nodes=3000", "mcts:nodes=3000:rave=10", "puct:nodes=3000:eval=standard"] {
        let nodes = choose(text, &game("6x7", ""), 1).nodes().unwrap();
        assert!((2950..=3000).contains(&nodes), "{text}: {nodes}");
    }
    let start = game("6x7", "");
    assert_eq!(choose("mcts:50:nodes=1000000", &start, 1), choose("mcts:50", &start, 1));
}

#[test]
fn a_temperature_plays_each_move_as_often_as_its_visits_say() {
    let start = game("3x3", "b2 a1 c1 a2");
    let search = "puct:12:eval=zero:solve=off:fpu=zero:c=9";
    let squared = |row: &AnalysedMove| row.visits().unwrap().pow(2) as f64;
    let rows = all_moves(spec(search), &start);
    let mut player = agent(&format!("{search}:temperature=0.5"), start.rules());
    let mut dice = Dice::new(1);
    let played: Vec<_> = (0..500).map(|_| player.choose(&start, &mut dice).cell()).collect();
    for row in &rows {
        let count = played.iter().filter(|&&it| it == Some(row.line()[0])).count();
        assert_rate(count as u64, 500, squared(row) / rows.iter().map(squared).sum::<f64>());
    }
    let late = format!("{search}:temperature=9:temperature_plies=4");
    assert!((0..9).all(|seed| choose(&late, &start, seed) == choose(search, &start, seed)));
}

#[test]
fn root_noise_has_the_mean_and_the_variance_of_a_dirichlet_distribution() {
    const SAMPLES: usize = 1000;
    let lab = Lab::new();
    std::fs::write(lab.path("many.txt"), "b2 a1 c1 a3 a2\n".repeat(SAMPLES)).unwrap();
    for alpha in [0.03, 2.0] {
        let agents = format!("--agents puct:1:eval=zero:scale=1:dirichlet={alpha}:epsilon=1");
        let rows = lab.rows(&format!("analyse --positions many.txt {agents} --all-moves --seed 1"));
        let first: Vec<f64> = rows.iter().step_by(4).map(|row| row.number("prior")).collect();
        let variance = 0.25 * 0.75 / (4.0 * alpha + 1.0);
        let mean = |of: &dyn Fn(&f64) -> f64| first.iter().map(of).sum::<f64>() / SAMPLES as f64;
        assert_near(mean(&|&prior| prior), 0.25, 4.5 * (variance / SAMPLES as f64).sqrt());
        assert_near(mean(&|prior| (prior - 0.25).powi(2)), variance, 0.2 * variance);
    }
}

#[test]
fn a_tree_is_the_search_behind_its_row_with_every_value_for_the_root() {
    fn check(node: &Json) {
        let visits = |node: &Json| node["visits"].as_u64().unwrap();
        let below: u64 = children(node).iter().map(visits).sum();
        assert!(below == 0 || (below..=below + 1).contains(&visits(node)), "{node}");
        children(node).iter().for_each(check);
    }
    let lab = Lab::new();
    for text in ["mcts:90:solve=off", "mcts:90:rave=9", "flat:9", "puct:90:eval=standard"] {
        let (row, tree) = searched(&lab, &format!("--game 6x7 --moves 4453 --agents {text}"));
        assert_eq!(tree["chosen"], row["move"]);
        assert_near(tree["value"].as_f64().unwrap(), row.number("value"), 1e-6);
        assert_eq!(tree["visits"], if text == "flat:9" { 63 } else { 90 });
        assert_eq!(children(&tree)[0]["prior"].is_number(), text.starts_with("puct"));
        check(&tree);
    }
    let (_, tree) = searched(&lab, "--game 6x7 --moves 4455 --agents mcts:9999");
    let chosen = children(&tree).iter().find(|it| it["move"] == tree["chosen"]).unwrap();
    assert!(children(chosen).iter().all(|reply| reply["value"] == "win in 3"), "{chosen}");
    lab.ok("analyse --agents puct:30:eval=standard --tree t.svg");
    assert!(
        ["after 30 simulations", "n = ", "P = "].iter().all(|it| lab.read("t.svg").contains(it))
    );
}

#[test]
fn all_moves_shows_visits_and_priors_only_for_the_searches_that_have_them() {
    let agents = "mcts:70:solve=off:noise=0.5,puct:70:eval=standard,ab:2";
    let rows = Lab::new().rows(&format!("analyse --game 6x7 --agents {agents} --all-moves"));
    let sum =
        |at: usize, name: &str| rows[at..at + 7].iter().map(|it| it.number(name)).sum::<f64>();
    assert_eq!([sum(0, "visits"), sum(7, "visits")], [70.0; 2]);
    assert_near(sum(7, "prior"), 1.0, 1e-5);
    assert_eq!([column(&rows[..7], "prior"), column(&rows[14..], "visits")], [[""; 7]; 2]);
}

#[test]
fn the_recorded_specs_repeat_a_run_on_any_number_of_threads() {
    let agents = "mcts:20:eval=nilsson:rave=5,flat:2:playout=winblock,puct:20:eval=standard";
    let flags = "--game 4x5:gravity --games 2 --seed 1 --log-moves";
    let lab = Lab::with_run(&format!("--agents {agents} {flags} --threads 1"));
    let manifest = lab.manifest("run");
    let recorded = manifest["agents"].as_array().unwrap().iter().map(|entry| {
        format!("{}:name=({})", entry["spec"].as_str().unwrap(), entry["name"].as_str().unwrap())
    });
    let recorded = recorded.collect::<Vec<_>>().join(",");
    assert!(recorded.contains(":scale="), "{recorded}");
    lab.ok(&format!("tournament --agents {recorded} {flags} --threads 3 --out again"));
    lab.assert_same_files("run", "again");
}

#[test]
fn a_bad_spec_is_refused_with_its_fix() {
    let lab = Lab::new();
    for (spec, fix) in [
        ("flat", "as in `flat:100`"),
        ("flat:9:playout=none", "`random` or `winblock`"),
        ("mcts:9:scale=3", "only with `eval=`"),
        ("mcts:9:temperature_plies=3", "only with `temperature=`"),
        ("puct:9:eval=open:epsilon=0.5", "only with `dirichlet=`"),
        ("mcts:9:eval=open:scale=0", "a number above 0"),
        ("puct:9", "has neither"),
        ("puct:9:eval=open:net=(python:a.py)", "has both"),
        ("puct:9:net=a.py", "`net=(python:a.py)`"),
        ("puct:9:net=(model:a.model)", "`eval=(model:a.model)`"),
        ("puct:9:net=(python:a.py)", "cannot read"),
        ("puct:9:eval=open:batch=4097", "from 1 to 4,096"),
    ] {
        let error = lab.refused(&format!("tournament --agents {spec},random --games 2"));
        assert!(error.contains(fix), "{spec}: {error}");
    }
}
