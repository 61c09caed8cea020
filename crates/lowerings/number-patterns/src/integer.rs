//! Arithmetic on integers. [`gyre_spirv_conversion::integers`] explains the narrow ones.

use gyre_arith::{self as arith, IntPredicate, Overflow, OverflowBinary};
use gyre_ir_core::attrs::DictionaryAttr;
use gyre_ir_core::{Attr, Builder, Op, OpKind, Type, Value};
use gyre_spirv_conversion::integers::{Extension, extend, is_emulated, to_register};
use gyre_spirv_conversion::{Api, Outcome, Pattern, Patterns, Rewriter};
use gyre_spirv_dialect::enums;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_formulas::{Binary, Num, formula};

use self::Extension::{Any, Sign, Zero};
use self::Recipe::{Core, Extended, Formula, Logical};
use crate::elementwise::elementwise;

/// How to compute with two extended numbers.
#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    /// One instruction.
    Core(OpKind),
    /// One for integers, and one for booleans.
    Logical(OpKind, OpKind),
    /// One of GLSL's, and one of OpenCL's.
    Extended(OpKind, OpKind),
    Formula(Binary),
}

/// An op of `arith`, its twin in `index`, what both need of their operands, and what they become.
pub(crate) type Row = (OpKind, OpKind, [Extension; 2], Recipe);

macro_rules! rows {
    ($($arith:ident, $index:ident: $extensions:expr => $recipe:expr;)*) => {
        &[$((arith::$arith::KIND, gyre_index::$index::KIND, $extensions, $recipe)),*]
    };
}

pub(crate) const ROWS: &[Row] = rows! {
    AddI, Add: [Any, Any] => Core(IAdd::KIND);
    SubI, Sub: [Any, Any] => Core(ISub::KIND);
    MulI, Mul: [Any, Any] => Core(IMul::KIND);
    AndI, And: [Any, Any] => Logical(BitwiseAnd::KIND, LogicalAnd::KIND);
    OrI, Or: [Any, Any] => Logical(BitwiseOr::KIND, LogicalOr::KIND);
    XOrI, XOr: [Any, Any] => Logical(BitwiseXor::KIND, LogicalNotEqual::KIND);
    ShLI, Shl: [Any, Zero] => Core(ShiftLeftLogical::KIND);
    ShRUI, ShrU: [Zero, Zero] => Core(ShiftRightLogical::KIND);
    ShRSI, ShrS: [Sign, Zero] => Core(ShiftRightArithmetic::KIND);
    DivUI, DivU: [Zero, Zero] => Core(UDiv::KIND);
    DivSI, DivS: [Sign, Sign] => Core(SDiv::KIND);
    CeilDivUI, CeilDivU: [Zero, Zero] => Formula(unsigned_ceiling);
    CeilDivSI, CeilDivS: [Sign, Sign] => Formula(signed_ceiling);
    FloorDivSI, FloorDivS: [Sign, Sign] => Formula(signed_floor);
    RemUI, RemU: [Zero, Zero] => Core(UMod::KIND);
    RemSI, RemS: [Sign, Sign] => Formula(signed_remainder);
    MaxSI, MaxS: [Sign, Sign] => Extended(gl::SMax::KIND, cl::SMax::KIND);
    MaxUI, MaxU: [Zero, Zero] => Extended(gl::UMax::KIND, cl::UMax::KIND);
    MinSI, MinS: [Sign, Sign] => Extended(gl::SMin::KIND, cl::SMin::KIND);
    MinUI, MinU: [Zero, Zero] => Extended(gl::UMin::KIND, cl::UMin::KIND);
};

/// Adds the patterns for the ops of `arith` on two integers.
pub fn add_arith_arithmetic(patterns: &mut Patterns) {
    for &(kind, _, extensions, recipe) in ROWS {
        patterns.insert(integer_arithmetic(kind, extensions, recipe));
    }
}

/// Adds the patterns for their twins in `index`.
pub fn add_index_arithmetic(patterns: &mut Patterns) {
    for &(_, kind, extensions, recipe) in ROWS {
        patterns.insert(integer_arithmetic(kind, extensions, recipe));
    }
}

/// The instruction for a comparison of numbers.
pub fn integer_comparison(predicate: IntPredicate) -> fn(&mut Builder, Value, Value) -> Value {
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

/// The bits in each lane of a type of the source. Any type but a number counts as `index`.
pub fn source_width(rewriter: &Rewriter, source: Type) -> u32 {
    let index = if rewriter.converter().index_type() == Type::I64 { 64 } else { 32 };
    source.scalar(rewriter).bit_width(rewriter).unwrap_or(index)
}

fn integer_arithmetic(kind: OpKind, extensions: [Extension; 2], recipe: Recipe) -> Pattern {
    elementwise(&[kind], move |rewriter, op, new| {
        let source = op.result(rewriter).ty(rewriter);
        if let Logical(_, logical) = recipe
            && source.scalar(rewriter) == Type::I1
        {
            let ty = new[0].ty(rewriter);
            return Ok(rewriter.build(logical, new, ty));
        }
        let operands = [0, 1].map(|side| extend(rewriter, new[side], source, extensions[side]));
        let ty = operands[0].ty(rewriter);
        let number = match recipe {
            Core(kind) | Logical(kind, _) => rewriter.build(kind, &operands, ty),
            Extended(gl, cl) => {
                let kind = if rewriter.converter().api() == Api::Vulkan { gl } else { cl };
                rewriter.build(kind, &operands, ty)
            }
            Formula(write) => formula(rewriter, &operands, |[lhs, rhs]| write(lhs, rhs).value),
        };
        if rewriter.converter().options().wrap_decorations {
            promise_no_overflow(rewriter, op, number)?;
        }
        Ok(to_register(rewriter, number, source))
    })
}

/// Passes an op's overflow flags on to the instruction that computes it.
fn promise_no_overflow(rewriter: &mut Rewriter, op: Op, number: Value) -> Outcome {
    let flags = op.get::<OverflowBinary>(rewriter).map(|op| op.overflow(rewriter));
    let Some(flags) = flags.filter(|&flags| flags != Overflow::NONE) else { return Ok(()) };
    let source = op.result(rewriter).ty(rewriter);
    let target = rewriter.converter().target();
    if target.has_extension(enums::Extension::KHR_no_integer_wrap_decoration)
        && !is_emulated(rewriter, source)?
    {
        let set = |flag| flags.contains(flag).then_some(Attr::UNIT);
        let decorations = DictionaryAttr::default()
            .with(rewriter, "no_signed_wrap", set(Overflow::NO_SIGNED_WRAP))
            .with(rewriter, "no_unsigned_wrap", set(Overflow::NO_UNSIGNED_WRAP));
        let decorations = rewriter.attr(decorations);
        let instruction = number.defining_op(rewriter).expect("it was just built");
        rewriter.set_discardable(instruction, Some(decorations));
    }
    Ok(())
}

/// Vulkan leaves `OpSRem` undefined for a negative operand, so this divides the magnitudes.
fn signed_remainder<'e>(lhs: Num<'e>, rhs: Num<'e>) -> Num<'e> {
    let magnitude = lhs.abs().combine(UMod::KIND, rhs.abs());
    lhs.lt(0).select(-magnitude, magnitude)
}

// The rounded divisions correct the quotient, since correcting the dividend could overflow.

fn unsigned_ceiling<'e>(lhs: Num<'e>, rhs: Num<'e>) -> Num<'e> {
    let quotient = lhs.combine(UDiv::KIND, rhs);
    quotient.unless((quotient * rhs).ne(lhs), quotient + 1)
}

fn signed_ceiling<'e>(lhs: Num<'e>, rhs: Num<'e>) -> Num<'e> {
    let quotient = lhs / rhs;
    quotient.unless((quotient * rhs).ne(lhs) & (lhs ^ rhs).ge(0), quotient + 1)
}

fn signed_floor<'e>(lhs: Num<'e>, rhs: Num<'e>) -> Num<'e> {
    let quotient = lhs / rhs;
    quotient.unless((quotient * rhs).ne(lhs) & (lhs ^ rhs).lt(0), quotient - 1)
}
