//! `mark` gives each entrant the points of its own rows, and shows why a check failed.

use std::fs::{self, File};
use std::io::Read;

use serde_json::Value;
use ttt_lab::{Context, Job, Mark, Outcome, Side};

use crate::agree::{TEXTBOOK, search};
use crate::docs::ROOT;
use crate::outside::PythonLab;
use crate::support::{Lab, column, game};

const RUBRIC: &str = "[[study]]\nkind = 'audit'\npoints = 10\npass = 'verdict == unbeaten'\n\
    [[study]]\nkind = 'grade'\nsample = 40\npoints = 2.5\npass = 'keep_rate >= 100%'\n\
    [[study]]\nname = 'games'\nkind = 'tournament'\ngame = '{board}'\ngames = 10\n\
    sweep.board = ['3x3', '4x4:k=3']\nagainst = ['random', 'ab:5']\n\
    points = 4\npass = 'x_losses == 0 and forfeits == 0'\n";

fn lab_with(rubric: &str) -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("r.toml"), rubric).unwrap();
    lab
}

fn handout(lab: &Lab, folder: &str, name: &str) -> String {
    let file = File::open(lab.path(&format!("{folder}/handouts.zip"))).unwrap();
    let (mut archive, mut page) = (zip::ZipArchive::new(file).unwrap(), String::new());
    archive.by_name(&format!("{name}.html")).unwrap().read_to_string(&mut page).unwrap();
    page
}

/// The moves of the first example after `heading`.
fn moves_after<'a>(page: &'a str, heading: &str) -> &'a str {
    let rest = page.split_once(heading).unwrap().1.split_once("Moves: ").unwrap().1;
    rest.split(['<', '\n']).next().unwrap()
}

#[test]
fn points_are_in_proportion_to_the_rows_that_pass_whoever_else_is_marked() {
    let lab = lab_with(RUBRIC);
    let agents = "ab:9:name=zed,ab:2:eval=nilsson:name=two,random";
    let rows = lab.rows(&format!("mark r.toml --agents {agents} --out all"));
    assert!(lab.read("all/marks.csv").starts_with("agent,total,most,audit,grade,games\n"));
    assert_eq!(rows, lab.csv("all/marks.csv"));
    // Two plies of Nilsson's e(p) cannot be beaten as X, and can as O.
    assert_eq!(column(&rows, "audit"), ["10", "5", "0"]);
    assert_eq!([&rows[0]["total"], &rows[0]["most"]], ["16.5"; 2]);
    let games = lab.csv("all/games.csv");
    for (row, own) in rows.iter().zip(games.chunks(4)) {
        assert_eq!(column(own, "agent"), [&row["agent"]; 4]);
        let passed = own.iter().filter(|game| &game["x_losses"] == "0").count();
        assert_eq!(row.count("games"), passed as u64);
    }
    lab.ok("mark r.toml --agents random --out one --threads 1");
    assert_eq!(lab.csv("one/games.csv"), games[8..]);
    assert_eq!(handout(&lab, "one", "random"), handout(&lab, "all", "random"));

    let page = handout(&lab, "all", "two");
    assert!(!page.contains("zed") && page.contains("audit: 5 of 10 points"), "{page}");
    assert_eq!(game("3x3", moves_after(&page, "Why it")).outcome(), Some(Outcome::Win(Side::X)));
    let page = handout(&lab, "all", "random");
    let failed = page.matches(">failed<").count();
    assert!(failed >= 4 && page.matches("Why it failed").count() == failed, "{page}");

    let results: Value = serde_json::from_str(&lab.read("one/results.json")).unwrap();
    assert_eq!(results["score"], rows[2].number("total"));
    let audit = &results["tests"][0];
    assert!(audit["max_score"] == 10.0 && audit["output"].to_string().contains("Moves: "));
    assert!(!lab.path("all/results.json").exists());
}

#[test]
fn a_marking_that_is_cut_short_resumes_to_the_same_bytes() {
    let lab = lab_with(&RUBRIC.replace(", '4x4:k=3'", ""));
    lab.ok("mark r.toml --agents ab:1:noise=0.1,random:name=a --out whole");
    lab.copy("whole", "cut");
    let log = lab.read("cut/checks.jsonl");
    fs::write(lab.path("cut/checks.jsonl"), &log[..log.len() / 2]).unwrap();
    fs::remove_file(lab.path("cut/marks.csv")).unwrap();
    assert!(lab.refused("report cut").contains("ttt-lab resume cut"));
    assert!(lab.ok("resume cut").stdout.contains("total"));
    let files = |folder: &str| {
        let read = |name: &String| fs::read(lab.path(folder).join(name)).unwrap();
        lab.names(folder).iter().map(|name| (name.clone(), read(name))).collect::<Vec<_>>()
    };
    assert!(files("whole") == files("cut"));
    lab.ok("report cut");
    assert!(files("whole") == files("cut"));
}

#[cfg(unix)]
#[test]
fn a_class_too_large_for_one_run_is_marked() {
    let lab =
        lab_with("[[study]]\nkind = 'grade'\nsample = 1\npoints = 1\npass = 'forfeits == 0'\n");
    for student in 0..260 {
        fs::create_dir_all(lab.path(&format!("class/s{student}"))).unwrap();
        fs::write(lab.path(&format!("class/s{student}/engine.sh")), "exit").unwrap();
    }
    let class = "'ugi:class:cmd=(sh engine.sh):confine=off'";
    assert_eq!(lab.rows(&format!("mark r.toml --agents {class} --out marks")).len(), 260);
    let ran = lab.run(&format!("tournament --agents {class} --out run"));
    assert!(ran.stderr.contains("260 agents are too many"), "{}", ran.stderr);
}

#[test]
fn an_agree_study_marks_a_search_by_its_nodes() {
    let lab = lab_with(&format!(
        "[[study]]\nkind = 'agree'\nreference = '{TEXTBOOK}'\nsample = 30\nplies = '3..7'\n\
         points = 3\npass = ['move_rate == 1', 'nodes_rate == 1']\n\
         [[study]]\nkind = 'nodes'\nmoves = 'b2 a1 c3'\nbest_case = true\n\
         points = 1\npass = 'nodes < 500'"
    ));
    let agents = [search("right", |a, b| a >= b, 1), search("wrong", |_, _| false, 1)];
    let job = Mark::new(lab.path("r.toml")).agents(agents).out(lab.path("marks"));
    let marks = job.rows(&Context::new()).unwrap();
    assert_eq!([marks[0].total(), marks[1].total()], [4.0, 0.0]);
    assert_eq!(marks[1].feedback().matches("It reported").count(), 2, "{}", marks[1].feedback());
}

#[test]
fn a_bad_rubric_is_refused_with_its_line_before_any_agent_is_loaded() {
    for (study, words) in [
        ("points = 1\npass = 'verdikt == unbeaten'", "line 4: there is no column `verdikt`"),
        ("points = 1", "line 3: the study has `points` but no `pass`"),
        ("pass = 'p_loss == 0'", "line 1: the study has no `points`"),
        ("points = -1\npass = 'p_loss == 0'", "line 3: bad value `-1`"),
        ("points = 1\npass = 'verdict == unbeatn'", "did you mean `unbeaten`"),
        ("points = 1\npass = 'p_win >= 90'", "runs from 0 to 1"),
        ("points = 1\npass = 'p_win >= 0,9'", "one number"),
        ("points = 1\npass = 'games >= 50%'", "is a count"),
        ("points = 1\npass = 'p_win'", "line 4: `p_win` compares nothing"),
        ("agents = 'random'", "line 3: `agents` does not belong"),
        ("name = 'total'", "use the name `total`"),
    ] {
        let lab = lab_with(&format!("[[study]]\nkind = 'audit'\n{study}"));
        let said = lab.refused("mark r.toml --agents python:absent.py --out marks");
        assert!(said.contains(words) && !lab.path("marks").exists(), "{said}");
    }
    let lab = lab_with("[[study]]\nkind = 'tournament'\npoints = 1\npass = 'score > 0.5'");
    assert!(lab.refused("mark r.toml --agents random,ab:1").contains("against"));
    assert!(lab.refused("run r.toml").contains("ttt-lab mark"));
}

fn python_lab() -> PythonLab {
    let at = PythonLab::new("def agent(o, c): return o.board.index(0)");
    at.lab.copy(&format!("{ROOT}/examples/tictactoe_class"), "class");
    fs::copy(format!("{ROOT}/examples/rubric.toml"), at.lab.path("r.toml")).unwrap();
    at
}

#[test]
#[ignore = "needs Python"]
fn a_correct_program_gets_full_marks_and_each_fault_costs_only_its_author() {
    let at = python_lab();
    let write = |name: &str, text: &str| fs::write(at.lab.path(name), text).unwrap();
    let small = at.lab.read("r.toml").replace("= 100", "= 10").replace("= 20", "= 4");
    write("r.toml", &small);
    write("class/fay.py", "def agent(o, c):\n    raise ValueError('<b>')");
    write("class/gus.py", "import absent");
    at.ok("mark r.toml --agents python:class:confine=off --out marks");
    let rows = at.lab.csv("marks/marks.csv");
    assert_eq!(column(&rows, "agent"), ["dee", "eli", "fay", "gus"]);
    let totals: Vec<f64> = rows.iter().map(|row| row.number("total")).collect();
    assert!(totals[0] == 20.0 && totals[1] < 20.0 && totals[2..] == [0.0; 2], "{totals:?}");
    let lost = game("3x3", moves_after(&handout(&at.lab, "marks", "eli"), "Why it failed"));
    let on_diagonal = ["a1", "b2", "c3"].map(|name| game("3x3", name).moves()[0]);
    let winner = lost.to_move().other();
    assert_eq!(on_diagonal.map(|cell| lost.stone(cell)), [Some(winner); 3]);
    let page = handout(&at.lab, "marks", "fay");
    assert!(page.contains("Traceback") && page.contains("ValueError: &lt;b&gt;"), "{page}");

    // An autograder needs its file even for an upload that cannot be run.
    fs::create_dir(at.lab.path("empty")).unwrap();
    for (spec, words) in [("class/gus.py", "absent"), ("empty:name=student", "format")] {
        at.ok(&format!("mark r.toml --agents python:{spec} --out one --force"));
        let results: Value = serde_json::from_str(&at.lab.read("one/results.json")).unwrap();
        assert!(results["score"] == 0.0 && results["output"].to_string().contains(words));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_perfect_program_that_picks_at_random_meets_every_wording_of_never_loses() {
    let at = PythonLab::new(
        "import random\ndef agent(o, c): return random.choice([i for i in range(9) if not o.board[i]])",
    );
    let study = |(name, pass)| {
        format!(
            "[[study]]\nname = '{name}'\nkind = 'audit'\nboard = 'XO./OXX/.XO'\npoints = 2\npass = '{pass}'\n"
        )
    };
    at.write("r.toml", &[("a", "verdict == unbeatable"), ("b", "p_loss == 0")].map(study).concat());
    at.ok("mark r.toml --agents python:agent.py --out marks");
    // Both of O's moves draw, and its chances of each are not known.
    assert_eq!(column(&at.lab.csv("marks/b.csv"), "p_draw")[1], "");
    assert_eq!(column(&at.lab.csv("marks/marks.csv"), "total"), ["4"]);
}

#[test]
#[ignore = "needs Python"]
fn a_traceback_is_that_of_the_forfeit_s_own_line() {
    let source = "print('Traceback (most recent call last):\\n  File \"x\", line 20\\nKeyError: 7')\n\
                  def agent(o, c): return {}[7]";
    let at = PythonLab::new(source);
    at.write("r.toml", SMALL_AGREE);
    let said = at.ok("mark r.toml --agents python:agent.py --out marks").stdout;
    assert!(said.contains("line 2, in agent") && !said.contains("line 20"), "{said}");
}

const SMALL_AGREE: &str = "[[study]]\nkind = 'agree'\nreference = 'minimax:1'\nsample = 3\n\
    plies = '6..6'\npoints = 2\npass = 'nodes_rate == 1'";

#[test]
#[ignore = "needs Python"]
fn a_class_in_which_nobody_loads_has_zeros_but_a_bad_option_is_no_mark() {
    let at = PythonLab::new("");
    at.write("r.toml", SMALL_AGREE);
    at.write("class/ann.py", "def agent(");
    at.write("class/bob.zip", "no archive");
    at.write("broken.py", "def agent(");
    at.write("empty.py", "x = 1");
    at.write("upload/main.py", "def agent(o, c): return o.board.index(0)");
    let mark = |spec: &str| format!("mark r.toml --agents {spec} --out marks --force");
    assert!(at.ok(&mark("python:class:confine=off")).stderr.contains("every mark is 0"));
    assert_eq!(column(&at.lab.csv("marks/marks.csv"), "total"), ["0", "0"]);
    assert_eq!(column(&at.lab.csv("marks/excluded.csv"), "reason"), ["crash", "unreadable"]);
    at.ok(&mark("python:class/bob.zip"));
    assert!(at.lab.read("marks/results.json").contains("unreadable"));
    assert!(!at.lab.path("marks/report-out-of-date.txt").exists());
    for code in ["class:confine=off", "upload:name=student"] {
        for (option, words) in [
            ("timeout=soon", "bad value `soon`"),
            ("adapter=absent.py", "cannot read `absent.py`"),
            ("adapter=broken.py", "cannot load the adapter: SyntaxError"),
            ("adapter=empty.py", "the adapter has no `agent("),
            ("python=absent", "chooses the interpreter"),
        ] {
            let said = at.refused(&mark(&format!("python:{code}:{option}")));
            assert!(said.contains(words), "{said}");
        }
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn nodes_come_from_a_dictionary_and_a_failed_build_goes_into_the_handout() {
    let at = PythonLab::new("");
    at.write("r.toml", SMALL_AGREE);
    at.write("adapter.py", "def agent(s, o, c): return {'move': o.board.index(0), 'nodes': s.N}");
    // One ply from a position with three empty cells visits four nodes.
    for (name, nodes, build) in [("ann", 4, ""), ("bob", 3, ""), ("cy", 4, "echo 'a<b'; exit 1")] {
        at.write(&format!("class/{name}/main.py"), &format!("N = {nodes}"));
        at.write(&format!("class/{name}/make.sh"), build);
    }
    let options = "adapter=adapter.py:build=(sh<make.sh):confine=off";
    at.ok(&format!("mark r.toml --agents python:class:{options} --out marks"));
    assert_eq!(column(&at.lab.csv("marks/marks.csv"), "total"), ["2", "0", "0"]);
    assert!(handout(&at.lab, "marks", "bob").contains("3 nodes, where 4 are expected"));
    assert!(handout(&at.lab, "marks", "cy").contains("a&lt;b"));
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_changes_before_a_resume_is_marked_afresh() {
    let at = python_lab();
    let study =
        "[[study]]\nkind = 'audit'\nmoves = 'b2 a1 c1'\npoints = 1\npass = 'verdict == unbeaten'\n";
    fs::write(at.lab.path("r.toml"), format!("{study}{study}name = 'again'")).unwrap();
    at.ok("mark r.toml --agents python:agent.py --out marks");
    assert!(at.lab.csv("marks/marks.csv")[0].number("audit") < 1.0);
    let log = at.lab.read("marks/checks.jsonl");
    fs::write(at.lab.path("marks/checks.jsonl"), log.lines().next().unwrap()).unwrap();
    fs::copy(at.lab.path("class/dee.py"), at.lab.path("agent.py")).unwrap();
    assert!(at.ok("resume marks").stderr.contains("marked afresh"));
    assert_eq!(&at.lab.csv("marks/marks.csv")[0]["total"], "2");
}

const SMALL_GRADE: &str = "[[study]]\nkind = 'grade'\nsample = 2\nplies = '{stones}'\n\
    sweep.stones = [5, 6]\npoints = 2\npass = 'forfeits == 0'";

#[test]
#[ignore = "needs Python"]
fn an_adapter_that_works_for_nobody_gives_no_marks() {
    let at = PythonLab::new("");
    at.write("r.toml", SMALL_GRADE);
    at.write("class/ann.py", "def play(board): return board.index(0)");
    at.write("class/bob.py", "def play(board): return board.index(0)");
    let mark = |spec: &str| format!("mark r.toml --agents python:{spec} --out marks --force");
    let class = mark("class:adapter=a.py:confine=off,random");
    let adapter = |before: &str, body: &str| {
        at.write("a.py", &format!("{before}\ndef agent(s, o, c):\n    return {body}"));
    };
    for (before, body, words) in [
        ("import absent", "s.play(o.board)", "No module named 'absent' (the adapter, line 1)"),
        ("", "s.play(o.bord)", "'bord' (the adapter, line 3)"),
        ("", "s.play(o.board) if o.mark == 1 else typo", "NameError"),
    ] {
        adapter(before, body);
        let said = at.refused(&class);
        assert!(said.contains("the adapter `a.py` fails for ann and 1 more: "), "{said}");
        assert!(said.contains(words) && !at.lab.path("marks/marks.csv").exists(), "{said}");
    }
    assert!(at.refused("report marks").contains("lacks 4 jobs"));
    assert!(at.refused(&mark("class/ann.py:adapter=a.py")).contains("NameError"));

    // A student's missing function raises an error in the adapter too, and is only a bad mark.
    adapter("", "s.play(o.board)");
    at.write("class/bob.py", "def other(): pass");
    at.ok(&class);
    assert_eq!(column(&at.lab.csv("marks/marks.csv"), "total"), ["2", "0", "2"]);
    at.ok(&mark("class/bob.py:adapter=a.py"));
}

#[test]
#[ignore = "needs Python and NumPy"]
fn a_failing_network_or_evaluation_costs_only_its_author() {
    let at = PythonLab::new("");
    at.write("r.toml", SMALL_GRADE);
    let network = |check: &str| {
        format!("def network(b):\n    assert {check}\n    return [[1] * 9] * len(b), [0] * len(b)")
    };
    at.write("ann.py", &network("True"));
    // Only the first job has positions of five stones.
    at.write("bob.py", &network("b[0].sum() != 5"));
    at.write("cy.py", "def network(");
    at.write("di.py", "def evaluate(o, c): return 1 / 0");
    let [ann, bob, cy] =
        ["ann", "bob", "cy"].map(|name| format!("puct:4:net=(python:{name}.py):name={name}"));
    let mark = |specs: &str| format!("mark r.toml --agents '{specs}' --out marks --force");
    let said = at.ok(&mark(&format!("{ann},{bob},{cy},ab:1:eval=(python:di.py)"))).stderr;
    assert_eq!(column(&at.lab.csv("marks/marks.csv"), "total"), ["2", "1", "0", "0"]);
    assert!(said.contains("bob forfeits") && said.contains("cy is left out"), "{said}");
    assert!(handout(&at.lab, "marks", "bob").contains("AssertionError"));
    assert!(at.refused(&mark(&cy)).contains("cannot load the network"));
    assert!(at.refused(&mark(&format!("{ann},{cy}:c=big"))).contains("`big`"));
}
