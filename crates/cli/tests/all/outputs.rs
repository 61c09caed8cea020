//! The forms and the places of what `gyre compile` writes.

use std::fs::File;
use std::process::Command;
use std::time::SystemTime;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::command::{Folder, gyre, kernel};

fn iota(name: &str) -> String {
    kernel(name, "%out: memref<4xindex>", "memref.store %i, %out[%i] : memref<4xindex>")
}

fn reflect(text: &str, flags: &[&str]) -> Value {
    let arguments = [&["compile", "-", "-o", "/dev/null", "--reflect=-"], flags].concat();
    serde_json::from_str(&gyre(&arguments, text).text()).unwrap()
}

#[test]
fn outputs_go_beside_their_inputs_or_into_a_folder() {
    let folder = Folder::new();
    folder.write("src/one.v2.mlir", iota("k"));
    folder.write("src/two.mlir", iota("k") + &iota("l"));
    folder.gyre("compile src/one.v2.mlir src/two.mlir").text();
    let binaries = ["one.v2.spv", "two.k.spv", "two.l.spv"];
    let is_binary = |name: &String| name.ends_with(".spv");
    assert_eq!(Vec::from_iter(folder.list("src").into_iter().filter(is_binary)), binaries);
    folder.gyre("compile src/one.v2.mlir src/two.mlir -o all/").text();
    assert_eq!(folder.list("all"), binaries);
    folder.gyre("compile src/one.v2.mlir -o text/ --emit mlir --reflect").text();
    assert_eq!(folder.list("text"), ["one.v2.reflect.json", "one.v2.spirv.mlir"]);
}

#[test]
fn an_output_is_newer_than_its_input_whether_it_changes_or_not() {
    let folder = Folder::new();
    let compile = |text: String| {
        folder.write("k.mlir", text);
        folder.gyre("compile k.mlir").text();
        let output = File::options().write(true).open(folder.path("k.spv")).unwrap();
        assert!(output.metadata().unwrap().modified().unwrap() > SystemTime::UNIX_EPOCH);
        output.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        std::fs::read(folder.path("k.spv")).unwrap()
    };
    let first = compile(iota("k"));
    assert_eq!(compile(iota("k")), first);
    let other = compile(iota("k").replace("<4x", "<5x"));
    assert!(other.len() == first.len() && other != first);
}

#[test]
fn all_inputs_are_reported_and_none_is_written_if_one_fails() {
    let folder = Folder::new();
    folder.write("good.mlir", iota("k"));
    folder.write("bad.mlir", "gpu.modul");
    let errors = folder.gyre("compile bad.mlir good.mlir absent.mlir").refusal();
    assert!(errors.starts_with("bad.mlir:1:1: error"), "{errors}");
    assert!(errors.contains("\nerror: can't read absent.mlir"), "{errors}");
    assert_eq!(folder.list("."), ["bad.mlir", "good.mlir"]);
}

#[test]
fn no_output_replaces_another_or_an_input() {
    let folder = Folder::new();
    for name in ["a/k.mlir", "b/k.mlir", "a/k.spirv.mlir"] {
        folder.write(name, iota("k"));
    }
    for (line, cause) in [
        ("a/k.mlir b/k.mlir -o out/", "would replace another's"),
        ("a/k.mlir a/k.spirv.mlir --emit mlir", "would replace an input"),
        ("a/k.mlir --reflect=a/k.mlir", "would replace an input"),
        ("a/k.mlir -o k.spv --reflect=./k.spv", "can't both go to"),
        ("a/k.mlir b/k.mlir -o k.spv", "several inputs need a folder"),
        ("-o a/k.mlir b/k.mlir", "only MLIR text can be written to"),
        ("a/k.mlir -o - --reflect", "use --reflect=FILE"),
    ] {
        let error = folder.gyre(&format!("compile {line}")).refusal();
        assert!(error.contains(cause), "{line}: {error}");
        assert_eq!((folder.list("."), folder.list("a").len()), (vec!["a".into(), "b".into()], 2));
    }
}

#[test]
fn assembly_and_mlir_give_the_same_binary_again() {
    let body = r#"%c = arith.constant dense<[0.1, -0.0, 0x7FC00001, 1.0e-42]> : vector<4xf32>
        %h = arith.constant 0.333 : f16
        %d = arith.constant -1.0e300 : f64
        %x = vector.extract %c[%i] : f32 from vector<4xf32>
        %y = math.sin %x : f32
        memref.store %y, %f[%i] : memref<4xf32>
        memref.store %h, %g[%i] : memref<4xf16>
        memref.store %d, %e[%i] : memref<4xf64>
        gpu.printf "a \"b\" \\ %f\n", %y : f32
        gpu.printf "\1B[2J""#;
    let folder = Folder::new();
    let arguments = "%f: memref<4xf32>, %g: memref<4xf16>, %e: memref<4xf64>";
    folder.write("k.mlir", kernel("k", arguments, body));
    for target in ["vulkan1.1", "opencl"] {
        for form in ["spv", "asm", "mlir"] {
            folder.gyre(&format!("compile k.mlir --target {target} --emit {form}")).text();
        }
        let binary = folder.read("k.spv");
        assert!(!folder.read("k.spvasm").contains(&0x1B));
        let mut assembler = Command::new("spirv-as");
        assembler.arg("--preserve-numeric-ids").arg(folder.path("k.spvasm")).args(["-o", "-"]);
        let again = assembler.output().unwrap();
        assert!(again.status.success(), "{}", String::from_utf8_lossy(&again.stderr));
        assert!(again.stdout[20..] == binary[20..], "{target}");
        folder.gyre("compile k.spirv.mlir -o again.spv").text();
        assert!(folder.read("again.spv") == binary, "{target}");
    }
}

#[test]
fn debug_info_names_the_lines_of_the_source_or_of_its_locations() {
    let body = "%v = memref.load %x[%i] : memref<4xf32>
        %w = arith.mulf %v, %v : f32 loc(\"square\"(\"model.py\":70:9))
        memref.store %w, %x[%i] : memref<4xf32>";
    let folder = Folder::new();
    folder.write("k.mlir", kernel("k", "%x: memref<4xf32>", body));
    let assembly = folder.gyre("compile k.mlir -g --emit asm -o -").text();
    let lines = Vec::from_iter(assembly.lines().map(str::trim));
    let place_of = |opcode: &str| {
        let end = lines.iter().position(|line| line.contains(opcode)).unwrap();
        let place =
            lines[..end].iter().rev().find_map(|line| line.strip_prefix("OpLine ")).unwrap();
        let (file, position) = place.split_once(' ').unwrap();
        let file = lines.iter().find_map(|it| it.strip_prefix(&format!("{file} = OpString ")));
        format!("{} {position}", file.unwrap())
    };
    assert_eq!(place_of("OpFMul"), "\"model.py\" 70 9");
    assert_eq!(place_of("OpStore"), "\"k.mlir\" 6 9");
    assert!(assembly.contains("OpName"));

    let text = folder.gyre("compile k.mlir -g --emit mlir -o -").text();
    assert!(text.contains("loc(\"k.mlir\":6:9)"), "{text}");

    folder.gyre("compile k.mlir -g").text();
    assert!(Command::new("spirv-val").arg(folder.path("k.spv")).status().unwrap().success());
    let plain = folder.gyre("compile k.mlir --emit asm -o -").text();
    assert!(!plain.contains("OpLine") && !plain.contains("OpName"));
}

#[test]
fn reflection_says_where_each_argument_goes() {
    let strided = "memref<8x?xf64, strided<[?, 1], offset: ?>>";
    let arguments = format!("%k: i8, %x: memref<?xf32>, %wide: f64, %out: {strided}, %n: index");
    let body = format!(
        "%v = memref.load %x[%n] : memref<?xf32>
        %w = arith.extf %v : f32 to f64
        %s = arith.addf %w, %wide : f64
        memref.store %s, %out[%i, %i] : {strided}"
    );
    let flags = ["--scalars=push-constants", "--spec-constant=4", "--may-alias"];
    let reflection = reflect(&kernel("k", &arguments, &body), &flags);
    assert_eq!(reflection["requires"]["vulkan_features"], json!(["shaderFloat64"]));
    insta::assert_snapshot!(serde_json::to_string_pretty(&reflection["entry_points"]).unwrap());

    let opencl = reflect(&kernel("k", "%x: memref<?xf32>", ""), &["--target=opencl"]);
    let parameters =
        json!([{"argument": 0, "part": "value"}, {"argument": 0, "part": "size", "dim": 0}]);
    assert_eq!(opencl["entry_points"][0]["parameters"], parameters);
}

#[test]
fn several_variables_at_one_binding_are_one_buffer() {
    let [floats, vectors] = [("f32", 4), ("vector<4xf32>", 16)].map(|(element, stride)| {
        let array = format!("!spirv.rtarray<{element}, stride={stride}>");
        format!("!spirv.ptr<!spirv.struct<({array} [0])>, StorageBuffer>")
    });
    let text = format!(
        r#"spirv.module Logical GLSL450 {{
          spirv.GlobalVariable @floats bind(1, 2) {{aliased}} : {floats}
          spirv.GlobalVariable @vectors bind(1, 2) {{aliased}} : {vectors}
          spirv.GlobalVariable @unused bind(0, 0) : {floats}
          spirv.func @main() "None" {{
            %0 = spirv.Constant 0 : i32
            %f = spirv.mlir.addressof @floats : {floats}
            %v = spirv.mlir.addressof @vectors : {vectors}
            %from = spirv.AccessChain %f[%0, %0] : {floats}, i32, i32
                -> !spirv.ptr<f32, StorageBuffer>
            %to = spirv.AccessChain %v[%0, %0, %0] : {vectors}, i32, i32, i32
                -> !spirv.ptr<f32, StorageBuffer>
            %x = spirv.Load "StorageBuffer" %from : f32
            spirv.Store "StorageBuffer" %to, %x : f32
            spirv.Return
          }}
          spirv.EntryPoint "GLCompute" @main
          spirv.ExecutionMode @main "LocalSize", 2, 3, 4
        }}"#
    );
    let entry = &reflect(&text, &[])["entry_points"][0];
    let binding = json!({
        "set": 1, "binding": 2, "argument": 0, "kind": "storage_buffer", "access": "read_write",
        "may_alias": true, "min_bytes": 0, "gives_size": false,
    });
    assert_eq!(
        [&entry["bindings"], &entry["workgroup_size"]],
        [&json!([binding]), &json!([2, 3, 4])]
    );
}
