//! What every command that plays games into a run folder does.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::flags::{Common, Format};
use super::output::{print, rules_line, warn};
use super::{progress, results};
use crate::arena::{Sides, Tally, Tournament};
use crate::error::{Error, Result};
use crate::store::{Destination, Folder, record, summary_sheet};
use crate::units::{counted, grouped};

#[derive(Clone, Copy, ValueEnum)]
enum SidesFlag {
    /// The agents take turns to be X
    Alternate,
    /// The first-listed agent is always X
    Fixed,
}

#[derive(Args)]
pub struct MatchFlags {
    /// Who plays X
    #[arg(long, value_enum, default_value = "alternate")]
    sides: SidesFlag,
    /// The run folder [default: a new one under results/runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a run that is already in the folder
    #[arg(long)]
    force: bool,
    /// Also write moves.csv, with a row for every move
    #[arg(long)]
    log_moves: bool,
    /// Add time columns, which differ from run to run
    #[arg(long)]
    timing: bool,
}

/// A run that has ended, complete or not.
pub struct Played {
    pub tally: Tally,
    folder: Folder,
    elapsed: Duration,
}

impl MatchFlags {
    /// Checks everything, then plays.
    pub fn play(&self, tournament: Tournament, command: &str, common: &Common) -> Result<Played> {
        let mut tournament = tournament.seed(common.seed()).threads(common.threads());
        tournament.sides = match self.sides {
            SidesFlag::Alternate => Sides::Alternate,
            SidesFlag::Fixed => Sides::Fixed,
        };
        (tournament.log_moves, tournament.timing) = (self.log_moves, self.timing);
        let contest = tournament.check()?;
        let stop = progress::stop_on_signal();
        let destination = Destination { path: self.out.as_deref(), command, force: self.force };
        let folder = Folder::claim(&destination)?;

        let bar = progress::bar(contest.schedule.total_games(), "games", common);
        let started = Instant::now();
        let show = |tally: &Tally| bar.set_position(tally.played());
        let tally = record(&contest, &folder, command, common.dialect(), &stop, show)?;
        Ok(Played { tally, folder, elapsed: started.elapsed() })
    }
}

impl Played {
    /// Prints the results and where the files are. An unfinished run ends in an error.
    pub fn report(&self, common: &Common) -> Result<()> {
        let (tally, schedule) = (&self.tally, &self.tally.schedule);
        if common.format == Format::Table {
            print(format!("{}\n\n{}", rules_line(schedule.rules), results::tables(tally)))?;
        } else {
            common.print_sheet(&summary_sheet(tally))?;
        }
        results::warnings(tally).into_iter().for_each(warn);

        let seconds = self.elapsed.as_secs_f64();
        let rate = tally.played() as f64 / seconds;
        let rate = if rate < 100.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
        common.remark(format!(
            "\n{} in {seconds:.2} s ({rate} games a second), seed {}\nFiles in {}: {}",
            counted(tally.played(), "game"),
            schedule.seed,
            self.folder.path.display(),
            self.folder.contents().collect::<Vec<_>>().join(", ")
        ))?;
        if tally.is_complete() {
            return Ok(());
        }
        Err(Error::interrupted(format!(
            "interrupted: the files hold the first {} of {}",
            grouped(tally.played()),
            counted(schedule.total_games(), "game")
        )))
    }
}
