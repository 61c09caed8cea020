//! Arithmetic on the lanes of constants.

use gyre_ir_core::{Float, Int, Ir, Type, Value};
use gyre_rewrite_driver::lanes;

use crate::toy::*;

/// The IR and the results of some constants, or of an op that isn't one for `?`.
fn values<const N: usize>(constants: [&str; N]) -> (Ir, [Value; N]) {
    let op =
        |text| if text == "?" { "toy.read : i8\n".into() } else { format!("toy.number {text}\n") };
    let unit = read(&String::from_iter(constants.map(op)));
    let results = Vec::from_iter(unit.root.walk(&unit.ir).flat_map(|op| op.results(&unit.ir)));
    (unit.ir, results.try_into().unwrap())
}

fn quotient(lhs: &str, rhs: &str) -> Option<String> {
    let (ir, operands) = values([lhs, rhs]);
    let result = lanes::evaluate(&ir, operands, operands[0].ty(&ir), |[a, b]: [Int; 2]| a.sdiv(b));
    Some(result?.display(&ir).to_string())
}

#[test]
fn one_function_serves_scalars_splats_and_vectors() {
    let (splat, mixed) = ("dense<-8> : vector<2xi8>", "dense<[2, -4]> : vector<2xi8>");
    assert_eq!(quotient("-8 : i8", "2 : i8").unwrap(), "-4 : i8");
    assert_eq!(quotient("-8 : index", "2 : index").unwrap(), "-4 : index");
    assert_eq!(quotient(splat, splat).unwrap(), "dense<1> : vector<2xi8>");
    assert_eq!(quotient(splat, mixed).unwrap(), "dense<[-4, 2]> : vector<2xi8>");
}

#[test]
fn there_is_no_result_unless_every_lane_has_one() {
    assert_eq!(quotient("dense<8> : vector<2xi8>", "dense<[2, 0]> : vector<2xi8>"), None);
    assert_eq!(quotient("8 : i8", "?"), None);
    assert_eq!(quotient("8.0 : f32", "2.0 : f32"), None);
    assert_eq!(quotient("8 : i128", "2 : i128"), None);
}

#[test]
fn the_result_may_have_lanes_of_another_kind() {
    let (ir, [input]) = values(["dense<[1.0, -1.0]> : vector<2xf16>"]);
    let ty = input.ty(&ir).with_scalar(&ir, Type::I1);
    let signs = lanes::evaluate(&ir, [input], ty, |[x]: [Float; 1]| Some(x.is_negative())).unwrap();
    assert_eq!(signs.display(&ir).to_string(), "dense<[false, true]> : vector<2xi1>");
    assert_eq!([1, 2].map(|index| lanes::lane(&ir, signs, index)), [Some(true), None]);
}

#[test]
fn questions_about_all_lanes() {
    let (ir, values) =
        values(["0 : i8", "dense<0> : vector<2xi8>", "dense<[0, 1]> : vector<2xi8>", "?"]);
    assert_eq!(
        values.map(|value| lanes::all(&ir, value, Int::is_zero)),
        [true, true, false, false]
    );
    assert_eq!(values.map(|value| lanes::uniform(&ir, value)), [Some(0u64), Some(0), None, None]);
    assert_eq!(lanes::splat(&ir, values[1].ty(&ir), Int::zero(8)), values[1].constant(&ir));
}
