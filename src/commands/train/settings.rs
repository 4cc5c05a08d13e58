//! The settings of `train`, as they are typed.

use super::run::default_games;
use super::study::TrainingStudy;
use super::{CurvePoint, CurveTest, Train};
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::{grouped, table};
use crate::board::Rules;
use crate::commands::by_name::{Answer, rows_and_output};
use crate::commands::request::{
    Command, FromText, Gives, HasSettings, SIDES, Settings, StudyKind, default_openings_text,
    large_board, one_of, word_for,
};
use crate::commands::terminal::Terminal;
use crate::commands::terminal::output::print;
use crate::eval::model::{LearningMethod, Training};

const DEFAULT_FILE: &str = "trained.model";
const METHODS: &[(&str, LearningMethod)] = &[("td", LearningMethod::Td), ("q", LearningMethod::Q)];

impl Command for Train {
    const NAME: &str = "train";
    const ABOUT: &str = "Learn an evaluation by self-play, and print its learning curve";
    const EXAMPLES: &[&str] = &[
        "ttt-lab train --game 3x3 --method q --out ttt.model",
        "ttt-lab train --game 6x7 --games 2000000 --out c4.model",
        "ttt-lab compare standard model:c4.model --game 6x7 --depth 4",
    ];
    const GIVES: Option<Gives> = Some(Gives::Model);
    const STUDY: Option<StudyKind> = Some(StudyKind {
        default_x: Some("games"),
        ..StudyKind::of::<TrainingStudy>("train", "score")
    });

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        self.out.get_or_insert(DEFAULT_FILE.into());
        let header = ["Games", "Plays a best move", "Keeps the result", "Score (95% interval)"];
        terminal.run(&self, |points, _| print(table(&header, "><<<", points.iter().map(text_row))))
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        let (mut answer, trained) = rows_and_output(&self, context)?;
        answer.evaluation = Some(trained.evaluation());
        Ok(answer.with_fact("seed", trained.seed().to_string()))
    }
}

impl HasSettings for Train {
    fn declare(settings: &mut Settings<Self>) {
        // The help quotes the defaults of a small board and a large one, which span their range.
        let [fewest, most] =
            [Rules::default(), Rules::CONNECT_FOUR].map(default_games).map(grouped);
        let td = Training::defaults(Rules::default(), LearningMethod::Td, 0);
        let q = Training::defaults(Rules::default(), LearningMethod::Q, 0);
        let large = Training::defaults(large_board(), LearningMethod::Td, 0);
        settings.game(|job| &mut job.rules);
        settings
            .value("out", "FILE", |job| &mut job.out)
            .help("The model to write")
            .default_text(DEFAULT_FILE)
            .flag_only();
        settings
            .value("method", "METHOD", |job| &mut job.method)
            .help("An n-tuple network, on any board, or a table, on a small one")
            .default_text(word_for(LearningMethod::default(), METHODS))
            .choices(&["td", "q"]);
        settings
            .value("games", "N", |job| &mut job.games)
            .help("Games to learn from")
            .default_text(format!("{fewest} or {most}, by the board"));
        settings
            .value("time", "TIME", |job| &mut job.time)
            .help("Train for so long, as in 10m, in place of a number of games")
            .excludes(&["games"])
            .flag_only();
        settings
            .value("rate", "R", |job| &mut job.rate)
            .help("The learning rate")
            .default_text(format!("{} for td, {} for q", td.rate, q.rate));
        settings
            .value("exploration", "P", |job| &mut job.exploration)
            .help("The chance of a random move")
            .default_text(format!(
                "from {} to {}, by the board",
                large.exploration, td.exploration
            ));
        settings
            .value("random_starts", "N", |job| &mut job.random_starts)
            .help("Start each game with 0 to N random moves")
            .default_text(format!("{}, or half of a small board", large.random_starts));
        settings
            .value("lambda", "L", |job| &mut job.lambda)
            .help("How far back a result reaches, from 0 to 1")
            .default_text(format!("{} for td, {} for q", td.lambda, q.lambda));
        settings
            .value("tuples", "TUPLES", |job| &mut job.tuples)
            .help(
                "What the network looks at, such as patches:40x8,lines:4 or walks:70x8 or \
                 \"a1 b2 c3\"",
            )
            .default_text("by the board");
        settings
            .agent("opponent", |job, spec| job.opponent = Some(spec))
            .help("Learn against this agent, and not by self-play");
        declare_curve(settings);
        settings.group(|job| &mut job.names);
        settings
            .switch("resume", |job| &mut job.resume)
            .help("Go on with the model in the file, by its own settings")
            .flag_only();
        settings
            .switch("force", |job| &mut job.force)
            .help("Replace a file that is already there, once the new model is finished")
            .excludes(&["resume"])
            .flag_only();
        settings.seed(|job| &mut job.seed);
    }
}

/// Declares the settings of the learning curve, none of which changes the model.
fn declare_curve(settings: &mut Settings<Train>) {
    let CurveTest { points, depth, sample, against, games, sides, .. } = CurveTest::default();
    settings
        .value("points", "N", |job| &mut job.test.points)
        .help("Points on the learning curve, besides the one at 0 games")
        .default_text(points);
    settings
        .value("depth", "D", |job| &mut job.test.depth)
        .help("At each point, mark the model in a search this deep")
        .default_text(depth);
    settings
        .value("sample", "N", |job| &mut job.test.sample)
        .help("Grade it on N solved positions; 0 for none")
        .default_text(sample);
    settings
        .agent("against", |job, spec| job.test.against = spec)
        .help("Play it against this agent")
        .default_text(against.name());
    settings
        .value("match_games", "N", |job| &mut job.test.games)
        .help("The games of that match")
        .default_text(games);
    settings
        .value("match_openings", "N", |job| &mut job.test.openings)
        .help("The random plies that start each pair of them")
        .default_text(default_openings_text());
    settings
        .value("match_sides", "SIDES", |job| &mut job.test.sides)
        .help("Who plays X in them: each in turn, or always the model")
        .default_text(word_for(sides, SIDES))
        .choices(&["alternate", "fixed"]);
}

impl FromText for LearningMethod {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        one_of(text, name, METHODS)
    }
}

fn text_row(point: &CurvePoint) -> Vec<String> {
    let rates = [point.best_rate(), point.keep_rate()];
    let [best, keep] = rates.map(|rate| with_interval(rate.share(), rate.interval()));
    let score = with_interval(point.summary().score(), point.summary().score_interval());
    vec![grouped(point.games()), best, keep, score]
}

fn with_interval(share: Option<f64>, interval: Option<(f64, f64)>) -> String {
    let interval = interval.map(|(low, high)| format!(" ({low:.3} to {high:.3})"));
    share.map(|share| format!("{share:.3}{}", interval.unwrap_or_default())).unwrap_or_default()
}
