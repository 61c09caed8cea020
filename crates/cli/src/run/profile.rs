//! `--profile` and `--trace`.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gyre_ir_core::report::printable;
use gyre_runtime::{Profile, ProfiledLaunch};
use serde_json::{Value, json};

use super::arguments::counted;
use super::flags::Arguments;
use super::session::duration;
use crate::failure::Result;
use crate::output::{Form, Output, Outputs};
use crate::terminal::note_line;

/// The launches of one kernel.
struct Row<'a> {
    first: &'a ProfiledLaunch,
    is_grid_constant: bool,
    calls: usize,
    time: Duration,
}

/// One line for each kernel, the slowest first. Launches that the interpreter ran have their own.
pub fn table(profile: &Profile) -> String {
    let (mut rows, mut positions) = (Vec::new(), HashMap::new());
    for launch in &profile.launches {
        let key = (&launch.kernel, place(launch), launch.time.is_some());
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
        row.time += launch.time.as_ref().map_or(Duration::ZERO, |time| time.end - time.start);
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row.time));

    let mut lines =
        vec![["kernel", "source", "blocks", "threads", "calls", "time"].map(String::from)];
    lines.extend(rows.iter().map(Row::cells));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let [a, b, c, d, e, f] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let mut text = String::new();
    for [kernel, source, blocks, threads, calls, time] in &lines {
        _ = writeln!(
            text,
            "{kernel:a$}  {source:b$}  {blocks:c$}  {threads:d$}  {calls:>e$}  {time:>f$}"
        );
    }
    for remark in &profile.on_host {
        _ = writeln!(text, "{}", note_line(remark));
    }
    let kernels = counted(rows.len(), "kernel");
    let [total, call] = [rows.iter().map(|row| row.time).sum(), profile.duration].map(duration);
    text + &format!("{kernels}: {total} on the device, in a call of {call}\n")
}

impl Row<'_> {
    fn cells(&self) -> [String; 6] {
        let more = if self.is_grid_constant { "" } else { " ..." };
        [
            printable(&self.first.kernel).to_string(),
            printable(&place(self.first)).to_string(),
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

fn place(launch: &ProfiledLaunch) -> String {
    launch.place.as_ref().map_or_else(String::new, |(file, at)| format!("{file}:{}", at.line))
}

/// The file for a timeline, in Chrome's Trace Event Format.
pub struct Trace<'a> {
    path: &'a Path,
    flags: &'a Arguments,
}

impl<'a> Trace<'a> {
    /// Refuses, before anything runs, a file that can't be written or that is an input.
    pub fn plan(path: &'a Path, flags: &'a Arguments) -> Result<Self> {
        let trace = Self { path, flags };
        trace.open().map(|_| trace)
    }

    fn open(&self) -> Result<(Outputs, Output)> {
        let inputs = self.flags.arguments.iter().chain([&self.flags.input]);
        let mut outputs = Outputs::new(inputs.map(PathBuf::as_path));
        let file = outputs.add(self.path, Form::OtherText)?;
        Ok((outputs, file))
    }

    pub fn write(&self, function: &str, device: &str, profile: &Profile) -> Result {
        let [host_track, device_track] = [1, 2];
        let mut events = vec![
            track_name(host_track, "host"),
            track_name(device_track, device),
            slice(host_track, function, &(Duration::ZERO..profile.duration), json!({})),
        ];
        for launch in &profile.launches {
            let Some(time) = &launch.time else { continue };
            let (blocks, threads) = (launch.grid.blocks, launch.grid.threads);
            let details = json!({ "source": place(launch), "blocks": blocks, "threads": threads });
            events.push(slice(device_track, &launch.kernel, time, details));
        }
        let (outputs, file) = self.open()?;
        file.write(|out| writeln!(out, "{}", json!({ "traceEvents": events })))?;
        outputs.commit()
    }
}

fn track_name(track: u32, name: &str) -> Value {
    json!({ "ph": "M", "pid": 1, "tid": track, "name": "thread_name", "args": { "name": name } })
}

fn slice(track: u32, name: &str, time: &Range<Duration>, details: Value) -> Value {
    let [start, length] = [time.start, time.end - time.start].map(|it| it.as_secs_f64() * 1e6);
    json!({
        "ph": "X", "pid": 1, "tid": track, "name": name, "ts": start, "dur": length, "args": details
    })
}
