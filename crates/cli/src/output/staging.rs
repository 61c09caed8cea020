//! The files and folders that a command has made, but not yet committed to.
//!
//! They belong to the process, so that a signal that ends it can remove them first. A signal waits
//! for a commit, which therefore puts all files in their places or none.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use tempfile::TempPath;

use crate::failure::{Failure, Result};

static STAGED: Mutex<Staged> =
    Mutex::new(Staged { files: Vec::new(), folders: Vec::new(), watches_signals: false });

struct Staged {
    /// Each temporary file with its destination.
    files: Vec<(TempPath, PathBuf)>,
    /// A folder comes before those within it.
    folders: Vec<PathBuf>,
    watches_signals: bool,
}

impl Staged {
    fn lock() -> MutexGuard<'static, Self> {
        STAGED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_to_add() -> io::Result<MutexGuard<'static, Self>> {
        let mut staged = Self::lock();
        if !staged.watches_signals {
            #[cfg(unix)]
            super::signals::before_termination(|| {
                let mut staged = Self::lock();
                staged.remove_all();
                // The lock stays held, so that no other thread adds a file before the end.
                staged
            })?;
            staged.watches_signals = true;
        }
        Ok(staged)
    }

    fn remove_all(&mut self) {
        self.files.clear();
        for folder in self.folders.drain(..).rev() {
            // This fails, as it should, if another process has put something there.
            _ = fs::remove_dir(folder);
        }
    }
}

/// Creates a folder and those above it, unless they exist.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let mut staged = Staged::lock_to_add()?;
    let mut path = PathBuf::new();
    for component in folder.components() {
        path.push(component);
        match fs::create_dir(&path) {
            Ok(()) => staged.folders.push(path.clone()),
            Err(_) if path.is_dir() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Creates the file that [`commit`] will move to `destination`.
pub fn create_file(destination: &Path) -> io::Result<File> {
    let mut staged = Staged::lock_to_add()?;
    let folder = destination.parent().unwrap_or(destination);
    let create = |path: &Path| File::create_new(path);
    let (file, path) =
        tempfile::Builder::new().prefix(".gyre-").make_in(folder, create)?.into_parts();
    staged.files.push((path, destination.to_owned()));
    Ok(file)
}

/// Puts every file in its place.
pub fn commit() -> Result {
    let mut staged = Staged::lock();
    staged.files.par_drain(..).try_for_each(|(file, destination)| {
        file.persist(&destination).map_err(|error| Failure::io("write", &destination, &error.error))
    })?;
    staged.folders.clear();
    Ok(())
}

/// Removes all that has not been committed.
pub fn discard() {
    Staged::lock().remove_all();
}
