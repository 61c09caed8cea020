//! The instructions that treat each lane alike.

use half::f16;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::Fault;

/// One lane of an operand.
#[derive(Clone, Copy)]
pub struct Lane {
    pub bits: u64,
    pub width: u32,
}

impl Lane {
    pub fn signed(self) -> i128 {
        i128::from(self.bits) << (128 - self.width) >> (128 - self.width)
    }

    fn float(self) -> f64 {
        match self.width {
            16 => f16::from_bits(self.bits as u16).into(),
            32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }
}

/// A lane of a result, before it is cut to its width.
pub enum Number {
    Int(i128),
    Float(f64),
    Undefined,
}
use Number::{Float, Int, Undefined};

impl Number {
    pub fn bits(self, width: u32) -> Option<u64> {
        Some(match (self, width) {
            (Int(int), _) => int as u64,
            (Float(float), 16) => f16::from_f64(float).to_bits().into(),
            (Float(float), 32) => (float as f32).to_bits().into(),
            (Float(float), _) => float.to_bits(),
            (Undefined, _) => return None,
        })
    }
}

/// The three readings of the operands: unsigned, signed and as floats.
fn readings(lanes: [Lane; 3]) -> ([i128; 3], [i128; 3], [f64; 3]) {
    (lanes.map(|lane| lane.bits.into()), lanes.map(Lane::signed), lanes.map(Lane::float))
}

/// `width` is that of the result. A pair of results is its low half and then its high half.
pub fn core(op: Op, lanes: [Lane; 3], width: u32) -> Result<Number, Fault> {
    let (([a, b, c], [s, t, _], [x, y, _]), bits) = (readings(lanes), i128::from(width));
    let (test, is_unordered) = (|holds: bool| Int(holds.into()), x.is_nan() || y.is_nan());
    let converted = |least: i128| match (least..least + (1 << bits)).contains(&(x as i128)) {
        true if !x.is_nan() => Int(x as i128),
        _ => Undefined,
    };
    Ok(match op {
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod if b == 0 => {
            return Err("it divides by zero".into());
        }
        Op::SDiv if s / t == 1 << (bits - 1) => return Err("its quotient overflows".into()),
        Op::SRem | Op::SMod if s < 0 || t < 0 => Undefined,
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic if b >= bits => {
            Undefined
        }
        Op::BitFieldUExtract | Op::BitFieldSExtract if b + c > bits => Undefined,
        Op::IAdd | Op::IAddCarry | Op::AtomicIAdd => Int(a + b),
        Op::ISub | Op::AtomicISub => Int(a - b),
        Op::IMul | Op::UMulExtended => Int(a.wrapping_mul(b)),
        Op::SMulExtended => Int(s * t),
        Op::UDiv => Int(a / b),
        Op::SDiv => Int(s / t),
        Op::UMod | Op::SRem | Op::SMod => Int(a % b),
        Op::SNegate => Int(-s),
        Op::Not | Op::LogicalNot => Int(!a),
        Op::BitwiseAnd | Op::LogicalAnd | Op::AtomicAnd => Int(a & b),
        Op::BitwiseOr | Op::LogicalOr | Op::AtomicOr => Int(a | b),
        Op::BitwiseXor | Op::AtomicXor => Int(a ^ b),
        Op::ShiftLeftLogical => Int(a << b),
        Op::ShiftRightLogical => Int(a >> b),
        Op::ShiftRightArithmetic => Int(s >> b),
        Op::BitFieldUExtract => Int(a >> b & ((1 << c) - 1)),
        Op::BitFieldSExtract => Int((a >> b).unbounded_shl(128 - c as u32) >> (128 - c).min(127)),
        Op::BitCount => Int(a.count_ones().into()),
        Op::AtomicSMin => Int(s.min(t)),
        Op::AtomicSMax => Int(s.max(t)),
        Op::AtomicUMin => Int(a.min(b)),
        Op::AtomicUMax => Int(a.max(b)),
        Op::AtomicExchange => Int(b),
        Op::AtomicCompareExchange => Int(if a == c { b } else { a }),
        Op::AtomicLoad | Op::UConvert => Int(a),
        Op::SConvert => Int(s),
        Op::Select => Int(if a == 1 { b } else { c }),
        Op::IEqual | Op::LogicalEqual => test(a == b),
        Op::INotEqual | Op::LogicalNotEqual => test(a != b),
        Op::ULessThan => test(a < b),
        Op::ULessThanEqual => test(a <= b),
        Op::UGreaterThan => test(a > b),
        Op::UGreaterThanEqual => test(a >= b),
        Op::SLessThan => test(s < t),
        Op::SLessThanEqual => test(s <= t),
        Op::SGreaterThan => test(s > t),
        Op::SGreaterThanEqual => test(s >= t),
        Op::FAdd => Float(x + y),
        Op::FSub => Float(x - y),
        Op::FMul => Float(x * y),
        Op::FDiv => Float(x / y),
        Op::FNegate => Float(-x),
        Op::FConvert => Float(x),
        Op::ConvertUToF => Float(a as f64),
        Op::ConvertSToF => Float(s as f64),
        Op::ConvertFToU => converted(0),
        Op::ConvertFToS => converted(-1 << (bits - 1)),
        Op::IsNan => test(x.is_nan()),
        Op::FOrdEqual => test(x == y),
        Op::FOrdNotEqual => test(x != y && !is_unordered),
        Op::FOrdLessThan => test(x < y),
        Op::FOrdLessThanEqual => test(x <= y),
        Op::FOrdGreaterThan => test(x > y),
        Op::FOrdGreaterThanEqual => test(x >= y),
        Op::FUnordEqual => test(x == y || is_unordered),
        Op::FUnordNotEqual => test(x != y),
        Op::FUnordLessThan => test(x < y || is_unordered),
        Op::FUnordLessThanEqual => test(x <= y || is_unordered),
        Op::FUnordGreaterThan => test(x > y || is_unordered),
        Op::FUnordGreaterThanEqual => test(x >= y || is_unordered),
        _ => return Err("the interpreter lacks it".into()),
    })
}

pub fn extended(number: u32, lanes: [Lane; 3]) -> Result<Number, Fault> {
    let ([a, b, c], [s, t, u], [x, y, z]) = readings(lanes);
    Ok(match Glsl::from_u32(number).expect("the module is valid") {
        Glsl::UClamp if b > c => Undefined,
        Glsl::SClamp if t > u => Undefined,
        Glsl::FClamp if y > z => Undefined,
        Glsl::FMin | Glsl::FMax | Glsl::FClamp if x.is_nan() || y.is_nan() => Undefined,
        Glsl::SAbs => Int(s.abs()),
        Glsl::UMin => Int(a.min(b)),
        Glsl::UMax => Int(a.max(b)),
        Glsl::SMin => Int(s.min(t)),
        Glsl::SMax => Int(s.max(t)),
        Glsl::UClamp => Int(a.clamp(b, c)),
        Glsl::SClamp => Int(s.clamp(t, u)),
        Glsl::FindUMsb => Int(a.checked_ilog2().map_or(-1, i128::from)),
        Glsl::FindILsb => Int(if a == 0 { -1 } else { a.trailing_zeros().into() }),
        Glsl::FAbs => Float(x.abs()),
        Glsl::InverseSqrt => Float(x.sqrt().recip()),
        Glsl::FMin | Glsl::NMin => Float(x.min(y)),
        Glsl::FMax | Glsl::NMax => Float(x.max(y)),
        Glsl::FClamp => Float(x.max(y).min(z)),
        Glsl::Fma => Float(x.mul_add(y, z)),
        other => return Err(format!("the interpreter lacks {other:?}")),
    })
}
