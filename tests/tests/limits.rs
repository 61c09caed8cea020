//! Input that is far larger than any real kernel is compiled, or refused with its cause.

use gyre_tests::{compile, try_compile};

const HUGE: u64 = 1 << 40;

/// A kernel in which `%x0` is a number, `%i` an index and `%p` a condition.
fn kernel(body: &str) -> String {
    format!(
        "gpu.module @k {{
          gpu.func @main(%m: memref<8xi32>) kernel
              attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
            %i = gpu.thread_id x
            %p = arith.index_cast %i : index to i1
            %x0 = memref.load %m[%i] : memref<8xi32>
            {body}
            gpu.return
          }}
        }}"
    )
}

fn store(value: &str) -> String {
    format!("\nmemref.store {value}, %m[%i] : memref<8xi32>")
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(separator)
}

#[track_caller]
fn assert_refused(body: &str, cause: &str) {
    let error = try_compile(&kernel(body)).expect_err(cause);
    let first = error.lines().next().unwrap();
    assert!(first.starts_with("test.mlir:") && first.contains(cause), "{first}");
    assert!(error.len() < 4_000, "the message has {} bytes", error.len());
}

#[test]
fn huge_vectors_and_tensors() {
    let vector = format!("vector<{HUGE}xi32>");
    for op in ["arith.constant dense<1> :", "vector.broadcast %x0 : i32 to", "ub.poison :"] {
        let sum = format!("%y = vector.reduction <add>, %v : {vector} into i32");
        assert_refused(&format!("%v = {op} {vector}\n{sum}{}", store("%y")), "4096 lanes");
    }
    assert_refused(&format!("%t = tensor.splat %x0 : tensor<{HUGE}xi32>"), "1 to 65532 elements");
    let splats = joined(70, "\n", |n| format!("%t{n} = tensor.splat %x0 : tensor<65000xi32>"));
    assert_refused(&splats, "over 4194304 elements");
}

#[test]
fn megabyte_literals() {
    let digits = "9".repeat(1 << 20);
    assert_refused(&format!("%y = arith.constant {digits} : i32"), "10000 characters");
    assert_refused(&format!("%y = arith.constant 0.{digits} : f32"), "10000 characters");
    assert_refused(&format!("gpu.printf \"{digits}\""), "SPIR-V allows 65535");
}

#[test]
fn deep_nesting() {
    assert_refused(&"scf.if %p {".repeat(100_000), "nesting is limited");
    let counters = joined(2_000, ", ", |n| format!("%k{n}"));
    let bounds = joined(2_000, ", ", |_| "%i".into());
    assert_refused(&format!("scf.forall ({counters}) in ({bounds}) {{}}"), "nest over 1024");
    let ty = format!("memref<{}i32>", "1x".repeat(2_000));
    let copy = format!("%a = memref.alloca() : {ty}\nmemref.copy %a, %a : {ty} to {ty}");
    assert_refused(&copy, "nest over 1024");
}

#[test]
fn a_choice_between_many_buffers() {
    let link = |n| {
        let choice = format!("%s{} = arith.select %p, %s{n}, %a{n} : memref<8xi32>", n + 1);
        format!("%a{n} = memref.alloca() : memref<8xi32>\n{choice}")
    };
    let (first, chain) = ("%s0 = memref.alloca() : memref<8xi32>", joined(300, "\n", link));
    let last = "memref.store %x0, %s300[%i] : memref<8xi32>";
    assert_refused(&format!("{first}\n{chain}\n{last}"), "more than 256 buffers");
}

#[test]
fn a_workgroup_whose_size_overflows() {
    let error = try_compile(&kernel("").replace("8, 1, 1", "32, 65536, 65536")).unwrap_err();
    assert!(error.contains("2^31 threads or more"), "{error}");
}

/// A test's thread has a small stack, on which nothing may recurse along a chain or a list.
#[test]
fn long_chains_and_lists() {
    const LENGTH: usize = 20_000;
    let chain = joined(LENGTH, "\n", |n| format!("%x{} = arith.subi %x0, %x{n} : i32", n + 1));
    let values = joined(LENGTH, ", ", |n| format!("%x{n}"));
    let types = joined(LENGTH, ", ", |_| "i32".into());
    let arguments = joined(LENGTH, ", ", |n| format!("%a{n}: i32"));
    let branch = format!("cf.br ^next({values} : {types})\n^next({arguments}):");
    let last = store(&format!("%a{}", LENGTH - 2));
    let (words, mut data) = (compile(&kernel(&format!("{chain}\n{branch}{last}"))), [7; 8]);
    gyre_tests::run(&words, [1; 3], &mut [&mut data]);
    assert_eq!(data, [7; 8]);
}

/// A switch whose case `n` computes a value for block `n`, which falls through to the next block.
fn falling_switch(count: usize) -> String {
    let cases = joined(count, ", ", |n| format!("{n}: ^case{n}"));
    let blocks = joined(count, "\n", |n| {
        format!(
            "^case{n}:
               %a{n} = arith.muli %x0, %x0 : i32
               cf.br ^b{n}(%a{n} : i32)
             ^b{n}(%y{n}: i32):
               %z{n} = arith.addi %y{n}, %x0 : i32
               cf.br ^b{}(%z{n} : i32)",
            n + 1
        )
    });
    let switch = format!("cf.switch %x0 : i32, [default: ^b{count}(%x0 : i32), {cases}]");
    format!("{switch}\n{blocks}\n^b{count}(%r: i32):{}", store("%r"))
}

#[test]
fn cases_that_fall_through_take_linear_room() {
    let [small, large] = [100, 400].map(|count| compile(&kernel(&falling_switch(count))).len());
    assert!(large < 5 * small, "{small} and {large} words");
}

#[test]
fn a_switch_that_would_yield_millions_of_values() {
    const COUNT: usize = 2_100;
    let cases = joined(COUNT, ", ", |n| format!("{n}: ^case{n}"));
    let blocks = joined(COUNT, "\n", |n| format!("^case{n}: cf.br ^middle"));
    let values = joined(COUNT, "\n", |n| format!("%v{n} = arith.muli %x0, %x0 : i32"));
    let types = joined(COUNT, ", ", |_| "i32".into());
    let [computed, same] = [joined(COUNT, ", ", |n| format!("%v{n}")), types.replace("i32", "%x0")];
    let body = format!(
        "cf.switch %x0 : i32, [default: ^wide, {cases}]\n{blocks}
         ^wide: {values} cf.br ^end({computed} : {types})
         ^middle: cf.br ^end({same} : {types})
         ^end({}):",
        joined(COUNT, ", ", |n| format!("%r{n}: i32"))
    );
    assert_refused(&body, "yields over 4194304 values");
}

#[test]
fn a_table_is_written_once_however_often_it_is_inlined() {
    let words = |calls: usize| {
        let elements = joined(2_000, ", ", |n| n.to_string());
        let callee = format!(
            "func.func @f(%a: i32) -> i32 {{
               %table = arith.constant dense<[{elements}]> : tensor<2000xi32>
               %i = arith.index_cast %a : i32 to index
               %b = tensor.extract %table[%i] : tensor<2000xi32>
               return %b : i32
             }}
             gpu.func"
        );
        let body =
            joined(calls, "\n", |n| format!("%x{} = func.call @f(%x{n}) : (i32) -> i32", n + 1));
        compile(&kernel(&(body + &store(&format!("%x{calls}")))).replace("gpu.func", &callee)).len()
    };
    assert!(words(100) < words(1) + 100 * 40);
}
