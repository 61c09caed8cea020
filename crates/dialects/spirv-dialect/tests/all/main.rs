//! The dialect's syntax, verifiers, encoding and availability.

mod availability;
mod encoding;
mod ops;
mod text;

use gyre_ir_core::{Context, Diagnostics, Op, OpView, Program, Registry, Source, Unit};

fn read(text: &str) -> Result<Program, Diagnostics> {
    let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
    Program::read(&cx, &Source::new("test.mlir", text), Default::default())
}

/// A function with some arguments and ops.
fn function(arguments: &str, body: &str) -> Unit {
    let text = format!("spirv.func @f({arguments}) \"None\" {{ {body} spirv.Return }}");
    read(&text).unwrap().into_unit()
}

fn first<V: OpView>(Unit { ir, root }: &Unit) -> Op {
    root.walk(ir).find(|op| op.is::<V>(ir)).unwrap()
}
