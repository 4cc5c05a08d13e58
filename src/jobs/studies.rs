//! The jobs that an experiment can run.

use super::audit::Audit;
use super::compare::Compare;
use super::grade::Grade;
use super::nodes::NodeCount;
use super::tournament::Tournament;
use super::train::TrainingStudy;
use crate::request::StudyKind;

pub const STUDY_KINDS: &[StudyKind] = &[
    StudyKind::of::<Tournament>("tournament", "score"),
    StudyKind::of::<Compare>("compare", "score"),
    StudyKind::of::<NodeCount>("nodes", "nodes"),
    StudyKind::of::<Grade>("grade", "keep_rate"),
    StudyKind::of::<Audit>("audit", "p_loss"),
    StudyKind { usual_x: Some("games"), ..StudyKind::of::<TrainingStudy>("train", "score") },
];
