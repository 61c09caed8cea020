//! An integer as a sum of multiples of other values, which shows its low bits and its neighbours.

use gyre_integer_ranges::Operator;
use gyre_ir_core::{Builder, Definition, Int, Ir, Type, Value};
use gyre_spirv_dialect::ops::*;
use smallvec::SmallVec;

use crate::counter::Counter;
use crate::integers::{number, operator_of, width_of};

/// How many ops are looked through, so that a long chain takes linear time.
const MOST_OPS: u32 = 16;

/// A value and its factor.
pub(crate) type Term = (Value, i64);

/// It equals the integer where both wrap around at the width of its type.
#[derive(Clone, Default)]
pub(crate) struct Linear {
    pub(crate) terms: SmallVec<[Term; 4]>,
    pub(crate) constant: i64,
}

impl Linear {
    /// `None` unless the value is a signless scalar.
    pub(crate) fn of(ir: &Ir, value: Value) -> Option<Self> {
        let width = width_of(value.ty(ir))?;
        let mut sum = Self::default();
        sum.add(ir, (value, 1), width, &mut { MOST_OPS });
        let wrap = |number: &mut i64| *number = Int::from_signed(*number, width).signed();
        sum.terms.iter_mut().map(|term| &mut term.1).chain([&mut sum.constant]).for_each(wrap);
        sum.terms.retain(|term| term.1 != 0);
        Some(sum)
    }

    fn add(&mut self, ir: &Ir, (value, factor): Term, width: u32, ops_left: &mut u32) {
        if let Some(number) = number(ir, value) {
            self.constant = self.constant.wrapping_add(number.wrapping_mul(factor));
        } else if *ops_left > 0
            && let Some(parts) = parts(ir, value, width)
        {
            *ops_left -= 1;
            for (part, times) in parts.into_iter().filter(|part| part.1 != 0) {
                self.add(ir, (part, factor.wrapping_mul(times)), width, ops_left);
            }
        } else if let Some(term) = self.terms.iter_mut().find(|term| term.0 == value) {
            term.1 = term.1.wrapping_add(factor);
        } else {
            self.terms.push((value, factor));
        }
    }

    /// A multiple of `2^bits`, and the rest, whose constant is the least that isn't negative.
    pub(crate) fn split(&self, ir: &Ir, bits: u32) -> [Self; 2] {
        let is_multiple = |term: &Term| low_zeros(ir, *term) >= bits;
        let (high, low) = self.terms.iter().copied().partition(is_multiple);
        let multiple = self.constant >> bits << bits;
        let rest = self.constant.wrapping_sub(multiple);
        [Self { terms: high, constant: multiple }, Self { terms: low, constant: rest }]
    }

    /// The sum with each factor divided by `2^bits`, if that leaves no remainder.
    pub(crate) fn divided(&self, bits: u32) -> Option<Self> {
        let divide = |number: i64| (number.trailing_zeros() >= bits).then_some(number >> bits);
        let terms = self.terms.iter().map(|&(value, factor)| Some((value, divide(factor)?)));
        Some(Self { terms: terms.collect::<Option<_>>()?, constant: divide(self.constant)? })
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.constant == 0
    }

    pub(crate) fn build(&self, b: &mut Builder, ty: Type) -> Value {
        let mut sum = None;
        for &(mut value, factor) in &self.terms {
            if factor != 1 {
                let factor = Constant::integer(b, ty, factor);
                value = IMul::build(b, value, factor);
            }
            sum = Some(sum.map_or(value, |sum| IAdd::build(b, sum, value)));
        }
        if let (Some(sum), 0) = (sum, self.constant) {
            return sum;
        }
        let constant = Constant::integer(b, ty, self.constant);
        sum.map_or(constant, |sum| IAdd::build(b, sum, constant))
    }
}

/// The two terms that an op adds.
fn parts(ir: &Ir, value: Value, width: u32) -> Option<[Term; 2]> {
    let (operator, [lhs, rhs]) = operator_of(ir, value.defining_op(ir)?)?;
    Some(match operator {
        Operator::Add => [(lhs, 1), (rhs, 1)],
        Operator::Subtract => [(lhs, 1), (rhs, -1)],
        Operator::Multiply => match number(ir, rhs) {
            Some(factor) => [(lhs, factor), (rhs, 0)],
            None => [(lhs, 0), (rhs, number(ir, lhs)?)],
        },
        Operator::ShiftLeft => {
            let distance = number(ir, rhs).filter(|it| (0..width.into()).contains(it))?;
            [(lhs, 1 << distance), (rhs, 0)]
        }
        _ => return None,
    })
}

/// How many of a term's low bits are known to be zero.
pub(crate) fn low_zeros(ir: &Ir, (value, factor): Term) -> u32 {
    factor.trailing_zeros() + zeros_of(ir, value, 4)
}

fn zeros_of(ir: &Ir, value: Value, depth: u32) -> u32 {
    if let Some(number) = number(ir, value) {
        return number.trailing_zeros();
    }
    let inner = |value| depth.checked_sub(1).map_or(0, |depth| zeros_of(ir, value, depth));
    match value.definition(ir) {
        Definition::Arg(..) => match Counter::with_value(ir, value) {
            Some(Counter { first, step: (Operator::Add | Operator::Subtract, step), .. }) => {
                inner(first).min(inner(step))
            }
            _ => 0,
        },
        Definition::Result(op, _) => match operator_of(ir, op) {
            Some((operator, [lhs, rhs])) => {
                operator.trailing_zeros(|| inner(lhs), || inner(rhs), number(ir, rhs))
            }
            None => 0,
        },
    }
}
