//! `reconcile_casts`.

use gyre_dialect_conversion::reconcile_casts;
use insta::assert_snapshot;

use crate::toy::*;

fn reconciled(text: &str) -> String {
    let mut unit = read(&text.replace("cast", "unrealized_conversion_cast"));
    let remaining = reconcile_casts(&mut unit.ir, unit.root);
    let text = show(&unit).replace("unrealized_conversion_cast", "cast");
    assert_eq!(text.matches("cast").count(), remaining.len());
    text
}

#[test]
fn a_round_trip_of_any_length_goes_but_a_used_step_stays() {
    let text = "%x = toy.make : i1
        %a = cast %x : i1 to i8  %b = cast %a : i8 to i16  %c = cast %b : i16 to i1
        %same = cast %x : i1 to i1
        toy.take %c, %a, %same : i1, i8, i1";
    assert_snapshot!(reconciled(text), @r"
    %0 = toy.make : i1
    %1 = cast %0 : i1 to i8
    toy.take %0, %1, %0 : i1, i8, i1
    ");
}

#[test]
fn several_values_cancel_only_in_their_order() {
    let text = "%x = toy.make : i64  %a, %b = cast %x : i64 to i32, i32
        %same = cast %a, %b : i32, i32 to i64  %swapped = cast %b, %a : i32, i32 to i64
        toy.take %same, %swapped : i64, i64";
    assert_snapshot!(reconciled(text), @r"
    %0 = toy.make : i64
    %1:2 = cast %0 : i64 to i32, i32
    %2 = cast %1#1, %1#0 : i32, i32 to i64
    toy.take %0, %2 : i64, i64
    ");
}

#[test]
fn an_unused_chain_goes() {
    assert_eq!(reconciled("%b = cast %a : i8 to i16  %a = cast to i8  cast %b : i16 to i1"), "");
}

#[test]
fn a_cycle_stays() {
    let text = "%a = cast %b : i8 to i16  %b = cast %a : i16 to i8  toy.take %a : i16";
    assert_snapshot!(reconciled(text), @r"
    %0 = cast %1 : i8 to i16
    %1 = cast %0 : i16 to i8
    toy.take %0 : i16
    ");
}
