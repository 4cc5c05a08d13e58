//! `perft`: counts move sequences and positions at each depth.

use super::by_name::{Answer, rows_answer};
use super::request::{Command, HasSettings, Job, Positions, Settings, Tabular, check_range};
use super::terminal::{Terminal, print_rows};
use crate::arena::cost::{CostedWork, check_cost};
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::grouped;
use crate::board::{MAX_DEPTH, Rules, count_positions, count_sequences};
use crate::files::sheet::{Columns, columns};

#[derive(Default)]
pub struct Perft {
    rules: Rules,
    start: Positions,
    depth: u64,
    distinct: bool,
}

pub struct DepthCount {
    depth: usize,
    sequences: u64,
    positions: Option<u64>,
}

impl Job for Perft {
    type Row = DepthCount;
    type Output = ();

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(DepthCount) -> Result<()>,
    ) -> Result<()> {
        let game = self.start.start(self.rules)?;
        let last = check_range(self.depth, "depth", 0..=MAX_DEPTH)? as usize;
        // A count of positions needs no estimate: it ends, or fills its memory, within minutes.
        if !self.distinct {
            check_cost(&[CostedWork::Perft { start: game.clone().into(), depth: last }], context)?;
        }
        let (meter, stop, pool) =
            (context.meter("depths", None), &context.stop, context.pool(usize::MAX)?);
        let mut report = |depth, sequences, positions| {
            stop.check()?;
            meter.note(format!(
                "depth {depth} has {} sequences; counting the next",
                grouped(sequences)
            ));
            sink(DepthCount { depth, sequences, positions })
        };
        if self.distinct {
            return count_positions(&game, last, stop, &mut |depth, sequences, positions| {
                report(depth, sequences, Some(positions))
            });
        }
        for depth in 0..=last {
            report(depth, pool.install(|| count_sequences(&game, depth, stop)), None)?;
        }
        Ok(())
    }
}

impl Tabular for Perft {
    fn columns(&self) -> Columns<DepthCount> {
        columns![row: DepthCount; "depth" => row.depth, "sequences" => row.sequences]
            .and_if(self.distinct, columns![row: DepthCount; "positions" => row.positions])
    }

    fn rules(&self) -> Option<Rules> {
        Some(self.rules)
    }
}

impl Command for Perft {
    const NAME: &str = "perft";
    const ABOUT: &str =
        "Count the move sequences at each depth, to check against published figures";
    const EXAMPLES: &[&str] = &["ttt-lab perft --game 6x7 --depth 8 --distinct"];

    fn print(self, terminal: &Terminal) -> Result<()> {
        print_rows(self, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        rows_answer(&self, context)
    }
}

impl HasSettings for Perft {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("depth", "D", |job| &mut job.depth)
            .help("The last depth to count")
            .required();
        settings
            .switch("distinct", |job| &mut job.distinct)
            .help("Also count the distinct positions");
        settings.game(|job| &mut job.rules);
        settings.group(|job| &mut job.start);
        settings.without("positions");
    }
}
