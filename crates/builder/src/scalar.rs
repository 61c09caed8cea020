//! The Rust types that stand for those of a kernel.

use gyre_ir_core::Type;

/// Which ops a type takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Signed,
    Unsigned,
    Float,
}

pub trait Sealed: Copy {
    const TYPE: Type;
    const CLASS: Class;

    fn bits(self) -> u64;

    /// The one of three things that suits the type.
    fn choose<T>(signed: T, unsigned: T, float: T) -> T {
        match Self::CLASS {
            Class::Signed => signed,
            Class::Unsigned => unsigned,
            Class::Float => float,
        }
    }
}

/// A type that a kernel computes with: `bool` or a [`Number`].
pub trait Scalar: Sealed {}

/// An [`Integer`] or a [`Float`].
pub trait Number: Scalar {}

/// `bool` or an [`Integer`].
pub trait Bits: Scalar {}

/// `i8` to `i64`, `u8` to `u64`, and `usize` for `index`. Arithmetic wraps around.
pub trait Integer: Number + Bits {}

/// `f32` or `f64`.
pub trait Float: Number {}

macro_rules! scalars {
    ($($rust:ty: $ty:ident, $class:ident, $bits:expr, [$($marker:ident)*];)*) => {$(
        impl Sealed for $rust {
            const TYPE: Type = Type::$ty;
            const CLASS: Class = Class::$class;

            fn bits(self) -> u64 {
                $bits(self) as u64
            }
        }

        impl Scalar for $rust {}
        $(impl $marker for $rust {})*
    )*};
}

scalars! {
    bool: I1, Unsigned, u8::from, [Bits];
    i8: I8, Signed, i8::cast_unsigned, [Number Bits Integer];
    i16: I16, Signed, i16::cast_unsigned, [Number Bits Integer];
    i32: I32, Signed, i32::cast_unsigned, [Number Bits Integer];
    i64: I64, Signed, i64::cast_unsigned, [Number Bits Integer];
    u8: I8, Unsigned, u8::from, [Number Bits Integer];
    u16: I16, Unsigned, u16::from, [Number Bits Integer];
    u32: I32, Unsigned, u32::from, [Number Bits Integer];
    u64: I64, Unsigned, u64::from, [Number Bits Integer];
    usize: INDEX, Unsigned, usize::from, [Number Bits Integer];
    f32: F32, Float, f32::to_bits, [Number Float];
    f64: F64, Float, f64::to_bits, [Number Float];
}
