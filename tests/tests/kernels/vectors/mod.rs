//! Vectors of any length and rank.

mod arithmetic;
mod lanes;
mod masks;
mod memory;

use gyre_tests::{compile, run};

/// A kernel with the matrix `%m`, the numbers `%c0` to `%c9`, and `%two` and `%five`, which the
/// compiler can't know. The target has no narrow types.
fn kernel(body: &str, out_type: &str) -> String {
    let constants =
        String::from_iter((0..10).map(|n| format!("%c{n} = arith.constant {n} : index\n")));
    format!(
        "gpu.module @vectors [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, \
         #spirv.resource_limits<>>] {{
           gpu.func @main(%m: memref<8x10xi32>, %out: {out_type}) kernel
               attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             {constants}
             %pad = arith.constant -1 : i32
             %two_i32 = memref.load %m[%c0, %c2] : memref<8x10xi32>
             %two = arith.index_cast %two_i32 : i32 to index
             %five = arith.addi %two, %c3 : index
             {body}
             gpu.return
           }}
           func.func @swap(%x: vector<2x5xi32>, %y: vector<7xi32>)
               -> (vector<7xi32>, vector<2x5xi32>) {{
             return %y, %x : vector<7xi32>, vector<2x5xi32>
           }}
         }}"
    )
}

/// The element of `%m` in a row and a column.
fn m(row: i32, column: i32) -> i32 {
    row * 10 + column
}

/// An op that loads the box of `%m` from a corner on.
fn tile(name: &str, [row, column]: [i32; 2], shape: &str) -> String {
    format!(
        "%{name} = vector.load %m[%c{row}, %c{column}] : memref<8x10xi32>, vector<{shape}xi32>\n"
    )
}

/// Checks each lane of the `%r` that some ops give, against a function of its row and column.
#[track_caller]
fn check(ops: &[&str], shape: &[i32], expected: impl Fn(i32, i32) -> i32) {
    let (count, row) = (shape.iter().product::<i32>(), shape[shape.len() - 1]);
    let sizes = String::from_iter(shape.iter().map(|size| format!("{size}x")));
    let body = format!(
        "{}
         %flat = vector.shape_cast %r : vector<{sizes}i32> to vector<{count}xi32>
         vector.store %flat, %out[%c0] : memref<{count}xi32>, vector<{count}xi32>",
        ops.join("\n")
    );
    let words = compile(&kernel(&body, &format!("memref<{count}xi32>")));
    let mut out = vec![0; count as usize];
    run(&words, [1; 3], &mut [&mut Vec::from_iter(0..80), &mut out]);
    assert_eq!(out, Vec::from_iter((0..count).map(|lane| expected(lane / row, lane % row))));
}
