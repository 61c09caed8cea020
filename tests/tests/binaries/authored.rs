//! `gyre compile` on modules of the SPIR-V dialect that verify, but would be no valid shader.

use gyre_compiler::{CompileOptions, Compiler, Source, Target};
use gyre_tests::{compile, run, try_compile, validate};

use crate::{binary, buffer, element, kernel};

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = try_compile(text).expect_err(cause);
    assert!(error.lines().next().unwrap().contains(cause), "{error}");
}

#[test]
fn entry_points() {
    let without = |op: &str| {
        let text = kernel("", "");
        Vec::from_iter(text.lines().filter(|line| !line.contains(op))).join("\n")
    };
    assert_refused(&without("spirv.EntryPoint"), "has no entry point");
    assert_refused(&without("LocalSize"), "needs a workgroup size");
    assert_refused(&kernel("", "").replace("@main()", "@main(%x: i32)"), "no arguments");
    let other = r#"spirv.func @f() "None" { spirv.Return }
        spirv.ExecutionMode @f "LocalSize", 1, 1, 1"#;
    assert_refused(&kernel(other, ""), "names no entry point");
    assert_refused(&kernel("", "spirv.FunctionCall @main() : () -> ()"), "is recursive");
}

#[test]
fn control_flow() {
    let test = "%c = spirv.IEqual %i, %0 : i32";
    let fork = "spirv.BranchConditional %c, ^a, ^b\n^a: spirv.Branch ^b\n^b:";
    assert_refused(&kernel("", &format!("{test}\n{fork}")), "header of a spirv.mlir.selection");
    let cycle = "spirv.Branch ^a\n^a: spirv.BranchConditional %c, ^a, ^b\n^b:";
    assert_refused(&kernel("", &format!("{test}\n{cycle}")), "leads back");
}

#[test]
fn buffers() {
    for (binding, pointee, cause) in [
        ("", "!spirv.struct<(i32 [0])>", "needs a set and a binding"),
        ("bind(0, 0)", "i32", "must be a struct"),
        ("bind(0, 0)", "!spirv.struct<(i1 [0])>", "a boolean"),
        ("bind(0, 0)", "!spirv.struct<(i32 [0], i64 [4])>", "misaligned"),
        ("bind(0, 0)", "!spirv.struct<(!spirv.rtarray<i32, stride=4> [0], i32 [64])>", "overlaps"),
        ("bind(0, 0)", "!spirv.struct<(!spirv.array<2 x i64, stride=4> [0])>", "a stride"),
    ] {
        let global =
            format!("spirv.GlobalVariable @g {binding} : !spirv.ptr<{pointee}, StorageBuffer>");
        assert_refused(&kernel(&global, ""), cause);
    }
}

#[test]
fn a_buffer_without_a_layout_gets_one() {
    let ty = "!spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<i32>)>, StorageBuffer>";
    let body = format!(
        r#"%g = spirv.mlir.addressof @g : {ty}
           %p = spirv.AccessChain %g[%1, %i] : {ty}, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
           spirv.Store "StorageBuffer" %p, %7 : i32"#
    );
    let (global, mut data) = (format!("spirv.GlobalVariable @g bind(0, 0) : {ty}"), [0; 4]);
    run(&compile(&kernel(&global, &body)), [2, 1, 1], &mut [&mut data]);
    assert_eq!(data, [0, 7, 7, 0]);
}

#[test]
fn barriers() {
    for (operands, cause) in [
        ("<Device>, <AcquireRelease>", "an order with a kind of memory"),
        ("<Device>, <SequentiallyConsistent|UniformMemory>", "SequentiallyConsistent"),
        ("<CrossDevice>, <Acquire|UniformMemory>", "CrossDevice"),
    ] {
        assert_refused(&kernel("", &format!("spirv.MemoryBarrier {operands}")), cause);
    }
}

#[test]
fn the_op_of_a_specialization_constant_stays_whole() {
    let globals = format!(
        "spirv.SpecConstant @s spec_id(0) = 20 : i32
         spirv.GlobalVariable @out bind(0, 0) : {}",
        buffer("i32", 4)
    );
    for (op, expected) in [
        (r#"IAdd"(%s, %4)"#, 24),
        (r#"IAdd"(%s, %0)"#, 20),
        (r#"IAdd"(%1, %2)"#, 3),
        (r#"UDiv"(%s, %4)"#, 5),
    ] {
        let body = element("out", "i32", 4)
            + &format!(
                r#"%s = spirv.mlir.referenceof @s : i32
                   %same = spirv.IAdd %s, %4 : i32
                   spirv.Store "StorageBuffer" %out, %same : i32
                   %x = spirv.SpecConstantOperation wraps "spirv.{op} : (i32, i32) -> i32
                   spirv.Store "StorageBuffer" %out, %x : i32"#
            );
        let text = kernel(&globals, &body).replace("v1.6", "v1.3");
        for words in [compile(&text), binary(&text, "canonicalize, cse")] {
            let mut out = vec![0_u32];
            run(&words, [1, 1, 1], &mut [&mut out]);
            assert_eq!(out, [expected], "{op}");
        }
    }
}

#[test]
fn a_rounded_value_is_only_ever_stored() {
    let global = format!("spirv.GlobalVariable @half bind(0, 0) : {}", buffer("f16", 2));
    let body = element("half", "f16", 2)
        + r#"%f = spirv.ConvertUToF %i : i32 to f32
             %x = spirv.FConvert %f {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : f32 to f16
             spirv.Store "StorageBuffer" %half, %x : f16
             %again = spirv.Load "StorageBuffer" %half : f16
             %twice = spirv.FAdd %again, %again : f16
             spirv.Store "StorageBuffer" %half, %twice : f16"#;
    let text = kernel(&global, &body).replace("v1.6", "v1.3");
    validate(&compile(&text.replace("Int64", "Float16, StorageBuffer16BitAccess")));
}

#[test]
fn an_opencl_subgroup_may_have_more_than_128_lanes() {
    let text = "gpu.module @k { gpu.func @main(%out: memref<1xindex>) kernel
          attributes {known_block_size = array<i32: 256, 1, 1>} {
        %lane = gpu.lane_id
        %width = arith.constant 128 : index
        %upper = arith.divui %lane, %width : index
        memref.store %upper, %out[%upper] : memref<1xindex>
        gpu.return
      } }";
    let reads_lane = |target| {
        let options = CompileOptions { target, keep_mlir: true, ..Default::default() };
        let binary = Compiler::with_options(options).compile_one(&Source::new("k.mlir", text));
        binary.unwrap().mlir.unwrap().contains("spirv.Load")
    };
    assert_eq!([reads_lane(None), reads_lane(Some(Target::OpenCl))], [false, true]);
}
