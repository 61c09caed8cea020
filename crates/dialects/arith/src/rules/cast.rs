//! Simplifications of conversions.

use gyre_ir_core::{Attr, Builder, Float, FloatFormat, Int, Ir, OpView, Registry, SingleOp};
use gyre_ir_core::{Type, Value};
use gyre_rewrite_driver::Rules;
use gyre_rewrite_driver::lanes::{self, Lane};

use super::{evaluate_integers, operands, operands_of};
use crate::*;

pub(super) fn register(r: &mut Registry) {
    r.fold(resize::<ExtUI>(Int::zext)).fold(resize::<ExtSI>(Int::sext));
    r.fold(resize::<IndexCastUI>(Int::zext)).fold(resize::<IndexCast>(Int::sext));
    r.fold(resize::<TruncI>(Int::zext));
    r.fold(|ir, op: SIToFP| {
        to_float(ir, op, |x: Int, to| Some(Float::from_signed(to, x.signed())))
    });
    r.fold(|ir, op: UIToFP| {
        to_float(ir, op, |x: Int, to| Some(Float::from_unsigned(to, x.unsigned())))
    });
    r.fold(|ir, op: ExtF| to_float(ir, op, exactly))
        .fold(|ir, op: TruncF| to_float(ir, op, exactly));
    r.fold(|ir, op: FPToSI| to_integer(ir, op, Float::to_signed));
    r.fold(|ir, op: FPToUI| to_integer(ir, op, Float::to_unsigned));
    r.fold(same_type::<Bitcast>).fold(same_bits);
    r.fold(undo::<ExtUI, TruncI>).fold(undo::<ExtSI, TruncI>).fold(undo_widening);
    r.fold(undo_contracted_rounding);

    r.canonicalize(skip::<ExtUI, ExtUI>).canonicalize(skip::<ExtSI, ExtSI>);
    r.canonicalize(skip::<ExtSI, IndexCast>).canonicalize(skip::<ExtUI, IndexCastUI>);
    r.canonicalize(skip::<Bitcast, Bitcast>).canonicalize(truncate_twice);
    r.canonicalize(extend_zero_sign);
    r.canonicalize(truncate_extension::<ExtUI>).canonicalize(truncate_extension::<ExtSI>);
    r.canonicalize(undo_index_cast::<IndexCast>).canonicalize(undo_index_cast::<IndexCastUI>);
    narrow_bitwise::<AndI>(r);
    narrow_bitwise::<OrI>(r);
    narrow_bitwise::<XOrI>(r);
}

/// The input of a conversion, and the type that it converts to.
#[inline]
fn parts(ir: &Ir, op: impl OpView) -> (Value, Type) {
    (op.op().operands(ir)[0], op.op().result(ir).ty(ir))
}

fn width(ir: &Ir, ty: Type) -> Option<u32> {
    ty.scalar(ir).bit_width(ir)
}

/// The fold of a constant into an integer of another width.
pub fn resize<V: OpView>(to: fn(Int, u32) -> Int) -> impl Fn(&Ir, V) -> Option<Attr> {
    move |ir, op| {
        let (input, ty) = parts(ir, op);
        evaluate_integers(ir, [input], ty, |[x], width| Some(to(x, width)))
    }
}

fn to_float<L: Lane>(
    ir: &Ir,
    op: impl OpView,
    convert: fn(L, FloatFormat) -> Option<Float>,
) -> Option<Attr> {
    let (input, ty) = parts(ir, op);
    lanes::evaluate(ir, [input], ty, |[x]| convert(x, *ty.scalar(ir).get(ir)?))
}

fn to_integer(ir: &Ir, op: impl OpView, convert: fn(Float, u32) -> Option<Int>) -> Option<Attr> {
    let (input, ty) = parts(ir, op);
    lanes::evaluate(ir, [input], ty, |[x]| convert(x, width(ir, ty).filter(|&bits| bits <= 64)?))
}

/// A conversion that loses nothing is the same in every rounding mode.
fn exactly(x: Float, format: FloatFormat) -> Option<Float> {
    let (converted, is_exact) = x.convert(format);
    is_exact.then_some(converted)
}

fn same_bits(ir: &Ir, op: Bitcast) -> Option<Attr> {
    let (input, ty) = parts(ir, op);
    lanes::evaluate(ir, [input], ty, |[bits]: [u64; 1]| Some(bits))
}

/// outer(inner(x)) = x, if that has the right type
fn undo<Inner: OpView, Outer: OpView>(ir: &Ir, op: Outer) -> Option<Value> {
    let (input, ty) = parts(ir, op);
    let [x] = operands_of::<Inner, 1>(ir, input)?;
    (x.ty(ir) == ty).then_some(x)
}

/// truncf(extf(x)) = x, if the wider type holds every `x`
fn undo_widening(ir: &Ir, op: TruncF) -> Option<Value> {
    let x = undo::<ExtF, _>(ir, op)?;
    // Only among the formats of less than 16 bits can a wider one have less range or precision.
    matches!(op.input(ir).ty(ir).scalar(ir), Type::F32 | Type::F64).then_some(x)
}

/// extf(truncf(x)) = x, if both allow contraction
fn undo_contracted_rounding(ir: &Ir, op: ExtF) -> Option<Value> {
    let inner = op.input(ir).defined_by::<TruncF>(ir)?;
    let shared = op.fastmath(ir)? & inner.fastmath(ir)?;
    undo::<TruncF, _>(ir, op).filter(|_| shared.contains(FastMath::CONTRACT))
}

/// outer(inner(x)) = outer(x)
fn skip<Inner: OpView, Outer: SingleOp>(b: &mut Builder, op: Outer) -> Option<()> {
    let [x] = operands_of::<Inner, 1>(b, parts(b, op).0)?;
    b.set_operand(op.op(), 0, x);
    Some(())
}

/// trunci(trunci(x)) = trunci(x), with the flags that both have
fn truncate_twice(b: &mut Builder, op: TruncI) -> Option<()> {
    let shared = op.input(b).defined_by::<TruncI>(b)?.overflow(b) & op.overflow(b);
    op.set_overflow(b, shared);
    skip::<TruncI, _>(b, op)
}

/// extsi(extui(x)) = extui(x)
fn extend_zero_sign(b: &mut Builder, op: ExtSI) -> Option<Value> {
    let (input, ty) = parts(b, op);
    let [x] = operands_of::<ExtUI, 1>(b, input)?;
    Some(ExtUI::build(b, x, ty))
}

/// trunci(ext(x)) = ext(x) or trunci(x), by the widths
fn truncate_extension<Ext: SingleOp>(b: &mut Builder, op: TruncI) -> Option<Value> {
    let (input, ty) = parts(b, op);
    let [x] = operands_of::<Ext, 1>(b, input).filter(|[x]| x.ty(b) != ty)?;
    let kind = if width(b, x.ty(b)) < width(b, ty) { Ext::KIND } else { TruncI::KIND };
    Some(b.build(kind, &[x], ty))
}

/// index_cast(index_cast(x)) = x, if the type in between is wide enough for any width of `index`
fn undo_index_cast<V: SingleOp>(b: &mut Builder, op: V) -> Option<Value> {
    let x = undo::<V, V>(b, op)?;
    let is_lossless = match (width(b, x.ty(b)), width(b, parts(b, op).0.ty(b))) {
        (Some(outer), None) => outer <= 32,
        (None, Some(between)) => between >= 64,
        _ => false,
    };
    is_lossless.then_some(x)
}

/// Adds ext(x) ∘ ext(y) = ext(x ∘ y) for a bitwise op.
fn narrow_bitwise<V: SingleOp>(registry: &mut Registry) {
    fn narrow<V: SingleOp, Ext: SingleOp>(b: &mut Builder, op: V) -> Option<Value> {
        let pair @ [x, _] = before_extension::<Ext>(b, op)?;
        let (narrow, wide) = (x.ty(b), op.op().result(b).ty(b));
        let result = b.build(V::KIND, &pair, narrow);
        Some(b.build(Ext::KIND, &[result], wide))
    }
    registry.canonicalize(narrow::<V, ExtUI>).canonicalize(narrow::<V, ExtSI>);
}

/// The values of one type that an `Ext` has widened into the two operands of an op.
pub(super) fn before_extension<Ext: OpView>(ir: &Ir, op: impl OpView) -> Option<[Value; 2]> {
    let [lhs, rhs] = operands(ir, op);
    let ([x], [y]) = (operands_of::<Ext, 1>(ir, lhs)?, operands_of::<Ext, 1>(ir, rhs)?);
    (x.ty(ir) == y.ty(ir)).then_some([x, y])
}
