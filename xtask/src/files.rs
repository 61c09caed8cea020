//! Finding and copying the project's files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::process::root;

/// The files with an extension in a folder of the workspace, relative to its root and sorted.
pub fn list(folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root().join(folder))? {
        files.push(Path::new(folder).join(entry?.file_name()));
    }
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.sort();
    Ok(files)
}

/// The pages of the manual and those beside it, relative to the workspace's root.
pub fn pages() -> Result<Vec<PathBuf>> {
    let mut pages = Vec::new();
    for folder in ["", "docs", "docs/tutorials", "docs/guides", "docs/reference"] {
        pages.extend(list(folder, "md")?);
    }
    Ok(pages)
}

/// Copies files of the workspace to the same places under another folder.
pub fn copy(files: &[PathBuf], to: &Path) -> Result {
    for file in files {
        fs::create_dir_all(to.join(file).parent().unwrap_or(to))?;
        fs::copy(root().join(file), to.join(file))?;
    }
    Ok(())
}
