//! The steps of reductions and atomic updates.

use gyre_interpreter::{Assembler, Format, Lane, Register};
use gyre_ir_core::{Attr, Float, Int};

use super::float::{fused_multiply_add, in_any_format};
use crate::{AtomicKind, CombiningKind};

/// Two numbers of a format, combined. The kind must suit the format.
pub fn combine(kind: CombiningKind, format: Format, lhs: Lane, rhs: Lane) -> Lane {
    use CombiningKind::*;
    let (a, b) = (format.scalar(lhs.bits), format.scalar(rhs.bits));
    let on_ints = |compute: fn(Int, Int) -> Int| Lane::from(compute(a.int(), b.int()));
    let on_floats = |compute: fn(Float, Float) -> Option<Float>| {
        Lane::from(in_any_format([a.float(), b.float()], |[a, b]| compute(a, b)))
    };
    let is_float = matches!(format, Format::Float(_));
    let result = match kind {
        Add if is_float => on_floats(Float::add),
        Mul if is_float => on_floats(Float::mul),
        MinNumF => on_floats(Float::minnum),
        MaxNumF => on_floats(Float::maxnum),
        MinimumF => on_floats(Float::minimum),
        MaximumF => on_floats(Float::maximum),
        Add => on_ints(|a, b| a + b),
        Mul => on_ints(|a, b| a * b),
        MinUI => on_ints(Int::umin),
        MinSI => on_ints(Int::smin),
        MaxUI => on_ints(Int::umax),
        MaxSI => on_ints(Int::smax),
        And => on_ints(|a, b| a & b),
        Or => on_ints(|a, b| a | b),
        Xor => on_ints(|a, b| a ^ b),
    };
    result.depending_on(lhs).depending_on(rhs)
}

/// A total, combined with the product of two factors. A sum of floats is rounded once.
pub fn multiply_add(kind: CombiningKind, format: Format, total: Lane, [a, b]: [Lane; 2]) -> Lane {
    if let (CombiningKind::Add, Format::Float(_)) = (kind, format) {
        let sum = fused_multiply_add([a, b, total].map(|lane| format.scalar(lane.bits).float()));
        return Lane::from(sum).depending_on(a).depending_on(b).depending_on(total);
    }
    combine(kind, format, total, combine(CombiningKind::Mul, format, a, b))
}

impl AtomicKind {
    /// What the update stores, from the old element and its operand.
    pub fn apply(self, format: Format, old: Lane, value: Lane) -> Lane {
        self.combining().map_or(value, |kind| combine(kind, format, old, value))
    }
}

/// A register that holds a number, such as [an identity](CombiningKind::identity).
///
/// # Panics
/// If the attribute is no integer and no float.
pub fn number_register(asm: &mut Assembler, number: Attr) -> Register {
    let bits = match number.as_int(asm) {
        Some(integer) => integer.unsigned(),
        None => number.as_float(asm).expect("it is a number").bits() as u64,
    };
    asm.constant_index(bits.cast_signed())
}
