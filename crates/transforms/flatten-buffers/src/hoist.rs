//! Allocations in a control flow graph, which structuring would make loops carry.

use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Function, InsertPoint, Ir, Op, Value};
use gyre_memref::Allocation;
use gyre_passes::{PassDef, pass};
use hashbrown::HashSet;

/// `--hoist-allocations`.
pub static HOIST_ALLOCATIONS: PassDef = PassDef::new(
    "hoist-allocations",
    "Move allocations of a fixed size to the first block of their region",
    |_, _| pass(hoist_allocations),
)
.only_if(|_, census| census.has_branches())
.on_parts();

/// Moves each allocation of a fixed size to the start of its region, unless a branch may pass it.
///
/// Any other use means the memory of the latest execution, so all executions can share theirs.
pub fn hoist_allocations(ir: &mut Ir, root: Op) {
    let passed = passed_by_branches(ir, root);
    let can_move = |&op: &Op| {
        op.is::<Allocation>(ir)
            && op.operands(ir).is_empty()
            && !passed.contains(&op)
            && op.block(ir).is_some_and(|block| !block.is_entry(ir))
    };
    for op in Vec::from_iter(root.walk(ir).filter(can_move)) {
        if let Some(entry) = op.parent_region(ir).and_then(|region| region.entry(ir)) {
            ir.move_op(op, InsertPoint::start(ir, entry));
        }
    }
}

/// The ops that the memrefs among the operands of branches may come from.
fn passed_by_branches(ir: &Ir, root: Op) -> HashSet<Op> {
    let mut pending = Vec::from_iter(root.walk(ir).filter(|op| !op.edges(ir).is_empty()));
    let mut sources = HashSet::new();
    while let Some(op) = pending.pop() {
        let memrefs = op.operands(ir).iter().filter(|operand| is_memref(ir, operand.ty(ir)));
        for source in
            memrefs.filter_map(|&it| source_of(ir, it)).filter(|&source| sources.insert(source))
        {
            let blocks = source.regions(ir).iter().flat_map(|region| region.blocks(ir));
            pending.extend(blocks.filter_map(|block| block.last(ir)).chain([source]));
        }
    }
    sources
}

/// The op that gives a value, or that passes it to its region.
fn source_of(ir: &Ir, value: Value) -> Option<Op> {
    let owner = || value.block(ir).filter(|block| block.is_entry(ir))?.parent(ir);
    value.defining_op(ir).or_else(owner).filter(|op| !op.is::<Function>(ir))
}
