//! Everybody in a download from a course site is ranked, or listed with a true reason.

use crate::outside::{FIRST_FREE, PythonLab, kaggle_mock};

const RUN: &str = "--against random --games 2 --seed 1 --out run --force";

impl PythonLab {
    /// Those who played with no forfeit, and then each that was left out with its reason and detail.
    #[track_caller]
    pub fn people(&self, spec: &str) -> Vec<String> {
        self.ok(&format!("tournament --agents '{spec}' {RUN}"));
        self.assert_no_forfeits();
        let (summary, excluded) = (self.lab.csv("run/summary.csv"), "run/excluded.csv");
        let played = summary.iter().step_by(2).map(|row| row["agent"].to_owned());
        let rows = self.lab.path(excluded).exists().then(|| self.lab.csv(excluded));
        let left_out = rows.iter().flatten();
        played
            .chain(left_out.map(|it| [&it["agent"], &it["reason"], &it["detail"]].join(": ")))
            .collect()
    }

    pub fn handout(&self, name: &str) -> String {
        self.ok("report run");
        self.script("shutil.unpack_archive('run/handouts.zip', 'pages')");
        self.lab.read(&format!("pages/{name}.html"))
    }
}

/// A lab with these files. A name may be followed by `=` and the modules that its agent imports, or
/// by `=-` if it holds no agent.
fn lab_with(files: &[&str]) -> PythonLab {
    let at = PythonLab::new("");
    for file in files {
        match file.split_once('=') {
            Some((name, "-")) => at.write(name, "def count(board, mark): return max(board)"),
            Some((name, modules)) => {
                at.write(name, &format!("import {modules}\n{}", kaggle_mock(FIRST_FREE)))
            }
            None => at.write(file, &kaggle_mock(&format!("max(1, 2); {FIRST_FREE}"))),
        }
    }
    at
}

#[track_caller]
fn people(at: &PythonLab, path: &str) -> Vec<String> {
    at.people(&format!("python:{path}"))
}

const NO_PYTHON: &str = "format: it has no `.py`, `.zip`, `.tar` or `.tar.gz` file, only";

#[test]
#[ignore = "needs Python"]
fn a_gradescope_export_is_a_class_however_it_is_wrapped() {
    let at = lab_with(&["all/export/submission_1/agent.py", "all/export/submission_2/main.py"]);
    at.script("shutil.make_archive('zipped/it', 'zip', 'all'); shutil.make_archive('it', 'gztar', 'all/export')");
    for path in ["all/export", "all", "zipped/it.zip", "zipped", "it.tar.gz"] {
        assert_eq!(people(&at, path), ["submission_1", "submission_2"], "{path}");
    }
    at.lab.copy("run", "again");
    at.write("again/games.csv", "");
    at.ok("resume again");
    at.lab.assert_same_files("run", "again");

    let list = "---\nsubmission_1:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '1'\n  - :name: 'Bo O''Neil'\n  \
                :results:\n    :name: a test\nsubmission_3:\n  :submitters:\n  - :name: Cy\n";
    at.write("all/export/submission_metadata.yml", list);
    let missing = "Cy: format: the download lists `submission_3`, and does not hold it";
    assert_eq!(people(&at, "all"), ["Ann Lee & Bo O'Neil", "submission_2", missing]);
}

#[test]
#[ignore = "needs Python"]
fn a_moodle_download_has_everybody_in_folders_or_without() {
    let at = lab_with(&[
        "folders/Ann_1_assignsubmission_file_/mine.py=util",
        "folders/Ann_1_assignsubmission_file_/util.py=-",
        "folders/Ann_1_assignsubmission_onlinetext_/onlinetext.html=-",
        "folders/Bo_2_assignsubmission_file_/report.pdf=-",
        "folders/Cy_3_assignsubmission_file_/src/Main.java=-",
        "folders/loose.py",
        "flat/Ann_1_assignsubmission_file_mine.py=util",
        "flat/Ann_1_assignsubmission_file_util.py=-",
        "flat/Bo_2_assignsubmission_file_report.pdf=-",
        "di/agent.py",
    ]);
    at.script("shutil.make_archive('folders/Di_4_assignsubmission_file_/work', 'zip', 'di')\nshutil.make_archive('moodle', 'zip', 'folders')");
    let expected = [
        "Ann_1_assignsubmission_file_".to_owned(),
        "Di_4_assignsubmission_file_".to_owned(),
        "loose".to_owned(),
        format!("Bo_2_assignsubmission_file_: {NO_PYTHON} `report.pdf`"),
        format!("Cy_3_assignsubmission_file_: {NO_PYTHON} `src/Main.java`"),
    ];
    assert_eq!([people(&at, "folders"), people(&at, "moodle.zip")], [&expected; 2]);
    assert_eq!(
        people(&at, "flat"),
        ["Ann_1".to_owned(), format!("Bo_2: {NO_PYTHON} `report.pdf`")]
    );
}

#[test]
#[ignore = "needs Python"]
fn canvas_s_files_go_back_together_under_their_own_names() {
    let at = lab_with(&[
        "canvas/lee_1004_5004_main.py=helper",
        "canvas/lee_1004_5005_helper.py=-",
        "canvas/kim_LATE_1005_5006_agent-1.py=tools",
        "canvas/kim_LATE_1005_5007_tools-2.py=-",
        "canvas/roe_1006_5008_essay.pdf=-",
        "course/cs_101_2026_ann.py",
        "course/cs_101_2026_bob.py",
    ]);
    at.script("shutil.make_archive('submissions', 'zip', 'canvas')");
    let expected = [
        "kim_1005".to_owned(),
        "lee_1004".to_owned(),
        format!("roe_1006: {NO_PYTHON} `essay.pdf`"),
    ];
    assert_eq!([people(&at, "canvas"), people(&at, "submissions.zip")], [&expected; 2]);
    assert_eq!(people(&at, "course"), ["cs_101_2026_ann", "cs_101_2026_bob"]);
}

#[test]
#[ignore = "needs Python"]
fn blackboard_s_prefix_and_canvas_s_rarer_names_part_nobody_from_a_helper() {
    let at = lab_with(&[
        "all/anon_Ab3dE_5004_main.py=helper",
        "all/anon_Ab3dE_5005_helper-3f2a1b7c-1234-4abc-8def-0123456789ab.py=-",
        "all/HW 1_lee_attempt_2024-10-03-23-59-01.txt=-",
        "all/HW 1_lee_attempt_2024-10-03-23-59-01_mine.py=helper",
        "all/HW 1_lee_attempt_2024-10-03-23-59-01_helper.py=-",
        "lone/kim_1005_5006_kim.py",
        "lone/kim_1005_5007_report.pdf=-",
    ]);
    assert_eq!(people(&at, "all"), ["anon_Ab3dE", "HW 1_lee_attempt_2024-10-03-23-59-01"]);
    assert_eq!(people(&at, "lone:entry=player.py"), ["kim_1005"]);
}

#[test]
#[ignore = "needs Python"]
fn a_student_s_folder_is_one_agent_whatever_was_left_in_it() {
    let at = lab_with(&[
        "class/ann/mine.py",
        "class/ann/pyvenv.cfg=-",
        "class/bob/mine.py",
        "class/cy/final/main.py",
        "class/cy/backup/main.py=absent",
        "class/di/mine.py",
        "class/di/mine - Copy.py=absent",
        "class/eve/Copy of mine.py=helper",
        "ed/hw3.py",
        "ed/board.py=-",
    ]);
    at.script(
        "shutil.make_archive('mine', 'zip', 'class/bob'); shutil.move('mine.zip', 'class/bob')",
    );
    at.write("class/eve/helper.py", "def agent(seen): return -7");
    assert_eq!(people(&at, "class"), ["ann", "bob", "cy", "di", "eve"]);
    assert_eq!(people(&at, "ed"), ["hw3"]);
}

#[test]
#[ignore = "needs Python"]
fn one_student_s_main_hides_nobody_and_one_agent_s_folder_stays_one() {
    let at = lab_with(&[
        "class/main.py",
        "class/max.py",
        "mine/main.py=search",
        "mine/search.py",
        "mine/train.py=-",
        "lone/agent.py",
    ]);
    at.script("shutil.make_archive('class/zed', 'zip', 'lone'); shutil.make_archive('mine/submission', 'gztar', 'lone')");
    assert_eq!(people(&at, "class"), ["main", "max", "zed"]);
    assert_eq!(people(&at, "class:name=one"), ["one"]);
    assert_eq!(people(&at, "mine"), ["python:mine"]);
    assert_eq!(people(&at, "class/zed.zip"), ["python:class/zed.zip"]);
}

#[test]
#[ignore = "needs Python"]
fn a_new_download_adds_only_what_is_new() {
    let at = lab_with(&["export/submission_1/agent.py", "export/submission_2/main.py"]);
    at.script("shutil.make_archive('first', 'zip', '.', 'export')");
    people(&at, "first.zip");
    at.write("export/submission_3/main.py", &kaggle_mock(FIRST_FREE));
    at.script("shutil.make_archive('second', 'zip', '.', 'export')");
    at.ok("add run --agents python:second.zip");
    assert_eq!(at.lab.csv("run/standings.csv").len(), 4);
}

#[test]
#[ignore = "needs Python"]
fn a_crash_in_a_helper_names_its_file_and_the_handout_has_the_traceback() {
    let at = PythonLab::new("");
    let forged = "print('==> bob <==\\nTraceback (most recent call last):\\nKeyError: 7 forged')";
    at.write("class/ann/main.py", &kaggle_mock(&format!("{forged}; {FIRST_FREE}")));
    at.write("class/bob/main.py", &kaggle_mock("import lib.helper; return lib.helper.pick()"));
    at.write("class/bob/lib/helper.py", "\ndef pick():\n    return {}[7]");
    at.write("class/cy/main.py", "import helper");
    at.write("class/cy/helper.py", "\n1 / 0");
    at.ok(&format!("tournament --agents python:class {RUN}"));
    assert_eq!(&at.lab.csv("run/forfeits.csv")[0]["detail"], "KeyError: 7 (lib/helper.py, line 3)");
    assert!(at.lab.csv("run/excluded.csv")[0]["detail"].ends_with("(helper.py, line 2)"));
    for (name, line) in [("bob", "return {}[7]"), ("cy", "1 / 0")] {
        let page = at.handout(name);
        assert!(
            page.contains("Traceback") && page.contains(line) && !page.contains("forged"),
            "{page}"
        );
    }
}

const PERFECT: &str = "from functools import lru_cache
LINES = '012 345 678 036 147 258 048 246'.split()
@lru_cache(None)
def best(board, mark):
    if any(all(board[int(i)] == 3 - mark for i in line) for line in LINES): return -1, None
    after = lambda i: board[:i] + (mark,) + board[i + 1:]
    return max(((-best(after(i), 3 - mark)[0], i) for i in range(9) if not board[i]), default=(0, None))
def agent(o, c): return best(tuple(o.board), o.mark)[1]";

#[test]
#[ignore = "needs Python"]
fn a_handout_says_when_the_opening_was_lost() {
    let at = lab_with(&["class/bob.py"]);
    at.write("class/ann.py", PERFECT);
    at.ok("tournament --agents python:class:reload=off --against perfect --openings 2 --games 20 --seed 1 --out run");
    let losses = at.lab.csv("run/summary.csv")[0].count("losses");
    let page = at.handout("ann");
    let words = format!("In the {losses} games that it lost on the board, the opening was lost");
    assert!(page.contains(&words) && !page.contains("first defeat"), "{page}");
    assert!(at.handout("bob").contains("The defeat below is not one of those"));
}

const OTHERWISE_NAMED: &str =
    "def choose(s, c): return [i for i in range(c.columns) if not s.board[i]][0]";

#[test]
#[ignore = "needs Python"]
fn a_class_is_found_in_any_wrapping_whatever_its_functions_are_called() {
    let at = lab_with(&["pair/main.py", "nested/main.py", "nested/bob/main.py", "hw/3/ann.py"]);
    at.write("pair/max.py", OTHERWISE_NAMED);
    at.write("hw/3/main.py", OTHERWISE_NAMED);
    at.write("hw/3/bob.py", OTHERWISE_NAMED);
    at.write("hw/rubric.pdf", "");
    at.script("shutil.make_archive('pair', 'zip', 'pair')");
    assert_eq!([people(&at, "pair"), people(&at, "pair.zip")], [["main", "max"]; 2]);
    assert_eq!(people(&at, "nested"), ["bob", "main"]);
    assert_eq!(people(&at, "hw")[..3], ["ann", "bob", "main"]);

    let at = lab_with(&["all/mon/ann.py", "all/mon/bo/main.py", "all/di.py"]);
    assert_eq!(people(&at, "all"), ["di", "mon-ann", "mon-bo"]);
}

#[test]
#[ignore = "needs Python"]
fn versions_and_sparring_partners_make_no_class() {
    let parts = ["main.py", "old.py", "train.py", "agent_v2.py", "opponents/greedy.py"];
    let at =
        lab_with(&["class/bob.pdf=-", "two/bob/v1/main.py", "two/bob/v2/main.py", "two/cy.py"]);
    parts.iter().for_each(|part| at.write(&format!("class/ann/{part}"), OTHERWISE_NAMED));
    at.script("shutil.make_archive('ann', 'gztar', 'class/ann')");
    assert_eq!(people(&at, "class/ann"), ["python:class/ann"]);
    assert_eq!(people(&at, "ann.tar.gz"), ["python:ann.tar.gz"]);
    assert_eq!(people(&at, "class")[0], "ann");
    assert!(people(&at, "two")[1].starts_with("bob: format"));
}

#[test]
#[ignore = "needs Python"]
fn what_lies_beside_one_student_s_agent_is_no_classmate() {
    let at = lab_with(&[
        "ann/player.py=moves",
        "ann/moves.py=-",
        "ann/scratch.py=-",
        "ann/essay.pdf=-",
        "bob/bob.py",
        "bob/utils.py=-",
        "class/cy.py",
        "class/di.pdf=-",
    ]);
    assert_eq!([people(&at, "ann"), people(&at, "bob")], [["player"], ["bob"]]);
    assert_eq!(people(&at, "class").len(), 2);
}

#[test]
#[ignore = "needs Python"]
fn a_numbered_class_with_one_working_agent_lists_everybody() {
    let at = lab_with(&["class/player1.py", "class/player2.pdf=-", "class/player3.ipynb=-"]);
    assert_eq!(people(&at, "class").len(), 3);
}

#[test]
#[ignore = "needs Python"]
fn numbers_in_names_and_namesakes_merge_nobody() {
    let names = ["connect_4_1001_ann", "connect_4_1002_bob", "cs_101_1003_cy", "cs_101_1004_di"];
    let at = lab_with(&["export/submission_1/main.py", "export/submission_2/essay.pdf=-"]);
    names.iter().for_each(|name| at.write(&format!("class/{name}.py"), OTHERWISE_NAMED));
    assert_eq!(people(&at, "class"), names);
    let entry = |number| format!("submission_{number}:\n  :submitters:\n  - :name: Ann\n");
    at.write("export/submission_metadata.yml", &(entry(1) + &entry(2)));
    let found = people(&at, "export");
    assert!(found.len() == 2 && found[1].ends_with("`essay.pdf`"), "{found:?}");
}

#[test]
#[ignore = "needs Python"]
fn a_student_gets_shared_code_and_own_data_and_nothing_of_others() {
    let at = lab_with(&["class/ann.py=moves", "class/bob.py=moves", "class/cy.py=di"]);
    at.write("class/moves.py", "def valid_moves(obs, cfg): pass");
    at.write("class/di.py", OTHERWISE_NAMED);
    for (agent, read) in [("ed", "ed_data/w.txt"), ("flo", "marks.csv"), ("gus/bot", ".weights")] {
        at.write(&format!("class/{agent}.py"), &format!("open('{read}')\n{OTHERWISE_NAMED}"));
    }
    for file in ["ed_data/w.txt", "marks.csv", "gus/.weights", "gus/test_bot.py"] {
        at.write(&format!("class/{file}"), "def test_agent(): pass");
    }
    let found = people(&at, "class");
    assert_eq!(found[..5], ["ann", "bob", "di", "ed", "gus"]);
    let reasons = ["cy: crash: ModuleNotFound", "flo: crash: FileNotFound", "moves: helper"];
    assert_eq!(found.len(), 8, "{found:?}");
    assert!(found[5..].iter().zip(reasons).all(|(row, why)| row.starts_with(why)), "{found:?}");
}

#[test]
#[ignore = "needs Python"]
fn one_student_s_environment_does_not_spoil_the_download() {
    let at = lab_with(&["all/submission_1/main.py", "all/submission_2/main.py"]);
    at.script(
        "import zipfile\nshutil.make_archive('all', 'zip', 'all')\n\
         with zipfile.ZipFile('all.zip', 'a') as it:\n  \
           link = zipfile.ZipInfo('submission_2/env/bin/python')\n  \
           link.create_system, link.external_attr = 3, 0o120777 << 16\n  \
           it.writestr(link, '/usr/bin/python3')\n  \
           for i in range(10001): it.writestr(f'submission_2/.git/{i}', '')",
    );
    assert_eq!(people(&at, "all.zip"), ["submission_1", "submission_2"]);
}
