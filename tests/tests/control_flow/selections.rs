//! Switches and regions of several blocks.

use gyre_tests::{compile, run, try_compile};
use pretty_assertions::assert_eq;

use crate::kernel;

/// Replaces each number `%x` by the `%r` that `body` makes of it.
fn map(body: &str, mut data: Vec<i32>) -> Vec<i32> {
    let ty = format!("memref<{}xi32>", data.len());
    let body =
        format!("%x = memref.load %data[%id] : {ty}  {body}  memref.store %r, %data[%id] : {ty}");
    let groups = [data.len() as u32, 1, 1];
    run(&compile(&kernel(&format!("%data: {ty}"), &body)), groups, &mut [&mut data]);
    data
}

fn switch(cases: &[i64]) -> String {
    let case = |case| format!("case {case} {{ %y = arith.muli %x, %x : i32  scf.yield %y : i32 }}");
    format!(
        "%selector = arith.index_cast %x : i32 to index
         %r = scf.index_switch %selector -> i32 {} default {{ scf.yield %x : i32 }}",
        String::from_iter(cases.iter().map(case))
    )
}

#[test]
fn a_switch_takes_negative_cases_and_its_default() {
    assert_eq!(map(&switch(&[-3, 5]), vec![-3, 5, 3, -5]), [9, 25, 3, -5]);
    assert_eq!(map(&switch(&[]), vec![7]), [7]);
}

#[test]
fn a_case_that_index_cannot_hold_is_refused() {
    let body = format!("%x = memref.load %data[%id] : memref<1xi32>  {}", switch(&[1 << 32]));
    let error = try_compile(&kernel("%data: memref<1xi32>", &body)).unwrap_err();
    assert!(error.contains("has the case 4294967296, but index has 32 bits"), "{error}");
}

#[test]
fn a_region_of_several_blocks_yields_from_inside_a_loop() {
    // The least power of two that is at least x, or -1 for a negative x.
    let body = "
        %r = scf.execute_region -> i32 {
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          %negative = arith.cmpi slt, %x, %zero : i32
          cf.cond_br %negative, ^refuse, ^test(%one : i32)
        ^double:
          %next = arith.addi %power, %power : i32
          cf.br ^test(%next : i32)
        ^test(%power: i32):
          %enough = arith.cmpi sge, %power, %x : i32
          cf.cond_br %enough, ^found, ^double
        ^found:
          scf.yield %power : i32
        ^refuse:
          %none = arith.constant -1 : i32
          scf.yield %none : i32
        }";
    assert_eq!(map(body, vec![-4, 0, 1, 5, 64, 1000]), [-1, 1, 1, 8, 64, 1024]);
}
