//! Counting bits, and magnitudes of integers. Vulkan counts bits only in 32-bit words.

use gyre_ir_core::{OpKind, Type};
use gyre_math as math;
use gyre_number_patterns::{elementwise, source_type, source_width};
use gyre_spirv_conversion::integers::{Extension, extend, to_register};
use gyre_spirv_conversion::{Api, Patterns};
use gyre_spirv_dialect::ops::{BitCount, UConvert, gl};
use gyre_spirv_formulas::{Num, formula};

/// A function of an extended integer and of its width in the source.
type Function = for<'e> fn(Num<'e>, i64) -> Num<'e>;

const FUNCTIONS: &[(OpKind, Extension, Function)] = &[
    (math::AbsI::KIND, Extension::Sign, |x, _| x.abs()),
    (math::CtPop::KIND, Extension::Zero, |x, _| ones(x)),
    (math::CountLeadingZeros::KIND, Extension::Zero, leading_zeros),
    (math::CountTrailingZeros::KIND, Extension::Any, trailing_zeros),
];

pub(super) fn populate(patterns: &mut Patterns) {
    for &(kind, extension, function) in FUNCTIONS {
        patterns.insert(elementwise(&[kind], move |rewriter, op, new| {
            let source = source_type(rewriter, op);
            let width = source_width(rewriter, source);
            let x = extend(rewriter, new[0], source, extension);
            let number = formula(rewriter, &[x], |[x]| {
                function(x, width.into()).convert(UConvert::KIND, x.scalar).value
            });
            Ok(to_register(rewriter, number, source))
        }));
    }
}

fn low_word(x: Num) -> Num {
    x.convert(UConvert::KIND, Type::I32)
}

fn ones(x: Num) -> Num {
    let low = low_word(x).apply(BitCount::KIND);
    if x.width() > 32 { low + ones(low_word(x >> 32)) } else { low }
}

fn leading_zeros(x: Num, width: i64) -> Num {
    if (33..64).contains(&width) {
        return leading_zeros(x, 64) - (64 - width);
    }
    let low = low_word(x);
    if width == 64 {
        let high = low_word(x >> 32);
        let is_low = high.eq(0);
        let zeros = leading_zeros(high.unless(is_low, low), 32);
        return zeros.unless(is_low, zeros + 32);
    }
    match x.api() {
        // The position is -1 if no bit is set.
        Api::Vulkan => low.constant(width - 1) - low.apply(gl::FindUMsb::KIND),
        Api::OpenCl => {
            let smeared = [1, 2, 4, 8, 16].into_iter().fold(low, |bits, by| bits | (bits >> by));
            low.constant(width) - ones(smeared)
        }
    }
}

fn trailing_zeros(x: Num, width: i64) -> Num {
    let stopped = if width < x.width().into() { x | (1 << width) } else { x };
    ones(!stopped & (stopped - 1))
}
