//! Parallel loops inside a kernel, which each invocation runs in order.
//!
//! That is every op whose [`LoopLike`] interface has parallel iterations over ranges of `index`.

use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange};
use gyre_ir_core::{
    Block, Builder, InsertPoint, Ir, Op, OpKind, Registry, Result, Type, Value, ensure,
};
use gyre_passes::{PassDef, pass};
use gyre_scf::{For, Forall, Parallel, Yield, check_nesting};

/// `--sequence-parallel-loops`.
pub static SEQUENCE_LOOPS: PassDef = PassDef::new(
    "sequence-parallel-loops",
    "Replace scf.parallel, scf.forall and other parallel loops by nests of scf.for",
    |_, _| pass(sequence_parallel_loops),
)
.only_if(|ir, census| census.has_kind(|kind| is_parallel_loop(ir.registry(), kind)))
.on_parts();

/// Whether the ops of a kind are loops whose iterations have no order.
pub fn is_parallel_loop(registry: &Registry, kind: OpKind) -> bool {
    registry.interface::<LoopLike>(kind).is_some_and(|it| it.iterations == Iterations::Parallel)
}

/// Replaces each parallel loop inside `root` by a nest of `scf.for`. A loop of another dialect
/// stays if it does more than run its body, such as giving results.
///
/// # Errors
/// If an `scf.forall` has shared tensors, or is mapped to threads, or if the loops nest too deeply.
pub fn sequence_parallel_loops(ir: &mut Ir, root: Op) -> Result {
    let loops = root.walk(ir).filter(|op| is_parallel_loop(ir.registry(), op.kind(ir)));
    Vec::from_iter(loops).into_iter().try_for_each(|op| sequence_loop(ir, op))
}

/// Replaces one parallel loop, and leaves those inside it.
///
/// # Errors
/// As [`sequence_parallel_loops`].
pub fn sequence_loop(ir: &mut Ir, op: Op) -> Result {
    let Some(&interface) = op.interface::<LoopLike>(ir) else { return Ok(()) };
    if let Some(forall) = op.get::<Forall>(ir) {
        check_forall(ir, forall)?;
    }
    let inits = match op.get::<Parallel>(ir) {
        Some(parallel) => parallel.inits(ir).to_vec(),
        None if only_runs_body(ir, op, interface) => Vec::new(),
        None => return Ok(()),
    };
    let b = &mut ir.builder_before(op);
    let Some(ranges) = (interface.ranges)(b, op) else { return Ok(()) };
    check_nesting(b, op, ranges.len())?;
    let results = nest(b, op, &ranges, inits);
    ir.replace_op(op, &results);
    Ok(())
}

fn check_forall(ir: &Ir, op: Forall) -> Result {
    ensure!(ir, op, op.destinations(ir).is_empty(), "has shared tensors: bufferize it first");
    let is_mapped = op.mapping(ir).is_some_and(|mapping| !mapping.is_empty());
    ensure!(ir, op, !is_mapped, "has a mapping: distribute it over the threads first");
    Ok(())
}

/// Whether a loop has one block, which takes only indices and passes nothing on.
fn only_runs_body(ir: &Ir, op: Op, interface: LoopLike) -> bool {
    let [region] = op.regions(ir) else { return false };
    let Some(body) = region.single_block(ir) else { return false };
    let takes_indices = body.args(ir) == (interface.induction_variables)(ir, op)
        && body.arg_types(ir).all(|ty| ty == Type::INDEX);
    let is_empty = |end: Op| end.operands(ir).is_empty() && end.first_nested(ir).is_none();
    op.results(ir).is_empty() && takes_indices && body.terminator(ir).is_some_and(is_empty)
}

/// Moves the body of a parallel loop into new loops, which carry the totals of its reductions.
fn nest(b: &mut Builder, op: Op, ranges: &[LoopRange], mut totals: Vec<Value>) -> Vec<Value> {
    let types = Vec::from_iter(op.results(b).types(b));
    let mut counters = Vec::new();
    let mut loops = Vec::new();
    for &LoopRange { lower, upper, step } in ranges {
        let each = For::create(b, lower, upper, step, &totals, &types);
        let region = each.body(b);
        let body = b.append_block(region, &[&[Type::INDEX], &types[..]].concat());
        counters.push(each.induction_variable(b));
        totals = each.carried(b).to_vec();
        loops.push(each);
        b.at = InsertPoint::End(body);
    }
    let end = inline(b, op.regions(b)[0].entry(b).expect("a loop has a body"), &counters);
    for (index, total) in totals.iter_mut().enumerate() {
        let reduction = end.regions(b)[index].entry(b).expect("a reduction has a body");
        let combined = inline(b, reduction, &[*total, end.operands(b)[index]]);
        *total = combined.operands(b)[0];
        b.erase_op(combined);
    }
    b.erase_op(end);
    for each in loops.into_iter().rev() {
        b.at = InsertPoint::End(each.body_block(b));
        Yield::create(b, &totals);
        totals = each.results(b).collect();
    }
    totals
}

/// Moves the ops of a block to the builder's place, and returns the last.
fn inline(b: &mut Builder, block: Block, args: &[Value]) -> Op {
    let end = block.last(b).expect("a block has a terminator");
    let at = b.at;
    b.inline_block(block, args, at);
    end
}
