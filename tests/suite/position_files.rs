//! Position files, as people and spreadsheets save them.

use std::fs;

use crate::support::{Lab, Ran, parse_csv};

pub fn analyse(game: &str, file: impl AsRef<[u8]>) -> Ran {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), file).unwrap();
    let mut command = lab.command(&format!("analyse --game {game} --agents heuristic"));
    Ran::of(command.args(["--positions", "p.txt", "--format", "csv"]))
}

/// `expected` has `position=label` for each row, with `|` between.
#[track_caller]
pub fn assert_reads(game: &str, file: impl AsRef<[u8]>, expected: &str) {
    let ran = analyse(game, &file);
    let rows = parse_csv(&ran.stdout, b',').into_iter().map(|row| {
        let label = row.0.get("label").map_or("", |label| label.trim_start_matches('\''));
        format!("{}={label}", &row["position"])
    });
    let file = String::from_utf8_lossy(file.as_ref());
    assert_eq!(rows.collect::<Vec<_>>().join("|"), expected, "{file:?}: {}", ran.stderr);
}

#[test]
fn a_label_is_told_from_the_moves() {
    for (file, expected) in [
        ("4453 -2\n4453 3\n4453", "d1 d2 e1 c1=-2|d1 d2 e1 c1=3|d1 d2 e1 c1="),
        ("d1 d2 e1 win\nD1,D2,good start\nd1d2 3", "d1 d2 e1=win|d1 d2=good start|d1 d2=3"),
        ("4 4 5\n4 3\n4,4,5,draw\n4 4\t3", "d1 d2 e1=|d1 c1=|d1 d2 e1=draw|d1 d2=3"),
        ("44 1\n4 3\n4 -1", "d1 d2=1|d1=3|d1=-1"),
        ("# moves, score\n\n 44 ; 1 # why\n;;\n\"45\",\"2\"", "d1 d2=1|d1 e1=2"),
    ] {
        assert_reads("6x7", file, expected);
    }
    assert_reads("3x3", "'--o/-x-/-x- draw\n.../.../...\nb2 x", "..O/.X./.X.=draw|=|b2=x");
}

#[test]
fn a_csv_is_read_by_the_names_of_its_columns() {
    for file in [
        "moves,label\n44,a\n,b\n",
        "```csv\nmoves,label\n44,a\n,b\n```\n",
        "My positions\n\nid;Label; MOVES \n1;a;'44\n;;\n# note\n2;b;\n",
        "label\tposition\tnote\r\na\td1 d2\t\"two\nlines\"\r\nb\t\t\r\n",
        "#,moves,label\r1,\"4,4\",a\r2,,b",
        "id,moves,label,time\n,,-,(s)\n1,44.0,a,2\n2,,b,3\nTotal,,,5\n",
        "moves,label,\"my\nnote\"\n44,a,\"ends in a break\n\"\n,b,\"open",
        "moves,label\n44,a\n\u{feff}moves,label\n,b\n\u{1a}",
    ] {
        assert_reads("6x7", file, "d1 d2=a|=b");
    }
}

#[test]
fn the_uci_forms_run_by_column_under_gravity_and_by_row_without() {
    assert_reads("3x3", "x,x,x,o,o,b,b,b,b,positive", "XXX/OO./...=positive");
    assert_reads("2x3:k=3:gravity", "a1;a2;b1;b2;c1;c2;class\nx;o;b;b;x;b;win", "O../X.X=win");
}

#[test]
fn columns_that_name_cells_may_come_in_any_order() {
    let file = "Data\nid,Class,C2,C1,B2,B1,A2,A1\n7,win,b,x,b,b,o,x\n";
    assert_reads("2x3:k=3:gravity", file, "O../X.X=win");
    assert_reads(
        "3x3",
        "class,BR,BM,BL,MR,MM,ML,TR,TM,TL\nyes,b,b,b,b,o,b,b,x,x",
        "XX./.O./...=yes",
    );
    let ran = analyse("3x3", "TL,TM,TR,ML,MM,MR,BL,BM,BR\nx,b,b,b,b,b,b,b,?");
    assert!(ran.stderr.contains("line 2: cell c1 is `?`"), "{ran:?}");
}

#[test]
fn a_title_may_stand_above_rows_with_no_header() {
    assert_reads("6x7", "My openings,\n,\n44,a\n45,b", "d1 d2=a|d1 e1=b");
    assert_reads("3x3", "Endgames, 1991\nV1,V2,V3\nx,x,x,o,o,b,b,b,b,won,more", "XXX/OO./...=won");
}

#[test]
fn a_title_may_start_like_a_position_or_a_header() {
    for title in ["12 test positions", "4 in a row", "A2 positions", "Moves", "Board,6x7"] {
        assert_reads("6x7", format!("{title}\n\nmoves,label\n44,a"), "d1 d2=a");
    }
    for title in ["6x7 openings", "Connect4 openings", "CS101 homework", "2-ply set", "X to move"] {
        assert_reads("6x7", format!("{title}\n44\n45 win"), "d1 d2=|d1 e1=win");
    }
    assert_reads("6x7", "4453 tricky\n44", "d1 d2 e1 c1=tricky|d1 d2=");
    assert_reads("6x7", "44 good\n45", "d1 d2=good|d1 e1=");
    assert_reads("3x3", "b2 centre\nb2 a1", "b2=centre|b2 a1=");
    assert_reads("6x7", "name,moves\nboard,44\nb,45", "d1 d2=board|d1 e1=b");
    assert_reads("3x3", "kind,position\nboard,..O/.X./.X.\nmoves,b2", "..O/.X./.X.=|b2=");
    assert_reads("6x7", "44,tricky\n45", "d1 d2=tricky|d1 e1=");
}

#[test]
fn every_common_encoding_reads_alike() {
    let text = "\u{feff}b2 café €\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = b"b2 caf\xE9 \x80\r".to_vec();
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows] {
        assert_reads("3x3", bytes, "b2=café €");
    }
}

#[test]
fn our_own_output_reads_back_from_standard_input() {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), "b2 a1 -1\n.../.../...\n..O/.X./.X. =x\n").unwrap();
    for dialect in ["", "--decimal-comma"] {
        let line = format!("analyse --agents ab:2 --seed 1 --format csv {dialect} --positions");
        let first = lab.ok(&format!("{line} p.txt")).stdout;
        fs::write(lab.path("out.csv"), &first).unwrap();
        let input = fs::File::open(lab.path("out.csv")).unwrap();
        assert_eq!(Ran::of(lab.command(&format!("{line} -")).stdin(input)).stdout, first);
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_with_its_line() {
    for (file, mentions) in [
        ("44\n\n48 1", "p.txt, line 3: move 2"),
        ("44\n4.45E+15", "line 2: `4.45E+15` is a number that a spreadsheet"),
        ("4,45E+15;1", "spreadsheet"),
        ("moves;score\n\n# note\n4,45E+15;1", "line 4: `4,45E+15` is a number"),
        ("moves\n1234567123456710000", "spreadsheet"),
        ("12 test openings\n4453", "line 1: `12 test openings` could be a title"),
        ("4483 tricky\n44", "line 1: move 3"),
        ("d d e c d d d d d typo\nd1", "line 1"),
        ("dd1 d2 opening\nd1 d2", "line 1"),
        ("ddec Sicilian\nd d", "line 1"),
        ("d1d2xx3 typo\nd1", "line 1"),
        ("4453,classic\nmoves,label\n44,a", "line 2"),
        ("name,moves\nboard,48\nb,45", "line 2"),
        ("4 3", "where the moves end"),
        ("4 4 5 -2", "where the moves end"),
        ("1,44", "where the moves end"),
        ("44\nMy games\n45", "line 2: `My games` is not a position"),
        ("ddec\n44", "start a title or a note with `#`"),
        ("id,result,sequence\n1,win,4453", "a header needs a column named"),
        ("44,1\n#N/A,2", "line 2: `#N/A,2` starts with a spreadsheet's error"),
        ("moves,label\n44,1\n#REF!,2", "line 3: move 1"),
        ("1,4453", "where the moves end"),
        ("44 53 21", "where the moves end"),
        ("d1 dd2 e1", "where the moves end"),
        ("d1 d2 ee1", "where the moves end"),
        ("d1 d2, e1 e2", "where the moves end"),
        ("moves,label\n4,4,5,win", "line 2: the header has 2 fields"),
        ("moves,label\n44,\"a\n45,b\n", "never closed"),
        ("position,moves\n1,44", "different positions"),
        ("x,x,x,o,o,b,b,b,b,positive", "--game 3x3"),
        ("# nothing\n", "no positions"),
        ("PK\u{3}\u{4}", "save the sheet as CSV"),
        ("\u{7f}ELF\u{2}\u{1}\0\0", "not a text file"),
    ] {
        let ran = analyse("6x7", file);
        let is_refused = ran.status == Some(2) && ran.stdout.is_empty();
        assert!(is_refused && ran.stderr.contains(mentions), "{file:?}: {ran:?}");
    }
    assert!(Lab::new().run("analyse --agents random --positions .").stderr.contains("a folder"));
}

#[test]
fn perft_starts_from_a_board() {
    assert_eq!(Lab::new().rows("perft --depth 1 --board ..O/.X./.X.")[1].count("sequences"), 6);
}
