//! What is done to a `gpu.module` so that each op in it has a lowering.

use gyre_func::cf::Assert;
use gyre_gpu::{AllReduce, Func, MmaConstant, MmaLoad, Module};
use gyre_ir_core::{HandleMap, Ir, OpKind, Result, Type, ensure};
use gyre_legalize::vector;
use gyre_memref::affine::{VectorLoad, VectorStore};
use gyre_memref::{AtomicRmw, GenericAtomicRmw};
use gyre_spirv_conversion::Converter;

bitflags::bitflags! {
    /// The steps that a module needs. Most need none, and pay only for the [`survey`].
    #[derive(Clone, Copy)]
    pub(crate) struct Steps: u16 {
        const STRUCTURIZE = 1 << 0;
        const LOWER_AFFINE = 1 << 1;
        const INLINE = 1 << 2;
        const FLATTEN_BUFFERS = 1 << 3;
        /// Not a step: the types of such an op say whether it needs `FLATTEN_BUFFERS`.
        const MAY_MOVE_BUFFERS = 1 << 4;
        const KEEP_IN_WORDS = 1 << 5;
        const SEQUENCE_LOOPS = 1 << 6;
        const DROP_ASSERTIONS = 1 << 7;
        const UNROLL_VECTORS = 1 << 8;
        const EXPAND_ALL_REDUCES = 1 << 9;
        /// A step for after the lowering.
        const USE_VULKAN_MEMORY_MODEL = 1 << 10;
        const EMULATE_FLOATS = 1 << 11;
    }
}

pub(crate) fn prepare(ir: &mut Ir, module: Module, converter: &Converter) -> Result<Steps> {
    let is_kernel = |op: gyre_ir_core::Op| op.get::<Func>(ir).is_some_and(|op| op.kernel(ir));
    ensure!(ir, module, module.body_block(ir).ops(ir).any(is_kernel), "has no kernel");
    let steps = survey(ir, module, converter);
    if steps.contains(Steps::DROP_ASSERTIONS) {
        drop_assertions(ir, module);
    }
    if steps.contains(Steps::STRUCTURIZE) {
        gyre_legalize::hoist_allocations(ir, *module);
        gyre_structurize::lift_cf_to_scf(ir, *module)?;
    }
    if steps.contains(Steps::LOWER_AFFINE) {
        gyre_legalize::lower_affine(ir, *module);
    }
    if steps.contains(Steps::SEQUENCE_LOOPS) {
        gyre_legalize::sequence_parallel_loops(ir, *module)?;
    }
    if steps.contains(Steps::INLINE) {
        gyre_legalize::inline_functions(ir, module)?;
    }
    // A function that never returns splits the block of its caller.
    if steps.contains(Steps::INLINE | Steps::STRUCTURIZE) {
        gyre_structurize::lift_cf_to_scf(ir, *module)?;
    }
    if steps.contains(Steps::EXPAND_ALL_REDUCES) {
        gyre_gpu_to_spirv::expand_all_reduces(ir, *module, converter)?;
    }
    if steps.contains(Steps::UNROLL_VECTORS) {
        vector::unroll(ir, *module)?;
    }
    if steps.contains(Steps::EMULATE_FLOATS) {
        gyre_legalize::emulate_floats(ir, *module, &|ir, ty| converter.check_native(ir, ty, None))?;
    }
    // The survey doesn't see the buffers that branches pass.
    if steps.intersects(Steps::FLATTEN_BUFFERS | Steps::STRUCTURIZE) {
        crate::interface::flatten_buffers(ir, module, converter)?;
    }
    if steps.contains(Steps::KEEP_IN_WORDS) {
        gyre_memref_to_spirv::keep_in_words(ir, *module, converter);
    }
    Ok(steps)
}

/// An invocation has no way to stop the program.
fn drop_assertions(ir: &mut Ir, module: Module) {
    let assertions = Vec::from_iter(module.walk(ir).filter(|op| op.is::<Assert>(ir)));
    assertions.into_iter().for_each(|op| ir.erase_op(op));
}

/// Learns in one walk which steps a module needs.
fn survey(ir: &Ir, module: Module, converter: &Converter) -> Steps {
    let mut by_kind = HandleMap::<OpKind, Option<Steps>>::new();
    let mut by_type = HandleMap::<Type, Option<Steps>>::new();
    let mut of_type = |ty| *by_type[ty].get_or_insert_with(|| steps_for_type(ir, converter, ty));
    let mut steps = Steps::empty();
    for op in module.walk(ir) {
        let kind = op.kind(ir);
        let of_kind = *by_kind[kind].get_or_insert_with(|| steps_for(kind));
        steps |= of_kind;
        if of_kind.contains(Steps::MAY_MOVE_BUFFERS) && gyre_legalize::moves_buffers(ir, op) {
            steps |= Steps::FLATTEN_BUFFERS;
        }
        steps.extend(op.results(ir).types(ir).map(&mut of_type));
        for region in op.regions(ir) {
            let entry = region.entry(ir);
            steps.extend(entry.iter().flat_map(|entry| entry.arg_types(ir)).map(&mut of_type));
            if entry != region.last(ir) {
                steps |= Steps::STRUCTURIZE;
            }
        }
    }
    steps
}

/// The steps that any value of a type needs. It is asked once per type.
fn steps_for_type(ir: &Ir, converter: &Converter, ty: Type) -> Steps {
    let mut steps = Steps::empty();
    let float = gyre_legalize::narrow_float_in(ir, ty);
    let is_lacking = |float| converter.check_native(ir, float, None).is_err();
    steps.set(Steps::UNROLL_VECTORS, vector::is_wide(ir, ty));
    steps.set(Steps::EMULATE_FLOATS, float.is_some_and(is_lacking));
    steps
}

/// Whether some step is there for ops of a kind.
pub(crate) fn rewrites(kind: OpKind) -> bool {
    !steps_for(kind).is_empty()
}

/// The steps that any op of a kind needs. It is asked once per kind.
fn steps_for(kind: OpKind) -> Steps {
    let mut steps = Steps::empty();
    steps.set(Steps::LOWER_AFFINE, gyre_legalize::is_affine(kind));
    steps.set(Steps::SEQUENCE_LOOPS, gyre_legalize::PARALLEL_LOOPS.contains(&kind));
    steps.set(Steps::DROP_ASSERTIONS, kind == Assert::KIND);
    steps.set(Steps::INLINE, kind == gyre_func::Func::KIND);
    steps.set(Steps::FLATTEN_BUFFERS, gyre_legalize::needs_flattening(kind));
    steps.set(Steps::MAY_MOVE_BUFFERS, gyre_legalize::may_move_buffers(kind));
    steps.set(Steps::KEEP_IN_WORDS, [AtomicRmw::KIND, GenericAtomicRmw::KIND].contains(&kind));
    let is_affine_vector = [VectorLoad::KIND, VectorStore::KIND].contains(&kind);
    steps.set(Steps::UNROLL_VECTORS, vector::EXPANDED.contains(&kind) || is_affine_vector);
    steps.set(Steps::EXPAND_ALL_REDUCES, kind == AllReduce::KIND);
    steps.set(Steps::USE_VULKAN_MEMORY_MODEL, [MmaLoad::KIND, MmaConstant::KIND].contains(&kind));
    steps
}
