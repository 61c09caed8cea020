//! `gyre translate`.

use pretty_assertions::assert_eq;

use crate::command::gyre;

const MODULE: &str = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
}
"#;

#[test]
fn a_module_survives_the_round_trip() {
    let binary = gyre(&["translate", "-serialize-spirv", "--no-implicit-module"], MODULE).stdout;
    assert_eq!(gyre(&["translate", "--serialize-spirv", "-"], MODULE).stdout, binary);
    let text = gyre(&["translate", "--deserialize-spirv", "--no-implicit-module"], binary).text();
    assert_eq!(text.trim_end(), MODULE.trim_end());
}

#[test]
fn there_is_exactly_one_direction() {
    assert!(gyre(&["translate"], "").refusal().contains("--serialize-spirv"));
    let both = gyre(&["translate", "--serialize-spirv", "--deserialize-spirv"], "").refusal();
    assert!(both.contains("cannot be used with"), "{both}");
}

#[test]
fn a_refused_module_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.spv");
    let arguments = ["translate", "--serialize-spirv", "-o", output.to_str().unwrap()];
    let error = gyre(&arguments, "\nspirv.module Logical GLSL450 {}").refusal();
    assert!(
        error.starts_with("<stdin>:2:1: error: 'spirv.module' needs a 'vce_triple'"),
        "{error}"
    );
    assert!(!output.exists());
}

#[test]
fn the_input_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("in.mlir");
    std::fs::write(&file, MODULE).unwrap();
    let path = file.to_str().unwrap();
    let error = gyre(&["translate", "--serialize-spirv", path, "-o", path], "").refusal();
    let message = format!("error: the output {path} would replace an input");
    assert_eq!(error.lines().next(), Some(&*message));
    assert_eq!(std::fs::read_to_string(file).unwrap(), MODULE);
}

#[test]
fn a_test_file_takes_the_round_trip_part_by_part() {
    let refused = "// expected-error @+1 {{needs a version}}\nspirv.module Logical GLSL450 {}\n";
    let file = [MODULE, refused, MODULE].join("// -----\n");
    let flags = ["translate", "-no-implicit-module", "-split-input-file", "-test-spirv-roundtrip"];
    assert!(gyre(&flags, &file).refusal().starts_with("<stdin>:9:1: error"));
    let text = gyre(&[&flags[..], &["-verify-diagnostics"]].concat(), &file).text();
    assert_eq!(text, [MODULE, "", MODULE].join("// -----\n"));
}
