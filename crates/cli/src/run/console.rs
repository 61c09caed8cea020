//! Where a running program prints, and how its progress shows.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gyre_runtime::interpreter::{Console, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::{Failure, Result};
use crate::output;

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);

const BUFFER_BYTES: usize = 1 << 16;

/// Standard output or standard error, with a line of progress beneath it on a terminal.
pub struct Terminal {
    uses_standard_error: bool,
    pending: Vec<u8>,
    /// Whether the cursor is in a line of the program's, which the bar would overwrite.
    is_in_line: bool,
    start: Instant,
    bar: Option<ProgressBar>,
}

impl Terminal {
    pub fn new(uses_standard_error: bool) -> Self {
        let (pending, start) = (Vec::new(), Instant::now());
        Self { uses_standard_error, pending, is_in_line: false, start, bar: None }
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(&last) = self.pending.last() else { return Ok(()) };
        let mut stream: Box<dyn Write> = match self.uses_standard_error {
            true => Box::new(io::stderr()),
            false => Box::new(io::stdout()),
        };
        if self.uses_standard_error || io::stdout().is_terminal() {
            self.hide_progress();
            self.is_in_line = last != b'\n';
        }
        let written = stream.write_all(&self.pending).and_then(|()| stream.flush());
        self.pending.clear();
        output::unless_closed(written)
    }

    fn show_progress(&mut self, progress: Progress) {
        let elapsed = self.start.elapsed();
        if elapsed < PATIENCE || self.is_in_line {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("Interpreting {elapsed} {wide_msg}");
            ProgressBar::no_length()
                .with_style(style.expect("the template is fixed"))
                .with_elapsed(elapsed)
        });
        bar.set_message(match progress.blocks {
            Some((done, all)) => format!("launch {}, {done} of {all} blocks", progress.launches),
            None => "on the host".into(),
        });
    }

    fn hide_progress(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }

    /// Writes what is left.
    pub fn finish(mut self) -> Result {
        self.hide_progress();
        self.flush().map_err(|error| Failure::io("write", "-".as_ref(), &error))
    }
}

impl Console for Terminal {
    fn print(&mut self, text: &[u8]) -> io::Result<()> {
        self.pending.extend(text);
        if self.pending.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    fn progress(&mut self, progress: Progress) -> ControlFlow<()> {
        // An error shows again at the next write.
        _ = self.flush();
        self.show_progress(progress);
        ControlFlow::Continue(())
    }
}
