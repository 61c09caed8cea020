//! Generated inputs for measuring gyre.

pub mod mixed;
pub mod shapes;
