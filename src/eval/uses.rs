//! Which of the user's names a formula depends on.

use std::collections::BTreeMap;

use super::named::Definitions;
use super::tokens::is_name_part;

impl Definitions {
    /// The names in `formula`, those in their formulas, and so on, each with its formula.
    pub fn used_by(&self, formula: &str) -> BTreeMap<&str, &str> {
        let (mut used, mut waiting) = (BTreeMap::new(), vec![formula]);
        while let Some(formula) = waiting.pop() {
            let words = formula.split(|c| !is_name_part(c));
            for (name, text) in words.filter_map(|word| self.0.get_key_value(&word.to_lowercase()))
            {
                if used.insert(name.as_str(), text.as_str()).is_none() {
                    waiting.push(text);
                }
            }
        }
        used
    }
}
