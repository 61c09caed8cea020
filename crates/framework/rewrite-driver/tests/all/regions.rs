//! Unreachable blocks, dead arguments and identical blocks.

use gyre_rewrite_driver::RegionSimplification::{self, Aggressive, Disabled, Normal};
use gyre_rewrite_driver::simplify_regions;
use insta::assert_snapshot;

use crate::toy::*;

fn simplified(body: &str, level: RegionSimplification) -> String {
    let mut unit = function(body);
    while simplify_regions(&mut unit.ir, unit.root, level) {
        show(&unit);
    }
    show(&unit)
}

#[track_caller]
fn assert_stays(body: &str, level: RegionSimplification) {
    assert_eq!(simplified(body, level), show(&function(body)));
}

#[test]
fn unreachable_blocks_go_even_in_a_cycle() {
    let body = "jump ^last
        ^a: %x = read : i32  scope { end ^inner: end }  jump ^b, ^last
        ^b: show %x : i32  jump ^a
        ^last: end";
    assert_snapshot!(simplified(body, Normal), @r"
    jump ^bb1
    ^bb1:
    end
    ");
    assert_stays(body, Disabled);
    assert_stays("fixed { end ^a: end ^b: end }  end", Aggressive);
}

#[test]
fn arguments_and_ops_that_only_feed_each_other_go() {
    let body = "%x = read : i32  %y = neg %x : i32  jump ^loop(%y, %x, %x : i32, i32, i32)
        ^loop(%dead: i32, %indirect: i32, %shown: i32):
          %next = neg %dead : i32
          show %shown : i32
          jump ^loop(%next, %x, %indirect : i32, i32, i32), ^exit(%next : i32), ^exit(%x : i32)
        ^exit(%unused: i32): end";
    assert_snapshot!(simplified(body, Normal), @r"
    %0 = read : i32
    jump ^bb1(%0, %0 : i32, i32)
    ^bb1(%1: i32, %2: i32):
    show %2 : i32
    jump ^bb1(%0, %1 : i32, i32), ^bb2, ^bb2
    ^bb2:
    end
    ");
}

#[test]
fn what_an_unregistered_branch_leads_to_keeps_its_arguments() {
    let body = "%x = read : i32  jump ^opaque, ^exit(%x : i32)
        ^opaque: \"any.branch\"(%x)[^exit] : (i32) -> ()
        ^exit(%unused: i32): end";
    assert_stays(body, Aggressive);
}

#[test]
fn blocks_that_differ_only_in_values_merge_and_then_their_predecessors() {
    let body = "%x = read : i32  %y = read : i32  jump ^a, ^b
        ^a: %p = neg %x : i32  jump ^c(%p : i32)
        ^b: %q = neg %y : i32  jump ^d(%q : i32)
        ^c(%r: i32): show %r, %x, %x : i32, i32, i32  end
        ^d(%s: i32): show %s, %x, %y : i32, i32, i32  end";
    assert_snapshot!(simplified(body, Aggressive), @r"
    %0 = read : i32
    %1 = read : i32
    jump ^bb1(%0, %0 : i32, i32), ^bb1(%1, %1 : i32, i32)
    ^bb1(%2: i32, %3: i32):
    %4 = neg %2 : i32
    jump ^bb2(%4, %3 : i32, i32)
    ^bb2(%5: i32, %6: i32):
    show %5, %0, %6 : i32, i32, i32
    end
    ");
    assert_stays(body, Normal);
}

#[test]
fn blocks_that_differ_otherwise_stay_apart() {
    let differing = [
        ("show %x : i32  end", "show %x {tag} : i32  end"),
        ("show %x : i32  end", "show %y : i8  end"),
        ("%p = read : i32  show %p : i32  end", "%q = read : i32  show %x : i32  end"),
        ("scope { show %x : i32  end }  end", "scope { end }  end"),
        ("jump ^a", "jump ^b"),
        ("%p = read : i32  jump ^c  ^c: show %p : i32  end", "%q = read : i32  jump ^b"),
    ];
    for (a, b) in differing {
        assert_stays(
            &format!("%x = read : i32  %y = read : i8  jump ^a, ^b  ^a: {a}  ^b: {b}"),
            Aggressive,
        );
    }
}

#[test]
fn a_dead_argument_goes_from_many_blocks_at_once() {
    let block = |index: usize| {
        format!("^b{index}(%a{index}: i32): jump ^b{}(%a{index} : i32)\n", index + 1)
    };
    let blocks = String::from_iter((0..10_000).map(block));
    let mut unit =
        function(&format!("%x = read : i32  jump ^b0(%x : i32) {blocks} ^b10000(%z: i32): end"));
    assert!(simplify_regions(&mut unit.ir, unit.root, Normal));
    assert_eq!(show(&unit).matches("i32").count(), 1);
}
