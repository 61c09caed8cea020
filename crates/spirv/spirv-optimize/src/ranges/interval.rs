//! Intervals of integers, and what instructions make of them.

use std::sync::LazyLock;

use gyre_ir_core::{HandleMap, Ir, Op, OpKind, Type, Value};
use gyre_spirv_dialect::ops::*;

/// The bits of a signless scalar integer. Nothing is known about other types.
#[inline]
pub(crate) fn width_of(ty: Type) -> Option<u32> {
    match ty {
        Type::I32 => Some(32),
        Type::I64 => Some(64),
        Type::I16 => Some(16),
        Type::I8 => Some(8),
        _ => None,
    }
}

/// The least and the greatest that an integer can be, read as a signed number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) min: i64,
    pub(crate) max: i64,
}

impl Interval {
    pub(crate) fn of_width(width: u32) -> Self {
        let max = i64::MAX >> (64 - width);
        Self { min: !max, max }
    }

    pub(crate) fn exactly(number: i64) -> Self {
        Self { min: number, max: number }
    }

    pub(crate) fn up_to(max: i64) -> Self {
        Self { min: 0, max }
    }

    /// From the least to the greatest of some numbers, unless one doesn't fit a width.
    pub(crate) fn spanning<const N: usize>(ends: [i128; N], width: u32) -> Option<Self> {
        let (min, max) = (ends.into_iter().min()?, ends.into_iter().max()?);
        let interval = Self { min: min.try_into().ok()?, max: max.try_into().ok()? };
        interval.is_within(Self::of_width(width)).then_some(interval)
    }

    pub(crate) fn ends(self) -> [i128; 2] {
        [self.min.into(), self.max.into()]
    }

    pub(crate) fn only(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    pub(crate) fn is_natural(self) -> bool {
        self.min >= 0
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// An instruction that makes an integer of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    SignedDivide,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    And,
    /// Or `Xor`, whose results have the same bounds.
    Or,
    SignedMin,
    SignedMax,
    Min,
    Max,
}

static OPERATORS: LazyLock<HandleMap<OpKind, Option<Operator>>> = LazyLock::new(|| {
    use Operator::*;
    let rows: [(Operator, &[OpKind]); _] = [
        (Add, &[IAdd::KIND]),
        (Subtract, &[ISub::KIND]),
        (Multiply, &[IMul::KIND]),
        (SignedDivide, &[SDiv::KIND]),
        (Divide, &[UDiv::KIND]),
        (Remainder, &[UMod::KIND]),
        (ShiftLeft, &[ShiftLeftLogical::KIND]),
        (ShiftRight, &[ShiftRightLogical::KIND]),
        (SignedShiftRight, &[ShiftRightArithmetic::KIND]),
        (And, &[BitwiseAnd::KIND]),
        (Or, &[BitwiseOr::KIND, BitwiseXor::KIND]),
        (SignedMin, &[gl::SMin::KIND, cl::SMin::KIND]),
        (SignedMax, &[gl::SMax::KIND, cl::SMax::KIND]),
        (Min, &[gl::UMin::KIND, cl::UMin::KIND]),
        (Max, &[gl::UMax::KIND, cl::UMax::KIND]),
    ];
    let mut operators = HandleMap::new();
    for (operator, kinds) in rows {
        kinds.iter().for_each(|&kind| operators[kind] = Some(operator));
    }
    operators
});

impl Operator {
    /// What an op does, and its operands, if all its types are one that has intervals.
    #[inline]
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<(Self, [Value; 2])> {
        let operator = OPERATORS[op.kind(ir)]?;
        let operands: [Value; 2] = op.operands(ir).try_into().ok()?;
        let [lhs, rhs] = operands.map(|operand| operand.ty(ir));
        (lhs == rhs && width_of(lhs).is_some()).then_some((operator, operands))
    }

    #[inline]
    pub(crate) fn apply(self, x: Interval, y: Interval, width: u32) -> Interval {
        self.bounds(x, y, width).unwrap_or(Interval::of_width(width))
    }

    /// `None` where the result may wrap around or be undefined.
    #[inline]
    fn bounds(self, x: Interval, y: Interval, width: u32) -> Option<Interval> {
        let ([a, b], [c, d]) = (x.ends(), y.ends());
        // Each of these operations is monotonic in one operand while the other is fixed.
        let corners = |f: fn(i128, i128) -> i128| {
            Interval::spanning([f(a, c), f(a, d), f(b, c), f(b, d)], width)
        };
        let is_distance = y.is_within(Interval::up_to(i64::from(width) - 1));
        let are_natural = x.is_natural() && y.is_natural();
        let least_natural_max =
            || [x, y].iter().filter(|it| it.is_natural()).map(|it| it.max).min();
        match self {
            Self::Add => Interval::spanning([a + c, b + d], width),
            Self::Subtract => Interval::spanning([a - d, b - c], width),
            Self::Multiply => corners(|x, y| x * y),
            Self::SignedDivide if c > 0 => corners(|x, y| x / y),
            Self::Divide if c > 0 && x.is_natural() => corners(|x, y| x / y),
            Self::Divide if c > 0 => Interval::spanning([0, ((1 << width) - 1) / c], width),
            Self::Remainder if c > 0 && x.is_natural() => {
                Some(Interval::up_to(x.max.min(y.max - 1)))
            }
            Self::Remainder if c > 0 => Some(Interval::up_to(y.max - 1)),
            Self::ShiftLeft if is_distance => corners(|x, y| x << y),
            Self::SignedShiftRight if is_distance => corners(|x, y| x >> y),
            Self::ShiftRight if is_distance && x.is_natural() => corners(|x, y| x >> y),
            Self::ShiftRight if is_distance => {
                Interval::spanning([0, ((1 << width) - 1) >> c], width)
            }
            Self::Or if are_natural => {
                Some(Interval::up_to(i64::MAX >> ((x.max | y.max).leading_zeros() - 1)))
            }
            Self::SignedMin => corners(i128::min),
            Self::SignedMax => corners(i128::max),
            Self::Min if are_natural => corners(i128::min),
            Self::Max if are_natural => corners(i128::max),
            Self::And | Self::Min => least_natural_max().map(Interval::up_to),
            _ => None,
        }
    }
}
