//! Checks what an op's traits promise.

use crate::analysis::Visibility;
use crate::builtin::Unregistered;
use crate::def::{AttrSite, Traits};
use crate::diagnostic::Result;
use crate::ensure;
use crate::function::Function;
use crate::ir::{Ir, Op, Region, Value};
use crate::types::Type;

#[inline(always)]
pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let kind = op.kind(ir);
    if kind.has(Traits::TERMINATOR) || !op.edges(ir).is_empty() {
        terminator(ir, op)?;
    }
    if !kind.def().parents.is_empty() {
        let fits =
            op.parent(ir).is_some_and(|parent| kind.def().parents.contains(&parent.kind(ir)));
        ensure!(ir, op, fits, "must be directly inside one of {:?}", kind.def().parents);
    }
    if kind.has(Traits::ELEMENTWISE) {
        elementwise(ir, op)?;
    }
    if kind.has(Traits::SYMBOL) {
        symbol(ir, op)?;
    }
    for &region in op.regions(ir) {
        self::region(ir, op, region)?;
    }
    for &attr in op.discardable_attrs(ir) {
        super::dialect_attr(ir, op, AttrSite::Op, attr)?;
    }
    Ok(())
}

#[inline(never)]
fn terminator(ir: &Ir, op: Op) -> Result {
    ensure!(ir, op, op.next(ir).is_none(), "must be the last op in its block");
    for (index, (target, args)) in op.successors(ir).enumerate() {
        ensure!(ir, op, target.region(ir) == op.parent_region(ir), "leads out of its region");
        if target.is_entry(ir) {
            let owner = op.parent(ir).unwrap_or(op);
            return Err(owner.error(ir, "has a branch to its entry block").note_at(
                ir,
                op.loc(ir),
                "here",
            ));
        }
        if !op.is::<Unregistered>(ir) {
            let passed = (format_args!("successor {index}"), args.iter().map(|arg| arg.ty(ir)));
            super::same_types(ir, op, passed, ("that block's arguments", target.arg_types(ir)))?;
        }
    }
    Ok(())
}

/// If an operand is a vector or a tensor, every result is, and they all have one shape.
#[inline]
fn elementwise(ir: &Ir, op: Op) -> Result {
    let Some((first, others)) = op.operands(ir).split_first() else { return same_shape(ir, op) };
    let is_alike = |value: Value| value.ty(ir) == first.ty(ir);
    let are_alike = others.iter().copied().all(is_alike) && op.results(ir).all(is_alike);
    if are_alike { Ok(()) } else { same_shape(ir, op) }
}

#[inline(never)]
fn same_shape(ir: &Ir, op: Op) -> Result {
    let shape_of = |ty: Type| Some(ty.with_scalar(ir, Type::I1)).filter(|&shape| shape != Type::I1);
    let shape = op.operand_types(ir).find_map(shape_of);
    let mut shapes = op.operand_types(ir).filter_map(shape_of).map(Some);
    let agree = shapes.all(|other| other == shape)
        && op.results(ir).types(ir).all(|ty| shape_of(ty) == shape);
    ensure!(ir, op, agree, "needs operands and results of one shape");
    Ok(())
}

#[inline(never)]
fn symbol(ir: &Ir, op: Op) -> Result {
    if let Some(visibility) = op.attr_named(ir, Visibility::ATTR) {
        let is_known = visibility.as_str(ir).and_then(Visibility::from_keyword).is_some();
        ensure!(ir, op, is_known, "must be \"public\", \"private\" or \"nested\"");
    }
    if let Some(parent) = op.parent(ir).filter(|_| op.symbol_name(ir).is_some()) {
        let is_table = parent.has(ir, Traits::SYMBOL_TABLE) || parent.is::<Unregistered>(ir);
        ensure!(ir, op, is_table, "must be directly inside a symbol table, such as a module");
    }
    op.get::<Function>(ir).map_or(Ok(()), |function| function.verify(ir))
}

#[inline(never)]
fn region(ir: &Ir, op: Op, region: Region) -> Result {
    let kind = op.kind(ir);
    let Some(entry) = region.entry(ir) else {
        ensure!(ir, op, !kind.has(Traits::SYMBOL_TABLE), "needs a block in its region");
        return Ok(());
    };
    let is_single = region.single_block(ir).is_some();
    let must_be_single = kind.has(Traits::SINGLE_BLOCK) || kind.has(Traits::GRAPH_REGIONS);
    ensure!(ir, op, is_single || !must_be_single, "can have only one block in a region");
    ensure!(
        ir,
        op,
        entry.args(ir).is_empty() || !kind.has(Traits::NO_REGION_ARGS),
        "can't have arguments in its region"
    );
    if let Some(terminator) = kind.terminator() {
        let ends_well = entry.last(ir).is_some_and(|last| last.kind(ir) == terminator);
        ensure!(ir, op, ends_well, "needs its regions to end with '{terminator:?}'");
    }
    let has_empty_block = region.blocks(ir).any(|block| block.last(ir).is_none());
    ensure!(ir, op, !has_empty_block || !needs_terminators(ir, op, region), "has an empty block");
    Ok(())
}

fn needs_terminators(ir: &Ir, op: Op, region: Region) -> bool {
    let is_exempt = op.has(ir, Traits::NO_TERMINATOR) || op.is::<Unregistered>(ir);
    !is_exempt || region.single_block(ir).is_none()
}

/// Runs after the op's own verifier, which may know better how its blocks must end.
pub(super) fn block_ends(ir: &Ir, op: Op) -> Result {
    let regions = op.regions(ir).iter().filter(|&&region| needs_terminators(ir, op, region));
    for block in regions.flat_map(|region| region.blocks(ir)) {
        let Some(last) = block.last(ir) else { continue };
        // A terminator in the middle has its own, better error.
        let may_end = |op: Op| op.has(ir, Traits::TERMINATOR) || op.is::<Unregistered>(ir);
        let is_ended = may_end(last) || block.ops(ir).any(|op| op.has(ir, Traits::TERMINATOR));
        ensure!(ir, last, is_ended, "ends a block, but is not a terminator");
    }
    Ok(())
}
