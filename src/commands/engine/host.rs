//! The connection to the host program, whose commands must be read even during a search.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::EngineProtocol;
use crate::base::error::{Error, Result};
use crate::base::system::Stop;
use crate::base::text::size_text;
use crate::files::LONGEST_LINE;

/// The capacity of the command queue. A host that gets further ahead blocks.
const UNREAD_LINES: usize = 64;
/// After `quit`, a search may run this much longer, so that a script's last `go` gets its move.
const GRACE_AFTER_QUIT: Duration = Duration::from_millis(300);

/// What ends a search early. `quit` always does.
#[derive(Clone, Copy)]
pub enum StopRule {
    /// The search ends when the host sends `stop`, or after this time.
    UntilStop(Option<Duration>),
    UntilQuit,
}

enum Event {
    Command(String),
    /// The host's input closed. Unlike `quit`, that lets a running search finish.
    InputEnded(Result<()>),
    SearchEnded,
}

pub type Input = Box<dyn Read + Send>;
pub type Output = Box<dyn Write + Send>;

pub struct Host {
    output: Output,
    protocol: EngineProtocol,
    events: Receiver<Event>,
    sender: SyncSender<Event>,
    /// Commands that have been read but not yet executed.
    queued: VecDeque<String>,
    end: Option<Result<()>>,
    /// When any search must end, once the host has said `quit`.
    quit_deadline: Option<Instant>,
}

impl Host {
    pub(super) fn new(input: Input, output: Output, protocol: EngineProtocol) -> Self {
        let (sender, events) = sync_channel(UNREAD_LINES);
        let commands = sender.clone();
        thread::spawn(move || commands.send(Event::InputEnded(read_commands(input, &commands))));
        let queued = VecDeque::new();
        Self { output, protocol, events, sender, queued, end: None, quit_deadline: None }
    }

    pub fn say(&mut self, line: impl Display) -> Result<()> {
        writeln!(self.output, "{line}").and_then(|()| self.output.flush()).map_err(Error::printing)
    }

    /// The host's next command; `None` at the end of input.
    pub fn next_command(&mut self) -> Result<Option<String>> {
        self.wait_for(|_| true)?;
        match (self.queued.pop_front(), &self.end) {
            (None, Some(Err(error))) => Err(error.clone()),
            (command, _) => Ok(command),
        }
    }

    /// Reads events until a queued command satisfies `wanted`, or the input ends.
    pub fn wait_for(&mut self, wanted: impl Fn(&str) -> bool) -> Result<()> {
        while self.end.is_none() && !self.queued.iter().any(|command| wanted(command)) {
            self.handle_event(self.events.recv().expect("we hold a sender"))?;
        }
        Ok(())
    }

    /// Runs `search` while reading commands, and raises `stop` when `stop_rule` says so.
    pub fn during<T>(&mut self, stop: &Stop, stop_rule: StopRule, search: impl FnOnce() -> T) -> T {
        let ended = self.sender.clone();
        thread::scope(|scope| {
            scope.spawn(|| self.listen(stop, stop_rule));
            let found = search();
            let _ = ended.send(Event::SearchEnded);
            found
        })
    }

    fn listen(&mut self, stop: &Stop, stop_rule: StopRule) {
        let started = Instant::now();
        loop {
            let time_up = match stop_rule {
                StopRule::UntilStop(_) if self.has_said_stop() => Some(started),
                StopRule::UntilStop(time) => time.and_then(|time| started.checked_add(time)),
                StopRule::UntilQuit => None,
            };
            let end = time_up.into_iter().chain(self.quit_deadline).min();
            let end = end.filter(|_| !stop.is_requested());
            let left = end.map_or(Duration::MAX, |end| end.duration_since(Instant::now()));
            match self.events.recv_timeout(left) {
                Ok(Event::SearchEnded) => return,
                // A write error can be ignored here: printing `bestmove` will report it.
                Ok(event) => _ = self.handle_event(event),
                Err(_) => stop.request(),
            }
        }
    }

    /// Whether a queued `stop` is for the current search. A host may send commands ahead, so each
    /// `stop` belongs to the `go` before it.
    fn has_said_stop(&self) -> bool {
        let mut ours = self.queued.iter().take_while(|line| !line.starts_with("go"));
        ours.any(|line| line == "stop")
    }

    /// Answers `isready` at once, and keeps other commands for later.
    fn handle_event(&mut self, event: Event) -> Result<()> {
        let is_ugi = self.protocol == EngineProtocol::Ugi;
        match event {
            Event::Command(line) if is_ugi && line == "isready" => self.say("readyok")?,
            Event::Command(line) => {
                if line.eq_ignore_ascii_case(if is_ugi { "quit" } else { "END" }) {
                    self.quit_deadline.get_or_insert(Instant::now() + GRACE_AFTER_QUIT);
                }
                self.queued.push_back(line);
            }
            Event::InputEnded(end) => self.end = Some(end),
            Event::SearchEnded => {}
        }
        Ok(())
    }
}

fn read_commands(input: Input, events: &SyncSender<Event>) -> Result<()> {
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    while let Ok(1..) = input.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line) {
        if line.len() as u64 > LONGEST_LINE {
            let cause = format!("a command is longer than {}", size_text(LONGEST_LINE));
            return Err(Error::input(cause).fix("send commands, one a line"));
        }
        if events.send(Event::Command(String::from_utf8_lossy(&line).trim().to_owned())).is_err() {
            break;
        }
        line.clear();
    }
    Ok(())
}
