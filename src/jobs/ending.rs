//! How the jobs that play games end: their warnings, their rows, and a run that was cut short.

use crate::agent::Entrant;
use crate::arena::{Results, Summary, cautions, forfeit_counts};
use crate::error::{Error, Result, Warning, WarningKind, message, setting};
use crate::store::{FORFEITS, PRINTED, RunFolder};
use crate::system::Context;
use crate::text::{counted, grouped};

const MOST_FORFEITERS_NAMED: usize = 8;

/// Each outside program's first forfeit, for a job that has no log of them.
pub fn warn_of_programs(entrants: &[Entrant], context: &Context) {
    for entrant in entrants {
        if let Some(why) = entrant.program().and_then(|program| program.first_forfeit()) {
            let words = format!("the first forfeit by {} was {why}", entrant.name);
            context.warn(Warning::new(WarningKind::FirstFault, words));
        }
    }
}

impl Results {
    /// Gives the cautions, and says who forfeited and where the reasons are.
    pub(super) fn with_warnings(self, context: &Context) -> Self {
        cautions(&self.tally).into_iter().for_each(|caution| context.warn(caution));
        let mut forfeits = forfeit_counts(&self.tally);
        match self.folder() {
            Some(folder) if !forfeits.is_empty() => {
                if forfeits.len() > MOST_FORFEITERS_NAMED {
                    forfeits = vec![format!("{} agents forfeited games", forfeits.len())];
                }
                let [log, printed] = [FORFEITS, PRINTED].map(|name| folder.join(name));
                forfeits.push(format!("forfeits count as losses; {} says why", log.display()));
                forfeits.extend(
                    printed
                        .exists()
                        .then(|| format!("{} has what the programs printed", printed.display())),
                );
                forfeits = vec![forfeits.join("\n  ")];
            }
            _ => forfeits.iter_mut().for_each(|count| count.push_str("; forfeits count as losses")),
        }
        forfeits
            .into_iter()
            .for_each(|words| context.warn(Warning::new(WarningKind::Forfeit, words)));
        self
    }

    pub(super) fn hand_over(self, sink: &mut dyn FnMut(Summary) -> Result<()>) -> Result<Self> {
        self.check_complete()?;
        self.summaries().iter().cloned().try_for_each(sink).map(|()| self)
    }

    /// The error of a run that was cancelled.
    pub(crate) fn check_complete(&self) -> Result<()> {
        if self.is_complete() {
            return Ok(());
        }
        let Some(folder) = self.folder() else { return Err(Error::interrupted("interrupted")) };
        let (played, total) =
            (grouped(self.tally.played()), counted(self.tally.schedule.total_games(), "game"));
        let fix = match self.pace {
            Some(_) => {
                RunFolder::open(folder)?.manifest.how_to_finish("to finish the run: ", folder)
            }
            None => message!["merge again with ", setting("force")],
        };
        Err(Error::interrupted(format!(
            "interrupted: the files hold the first {played} of {total}"
        ))
        .fix(fix))
    }
}
