//! An experiment's `train` study: the learning curve of one seed, or the mean of several.

use super::Train;
use super::curve::CurvePoint;
use super::run::{TrainingRun, default_games};
use crate::arena::stats::mean_interval;
use crate::base::error::Result;
use crate::base::system::{Context, Stop};
use crate::base::text::counted;
use crate::commands::request::{
    HasSettings, Settings, StudyJob, StudyParts, StudyPlan, StudyRows, check_range,
};
use crate::files::sheet::{Cell, Sheet};

#[derive(Default)]
pub struct TrainingStudy {
    /// The training to repeat. Its seed, if given, overrides `experiment_seed`.
    train: Train,
    experiment_seed: u64,
    seeds: Option<u64>,
}

impl TrainingStudy {
    /// One training for each seed, with consecutive seeds.
    fn trainings(&self) -> Result<Vec<Train>> {
        let first = self.train.seed.unwrap_or(self.experiment_seed);
        let seeds = 0..check_range(self.seeds.unwrap_or(1), "seeds", 1..=100)?;
        Ok(seeds.map(|more| self.train.clone().seed(first.wrapping_add(more))).collect())
    }

    fn games(&self) -> u64 {
        self.train.games.unwrap_or(default_games(self.train.rules.unwrap_or_default()))
    }
}

impl HasSettings for TrainingStudy {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.train);
        settings.named("seed").is_flag_only = false;
        settings.value("seeds", "N", |job| &mut job.seeds);
    }
}

impl StudyJob for TrainingStudy {
    fn parts(&mut self) -> StudyParts<'_> {
        let Train { names, test, opponent, .. } = &mut self.train;
        StudyParts {
            seed: &mut self.experiment_seed,
            names,
            agents: std::slice::from_mut(&mut test.against),
            opponents: opponent.as_mut_slice(),
            evaluations: &mut [],
            file: None,
        }
    }

    fn cap(&mut self, most: u64) {
        self.train.games = Some(self.games().min(most));
        let test = &mut self.train.test;
        test.games = test.games.min(most.next_multiple_of(2));
        test.sample = test.sample.min(most as usize);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let trainings = self.trainings()?;
        let (rules, seeds) = (self.train.rules.unwrap_or_default(), trainings.len() as u64);
        let size = format!("{}, {}", counted(self.games(), "game"), counted(seeds, "seed"));
        let task = TrainingRun::new(&trainings[0])?.test_work(context)?;
        Ok(StudyPlan { rules, agents: Vec::new(), reference: None, size, task })
    }

    fn column_names(&self) -> Vec<String> {
        CurvePoint::columns().names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        let sample = self.train.test.positions(self.train.rules.unwrap_or_default(), context)?;
        let worker = |stop: Stop| {
            let (sample, context) = (&sample, context.worker(stop));
            move |train: Train| TrainingRun::new(&train)?.train(sample, &context, &mut |_| Ok(()))
        };
        let mut curves = Vec::new();
        context.map_in_order(self.trainings()?.into_iter(), worker, |curve| {
            curves.push(CurvePoint::columns().sheet(&curve));
            Ok(())
        })?;
        let rows = if curves.len() > 1 { mean_curve(&curves) } else { curves.remove(0).rows };
        Ok(StudyRows { rows, verdict: sample.why_none })
    }
}

/// The mean of two or more seeds' curves, which have the same points. Its intervals are taken
/// across the seeds, and its wins, draws and losses are totals.
fn mean_curve(curves: &[Sheet]) -> Vec<Vec<Cell>> {
    let column = |name: &str| curves[0].column(name).expect("a curve has this column");
    let mut rows = curves[0].rows.clone();
    for (at, row) in rows.iter_mut().enumerate() {
        let values = |name: &str| -> Vec<f64> {
            curves.iter().filter_map(|curve| curve.rows[at][column(name)].number()).collect()
        };
        for (name, stem) in [("best_rate", "best"), ("keep_rate", "keep"), ("score", "score")] {
            let Some((mean, margin)) = mean_interval(&values(name)) else { continue };
            row[column(name)] = mean.into();
            row[column(&format!("{stem}_low"))] = (mean - margin).max(0.0).into();
            row[column(&format!("{stem}_high"))] = (mean + margin).min(1.0).into();
        }
        for name in ["wins", "draws", "losses"] {
            row[column(name)] = (values(name).iter().sum::<f64>() as u64).into();
        }
    }
    rows
}
