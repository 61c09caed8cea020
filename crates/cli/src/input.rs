//! Reading the input.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use bytes::Bytes;
use gyre_ir_core::Source;
use memmap2::MmapMut;
use rayon::prelude::*;

use crate::failure::{Failure, Result};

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

/// The bytes in a file. `None` for a stream, and for a file that can't be found.
pub fn length(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok().filter(|it| path != "-" && it.is_file())?;
    Some(metadata.len())
}

/// Getting fresh memory for a large file takes longer than reading it. So it goes into huge pages,
/// and all threads fill them.
fn read_file(path: &Path) -> io::Result<Bytes> {
    let length = usize::try_from(path.metadata()?.len()).map_err(io::Error::other)?;
    if length < HUGE_PAGE_BYTES {
        return std::fs::read(path).map(Bytes::from);
    }
    let mut pages = MmapMut::map_anon(length.next_multiple_of(HUGE_PAGE_BYTES))?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    pages[..length].par_chunks_mut(HUGE_PAGE_BYTES).enumerate().try_for_each(
        |(number, page)| {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start((number * HUGE_PAGE_BYTES) as u64))?;
            file.read_exact(page)
        },
    )?;
    Ok(Bytes::from_owner(pages).slice(..length))
}

/// The text of a file, or of standard input for `-`.
pub fn read_source(path: &Path) -> Result<Source> {
    let (name, bytes) = read_bytes(path)?;
    gyre_compiler::refuse_binary(&name, &bytes).map_err(Failure)?;
    Source::from_bytes(name, bytes).map_err(Failure)
}
