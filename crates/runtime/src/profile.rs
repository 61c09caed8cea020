//! When the launches of a call have run.

use std::ops::Range;
use std::time::{Duration, Instant};

use gyre_interpreter::Grid;
use gyre_ir_core::{Ir, Position};

use crate::device::Launched;

/// What [`Function::profile`](crate::Function::profile) finds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// How long the whole call has taken.
    pub duration: Duration,
    /// Its launches, in order. A function that is only interpreted lists none.
    pub launches: Vec<ProfiledLaunch>,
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

impl Profile {
    /// `times` has one entry for each dispatch.
    pub(crate) fn new(
        ir: &Ir,
        start: Instant,
        launches: &[Launched],
        mut times: &[Range<Instant>],
    ) -> Self {
        let mut profile = Self { duration: start.elapsed(), launches: Vec::new() };
        let mut places = std::collections::HashMap::new();
        for &Launched { kernel, grid, dispatches } in launches {
            let own = times.split_off(..dispatches).unwrap_or_default();
            let time = own
                .first()
                .zip(own.last())
                .map(|(first, last)| first.start - start..last.end - start);
            let place = places.entry(kernel).or_insert_with(|| {
                let (source, offset) = kernel.loc(ir).place(ir)?;
                Some((source.name().to_owned(), source.position(offset)))
            });
            let name = kernel.symbol_name(ir).map_or("", |name| name.as_str(ir));
            profile.launches.push(ProfiledLaunch {
                kernel: name.into(),
                place: place.clone(),
                grid,
                time,
            });
        }
        profile
    }
}
