//! Positions as people keep them: with a side to move, ids, numbers, JSON and pictures.

use std::fs;

use ttt_lab::{Context, Job, Outcome, Position, Positions, Side, Solve, Tournament};

use crate::position_files::{analyse, assert_reads};
use crate::support::{Lab, column, rules, spec};

const D1: &str = "......./......./......./......./......./...X...";

/// The cells of 6x7 from the top left, with these at the start of the bottom row.
fn cells(bottom: &str, gap: &str) -> String {
    let bottom = bottom.split(' ').chain(["0"; 7]).take(7);
    ["0"; 35].into_iter().chain(bottom).collect::<Vec<_>>().join(gap)
}

#[test]
fn a_stated_side_to_move_is_read_in_every_form() {
    for file in [
        "board,turn\nXX./OO./...,o",
        "To Move;Board\nO;XX./OO./...",
        "board,player\nXX./OO./...,2",
        "board,mark\nXX./OO./...,-1",
        "board,side_to_move\nXX./OO./...,O",
        "position\nXX./OO./... o",
        "moves,to_move\na2 a3 b2 b3,o",
        "XX./OO./... o",
        "XX./OO./...,O",
        "O to move\nXX./OO./...",
        "X X .\nO O .\n. . .\nO to move.",
        "[[1,1,0],[2,2,0],[0,0,0]] o",
        "1 1 0 -1 -1 0 0 0 0 o",
        "c0,c1,c2,c3,c4,c5,c6,c7,c8,turn\n1,1,0,2,2,0,0,0,0,2",
        r#"{"board": [1, 1, 0, 2, 2, 0, 0, 0, 0], "mark": 2}"#,
    ] {
        assert_reads("3x3", file, "XX./OO./... o=");
    }
    assert_reads("3x3", "board,turn\nX../.../...,o\nO../.../...,1", "X../.../...=|O../.../... x=");
    assert_reads("3x3", "XX./OO./... x 3\nXX./OO./... O wins", "XX./OO./...=3|XX./OO./...=O wins");
}

#[test]
fn where_o_began_every_answer_is_true_to_the_board_as_given() {
    let (lab, board) = (Lab::new(), "--board 'XX./OO./... o'");
    let rows = lab.rows(&format!("analyse --agents ab:9 {board}"));
    assert_eq!([&rows[0]["move"], &rows[0]["outcome"], &rows[0]["plies"]], ["c2", "win", "1"]);
    let table = lab.ok(&format!("solve {board}")).stdout;
    assert!(table.contains("3  X X -\n2  O O -") && table.contains("O to move"), "{table}");
    let solve = Solve::new(rules("3x3")).positions(Positions::board("XX./OO./... o"));
    assert_eq!(solve.rows(&Context::new()).unwrap()[0].outcome(), Some(Outcome::Win(Side::O)));

    // X has three open lines and O has two, since the centre lies on four and a corner on three.
    for board in ["O../.X./...", "O../.X./... o"] {
        assert_eq!(&lab.rows(&format!("eval --eval nilsson --board '{board}'"))[0]["value"], "1");
    }
    let working = |board| lab.ok(&format!("eval --eval nilsson --board '{board}'")).stdout;
    assert_eq!(working("O../.X./... o"), working("O../.X./..."));
}

#[test]
fn an_id_before_a_position_is_its_label() {
    assert_reads(
        "6x7",
        format!("1,{D1}\n2 {D1}\ngame 3;{D1};win"),
        &format!("{D1}=1|{D1}=2|{D1}=game 3 win"),
    );
    assert_reads("6x7", "1,d1 d2\n2,d1", "d1 d2=1|d1=2");
    assert_reads("6x7", "g_1,4453\ng_2,44", "d1 d2 e1 c1=g_1|d1 d2=g_2");
    assert_reads("3x3", "7 b2 a1\nop1,X../.../...", "b2 a1=7|X../.../...=op1");
    assert_reads("3x3", "b2 .../.X./...", "b2=.../.X./...");
}

#[test]
fn a_winner_and_a_title_in_brackets_are_no_side_and_no_list() {
    assert_reads("3x3", "[Endgames]\nXXX/OO./... x", "XXX/OO./...=x");
}

#[test]
fn several_labels_stay_together() {
    let expected = "d1 d2 e1 e2 f1 f2=18 1 7|d1 d2=3 1 7|d1=3 1 7";
    assert_reads("6x7", "445566 18 1 7\n44 3 1 7\n4 3 1 7", expected);
}

#[test]
fn cells_may_be_numbers() {
    let names: Vec<_> = (1..=42).map(|number| format!("pos_{number:02}")).collect();
    let board = "......./......./......./......./......./XOX....";
    for bottom in ["1 -1 1", "1 2 1", "1.0 -1.0 1.0", "1.00e+00 -1.00e+00 1.00e+00"] {
        let row = cells(bottom, ",");
        assert_reads("6x7", format!("{},winner\n{row},1", names.join(",")), &format!("{board}=1"));
        assert_reads("6x7", format!("{row},1\n{row},0"), &format!("{board}=1|{board}=0"));
        assert_reads("6x7", format!("17,{row}"), &format!("{board}=17"));
    }
    assert_reads("6x7", cells("0 0 0 1", ""), &format!("{D1}="));
    assert_reads("2x3:k=3:gravity", "a1,a2,b1,b2,c1,c2\n1,2,0,0,1,0", "O../X.X=");
    assert_reads("3x3", "V1,V2,V3,V4,V5,V6,V7,V8,V9,V10\n1,0,0,0,0,0,0,0,0,a", "X../.../...=a");
}

#[test]
fn json_is_read_by_the_names_of_its_fields() {
    let object = format!(r#"{{"board": [{}], "score": 3}}"#, cells("0 0 0 1", ", "));
    for file in [
        format!("{object}\n{{\"moves\": \"44\", \"label\": \"a}}\"}}\n"),
        format!("[{object}, {{\"moves\": [4, 4], \"label\": \"a}}\"}}]"),
        format!("[\n  {object},\n  {{\n    \"moves\": 44,\n    \"name\": \"a}}\"\n  }}\n]"),
    ] {
        assert_reads("6x7", file, &format!("{D1}=3|d1 d2=a}}"));
    }
    assert_reads("6x7", "[\n \"44\",\n \"45\"\n]", "d1 d2=|d1 e1=");
    assert_reads("6x7", r#"{"moves": "4", "score": NaN}"#, "d1=");
    assert_reads("6x7", "[4, 4]\n[\"d1\", \"e1\"]", "d1 d2=|d1 e1=");
}

#[test]
fn a_pasted_board_is_read_alone_and_in_a_file() {
    let lab = Lab::new();
    let printed = lab.ok("solve --board X.O/.X./..O").stdout;
    for board in [
        "[['X',' ','O'],[' ','X',' '],[' ',' ','O']]",
        "['X', '', 'O']\n['', 'X', '']\n['', '', 'O']",
        r#"["X", null, "O", null, "X", null, null, null, "O"]"#,
        "['X O', ' X ', '  O']",
        "[[ 1  0 -1]\n [ 0  1  0]\n [ 0  0 -1]]",
        "[[1. 0. 2.]\n [0. 1. 0.]\n [0. 0. 2.]]",
        "array([[1, 0, 2],\n       [0, 1, 0],\n       [0, 0, 2]], dtype=int8)",
        " X |   | O\n---+---+---\n   | X |\n---+---+---\n   |   | O",
        "X | 2 | O\n---------\n4 | X | 6\n---------\n7 | 8 | O",
        "+---+---+---+\n| X |   | O |\n|   | X |   |\n|   |   | O |\n+---+---+---+",
        "  1 2 3\n1 |X . O|\n2 |. X .|\n3 |. . O|",
        "     0  1  2\n  0  X  -  O  3\n  1  -  X  -  2\n  2  -  - (O) 1\n     a  b  c",
        "X.O\n.X.\n..O",
        "1 0 2\n0 1 0\n0 0 2",
        "102/010/002",
        "X.O|.X.|..O",
        printed.split("\n\n").nth(1).unwrap(),
    ] {
        let read = Position::from_board(rules("3x3"), board).unwrap();
        assert_eq!(read.text(), "X.O/.X./..O", "{board}");
        assert_reads("3x3", format!("{board}\n\n{board}\nb2"), "X.O/.X./..O=|X.O/.X./..O=|b2=");
    }
    let grid = D1.replace('/', "\n").replace('.', ". ").replace('X', "X ");
    assert_reads(
        "6x7",
        format!("1 2 3 4 5 6 7\n{grid}\n{grid}\na b c d e f g"),
        &format!("{D1}=|{D1}="),
    );
    assert_reads("6x7", "1 2 3 4 5 6 7\n1212121", "a1 b1 c1 d1 e1 f1 g1=|a1 b1 a2 b2 a3 b3 a4=");
}

#[test]
fn columns_from_0_and_offsets_are_read_by_the_flag_that_the_refusal_names() {
    let lab = Lab::new();
    for (board, moves, flag, cells) in [
        ("6x7", "3340", "--columns-from 0", "d1 d2 e1 a1"),
        ("6x7", "3 3 4 0", "--columns-from 0", "d1 d2 e1 a1"),
        ("gomoku", "0,0, 1,1, -1,0", "--offsets", "h8 i9 g8"),
        ("gomoku", "-1,2", "--offsets", "g10"),
    ] {
        fs::write(lab.path("p.txt"), moves).unwrap();
        for given in [&format!("--moves '{moves}'"), "--positions p.txt"] {
            let line = format!("eval --game {board} {given}");
            assert!(lab.refused(&line).contains(flag), "{line}");
            assert_eq!(&lab.rows(&format!("{line} {flag}"))[0]["position"], cells);
        }
        let line =
            format!("tournament --game {board} --agents random,random --games 2 --openings p.txt");
        assert!(lab.refused(&line).contains(flag), "{line}");
        lab.ok(&format!("{line} {flag} --out run --force"));
        assert!(lab.csv("run/games.csv")[0]["moves"].starts_with(cells));
    }
}

#[test]
fn an_experiment_and_a_program_can_count_columns_from_0() {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), "3340").unwrap();
    let study = "[[study]]\nkind = 'tournament'\ngame = '6x7'\nagents = 'random,random'\ngames = 2";
    fs::write(lab.path("e.toml"), format!("{study}\nopenings = 'p.txt'\ncolumns_from = 0"))
        .unwrap();
    lab.ok("run e.toml --out run");
    let tournament = Tournament::new(rules("6x7")).agents([spec("random"), spec("random")]);
    let tournament = tournament.games(2).openings_from(lab.path("p.txt")).columns_from(0);
    tournament.out(lab.path("own")).run().unwrap();
    assert!(lab.csv("own/games.csv")[0]["moves"].starts_with("d1 d2 e1 a1"));
}

#[test]
fn our_own_rows_ask_the_same_questions_with_the_same_labels() {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), "b2 a1 mine\nXX./OO./... o 7\n.../.../... o\n.../.../...")
        .unwrap();
    let direct = lab.rows("eval --positions p.txt");
    assert_eq!(column(&direct, "label"), ["mine", "7", "", ""]);
    for format in ["csv", "json"] {
        let solved = lab.ok(&format!("solve --positions p.txt --format {format}")).stdout;
        fs::write(lab.path("solved"), solved).unwrap();
        assert_eq!(lab.rows("eval --positions solved"), direct);
    }
}

#[test]
fn grading_only_finished_games_counts_them() {
    let lab = Lab::with_run("--agents random,random --games 4");
    let said = lab.ok("grade --agents random --positions run/games.csv").stdout;
    assert!(said.contains("Skipped 4 finished positions") && said.contains("nothing to grade"));
    assert!(lab.refused("eval --game 4x4 --positions run/games.csv").contains("--game 3x3"));
}

#[test]
fn a_default_that_does_not_fit_is_not_blamed_on_the_user() {
    let grade = |board| format!("grade --game {board} --agents random --sample 1 --seed 1");
    let said = Lab::new().ok(&grade("19x19:gravity")).stderr;
    assert!(said.contains("estimate") && !said.contains("plies"), "{said}");
    let said = Lab::new().refused(&grade("1x19:free"));
    assert!(said.contains("`1x19:k=3:free`") && !said.contains("k=1"), "{said}");
}

#[test]
fn what_cannot_be_true_or_could_mean_two_things_is_refused() {
    for (file, mentions) in [
        ("board,turn\nX../.../...,x", "line 2: board `X../.../...`: X is said to move"),
        ("X../.../... x", "X is said to move"),
        ("O../.../... o", "X has 0 and O has 1"),
        ("board,turn\nOOO/XX./X..,o", "O has a line, but X moved last"),
        ("moves,turn\nb2,x", "X is said to move"),
        ("board,turn\nX../.../...,0", "rename the column"),
        ("board,turn,mark\nXO./.../...,x,2", "different sides"),
        ("board,turn\nXO./.../... o,x", "X is said to move"),
        ("a,b,c,d,e,f,g,h,i,turn\n1,2,0,0,0,0,0,0,0,2", "`turn`"),
        ("position,1,2,3,4,5,6,7,8,9\nb2,1,0,0,0,0,0,0,0,0", "different positions"),
        ("0,0,0,0,1,0,0,0,0,0", "could be an id"),
        ("1,2,-1,1,0,0,0,0,0", "`-1` is not a cell"),
        (&cells("1", ","), "--game 6x7"),
        ("X.O\n.X.\nb2", "2 rows"),
        ("[[1, 0, 0],\n[0, 0, 0]", "never closed"),
        ("{\"moves\": \"b2\"}\n{\"cells\": 1}", "line 2: this object holds no position"),
        ("{'moves': 'b2'}", "double quotes"),
    ] {
        let ran = analyse("3x3", file);
        let is_refused = ran.status == Some(2) && ran.stdout.is_empty();
        assert!(is_refused && ran.stderr.contains(mentions), "{file:?}: {ran:?}");
    }
}

#[test]
fn a_side_is_found_in_brackets_after_a_name_and_above_a_grid() {
    let moves = |file: &str| {
        let lab = Lab::new();
        fs::write(lab.path("file"), file).unwrap();
        column(&lab.rows("analyse --agents ab:1 --positions file"), "move").join(" ")
    };
    // X would win at c3, and O at c2.
    for file in [
        "XX./OO./... (O to move)",
        "XX./OO./... turn=o",
        "XX./OO./...,easy,O to play",
        "Puzzles (O to move)\nXX./OO./...",
        "board,color\nXX./OO./...,o",
        r#"{"board": "XX./OO./...", "xIsNext": false}"#,
    ] {
        assert_eq!(moves(file), "c2", "{file}");
    }
    assert_eq!(moves("XX.\nOO.\n...\n\nO to move\nXX.\nO.O\n...\n"), "c3 b2");
    assert_eq!(moves("XX.\nOO.\n...\nO to move\n\nXX.\nO.O\n...\n"), "c2 c3");
}

#[test]
fn an_id_column_is_the_label_where_there_is_no_other() {
    let lab = Lab::new();
    fs::write(lab.path("file"), "id,board\np17,XX./OO./...\n").unwrap();
    assert_eq!(column(&lab.rows("solve --positions file"), "label"), ["p17"]);
}

#[test]
fn every_board_that_we_print_reads_back_from_a_file() {
    for game in ["3x3", "6x7", "6x7:blocked=g1", "4x5:gravity", "12x12", "12x12:gravity"] {
        let (lab, start) = (Lab::new(), format!("--game {game} --moves 'a1 b1 a2'"));
        let board = crate::support::game(game, "a1 b1 a2");
        for command in ["analyse --agents ab:1", "play"] {
            let shown = lab.ok(&format!("{command} {start}")).stdout;
            let grid = shown.split("\n\n").find(|part| part.contains(" - ")).unwrap();
            assert_reads(game, grid, &format!("{board}="));
            assert_reads(game, format!("{grid}\n\n{grid}\n"), &format!("{board}=|{board}="));
        }
    }
}

#[test]
fn the_numbers_of_a_grids_rows_are_never_taken_for_moves() {
    let grid = |row: &dyn Fn(u8) -> String| String::from_iter((2..=6).rev().map(row));
    let saved = grid(&|row| format!("{row},.,.,.,.,.,.,.\n")) + "1,.,.,.,X,.,.,.\n,a,b,c,d,e,f,g\n";
    assert_reads("6x7", saved, &format!("{D1}="));
    let barred = grid(&|row| format!("{row} | | | | | | | |\n")) + "1 | | | |X| | | |\n";
    assert_reads("6x7", barred, &format!("{D1}="));
    for file in ["6,,,,,,,\n1,,,O,X,X,,\n", "6  - - - - - -\n5  - - X O - -\n"] {
        assert!(analyse("6x7", file).stderr.contains("a row of a board"), "{file}");
    }
}
