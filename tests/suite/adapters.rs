//! Python that was not written for Kaggle, and the adapters through which it plays.

use crate::outside::{FIRST_FREE, PythonLab, kaggle_mock};

const RUN: &str = "--against random --games 2 --seed 1 --out run --force";
const FIRST_EMPTY: &str = "def minimax(board):
    print('thinking')
    return next((i, j) for i, row in enumerate(board) for j, mark in enumerate(row) if not mark)
";

/// A lab with the example adapters, and with these files.
pub fn lab_with(files: &[(&str, &str)]) -> PythonLab {
    let at = PythonLab::new("");
    at.lab.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/adapters"), "adapters");
    files.iter().for_each(|(name, text)| at.write(name, text));
    at
}

#[test]
#[ignore = "needs Python"]
fn one_adapter_plays_a_class_however_its_files_are_nested_and_named() {
    let own_game = "while True:
    try: size = int(input('Size? '))
    except: print('again')
cells = size * size
";
    let at = lab_with(&[
        ("class/ann/ttt.py", FIRST_EMPTY),
        ("class/ann/runner.py", "import pygame, ttt"),
        ("class/bob/work/week 3/TTT.py", &format!("open('book.txt')\n{FIRST_EMPTY}")),
        ("class/bob/work/week 3/book.txt", ""),
        ("class/cy.py", &format!("{own_game}{FIRST_EMPTY}")),
        ("class/di/report.pdf", ""),
        ("class/random.py", &format!("import random\nrandom.random()\n{FIRST_EMPTY}")),
        ("ed/ttt (1).py", "from search import minimax"),
        ("ed/search.py", &format!("{FIRST_EMPTY}{own_game}")),
    ]);
    at.script("shutil.make_archive('class/ed', 'zip', '.', 'ed'); shutil.make_archive('all', 'zip', '.', 'class')");
    let played = ["ann", "bob", "cy", "ed", "random#2"];
    for path in ["class", "all.zip"] {
        let found = at.people(&format!("python:{path}:entry=ttt.py:adapter=adapters/grid.py"));
        assert_eq!(found[..5], played);
        assert_eq!(found[5..], ["di: format: it has no `ttt.py`, only `report.pdf`"]);
    }
    assert_eq!(at.people("python:all.zip:adapter=adapters/grid.py")[..5], played);
    let one = "python:class/ann:entry=ttt.py:adapter=adapters/grid.py";
    assert_eq!(at.people(one), [one]);
    let said = at.ok("analyse --agents python:class/cy.py:adapter=adapters/grid.py").stderr;
    assert!(said.contains("line 2 asks for input"), "{said}");
}

#[test]
#[ignore = "needs Python"]
fn an_adapter_calls_the_code_that_the_student_s_own_game_would() {
    let at = lab_with(&[
        ("class/ann/ttt.py", FIRST_EMPTY),
        ("class/ann/runner.py", "import pygame, ttt"),
        ("class/ann/first_try.py", "def minimax(board): raise NotImplementedError"),
        ("class/bob/ttt.py", &format!("from queue import Mine\n{FIRST_EMPTY}")),
        ("class/bob/queue.py", "class Mine: pass"),
    ]);
    assert_eq!(at.people("python:class:adapter=adapters/grid.py"), ["ann", "bob"]);
}

#[test]
#[ignore = "needs Python and NumPy"]
fn the_examples_play_a_class_with_a_method_and_a_program_for_each_move() {
    let player = "class AIPlayer:
    def __init__(self, number): self.number, self.stones = number, -1
    def get_alpha_beta_move(self, board):
        assert (board != 0).sum() > self.stones and (board != 0).sum() % 2 == self.number - 1
        self.stones = (board != 0).sum()
        return board.argmin()";
    let program =
        "import sys\nopen(sys.argv[3], 'w').write(open(sys.argv[2]).read().replace('0', '1', 1))";
    let at = lab_with(&[("players/ann/Player.py", player), ("programs/bob.py", program)]);
    assert_eq!(at.people("python:players:adapter=adapters/numpy_class.py"), ["ann"]);
    assert_eq!(at.people("python:programs:adapter=adapters/one_move.py"), ["bob"]);
}

#[test]
#[ignore = "needs Python and NumPy"]
fn an_answer_may_be_a_pair_or_a_dictionary_and_the_moves_are_given() {
    let answer = |game: &str, moves: &str, body: &str| {
        let at = PythonLab::new(&kaggle_mock(body));
        at.ok(&format!(
            "analyse --game {game} --moves '{moves}' --agents python:agent.py --format csv"
        ))
    };
    let figures = "{'move': np.array([0, 2]), 'value': np.float32(.5), 'depth': 3, 'nodes': 7e1}";
    let body = format!("import numpy as np; assert o.moves == [4, 6]; return {figures}");
    let printed = answer("3x3", "b2 a1", &body).stdout;
    assert!(printed.contains("python:agent.py,c3,0.5,,,70,3,"), "{printed}");
    let printed = answer("6x7", "d1 d2", "assert o.moves == [3, 3]; return [3, 3]").stdout;
    assert!(printed.contains("python:agent.py,d3,"), "{printed}");
    for (returned, detail) in [
        ("(0, 3)", "where no stone can land"),
        ("(5, 3)", "not empty"),
        ("(-1, 0)", "not a row from 0 to 5 and a column from 0 to 6"),
        ("(True, 1)", "not a column"),
        ("{'column': 1}", "not a column"),
        ("{'move': 1, 'nodes': 'many'}", "as its `nodes`"),
    ] {
        let said = answer("6x7", "d1", &format!("return {returned}")).stderr;
        assert!(said.contains(detail), "{returned}: {said}");
    }
}

#[test]
#[ignore = "needs Python"]
fn code_in_another_form_gets_a_pointer_to_the_adapter() {
    let helper = "def game_completed(board, player): pass\n";
    for source in [&format!("{helper}{FIRST_EMPTY}"), "class AIPlayer: pass"] {
        let said = PythonLab::new(source).ok("analyse --agents python:agent.py").stderr;
        assert!(said.contains("`:adapter=FILE`") && !said.contains("function="), "{said}");
    }
    let at = lab_with(&[("class/ann.py", FIRST_EMPTY), ("wrong.py", "x = 1")]);
    for (options, words) in [
        ("adapter=absent.py", "cannot read `absent.py`"),
        ("adapter=wrong.py", "the adapter has no `agent("),
        ("with=absent", "cannot read `absent`"),
        ("entry=../x.py", "bad value"),
        ("build=(no-such-compiler x)", "cannot find the program `no-such-compiler`"),
    ] {
        let said = at.refused(&format!("tournament --agents 'python:class:{options}' {RUN}"));
        assert!(said.contains(words), "{said}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_adapter_and_the_teacher_s_files_are_inputs_of_a_run() {
    let student = format!("import course\n{FIRST_EMPTY}");
    let at =
        lab_with(&[("class/ann.py", &student), ("late.py", &student), ("given/course.py", "")]);
    let spec = "python:class:adapter=adapters/grid.py:with=given";
    let shard = |n| {
        format!(
            "tournament --agents {spec} --against random --games 4 --seed 1 --shard {n}/2 --out {n}"
        )
    };
    at.people(spec);
    at.ok(&shard(1));
    for file in ["adapters/grid.py", "given/course.py", "given/new.py"] {
        let before = std::fs::read_to_string(at.lab.path(file));
        at.write(file, &format!("{}\n# Edited.", before.as_deref().unwrap_or("")));
        let named = file.trim_end_matches("new.py");
        let said = at.refused("add run --agents python:late.py");
        assert!(said.contains(&format!("{named}` has changed")), "{said}");
        at.ok(&format!("{} --force", shard(2)));
        assert!(at.refused("merge 1 2 --out all").contains(named));
        match before {
            Ok(text) => at.write(file, &text),
            Err(_) => std::fs::remove_file(at.lab.path(file)).unwrap(),
        }
    }
    at.ok("add run --agents python:late.py");
    at.assert_no_forfeits();
    at.write("run/games.csv", "");
    at.write("given/course.py", "x = 1");
    assert!(at.refused("resume run").contains("`with=given/course.py` of `ann` has changed"));
}

#[test]
#[ignore = "needs Python"]
fn an_archive_of_several_people_s_files_is_a_class_even_if_one_agent_plays() {
    let agent = kaggle_mock(&format!("assert os.environ['USER'] == 'agent'; {FIRST_FREE}"));
    let at = lab_with(&[("mixed/ann.py", &agent), ("mixed/bob.pdf", ""), ("own/report.pdf", "")]);
    at.write("own/play.py", "import bot");
    at.write("own/bot.py", &kaggle_mock(FIRST_FREE));
    at.script("for name in 'mixed', 'own': shutil.make_archive(name, 'zip', name)");
    at.script("shutil.make_archive('wrapped', 'zip', '.', 'mixed')");
    for found in [at.people("python:mixed.zip"), at.people("python:wrapped.zip")] {
        assert!(found[0] == "ann" && found[1].starts_with("bob: format"), "{found:?}");
    }
    assert_eq!(at.people("python:own.zip"), ["python:own.zip"]);
}
