//! Operators and comparisons. Integers count as signed, except by `>>`. Comparisons of floats are
//! false for NaN.

use std::ops;

use gyre_ir_core::{OpKind, Type};
use gyre_spirv_conversion::floats::always_exact;
use gyre_spirv_dialect::ops::*;

use crate::num::{Num, Operand};

macro_rules! arithmetic {
    ($($operator:ident $method:ident: $float:ident, $integer:ident;)*) => {$(
        impl<'e, T: Operand<'e>> ops::$operator<T> for Num<'e> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                if !self.is_float() {
                    return self.combine($integer::KIND, other);
                }
                let operands = [self.value, other.beside(self).value];
                self.emit(|rewriter| always_exact(rewriter, $float::KIND, &operands))
            }
        }

        impl<'e> ops::$operator<Num<'e>> for f64 {
            type Output = Num<'e>;

            fn $method(self, other: Num<'e>) -> Num<'e> {
                self.beside(other).$method(other)
            }
        }
    )*};
}

arithmetic! {
    Add add: FAdd, IAdd;
    Sub sub: FSub, ISub;
    Mul mul: FMul, IMul;
    Div div: FDiv, SDiv;
}

macro_rules! bitwise {
    ($($operator:ident $method:ident: $integer:ident $(, $boolean:ident)?;)*) => {$(
        impl<'e, T: Operand<'e>> ops::$operator<T> for Num<'e> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                $(if self.scalar == Type::I1 {
                    return self.combine($boolean::KIND, other);
                })?
                self.combine($integer::KIND, other)
            }
        }
    )*};
}

bitwise! {
    BitAnd bitand: BitwiseAnd, LogicalAnd;
    BitOr bitor: BitwiseOr, LogicalOr;
    BitXor bitxor: BitwiseXor, LogicalNotEqual;
    Shl shl: ShiftLeftLogical;
    Shr shr: ShiftRightLogical;
}

impl ops::Neg for Num<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        match self.is_float() {
            true => self.emit(|rewriter| always_exact(rewriter, FNegate::KIND, &[self.value])),
            false => self.apply(SNegate::KIND),
        }
    }
}

impl ops::Not for Num<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.apply(if self.scalar == Type::I1 { LogicalNot::KIND } else { Not::KIND })
    }
}

macro_rules! comparisons {
    ($($method:ident: $float:ident, $integer:ident;)*) => {$(
        #[doc = concat!("Compares by `", stringify!($float), "` or `", stringify!($integer), "`.")]
        pub fn $method(self, other: impl Operand<'e>) -> Self {
            self.compare(if self.is_float() { $float::KIND } else { $integer::KIND }, other)
        }
    )*};
}

impl<'e> Num<'e> {
    /// An instruction on two numbers that gives a boolean for each lane.
    pub fn compare(self, kind: OpKind, other: impl Operand<'e>) -> Self {
        let operands = [self.value, other.beside(self).value];
        self.emit(|rewriter| {
            let ty = self.ty.with_scalar(rewriter, Type::I1);
            rewriter.build(kind, &operands, ty)
        })
    }

    comparisons! {
        eq: FOrdEqual, IEqual;
        ne: FOrdNotEqual, INotEqual;
        lt: FOrdLessThan, SLessThan;
        le: FOrdLessThanEqual, SLessThanEqual;
        gt: FOrdGreaterThan, SGreaterThan;
        ge: FOrdGreaterThanEqual, SGreaterThanEqual;
    }
}
