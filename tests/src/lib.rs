//! The harness for tests that execute kernels: validate words, run them on the CPU device with
//! typed buffers, and compare the results.

mod compare;
mod execute;
mod rng;
mod validate;

pub use compare::assert_close;
pub use execute::{Buffer, device, run};
pub use rng::Rng;
pub use validate::validate;
