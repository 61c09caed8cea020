//! A Vulkan device as the interpreter's accelerator.

mod arguments;
mod dispatcher;
mod encoding;
mod pool;
mod weights;
mod workspace;

use gyre_interpreter::{Accelerator, Console, Datum, Grid, Mistake, Offer, View};
use gyre_ir_core::{Context, Diagnostic, Loc, Op};
use gyre_runner::Error as DeviceError;

use self::dispatcher::Dispatcher;
pub(crate) use self::workspace::{Workspace, Workspaces, device_of};
use crate::Error;
use crate::kernels::{Kernels, Library, Variant};

/// The device's side of one call.
pub(crate) struct Offload<'a> {
    cx: &'a Context,
    library: &'a Library,
    kernels: &'a Kernels,
    workspace: &'a mut Workspace,
    /// What has stopped the call, since the interpreter passes on only its text.
    stop: Option<Stop>,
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
    /// The device has no room for the buffer that was allocated at a place.
    TooLarge {
        loc: Loc,
        cause: DeviceError,
    },
    Elsewhere(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Elsewhere(error.into())
    }
}

impl Stop {
    /// Blames the op that has allocated a buffer, if the device can't hold that.
    fn for_buffer(view: &View, cause: DeviceError) -> Self {
        let is_too_large =
            matches!(cause, DeviceError::OutOfMemory { .. } | DeviceError::LimitExceeded { .. });
        match view.allocated_at() {
            Some(loc) if is_too_large => Self::TooLarge { loc, cause },
            _ => cause.into(),
        }
    }
}

impl<'a> Offload<'a> {
    pub fn new(
        cx: &'a Context,
        library: &'a Library,
        kernels: &'a Kernels,
        workspace: &'a mut Workspace,
    ) -> Self {
        Self { cx, library, kernels, workspace, stop: None, launches: None }
    }

    /// The error behind the mistake that the interpreter has stopped at.
    pub fn explain(&mut self, mistake: Mistake) -> Error {
        match self.stop.take() {
            None | Some(Stop::Here(_)) => mistake.into(),
            Some(Stop::TooLarge { loc, cause }) => {
                let message = format_args!("can't put this buffer on the device: {cause}");
                Error::Device { report: Diagnostic::new(self.cx, loc, message).report(), cause }
            }
            Some(Stop::Elsewhere(Error::Device { cause, .. })) => {
                Error::Device { cause, report: mistake.diagnostic().report() }
            }
            Some(Stop::Elsewhere(other)) => other,
        }
    }

    fn stop(&mut self, stop: Stop) -> String {
        match self.stop.insert(stop) {
            Stop::Here(message) => message.clone(),
            Stop::TooLarge { cause, .. } | Stop::Elsewhere(Error::Device { cause, .. }) => {
                format!("can't go on: {cause}")
            }
            Stop::Elsewhere(other) => other.to_string(),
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
        let (library, cx) = (self.library, self.cx);
        let device = library.device.info();
        let source = self.kernels.get(kernel).map(|named| &*named.source);
        let Some(source) = source.filter(|source| source.suits(device, grid.threads)) else {
            return Ok((Offer::Declined, 0));
        };
        let Some(overlapping) = arguments::overlapping(source, args) else {
            return Ok((Offer::Declined, 0));
        };
        let variant = &Variant::new(source, grid, args, overlapping, device);
        if source.is_from_host && library.prepare(source, variant).is_err() {
            return Ok((Offer::Declined, 0));
        }
        let compiled = &*library.compiled(source, variant)?;
        let workspace = &mut *self.workspace;
        let mut dispatcher = Dispatcher {
            library,
            cx,
            source,
            variant,
            compiled,
            workspace,
            grid,
            args,
            dispatches: 0,
        };
        Ok((dispatcher.run(console)?, dispatcher.dispatches))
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
        if grid.is_empty() {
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
        let copied = self.workspace.copy(source, target);
        copied.map_err(|cause| self.stop(Stop::for_buffer(target, cause)))
    }

    fn fetch(&mut self, view: &View) -> Result<(), String> {
        self.workspace.fetch(view).map_err(|error| self.stop(error.into()))
    }
}
