//! What a path leads to, once its links are followed.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub const STANDARD_OUTPUT: u32 = 1;
pub const STANDARD_ERROR: u32 = 2;

/// Two outputs with equal places would get in each other's way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    /// A regular file, or none yet. It is replaced in one step.
    File(PathBuf),
    /// A device or a pipe, which can only be written.
    Special(PathBuf),
    /// What the caller has opened for gyre, as in `/dev/fd/3`. It keeps what it holds.
    Descriptor(u32),
}

/// Follows links. It resolves each folder once, since thousands of files may share it.
#[derive(Default)]
pub struct Resolver {
    folders: HashMap<PathBuf, PathBuf>,
}

impl Resolver {
    /// The place of an output, and what is there now. Its folder must exist.
    pub fn resolve(&mut self, path: &Path) -> io::Result<(Place, Option<Metadata>)> {
        if path == "-" {
            return Ok((Place::Descriptor(STANDARD_OUTPUT), None));
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let name = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
            let folder = self.folder_of(&path)?;
            if lists_own_descriptors(folder)
                && let Ok(number) = name.to_string_lossy().parse()
            {
                return Ok((Place::Descriptor(number), None));
            }
            let resolved = folder.join(name);
            match fs::symlink_metadata(&resolved) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&resolved)?),
                Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                Ok(found) if found.is_file() => return Ok((Place::File(resolved), Some(found))),
                Ok(found) => return Ok((Place::Special(resolved), Some(found))),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok((Place::File(resolved), None));
                }
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    fn folder_of(&mut self, path: &Path) -> io::Result<&Path> {
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        if !self.folders.contains_key(folder) {
            self.folders.insert(folder.to_owned(), fs::canonicalize(folder)?);
        }
        Ok(&self.folders[folder])
    }
}

fn lists_own_descriptors(folder: &Path) -> bool {
    let is_in_own_process = || folder.starts_with(format!("/proc/{}", std::process::id()));
    folder.ends_with("fd") && (folder == "/dev/fd" || is_in_own_process())
}

impl Place {
    /// The place of a path, if it has one.
    pub fn of(path: &Path) -> Option<Self> {
        Resolver::default().resolve(path).ok().map(|(place, _)| place)
    }

    /// A path by which the place can be opened.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::File(path) | Self::Special(path) => path.clone(),
            Self::Descriptor(number) => format!("/dev/fd/{number}").into(),
        }
    }
}
