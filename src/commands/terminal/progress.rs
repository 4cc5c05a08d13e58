//! A job's progress bar and warnings on standard error, and cancelling the job on a signal.

use std::collections::HashSet;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::output::tell;
use crate::base::error::{Result, Warning, WarningKind};
use crate::base::system::{Progress, Stop, lock};

#[derive(Default)]
pub struct Screen {
    is_quiet: bool,
    stop: Stop,
    bar: Mutex<Option<ProgressBar>>,
    /// Warnings and notes deferred until after the results. Further progress prints the warnings.
    deferred: Mutex<Vec<Warning>>,
    already_warned: Mutex<HashSet<String>>,
}

impl Screen {
    pub fn new(is_quiet: bool, stop: Stop) -> Self {
        Self { is_quiet, stop, ..Self::default() }
    }

    pub fn show(&self, progress: &Progress) {
        // Catch signals only once work starts. Before that, Ctrl-C should exit at once.
        self.catch_signals();
        if progress.is_over() {
            return *lock(&self.bar) = None;
        }
        self.say_warnings();
        let mut bar = lock(&self.bar);
        let bar = bar.get_or_insert_with(|| self.new_bar(progress));
        bar.set_position(progress.done());
        bar.set_message(progress.note().to_owned());
    }

    pub fn warn(&self, warning: Warning) {
        match warning.kind() {
            // Each job of an experiment repeats the warnings on its inputs, so print them once.
            WarningKind::Class | WarningKind::Skipped
                if !lock(&self.already_warned).insert(warning.to_string()) => {}
            WarningKind::LongJob
            | WarningKind::Setup
            | WarningKind::Class
            | WarningKind::Skipped => self.tell("warning: ", &warning),
            WarningKind::Resuming => self.tell("", &warning),
            _ => lock(&self.deferred).push(warning),
        }
    }

    pub fn say_warnings(&self) {
        for warning in
            lock(&self.deferred).extract_if(.., |warning| warning.kind() != WarningKind::Note)
        {
            self.tell("warning: ", &warning);
        }
    }

    pub fn take_notes(&self) -> Vec<String> {
        lock(&self.deferred).drain(..).map(|note| note.with_flags()).collect()
    }

    /// Hides the progress bar while `print` runs.
    pub fn suspend(&self, print: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let bar = lock(&self.bar).clone().filter(|bar| !bar.is_hidden());
        match bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Prints a warning's text after `label`.
    fn tell(&self, label: &str, warning: &Warning) {
        let _ = self.suspend(&mut || {
            tell(format!("{label}{}", warning.with_flags()));
            Ok(())
        });
    }

    /// A bar that shows only on a terminal, and clears itself when dropped.
    fn new_bar(&self, progress: &Progress) -> ProgressBar {
        let bar = if self.is_quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(progress.total().unwrap_or(0))
        };
        if bar.is_hidden() {
            return bar;
        }
        // The bar is narrow: a full line would wrap when `^C` is echoed, and could not be cleared.
        let template = match (progress.total(), progress.unit()) {
            (Some(_), unit) => format!(
                "{{bar:16}} {{human_pos}}/{{human_len}} {unit}, {{rate}}/s, {{eta}} left {{msg}}"
            ),
            (None, _) => "{spinner} {msg} ({elapsed})".to_owned(),
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = match state.per_sec() {
                slow @ ..10.0 => write!(out, "{slow:.2}"),
                fast => write!(out, "{}", HumanCount(fast as u64)),
            };
        };
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        bar.set_style(style.with_key("rate", rate));
        bar.enable_steady_tick(Duration::from_millis(100));
        bar.with_finish(ProgressFinish::AndClear)
    }

    /// Makes Ctrl-C and SIGTERM cancel the job. SIGHUP is not caught, so that `nohup` works.
    pub fn catch_signals(&self) {
        static CAUGHT: Once = Once::new();
        CAUGHT.call_once(|| {
            let (raised, mut first) = (self.stop.clone(), None);
            // Ignore a failure to install the handler: Ctrl-C then exits without cleaning up.
            let _ = ctrlc::set_handler(move || {
                // `timeout` sends its signal twice at once, so only a later second signal forces an
                // exit.
                if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1) {
                    std::process::exit(130);
                }
                raised.request();
            });
            #[cfg(unix)]
            let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, self.stop.flag());
        });
    }
}

/// Catches SIGXFSZ, so that a write past the file size limit is an error and not fatal.
pub fn survive_file_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Stop::default().flag());
}
