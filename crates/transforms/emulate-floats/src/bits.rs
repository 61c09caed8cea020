//! Constants that are given by their bits.

use gyre_arith::Constant;
use gyre_ir_core::{Attr, Builder, OpKind, Value};

/// A constant with the type of a value, and some bits in each lane.
pub(crate) fn constant_like(b: &mut Builder, like: Value, bits: impl Into<u64>) -> Value {
    let value = Attr::from_bits(b, like.ty(b), [bits.into()]).expect("one number fills any shape");
    Constant::build(b, value)
}

/// Combines each lane with the constant that has some bits.
pub(crate) fn with(b: &mut Builder, kind: OpKind, lhs: Value, bits: impl Into<u64>) -> Value {
    let rhs = constant_like(b, lhs, bits);
    let ty = lhs.ty(b);
    b.build(kind, &[lhs, rhs], ty)
}
