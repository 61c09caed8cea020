//! The buffers that the functions of a module share.

use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::{Extent, MemRefType, TensorType, element_count};
use gyre_ir_core::{Builder, Ir, Name, Op, Value};
use gyre_memref::{GetGlobal, Global};
use hashbrown::HashMap;

use crate::target::TargetMemory;
use crate::view::{Root, flat_type};

/// The globals of a module, by name.
pub(crate) struct Globals(HashMap<Name, Placed>);

struct Placed {
    global: Global,
    /// Whether each invocation has its own.
    is_own: bool,
    roots: Vec<FunctionRoot>,
}

/// The root that a global is in one function that uses it.
struct FunctionRoot {
    function: Op,
    number: usize,
    buffer: Value,
}

impl Globals {
    /// Makes each global flat, and moves those with contents to local memory.
    pub(crate) fn place(ir: &mut Ir, members: &[Op], memory: &TargetMemory) -> Self {
        let mut placed = HashMap::new();
        for global in Vec::from_iter(members.iter().filter_map(|op| op.get::<Global>(ir))) {
            let mut ty = global.ty(ir).get::<MemRefType>(ir).expect("it is a memref").clone();
            let is_own = ty.memory_space.is_some_and(|space| (memory.is_private)(ir, space));
            let count = element_count(&ty.shape).and_then(|count| i64::try_from(count).ok());
            let len = Extent::Static(count.unwrap_or(i64::MAX));
            let contents = global.initial_value(ir).and_then(|it| it.get::<ElementsAttr>(ir));
            if let Some(contents) = contents {
                let shape = [len].into_iter().collect();
                let element = ty.element;
                let tensor = ir.ty(TensorType { shape, element, encoding: None });
                let flat = contents.with_type(ir, tensor).map(|flat| ir.attr(flat));
                global.set_initial_value(ir, flat);
                if !memory.holds_shared(ir, &ty) {
                    ty.memory_space = Some(memory.local_space);
                }
            }
            let flat = flat_type(ir, &ty, len);
            global.set_ty(ir, flat);
            placed.insert(global.sym_name(ir), Placed { global, is_own, roots: Vec::new() });
        }
        Self(placed)
    }

    /// Makes each global `constant` of which each function can have a copy: one that nothing
    /// writes, or one that belongs to an invocation and that only kernels use.
    pub(crate) fn mark_copyable(&self, ir: &mut Ir) {
        for Placed { global, is_own, roots } in self.0.values() {
            let is_kernel = |op: Op| op.get::<gyre_gpu::Func>(ir).is_some_and(|it| it.kernel(ir));
            let has_one_user = *is_own && roots.iter().all(|root| is_kernel(root.function));
            let is_written = |root: &FunctionRoot| root.buffer.uses(ir).any(|it| it.is_written(ir));
            let is_private = global.visibility(ir) == Visibility::Private;
            if has_one_user || is_private && !roots.iter().any(is_written) {
                global.set_constant(ir, true);
            }
        }
    }

    /// The number of a function's root for a global, which is added to `roots` if it is new. It is
    /// `None` for a global of another module. Functions must come one after another.
    pub(crate) fn root(
        &mut self,
        b: &mut Builder,
        name: Name,
        function: Op,
        roots: &mut Vec<Root>,
    ) -> Option<usize> {
        let placed = self.0.get_mut(&name)?;
        if let Some(known) = placed.roots.last().filter(|root| root.function == function) {
            return Some(known.number);
        }
        let flat = placed.global.ty(b);
        let buffer = GetGlobal::build(b, name, flat);
        let number = roots.len();
        placed.roots.push(FunctionRoot { function, number, buffer });
        roots.push(Root { buffer, home: None });
        Some(number)
    }
}
