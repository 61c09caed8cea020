//! Ops that become plain loops, and no launch.

use gyre_elemental::{
    Elemental, Emitter, Expr, Graph, Kind, Obstacle, Space, is_array, is_in_parallel_code,
};
use gyre_ir_core::{Attr, Ir, Op, Result, recursive};
use gyre_linalg::{Index, IteratorType, Structured};

use crate::slots::{Slot, Timing, store};

/// One `scf.parallel`, for a later pass to give to threads or to run in order.
pub(crate) fn in_parallel<'g>(graph: &'g Graph, ir: &mut Ir, before: Op, work: &Elemental<'g>) {
    let space = Space::new(graph, work.variables.iter().copied());
    Emitter::new(graph, ir.builder_before(before)).parallel(&space.shape(), |e, counters| {
        let bindings = space.variables.iter().copied().zip(counters.iter().copied()).collect();
        store(e, work, &[Slot { bindings, is_valid: graph.bool(true) }], Timing::AsStored);
    });
}

/// One loop of a structured op.
struct Loop<'g> {
    trips: Expr<'g>,
    is_parallel: bool,
}

/// Replaces an op by a nest of loops around its own body. Those whose iterations are independent
/// are parallel. If none is, the host runs the nest, and its outermost loop says why.
pub(crate) fn as_written(graph: &Graph, ir: &mut Ir, op: Structured, obstacle: Obstacle) -> Result {
    let counters = graph.point(&graph.loop_shape(ir, op));
    gyre_scf::check_nesting(ir, *op, counters.len())?;
    let maps = op.indexing_maps(ir).split_off(op.inputs(ir).len());
    let outputs = Vec::from_iter(maps.iter().map(|map| graph.affine(map, &counters)));
    let mut loops = Vec::new();
    for (dim, iterator) in op.iterator_types(ir).into_iter().enumerate() {
        let has_own_elements =
            |indices: &Vec<Expr>| indices.iter().any(|&it| separates(it, &counters, dim));
        let is_parallel = iterator == IteratorType::Parallel
            && obstacle != Obstacle::SideEffects
            && outputs.iter().all(has_own_elements);
        loops.push(Loop { trips: counters[dim].extent(), is_parallel });
    }

    let before = op.prev(ir);
    nest(&mut Emitter::new(graph, ir.builder_before(*op)), op, &loops, &mut Vec::new());
    let is_on_host = !loops.iter().any(|it| it.is_parallel) && !is_in_parallel_code(ir, *op);
    let is_new_loop = |last: &Op| Some(*last) != before && last.is::<gyre_scf::For>(ir);
    if is_on_host && let Some(outermost) = op.prev(ir).filter(is_new_loop) {
        let reason = Attr::string(ir, &obstacle.to_string());
        ir.set_attr_named(outermost, gyre_gpu::ON_HOST, Some(reason));
    }
    ir.erase_op(*op);
    Ok(())
}

/// Whether an index differs between any two iterations of one loop, whatever the loops inside it
/// do. So does `4 * i + j` for the loop of `i`, if `j` is below 4.
fn separates<'g>(index: Expr<'g>, counters: &[Expr<'g>], dim: usize) -> bool {
    let is_counter = |term: Expr| counters.contains(&term);
    let is_sum = matches!(index.kind(), Kind::Sum { .. }) && index.operands().all(is_counter);
    let [zero, one] = [0, 1].map(|number| index.graph().index(number));
    let outer = Vec::from_iter(counters[..dim].iter().map(|&counter| (counter, zero)));
    let [first, second] =
        [zero, one].map(|trip| index.substitute(&outer).substitute(&[(counters[dim], trip)]));
    let inner_span = first.range().max.abs_diff(first.range().min);
    let step = (second - first).as_constant().map_or(0, i64::unsigned_abs);
    (is_sum || is_counter(index)) && step > inner_span
}

#[recursive]
fn nest<'g>(
    e: &mut Emitter<'g, '_>,
    op: Structured,
    loops: &[Loop<'g>],
    counters: &mut Vec<Expr<'g>>,
) {
    let Some(&Loop { trips, is_parallel }) = loops.get(counters.len()) else {
        return body(e, op, counters);
    };
    let mut inside = |e: &mut Emitter<'g, '_>, counter| {
        counters.push(counter);
        nest(e, op, loops, counters);
    };
    if is_parallel {
        e.parallel(&[trips], |e, own| inside(e, own[0]));
    } else {
        e.repeat(trips, &[], |e, counter, _| {
            inside(e, counter);
            Vec::new()
        });
    }
}

fn body<'g>(e: &mut Emitter<'g, '_>, op: Structured, counters: &[Expr<'g>]) {
    let ir = &*e.builder;
    let (block, operands, inputs) = (op.body(ir), op.operands(ir).to_vec(), op.inputs(ir).len());
    let indices =
        Vec::from_iter(op.indexing_maps(ir).iter().map(|map| e.graph.affine(map, counters)));
    let is_own = |index: &Index| index.enclosing::<Structured>(ir).is_some_and(|it| *it == *op);
    for index in Vec::from_iter(op.walk(ir).filter_map(|op| op.get::<Index>(ir)).filter(is_own)) {
        let counter = e.value(counters[index.dim(&e.builder) as usize]);
        e.builder.replace_op(*index, &[counter]);
    }
    let mut args = Vec::new();
    for (&operand, indices) in operands.iter().zip(&indices) {
        args.push(match is_array(&e.builder, operand.ty(&e.builder)) {
            true => {
                let element = e.load(operand, indices);
                e.value(element)
            }
            false => operand,
        });
    }
    let (terminator, at) =
        (block.last(&e.builder).expect("the body has a terminator"), e.builder.at);
    e.builder.inline_block(block, &args, at);
    for (number, value) in terminator.operands(&e.builder).to_vec().into_iter().enumerate() {
        let element = e.known(value);
        e.store(operands[inputs + number], &indices[inputs + number], element);
    }
    e.builder.erase_op(terminator);
}
