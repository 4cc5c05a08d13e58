//! Files of positions, and run folders.

use std::{env, fs, process};

use super::{accepted, split_rules};
use crate::arena::Tally;
use crate::board::{Game, Notation, Side, moves_text};
use crate::error::Result;
use crate::input::{Format, Lines, Position, PositionReader};
use crate::model::{decode, sealed};
use crate::store::{ExactLogs, RunFolder};

/// Parts the files of a run folder in the input: a form feed, which none of them holds.
const NEXT_FILE: u8 = 0x0C;

/// Each position reads back from its moves, from its board and from its name in results, in any
/// notation, and the file reads the same as Windows would save it.
pub fn positions(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let Some(text) = accepted(Lines::new(data, "file").into_text()) else { return };
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let again = Lines::new(&saved[..], "file").into_text().unwrap();
    assert_eq!(again.trim_end(), text.trim_end());

    for (columns_from, offsets) in [(1, false), (0, true)] {
        check_positions(&text, Format { rules, notation: Notation { columns_from, offsets } });
    }
}

fn check_positions(text: &str, format: Format) {
    let read_all = |text: &str| -> Result<Vec<Position>> {
        PositionReader::new(Lines::new(text.as_bytes(), "file"), format)?.collect()
    };
    let (rules, read) = (format.rules, read_all(text));
    assert!(read.as_ref().err().is_none_or(|error| error.cause().starts_with("file")));
    for position in accepted(read).unwrap_or_default() {
        let (game, line) = (position.game(), position.line);
        assert!((1..=text.lines().count()).contains(&line), "line {line}");
        let board = game.to_string();
        assert_eq!(Game::from_moves(rules, &moves_text(game.moves())).unwrap().to_string(), board);
        // On a larger board with gravity, the search for an order of moves may give up.
        if !rules.gravity() || rules.cells() <= 42 {
            let drawn = Game::from_board(rules, &board).unwrap();
            assert_eq!((drawn.to_string(), drawn.outcome()), (board, game.outcome()));
            let again = &read_all(&format!("position,label\n{},a", position.text)).unwrap()[0];
            assert_eq!((&again.game, again.began), (game, position.began));
        }
    }
}

/// A model's file without its checksum, which no fuzzer could guess. What is read values every
/// position of a game, and reads back from its own bytes.
pub fn models(data: &[u8]) {
    accepted(decode(data));
    let Some(checkpoint) = accepted(decode(&sealed(data.to_vec()))) else { return };
    let mut game = Game::new(checkpoint.model.training.rules);
    while let Some(&cell) = game.legal_moves().last() {
        assert!(checkpoint.model.value(&game, Side::X).is_finite());
        game.play_all(&[cell]);
    }
    let bytes = checkpoint.to_bytes();
    assert!(decode(&bytes).unwrap().to_bytes() == bytes);
}

/// A manifest, `games.csv` and `moves.csv`. The games that are read are legal, and each is the
/// same when it is looked up by its number.
pub fn run_folders(data: &[u8]) {
    let folder = env::temp_dir().join(format!("ttt-lab-fuzz-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    let names = ["manifest.toml", "games.csv", "moves.csv"];
    for (name, bytes) in names.into_iter().zip(data.split(|&byte| byte == NEXT_FILE)) {
        fs::write(folder.join(name), bytes).unwrap();
    }
    accepted(RunFolder::open(&folder)).inspect(check_run);
    fs::remove_dir_all(&folder).unwrap();
}

fn check_run(run: &RunFolder) {
    let mut tally = Tally::new(run.schedule.clone());
    for record in accepted(run.games()).into_iter().flatten().map_while(accepted) {
        Game::from_moves(run.schedule.settings.rules, &moves_text(record.moves())).unwrap();
        if let Some(alone) = accepted(run.game(record.number())) {
            assert_eq!(alone.moves(), record.moves());
        }
        tally.count(&[record.facts]);
    }
    let mut scores = tally.summaries().into_iter().filter_map(|summary| summary.score());
    assert!(scores.all(|score| (0.0..=1.0).contains(&score)));
    let rows = accepted(run.move_rows()).into_iter().flatten().map_while(accepted);
    rows.for_each(|cells| assert!(!cells.is_empty()));

    // The stricter reader of `resume` and `merge`.
    let Some(mut exact) = accepted(ExactLogs::open(run)) else { return };
    for played in 0..run.schedule.total_games() {
        let Some(record) = accepted(exact.next()).flatten() else { return };
        assert_eq!(record.number(), run.schedule.fixture(played).number);
    }
}
