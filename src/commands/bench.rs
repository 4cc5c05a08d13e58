//! `bench`: a fixed piece of work, whose count of nodes is the engine's signature.

use std::time::{Duration, Instant};

use super::by_name::{Answer, rows_answer};
use super::request::{Command, HasSettings, Job, Settings, Tabular};
use super::solve::Solve;
use super::terminal::{Terminal, print_rows};
use super::tournament::Tournament;
use crate::agent::AgentSpec;
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::grouped;
use crate::board::{Game, Rules, Side};
use crate::files::sheet::{Columns, columns};

/// The benchmark matches as (board, agents, games). They cover every kernel, search and leaf type.
const MATCHES: [(&str, &str, u64); 11] = [
    ("3x3", "ab:6,random", 4000),
    ("6x7", "ab:6:eval=nilsson,random", 1000),
    ("6x7", "ab:6,ab:nodes=2000", 100),
    ("6x7", "minimax:4,ab:4:order=off", 40),
    ("6x7", "ab:4:eval=(min(line2, 3)*centre),random", 200),
    ("6x7", "ab:6:eval=(pattern(_XX_) + 2*forks),random", 50),
    ("6x7", "mcts:1000,mcts:1000:solve=off", 10),
    ("8x8:gravity", "ab:6,random", 200),
    ("7x7", "ab:4,random", 200),
    ("gomoku", "ab:3,ab:4:near=1", 10),
    ("19x19", "ab:2,random", 100),
];

/// The positions to solve, as board and moves.
const POSITIONS: [(&str, &str); 2] = [("6x7", "44444123"), ("5x5:k=4", "c3")];

#[derive(Default)]
pub struct Bench;

pub struct Measurement {
    job: String,
    rules: Rules,
    nodes: u64,
    time: Duration,
}

fn rate(nodes: u64, time: Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64()) as u64
}

impl Job for Bench {
    type Row = Measurement;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Measurement) -> Result<()>,
    ) -> Result<()> {
        let alone = context.inner().threads(1);
        let meter = context.meter("jobs", (MATCHES.len() + POSITIONS.len()) as u64);
        let (mut signature, mut whole_time) = (0, Duration::ZERO);
        let mut measure = |job: String, board: &str, work: &dyn Fn(Rules) -> Result<u64>| {
            let (rules, started) = (board.parse()?, Instant::now());
            let (nodes, time) = (work(rules)?, started.elapsed());
            (signature, whole_time) = (signature + nodes, whole_time + time);
            meter.add(1);
            context.stop.check().and_then(|()| sink(Measurement { job, rules, nodes, time }))
        };
        for (board, agents, games) in MATCHES {
            measure(agents.to_owned(), board, &|rules| {
                let tournament = Tournament::new(rules).agents(AgentSpec::parse_list(agents)?);
                let mut nodes = 0;
                tournament.games(games).openings(0).seed(1).play(&alone, |game| {
                    nodes += game.nodes(Side::X).unwrap_or(0) + game.nodes(Side::O).unwrap_or(0);
                })?;
                Ok(nodes)
            })?;
        }
        for (board, moves) in POSITIONS {
            measure(format!("solve {moves}"), board, &|rules| {
                let solve = Solve::new(rules).positions(Game::from_moves(rules, moves)?);
                Ok(solve.table(16 << 20).book(false).rows(&alone)?[0].nodes())
            })?;
        }
        context.note(format!(
            "Signature: {signature} nodes\nSpeed: {} nodes a second",
            grouped(rate(signature, whole_time))
        ));
        Ok(())
    }
}

impl Tabular for Bench {
    fn columns(&self) -> Columns<Measurement> {
        columns![row: Measurement;
            "job" => row.job.as_str(),
            "rules" => row.rules.to_string(),
            "nodes" => row.nodes,
            "seconds" => row.time.as_millis() as f64 / 1000.0,
            "nodes_per_second" => rate(row.nodes, row.time),
        ]
    }

    fn rules(&self) -> Option<Rules> {
        None
    }
}

impl Command for Bench {
    const NAME: &str = "bench";
    const ABOUT: &str =
        "Do a fixed piece of work on one thread, and print its node count and nodes a second";
    const EXAMPLES: &[&str] = &["ttt-lab bench"];

    fn print(self, terminal: &Terminal) -> Result<()> {
        print_rows(self, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Bench {
    fn declare(_: &mut Settings<Self>) {}
}
