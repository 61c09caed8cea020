//! Running a kernel in a grid of blocks of threads.
//!
//! Blocks run one after another. In a block, each thread runs until it ends, waits for others, or
//! has used up its turn. Threads that wait at the same [position](crate::thread::Position) then
//! execute their collective op together.

mod block;
mod collective;
mod launch;

pub(crate) use self::collective::Rendezvous;
pub use self::collective::{Attendance, Collective, Group, Scope};
pub(crate) use self::launch::THREAD_BITS;
pub use self::launch::{Grid, Launched, ThreadId};
