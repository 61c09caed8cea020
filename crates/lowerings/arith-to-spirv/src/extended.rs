//! Sums and products that don't fit in one integer.

use gyre_arith::{AddUIExtended, MulSIExtended, MulUIExtended};
use gyre_ir_core::{Op, Type, Value};
use gyre_number_patterns::{elementwise, source_type, source_width};
use gyre_spirv_conversion::integers::{Extension, extend, to_register};
use gyre_spirv_conversion::{Api, Outcome, Patterns, Rewriter};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_formulas::{Num, formula};

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns
        .insert(elementwise(&[AddUIExtended::KIND], add))
        .insert(elementwise(&[MulSIExtended::KIND, MulUIExtended::KIND], multiply));
}

fn add(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<[Value; 2]> {
    let source = source_type(rewriter, op);
    let width = source_width(rewriter, source);
    let operands = [0, 1].map(|side| extend(rewriter, new[side], source, Extension::Zero));
    let [sum, overflow] = formula(rewriter, &operands, |[lhs, rhs]| {
        if width < lhs.width() {
            let sum = lhs + rhs;
            // With one spare bit, the carry is the register's sign.
            let carries = if width + 1 == lhs.width() { sum.lt(0) } else { sum.ge(1 << width) };
            return [sum.value, carries.value];
        }
        // The instruction is as unreliable as those for products.
        if lhs.api() == Api::OpenCl || width > 32 {
            let sum = lhs + rhs;
            return [sum.value, sum.compare(ULessThan::KIND, lhs).value];
        }
        let [sum, carry] = lhs.two_results(IAddCarry::KIND, &[rhs.value], lhs.scalar);
        [sum.value, carry.eq(1).value]
    });
    Ok([to_register(rewriter, sum, source), overflow])
}

/// Vulkan's drivers can be relied on only for the instructions of 32 bits, and PoCL for none.
fn multiply(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome<[Value; 2]> {
    let source = source_type(rewriter, op);
    let is_signed = op.is::<MulSIExtended>(rewriter);
    let (extension, widen, instruction) = match is_signed {
        true => (Extension::Sign, SConvert::KIND, SMulExtended::KIND),
        false => (Extension::Zero, UConvert::KIND, UMulExtended::KIND),
    };
    let width = source_width(rewriter, source);
    let operands = [0, 1].map(|side| extend(rewriter, new[side], source, extension));
    let halves = formula(rewriter, &operands, |[lhs, rhs]| {
        // With one factor at the top of its register, the high register gets the high half.
        let spare_bits = i64::from(lhs.width() - width);
        let raised = || if spare_bits == 0 { lhs } else { lhs << spare_bits };
        let halves = match width {
            ..=16 => {
                let product = lhs.convert(widen, Type::I32) * rhs.convert(widen, Type::I32);
                [product, product >> i64::from(width)].map(|half| half.convert(widen, lhs.scalar))
            }
            32 if lhs.api() == Api::Vulkan => {
                lhs.two_results(instruction, &[rhs.value], lhs.scalar)
            }
            _ if is_signed => [lhs * rhs, signed_high_half(raised(), rhs)],
            _ => [lhs * rhs, high_half(raised(), rhs)],
        };
        halves.map(|half| half.value)
    });
    Ok(halves.map(|half| to_register(rewriter, half, source)))
}

/// The top half of an unsigned product, by long multiplication with digits of half the width.
fn high_half<'e>(lhs: Num<'e>, rhs: Num<'e>) -> Num<'e> {
    let half = i64::from(lhs.width() / 2);
    let digits = |x: Num<'e>| (x >> half, x & ((1 << half) - 1));
    let (a1, a0) = digits(lhs);
    let (b1, b0) = digits(rhs);
    let (carry, middle) = digits(a1 * b0 + ((a0 * b0) >> half));
    a1 * b1 + carry + ((a0 * b1 + middle) >> half)
}

/// Read as unsigned, a negative factor is too great by 2 to the power of its width.
fn signed_high_half<'e>(lhs: Num<'e>, rhs: Num<'e>) -> Num<'e> {
    let sign = |x: Num<'e>| x.combine(ShiftRightArithmetic::KIND, i64::from(x.width() - 1));
    high_half(lhs, rhs) - (sign(lhs) & rhs) - (sign(rhs) & lhs)
}
