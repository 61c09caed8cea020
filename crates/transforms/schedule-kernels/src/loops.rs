//! Ops that become plain loops, and no launch.

use gyre_elemental::{Elemental, Emitter, Expr, Graph, Obstacle, Space, is_array};
use gyre_ir_core::{Attr, Ir, Op, Result, recursive};
use gyre_linalg::{Index, Structured};

use crate::slots::{Slot, Timing, store};

/// One `scf.parallel`, for a later pass to give to threads or to run in order.
pub(crate) fn in_parallel<'g>(graph: &'g Graph, ir: &mut Ir, before: Op, work: &Elemental<'g>) {
    let space = Space::new(graph, work.variables.iter().copied());
    Emitter::new(graph, ir.builder_before(before)).parallel(&space.shape(), |e, counters| {
        let bindings = space.variables.iter().copied().zip(counters.iter().copied()).collect();
        store(e, work, &[Slot { bindings, is_valid: graph.bool(true) }], Timing::AsStored);
    });
}

/// Replaces an op by a nest of `scf.for` around its own body. On the host, the outermost loop says
/// why it is no kernel.
pub(crate) fn in_order(
    graph: &Graph,
    ir: &mut Ir,
    op: Structured,
    on_host: Option<Obstacle>,
) -> Result {
    let shape = graph.loop_shape(ir, op);
    gyre_scf::check_nesting(ir, *op, shape.len())?;
    let before = op.prev(ir);
    nest(&mut Emitter::new(graph, ir.builder_before(*op)), op, &shape, &mut Vec::new());
    let outermost =
        op.prev(ir).filter(|&last| Some(last) != before && last.is::<gyre_scf::For>(ir));
    if let Some((outermost, obstacle)) = outermost.zip(on_host) {
        let reason = Attr::string(ir, &obstacle.to_string());
        ir.set_attr_named(outermost, gyre_gpu::ON_HOST, Some(reason));
    }
    ir.erase_op(*op);
    Ok(())
}

#[recursive]
fn nest<'g>(
    e: &mut Emitter<'g, '_>,
    op: Structured,
    shape: &[Expr<'g>],
    counters: &mut Vec<Expr<'g>>,
) {
    let Some(&trips) = shape.get(counters.len()) else { return body(e, op, counters) };
    e.repeat(trips, &[], |e, counter, _| {
        counters.push(counter);
        nest(e, op, shape, counters);
        Vec::new()
    });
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
