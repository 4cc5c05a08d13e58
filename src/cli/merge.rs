//! `ttt-lab merge`.

use std::path::PathBuf;

use clap::Args;

use super::flags::{Common, OutFlags};
use super::played::Played;
use super::progress;
use crate::error::Result;
use crate::store::{Folder, Shards};

/// Join the shards of a run into the folder that one machine would have written
#[derive(Args)]
#[command(after_help = "Example:
  ttt-lab tournament --agents ab:6,random --games 1000 --seed 1 --shard 1/2 --out part1
  ttt-lab tournament --agents ab:6,random --games 1000 --seed 1 --shard 2/2 --out part2
  ttt-lab merge part1 part2 --out whole")]
pub struct Arguments {
    /// The folder of every shard, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    out: OutFlags,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    let shards = Shards::open(&arguments.shards)?;
    common.check_seed_is(shards.schedule.seed)?;
    common.check_dialect_is(shards.manifest.dialect())?;
    let destination = arguments.out.destination("merge");
    destination.path.map(|path| shards.check_apart_from(path)).transpose()?;
    destination.check()?;
    let (stop, total) = (progress::stop_on_signal(), shards.schedule.total_games());
    let bar = progress::bar(total, "games checked", common);
    shards.check_games(&stop, || bar.inc(1))?;
    drop(bar);

    let folder = Folder::claim(&destination)?;
    let bar = progress::bar(total, "games merged", common);
    let tally = shards.merge(&folder, &stop, |tally| bar.set_position(tally.played()))?;
    drop(bar);
    Played::merged(tally, folder).report(&shards.manifest.command, common)
}
