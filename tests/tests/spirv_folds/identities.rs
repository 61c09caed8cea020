//! Ops of a value with itself, with 0, with 1 and with all ones.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;

use crate::kernel::{Case, canonicalized, execute, read};
use crate::reference::Row;
use crate::shape::{Kind, Shape};

/// Each op with the second operands that make it vanish.
const INTEGER_IDENTITIES: &str = "
    IAdd zero; ISub zero x; IMul zero one; SDiv one; UDiv one; SRem one; SMod one; UMod one;
    BitwiseAnd zero ones x; BitwiseOr zero ones x; BitwiseXor zero x;
    ShiftLeftLogical zero; ShiftRightLogical zero; ShiftRightArithmetic zero;
    IEqual x; INotEqual x; SLessThan x; SLessThanEqual x; SGreaterThan x; SGreaterThanEqual x;
    ULessThan x; ULessThanEqual x; UGreaterThan x; UGreaterThanEqual x;
    IAddCarry zero; ISubBorrow zero; SMulExtended zero; UMulExtended zero one";

const BOOL_IDENTITIES: &str =
    "LogicalAnd zero one ones x; LogicalOr zero one ones x; LogicalEqual x; LogicalNotEqual zero x";

/// An op of `%x` and another operand, on every boundary value for which SPIR-V defines it.
fn case(shape: Shape, row: &Row, other: &str, bits: Option<u64>) -> Case {
    let pairs = shape.boundaries().into_iter().map(|x| [x, bits.unwrap_or(x)]);
    let constant = bits.map(|bits| shape.splat(other, bits)).unwrap_or_default();
    Case {
        name: format!("{row} with {other}"),
        body: constant + &row.text(shape, "r", ["x", other]),
        result: row.result(shape),
        operands: pairs.filter(|&pair| row.compute(shape, pair).is_some()).collect(),
    }
}

fn check(kind: Kind, identities: &str) {
    let expected = BTreeSet::from_iter(identities.split(';').flat_map(|entry| {
        let (op, others) = entry.trim().split_once(' ').unwrap();
        others.split(' ').map(move |other| (op, other))
    }));
    for shape in Shape::all(kind) {
        let others =
            [("zero", Some(0)), ("one", Some(1)), ("ones", Some(shape.mask())), ("x", None)];
        let (mut found, mut rows, mut cases) = (BTreeSet::new(), Vec::new(), Vec::new());
        for row in Row::all(shape) {
            for (other, bits) in others {
                let case = case(shape, row, other, bits);
                if case.count_left(shape, row.op()) == 0 {
                    found.insert((row.op(), other));
                    rows.push(row);
                    cases.push(case);
                }
            }
        }
        assert_eq!(found, expected, "the identities of {shape}");
        assert_results(shape, &rows, &cases, execute(shape, &cases, canonicalized));

        let executable = rows.into_iter().zip(cases).filter_map(|(row, mut case)| {
            case.operands.retain(|&pair| row.is_executable(shape, pair));
            (!case.operands.is_empty()).then_some((row, case))
        });
        let (rows, cases): (Vec<_>, Vec<_>) = executable.unzip();
        assert_results(shape, &rows, &cases, execute(shape, &cases, read));
    }
}

#[track_caller]
fn assert_results(shape: Shape, rows: &[&Row], cases: &[Case], results: Vec<Vec<u64>>) {
    for ((row, case), results) in rows.iter().zip(cases).zip(results) {
        let expected = case.operands.iter().filter_map(|&pair| row.compute(shape, pair));
        assert_eq!(results, Vec::from_iter(expected), "{} : {shape}", case.name);
    }
}

#[test]
fn booleans() {
    check(Kind::Bool, BOOL_IDENTITIES);
}

#[test]
fn signless_integers() {
    check(Kind::Signless, INTEGER_IDENTITIES);
}

#[test]
fn signed_integers() {
    check(Kind::Signed, INTEGER_IDENTITIES);
}

#[test]
fn unsigned_integers() {
    check(Kind::Unsigned, INTEGER_IDENTITIES);
}
