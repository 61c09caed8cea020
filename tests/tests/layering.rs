//! Checks which crates may depend on which.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use pretty_assertions::assert_eq;
use serde_json::Value;

/// The layers of crates, from the bottom. Each but the last is a folder under `crates/`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Layer {
    Framework,
    Dialects,
    Transforms,
    Spirv,
    Lowerings,
    Product,
}

struct Crate {
    name: String,
    layer: Layer,
}

/// A dependency of one crate in `crates/` on another, apart from those of tests.
struct Edge {
    user: Crate,
    used: Crate,
}

static EDGES: LazyLock<Vec<Edge>> = LazyLock::new(|| {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let root = path(&metadata["workspace_root"]).join("crates");
    let mut edges = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let folder = path(&package["manifest_path"]).parent().unwrap();
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        for dependency in dependencies.filter(|dependency| dependency["kind"] != "dev") {
            let used = dependency.get("path").and_then(|it| Crate::at(path(it), &root));
            if let (Some(user), Some(used)) = (Crate::at(folder, &root), used) {
                edges.push(Edge { user, used });
            }
        }
    }
    assert!(!edges.is_empty(), "no crates under {}", root.display());
    edges
});

impl Crate {
    fn at(folder: &Path, root: &Path) -> Option<Self> {
        let folder = folder.strip_prefix(root).ok()?;
        let layer = match folder.parent()?.to_str()? {
            "framework" => Layer::Framework,
            "dialects" => Layer::Dialects,
            "transforms" => Layer::Transforms,
            "spirv" => Layer::Spirv,
            "lowerings" => Layer::Lowerings,
            "" => Layer::Product,
            other => panic!("crates/{other} is no layer"),
        };
        Some(Self { name: folder.file_name()?.display().to_string(), layer })
    }
}

fn path(value: &Value) -> &Path {
    Path::new(value.as_str().unwrap())
}

#[track_caller]
fn forbid(is_forbidden: impl Fn(&Crate, &Crate) -> bool) {
    let forbidden = EDGES.iter().filter(|edge| is_forbidden(&edge.user, &edge.used));
    let violations = forbidden.map(|edge| format!("{} uses {}", edge.user.name, edge.used.name));
    assert_eq!(Vec::from_iter(violations), Vec::<String>::new());
}

#[test]
fn no_crate_uses_a_higher_layer() {
    forbid(|user, used| used.layer > user.layer);
}

#[test]
fn source_dialects_and_transforms_know_nothing_of_spirv() {
    forbid(|user, used| user.layer <= Layer::Transforms && used.name.contains("spirv"));
}

#[test]
fn no_lowering_needs_a_sibling() {
    forbid(|user, used| {
        let is_bundle = user.name == "convert-to-spirv";
        user.layer == Layer::Lowerings && !is_bundle && used.name.ends_with("-to-spirv")
    });
}

/// The names of all crates that are built for a package without its default features.
fn built_for(package: &str) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--edges=no-dev", "--prefix=none", "--no-default-features"])
        .args(["--package", package])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

#[test]
fn the_frameworks_bring_no_spirv_vulkan_or_command_line() {
    let names = built_for("gyre-dialect-conversion");
    assert!(names.iter().any(|name| name == "gyre-ir-core"));
    let is_foreign = |name: &&String| name.contains("spirv") || *name == "ash" || *name == "clap";
    assert_eq!(names.iter().find(is_foreign), None);
}

#[test]
fn compiling_kernels_needs_neither_the_runtime_nor_the_way_from_tensors() {
    let unwanted = ["ash", "gyre-elemental", "gyre-interpreter", "gyre-map-loops", "gyre-runtime"];
    let names = built_for("gyre-cli");
    assert!(names.iter().any(|name| name == "gyre-compiler"));
    assert_eq!(names.iter().find(|name| unwanted.contains(&name.as_str())), None);
}
