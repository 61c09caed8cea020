//! Checks which crates may depend on which.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use pretty_assertions::assert_eq;
use serde_json::Value;

/// The folders under `crates/`. A crate uses only those before it.
const ORDER: &[&str] = &[
    "ir-macros",
    "ir-core",
    "rewrite-driver",
    "dialect-conversion",
    "passes",
    "dialect-testing",
    "arith",
    "func",
    "scf",
    "memref",
    "vector",
    "gpu",
    "builder",
    "spirv-dialect",
    "structurize",
    "legalize",
    "spirv-binary",
    "vulkan-features",
    "spirv-conversion",
    "spirv-canonicalize",
    "spirv-passes",
    "spirv-optimize",
    "func-to-spirv",
    "arith-to-spirv",
    "memref-to-spirv",
    "scf-to-spirv",
    "vector-to-spirv",
    "gpu-to-spirv",
    "compiler",
    "runner",
    "cli",
];
const FRAMEWORKS: &[&str] = &["rewrite-driver", "dialect-conversion", "passes"];
const SOURCE_DIALECTS: &[&str] = &["arith", "func", "scf", "memref", "vector", "gpu"];
const TARGET_DIALECT: &str = "spirv-dialect";

struct Crate {
    folder: String,
    dependencies: Vec<Dependency>,
}

struct Dependency {
    /// The folder of a crate in this workspace, or else the name of the package.
    name: String,
    is_local: bool,
    is_dev: bool,
}

static CRATES: LazyLock<Vec<Crate>> = LazyLock::new(|| {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let root = path(&metadata["workspace_root"]).join("crates");
    let packages = metadata["packages"].as_array().unwrap().iter();
    let crates: Vec<_> = packages.filter_map(|package| read_crate(package, &root)).collect();
    assert!(!crates.is_empty(), "no crates under {}", root.display());
    crates
});

fn read_crate(package: &Value, root: &Path) -> Option<Crate> {
    let folder = path(&package["manifest_path"]).parent()?.strip_prefix(root).ok()?;
    let dependencies = package["dependencies"].as_array().unwrap().iter().map(|dependency| {
        let folder_or_name = path(dependency.get("path").unwrap_or(&dependency["name"]));
        Dependency {
            name: folder_or_name.file_name().unwrap().display().to_string(),
            is_local: dependency.get("path").is_some(),
            is_dev: dependency["kind"] == "dev",
        }
    });
    Some(Crate { folder: folder.display().to_string(), dependencies: dependencies.collect() })
}

fn path(value: &Value) -> &Path {
    Path::new(value.as_str().unwrap())
}

#[track_caller]
fn forbid(is_forbidden: impl Fn(&str, &Dependency) -> bool) {
    let mut violations = Vec::new();
    for Crate { folder, dependencies } in CRATES.iter() {
        let forbidden = dependencies.iter().filter(|dependency| is_forbidden(folder, dependency));
        violations.extend(forbidden.map(|dependency| format!("{folder} uses {}", dependency.name)));
    }
    assert_eq!(violations, Vec::<String>::new());
}

#[test]
fn every_crate_has_a_place() {
    for Crate { folder, .. } in CRATES.iter() {
        assert!(ORDER.contains(&folder.as_str()), "add crates/{folder} to ORDER");
    }
}

#[test]
fn crates_use_only_earlier_crates() {
    forbid(|user, used| {
        let mut earlier = ORDER.iter().take_while(|&&folder| folder != user);
        used.is_local && !used.is_dev && !earlier.any(|&folder| folder == used.name)
    });
}

#[test]
fn frameworks_know_no_dialect() {
    forbid(|user, used| {
        let name = used.name.as_str();
        FRAMEWORKS.contains(&user) && (SOURCE_DIALECTS.contains(&name) || name == TARGET_DIALECT)
    });
}

#[test]
fn source_dialects_know_nothing_of_spirv() {
    forbid(|user, used| SOURCE_DIALECTS.contains(&user) && used.name.contains("spirv"));
}

#[test]
fn the_frameworks_bring_no_spirv_vulkan_or_command_line() {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--edges=no-dev", "--prefix=none", "--package=gyre-dialect-conversion"])
        .output()
        .unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    let names = Vec::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
    assert!(names.contains(&"gyre-ir-core"), "{}", String::from_utf8_lossy(&output.stderr));
    let is_foreign = |name: &&str| name.contains("spirv") || ["ash", "clap"].contains(name);
    assert_eq!(names.into_iter().find(is_foreign), None);
}
