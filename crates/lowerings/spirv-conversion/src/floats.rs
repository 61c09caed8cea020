//! Arithmetic on floats that a driver must do as written.
//!
//! Vulkan lets a driver fuse and reorder float arithmetic unless it is decorated `NoContraction`.

use gyre_arith::FastMath;
use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::attrs::{AttrCodec, DictionaryAttr};
use gyre_ir_core::{Attr, NewOp, Op, OpKind, Type, Value};

use crate::{Api, Rewriter};

#[derive(Clone, PartialEq, Eq, Hash)]
struct NoContraction;

impl MemoKey for NoContraction {
    type Value = Attr;
}

/// The fast-math flags of any op, with [those of the whole
/// lowering](crate::LoweringOptions::fast_math).
#[inline]
pub fn fast_math(rewriter: &Rewriter, op: Op) -> FastMath {
    let own = op.attrs(rewriter).iter().find_map(|&attr| FastMath::decode(rewriter, attr?));
    own.unwrap_or_default() | rewriter.converter().options().fast_math
}

/// Builds an op whose result has the type of its first operand. With
/// [exact floats](crate::LoweringOptions::exact_floats), the driver may not fuse or reorder it.
#[inline]
pub fn exact(rewriter: &mut Rewriter, kind: OpKind, operands: &[Value]) -> Value {
    let ty = operands[0].ty(rewriter);
    let is_exact = rewriter.converter().options().exact_floats;
    build(rewriter, kind, operands, ty, is_exact)
}

/// As [`exact`], unless the flags of the source's `op` waive that.
#[inline]
pub fn one_instruction(rewriter: &mut Rewriter, op: Op, kind: OpKind, operands: &[Value]) -> Value {
    // `NoContraction` forbids both, so one of the flags is not enough.
    if fast_math(rewriter, op).contains(FastMath::CONTRACT | FastMath::REASSOCIATE) {
        let ty = operands[0].ty(rewriter);
        return rewriter.build(kind, operands, ty);
    }
    exact(rewriter, kind, operands)
}

/// Builds the conversion to a float that `op` asks for. With exact floats, the driver may not skip
/// its rounding, as some do when the result is converted back.
pub fn rounding(rewriter: &mut Rewriter, op: Op, kind: OpKind, value: Value, ty: Type) -> Value {
    let is_exact = rewriter.converter().options().exact_floats
        && !fast_math(rewriter, op).contains(FastMath::CONTRACT | FastMath::REASSOCIATE);
    build(rewriter, kind, &[value], ty, is_exact)
}

/// As [`exact`], whatever the options say. It is for formulas that rely on each rounding.
pub fn always_exact(rewriter: &mut Rewriter, kind: OpKind, operands: &[Value]) -> Value {
    let ty = operands[0].ty(rewriter);
    build(rewriter, kind, operands, ty, true)
}

/// As [`always_exact`], for a conversion to a type.
pub fn always_rounding(rewriter: &mut Rewriter, kind: OpKind, value: Value, ty: Type) -> Value {
    build(rewriter, kind, &[value], ty, true)
}

#[inline]
fn build(
    rewriter: &mut Rewriter,
    kind: OpKind,
    operands: &[Value],
    ty: Type,
    is_exact: bool,
) -> Value {
    let is_needed = is_exact && rewriter.converter().api() == Api::Vulkan;
    let discardable = is_needed.then(|| no_contraction(rewriter));
    rewriter.create(NewOp { discardable, ..NewOp::new(kind, operands, &[ty]) }).result(rewriter)
}

fn no_contraction(rewriter: &mut Rewriter) -> Attr {
    rewriter.recall(&NoContraction).unwrap_or_else(|| {
        let dictionary =
            DictionaryAttr::default().with(rewriter, "no_contraction", Some(Attr::UNIT));
        let attr = rewriter.attr(dictionary);
        rewriter.remember(NoContraction, attr);
        attr
    })
}
