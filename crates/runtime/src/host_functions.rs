//! Finding the function to run.

use gyre_func::Func;
use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::{Function, Ir, Op};

/// The functions of the host that have a body, in order.
pub fn host_functions(ir: &Ir, root: Op) -> Vec<Function> {
    let functions = gyre_gpu::host_ops(ir, root).filter_map(|op| op.get::<Func>(ir));
    functions.map(Func::as_function).filter(|function| function.entry(ir).is_some()).collect()
}

/// The function that runs if none is named: the host's `main`, or else its only public one.
pub fn default_function(ir: &Ir, root: Op) -> Option<Function> {
    let mut functions = host_functions(ir, root);
    if let Some(&main) = functions.iter().find(|it| it.sym_name(ir).as_str(ir) == "main") {
        return Some(main);
    }
    functions.retain(|function| function.visibility(ir) == Visibility::Public);
    functions.first().copied().filter(|_| functions.len() == 1)
}
