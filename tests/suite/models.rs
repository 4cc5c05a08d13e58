//! A model as an evaluation, and its file.

use std::fs;

use ttt_lab::{Context, Dice, Job, Side, Train};

use crate::naive::{self, Board, to_move};
use crate::naive_model::Model;
use crate::positions::affordable_depth;
use crate::support::{Lab, assert_near, column, rules, spec};

/// Leaves out the marking, which changes no model.
pub const UNMARKED: &str = "--points 1 --sample 0 --match-games 2";
const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/models-1");

fn random_position(board: &str, dice: &mut Dice) -> Board {
    let mut board = Board::new(rules(board));
    while board.outcome().is_none() {
        let moves = board.legal_moves();
        board.play(moves[dice.below(moves.len())]);
    }
    (0..=dice.below(board.moves.len())).for_each(|_| board.undo());
    board
}

#[test]
fn every_searcher_equals_the_naive_search_over_the_numbers_in_the_file() {
    let (lab, dice) = (Lab::new(), &mut Dice::new(1));
    for (board, flags) in [
        ("3x3", "--method q --lambda 0.9"),
        ("4x5:gravity", "--method q --lambda 0.9"),
        ("3x4:k=3:free", "--method q --lambda 0.9"),
        ("3x3", ""),
        ("6x7", "--tuples 'walks:3x6,patches:2x7,lines:4,a1 a3 a4 b2'"),
        ("9x9:gravity", "--tuples patches:9x6,lines:3"),
        ("4x6:k=4:free", "--tuples walks:3x5,lines:4"),
        ("9x9", "--tuples lines:5"),
    ] {
        lab.ok(&format!(
            "train --game {board} --games 100 {flags} {UNMARKED} --seed 1 --out m --force"
        ));
        let model = Model::read(&fs::read(lab.path("m")).unwrap(), rules(board));
        let (evaluation, mut values) = (format!("model:{}", lab.path("m").display()), Vec::new());
        for round in 0..8 {
            let board =
                if round == 0 { Board::new(rules(board)) } else { random_position(board, dice) };
            let depth = 1 + dice.below(affordable_depth(&board, 400));
            let expected = naive::minimax(&board, depth, &|at: &Board, me| model.value(at, me));
            values.extend(expected.value.number().filter(|&value| value != 0.0));
            let options =
                ["tt=1K", "tt=off", "order=off", "window=pvs", "window=mtdf", "window=aspiration"];
            let pruning = options.map(|option| format!("ab:{depth}:{option}"));
            for searcher in pruning.iter().chain([&format!("minimax:{depth}")]) {
                let agent = spec(searcher).evaluation(evaluation.as_str().into());
                let best = to_move(expected.best[dice.clone().below(expected.best.len())]);
                let choice =
                    agent.build(board.rules).unwrap().choose(&board.game(), &mut dice.clone());
                let found = (choice.cell(), choice.value());
                assert_eq!(found, (Some(best), expected.value.number()), "{searcher} {board:?}");
            }
        }
        assert!(!values.is_empty(), "the model of {board} learned nothing");
    }
}

#[test]
fn a_search_with_a_model_keeps_its_budget_of_nodes() {
    let (lab, dice) = (Lab::new(), &mut Dice::new(2));
    lab.ok(&format!("train --game 6x4:gravity --games 100 {UNMARKED} --seed 1 --out m"));
    let evaluation = format!("model:{}", lab.path("m").display());
    for nodes in [100, 300, 1000] {
        let searcher = spec(&format!("ab:nodes={nodes}")).evaluation(evaluation.as_str().into());
        let mut agent = searcher.build(rules("6x4:gravity")).unwrap();
        for _ in 0..100 {
            let game = random_position("6x4:gravity", dice).game();
            assert!(agent.choose(&game, dice).nodes().unwrap() <= nodes, "{game:?}");
        }
    }
}

#[test]
fn eval_shows_the_value_of_a_position_and_of_each_move() {
    let lab = Lab::new();
    lab.ok(&format!("train --game 6x7 --games 50 --tuples lines:4 {UNMARKED} --seed 1 --out m"));
    let model = Model::read(&fs::read(lab.path("m")).unwrap(), rules("6x7"));
    let mut board = Board::new(rules("6x7"));
    [(3, 0), (3, 1), (4, 0)].into_iter().for_each(|cell| board.play(cell));

    let rows = lab.rows("eval --game 6x7 --eval model:m --moves 445 --all-moves");
    assert_eq!(column(&rows, "move"), ["", "a1", "b1", "c1", "d3", "e2", "f1", "g1"]);
    assert_near(rows[0].number("value"), model.value(&board, Side::X), 1e-6);
    for (row, cell) in rows[1..].iter().zip(board.legal_moves()) {
        let expected = board.trying(cell, |next| model.value(next, Side::X));
        assert_near(row.number("value"), expected, 1e-6);
    }
    assert!(lab.ok("eval --game 6x7 --eval model:m --moves 445").stdout.contains("d3"));
}

#[test]
fn a_model_is_an_evaluation_in_every_command() {
    let lab = Lab::new();
    let ran = lab.ok(&format!("train --games 300 {UNMARKED} --seed 1 --out 'my, own.model'"));
    assert!(ran.stdout.contains("compare 'model:(my, own.model)' standard"), "{ran:?}");
    fs::copy(lab.path("my, own.model"), lab.path("m")).unwrap();
    let study =
        "seed = 1\n[[study]]\nkind = 'compare'\nevals = ['model:m', 'zero']\ndepth = 1\ngames = 4";
    fs::write(lab.path("e.toml"), format!("question = 'Q'\n{study}")).unwrap();
    for line in [
        "compare standard model:m --depth 2 --games 4",
        "compare standard 'model:(my, own.model)' --depth 2 --games 4",
        "tournament --agents ab:2:eval=(model:m),heuristic:eval=(model:m) --games 4 --out run",
        "report run",
        "replay run --number 1",
        "analyse --agents ab:2:eval=(model:m) --tree tree.svg",
        "analyse --agents ab:nodes=500:eval=(model:m)",
        "grade --agents ab:1:eval=(model:m) --sample 10",
        "audit --agent ab:1:eval=(model:m)",
        "run e.toml --out answers",
    ] {
        lab.ok(line);
    }
}

#[test]
fn a_model_that_is_not_whole_or_not_for_this_board_is_refused_with_the_cause() {
    let lab = Lab::new();
    let whole = fs::read(format!("{STORED}/network.model")).unwrap();
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
    let windows = whole.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (whole[..40].to_vec(), "cut short"),
        (whole[..whole.len() - 100].to_vec(), "cut short by 100 bytes"),
        (flipped(whole.len() / 2), "does not match its checksum"),
        (flipped(whole.len() - 1), "does not match its checksum"),
        (flipped(17), "damaged"),
        ([&whole[..], b"\n"].concat(), "damaged"),
        (windows, "damaged"),
        ([b"ttt-lab model 2", &whole[15..]].concat(), "format 2, from a later version"),
        (b"line2 + line3\n".to_vec(), "not a model"),
    ] {
        fs::write(lab.path("m"), bytes).unwrap();
        for line in ["eval --game 4x5:gravity --eval model:m", "train --out m --resume"] {
            let message = lab.refused(line);
            assert!(message.contains(cause), "{cause}: {message}");
        }
    }
    fs::write(lab.path("m"), whole).unwrap();
    let message = lab.refused("compare model:m standard --game 6x7");
    assert!(message.contains("another board: 4x5:k=4:gravity, not 6x7"), "{message}");
    fs::File::create(lab.path("m")).unwrap().set_len((1 << 30) + 1).unwrap();
    assert!(lab.refused("eval --eval model:m").contains("too large"));
    assert!(lab.refused("eval --eval model:none").contains("cannot read the model"));
    assert!(lab.refused("eval --eval model:.").contains("not a model"));
}

#[test]
fn a_run_does_not_resume_with_another_model() {
    let lab = Lab::new();
    let train =
        |seed| lab.ok(&format!("train --games 50 {UNMARKED} --seed {seed} --out m --force"));
    train(1);
    lab.ok("tournament --agents ab:1:eval=(model:m),random --games 20 --seed 1 --out whole");
    let (stopped, folder) = (Context::new(), lab.path("run"));
    stopped.cancel();
    let agents = [spec(&format!("ab:1:eval=(model:{})", lab.path("m").display())), spec("random")];
    let run = ttt_lab::Tournament::new(rules("3x3")).agents(agents).games(20).seed(1).out(folder);
    assert!(run.run_in(&stopped).is_err());

    train(2);
    assert!(lab.refused("resume run").contains("has changed"));
    train(1);
    lab.ok("resume run");
    let [resumed, whole] = ["run", "whole"].map(|run| lab.csv(&format!("{run}/games.csv")));
    assert_eq!(column(&resumed, "moves"), column(&whole, "moves"));
}

/// The files were written by the first version that had models, with the flags below.
#[test]
fn stored_models_open_and_are_trained_again_to_the_same_bytes() {
    let lab = Lab::new();
    for (name, board, flags) in [
        ("table", "3x3", "--method q --rate 0.5 --lambda 0"),
        ("network", "4x5:gravity", "--tuples patches:2x5,lines:3 --rate 0.05 --lambda 0.7"),
    ] {
        let stored = fs::read(format!("{STORED}/{name}.model")).unwrap();
        let common = "--games 200 --exploration 0.2 --random-starts 3 --seed 1 --force --out m";
        lab.ok(&format!("train --game {board} {flags} {common} {UNMARKED}"));
        assert!(fs::read(lab.path("m")).unwrap() == stored, "{name}");

        let mut position = Board::new(rules(board));
        position.play((0, 0));
        let rows = lab.rows(&format!("eval --game {board} --eval model:m --moves a1"));
        let expected = Model::read(&stored, rules(board)).value(&position, Side::X);
        assert_near(rows[0].number("value"), expected, 1e-6);
        let further = Train::resuming(lab.path("m")).games(300).sample(0).match_games(2);
        assert_eq!(further.run_in(&Context::new()).unwrap().curve().last().unwrap().games(), 300);
    }
}

/// The counts are those of release 0.2.0, which wrote the model.
#[test]
fn the_search_with_a_network_keeps_its_counts() {
    let agent = format!("ab:6:eval=(model:{STORED}/network.model)");
    let row =
        &Lab::new().rows(&format!("analyse --game 4x5:k=4:gravity --agents '{agent}' --seed 1"))[0];
    assert_eq!([row.count("nodes"), row.count("evals")], [440, 410]);
}
