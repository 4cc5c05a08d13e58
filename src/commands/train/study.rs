//! An experiment's `train` study: the learning curve of one seed, or the mean of several.

use super::course::TrainingRun;
use super::curve::CurvePoint;
use super::learner::Learner;
use super::seeds::MeanPoint;
use super::{Train, TrainingPlan, default_games};
use crate::arena::cost::CostedWork;
use crate::base::error::Result;
use crate::base::system::{Context, Stop};
use crate::base::text::counted;
use crate::commands::request::{
    HasSettings, Settings, StudyJob, StudyParts, StudyPlan, StudyRows, check_range,
};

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
        let Train { names, against, opponent, .. } = &mut self.train;
        StudyParts {
            seed: &mut self.experiment_seed,
            names,
            agents: std::slice::from_mut(against),
            opponents: opponent.as_mut_slice(),
            evaluations: &mut [],
            file: None,
        }
    }

    fn cap(&mut self, most: u64) {
        self.train.games = Some(self.games().min(most));
        let curve_test = &mut self.train.curve_test;
        curve_test.games = curve_test.games.min(most.next_multiple_of(2));
        curve_test.sample = curve_test.sample.min(most as usize);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let trainings = self.trainings()?;
        let TrainingPlan { start, definitions, .. } = trainings[0].checked()?;
        let rules = start.model.training.rules;
        let contest =
            self.train.curve_test(rules, &definitions).contest("zero".into(), 0, context)?;
        let (games, seeds) =
            (counted(self.games(), "game"), counted(trainings.len() as u64, "seed"));
        Ok(StudyPlan {
            rules,
            agents: Vec::new(),
            reference: None,
            size: format!("{games}, {seeds}"),
            task: CostedWork::Games(contest),
        })
    }

    fn column_names(&self) -> Vec<String> {
        CurvePoint::columns().names()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        let mut curve_test = self
            .train
            .curve_test(self.train.rules.unwrap_or_default(), self.train.names.checked()?);
        let verdict =
            curve_test.solve_sample(context)?.map(|why| format!("The rates are blank: {why}."));
        let worker = |stop: Stop| {
            let (curve_test, context) = (&curve_test, context.worker(stop));
            move |train: Train| {
                let TrainingPlan { start, length, opponent, .. } = train.checked()?;
                let course =
                    TrainingRun { length, points: train.points as u32, curve_test, file: None };
                let mut curve = Vec::new();
                let learner = &mut Learner::new(start, opponent.as_ref(), &context.stop);
                course.run(learner, &context, &mut |point| {
                    curve.push(point);
                    Ok(())
                })?;
                Ok(curve)
            }
        };
        let mut curves = Vec::new();
        context.map_in_order(self.trainings()?.into_iter(), worker, |curve| {
            curves.push(curve);
            Ok(())
        })?;
        let sheet = match &curves[..] {
            [curve] => CurvePoint::columns().sheet(curve),
            _ => MeanPoint::columns().sheet(&MeanPoint::of_curves(&curves)),
        };
        Ok(StudyRows { rows: sheet.rows, verdict })
    }
}
