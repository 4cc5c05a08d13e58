//! The properties that the targets in `fuzz/` hold each parser to. None starts a program.
//!
//! Where a target needs a board, the first line of its input names one.

mod files;
mod specs;
mod ugi;

pub use files::{models, positions, run_folders};
pub use specs::{agents, formulas, games};
pub use ugi::ugi;

use crate::board::Rules;
use crate::error::{Error, ErrorKind, Result};

/// The rules on the first line, and the rest.
fn split_rules(data: &[u8]) -> Option<(Rules, &[u8])> {
    let at = data.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&data[..at]).ok()?.parse().ok()?, &data[at + 1..]))
}

/// What was read. Anything else must be refused as bad input, with a cause.
#[track_caller]
fn accepted<T>(result: Result<T>) -> Option<T> {
    let check = |error: &Error| {
        assert!(error.kind() == ErrorKind::BadInput && !error.cause().is_empty(), "{error:?}");
    };
    result.inspect_err(check).ok()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn every_target_holds_on_its_seeds_cut_at_any_byte() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
        let check = |name: &str, target: fn(&[u8])| {
            let source = fs::read_to_string(root.join(format!("fuzz_targets/{name}.rs"))).unwrap();
            assert!(source.contains(&format!("ttt_lab::fuzzing::{name}(data)")), "{source}");
            for seed in fs::read_dir(root.join("seeds").join(name)).unwrap() {
                let seed = fs::read(seed.unwrap().path()).unwrap();
                (0..=seed.len()).for_each(|length| target(&seed[..length]));
            }
        };
        check("games", games);
        check("agents", agents);
        check("formulas", formulas);
        check("positions", positions);
        check("ugi", ugi);
        check("models", models);
        check("run_folders", run_folders);
    }
}
