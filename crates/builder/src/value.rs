//! Values, with their comparisons, conversions and functions.

use std::cmp::Ordering;
use std::marker::PhantomData;

use gyre_arith::*;
use gyre_ir_core::{Attr, Builder, OpKind, Type, Value};
use gyre_math as math;

use crate::scalar::Class;
use crate::{Float, Kernel, Number, Scalar};

/// A `T` that a kernel computes. It can be used in the block that made it, and in those within.
#[derive(Clone, Copy, Debug)]
pub struct Val<'k, T> {
    pub(crate) kernel: &'k Kernel,
    value: Value,
    ty: PhantomData<T>,
}

/// A [`Val<T>`], or a `T` that becomes a constant.
pub trait Operand<T> {
    /// The value in a kernel.
    ///
    /// # Panics
    /// If it belongs to another kernel.
    #[track_caller]
    fn value_in(self, kernel: &Kernel) -> Value;
}

impl<T: Scalar> Operand<T> for T {
    fn value_in(self, kernel: &Kernel) -> Value {
        kernel.constant(self).value
    }
}

impl<T> Operand<T> for Val<'_, T> {
    fn value_in(self, kernel: &Kernel) -> Value {
        assert!(std::ptr::eq(self.kernel, kernel), "the value belongs to another kernel");
        self.value
    }
}

impl Kernel {
    /// A value of this kernel with its Rust type, if it has that type.
    pub fn typed<T: Scalar>(&self, value: Value) -> Option<Val<'_, T>> {
        (value.ty(&self.ir.borrow()) == T::TYPE).then(|| Val::new(self, value))
    }

    #[track_caller]
    pub(crate) fn compute<T>(&self, build: impl FnOnce(&mut Builder) -> Value) -> Val<'_, T> {
        Val::new(self, self.with_builder(build))
    }

    /// Declares the next argument as a scalar.
    #[track_caller]
    pub fn scalar<T: Scalar>(&self) -> Val<'_, T> {
        Val::new(self, self.argument(|_| T::TYPE))
    }

    /// A constant. Operators also take a Rust number as their right side.
    #[track_caller]
    #[expect(clippy::missing_panics_doc, reason = "each scalar type has constants")]
    pub fn constant<T: Scalar>(&self, value: T) -> Val<'_, T> {
        self.compute(|b| {
            let value = Attr::from_bits(b, T::TYPE, [value.bits()]).expect("the type is a scalar");
            Constant::build(b, value)
        })
    }
}

impl<'k, T> Val<'k, T> {
    pub(crate) fn new(kernel: &'k Kernel, value: Value) -> Self {
        Self { kernel, value, ty: PhantomData }
    }

    /// The value in the IR, for [`Kernel::with_builder`].
    pub fn raw(self) -> Value {
        self.value
    }
}

macro_rules! comparisons {
    ($($(#[$doc:meta])* $name:ident: $signed:ident $unsigned:ident $float:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(self, other: impl Operand<T>) -> Val<'k, bool> {
            let (lhs, rhs) = (self.value, other.value_in(self.kernel));
            self.kernel.compute(|b| match T::CLASS {
                Class::Signed => CmpI::build(b, lhs, rhs, IntPredicate::$signed),
                Class::Unsigned => CmpI::build(b, lhs, rhs, IntPredicate::$unsigned),
                Class::Float => CmpF::build(b, lhs, rhs, FloatPredicate::$float),
            })
        }
    )*};
}

impl<'k, T: Scalar> Val<'k, T> {
    comparisons! {
        /// `self == other`.
        eq: Eq Eq Oeq;
        /// `self != other`, which holds for NaN.
        ne: Ne Ne Une;
        /// `self < other`.
        lt: Slt Ult Olt;
        /// `self <= other`.
        le: Sle Ule Ole;
        /// `self > other`.
        gt: Sgt Ugt Ogt;
        /// `self >= other`.
        ge: Sge Uge Oge;
    }

    /// `self as U`, except that a float outside the range of an integer gives poison.
    #[track_caller]
    pub fn cast<U: Number>(self) -> Val<'k, U> {
        self.kernel.compute(|b| convert(b, self.value, T::CLASS, (U::TYPE, U::CLASS)))
    }

    #[track_caller]
    pub(crate) fn unary(self, kind: OpKind) -> Self {
        self.kernel.compute(|b| b.build(kind, &[self.value], T::TYPE))
    }

    #[track_caller]
    pub(crate) fn binary(self, kind: OpKind, other: impl Operand<T>) -> Self {
        let operands = [self.value, other.value_in(self.kernel)];
        self.kernel.compute(|b| b.build(kind, &operands, T::TYPE))
    }
}

fn convert(b: &mut Builder, value: Value, from: Class, (ty, to): (Type, Class)) -> Value {
    use Class::*;
    let own = value.ty(b);
    let has_index = own == Type::INDEX || ty == Type::INDEX;
    let kind = match (from, to, own.bit_width(b).cmp(&ty.bit_width(b))) {
        _ if own == ty => return value,
        // `index` has 32 bits on Vulkan, and there is no op between it and a float.
        (Float, _, _) | (_, Float, _) if has_index => {
            let word = convert(b, value, from, (Type::I32, Unsigned));
            return convert(b, word, Unsigned, (ty, to));
        }
        (Signed, ..) if has_index => IndexCast::KIND,
        _ if has_index => IndexCastUI::KIND,
        (Float, Float, Ordering::Less) => ExtF::KIND,
        (Float, Float, _) => TruncF::KIND,
        (Float, Signed, _) => FPToSI::KIND,
        (Float, Unsigned, _) => FPToUI::KIND,
        (Signed, Float, _) => SIToFP::KIND,
        (Unsigned, Float, _) => UIToFP::KIND,
        (Signed, _, Ordering::Less) => ExtSI::KIND,
        (Unsigned, _, Ordering::Less) => ExtUI::KIND,
        _ => TruncI::KIND,
    };
    b.build(kind, &[value], ty)
}

impl<'k> Val<'k, bool> {
    /// `if self { then } else { otherwise }`, with both computed.
    #[track_caller]
    pub fn select<T: Scalar>(
        self,
        then: impl Operand<T>,
        otherwise: impl Operand<T>,
    ) -> Val<'k, T> {
        let (then, otherwise) = (then.value_in(self.kernel), otherwise.value_in(self.kernel));
        self.kernel.compute(|b| Select::build(b, self.value, then, otherwise))
    }
}

impl<T: Number> Val<'_, T> {
    /// The lesser of two. If one is NaN, it is the other.
    #[track_caller]
    pub fn min(self, other: impl Operand<T>) -> Self {
        self.binary(T::choose(MinSI::KIND, MinUI::KIND, MinNumF::KIND), other)
    }

    /// The greater of two. If one is NaN, it is the other.
    #[track_caller]
    pub fn max(self, other: impl Operand<T>) -> Self {
        self.binary(T::choose(MaxSI::KIND, MaxUI::KIND, MaxNumF::KIND), other)
    }
}

macro_rules! functions {
    ($($name:ident: $op:ident,)*) => {$(
        #[doc = concat!("As [`f32::", stringify!($name), "`].")]
        #[track_caller]
        pub fn $name(self) -> Self {
            self.unary(math::$op::KIND)
        }
    )*};
}

impl<T: Float> Val<'_, T> {
    functions! {
        abs: AbsF, ceil: Ceil, floor: Floor, round: Round, trunc: Trunc, sqrt: Sqrt,
        exp: Exp, exp2: Exp2, ln: Log, log2: Log2, sin: Sin, cos: Cos, tan: Tan, tanh: Tanh,
    }

    /// As [`f32::powf`].
    #[track_caller]
    pub fn powf(self, exponent: impl Operand<T>) -> Self {
        self.binary(math::PowF::KIND, exponent)
    }

    /// `self * factor + addend`, as `math.fma`.
    #[track_caller]
    pub fn mul_add(self, factor: impl Operand<T>, addend: impl Operand<T>) -> Self {
        let (factor, addend) = (factor.value_in(self.kernel), addend.value_in(self.kernel));
        self.kernel.compute(|b| math::Fma::build(b, self.value, factor, addend))
    }
}
