//! The steps of reductions and atomic updates.

use gyre_interpreter::{Assembler, Format, Lane, Machine, Register, Scalar};
use gyre_ir_core::{Attr, Float, OpKind, SingleOp};
use gyre_rewrite_driver::laws::Law;

use super::float::{fused_multiply_add, in_any_format};
use crate::rules::float::FloatRows;
use crate::rules::{self, IntegerRows};
use crate::*;

/// Finds what one op computes among the rows of the folds.
struct Search<C> {
    op: OpKind,
    found: Option<C>,
}

impl IntegerRows for Search<rules::Compute> {
    fn row<V: SingleOp>(&mut self, compute: rules::Compute, _: &'static [Law]) {
        if V::KIND == self.op {
            self.found = Some(compute);
        }
    }
}

impl FloatRows for Search<rules::float::Compute> {
    fn row<V: SingleOp>(&mut self, compute: rules::float::Compute, _: fn(Float) -> bool) {
        if V::KIND == self.op {
            self.found = Some(compute);
        }
    }
}

/// The op that a kind stands for.
fn op_of(kind: CombiningKind, format: Format) -> OpKind {
    match (kind, format) {
        (CombiningKind::Add, Format::Float(_)) => AddF::KIND,
        (CombiningKind::Mul, Format::Float(_)) => MulF::KIND,
        (CombiningKind::Add, _) => AddI::KIND,
        (CombiningKind::Mul, _) => MulI::KIND,
        (CombiningKind::MinUI, _) => MinUI::KIND,
        (CombiningKind::MinSI, _) => MinSI::KIND,
        (CombiningKind::MaxUI, _) => MaxUI::KIND,
        (CombiningKind::MaxSI, _) => MaxSI::KIND,
        (CombiningKind::And, _) => AndI::KIND,
        (CombiningKind::Or, _) => OrI::KIND,
        (CombiningKind::Xor, _) => XOrI::KIND,
        (CombiningKind::MinNumF, _) => MinNumF::KIND,
        (CombiningKind::MaxNumF, _) => MaxNumF::KIND,
        (CombiningKind::MinimumF, _) => MinimumF::KIND,
        (CombiningKind::MaximumF, _) => MaximumF::KIND,
    }
}

/// Two numbers of one format, combined.
///
/// # Panics
/// If the kind doesn't suit the format.
pub fn combine_numbers(kind: CombiningKind, [a, b]: [Scalar; 2]) -> Lane {
    let op = op_of(kind, a.format);
    if let Format::Float(_) = a.format {
        let mut search = Search::<rules::float::Compute> { op, found: None };
        rules::float::binary_ops(&mut search);
        let compute = search.found.expect("the kind is for floats");
        return in_any_format([a.float(), b.float()], |[a, b]| compute(a, b)).into();
    }
    let mut search = Search::<rules::Compute> { op, found: None };
    rules::integer::binary_ops(&mut search);
    let compute = search.found.expect("the kind is for integers");
    compute(a.int(), b.int()).expect("no kind divides or shifts").into()
}

/// As [`combine_numbers`], with the poison of the lanes and a device's width of `index`.
pub fn combine(m: &mut Machine, kind: CombiningKind, format: Format, lhs: Lane, rhs: Lane) -> Lane {
    m.compute(format, [lhs, rhs], |pair| combine_numbers(kind, pair))
}

/// A total, combined with the product of two factors. A sum of floats is rounded once.
pub fn multiply_add(
    m: &mut Machine,
    kind: CombiningKind,
    format: Format,
    total: Lane,
    [a, b]: [Lane; 2],
) -> Lane {
    if let (CombiningKind::Add, Format::Float(_)) = (kind, format) {
        return m
            .compute(format, [a, b, total], |it| fused_multiply_add(it.map(Scalar::float)).into());
    }
    let product = combine(m, CombiningKind::Mul, format, a, b);
    combine(m, kind, format, total, product)
}

impl AtomicKind {
    /// What the update stores, from the old element and its operand.
    pub fn apply(self, m: &mut Machine, format: Format, old: Lane, value: Lane) -> Lane {
        self.combining().map_or(value, |kind| combine(m, kind, format, old, value))
    }
}

/// A register that holds a number, such as [an identity](CombiningKind::identity).
///
/// # Panics
/// If the attribute is no integer and no float.
pub fn number_register(asm: &mut Assembler, number: Attr) -> Register {
    let bits = match number.as_int(asm) {
        Some(integer) => integer.unsigned(),
        None => number.as_float(asm).expect("it is a number").bits() as u64,
    };
    asm.constant_index(bits.cast_signed())
}
