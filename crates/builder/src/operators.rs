//! Rust's operators on values. Division by zero is undefined, and a shift by the width is poison.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

use gyre_arith::*;

use crate::scalar::Class;
use crate::{Bits, Integer, Number, Operand, Val};

macro_rules! operators {
    ($($trait:ident::$method:ident for $bound:ident: $signed:ident $unsigned:ident $float:ident;)*)
    => {$(
        impl<T: $bound, R: Operand<T>> $trait<R> for Val<'_, T> {
            type Output = Self;

            #[track_caller]
            fn $method(self, other: R) -> Self {
                self.binary(T::choose($signed::KIND, $unsigned::KIND, $float::KIND), other)
            }
        }
    )*};
    ($($trait:ident::$method:ident for $bound:ident: $signed:ident $unsigned:ident;)*) => {
        operators!($($trait::$method for $bound: $signed $unsigned $unsigned;)*);
    };
}

operators! {
    Add::add for Number: AddI AddI AddF;
    Sub::sub for Number: SubI SubI SubF;
    Mul::mul for Number: MulI MulI MulF;
    Div::div for Number: DivSI DivUI DivF;
    Rem::rem for Number: RemSI RemUI RemF;
}

operators! {
    BitAnd::bitand for Bits: AndI AndI;
    BitOr::bitor for Bits: OrI OrI;
    BitXor::bitxor for Bits: XOrI XOrI;
    Shl::shl for Integer: ShLI ShLI;
    Shr::shr for Integer: ShRSI ShRUI;
}

impl<T: Number> Neg for Val<'_, T> {
    type Output = Self;

    #[track_caller]
    fn neg(self) -> Self {
        match T::CLASS {
            Class::Float => self.unary(NegF::KIND),
            _ => self.kernel.compute(|b| Constant::integer(b, T::TYPE, 0)) - self,
        }
    }
}

impl<T: Bits> Not for Val<'_, T> {
    type Output = Self;

    #[track_caller]
    fn not(self) -> Self {
        self ^ self.kernel.compute(|b| Constant::integer(b, T::TYPE, -1))
    }
}
