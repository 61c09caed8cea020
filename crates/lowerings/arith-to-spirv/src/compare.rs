//! Comparing and choosing.

use gyre_arith::{CmpF, CmpI, FastMath, FloatPredicate, IntPredicate, SelectOperands};
use gyre_ir_core::{Builder, Op, OpView, Type, Value};
use gyre_number_patterns::{elementwise, integer_comparison, on_floats};
use gyre_spirv_conversion::floats::fast_math;
use gyre_spirv_conversion::integers::{Extension, extend};
use gyre_spirv_conversion::{Api, Outcome, Patterns, Rewriter, constants, require};
use gyre_spirv_dialect::enums::Version;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

/// Builds an op on two numbers of one type.
type Binary = fn(&mut Builder, Value, Value) -> Value;

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns
        .insert(elementwise(&[CmpI::KIND], compare_integers))
        .insert(on_floats(&[CmpF::KIND], compare_floats))
        .add(select);
}

fn compare_integers(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    let op = CmpI::assume(op);
    let source = op.lhs(rewriter).ty(rewriter);
    let predicate = op.predicate(rewriter);
    Ok(match (source.scalar(rewriter), predicate) {
        (Type::I1, IntPredicate::Eq) => LogicalEqual::build(rewriter, new[0], new[1]),
        (Type::I1, IntPredicate::Ne) => LogicalNotEqual::build(rewriter, new[0], new[1]),
        _ => {
            let extension = if predicate.is_signed() { Extension::Sign } else { Extension::Zero };
            let [lhs, rhs] = [new[0], new[1]].map(|side| extend(rewriter, side, source, extension));
            integer_comparison(predicate)(rewriter, lhs, rhs)
        }
    })
}

fn compare_floats(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<Value> {
    use FloatPredicate::*;
    let predicate = CmpF::assume(op).predicate(rewriter);
    let has_no_nans = fast_math(rewriter, op).contains(FastMath::NO_NANS);
    let is_opencl = rewriter.converter().api() == Api::OpenCl;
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
        Ord if !has_no_nans && is_opencl => Ordered::build,
        Uno if !has_no_nans && is_opencl => Unordered::build,
        Ord | Uno if !has_no_nans => {
            let [lhs, rhs] = [new[0], new[1]].map(|side| IsNan::build(rewriter, side));
            let either = LogicalOr::build(rewriter, lhs, rhs);
            return Ok(if predicate == Uno { either } else { LogicalNot::build(rewriter, either) });
        }
        True | Ord | False | Uno => {
            let ty = rewriter.converted_type_of(op.result(rewriter))?;
            return Ok(constants::splat(rewriter, ty, matches!(predicate, True | Ord).into()));
        }
    };
    Ok(build(rewriter, new[0], new[1]))
}

fn select(rewriter: &mut Rewriter, _: gyre_arith::Select, new: SelectOperands) -> Outcome<Value> {
    let ty = new.true_value.ty(rewriter);
    require!(!ty.is::<types::ArrayType>(rewriter), "chooses between whole tensors");
    let is_old = rewriter.converter().target().version() < Version::V1_4;
    let build = if is_old { Select::lane_by_lane } else { Select::build };
    Ok(build(rewriter, new.condition, new.true_value, new.false_value))
}
