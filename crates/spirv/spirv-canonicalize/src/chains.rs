//! An op applied to the result of another of its kind, where one can do the work of both.
//!
//! The outer op changes in place, so it keeps its decorations. The inner one stays if it has other
//! users.

use gyre_ir_core::{Builder, Int, Ir, Registry, Value};
use gyre_rewrite_driver::{Rules, lanes};
use gyre_spirv_dialect::ops::{AccessChain, Bitcast, UMod};
use smallvec::SmallVec;

use crate::operands::operands_of;

/// The most indices that SPIR-V allows in an access chain. It also keeps a long chain linear.
const MAX_INDICES: usize = 255;

pub(crate) fn register(registry: &mut Registry) {
    registry.canonicalize(chained_access).canonicalize(chained_remainder);
    registry.fold(bitcast_round_trip).canonicalize(chained_bitcast);
}

/// p\[i..\]\[j..\] = p\[i.., j..\]
fn chained_access(b: &mut Builder, op: AccessChain) -> Option<()> {
    let inner = op.base(b).defined_by::<AccessChain>(b)?;
    let base = inner.base(b);
    let paths = [inner.indices(b), op.indices(b)];
    if paths[0].len() + paths[1].len() > MAX_INDICES {
        return None;
    }
    let indices: SmallVec<[Value; 8]> = paths.into_iter().flatten().copied().collect();
    b.set_operand(*op, 0, base);
    b.set_operand_group(*op, 1, &indices);
    Some(())
}

/// (x % m) % n = x % n, if n divides m and neither is 0
fn chained_remainder(b: &mut Builder, op: UMod) -> Option<()> {
    let ([x, m], n) = (operands_of::<UMod, 2>(b, op.lhs(b))?, op.rhs(b));
    let divides = |[m, n]: [Int; 2]| (!m.is_zero() && m.urem(n)?.is_zero()).then_some(n);
    lanes::evaluate(b, [m, n], n.ty(b), divides)?;
    b.set_operand(**op, 0, x);
    Some(())
}

/// bitcast(bitcast(x)) = x, if the type is that of x
fn bitcast_round_trip(ir: &Ir, op: Bitcast) -> Option<Value> {
    let [x] = operands_of::<Bitcast, 1>(ir, op.operand(ir))?;
    (x.ty(ir) == op.result(ir).ty(ir)).then_some(x)
}

/// bitcast(bitcast(x)) = bitcast(x), if the type is another
fn chained_bitcast(b: &mut Builder, op: Bitcast) -> Option<()> {
    let [x] = operands_of::<Bitcast, 1>(b, op.operand(b))?;
    (x.ty(b) != op.result(b).ty(b)).then(|| b.set_operand(*op, 0, x))
}
