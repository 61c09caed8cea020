//! When the launches of a call have run.

mod table;

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use gyre_interpreter::Grid;
use gyre_ir_core::report::Message;
use gyre_ir_core::{Context, Position};

use crate::device::Launched;
use crate::kernels::Kernels;

/// What [`Function::profile`](crate::Function::profile) finds. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// How long the whole call has taken.
    pub duration: Duration,
    /// Its launches, in order. A function that is only interpreted lists none.
    pub launches: Vec<ProfiledLaunch>,
    /// The bulk work that the function reaches and that the interpreter runs, with the reasons.
    pub on_host: Vec<Message>,
}

/// One launch of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfiledLaunch {
    /// The kernel's name.
    pub kernel: String,
    /// The file and the place of the kernel.
    pub place: Option<(String, Position)>,
    /// The blocks and the threads.
    pub grid: Grid,
    /// When the device ran it, from the start of the call. `None` if the interpreter had to.
    pub time: Option<Range<Duration>>,
}

impl ProfiledLaunch {
    /// How long the device has taken for it.
    pub fn device_time(&self) -> Option<Duration> {
        self.time.as_ref().map(|time| time.end - time.start)
    }

    /// The kernel's `FILE:LINE`, or nothing if it has no place.
    pub fn source(&self) -> String {
        self.place.as_ref().map_or_else(String::new, |(file, at)| format!("{file}:{}", at.line))
    }
}

/// `times` has one entry for each dispatch.
pub(crate) fn profiled_launches(
    cx: &Context,
    kernels: &Kernels,
    start: Instant,
    launches: &[Launched],
    mut times: &[Range<Instant>],
) -> Vec<ProfiledLaunch> {
    let mut places = HashMap::new();
    let mut profiled = Vec::new();
    for &Launched { kernel, grid, dispatches } in launches {
        let own = times.split_off(..dispatches).unwrap_or_default();
        let ends = own.first().zip(own.last());
        let time = ends.map(|(first, last)| first.start - start..last.end - start);
        let named = kernels.get(kernel);
        let place = places.entry(kernel).or_insert_with(|| {
            let (source, offset) = named?.loc.place(cx)?;
            Some((source.name().to_owned(), source.position(offset)))
        });
        let kernel = named.map_or("", |it| it.name.as_str(cx)).to_owned();
        profiled.push(ProfiledLaunch { kernel, place: place.clone(), grid, time });
    }
    profiled
}
