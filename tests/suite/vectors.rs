//! The shortcuts of `ab` that depend on the board: vectors of columns, whole lines, kept gains, formulas in
//! parts, and mirrored moves.
//!
//! They are held to `order=off`, which is itself held to the naive search.

use ttt_lab::{Dice, Game, Rules};

use crate::support::{Lab, agent, choose, column, game, rules};

const FEATURES: [&str; 10] = [
    "open",
    "line1",
    "line2",
    "line3",
    "cells",
    "centre",
    "stones",
    "threats",
    "odd_threats",
    "even_threats",
];

/// Lopsided, with weights of either sign up to `largest`.
fn any_sum(dice: &mut Dice, largest: usize) -> String {
    let features = &FEATURES[..if dice.below(3) == 0 { 7 } else { 10 }];
    let terms = features.iter().flat_map(|feature| ["me", "opp"].map(|side| (side, feature)));
    let terms = terms.map(|(side, feature)| {
        format!("{}*{side}.{feature}", dice.below(2 * largest + 1) as i64 - largest as i64)
    });
    terms.collect::<Vec<_>>().join(" + ")
}

#[track_caller]
fn assert_as_unordered(spec: &str, games: &[Game]) {
    let [mut tuned, mut plain] =
        ["on", "off"].map(|order| agent(&format!("{spec}:order={order}"), games[0].rules()));
    for (seed, game) in (0..).zip(games) {
        let [found, expected] = [&mut tuned, &mut plain].map(|agent| {
            let choice = agent.choose(game, &mut Dice::new(seed));
            (choice.cell(), choice.value())
        });
        assert_eq!(found, expected, "{spec} on {} {game}", game.rules());
    }
}

/// Every position of a game in which both sides see one ply of tactics, so that columns fill.
fn long_game(rules: Rules, dice: &mut Dice) -> Vec<Game> {
    let (mut game, mut player) = (Game::new(rules), agent("ab:2:eval=zero", rules));
    let mut positions = Vec::new();
    while game.outcome().is_none() {
        positions.push(game.clone());
        game.play(player.choose(&game, dice).cell().unwrap()).unwrap();
    }
    positions
}

#[test]
fn vectors_give_the_same_values_for_any_sum_on_every_board_that_they_fit() {
    let mut dice = Dice::new(1);
    let sizes = (1..=8).flat_map(|rows| (1..=8).map(move |columns| (rows, columns)));
    for rules in sizes.flat_map(|(rows, columns)| Rules::new(rows, columns, 4, true)) {
        // Gains of one digit, of two, of three or four, and of too many.
        for largest in [3, 300, 4_000_000, 50_000_000] {
            let spec = format!("ab:{}:eval=({})", 3 + dice.below(2), any_sum(&mut dice, largest));
            assert_as_unordered(&spec, &long_game(rules, &mut dice));
        }
    }
}

#[test]
fn wide_and_tall_boards_give_the_same_values_too() {
    let mut dice = Dice::new(2);
    // The last two are just too large for vectors.
    for (rows, columns) in [(2, 9), (9, 9), (15, 4), (5, 13), (4, 16), (16, 4), (4, 17)] {
        let rules = Rules::new(rows, columns, 4, true).unwrap();
        for largest in [3, 300, 20_000] {
            let spec = format!("ab:{}:eval=({})", 3 + dice.below(2), any_sum(&mut dice, largest));
            assert_as_unordered(&spec, &long_game(rules, &mut dice));
        }
    }
}

#[test]
fn whole_lines_give_the_same_values_for_any_pattern_and_for_forks() {
    let mut dice = Dice::new(5);
    for (rows, columns) in [(6, 7), (7, 7), (4, 4), (7, 2), (1, 7), (3, 6), (5, 5), (6, 8), (20, 3)]
    {
        let rules = Rules::new(rows, columns, 4, true).unwrap();
        for more in
            ["0", "9*me.forks - 7*opp.forks", "5*forks - 3*playable_threats + opp.odd_threats"]
        {
            let mut sum = format!("{more} + me.line2 - 2*centre + pattern(X_)");
            for side in ["me.", "opp.", "", ""] {
                let letters =
                    (0..2 + dice.below(4) * dice.below(3)).map(|_| b"XXX__..O?##"[dice.below(11)]);
                let letters = String::from_utf8(letters.collect()).unwrap();
                sum += &format!(" + {}*{side}pattern({letters})", dice.below(41) as i64 - 20);
            }
            let spec = format!("ab:{}:eval=({sum})", 3 + dice.below(2));
            assert_as_unordered(&spec, &long_game(rules, &mut dice));
        }
    }
}

#[test]
fn kept_gains_give_the_same_values_on_large_free_boards() {
    let mut dice = Dice::new(3);
    for (board, depth) in
        [("6x6:k=4", 3), ("6x6", 4), ("3x10:k=3:free", 3), ("9x9", 3), ("2x15:k=4:free", 5)]
    {
        let positions = long_game(rules(board), &mut dice);
        // The last has a gain too large to keep.
        for sum in
            ["standard", "nilsson", "3*opp.line2 - me.open + 7*pattern(.XX.X)", "9e7*line2 + open"]
        {
            let some: Vec<Game> =
                (0..3).map(|_| positions[dice.below(positions.len())].clone()).collect();
            assert_as_unordered(&format!("ab:{depth}:eval=({sum})"), &some);
        }
    }
}

/// A budget of nodes makes the search count every leaf from scratch.
#[test]
fn a_formula_in_parts_has_the_values_of_one_counted_from_scratch() {
    let mut dice = Dice::new(4);
    for formula in [
        "min(line2, 3)*centre",
        "tanh((0.3*line2 - 2*me.line3*3)/7) * (1 + turn) + threats*first",
        "if(me.first, open, abs(2*open - 5*(cells + 3)))",
        "-(line1*line1) / (0 - centre) + sqrt(opp.forks)",
        "open + 20*forks - 3*pattern(_XX_)",
        // More parts than a word holds.
        "line1*line2*line3 + open*cells + centre*stones*edges + me.open*opp.cells",
    ] {
        for board in ["5x6:gravity", "4x4:k=3"] {
            for game in long_game(rules(board), &mut dice) {
                let [parts, scratch] = ["", ":nodes=100000000"]
                    .map(|budget| choose(&format!("ab:3:eval=({formula}){budget}"), &game, 1));
                // Deepening stops at a proof, where the value is no number.
                if scratch.value().is_some() {
                    assert_eq!(parts.cell(), scratch.cell(), "{formula} after {game}");
                }
                assert_eq!(parts.value(), scratch.value(), "{formula} after {game}");
            }
        }
    }
}

#[test]
fn mirrored_moves_share_a_value_only_where_the_formula_allows_it() {
    for (board, moves) in [
        ("3x3", ""),
        ("3x3", "b2 a1"),
        ("4x4", ""),
        ("4x4", "a1 b2 d4 c3"),
        ("5x5:k=4", "c3 c2"),
        ("4x6:k=3:free", ""),
        ("6x7", "44"),
        ("6x7", "3454"),
        ("4x6:gravity", "3144"),
    ] {
        for eval in ["standard", "centre", "(open + 9*odd_threats)", "(min(even_threats, 1))"] {
            for depth in 1..=4 {
                assert_as_unordered(
                    &format!("ab:{depth}:eval={eval}"),
                    &vec![game(board, moves); 4],
                );
            }
        }
    }
    let values = |spec: &str| {
        let rows = Lab::new().rows(&format!("analyse --game 4x4:k=3 --all-moves --agents {spec}"));
        column(&rows, "value").join(" ")
    };
    assert_eq!(values("ab:3"), values("minimax:3"));
}
