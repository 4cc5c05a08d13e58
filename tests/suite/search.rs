//! `heuristic`, `minimax` and `ab`: their values, their best moves and their nodes.

use std::collections::BTreeSet;

use ttt_lab::{Dice, Game, Outcome, Side};

use crate::naive::{self, Board, Evaluation, to_cell, to_move};
use crate::positions::{affordable_depth, for_positions};
use crate::support::{agent, cell, choose, figure, game, rules};

/// Every setting of `order` and `tt`. A table of 1K is full at once.
const SETTINGS: [&str; 6] = [
    "order=on:tt=on",
    "order=on:tt=off",
    "order=on:tt=1K",
    "order=off:tt=on",
    "order=off:tt=off",
    "order=off:tt=1K",
];

/// `minimax` first, then `ab` with every setting.
fn searchers(depth: usize) -> impl Iterator<Item = String> {
    let pruning = SETTINGS.map(|settings| format!("ab:{depth}:{settings}"));
    [format!("minimax:{depth}")].into_iter().chain(pruning)
}

/// Holds every searcher, given `eval` in its spec, to the naive search with `evaluation`.
///
/// One roll of the dice picks among the best moves in reading order, so a tie too many or too
/// few shows as another move.
pub fn assert_naive(board: &Board, depth: usize, eval: &str, evaluation: Evaluation, seed: u64) {
    let (game, expected) = (board.game(), naive::minimax(board, depth, evaluation));
    for searcher in searchers(depth) {
        let spec = format!("{searcher}:eval={eval}");
        let mut agent = agent(&spec, board.rules);
        let rolled = (0..3).map(|roll| Dice::new(seed.wrapping_add(roll))).map(|mut dice| {
            let index = dice.clone().below(expected.best.len());
            (agent.choose(&game, &mut dice), index)
        });
        for (choice, index) in rolled.chain([(choose(&format!("{spec}:ties=first"), &game, 0), 0)])
        {
            let best = (Some(to_move(expected.best[index])), expected.value.number());
            assert_eq!((choice.cell(), choice.value()), best, "{spec} {board:?}");
            if searcher.starts_with("minimax") {
                assert_eq!(choice.nodes(), Some(expected.nodes), "{spec} {board:?}");
            }
        }
    }
}

#[test]
fn every_searcher_equals_the_naive_search_on_every_shape() {
    for_positions(2, |board, dice| {
        let leaf_cost = 20 + board.windows.len() * board.rules.k();
        let deepest = affordable_depth(&board, 1_000_000 / leaf_cost);
        let depth = deepest - dice.below(deepest.min(2));
        assert_naive(&board, depth, "nilsson", &naive::nilsson, dice.below(1 << 30) as u64);
    });
}

#[test]
fn alpha_beta_equals_minimax_deeper_than_the_naive_search_can_go() {
    for_positions(2, |board, dice| {
        let deepest = affordable_depth(&board, if board.rules.k() > 6 { 2_000 } else { 20_000 });
        let depth = deepest - dice.below(deepest.min(2));
        let (game, eval) = (board.game(), ["standard", "nilsson"][dice.below(2)]);
        let choices = |searcher: &str| {
            let mut agent = agent(&format!("{searcher}:eval={eval}"), board.rules);
            let mut dice = dice.clone();
            [(); 2].map(|()| agent.choose(&game, &mut dice)).map(|at| (at.cell(), at.value()))
        };
        let expected = choices(&format!("minimax:{depth}"));
        for searcher in searchers(depth).skip(1) {
            assert_eq!(choices(&searcher), expected, "{searcher}:eval={eval} {board:?}");
        }
    });
}

#[test]
fn the_table_and_the_order_never_change_a_deep_answer() {
    for (board, depth) in [("6x7", 6), ("4x5:gravity", 9), ("4x4", 5), ("5x5:k=4", 4)] {
        let rules = rules(board);
        let mut plain = agent(&format!("ab:{depth}:order=off:tt=off"), rules);
        let mut others = ["tt=off", "tt=1K", "tt=64M", "order=off:tt=1K", "order=off:tt=on"]
            .map(|settings| (settings, agent(&format!("ab:{depth}:{settings}"), rules)));
        let mut dice = Dice::new(1);
        let mut game = Game::new(rules);
        for _ in 0..60 {
            let rolls = dice.clone();
            let expected = plain.choose(&game, &mut dice);
            for (settings, other) in &mut others {
                let found = other.choose(&game, &mut rolls.clone());
                let [found, expected] = [found, expected].map(|at| (at.cell(), at.value()));
                assert_eq!(found, expected, "ab:{depth}:{settings} {game:?}");
            }
            let stray = game.legal_moves()[dice.below(game.legal_moves().len())];
            game.play(if dice.below(3) == 0 { stray } else { expected.cell().unwrap() }).unwrap();
            if game.outcome().is_some() {
                game = Game::new(rules);
            }
        }
    }
}

#[test]
fn heuristic_looks_one_move_ahead() {
    for_positions(1, |board, _| {
        let expected = naive::minimax(&board, 1, &naive::nilsson);
        let choice = choose("heuristic:eval=nilsson:ties=first", &board.game(), 0);
        assert_eq!(choice.cell().map(to_cell), Some(expected.best[0]), "{board:?}");
        assert_eq!(choice.value(), expected.value.number(), "{board:?}");
        assert_eq!(choice.nodes(), Some(expected.nodes), "{board:?}");
    });
}

#[test]
fn minimax_visits_the_whole_tree_with_its_root() {
    assert_eq!(choose("minimax:4", &game("6x7", ""), 0).nodes(), Some(2_801));
    assert_eq!(choose("minimax:9", &game("3x3", ""), 0).nodes(), Some(549_946));
}

#[test]
fn textbook_alpha_beta_visits_20866_nodes_on_the_empty_3x3() {
    let choice = choose("ab:9:order=off:tt=off:ties=first", &game("3x3", ""), 0);
    let expected = figure("3x3", "alphabeta_nodes_faster_win_scores_more").parse().ok();
    assert_eq!((choice.nodes(), choice.value()), (expected, Some(0.0)));
    assert_eq!(cell(choice), "a3");
}

#[test]
fn pruning_ordering_and_the_table_each_save_nodes() {
    let nodes = ["minimax:7", "ab:7:order=off:tt=off", "ab:7:tt=off", "ab:7"]
        .map(|spec| choose(spec, &game("6x7", "44"), 0).nodes().unwrap());
    assert!(nodes.is_sorted_by(|more, fewer| more > fewer), "{nodes:?}");
}

#[test]
fn a_search_owes_nothing_to_an_earlier_game() {
    let (first, second) = (game("6x7", "44"), game("6x7", "4453"));
    let mut used = agent("ab:6", first.rules());
    for game in [&first, &second, &first, &first] {
        used.new_game();
        assert_eq!(used.choose(game, &mut Dice::new(1)), choose("ab:6", game, 1));
    }
}

#[test]
fn a_win_is_never_put_off() {
    for (moves, winning) in [("31525744", "f1"), ("214757", "c1")] {
        let game = game("6x7", moves);
        for spec in (1..=6).flat_map(searchers).chain(["ab:9".into(), "heuristic".into()]) {
            for seed in 0..3 {
                let choice = choose(&spec, &game, seed);
                assert_eq!((cell(choice), choice.value()), (winning.into(), None), "{spec}");
            }
        }
    }
}

#[test]
fn a_pruned_bound_is_not_taken_for_a_tie() {
    let game = game("3x3", "b2 c3 b1");
    for spec in searchers(9) {
        assert!((0..50).all(|seed| cell(choose(&spec, &game, seed)) == "b3"), "{spec}");
    }
}

#[test]
fn nilssons_two_ply_values_are_1_for_the_centre_and_less_elsewhere() {
    let choice = choose("minimax:2:eval=nilsson", &game("3x3", ""), 0);
    assert_eq!((cell(choice), choice.value()), ("b2".into(), Some(1.0)));
    // The formula treats both sides alike, so a move is worth minus the best reply.
    let worth = |first| -choose("minimax:1:eval=nilsson", &game("3x3", first), 0).value().unwrap();
    let found = ["a1", "b1", "b2"].map(|first| worth(first).to_string());
    assert_eq!(found.join(" "), figure("3x3", "open_lines_2ply_corner_edge_centre"));
}

#[test]
fn a_depth_past_the_end_of_the_game_is_the_whole_tree() {
    let game = game("3x3", "b2 a1");
    assert_eq!(choose("minimax:361", &game, 1), choose("minimax:7", &game, 1));
}

#[test]
fn no_sequence_of_moves_beats_ab_9() {
    for side in [Side::X, Side::O] {
        let mut perfect = agent("ab:9", rules("3x3"));
        let (mut open, mut seen) = (vec![game("3x3", "")], BTreeSet::new());
        while let Some(game) = open.pop() {
            assert_ne!(game.outcome(), Some(Outcome::Win(side.other())), "{game:?}");
            let mut moves = game.legal_moves().to_vec();
            if game.to_move() == side && game.outcome().is_none() {
                let picks = (0..40).map(|seed| perfect.choose(&game, &mut Dice::new(seed)).cell());
                moves = picks.flatten().collect();
            }
            for cell in moves {
                let mut next = game.clone();
                next.play(cell).unwrap();
                if seen.insert(next.to_string()) {
                    open.push(next);
                }
            }
        }
    }
}

#[test]
fn the_naive_features_count_a_small_position_rightly() {
    let mut board = Board::new(rules("3x3"));
    game("3x3", "b2 c3 b1").moves().iter().for_each(|&cell| board.play(to_cell(cell)));
    for (name, counts) in [
        ("open", [5, 3]),
        ("line1", [3, 2]),
        ("line2", [1, 0]),
        ("cells", [6, 3]),
        ("centre", [1, 0]),
        ("threats", [1, 0]),
        ("odd_threats", [1, 0]),
        ("even_threats", [0, 0]),
        ("playable_threats", [1, 0]),
        ("stones", [2, 1]),
        ("turn", [0, 1]),
        ("first", [1, 0]),
    ] {
        assert_eq!([Side::X, Side::O].map(|side| board.feature(side, name)), counts, "{name}");
    }
}
