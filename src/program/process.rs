//! A child process with a line-based protocol, which may hang, crash or flood its output.
//!
//! Each pipe has a thread, so that the caller never blocks on one and can keep to its deadline.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::clock::Deadline;
use super::failure::Failure;
use super::failure::FailureKind::{Crash, Machine};
use super::group::ProcessGroup;
use super::isolation::Workspace;
use super::machine::out_of_memory_kills;
use super::output_log::OutputLog;
use crate::base::error::{Error, Result, quoted};
use crate::base::system::Stop;
use crate::base::text::size_text;
use crate::files::LineSplitter;

const LONGEST_LINE: usize = 64 << 10;
/// The most unread output lines that are buffered before the child has to wait.
const WAITING_LINES: usize = 64;
/// How long a child gets to exit by itself, and for its last output to arrive.
const GRACE_MS: u64 = 200;
/// How long to wait for the last answer of a child that has ended.
const LAST_WORDS: Duration = Duration::from_millis(20);

pub struct Process {
    child: Child,
    group: Option<ProcessGroup>,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    drain: Option<JoinHandle<()>>,
    /// Two logs: this process's output, and the combined output of all the program's processes.
    output_logs: [OutputLog; 2],
    stop: Stop,
    /// The system's count of processes killed for lack of memory, when this one started.
    out_of_memory_kills: u64,
    workspace: Option<Workspace>,
}

impl Process {
    /// Starts `command`, for which `workspace` has been prepared if the program is isolated.
    pub(super) fn start(
        mut command: Command,
        workspace: Option<Workspace>,
        output_log: &OutputLog,
        stop: &Stop,
    ) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, group) = ProcessGroup::spawn(&mut command)?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };
        let ((input, unsent), (heard, output)) = (channel(), sync_channel(WAITING_LINES));
        let output_logs = [OutputLog::default(), output_log.clone()];
        // Built before the threads, so that the child is ended if one cannot start.
        let mut process = Self {
            child,
            group: Some(group),
            input: Some(input),
            output,
            drain: None,
            output_logs: output_logs.clone(),
            stop: stop.clone(),
            out_of_memory_kills: out_of_memory_kills(),
            workspace,
        };
        process.workspace.iter_mut().try_for_each(|own| own.supervise(&process.child))?;
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|line| stdin.write_all(&line)))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &heard))?;
        process.drain = Some(thread::Builder::new().spawn(move || drain(stderr, &output_logs))?);
        Ok(process)
    }

    /// Replaces the stop signal that interrupts waits, when another search reuses the process.
    pub fn set_stop(&mut self, stop: &Stop) {
        self.stop = stop.clone();
    }

    /// Sends a line. If the child has gone, that is noticed when its answer is due.
    pub fn send(&self, line: &str) {
        if let Some(input) = &self.input {
            let _ = input.send(format!("{line}\n").into_bytes());
        }
    }

    pub fn receive(&mut self, deadline: &mut Deadline) -> Result<String, Failure> {
        let mut ended: Option<Instant> = None;
        loop {
            let heard = self.output.recv_timeout(deadline.tick());
            if self.stop.is_requested() {
                return Err(Crash.because("interrupted"));
            }
            match heard {
                Ok(line) if line.len() >= LONGEST_LINE => {
                    let most = size_text(LONGEST_LINE as u64);
                    return Err(Crash.because(format!("it sent a line of over {most}")));
                }
                Ok(line) => {
                    // Check the deadline even while lines arrive, to stop endless output.
                    if deadline.is_check_due() {
                        deadline.check(self.child.id())?;
                    }
                    return Ok(String::from_utf8_lossy(&line).trim().to_owned());
                }
                // Check for an exit too, since the child's descendants may keep the pipe open.
                Err(RecvTimeoutError::Timeout)
                    if ended.is_none_or(|at| at.elapsed() < LAST_WORDS) =>
                {
                    ended = ended.or_else(|| self.has_ended().then(Instant::now));
                    ended.map_or_else(|| deadline.check(self.child.id()), |_| Ok(()))?;
                }
                Err(_) => return Err(self.describe_crash()),
            }
        }
    }

    /// Closes the child's input, and waits for it to exit. Whatever it has started is then ended.
    pub fn finish(&mut self, mut deadline: Deadline) -> Result<ExitStatus, Failure> {
        self.input = None;
        let mut waited = Ok(());
        while waited.is_ok() && !self.has_ended() && !self.stop.is_requested() {
            thread::sleep(deadline.tick());
            waited = deadline.check(self.child.id());
        }
        let ended = match self.child.try_wait() {
            _ if self.stop.is_requested() => Err(Crash.because("interrupted")),
            Ok(Some(status)) if status.code().is_some() => Ok(status),
            _ => waited.and_then(|()| Err(self.describe_crash())),
        };
        self.end();
        ended
    }

    /// Keeps a line of output that is no part of the protocol.
    pub fn note(&self, line: &str) {
        let line = format!("{line}\n");
        self.output_logs.iter().for_each(|output_log| output_log.append(line.as_bytes()));
    }

    /// Closes the child's input, and gives it a moment to exit by itself.
    pub fn dismiss(&mut self) {
        self.input = None;
        wait_briefly(&mut || self.has_ended());
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn describe_crash(&mut self) -> Failure {
        wait_briefly(&mut || self.has_ended());
        if let Some(breach) = self.workspace.as_ref().and_then(Workspace::breach) {
            return Crash.because(breach);
        }
        let how = match self.child.try_wait() {
            Ok(Some(status))
                if status.code().is_none() && out_of_memory_kills() > self.out_of_memory_kills =>
            {
                return Machine.because("the system ran out of memory, and ended it");
            }
            Ok(Some(status)) => {
                if status.code().is_none_or(|code| code > 128) {
                    // A job scheduler may be signalling us too, so wait for that briefly.
                    wait_briefly(&mut || self.stop.is_requested());
                }
                format!("it ended ({status})")
            }
            _ => "it closed its output".to_owned(),
        };
        self.end();
        // Java and JavaScript print an error above its stack frames.
        let is_frame = |line: &String| line.starts_with(' ') && line.trim().starts_with("at ");
        let mut lines = self.output_logs[0].last_lines(usize::MAX).into_iter();
        Crash.because(match lines.rfind(|line| !is_frame(line)) {
            Some(last) => format!("{how} after printing: {last}"),
            None => how,
        })
    }

    fn end(&mut self) {
        self.group = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
        // Never join the reader thread: a process that left the group could hold the pipe for ever.
        if let Some(drain) = self.drain.take() {
            wait_briefly(&mut || drain.is_finished());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

fn wait_briefly(is_done: &mut dyn FnMut() -> bool) {
    for _ in (0..GRACE_MS).take_while(|_| !is_done()) {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Sends on each line, which may end with LF, CR LF, or CR alone as the Gomocup protocol allows.
/// One that is too long is sent as soon as that is known.
fn read_lines(pipe: impl Read, lines: &SyncSender<Vec<u8>>) {
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    let mut splitter = LineSplitter::default();
    while let Ok(Some(is_complete)) = splitter.read_piece(&mut pipe, &mut line) {
        let is_due = is_complete || line.len() >= LONGEST_LINE;
        if is_due && lines.send(std::mem::take(&mut line)).is_err() {
            return;
        }
    }
    if !line.is_empty() {
        let _ = lines.send(line);
    }
}

fn drain(mut pipe: impl Read, output_logs: &[OutputLog]) {
    let mut buffer = [0; 8192];
    loop {
        match pipe.read(&mut buffer) {
            Ok(length @ 1..) => output_logs.iter().for_each(|to| to.append(&buffer[..length])),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

/// The program, then its arguments. Quotes protect spaces; a backslash is an ordinary
/// character, as Windows paths need. That rules out `shlex`, which takes it for an escape.
pub fn split_command(command: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    for c in command.chars() {
        match open_quote {
            Some(quote) if c == quote => open_quote = None,
            None if c == '"' || c == '\'' => {
                open_quote = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    if open_quote.is_some() || words.is_empty() {
        return Err(Error::input(format!("{} is not a command", quoted(command)))
            .fix("write the program and its arguments, and close every quote"));
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_with_cr_or_lf_or_both() {
        let (sender, lines) = sync_channel(9);
        read_lines(&b"a\rb\r\n\nc\nd"[..], &sender);
        let lines: Vec<_> = lines.try_iter().flat_map(String::from_utf8).collect();
        assert_eq!(lines, ["a", "b", "", "c", "d"]);
    }

    #[test]
    fn only_quotes_and_spaces_are_special() {
        let words = split_command(r#""C:\My Files\e.exe"  --name='a "b' '' $HOME;*"#).unwrap();
        assert_eq!(words, [r"C:\My Files\e.exe", "--name=a \"b", "", "$HOME;*"]);
        assert!(split_command("engine 'open").is_err() && split_command(" ").is_err());
    }
}
