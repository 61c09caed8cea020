//! The steps of a compilation that no other crate has as a pass.

pub(crate) mod kernels;
pub(crate) mod program;
pub(crate) mod spirv;

use gyre_passes::OptionDef;

const ALIASING: OptionDef =
    OptionDef("aliasing", "Whether buffers overlap: unless-proven (default), possible or never");
const FLOATS: OptionDef =
    OptionDef("floats", "What floats may lose: exact (default), contract or fast");
