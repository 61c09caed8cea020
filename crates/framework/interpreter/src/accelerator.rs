//! Handing launches to a device, and bringing back what they have written.
//!
//! A buffer has bytes on the host, and may have a *replica* on a device. Its [`Residence`] says
//! which of the two is current, so that bytes move only when the other side touches them.

use std::any::Any;

use gyre_ir_core::Op;

use crate::console::Console;
use crate::grid::Grid;
use crate::machine::{Machine, TIME_SLICE};
use crate::memory::View;
use crate::mistake::{MistakeKind, Outcome};
use crate::register::Datum;

/// A launch may take long, though the host does little for it.
const LAUNCHES_PER_PROGRESS: u32 = 16;

/// An [`Accelerator`]'s copy of a buffer. It is dropped when the buffer is freed.
pub type Replica = Box<dyn Any + Send>;

/// Where the current contents of a buffer are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Residence {
    /// Nothing has written it. The host reads zeros, and a device may read anything.
    Unwritten,
    /// Only on the host.
    #[default]
    Host,
    /// Only in its replica.
    Device,
    /// On both sides.
    Both,
}

/// What an [`Accelerator`] makes of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Offer {
    /// It does the work, before anything that it is asked later.
    Taken,
    /// The interpreter must do the work.
    Declined,
}

/// Runs kernels for the host's code. The text of an error ends the run as a mistake.
pub trait Accelerator {
    /// Offers a launch. If it is taken, each buffer that it may write resides on the device.
    ///
    /// # Errors
    /// If the kernel can't run, or fails.
    fn launch(
        &mut self,
        kernel: Op,
        grid: Grid,
        args: &[Datum],
        console: &mut dyn Console,
    ) -> Result<Offer, String>;

    /// Offers a copy between contiguous views of the same shape and element.
    ///
    /// # Errors
    /// If the device fails.
    fn copy(&mut self, source: &View, target: &View) -> Result<Offer, String>;

    /// Brings a buffer that resides on the device to both sides.
    ///
    /// # Errors
    /// If the device fails, also in an earlier launch.
    fn fetch(&mut self, view: &View) -> Result<(), String>;
}

impl Machine<'_> {
    /// Offers the launch of a kernel to the accelerator, if there is one.
    ///
    /// # Errors
    /// If an argument has been freed, or the accelerator fails.
    pub fn offer_launch(&mut self, kernel: Op, grid: Grid, args: &[Datum]) -> Outcome<Offer> {
        if self.accelerator.is_none() || self.launched.is_some() {
            return Ok(Offer::Declined);
        }
        args.iter().filter_map(Datum::as_view).try_for_each(|view| self.require_alive(view))?;
        self.count_work(TIME_SLICE / LAUNCHES_PER_PROGRESS)?;
        self.ask(Offer::Declined, |device, console| device.launch(kernel, grid, args, console))
    }

    pub(crate) fn offer_copy(&mut self, source: &View, target: &View) -> Outcome<Offer> {
        self.ask(Offer::Declined, |device, _| device.copy(source, target))
    }

    /// Makes the host's bytes of a buffer current.
    #[inline]
    pub(crate) fn before_read(&mut self, view: &View) -> Outcome {
        match view.residence() {
            Residence::Device => self.ask((), |device, _| device.fetch(view)),
            _ => Ok(()),
        }
    }

    /// Makes the host's bytes of a buffer the only current ones.
    #[inline]
    pub(crate) fn before_write(&mut self, view: &View) -> Outcome {
        if view.residence() != Residence::Host {
            self.require_host_bytes(view)?;
            self.before_read(view)?;
            view.set_residence(Residence::Host);
        }
        Ok(())
    }

    #[inline(never)]
    fn ask<T>(
        &mut self,
        otherwise: T,
        request: impl FnOnce(&mut dyn Accelerator, &mut dyn Console) -> Result<T, String>,
    ) -> Outcome<T> {
        let Some(accelerator) = self.accelerator.as_deref_mut() else { return Ok(otherwise) };
        request(accelerator, self.console)
            .map_err(|cause| self.mistake(MistakeKind::Resources, cause))
    }
}
