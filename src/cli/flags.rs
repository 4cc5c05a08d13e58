//! Flags that several commands share.

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use crate::arena::{MAX_THREADS, all_cores};
use crate::error::{Error, Result};
use crate::rng::fresh_seed;
use crate::rules::Rules;
use crate::sheet::Dialect;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

/// Flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// How to print rows
    #[arg(long, global = true, value_enum, default_value = "table", ignore_case = true)]
    pub format: Format,
    /// Write CSV with semicolons and decimal commas
    #[arg(long, global = true)]
    decimal_comma: bool,
    /// Fix every random choice [default: a fresh seed, which is printed]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Worker threads; results never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64))]
    threads: Option<usize>,
    /// Hide the progress bar
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

impl Common {
    pub fn dialect(&self) -> Dialect {
        Dialect { decimal_comma: self.decimal_comma }
    }

    /// Call it once: without `--seed` each call draws another.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(fresh_seed)
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(all_cores)
    }

    /// Sizes the pool that parallel iterators use.
    pub fn start_threads(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads());
        pool.build_global().map_err(|error| Error::threads(self.threads(), error))
    }
}

#[derive(Args)]
pub struct GameFlag {
    /// The board: 3x3, 6x7 (Connect Four), 7x7, gomoku, 5x5:k=4, 4x5:gravity, ...
    #[arg(long, default_value = "3x3", value_name = "RULES")]
    game: String,
}

impl GameFlag {
    pub fn rules(&self) -> Result<Rules> {
        self.game.parse()
    }
}
