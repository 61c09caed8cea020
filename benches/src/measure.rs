//! The time and the peak memory of whole processes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

use crate::Result;

/// A program and its arguments.
pub type Line = Vec<OsString>;

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub mebibytes: f64,
}

/// A folder to run commands in.
pub struct Bench {
    folder: TempDir,
    /// The time of a process that does nothing.
    empty: f64,
}

pub fn line(program: impl Into<OsString>, arguments: &[&str]) -> Line {
    [program.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect()
}

/// The command that was built beside this program.
pub fn gyre() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("gyre"))
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Bench {
    pub fn new() -> Result<Self> {
        let mut bench = Self { folder: tempfile::tempdir()?, empty: 0.0 };
        bench.empty = bench.compare(&[line("true", &[])], 21, true)?[0].milliseconds;
        Ok(bench)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The median cost of each command. They take turns, so that noise hits all alike.
    pub fn compare(&self, lines: &[Line], runs: usize, succeeds: bool) -> Result<Vec<Cost>> {
        let round = |_| lines.iter().map(|line| self.run(line, succeeds)).collect();
        let rounds: Vec<Vec<Cost>> = (0..runs).map(round).collect::<Result<_>>()?;
        let middle = |side: usize| Cost {
            milliseconds: median(rounds.iter().map(|round| round[side].milliseconds)),
            mebibytes: median(rounds.iter().map(|round| round[side].mebibytes)),
        };
        Ok((0..lines.len()).map(middle).collect())
    }

    /// Runs a command that writes into the empty folder `out`. GNU time starts it, since a child
    /// of this process would count this one's memory as its own.
    pub fn run(&self, line: &Line, succeeds: bool) -> Result<Cost> {
        _ = std::fs::remove_dir_all(self.path("out"));
        std::fs::create_dir(self.path("out"))?;
        let mut command = Command::new("time");
        command.args(["--quiet", "--format=%M", "--output=peak"]).args(line);
        command.current_dir(&self.folder).stdout(Stdio::null());
        let start = Instant::now();
        let output = command.output().map_err(|error| format!("GNU time is needed: {error}"))?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3 - self.empty;
        if output.status.success() != succeeds {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{line:?} ended with {}: {errors:.400}", output.status).into());
        }
        let kibibytes: f64 = std::fs::read_to_string(self.path("peak"))?.trim().parse()?;
        Ok(Cost { milliseconds, mebibytes: kibibytes / 1024.0 })
    }
}
