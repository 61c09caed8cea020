//! The `func` dialect: functions and calls.
//!
//! ```
//! use gyre_func::Call;
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "func.func private @step(i32) -> i32
//!             func.func @forever(%start: i32) {
//!               cf.br ^loop(%start : i32)
//!             ^loop(%x: i32):
//!               %next = call @step(%x) : (i32) -> i32
//!               cf.br ^loop(%next : i32)
//!             }";
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_func::register));
//! let source = Source::new("loop.mlir", text);
//! let Unit { ir, root } = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let call: Call = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
//! assert_eq!(call.callee(&ir).as_str(&ir), "step");
//! # Ok(())
//! # }
//! ```

#[cfg(feature = "interpreter")]
pub mod interpret;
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

/// Adds the dialect with its canonicalization pattern, and `cf`, whose branches inlining creates.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).canonicalize(call_directly);
    gyre_cf::register(registry);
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
