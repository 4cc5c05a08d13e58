//! Rules in a stored file, for `#[serde(with)]`. They are kept as they are typed.

use serde::{Deserialize, Deserializer, Serializer, de};

use super::rules::Rules;
use crate::error::Error;

pub fn serialize<S: Serializer>(rules: &Rules, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(rules)
}

pub fn deserialize<'a, D: Deserializer<'a>>(stored: D) -> Result<Rules, D::Error> {
    String::deserialize(stored)?.parse().map_err(|error: Error| de::Error::custom(error.cause()))
}
