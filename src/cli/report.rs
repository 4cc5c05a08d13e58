//! `ttt-lab report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::Common;
use super::output::warn;
use super::{progress, results, resume};
use crate::error::Result;
use crate::experiment;
use crate::report::RunReport;
use crate::store::{Folder, PAGE, Run};

/// Turn a run folder into a web page, a workbook and SVG charts
#[derive(Args)]
#[command(after_help = "Example:
  ttt-lab tournament --game 6x7 --agents ab:1..4 --games 200 --out depths
  ttt-lab report depths")]
pub struct Arguments {
    /// The folder that a run printed; the report is written into it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    let path = &Folder::open(&arguments.folder)?.path;
    let (folder, names) = if experiment::is_experiment(path) {
        let report = experiment::report(path)?;
        report.warnings.iter().for_each(warn);
        (path.clone(), report.files)
    } else {
        report_games(path, common)?
    };
    common.remark(format!(
        "Files in {}: {}\nOpen {} in a browser.",
        folder.display(),
        names.join(", "),
        folder.join(PAGE).display()
    ))
}

/// Reports a tournament or a comparison. Returns its folder, and the names of the new files.
fn report_games(path: &Path, common: &Common) -> Result<(PathBuf, Vec<String>)> {
    let run = Run::open(path)?;
    let bar = progress::bar(run.manifest.games_played, "games read", common);
    let report = RunReport::read(run, || bar.inc(1))?;
    drop(bar);
    if !report.tally().is_complete() {
        let command = resume::command_for(path);
        warn(format!(
            "the run is unfinished, so this covers only part of it\n  to finish it: {command}"
        ));
    }
    let bar = progress::bar(report.log_rows(), "rows written", common);
    let names = report.write(&results::warnings(report.tally()), || bar.inc(1))?;
    Ok((report.folder().to_owned(), names))
}
