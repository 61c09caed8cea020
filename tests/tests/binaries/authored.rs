//! `gyre compile` on modules of the SPIR-V dialect that verify, but would be no valid shader.

use gyre_tests::{compile, run, try_compile};

use crate::kernel;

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
