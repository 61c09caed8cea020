//! Reading the input, and the threads that work on it.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::Path;
use std::thread::available_parallelism;

use bytes::Bytes;
use gyre_ir_core::Source;
use memmap2::MmapMut;

use crate::failure::{Failure, Result};

/// Below this many bytes of input, starting threads costs more than they save.
const WORTH_THREADS: usize = 64 * 1024;

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// The name for diagnostics and the bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<(String, Bytes)> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        ("<stdin>".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes.into()))
    } else {
        (path.display().to_string(), read_file(path))
    };
    Ok((name, bytes.map_err(|error| Failure::io("read", path, &error))?))
}

/// A large file goes into huge pages, since faulting in small ones takes longer than reading it.
fn read_file(path: &Path) -> io::Result<Bytes> {
    let length = usize::try_from(path.metadata()?.len()).map_err(io::Error::other)?;
    if length < HUGE_PAGE_BYTES {
        return std::fs::read(path).map(Bytes::from);
    }
    let mut pages = MmapMut::map_anon(length.next_multiple_of(HUGE_PAGE_BYTES))?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    File::open(path)?.read_exact(&mut pages[..length])?;
    Ok(Bytes::from_owner(pages).slice(..length))
}

/// The text of a file, or of standard input for `-`.
pub fn read_source(path: &Path) -> Result<Source> {
    let (name, bytes) = read_bytes(path)?;
    gyre_compiler::refuse_binary(&name, &bytes).map_err(Failure)?;
    Source::from_bytes(name, bytes).map_err(Failure)
}

/// Starts the threads for an input of some bytes: as many as wanted, up to one per core.
pub fn start_threads(input_length: usize, wanted: Option<NonZeroUsize>) -> Result {
    // Idle threads poll each other for work, so thousands would never finish.
    let limited = |wanted: NonZeroUsize| available_parallelism().map_or(1, |n| n.min(wanted).get());
    let threads = if input_length < WORTH_THREADS { 1 } else { wanted.map_or(0, limited) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.use_current_thread().build_global().map_err(|error| {
        let failure = Failure::message(format_args!("can't start the threads: {error}"));
        failure.note("RAYON_NUM_THREADS=N starts fewer")
    })
}
