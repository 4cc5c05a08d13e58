//! Learning from play, and marking what was learned.

mod course;
mod curve;
mod episode;
mod learner;
mod q;
mod seeds;
mod td;

pub use course::{Course, Length};
pub use curve::{CurvePoint, Exam, ExamSettings};
pub use learner::Learner;
pub use seeds::MeanPoint;
