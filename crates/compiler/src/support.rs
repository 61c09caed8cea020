//! Which ops a kernel may hold.

use gyre_cf as cf;
use gyre_ir_core::{OpKind, Registry, builtin};
use gyre_spirv_conversion::Patterns;
use {gyre_gpu as gpu, gyre_memref as memref, gyre_scf as scf};

/// Ops that need no pattern, since they go with the op or the region that holds them.
const TAKEN_ALONG: &[OpKind] = &[
    builtin::Module::KIND,
    gpu::Launch::KIND,
    gpu::Module::KIND,
    gpu::Terminator::KIND,
    gpu::Yield::KIND,
    memref::AllocaScopeReturn::KIND,
    memref::AtomicYield::KIND,
    scf::InParallel::KIND,
    scf::Reduce::KIND,
    scf::ReduceReturn::KIND,
    scf::Condition::KIND,
    scf::Yield::KIND,
];

/// Ops whose pattern only says why there is no lowering.
const REFUSED: &[OpKind] = &[
    gpu::ClusterBlockId::KIND,
    gpu::ClusterDim::KIND,
    gpu::ClusterDimBlocks::KIND,
    gpu::ClusterId::KIND,
];

/// The ops of a registry that can be compiled, in some form and for some target.
pub fn supported_ops(registry: &Registry) -> Vec<OpKind> {
    let patterns = Patterns::new().with(gyre_convert_to_spirv::populate);
    let is_supported = |&kind: &OpKind| {
        [gyre_spirv_dialect::DIALECT.name, cf::DIALECT.name].contains(&kind.dialect())
            || patterns.covers(kind) && !REFUSED.contains(&kind)
            || is_rewritten(kind)
            || TAKEN_ALONG.contains(&kind)
    };
    let kinds = registry.dialects().into_iter().flat_map(|dialect| dialect.kinds());
    kinds.filter(is_supported).collect()
}

/// Whether a pass before the conversion is there for ops of a kind.
fn is_rewritten(kind: OpKind) -> bool {
    gyre_legalize::is_affine(kind)
        || gyre_legalize::needs_flattening(kind)
        || gyre_legalize::PARALLEL_LOOPS.contains(&kind)
        || gyre_legalize::vector::EXPANDED.contains(&kind)
}
