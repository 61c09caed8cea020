//! Comparing and choosing.

use gyre_arith::{
    CmpF, CmpFOperands, CmpI, CmpIOperands, FastMath, FloatPredicate, IntPredicate, SelectOperands,
};
use gyre_ir_core::{Type, Value};
use gyre_spirv_conversion::integers::{Extension, extend};
use gyre_spirv_conversion::{Outcome, Patterns, Rewriter};
use gyre_spirv_dialect::enums::Version;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::integer::Binary;

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns.add(compare_integers).add(compare_floats).add(select);
}

/// The instruction for a comparison of numbers.
pub(crate) fn integer_comparison(predicate: IntPredicate) -> Binary {
    match predicate {
        IntPredicate::Eq => IEqual::build,
        IntPredicate::Ne => INotEqual::build,
        IntPredicate::Slt => SLessThan::build,
        IntPredicate::Sle => SLessThanEqual::build,
        IntPredicate::Sgt => SGreaterThan::build,
        IntPredicate::Sge => SGreaterThanEqual::build,
        IntPredicate::Ult => ULessThan::build,
        IntPredicate::Ule => ULessThanEqual::build,
        IntPredicate::Ugt => UGreaterThan::build,
        IntPredicate::Uge => UGreaterThanEqual::build,
    }
}

fn compare_integers(rewriter: &mut Rewriter, op: CmpI, new: CmpIOperands) -> Outcome<Value> {
    let (source, predicate) = (op.lhs(rewriter).ty(rewriter), op.predicate(rewriter));
    Ok(match (source.scalar(rewriter), predicate) {
        (Type::I1, IntPredicate::Eq) => LogicalEqual::build(rewriter, new.lhs, new.rhs),
        (Type::I1, IntPredicate::Ne) => LogicalNotEqual::build(rewriter, new.lhs, new.rhs),
        _ => {
            let extension = if predicate.is_signed() { Extension::Sign } else { Extension::Zero };
            let [lhs, rhs] =
                [new.lhs, new.rhs].map(|side| extend(rewriter, side, source, extension));
            integer_comparison(predicate)(rewriter, lhs, rhs)
        }
    })
}

fn compare_floats(rewriter: &mut Rewriter, op: CmpF, new: CmpFOperands) -> Outcome<Value> {
    use FloatPredicate::*;
    let (predicate, has_no_nans) =
        (op.predicate(rewriter), op.fastmath(rewriter).contains(FastMath::NO_NANS));
    let build: Binary = match predicate {
        Oeq => FOrdEqual::build,
        One => FOrdNotEqual::build,
        Olt => FOrdLessThan::build,
        Ole => FOrdLessThanEqual::build,
        Ogt => FOrdGreaterThan::build,
        Oge => FOrdGreaterThanEqual::build,
        Ueq => FUnordEqual::build,
        Une => FUnordNotEqual::build,
        Ult => FUnordLessThan::build,
        Ule => FUnordLessThanEqual::build,
        Ugt => FUnordGreaterThan::build,
        Uge => FUnordGreaterThanEqual::build,
        Ord | Uno if !has_no_nans => {
            let [lhs, rhs] = [new.lhs, new.rhs].map(|side| IsNan::build(rewriter, side));
            let either = LogicalOr::build(rewriter, lhs, rhs);
            return Ok(if predicate == Uno { either } else { LogicalNot::build(rewriter, either) });
        }
        True | Ord | False | Uno => {
            let ty = rewriter.converted_type_of(op.result(rewriter))?;
            return Ok(Constant::splat(rewriter, ty, matches!(predicate, True | Ord).into()));
        }
    };
    Ok(build(rewriter, new.lhs, new.rhs))
}

/// Before SPIR-V 1.4, a choice between vectors needs a condition for each lane.
fn select(rewriter: &mut Rewriter, _: gyre_arith::Select, new: SelectOperands) -> Outcome<Value> {
    let (mut condition, ty) = (new.condition, new.true_value.ty(rewriter));
    let lanes = types::lanes(rewriter, ty) as usize;
    if lanes > 1
        && condition.ty(rewriter) == Type::I1
        && rewriter.converter().target().version() < Version::V1_4
    {
        let conditions = ty.with_scalar(rewriter, Type::I1);
        condition = CompositeConstruct::build(rewriter, &vec![condition; lanes], conditions);
    }
    Ok(Select::build(rewriter, condition, new.true_value, new.false_value))
}
