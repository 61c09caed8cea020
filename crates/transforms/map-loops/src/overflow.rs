//! Arithmetic on `index` that a kernel's 32 bits would change, as far as that shows when compiling.

use std::collections::HashSet;

use gyre_arith::{AddI, AndI, IndexCast, IndexCastUI, MulI, OrI, SubI, XOrI};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Ir, Op, OpKind, Type, Value};
use gyre_shapes::Mixed::Dynamic;

use crate::bounds::{Bounds, Counters};
use crate::index::{ZERO, as_static, known};
use crate::loops;
use crate::nest::Nest;
use crate::obstacle::Obstacle;

const MAX_INDEX: i64 = i32::MAX as i64;

/// An odd factor from here on is taken to be that of a hash, which is meant to reach the high bits.
const HASH_FACTOR: i64 = 1 << 20;

/// The low bits of their results depend only on the low bits of their operands.
const MODULAR: &[OpKind] = &[AddI::KIND, SubI::KIND, MulI::KIND, AndI::KIND, OrI::KIND, XOrI::KIND];

/// Checks the products in a nest, and the sums that it reduces to.
pub(crate) fn check(ir: &mut Ir, nest: &Nest) -> Result<(), Obstacle> {
    let mut bounds = Bounds::new(*nest.op, Counters::Range);
    let mut wide = Vec::new();
    for op in loops::nested(ir, *nest.op) {
        if op.is::<MulI>(ir) && op.result(ir).ty(ir) == Type::INDEX && is_wide(ir, op, &mut bounds)
        {
            wide.push(op.result(ir));
        }
    }
    if are_high_bits_used(ir, wide) || has_wide_sum(ir, nest, &mut bounds) {
        return Err(Obstacle::WideArithmetic);
    }
    Ok(())
}

fn magnitude(ir: &mut Ir, value: Value, bounds: &mut Bounds) -> Option<i64> {
    let above = as_static(bounds.of(ir, Dynamic(value))?)?;
    let below = as_static(bounds.of_difference(ir, ZERO, Dynamic(value))?.value)?;
    Some(above.max(below))
}

fn is_wide(ir: &mut Ir, product: Op, bounds: &mut Bounds) -> bool {
    let factors = [0, 1].map(|position| product.operands(ir)[position]);
    if let [Some(x), Some(y)] = factors.map(|factor| magnitude(ir, factor, bounds)) {
        return x.saturating_mul(y) > MAX_INDEX;
    }
    let mut constants = factors.into_iter().filter_map(|factor| as_static(known(ir, factor)));
    constants.any(|constant| constant % 2 != 0 && constant.abs() >= HASH_FACTOR)
}

/// An index into a memref has no high bits, or else it would be out of bounds.
fn are_high_bits_used(ir: &Ir, mut pending: Vec<Value>) -> bool {
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop() {
        for user in value.users(ir).filter(|&user| seen.insert(user)) {
            let is_cast = user.is::<IndexCast>(ir) || user.is::<IndexCastUI>(ir);
            let truncates = is_cast && user.result(ir).ty(ir).bit_width(ir) <= Some(32);
            let addresses = user.operands(ir).first() != Some(&value)
                && user.operand_types(ir).any(|ty| is_memref(ir, ty));
            if MODULAR.contains(&user.kind(ir)) {
                pending.push(user.result(ir));
            } else if !truncates && !addresses {
                return true;
            }
        }
    }
    false
}

fn has_wide_sum(ir: &mut Ir, nest: &Nest, bounds: &mut Bounds) -> bool {
    let Some(points) = nest.most(&nest.fastest_first(|_| true)) else { return false };
    let end = nest.body(ir).last(ir).expect("a block has a terminator");
    let mut terms = Vec::new();
    for (&term, combiner) in end.operands(ir).iter().zip(end.regions(ir)) {
        if term.ty(ir) == Type::INDEX && combiner.ops(ir).any(|op| op.is::<AddI>(ir)) {
            terms.push(term);
        }
    }
    let mut magnitudes = terms.into_iter().filter_map(|term| magnitude(ir, term, bounds));
    magnitudes.any(|most| most.saturating_mul(points) > MAX_INDEX)
}
