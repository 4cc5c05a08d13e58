//! A study's CSV file, read back and checked against the manifest's checksums.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::manifest::{ExperimentManifest, FinishedJob, checksum};
use super::study::Study;
use crate::base::error::{Error, Result};
use crate::files::sheet::{Cell, Dialect, Sheet};
use crate::files::{Lines, TableHeader, TableReader};

const RESTORE: &str =
    "put back the file that the run wrote, or move it away and let `ttt-lab resume` make it again";

pub struct StudyCsv<'a> {
    path: PathBuf,
    pub columns: Vec<String>,
    dialect: Dialect,
    jobs: &'a [FinishedJob],
}

impl<'a> StudyCsv<'a> {
    pub fn new(folder: &Path, study: &Study, manifest: &'a ExperimentManifest) -> Result<Self> {
        // A stored run keeps to the columns that it began with.
        let revision = match (manifest.header.is_first_revision(), manifest.has_error_rates) {
            (true, _) => 1,
            (_, false) => 2,
            _ => u32::MAX,
        };
        let mut columns = study.columns()?;
        columns.retain(|name| study.sweep.has(name) || study.first_revision_with(name) <= revision);
        Ok(Self {
            path: folder.join(study.file_name()),
            columns,
            dialect: manifest.dialect(),
            jobs: manifest.jobs_of(&study.name),
        })
    }

    /// The header and the whole jobs that start the file, and the number of those jobs. A truncated
    /// or missing file is accepted, and one with any other change is refused.
    pub fn intact_prefix(&self) -> Result<(Vec<u8>, usize)> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| self.fault(format!("cannot read it: {error}")))?,
        };
        let changed = |line: usize| {
            self.fault(format!(
                "line {line} is not as the run wrote it: \
                 the file was edited, or saved again by a spreadsheet"
            ))
        };
        let header = self.dialect.line(self.columns.iter());
        // A crash can leave zeros in place of the last bytes.
        let written = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1)];
        let body = written.strip_prefix(&header[..]);
        let body = body.or(header.starts_with(written).then_some(&[])).ok_or_else(|| changed(1))?;
        let lines = body.split_inclusive(|&byte| byte == b'\n');
        let lines: Vec<&[u8]> = lines.filter(|line| line.ends_with(b"\n")).collect();
        let mut expected = checksums(self.jobs);
        if let Some(at) = lines.iter().position(|line| expected.next() != Some(&checksum(line))) {
            return Err(changed(at + 2));
        }
        let (mut prefix, mut jobs, mut rest) = (header, 0, &lines[..]);
        while let Some(own) = self.jobs.get(jobs).and_then(|job| rest.split_off(..job.rows.len())) {
            prefix.extend(own.concat());
            jobs += 1;
        }
        Ok((prefix, jobs))
    }

    /// The rows of the jobs that the file holds whole, and how many jobs those are.
    ///
    /// The file may have been saved again by a spreadsheet, as long as every value is unchanged.
    pub fn read(&self) -> Result<(Sheet, usize)> {
        let all = Lines::open(&self.path).and_then(|lines| self.sheet(lines, self.jobs));
        all.map(|sheet| (sheet, self.jobs.len())).or_else(|error| {
            let (bytes, jobs) = self.intact_prefix().map_err(|_| error)?;
            Ok((self.sheet(Lines::new(&bytes[..], ""), &self.jobs[..jobs])?, jobs))
        })
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(cause).fix(RESTORE).within(self.path.display())
    }

    /// The rows of `jobs`, picked out of `lines` by their checksums.
    fn sheet(&self, lines: Lines, jobs: &[FinishedJob]) -> Result<Sheet> {
        let fits =
            |header: &TableHeader| self.columns.iter().all(|name| header.column(name).is_some());
        let mut table = TableReader::find(lines, fits)?.ok_or_else(|| {
            self.fault(format!("no line names all of the columns {}", self.columns.join(", ")))
        })?;
        let places: Vec<_> =
            self.columns.iter().flat_map(|name| table.header.column(name)).collect();
        let mut found: HashMap<String, VecDeque<Vec<Cell>>> = HashMap::new();
        while table.advance()? {
            let row: Vec<_> = places
                .iter()
                .map(|&at| Cell::from_field(table.row.get(at)).keeping_digits())
                .collect();
            found.entry(checksum(&self.dialect.row(&row))).or_default().push_back(row);
        }
        let mut rows = Vec::new();
        for (checksum, line) in checksums(jobs).zip(2_u64..) {
            rows.push(found.get_mut(checksum).and_then(VecDeque::pop_front).ok_or_else(|| {
                self.fault(format!(
                    "the row that the run wrote on line {line} is changed or gone: \
                     it was edited, or a spreadsheet rounded or converted a value"
                ))
            })?);
        }
        Ok(Sheet { columns: self.columns.clone(), rows })
    }
}

fn checksums(jobs: &[FinishedJob]) -> impl Iterator<Item = &String> {
    jobs.iter().flat_map(|job| &job.rows)
}
