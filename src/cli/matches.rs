//! The flags that `tournament` and `compare` share, and the run that they start.

use clap::{Args, ValueEnum};

use super::flags::{Common, OutFlags, count};
use super::played::Played;
use super::progress;
use crate::arena::{Openings, Sides, Tournament};
use crate::error::{Error, Result, quoted};
use crate::stats::Sprt;
use crate::store::{Folder, Recording};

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
    /// Play only share I of N, for `ttt-lab merge` to join; needs --seed
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<String>,
    #[command(flatten)]
    out: OutFlags,
    /// Also write moves.csv, with a row for every move
    #[arg(long)]
    log_moves: bool,
    /// Add time columns, which differ from run to run
    #[arg(long)]
    timing: bool,
}

impl MatchFlags {
    /// Checks everything, plays, and prints the results.
    pub fn play(&self, tournament: Tournament, command: &str, common: &Common) -> Result<()> {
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
        tournament.shard = self.shard.as_deref().map(str::parse).transpose()?;
        if tournament.shard.is_some() && !common.has_seed() {
            return Err(Error::input("shards must share a seed, and none is given")
                .fix("give every shard the same one, as in `--seed 1`"));
        }
        let mut contest = tournament.check()?;
        super::cost::check_contest(&contest, common)?;
        let stop = progress::stop_on_signal();
        let destination = self.out.destination(command);
        if self.balanced {
            destination.check()?;
            common.start_threads()?;
            let candidates = contest.candidate_openings()?;
            let bar = progress::bar(candidates.len() as u64, "openings judged", common);
            contest.balance(candidates, &stop, || bar.inc(1))?;
        }
        let folder = Folder::claim(&destination)?;
        let recording = Recording::new(command, contest, common.dialect());
        Played::record(recording, folder, &stop, common)?.report(command, common)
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
