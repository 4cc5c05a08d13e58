//! A study's CSV file, read back and held to the manifest's checksums.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::file::Study;
use super::manifest::{Finished, Manifest, checksum};
use crate::error::{Error, Result};
use crate::input::read_text;
use crate::sheet::{Cell, Dialect, Sheet};

const RESTORE: &str =
    "put back the file that the run wrote, or move it away and let `ttt-lab resume` make it again";

pub struct Table<'a> {
    path: PathBuf,
    columns: Vec<String>,
    dialect: Dialect,
    jobs: &'a [Finished],
}

/// The start of a file that is as the run wrote it, up to the end of a job.
pub struct Intact {
    pub jobs: usize,
    /// At least the header.
    pub bytes: Vec<u8>,
    /// Whether the file lacks a recorded row, or ends in part of one.
    pub is_cut: bool,
}

impl<'a> Table<'a> {
    pub fn new(folder: &Path, study: &Study, manifest: &'a Manifest) -> Self {
        Self {
            path: folder.join(study.file_name()),
            columns: study.columns(),
            dialect: manifest.dialect(),
            jobs: manifest.jobs_of(&study.name),
        }
    }

    /// Takes a file that is cut short or missing, and refuses one with any other change.
    pub fn intact(&self) -> Result<Intact> {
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
        let (mut intact, mut rest) = (Intact { jobs: 0, bytes: header, is_cut: false }, &lines[..]);
        for job in self.jobs {
            let Some(own) = rest.split_off(..job.rows.len()) else { break };
            intact.jobs += 1;
            intact.bytes.extend(own.concat());
        }
        intact.is_cut = intact.jobs < self.jobs.len() || bytes.len() > intact.bytes.len();
        Ok(intact)
    }

    /// The rows of the jobs that the file holds whole, and how many jobs those are.
    ///
    /// A spreadsheet may have saved it again in any form, as long as every value is unchanged.
    pub fn read(&self) -> Result<(Sheet, usize)> {
        let all = read_text(&self.path).and_then(|text| self.sheet(&text, self.jobs));
        all.map(|sheet| (sheet, self.jobs.len())).or_else(|error| {
            let Ok(Intact { jobs, bytes, .. }) = self.intact() else { return Err(error) };
            Ok((self.sheet(&String::from_utf8_lossy(&bytes), &self.jobs[..jobs])?, jobs))
        })
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(cause).fix(RESTORE).within(self.path.display())
    }

    /// The rows of `jobs`, picked out of `text` by their checksums.
    fn sheet(&self, text: &str, jobs: &[Finished]) -> Result<Sheet> {
        let rows = [b',', b';', b'\t'].into_iter().find_map(|mark| self.rows_in(text, mark));
        let rows = rows.ok_or_else(|| {
            self.fault(format!("no line names all of the columns {}", self.columns.join(", ")))
        })?;
        let mut found: HashMap<String, VecDeque<Vec<Cell>>> = HashMap::new();
        for row in rows {
            found.entry(checksum(&self.dialect.row(&row))).or_default().push_back(row);
        }
        let take = |(at, checksum): (usize, &String)| {
            found.get_mut(checksum).and_then(VecDeque::pop_front).ok_or_else(|| {
                self.fault(format!(
                    "the row that the run wrote on line {} is changed or gone: \
                     it was edited, or a spreadsheet rounded or converted a value",
                    at + 2
                ))
            })
        };
        let rows = checksums(jobs).enumerate().map(take).collect::<Result<_>>()?;
        Ok(Sheet { columns: self.columns.clone(), rows })
    }

    /// The rows under the header, in our order of columns; `None` if there is no header.
    fn rows_in(&self, text: &str, delimiter: u8) -> Option<Vec<Vec<Cell>>> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut records = builder.from_reader(text.as_bytes()).into_records().flatten();
        let places: Vec<usize> = records.find_map(|record| {
            let place = |name: &String| record.iter().position(|cell| cell.to_lowercase() == *name);
            self.columns.iter().map(place).collect()
        })?;
        let cells = |record: csv::StringRecord| {
            places.iter().map(|&at| Cell::from_field(record.get(at).unwrap_or(""))).collect()
        };
        Some(records.map(cells).collect())
    }
}

fn checksums(jobs: &[Finished]) -> impl Iterator<Item = &String> {
    jobs.iter().flat_map(|job| &job.rows)
}
