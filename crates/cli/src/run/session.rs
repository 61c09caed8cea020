//! What running a function and running a kernel have in common.

use std::fmt::Display;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gyre_compiler::{Compiler, Source};
use gyre_ir_core::report::{Message, Report};
use gyre_runner::Device;
use gyre_runtime::interpreter::{Console, Datum, Mistake, Mode, Outcome, Settings, ThreadId};
use gyre_runtime::wording::{counted, duration};
use gyre_runtime::{Error, Omission};
use serde_json::json;

use super::console::Terminal;
use super::flags::Arguments;
use crate::failure::{Failure, Result};
use crate::terminal::TerminalFlags;
use crate::{devices, output};

/// What `--device` calls it.
pub const INTERPRETER: &str = "interpreter";

pub struct Session<'a> {
    pub flags: &'a Arguments,
    pub terminal: &'a TerminalFlags,
    pub source: &'a Source,
    pub compiler: &'a Compiler,
}

/// What some runs in the interpreter have left.
pub struct Interpreted {
    /// The arguments after the last run.
    pub args: Vec<Datum>,
    pub times: Vec<Duration>,
}

impl Session<'_> {
    /// The Vulkan device, unless the interpreter is asked for or has to stand in.
    pub fn open_device(&self) -> Result<Option<Device>> {
        let wanted = self.flags.device.as_deref();
        if wanted.is_some_and(|name| name.eq_ignore_ascii_case(INTERPRETER)) {
            return Ok(None);
        }
        match devices::open(wanted) {
            Err(gyre_runner::Error::NoDriver { .. }) if wanted.is_none() => {
                self.note("there is no Vulkan device, so the interpreter runs this");
                Ok(None)
            }
            opened => Ok(Some(opened?)),
        }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            mode: if self.flags.check { Mode::Check } else { Mode::Run },
            ..Settings::default()
        }
    }

    pub fn runs(&self) -> NonZeroUsize {
        self.flags.repeat.unwrap_or(NonZeroUsize::MIN)
    }

    /// Whether standard output takes an array, so that text must go elsewhere.
    fn is_output_taken(&self) -> bool {
        self.flags.output.as_deref().is_some_and(output::is_standard_output)
    }

    pub fn console(&self) -> Terminal {
        Terminal::new(self.is_output_taken())
    }

    /// Runs something as often as asked, each time from the same arguments. Only the last prints.
    pub fn interpret(
        &self,
        args: Vec<Datum>,
        run: impl Fn(&[Datum], &mut dyn Console) -> Outcome,
    ) -> Result<Interpreted> {
        let (mut console, mut times) = (self.console(), Vec::new());
        let mut timed = |args: &[Datum], console: &mut dyn Console| {
            let start = Instant::now();
            let results = run(args, console);
            times.push(start.elapsed());
            results
        };
        for _ in 1..self.runs().get() {
            let copies = Vec::from_iter(args.iter().map(Datum::deep_copy));
            if timed(&copies, &mut Vec::new()).is_err() {
                break;
            }
        }
        let results = timed(&args, &mut console);
        console.finish()?;
        results.map_err(|it| self.stop_at(&it))?;
        Ok(Interpreted { args, times })
    }

    /// Says something that is no error.
    pub fn note(&self, text: impl Display) {
        self.terminal.remark(&Message { text: text.to_string(), place: None });
    }

    /// Shows a mistake, which has more to say than a [`Failure`] holds.
    pub fn stop_at(&self, mistake: &Mistake) -> Failure {
        let thread = |id: ThreadId| json!({ "thread": id.thread, "block": id.block });
        self.terminal.show_with(&mistake.diagnostic().report(), |object| {
            object["mistake"] = json!({
                "kind": mistake.kind().keyword(),
                "at": mistake.thread().map(thread),
                "other": mistake.other_thread().map(thread),
            });
        });
        Failure(Report::default())
    }

    pub fn failure(&self, error: Error) -> Failure {
        let failure = Failure(error.report());
        match error {
            Error::Mistake(mistake) => self.stop_at(&mistake),
            Error::Device { cause, .. } => failure.with_advice_for(&cause),
            Error::NoSuchFunction { available, .. } if available.is_empty() => {
                failure.note("--kernel runs a kernel")
            }
            Error::Source(_) => failure.placed_in(self.source),
            _ => failure,
        }
    }

    pub fn show_omissions(&self, omissions: impl IntoIterator<Item = Omission>) {
        omissions.into_iter().for_each(|omission| self.note(omission));
    }

    /// Prints the times, if they were asked for.
    pub fn show_times(&self, mut times: Vec<Duration>, device: &str) -> Result {
        if self.flags.repeat.is_none() {
            return Ok(());
        }
        times.sort();
        let runs = times.len();
        let [least, median, most] = [0, runs / 2, runs - 1].map(|at| duration(times[at]));
        let summary = format!("median {median}, least {least}, most {most}");
        self.report(&format!("{summary} in {} on {device}\n", counted(runs, "run")))
    }

    /// Prints something about a run.
    pub fn report(&self, text: &str) -> Result {
        match self.is_output_taken() {
            true => _ = std::io::stderr().write_all(text.as_bytes()),
            false => output::print(text)?,
        }
        Ok(())
    }
}
