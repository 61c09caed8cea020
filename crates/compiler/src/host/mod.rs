//! What the host's code says about kernels.

mod launches;
mod outline;
mod overlaps;
mod symbols;

pub(crate) use self::launches::{
    GRID, erase_launches, has_launches, launched_grid, resolve_launches,
};
pub(crate) use self::symbols::device_modules;
