//! The properties that the targets in `fuzz/` hold each parser to. None starts a program.
//!
//! Where a target needs a board, the first line of its input names one.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::time::Duration;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::agent::outside::{Replies, Reply, gomocup};
use crate::agent::{AgentSpec, Choice, Entrant};
use crate::arena::Tally;
use crate::base::dice::Dice;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::system::Context;
use crate::board::{Game, Notation, Rules, Side, moves_text};
use crate::commands::by_name;
use crate::commands::engine::gomocup::{GomocupBoard, serve};
use crate::commands::engine::player::Player;
use crate::commands::engine::ugi::{read_go, read_position};
use crate::eval::model::decode;
use crate::eval::model::file::with_checksum;
use crate::eval::{Boards, Definitions, split_lists};
use crate::files::{Lines, Position, PositionFormat, PositionReader, saved_games};
use crate::program::{Assignment, ClassFolder, FileVersions, check_readable};
use crate::store::RunFolder;
use crate::store::exact::ExactLogs;

/// Splits a fuzz input into its first line and the bytes after that line.
fn split_line(data: &[u8]) -> Option<(&str, &[u8])> {
    let at = data.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&data[..at]).ok()?, &data[at + 1..]))
}

fn split_rules(data: &[u8]) -> Option<(Rules, &[u8])> {
    split_line(data).and_then(|(rules, rest)| Some((rules.parse().ok()?, rest)))
}

/// The value, if the input was accepted. Asserts that any error is bad input with a cause.
#[track_caller]
fn accepted<T>(result: Result<T>) -> Option<T> {
    let check = |error: &Error| {
        assert!(error.kind() == ErrorKind::BadInput && !error.cause().is_empty(), "{error:?}");
    };
    result.inspect_err(check).ok()
}

/// Splits a fuzz input into files at each form feed. The first line of each is its name.
fn split_files(data: &[u8]) -> impl Iterator<Item = (&str, &[u8])> {
    data.split(|&byte| byte == b'\x0C').filter_map(split_line)
}

/// Checks that each position parses back from its moves, its board and its name in results, in any
/// notation, and that the file reads the same in UTF-16 with Windows line endings. Any saved games in it
/// must be legal.
pub fn positions(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let Some(text) = accepted(Lines::new(data, "file").into_text()) else { return };
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let again = Lines::new(&saved[..], "file").into_text().unwrap();
    assert_eq!(again.trim_end(), text.trim_end());

    for wanted in [None, Some(rules)] {
        let games = accepted(saved_games(Lines::new(text.as_bytes(), "file"), wanted));
        for game in games.flatten().into_iter().flatten().map(|saved| saved.game) {
            assert!(wanted.is_none_or(|rules| rules == game.rules()));
            Game::from_moves(game.rules(), &moves_text(game.moves())).unwrap();
        }
    }
    for (columns_from, offsets) in [(1, false), (0, true)] {
        check_positions(
            &text,
            PositionFormat { rules, notation: Notation { columns_from, offsets } },
        );
    }
}

fn check_positions(text: &str, format: PositionFormat) {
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

/// The input is a model file less its checksum, which no fuzzer could guess. An accepted model must
/// value every position of a game, and read back from its own bytes. The input is also read as a
/// network's answer.
pub fn models(data: &[u8]) {
    let rules = Rules::new(3, 3, 3, true).unwrap();
    let mut boards = Boards::new(rules);
    boards.push(&Game::new(rules));
    for (weights, value) in boards.read_answer("net", data).iter().flat_map(|it| it.iter()) {
        assert!(value.abs() <= 1.0 && weights.iter().all(|it| it.is_finite() && *it >= 0.0));
    }
    accepted(decode(data));
    let Some(checkpoint) = accepted(decode(&with_checksum(data.to_vec()))) else { return };
    let mut game = Game::new(checkpoint.model.training.rules);
    while let Some(&cell) = game.legal_moves().last() {
        assert!(checkpoint.model.value(&game, Side::X).is_finite());
        game.play_all(&[cell]);
    }
    let bytes = checkpoint.to_bytes();
    assert!(decode(&bytes).unwrap().to_bytes() == bytes);
}

/// The input is the files of a tournament, an experiment or a marking. Checks that every game read
/// from them is legal, and is the same when looked up by its number.
///
/// No fuzzer could guess the checksum of an experiment or a rubric, so it replaces `CHECKSUM`.
pub fn run_folders(data: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let experiment = split_files(data).find(|(name, _)| *name == "experiment.toml");
    let checksum = format!("{:08x}", crc32fast::hash(experiment.unwrap_or_default().1));
    let is_plain = |name: &str| {
        let (stem, ending) = name.split_once('.').unwrap_or_default();
        let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
        [stem, ending].iter().all(|word| (1..20).contains(&word.len()) && is_word(word))
    };
    for (name, bytes) in split_files(data).filter(|(name, _)| is_plain(name)) {
        let text = str::from_utf8(bytes).map(|text| text.replace("CHECKSUM", &checksum));
        fs::write(folder.path().join(name), text.as_ref().map_or(bytes, String::as_bytes)).unwrap();
    }
    accepted(RunFolder::open(folder.path())).inspect(check_run);
    accepted(by_name::read(folder.path(), &Context::new().threads(1)));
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

    // Also exercise the stricter log reader that `resume` and `merge` use.
    let Some(mut exact) = accepted(ExactLogs::open(run)) else { return };
    for played in 0..run.schedule.total_games() {
        let Some(record) = accepted(exact.next()).flatten() else { return };
        assert_eq!(record.number(), run.schedule.fixture(played).number);
    }
}

/// The input is an archive, or else the files to put in one; it also serves as an adapter. Checks
/// that each submission that is found lies within the archive, and can be read or is refused.
pub fn submissions(data: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let [saved, packed] = ["saved.tgz", "packed.zip"].map(|name| folder.path().join(name));
    fs::write(&saved, data).unwrap();
    let mut zip = ZipWriter::new(File::create(&packed).unwrap());
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in split_files(data) {
        let _ = zip.start_file(name, stored).map(|()| zip.write_all(bytes));
    }
    zip.finish().unwrap();

    let mut adapted = Assignment::default();
    adapted.read_adapter(&saved, &FileVersions::default()).unwrap();
    let of_engines = Assignment::of_engines(vec!["./engine".into()]).unwrap();
    // Each takes a third of the inputs, since every reading unpacks the archive again.
    let assignment = &[Assignment::default(), adapted, of_engines][data.len() % 3];
    for archive in [saved, packed] {
        accepted(check_readable(&archive, assignment));
        let Ok(Some(class)) = ClassFolder::find(&archive, assignment) else { continue };
        for member in class.submissions.iter().take(4) {
            assert!(member.path.starts_with(&archive), "{:?}", member.path);
            accepted(check_readable(&member.path, assignment));
        }
    }
}

/// Checks that parsed rules survive printing and parsing again, and that a random game ends, keeps
/// off the blocked cells, and can be taken back.
pub fn games(data: &[u8]) {
    let Some(rules) = accepted(String::from_utf8_lossy(data).parse::<Rules>()) else { return };
    assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
    let mut game = after_random_moves(rules, rules.playable_cells());
    assert!(game.outcome().is_some());
    assert!(game.moves().iter().all(|&cell| !rules.is_blocked(cell)));
    while game.undo().is_some() {}
    assert_eq!(game.legal_moves(), Game::new(rules).legal_moves());
}

/// Checks that an agent's full spec, as stored in a manifest, parses back to the same agent.
pub fn agents(data: &[u8]) {
    // Use 3x3, with or without gravity: on larger boards `perfect` takes a second to check.
    let rules = Rules::new(3, 3, 3, data.len() % 2 == 1).unwrap();
    let entrant = |spec: &AgentSpec| Entrant::untried(spec, rules, &Definitions::default());
    let text = String::from_utf8_lossy(data);
    let Some(specs) = accepted(AgentSpec::parse_list(&text)) else { return };
    assert!((1..=256).contains(&specs.len()));
    // Skip what would open or copy whatever file the fuzzer names, or ask a program for its paths.
    if ["python", "copy", "confine"].iter().any(|word| text.to_lowercase().contains(word))
        || specs.iter().any(|it| it.submission_path().is_some())
    {
        return;
    }
    for first in specs.iter().take(4).filter_map(|spec| accepted(entrant(spec))) {
        let again = AgentSpec::parse_list(first.spec.as_ref().unwrap()).unwrap();
        let [again] = again.as_slice() else { panic!("{:?} is {again:?}", first.spec) };
        let again = entrant(&again.clone().named(&first.name)).unwrap();
        assert_eq!(
            (again.spec, again.noise, again.memory),
            (first.spec, first.noise, first.memory)
        );
    }
}

/// The input is rules, a line of formulas, then a file of evaluations or of a table. Checks that each
/// formula has a bounded value, is equal to its terms joined again, and compiles.
pub fn formulas(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let text = String::from_utf8_lossy(data);
    let (list, file) = text.split_once('\n').unwrap_or((&text, ""));
    let mut definitions = Definitions::default();
    let names = accepted(definitions.read_from(file, "evals".as_ref())).unwrap_or_default();
    let game = after_random_moves(rules, rules.cells() / 3);
    let names = names.into_iter().map(|(name, _)| name);
    let sheet = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    fs::write(&sheet, file).unwrap();
    let table = format!("table({})", sheet.path().display());
    for text in split_lists(&[list.to_owned()]).into_iter().chain(names).take(4).chain([table]) {
        let Some(formula) = accepted(definitions.parse(&text, rules)) else { continue };
        let value = formula.value(&game, Side::X);
        assert!(value.abs() <= 1e12, "{value}");
        assert!(formula.shares(&game, Side::O).iter().all(|share| share.is_finite()));
        let terms: Vec<&str> = formula.terms().collect();
        assert_eq!(
            definitions.parse(&terms.join(" "), rules).unwrap().value(&game, Side::X),
            value
        );
        // Compile only for k <= 3, since the pattern tables for longer lines take milliseconds.
        match rules.plain() {
            Some(plain) if rules.k() <= 3 => _ = formula.plans(plain),
            _ => _ = formula.general_plans(),
        }
    }
}

pub fn after_random_moves(rules: Rules, plies: usize) -> Game {
    let (mut game, mut dice) = (Game::new(rules), Dice::new(0));
    while game.moves().len() < plies && game.outcome().is_none() {
        game.play(dice.pick(game.legal_moves())).unwrap();
    }
    game
}

/// Each line is read as an engine's or a Python agent's reply, and as the words of a host's `position`
/// and `go`. All of the lines are then served as a Gomocup host's commands.
pub fn ugi(data: &[u8]) {
    let Some((rules, data)) = split_rules(data) else { return };
    let (mut game, mut replies) = (after_random_moves(rules, 2), Replies::default());
    let mut stones = GomocupBoard::new(rules);
    for line in String::from_utf8_lossy(data).lines() {
        if let Ok(Reply::Best(choice)) = replies.parse_line(line, &game) {
            let cell = choice.cell().unwrap();
            assert!(choice.value.is_none_or(f64::is_finite));
            assert_eq!(game.parse_move(&cell.to_string()).unwrap(), cell);
            assert_eq!(game.legal_moves().contains(&cell), game.play(cell).is_ok());
        }
        let mut fields = line.split(';');
        let (action, figures) = (fields.next().unwrap(), [(); 3].map(|()| fields.next()));
        if let Ok(choice) = Choice::read_answer(&game, action, figures) {
            assert!(game.legal_moves().contains(&choice.cell().unwrap()));
        }
        // The same line, as a stone of Gomocup's `BOARD`.
        if let Some([x, y, owner]) = gomocup::numbers(line)
            && accepted(stones.add([x, y, owner])).is_some()
        {
            let cell = gomocup::cell_at([x, y], rules).unwrap();
            assert_eq!(gomocup::point_text(cell, rules), format!("{x},{y}"));
            assert!(accepted(stones.game(rules)).is_none_or(|game| game.stone(cell).is_some()));
        }
        let words: Vec<&str> = line.split_whitespace().skip(1).collect();
        if let Some(read) = accepted(read_position(rules, &words).map_err(|it| it.error)) {
            let again = Game::from_moves(rules, &moves_text(read.moves())).unwrap();
            assert_eq!((again.to_string(), again.outcome()), (read.to_string(), read.outcome()));
            game = read;
        }
        if let Some(time) = read_go(&words, &game).time {
            let given = words.iter().filter_map(|word| word.parse::<u64>().ok()).max();
            assert!(time <= Duration::from_millis(given.unwrap_or(0)));
        }
    }
    let player =
        Player::new("random".parse().unwrap(), Definitions::default(), rules, Dice::new(0));
    if let Some(player) = accepted(player) {
        accepted(serve(player, Box::new(Cursor::new(data.to_vec())), Box::new(io::sink())));
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn every_target_holds_on_its_seeds_whole_or_cut_short() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
        let check = |name: &str, target: fn(&[u8])| {
            // These write many files for each input, so fewer cuts are tried.
            let step = if ["run_folders", "submissions"].contains(&name) { 11 } else { 1 };
            let source = fs::read_to_string(root.join(format!("fuzz_targets/{name}.rs"))).unwrap();
            assert!(source.contains(&format!("ttt_lab::fuzzing::{name}(data)")), "{source}");
            for seed in fs::read_dir(root.join("seeds").join(name)).unwrap() {
                let seed = fs::read(seed.unwrap().path()).unwrap();
                (0..=seed.len()).rev().step_by(step).for_each(|length| target(&seed[..length]));
            }
        };
        check("games", games);
        check("agents", agents);
        check("formulas", formulas);
        check("positions", positions);
        check("ugi", ugi);
        check("models", models);
        check("run_folders", run_folders);
        check("submissions", submissions);
    }
}
