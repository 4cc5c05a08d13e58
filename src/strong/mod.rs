//! The engine of `strong`: a selective search with a fitted evaluation, checked by the solver.
//!
//! Stored runs depend on its moves: a change to them needs a new engine revision.

mod engine;
mod evaluation;
mod features;
mod fit;
mod network;
mod pattern;
mod position;
mod purse;
mod repertoire;
mod root;
mod score;
mod search;
mod selectivity;
mod shape;
mod sight;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod weights;

use std::fs;
use std::path::Path;

pub use engine::{Engine, Found, Settings};
pub use purse::Purse;

use crate::error::{Error, Result};

/// Writes `repertoire.bin`, `weights.bin` and `network.bin` into `folder`.
pub fn write_data(folder: &Path) -> Result<()> {
    let write = |name: &str, bytes: Vec<u8>| {
        fs::write(folder.join(name), bytes)
            .map_err(|error| Error::failed(format!("cannot write {name}: {error}")))
    };
    write("repertoire.bin", repertoire::build()?)?;
    write("weights.bin", fit::fit_every_family()?)?;
    write("network.bin", fit::fit_the_network()?)
}
