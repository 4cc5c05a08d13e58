//! `play`, with its input from a script.

use std::fs::{self, File};

use crate::support::{Lab, Ran};

const X_WINS: &str = "a1|a2|b1|b2|c1";
const DRAW: &str = "a3|b3|c3|b2|a2|c2|b1|a1|c1";

fn play_bytes(flags: &str, input: &[u8]) -> String {
    let lab = Lab::new();
    fs::write(lab.path("input"), input).unwrap();
    let input = File::open(lab.path("input")).unwrap();
    let ran = Ran::of(lab.command(&format!("play {flags}")).stdin(input));
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "{}", ran.stdout);
    ran.stdout
}

/// `script` has `|` between its lines.
fn play(flags: &str, script: &str) -> String {
    play_bytes(flags, script.replace('|', "\n").as_bytes())
}

#[track_caller]
fn assert_in_order(shown: &str, parts: &[&str]) {
    parts.iter().fold(shown, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in:\n{shown}")).1
    });
}

#[test]
fn every_line_of_tic_tac_toe_wins_for_either_player() {
    let lines = [
        "a1 b1 c1", "a2 b2 c2", "a3 b3 c3", "a1 a2 a3", "b1 b2 b3", "c1 c2 c3", "a1 b2 c3",
        "a3 b2 c1",
    ];
    for line in lines {
        let [a, b, c] = [0, 3, 6].map(|at| &line[at..at + 2]);
        // Edges and corners in turn, so that the first three are never a line.
        let cells = ["a2", "c1", "b3", "a1", "c2", "b1"].into_iter();
        let other: Vec<&str> = cells.filter(|cell| !line.contains(cell)).collect();
        let by_x = play("", &[a, other[0], b, other[1], c].join("|"));
        let by_o = play("", &[other[0], a, other[1], b, other[2], c].join("|"));
        assert!(by_x.contains("X wins") && by_x.matches("[X]").count() == 3, "{by_x}");
        assert!(by_o.contains("O wins") && by_o.matches("[O]").count() == 3, "{by_o}");
    }
}

#[test]
fn larger_boards_are_won_in_every_direction() {
    for script in
        ["1|1|2|2|3|3|4", "1|2|1|2|1|2|1", "1|2|2|3|3|4|3|4|4|7|4", "7|6|6|5|5|4|5|4|4|1|4"]
    {
        let shown = play("--game 6x7", script);
        assert!(shown.contains("X wins") && shown.matches("[X]").count() == 4, "{shown}");
    }
    let shown = play("--game 7x7", "0 0|0 1|1 1|0 2|2 2|0 3|3 3|0 4|4 4");
    assert_in_order(&shown, &["Move 9: X to play", "X wins after 9 moves"]);
}

#[test]
fn the_board_shows_both_ways_to_name_a_cell_and_the_last_move() {
    let board = "     0  1  2\n  0  -  -  X  3\n  1  -  -  -  2\n  2 (O) -  -  1\n     a  b  c\n";
    for script in ["0 2|2 0", "0,2| 2 , 0 \r|", "\u{feff}C3|a1", "(0, 2)|2\t0"] {
        let shown = play("", script);
        assert_in_order(&shown, &["Move 1: X to play", "Move 2: O to play", board, "Move 3: X"]);
        assert!(!shown.contains('\x1b') && !shown.contains("Which"), "{shown}");
    }
}

#[test]
fn bad_input_gets_its_reason_and_never_costs_the_turn() {
    let long = "7".repeat(1 << 20);
    let free: [(&[u8], &str); 12] = [
        (b"-1", "`-1` is not a move"),
        (b"-1 0", "there is no row -1: rows run from 0 to 2"),
        (b"0 3", "there is no column 3: columns run from 0 to 2"),
        (b"99999999999999999999999 0", "there is no row 9"),
        (b"1 1", "1 1 (b2) is taken"),
        (b"b2", "b2 is taken"),
        (b"d1", "d1 is off the board"),
        (b"0 0 0", "is not a move"),
        (b"udno", "did you mean `undo`?"),
        (b"", "type ROW COLUMN"),
        (b"\xFF\xFE\0\x1b[A", "is not a move"),
        (long.as_bytes(), "is not a move"),
    ];
    let falling: [(&[u8], &str); 7] = [
        (b"1", "column 1 is full"),
        (b"-1", "there is no column -1: columns run from 1 to 7"),
        (b"0", "there is no column 0"),
        (b"8", "there is no column 8"),
        (b"two", "type a column from 1 to 7"),
        (b"2 2", "type a column from 1 to 7"),
        (b"b3", "stones fall"),
    ];
    for (flags, before, prompt, cases) in [
        ("", "b2\n", "Move 2: O to play", &free[..]),
        ("--game 6x7", "1\n1\n1\n1\n1\n1\n", "Move 7: X to play", &falling[..]),
    ] {
        for (input, reason) in cases {
            let shown = play_bytes(flags, &[before.as_bytes(), input, b"\n"].concat());
            assert_in_order(&shown, &[prompt, reason, prompt]);
            assert_eq!(shown.matches(prompt).count(), 2, "{shown}");
        }
    }
}

#[test]
fn the_scoreboard_adds_up_and_whoever_was_to_move_starts_next() {
    let shown = play("", &format!("{X_WINS}|y|{X_WINS}|maybe|Y|{DRAW}|yes|{X_WINS}|n|b2"));
    assert_in_order(
        &shown,
        &[
            "X wins",
            "Player 1 (X) 1, Player 2 (O) 0, draws 0",
            "Play again?",
            "Game 2: O starts",
            "Move 1: O to play",
            "[O][O][O]",
            "O wins",
            "Player 1 (X) 1, Player 2 (O) 1, draws 0",
            "type `y`",
            "Game 3: X starts",
            "It is a draw",
            "Player 1 (X) 1, Player 2 (O) 1, draws 1",
            "Game 4: O starts",
            "Player 1 (X) 1, Player 2 (O) 2, draws 1",
        ],
    );
    assert!(shown.ends_with("(y or n) n\n"), "{shown}");
}

#[test]
fn the_starter_starts_again_after_losing_or_after_a_draw_on_an_even_board() {
    assert_in_order(&play("", "a1|a2|b1|b2|a3|c2|y"), &["O wins", "Game 2: X starts"]);
    assert_in_order(&play("--game 1x4:k=3:free", "a1|b1|c1|d1|y"), &["a draw", "Game 2: X starts"]);
}

#[test]
fn a_computer_keeps_its_mark_and_reports_its_value_and_nodes() {
    let shown = play("--o minimax:9:ties=first", "a3|b3|a2|y");
    assert_in_order(
        &shown,
        &[
            "Move 2: O (minimax:9:ties=first) plays 1 1 (b2): value draw in 8 moves, depth 8, 59,705 nodes",
            "plays 2 0 (a1): value win in 1 move",
            "O wins",
            "Game 2: X starts",
        ],
    );
    let flags = "--define flat=0 --o heuristic:eval=flat:ties=first:name=first";
    let shown = play(flags, "a1|b1|c1|y");
    assert_in_order(
        &shown,
        &["X wins", "Move 1: O (first) plays 0 0 (a3): value 0", "(O)", "Move 2: X to"],
    );
    assert_in_order(&play("--x random", ""), &["Move 1: X (random) plays", "Move 2: O to play"]);
}

#[test]
fn two_agents_play_with_no_input_and_a_seed_repeats_them() {
    let flags = "--game 6x7 --x ab:2 --o mcts:50 --seed 3";
    assert_in_order(
        &play(flags, ""),
        &["Seed: 3", "Move 7: X (ab:2)", "Scoreboard", "Play again?"],
    );
    assert_eq!(play(flags, "y|y"), play(flags, "y|y"));
}

#[test]
fn undo_goes_back_to_the_last_turn_of_a_human() {
    assert_in_order(
        &play("", "undo|a1|b1|undo"),
        &["no move", "Took back 2 1 (b1).", "Move 2: O to"],
    );
    assert_in_order(
        &play("--o ab:9", "a1|UNDO"),
        &["Took back 2 0 (a1) and 1 1 (b2).", "Move 1: X to"],
    );
    assert_in_order(&play("--x ab:2", "undo"), &["no move of yours", "Move 2: O to play"]);
    let shown = play("", &format!("{X_WINS}|undo|a3|c2"));
    assert_in_order(&shown, &["X wins", "O wins", "Player 1 (X) 0, Player 2 (O) 1, draws 0"]);
}

#[test]
fn hint_help_restart_and_quit_work() {
    let shown = play("", &format!("{X_WINS}|y|a1|a2|b1|hint|help|restart|quit|b2"));
    assert_in_order(
        &shown,
        &["Hint: play 2 2 (c1)", "Move 4: X", "suggest a move", "Game 2: O starts"],
    );
    assert!(shown.ends_with("Move 1: O to play (row column)> quit\n"), "{shown}");
    assert!(play("--game 6x7", "1|2|1|2|1|hint").contains("Hint: play column 1 (a4)"));
    let four = play("--game gomoku --moves 'a1 h8 b1 h10 c1 h12 d1 h14'", "hint");
    assert!(four.contains("(e1)"), "{four}");
}

#[test]
fn every_game_starts_from_the_given_moves_which_are_neither_undone_nor_reviewed() {
    let shown = play("--moves 'a1 a2 b1'", "undo|review|b2|c1|review|y|c1|undo|undo|c1|restart");
    assert_in_order(
        &shown,
        &[
            "Game 1: O is to move",
            "no move of yours",
            "no move to review",
            "X wins after 5 moves",
            "Better\n  4  O     b2",
            "Game 2: O is to move",
            "Took back 2 2 (c1).",
            "no move of yours",
            "Game 2: O is to move",
            "Move 4: O to play",
        ],
    );
    let shown = play("--game 6x7 --moves 010101 --columns-from 0 --x ab:1", "");
    assert_in_order(&shown, &["Move 7: X (ab:1) plays column 1 (a4)", "X wins"]);
}

#[test]
fn a_given_board_may_be_one_that_o_began() {
    for (board, winner) in [("XX./OO./...", "X wins"), ("'XX./OO./... o'", "O wins")] {
        let shown = play(&format!("--board {board} --x ab:1 --o ab:1"), "y");
        assert_in_order(&shown, &["  0  X  X  -  3\n  1  O  O  -  2", winner, "Game 2", winner]);
    }
}

#[test]
fn a_bad_player_or_position_is_refused_before_the_game() {
    for (flags, cause) in [
        ("--o humn", "`human`"),
        ("--x ab:1..3", "is 3 agents"),
        ("--game 7x6", "7x6"),
        ("--moves a1,a1", "a1 is taken"),
        ("--board XXX/OO./...", "the game is over"),
        ("--board X../.../... --moves a1", "cannot be used with"),
    ] {
        let ran = Lab::new().run(&format!("play {flags}"));
        assert!(
            ran.status == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{ran:?}"
        );
    }
}

#[test]
fn a_command_may_be_typed_in_capitals() {
    for word in ["Q", "EXIT", "Quit"] {
        assert!(!play("", &format!("{word}|b2")).contains("(X)"), "{word}");
    }
}
