//! Finds the work within what one person handed in, however deep in folders it lies.

use std::path::Path;

use super::archive::{is_archive, read_whole};
use super::assignment::Assignment;
use super::folders::{
    MAIN, ending_of, files_below, folder_of, is_among, is_python, last_part, words_of,
};
use super::source::PythonSource;
use super::websites::without_attempt;
use crate::base::error::quoted;
use crate::base::text::listed;

/// If several files define an agent, a file with one of these names is preferred.
pub const DEFAULT_NAMES: &str = "agent.py submission.py";
/// What a submission in Python must hold, as [`lack_of`] words it.
pub const PYTHON_OR_ARCHIVE: &str = "`.py`, `.zip`, `.tar` or `.tar.gz` file";
/// A file with one of these extensions or names is no program, in any language.
const DOCUMENTS: &str = "pdf doc docx odt rtf pages txt md html png jpg jpeg gif svg xls xlsx csv ppt \
    pptx rar 7z gz xz bz2 readme license";
/// A path with one of these words may be a version that its author has put aside.
const DRAFT_WORDS: &str = "old backup bak copy starter";
/// The extensions of what compilers make. A program with no extension is such a product too.
const PRODUCTS: &str = "class jar o obj a so dll exe out";
/// Build tools, each with a file that it looks for in its working folder.
const BUILD_FILES: [(&str, &str); 7] = [
    ("make", "Makefile"),
    ("make", "makefile"),
    ("make", "GNUmakefile"),
    ("cmake", "CMakeLists.txt"),
    ("cargo", "Cargo.toml"),
    ("go", "go.mod"),
    ("ant", "build.xml"),
];

pub enum Found {
    /// The path of an archive that must be unpacked before the work can be found.
    Archive(String),
    Work(Location),
}

/// Paths from the top of a submission.
pub struct Location {
    /// The folder in which the work is built and run: empty, or ending in `/`.
    pub root: String,
    /// The file that a Python agent loads. In another language, it need not exist.
    pub entry: String,
}

/// Finds the work in `folder`. The error says why there is none.
pub fn locate(folder: &Path, assignment: &Assignment) -> Result<Found, String> {
    let files = files_below(folder);
    let archive = files.iter().find(|file| is_archive(file)).cloned().map(Found::Archive);
    if let Some(entry) = assignment.required_entry() {
        match find_named(&files, entry)? {
            Some(location) => return Ok(Found::Work(location)),
            None if assignment.is_built(entry) => {}
            None => return archive.ok_or_else(|| lack_of(&format!("`{entry}`"), &files)),
        }
    }
    if !assignment.takes_any_language() {
        return Ok(match find_entry(folder, &files, assignment)? {
            entry if is_archive(&entry) => Found::Archive(entry),
            entry => Found::Work(Location { root: folder_of(&entry).to_owned(), entry }),
        });
    }
    if !files.iter().any(|file| is_code(file)) {
        return archive.ok_or_else(|| lack_of("code", &files));
    }
    let root = named_root(&files, assignment)
        .unwrap_or_else(|| folder_of_code(folder, &files, assignment));
    let is_open = assignment.entry.is_none() && assignment.supplied_entry().is_none();
    let guess = is_open.then(|| find_entry(folder, &files, assignment).ok()).flatten();
    let entry = guess.filter(|file| is_python(file));
    let entry = entry.unwrap_or_else(|| format!("{root}{}", assignment.entry_name()));
    Ok(Found::Work(Location { root: root.to_owned(), entry }))
}

/// The message for a submission that lacks `what`, which says what it holds instead.
pub fn lack_of(what: &str, files: &[String]) -> String {
    match files {
        [] => "it is empty".to_owned(),
        _ => format!("it has no {what}, only {}", in_quotes(files)),
    }
}

pub fn in_quotes(names: &[impl AsRef<str>]) -> String {
    let names: Vec<String> = names.iter().map(|name| quoted(name.as_ref())).collect();
    listed(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Whether the file may be a program or its source, in any language.
pub fn is_code(file: &str) -> bool {
    let ending = ending_of(file).unwrap_or(last_part(file));
    !is_archive(file) && !is_among(&ending.to_lowercase(), DOCUMENTS)
}

/// Whether a build may have made the file, on the student's machine.
pub fn is_product(file: &str) -> bool {
    ending_of(file).is_none_or(|ending| is_among(ending, PRODUCTS))
}

/// Whether pytest would take the file for a test.
fn is_test(file: &str) -> bool {
    is_python(file) && (last_part(file).starts_with("test_") || file.ends_with("_test.py"))
}

/// The Python file to load from among the `files` of `folder`, or else the archive that holds it.
fn find_entry(folder: &Path, files: &[String], assignment: &Assignment) -> Result<String, String> {
    let has_more_than_tests = files.iter().any(|file| is_python(file) && !is_test(file));
    let code = files.iter().filter(|file| is_python(file) && is_test(file) != has_more_than_tests);
    let code: Vec<(&str, PythonSource)> =
        code.map(|file| (file.as_str(), PythonSource::read(&folder.join(file)))).collect();
    let merit = |file: &str| {
        let source = code.iter().find(|(own, _)| *own == file);
        source.map_or(0, |(_, source)| assignment.count_met_by(source))
    };
    let most = code.iter().map(|(_, source)| assignment.count_met_by(source)).max().unwrap_or(0);
    let is_for_adapter = assignment.adapter.is_some() && most > 0;
    let agents = code.iter().filter(|(file, source)| match is_for_adapter {
        true if last_part(file) == MAIN => merit(file) > 0 || assignment.is_imported_by(source),
        true => merit(file) == most,
        false => last_part(file) == MAIN || source.may_define_an_agent(),
    });
    let mut candidates: Vec<&str> = agents.map(|(file, _)| *file).collect();
    if candidates.is_empty() {
        candidates.extend(files.iter().map(String::as_str).filter(|file| is_archive(file)));
    }
    if candidates.is_empty() {
        candidates.extend(code.iter().map(|(file, _)| *file));
    }
    keep_likeliest(&mut candidates);
    prefer(&mut candidates, &|file| last_part(file) == MAIN);
    prefer(&mut candidates, &|file| is_among(last_part(file), DEFAULT_NAMES));
    prefer(&mut candidates, &|file| merit(file) > 0);
    let is_imported = |file: &str, by: &dyn Fn(&str) -> bool| {
        code.iter().any(|(other, source)| *other != file && by(other) && source.imports_file(file))
    };
    let rivals = candidates.clone();
    prefer(&mut candidates, &|file| !is_imported(file, &|other| rivals.contains(&other)));
    // A file's own name only breaks a tie, since Colab names real work `Copy of ...`.
    prefer(&mut candidates, &|file| !is_draft(file));
    // An adapter calls the module that the student's own game imports. Kaggle's agent is no module.
    prefer(&mut candidates, &|file| is_imported(file, &|_| true) == is_for_adapter);
    match candidates[..] {
        [only] => Ok(only.to_owned()),
        [] => Err(lack_of(PYTHON_OR_ARCHIVE, files)),
        _ => Err(format!(
            "it has no `{MAIN}` at its top, and several files could be the agent: {}; \
             `entry=` names the file to load",
            in_quotes(&candidates)
        )),
    }
}

/// The shallowest file called `entry`. Failing that, one whose name differs in letter case, or by
/// the number that a browser or a website adds to a second copy.
fn find_named(files: &[String], entry: &str) -> Result<Option<Location>, String> {
    let parts = entry.split('/').count();
    let root_of = |file: &str| {
        let slashes = file.rmatch_indices('/').nth(parts - 1);
        file[..slashes.map_or(0, |(at, _)| at + 1)].to_owned()
    };
    let is_second_copy = |name: &str| {
        let numbered = name.replace(" (", "-").replace('(', "-").replace(')', "");
        without_attempt(&numbered).is_some_and(|first| first.eq_ignore_ascii_case(entry))
    };
    let name = |file: &str| file[root_of(file).len()..].to_owned();
    let mut named: Vec<&str> = files.iter().map(String::as_str).collect();
    named.retain(|file| name(file).eq_ignore_ascii_case(entry) || is_second_copy(&name(file)));
    prefer(&mut named, &|file| name(file).eq_ignore_ascii_case(entry));
    prefer(&mut named, &|file| name(file) == entry);
    keep_likeliest(&mut named);
    match named[..] {
        [] => Ok(None),
        [file] => Ok(Some(Location { root: root_of(file), entry: file.to_owned() })),
        _ => Err(format!("several of its files could be `{entry}`: {}", in_quotes(&named))),
    }
}

/// The shallowest folder from which `build=` or `cmd=` names one of the student's `files`.
pub fn named_root<'a>(files: &'a [String], assignment: &Assignment) -> Option<&'a str> {
    let mut names = Vec::new();
    for word in assignment.words().map(|word| word.trim_start_matches("./")) {
        let class = word.replace('.', "/");
        names.extend([word.to_owned(), format!("{class}.java"), format!("{class}.class")]);
        names.extend(BUILD_FILES.iter().filter(|(tool, _)| *tool == word).map(|it| it.1.into()));
    }
    names.retain(|name| !name.is_empty() && !assignment.supplies(name));
    let roots = |are_products: bool| {
        let files = files.iter().filter(move |file| ending_of(file).is_some() != are_products);
        files.flat_map(|file| names.iter().filter_map(move |name| file.strip_suffix(name.as_str())))
    };
    let is_folder = |root: &&str| root.is_empty() || root.ends_with('/');
    let shallowest = |products| roots(products).filter(is_folder).min_by_key(|root| rank(root));
    shallowest(false).or_else(|| shallowest(true))
}

/// The folder of the shallowest source files, short of any folder that the teacher's side names.
fn folder_of_code<'a>(top: &Path, files: &'a [String], assignment: &Assignment) -> &'a str {
    let overlay = assignment.overlay.iter().flat_map(|overlay| &overlay.files);
    let named = overlay.map(|(_, name)| name.as_str()).chain(assignment.words());
    let endings: Vec<&str> = named.filter_map(ending_of).collect();
    let mut code: Vec<&str> = files.iter().map(String::as_str).filter(|it| is_code(it)).collect();
    prefer(&mut code, &|file| !is_product(file));
    prefer(&mut code, &|file| ending_of(file).is_some_and(|ending| endings.contains(&ending)));
    prefer(&mut code, &|file| !file.split('/').any(|part| is_among(part, "test tests")));
    keep_likeliest(&mut code);
    let mut end = 0;
    let source = read_whole(&top.join(code[0])).unwrap_or_default();
    let is_package = String::from_utf8_lossy(&source).lines().any(|it| it.starts_with("package "));
    for folder in folder_of(code[0]).split_inclusive('/') {
        let is_shared = code.iter().all(|file| file[end..].starts_with(folder));
        if !is_shared || expects_folder(assignment, folder.trim_end_matches('/'), is_package) {
            break;
        }
        end += folder.len();
    }
    &code[0][..end]
}

/// Whether the teacher's commands or files name this folder: in a path, in an import or, if the
/// student's code `is_package`, in a name such as `game.Player`.
fn expects_folder(assignment: &Assignment, name: &str, is_package: bool) -> bool {
    let goes_on = |rest: &str| rest.starts_with('/') || is_package && rest.starts_with('.');
    let is_in_word = |word: &str| {
        let rest = word.trim_start_matches("./").strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || goes_on(rest))
    };
    let text = assignment.overlay.as_ref().map_or("", |overlay| &overlay.text);
    let is_in_text = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_imported = before.ends_with("import ") || before.ends_with("from ");
        is_imported && after.starts_with('.')
            || goes_on(after) && !before.ends_with(char::is_alphanumeric)
    };
    assignment.words().any(is_in_word) || text.match_indices(name).any(is_in_text)
}

/// Keeps only the preferred `files`, if there are any.
fn prefer(files: &mut Vec<&str>, is_preferred: &dyn Fn(&str) -> bool) {
    if files.iter().any(|file| is_preferred(file)) {
        files.retain(|file| is_preferred(file));
    }
}

fn keep_likeliest(files: &mut Vec<&str>) {
    let least = files.iter().map(|file| rank(file)).min();
    prefer(files, &|file| Some(rank(file)) == least);
}

/// Orders paths by their depth, with the folders of drafts last at each.
fn rank(path: &str) -> (usize, bool) {
    (path.matches('/').count(), is_draft(folder_of(path)))
}

fn is_draft(path: &str) -> bool {
    words_of(path).iter().any(|word| is_among(word, DRAFT_WORDS))
}
