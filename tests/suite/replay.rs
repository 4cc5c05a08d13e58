//! `replay`, and what it says of a run folder that was changed.

use std::fs;

use crate::support::{Lab, column};

const RUN: &str = "--agents ab:3,random --games 6 --seed 1";

#[test]
fn a_game_is_shown_board_by_board_with_its_result() {
    let textbook = "minimax:1:eval=zero:ties=first";
    let lab = Lab::with_run(&format!(
        "--agents {textbook}:name=a,{textbook}:name=b --games 2 --log-moves"
    ));
    let shown = lab.ok("replay run --number 2").stdout;
    assert!(shown.contains("Game 2: b is X, a is O"), "{shown}");
    let first = "Move 1: X (b) plays a3: value 0, depth 1, 10 nodes\n  3 (X) -  -\n  2  -  -  -\n";
    assert!(shown.contains(first), "{shown}");
    let last = "  3  X  O [X]\n  2  O [X] O\n  1 [X] -  -\n     a  b  c\n\nX wins (b) after 7 moves: 3 in a row.\n";
    assert!(shown.ends_with(last), "{shown}");
}

#[test]
fn the_rows_are_those_of_the_logs_with_the_opening_marked() {
    let lab = Lab::with_run(&format!("{RUN} --game 6x7 --openings 2 --log-moves --timing"));
    let rows = lab.rows("replay run --number 4");
    assert_eq!(column(&rows, "move").join(" "), lab.csv("run/games.csv")[3]["moves"]);
    assert_eq!(column(&rows, "opening")[..3], ["1", "1", "0"]);
    let logged: Vec<_> =
        lab.csv("run/moves.csv").into_iter().filter(|row| &row["game"] == "4").collect();
    for name in logged[0].0.keys() {
        assert_eq!(column(&rows[2..], name), column(&logged, name));
    }
    assert!(lab.ok("replay run --number 4").stdout.contains("Move 2: O (opening) plays"));
    let json = lab.ok("replay run --number 4 --format json").stdout;
    assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&json).unwrap().len(), rows.len());
}

#[test]
fn decimal_commas_replay_alike() {
    let flags = "--agents ab:2:eval=(open/7),random --games 2 --seed 1 --log-moves";
    let [plain, commas] = ["", "--decimal-comma"]
        .map(|flag| Lab::with_run(&format!("{flags} {flag}")).ok("replay run/games.csv").stdout);
    assert_eq!(plain, commas);
}

#[test]
fn a_forfeit_is_shown_with_its_reason() {
    let lab = Lab::with_run(RUN);
    let header = lab.read("run/games.csv").lines().next().unwrap().to_owned();
    let row = "1,1,3x3:k=3:free,ab:3,random,x,ab:3,timeout,1,0,5,,b2";
    fs::write(lab.path("run/games.csv"), format!("{header}\n{row}\n")).unwrap();
    let shown = lab.ok("replay run").stdout;
    assert!(shown.contains("X wins (ab:3) after 1 move: random forfeits by running out of time."));
    assert!(shown.contains("--log-moves"));
}

#[test]
fn damage_is_named_with_its_file_and_line() {
    type Edit = fn(&str) -> String;
    let cases: [(&str, Edit, &str); 11] = [
        (
            "games.csv",
            |text| text.replace("\n2,", "\n5,").replace('\n', "\r\n"),
            "line 3: game 5 is where game 2",
        ),
        (
            "games.csv",
            |text| text[..text.find("\n5,").unwrap()].into(),
            "line 5: the file ends after 4 of",
        ),
        ("games.csv", |text| text[..text.len() - 4].into(), "line 7: `plies` is"),
        ("games.csv", |text| text[..text.len() - 2].into(), "line 7: `"),
        (
            "games.csv",
            |text| text.replace("plies,", "n,"),
            "line 1: the header has no column `plies`",
        ),
        ("games.csv", |text| text.replace("ab:3", "ab:4"), "line 7: `o_agent` is `ab:4`"),
        (
            "games.csv",
            |text| text.replace("line", "crash").replace("full", "crash"),
            "not what the moves lead to",
        ),
        (
            "moves.csv",
            |text| text[..text.find("\n6,3,").unwrap()].into(),
            "without ply 3 of game 6",
        ),
        ("manifest.toml", |_| "format_version = 99".into(), "a newer ttt-lab wrote it"),
        ("manifest.toml", |text| text.replace("games = 6", "games = 0"), "`games` is out of range"),
        ("manifest.toml", |text| text.replace("seed = 1", "seed = "), "line 5: "),
    ];
    let lab = Lab::with_run(&format!("{RUN} --log-moves"));
    for (name, edit, cause) in cases {
        let file = format!("run/{name}");
        let original = lab.read(&file);
        fs::write(lab.path(&file), edit(&original)).unwrap();
        let ran = lab.run("replay run --number 6");
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""), "{cause}");
        assert!(ran.stderr.contains(name) && ran.stderr.contains(cause), "{}", ran.stderr);
        fs::write(lab.path(&file), original).unwrap();
    }
}

#[test]
fn a_game_or_a_run_that_is_not_there_is_refused() {
    let lab = Lab::with_run(RUN);
    for (line, cause) in [
        ("replay run --number 7", "run holds 6 games, numbered from 1"),
        ("replay run --number 0", "run holds 6 games, numbered from 1"),
        ("replay nowhere", "there is no folder nowhere"),
        ("replay .", "it has no manifest.toml"),
    ] {
        let ran = lab.run(line);
        assert!(ran.status == Some(2) && ran.stderr.contains(cause), "{ran:?}");
    }
}
