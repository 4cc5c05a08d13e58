//! The settings that choose the positions of `grade` and `agree`: given ones, or a sample.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::base::error::Result;
use crate::commands::request::{Form, HasSettings, Positions, Settings, check_range};
use crate::files::MAX_POSITIONS;

#[derive(Clone, Debug, Default)]
pub struct TestPositions {
    /// The user's positions. Without `is_given`, a sample is drawn instead.
    pub given: Positions,
    pub is_given: bool,
    pub sample: Option<u64>,
    pub plies: Option<RangeInclusive<usize>>,
    /// The limit on positions in a quick trial of an experiment.
    pub cap: Option<u64>,
}

impl TestPositions {
    pub fn with_given(self, given: Positions) -> Self {
        Self { given, is_given: true, ..self }
    }

    /// The most unfinished positions to use.
    pub fn most(&self) -> usize {
        self.cap.map_or(usize::MAX, |cap| cap as usize)
    }

    pub fn sample_size(&self, default: u64) -> Result<usize> {
        let size = check_range(self.sample.unwrap_or(default), "sample", 1..=MAX_POSITIONS as u64)?;
        Ok(self.most().min(size as usize))
    }

    /// The file of positions, with the name of its setting.
    pub fn file(&mut self) -> Option<(&'static str, &mut PathBuf)> {
        Some(("positions", self.given.file.as_mut()?))
    }
}

impl HasSettings for TestPositions {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .arguments("positions", "FILE", |test, given| {
                test.is_given = true;
                test.given.read(given)
            })
            .form(Form::One)
            .help("A file with one position a line, or CSV or JSON; - is standard input");
        settings.group(|test| &mut test.given.notation);
        settings
            .value("sample", "N", |test| &mut test.sample)
            .help("Draw N distinct positions from random games")
            .excludes(&["positions"]);
        settings
            .value("plies", "LOW..HIGH", |test| &mut test.plies)
            .help("Stones on the board in the sample, such as 8..20")
            .excludes(&["positions"]);
    }
}
