//! What the host's code says about kernels.

mod launches;
mod outline;
mod overlaps;
mod symbols;

pub(crate) use self::launches::{launched_grid, resolve_launches};
pub(crate) use self::symbols::host_ops;
