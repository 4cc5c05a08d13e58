//! `perft`.

use crate::board::{MAX_DEPTH, Rules, count_positions, count_sequences};
use crate::error::Result;
use crate::request::{HasSettings, Job, Positions, Request, Settings, Tabular, check_range};
use crate::sheet::{Columns, columns};
use crate::study::cost::{Task, check_cost};
use crate::system::Context;
use crate::text::grouped;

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
        let (game, last) = (
            self.start.start(self.rules)?,
            check_range(self.depth, "depth", 0..=MAX_DEPTH)? as usize,
        );
        check_cost(&[Task::Perft { start: game.clone().into(), depth: last }], context)?;
        let (meter, stop) = (context.meter("depths", None), &context.stop);
        meter.note("counting distinct positions");
        let positions = self.distinct.then(|| count_positions(&game, last, stop)).transpose()?;
        let pool = context.pool(usize::MAX)?;
        for depth in 0..=last {
            let sequences = pool.install(|| count_sequences(&game, depth, stop));
            stop.check()?;
            sink(DepthCount {
                depth,
                sequences,
                positions: positions.as_ref().map(|counts| counts[depth]),
            })?;
            meter.note(format!(
                "depth {depth} has {} sequences; counting the next",
                grouped(sequences)
            ));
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

impl Request for Perft {
    const NAME: &str = "perft";
    const ABOUT: &str =
        "Count the move sequences at each depth, to check against published figures";
    const EXAMPLES: &[&str] = &["ttt-lab perft --game 6x7 --depth 8 --distinct"];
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
