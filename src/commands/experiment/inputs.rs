//! The other files that an experiment names: positions, and Python agents and evaluations.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use super::manifest::{COPY, ExperimentManifest, RecordedInput, checksum};
use crate::base::error::{Error, Result};
use crate::eval::Definitions;
use crate::program::{
    ClassFolder, FileVersions, Submission, changed_during_job, file_of_code, full_path, is_class,
    own_files,
};
use crate::store::{Folder, JobInputs, folder_of};

/// An input file, under the path that the experiment file gives for it.
#[derive(Clone)]
pub struct NamedFile {
    pub named: String,
    /// The file stem of the run's copy. A program is not copied, since it may load files around it.
    pub copy_stem: Option<&'static str>,
}

/// Finds the files that one experiment file names.
pub struct Inputs {
    folder: PathBuf,
    /// The inputs in the manifest, if the experiment file is a run folder's copy; otherwise empty.
    recorded: Vec<RecordedInput>,
    /// Empty definitions, whose clones hold every job to the same version of each file.
    pub definitions: Definitions,
    pub versions: FileVersions,
}

impl Inputs {
    pub fn of(experiment: &Path) -> Result<Self> {
        let (folder, is_copy) = (folder_of(experiment), experiment.ends_with(COPY));
        let recorded = match Folder::open(folder) {
            Ok(run) if is_copy && run.holds_experiment().unwrap_or(false) => {
                run.manifest::<ExperimentManifest>()?.inputs
            }
            _ => Vec::new(),
        };
        let mut definitions = Definitions::default();
        let versions = definitions.keep_file_versions();
        Ok(Self { folder: folder.to_owned(), recorded, definitions, versions })
    }

    /// Finds an input file: at the path that the run recorded, if that exists, or else relative to
    /// the experiment file.
    pub fn locate(&self, named: &str) -> PathBuf {
        let input = self.recorded.iter().find(|input| input.named == named);
        let recorded = input.map(|input| self.folder.join(&input.path));
        recorded.filter(|path| path.exists()).unwrap_or_else(|| self.folder.join(named))
    }

    /// Those of `files` that are the user's own, and not copies that an earlier run made.
    pub fn originals<'a>(&self, files: impl Iterator<Item = &'a NamedFile>) -> JobInputs {
        let is_new = |file: &&NamedFile| self.recorded.iter().all(|it| it.named != file.named);
        JobInputs::default().files(files.filter(is_new).map(|file| self.locate(&file.named)))
    }

    /// The manifest's entry for each file, with the bytes to copy if the run keeps it.
    pub fn record<'a>(
        &self,
        files: impl Iterator<Item = &'a NamedFile>,
    ) -> Result<Vec<(RecordedInput, Option<Vec<u8>>)>> {
        let mut inputs: Vec<(RecordedInput, Option<Vec<u8>>)> = Vec::new();
        let (mut seen, mut listed) = (HashSet::new(), Vec::new());
        let files = files.filter(|file| seen.insert(file.named.clone()));
        for NamedFile { named, copy_stem } in files.flat_map(|file| self.parts(file, own_files)) {
            let source = self.locate(&named);
            let unreadable = |error| {
                Error::input(format!("cannot read {}: {error}", source.display()))
                    .fix("check the file's name and folder")
            };
            let bytes = contents(&source).map_err(unreadable)?;
            let checksum = checksum(&bytes);
            let (path, copy) = match copy_stem {
                Some(stem) => {
                    // The copy must be the version on which the jobs were planned.
                    self.versions.check(&source)?;
                    let copies = inputs.iter().filter(|(_, copy)| copy.is_some()).count();
                    (format!("{stem}-{}.txt", copies + 1), Some(bytes))
                }
                None => (path::absolute(&source).map_err(unreadable)?.display().to_string(), None),
            };
            inputs.push((RecordedInput { named, path, checksum }, copy));
            listed.push(full_path(&file_of_code(&source)));
        }
        // Add the files found only by loading the agents, such as the program of a UGI engine.
        for (path, crc) in self.versions.inputs() {
            if !listed.contains(&path) {
                let (path, checksum) = (path.display().to_string(), format!("{crc:08x}"));
                inputs.push((RecordedInput { named: path.clone(), path, checksum }, None));
            }
        }
        Ok(inputs)
    }

    /// `file` and the readable files that go with it: a class's members, and an agent's
    /// `other_files`.
    fn parts(&self, file: &NamedFile, other_files: fn(&Path) -> Vec<String>) -> Vec<NamedFile> {
        let (path, mut parts) = (self.locate(&file.named), vec![file.clone()]);
        let is_class = is_class_folder(&path);
        let is_script = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"));
        let names = match is_class {
            true => members(&path),
            false if path.is_dir() || is_script => other_files(&path),
            false => Vec::new(),
        };
        for name in names {
            let named = match path.is_dir() {
                true => format!("{}/{name}", file.named),
                false => Path::new(&file.named).with_file_name(name).display().to_string(),
            };
            let part = NamedFile { named, copy_stem: None };
            if contents(&self.locate(&part.named)).is_ok() {
                parts.extend(if is_class { self.parts(&part, other_files) } else { vec![part] });
            }
        }
        parts
    }

    /// Fails if a program, model or class among a job's `files` differs from its `recorded`
    /// checksum. A program's other files are checked when it reads them.
    pub fn check_before_job(&self, files: &[NamedFile], recorded: &[RecordedInput]) -> Result<()> {
        let uncopied = files.iter().filter(|file| file.copy_stem.is_none());
        for NamedFile { named, .. } in uncopied.flat_map(|file| self.parts(file, |_| Vec::new())) {
            let path = self.locate(&named);
            let now = contents(&path).ok().map(|bytes| checksum(&bytes));
            let input = recorded.iter().find(|input| input.named == named);
            if input.is_some_and(|input| Some(&input.checksum) != now.as_ref()) {
                let changed = if is_class_folder(&path) { path } else { file_of_code(&path) };
                return Err(changed_during_job(&changed));
            }
        }
        Ok(())
    }

    /// Refuses to resume if an input file has changed, since old and new jobs would not compare.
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

/// The bytes to checksum: a file's, those of a folder's `main.py`, or a class's member names.
fn contents(path: &Path) -> io::Result<Vec<u8>> {
    if is_class_folder(path) {
        Ok(members(path).join("\n").into())
    } else {
        fs::read(file_of_code(path))
    }
}

/// Whether `path` is a folder of students' submissions. An archive counts as an ordinary file.
fn is_class_folder(path: &Path) -> bool {
    path.is_dir() && is_class(path)
}

/// The runnable members of a class, as paths relative to its folder.
fn members(class: &Path) -> Vec<String> {
    let all = ClassFolder::read(class).into_iter().flat_map(|class| class.submissions);
    let runnable = all.filter(|member| member.flaw.is_none() || member.is_module());
    let within = |member: Submission| Some(member.path.strip_prefix(class).ok()?.to_str()?.into());
    runnable.filter_map(within).collect()
}
