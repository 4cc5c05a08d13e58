//! Figures and tables for a paper.

use std::fs;

use crate::support::{Lab, assert_near, column};

const DEPTHS: &str = "question = 'At which depth?'\ngame = '6x7'\n[[study]]\nkind = 'compare'
    evals = ['nilsson', 'cells', 'zero']\ngames = 4\n";

/// The first attribute of this name.
fn attribute<'a>(svg: &'a str, name: &str) -> &'a str {
    svg.split_once(&format!(" {name}=\"")).unwrap().1.split('"').next().unwrap()
}

/// The size of the text on paper, if the picture's width is in millimetres.
fn points(svg: &str) -> f64 {
    let number = |text: &str| text.trim_end_matches("mm").parse::<f64>().unwrap();
    let inside = number(attribute(svg, "viewBox").split(' ').nth(2).unwrap());
    number(attribute(svg, "font-size")) * number(attribute(svg, "width")) / inside * 72.0 / 25.4
}

fn charts(lab: &Lab) -> Vec<String> {
    let names = lab.names("run").into_iter().filter(|name| name.ends_with(".svg"));
    names.map(|name| lab.read(&format!("run/{name}"))).collect()
}

#[test]
fn charts_have_the_chosen_size_and_text_and_the_page_stays_as_it_was() {
    let lab = Lab::with_run("--agents ab:1..2,random --games 20 --seed 1");
    lab.ok("report run");
    let page = lab.read("run/report.html");
    let ran = lab.ok("report run --width 85mm --height 8cm --font-size 8 --no-title");
    assert_eq!((ran.stderr.as_str(), charts(&lab).len()), ("", 7));
    for svg in charts(&lab) {
        assert_eq!([attribute(&svg, "width"), attribute(&svg, "height")], ["85mm", "80mm"]);
        assert_near(points(&svg), 8.0, 0.01);
        assert!(!svg.contains("font-size=\"15\""), "{svg}");
    }
    assert!(page.contains("font-size=\"15\"") && page == lab.read("run/report.html"));
}

#[test]
fn a_chart_with_too_much_to_show_keeps_its_size_and_says_how_small_its_text_is() {
    let lab = Lab::with_run("--agents ab:1..8 --games 2 --seed 1");
    let said = lab.ok("report run --width 40mm --height 20mm").stderr;
    let svg = lab.read("run/crosstable.svg");
    assert_eq!([attribute(&svg, "width"), attribute(&svg, "height")], ["40mm", "20mm"]);
    assert!(said.contains(&format!("crosstable.svg ({:.1} pt)", points(&svg))), "{said}");
}

#[test]
fn scores_have_a_line_at_a_half_and_dark_cells_have_white_text() {
    let lab = Lab::with_run("--agents perfect,random --games 20 --seed 1");
    lab.ok("report run");
    let svg = lab.read("run/scores.svg");
    let tick = svg.lines().find(|line| line.ends_with(">0.5</text>")).unwrap();
    let dashed = svg.split_once("stroke-dasharray").unwrap().1;
    assert!(attribute(dashed, "d").starts_with(&format!("M{} ", attribute(tick, "x"))), "{svg}");
    assert!(lab.read("run/crosstable.svg").contains("fill=\"#ffffff\">0.9"));
}

#[test]
fn latex_tables_keep_names_as_text_and_go_with_their_run() {
    let lab = Lab::with_run(r"--agents perfect:name=\input{x}&_%,random --games 20 --seed 1");
    lab.ok("report run --latex");
    let summary = lab.read("run/summary-table.tex");
    assert!(summary.contains(r"random & \textbackslash{}input\{x\}\&\_\% & 20 & 0 &"), "{summary}");
    let (table, _checksum) = summary.rsplit_once("% ttt-lab").unwrap();
    assert_eq!(lab.ok("resume run --format latex").stdout, table);
    lab.ok("report run --columns games,Agent");
    assert!(lab.read("run/standings-table.tex").contains("\n20 & random \\\\\n"));
    lab.ok("tournament --agents random,random --games 2 --out run --force");
    assert!(!lab.names("run").iter().any(|name| name.ends_with(".tex")));
}

#[test]
fn bad_choices_are_refused_before_anything_is_written() {
    let lab = Lab::with_run("--agents random,random --games 2");
    let before = lab.names("run");
    for (flags, cause) in [
        ("--width wide", "as in 85mm"),
        ("--width 3.5", "no unit counts pixels"),
        ("--height nan", "from 20mm"),
        ("--font-size 0", "from 4 to 72"),
        ("--columns agent,scor", "did you mean `score`"),
    ] {
        assert!(lab.refused(&format!("report run {flags}")).contains(cause), "{flags}");
    }
    assert_eq!(lab.names("run"), before);
}

#[test]
fn a_comparison_at_several_depths_has_a_depth_column() {
    let lab = Lab::new();
    let rows = lab.rows("compare nilsson zero --depth 3,1 --games 4 --out run");
    assert_eq!(column(&rows, "depth"), ["3", "3", "1", "1"]);
    for row in rows.iter().chain(&lab.csv("run/summary.csv")).chain(&lab.csv("run/standings.csv")) {
        assert!(row["agent"].ends_with(&format!("@{}", &row["depth"])));
    }
    assert!(!lab.rows("compare nilsson zero --depth 1 --games 4")[0].0.contains_key("depth"));
}

#[test]
fn an_experiment_draws_a_band_for_each_pairing_over_the_depths() {
    let lab = Lab::new();
    let study = "depth = '1..2'\nchart = { x = 'depth', bands = true }";
    fs::write(lab.path("a.toml"), format!("{DEPTHS}{study}")).unwrap();
    lab.ok("run a.toml --seed 1 --out run");
    assert_eq!(lab.read("run/compare.svg").matches("fill-opacity").count(), 3);
    lab.ok("report run --latex --width 3in");
    assert_eq!(attribute(&lab.read("run/compare.svg"), "width"), "3in");
    assert!(lab.read("run/compare-table.tex").contains("& Depth \\\\"));

    let study = "depth = '1..{deepest}'\nsweep = { deepest = '1..2' }";
    fs::write(lab.path("a.toml"), format!("{DEPTHS}{study}")).unwrap();
    lab.ok("run a.toml --seed 1 --out run --force");
    assert_eq!(column(&lab.csv("run/compare.csv"), "depth").concat(), "111111111111222222");
    assert!(!lab.path("run/compare-table.tex").exists());
}

#[test]
fn decimals_are_even_down_a_column_on_the_page_and_in_the_terminal() {
    let lab = Lab::with_run("--agents perfect,perfect,random --games 16 --seed 1");
    lab.ok("report run");
    let page = lab.read("run/report.html");
    let summary = page.split_once("Table: summary").unwrap().1;
    assert!(summary.contains("<td>0.500</td><td>0.403</td><td>0.597</td><td>0</td>"));
    let shown = lab.ok("analyse --agents ab:1:eval=line1/4 --moves a1 --all-moves").stdout;
    assert!(shown.contains("0.00") && shown.contains("0.25"), "{shown}");
}
