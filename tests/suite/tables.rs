//! Tables of weights as people type and save them, and as runs record them.

use std::fs;

use crate::refusals::assert_refused_in;
use crate::support::{Lab, column};

/// X holds a3 and b1, and O holds c2. In the tests' table that is 1 - 8 - 6.5.
const EVAL: &str = "eval --moves 'a3 c2 b1'";
const VALUE: &str = "-13.5";
const CSV: &str = "1,2,3\n4,5,6.5\n7,-8,9\n";

#[test]
fn a_table_is_read_as_it_is_typed_or_pasted() {
    let lab = Lab::new();
    for table in [
        "1 2 3 / 4 5 6.5 / 7 -8 9",
        "1, 2, 3; 4, 5, 6.5; 7, −8, 9",
        "1 2 3\n4 5 6.5\n7 -8 9\n",
        "1 2 3 4 5 6.5 7 -8 9",
        "[\n  [1, 2, 3],  # top\n  [4, 5, 6.5],\n  [7, -8, 9],\n]",
        "np.array([[1., 2., 3.], [4., 5.,\n 6.5], [7., -8., 9.]], dtype=float)",
        "tensor([[1, 2, 3], [4, 5, 6.5], [7, -8, 9]], grad_fn=<ViewBackward0>)",
        "[(1, 2, np.int64(3)), (np.float32(4.0), 5, 6.5), (tensor(7.), -8, 9)]",
        "{{1, 2, 3}, {4, 5, 6.5}, {7, -8, 9}}",
    ] {
        let rows =
            lab.rows(&format!("{EVAL} --define 'w=table({table})' --eval 'w,table({table})'"));
        assert_eq!(column(&rows, "value"), [VALUE; 2], "{table}");
        lab.ok(&format!("compare 'table({table})' open --depth 1,2 --games 2"));
    }
}

#[test]
fn a_table_is_read_as_it_is_saved() {
    let lab = Lab::new();
    for file in [
        CSV,
        "\u{feff}1;2;3\r\n4;5;6,5\r\n7;-8;9\r\n;;\r\n",
        "My weights, 2024,,\n,,,\n,a,b,c\n3,1,2,3\n2,4,5,\"6,5\"\n1,7,-8,9\n",
        ",0,1,2\n0,1,2,3\n1,4,5,6.5\n2,7,-8,9\n",
        "row\t1\t2\t3\n1\t1\t2\t3\n2\t4\t5\t6,5\n3\t7\t-8\t9\n",
        "top,1,2,3\nmiddle,4,5,6.5\nbottom,7,-8,9\n",
        "a,b,c\n1,2,3\n4,5,6.5\n7,-8,9\n\nfrom my notes\n",
        ",,\n,1,2,3\n,4,5,6.5\n,7,-8,9\n",
        "# saved by numpy\n1.0e+00 2.0e+00 3.0e+00\n4 5  6.5\n7 -8 9",
        "1.0e+00\n2.0e+00\n3\n4\n5\n6.5\n7\n-8\n9\n",
        "tensor([[1, 2, 3], [4, 5, 6.5], [7, -8, 9]], device='cuda:0', requires_grad=True)",
        "[[1, 2, 3],\n [4, 5, 6.5],\n [7, -8, 9]]",
        "# old = [0]\nweights = [\n [1, 2, 3],\n [4, 5, 6.5],\n [7, -8, 9],\n]",
        "import numpy as np\nW = np.array([[1, 2, 3], [4, 5, 6.5], [7, -8, 9]], dtype=float)",
        "/* 3 by 3 */\nfloat w[3][3] = {\n {1, 2, 3}, // row 3\n {4, 5, 6.5f},\n {7, -8, 9}\n};",
        "double[][] w = new double[][] {{1, 2, 3}, {4, 5, 6.5}, {7, -8, 9}};",
        "1,000;2,000;3,000\n4;5;6,5\n7;-8;9",
        "1.000\t2.000\t3.000\n4.000\t5.000\t6.500\n7.000\t-8.000\t9.000",
    ] {
        fs::write(lab.path("My weights.csv"), file).unwrap();
        let rows = lab.rows(&format!("{EVAL} --eval 'table(My weights.csv)'"));
        assert_eq!(&rows[0]["value"], VALUE, "{file:?}");
    }
}

#[test]
fn a_vector_saved_by_numpy_fills_a_large_board_from_the_top() {
    let lab = Lab::new();
    fs::write(lab.path("w.txt"), String::from_iter((0..42).map(|at| format!("{at}e+00\n"))))
        .unwrap();
    assert_eq!(&lab.rows("eval --game 6x7 --moves 2 --eval 'table(w.txt)'")[0]["value"], "36");
}

#[test]
fn a_fault_in_a_file_is_refused_with_its_place() {
    let lab = Lab::new();
    for (file, mention) in [
        ("1,2,3\n4,x,6\n7,8,9", "w.csv, line 2: field 2"),
        ("1,2,3\n4,,6\n7,8,9", "w.csv, line 2: field 2 is empty"),
        ("1,2,3\n4,5,6\n7,8", "w.csv, line 3"),
        ("1,2,3\n4,\"1,000\",6\n7,8,9", "thousands"),
        ("0,1,2\n1,2,3\n4,5,6\n7,8,9", "numbers the columns"),
        ("row,a,b,c\n3,1,2,\n2,4,5,\n1,7,8,", "3 rows of 2"),
        ("1.000;10.000;30\n40;50,5;60\n1;2;3", "line 1: field 1 is `1.000`, whose mark"),
        ("1.000\t10.000\t30\n40\t50\t60\n1\t2\t3", "thousands"),
        ("1,000;10,000;30\n40;50;60\n1;2;3", "thousands"),
        ("1,000;10,000;30\n40;50.5;60\n1;2;3", "thousands"),
        (",a,b,c\n1,1,2,3\n2,4,5,6\n3,7,8,9", "`a1` is at the bottom"),
        ("c,b,a\n1,2,3\n4,5,6\n7,8,9", "not in the board's order"),
        ("", "no row of numbers"),
    ] {
        fs::write(lab.path("w.csv"), file).unwrap();
        assert_refused_in(&lab, "eval --eval 'table(w.csv)'", &[mention]);
    }
}

#[test]
fn a_file_of_evaluations_names_tables_and_finds_those_beside_it() {
    let lab = Lab::new();
    fs::create_dir(lab.path("mine")).unwrap();
    fs::write(lab.path("mine/w.csv"), CSV).unwrap();
    let file = "[tables]\nrows = [[1, 2, 3], [4, 5, 6.5], [7, -8, 9]]\nother = [[1, 2]]\n\
                [evals]\nsaved = 'table(w.csv)'\nsides = 'me.rows - opp.table(rows)'";
    fs::write(lab.path("mine/evals.toml"), file).unwrap();
    let rows = lab.rows(&format!("{EVAL} --evals mine/evals.toml --eval rows,saved,sides"));
    assert_eq!(column(&rows, "value"), [VALUE; 3]);
}

#[test]
fn a_run_keeps_the_numbers_of_a_tables_file() {
    let lab = Lab::new();
    fs::write(lab.path("W.csv"), CSV).unwrap();
    let agents = "'ab:1:eval=(table(W.csv) + pattern(#X?)),random'";
    lab.ok(&format!("tournament --agents {agents} --games 20 --seed 1 --out run"));
    fs::write(lab.path("W.csv"), "9,0,0\n0,0,0\n0,0,0\n").unwrap();
    let games = lab.read("run/games.csv");

    lab.ok("report run");
    assert!(lab.read("run/table-1.svg").contains(">6.5<"));
    let kept = "W.csv=table(1 2 3 / 4 5 6.5 / 7 -8 9)";
    assert!(lab.read("run/report.html").contains(kept));
    lab.ok(&format!(
        "tournament --agents {agents} --define '{kept}' --games 20 --seed 1 --out again"
    ));
    assert_eq!(lab.read("again/games.csv"), games);

    let manifest = lab.read("run/manifest.toml").replace("complete = true", "complete = false");
    fs::write(lab.path("run/manifest.toml"), manifest.replace("played = 20", "played = 0"))
        .unwrap();
    fs::write(lab.path("run/games.csv"), games.split_inclusive('\n').next().unwrap()).unwrap();
    lab.ok("resume run");
    assert_eq!(lab.read("run/games.csv"), games);
}

#[test]
fn an_experiment_names_tables_and_keeps_those_beside_it() {
    let lab = Lab::new();
    fs::create_dir(lab.path("mine")).unwrap();
    fs::write(lab.path("mine/w.csv"), CSV).unwrap();
    let file = "seed = 1\n[tables]\nrows = [[1, 2, 3], [4, 5, 6.5], [7, -8, 9]]\n\
                [evals]\nsaved = 'table(w.csv)'\n\
                [[study]]\nname = 'alike'\nkind = 'compare'\ngames = 20\ndepth = 1\n\
                evals = ['rows', 'saved', 'table(w.csv)']";
    fs::write(lab.path("mine/e.toml"), file).unwrap();
    lab.ok("run mine/e.toml --out run");
    assert_eq!(column(&lab.csv("run/alike.csv"), "score"), ["0.5"; 6]);
    fs::remove_file(lab.path("mine/w.csv")).unwrap();
    lab.ok("run run/experiment.toml --out again");
    assert_eq!(lab.read("again/alike.csv"), lab.read("run/alike.csv"));
}
