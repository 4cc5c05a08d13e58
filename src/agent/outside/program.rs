//! An outside program as an agent: started when needed, and again after each forfeit.

use std::sync::{Arc, OnceLock};

use super::Protocol;
use crate::agent::choice::{Choice, Reason};
use crate::agent::interface::Agent;
use crate::agent::recipe::Recipe;
use crate::base::dice::Dice;
use crate::base::error::{Error, Result};
use crate::base::system::Stop;
use crate::board::{Game, Move};
use crate::program::{
    Failure, FailureKind, OutputLog, Process, Program, confirmed_shortage, machine_error,
    printable, tracebacks,
};

const ERROR_LINES_SHOWN: usize = 12;

/// The state shared by all processes of one outside agent.
pub struct OutsideProgram {
    pub(in crate::agent) program: Program,
    protocol: Box<dyn Protocol>,
    startup_ms: u64,
    output_log: OutputLog,
    first_forfeit: OnceLock<String>,
    machine_fault: OnceLock<String>,
}

/// Why an agent cannot play, as found before any game.
pub struct Rejection {
    pub kind: FailureKind,
    pub error: Error,
    /// For the author: Python's traceback, a compiler's errors or an engine's last lines.
    pub printed: String,
}

impl Rejection {
    pub fn new(kind: FailureKind, error: Error) -> Self {
        Self { kind, error, printed: String::new() }
    }

    /// The error that ends a job which cannot go on without the agent.
    pub fn into_error(self) -> Error {
        match self.kind {
            FailureKind::Machine | FailureKind::NotInstalled => self.error,
            FailureKind::Adapter => self.error.within("cannot load the adapter"),
            _ => self.error.within("cannot start"),
        }
    }

    /// The error's fix quotes the program's `output`, and then gives `advice`.
    fn of_trial(failure: Failure, output: &str, advice: &str) -> Self {
        let lines = output.lines().take(ERROR_LINES_SHOWN).map(|line| format!("| {line}\n"));
        let error = Error::input(failure.detail).fix(lines.collect::<String>() + advice);
        Self { kind: failure.kind, error, printed: failure.printed }
    }
}

impl OutsideProgram {
    pub fn recipe(program: Program, protocol: Box<dyn Protocol>, startup_ms: u64) -> Recipe {
        let (output_log, first_forfeit, machine_fault) = Default::default();
        let own = Self { program, protocol, startup_ms, output_log, first_forfeit, machine_fault };
        let own = Arc::new(own);
        let program = Some(own.clone());
        let build = move |stop: &Stop| OutsideAgent {
            program: own.clone(),
            stop: stop.clone(),
            process: None,
            is_in_game: false,
            known: Vec::new(),
            fault: None,
        };
        Recipe { counts_nodes: false, program, ..Recipe::new(build) }
    }

    /// Builds and starts the program. Fails if it cannot begin a game, or else returns any warnings.
    pub fn try_out(&self, stop: &Stop) -> Result<Vec<String>, Rejection> {
        if let Err(failure) = self.program.build(self.startup_ms, stop) {
            if failure.kind == FailureKind::Machine {
                self.machine_fault.get_or_init(|| failure.detail.clone());
            }
            let advice =
                "`build=` and `cmd=` run in a copy of the submission, with the files of `with=`";
            return Err(Rejection::of_trial(failure.clone(), &failure.printed, advice));
        }
        let output_log = OutputLog::default();
        let trial = || {
            let mut process = self.program.start(&output_log, stop)?;
            let mut warnings = self.protocol.greet(&mut process)?;
            warnings.extend(self.protocol.try_game(&mut process)?);
            self.dismiss(process);
            Ok(warnings)
        };
        let tried = match self.program.checksum {
            Some(_) => trial(),
            None => self.program.files.find_outputs(trial),
        };
        self.check_files().and(tried).map_err(|Failure { kind, detail, .. }| {
            self.note_machine_fault(kind, &detail, &output_log);
            let lines = output_log.last_lines(ERROR_LINES_SHOWN).join("\n");
            let last_words = if kind == FailureKind::Timeout { "" } else { &lines };
            let printed = tracebacks(&output_log.text()).last().unwrap_or(last_words.to_owned());
            let failure = Failure { kind, detail: printable(&detail), printed };
            Rejection::of_trial(failure, &lines, self.protocol.advice())
        })
    }

    /// The start and end of the program's non-protocol output, from all of its processes.
    pub fn printed(&self) -> String {
        self.output_log.text()
    }

    /// Fails if an input file has changed or the machine lacked a resource: not the agent's fault.
    pub fn check_fault(&self) -> Result<()> {
        self.program.files.check()?;
        self.machine_fault.get().map_or(Ok(()), |why| Err(machine_error(why)))
    }

    /// Records a failure as the machine's, if it is or if `output_log` shows a resource shortage.
    fn note_machine_fault(&self, kind: FailureKind, detail: &str, output_log: &OutputLog) {
        let words = output_log.last_lines(ERROR_LINES_SHOWN).join("\n") + detail;
        if matches!(kind, FailureKind::Machine | FailureKind::NotInstalled) {
            self.machine_fault.get_or_init(|| detail.to_owned());
        } else if let Some(lack) = confirmed_shortage(&words) {
            self.machine_fault.get_or_init(|| format!("an agent failed because {lack}"));
        }
    }

    /// The reason and the detail of the program's first forfeit.
    pub fn first_forfeit(&self) -> Option<&str> {
        self.first_forfeit.get().map(String::as_str)
    }

    /// Fails if a file has changed, for a program that does not tell us what it reads.
    fn check_files(&self) -> Result<(), Failure> {
        if self.program.checksum.is_some() { Ok(()) } else { self.program.files.check_all() }
    }

    fn dismiss(&self, mut process: Process) {
        self.protocol.quit(&process);
        process.dismiss();
    }
}

struct OutsideAgent {
    program: Arc<OutsideProgram>,
    stop: Stop,
    process: Option<Process>,
    /// Whether the process has been told of the current game.
    is_in_game: bool,
    /// The moves that the process knows of: those of its last position, and its answer.
    known: Vec<Move>,
    /// What went wrong, if the last choice was a forfeit.
    fault: Option<String>,
}

impl OutsideAgent {
    /// Asks the process for a move. It is kept only after a legal move, so any fault kills it.
    fn ask(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Failure> {
        let OutsideProgram { program, protocol, output_log, .. } = &*self.program;
        let is_in_game = std::mem::replace(&mut self.is_in_game, true) && self.process.is_some();
        let follows = game.moves().split_last().is_some_and(|(_, before)| before == self.known);
        let goes_on = is_in_game && follows;
        let is_stale = |process: &mut Process| !goes_on && !protocol.clear_board(process);
        if let Some(process) = self.process.take_if(is_stale) {
            self.program.dismiss(process);
        }
        let mut process = match self.process.take() {
            Some(process) => process,
            None => {
                let mut process = program.start(output_log, &self.stop)?;
                protocol.greet(&mut process)?;
                process
            }
        };
        if !is_in_game {
            protocol.new_game(&mut process, dice.word() as u32)?;
        }
        let choice = protocol.choose(&mut process, game, goes_on)?;
        if let Some(Err(error)) = choice.cell().map(|cell| game.clone().play(cell)) {
            return Err(FailureKind::Illegal.because(error.cause()));
        }
        self.known = game.moves().iter().copied().chain(choice.cell()).collect();
        self.process = Some(process);
        Ok(choice)
    }
}

impl Agent for OutsideAgent {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        self.fault = None;
        let asked = self.ask(game, dice);
        self.program.check_files().and(asked).unwrap_or_else(|Failure { kind, detail, .. }| {
            self.program.note_machine_fault(kind, &detail, &self.program.output_log);
            let detail = printable(&detail);
            if !self.stop.is_requested() {
                self.program.first_forfeit.get_or_init(|| format!("{}: {detail}", kind.word()));
            }
            self.fault = Some(detail);
            Choice::forfeit(Reason::from_word(kind.word()).unwrap_or(Reason::Crash))
        })
    }

    fn new_game(&mut self) {
        (self.is_in_game, self.fault) = (false, None);
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.fault.as_deref()
    }
}

impl Drop for OutsideAgent {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            self.program.dismiss(process);
        }
    }
}
