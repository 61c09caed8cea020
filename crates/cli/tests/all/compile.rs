//! `gyre compile`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::command::{Folder, gyre, kernel};

/// A module whose kernel has `length` ops that depend on `seed`.
fn module(name: &str, seed: usize, length: usize) -> String {
    let step = |n: usize| {
        let (next, factor) = (n + 1, seed * 31 + n * 7 + 2);
        format!(
            "    %k{n} = arith.constant {factor} : i32
    %v{next} = arith.muli %v{n}, %k{n} : i32\n"
        )
    };
    format!(
        "gpu.module @{name} {{
  gpu.func @main(%data: memref<64xi32>) kernel \
    attributes {{known_block_size = array<i32: 64, 1, 1>}} {{
    %i = gpu.thread_id x
    %v0 = memref.load %data[%i] : memref<64xi32>
{}    memref.store %v{length}, %data[%i] : memref<64xi32>
    gpu.return
  }}
}}\n",
        String::from_iter((0..length).map(step))
    )
}

fn binary(text: &str) -> Vec<u8> {
    let outcome = gyre(&["compile", "-", "-o", "-"], text);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
        .collect()
}

fn as_folder(folder: &Path) -> String {
    format!("{}/", folder.display())
}

#[test]
fn each_module_gets_the_same_file_for_any_threads_and_any_neighbours() {
    let modules =
        Vec::from_iter((0..60).map(|n| (format!("k{n}.spv"), module(&format!("k{n}"), n, 80))));
    let flat = String::from_iter(modules.iter().map(|module| module.1.as_str()));
    let nested = format!("module {{ module {{\n{flat}}} }}");
    let mut outputs = Vec::new();
    for (text, threads) in [(&flat, "1"), (&flat, "2"), (&flat, "100000"), (&nested, "3")] {
        let folder = tempfile::tempdir().unwrap();
        gyre(&["compile", "-", "-j", threads, "-o", &as_folder(&folder.path().join("new"))], text)
            .text();
        outputs.push(files_in(&folder.path().join("new")));
    }
    assert_eq!(outputs[0].len(), modules.len());
    assert!(outputs.iter().all(|output| *output == outputs[0]));
    for (name, alone) in modules.iter().step_by(20) {
        assert!(outputs[0][name] == binary(alone), "{name}");
    }
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let clean = module("k", 1, 3);
    let generic =
        gyre(&["opt", "--mlir-print-op-generic", "--mlir-print-debuginfo"], &clean).text();
    let variants = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("  ", "\t"),
        clean.replace('\n', " // größer als 日本\n"),
        format!("module {{ {clean} }}"),
        format!("!data = memref<64xi32>\n{}", clean.replace("memref<64xi32>", "!data")),
        generic,
    ];
    let expected = binary(&clean);
    for variant in variants {
        assert!(binary(&variant) == expected, "{variant}");
    }
}

#[test]
fn a_refusal_has_its_place_and_its_cause() {
    let target = "#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>";
    let wide = module("k", 1, 1)
        .replace("    gpu.return", "    %w = arith.extsi %v0 : i32 to i64\n    gpu.return");
    let text = format!("module attributes {{spirv.target_env = {target}}} {{\n{wide}}}");
    let error = gyre(&["compile", "-", "-o", "-"], text).refusal();
    let first = error.lines().next().unwrap();
    assert!(first.starts_with("<stdin>:9:10: error: can't convert 'arith.extsi'"), "{error}");
    assert!(first.ends_with("needs Int64, which the target lacks"), "{error}");
    assert!(error.contains("%w = arith.extsi %v0 : i32 to i64"), "{error}");

    let error = gyre(&["compile", "-", "-o", "-"], "func.func private @host()").refusal();
    assert!(error.starts_with("<stdin>:1:1: error: there is no gpu.module"), "{error}");
}

#[test]
fn a_failure_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.spv");
    fs::write(&file, "old").unwrap();
    let (good, bad) = (module("a", 1, 1), module("b", 1, 1).replace("kernel", ""));
    let cases = [
        (bad.clone(), file.display().to_string()),
        (good.clone() + &module("b", 2, 1), file.display().to_string()),
        (good.clone() + &bad, as_folder(folder.path())),
        (good.clone() + &module("A", 2, 1), as_folder(folder.path())),
        (good + &module(&"b".repeat(300), 2, 1), as_folder(folder.path())),
    ];
    for (text, output) in cases {
        gyre(&["compile", "-", "-o", &output], &text).refusal();
        assert_eq!(files_in(folder.path()), [("a.spv".to_owned(), b"old".to_vec())].into());
    }
}

#[test]
fn a_name_stays_inside_the_folder_and_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let text = module("\"../up\"", 1, 1) + &module("\"größe\"", 1, 1);
    gyre(&["compile", "-", "-o", &as_folder(folder.path())], text).text();
    assert_eq!(Vec::from_iter(files_in(folder.path()).into_keys()), ["%2E.%2Fup.spv", "größe.spv"]);
}

#[test]
fn the_input_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("k.mlir"), module("k", 1, 1));
    fs::write(&file, &text).unwrap();
    gyre(&["compile", file.to_str().unwrap(), "-o", file.to_str().unwrap()], "").refusal();
    assert_eq!(fs::read_to_string(file).unwrap(), text);
}

#[test]
fn a_binary_that_would_be_invalid_is_refused() {
    for size in ["[0, 1, 1]", "[4, 1]"] {
        let abi =
            format!("spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = {size}>");
        let text = module("k", 1, 1).replace("known_block_size = array<i32: 64, 1, 1>", &abi);
        let error = gyre(&["compile", "-", "-o", "-"], text).refusal();
        assert!(error.contains("needs three positive numbers"), "{error}");
    }
    let beyond_its_needs = "spirv.module Logical GLSL450
        requires #spirv.vce<v1.0, [Shader, Linkage], []> {
        spirv.GlobalVariable @wide : !spirv.ptr<i64, Workgroup>
    }";
    let error = gyre(&["compile", "-", "-o", "-"], beyond_its_needs).refusal();
    assert!(error.contains("needs Int64"), "{error}");
}

#[test]
fn a_binary_declares_no_extension_that_its_target_does_not_list() {
    let target = "#spirv.target_env<#spirv.vce<v1.5, [Shader], []>, #spirv.resource_limits<>>";
    let text =
        format!("module attributes {{spirv.target_env = {target}}} {{ {} }}", module("k", 1, 1));
    let read_back = gyre(&["translate", "--deserialize-spirv"], binary(&text)).text();
    assert!(read_back.contains("#spirv.vce<v1.3, [Shader], []>"), "{read_back}");
}

#[test]
fn an_argument_must_be_in_memory_that_can_be_bound() {
    let kernel = |element: &str, space: u32, more: &str| {
        let ty = format!("memref<8x{element}, {space}>");
        format!(
            "gpu.module @k {{ gpu.func @main(%out: memref<8x{element}>, %in: {ty}) kernel
                attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
              %i = gpu.thread_id x
              %v = memref.load %in[%i] : {ty}
              memref.store %v, %out[%i] : memref<8x{element}>
              {} gpu.return }} }}",
            more.replace("TYPE", &ty)
        )
    };
    binary(&kernel("vector<4xf32>", 4, ""));
    for (text, cause) in [
        (kernel("i32", 3, ""), "binding 1 is Workgroup memory, which a host can't bind"),
        (kernel("i32", 7, ""), "binding 1 is PushConstant memory"),
        (kernel("i32", 4, ""), "elements of 16 bytes"),
        (kernel("vector<4xf32>", 4, "memref.store %v, %in[%i] : TYPE"), "is read-only"),
    ] {
        let error = gyre(&["compile", "-", "-o", "-"], text).refusal();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_constant_stands_once_in_each_function() {
    let kernel = |name| {
        format!(
            "gpu.func @{name}(%data: memref<i32>, %c: i1) kernel \
               attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
               scf.if %c {{
                 %inner = arith.constant 77 : i32
                 memref.store %inner, %data[] : memref<i32>
               }}
               %outer = arith.constant 77 : i32
               memref.store %outer, %data[] : memref<i32>
               gpu.return
             }}"
        )
    };
    let text = format!("gpu.module @m {{ {} {} }}", kernel("one"), kernel("other"));
    let lowered = gyre(&["compile", "-", "-O0", "--emit", "mlir"], text).text();
    assert_eq!(lowered.matches("spirv.Constant 77").count(), 2);
    gyre(&["opt"], lowered).text();
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_work_under_a_cap_on_memory() {
    let folder = Folder::new();
    let modules = (0..600).map(|number| kernel(&format!("m{number}"), "", ""));
    folder.write("k.mlir", String::from_iter(modules));
    let capped = "ulimit -v 600000 && RAYON_NUM_THREADS=256 gyre";
    folder.shell(&format!("{capped} compile k.mlir -o out/")).text();
    assert_eq!(folder.list("out").len(), 600);
    let printed = folder.shell(&format!("{capped} opt k.mlir")).text();
    assert!(printed == folder.gyre("opt k.mlir").text());
}
