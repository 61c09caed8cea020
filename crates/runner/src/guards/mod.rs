//! Code that is added to a kernel for a device that runs it on the host's processor.

mod bounds;
mod loop_probe;
mod nesting;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder};
use rspirv::spirv::{Op, Word};

pub(crate) use self::loop_probe::LoopProbe;
pub(crate) use self::nesting::MOST_LEVELS;
use crate::error::{Error, Malformed, Result};
use crate::module::Module;
use crate::{Bounds, Device, DeviceKind};

/// A module with its guards.
pub(crate) struct Guarded {
    pub words: Vec<Word>,
    pub probe: Option<LoopProbe>,
}

/// `None` if the device needs no guards.
pub(crate) fn guard(
    device: &Device,
    module: &Module,
    kernel: &str,
    known: Bounds,
) -> Result<Option<Guarded>> {
    if device.info().kind != DeviceKind::Cpu {
        return Ok(None);
    }
    let loaded = dr::load_words(module.words).map_err(|_| Malformed::Operands)?;
    if device.support.is_llvmpipe && nesting::is_too_deep(&loaded, kernel) {
        return Err(Error::NestedTooDeeply);
    }
    let mut builder = Builder::new_from_module(loaded);
    if known == Bounds::Guarded {
        bounds::clamp_indices(&mut builder);
    }
    let mut probe = None;
    if device.support.is_llvmpipe && module.instructions.iter().any(|it| it.op == Op::LoopMerge) {
        probe = Some(LoopProbe::add(&mut builder, kernel).map_err(|_| Malformed::Operands)?);
    }
    Ok(Some(Guarded { words: builder.module().assemble(), probe }))
}
