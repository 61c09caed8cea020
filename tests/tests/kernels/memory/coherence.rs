//! A buffer is `Coherent` if a barrier must make its writes visible.

use gyre_tests::run;
use rspirv::spirv::Decoration;

use super::{bindings_with, iota, plain};

const APART: &str = "(%a: memref<8xi32> {llvm.noalias}, %b: memref<8xi32>)";
const OVERLAPPING: &str = "(%a: memref<8xi32>, %b: memref<8xi32>)";

fn kernel(head: &str, steps: &str) -> Vec<u32> {
    let body = format!(
        "%mirror = arith.xori %i, %c3 : index
         %own = arith.index_cast %i : index to i32
         {steps}"
    );
    plain(head, &body)
}

const WRITE: &str = "memref.store %own, %a[%i] : memref<8xi32>";
const READ: &str = "%x = memref.load %a[%mirror] : memref<8xi32>";
const KEEP: &str = "memref.store %x, %b[%i] : memref<8xi32>";

#[test]
fn a_write_before_a_barrier_is_visible_after_it() {
    let words = kernel(APART, &format!("{WRITE} gpu.barrier {READ} {KEEP}"));
    assert_eq!(bindings_with(&words, Decoration::Coherent), [0]);
    let mut out = [0; 8];
    run(&words, [1; 3], &mut [&mut [0; 8], &mut out]);
    assert_eq!(out, iota().map(|i| i ^ 3));
}

#[test]
fn only_memory_that_crosses_a_barrier_is_coherent() {
    let coherent = |head, steps: String| bindings_with(&kernel(head, &steps), Decoration::Coherent);
    assert_eq!(coherent(OVERLAPPING, format!("{READ} gpu.barrier {KEEP}")), [0; 0]);
    assert_eq!(coherent(APART, format!("{WRITE} {READ} {KEEP}")), [0; 0]);
    let through_b = format!("memref.store %own, %b[%i] : memref<8xi32> gpu.barrier {READ} {KEEP}");
    assert_eq!(coherent(OVERLAPPING, through_b), [0, 1]);
    let in_two_steps = format!(
        "{WRITE} spirv.MemoryBarrier <Device>, <AcquireRelease|UniformMemory>
         spirv.ControlBarrier <Workgroup>, <Workgroup>, <None> {READ} {KEEP}"
    );
    assert_eq!(coherent(APART, in_two_steps), [0]);
    let next_trip = format!(
        "scf.for %round = %c0 to %c2 step %c1 {{
           gpu.barrier {READ} gpu.barrier
           memref.store %x, %a[%i] : memref<8xi32>
         }}"
    );
    assert_eq!(coherent(APART, next_trip), [0]);
}
