//! A run that is read back gives the results of the live one.

use std::fs;

use ttt_lab::{Compare, Context, Job, Results, RunFolder, Tournament};

use crate::support::{Lab, rules, spec};

fn tournament(specs: &[&str]) -> Tournament {
    let specs = specs.iter().map(|text| spec(text));
    Tournament::new(rules("4x5:gravity")).agents(specs).games(40).seed(u64::MAX)
}

/// Lets `resave` rewrite the run's `games.csv`, and counts that file again.
fn assert_counts_alike(live: Results, resave: fn(String) -> Vec<u8>) {
    let folder = live.folder().unwrap();
    let games = folder.join("games.csv");
    fs::write(&games, resave(fs::read_to_string(&games).unwrap())).unwrap();
    let read = RunFolder::open(folder).unwrap().results().unwrap();
    assert!(read.is_complete());
    let [live, read] = [live, read]
        .map(|results| format!("{results:?} {:?} {}", results.standings(), results.verdict()));
    assert_eq!(live, read);
}

#[test]
fn games_read_back_give_the_summaries_of_the_live_run() {
    for decimal_comma in [false, true] {
        let lab = Lab::new();
        let timed = tournament(&["ab:2:name=(=a;b,c)", "random", "random:name=12"])
            .openings(2)
            .timing(true);
        let sequential = tournament(&["ab:3", "random"]).games(10_000).sprt(0.0, 50.0, 0.05, 0.05);
        for (name, run) in [("timed", timed), ("sequential", sequential)] {
            assert_counts_alike(
                run.decimal_comma(decimal_comma).run_into(lab.path(name)).unwrap(),
                String::into_bytes,
            );
        }
        let levels = Compare::new(rules("4x5:gravity"))
            .evaluations(["open".into(), "zero".into()])
            .depths(1..=2)
            .openings(0)
            .games(7);
        let levels = levels.decimal_comma(decimal_comma).out(lab.path("levels"));
        assert_counts_alike(levels.run_in(&Context::new()).unwrap(), String::into_bytes);
    }
}

#[test]
fn a_file_that_a_spreadsheet_saved_again_counts_the_same() {
    let resaves: [fn(String) -> Vec<u8>; 8] = [
        |text| format!("Game, set and match;;\n\n{}", text.replace(',', ";")).into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.trim_end().replace('\n', "\r").replace('\'', "").into(),
        |text| format!("{};;;\n\n", text.replace(',', ";")).into(),
        |text| text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            let text = format!("\u{feff}{}", text.replace(',', "\t").replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
        |text| {
            let reversed = |row: &str| row.rsplit(',').collect::<Vec<_>>().join("\",\"");
            text.lines()
                .flat_map(|row| format!("note,\"{}\"\n", reversed(row)).into_bytes())
                .collect()
        },
    ];
    let tournament = tournament(&["ab:2:name=Zoë猫", "random:name=-x"]);
    for resave in resaves {
        let lab = Lab::new();
        assert_counts_alike(tournament.run_into(lab.path("run")).unwrap(), resave);
    }
}
