//! The exact operations on floats, and polynomials.

use gyre_ir_core::{OpKind, Type};
use gyre_spirv_conversion::Api;
use gyre_spirv_conversion::floats::{always_exact, always_rounding};
use gyre_spirv_dialect::ops::*;

use crate::num::Num;

/// Vulkan bounds the error of a division of `f32` up to this divisor.
pub const GREATEST_DIVISOR: f64 = (1u128 << 126) as f64;

impl Num<'_> {
    /// The first of two things for `f32`, and the second for `f64`.
    pub fn by_precision<T>(self, single: T, double: T) -> T {
        if self.scalar == Type::F64 { double } else { single }
    }

    /// Computes `f16` in `f32`, whose errors then hardly show.
    pub fn widened(self) -> Self {
        if self.scalar == Type::F16 { self.to_float(Type::F32) } else { self }
    }

    /// This float or signed integer, rounded to a type of float.
    pub fn to_float(self, scalar: Type) -> Self {
        let is_narrowing = matches!(
            (self.scalar, scalar),
            (Type::F64, Type::F32) | (Type::F64 | Type::F32, Type::F16)
        );
        if is_narrowing {
            return self.emit(|rewriter| {
                let ty = self.ty.with_scalar(rewriter, scalar);
                always_rounding(rewriter, FConvert::KIND, self.value, ty)
            });
        }
        self.convert(if self.is_float() { FConvert::KIND } else { ConvertSToF::KIND }, scalar)
    }

    /// This float, which must be in range, rounded toward zero.
    pub fn to_i32(self) -> Self {
        self.convert(ConvertFToS::KIND, Type::I32)
    }

    fn test(self, kind: OpKind) -> Self {
        self.convert(kind, Type::I1)
    }

    /// Whether it is NaN.
    pub fn is_nan(self) -> Self {
        self.test(IsNan::KIND)
    }

    /// Whether it is an infinity of either sign.
    pub fn is_infinite(self) -> Self {
        self.test(IsInf::KIND)
    }

    /// Whether it is neither infinite nor NaN. Only OpenCL has an instruction for it.
    pub fn is_finite(self) -> Self {
        match self.api() {
            Api::OpenCl => self.test(IsFinite::KIND),
            Api::Vulkan => self.abs().lt(f64::INFINITY),
        }
    }

    /// Whether the sign is set, as it is in -0. This needs no integers but those of 32 bits.
    pub fn has_sign(self) -> Self {
        self.to_float(Type::F32).convert(Bitcast::KIND, Type::I32).lt(0)
    }

    /// The negation where a condition holds, and this number elsewhere.
    pub fn negated_if(self, condition: Self) -> Self {
        self.unless(condition, -self)
    }

    /// The smaller of this and a limit. NaN stays.
    pub fn at_most(self, limit: f64) -> Self {
        self.unless(self.gt(limit), limit)
    }

    /// The nearest number to this in a range. NaN becomes `min`.
    pub fn clamp(self, min: f64, max: f64) -> Self {
        self.gt(min).select(self, min).at_most(max)
    }

    /// Rounded down to a whole number.
    pub fn floor(self) -> Self {
        self.apply(self.extended(gl::Floor::KIND, cl::Floor::KIND))
    }

    /// Rounded up to a whole number.
    pub fn ceil(self) -> Self {
        self.apply(self.extended(gl::Ceil::KIND, cl::Ceil::KIND))
    }

    /// Rounded toward zero to a whole number.
    ///
    /// Mesa's CPU driver takes `Trunc` and `RoundEven` of `f64` through `i32` on most processors.
    pub fn trunc(self) -> Self {
        if self.api() == Api::OpenCl || self.is_vulkan_double() {
            return self.floor().unless(self.lt(0.0), self.ceil());
        }
        self.apply(gl::Trunc::KIND)
    }

    /// The nearest whole number. A tie goes to the even one.
    pub fn round_even(self) -> Self {
        if !self.is_vulkan_double() {
            return self.apply(self.extended(gl::RoundEven::KIND, cl::Rint::KIND));
        }
        let below = self.floor();
        let above = self.ceil();
        let middle = below + 0.5;
        let is_odd = (below * 0.5).floor().lt(below * 0.5);
        below.unless(self.gt(middle) | (self.ge(middle) & is_odd), above)
    }

    /// The driver's square root.
    pub fn sqrt(self) -> Self {
        self.apply(self.extended(gl::Sqrt::KIND, cl::Sqrt::KIND))
    }

    /// `self / divisor` for a divisor of any size. Vulkan lets a driver multiply by the reciprocal,
    /// which is lost if it is a denormal.
    pub fn divided_by(self, divisor: Self) -> Self {
        if self.scalar != Type::F32 || self.api() == Api::OpenCl || self.may_approximate() {
            return self / divisor;
        }
        let factor = divisor.abs().gt(GREATEST_DIVISOR).select(self.constant(0.25), 1.0);
        (self * factor) / (divisor * factor)
    }

    /// The sum of `coefficient(n) * self^n` for `n` below `terms`.
    pub fn polynomial(self, terms: usize, coefficient: impl Fn(usize) -> f64) -> Self {
        let fma = self.extended(gl::Fma::KIND, cl::Fma::KIND);
        (0..terms - 1).rev().fold(self.constant(coefficient(terms - 1)), |sum, n| {
            let operands = [sum, self, self.constant(coefficient(n))].map(|part| part.value);
            self.emit(|rewriter| always_exact(rewriter, fma, &operands))
        })
    }
}
