//! What an op on integers can be replaced by, given the intervals of its operands.

use gyre_integer_ranges::{Interval, Operator};
use gyre_ir_core::{Builder, Effects, Int, Ir, Op, OpKind, Type, Value};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::ops::*;

use super::Ranges;
use crate::comparison::Comparison;
use crate::integers::{operator_of, width_of};
use crate::linear::{Linear, low_zeros};

/// Enough for the elements of a word, the lanes of a vector and the threads of a workgroup.
const MOST_SPLIT_BITS: u32 = 10;

impl Ranges<'_> {
    /// A cheaper value for an op's only result, whose interval is given.
    #[inline]
    pub(super) fn simpler(&self, ir: &mut Ir, op: Op, interval: Option<Interval>) -> Option<Value> {
        let ty = op.result(ir).ty(ir);
        let only = match ty {
            Type::I1 => self.decide(ir, op).map(i64::from),
            _ => interval.and_then(Interval::only),
        };
        if let Some(number) = only.filter(|_| op.own_effects(ir) < Effects::Writes) {
            return Some(Constant::integer(&mut ir.builder_before(op), ty, number));
        }
        let width = width_of(ty)?;
        if let Some(magnitude) = op.get::<gl::SAbs>(ir) {
            return Some(magnitude.operand(ir)).filter(|&x| self.of(ir, x).is_natural());
        }
        let (operator, operands) = operator_of(ir, op)?;
        self.binary(&mut ir.builder_before(op), operator, operands, width)
    }

    fn decide(&self, ir: &Ir, op: Op) -> Option<bool> {
        let (test, [lhs, rhs]) = Comparison::of(ir, op)?;
        test.decide(self.of(ir, lhs), self.of(ir, rhs))
    }

    #[inline]
    fn binary(
        &self,
        b: &mut Builder,
        operator: Operator,
        [lhs, rhs]: [Value; 2],
        width: u32,
    ) -> Option<Value> {
        use Operator::*;
        if matches!(operator, Add | Subtract | Multiply | ShiftLeft | Or) {
            return None;
        }
        let x = self.of(b, lhs);
        let y = self.of(b, rhs);
        let are_natural = x.is_natural() && y.is_natural();
        let ordered =
            || (x.max <= y.min).then_some([lhs, rhs]).or((y.max <= x.min).then_some([rhs, lhs]));
        let log2 = |plus: i64| Int::from_signed(y.only()?.checked_add(plus)?, width).exact_log2();
        let distance = || u32::try_from(y.only()?).ok().filter(|&distance| distance < width);
        match operator {
            Min | Max if !are_natural => None,
            Min | SignedMin => ordered().map(|[least, _]| least),
            Max | SignedMax => ordered().map(|[_, greatest]| greatest),
            SignedDivide if are_natural => Some(UDiv::build(b, lhs, rhs)),
            Divide => log2(0).map(|bits| with(b, ShiftRightLogical::KIND, lhs, bits.into())),
            Remainder if x.is_natural() && x.max < y.min => Some(lhs),
            Remainder => log2(0).map(|bits| with(b, BitwiseAnd::KIND, lhs, !(-1 << bits))),
            And if x.is_within(Interval::up_to(y.max)) => log2(1).map(|_| lhs),
            And => self.low_bits(b, lhs, log2(1)?),
            SignedShiftRight => self
                .already_extended(b, lhs, distance()?, width)
                .or_else(|| x.is_natural().then(|| ShiftRightLogical::build(b, lhs, rhs))),
            ShiftRight => self.high_bits(b, lhs, distance().filter(|&bits| bits > 0)?, width),
            _ => None,
        }
    }

    /// x << n >> n = x, if x has n spare copies of its sign
    fn already_extended(&self, ir: &Ir, shifted: Value, bits: u32, width: u32) -> Option<Value> {
        let shift = shifted.defined_by::<ShiftLeftLogical>(ir)?;
        let is_same = lanes::all(ir, shift.rhs(ir), |it: Int| it.unsigned() == bits.into());
        let fits = self.of(ir, shift.lhs(ir)).is_within(Interval::of_width(width - bits));
        (is_same && fits).then(|| shift.lhs(ir))
    }

    /// (a + b) & (2ⁿ - 1) = b
    fn low_bits(&self, b: &mut Builder, value: Value, bits: u32) -> Option<Value> {
        let [high, low] = self.split(b, value, bits)?;
        let ty = value.ty(b);
        (!high.is_zero() && low.terms.len() <= 1).then(|| low.build(b, ty))
    }

    /// (a + b) >> n = a >> n, which the elements of one word share
    fn high_bits(&self, b: &mut Builder, value: Value, bits: u32, width: u32) -> Option<Value> {
        let [high, low] = self.split(b, value, bits)?;
        let ty = value.ty(b);
        let is_exact = self.of_sum(b, &high, width).is_some_and(Interval::is_natural);
        match high.divided(bits).filter(|_| is_exact) {
            Some(quotient) => Some(quotient.build(b, ty)),
            None if low.is_zero() => self.shifted_apart(b, &high, bits, value.ty(b)),
            None => {
                let multiple = high.build(b, ty);
                Some(with(b, ShiftRightLogical::KIND, multiple, bits.into()))
            }
        }
    }

    /// (a + b) >> n = (a >> n) + (b >> n), where b has only bits below all of a's
    ///
    /// The a is one term that may wrap around, such as a row's offset, and b shows its lanes.
    fn shifted_apart(&self, b: &mut Builder, sum: &Linear, bits: u32, ty: Type) -> Option<Value> {
        let width = width_of(ty)?;
        let zeros = sum.terms.iter().map(|&term| low_zeros(b, term)).max()?.min(width - 2);
        let [row, rest] = sum.split(b, zeros);
        let fits = self.of_sum(b, &rest, width)?.is_within(Interval::up_to(!(-1 << zeros)));
        let rest = rest.divided(bits).filter(|rest| fits && !rest.terms.is_empty())?;
        let row = row.build(b, ty);
        let rest = rest.build(b, ty);
        let row = with(b, ShiftRightLogical::KIND, row, bits.into());
        Some(IAdd::build(b, row, rest))
    }

    /// A value as a + b, where a is a multiple of 2ⁿ and b has only the n low bits.
    fn split(&self, ir: &Ir, value: Value, bits: u32) -> Option<[Linear; 2]> {
        let width = width_of(value.ty(ir)).filter(|&width| bits < width - 1)?;
        if bits > MOST_SPLIT_BITS {
            return None;
        }
        let [high, low] = Linear::of(ir, value)?.split(ir, bits);
        let fits = self.of_sum(ir, &low, width)?.is_within(Interval::up_to(!(-1 << bits)));
        fits.then_some([high, low])
    }

    /// The interval of a sum, unless it may wrap around.
    fn of_sum(&self, ir: &Ir, sum: &Linear, width: u32) -> Option<Interval> {
        sum.terms.iter().try_fold(Interval::exactly(sum.constant), |sum, &(value, factor)| {
            let [a, b] = self.of(ir, value).ends().map(|end| end * i128::from(factor));
            let [min, max] = sum.ends();
            Interval::spanning([min + a.min(b), max + a.max(b)], width)
        })
    }
}

fn with(b: &mut Builder, kind: OpKind, value: Value, number: i64) -> Value {
    let ty = value.ty(b);
    let number = Constant::integer(b, ty, number);
    b.build(kind, &[value, number], ty)
}
