//! The passes over a whole program.

use gyre_driver_faults::Driver;
use gyre_passes::{OptionDef, PassDef, pass};
use gyre_spirv_dialect::attrs::TARGET_ENV;

use super::ALIASING;
use crate::options::{Keyword, WORKGROUP_SIZE, read_workgroup_size};
use crate::{Aliasing, Target, host, target};

pub(crate) static PASSES: &[&PassDef] = &[&RESOLVE_LAUNCHES, &ERASE_LAUNCHES, &CHOOSE_TARGET];

pub(crate) static RESOLVE_LAUNCHES: PassDef = PassDef::new(
    "gpu-resolve-launches",
    "Outline each gpu.launch, and tell each kernel what its launches have in common",
    |_, options| {
        let aliasing = Aliasing::read(options)?;
        let size = read_workgroup_size(options)?;
        pass(move |ir, root| host::resolve_launches(ir, root, aliasing, size))
    },
)
.with_options(&[ALIASING, WORKGROUP_SIZE]);

/// A launch can't name a kernel that has been lowered.
pub(crate) static ERASE_LAUNCHES: PassDef =
    PassDef::new("gpu-erase-launches", "Erase each gpu.launch_func", |_, _| {
        pass(host::erase_launches)
    })
    .on_parts();

pub(crate) static CHOOSE_TARGET: PassDef = PassDef::new(
    "spirv-choose-target",
    "Give each gpu.module and spirv.module the target that it is compiled for",
    |_, options| {
        let choices = Target::ALL.map(|target| (target.name(), Some(target)));
        let chosen = options.choice("target", None, &choices)?;
        let driver =
            options.choice("driver", None, &Driver::ALL.map(|it| (it.name(), Some(it))))?;
        pass(move |ir, root| {
            for module in host::device_modules(ir, root) {
                let target = ir.attr(target::of(ir, module, chosen));
                ir.set_attr_named(module, TARGET_ENV, Some(target));
                // Only the user can give up a workaround, and no file can.
                Driver::attach(ir, module, driver);
            }
        })
    },
)
.with_options(&[
    OptionDef("target", "As for --target (default: what the file names)"),
    OptionDef("driver", "As for --driver (default: any)"),
])
.reading_resources()
.on_parts();
