//! How Moodle, Blackboard, Canvas and Gradescope name what students hand in.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::folders::{MAIN, entries, file_name, is_among, is_python};
use super::location::DEFAULT_NAMES;
use super::snapshot::Original;
use super::source::PythonSource;

pub const GRADESCOPE_LIST: &str = "submission_metadata.yml";

/// Each author's name and number, with their files under the names that they had before a website
/// put its prefix to them.
pub fn uploads(folder: &Path) -> Vec<(String, Vec<Original>)> {
    let mut by_author: Vec<(String, Vec<Original>)> = Vec::new();
    let (mut numbers, mut unlike) = (HashSet::new(), Vec::new());
    for path in entries(folder).unwrap_or_default().into_iter().filter(|path| path.is_file()) {
        let stored = file_name(&path);
        let (author, name) = match (marked_parts(&stored), canvas_parts(&stored)) {
            (Some((author, name)), _) => (author.to_owned(), name.to_owned()),
            (_, Some((author, number, name))) => {
                // Canvas never repeats a file number, so a repeat means the names are not Canvas's.
                if !numbers.insert(format!("{author}/{number}")) {
                    unlike.push(author.clone());
                }
                (author, name)
            }
            _ => continue,
        };
        match by_author.iter_mut().rfind(|(known, _)| *known == author) {
            Some((_, files)) => files.push((path, name)),
            None => by_author.push((author, vec![(path, name)])),
        }
    }
    by_author.retain(|(author, files)| !unlike.contains(author) && !are_of_several_people(files));
    by_author
}

/// Whether files that are named like Canvas's, such as `cs_101_1001_ann.py`, are separate agents.
fn are_of_several_people(files: &[Original]) -> bool {
    let mut code = Vec::new();
    for (path, name) in files {
        let name = without_attempt(name).unwrap_or_else(|| name.clone());
        let is_entry = name == MAIN || is_among(&name, DEFAULT_NAMES);
        if files.len() < 2 || is_entry || marked_parts(&file_name(path)).is_some() {
            return false;
        }
        code.extend(is_python(&name).then(|| (name, PythonSource::read(path))));
    }
    let is_imported = |name: &str| code.iter().any(|(_, other)| other.imports_file(name));
    let mut agents = code.iter().filter(|(name, own)| own.defines_an_agent() && !is_imported(name));
    agents.next().is_some_and(|(first, _)| agents.any(|(other, _)| other != first))
}

/// The author and the original file name in `Ann Lee_12_assignsubmission_file_main.py`. For a
/// folder, the file name is empty.
pub fn moodle_parts(name: &str) -> Option<(&str, &str)> {
    let (author, rest) = name.split_once("_assignsubmission_")?;
    Some((author, rest.split_once('_').map_or(rest, |(_, name)| name)))
}

/// Like [`moodle_parts`], or the same in Blackboard's `HW1_lee_attempt_2024-10-03-23-59-01_main.py`.
/// The time stays with the author, so that two attempts are never mixed.
fn marked_parts(name: &str) -> Option<(&str, &str)> {
    moodle_parts(name).or_else(|| {
        let (time, file) = name.split_once("_attempt_")?.1.split_once('_')?;
        has_groups(time, &[4, 2, 2, 2, 2, 2]).then(|| (&name[..name.len() - file.len() - 1], file))
    })
}

/// The author, the file number and the original file name in `lee_LATE_1004_5004_main.py`, or
/// with anonymous grading in `anon_Ab3dE_5004_main.py`.
fn canvas_parts(name: &str) -> Option<(String, &str, String)> {
    let words: Vec<&str> = name.split('_').collect();
    // A Canvas id has several digits, unlike the 4 in `connect_4_1001_ann.py`.
    let is_id = |at: usize| words[at].len() > 1 && is_number(words[at]);
    let is_author = |at: usize| is_id(at) || words[at - 1] == "anon" && words[at].len() == 5;
    let at = (1..words.len().saturating_sub(2)).find(|&at| is_author(at) && is_id(at + 1))?;
    let author = words[..=at].iter().filter(|word| !word.eq_ignore_ascii_case("late")).copied();
    Some((author.collect::<Vec<_>>().join("_"), words[at + 1], words[at + 2..].join("_")))
}

/// Strips what Canvas adds to a resubmitted file: `helper-1.py` gives `helper.py`. From the ninth
/// upload of a name on, it adds a UUID.
pub fn without_attempt(name: &str) -> Option<String> {
    let (stem, ending) = name.split_once('.')?;
    let is_attempt = |text: &str| is_number(text) || has_groups(text, &[8, 4, 4, 4, 12]);
    let (at, _) = stem.match_indices('-').find(|(at, _)| is_attempt(&stem[at + 1..]))?;
    Some(format!("{}.{ending}", &stem[..at]))
}

/// Whether `text` is groups of these `lengths`, with hyphens between them.
fn has_groups(text: &str, lengths: &[usize]) -> bool {
    text.split('-').map(str::len).eq(lengths.iter().copied())
}

pub fn is_gradescope_folder(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

/// The authors of each folder of a Gradescope export, by the folder's name.
pub fn gradescope_authors(export: &Path) -> BTreeMap<String, String> {
    let list = std::fs::read(export.join(GRADESCOPE_LIST)).unwrap_or_default();
    let list = String::from_utf8_lossy(&list);
    let (mut authors, mut folder, mut section) = (BTreeMap::<String, String>::new(), "", "");
    // The file is YAML in one fixed layout, of which only these keys matter.
    for line in list.lines().map(str::trim_end) {
        if is_gradescope_folder(line.trim_end_matches(':')) {
            folder = line.trim_end_matches(':');
        } else if line.starts_with("  :") {
            section = line.trim();
        } else if let Some(name) = line.trim_start_matches([' ', '-']).strip_prefix(":name: ")
            && section == ":submitters:"
        {
            let name = name.trim_matches(['"', '\'']).replace("''", "'");
            let names = authors.entry(folder.to_owned()).or_default();
            *names = if names.is_empty() { name } else { format!("{names} & {name}") };
        }
    }
    authors
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
