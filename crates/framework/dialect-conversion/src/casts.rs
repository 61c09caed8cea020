//! `builtin.unrealized_conversion_cast`: where to put one, and when it isn't needed.

use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::{Builder, Definition, InsertPoint, Ir, Op, OpView, Type, Value};

use crate::types::Replacements;

/// How far back a chain of casts is searched for a round trip. It also ends cycles.
const LONGEST_CHAIN: usize = 64;

pub(crate) fn create(builder: &mut Builder, inputs: &[Value], to: &[Type]) -> Op {
    UnrealizedCast::create(builder, inputs, to).op()
}

/// The first place where all of some values are defined. `None` if there are no values, or if
/// only dominance could tell, which is costly and, while blocks are being converted, unsettled.
pub(crate) fn after_all(ir: &Ir, values: &[Value]) -> Option<InsertPoint> {
    let (&first, others) = values.split_first()?;
    let later = |a, &b| Some(if is_defined_before(ir, a, b)? { b } else { a });
    let last = others.iter().try_fold(first, later)?;
    Some(match last.definition(ir) {
        Definition::Result(op, _) => InsertPoint::after(ir, op),
        Definition::Arg(block, _) => InsertPoint::start(ir, block),
    })
}

/// Of two values that are both visible somewhere, whether `a` is visible wherever `b` is.
fn is_defined_before(ir: &Ir, a: Value, b: Value) -> Option<bool> {
    let a_block = a.block(ir)?;
    let b_block = b.block(ir)?;
    let region = a_block.region(ir)?;
    if a_block == b_block {
        Some(match (a.defining_op(ir), b.defining_op(ir)) {
            (Some(a), Some(b)) => a == b || a.is_before(ir, b),
            (a, _) => a.is_none(),
        })
    } else if b_block.region(ir) == Some(region) {
        (a_block.is_entry(ir) || b_block.is_entry(ir)).then(|| a_block.is_entry(ir))
    } else {
        Some(region.encloses(ir, b_block))
    }
}

/// The values that a chain of casts started from, if they have the types that it ends with.
fn round_trip(ir: &Ir, cast: UnrealizedCast) -> Option<Replacements> {
    let previous = |cast: &UnrealizedCast| {
        let inputs = cast.inputs(ir);
        let source = inputs.first()?.defined_by::<UnrealizedCast>(ir)?;
        source.outputs(ir).eq(inputs.iter().copied()).then_some(source)
    };
    let mut chain = std::iter::successors(Some(cast), previous).take(LONGEST_CHAIN);
    let start = chain.find(|earlier| earlier.operand_types(ir).eq(cast.outputs(ir).types(ir)))?;
    let is_cycle = start.inputs(ir).iter().any(|input| input.defining_op(ir) == Some(cast.op()));
    (!is_cycle).then(|| start.inputs(ir).into())
}

/// Cancels the round trips among some casts, erases those that are then unused, and leaves the
/// others in the list.
pub(crate) fn reconcile(ir: &mut Ir, casts: &mut Vec<Op>) {
    casts.retain(|cast| !cast.is_erased(ir));
    for &cast in casts.iter() {
        let originals = round_trip(ir, UnrealizedCast::assume(cast)).unwrap_or_default();
        cast.results(ir)
            .zip(originals)
            .for_each(|(result, original)| ir.replace_uses(result, original));
    }
    let mut maybe_dead = casts.clone();
    while let Some(cast) = maybe_dead.pop() {
        if !cast.is_erased(ir) && !cast.is_used(ir) {
            let sources = cast.operands(ir).iter().filter_map(|input| input.defined_by(ir));
            maybe_dead.extend(sources.map(UnrealizedCast::op));
            ir.erase_op(cast);
        }
    }
    casts.retain(|cast| !cast.is_erased(ir));
}

/// Removes the casts inside `root` that cancel out or are unused, and returns the others.
///
/// After a series of partial conversions, these are the places where types still disagree.
pub fn reconcile_casts(ir: &mut Ir, root: Op) -> Vec<Op> {
    let mut casts = Vec::from_iter(root.walk(ir).skip(1).filter(|op| op.is::<UnrealizedCast>(ir)));
    reconcile(ir, &mut casts);
    casts
}
