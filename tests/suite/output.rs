//! What goes to standard output and standard error, in each format.

use serde_json::Value;

use crate::support::{Lab, Ran};

const TOURNAMENT: &str = "tournament --agents ab:2,random --games 20 --seed 77";
const COMMANDS: [&str; 5] =
    [TOURNAMENT, "perft --depth 3 --distinct", "list agents", "list evals", "list games"];

#[test]
fn json_holds_the_same_rows_as_csv() {
    let lab = Lab::new();
    for line in COMMANDS {
        let json = lab.ok(&format!("{line} --format json")).stdout;
        let (objects, rows) = (serde_json::from_str::<Vec<Value>>(&json).unwrap(), lab.rows(line));
        assert!(!rows.is_empty() && objects.len() == rows.len(), "{line}");
        for (object, row) in objects.iter().zip(rows) {
            assert_eq!(object.as_object().unwrap().len(), row.0.len());
            for (name, text) in &row.0 {
                match &object[name] {
                    Value::Null => assert_eq!(text, ""),
                    // CSV alone marks text that a spreadsheet would rewrite.
                    Value::String(own) => assert_eq!(text.strip_prefix('\'').unwrap_or(text), own),
                    number => assert_eq!(number.as_f64(), Some(row.number(name))),
                }
            }
        }
    }
}

#[test]
fn with_csv_the_output_is_the_summary_and_the_seed_and_folder_go_to_standard_error() {
    let lab = Lab::new();
    let ran = lab.ok(&format!("{TOURNAMENT} --format csv --out somewhere"));
    assert_eq!(ran.stdout, lab.read("somewhere/summary.csv"));
    assert!(ran.stderr.contains("seed 77") && ran.stderr.contains("somewhere"), "{}", ran.stderr);
}

#[test]
fn a_table_starts_with_the_rules_in_words() {
    for line in [TOURNAMENT, "perft --depth 1"] {
        let printed = Lab::new().ok(&format!("{line} --game 6x7")).stdout;
        let first = printed.lines().next().unwrap();
        for words in ["6 rows", "7 columns", "4 in a row", "gravity"] {
            assert!(first.contains(words), "{first}");
        }
    }
}

#[test]
fn the_table_of_a_tournament_shows_results_sides_intervals_effort_and_files() {
    let printed = Lab::new().ok(&format!("{TOURNAMENT} --out somewhere")).stdout;
    let wanted = "Wins,Draws,Losses,as X,as O,Score,Elo,95%,Nodes,games a second,somewhere";
    for words in wanted.split(',') {
        assert!(printed.contains(words), "no {words} in {printed}");
    }
}

#[test]
fn off_a_terminal_there_is_no_progress_bar_and_no_colour() {
    for line in COMMANDS {
        let ran = Lab::new().ok(line);
        assert!(ran.stderr.is_empty() && !ran.stdout.contains('\x1b'), "{ran:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in COMMANDS {
        for format in ["table", "csv", "json"] {
            let (lab, (reader, writer)) = (Lab::new(), std::io::pipe().unwrap());
            drop(reader);
            let ran = Ran::of(lab.command(&format!("{line} --format {format}")).stdout(writer));
            let complains = ran.stderr.contains("error") || ran.stderr.contains("panicked");
            assert!(ran.status == Some(0) && !complains, "{line}: {ran:?}");
        }
    }
}

/// The commands that the program's own help lists.
fn commands(lab: &Lab) -> Vec<String> {
    let help = lab.ok("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names =
        listed.flat_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    names.map(str::to_owned).collect()
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let lab = Lab::new();
    let commands = commands(&lab);
    assert!(commands.contains(&"tournament".to_owned()) && commands.len() > 15, "{commands:?}");
    lab.ok("man --out pages");
    assert!(lab.ok("man").stdout.contains(".TH ttt-lab 1"));
    let scripts = ["bash", "zsh", "fish", "powershell"]
        .map(|shell| lab.ok(&format!("completions {shell}")).stdout);
    for command in commands {
        let help = lab.ok(&format!("{command} --help")).stdout;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("ttt-lab {command}")), "{help}");
        assert!(lab.read(&format!("pages/ttt-lab-{command}.1")).contains("Example"));
        assert!(scripts.iter().all(|script| script.contains(&command)));
    }
}
