//! Simplifying affine expressions.

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::parse::Parser;

use crate::random::Random;
use crate::toy::context;

#[test]
fn simplifying_keeps_the_value() {
    let mut compared = 0;
    for seed in 0..20_000 {
        let mut random = Random(seed);
        let inputs = [(); 4].map(|()| random.below(41) as i64 - 20);
        let (expr, value) = random.affine(4, true, inputs);
        if value.is_some() {
            assert_eq!(expr.evaluate(&inputs[..2], &inputs[2..]), value, "{expr} at {inputs:?}");
            compared += 1;
        }
    }
    assert!(compared > 5_000);
}

#[test]
fn constants_that_overflow_are_not_folded() {
    let sum = AffineExpr::Constant(i64::MAX) + 1;
    assert_eq!(
        (sum.to_string().as_str(), sum.evaluate(&[], &[])),
        ("9223372036854775807 + 1", None)
    );
}

#[test]
fn linear_maps_have_strides() {
    let cx = context();
    let strides = |results: &str| {
        let text = format!("affine_map<(i, j)[n] -> ({results})>");
        let map = AffineMap::decode(&cx, Parser::read(&cx, &text, Parser::attr).unwrap()).unwrap();
        map.strided_layout().map(|layout| cx.attr(layout).display(&cx).to_string())
    };
    assert_eq!(strides("(i + 1) * 8 + j - 3").unwrap(), "strided<[8, 1], offset: 5>");
    assert_eq!(strides("i * n + n mod 2").unwrap(), "strided<[?, 0], offset: ?>");
    assert_eq!(strides("i floordiv 2 + j"), None);
    assert_eq!(strides("i, j"), None);
}
