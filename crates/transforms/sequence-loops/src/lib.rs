//! Parallel loops inside a kernel, which each invocation runs in order.

use gyre_ir_core::types::Extent;
use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Op, OpKind, Result, Type, Value, ensure};
use gyre_passes::{PassDef, pass};
use gyre_scf::check_nesting;
use gyre_scf::{For, Forall, Parallel, Yield};
use gyre_shapes::Mixed;

/// `--sequence-parallel-loops`.
pub static SEQUENCE_LOOPS: PassDef = PassDef::new(
    "sequence-parallel-loops",
    "Replace scf.parallel and scf.forall by nests of scf.for",
    |_, _| pass(sequence_parallel_loops),
)
.only_if(|_, census| census.has(&PARALLEL_LOOPS))
.on_parts();

/// The ops that [`sequence_parallel_loops`] replaces.
pub const PARALLEL_LOOPS: [OpKind; 2] = [Parallel::KIND, Forall::KIND];

/// Replaces each `scf.parallel` and `scf.forall` inside `root` by a nest of `scf.for`.
///
/// # Errors
/// If an `scf.forall` has shared tensors, or is mapped to threads, or if the loops nest too deeply.
pub fn sequence_parallel_loops(ir: &mut Ir, root: Op) -> Result {
    for op in Vec::from_iter(root.walk(ir).filter(|op| PARALLEL_LOOPS.contains(&op.kind(ir)))) {
        let b = &mut ir.builder_before(op);
        let (bounds, inits) = match op.get::<Forall>(b) {
            Some(forall) => (forall_bounds(b, forall)?, Vec::new()),
            None => {
                let [lower, upper, step, inits] =
                    [0, 1, 2, 3].map(|group| op.operand_group(b, group).to_vec());
                ([lower, upper, step], inits)
            }
        };
        check_nesting(b, op, bounds[0].len())?;
        let results = nest(b, op, &bounds, inits);
        ir.replace_op(op, &results);
    }
    Ok(())
}

/// The lower bounds, the upper bounds and the steps.
fn forall_bounds(b: &mut Builder, op: Forall) -> Result<[Vec<Value>; 3]> {
    ensure!(b, op, op.inits(b).is_empty(), "has shared tensors: bufferize it first");
    let is_mapped = op.mapping(b).is_some_and(|mapping| !mapping.is_empty());
    ensure!(b, op, !is_mapped, "has a mapping: distribute it over the threads first");
    let lists = [
        (op.static_lower(b), op.dynamic_lower(b)),
        (op.static_upper(b), op.dynamic_upper(b)),
        (op.static_step(b), op.dynamic_step(b)),
    ];
    let extent = |&n: &i64| if n == i64::MIN { Extent::Dynamic } else { Extent::Static(n) };
    let lists = lists
        .map(|(known, operands)| Mixed::join(&Vec::from_iter(known.iter().map(extent)), operands));
    Ok(lists.map(|list| list.into_iter().map(|number| number.to_value(b)).collect()))
}

/// Moves the body of a parallel loop into new loops, which carry the totals of its reductions.
fn nest(b: &mut Builder, op: Op, bounds: &[Vec<Value>; 3], mut totals: Vec<Value>) -> Vec<Value> {
    let types = Vec::from_iter(op.results(b).types(b));
    let (mut counters, mut loops) = (Vec::new(), Vec::new());
    for dim in 0..bounds[0].len() {
        let [lower, upper, step] = bounds.each_ref().map(|list| list[dim]);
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
    let (end, at) = (block.last(b).expect("a block has a terminator"), b.at);
    block.args(b).to_vec().into_iter().zip(args).for_each(|(old, &new)| b.replace_uses(old, new));
    b.move_ops(block, at);
    end
}
