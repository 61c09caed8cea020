//! What the user is told of the errors of a device and of the runtime.

use gyre_ir_core::Source;
use gyre_ir_core::report::Place;

use crate::failure::Failure;

impl Failure {
    /// Puts each error that has no place at the start of a source.
    pub fn placed_in(mut self, source: &Source) -> Self {
        for error in &mut self.0.errors {
            error.cause.place.get_or_insert_with(|| Place::start_of(source.name()));
        }
        self
    }

    /// Adds what the command can do about an error of a device.
    pub fn with_advice_for(self, error: &gyre_runner::Error) -> Self {
        match error {
            gyre_runner::Error::NoSuchDevice(_) | gyre_runner::Error::NoDeviceNamed(_) => {
                self.note("'gyre devices' lists them")
            }
            gyre_runner::Error::UnsupportedSpecialValues { .. } => {
                self.note("--fast-math compiles a kernel that doesn't need them")
            }
            _ => self,
        }
    }
}

impl From<gyre_runner::Error> for Failure {
    fn from(error: gyre_runner::Error) -> Self {
        Self::message(&error).with_advice_for(&error)
    }
}

impl From<gyre_runtime::Error> for Failure {
    fn from(error: gyre_runtime::Error) -> Self {
        Self(error.report())
    }
}
