//! Lowers the `ub` dialect.

use gyre_arith::ub::{Poison, PoisonOperands};
use gyre_ir_core::Value;
use gyre_spirv_conversion::{Outcome, Patterns, Rewriter};
use gyre_spirv_dialect::ops::Undef;

/// Adds the patterns for `ub`.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(poison);
}

fn poison(rewriter: &mut Rewriter, op: Poison, _: PoisonOperands) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    Ok(Undef::build(rewriter, ty))
}
