//! A Vulkan device as the interpreter's accelerator.

mod arguments;
mod launch;
mod pool;
mod workspace;

use gyre_interpreter::{Accelerator, Console, Datum, Grid, Mistake, Offer, View};
use gyre_ir_core::Op;

use self::launch::Launch;
pub(crate) use self::workspace::{Workspace, Workspaces, device_of};
use crate::Error;
use crate::kernels::{Kernels, Variant};

/// The device's side of one call.
pub(crate) struct Offload<'a> {
    kernels: &'a Kernels,
    workspace: &'a mut Workspace,
    /// What has stopped the call, since the interpreter passes on only its text.
    failure: Option<Error>,
    /// Each launch so far, if the call is profiled.
    pub launches: Option<Vec<Launched>>,
}

pub(crate) struct Launched {
    pub kernel: Op,
    pub grid: Grid,
    /// One that the interpreter has run has none.
    pub dispatches: usize,
}

/// Why a launch ends the call.
enum Stop {
    /// A mistake of the op that launches, in words that follow its name.
    Here(String),
    Elsewhere(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Elsewhere(error.into())
    }
}

impl<'a> Offload<'a> {
    pub fn new(kernels: &'a Kernels, workspace: &'a mut Workspace) -> Self {
        Self { kernels, workspace, failure: None, launches: None }
    }

    /// The error behind the mistake that the interpreter has stopped at.
    pub fn explain(&mut self, mistake: Mistake) -> Error {
        match self.failure.take() {
            Some(Error::Device { cause, .. }) => {
                Error::Device { cause, report: mistake.diagnostic().report() }
            }
            Some(other) => other,
            None => mistake.into(),
        }
    }

    fn stop(&mut self, stop: Stop) -> String {
        match stop {
            Stop::Here(message) => message,
            Stop::Elsewhere(error) => match self.failure.insert(error) {
                Error::Device { cause, .. } => format!("can't go on: {cause}"),
                other => other.to_string(),
            },
        }
    }

    /// Returns the number of dispatches too.
    fn try_launch(
        &mut self,
        kernel: Op,
        grid: Grid,
        args: &[Datum],
        console: &mut dyn Console,
    ) -> Result<(Offer, usize), Stop> {
        let kernels = self.kernels;
        let Some(source) = kernels.source(kernel) else { return Ok((Offer::Declined, 0)) };
        let lanes = grid.threads_per_block().min(source.lanes.into());
        if lanes > kernels.device.info().subgroup_size.into() {
            return Ok((Offer::Declined, 0));
        }
        let Some(overlaps) = arguments::overlaps(source, args) else {
            return Ok((Offer::Declined, 0));
        };
        let limits = kernels.device.info().max_groups;
        let variant = &Variant {
            threads: grid.threads,
            shared_bytes: if source.uses_shared_bytes { grid.shared_bytes } else { 0 },
            overlaps,
            is_split: (0..3).any(|axis| grid.blocks[axis] > limits[axis]),
        };
        let compiled = &*kernels.compiled(source, variant)?;
        let workspace = &mut *self.workspace;
        let mut launch =
            Launch { kernels, source, variant, compiled, workspace, grid, args, dispatches: 0 };
        Ok((launch.run(console)?, launch.dispatches))
    }
}

impl Accelerator for Offload<'_> {
    fn launch(
        &mut self,
        kernel: Op,
        grid: Grid,
        args: &[Datum],
        console: &mut dyn Console,
    ) -> Result<Offer, String> {
        if grid.blocks.contains(&0) || grid.threads.contains(&0) {
            return Ok(Offer::Taken);
        }
        let launched = self.try_launch(kernel, grid, args, console);
        let (offer, dispatches) = launched.map_err(|stop| self.stop(stop))?;
        if let Some(launches) = &mut self.launches {
            launches.push(Launched { kernel, grid, dispatches });
        }
        Ok(offer)
    }

    fn copy(&mut self, source: &View, target: &View) -> Result<Offer, String> {
        self.workspace.copy(source, target).map_err(|error| self.stop(error.into()))
    }

    fn fetch(&mut self, view: &View) -> Result<(), String> {
        self.workspace.fetch(view).map_err(|error| self.stop(error.into()))
    }
}
