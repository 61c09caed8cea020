//! Taking the exponent out of an `f32` or an `f64`, and putting one in.
//!
//! This works on the bits, which every API has. Only an `f64` on Vulkan takes instructions, since
//! the target may lack `i64`.

use gyre_ir_core::Type;
use gyre_spirv_conversion::Api;
use gyre_spirv_dialect::ops::{Bitcast, SConvert, ShiftRightArithmetic, gl};

use crate::num::Num;

impl Num<'_> {
    /// The bits of this type's significand, with the hidden one.
    pub fn precision(self) -> i64 {
        self.by_precision(24, 53)
    }

    /// The exponent of this type's greatest power of two, which is also its bias.
    pub fn max_exponent(self) -> i64 {
        self.by_precision(127, 1023)
    }

    fn bits_type(self) -> Type {
        self.by_precision(Type::I32, Type::I64)
    }

    pub(super) fn is_vulkan_double(self) -> bool {
        self.api() == Api::Vulkan && self.scalar == Type::F64
    }

    /// `[m, e]` such that this positive, finite number is `m * 2^e`, with `m` in [0.5, 1).
    pub fn decompose(self) -> [Self; 2] {
        let is_tiny = self.lt(self.by_precision(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
        // The bits of a denormal count the least ones. Arithmetic on an `f32` might flush it.
        let (raised, raised_by) = match self.scalar {
            Type::F32 => (self.convert(Bitcast::KIND, Type::I32).to_float(Type::F32), 149),
            _ => (self * 2f64.powi(64), 64),
        };
        let [mantissa, exponent] = self.unless(is_tiny, raised).decompose_normal();
        [mantissa, exponent.unless(is_tiny, exponent - raised_by)]
    }

    /// As [`Num::decompose`], for a number that is no denormal.
    pub fn decompose_normal(self) -> [Self; 2] {
        if self.is_vulkan_double() {
            return self.two_results(gl::FrexpStruct::KIND, &[], Type::I32);
        }
        let fraction_bits = self.precision() - 1;
        let bits = self.convert(Bitcast::KIND, self.bits_type());
        let exponent = (bits >> fraction_bits) - (self.max_exponent() - 1);
        let mantissa = bits - (exponent << fraction_bits);
        [mantissa.convert(Bitcast::KIND, self.scalar), exponent.convert(SConvert::KIND, Type::I32)]
    }

    /// `2^exponent` in this type, which must be a normal number.
    pub fn power_of_two(self, exponent: Self) -> Self {
        if self.is_vulkan_double() {
            return self.constant(1.0).combine(gl::Ldexp::KIND, exponent);
        }
        let biased = (exponent + self.max_exponent()).convert(SConvert::KIND, self.bits_type());
        (biased << (self.precision() - 1)).convert(Bitcast::KIND, self.scalar)
    }

    /// `self * 2^exponent`, for an exponent up to twice that of a normal number.
    pub fn scale(self, exponent: Self) -> Self {
        let half = exponent.combine(ShiftRightArithmetic::KIND, 1);
        self * self.power_of_two(half) * self.power_of_two(exponent - half)
    }

    /// The nearest to this integer from `-limit` to `limit`.
    pub fn within(self, limit: i64) -> Self {
        let at_most = self.unless(self.gt(limit), limit);
        at_most.unless(self.lt(-limit), -limit)
    }
}
