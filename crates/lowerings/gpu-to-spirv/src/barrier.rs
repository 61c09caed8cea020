//! `gpu.barrier`.

use gyre_dialect_conversion::MemoKey;
use gyre_gpu::{Barrier, BarrierOperands};
use gyre_ir_core::interfaces::OperandEffects;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Effects, Function, Op, Value};
use gyre_spirv_conversion::{Api, Buffer, Outcome, Rewriter};
use gyre_spirv_dialect::enums::{MemorySemantics, Scope, StorageClass};
use gyre_spirv_dialect::ops::ControlBarrier;

/// Whether a kernel may write to memory that the host gave it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct WritesBuffers(Op);

impl MemoKey for WritesBuffers {
    type Value = bool;
}

/// A barrier makes all earlier writes visible to the workgroup, those to buffers too.
pub(crate) fn barrier(
    rewriter: &mut Rewriter,
    op: Barrier,
    _: BarrierOperands,
) -> Outcome<[Value; 0]> {
    // The caller of a function that isn't a kernel may have written.
    let function = op.enclosing::<Function>(rewriter);
    let writes_buffers =
        function.and_then(|function| rewriter.recall(&WritesBuffers(*function))).unwrap_or(true);
    let mut semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    if writes_buffers {
        semantics |= match rewriter.converter().api() {
            Api::Vulkan => MemorySemantics::UNIFORM_MEMORY,
            Api::OpenCl => MemorySemantics::CROSS_WORKGROUP_MEMORY,
        };
    }
    ControlBarrier::create(rewriter, Scope::Workgroup, Scope::Workgroup, semantics);
    Ok([])
}

/// Notes for a kernel's barriers whether it writes to buffers. Its body must be as in the source.
pub(crate) fn note_writes(rewriter: &mut Rewriter, kernel: Function) {
    use StorageClass::{Function, Private, Workgroup};
    let is_own_memory = |operand: Value| {
        Buffer::of(rewriter, operand)
            .is_ok_and(|buffer| matches!(buffer.storage_class, Workgroup | Private | Function))
    };
    let may_write_buffer = |op: Op| {
        if op.own_effects(rewriter) != Effects::Writes || op.is::<Barrier>(rewriter) {
            return false;
        }
        let changes = OperandEffects::WRITE | OperandEffects::FREE;
        let changed =
            op.operand_uses(rewriter).filter(|it| it.effects(rewriter).intersects(changes));
        let values = changed.map(|operand| operand.value(rewriter));
        let mut memrefs = values.filter(|value| is_memref(rewriter, value.ty(rewriter))).peekable();
        // An op that names no memory, such as a call, may write to any.
        memrefs.peek().is_none() || !memrefs.all(is_own_memory)
    };
    let writes_buffers = kernel.walk(rewriter).skip(1).any(may_write_buffer);
    rewriter.remember(WritesBuffers(*kernel), writes_buffers);
}
