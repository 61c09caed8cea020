//! The drivers whose faults are known.

use std::fmt;
use std::str::FromStr;

use gyre_ir_core::{Ir, Op, UnknownKeyword};
use gyre_spirv_dialect::enums::ClientApi;

/// A driver whose faults are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Driver {
    /// NVIDIA's driver for Vulkan.
    Nvidia,
    /// Mesa's CPU driver for Vulkan.
    Lavapipe,
    /// PoCL, with the translator to LLVM that most drivers for OpenCL share.
    Pocl,
}

impl Driver {
    /// Every driver.
    pub const ALL: [Self; 3] = [Self::Nvidia, Self::Lavapipe, Self::Pocl];

    /// The attribute beside a module's `spirv.target_env` that names its driver.
    pub const ATTR: &str = "gyre.driver";

    /// The name on the command line and in the attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "nvidia",
            Self::Lavapipe => "lavapipe",
            Self::Pocl => "pocl",
        }
    }

    /// The API that it implements.
    pub fn api(self) -> ClientApi {
        match self {
            Self::Nvidia | Self::Lavapipe => ClientApi::Vulkan,
            Self::Pocl => ClientApi::OpenCL,
        }
    }

    /// The driver that a module names, if that is a known one.
    pub fn of(ir: &Ir, module: Op) -> Option<Self> {
        module.attr_named(ir, Self::ATTR)?.as_str(ir)?.parse().ok()
    }

    /// Says that a module runs only on one driver, or with `None` that it may run on any.
    pub fn attach(ir: &mut Ir, module: Op, driver: Option<Self>) {
        let name = driver.map(|driver| ir.attr(ir.name(driver.name())));
        ir.set_attr_named(module, Self::ATTR, name);
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Driver {
    type Err = UnknownKeyword;

    fn from_str(word: &str) -> Result<Self, UnknownKeyword> {
        let found = Self::ALL.into_iter().find(|driver| driver.name() == word);
        found.ok_or_else(|| UnknownKeyword::new(word, "driver", Self::ALL.map(Self::name)))
    }
}
