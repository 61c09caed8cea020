//! Writing output whole or not at all.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf, is_separator};
use std::time::SystemTime;

use tempfile::TempPath;

use crate::failure::{Failure, Result};

/// A file that is complete, but not yet in its place. Dropping it removes it.
pub struct Staged {
    state: State,
    destination: PathBuf,
}

enum State {
    Beside(TempPath),
    /// The destination holds these contents already.
    Unchanged,
    /// The output isn't a file, and so has been written already.
    Written,
}

impl Staged {
    /// Lets `fill` write what is to become the file at `path`, or standard output for `-`.
    pub fn new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        Self::try_new(path, fill).map_err(|error| Failure::io("write", path, &error))
    }

    /// As [`Staged::new`], but a file that holds the contents already only gets a new time.
    /// Replacing it would make many file systems wait for the disk.
    pub fn with_contents(path: &Path, contents: &[u8]) -> Result<Self> {
        let has_size =
            |found: fs::Metadata| found.is_file() && found.len() == contents.len() as u64;
        let may_be_same = path != "-" && fs::metadata(path).is_ok_and(has_size);
        if may_be_same && fs::read(path).is_ok_and(|old| old == contents) {
            return Ok(Self { state: State::Unchanged, destination: path.to_owned() });
        }
        Self::new(path, |out| out.write_all(contents))
    }

    fn try_new(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let written = Self { state: State::Written, destination: path.to_owned() };
        if path == "-" {
            let mut out = io::stdout().lock();
            return unless_closed(fill(&mut out).and_then(|()| out.flush())).map(|()| written);
        }
        // Any other error, such as a name that is too long, must show before a file is replaced.
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or a pipe can't be replaced, only written.
            return unless_closed(fill(&mut File::create(path)?)).map(|()| written);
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
        Ok(Self { state: State::Beside(file.into_temp_path()), destination })
    }

    /// Puts the file in its place, in one step.
    pub fn publish(self) -> Result {
        let temporary = match self.state {
            State::Beside(temporary) => temporary,
            State::Written => return Ok(()),
            State::Unchanged => {
                // Only its owner can do this. Without it, a build tool merely runs gyre again.
                _ = File::open(&self.destination).and_then(|it| it.set_modified(SystemTime::now()));
                return Ok(());
            }
        };
        let moved = temporary.persist(&self.destination);
        moved.map_err(|error| Failure::io("write", &self.destination, &error.error))
    }
}

/// A closed pipe is no error: its reader has seen enough.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes one output.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    Staged::new(path, fill)?.publish()
}

/// Writes to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result {
    write(Path::new("-"), |out| out.write_all(text.as_ref()))
}

/// Refuses to put a binary on a terminal.
pub fn check_takes_binary(output: &Path) -> Result {
    let is_terminal = match fs::metadata(output) {
        _ if output == "-" => io::stdout().is_terminal(),
        // Opening a named pipe and closing it again would end its reader's input.
        Ok(found) if !found.is_file() && fs::canonicalize(output).is_ok_and(is_device) => {
            File::options().write(true).open(output).is_ok_and(|file| file.is_terminal())
        }
        _ => false,
    };
    if is_terminal {
        return Err(Failure::message("a binary can't be written to a terminal; use -o FILE"));
    }
    Ok(())
}

fn is_device(path: PathBuf) -> bool {
    path.starts_with("/dev")
}

/// Refuses to put any output in the place of any input.
pub fn check_keeps_inputs<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result {
    let size = |path: &Path| {
        fs::metadata(path).ok().filter(|found| found.is_file() && path != "-").map(|it| it.len())
    };
    let file = |path| Some((size(path)?, fs::canonicalize(path).ok()?));
    let (sizes, files): (HashSet<_>, HashSet<_>) = inputs.into_iter().filter_map(file).unzip();
    // Resolving a path is slow, and there may be thousands.
    let mut suspects =
        outputs.into_iter().filter(|it| size(it).is_some_and(|n| sizes.contains(&n)));
    match suspects.find(|path| fs::canonicalize(path).is_ok_and(|path| files.contains(&path))) {
        Some(path) => {
            let message = format_args!("the output {} would replace an input", path.display());
            Err(Failure::message(message).note("choose another place with -o"))
        }
        None => Ok(()),
    }
}

/// Whether `-o` names a folder: one that exists, or any that ends with a slash.
pub fn is_folder(path: &Path) -> bool {
    path != "-" && (path.to_string_lossy().ends_with(is_separator) || path.is_dir())
}

pub fn create_folder(folder: &Path) -> Result {
    fs::create_dir_all(folder).map_err(|error| Failure::io("create", folder, &error))
}

/// A name from the source, with `%XX` for what a file name can't or shouldn't hold.
pub fn file_stem(name: &str) -> String {
    let mut stem = String::new();
    for c in name.chars() {
        if c.is_ascii_control() || "%/\\:*?\"<>|".contains(c) || c == '.' && stem.is_empty() {
            _ = write!(stem, "%{:02X}", u32::from(c));
        } else {
            stem.push(c);
        }
    }
    stem
}
