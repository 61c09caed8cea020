//! Checking modules with Khronos's validator.

use std::io::Write;
use std::process::Command;

use tempfile::NamedTempFile;

/// Panics unless `spirv-val` is installed and accepts the module for Vulkan 1.3.
#[track_caller]
pub fn validate(words: &[u32]) {
    validate_for("vulkan1.3", words);
}

/// As [`validate`], for one of the environments of `spirv-val`.
#[track_caller]
pub fn validate_for(environment: &str, words: &[u32]) {
    if let Err(errors) = try_validate_for(environment, words) {
        panic!("spirv-val rejects the module:\n{errors}");
    }
}

/// As [`validate_for`], but returns what `spirv-val` objects to.
pub fn try_validate_for(environment: &str, words: &[u32]) -> Result<(), String> {
    let mut file = NamedTempFile::new().expect("cannot create a temporary file");
    file.write_all(bytemuck::cast_slice(words)).expect("cannot write a temporary file");
    let output = Command::new("spirv-val")
        .args(["--target-env", environment])
        .arg(file.path())
        .output()
        .expect("cannot start spirv-val; `cargo xtask test` installs it");
    match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}
