//! How a failure explains itself.

use std::io::{Read, Seek};
use std::sync::Arc;

use gyre_dialect_conversion::*;
use gyre_ir_core::Value;
use insta::assert_snapshot;

use crate::toy::*;

const TWICE: &str = "%x = toy.make : i32\n%y = old.twice %x : i32";

fn only_on_floats(_: Toy, _: old::Twice, _: old::UnaryOperands) -> Outcome {
    decline!("is no float")
}

fn through_neg(rewriter: Toy, _: old::Twice, new: old::UnaryOperands) -> Outcome<Value> {
    Ok(old::Neg::build(rewriter, new.input))
}

/// The second pattern gets two steps far, and then leaves an op that the target refuses.
fn dead_end() -> Setup {
    let rule = Rule::legal_if(|_, _| decline!("needs Negation, which the target lacks"));
    let mut setup = Setup::new().rule::<new::Neg>(rule);
    setup.patterns.add(only_on_floats).add(through_neg).add(neg);
    setup
}

#[test]
fn no_pattern() {
    assert_snapshot!(Setup::new().refused(TWICE), @r"
    test.mlir:2:6: error: can't convert 'old.twice': no pattern converts it
      |
    2 | %y = old.twice %x : i32
      |      ^^^^^^^^^
    ");
}

#[test]
fn too_much_growth() {
    let text = format!("%x = toy.make : i32\n{}", "old.neg %x : i32\n".repeat(4));
    let limited = |ops| {
        let setup = Setup::new().with_neg();
        Setup { target: setup.target.max_growth(ops), ..setup }
    };
    limited(4).converted(&text);
    let error = limited(1).refused(&text);
    assert!(error.starts_with("test.mlir:4:1: error: the code up to here expands"), "{error}");
}

#[test]
fn a_type_that_can_not_be_converted() {
    let text = "%x = toy.make : f64\n%y = old.neg %x : f64";
    assert_snapshot!(Setup::new().with_neg().refused(text), @r"
    test.mlir:2:6: error: can't convert 'old.neg': it needs Float64, which the target lacks
      |
    2 | %y = old.neg %x : f64
      |      ^^^^^^^
    note: neg declined: it needs Float64, which the target lacks
    ");
}

#[test]
fn each_attempt_at_each_depth() {
    let rule = Rule::legal_if(|ir, op| has_tag(ir, op, "keep"));
    assert_snapshot!(dead_end().rule::<old::Twice>(rule).refused(TWICE));
}

#[test]
fn a_converted_value_with_an_unconverted_user() {
    let text = "%x = toy.make : index\n%y = old.neg %x : index\ntoy.take %y : index";
    assert_snapshot!(Setup::new().with_neg().retyping(&[Make::KIND]).refused(text), @r"
    test.mlir:2:6: error: this value is i32 after conversion, but 'toy.take' needs it as index
      |
    2 | %y = old.neg %x : index
      |      ^^^^^^^
    test.mlir:3:1: note: it is used here
      |
    3 | toy.take %y : index
      | ^^^^^^^^
    ");
}

#[test]
fn an_unconverted_value_with_a_converted_user() {
    let text = "%x = toy.make : i64\ntoy.take %x : i64";
    assert_snapshot!(Setup::new().retyping(&[Take::KIND]).refused(text), @r"
    test.mlir:1:6: error: this value is i64 after conversion, but 'toy.take' needs it as (i32, i32)
      |
    1 | %x = toy.make : i64
      |      ^^^^^^^^
    test.mlir:2:1: note: it is used here
      |
    2 | toy.take %x : i64
      | ^^^^^^^^
    ");
}

#[test]
fn an_erased_value_with_a_user() {
    let erase = |rewriter: Toy, op| {
        rewriter.erase_on_commit(op);
        Ok(())
    };
    let text = format!("{TWICE}\ntoy.take %y : i32");
    assert_snapshot!(Setup::new().pattern(ConversionPattern::raw(None, erase)).refused(&text), @r"
    test.mlir:2:6: error: this value is gone after conversion, but 'toy.take' needs it as i32
      |
    2 | %y = old.twice %x : i32
      |      ^^^^^^^^^
    test.mlir:3:1: note: it is used here
      |
    3 | toy.take %y : i32
      | ^^^^^^^^
    ");
}

#[test]
fn a_wrong_number_of_replacements() {
    fn two_values(_: Toy, _: old::Twice, new: old::UnaryOperands) -> Outcome<[Value; 2]> {
        Ok([new.input; 2])
    }
    let mut setup = Setup::new();
    setup.patterns.add(two_values);
    let error = setup.refused(TWICE);
    assert!(
        error.contains("'old.twice': it would get too many or too few replacements"),
        "{error}"
    );
}

#[test]
fn tracing_shows_the_tree() {
    let log = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .without_time()
        .with_level(false)
        .with_target(false)
        .with_writer(Arc::clone(&log))
        .finish();
    let mut setup = dead_end();
    setup.patterns.add(forward);
    fn forward(_: Toy, _: old::Twice, new: old::UnaryOperands) -> Outcome<Value> {
        Ok(new.input)
    }
    // With a second dispatcher alive, threads without one don't switch a call site off for all.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    tracing::subscriber::with_default(subscriber, || setup.converted(TWICE));
    let (mut log, mut text) = (&*log, String::new());
    log.rewind().and_then(|()| log.read_to_string(&mut text)).unwrap();
    assert_snapshot!(text, @r#"
    legalize{op="old.twice"}: declined pattern="only_on_floats" reason=is no float
    legalize{op="old.twice"}:legalize{op="old.neg"}:legalize{op="new.neg"}: stuck
    legalize{op="old.twice"}:legalize{op="old.neg"}: rolled back pattern="neg"
    legalize{op="old.twice"}:legalize{op="old.neg"}: stuck
    legalize{op="old.twice"}: rolled back pattern="through_neg"
    legalize{op="old.twice"}: converted pattern="forward"
    "#);
}
