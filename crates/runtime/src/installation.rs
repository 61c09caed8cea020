//! What a program keeps on a device.

use std::sync::Arc;

use gyre_compiler::Compiler;
use gyre_runner::Device;

use crate::device::Workspaces;
use crate::kernels::Library;

/// All functions that one program has loaded on one device share their kernels, their constants,
/// their spare memory and their recordings.
pub(crate) struct Installation {
    pub library: Library,
    pub workspaces: Arc<Workspaces>,
}

impl Installation {
    pub fn new(device: &Device, compiler: Arc<Compiler>) -> Self {
        Self { library: Library::new(device, compiler), workspaces: Workspaces::new(device).into() }
    }

    pub fn device(&self) -> &Device {
        &self.library.device
    }
}
