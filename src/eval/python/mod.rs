//! `python:FILE`: an evaluation in Python, for our own searches.

mod function;

use std::sync::Arc;

use super::cached::CachedEvaluator;
use super::custom::Custom;
use super::evaluator::Evaluator;
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::{Game, Rules};
use crate::program::FileVersions;
use function::PythonFunction;

pub fn prepare(name: &str, file: &str, rules: Rules, versions: FileVersions) -> Result<Custom> {
    let function = PythonFunction::load(file, rules, versions)?;
    let (source, other_files) = (function.code.source().into(), function.code.files.clone());
    let build = move |stop: &Stop| -> Box<dyn Evaluator> {
        let (cache, function, stop) = (function.cache.clone(), function.clone(), stop.clone());
        let ask = move |games: &[&Game], me| Ok(function.values(games, me, &stop)?);
        Box::new(CachedEvaluator::new(ask).with_cache(cache))
    };
    Ok(Custom::new(name, Arc::new(build)).of_file(source, other_files))
}
