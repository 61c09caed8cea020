//! `cargo xtask drivers`: the executed tests again, on other implementations.

use std::env::consts::ARCH;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use clap::ValueEnum;

use crate::{Result, conda, process, tools};

/// Where the tests run.
#[derive(Clone, Copy, ValueEnum)]
pub enum Driver {
    /// Mesa 26's CPU driver, under Khronos's validation layer
    Vulkan,
    /// PoCL, with the target `opencl`
    Opencl,
    /// Mesa 26 again, with the target `webgpu`, after naga has translated to WGSL and back
    Webgpu,
    /// gyre's interpreter, on the source
    Interpreter,
}

const MESA: &[&str] = &["mesa-lavapipe=26", "vulkan-validation-layers"];

/// It needs another LLVM than Mesa does, and so an environment of its own.
const POCL: &[&str] = &["pocl-cpu=7", "ocl-icd"];

const LAYER: &str = "VK_LAYER_KHRONOS_validation";

/// The tests that `tests/src/platform` can run on any target.
const PORTABLE_TESTS: &[&str] = &["control_flow", "e2e", "kernels"];

pub fn run(drivers: &[Driver], filter: &[String]) -> Result {
    tools::ensure_installed()?;
    for driver in if drivers.is_empty() { Driver::value_variants() } else { drivers } {
        let mut tests = match driver {
            Driver::Vulkan => on_vulkan()?,
            Driver::Opencl => on_opencl()?,
            Driver::Webgpu => on_webgpu()?,
            Driver::Interpreter => {
                let exceptions = include_str!("../../tests/not-interpreted.txt");
                portable_tests(process::cargo(), "interpreter", exceptions)
            }
        };
        process::run(tests.args(filter))?;
    }
    Ok(())
}

fn on_vulkan() -> Result<Command> {
    check_layer()?;
    let mut cargo = validated_cargo()?;
    cargo.args(["test", "--tests", "--no-fail-fast"]);
    cargo.args([
        "-p",
        "gyre-runner",
        "-p",
        "gyre-runtime",
        "-p",
        "gyre-tests",
        "-p",
        "gyre-cli",
        "--",
    ]);
    Ok(cargo)
}

fn on_opencl() -> Result<Command> {
    let prefix = conda::environment("pocl", POCL)?;
    let mut cargo = process::cargo();
    cargo.env("OPENCL_DYLIB_PATH", prefix.join("lib/libOpenCL.so.1"));
    cargo.env("OCL_ICD_VENDORS", prefix.join("etc/OpenCL/vendors"));
    cargo.env("POCL_CACHE_DIR", prefix.join("cache"));
    Ok(portable_tests(cargo, "opencl", include_str!("../../tests/not-on-opencl.txt")))
}

fn on_webgpu() -> Result<Command> {
    let mut cargo = mesa_cargo()?;
    // A debug build of naga's parser takes much stack for a nested expression.
    cargo.env("RUST_MIN_STACK", (256 << 20).to_string());
    Ok(portable_tests(cargo, "webgpu", include_str!("../../tests/not-on-webgpu.txt")))
}

/// `exceptions` names a test or a module of tests on each line that is no comment.
fn portable_tests(mut cargo: Command, platform: &str, exceptions: &str) -> Command {
    eprintln!("Testing {platform}, apart from:\n{exceptions}");
    cargo.env("GYRE_TEST_PLATFORM", platform).args(["test", "--no-fail-fast", "-p", "gyre-tests"]);
    cargo.args(PORTABLE_TESTS.iter().flat_map(|test| ["--test", test])).arg("--");
    let names = exceptions.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    cargo.args(names.flat_map(|name| ["--skip", name]));
    cargo
}

/// Cargo, for programs that find no Vulkan driver but the new Mesa.
fn mesa_cargo() -> Result<Command> {
    let manifests = conda::environment("mesa", MESA)?.join("share/vulkan/icd.d");
    let driver = manifests.join(format!("lvp_icd.{ARCH}.json"));
    let mut cargo = process::cargo();
    cargo.env("VK_DRIVER_FILES", &driver).env("VK_ICD_FILENAMES", &driver);
    Ok(cargo)
}

/// A folder with a manifest that has the whole path of the layer. The package's own would need all
/// of the environment on the library path.
fn layer_folder() -> Result<PathBuf> {
    const MANIFEST: &str = "VkLayer_khronos_validation.json";
    let prefix = conda::environment("mesa", MESA)?;
    let text = fs::read(prefix.join("share/vulkan/explicit_layer.d").join(MANIFEST))?;
    let mut manifest: serde_json::Value = serde_json::from_slice(&text)?;
    let library = prefix.join("lib/libVkLayer_khronos_validation.so");
    manifest["layer"]["library_path"] = library.to_string_lossy().into();
    let folder = prefix.join("layers");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(MANIFEST), manifest.to_string())?;
    Ok(folder)
}

/// The layer prints each message and then raises a signal, so that no test can swallow one.
fn validated_cargo() -> Result<Command> {
    let mut cargo = mesa_cargo()?;
    cargo.env("VK_LAYER_PATH", layer_folder()?).env("VK_INSTANCE_LAYERS", LAYER);
    cargo.env("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,perf");
    cargo.env("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    let actions = "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK";
    cargo.env("VK_KHRONOS_VALIDATION_DEBUG_ACTION", actions);
    Ok(cargo)
}

/// The loader goes on without a layer that it can't load.
fn check_layer() -> Result {
    let mut devices = validated_cargo()?;
    devices.env("VK_LOADER_DEBUG", "error,layer").args(["run", "-q", "-p", "gyre-cli", "devices"]);
    let output = devices.output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let is_inserted = log.lines().any(|line| line.contains("Insert") && line.contains(LAYER));
    if !output.status.success() || !is_inserted {
        return Err(format!("{log}\nVulkan doesn't start with the validation layer").into());
    }
    Ok(())
}
