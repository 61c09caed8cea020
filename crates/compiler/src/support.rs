//! Which ops a kernel may hold.

use std::sync::Arc;

use gyre_cf as cf;
use gyre_ir_core::{Context, InsertPoint, Ir, Loc, OpKind, builtin};
use gyre_passes::{Census, PassDef};
use gyre_spirv_conversion::Patterns;
use {gyre_gpu as gpu, gyre_linalg as linalg, gyre_memref as memref, gyre_scf as scf};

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
    gyre_vector::Yield::KIND,
];

/// Ops whose pattern only says why there is no lowering.
const REFUSED: &[OpKind] = &[
    gpu::ClusterBlockId::KIND,
    gpu::ClusterDim::KIND,
    gpu::ClusterDimBlocks::KIND,
    gpu::ClusterId::KIND,
];

/// Ops of `linalg` that aren't structured. They become structured ones only in host code.
const ONLY_ON_HOST: &[OpKind] = &[linalg::Pack::KIND, linalg::Softmax::KIND, linalg::Unpack::KIND];

/// The ops that some patterns lower, or that some passes over a `gpu.module` are there for.
pub(crate) fn supported_ops(
    cx: &Arc<Context>,
    patterns: &Patterns,
    passes: &[&PassDef],
) -> Vec<OpKind> {
    let mut ir = Ir::new(cx);
    let builder = &mut ir.builder(InsertPoint::Detached, Loc::UNKNOWN);
    let empty = *gpu::Module::create(builder, cx.name("empty"));
    let mut tests = Vec::from_iter(passes.iter().filter_map(|pass| pass.is_needed));
    tests.retain(|is_needed| !is_needed(&ir, &Census::of(&ir, empty)));
    let is_rewritten = |kind| {
        let census = Census::of(&ir, empty).with_kind(kind);
        tests.iter().any(|is_needed| is_needed(&ir, &census))
    };

    let is_supported = |&kind: &OpKind| {
        [gyre_spirv_dialect::DIALECT.name, cf::DIALECT.name].contains(&kind.dialect())
            || patterns.covers(kind) && !REFUSED.contains(&kind)
            || is_rewritten(kind) && !ONLY_ON_HOST.contains(&kind)
            || TAKEN_ALONG.contains(&kind)
    };
    let kinds = cx.registry().dialects().into_iter().flat_map(|dialect| dialect.kinds());
    kinds.filter(is_supported).collect()
}
