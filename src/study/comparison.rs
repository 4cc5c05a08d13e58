//! A fair match of evaluations: the same search for all, and paired openings.

use crate::agent::{AgentSpec, Effort};
use crate::board::Rules;
use crate::eval::Evaluation;

/// Deep enough to see simple tactics, and shallow enough for the evaluation to matter.
pub fn usual_depth(rules: Rules) -> usize {
    match rules.branching() {
        _ if rules.cells() <= 16 => 2,
        ..=19 => 4,
        20..=49 => 3,
        _ => 2,
    }
}

/// The agent that plays for an evaluation, under its name.
pub fn champion(evaluation: &Evaluation, effort: Effort) -> AgentSpec {
    // A pasted table has line breaks and tabs, and a name cannot.
    let name = evaluation.name().replace(['\r', '\n', '\t'], " ");
    AgentSpec::alpha_beta(effort).evaluation(evaluation.clone()).named(&name)
}
