//! What every command that plays games into a run folder does.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::flags::{Common, Format, count};
use super::output::{print, rules_line, warn};
use super::{forfeits, progress, report, results};
use crate::arena::{Openings, Sides, Tally, Tournament};
use crate::error::{Error, Result, quoted};
use crate::stats::Sprt;
use crate::store::{Destination, Folder, record, summary_sheet};
use crate::study::verdict;
use crate::units::{counted, grouped};

const MOST_SEQUENTIAL_GAMES: u64 = 1_000_000;

#[derive(Clone, Copy, ValueEnum)]
enum SidesFlag {
    /// The agents take turns to be X
    Alternate,
    /// The first-listed agent is always X
    Fixed,
}

#[derive(Args)]
pub struct MatchFlags {
    /// Games in each pairing; with --sprt, the most [default: 1000; in compare 10000 on small boards]
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,
    /// Start each pair of games with N random plies, or with a position from a file
    /// [default: 0; in compare up to 4]
    #[arg(long, value_name = "N|FILE")]
    openings: Option<String>,
    /// Keep only the openings that are drawn or nearly so
    #[arg(long)]
    balanced: bool,
    /// Stop as soon as it is clear whether the first-listed leads by LO or by HI Elo
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The sequential test's chance of choosing HI when the truth is LO
    #[arg(long, default_value_t = 0.05, requires = "sprt", value_name = "P")]
    alpha: f64,
    /// Its chance of choosing LO when the truth is HI
    #[arg(long, default_value_t = 0.05, requires = "sprt", value_name = "P")]
    beta: f64,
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
        tournament.sprt = self.sequential_test()?;
        if let Some(games) = self.games.or(tournament.sprt.map(|_| MOST_SEQUENTIAL_GAMES)) {
            tournament = tournament.games(games);
        }
        if let Some(openings) = &self.openings {
            tournament.openings = Openings::parse(openings, tournament.rules)?;
        }
        tournament.sides = match self.sides {
            SidesFlag::Alternate => Sides::Alternate,
            SidesFlag::Fixed => Sides::Fixed,
        };
        (tournament.log_moves, tournament.timing) = (self.log_moves, self.timing);
        let mut contest = tournament.check()?;
        let stop = progress::stop_on_signal();
        if self.balanced {
            common.start_threads()?;
            let candidates = contest.candidate_openings()?;
            let bar = progress::bar(candidates.len() as u64, "openings judged", common);
            contest.balance(candidates, &stop, || bar.inc(1))?;
        }
        let destination = Destination { path: self.out.as_deref(), command, force: self.force };
        let folder = Folder::claim(&destination)?;

        let bar = progress::bar(contest.schedule.total_games(), "games", common);
        let started = Instant::now();
        let show = |tally: &Tally| bar.set_position(tally.played());
        let tally = record(&contest, &folder, command, common.dialect(), &stop, show)?;
        Ok(Played { tally, folder, elapsed: started.elapsed() })
    }

    fn sequential_test(&self) -> Result<Option<Sprt>> {
        let Some(text) = &self.sprt else { return Ok(None) };
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        let bounds = text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
        let (elo0, elo1) = bounds.filter(|(low, high)| low < high).ok_or_else(|| {
            Error::input(format!("bad bounds {} for `--sprt`", quoted(text)))
                .fix("write two Elo leads from -1000 to 1000, the lower first, as in `--sprt 0,20`")
        })?;
        if ![self.alpha, self.beta].iter().all(|rate| *rate > 0.0 && *rate < 0.5) {
            return Err(Error::input("an error rate of the sequential test is out of range")
                .fix("`--alpha` and `--beta` lie between 0 and 0.5"));
        }
        Ok(Some(Sprt { elo0, elo1, alpha: self.alpha, beta: self.beta }))
    }
}

impl Played {
    /// Prints what the games show, in plain words.
    pub fn conclude(&self, common: &Common) -> Result<()> {
        common.remark(format!("\nVerdict: {}", verdict(&self.tally).join("\n\n")))
    }

    /// Prints the results and where the files are. An unfinished run ends in an error.
    pub fn report(&self, common: &Common) -> Result<()> {
        let (tally, schedule) = (&self.tally, &self.tally.schedule);
        if common.format == Format::Table {
            print(format!("{}\n\n{}", rules_line(schedule.rules), results::tables(tally)))?;
        } else {
            common.print_sheet(&summary_sheet(tally))?;
        }
        results::warnings(tally).into_iter().for_each(warn);
        forfeits::warn_of_run(tally, &self.folder);

        let seconds = self.elapsed.as_secs_f64();
        let rate = tally.played() as f64 / seconds;
        let rate = if rate < 100.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
        common.remark(format!(
            "\n{} in {seconds:.2} s ({rate} games a second), seed {}\nFiles in {}: {}\nFor charts and a workbook: {}",
            counted(tally.played(), "game"),
            schedule.seed,
            self.folder.path.display(),
            self.folder.contents().collect::<Vec<_>>().join(", "),
            report::command_for(&self.folder.path)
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
