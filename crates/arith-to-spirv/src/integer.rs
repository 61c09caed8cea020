//! Arithmetic on integers. [`gyre_spirv_conversion::integers`] explains the narrow ones.

use gyre_arith as arith;
use gyre_ir_core::{Builder, Op, OpKind, Type, Value};
use gyre_spirv_conversion::integers::{Extension, extend, to_register};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter};
use gyre_spirv_dialect::ops::*;

use self::Extension::{Any, Sign, Zero};

/// Builds an op on two numbers of one type.
pub(crate) type Binary = fn(&mut Builder, Value, Value) -> Value;

/// An op of `arith`, its twin in `index`, what both need of their operands, and what they become.
pub(crate) type Row = (OpKind, OpKind, [Extension; 2], Binary);

pub(crate) const ROWS: &[Row] = {
    use arith::index;
    &[
        (arith::AddI::KIND, index::Add::KIND, [Any, Any], IAdd::build),
        (arith::SubI::KIND, index::Sub::KIND, [Any, Any], ISub::build),
        (arith::MulI::KIND, index::Mul::KIND, [Any, Any], IMul::build),
        (arith::AndI::KIND, index::And::KIND, [Any, Any], BitwiseAnd::build),
        (arith::OrI::KIND, index::Or::KIND, [Any, Any], BitwiseOr::build),
        (arith::XOrI::KIND, index::XOr::KIND, [Any, Any], BitwiseXor::build),
        (arith::ShLI::KIND, index::Shl::KIND, [Any, Zero], ShiftLeftLogical::build),
        (arith::ShRUI::KIND, index::ShrU::KIND, [Zero, Zero], ShiftRightLogical::build),
        (arith::ShRSI::KIND, index::ShrS::KIND, [Sign, Zero], ShiftRightArithmetic::build),
        (arith::DivUI::KIND, index::DivU::KIND, [Zero, Zero], UDiv::build),
        (arith::DivSI::KIND, index::DivS::KIND, [Sign, Sign], SDiv::build),
        (arith::RemUI::KIND, index::RemU::KIND, [Zero, Zero], UMod::build),
        (arith::RemSI::KIND, index::RemS::KIND, [Sign, Sign], signed_remainder),
        (arith::MaxSI::KIND, index::MaxS::KIND, [Sign, Sign], gl::SMax::build),
        (arith::MaxUI::KIND, index::MaxU::KIND, [Zero, Zero], gl::UMax::build),
        (arith::MinSI::KIND, index::MinS::KIND, [Sign, Sign], gl::SMin::build),
        (arith::MinUI::KIND, index::MinU::KIND, [Zero, Zero], gl::UMin::build),
    ]
};

/// The ops that have an instruction for booleans.
const LOGICAL: &[(OpKind, Binary)] = &[
    (arith::AndI::KIND, LogicalAnd::build),
    (arith::OrI::KIND, LogicalOr::build),
    (arith::XOrI::KIND, LogicalNotEqual::build),
];

pub(crate) fn populate(patterns: &mut Patterns) {
    for &(kind, _, extensions, build) in ROWS {
        patterns.insert(integer_arithmetic(kind, extensions, build));
    }
}

pub(crate) fn integer_arithmetic(
    kind: OpKind,
    extensions: [Extension; 2],
    build: Binary,
) -> Pattern {
    let logical = LOGICAL.iter().find(|row| row.0 == kind).map(|row| row.1);
    Pattern::for_kinds(
        &[kind],
        move |rewriter: &mut Rewriter, op: Op, new: &[Value]| -> Outcome<Value> {
            let source = op.result(rewriter).ty(rewriter);
            if let Some(logical) = logical.filter(|_| source.scalar(rewriter) == Type::I1) {
                return Ok(logical(rewriter, new[0], new[1]));
            }
            let [lhs, rhs] =
                [0, 1].map(|side| extend(rewriter, new[side], source, extensions[side]));
            let number = build(rewriter, lhs, rhs);
            Ok(to_register(rewriter, number, source))
        },
    )
}

/// Vulkan leaves `OpSRem` undefined for a negative operand, so this divides the magnitudes.
fn signed_remainder(builder: &mut Builder, lhs: Value, rhs: Value) -> Value {
    let [dividend, divisor] = [lhs, rhs].map(|value| gl::SAbs::build(builder, value));
    let magnitude = UMod::build(builder, dividend, divisor);
    let zero = Constant::integer(builder, lhs.ty(builder), 0);
    let is_negative = SLessThan::build(builder, lhs, zero);
    let negated = SNegate::build(builder, magnitude);
    Select::build(builder, is_negative, negated, magnitude)
}
