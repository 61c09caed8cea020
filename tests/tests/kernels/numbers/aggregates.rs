//! Tensors, tables, calls with several results, and numbers in unusual places.

use gyre_tests::{compile, run};

/// A kernel in which `%i` is the number of the workgroup.
pub fn kernel(arguments: &str, body: &str, helpers: &str) -> Vec<u32> {
    compile(&format!(
        "gpu.module @numbers {{
          {helpers}
          gpu.func @main({arguments}) kernel
              attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
            %i = gpu.block_id x
            {body}
            gpu.return
          }}
        }}"
    ))
}

#[test]
fn tensors_are_tables() {
    let body = "%table = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : tensor<2x3xi8>
        %three = arith.constant 3 : index
        %row = arith.divui %i, %three : index
        %column = arith.remui %i, %three : index
        %byte = tensor.extract %table[%row, %column] : tensor<2x3xi8>
        %first = arith.extsi %byte : i8 to i32
        %second = arith.muli %first, %first : i32
        %both = tensor.from_elements %first, %second : tensor<2xi32>
        %chosen = tensor.extract %both[%row] : tensor<2xi32>
        memref.store %chosen, %out[%i] : memref<6xi32>";
    let mut out = [0_i32; 6];
    run(&kernel("%out: memref<6xi32>", body, ""), [6, 1, 1], &mut [&mut out]);
    assert_eq!(out, [1, -2, 3, 16, 25, 36]);
}

#[test]
fn a_call_has_several_results() {
    let helper = "func.func @split(%x: index) -> (i1, index) {
        %two = arith.constant 2 : index
        %odd = arith.index_cast %x : index to i1
        %half = arith.divui %x, %two : index
        return %odd, %half : i1, index
    }";
    let body = "%odd, %half = func.call @split(%i) : (index) -> (i1, index)
        %chosen = arith.select %odd, %i, %half : index
        memref.store %chosen, %out[%i] : memref<6xindex>";
    let mut out = [0_i32; 6];
    run(&kernel("%out: memref<6xindex>", body, helper), [6, 1, 1], &mut [&mut out]);
    assert_eq!(out, [0, 1, 1, 3, 2, 5]);
}

#[test]
fn a_table_may_be_a_resource() {
    let words = compile(
        r#"gpu.module @numbers {
          gpu.func @main(%out: memref<2xi32>) kernel
              attributes {known_block_size = array<i32: 2, 1, 1>} {
            %i = gpu.thread_id x
            %table = arith.constant dense_resource<primes> : tensor<2xi32>
            %prime = tensor.extract %table[%i] : tensor<2xi32>
            memref.store %prime, %out[%i] : memref<2xi32>
            gpu.return
          }
        }
        {-# dialect_resources: {builtin: {primes: "0x040000000700000001010000"}} #-}"#,
    );
    let mut out = [0_i32; 2];
    run(&words, [1, 1, 1], &mut [&mut out]);
    assert_eq!(out, [7, 257]);
}

#[test]
fn a_sum_that_starts_from_zero_is_not_minus_zero() {
    let body = "%first = arith.constant 0 : index
        %step = arith.constant 1 : index
        %end = arith.constant 4 : index
        %zero = arith.constant 0.0 : f32
        %sum = scf.for %k = %first to %end step %step iter_args(%old = %zero) -> f32 {
          %term = memref.load %data[%k] : memref<4xf32>
          %new = arith.addf %old, %term : f32
          scf.yield %new : f32
        }
        memref.store %sum, %data[%i] : memref<4xf32>";
    let mut data = [-0.0_f32; 4];
    run(&kernel("%data: memref<4xf32>", body, ""), [1; 3], &mut [&mut data]);
    assert_eq!(data[0].to_bits(), 0);
}

#[test]
fn a_boolean_argument_is_a_byte() {
    let body = "%one = arith.constant 1 : i32
        %two = arith.constant 2 : i32
        %chosen = arith.select %flag, %one, %two : i32
        memref.store %chosen, %out[%i] {alignment = 4} : memref<1xi32>";
    let words = kernel("%flag: i1, %out: memref<1xi32>", body, "");
    for (flag, expected) in [(1_u32, 1), (0, 2)] {
        let mut out = [0];
        run(&words, [1; 3], &mut [&mut [flag], &mut out]);
        assert_eq!(out, [expected]);
    }
}

#[test]
fn a_table_may_hold_infinities() {
    let table = "memref.global constant @mask : memref<2xf32> = dense<[1.5, 0xFF800000]>";
    let body = "%mask = memref.get_global @mask : memref<2xf32>
        %x = memref.load %mask[%i] : memref<2xf32>
        memref.store %x, %out[%i] : memref<2xf32>";
    let mut out = [0.0; 2];
    run(&kernel("%out: memref<2xf32>", body, table), [2, 1, 1], &mut [&mut out]);
    assert_eq!(out, [1.5, f32::NEG_INFINITY]);
}

#[test]
fn code_that_never_runs_may_be_undefined() {
    let body = "%x = memref.load %data[%i] : memref<1xi32>
        %zero = arith.constant 0 : i32
        %never = arith.cmpi slt, %x, %zero : i32
        scf.if %never {
          %far = arith.constant 40 : i32
          %outside = arith.constant 9 : index
          %quotient = arith.divui %x, %zero : i32
          %shifted = arith.shli %quotient, %far : i32
          memref.store %shifted, %data[%outside] : memref<1xi32>
        }";
    let mut data = [7];
    run(&kernel("%data: memref<1xi32>", body, ""), [1; 3], &mut [&mut data]);
    assert_eq!(data, [7]);
}

#[test]
fn the_rounding_error_of_a_sum_can_be_recovered() {
    let body = "%big = memref.load %data[%i] : memref<2xf32>
        %last = arith.constant 1 : index
        %small = memref.load %data[%last] : memref<2xf32>
        %sum = arith.addf %big, %small : f32
        %added = arith.subf %sum, %big : f32
        %lost = arith.subf %small, %added : f32
        memref.store %lost, %data[%i] : memref<2xf32>";
    let mut data = [1e8_f32, 1.0];
    run(&kernel("%data: memref<2xf32>", body, ""), [1; 3], &mut [&mut data]);
    assert_eq!(data[0], 1.0);
}
