//! `strong`, held to the naive search, to the solver and to its budget.

use ttt_lab::{Dice, Game, Outcome, Side, Sides, Solver, Tournament};

use crate::naive::{self, Board, to_cell};
use crate::support::{Lab, agent, cell, choose, column, game, rules, spec};

/// The corners of what a board can be, and one of each family of weights.
const BOARDS: [&str; 14] = [
    "1x2:k=2:free",
    "2x1:k=2:gravity",
    "1x19:k=3:gravity",
    "5x5:k=2",
    "7x7:k=4",
    "9x9",
    "7x7:k=7",
    "6x7",
    "6x9:k=5:gravity",
    "7x8:gravity",
    "7x8:k=6:gravity",
    "9x9:gravity",
    "7x7:k=5:gravity",
    "19x19:k=19",
];

fn score(board: &str, own: &str, other: &str, games: u64) -> f64 {
    let tournament = Tournament::new(rules(board)).agents([own, other].map(spec));
    let results = tournament.games(games).openings(2).seed(1).run().unwrap();
    results.summaries()[0].score().unwrap()
}

#[test]
fn on_any_board_it_keeps_its_budget_takes_a_win_and_stops_one() {
    let dice = &mut Dice::new(1);
    for (name, nodes) in BOARDS.iter().flat_map(|name| [1, 3, 40, 300].map(|nodes| (name, nodes))) {
        let mut board = Board::new(rules(name));
        let mut player = agent(&format!("strong:nodes={nodes}"), board.rules);
        while board.outcome().is_none() && board.game().moves().len() < 60 {
            let (me, moves) = (board.to_move(), board.legal_moves());
            let choice = player.choose(&board.game(), dice);
            assert!(choice.nodes().unwrap() <= nodes, "{choice:?} {board:?}");
            let wins_of = |side| -> Vec<_> {
                moves.iter().copied().filter(|&it| board.makes_line(side, it)).collect()
            };
            let urgent = [me, me.other()].map(wins_of).into_iter().find(|wins| !wins.is_empty());
            let chosen = to_cell(choice.cell().unwrap());
            assert!(urgent.unwrap_or(moves.clone()).contains(&chosen), "{choice:?} {board:?}");
            board.play(if dice.below(2) == 0 { chosen } else { moves[dice.below(moves.len())] });
        }
    }
}

#[test]
fn within_the_solvers_reach_it_plays_and_values_as_the_naive_search_does() {
    let dice = &mut Dice::new(2);
    for name in ["3x3", "4x4:k=3", "4x5:gravity"].repeat(15) {
        let mut board = Board::new(rules(name));
        while board.empty_cells() > 7 {
            let moves = board.legal_moves();
            board.play(moves[dice.below(moves.len())]);
            if board.outcome().is_some() {
                board = Board::new(rules(name));
            }
        }
        let (game, flat) = (board.game(), &|_: &Board, _| 0.0);
        let chosen = choose("strong:nodes=20000", &game, 1).cell().unwrap();
        assert!(naive::minimax(&board, 7, flat).best.contains(&to_cell(chosen)), "{board:?}");
        let solver = Solver::with_table(board.rules, 1 << 16).unwrap();
        let valued = agent("strong:nodes=20000", board.rules).all_moves(&game, dice);
        assert_eq!(valued.len(), game.legal_moves().len());
        for choice in valued {
            let mut after = game.clone();
            after.play(choice.cell().unwrap()).unwrap();
            let result = -solver.solve(&after).unwrap().score().signum();
            assert_eq!(choice.foreseen_result(), Some(result), "{after:?}");
        }
    }
}

#[test]
fn it_sees_a_win_by_threats_far_beyond_a_plain_search() {
    let position = game("7x7", "d4 a1 c4 a7 d5 g1 e3 g7");
    let choice = choose("strong:nodes=3000", &position, 1);
    assert_eq!(choice.foreseen_result(), Some(1));
    let mut players = ["strong:nodes=3000", "ab:4"].map(|text| agent(text, position.rules()));
    let (mut played, dice) = (position.clone(), &mut Dice::new(1));
    while played.outcome().is_none() {
        let choice = players[played.moves().len() % 2].choose(&played, dice);
        played.play(choice.cell().unwrap()).unwrap();
    }
    assert_eq!(played.outcome(), Some(Outcome::Win(Side::X)));
}

#[test]
fn a_small_budget_beats_a_plain_search() {
    for board in ["11x11", "8x8:gravity", "9x9:gravity", "7x8:gravity"] {
        let score = score(board, "strong:nodes=500", "ab:nodes=500", 40);
        assert!(score >= 0.7, "{score} on {board}");
    }
}

#[test]
#[ignore = "slow"]
fn as_x_it_beats_perfect_play_at_connect_four() {
    let agents = ["strong:nodes=100000", "perfect"].map(spec);
    let tournament = Tournament::new(rules("6x7")).agents(agents).sides(Sides::Fixed);
    assert_eq!(tournament.games(10).seed(1).run().unwrap().summaries()[0].wins(), 10);
}

#[test]
fn with_nodes_a_run_has_the_same_bytes_on_any_threads() {
    let lab = Lab::new();
    for (threads, out) in [(1, "one"), (3, "three")] {
        lab.ok(&format!(
            "tournament --game 6x7 --agents strong:nodes=2000,strong:nodes=200 --games 12 \
             --openings 2 --seed 1 --log-moves --threads {threads} --out {out}"
        ));
    }
    for log in ["games.csv", "moves.csv"] {
        assert_eq!(lab.read(&format!("one/{log}")), lab.read(&format!("three/{log}")));
    }
}

#[test]
fn a_time_too_short_for_any_search_still_gives_a_move_and_the_default_is_recorded() {
    let start = Game::new(rules("19x19"));
    assert_eq!(cell(choose("strong:ms=1:nodes=1", &start, 1)).len(), 3);
    let lab = Lab::with_run("--agents strong,random --games 20 --seed 1");
    assert!(lab.read("run/manifest.toml").contains("strong:nodes=500000"));
    assert_eq!(column(&lab.csv("run/summary.csv"), "losses")[0], "0");
}

/// If this fails, the same settings now play other games. A change that means to do so needs a
/// new `ENGINE_REVISION` too.
#[test]
fn its_games_keep_their_signature() {
    let signature = |board| {
        let flags = "--agents strong:nodes=400,strong:nodes=100 --games 2 --openings 2 --seed 1";
        let lab = Lab::with_run(&format!("--game {board} {flags} --log-moves"));
        lab.csv("run/moves.csv").iter().map(|row| row["nodes"].parse().unwrap_or(0)).sum::<u64>()
    };
    assert_eq!(
        ["6x7", "9x9:gravity", "7x8:k=5:gravity", "6x6:k=4", "11x11"].map(signature),
        [11_567, 29_126, 21_107, 1313, 15_282]
    );
}
