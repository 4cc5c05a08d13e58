//! Prints `train`.

use super::terminal::Terminal;
use crate::error::Result;
use crate::jobs::Train;
use crate::study::grade::Rate;
use crate::text::{grouped, table};

pub fn train(mut job: Train, terminal: &Terminal) -> Result<()> {
    job.out.get_or_insert("trained.model".into());
    terminal.run(&job, |points, _| {
        let rate = |rate: Rate| with_interval(rate.share(), rate.interval());
        let rows = points.iter().map(|point| {
            let score = with_interval(point.summary().score(), point.summary().score_interval());
            vec![grouped(point.games()), rate(point.best_rate()), rate(point.keep_rate()), score]
        });
        let header = ["Games", "Plays a best move", "Keeps the result", "Score (95% interval)"];
        super::output::print(table(&header, "><<<", rows))
    })
}

fn with_interval(share: Option<f64>, interval: Option<(f64, f64)>) -> String {
    let interval = interval.map(|(low, high)| format!(" ({low:.3} to {high:.3})"));
    share.map(|share| format!("{share:.3}{}", interval.unwrap_or_default())).unwrap_or_default()
}
