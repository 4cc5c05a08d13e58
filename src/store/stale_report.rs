//! The files of a report, and what becomes of them when their run changes.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::atomic_write::{replace_with, write_failure};
use super::folder::{CHARTS, HANDOUTS, MANIFEST, OPENINGS, PAGE, WORKBOOK, table_charts};
use super::header::listed_files;
use super::output_file::FileState;
use super::seal::Seal;
use crate::base::error::Result;

/// The file which says that the folder's report is out of date.
pub const STALE_NOTICE: &str = "report-out-of-date.txt";
const LATEX_TABLES: [&str; 2] = ["standings-table.tex", "summary-table.tex"];

/// The files in `folder` that have a name which its report may use.
pub fn report_files(folder: &Path) -> Vec<String> {
    let usual = [PAGE, WORKBOOK, HANDOUTS, OPENINGS].into_iter().chain(CHARTS).chain(LATEX_TABLES);
    let mut names: Vec<String> = usual.map(str::to_owned).chain(table_charts()).collect();
    for name in listed_files(&fs::read(folder.join(MANIFEST)).unwrap_or_default()) {
        names.extend(name.strip_suffix(".csv").map(|study| format!("{study}-table.tex")));
        names.extend((name.ends_with(".svg") || name.ends_with(".tex")).then_some(name));
    }
    names.retain(|name| folder.join(name).symlink_metadata().is_ok());
    names.sort();
    names.dedup();
    names
}

/// Removes the report's files that are as we wrote them, and leaves a notice that names the others.
pub fn retire_report(folder: &Path) -> Result<()> {
    let mut names = report_files(folder);
    if names.is_empty() {
        return Ok(());
    }
    // Keep a symbolic link, since the next report should be written through it.
    names.retain(|name| {
        let path = folder.join(name);
        path.is_symlink()
            || FileState::at(&path) != FileState::Unchanged
            || fs::remove_file(path).is_err()
    });
    write_stale_notice(folder, &names)
}

/// Writes the [`STALE_NOTICE`]. `kept` are the files that still show the old results.
pub fn write_stale_notice(folder: &Path, kept: &[String]) -> Result<()> {
    let mut text = "The report is out of date: the run has changed since.\n".to_owned();
    if !kept.is_empty() {
        let kept = kept.join(", ");
        text +=
            &format!("These may hold your work, so they were kept, with the old results: {kept}\n");
    }
    text += "To make it again, in this folder: ttt-lab report .\n";
    let path = folder.join(STALE_NOTICE);
    if !FileState::at(&path).may_be_replaced(false) {
        return Ok(());
    }
    let sealed = |draft: &mut File| {
        draft.write_all(text.as_bytes()).and_then(|()| Seal::of(&path).append(draft))
    };
    replace_with(&path, Box::new(sealed)).map_err(|error| write_failure(&path, error))
}

/// Removes the [`STALE_NOTICE`] after a new report is written, unless the user has edited it.
pub fn remove_stale_notice(folder: &Path) {
    let path = folder.join(STALE_NOTICE);
    if FileState::at(&path) == FileState::Unchanged {
        let _ = fs::remove_file(path);
    }
}
