//! Lowers MLIR's `ub` dialect to SPIR-V.

use gyre_ir_core::Value;
use gyre_passes::PassDef;
use gyre_spirv_conversion::{Outcome, Patterns, Rewriter, lowering_pass};
use gyre_spirv_dialect::ops::{self, Undef};
use gyre_ub::{Poison, PoisonOperands, Unreachable, UnreachableOperands};

/// `--convert-ub-to-spirv`.
pub static PASS: PassDef = lowering_pass!("convert-ub-to-spirv", "Lower ub to SPIR-V", populate);

/// Adds the patterns for `ub`.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(poison).add(unreachable);
}

fn unreachable(rewriter: &mut Rewriter, op: Unreachable, _: UnreachableOperands) -> Outcome {
    ops::Unreachable::create(rewriter);
    rewriter.erase_on_commit(*op);
    Ok(())
}

fn poison(rewriter: &mut Rewriter, op: Poison, _: PoisonOperands) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    Ok(Undef::build(rewriter, ty))
}
