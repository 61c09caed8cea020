//! Looking at a pipeline while it runs: dumps, checks and times.

use std::fmt::Write as _;
use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Ir, Op, Result};
use gyre_passes::{Observer, PassDef, VerifyEach};

#[derive(clap::Args)]
#[command(next_help_heading = "Debugging")]
pub struct WatchFlags {
    /// Verify the IR after each pass
    #[arg(long)]
    verify_each: bool,
    /// Print the IR to standard error before each pass
    #[arg(long)]
    mlir_print_ir_before_all: bool,
    /// Print the IR to standard error after each pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Print the IR to standard error before these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',')]
    mlir_print_ir_before: Vec<String>,
    /// Print the IR to standard error after these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',')]
    mlir_print_ir_after: Vec<String>,
    /// Print the time of each step to standard error
    #[arg(long)]
    pub mlir_timing: bool,
}

impl WatchFlags {
    pub fn named_passes(&self) -> impl Iterator<Item = &String> {
        self.mlir_print_ir_before.iter().chain(&self.mlir_print_ir_after)
    }
}

/// The time of each step, in the order in which they first ran.
#[derive(Default)]
pub struct Times(Mutex<Vec<(&'static str, Duration)>>);

impl Times {
    pub fn measure<T>(&self, step: &'static str, work: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), work());
        self.add(step, start.elapsed());
        result
    }

    fn add(&self, step: &'static str, time: Duration) {
        let mut steps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match steps.iter_mut().find(|entry| entry.0 == step) {
            Some(entry) => entry.1 += time,
            None => steps.push((step, time)),
        }
    }

    pub fn report(self, total: Duration) -> String {
        let mut text = String::from("   seconds  step (a pass counts the time of every thread)\n");
        let steps = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (step, time) in steps.into_iter().chain([("total", total)]) {
            _ = writeln!(text, "{:10.4}  {step}", time.as_secs_f64());
        }
        text
    }
}

pub struct Watcher<'a> {
    pub flags: &'a WatchFlags,
    pub options: PrintOptions,
    pub times: &'a Times,
}

impl Watcher<'_> {
    fn dump(&self, when: &str, pass: &PassDef, ir: &Ir, op: Op) {
        let (name, text) = (pass.name, op.print(ir, self.options));
        _ = writeln!(std::io::stderr(), "// -----// IR Dump {when} {name} //----- //\n{text}\n");
    }
}

fn is_among(pass: &PassDef, names: &[String]) -> bool {
    names.iter().any(|name| name == pass.name)
}

impl Observer for Watcher<'_> {
    fn before_pass(&self, pass: &PassDef, ir: &Ir, op: Op) {
        if self.flags.mlir_print_ir_before_all || is_among(pass, &self.flags.mlir_print_ir_before) {
            self.dump("Before", pass, ir, op);
        }
    }

    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, time: Duration) -> Result {
        if self.flags.mlir_timing {
            self.times.add(pass.name, time);
        }
        if self.flags.verify_each {
            VerifyEach.after_pass(pass, ir, op, time)?;
        }
        if self.flags.mlir_print_ir_after_all || is_among(pass, &self.flags.mlir_print_ir_after) {
            self.dump("After", pass, ir, op);
        }
        Ok(())
    }

    /// A dump shows the whole op, and dumps come in order.
    fn accepts_units(&self) -> bool {
        let flags = self.flags;
        !flags.mlir_print_ir_before_all
            && !flags.mlir_print_ir_after_all
            && flags.named_passes().next().is_none()
    }
}
