//! A profile as a table.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::time::Duration;

use gyre_ir_core::report::printable;

use super::{Profile, ProfiledLaunch};
use crate::wording::{counted, duration};

/// The launches of one kernel.
struct Row<'a> {
    first: &'a ProfiledLaunch,
    is_grid_constant: bool,
    calls: usize,
    time: Duration,
}

/// One line for each kernel, the slowest first. Launches that the interpreter ran have their own.
impl Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (mut rows, mut positions) = (Vec::new(), HashMap::new());
        for launch in &self.launches {
            let key = (&launch.kernel, launch.source(), launch.time.is_some());
            let position = *positions.entry(key).or_insert_with(|| {
                rows.push(Row {
                    first: launch,
                    is_grid_constant: true,
                    calls: 0,
                    time: Duration::ZERO,
                });
                rows.len() - 1
            });
            let row = &mut rows[position];
            row.is_grid_constant &= row.first.grid == launch.grid;
            row.calls += 1;
            row.time += launch.device_time().unwrap_or_default();
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.time));

        let mut lines =
            vec![["kernel", "source", "blocks", "threads", "calls", "time"].map(String::from)];
        lines.extend(rows.iter().map(Row::cells));
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
        let [a, b, c, d, e, f] = std::array::from_fn(|column| width(column).unwrap_or(0));
        for [kernel, source, blocks, threads, calls, time] in &lines {
            writeln!(
                out,
                "{kernel:a$}  {source:b$}  {blocks:c$}  {threads:d$}  {calls:>e$}  {time:>f$}"
            )?;
        }
        for remark in &self.on_host {
            writeln!(out, "{}", remark.as_note())?;
        }
        let kernels = counted(rows.len(), "kernel");
        let [total, call] = [rows.iter().map(|row| row.time).sum(), self.duration].map(duration);
        write!(out, "{kernels}: {total} on the device, in a call of {call}")
    }
}

impl Row<'_> {
    fn cells(&self) -> [String; 6] {
        let more = if self.is_grid_constant { "" } else { " ..." };
        [
            printable(&self.first.kernel).to_string(),
            printable(&self.first.source()).to_string(),
            sizes(self.first.grid.blocks) + more,
            sizes(self.first.grid.threads),
            self.calls.to_string(),
            match self.first.time {
                Some(_) => duration(self.time),
                None => "interpreted".into(),
            },
        ]
    }
}

fn sizes([x, y, z]: [u32; 3]) -> String {
    format!("{x}x{y}x{z}")
}
