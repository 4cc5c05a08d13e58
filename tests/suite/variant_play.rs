//! Agents and commands under other rules: they aim at the variant's goal, and name its winner.

use std::collections::BTreeSet;
use std::fs;

use ttt_lab::{Dice, Outcome, Side};

use crate::naive::{self, Value, to_cell};
use crate::outside::PythonLab;
use crate::positions::{for_variant_games, unfinished};
use crate::support::{Lab, agent, cell, choose, column, game, program, rules};

const CONNECT_FOUR_VARIANTS: [&str; 6] =
    ["6x7:misere", "6x7:exact", "6x7:wrap", "6x7:k=4:free:torus", "6x7:blocked=d1+c3", "6x7:count"];

fn assert_beats_the_baselines(spec: &str) {
    let lab = Lab::new();
    for board in CONNECT_FOUR_VARIANTS {
        for opponent in ["random", "winblock"] {
            let flags = "--sprt 0,200 --games 200 --seed 1 --threads 1";
            let said =
                lab.ok(&format!("tournament --game {board} --agents {spec},{opponent} {flags}"));
            assert!(said.stdout.contains(&format!("{spec} is stronger")), "{}", said.stdout);
        }
    }
}

#[test]
fn alpha_beta_beats_the_baselines_on_each_variant_of_connect_four() {
    assert_beats_the_baselines("ab:4");
}

#[test]
#[ignore = "slow"]
fn strong_beats_the_baselines_on_each_variant_of_connect_four() {
    assert_beats_the_baselines("strong:nodes=20000");
}

#[test]
fn winblock_aims_at_the_variants_goal() {
    for (board, moves, expected) in [
        ("3x3:misere", "a1 a2 b1 b2", "a3 b3 c2 c3"),
        ("3x3:torus", "a2 a1 b3 b1", "c1"),
        ("6x7:wrap", "1 1 7 7 6", "b1 e1"),
        ("1x9:k=3:free:exact", "a1 i1 b1 h1 d1", "g1"),
        ("3x3:count", "a1 a2 b1 b2 c1", "c2"),
    ] {
        let position = game(board, moves);
        let best = agent("winblock", position.rules()).best_moves(&position, &mut Dice::new(1));
        let best: BTreeSet<String> = best.into_iter().map(cell).collect();
        assert_eq!(Vec::from_iter(best).join(" "), expected, "{board}");
    }
}

#[test]
fn strong_knows_that_an_overline_wins_nothing() {
    // X can make six at f8, and O threatens five at e1.
    let moves = "c8 a1 d8 b1 e8 c1 g8 d1 h8 o15";
    assert_eq!(cell(choose("strong:nodes=500", &game("gomoku", moves), 1)), "f8");
    assert_eq!(cell(choose("strong:nodes=500", &game("gomoku:exact", moves), 1)), "e1");
}

#[test]
fn strong_sees_a_double_three_in_the_far_corner_of_20x20() {
    let position = game("20x20", "p18 a1 q18 a5 r17 e1 r16 a10");
    let choice = choose("strong:nodes=3000", &position, 1);
    assert_eq!((cell(choice), choice.foreseen_result()), ("r18".into(), Some(1)));
}

#[test]
fn strong_plays_small_variants_perfectly() {
    for board in ["3x3:misere", "3x3:torus", "3x4:k=3:gravity:count", "3x4:k=3:gravity:blocked=b1"]
    {
        let rows =
            Lab::new().rows(&format!("grade --game {board} --agents strong --sample 40 --seed 1"));
        assert_eq!(rows[0].number("keep_rate"), 1.0, "{board}");
    }
}

/// Steele and Larremore, "Misère Connect Four is Solved" (2024): the second player wins. It does so
/// by answering in the same column.
#[test]
fn following_each_move_wins_misere_connect_four() {
    for (spec, seed) in [("ab:6", 1), ("winblock", 2), ("winblock", 3), ("strong:nodes=2000", 4)] {
        let (mut position, mut dice) = (game("6x7:misere", ""), Dice::new(seed));
        let mut first = agent(spec, position.rules());
        while position.outcome().is_none() {
            let cell = match position.moves().last().filter(|_| position.to_move() == Side::O) {
                Some(last) => position.move_of_action(last.column()),
                None => first.choose(&position, &mut dice).cell(),
            };
            position.play(cell.unwrap()).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(Side::O)), "{position:?}");
    }
}

#[test]
fn run_folders_keep_the_right_winners_through_merge_and_report() {
    for board in ["3x3:misere", "4x4:k=3:gravity:count:blocked=b2", "20x2:k=3:free:wrap:exact"] {
        let flags = format!("--game {board} --agents ab:2,random --games 20 --seed 1 --log-moves");
        let lab = Lab::with_run(&flags);
        for row in lab.csv("run/games.csv") {
            let result = match game(board, &row["moves"]).outcome().unwrap() {
                Outcome::Win(side) => side.to_string().to_lowercase(),
                Outcome::Draw => "draw".to_owned(),
            };
            assert_eq!((&row["result"], rules(&row["rules"])), (&*result, rules(board)));
        }
        let summary = &lab.csv("run/summary.csv")[0];
        assert!(summary.count("wins") > 2 * summary.count("losses"), "{summary:?}");
        for shard in [1, 2] {
            lab.ok(&format!("tournament {flags} --shard {shard}/2 --out part{shard}"));
        }
        lab.ok("merge part1 part2 --out merged");
        lab.assert_same_files("run", "merged");
        lab.ok("report merged");
        assert!(lab.read("merged/report.html").contains(&rules(board).to_string()));
    }
}

#[test]
fn a_table_learns_misere_tic_tac_toe() {
    let lab = Lab::new();
    lab.ok("train --game 3x3:misere --method q --games 6000 --seed 1 --out m.model");
    let rows = lab.rows("analyse --game 3x3:misere --agents heuristic:eval=(model:m.model)");
    assert_eq!(column(&rows, "move"), ["b2"]);
}

#[test]
fn a_network_learns_round_the_edge_and_among_blocked_cells() {
    let (lab, board) = (Lab::new(), "4x5:k=3:gravity:misere:wrap:blocked=b1+d3");
    lab.ok(&format!("train --game {board} --games 1500 --seed 1 --out m.model"));
    let agents = "heuristic:eval=(model:m.model),winblock";
    let rows =
        lab.rows(&format!("tournament --game {board} --agents {agents} --games 200 --seed 1"));
    assert!(rows[0].number("score") > 0.65, "{:?}", rows[0]);
}

/// Small boards that between them have every word.
const SMALL_VARIANTS: [&str; 4] = [
    "3x3:misere",
    "3x3:torus:count:blocked=b2",
    "2x4:k=2:free:exact:wrap",
    "3x4:k=3:gravity:misere:blocked=a1+c2",
];

#[test]
fn every_searching_agent_keeps_the_result_near_the_end() {
    let specs = [
        "mcts:400",
        "mcts:400:solve=proofs:playout=winblock:rave=50",
        "strong:nodes=3000",
        "puct:300:eval=standard:solve=on",
    ];
    for_variant_games(1, |board, dice| {
        let mut board = unfinished(board, dice);
        if board.empty_cells() > 4 {
            return;
        }
        while board.empty_cells() < 4 && !board.moves.is_empty() {
            board.undo();
        }
        let result = |value: &Value| match value {
            Value::Win(_) => 1,
            Value::Number(_) => 0,
            Value::Loss(_) => -1,
        };
        let values = naive::every_move(&board, 4, &|_, _| 0.0);
        let best = values.iter().map(|(_, value)| result(value)).max();
        for spec in specs {
            let choice = choose(spec, &board.game(), 1);
            let played = values.iter().find(|(cell, _)| *cell == to_cell(choice.cell().unwrap()));
            assert_eq!(played.map(|(_, value)| result(value)), best, "{spec} {board:?}");
            assert!(
                choice.foreseen_result().is_none_or(|seen| Some(seen) == best),
                "{spec} {board:?}"
            );
        }
    });
}

#[test]
fn every_agent_beats_random_and_none_beats_perfect_where_that_has_a_draw() {
    let agents = "flat:10,expectimax:3,puct:30:eval=standard,mcts:60,mcts:60:eval=standard,perfect";
    let lab = Lab::new();
    for board in ["3x3:misere", "3x4:k=3:gravity:count:wrap"] {
        let line = format!("tournament --game {board} --agents {agents} --against random");
        for row in lab.rows(&format!("{line} --games 20 --seed 1")) {
            assert!(&row["agent"] == "random" || row.number("score") > 0.6, "{board} {row:?}");
        }
    }
    let rows = lab.rows("audit --game 3x3:misere --agent perfect");
    assert_eq!(column(&rows, "verdict"), ["unbeatable"; 2]);
}

#[test]
fn the_commands_that_judge_find_no_fault_in_perfect_play() {
    for board in SMALL_VARIANTS {
        let lab =
            Lab::with_run(&format!("--game {board} --agents perfect,random --games 6 --seed 1"));
        let flags = format!("--game {board} --sample 20 --seed 1");
        let graded = lab.rows(&format!("grade --agents perfect,ab:12 {flags}"));
        assert_eq!(column(&graded, "best_rate"), ["1"; 2], "{board}");
        let agreed = lab.rows(&format!("agree --agents perfect --reference ab:12 {flags}"));
        assert_eq!(&agreed[0]["move_rate"], "1", "{board}");
        let mut moves = lab.rows("review run");
        moves.retain(|row| &row["agent"] == "perfect");
        assert_eq!(column(&moves, "verdict"), vec!["best"; moves.len().max(1)], "{board}");
        assert!(!lab.ok("review run --number 1").stdout.contains("forfeit"), "{board}");
        assert_eq!(lab.rows(&format!("dataset {flags}")).len(), 20, "{board}");
    }
}

#[test]
fn a_finished_game_is_shown_as_won_by_its_winner() {
    let lab = Lab::new();
    let lost = "--game 3x3:misere --moves 'a1 a2 b1 b2 c1'";
    for command in ["solve", "analyse --agents ab:2"] {
        assert!(lab.ok(&format!("{command} {lost}")).stdout.contains("O has won, X has lost"));
        assert_eq!(&lab.rows(&format!("{command} {lost}"))[0]["outcome"], "win");
    }
    let rows = lab.rows("selfplay --game 3x3:k=2:misere --agent mcts:20 --games 1 --seed 1");
    assert_eq!(&rows.last().unwrap()["result"], "-1");
    lab.ok("tournament --game 3x3:torus:count --agents ab:9,random --games 1 --seed 1 --out run");
    assert!(lab.ok("replay run").stdout.contains("of 3 against"));
}

#[test]
fn a_file_of_boards_may_draw_its_blocked_cells() {
    let lab = Lab::new();
    fs::write(lab.path("boards.txt"), "*X./.O./X..\n.X./.O./X..\n").unwrap();
    let rows = lab.rows("solve --game 3x3:blocked=a3 --positions boards.txt");
    assert_eq!(column(&rows, "position"), ["*X./.O./X.."; 2]);
    for text in [
        "*X./.O./X..\t2*3",
        "* X . / . O . / X . .\t2*3",
        "*,1,0,0,2,0,1,0,0,2*3",
        "[[3., 1., 0.], [0., -1., 0.], [1., 0., 0.]] 2*3",
        "a3,b3,c3,a2,b2,c2,a1,b1,c1,label\n3,1,0,0,2,0,1,0,0,2*3",
    ] {
        fs::write(lab.path("boards.txt"), text).unwrap();
        let rows = lab.rows("solve --game 3x3:blocked=a3 --positions boards.txt");
        assert_eq!((&rows[0]["position"], &rows[0]["label"]), ("*X./.O./X..", "2*3"), "{text}");
    }
}

#[test]
fn a_board_may_not_draw_other_blocked_cells_than_its_game_has() {
    let lab = Lab::new();
    fs::write(lab.path("boards.txt"), "*X./.O./X..").unwrap();
    for game in ["3x3", "3x3:blocked=c1"] {
        for board in ["--board '*X./.O./X..'", "--positions boards.txt"] {
            let error = lab.refused(&format!("solve --game {game} {board}"));
            assert!(error.contains("a3 is drawn as blocked"), "{error}");
        }
    }
    fs::write(lab.path("bullets.txt"), "* .X./.O./X..").unwrap();
    assert_eq!(column(&lab.rows("solve --positions bullets.txt"), "position"), [".X./.O./X.."]);
}

#[test]
fn the_game_that_an_error_suggests_keeps_the_typed_rules() {
    let lab = Lab::new();
    for (typed, suggested) in [
        ("5x6:k=3:misere", "`5x6:k=3:gravity:misere` or `5x6:k=3:free:misere`"),
        ("3x3:gravity:blocked=b1", "`3x3:k=3:gravity:blocked=b1`"),
        ("6x7:misere:torus", "`6x7:k=4:free:misere:torus`"),
    ] {
        let error = lab.refused(&format!("perft --depth 1 --game {typed}"));
        assert!(error.contains(suggested), "{error}");
    }
}

#[test]
fn a_study_solves_each_board_of_a_sweep() {
    let lab = Lab::new();
    let study = "[[study]]\nkind = 'solve'\ngame = '3x3:{rule}'\n\
                 sweep = { rule = ['plain', 'torus', 'torus:misere'] }";
    fs::write(lab.path("rules.toml"), study).unwrap();
    lab.ok("run rules.toml --out run");
    assert_eq!(column(&lab.csv("run/solve.csv"), "result"), ["0", "1", "1"]);
    fs::write(lab.path("rules.toml"), "[[study]]\nkind = 'solve'\ngame = '6x7:misere'").unwrap();
    assert!(lab.refused("run rules.toml --out large").contains("nodes = "));
}

#[test]
fn an_engine_plays_the_rules_that_its_host_states() {
    let lab = Lab::new();
    let engine = |kind: &str| {
        format!(
            "'{kind}:name=it:ms=9000:cmd=(\"{}\" engine --protocol {kind} --agent ab:2:ties=first)'",
            program()
        )
    };
    for (kind, board) in [("ugi", "4x4:k=3:gravity:misere:blocked=b1"), ("gomocup", "20x20:exact")]
    {
        let games = |agent: &str| {
            let flags = format!("--game {board} --games 2 --seed 1 --threads 1 --out run --force");
            lab.ok(&format!("tournament --against random --agents {agent} {flags}"));
            column(&lab.csv("run/games.csv"), "moves").join(",")
        };
        assert_eq!(games(&engine(kind)), games("ab:2:ties=first"), "{board}");
    }
    let line =
        format!("tournament --game gomoku:misere --against random --agents {}", engine("gomocup"));
    assert!(lab.refused(&line).contains("cannot state the rules"));
}

#[test]
#[ignore = "needs Python"]
fn a_python_agent_is_told_the_rules() {
    let python = PythonLab::new(
        "def agent(observation, configuration):
    c = configuration
    assert c.rules == '3x4:k=3:free:misere:wrap:blocked=a3+b1' and list(c.blocked) == [0, 9]
    assert (c.misere, c.wrap, c.torus, c.exact, c.count) == (True, True, False, False, False)
    assert observation.board[0] == observation.board[9] == 3
    return observation.board.index(0)
",
    );
    let board = "3x4:k=3:free:wrap:misere:blocked=b1+a3";
    python.ok(&format!(
        "tournament --game {board} --agents python:agent.py,random --games 4 --out run"
    ));
    assert_eq!(&python.lab.csv("run/summary.csv")[0]["forfeits"], "0");
}

#[test]
fn depth_beyond_a_win_that_is_found_first_costs_no_nodes() {
    let line = "analyse --game gomoku:exact --moves 'h8 a1 i8 a3 j8 a5' --agents ab:3,ab:30";
    let rows = Lab::new().rows(line);
    assert_eq!(column(&rows, "plies"), ["3", "3"]);
    assert_eq!(&rows[0]["nodes"], &rows[1]["nodes"]);
}
