//! The host's commands, some of which must be heard during a search.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::cli::output::print;
use crate::stop::Stop;

enum Event {
    Line(String),
    SearchEnded,
}

pub struct Inbox {
    events: Receiver<Event>,
    sender: Sender<Event>,
    /// Lines that came during a search.
    waiting: VecDeque<String>,
}

/// Stands for the end of input, which unlike `quit` lets a search finish. No line can equal it.
const END: &str = "\n";

impl Inbox {
    pub fn open() -> Self {
        let (sender, events) = channel();
        let lines = sender.clone();
        thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
                let _ = lines.send(Event::Line(String::from_utf8_lossy(&line).trim().to_owned()));
            }
            let _ = lines.send(Event::Line(END.to_owned()));
        });
        Self { events, sender, waiting: VecDeque::new() }
    }

    /// `None` at the end of input.
    pub fn next(&mut self) -> Option<String> {
        let line = self.waiting.pop_front().or_else(|| self.receive());
        line.filter(|line| line != END)
    }

    /// Runs `search`, and raises `stop` when the host says so or `time` is up.
    pub fn during<T>(
        &mut self,
        stop: &Stop,
        time: Option<Duration>,
        search: impl FnOnce() -> T,
    ) -> T {
        let ended = self.sender.clone();
        thread::scope(|scope| {
            scope.spawn(|| self.listen(stop, time));
            let found = search();
            let _ = ended.send(Event::SearchEnded);
            found
        })
    }

    /// `go infinite` may be answered only after this.
    pub fn wait_for_stop(&mut self) {
        while !self.waiting.iter().any(|line| ["stop", "quit", END].contains(&line.as_str())) {
            let Some(line) = self.receive() else { return };
            self.hold(line);
        }
    }

    fn listen(&mut self, stop: &Stop, time: Option<Duration>) {
        let started = Instant::now();
        loop {
            let time = time.filter(|_| !stop.is_requested());
            let left = time.map_or(Duration::MAX, |time| time.saturating_sub(started.elapsed()));
            match self.events.recv_timeout(left) {
                Ok(Event::SearchEnded) => return,
                Ok(Event::Line(line)) => {
                    if line == "stop" || line == "quit" {
                        stop.request();
                    }
                    self.hold(line);
                }
                Err(_) => stop.request(),
            }
        }
    }

    /// Answers `isready` unless other commands come before it, and keeps the rest for later.
    fn hold(&mut self, line: String) {
        if line == "isready" && self.waiting.is_empty() {
            // A closed pipe is met again by `bestmove`.
            let _ = print("readyok");
        } else {
            self.waiting.push_back(line);
        }
    }

    fn receive(&self) -> Option<String> {
        self.events.iter().find_map(|event| match event {
            Event::Line(line) => Some(line),
            Event::SearchEnded => None,
        })
    }
}
