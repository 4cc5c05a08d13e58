//! Any job by its command's name, from named settings, with its results as tables.
//!
//! This is for a front end in another language, as the Python package is. A Rust program is better
//! served by the typed requests, such as [`Tournament`](crate::Tournament).
//!
//! ```
//! use ttt_lab::Context;
//! use ttt_lab::by_name::{Call, Column};
//!
//! let context = Context::new();
//! let call = Call::new("solve").set("game", ["6x7".into()]).set("moves", ["445566".into()]);
//! let rows = call.run(&context)?.table("rows", &context)?;
//! let (_, scores) = rows.columns().find(|(name, _)| *name == "score").unwrap();
//! assert_eq!(scores, &Column::Whole(vec![Some(18)]));
//! # Ok::<(), ttt_lab::Error>(())
//! ```

mod answer;
mod call;
mod openings;
pub(crate) mod table;

use std::path::Path;

use super::experiment::of_experiment;
use super::tournament::results::stored;
use crate::base::error::{Result, Warning, WarningKind, message};
use crate::base::system::Context;
use crate::store::{Folder, RunFolder};

pub use super::request::Argument;
pub use answer::Answer;
pub(crate) use answer::{rows_and_output, rows_answer};
pub use call::Call;
#[doc(hidden)]
pub use openings::StartingPositions;
#[doc(hidden)]
pub use table::check_spare_memory;
pub use table::{Column, Table};

/// The answer of the run or the experiment in `folder`, as far as it was played. It writes nothing.
pub fn read(folder: impl AsRef<Path>, context: &Context) -> Result<Answer> {
    let folder = Folder::open(folder.as_ref())?;
    if folder.holds_experiment()? {
        return of_experiment(&folder, context);
    }
    let run = RunFolder::read(folder)?;
    let results = run.results_in(context)?;
    if let Some(folder) = results.folder().filter(|_| !results.is_complete()) {
        let words = message![
            "the run is unfinished\n  ",
            run.manifest.how_to_finish("to finish it: ", folder)
        ];
        context.warn(Warning::new(WarningKind::Doubt, words));
    }
    stored(&results)
}

/// Every job and its settings, as JSON, from which the Python package's functions are written.
pub(crate) fn describe_jobs() -> String {
    let jobs = super::COMMANDS.iter().filter(|command| command.gives.is_some()).map(|job| {
        serde_json::json!({
            "name": job.name,
            "alias": job.alias,
            "about": job.about,
            "gives": job.gives,
            "settings": (job.settings)(),
        })
    });
    serde_json::Value::from_iter(jobs).to_string()
}
