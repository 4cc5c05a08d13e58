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
mod catalogue;
mod kept_games;
mod memory;
mod runs;
mod table;

pub use answer::Answer;
pub use call::Call;
pub(crate) use catalogue::describe_jobs;
#[doc(hidden)]
pub use memory::check_spare_memory;
pub use runs::read;
pub use table::{Column, Table};

pub use crate::request::Argument;
