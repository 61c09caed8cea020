//! Decorating the buffers whose accesses a barrier orders.
//!
//! In GLSL's memory model, a barrier makes a write to a buffer visible to other invocations only if
//! the buffer is `Coherent`. That decoration makes a GPU bypass its nearest cache, so only memory
//! that is written before a barrier and used after it gets it.

use std::collections::HashMap;

use gyre_ir_core::{Attr, Effects, Ir, Name, Op, Value};
use gyre_spirv_dialect::attrs::decoration_name;
use gyre_spirv_dialect::enums::{Decoration, MemoryModel, MemorySemantics, StorageClass};
use gyre_spirv_dialect::ops::{
    AccessChain, AddressOf, ArrayLength, ControlBarrier, Func, FunctionCall, GlobalVariable, Loop,
    MemoryBarrier, Module,
};
use gyre_spirv_dialect::types::storage_class;

/// When some memory is used. A phase is the code between two barriers, numbered in the order of
/// the text.
#[derive(Clone, Copy)]
struct Usage {
    first_write: usize,
    last_access: usize,
}

impl Usage {
    const NONE: Self = Self { first_write: usize::MAX, last_access: 0 };

    fn join(self, other: Self) -> Self {
        Self {
            first_write: self.first_write.min(other.first_write),
            last_access: self.last_access.max(other.last_access),
        }
    }

    /// Whether a barrier comes between a write of one and an access of the other.
    fn communicates_with(self, other: Self) -> bool {
        self.first_write < other.last_access || other.first_write < self.last_access
    }
}

/// Decorates the buffers that cross a barrier as `Coherent`.
///
/// The module must have been lowered, so that only its kernels use buffers, each its own.
pub fn mark_coherent_buffers(ir: &mut Ir, module: Module) {
    if module.memory_model(ir) != MemoryModel::GLSL450 {
        return;
    }
    let members = Vec::from_iter(module.body_block(ir).ops(ir));
    let variables = members.iter().filter_map(|op| op.get::<GlobalVariable>(ir));
    let variables = HashMap::<_, _>::from_iter(variables.map(|it| (it.sym_name(ir), it)));
    let [aliased, coherent] = [Decoration::Aliased, Decoration::Coherent].map(decoration_name);
    for function in Vec::from_iter(members.iter().filter_map(|op| op.get::<Func>(ir))) {
        if !function.walk(ir).any(|op| may_order_buffers(ir, op)) {
            continue;
        }
        let usages = usages(ir, function);
        let is_aliased = |ir: &Ir, name| variables[name].attr_named(ir, &aliased).is_some();
        let aliases = usages.iter().filter(|(name, _)| is_aliased(ir, name));
        let of_aliased = aliases.map(|(_, &usage)| usage).fold(Usage::NONE, Usage::join);
        for (name, &usage) in &usages {
            if usage.communicates_with(if is_aliased(ir, name) { of_aliased } else { usage }) {
                ir.set_attr_named(*variables[name], &coherent, Some(Attr::UNIT));
            }
        }
    }
}

fn may_order_buffers(ir: &Ir, op: Op) -> bool {
    let semantics = match (op.get::<ControlBarrier>(ir), op.get::<MemoryBarrier>(ir)) {
        (Some(barrier), _) => barrier.memory_semantics(ir),
        (_, Some(barrier)) => barrier.memory_semantics(ir),
        _ => return op.is::<FunctionCall>(ir),
    };
    semantics.contains(MemorySemantics::UNIFORM_MEMORY)
}

/// How a function uses each of its storage buffers.
fn usages(ir: &Ir, function: Func) -> HashMap<Name, Usage> {
    let mut usages = HashMap::<Name, Usage>::new();
    let mut phase = 0;
    let mut walk = function.walk(ir);
    while let Some(outer) = walk.next() {
        // Each access in a loop may come before and after each barrier in it.
        let nested = if outer.is::<Loop>(ir) { usize::MAX } else { 1 };
        let ops = || outer.walk(ir).take(nested);
        let barriers = ops().filter(|&op| may_order_buffers(ir, op)).count();
        for op in ops() {
            if let Some(buffer) = accessed_buffer(ir, op) {
                let writes = op.own_effects(ir) == Effects::Writes;
                let first_write = if writes { phase } else { usize::MAX };
                let usage = usages.entry(buffer).or_insert(Usage::NONE);
                *usage = usage.join(Usage { first_write, last_access: phase + barriers });
            }
        }
        phase += barriers;
        if outer.is::<Loop>(ir) {
            walk.skip_nested();
        }
    }
    usages
}

fn accessed_buffer(ir: &Ir, op: Op) -> Option<Name> {
    let mut pointer: Value = *op.operands(ir).first()?;
    let is_access = op.own_effects(ir) >= Effects::Reads && !op.is::<ArrayLength>(ir);
    if !is_access || storage_class(ir, pointer.ty(ir)) != Some(StorageClass::StorageBuffer) {
        return None;
    }
    while let Some(chain) = pointer.defined_by::<AccessChain>(ir) {
        pointer = chain.base(ir);
    }
    Some(pointer.defined_by::<AddressOf>(ir)?.variable(ir))
}
