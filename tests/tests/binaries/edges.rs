//! Control flow that has no direct form in a binary.

use pretty_assertions::assert_eq;

use crate::{binary, buffer, element, kernel};

/// The `%result` that some lines give for each `%i` from 0 to 5.
fn results(body: &str) -> [i32; 6] {
    let global = format!("spirv.GlobalVariable @out bind(0, 0) : {}", buffer("i32", 4));
    let out = element("out", "i32", 4);
    let body = format!("{body}\n{out}spirv.Store \"StorageBuffer\" %out, %result : i32");
    let mut results = [-1; 6];
    gyre_tests::run(&binary(&kernel(&global, &body), ""), [6, 1, 1], &mut [&mut results]);
    results
}

#[test]
fn two_edges_to_a_merge_block() {
    let body = "
        %small = spirv.SLessThan %i, %2 : i32
        %result = spirv.mlir.selection -> i32 {
          spirv.BranchConditional %small, ^merge(%7 : i32), ^merge(%i : i32)
        ^merge(%x: i32):
          spirv.mlir.merge %x : i32
        }";
    assert_eq!(results(body), [7, 7, 2, 3, 4, 5]);
}

#[test]
fn cases_share_targets_with_other_arguments() {
    let body = "
        %result = spirv.mlir.selection -> i32 {
          spirv.Switch %i : i32, [
            default: ^merge(%9 : i32), 0: ^square(%2 : i32), 1: ^square(%3 : i32),
            2: ^square(%2 : i32), 3: ^merge(%8 : i32), 4: ^merge(%9 : i32)
          ]
        ^square(%x: i32):
          %square = spirv.IMul %x, %x : i32
          spirv.Branch ^merge(%square : i32)
        ^merge(%y: i32):
          spirv.mlir.merge %y : i32
        }";
    assert_eq!(results(body), [4, 9, 4, 8, 9, 9]);
}

#[test]
fn two_back_edges_from_a_continue_block() {
    let body = "
        %result = spirv.mlir.loop -> i32 {
          spirv.Branch ^header(%0, %0 : i32, i32)
        ^header(%trip: i32, %sum: i32):
          %more = spirv.SLessThan %trip, %i : i32
          spirv.BranchConditional %more, ^continue, ^merge
        ^continue:
          %next = spirv.IAdd %trip, %1 : i32
          %larger = spirv.IAdd %sum, %9 : i32
          %early = spirv.SLessThan %trip, %2 : i32
          spirv.BranchConditional %early,
            ^header(%next, %larger : i32, i32), ^header(%next, %sum : i32, i32)
        ^merge:
          spirv.mlir.merge %sum : i32
        }";
    assert_eq!(results(body), [0, 9, 18, 18, 18, 18]);
}

#[test]
fn a_variable_in_a_loop_starts_afresh_on_each_trip() {
    let body = r#"
        %result = spirv.mlir.loop -> i32 {
          spirv.Branch ^header(%0, %0 : i32, i32)
        ^header(%trip: i32, %sum: i32):
          %fresh = spirv.Variable init(%2) : !spirv.ptr<i32, Function>
          %two = spirv.Load "Function" %fresh : i32
          %more = spirv.SLessThan %trip, %i : i32
          spirv.mlir.selection {
            spirv.BranchConditional %more, ^spoil, ^merge
          ^spoil:
            spirv.Store "Function" %fresh, %9 : i32
            spirv.Branch ^merge
          ^merge:
            spirv.mlir.merge
          }
          spirv.BranchConditional %more, ^continue, ^merge(%sum : i32)
        ^continue:
          %next = spirv.IAdd %trip, %1 : i32
          %larger = spirv.IAdd %sum, %two : i32
          spirv.Branch ^header(%next, %larger : i32, i32)
        ^merge(%total: i32):
          spirv.mlir.merge %total : i32
        }"#;
    assert_eq!(results(body), [0, 2, 4, 6, 8, 10]);
}
