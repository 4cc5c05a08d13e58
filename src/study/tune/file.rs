//! The evaluations file that holds a tuned formula.

use std::collections::BTreeMap;

use super::tuning::{TUNED, Tuning};
use crate::error::Result;
use crate::eval::{read_sheet, with_numbers};

impl Tuning<'_> {
    /// Its text: the result, with the user's names that it may depend on.
    pub fn weights_file(&self, tuned: &str) -> Result<String> {
        let mut used = self.definitions.used_by(tuned);
        // The file may be far from that of a table.
        let whole = with_numbers(tuned, |file| Ok(read_sheet(file.as_ref())?.to_string()))?;
        used.insert(TUNED, &whole);
        let Tuning { rules, depth, games, seed, .. } = self;
        let table =
            toml::to_string(&BTreeMap::from([("evals", used)])).expect("TOML holds any text");
        let about = format!("# on {rules} at depth {depth}, with {games} games and seed {seed}");
        Ok(format!("# Weights fitted by ttt-lab tune\n{about}\n\n{table}"))
    }
}
