//! `gyre compile` is a pipeline of passes that `gyre opt` can run.

use std::fs;

use crate::command::{Folder, command, gyre, kernel, outcome};

const LAUNCHED: &str = "
    module { func.func @host(%out: memref<?xi8>, %x: i8, %n: index) {
      %one = arith.constant 1 : index
      %start = gpu.wait async
      %done = gpu.launch async [%start] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %one, %gz = %one)
          threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
        memref.store %x, %out[%bx] : memref<?xi8>
        gpu.terminator
      }
      gpu.wait [%done]
      return
    } }
    func.func private @unrelated()";

#[track_caller]
fn check_reproduces(folder: &Folder, flags: &str) {
    folder.gyre(&format!("compile k.mlir {flags} --verify-each -o compiled.spv")).text();
    let pipeline = folder.gyre(&format!("compile k.mlir {flags} --print-pipeline")).text();
    let lowered = gyre(&["opt", "-p", &pipeline], folder.read("k.mlir")).text();
    folder.write("lowered.mlir", lowered);
    folder.gyre("translate --serialize-spirv lowered.mlir -o stepwise.spv").text();
    assert!(folder.read("compiled.spv") == folder.read("stepwise.spv"), "{pipeline}");
}

#[test]
fn the_printed_pipeline_gives_the_same_binary_for_each_example() {
    let folder = Folder::new();
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let files = examples.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    // The network may become several binaries.
    let files = files.filter(|path| !path.ends_with("network.mlir"));
    let sources = Vec::from_iter(files.filter(|path| path.extension().unwrap() == "mlir"));
    assert!(!sources.is_empty());
    for path in sources {
        folder.write("k.mlir", fs::read(path).unwrap());
        check_reproduces(&folder, "");
    }
}

#[test]
fn the_printed_pipeline_follows_the_flags_and_the_file() {
    let folder = Folder::new();
    folder.write("k.mlir", LAUNCHED);
    for flags in [
        "-O0 --fast-math",
        "--driver lavapipe",
        "--no-alias --spec-constant 0",
        "--target opencl",
        "--target webgpu --scalars push-constants",
    ] {
        check_reproduces(&folder, flags);
    }
    let authored = folder.gyre("compile k.mlir --emit mlir -o -").text();
    folder.write("k.mlir", authored);
    check_reproduces(&folder, "");
}

#[test]
fn the_printed_pipeline_keeps_names_and_lines() {
    let folder = Folder::new();
    folder.write("k.mlir", LAUNCHED);
    folder.gyre("compile k.mlir -g -o compiled.spv").text();
    let pipeline = folder.gyre("compile k.mlir -g --print-pipeline").text();
    let opt = ["opt", "k.mlir", "-p", &pipeline, "--mlir-print-debuginfo", "-o", "lowered.mlir"];
    outcome(command().current_dir(folder.path("")).args(opt)).text();
    folder.gyre("translate --serialize-spirv -g lowered.mlir -o stepwise.spv").text();
    assert!(folder.read("compiled.spv") == folder.read("stepwise.spv"));

    let assembly = folder.gyre("compile k.mlir -g --emit asm -o -").text();
    let names = Vec::from_iter(assembly.lines().filter(|line| line.contains("OpName")));
    assert!(names.iter().any(|line| line.ends_with("\"out\"")), "{names:?}");
}

#[test]
fn each_bad_launch_is_reported() {
    let folder = Folder::new();
    let launch = "gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) \
        threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) { gpu.terminator }";
    let head = "func.func @f() { %n = arith.constant 0 : index";
    folder.write("k.mlir", format!("{head}\n{launch}\n{launch}\nreturn }}"));
    let errors = folder.gyre("compile k.mlir").refusal();
    let places = errors.lines().filter_map(|line| Some(line.split_once(" error: ")?.0));
    assert_eq!(Vec::from_iter(places), ["k.mlir:2:1:", "k.mlir:3:1:"]);
}

#[test]
fn modules_at_any_depth_compile_alike_in_parallel() {
    let folder = Folder::new();
    let body = "memref.store %i, %out[%i] : memref<4xindex>\n".repeat(100);
    let modules = (0..60).map(|n| kernel(&format!("k{n}"), "%out: memref<4xindex>", &body));
    let modules = String::from_iter(modules);
    folder.write("flat.mlir", &modules);
    folder.write("nested.mlir", format!("module {{ module {{ {modules} }} }}"));
    folder.gyre("compile flat.mlir nested.mlir -o out/").text();
    assert_eq!(folder.list("out").len(), 120);
    for n in 0..60 {
        let binary = |file| folder.read(&format!("out/{file}.k{n}.spv"));
        assert!(binary("flat") == binary("nested"));
    }
}

#[test]
fn only_the_passes_that_a_module_needs_run() {
    let folder = Folder::new();
    let body = "affine.store %i, %out[0] : memref<4xindex>";
    folder.write("k.mlir", kernel("k", "%out: memref<4xindex>", body));
    let dumps = folder.gyre("compile k.mlir --mlir-print-ir-after-all --mlir-timing").stderr;
    assert!(dumps.contains("IR Dump After lower-affine"), "{dumps}");
    assert!(dumps.contains("  spirv-optimize\n"), "{dumps}");
    assert!(!dumps.contains("unroll-vectors"), "{dumps}");
}

#[test]
fn a_narrow_scalar_has_a_buffer_of_its_own_size() {
    let folder = Folder::new();
    folder.write("k.mlir", kernel("k", "%flag: i1, %byte: i8, %half: i16", ""));
    let json = folder.gyre("compile k.mlir --reflect=-").text();
    let reflection: serde_json::Value = serde_json::from_str(&json).unwrap();
    let bindings = reflection["entry_points"][0]["bindings"].as_array().unwrap();
    assert_eq!(Vec::from_iter(bindings.iter().map(|it| &it["min_bytes"])), [1, 1, 2]);
}

#[test]
fn each_pass_leaves_valid_ir_for_any_argument() {
    let folder = Folder::new();
    let arguments =
        "%v: vector<4xf32>, %z: complex<f32>, %n: index {gyre.extent = array<i64: 9, 0>}";
    folder.write("k.mlir", kernel("k", arguments, ""));
    check_reproduces(&folder, "");
    check_reproduces(&folder, "--scalars push-constants");
}
