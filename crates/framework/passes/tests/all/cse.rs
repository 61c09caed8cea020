//! Common subexpression elimination.

use pretty_assertions::assert_eq;

use crate::toy::{read, run};

#[track_caller]
fn assert_becomes(before: &str, after: &str) {
    let function = |body| format!("toy.func {{ {body} }}");
    let result = run("builtin.module(cse)", &function(before));
    assert_eq!(result.unwrap(), read(&function(after)).to_string());
}

#[track_caller]
fn assert_stays(body: &str) {
    assert_becomes(body, body);
}

#[test]
fn equal_ops_merge_and_then_their_users() {
    assert_becomes(
        "%x = make : i8  %y = make : i8  %a = div %x, %x : i8  %b = div %y, %x : i8
         %dead = load : i8  store %a, %b : i8, i8  end",
        "%x = make : i8  %a = div %x, %x : i8  store %a, %a : i8, i8  end",
    );
}

#[test]
fn types_attributes_and_fresh_memory_tell_ops_apart() {
    assert_stays(
        "%x = make : i8  %y = make : i16  %z = make {tag} : i8  %a = alloc : i8  %b = alloc : i8
         store %x, %y, %z, %a, %b : i8, i16, i8, i8, i8  end",
    );
}

#[test]
fn only_a_commutative_op_equals_its_mirror() {
    let both = |op| {
        format!(
            "%x = make : i8  %y = load : i8  %a = {op} %x, %y : i8  %b = {op} %y, %x : i8
             store %a, %b : i8, i8  end"
        )
    };
    assert_stays(&both("div"));
    assert_becomes(
        &both("add"),
        "%x = make : i8  %y = load : i8  %a = add %x, %y : i8  store %a, %a : i8, i8  end",
    );
}

#[test]
fn an_op_serves_only_the_blocks_that_it_dominates() {
    assert_becomes(
        "jump ^first, ^other
         ^second: %b = make : i8  store %b : i8  jump ^join
         ^first: %a = make : i8  store %a : i8  jump ^second
         ^other: %c = make : i8  store %c : i8  jump ^join
         ^join: %d = make : i8  store %d : i8  end",
        "jump ^first, ^other
         ^second: store %a : i8  jump ^join
         ^first: %a = make : i8  store %a : i8  jump ^second
         ^other: %c = make : i8  store %c : i8  jump ^join
         ^join: %d = make : i8  store %d : i8  end",
    );
}

#[test]
fn values_go_into_regions_but_not_out() {
    assert_becomes(
        "repeat { %a = make : i8  store %a : i8 }  %b = make : i8  store %b : i8
         repeat { %c = make : i8  store %c : i8 }  end",
        "repeat { %a = make : i8  store %a : i8 }  %b = make : i8  store %b : i8
         repeat { store %b : i8 }  end",
    );
}

#[test]
fn no_value_goes_into_an_op_that_may_be_isolated() {
    assert_stays(
        "%a = make : i8  store %a : i8  func { %b = make : i8  store %b : i8  end }
         \"any.region\"() ({ %c = toy.make : i8  toy.store %c : i8 }) : () -> ()  end",
    );
}

#[test]
fn a_read_is_reused_until_something_may_write() {
    assert_becomes(
        "%a = load : i8  %m = alloc : i8  %b = load : i8  store %a, %b, %m : i8, i8, i8  end",
        "%a = load : i8  %m = alloc : i8  store %a, %a, %m : i8, i8, i8  end",
    );
    for write in ["store %a : i8", "repeat { store %a : i8 }", "\"any.op\"() : () -> ()"] {
        assert_stays(&format!(
            "%a = load : i8  {write}  %b = load : i8  store %a, %b : i8, i8  end"
        ));
    }
}

#[test]
fn a_read_in_a_loop_may_follow_a_later_write() {
    assert_stays("%a = load : i8  repeat { %b = load : i8  store %a, %b : i8, i8 }  end");
    assert_stays(
        "%a = load : i8  jump ^loop  ^loop: %b = load : i8  store %a, %b : i8, i8  jump ^loop",
    );
}
