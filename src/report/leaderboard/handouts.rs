//! `handouts.zip`: each agent's section as a page of its own.

use std::collections::HashSet;
use std::io::{self, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Leaderboard;
use super::sections::Section;
use crate::error::Result;
use crate::report::page::{framed, note};
use crate::store::{HANDOUTS, OutputSet};

/// In characters, of up to four bytes each, where a file's name may have 255.
const LONGEST_STEM: usize = 60;

impl Leaderboard<'_> {
    /// Each page ends with the `notes`, which must name no agent.
    pub fn write_handouts(&self, files: &OutputSet, notes: &[String]) -> Result<()> {
        let notes: String = notes.iter().map(|text| note(text)).collect();
        files.write_with(HANDOUTS, |draft| {
            let (mut archive, mut taken) = (ZipWriter::new(draft), HashSet::new());
            for Section { name, summary, details, .. } in self.sections() {
                archive.start_file(free_name(name, &mut taken), SimpleFileOptions::default())?;
                archive
                    .write_all(framed(name, &format!("{summary}{details}{notes}")).as_bytes())?;
            }
            archive.finish().map(drop).map_err(io::Error::from)
        })
    }
}

/// The nearest name that any system allows a file, and that differs from those `taken` by more
/// than its case.
fn free_name(agent: &str, taken: &mut HashSet<String>) -> String {
    let allowed = |c: char| if c.is_control() || "<>:\"/\\|?*".contains(c) { '_' } else { c };
    let stem: String =
        agent.trim_start_matches('.').chars().map(allowed).take(LONGEST_STEM).collect();
    let (mut name, mut copy) = (format!("{stem}.html"), 1);
    while !taken.insert(name.to_lowercase()) {
        copy += 1;
        name = format!("{stem} ({copy}).html");
    }
    name
}
