//! Converting between narrow floats and `f32`, by arithmetic on their bits.

use gyre_arith::{
    AddI, AndI, Bitcast, CmpI, ExtUI, FPToUI, IntPredicate, MinUI, MulF, OrI, Select, ShLI, ShRUI,
    SubI, TruncI, UIToFP, cast_lanes,
};
use gyre_ir_core::{Builder, Context, FloatFormat, Type, Value};
use gyre_math as math;

use crate::bits::{constant_like, with};

const F32_BIAS: u32 = 127;
const F32_FRACTION_BITS: u32 = 23;
const F32_INFINITY: u32 = 0x7F80_0000;

/// How one type of float lays out its bits.
#[derive(Clone, Copy)]
pub(crate) struct Codec {
    pub(crate) float: Type,
    /// The integer of the same width.
    pub(crate) integer: Type,
    width: u32,
    fraction_bits: u32,
    bias: u32,
    /// The bits that follow those of the greatest finite number: infinity, or else NaN.
    overflow: u32,
}

impl Codec {
    pub(crate) fn of(cx: &Context, float: Type) -> Option<Self> {
        let format: FloatFormat = *float.get(cx)?;
        let (integer, bias, overflow) = match format {
            FloatFormat::F16 => (Type::I16, 15, 0x7C00),
            FloatFormat::BF16 => (Type::I16, F32_BIAS, 0x7F80),
            FloatFormat::F8E5M2 => (Type::I8, 15, 0x7C),
            FloatFormat::F8E4M3FN => (Type::I8, 7, 0x7F),
            _ => return None,
        };
        let width = format.width();
        let fraction_bits = format.precision() - 1;
        Some(Self { float, integer, width, fraction_bits, bias, overflow })
    }

    fn sign(self) -> u32 {
        1 << (self.width - 1)
    }

    /// How many more bits the fraction of an `f32` has.
    fn dropped_bits(self) -> u32 {
        F32_FRACTION_BITS - self.fraction_bits
    }

    /// The difference of the biases, in the place of the exponent of an `f32`.
    fn rebias(self) -> u32 {
        (F32_BIAS - self.bias) << F32_FRACTION_BITS
    }

    /// The least denormal.
    fn unit(self) -> f32 {
        0.5f32.powi((self.bias - 1 + self.fraction_bits) as i32)
    }

    /// The same numbers in `f32`.
    pub(crate) fn decode(self, b: &mut Builder, narrow: Value) -> Value {
        let bits = cast_lanes(b, Bitcast::build, narrow, self.integer);
        let bits = cast_lanes(b, ExtUI::build, bits, Type::I32);
        if self.bias == F32_BIAS {
            let wide = with(b, ShLI::KIND, bits, self.dropped_bits());
            return cast_lanes(b, Bitcast::build, wide, Type::F32);
        }
        let size = with(b, AndI::KIND, bits, self.sign() - 1);
        let placed = with(b, ShLI::KIND, size, self.dropped_bits());
        let normal = with(b, AddI::KIND, placed, self.rebias());
        let special = with(b, OrI::KIND, placed, F32_INFINITY);
        let units = cast_lanes(b, UIToFP::build, size, Type::F32);
        let denormal = with(b, MulF::KIND, units, self.unit().to_bits());
        let denormal = cast_lanes(b, Bitcast::build, denormal, Type::I32);
        let finite = if_below(b, size, 1 << self.fraction_bits, denormal, normal);
        let size = if_below(b, size, self.overflow, finite, special);
        let sign = with(b, AndI::KIND, bits, self.sign());
        let sign = with(b, ShLI::KIND, sign, 32 - self.width);
        let wide = OrI::build(b, sign, size);
        cast_lanes(b, Bitcast::build, wide, Type::F32)
    }

    /// The nearest numbers to some of type `f32`. A tie goes to the even one.
    pub(crate) fn encode(self, b: &mut Builder, wide: Value) -> Value {
        let bits = cast_lanes(b, Bitcast::build, wide, Type::I32);
        let size = with(b, AndI::KIND, bits, u32::MAX >> 1);
        let mut number = self.round_normal(b, size);
        if self.bias != F32_BIAS {
            let float = cast_lanes(b, Bitcast::build, size, Type::F32);
            let units = with(b, MulF::KIND, float, self.unit().recip().to_bits());
            let units = math::RoundEven::build(b, units);
            let denormal = cast_lanes(b, FPToUI::build, units, Type::I32);
            let least_normal = self.rebias() + (1 << F32_FRACTION_BITS);
            let normal = with(b, MinUI::KIND, number, self.overflow);
            number = if_below(b, size, least_normal, denormal, normal);
        }
        let nan = constant_like(b, size, self.sign() - 1);
        let size = if_below(b, size, F32_INFINITY + 1, number, nan);
        let sign = with(b, ShRUI::KIND, bits, 32 - self.width);
        let sign = with(b, AndI::KIND, sign, self.sign());
        let narrow = OrI::build(b, sign, size);
        let narrow = cast_lanes(b, TruncI::build, narrow, self.integer);
        cast_lanes(b, Bitcast::build, narrow, self.float)
    }

    /// A carry out of the fraction raises the exponent, as it should.
    fn round_normal(self, b: &mut Builder, size: Value) -> Value {
        let size = with(b, SubI::KIND, size, self.rebias());
        let kept = with(b, ShRUI::KIND, size, self.dropped_bits());
        let is_odd = with(b, AndI::KIND, kept, 1_u32);
        let raised = with(b, AddI::KIND, size, (1_u32 << (self.dropped_bits() - 1)) - 1);
        let raised = AddI::build(b, raised, is_odd);
        with(b, ShRUI::KIND, raised, self.dropped_bits())
    }
}

fn if_below(b: &mut Builder, x: Value, limit: u32, then: Value, otherwise: Value) -> Value {
    let limit = constant_like(b, x, limit);
    let is_below = CmpI::build(b, x, limit, IntPredicate::Ult);
    Select::build(b, is_below, then, otherwise)
}
