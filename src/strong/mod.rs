//! The engine of `strong`: a selective search with fitted weights, checked by the solver.
//!
//! Stored runs depend on its moves: a change to them needs a new engine revision.

mod engine;
mod features;
mod fit;
mod position;
mod purse;
mod repertoire;
mod root;
mod score;
mod search;
mod selectivity;
mod shape;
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

/// Writes `weights.bin` and `repertoire.bin` into `folder`.
pub fn write_data(folder: &Path) -> Result<()> {
    let write = |name: &str, bytes: Vec<u8>| {
        fs::write(folder.join(name), bytes)
            .map_err(|error| Error::failed(format!("cannot write {name}: {error}")))
    };
    write("repertoire.bin", repertoire::build()?)?;
    write("weights.bin", fit::fit_every_family()?)
}
