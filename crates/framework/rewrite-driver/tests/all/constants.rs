//! Uniquing and hoisting.

use gyre_rewrite_driver::{GreedyConfig, PatternSet};
use insta::assert_snapshot;

use crate::toy::*;

const SCATTERED: &str = "read : i32  %a = number 1 : i32
    scope { %b = number 1 : i32  %c = number 1 : i8  show %a, %b, %c : i32, i32, i8  end }
    jump ^next
  ^next:
    %d = number 1 : i8  %e = nothing : f32  %f = nothing : f32
    show %d, %e, %f : i8, f32, f32  end";

#[test]
fn equal_constants_become_one_at_the_start() {
    assert_snapshot!(folded(SCATTERED), @r"
    %0 = nothing : f32
    %1 = number 1 : i8
    %2 = number 1 : i32
    %3 = read : i32
    scope {
      show %2, %2, %1 : i32, i32, i8
      end
    }
    jump ^bb1
    ^bb1:
    show %1, %0, %0 : i8, f32, f32
    end
    ");
    assert_eq!(folded(&folded(SCATTERED)), folded(SCATTERED));
}

#[test]
fn hoisting_can_be_turned_off() {
    let config = GreedyConfig { hoist_constants: false, ..GreedyConfig::default() };
    assert_eq!(rewritten(SCATTERED, &PatternSet::new(), config), show(&function(SCATTERED)));
}

#[test]
fn a_constant_stays_in_an_op_that_may_be_isolated_and_keeps_its_attributes() {
    let body = "%a = number 1 : i32  %b = number {tag} 1 : i32  show %a, %b : i32, i32
        func { %c = number 1 : i32  show %c : i32  end }
        \"any.region\"() ({ %d = toy.number 1 : i32  toy.show %d : i32 }) : () -> ()
        end";
    assert_eq!(folded(body), show(&function(body)));
}
