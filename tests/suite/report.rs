//! `report`: the page, the charts and the workbook of a run folder.

use std::fs::{self, File};
use std::io::read_to_string;
use std::process::Command;

use ttt_lab::{Agent, AgentSpec, Choice, Dice, Game, Tournament};

use crate::support::{Lab, Ran, program, rules};

const AWKWARD: &str =
    "'ab:2:name=(a<script>b & c),ab:1:name==1+1,random:name=Zoë' --games 20 --log-moves";

fn reported(line: &str) -> Lab {
    let lab = Lab::new();
    lab.ok(&format!("--seed 7 {line}"));
    lab.ok("report run");
    lab
}

/// The workbook's XML files whose paths start so, joined.
fn workbook(lab: &Lab, start: &str) -> String {
    let mut archive =
        zip::ZipArchive::new(File::open(lab.path("run/report.xlsx")).unwrap()).unwrap();
    let mut parts = String::new();
    for at in 0..archive.len() {
        let part = archive.by_index(at).unwrap();
        if part.enclosed_name().unwrap().starts_with(start) {
            parts += &read_to_string(part).unwrap();
        }
    }
    parts
}

#[test]
fn a_long_sheet_has_every_row_whether_or_not_the_log_is_as_it_was_written() {
    let lab =
        reported("tournament --agents 'random:name=<a>,ab:1' --games 1200 --timing --out run");
    let sheets = workbook(&lab, "xl/worksheets");
    let (log, last) = (lab.read("run/games.csv"), sheets.split("<row r=\"1201\"").nth(1).unwrap());
    let cells = last.split("</row>").next().unwrap().split("<c").skip(1).map(|cell| {
        let text = cell.split("</").next().unwrap().rsplit('>').next().unwrap();
        text.replace("&lt;", "<").replace("&gt;", ">")
    });
    assert_eq!(Vec::from_iter(cells).join(","), log.lines().last().unwrap());
    assert!(sheets.contains("<dimension ref=\"A1:O1201\""));
    // With other line breaks it has lost its checksum, and every game is replayed.
    std::fs::write(lab.path("run/games.csv"), log.replace('\n', "\r\n")).unwrap();
    let page = lab.read("run/report.html");
    lab.ok("report run");
    assert!(workbook(&lab, "xl/worksheets") == sheets && lab.read("run/report.html") == page);
}

#[test]
fn a_tournament_ends_with_the_command_that_reports_it() {
    let ran = Lab::new().ok("tournament --agents ab:1,random --games 2 --out 'my run'");
    assert!(ran.stdout.ends_with("ttt-lab report 'my run'\n"), "{}", ran.stdout);
}

#[test]
fn the_page_has_the_verdict_first_then_every_chart_and_fetches_nothing() {
    let lab = reported("tournament --agents ab:3,random --sprt 0,50 --out run");
    let page = lab.read("run/report.html");
    assert!(page.find("ab:3 is stronger than random").unwrap() < page.find("<svg").unwrap());
    let charts: Vec<_> =
        lab.names("run").into_iter().filter(|name| name.ends_with(".svg")).collect();
    assert_eq!((charts.len(), page.matches("<svg").count()), (8, 8));
    assert!(!["http", "src=", "href=", "url("].iter().any(|link| page.contains(link)));
    // The two heat maps are coloured cells.
    assert_eq!(workbook(&lab, "xl/charts").matches("<c:chartSpace").count(), 6);
}

#[test]
fn awkward_names_stay_text_everywhere() {
    let lab = reported(&format!("tournament --out run --agents {AWKWARD}"));
    let sheets = workbook(&lab, "xl/worksheets") + &workbook(&lab, "xl/sharedStrings.xml");
    assert!(!sheets.contains("<f>") && !sheets.contains("'=1+1"));
    let files = ["report.html", "standings.svg", "crosstable.svg", "sides.svg"];
    let texts = files.map(|name| lab.read(&format!("run/{name}")));
    for text in texts.into_iter().chain([sheets, workbook(&lab, "xl/charts")]) {
        assert!(!text.contains("<script"));
        for name in ["a&lt;script&gt;b &amp; c", "=1+1", "Zoë"] {
            assert!(text.contains(name), "no {name} in {text}");
        }
    }
    assert!(lab.read("run/games.csv").contains(",'=1+1,"));
}

#[test]
fn the_leaderboard_has_each_score_that_the_games_give_and_every_link_has_its_section() {
    let lab = reported("tournament --out run --agents ab:1..3 --against random,winblock --games 8");
    let (page, games) = (lab.read("run/report.html"), lab.csv("run/games.csv"));
    for (at, agent) in ["ab:1", "ab:2", "ab:3"].into_iter().enumerate() {
        let link = format!("href=\"#agent-{at}\">{agent}<");
        let row = page.lines().find(|line| line.contains(&link)).unwrap();
        let shown = row.split("%\">").skip(1).map(|cell| cell[..5].to_owned());
        let counted = games[16 * at..][..16].chunks(8).map(|games| {
            let count = |winner| games.iter().filter(|game| &game["winner"] == winner).count();
            format!("{:.3}", (2 * count(agent) + count("")) as f64 / 16.0)
        });
        assert_eq!(Vec::from_iter(shown), Vec::from_iter(counted));
        assert!(page.contains(&format!("<section id=\"agent-{at}\">\n<h3>{agent}</h3>")));
    }
    assert_eq!(page.matches("href=").count(), page.matches("<section").count());
    assert!(workbook(&lab, "xl/workbook.xml").contains("name=\"leaderboard\""));
    assert!(workbook(&lab, "xl").contains("vs winblock") && !lab.path("run/handouts.zip").exists());
}

#[test]
fn a_large_field_gets_a_short_verdict_and_its_long_parts_folded() {
    let agents = "random,".repeat(32);
    let lab =
        reported(&format!("tournament --out run --agents {agents}ab:9 --against random --games 8"));
    let page = lab.read("run/report.html");
    let verdict = page.lines().find(|line| line.contains("The best score against")).unwrap();
    assert!(verdict.contains("ab:9") && !page.contains("is stronger than"), "{verdict}");
    let (top, _) = page.split_once("<details>").unwrap();
    assert_eq!((top.matches("href=").count(), top.contains("<svg")), (33, false));
}

#[test]
fn a_report_repeats_to_the_byte() {
    let labs = [(); 2].map(|()| reported(&format!("tournament --out run --agents {AWKWARD}")));
    for name in labs[0].names("run") {
        let [first, second] = labs.each_ref().map(|lab| fs::read(lab.path("run").join(&name)));
        assert!(first.unwrap() == second.unwrap(), "{name} differs");
    }
}

#[cfg(unix)]
#[test]
fn the_command_on_the_page_plays_the_same_games() {
    for line in [
        &format!("tournament --out run --decimal-comma --agents {AWKWARD}"),
        "tournament --out run --agents ab:2,ab:2,mcts:9,ab:nodes=50 --games 5 --sides fixed",
        "tournament --out run --agents ab:2,heuristic --games 20 --openings 2 --balanced",
        "compare nilsson mine nilsson --define 'mine=2*line2 + cells' --depth 1,3 --games 6 --out run",
        "compare --out run --game 5x5 --nodes 60 --near 1 --sprt -9,200 --games 8 -- '-min(open, 3)' cells",
    ] {
        let lab = reported(line);
        let page = lab.read("run/report.html");
        let shown = page.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
        let command = shown.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        let script = command.replacen("ttt-lab", "\"$0\"", 1);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, &program()]).current_dir(lab.path("run"));
        let ran = Ran::of(&mut shell);
        assert_eq!(ran.status, Some(0), "{command}: {}", ran.stderr);
        let again = format!("run/results/runs/{}", lab.names("run/results/runs")[0]);
        assert_eq!(lab.read(&format!("{again}/games.csv")), lab.read("run/games.csv"), "{command}");
    }
}

#[test]
fn an_unfinished_run_gets_charts_of_its_games_and_no_verdict() {
    let lab = Lab::with_run("--agents ab:1..3 --games 10 --openings 1");
    let (manifest, games) = (lab.read("run/manifest.toml"), lab.read("run/games.csv"));
    fs::write(lab.path("run/manifest.toml"), manifest.replace("played = 30", "played = 0"))
        .unwrap();
    for played in [0, 1, 13] {
        let rows: String = games.split_inclusive('\n').take(played + 1).collect();
        fs::write(lab.path("run/games.csv"), rows).unwrap();
        lab.ok("report run");
        let page = lab.read("run/report.html");
        assert!(page.contains("No verdict") && page.contains(&format!("first {played} of 30")));
        assert!(page.contains("<svg") == (played > 0) && !page.contains("NaN"));
    }
}

#[test]
fn the_workbook_says_when_a_log_is_too_long_for_a_sheet() {
    let lab =
        reported("tournament --agents random,random --games 1048576 --game 1x2:k=2:free --out run");
    let text = workbook(&lab, "xl/sharedStrings.xml");
    assert!(text.contains("games.csv is too long for a sheet") && text.contains("1,048,576 rows"));
}

#[test]
fn force_removes_the_old_report_and_nothing_of_the_users() {
    let lab =
        reported("tournament --agents ab:3,random --sprt 0,50 --openings 2 --balanced --out run");
    fs::write(lab.path("run/mine.svg"), "").unwrap();
    lab.ok("tournament --agents ab:1,random --games 2 --out run --force");
    let left = ["games.csv", "manifest.toml", "mine.svg", "standings.csv", "summary.csv"];
    assert_eq!(lab.names("run"), left);
}

#[test]
fn a_damaged_log_is_refused_and_nothing_is_written() {
    let lab = Lab::with_run("--agents ab:1,random --games 4 --log-moves");
    let before = lab.names("run");
    fs::write(lab.path("run/moves.csv"), lab.read("run/moves.csv").replace("\n2,", "\n0,"))
        .unwrap();
    let ran = lab.run("report run");
    assert!(ran.status == Some(2) && ran.stderr.contains("moves.csv, line"), "{ran:?}");
    assert_eq!(lab.names("run"), before);
}

#[test]
fn the_workbook_says_when_a_chart_has_too_many_series() {
    let lab = Lab::new();
    let study = "question = 'Are all drawn?'
        [[study]]\nname = 'many'\nkind = 'nodes'\nsweep = { depth = '1..2', copy = '1..256' }
        agents = 'ab:{depth}:name=agent{copy}'
        chart = { x = 'depth', y = 'nodes', series = 'agent' }";
    std::fs::write(lab.path("many.toml"), study).unwrap();
    lab.ok("run many.toml --seed 1 --out run");
    assert!(workbook(&lab, "xl/sharedStrings.xml").contains("the first 255 of 256 series"));
}

#[test]
fn every_chart_names_the_rules_and_the_lengths_include_wins_by_forfeit() {
    /// Plays any cell, even one that is taken.
    struct Careless;
    impl Agent for Careless {
        fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
            let cells = if dice.below(4) == 0 { game.moves() } else { &[] };
            cells
                .first()
                .copied()
                .unwrap_or(game.legal_moves()[dice.below(game.legal_moves().len())])
                .into()
        }
    }
    let (lab, agents) =
        (Lab::new(), [AgentSpec::custom("careless", || Careless), "random".parse().unwrap()]);
    let run = Tournament::new(rules("3x3:misere")).agents(agents).games(400).seed(1);
    run.run_into(lab.path("run")).unwrap();
    lab.ok("report run");
    for name in lab.names("run").iter().filter(|name| name.ends_with(".svg")) {
        assert!(
            lab.read(&format!("run/{name}")).contains(" on 3x3:k=3:free:misere</text>"),
            "{name}"
        );
    }
    // The shares in the workbook's chart are those of the picture, and cover every game.
    let sheet = workbook(&lab, "xl/charts");
    let chart =
        sheet.split("<c:chartSpace").find(|chart| chart.contains("'lengths chart'")).unwrap();
    let lines = chart.split("<c:yVal>").skip(1).map(|line| line.split("</c:yVal>").next().unwrap());
    let shares = lines.flat_map(|line| line.split("<c:v>").skip(1));
    let sum: f64 = shares.filter_map(|share| share.split('<').next()?.parse::<f64>().ok()).sum();
    crate::support::assert_near(sum, 1.0, 1e-4);
}
