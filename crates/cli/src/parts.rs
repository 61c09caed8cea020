//! Inputs that hold several test cases, and say which errors they expect.

use std::io::{self, Write};

use gyre_ir_core::report::Report;
use gyre_ir_core::{Diagnostics, Source};

use crate::expected::{self, Strictness};
use crate::failure::{Failure, Result};
use crate::output::{Output, SPLIT_MARKER};

#[derive(clap::Args)]
pub struct PartFlags {
    /// Treat each part between lines that start with '// -----' as a file of its own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = SPLIT_MARKER)]
    split_input_file: Option<String>,
    /// The line between the results of the parts
    #[arg(long, value_name = "MARKER", default_value = SPLIT_MARKER)]
    output_split_marker: String,
    /// Succeed if there are errors on exactly the lines that 'expected-error' comments name
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all")]
    verify_diagnostics: Option<Strictness>,
}

impl PartFlags {
    /// Whether parsing goes on after an error. Tests that are written for MLIR expect only one.
    pub fn wants_all_errors(&self) -> bool {
        self.verify_diagnostics.is_none()
    }

    /// Writes what `make` makes of each part of a source. A part that fails doesn't stop the
    /// others, but is an error in the end.
    pub fn run<T>(
        &self,
        source: Source,
        output: &Output,
        make: impl Fn(&Source) -> std::result::Result<T, Diagnostics>,
        write: impl Fn(&T, &mut dyn Write) -> io::Result<()>,
    ) -> Result {
        let parts = match &self.split_input_file {
            Some(marker) => source.split_at_lines(marker),
            None => vec![source],
        };
        let mut errors = Report::default();
        let mut results = parts.iter().map(|source| (source, make(source))).peekable();
        // If the process is killed while it works on its only part, it leaves no file behind.
        results.peek();
        output.write(|out| {
            for (index, (source, made)) in results.enumerate() {
                if index > 0 && !self.output_split_marker.is_empty() {
                    writeln!(out, "{}", self.output_split_marker)?;
                }
                if let Ok(made) = &made {
                    write(made, out)?;
                }
                if let Some(found) = self.judge(source, made.as_ref().err()) {
                    errors.append(Report::new(&found, Some(source)));
                }
                if index + 1 == parts.len() {
                    // The process ends here, which frees memory much faster.
                    std::mem::forget(made);
                }
            }
            Ok(())
        })?;
        if errors.errors.is_empty() { Ok(()) } else { Err(Failure(errors)) }
    }

    /// What counts as wrong with a part, given the errors that it had.
    fn judge(&self, source: &Source, found: Option<&Diagnostics>) -> Option<Diagnostics> {
        match self.verify_diagnostics {
            Some(strictness) => {
                expected::check(source, found.map_or(&[], |all| all), strictness).err()
            }
            None => found.cloned(),
        }
    }
}
