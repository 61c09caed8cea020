//! The reader. Its inputs are assembled, and its results validated, by SPIRV-Tools.

mod control_flow;
mod damage;
mod interpreter;
mod round_trip;

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use gyre_ir_core::{Context, Diagnostics, Program, Registry, Source};
use gyre_spirv_binary::{WriteOptions, deserialize, serialize_program};
use pretty_assertions::assert_eq;
use proptest::test_runner::{Config, RngSeed};

const PREAMBLE: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n";

fn context() -> std::sync::Arc<Context> {
    Context::new(Registry::new().with(gyre_spirv_dialect::register))
}

fn read(bytes: &[u8]) -> Result<Program, Diagnostics> {
    deserialize(&context(), bytes)
}

fn parse(text: &str) -> Program {
    let options =
        gyre_ir_core::parse::ParseOptions { implicit_module: false, ..Default::default() };
    let source = Source::new("test.mlir", text);
    Program::read(&context(), &source, options)
        .unwrap_or_else(|all| panic!("{}", all.render(&source)))
}

fn write(program: &Program) -> Vec<u8> {
    let words = serialize_program(program, WriteOptions::NAMES).unwrap();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Runs a tool from standard input to standard output.
#[track_caller]
fn tool(name: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut command = Command::new(name);
    command.args(["-"]).args(arguments);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.expect("cannot start SPIRV-Tools; `cargo xtask test` installs them");
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn assemble(text: &str) -> Vec<u8> {
    tool("spirv-as", &["--target-env", "spv1.3", "-o", "-"], text.as_bytes())
}

#[track_caller]
fn validate(bytes: &[u8]) {
    tool("spirv-val", &[], bytes);
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[test]
fn valid_modules_read_and_stay_valid() {
    insta::glob!("../..", "cases/read/*.spvasm", |path| {
        let binary = assemble(&std::fs::read_to_string(path).unwrap());
        validate(&binary);
        let text = read(&binary).unwrap().to_string();
        validate(&write(&parse(&text)));
        insta::assert_snapshot!(text);
    });
}

#[test]
fn both_byte_orders_read_alike() {
    let binary = assemble(include_str!("../../cases/read/globals.spvasm"));
    let swapped = Vec::from_iter(binary.chunks(4).flat_map(|word| word.iter().rev().copied()));
    assert_eq!(read(&swapped).unwrap().to_string(), read(&binary).unwrap().to_string());
}

#[test]
fn refusals_name_their_cause() {
    let types = "%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 0
                 %one = OpConstant %int 1";
    let function =
        |body| format!("%f = OpFunction %void None %fn %a = OpLabel {body} OpFunctionEnd");
    let doubling = (0..40).map(|i| format!("%s{} = OpTypeStruct %s{i} %s{i}\n", i + 1));
    let cases = [
        "%sampler = OpTypeSampler".into(),
        "%n = OpSpecConstant %int 4 %array = OpTypeArray %int %n".into(),
        "%short = OpTypeInt 24 0".into(),
        "%x = OpSpecConstantOp %int IAdd %x %one".into(),
        format!("%s0 = OpTypeStruct %int {}", String::from_iter(doubling)),
        function("%x = OpSatConvertSToU %int %one OpReturn"),
        function("%x = OpIAdd %int %one %y %y = OpIAdd %int %one %one OpReturn"),
        function("%x = OpFAdd %int %one %one OpReturn"),
        function("OpBranch %a"),
        function("OpBranch %b %b = OpLabel %x = OpPhi %int %one %b OpReturn"),
        function("%x = OpIAdd %int %one %one"),
    ];
    let refusal = |case: String| {
        let errors = read(&assemble(&format!("{PREAMBLE} {types} {case}"))).expect_err(&case);
        format!("{} (at byte {})\n", errors[0], errors[0].cause().offset.unwrap())
    };
    insta::assert_snapshot!("refusals", String::from_iter(cases.map(refusal)));
}

#[test]
fn a_large_module_is_read_in_units_that_call_each_other() {
    let mut text = String::from(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
           spirv.GlobalVariable @g : !spirv.ptr<i32, Private>\n",
    );
    for i in 0..40 {
        writeln!(text, "spirv.func @f{i}(%v0: i32) \"None\" {{").unwrap();
        for n in 0..200 {
            writeln!(text, "%v{} = spirv.IAdd %v{n}, %v0 : i32", n + 1).unwrap();
        }
        writeln!(text, "spirv.FunctionCall @f{}(%v200) : (i32) -> ()", (i + 21) % 40).unwrap();
        text += "spirv.Return }\n";
    }
    let program = parse(&(text + "spirv.EntryPoint \"GLCompute\" @f0 }"));
    let again = read(&write(&program)).unwrap();
    assert!(again.units().len() > 1);
    assert_eq!(again.to_string(), program.to_string());
}
