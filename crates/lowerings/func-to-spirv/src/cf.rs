//! Lowers the branches of `cf` as they are. That suits OpenCL; for Vulkan, structure them first.

use gyre_cf::{Br, CondBr, Switch};
use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::{Edge, NewOp, Op, OpKind, Region, Slot, Value};
use gyre_passes::PassDef;
use gyre_spirv_conversion::integers::is_emulated;
use gyre_spirv_conversion::{
    Lowering, Outcome, PASS_OPTIONS, Pattern, Patterns, Rewriter, require,
};
use gyre_spirv_dialect::ops;

/// `--convert-cf-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-cf-to-spirv", "Lower cf to SPIR-V", |registry, options| {
        Ok(Box::new(Lowering::for_pass(registry, options, Patterns::new().with(populate))?))
    })
    .with_options(PASS_OPTIONS)
    .on_parts();

/// Adds the patterns for branches.
pub fn populate(patterns: &mut Patterns) {
    let same_shape = [(Br::KIND, ops::Branch::KIND), (CondBr::KIND, ops::BranchConditional::KIND)];
    for (from, to) in same_shape {
        patterns.insert(Pattern::for_kinds(&[from], move |rewriter, op, new| {
            branch(rewriter, op, to, new).map(drop)
        }));
    }
    patterns.insert(Pattern::for_kinds(&[Switch::KIND], switch));
}

fn switch(rewriter: &mut Rewriter, op: Op, new: &[Value]) -> Outcome {
    let flag = op.operands(rewriter)[0].ty(rewriter);
    require!(!is_emulated(rewriter, flag)?, "switches on an integer that the target lacks");
    let (lowered, literals) =
        (branch(rewriter, op, ops::Switch::KIND, new)?, op.attr(rewriter, Slot(0)));
    rewriter.set_attr(lowered, ops::Switch::LITERALS, literals);
    Ok(())
}

/// Replaces a branch by one with the same successors.
fn branch(rewriter: &mut Rewriter, op: Op, kind: OpKind, operands: &[Value]) -> Outcome<Op> {
    let edges: Vec<Edge> = op.edges(rewriter).to_vec();
    let region = op.block(rewriter).and_then(|block| block.region(rewriter));
    convert_targets(rewriter, region.expect("a branch is in a region"))?;
    rewriter.erase_on_commit(op);
    Ok(rewriter.create(NewOp { edges: &edges, ..NewOp::new(kind, operands, &[]) }))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HasConvertedTargets(Region);

impl MemoKey for HasConvertedTargets {
    type Value = ();
}

/// Converts all blocks after the entry or none, so that branches and their targets agree.
fn convert_targets(rewriter: &mut Rewriter, region: Region) -> Outcome {
    if rewriter.recall(&HasConvertedTargets(region)).is_none() {
        for block in Vec::from_iter(region.blocks(rewriter).skip(1)) {
            rewriter.convert_block(block)?;
        }
        rewriter.remember(HasConvertedTargets(region), ());
    }
    Ok(())
}
