//! `--trace`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gyre_runtime::Profile;
use serde_json::{Value, json};

use super::flags::Arguments;
use crate::failure::Result;
use crate::output::{Form, Output, Outputs};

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
            let details =
                json!({ "source": launch.source(), "blocks": blocks, "threads": threads });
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
