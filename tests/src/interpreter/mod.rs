//! Executes one workgroup of a binary, as unkindly as Vulkan allows.
//!
//! A driver hides most undefined behaviour. Here it is an error, an undefined value is noise, and
//! each invocation runs alone from barrier to barrier.

mod invocation;
mod memory;
mod module;
mod scalar;
mod values;

use self::invocation::{Invocation, Stop};
use self::memory::Memory;
pub use self::module::Module;

/// What the module does that is undefined, or that the interpreter lacks.
pub type Fault = String;

impl Module {
    /// Runs the entry point. Buffer `i` is at binding `i`.
    pub fn run(&self, buffers: &mut [Vec<u8>]) -> Result<(), Fault> {
        let mut memory = Memory::new(self, buffers);
        let start = |thread| Invocation::new(self, &mut memory, thread);
        let mut running = (0..self.threads).map(start).collect::<Result<Vec<_>, _>>()?;
        loop {
            let stops = running.iter_mut().map(|invocation| invocation.resume(&mut memory));
            let stops = stops.collect::<Result<Vec<_>, _>>()?;
            if stops.iter().any(|&stop| stop != stops[0]) {
                return Err("the invocations don't reach the same barrier".into());
            } else if stops[0] == Stop::End {
                memory.copy_back(buffers);
                return Ok(());
            }
            running.reverse();
        }
    }
}
