//! The induction variable of an `scf.for`, which must not wrap around.
//!
//! With `upper` near the type's maximum, `i + step` can overflow and be below `upper` again. The
//! loop must end there all the same.

use gyre_arith::{AndI, ExtSI, ExtUI, IndexCast, IndexCastUI, MinSI, MinUI, RemUI};
use gyre_ir_core::{Int, Ir, Type, Value};
use gyre_scf::{For, ForOperands};
use gyre_spirv_conversion::Rewriter;
use gyre_spirv_conversion::integers::{Extension, extend, to_register};
use gyre_spirv_dialect::ops::{IAdd, ISub, SLessThan, Select, ULessThan};

/// The bounds and the step, as numbers whose every bit is right.
pub(crate) struct Counter {
    pub(crate) lower: Value,
    upper: Value,
    step: Value,
    source_type: Type,
    is_unsigned: bool,
    may_overflow: bool,
}

impl Counter {
    pub(crate) fn new(rewriter: &mut Rewriter, op: For, new: &ForOperands) -> Self {
        let source_type = op.lower(rewriter).ty(rewriter);
        let is_unsigned = op.unsigned(rewriter);
        let extension = if is_unsigned { Extension::Zero } else { Extension::Sign };
        let [lower, upper, step] = [new.lower, new.upper, new.step]
            .map(|value| extend(rewriter, value, source_type, extension));
        let register = lower.ty(rewriter).bit_width(rewriter).expect("the counter is an integer");
        let range =
            Range { width: source_type.bit_width(rewriter).unwrap_or(register), is_unsigned };
        let may_overflow =
            range.greatest_sum(rewriter, op) > Range { width: register, ..range }.max();
        Self { lower, upper, step, source_type, is_unsigned, may_overflow }
    }

    /// The count as the loop's body sees it.
    pub(crate) fn induction_variable(&self, rewriter: &mut Rewriter, count: Value) -> Value {
        to_register(rewriter, count, self.source_type)
    }

    pub(crate) fn is_in_range(&self, rewriter: &mut Rewriter, count: Value) -> Value {
        let less = if self.is_unsigned { ULessThan::build } else { SLessThan::build };
        less(rewriter, count, self.upper)
    }

    /// The count after one that was in range: `count + step`, or `upper` if that would pass it.
    pub(crate) fn advance(&self, rewriter: &mut Rewriter, count: Value) -> Value {
        let next = IAdd::build(rewriter, count, self.step);
        if !self.may_overflow {
            return next;
        }
        // The count is below `upper`, so their difference is exact as an unsigned number.
        let left = ISub::build(rewriter, self.upper, count);
        let stays_in_range = ULessThan::build(rewriter, self.step, left);
        Select::build(rewriter, stays_in_range, next, self.upper)
    }
}

/// The numbers that a loop's type holds.
#[derive(Clone, Copy)]
struct Range {
    width: u32,
    is_unsigned: bool,
}

impl Range {
    fn max(self) -> i128 {
        (1 << (self.width - u32::from(!self.is_unsigned))) - 1
    }

    fn constant(self, ir: &Ir, value: Value) -> Option<i128> {
        let int: Int = value.constant(ir)?.as_int(ir)?.zext(self.width);
        Some(if self.is_unsigned { int.unsigned().into() } else { int.signed().into() })
    }

    /// A bound on `count + step` over all iterations.
    fn greatest_sum(self, ir: &Ir, op: For) -> i128 {
        let [lower, upper, step] = [op.lower(ir), op.upper(ir), op.step(ir)];
        match [lower, upper, step].map(|value| self.constant(ir, value)) {
            [Some(lower), Some(upper), Some(step @ 1..)] if lower < upper => {
                lower + (upper - lower + step - 1) / step * step
            }
            _ => self.upper_bound(ir, upper) - 1 + self.upper_bound(ir, step),
        }
    }

    /// A number that a value can't exceed, from the op that defines it.
    fn upper_bound(self, ir: &Ir, value: Value) -> i128 {
        let from_op = || {
            let op = value.defining_op(ir)?;
            match *op.operands(ir) {
                [input] => {
                    let width = input.ty(ir).bit_width(ir).filter(|&width| width < self.width)?;
                    let is_unsigned = op.is::<ExtUI>(ir) || op.is::<IndexCastUI>(ir);
                    let is_signed =
                        !self.is_unsigned && (op.is::<ExtSI>(ir) || op.is::<IndexCast>(ir));
                    (is_unsigned || is_signed).then(|| Self { width, is_unsigned }.max())
                }
                [_, limit] => {
                    let is_signed_min = !self.is_unsigned && op.is::<MinSI>(ir);
                    let is_limit = is_signed_min
                        || op.is::<AndI>(ir)
                        || op.is::<MinUI>(ir)
                        || op.is::<RemUI>(ir);
                    self.constant(ir, limit).filter(|&limit| is_limit && limit >= 0)
                }
                _ => None,
            }
        };
        self.constant(ir, value).or_else(from_op).unwrap_or(self.max())
    }
}
