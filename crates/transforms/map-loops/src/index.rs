//! Arithmetic on indices, which creates no op for what is known when compiling.

use gyre_arith::{AddI, CeilDivSI, CmpI, DivUI, IntPredicate, MaxSI, MinSI, MulI, RemUI, SubI};
use gyre_ir_core::{Builder, Ir, Value};
use gyre_memref::Dim;
use gyre_shapes::Mixed::{self, Dynamic, Static};

pub(crate) const ZERO: Mixed = Static(0);
pub(crate) const ONE: Mixed = Static(1);

/// A value, as a number if it is a constant.
pub(crate) fn known(ir: &Ir, value: Value) -> Mixed {
    let number = value.constant(ir).and_then(|constant| constant.as_int(ir));
    number.map_or(Dynamic(value), |number| Static(number.signed()))
}

pub(crate) fn as_static(number: Mixed) -> Option<i64> {
    number.extent().as_static()
}

type Build = fn(&mut Builder, Value, Value) -> Value;

fn emit(b: &mut Builder, build: Build, lhs: Mixed, rhs: Mixed) -> Mixed {
    let lhs = lhs.to_value(b);
    let rhs = rhs.to_value(b);
    Dynamic(build(b, lhs, rhs))
}

pub(crate) fn add(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs, rhs) {
        (Static(x), Static(y)) => Static(x.saturating_add(y)),
        (ZERO, other) | (other, ZERO) => other,
        _ => emit(b, AddI::build, lhs, rhs),
    }
}

pub(crate) fn sub(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs, rhs) {
        (Static(x), Static(y)) => Static(x.saturating_sub(y)),
        (_, ZERO) => lhs,
        _ => emit(b, SubI::build, lhs, rhs),
    }
}

pub(crate) fn mul(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs, rhs) {
        (Static(x), Static(y)) => Static(x.saturating_mul(y)),
        (ZERO, _) | (_, ZERO) => ZERO,
        (ONE, other) | (other, ONE) => other,
        _ => emit(b, MulI::build, lhs, rhs),
    }
}

/// `lhs * rhs + offset`.
pub(crate) fn mul_add(b: &mut Builder, lhs: Mixed, rhs: Mixed, offset: Mixed) -> Mixed {
    let product = mul(b, lhs, rhs);
    add(b, product, offset)
}

pub(crate) fn product(b: &mut Builder, factors: impl IntoIterator<Item = Mixed>) -> Mixed {
    factors.into_iter().fold(ONE, |product, factor| mul(b, product, factor))
}

pub(crate) fn min(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs, rhs) {
        (Static(x), Static(y)) => Static(x.min(y)),
        _ if lhs == rhs => lhs,
        _ => emit(b, MinSI::build, lhs, rhs),
    }
}

pub(crate) fn max(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs, rhs) {
        (Static(x), Static(y)) => Static(x.max(y)),
        (Dynamic(size), ZERO) if size.defined_by::<Dim>(b).is_some() => lhs,
        _ => emit(b, MaxSI::build, lhs, rhs),
    }
}

/// The quotient by a positive number, rounded up.
pub(crate) fn ceil_div(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs, rhs) {
        (_, ONE) => lhs,
        (Static(x), Static(y)) => Static(x.div_euclid(y) + i64::from(x.rem_euclid(y) != 0)),
        _ => emit(b, CeilDivSI::build, lhs, rhs),
    }
}

/// The quotient and the remainder of a natural number by a positive one.
pub(crate) fn div_rem(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> (Mixed, Mixed) {
    match rhs {
        // Code that divides by a count of zero never runs.
        ZERO | ONE => (lhs, ZERO),
        _ => (emit(b, DivUI::build, lhs, rhs), emit(b, RemUI::build, lhs, rhs)),
    }
}

pub(crate) fn compare(b: &mut Builder, lhs: Mixed, predicate: IntPredicate, rhs: Mixed) -> Value {
    let lhs = lhs.to_value(b);
    let rhs = rhs.to_value(b);
    CmpI::build(b, lhs, rhs, predicate)
}
