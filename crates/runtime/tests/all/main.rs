//! Programs that the interpreter runs, or stops.

mod calls;
mod comparison;
mod device;
mod lost_device;
mod programs;
mod residence;

use gyre_compiler::{Compiler, Source};
use gyre_ir_core::{Function, Unit};

fn read(text: &str) -> Unit {
    let program = Compiler::new().read(&Source::new("test.mlir", text));
    program.unwrap_or_else(|error| panic!("{error}")).into_unit()
}

fn function(Unit { ir, root }: &Unit, name: &str) -> Function {
    let mut functions = root.walk(ir).filter_map(|op| op.get::<Function>(ir));
    functions.find(|function| function.sym_name(ir).as_str(ir) == name).expect("it is there")
}
