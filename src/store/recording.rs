//! Plays a contest into a run folder.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::folder::{
    Destination, FORFEITS, Folder, GAMES, MANIFEST, MOVES, PRINTED, STANDINGS, SUMMARY,
};
use super::logs::{Format, Rows};
use super::manifest::Manifest;
use super::sheets::{standings_sheet, summary_sheet};
use crate::arena::{Contest, Summary, Tally, Tournament, run};
use crate::error::{Error, Result};
use crate::sheet::Dialect;
use crate::stop::Stop;

impl Tournament {
    /// Like [`run`](Self::run), and writes the same files as the `tournament` command.
    /// `folder` is created if need be, and must not hold a run.
    pub fn run_into(&self, folder: impl AsRef<Path>) -> Result<Vec<Summary>> {
        let contest = self.check()?;
        let command = "tournament";
        let folder =
            Folder::claim(&Destination { path: Some(folder.as_ref()), command, force: false })?;
        let tally =
            record(&contest, &folder, command, Dialect::default(), &Stop::default(), |_| {})?;
        Ok(tally.summaries())
    }
}

/// Streams the games to the logs, then writes the summaries of as many as were played.
pub fn record(
    contest: &Contest,
    folder: &Folder,
    command: &str,
    dialect: Dialect,
    stop: &Stop,
    mut progress: impl FnMut(&Tally),
) -> Result<Tally> {
    let save_manifest = |tally: &Tally| {
        folder
            .replace(MANIFEST, Manifest::new(command, contest, tally, dialect).to_toml().as_bytes())
    };
    let mut tally = Tally::new(contest.schedule.clone());
    save_manifest(&tally)?;
    let format = Format::new(&contest.schedule, dialect);
    let mut games = Log::create(folder.file(GAMES), &format.games_header())?;
    let moves = contest.log_moves.then(|| Log::create(folder.file(MOVES), &format.moves_header()));
    let mut moves = moves.transpose()?;
    let mut forfeits = None;

    let commit = |rows: &Rows, tally: &Tally| {
        // Moves go first, so a game that is in `games.csv` has all of its moves logged.
        moves.iter_mut().try_for_each(|log| log.append(&rows.moves))?;
        if forfeits.is_none() && !rows.forfeits.is_empty() {
            forfeits = Some(Log::create(folder.file(FORFEITS), &format.forfeits_header())?);
        }
        forfeits.iter_mut().try_for_each(|log| log.append(&rows.forfeits))?;
        games.append(&rows.games)?;
        progress(tally);
        Ok(())
    };
    run(contest, &mut tally, stop, || Rows::new(&format), commit)?;

    save_printed(contest, folder)?;
    folder.replace(SUMMARY, &summary_sheet(&tally).to_csv(dialect))?;
    folder.replace(STANDINGS, &standings_sheet(&tally).to_csv(dialect))?;
    save_manifest(&tally)?;
    Ok(tally)
}

/// What the outside programs printed, if anything, each under its name.
fn save_printed(contest: &Contest, folder: &Folder) -> Result<()> {
    let sections = contest.entrants.iter().filter_map(|entrant| {
        let text = Some(entrant.program()?.printed()).filter(|text| !text.is_empty())?;
        Some(format!("==> {} <==\n{}\n", entrant.name, text.trim_end()))
    });
    let text = sections.collect::<Vec<_>>().join("\n");
    if text.is_empty() { Ok(()) } else { folder.replace(PRINTED, text.as_bytes()) }
}

struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    fn create(path: PathBuf, header: &[u8]) -> Result<Self> {
        let file = File::create(&path).map_err(|error| Error::writing(&path, error))?;
        let mut log = Self { path, file };
        log.append(header).map(|()| log)
    }

    fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.file.write_all(rows).map_err(|error| Error::writing(&self.path, error))
    }
}
