//! Bad input ends with status 2 and a message that names the fix, before anything is written.

use std::fs;

use crate::support::Lab;

#[track_caller]
pub fn assert_refused_in(lab: &Lab, line: &str, mentions: &[&str]) {
    let (before, ran) = (lab.names(""), lab.run(line));
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""), "`{line}`: {}", ran.stderr);
    for words in ["error"].iter().chain(mentions) {
        assert!(ran.stderr.contains(words), "`{line}` does not mention {words}: {}", ran.stderr);
    }
    assert_eq!(lab.names(""), before, "`{line}` wrote something");
}

#[track_caller]
pub fn assert_refused(line: &str, mentions: &[&str]) {
    assert_refused_in(&Lab::new(), line, mentions);
}

#[track_caller]
fn assert_agent_refused(spec: &str, mentions: &[&str]) {
    assert_refused(&format!("tournament --agents 'random,{spec}'"), mentions);
}

#[test]
fn an_unknown_name_gets_the_nearest_known_one() {
    assert_agent_refused("minmax:3", &["`minmax`", "did you mean `minimax`", "list agents"]);
    assert_agent_refused("ab:6:evl=nilsson", &["`evl`", "did you mean `eval`"]);
    assert_agent_refused("ab:6:eval=nilson", &["nilson", "did you mean `nilsson`"]);
    assert_refused("perft --depth 1 --game conect4", &["did you mean `connect4`"]);
    assert_refused("tournament --agents random,random --sead 5", &["--seed"]);
}

#[test]
fn an_option_of_another_kind_is_refused() {
    assert_agent_refused("minimax:3:order=on", &["`order`", "eval"]);
    assert_agent_refused("random:eval=nilsson", &["`eval`", "noise"]);
}

#[test]
fn a_bad_value_gets_the_values_that_are_allowed() {
    assert_agent_refused("ab", &["ab:6"]);
    for depth in ["0", "-1", "x", "2.5", "401", "99999999999999999999"] {
        assert_agent_refused(&format!("ab:{depth}"), &[depth, "from 1"]);
    }
    for noise in ["1.5", "-0.1", "NaN", "inf", "10%"] {
        assert_agent_refused(&format!("ab:2:noise={noise}"), &[noise, "0 to 1"]);
    }
    assert_agent_refused("ab:2:ties=last", &["`random`", "`first`"]);
    assert_agent_refused("ab:2:order=maybe", &["`on`", "`off`"]);
    assert_agent_refused("ab:2:tt=big", &["`off`", "size"]);
}

#[test]
fn a_malformed_spec_is_refused() {
    assert_agent_refused("ab:5..2", &["2..5"]);
    assert_agent_refused("ab:1..99999999999", &["at most"]);
    assert_agent_refused("ab:2:name=(open", &["parentheses"]);
    assert_agent_refused("ab:2:tt=on:tt=off", &["once"]);
    assert_agent_refused("ab:2:name=", &["after the `=`"]);
    assert_agent_refused("random:3", &["`random`"]);
    assert_agent_refused(",ab:2", &["missing"]);
}

#[test]
fn one_agent_alone_is_told_to_add_an_opponent() {
    assert_refused("tournament --agents ab:6", &["two agents", "ab:6,random"]);
}

#[test]
fn a_bad_game_is_refused_by_every_command_with_the_choices() {
    for command in ["tournament --agents random,random", "perft --depth 1"] {
        let refused =
            |game, mentions| assert_refused(&format!("{command} --game {game}"), mentions);
        refused("7x6", &["7x6:gravity", "7x6:free", "6x7"]);
        refused("3x3:k=4", &["k=4", "3x3:k=3"]);
        refused("3x3:k=1", &["k=1", "from 2"]);
        refused("21x21", &["1 to 20"]);
        refused("0x3", &["1 to 20"]);
        refused("1x1", &["3x3"]);
        refused("4x4:gravity:free", &["one of"]);
        refused("chess", &["ROWSxCOLUMNS"]);
    }
}

#[test]
fn a_count_out_of_range_names_its_flag() {
    for (flag, value) in [("--games", "0"), ("--threads", "0"), ("--seed", "x"), ("--format", "x")]
    {
        assert_refused(&format!("tournament --agents random,random {flag} {value}"), &[flag]);
    }
}

#[test]
fn an_illegal_move_is_named_with_its_reason() {
    for (board, moves, reason) in [
        ("3x3", "b2 b2", "taken"),
        ("3x3", "d1", "off the board"),
        ("3x3", "4453", "6x7"),
        ("6x7", "1111111", "full"),
        ("6x7", "8", "1 to 7"),
        ("6x7", "d2", "stones fall"),
        ("6x7", "12121212", "end of the game"),
    ] {
        assert_refused(&format!("perft --depth 1 --game {board} --moves '{moves}'"), &[reason]);
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_refused() {
    // A file in the way stops every user, where permissions would not stop root.
    let lab = Lab::new();
    fs::write(lab.path("results"), "a file").unwrap();
    for out in ["--out results", "--out results --force", "--out results/run", ""] {
        assert_refused_in(&lab, &format!("tournament --agents random,random {out}"), &["--out"]);
    }
    assert_eq!(lab.read("results"), "a file");
}

#[test]
fn a_board_that_no_game_reaches_is_refused_with_its_file_and_line() {
    let lab = Lab::new();
    for (game, position, reason) in [
        ("3x3", "XX./.../...", "X has 2 and O has 0"),
        ("3x3", "XXX/OOO/...", "both X and O"),
        ("3x3", "XXX/OO./O..", "O moved last"),
        ("3x4:k=3:gravity", "..../X.../....", "empty cell below"),
        ("3x4:k=3:gravity", "1111", "column 1 is full"),
        ("3x4:k=3:gravity", "121213", "after the end"),
    ] {
        fs::write(lab.path("p.txt"), format!("a1\n\n{position}\n")).unwrap();
        for command in [
            "analyse --agents random --positions",
            "solve --positions",
            "grade --agents random --positions",
            "tournament --agents random,random --openings",
        ] {
            let line = format!("{command} p.txt --game {game}");
            assert_refused_in(&lab, &line, &["p.txt, line 3", reason]);
        }
    }
}

#[test]
fn an_opening_that_outlasts_the_game_is_refused() {
    let tournament = "tournament --agents random,random --openings";
    for flags in ["9", "42 --game 6x7", "20 --game 5x5:k=2", "18446744073709551615"] {
        assert_refused(&format!("{tournament} {flags}"), &["does not last", "--openings"]);
    }
    assert_refused(&format!("{tournament} 99999999999999999999"), &["cannot have", "--openings"]);
    let lab = Lab::new();
    fs::write(lab.path("o.txt"), "b2\na1 b1 a2 b2 a3\n").unwrap();
    assert_refused_in(&lab, &format!("{tournament} o.txt"), &["o.txt, line 2", "ends the game"]);
}

#[test]
fn a_fault_in_a_file_of_evaluations_names_the_file_and_line() {
    let lab = Lab::new();
    for (file, mentions) in [
        ("Title\nok = \"1\"\na = \"b\"\nb = \"a + 1\"", ["e.txt, line 3", "circle (a -> b -> a)"]),
        ("name;formula\nok;1\n\nbad;opne\n", ["e.txt, line 4", "did you mean `open`"]),
        ("name,formula\nbad,max(open,1)\n", ["e.txt, line 2", "in quotes"]),
    ] {
        fs::write(lab.path("e.txt"), file).unwrap();
        assert_refused_in(&lab, "compare ok zero --evals e.txt", &mentions);
    }
}

#[test]
fn a_newcomers_slips_get_the_form_that_was_meant() {
    for (line, advice) in [
        ("tournament --agents ab6,random", "`ab:6`"),
        ("tournament --agents agent.py,random", "`python:agent.py`"),
        ("tournament --agents ab:6,random --board 6x7", "`--game 6x7`"),
        ("compare nilsson mine", "--define NAME=FORMULA"),
        ("compare nilsson mien --define mine=open", "your own names are `mine`"),
        ("compare nilsson mine --define mine=line1 + line2", "in quotes"),
        ("replay run --game 3", "`--number 3`"),
        ("replay run 3", "`--number 3`"),
        ("analyse --agents ab:2 --moves b2 a1", "in quotes"),
        ("review --moves b2 a1 c3", "in quotes"),
        ("tournament ab:2 random", "`--agents ab:6,random`"),
        ("play --agents ab:2", "`--o ab:4`"),
        ("solve 4453", "--moves 4453"),
    ] {
        assert_refused(line, &[advice]);
    }
}

#[test]
fn an_empty_row_of_openings_and_a_sample_with_no_positions_are_refused() {
    let lab = Lab::new();
    fs::write(lab.path("o.csv"), "id,moves\n1,b2\n2,\n").unwrap();
    let line = "tournament --agents random,random --openings o.csv";
    assert_refused_in(&lab, line, &["o.csv, line 3", "no moves"]);
    fs::write(lab.path("o.csv"), "id,moves\n1,b2\n2,.../.../...\n").unwrap();
    lab.ok(line);
    let study = "[[study]]\nkind = 'grade'\ngame = '4x4:k=2'\nagents = 'random'\nplies = '12..14'";
    fs::write(lab.path("e.toml"), study).unwrap();
    assert_refused_in(&lab, "run e.toml", &["lasted for 12 to 14 stones"]);
}
