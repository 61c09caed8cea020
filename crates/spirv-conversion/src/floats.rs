//! Arithmetic on floats that a driver must do as written.
//!
//! Vulkan lets a driver fuse and reorder float arithmetic unless it is decorated `NoContraction`.

use gyre_arith::FastMath;
use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::attrs::{AttrCodec, DictionaryAttr};
use gyre_ir_core::{Attr, NewOp, Op, OpKind, Value};

use crate::{Api, Rewriter};

#[derive(Clone, PartialEq, Eq, Hash)]
struct NoContraction;

impl MemoKey for NoContraction {
    type Value = Attr;
}

/// The fast-math flags of any op, with [those of the whole lowering](crate::Options::fast_math).
#[inline]
pub fn fast_math(rewriter: &Rewriter, op: Op) -> FastMath {
    let own = op.attrs(rewriter).iter().find_map(|&attr| FastMath::decode(rewriter, attr?));
    own.unwrap_or_default() | rewriter.converter().options().fast_math
}

/// Builds an op whose result has the type of its first operand. With
/// [exact floats](crate::Options::exact_floats), the driver may not fuse or reorder it.
#[inline]
pub fn exact(rewriter: &mut Rewriter, kind: OpKind, operands: &[Value]) -> Value {
    build(rewriter, kind, operands, rewriter.converter().options().exact_floats)
}

/// As [`exact`], whatever the options say. It is for formulas that rely on each rounding.
pub fn always_exact(rewriter: &mut Rewriter, kind: OpKind, operands: &[Value]) -> Value {
    build(rewriter, kind, operands, true)
}

#[inline]
fn build(rewriter: &mut Rewriter, kind: OpKind, operands: &[Value], is_exact: bool) -> Value {
    let is_needed = is_exact && rewriter.converter().api() == Api::Vulkan;
    let discardable = is_needed.then(|| no_contraction(rewriter));
    let ty = [operands[0].ty(rewriter)];
    rewriter.create(NewOp { discardable, ..NewOp::new(kind, operands, &ty) }).result(rewriter)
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
