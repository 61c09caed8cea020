//! Where a running program prints, and how Ctrl-C reaches it.

use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gyre_runtime::interpreter::{Console, Progress};
use pyo3::prelude::*;

use crate::error::Result;

/// How long a program runs between two visits to Python. Each may have to wait for the GIL.
const VISIT_INTERVAL: Duration = Duration::from_millis(50);

const BUFFER_BYTES: usize = 1 << 16;

/// Python's `sys.stdout`, which a notebook shows, and its handlers of signals.
pub struct PythonConsole {
    pending: Vec<u8>,
    last_visit: Instant,
    /// What Python has raised meanwhile. The program then stops.
    exception: Option<PyErr>,
}

impl PythonConsole {
    /// Runs a program with a console. The GIL is only taken for a visit.
    pub fn serve<T>(
        run: impl FnOnce(&mut dyn Console) -> Result<T, gyre_runtime::Error>,
    ) -> Result<T> {
        let mut console = Self { pending: Vec::new(), last_visit: Instant::now(), exception: None };
        let result = run(&mut console);
        if !console.pending.is_empty() {
            _ = console.visit(console.pending.len());
        }
        match console.exception {
            Some(exception) => Err(exception.into()),
            None => Ok(result?),
        }
    }

    /// How many of the pending bytes come before a character that isn't whole yet.
    fn whole_characters(&self) -> usize {
        let unfinished = self.pending.utf8_chunks().last().map_or(0, |it| it.invalid().len());
        self.pending.len() - unfinished
    }

    /// Writes some of the pending bytes, and lets the handlers of signals run.
    fn visit(&mut self, bytes: usize) -> ControlFlow<()> {
        let text = String::from_utf8_lossy(&self.pending[..bytes]);
        let outcome = Python::try_attach(|py| write(py, &text).and_then(|()| py.check_signals()));
        self.pending.drain(..bytes);
        self.last_visit = Instant::now();
        match outcome {
            Some(Ok(())) => return ControlFlow::Continue(()),
            Some(Err(exception)) => _ = self.exception.get_or_insert(exception),
            // Python is shutting down.
            None => {}
        }
        ControlFlow::Break(())
    }
}

fn write(py: Python, text: &str) -> PyResult<()> {
    let stdout = py.import("sys")?.getattr("stdout")?;
    if !text.is_empty() && !stdout.is_none() {
        stdout.call_method1("write", (text,))?;
    }
    Ok(())
}

impl Console for PythonConsole {
    fn print(&mut self, text: &[u8]) -> io::Result<()> {
        self.pending.extend(text);
        if self.pending.len() >= BUFFER_BYTES && self.visit(self.whole_characters()).is_break() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(())
    }

    fn progress(&mut self, _: Progress) -> ControlFlow<()> {
        if self.exception.is_some() {
            return ControlFlow::Break(());
        } else if self.last_visit.elapsed() < VISIT_INTERVAL {
            return ControlFlow::Continue(());
        }
        self.visit(self.whole_characters())
    }
}
