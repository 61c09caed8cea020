//! Looking at a pipeline while it runs.

use std::time::Duration;

use gyre_ir_core::{Ir, Op, Result, Traits};

use crate::pass::PassDef;

/// Is told of each run of a pass, from the thread that made it.
pub trait Observer: Sync {
    /// Called before a pass runs on an op.
    fn before_pass(&self, _pass: &PassDef, _ir: &Ir, _op: Op) {}

    /// Called after a pass has run on an op.
    ///
    /// # Errors
    /// Any error ends the pipeline.
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, time: Duration) -> Result;

    /// Whether a pass on the top-level op may run on one unit of it at a time.
    fn accepts_units(&self) -> bool {
        true
    }
}

impl Observer for () {
    fn after_pass(&self, _: &PassDef, _: &Ir, _: Op, _: Duration) -> Result {
        Ok(())
    }
}

/// Verifies the IR after each pass, and names the pass that has broken it.
#[derive(Clone, Copy, Debug)]
pub struct VerifyEach;

impl Observer for VerifyEach {
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, _: Duration) -> Result {
        let mut around = std::iter::successors(Some(op), |op| op.parent(ir));
        let whole = around.find(|op| op.has(ir, Traits::ISOLATED)).unwrap_or(op);
        whole.verify_without_symbols(ir).map_err(|errors| {
            errors[0].clone().note(format_args!("the pass '{}' caused this", pass.name))
        })
    }
}
