//! The setting that says how many stones the positions of a sample have.

use std::ops::RangeInclusive;

use super::check_values::FromText;
use crate::board::Rules;
use crate::error::{Error, Result, quoted};

impl FromText for RangeInclusive<usize> {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let ends = low.trim().parse().ok().zip(high.trim().parse().ok());
        ends.map(|(low, high)| low..=high).ok_or_else(|| {
            Error::input(format!("bad {name} {}", quoted(text)))
                .fix("write a number of stones, or a range such as `8..20`")
        })
    }
}

pub fn check_plies(plies: &RangeInclusive<usize>, rules: Rules) -> Result<()> {
    let (&low, &high) = (plies.start(), plies.end());
    if low <= high && high < rules.cells() {
        return Ok(());
    }
    let fix = format!(
        "write a number of stones, or a range from low to high within `0..{}`",
        rules.cells() - 1
    );
    Err(Error::input(format!("bad plies `{low}..{high}`")).fix(fix).about("plies"))
}
