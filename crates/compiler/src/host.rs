//! What the host's code says about kernels, with the attributes that SPIR-V has for that.

use gyre_gpu::host_ops;
use gyre_gpu_to_spirv::stated_workgroup_size;
use gyre_ir_core::report::Message;
use gyre_ir_core::{Ir, Op, Program, Result, Unit};
use gyre_resolve_launches::Conventions;
pub(crate) use gyre_resolve_launches::{GRID, erase_launches, has_launches, launched_grid};
use gyre_spirv_dialect::ops;

use crate::aliasing::is_restricted;
use crate::options::Aliasing;

/// Makes a module of each `gpu.launch`, and tells each kernel what its launches have in common.
pub(crate) fn resolve_launches(
    ir: &mut Ir,
    root: Op,
    aliasing: Aliasing,
    assumed_block_size: Option<[u32; 3]>,
) -> Result {
    let conventions = Conventions {
        has_workgroup_size: |ir, kernel| stated_workgroup_size(ir, *kernel).is_some(),
        is_restricted: if aliasing == Aliasing::UnlessProven { Some(is_restricted) } else { None },
        assumed_block_size,
    };
    gyre_resolve_launches::resolve_launches(ir, root, conventions)
}

/// The outermost modules that become binaries.
pub(crate) fn device_modules(ir: &Ir, root: Op) -> Vec<Op> {
    host_ops(ir, root).filter(|&op| is_compiled(ir, op)).collect()
}

/// Whether a program says itself what its kernels are.
pub(crate) fn has_kernels(program: &Program) -> bool {
    program.units().iter().any(|Unit { ir, root }| {
        host_ops(ir, *root).any(|op| is_compiled(ir, op) || op.is::<gyre_gpu::Launch>(ir))
    })
}

fn is_compiled(ir: &Ir, op: Op) -> bool {
    op.is::<gyre_gpu::Module>(ir) || op.is::<ops::Module>(ir)
}

/// A remark for each op of bulk work that stays on the host.
#[cfg_attr(not(feature = "offload"), expect(unused_variables))]
pub(crate) fn remarks(program: &Program) -> Vec<Message> {
    #[cfg(feature = "offload")]
    return program
        .units()
        .iter()
        .flat_map(|it| crate::offload::remarks(&it.ir, it.root))
        .collect();
    #[cfg(not(feature = "offload"))]
    Vec::new()
}
