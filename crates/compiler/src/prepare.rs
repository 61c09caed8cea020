//! What is done to a `gpu.module` so that each op in it has a lowering.

use gyre_gpu::{Func, Module};
use gyre_ir_core::{Ir, Result, ensure};

pub(crate) fn prepare(ir: &mut Ir, module: Module) -> Result {
    let mut functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Func>(ir));
    let has_kernel = functions.any(|function| function.kernel(ir));
    drop(functions);
    ensure!(ir, module, has_kernel, "has no kernel");
    gyre_structurize::lift_cf_to_scf(ir, *module)
}
