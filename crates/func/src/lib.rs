//! Functions and branches: MLIR's dialects `func` and [`cf`].

pub mod cf;
mod ops;

use gyre_ir_core::attrs::{AttrCodec, FlatSymbolRef};
use gyre_ir_core::{Builder, Dialect, Registry, Value};
use gyre_rewrite_driver::{MaterializeConstant, Rules};

pub use self::ops::*;

/// The `func` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&MATERIALIZE], ..Dialect::new("func", &[ops::OPS]) };

static MATERIALIZE: MaterializeConstant = MaterializeConstant(|builder, value, ty| {
    let function = FlatSymbolRef::decode(builder, value)?;
    Some(Constant::build(builder, function, ty))
});

/// Adds this crate's dialects, with their folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).add(&cf::DIALECT).canonicalize(call_directly);
    cf::rules::register(registry);
}

/// A call of a constant is a call by name.
fn call_directly(b: &mut Builder, op: CallIndirect) -> Option<Vec<Value>> {
    let callee = op.callee(b).defined_by::<Constant>(b)?.value(b);
    let (args, types) = (op.args(b).to_vec(), Vec::from_iter(op.outputs(b).types(b)));
    let call = Call::create(b, &args, callee, &types);
    let (arg_attrs, res_attrs) = (op.arg_attrs(b), op.res_attrs(b));
    call.set_arg_attrs(b, arg_attrs);
    call.set_res_attrs(b, res_attrs);
    Some(call.outputs(b).collect())
}
