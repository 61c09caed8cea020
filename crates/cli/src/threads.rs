//! The threads that work on an input.

use std::num::NonZeroUsize;
use std::path::Path;
use std::thread::available_parallelism;

use crate::failure::{Failure, Result};
use crate::input;

/// Below this many bytes of input, starting threads costs more than they save.
const WORTH_THREADS: u64 = 64 * 1024;

/// As [`start`], but only one thread if the inputs are known to be small.
pub fn start_for(inputs: &[impl AsRef<Path>], wanted: Option<NonZeroUsize>) -> Result {
    let bytes: Option<u64> = inputs.iter().map(|path| input::length(path.as_ref())).sum();
    let are_small = bytes.is_some_and(|bytes| bytes < WORTH_THREADS);
    start(if are_small { Some(NonZeroUsize::MIN) } else { wanted })
}

/// Starts as many threads as wanted, up to one per core. It must come before any input is read.
pub fn start(wanted: Option<NonZeroUsize>) -> Result {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count(wanted));
    pool.use_current_thread().build_global().map_err(|error| {
        let failure = Failure::message(format_args!("can't start the threads: {error}"));
        failure.note("RAYON_NUM_THREADS=N starts fewer")
    })
}

fn count(wanted: Option<NonZeroUsize>) -> usize {
    let cores = || available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let from_environment = || std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok();
    let threads = match wanted {
        Some(NonZeroUsize::MIN) => return 1,
        // Idle threads poll each other for work, so thousands would never finish.
        Some(wanted) => wanted.min(cores()),
        None => from_environment().unwrap_or_else(cores),
    };
    threads.get().min(most_within_address_space().unwrap_or(usize::MAX))
}

/// How many threads leave most of the addresses for the work, if `ulimit -v` limits those.
#[cfg(unix)]
fn most_within_address_space() -> Option<usize> {
    /// glibc reserves 64 MiB of addresses for each thread's heap. Those get a quarter of the limit.
    const BYTES_PER_THREAD: u64 = 4 * (64 << 20);

    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current?;
    usize::try_from((limit / BYTES_PER_THREAD).max(1)).ok()
}

#[cfg(not(unix))]
fn most_within_address_space() -> Option<usize> {
    None
}
