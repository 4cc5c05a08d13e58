//! The default evaluation.

use crate::rules::Rules;

/// The formula of `standard` on this board.
pub fn standard(rules: Rules) -> String {
    let term = |length: usize| format!("{}*line{length}", length.pow(2));
    (1..rules.k()).map(term).collect::<Vec<_>>().join(" + ")
}
