//! The manual's examples run, and what it shows as output is the output.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::docs::{ROOT, pages};
use crate::slurm::SBATCH;
use crate::support::{Lab, Ran, program};

/// Commands that start so build, install or test the project, or have a test of their own.
const BUILDING: [&str; 10] = [
    "cargo install",
    "cargo test",
    "cargo fuzz",
    "cargo bench",
    "cargo run --example",
    "docker build",
    "pip install",
    "maturin",
    "pytest",
    "experiments/run-all.sh",
];

/// The Python of these pages needs the package, whose own tests run it.
const WITH_THE_PACKAGE: [&str; 2] = ["README.md", "python.md"];

/// Examples that would take minutes or need other people's files, and the smaller ones that are run.
const SMALLER: [(&str, &str); 7] = [
    ("ttt-lab tune ", "ttt-lab tune --games 2000 "),
    ("src/search/solver/connect4.book --time 60m --table 8G", "book --time 1s --table 16M"),
    ("slurm.sh 100 ", "slurm.sh 2 "),
    ("ab:8,ab:6 --games 1000000", "ab:8,ab:6 --games 8"),
    ("--positions Test_L1_R1", "--moves 32164625"),
    ("random,random --games 10000000", "random,random --games 1000"),
    ("target/release/ttt-lab 50", "ttt-lab 2"),
];

/// Each passes on the command that it is given for ttt-lab.
const STAND_INS: [(&str, &str); 4] = [
    ("cargo", r#"[[ "$1 $2 $3" == "run --release --" ]] && exec ttt-lab "${@:4}""#),
    ("parallel", r#"exec xargs -I{} "$@""#),
    ("sbatch", SBATCH),
    (
        "docker",
        r#"while [[ $# -gt 0 && $1 != ttt-lab ]]; do shift; done
           set -- "${@/\/submissions/examples/class}"
           exec "${@/\/marks/marks}""#,
    ),
];

enum Example {
    /// With lines that it prints, in this order.
    Command { line: String, output: Vec<String> },
    /// Code that the words before it give a name. If the file exists, this is a part of it.
    File { name: String, text: String },
}

fn command(line: &str) -> Example {
    Example::Command { line: line.to_owned(), output: Vec::new() }
}

/// A command, and under it what it prints.
fn transcript(text: &str) -> Example {
    let mut lines = text.lines().map(str::to_owned);
    Example::Command { line: lines.next().unwrap(), output: lines.collect() }
}

fn code_spans(words: &str) -> impl DoubleEndedIterator<Item = &str> {
    words.split('`').skip(1).step_by(2).collect::<Vec<_>>().into_iter()
}

/// In the order of the page.
fn examples(path: &Path, page: &str) -> Vec<Example> {
    let page = page.replace("\\\n", " ").replace(" |\n  ", " | ");
    let parts: Vec<&str> = page.split("```").collect();
    let of_part = |part: &[&str]| {
        let fenced = part.get(1).map(|block| in_block(path, part[0], block));
        part[0].lines().flat_map(in_prose).chain(fenced.into_iter().flatten()).collect::<Vec<_>>()
    };
    parts.chunks(2).flat_map(of_part).collect()
}

/// An indented line, or whole commands in a sentence or a table.
fn in_prose(line: &str) -> Vec<Example> {
    if let Some(line) = line.strip_prefix("    ") {
        return vec![command(line)];
    }
    let is_a_cell = |span: &str| line.ends_with(&format!("| `{span}` |"));
    let is_whole = |span: &&str| {
        // `ttt-lab model 1` is the first line of a model's file.
        let is_ours = span.starts_with("ttt-lab ") && !span.starts_with("ttt-lab model ");
        is_ours && (is_a_cell(span) || span.split(' ').count() > 2)
    };
    code_spans(line).filter(is_whole).map(command).collect()
}

fn in_block(path: &Path, words_before: &str, block: &str) -> Vec<Example> {
    let (language, text) = block.split_once('\n').unwrap();
    let paragraph = words_before.trim_end().rsplit("\n\n").next().unwrap();
    let named = |ending: &str| code_spans(paragraph).rfind(|span| span.ends_with(ending));
    let file = |name: &str| Example::File { name: name.to_owned(), text: text.to_owned() };
    match (language, named(".toml"), named(".py")) {
        ("sh", ..) => text.lines().map(command).collect(),
        ("text", ..) if text.starts_with("$ ") => text[2..].split("\n$ ").map(transcript).collect(),
        ("text", ..) => Vec::new(),
        ("rust", ..) if path.ends_with("rust.md") => Vec::new(),
        ("python", ..) if WITH_THE_PACKAGE.iter().any(|page| path.ends_with(page)) => Vec::new(),
        ("toml", Some(name), _) | ("python", _, Some(name)) => vec![file(name)],
        ("toml", ..) => vec![file("shown.toml"), command("ttt-lab run shown.toml")],
        _ => panic!("{}: no test runs this block:\n{block}", path.display()),
    }
}

/// A folder with the files that the manual speaks of, and the programs in `bin`.
fn folder_of_a_reader() -> Lab {
    let lab = Lab::new();
    for folder in ["benches", "examples", "experiments"] {
        lab.copy(&format!("{ROOT}/{folder}"), folder);
    }
    fs::write(lab.path("mine.txt"), "4453445322\n").unwrap();
    fs::create_dir(lab.path("bin")).unwrap();
    std::os::unix::fs::symlink(program(), lab.path("bin/ttt-lab")).unwrap();
    for (name, script) in STAND_INS {
        let path = lab.path(&format!("bin/{name}"));
        fs::write(&path, format!("#!/usr/bin/env bash\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    lab
}

fn fault_of(lab: &Lab, line: &str, output: &[String]) -> Option<String> {
    let line = SMALLER.iter().fold(line.to_owned(), |line, (from, to)| line.replace(from, to));
    // The lab stands for the reader's home too.
    let line = line.replace("~/", "./");
    let search_path = format!("{}:{}", lab.path("bin").display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &line]).current_dir(lab.path("")).env("PATH", search_path);
    let ran = Ran::of(shell.env_remove("TTT_LAB"));
    let refused = output.first().is_some_and(|line| line.starts_with("error:"));
    if ran.status != Some(if refused { 2 } else { 0 }) {
        return Some(format!("`{line}` ends with {:?}: {}", ran.status, ran.stderr));
    }
    let mut printed = if refused { &ran.stderr } else { &ran.stdout }.lines();
    let missing = output.iter().find(|&line| !printed.any(|found| found == line))?;
    Some(format!("`{line}` lacks `{missing}`:\n{}{}", ran.stdout, ran.stderr))
}

/// `TTT_LAB_PAGE=review.md` runs one page.
#[test]
#[ignore = "slow, and needs Python"]
fn every_example_runs_and_prints_what_the_manual_shows() {
    let wanted = std::env::var("TTT_LAB_PAGE").unwrap_or_else(|_| ".md".to_owned());
    let (mut count, mut faults) = (0, String::new());
    for (path, page) in pages() {
        if !path.to_str().unwrap().ends_with(&wanted) {
            continue;
        }
        let lab = folder_of_a_reader();
        for example in examples(&path, &page) {
            match example {
                Example::File { name, text } => {
                    let before = fs::read_to_string(lab.path(&name)).unwrap_or_default();
                    fs::write(lab.path(&name), before + &text).unwrap();
                }
                Example::Command { line, .. } if BUILDING.iter().any(|of| line.starts_with(of)) => {
                }
                Example::Command { line, output } => {
                    let fault = fault_of(&lab, &line, &output);
                    faults.extend(fault.map(|fault| format!("{}: {fault}\n", path.display())));
                    count += 1;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(count >= 100 || wanted != ".md", "only {count} examples were found");
}
