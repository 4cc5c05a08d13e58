//! No line of a position file is skipped, or read in another sense, without a word.

use std::fs;

use ttt_lab::{Context, Job, Positions, Solve, Tournament, WarningKind};

use crate::position_files::{analyse, assert_reads};
use crate::support::{Lab, Ran, rules, spec};

#[test]
fn every_skipped_line_is_named() {
    for (file, line) in [
        ("My openings\n44", "line 1: `My openings`"),
        ("My openings\n\nmoves,label\n44,a", "line 1: `My openings`"),
        ("Moves\nmoves,label\n44,a", "line 1: `Moves`"),
        ("sep=;\n44;a", "line 1: `sep=;`"),
        ("44\n#45", "line 2: `#45`"),
        ("44 game #3", "line 1: `#3`"),
        ("moves,label\n44,a\nTotal,1", "line 3: `Total,1`"),
        ("moves,time\n,(s)\n44,1", "line 2: `,(s)`"),
        ("moves\n44\nmoves\n45", "line 3: `moves`"),
        ("{\"moves\": \"44\"}\n# the end", "line 2: `# the end`"),
        (&format!("{}\n1 2 3 4 5 6 7", ". . . . . . .\n".repeat(6)), "line 8: `1 2 3 4 5 6 7`"),
    ] {
        let ran = analyse("6x7", file);
        assert!(
            ran.status == Some(0) && ran.stderr.matches(line).count() == 1,
            "{file:?}: {ran:?}"
        );
    }
    for file in ["44\n\n45", "moves,label\n44,a\n,,\n", "O to move\n44", "```\n44\n```"] {
        assert!(!analyse("6x7", file).stderr.contains("skipped"), "{file:?}");
    }
}

#[test]
fn many_comments_are_counted_and_hide_neither_a_title_nor_a_side() {
    let said = analyse("3x3", "# note\n".repeat(20) + "Puzzles\n# O to move\nXX./OO./...").stderr;
    for part in ["20 comments", "and 15 more", "line 21: `Puzzles`", "line 22", "remove the `#`"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn every_command_says_so_once_from_a_file_or_a_pipe() {
    let lab = Lab::new();
    fs::write(lab.path("p.txt"), "Mine\nb2\n# last").unwrap();
    let study = "[[study]]\nkind = 'grade'\nagents = 'random'\npositions = 'p.txt'";
    fs::write(lab.path("e.toml"), study).unwrap();
    let mut said = vec![
        lab.ok("tournament --agents random,random --games 2 --openings p.txt").stderr,
        lab.ok("compare open zero --depth 1,2 --games 2 --openings p.txt").stderr,
        lab.ok("run e.toml --out run").stderr,
    ];
    for job in ["solve", "eval", "analyse --agents random", "grade --agents random"] {
        said.push(lab.ok(&format!("{job} --positions p.txt")).stderr);
        let input = fs::File::open(lab.path("p.txt")).unwrap();
        said.push(Ran::of(lab.command(&format!("{job} --positions -")).stdin(input)).stderr);
    }
    for said in said {
        assert_eq!(["`Mine`", "`# last`"].map(|line| said.matches(line).count()), [1, 1], "{said}");
    }

    let context = Context::new();
    Solve::new(rules("3x3")).positions(Positions::file(lab.path("p.txt"))).rows(&context).unwrap();
    let tournament = Tournament::new(rules("3x3")).agents([spec("random"), spec("random")]);
    tournament.games(2).openings_from(lab.path("p.txt")).run_in(&context).unwrap();
    let warnings = context.take_warnings();
    assert_eq!(warnings.iter().filter(|said| said.kind() == WarningKind::Skipped).count(), 4);
}

#[test]
fn a_line_that_could_mean_two_things_is_refused() {
    let run_together = format!("xxxbbbooo{}win", "b".repeat(33));
    for (file, mention) in [
        (&*format!("{run_together}\n4453"), "line 1"),
        (&format!("{run_together}\nmoves\n4453"), "line 1"),
        ("win 4453\n44", "line 1: `win 4453` could be a title"),
        ("Mine\nwin d1 d2 e1\n44", "line 2"),
        ("4483\nmoves\n44", "line 1"),
        ("4453 -2\n 1\n44 1", "line 2: ` 1` could be moves, or the empty board"),
        (" 1\n44 1", "line 1"),
        (" 1", "line 1"),
        ("44,2\n,1", "line 2"),
        ("44\t2\n\t1", "line 2"),
        ("\"44\";\"2\"\n\"\";\"1\"", "line 2"),
        ("d1 d2,win\n,d1", "line 2"),
        (",44,2\n,,1", "line 2"),
        ("5,3 4,3", "may be coordinates"),
    ] {
        let ran = analyse("6x7", file);
        assert!(ran.status == Some(2) && ran.stderr.contains(mention), "{file:?}: {ran:?}");
    }
    for file in [",44,1\n,4,-2", "  44 1\n  4 -2", "44  1\n 4 -2"] {
        assert_reads("6x7", file, "d1 d2=1|d1=-2");
    }
}

#[test]
fn a_side_counts_above_a_header_and_after_any_position() {
    for file in [
        "O to move\nboard\nXX./OO./...",
        "a2 a3 b2 b3 (O to move)",
        "x,x,b,o,o,b,b,b,b,win,O to move",
    ] {
        let ran = analyse("3x3", file);
        assert!(ran.stdout.contains("XX./OO./... o,"), "{file:?}: {ran:?}");
    }
}

#[test]
fn coordinates_are_not_called_offsets() {
    for moves in ["7,7 7,6 6,6", "[[7, 7], [7, 6]]"] {
        let said = Lab::new().refused(&format!("eval --game gomoku --moves '{moves}'"));
        assert!(said.contains("may be coordinates") && !said.contains("--"), "{said}");
    }
}

#[test]
fn cells_may_have_a_plus_sign_or_show_their_own_numbers() {
    for (board, read) in [
        ("+1 0 0 0 -1 0 0 0 0", "X../.O./...="),
        ("[[+1, 0, 0], [0, -1, 0], [0, 0, 0]]", "X../.O./...="),
        ("123456789", "="),
        ("012/345/678", "="),
        ("012/3X5/678", ".../.X./...="),
        ("1 | 2 | 3\n4 | 5 | 6\n7 | 8 | 9", "="),
        ("1 | 2 | 3\n--+---+--\n4 | X | 6\n--+---+--\n7 | 8 | 9", ".../.X./...="),
    ] {
        assert_reads("3x3", board, read);
        Lab::new().ok(&format!("eval --board '{board}'"));
    }
}
