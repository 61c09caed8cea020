//! The one-pass driver.

use gyre_ir_core::{Builder, Change, Ir, Op};
use gyre_rewrite_driver::{Pattern, Statistics, WalkDriver};
use insta::assert_snapshot;

use crate::toy::*;

#[test]
fn each_op_is_rewritten_once_and_nothing_else_happens() {
    let negate_again = Pattern::new(|b: &mut Builder, op: Neg| {
        let input = op.input(b);
        let once = Neg::build(b, input);
        Some(Neg::build(b, once))
    });
    let mut unit = function("%x = number 0 : i32  %y = add %x, %x : i32  %z = neg %y : i32  end");
    let statistics = WalkDriver { patterns: &set([negate_again]) }.run(&mut unit.ir, unit.root);
    assert_eq!(statistics, Statistics { iterations: 1, rewrites: 1 });
    assert_snapshot!(show(&unit), @r"
    %0 = number 0 : i32
    %1 = add %0, %0 : i32
    %2 = neg %1 : i32
    %3 = neg %2 : i32
    end
    ");
}

#[test]
fn a_pattern_that_gives_too_many_values_is_undone() {
    let two_values = Pattern::new(|b: &mut Builder, op: Neg| {
        let input = op.input(b);
        Some([Neg::build(b, input); 2])
    });
    let mut unit = function("%x = read : i32  %y = neg %x : i32  end");
    let before = show(&unit);
    WalkDriver { patterns: &set([two_values]) }.run(&mut unit.ir, unit.root);
    assert_eq!(show(&unit), before);
}

#[test]
fn inner_ops_come_first_and_erased_ones_never() {
    let touch = Pattern::for_view(|b: &mut Builder, op: Op| {
        let loc = op.loc(b);
        b.set_loc(op, loc);
        op.next(b).filter(|next| next.is::<Show>(b)).inspect(|&next| b.erase_op(next));
        Some(())
    });
    let mut unit = function("%x = read : i32  show %x : i32  scope { neg %x : i32  end }  end");
    let mut names = Vec::new();
    let mut listener = |ir: &Ir, change| {
        if let Change::Modified(op) = change {
            names.push(op.kind(ir).name());
        }
    };
    WalkDriver { patterns: &set([touch]) }.run_with(&mut unit.ir, unit.root, &mut listener);
    assert_eq!(names, ["toy.read", "toy.neg", "toy.end", "toy.scope", "toy.end", "toy.func"]);
}
