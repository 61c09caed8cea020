//! What else a kernel can ask of the device.

use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::Extent;
use gyre_ir_core::types::constraints::{Constraint, MEMREF};
use gyre_ir_core::{Ir, Name, Result, Type, ensure, ops};
use gyre_memref::layout::memref_type;

use crate::AddressSpace;

const SCALAR: Constraint =
    Constraint::new("an integer, an index or a float", |cx, ty| ty.constant_width(cx).is_some());

ops! {
    /// Prints values in the way of C's `printf`.
    Printf = "gpu.printf"(args: [SCALAR])
        attrs(format: Name)
        .format("$format attr-dict(, $args : type($args))?");

    /// The memory of the block whose size is chosen at the launch.
    DynamicSharedMemory = "gpu.dynamic_shared_memory"() -> (result: MEMREF)
        .pure().format("attr-dict : type($result)").verify(verify_shared_memory);
}

fn verify_shared_memory(ir: &Ir, op: DynamicSharedMemory) -> Result {
    let ty = memref_type(ir, op.result(ir));
    let space = ty.memory_space.and_then(|space| AddressSpace::decode(ir, space));
    let fits = (&ty.shape[..], ty.element, space)
        == (&[Extent::Dynamic], Type::I8, Some(AddressSpace::Workgroup));
    ensure!(ir, op, fits, "gives a memref<?xi8, #gpu.address_space<workgroup>>");
    Ok(())
}
