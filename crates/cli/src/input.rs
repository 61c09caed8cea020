//! Reading the input, and the threads that work on it.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;
use std::thread::available_parallelism;

use gyre_ir_core::Source;

use crate::failure::{Failure, Result};

/// Below this many bytes of input, starting threads costs more than they save.
const WORTH_THREADS: usize = 64 * 1024;

const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";
pub const SPIRV_MAGIC: &[u8] = b"\x03\x02\x23\x07";

/// The name for diagnostics and the bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<(String, Vec<u8>)> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        ("<stdin>".into(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    Ok((name, bytes.map_err(|error| Failure::io("read", path, &error))?))
}

/// The text of a file, or of standard input for `-`.
pub fn read_source(path: &Path) -> Result<Source> {
    let (name, bytes) = read_bytes(path)?;
    refuse_binary(&name, &bytes)?;
    Source::from_bytes(name, bytes).map_err(Failure)
}

fn refuse_binary(name: &str, start: &[u8]) -> Result {
    let message = if start.starts_with(BYTECODE_MAGIC) {
        "this is MLIR bytecode, and gyre reads text; \
            turn it into text with 'mlir-opt FILE -o FILE.mlir'"
    } else if start.starts_with(SPIRV_MAGIC) {
        "this is a SPIR-V binary; 'gyre translate --deserialize-spirv' reads those"
    } else {
        return Ok(());
    };
    Err(Failure::in_file(name, message))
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
