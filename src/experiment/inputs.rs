//! The other files that an experiment names: positions, and Python agents and evaluations.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};

use super::manifest::{COPY, Input, Manifest, checksum};
use crate::error::{Error, Result};
use crate::program::{ClassFolder, Submission, file_of_code, is_class, own_files};
use crate::store::Folder;

/// A file as the experiment names it.
#[derive(Clone)]
pub struct NamedFile {
    pub named: String,
    /// Names the run's copy. A program has none, since it may load the files around it.
    pub copy_stem: Option<&'static str>,
}

/// Finds the files that one experiment file names.
pub struct Inputs {
    folder: PathBuf,
    /// Empty unless the experiment file is a run folder's copy.
    recorded: Vec<Input>,
}

impl Inputs {
    pub fn of(experiment: &Path) -> Result<Self> {
        let folder =
            experiment.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let run = Folder::open(folder)
            .ok()
            .filter(|run| experiment.ends_with(COPY) && run.holds_experiment().unwrap_or(false));
        let recorded = run
            .map(|run| run.manifest())
            .transpose()?
            .map_or_else(Vec::new, |manifest: Manifest| manifest.inputs);
        Ok(Self { folder: folder.to_owned(), recorded })
    }

    /// Where its run recorded the file, if it is still there; else beside the experiment.
    pub fn locate(&self, named: &str) -> PathBuf {
        let input = self.recorded.iter().find(|input| input.named == named);
        let recorded = input.map(|input| self.folder.join(&input.path));
        recorded.filter(|path| path.exists()).unwrap_or_else(|| self.folder.join(named))
    }

    /// The manifest's entry for each file, with the bytes to copy if the run keeps it.
    pub fn record<'a>(
        &self,
        files: impl Iterator<Item = &'a NamedFile>,
    ) -> Result<Vec<(Input, Option<Vec<u8>>)>> {
        let mut inputs: Vec<(Input, Option<Vec<u8>>)> = Vec::new();
        let mut seen = HashSet::new();
        let files = files.filter(|file| seen.insert(&file.named));
        for NamedFile { named, copy_stem } in
            &files.flat_map(|file| self.parts(file)).collect::<Vec<_>>()
        {
            let source = self.locate(named);
            let unreadable = |error| {
                Error::input(format!("cannot read {}: {error}", source.display()))
                    .fix("check the file's name and folder")
            };
            let bytes = contents(&source).map_err(unreadable)?;
            let checksum = checksum(&bytes);
            let (path, copy) = match copy_stem {
                Some(stem) => {
                    let copies = inputs.iter().filter(|(_, copy)| copy.is_some()).count();
                    (format!("{stem}-{}.txt", copies + 1), Some(bytes))
                }
                None => (path::absolute(&source).map_err(unreadable)?.display().to_string(), None),
            };
            inputs.push((Input { named: named.clone(), path, checksum }, copy));
        }
        Ok(inputs)
    }

    /// `file`, and if it is the folder of an agent or of a class, the files that count in it.
    fn parts(&self, file: &NamedFile) -> Vec<NamedFile> {
        let path = self.locate(&file.named);
        let within = if is_class(&path) { members(&path) } else { own_files(&path) };
        let within = within.into_iter().filter(|name| contents(&path.join(name)).is_ok());
        let part = |name| NamedFile { named: format!("{}/{name}", file.named), copy_stem: None };
        let parts = within.flat_map(|name| self.parts(&part(name)));
        [file.clone()].into_iter().chain(parts).collect()
    }

    /// Refuses a file that is not as its run found it, since old and new jobs would not compare.
    pub fn check_unchanged(&self) -> Result<()> {
        for input in &self.recorded {
            let (what, path) = match contents(&self.locate(&input.named)) {
                Ok(bytes) if checksum(&bytes) == input.checksum => continue,
                Ok(_) => ("has changed since the run began", self.locate(&input.named)),
                Err(_) => ("is missing", self.folder.join(&input.path)),
            };
            return Err(Error::input(format!("{} {what}", path.display())).fix(format!(
                "put back `{}` as it was, or start again with `ttt-lab run`",
                input.named
            )));
        }
        Ok(())
    }
}

/// The bytes of a file or of a folder's `main.py`, or the names of a class's members.
fn contents(path: &Path) -> io::Result<Vec<u8>> {
    if is_class(path) { Ok(members(path).join("\n").into()) } else { fs::read(file_of_code(path)) }
}

/// As paths from the class's folder.
fn members(class: &Path) -> Vec<String> {
    let all = ClassFolder::read(class).into_iter().flat_map(|class| class.submissions);
    let runnable = all.filter(|member| member.flaw.is_none() || member.is_module());
    let within = |member: Submission| Some(member.path.strip_prefix(class).ok()?.to_str()?.into());
    runnable.filter_map(within).collect()
}
