//! Writing output whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result};

/// A file that is complete, but not yet in its place. Dropping it removes it.
pub struct Staged {
    /// `None` if the output isn't a file, and so has been written already.
    temporary: Option<TempPath>,
    destination: PathBuf,
}

impl Staged {
    /// Lets `fill` write what is to become the file at `path`, or standard output for `-`.
    pub fn new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        Self::try_new(path, fill).map_err(|error| Failure::io("write", path, &error))
    }

    fn try_new(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let written = Self { temporary: None, destination: path.to_owned() };
        if path == "-" {
            let mut out = io::stdout().lock();
            return fill(&mut out).and_then(|()| out.flush()).map(|()| written);
        }
        // Any other error, such as a name that is too long, must show before a file is replaced.
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or a pipe can't be replaced, only written.
            return fill(&mut File::create(path)?).map(|()| written);
        }
        // Replacing a link would leave the file behind it as it was.
        let destination =
            if path.is_symlink() { fs::canonicalize(path)? } else { written.destination };
        let folder = destination.parent().unwrap_or(Path::new(""));
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".gyre-").make_in(folder, create)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        fill(file.as_file_mut())?;
        Ok(Self { temporary: Some(file.into_temp_path()), destination })
    }

    /// Puts the file in its place, in one step.
    pub fn publish(self) -> Result {
        let Some(temporary) = self.temporary else { return Ok(()) };
        let moved = temporary.persist(&self.destination);
        moved.map_err(|error| Failure::io("write", &self.destination, &error.error))
    }
}

/// Writes one output.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    Staged::new(path, fill)?.publish()
}

/// Refuses to put a binary on a terminal, or in the place of the text that it is made from.
pub fn check_takes_binary(input: &Path, output: &Path) -> Result {
    if output == "-" && io::stdout().is_terminal() {
        return Err(Failure::message("a binary can't be written to a terminal; use -o FILE"));
    }
    match [input, output].map(|path| fs::canonicalize(path).ok().filter(|_| path != "-")) {
        [Some(input), Some(output)] if input == output => {
            Err(Failure::message("the output would replace the input"))
        }
        _ => Ok(()),
    }
}
