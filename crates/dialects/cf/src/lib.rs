//! The `cf` dialect: branches between blocks.

#[cfg(feature = "interpreter")]
pub mod interpret;
mod rules;
mod switch;

use gyre_ir_core::attrs::DenseArray;
use gyre_ir_core::{Dialect, Ir, Name, Registry, Result, Type, ensure, ops};

pub use self::switch::*;

/// The `cf` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&gyre_arith::MATERIALIZE], ..Dialect::new("cf", &[OPS, switch::OPS]) };

/// Adds the dialect, with its canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    rules::register(registry);
}

ops! {
    /// Stops the program with a message, unless a condition holds.
    Assert = "cf.assert"(condition = Type::I1)
        attrs(message as "msg": Name)
        .format("$condition, $message attr-dict");

    /// Continues at another block.
    Br = "cf.br"() successors(target).pure().terminator().format("$target attr-dict");

    /// Continues at one of two blocks.
    CondBr = "cf.cond_br"(condition = Type::I1)
        attrs(weights as "branch_weights": Option<DenseArray<i32>>)
        successors(on_true, on_false)
        .pure().terminator().verify(verify_weights)
        .format("$condition (weights($weights))?, $on_true, $on_false attr-dict");
}

fn verify_weights(ir: &Ir, op: CondBr) -> Result {
    let Some(weights) = op.weights(ir).filter(|all| !all.is_empty()) else { return Ok(()) };
    ensure!(ir, op, weights.len() == 2, "needs two weights, not {}", weights.len());
    ensure!(ir, op, weights != [0, 0], "needs a weight that is not zero");
    Ok(())
}
