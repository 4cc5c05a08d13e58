//! The `book` command: builds or extends the Connect Four opening book.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::by_name::Answer;
use super::request::{Command, Gives, HasSettings, Job, Settings, SolverSettings};
use super::terminal::{Terminal, print_notes};
use crate::base::error::{Error, Result};
use crate::base::system::{Context, lock};
use crate::base::text::{counted, size_text};
use crate::board::{Game, Rules};
use crate::search::solver::BookBuilder;
use crate::store::{JobInputs, OutputFile, or_force};

const SAVE_EVERY: Duration = Duration::from_secs(10);
/// The size limit in bytes. It is far above any book, and keeps a wrong file from being read whole.
const LARGEST_FILE: u64 = 256 << 20;

pub struct BuildBook {
    out: PathBuf,
    force: bool,
    time: Duration,
    solver: SolverSettings,
}

impl Default for BuildBook {
    fn default() -> Self {
        let solver = SolverSettings { table_bytes: 1 << 30, uses_book: false };
        Self { out: PathBuf::new(), force: false, time: Duration::from_secs(3600), solver }
    }
}

/// Loads the opening book to be extended, or starts an empty one if the file is missing.
fn read_book(path: &Path) -> Result<BookBuilder> {
    if fs::metadata(path).is_ok_and(|about| about.len() > LARGEST_FILE) {
        return Err(Error::input(format!("{} is not a book", path.display())));
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => {
            read.map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))?
        }
    };
    BookBuilder::new(&bytes).map_err(|error| error.within(path.display()))
}

impl Job for BuildBook {
    type Row = ();
    type Output = ();

    fn stream(&self, context: &Context, _: &mut dyn FnMut(()) -> Result<()>) -> Result<()> {
        let path = &self.out;
        let file = OutputFile::lock(path, "out", &JobInputs::default())?;
        let builder = match read_book(path) {
            Err(_) if self.force => BookBuilder::new(&[])?,
            read => read.map_err(|error| error.fix(or_force("out")))?,
        };
        let solver = self.solver.solver(Rules::CONNECT_FOUR)?;
        let save = || file.write_with(|draft| draft.write_all(&builder.to_bytes()));
        let (meter, saved) = (context.meter("positions", None), Mutex::new(Instant::now()));
        let size = || counted(builder.positions() as u64, "position");
        let added = |game: &Game| {
            meter.note(format!("{}, now with {} stones", size(), game.moves().len()));
            let mut saved = lock(&saved);
            if saved.elapsed() > SAVE_EVERY {
                *saved = Instant::now();
                save()?;
            }
            Ok(())
        };
        context.pool(usize::MAX)?.install(|| {
            builder.extend(&solver, Instant::now() + self.time, &context.stop, added)
        })?;
        save()?;
        context.note(format!("{} holds {}", path.display(), size()));
        context.stop.check()
    }
}

impl Command for BuildBook {
    const NAME: &str = "book";
    const ABOUT: &str =
        "Build or extend the Connect Four opening book that is compiled into the program";
    const EXAMPLES: &[&str] =
        &["ttt-lab book --out src/search/solver/connect4.book --time 60m --table 4G"];
    const GIVES: Option<Gives> = Some(Gives::File);

    fn print(self, terminal: &Terminal) -> Result<()> {
        print_notes(self, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        self.run_in(context).map(|()| Answer::default().with_fact("file", self.out))
    }
}

impl HasSettings for BuildBook {
    fn declare(settings: &mut Settings<Self>) {
        let Self { time, solver, .. } = Self::default();
        settings
            .value("out", "FILE", |job| &mut job.out)
            .help("The book; if it exists, it is continued")
            .required();
        settings.switch("force", |job| &mut job.force).help("Replace a file that is not a book");
        settings
            .value("time", "TIME", |job| &mut job.time)
            .help("How long to work, such as 90s or 60m; Ctrl-C also keeps what is done")
            .default_text(format!("{}m", time.as_secs() / 60));
        settings.group(|job| &mut job.solver);
        settings
            .named("table")
            .help("The solver's table")
            .default_text(size_text(solver.table_bytes));
        settings.without("book");
    }
}
