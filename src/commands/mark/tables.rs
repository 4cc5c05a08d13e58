//! The marks of a finished marking, as tables, a report and handouts.

use super::checks::JobResult;
use super::folder::{GRADESCOPE, LeftOut, MarkFolder, MarkedEntrant};
use super::rubric::{EXCLUDED, FIRST_COLUMNS, MARKS, PASSED, Rubric};
use crate::base::error::{Error, Result, Warning, WarningKind};
use crate::base::system::{Context, lock};
use crate::base::text::{counted, decimal};
use crate::commands::by_name::{Answer, Table};
use crate::commands::experiment::{COPY, ExperimentResults, Study};
use crate::commands::terminal::Terminal;
use crate::files::sheet::{Cell, Sheet, row};
use crate::report::{Handout, PaperOptions, StudyMark, StudyPage};
use crate::store::{Folder, IfEdited, resume_command};

pub struct Marks {
    /// The report. Its first table is the marks.
    page: StudyPage,
    handouts: Vec<Handout>,
    seed: u64,
    jobs: usize,
}

impl Marks {
    /// Reads the marks in a folder. An unfinished marking has none, since zeros would mislead.
    pub fn read(folder: &Folder) -> Result<Self> {
        let folder = MarkFolder::open(Folder::open(&folder.path)?)?;
        match folder.jobs_left() {
            0 => Self::of(&folder),
            left => {
                let (path, left) = (&folder.folder.path, counted(left, "job"));
                Err(Error::input(format!("the marking in {} lacks {left}", path.display()))
                    .fix(format!("to finish it: {}", resume_command(path))))
            }
        }
    }

    /// The marks of a folder that holds every job.
    pub fn of(folder: &MarkFolder) -> Result<Self> {
        let (rubric, entrants, slots) =
            (&folder.rubric, &folder.class().entrants, lock(&folder.results));
        let results: Vec<_> = slots.iter().flatten().collect();
        let handouts: Vec<_> = entrants.iter().map(|own| handout(rubric, own, &results)).collect();
        let mut sheets = vec![(MARKS.to_owned(), marks_sheet(&handouts))];
        for (at, study) in rubric.file.studies.iter().enumerate() {
            let own = results.iter().filter(|result| rubric.conditions[result.job].0 == at);
            let rows = own.flat_map(|result| &result.rows);
            let rows = rows.map(|row| [row.cells(), row![u64::from(row.check.passed)]].concat());
            let columns = [study.columns()?, vec![PASSED.to_owned()]].concat();
            sheets.push((study.name.clone(), Sheet { columns, rows: rows.collect() }));
        }
        let left_out = entrants.iter().filter_map(|own| {
            let LeftOut { reason, detail, .. } = own.left_out.as_ref()?;
            Some(row![&*own.name, &**reason, &**detail])
        });
        let left_out = Sheet::new("agent,reason,detail", left_out);
        let verdict = vec![summary(&handouts, left_out.rows.len())];
        sheets.extend((!left_out.rows.is_empty()).then(|| (EXCLUDED.to_owned(), left_out)));
        let mut notes: Vec<String> = Vec::new();
        for warning in results.iter().flat_map(|result| &result.warnings) {
            let note = warning.replace("\n  ", "; ");
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        let (title, seed) = (rubric.file.question.clone(), folder.manifest.setup.seed);
        let command = format!(
            "# FOLDER is this report's folder.\nttt-lab mark FOLDER/{COPY} --seed {seed} --agents {}",
            folder.class().typed_agents()
        );
        let page = StudyPage { title, verdict, notes, plots: Vec::new(), sheets, command };
        Ok(Self { page, handouts, seed, jobs: results.len() })
    }

    /// Writes the CSV files and the report, and for a single entrant Gradescope's file.
    pub fn write_all(self, folder: &MarkFolder, context: &Context) -> Result<ExperimentResults> {
        let (dialect, folder, mut names) = (folder.manifest.dialect(), &folder.folder, Vec::new());
        for (name, sheet) in &self.page.sheets {
            names.push(format!("{name}.csv"));
            folder.replace(&names[names.len() - 1], &sheet.to_csv(dialect))?;
        }
        if let [only] = &self.handouts[..] {
            names.push(GRADESCOPE.to_owned());
            folder.replace(GRADESCOPE, only.gradescope_json().as_bytes())?;
        }
        for note in &self.page.notes {
            context.warn(Warning::new(WarningKind::Doubt, note));
        }
        let paper = PaperOptions { if_edited: IfEdited::Keep, ..PaperOptions::default() };
        let mut results = self.write_report(folder, &paper, context)?;
        results.files.splice(..0, names);
        Ok(results)
    }

    /// Writes the page, the workbook and the handouts.
    pub fn write_report(
        self,
        folder: &Folder,
        paper: &PaperOptions,
        context: &Context,
    ) -> Result<ExperimentResults> {
        Ok(ExperimentResults {
            files: self.page.write_with_handouts(&folder.path, &self.handouts, paper, context)?,
            question: self.page.title,
            verdicts: self.page.verdict,
            seed: self.seed,
            folder: folder.path.clone(),
            jobs: self.jobs,
            handouts: self.handouts,
        })
    }

    pub fn into_page(self) -> (StudyPage, u64) {
        (self.page, self.seed)
    }

    /// The tables for Python, with the marks as `rows`.
    pub fn into_answer(self) -> Answer {
        let mut sheets = self.page.sheets.into_iter();
        let marks = Answer::of_sheet(sheets.next().expect("the marks come first").1);
        let answer = marks.with_fact("seed", self.seed.to_string());
        sheets.fold(answer, |answer, (name, sheet)| answer.with_table(&name, Table::of(sheet)))
    }
}

fn handout(rubric: &Rubric, entrant: &MarkedEntrant, results: &[&JobResult]) -> Handout {
    let study = |(study, &most): (&Study, &f64)| StudyMark {
        name: study.name.clone(),
        most,
        checks: Vec::new(),
    };
    let mut studies: Vec<_> = rubric.file.studies.iter().zip(&rubric.points).map(study).collect();
    for result in results.iter().filter(|result| result.agent == entrant.name) {
        let checks = result.rows.iter().map(|row| row.check.clone());
        studies[rubric.conditions[result.job].0].checks.extend(checks);
    }
    let left_out = entrant.left_out.as_ref().map(|LeftOut { reason, detail, traceback }| {
        format!("{reason}: {detail}\n\n{traceback}").trim_end().to_owned()
    });
    Handout { agent: entrant.name.clone(), left_out, studies }
}

fn marks_sheet(handouts: &[Handout]) -> Sheet {
    let names = handouts.iter().take(1).flat_map(|first| &first.studies).map(|study| &*study.name);
    // Whole points are shown with no decimals.
    let points = |points: f64| Cell::read(&decimal(points));
    let row = |own: &Handout| {
        let first = [own.agent.as_str().into(), points(own.total()), points(own.most())];
        first.into_iter().chain(own.studies.iter().map(|study| points(study.earned()))).collect()
    };
    let columns = FIRST_COLUMNS.into_iter().chain(names).map(str::to_owned).collect();
    Sheet { columns, rows: handouts.iter().map(row).collect() }
}

fn summary(handouts: &[Handout], left_out: usize) -> String {
    let full = handouts.iter().filter(|own| own.total() >= own.most()).count();
    let mean = handouts.iter().map(Handout::total).sum::<f64>() / handouts.len() as f64;
    let most = decimal(handouts.first().map_or(0.0, Handout::most));
    format!(
        "{}: {full} with full marks, and {left_out} left out. The mean is {mean:.2} of {most}.",
        counted(handouts.len() as u64, "entrant")
    )
}

/// Prints the marks. A single entrant is a student who is trying the rubric, and gets the reasons.
pub fn print_marks(results: &ExperimentResults, terminal: &Terminal) -> Result<()> {
    terminal.screen.say_warnings();
    if let [only] = &results.handouts[..] {
        terminal.remark(format!("{}\n", only.text()))?;
    }
    terminal.print_sheet(&marks_sheet(&results.handouts))?;
    terminal.remark(format!("\n{}", files_text(results)))
}

pub fn files_text(results: &ExperimentResults) -> String {
    let (folder, files) = (results.folder().display(), results.files.join(", "));
    format!("Marked with seed {}\nFiles in {folder}: {files}", results.seed())
}
