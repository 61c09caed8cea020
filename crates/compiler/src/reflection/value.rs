//! The values of a host's function, in terms of its parameters.

/// A value of a host's function. An integer is a signed one of 64 bits, and an `i1` is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum HostValue {
    /// A constant integer.
    Integer(i64),
    /// A constant float, by its bits.
    FloatBits(u64),
    /// The function's parameter at a position.
    Parameter(usize),
    /// A buffer that the function allocates, by its position among those.
    Scratch(usize),
    /// A constant buffer, by its [name](super::Weight::name).
    Weight(String),
    /// Some elements of another buffer.
    View(Box<View>),
    /// A size of a memref that the function takes.
    Size {
        /// The position of the parameter.
        parameter: usize,
        /// The dimension.
        dim: usize,
    },
    /// An integer that is computed from two others.
    Computed {
        /// How they are combined.
        operator: Operator,
        /// The left and the right one.
        operands: Box<[HostValue; 2]>,
    },
    /// The second number if the first is 1, and else the third.
    Select(Box<[HostValue; 3]>),
}

/// Element `[i, j]` is number `offset + i * strides[0] + j * strides[1]` of a dense buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct View {
    /// The buffer, which is no view itself.
    pub buffer: HostValue,
    /// Where element `[0, 0]` is.
    pub offset: HostValue,
    /// The sizes, outermost first.
    pub shape: Vec<HostValue>,
    /// The stride of each dimension.
    pub strides: Vec<HostValue>,
}

/// An operation on integers of 64 bits, which wraps. `S` takes them as signed, and `U` as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Operator {
    /// The sum.
    Add,
    /// The difference.
    Sub,
    /// The product.
    Mul,
    /// The quotient, rounded toward zero.
    DivS,
    /// The quotient, rounded down.
    DivU,
    /// The quotient, rounded up.
    CeilDivS,
    /// The quotient, rounded up.
    CeilDivU,
    /// The quotient, rounded down.
    FloorDivS,
    /// What [`Operator::DivS`] leaves.
    RemS,
    /// What [`Operator::DivU`] leaves.
    RemU,
    /// The lesser.
    MinS,
    /// The lesser.
    MinU,
    /// The greater.
    MaxS,
    /// The greater.
    MaxU,
    /// The bits that both have.
    And,
    /// The bits that either has.
    Or,
    /// The bits in which they differ.
    Xor,
    /// The left one, shifted up by the right one.
    Shl,
    /// The left one, shifted down with copies of its sign.
    ShrS,
    /// The left one, shifted down with zeros.
    ShrU,
    /// 1 if they are equal, and else 0.
    Eq,
    /// 1 if the left one is less, and else 0.
    LessS,
    /// 1 if the left one is less, and else 0.
    LessU,
    /// The low bits of the left operand, as a signed number. The right one says how many.
    Truncate,
}

impl Operator {
    /// The result. `None` for a division by zero, and for a shift by more than the width.
    pub fn apply(self, lhs: i64, rhs: i64) -> Option<i64> {
        let (left, right) = (lhs.cast_unsigned(), rhs.cast_unsigned());
        let is_inexact = lhs.checked_rem(rhs).is_some_and(|rest| rest != 0);
        let is_negative = (lhs < 0) != (rhs < 0);
        Some(match self {
            Self::Add => lhs.wrapping_add(rhs),
            Self::Sub => lhs.wrapping_sub(rhs),
            Self::Mul => lhs.wrapping_mul(rhs),
            Self::DivS => lhs.checked_div(rhs)?,
            Self::DivU => left.checked_div(right)?.cast_signed(),
            Self::CeilDivS => lhs.checked_div(rhs)? + i64::from(is_inexact && !is_negative),
            Self::CeilDivU if right == 0 => return None,
            Self::CeilDivU => left.div_ceil(right).cast_signed(),
            Self::FloorDivS => lhs.checked_div(rhs)? - i64::from(is_inexact && is_negative),
            Self::RemS => lhs.checked_rem(rhs)?,
            Self::RemU => left.checked_rem(right)?.cast_signed(),
            Self::MinS => lhs.min(rhs),
            Self::MinU => left.min(right).cast_signed(),
            Self::MaxS => lhs.max(rhs),
            Self::MaxU => left.max(right).cast_signed(),
            Self::And => lhs & rhs,
            Self::Or => lhs | rhs,
            Self::Xor => lhs ^ rhs,
            Self::Shl => lhs.checked_shl(rhs.try_into().ok()?)?,
            Self::ShrS => lhs.checked_shr(rhs.try_into().ok()?)?,
            Self::ShrU => left.checked_shr(rhs.try_into().ok()?)?.cast_signed(),
            Self::Eq => (lhs == rhs).into(),
            Self::LessS => (lhs < rhs).into(),
            Self::LessU => (left < right).into(),
            Self::Truncate => {
                let spare = 64_u32.checked_sub(rhs.try_into().ok()?)?;
                lhs.checked_shl(spare)? >> spare
            }
        })
    }
}

/// A description is a tree, which would grow exponentially with values that are used twice.
const MAX_OPERATORS: usize = 256;

/// Readers of JSON limit its nesting, often to 128 levels. An operator takes three.
const MAX_DEPTH: usize = 32;

impl HostValue {
    /// The integer, if it is a constant one.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(number) => Some(number),
            _ => None,
        }
    }

    /// The buffer beneath a view, and any other value itself.
    pub fn buffer(&self) -> &Self {
        match self {
            Self::View(view) => &view.buffer,
            other => other,
        }
    }

    /// Folds what it can. `None` if the description would be too large.
    pub(super) fn compute(operator: Operator, lhs: Self, rhs: Self) -> Option<Self> {
        use Operator::*;
        match (operator, lhs.as_integer(), rhs.as_integer()) {
            (_, Some(left), Some(right)) => operator.apply(left, right).map(Self::Integer),
            (Add, Some(0), _) | (Mul, Some(1), _) | (Mul, _, Some(0)) => Some(rhs),
            (Add | Sub, _, Some(0)) | (Mul, Some(0), _) => Some(lhs),
            (Mul | DivS | DivU | CeilDivS | CeilDivU | FloorDivS, _, Some(1)) => Some(lhs),
            (MinS | MinU | MaxS | MaxU, ..) if lhs == rhs => Some(lhs),
            (Eq, ..) if lhs == rhs => Some(Self::Integer(1)),
            _ => Self::Computed { operator, operands: Box::new([lhs, rhs]) }.if_small(),
        }
    }

    /// As [`HostValue::compute`], for a choice between numbers.
    pub(super) fn select(condition: Self, if_true: Self, if_false: Self) -> Option<Self> {
        match condition {
            _ if if_true == if_false => Some(if_true),
            Self::Integer(0) => Some(if_false),
            Self::Integer(_) => Some(if_true),
            _ => Self::Select(Box::new([condition, if_true, if_false])).if_small(),
        }
    }

    fn if_small(self) -> Option<Self> {
        let (operators, depth) = self.measure();
        (operators <= MAX_OPERATORS && depth <= MAX_DEPTH).then_some(self)
    }

    /// The operators of a number, in all and on its longest path.
    fn measure(&self) -> (usize, usize) {
        let operands = match self {
            Self::Computed { operands, .. } => &operands[..],
            Self::Select(operands) => &operands[..],
            _ => return (0, 0),
        };
        let (mut operators, mut depth) = (0, 0);
        for (own_operators, own_depth) in operands.iter().map(Self::measure) {
            operators += own_operators;
            depth = depth.max(own_depth);
        }
        (operators + 1, depth + 1)
    }
}
