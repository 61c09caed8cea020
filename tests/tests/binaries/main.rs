//! Modules of the SPIR-V dialect, put through its passes, written as binaries and executed.

mod authored;
mod edges;
mod open_sizes;
mod passes;

use gyre_ir_core::{Context, Program, Source};
use gyre_passes::Catalog;
use gyre_spirv_binary::{WriteOptions, serialize_program};

/// The binary of a module after some passes, such as `"cse, canonicalize"`.
fn binary(text: &str, passes: &str) -> Vec<u32> {
    let (cx, source) = (Context::new(gyre_compiler::registry()), Source::new("test.mlir", text));
    let catalog = Catalog { passes: &gyre_compiler::passes(), registry: cx.registry() };
    let pipeline = catalog.parse(&format!("builtin.module(spirv.module({passes}))")).unwrap();
    let words = Program::read(&cx, &source, Default::default()).and_then(|mut program| {
        pipeline.run(&mut program, &())?;
        Ok(serialize_program(&program, WriteOptions::NAMES)?)
    });
    words.unwrap_or_else(|errors| panic!("{}", errors.render(&source)))
}

/// The type of a buffer of `element`s, which take `stride` bytes.
fn buffer(element: &str, stride: usize) -> String {
    let array = format!("!spirv.rtarray<{element}, stride={stride}>");
    format!("!spirv.ptr<!spirv.struct<({array} [0])>, StorageBuffer>")
}

/// A kernel with a workgroup per `%i`, and the constants `%0` to `%9`.
fn kernel(globals: &str, body: &str) -> String {
    let constants = (0..10).map(|n| format!("%{n} = spirv.Constant {n} : i32\n"));
    let constants = String::from_iter(constants);
    format!(
        r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Int64], []> {{
             {globals}
             spirv.GlobalVariable @id built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
             spirv.func @main() "None" {{
               {constants}
               %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
               %ids = spirv.Load "Input" %id : vector<3xi32>
               %i = spirv.CompositeExtract %ids[0 : i32] : vector<3xi32>
               {body}
               spirv.Return
             }}
             spirv.EntryPoint "GLCompute" @main
             spirv.ExecutionMode @main "LocalSize", 1, 1, 1
           }}"#
    )
}

/// The lines that make `%name` the pointer to element `%i` of the buffer `@name`.
fn element(name: &str, element: &str, stride: usize) -> String {
    let buffer = buffer(element, stride);
    format!(
        "%all_{name} = spirv.mlir.addressof @{name} : {buffer}
         %{name} = spirv.AccessChain %all_{name}[%0, %i]
           : {buffer}, i32, i32 -> !spirv.ptr<{element}, StorageBuffer>\n"
    )
}

#[test]
fn the_writers_own_cases_are_valid() {
    let folder =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/spirv/spirv-binary/tests/cases/write");
    let files = Vec::from_iter(std::fs::read_dir(folder).unwrap());
    assert!(!files.is_empty());
    for file in files {
        gyre_tests::validate(&binary(&std::fs::read_to_string(file.unwrap().path()).unwrap(), ""));
    }
}
