//! Two versions of a nest whose best schedule depends on a number of iterations that only the run
//! knows. One of them gets an empty grid, so the host needs no branch.

use gyre_ir_core::{Cloner, InsertPoint, Ir};
use gyre_shapes::Mixed::Static;

use crate::Limits;
use crate::index::{self, ONE};
use crate::nest::Nest;
use crate::obstacle::Obstacle;
use crate::schedule::{ENOUGH_THREADS, Schedule};

/// The nest itself, or one for many iterations and one for few.
pub(crate) fn split(ir: &mut Ir, mut nest: Nest, limits: &Limits) -> Result<Vec<Nest>, Obstacle> {
    let dims = nest.fastest_first(|_| true);
    if nest.most(&dims).is_some() || !nest.reductions.is_empty() {
        return Ok(vec![nest]);
    }
    let [for_many, for_few] = [ENOUGH_THREADS, 0].map(|least| {
        nest.least = least;
        let checkpoint = ir.checkpoint();
        let worker = Schedule::choose(ir, &nest, false, limits).worker();
        ir.roll_back(checkpoint);
        worker
    });
    if for_many == for_few {
        return Ok(vec![nest]);
    }

    let b = &mut ir.builder_before(*nest.op);
    let points = nest.count(b, &dims);
    let (multiple, _) = index::div_rem(b, points, Static(ENOUGH_THREADS));
    let are_many = index::min(b, multiple, ONE);
    let are_few = index::sub(b, ONE, are_many);
    let copy = Cloner::within().clone_op(ir, *nest.op, InsertPoint::Before(*nest.op));
    let mut versions = Vec::new();
    for (op, factor, least) in [(copy, are_many, ENOUGH_THREADS), (*nest.op, are_few, 0)] {
        let b = &mut ir.builder_before(op);
        let count = index::mul(b, nest.dims[0].count, factor).to_value(b);
        // The upper bounds follow the lower ones.
        ir.set_operand(op, dims.len(), count);
        versions.push(Nest { least, ..Nest::normalize(ir, op)? });
    }
    Ok(versions)
}
