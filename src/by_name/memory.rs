//! Turns a lack of memory into an error, where Rust would abort the program that embeds us.

use crate::error::{Error, Result, message, setting};

/// What must stay free for small allocations, which cannot fail softly. It is over 32M so that
/// glibc always asks the system for it.
const SPARE_BYTES: usize = 40 << 20;

/// Fails unless the system would grant so many `bytes`, with some to spare.
pub fn check_spare_memory(bytes: usize) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes.saturating_add(SPARE_BYTES));
    std::hint::black_box(trial);
    granted.map_err(|_| refused())
}

/// Makes room for `more` items.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    items.try_reserve(more).map_err(|_| refused())?;
    if items.len() < 1024 { Ok(()) } else { check_spare_memory(0) }
}

pub fn refused() -> Error {
    Error::out_of_memory("the system refuses the memory for this table").fix(message![
        "ask for fewer rows, or have a run write its games to a folder, with ",
        setting("out"),
        ", and read its CSV files in parts"
    ])
}
