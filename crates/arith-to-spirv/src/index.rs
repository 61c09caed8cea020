//! Lowers the `index` dialect.

use gyre_arith::index::{BoolConstant, CastS, CastU, Constant};
use gyre_spirv_conversion::integers::Extension;
use gyre_spirv_conversion::{Pattern, Patterns};

use crate::cast::resize_integer;
use crate::integer::{ROWS, integer_arithmetic};

/// Adds the patterns for `index`.
pub fn populate(patterns: &mut Patterns) {
    for &(_, kind, extensions, build) in ROWS {
        patterns.insert(integer_arithmetic(kind, extensions, build));
    }
    patterns
        .insert(Pattern::raw(
            Some(&[Constant::KIND, BoolConstant::KIND]),
            crate::constant::constant,
        ))
        .insert(resize_integer(&[CastS::KIND], Extension::Sign))
        .insert(resize_integer(&[CastU::KIND], Extension::Zero));
}
