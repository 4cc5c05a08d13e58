//! Games from other programs' files, in `review` and as positions.

use std::fs;

use serde_json::json;

use crate::support::{Lab, column};

/// X makes five along the fourth row from the top, which is row 2 of a board that is 5 high.
const PSQ: &str = "Piskvorky 6x5, 11:11, 0\r\n1,4,0\r\n1,1,15\r\n2,4,9\r\n2,1,0\r\n3,4,0\r\n\
                   3,1,0\r\n4,4,0\r\n6,5,0\r\n5,4,0\r\none.zip\r\ntwo.zip\r\n-1\r\n1,Freestyle\r\n";
const SGF: &str = "(\n;FF[4]GM[4]SZ[6:5]PB[one.zip]PW[two.zip]C[a ( and a \\]\n# and];B[ad];W[aa]\n\
                   ;B[bd];W[ba](;B[cd];W[ca];B[dd](;W[fe];B[ed];W[])(;W[ed]))(;B[ff]))";
const MOVES: &str = "a2 a5 b2 b5 c2 c5 d2 f1 e2";

/// A game on 4 rows and 5 columns, after which the second agent's action is refused.
fn episode(columns: &[usize]) -> String {
    let step = |board: &[usize], status: &str| json!([{ "action": 0, "observation": { "board": board } }, { "action": 9, "status": status }]);
    let mut board = [0; 20];
    let mut steps = vec![step(&board, "INACTIVE")];
    for (ply, column) in columns.iter().enumerate() {
        let at = (0..4).map(|row| 5 * row + column).rfind(|&at| board[at] == 0).unwrap();
        board[at] = 1 + ply % 2;
        steps.push(step(&board, "ACTIVE"));
    }
    steps.push(step(&board, "Invalid column: 9"));
    let configuration = json!({ "rows": 4, "columns": 5, "inarow": 4 });
    let info = json!({ "TeamNames": ["ours", "theirs"] });
    let all =
        json!({ "name": "connectx", "configuration": configuration, "info": info, "steps": steps });
    format!("{all:#}")
}

fn lab_with(text: &str) -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("game.txt"), text).unwrap();
    lab
}

#[test]
fn a_psq_and_an_sgf_file_give_the_same_game_whatever_they_are_called() {
    for (text, players) in [(PSQ, ["", ""]), (SGF, ["one.zip", "two.zip"])] {
        let lab = lab_with(text);
        let rows = lab.rows("review game.txt --judge ab:1 --solve-from 30");
        assert_eq!(column(&rows, "move").join(" "), MOVES);
        assert_eq!(column(&rows, "agent")[..2], players);
        let rows = lab.rows("analyse --agents random --game 5x6:k=5:free --positions game.txt");
        assert_eq!(column(&rows, "position"), [MOVES]);
        let said = lab.refused("analyse --agents random --positions game.txt");
        assert!(said.contains("`--game 5x6:k=5:free`"), "{said}");
    }
}

#[test]
fn an_episode_gives_its_rules_its_teams_and_its_forfeit() {
    let lab = lab_with(&episode(&[2, 2, 0]));
    let rows = lab.rows("review game.txt");
    assert_eq!(column(&rows, "move"), ["c1", "c2", "a1"]);
    assert_eq!(column(&rows, "agent"), ["ours", "theirs", "ours"]);
    assert!(lab.ok("review game.txt").stdout.contains("O forfeited it"));
    let lab = lab_with(&(episode(&[2, 2, 0]) + "\n" + &episode(&[4])));
    let rows = lab.rows("analyse --agents random --game 4x5:gravity --positions game.txt");
    assert_eq!(column(&rows, "position"), ["c1 c2 a1", "e1"]);
    assert_eq!(column(&lab.rows("review game.txt --number 2"), "move"), ["e1"]);
}

#[test]
fn a_collection_has_several_games_and_stones_that_are_set_up_are_an_opening() {
    let lab = lab_with("(;GM[4]SZ[3];B[bb])\n(;GM[4]SZ[3]AB[aa:ba]AW[cc];W[ca])");
    let rows = lab.rows("review game.txt");
    assert_eq!(column(&rows, "move"), ["b2", "a3", "c1", "b3", "c3"]);
    assert_eq!(column(&rows, "opening"), ["0", "1", "1", "1", "0"]);
    assert_eq!(column(&rows, "game"), ["1", "2", "2", "2", "2"]);
}

#[test]
fn a_game_under_the_standard_rule_goes_on_after_six_in_a_row() {
    let cells = [(1, 1), (1, 7), (2, 1), (3, 7), (3, 1), (5, 7), (5, 1), (7, 7), (6, 1), (1, 5)];
    let (mut psq, mut sgf) = ("Piskvorky 7x7, 1:1, 0\n".to_owned(), "(;GM[4]RU[1]SZ[7]".to_owned());
    for (ply, (x, y)) in cells.into_iter().chain([(4_u8, 1_u8), (3, 5)]).enumerate() {
        psq += &format!("{x},{y},0\n");
        sgf += &format!(";{}[{}{}]", ["B", "W"][ply % 2], (96 + x) as char, (96 + y) as char);
    }
    let review = "review game.txt --judge ab:1 --solve-from 49";
    for text in [format!("{psq}a.zip\nb.zip\n-1\n0,Standard2\n"), sgf + ")"] {
        assert_eq!(lab_with(&text).rows(review).len(), 12);
    }
    assert!(lab_with(&(psq + "-1\n0,Freestyle\n")).refused(review).contains(":exact"));
}

#[test]
fn gomoku_that_calls_itself_go_is_read() {
    let moves = |text: &str, flags: &str| {
        let rows =
            lab_with(text).rows(&format!("review game.txt --judge ab:1 --solve-from 30 {flags}"));
        column(&rows, "move").join(" ")
    };
    assert_eq!(moves(&SGF.replace("GM[4]", "GM[1]"), ""), MOVES);
    assert_eq!(moves("(;GM[1]SZ[15];B[hh];W[aa])", ""), "h8 a15");
    assert_eq!(moves("(;GM[1]SZ[9];B[aa])", "--game 9x9:k=5"), "a9");
}

#[test]
fn a_game_may_end_with_a_resignation_or_an_old_pass() {
    for (end, size, moves) in [("resign", 15, "a15"), ("tt", 19, "a19"), ("tt", 20, "a20 t1")] {
        let lab = lab_with(&format!("(;GM[4]SZ[{size}];B[aa];W[{end}])"));
        let rows = lab.rows("review game.txt --judge ab:1 --solve-from 400");
        assert_eq!(column(&rows, "move").join(" "), moves);
    }
}

#[test]
fn a_title_that_names_the_game_in_czech_is_no_header() {
    let lab = lab_with("Piskvorky 3x3 openings\nb2 a1\n");
    assert_eq!(column(&lab.rows("solve --positions game.txt"), "position"), ["b2 a1"]);
}

#[test]
fn a_damaged_or_foreign_game_is_refused_with_its_place() {
    for (text, words) in [
        (PSQ.replace("2,4,9", "2,four,9"), "line 4: `2,four,9` is not a move"),
        (PSQ.replace("2,4,9", "0,4,9"), "line 4: move 3 is off"),
        (PSQ.replace("2,4,9", "1,4,9"), "line 4: move 3"),
        (PSQ.replace("one.zip", "6,1,0"), "line 11: move 10 comes after the end"),
        (SGF.replace("GM[4]", "GM[3]"), "line 2: `GM[3]` is another game"),
        ("(;GM[1]SZ[15];B[aa];W[bb];B[];W[])".to_owned(), "ends with a pass"),
        ("(;GM[1]SZ[15];B[aa];W[ab];B[cc];W[ba];B[dd];W[aa])".to_owned(), "a capture"),
        ("(;GM[1]SZ[9];B[aa];W[bb])".to_owned(), "`--game 9x9:k=5:free`"),
        (SGF.replace(";W[ba]", ""), "line 4: `B[cd]` stands where"),
        (SGF[..SGF.len() - 1].to_owned(), "line 1: this game has no closing"),
        (episode(&[0]).replace("connectx", "halite"), "an episode of `halite`"),
        ("8,8,0\n9,9,0\n".to_owned(), "not a .psq file"),
    ] {
        let said = lab_with(&text).refused("review game.txt");
        assert!(said.contains(words), "{said}");
    }
}
