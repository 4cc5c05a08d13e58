//! `analyse --tree`: the JSON is held to the row and to the naive board, and the pictures to the JSON.

use serde_json::Value as Json;
use ttt_lab::{Analyse, Context, Game, Job};

use crate::naive::{Board, to_move};
use crate::support::{Lab, rules, spec};

const EXAMPLE: &str = "--board X.O/.X./..O --agents ab:3:order=off:tt=off:ties=first";

fn json(lab: &Lab) -> Json {
    serde_json::from_str(&lab.read("t.json")).unwrap()
}

fn children(node: &Json) -> &[Json] {
    node["children"].as_array().unwrap()
}

fn nodes(root: &Json) -> Vec<&Json> {
    [root].into_iter().chain(children(root).iter().flat_map(nodes)).collect()
}

#[test]
fn the_tree_has_the_nodes_the_move_and_the_value_of_the_row() {
    let lab = Lab::new();
    for agent in ["heuristic", "minimax:3", "ab:4", "ab:4:order=off", "ab:2:eval=zero"] {
        for position in ["--game 6x7", "--game 6x7 --moves 4453", "--game 4x4 --moves b2"] {
            let row = &lab.rows(&format!("analyse {position} --agents {agent} --tree t.json"))[0];
            let root = json(&lab);
            assert_eq!(nodes(&root).len() as u64, row.count("nodes"), "{agent} {position}");
            assert_eq!(root["chosen"], row.0["move"]);
            assert_eq!(root["value"], row.number("value"));
        }
    }
}

/// Textbook alpha-beta, worked by hand on the values of the leaves.
fn check_by_hand(node: &Json, board: &mut Board, mut alpha: f64, mut beta: f64) -> f64 {
    let number = |field: &str| {
        node[field].as_f64().unwrap_or_else(|| node[field].as_str().unwrap().parse().unwrap())
    };
    assert_eq!([number("alpha"), number("beta")], [alpha, beta]);
    if children(node).is_empty() {
        return number("value");
    }
    let is_max = board.moves.len().is_multiple_of(2);
    let mut best = if is_max { f64::NEG_INFINITY } else { f64::INFINITY };
    let (mut searched, mut untried) = (children(node).iter(), Vec::new());
    for cell in board.legal_moves() {
        if alpha >= beta {
            untried.push(to_move(cell).to_string());
            continue;
        }
        let child = searched.next().unwrap();
        assert_eq!(child["move"], to_move(cell).to_string());
        let value = board.trying(cell, |board| check_by_hand(child, board, alpha, beta));
        if is_max {
            (best, alpha) = (best.max(value), alpha.max(value));
        } else {
            (best, beta) = (best.min(value), beta.min(value));
        }
    }
    assert_eq!((searched.len(), &node["pruned"]), (0, &Json::from(untried)));
    assert_eq!(number("value"), best);
    best
}

#[test]
fn the_windows_and_the_cuts_are_those_of_the_textbook() {
    let lab = Lab::new();
    for board in ["3x3", "6x7"] {
        let agent = "ab:4:order=off:tt=off:ties=first";
        lab.ok(&format!("analyse --game {board} --agents {agent} --tree t.json"));
        check_by_hand(&json(&lab), &mut Board::new(rules(board)), f64::NEG_INFINITY, f64::INFINITY);
    }
}

#[test]
fn a_rust_program_gets_a_tree_whose_wins_count_from_the_root() {
    let lab = Lab::new();
    let job = Analyse::new(rules("3x3"))
        .agents([spec("minimax:2")])
        .positions(Game::from_board(rules("3x3"), "XX./OO./...").unwrap());
    job.tree(lab.path("t.json")).rows(&Context::new()).unwrap();
    let root = json(&lab);
    assert_eq!([&root["value"], &children(&root)[2]["value"]], ["win in 1", "loss in 2"]);
}

#[test]
fn a_small_tree_is_drawn_whole_and_the_manual_shows_the_current_picture() {
    let lab = Lab::new();
    for file in ["t.json", "t.dot", "t.SVG"] {
        assert!(!lab.ok(&format!("analyse {EXAMPLE} --tree {file}")).stdout.contains("too large"));
    }
    let (root, dot) = (json(&lab), lab.read("t.dot"));
    let cuts = nodes(&root).iter().filter(|node| node["pruned"][0].is_string()).count();
    assert_eq!(dot.matches(" -> ").count(), nodes(&root).len() - 1 + cuts);
    assert_eq!(dot.matches("dashed").count(), cuts);
    let is_current = lab.read("t.SVG") == include_str!("../../docs/search-tree.svg");
    assert!(is_current, "run `ttt-lab analyse {EXAMPLE} --tree docs/search-tree.svg`");
}

#[test]
fn a_large_tree_is_drawn_to_fewer_plies_with_a_note() {
    let (lab, note) = (Lab::new(), "drawn to 2 of its 4 plies");
    for file in ["t.svg", "t.dot"] {
        let ran = lab.ok(&format!("analyse --game 6x7 --agents minimax:4 --tree {file}"));
        assert!(ran.stdout.contains(note) && lab.read(file).contains(note), "{ran:?}");
    }
}

#[test]
fn an_agents_name_stays_text() {
    let lab = Lab::new();
    for (file, written) in
        [("t.svg", r"&lt;b&gt;&amp;lt;\N&quot;&quot;"), ("t.dot", r#"<b>&amp;lt;\\N\"\""#)]
    {
        let job = Analyse::new(rules("3x3")).agents([spec("ab:1").named(r#"<b>&lt;\N"""#)]);
        let start = Game::new(rules("3x3"));
        job.positions(start).tree(lab.path(file)).rows(&Context::new()).unwrap();
        assert!(lab.read(file).contains(written), "{file}");
    }
}

#[test]
fn what_is_not_one_search_is_refused_and_nothing_is_written() {
    let lab = Lab::new();
    std::fs::write(lab.path("two.txt"), "a1\nb2\n").unwrap();
    for (flags, fix) in [
        ("--agents ab:1..2 --tree t.svg", "--agents ab:3"),
        ("--agents ab:2 --positions two.txt --tree t.svg", "--board"),
        ("--agents ab:2 --tree t.png", "`.svg`"),
        ("--agents ab:2 --tree nowhere/t.svg", "make the folder"),
        ("--agents random --tree t.svg", "`minimax`"),
        ("--agents ab:2 --all-moves --tree t.svg", "leave out"),
        ("--agents ab:2 --board XXX/OO./... --tree t.svg", "the game is over"),
        ("--game 6x7 --agents minimax:8 --tree t.json", "1,000,000"),
    ] {
        let error = lab.refused(&format!("analyse {flags}"));
        assert!(error.contains(fix), "{flags}: {error}");
    }
    assert_eq!(lab.names(""), ["two.txt"]);
}

#[test]
fn a_picture_names_the_rules_and_has_alpha_and_beta_only_if_the_search_does() {
    let lab = Lab::new();
    for (agent, prunes) in [("ab:2", true), ("minimax:2", false), ("expectimax:2", false)] {
        lab.ok(&format!("analyse --game 3x3:misere --agents {agent} --tree t.svg"));
        let picture = lab.read("t.svg");
        assert_eq!((picture.contains('α'), picture.contains(":misere")), (prunes, true), "{agent}");
    }
}
