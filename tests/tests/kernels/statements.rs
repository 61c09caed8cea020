//! Parallel loops, assertions, updates of tensors, and globals, inside a kernel.

use gyre_tests::{compile, run, try_compile};

use crate::memory::{file, iota};

const HEAD: &str = "(%out: memref<8xindex>)";

/// The `%r` of each invocation.
fn results(others: &str, body: &str) -> [i32; 8] {
    let (body, mut out) = (format!("{body}\nmemref.store %r, %out[%i] : memref<8xindex>"), [0; 8]);
    run(&compile(&file("", others, HEAD, &body)), [1; 3], &mut [&mut out]);
    out
}

#[test]
fn a_parallel_loop_reduces_over_all_its_dimensions() {
    let body = "%both:2 = scf.parallel (%j, %k) = (%c0, %c1) to (%i, %c4) step (%c1, %c2)
            init (%c1, %c0) -> (index, index) {
          scf.reduce(%k, %j : index, index) {
          ^bb0(%a: index, %b: index):
            %sum = arith.addi %a, %b : index
            scf.reduce.return %sum : index
          }, {
          ^bb0(%a: index, %b: index):
            %most = arith.maxui %a, %b : index
            scf.reduce.return %most : index
          }
        }
        %r = arith.addi %both#0, %both#1 : index";
    assert_eq!(results("", body), iota().map(|i| 1 + 4 * i + (i - 1).max(0)));
}

#[test]
fn forall_visits_each_point_unless_it_is_mapped() {
    let body = "scf.forall (%j, %k) = (0, 1) to (%i, 6) step (1, 2) {
          %old = memref.load %out[%i] : memref<8xindex>
          %new = arith.addi %old, %k : index
          memref.store %new, %out[%i] : memref<8xindex>
        }
        %r = memref.load %out[%i] : memref<8xindex>";
    assert_eq!(results("", body), iota().map(|i| 9 * i));
    let mapped = "scf.forall (%j) in (8) {} {mapping = [#gpu.thread<x>]}";
    assert!(try_compile(&file("", "", HEAD, mapped)).unwrap_err().contains("has a mapping"));
}

#[test]
fn an_assertion_is_left_out() {
    let body = "%holds = arith.cmpi uge, %i, %c0 : index
        cf.assert %holds, \"an id is not negative\"
        %r = arith.addi %i, %c1 : index";
    assert_eq!(results("", body), iota().map(|i| i + 1));
}

#[test]
fn an_insertion_leaves_the_old_tensor() {
    let body = "%empty = tensor.empty() : tensor<2x4xindex>
        %at = arith.remui %i, %c4 : index
        %old = tensor.insert %c3 into %empty[%c1, %at] : tensor<2x4xindex>
        %new = tensor.insert %i into %old[%c1, %at] : tensor<2x4xindex>
        %x = tensor.extract %old[%c1, %at] : tensor<2x4xindex>
        %y = tensor.extract %new[%c1, %at] : tensor<2x4xindex>
        %r = arith.muli %x, %y : index";
    assert_eq!(results("", body), iota().map(|i| 3 * i));
}

#[test]
fn globals_belong_to_an_invocation_or_to_a_workgroup() {
    let globals = "memref.global @own : memref<index, 5> = dense<10>
        memref.global @shared : memref<8xindex, 3>";
    let body = "%own = memref.get_global @own : memref<index, 5>
        %shared = memref.get_global @shared : memref<8xindex, 3>
        %old = memref.load %own[] : memref<index, 5>
        %sum = arith.addi %old, %i : index
        memref.store %sum, %own[] : memref<index, 5>
        %new = memref.load %own[] : memref<index, 5>
        memref.store %new, %shared[%i] : memref<8xindex, 3>
        gpu.barrier
        %j = arith.xori %i, %c1 : index
        %r = memref.load %shared[%j] : memref<8xindex, 3>";
    assert_eq!(results(globals, body), iota().map(|i| 10 + (i ^ 1)));
}
