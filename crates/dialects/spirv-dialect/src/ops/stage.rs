//! Ops of the geometry and mesh stages, and printing from a shader.

use super::prelude::*;
use crate::encoding::{ExtendedSet, Part, extended};

ops! {
    /// Outputs a vertex with the current values of the output variables.
    EmitVertex = "spirv.EmitVertex"().implements(&core(Code::EmitVertex)).format("attr-dict");

    /// Ends a strip of vertices.
    EndPrimitive = "spirv.EndPrimitive"().implements(&core(Code::EndPrimitive)).format("attr-dict");

    /// Launches a grid of mesh workgroups, and ends the invocation.
    EmitMeshTasks = "spirv.EXT.EmitMeshTasks"
        (x: UNSIGNED_WORD, y: UNSIGNED_WORD, z: UNSIGNED_WORD, payload?: POINTER)
        .convergent().implements(&core(Code::EmitMeshTasksEXT)).terminator().verify(verify_payload)
        .format("$x, $y, $z(, $payload)? attr-dict : type(operands)");

    /// Sets how much a mesh workgroup outputs.
    SetMeshOutputs = "spirv.EXT.SetMeshOutputs"(vertices: UNSIGNED_WORD, primitives: UNSIGNED_WORD)
        .convergent().implements(&core(Code::SetMeshOutputsEXT))
        .format("$vertices, $primitives attr-dict : type(operands)");

    /// Prints values by a format, if a validation layer or a debugger listens.
    DebugPrintf = "spirv.DebugPrintf"(arguments: [SCALARS])
        attrs(format: Name)
        .implements(&extended(ExtendedSet::DebugPrintf, 1)
            .laid_out(&[Part::StringId(DebugPrintf::FORMAT), Part::Operands(0)]))
        .format("$format(, $arguments)? attr-dict (: type($arguments))?");
}

fn verify_payload(ir: &Ir, op: EmitMeshTasks) -> Result {
    let class = op.payload(ir).and_then(|payload| types::storage_class(ir, payload.ty(ir)));
    let fits = class.is_none_or(|class| class == StorageClass::TaskPayloadWorkgroupEXT);
    ensure!(ir, op, fits, "needs a payload in TaskPayloadWorkgroupEXT");
    Ok(())
}
