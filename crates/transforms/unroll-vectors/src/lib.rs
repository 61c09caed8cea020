//! Unrolling vectors of any length and rank into rows of up to four lanes.
//!
//! [`unroll`] leaves only such rows, and only the ops of `vector` that work within registers: the
//! [`REARRANGEMENTS`], `bitcast`, `fma` and `reduction`. Memory is accessed element by element.

mod bitcast;
mod masking;
mod memory;
mod origins;
mod pieces;
mod rearrange;
mod reduce;
mod type_cast;

use std::sync::OnceLock;

use gyre_dialect_conversion::{
    Conversion, ConversionPattern, ConversionPatterns, ConversionTarget, Outcome, Rule,
    TypeConverter, require, retype,
};
use gyre_ir_core::calls::{CallsFunction, Returns};
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{
    Builder, DeclaredOp, Function, Ir, Op, OpKind, Registry, Result, Traits, Value,
};
use gyre_memref as memref;
use gyre_passes::{PassDef, pass};
use gyre_rewrite_driver::MAX_GROWTH;
use gyre_vector::*;

pub use self::bitcast::bitcast_by_shifts;
pub use self::memory::{load, store};
pub use self::origins::{REARRANGEMENTS, origins};
pub use self::pieces::{MAX_LANES, is_wide};
use self::pieces::{Pieces, Rewriter};
pub use self::reduce::{Accumulator, MAX_PRODUCTS, is_ordered, reduce_in_turn};
use self::type_cast::{goes_through_cast, uncast};

type Pattern = ConversionPattern<Pieces>;

/// `--unroll-vectors`.
pub static UNROLL_VECTORS: PassDef =
    PassDef::new("unroll-vectors", "Split vectors into rows of up to four lanes", |_, _| {
        let cached = OnceLock::new();
        pass(move |ir, root| {
            let patterns = cached.get_or_init(|| patterns(ir.registry()));
            convert(ir, root, patterns)
        })
    })
    .only_if(|ir, census| census.has(EXPANDED) || census.has_type(|ty| is_wide(ir, ty)))
    .within_own_op();

/// The ops that are [unrolled](unroll) even if none of their types [is wide](is_wide).
pub const EXPANDED: &[OpKind] = &[
    CompressStore::KIND,
    ConstantMask::KIND,
    Contract::KIND,
    CreateMask::KIND,
    ExpandLoad::KIND,
    Gather::KIND,
    Load::KIND,
    Mask::KIND,
    MaskedLoad::KIND,
    MaskedStore::KIND,
    MultiReduction::KIND,
    OuterProduct::KIND,
    Scan::KIND,
    Scatter::KIND,
    Store::KIND,
    TransferRead::KIND,
    TransferWrite::KIND,
    TypeCast::KIND,
];

/// Ops without the trait that treat each lane on its own all the same.
const LANEWISE: &[OpKind] = &[
    gyre_ub::Poison::KIND,
    gyre_gpu::Rotate::KIND,
    gyre_gpu::Shuffle::KIND,
    gyre_gpu::SubgroupBroadcast::KIND,
    gyre_gpu::SubgroupReduce::KIND,
];

/// Ops that take the converted types as they are, although no interface says so.
const RETYPED: &[OpKind] = &[
    gyre_gpu::Return::KIND,
    gyre_scf::Reduce::KIND,
    gyre_scf::ReduceReturn::KIND,
    gyre_scf::Parallel::KIND,
    memref::Alloc::KIND,
    memref::Alloca::KIND,
    memref::Dealloc::KIND,
    memref::Dim::KIND,
];

/// Unrolls every vector inside an op. Ops of any dialect take part if they are elementwise, or
/// only pass values on: as a function, a call, a return, a branch or a [`RegionBranch`].
///
/// # Errors
/// If another op has a wide vector, or the result is too large. All is as it was then.
pub fn unroll(ir: &mut Ir, root: Op) -> Result {
    convert(ir, root, &patterns(ir.registry()))
}

fn convert(ir: &mut Ir, root: Op, patterns: &ConversionPatterns<Pieces>) -> Result {
    let target = ConversionTarget::new().unknown_ops(Rule::legal_if(|ir, op| {
        require!(!EXPANDED.contains(&op.kind(ir)), "must be unrolled");
        require!(!goes_through_cast(ir, op), "must access the source of its cast");
        Pieces.check_types(ir, op)
    }));
    let target = target.max_growth(MAX_GROWTH);
    let conversion = Conversion { target: &target, patterns, converter: &Pieces, folder: None };
    conversion.full(ir, root).map_err(|error| error.diagnostic(ir))
}

/// Whether the ops of a kind hand values on without looking at them.
fn passes_values_on(registry: &Registry, kind: OpKind) -> bool {
    // A kernel's arguments come from the host, so it has a pattern of its own.
    let is_function = kind.has(Traits::FUNCTION) && kind != gyre_gpu::Func::KIND;
    is_function
        || kind.has(Traits::TERMINATOR) && !kind.signature().successors.is_empty()
        || kind.forwarded_group().is_some()
        || registry.interface::<RegionBranch>(kind).is_some()
        || registry.interface::<CallsFunction>(kind).is_some()
        || registry.interface::<Returns>(kind).is_some()
}

fn is_elementwise(kind: OpKind) -> bool {
    kind.has(Traits::ELEMENTWISE) && kind.signature().regions.is_empty()
}

fn patterns(registry: &Registry) -> ConversionPatterns<Pieces> {
    let mut retyped = RETYPED.to_vec();
    let mut per_lane = LANEWISE.to_vec();
    for kind in registry.dialects().into_iter().flat_map(|dialect| dialect.kinds()) {
        if passes_values_on(registry, kind) {
            retyped.push(kind);
        } else if is_elementwise(kind) {
            per_lane.push(kind);
        }
    }

    let mut patterns = ConversionPatterns::new();
    for pattern in [
        Pattern::raw(Some(&retyped), retype),
        Pattern::raw(Some(&[gyre_gpu::Func::KIND]), gpu_function),
        Pattern::raw(Some(REARRANGEMENTS), rearrange::rearrange),
        Pattern::raw(Some(&[Load::KIND, memref::Load::KIND]), plain_load),
        Pattern::raw(Some(&[Store::KIND, memref::Store::KIND]), plain_store),
        in_pieces(rearrange::extract_dynamic),
        in_pieces(rearrange::insert_dynamic),
        in_pieces(rearrange::constant),
        in_pieces(rearrange::step),
        in_pieces(rearrange::constant_mask),
        in_pieces(rearrange::create_mask),
        in_pieces(bitcast::bitcast),
        in_pieces(reduce::reduction),
        Pattern::raw(
            Some(&[MultiReduction::KIND, Contract::KIND, OuterProduct::KIND]),
            reduce::accumulation,
        ),
        Pattern::raw(Some(&[Scan::KIND]), reduce::scan),
        Pattern::raw(Some(&[Mask::KIND]), masking::mask),
        Pattern::raw(Some(&[TypeCast::KIND]), type_cast::type_cast),
        in_pieces(memory::partial_load),
        in_pieces(memory::partial_store),
        in_pieces(memory::gather),
        in_pieces(memory::scatter),
        in_pieces(memory::transfer_read),
        in_pieces(memory::transfer_write),
        Pattern::raw(Some(&per_lane), lanewise),
    ] {
        patterns.insert(pattern);
    }
    patterns
}

/// The pattern of a function from the pieces of an op's operands to those of its result, if any.
fn in_pieces<V: DeclaredOp, F>(build: F) -> Pattern
where
    F: for<'v> Fn(&mut Builder, V, V::Operands<'v, &'v [Value]>) -> Outcome<Vec<Value>>,
    F: Send + Sync + 'static,
{
    Pattern::one_to_many::<V, _, _>(move |rewriter, op, new| {
        let result = op.op().results(rewriter).next();
        result.map_or(Ok(()), |result| pieces::check_size(rewriter, result.ty(rewriter)))?;
        let pieces = build(rewriter, op, new)?;
        rewriter.replace_op_with_many(op.op(), result.map(|_| pieces));
        Ok(())
    })
}

fn gpu_function(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let is_kernel = op.get::<gyre_gpu::Func>(rewriter).is_some_and(|op| op.kernel(rewriter));
    let function = op.get::<Function>(rewriter).filter(|_| is_kernel);
    for &ty in function.iter().flat_map(|kernel| &kernel.signature(rewriter).inputs) {
        let is_split = ty.is::<VectorType>(rewriter) && is_wide(rewriter, ty);
        require!(!is_split, "takes a {}, which only a memref can pass", ty.display(rewriter));
    }
    retype(rewriter, op)
}

fn plain_load(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let operands = op.operands(rewriter).to_vec();
    let ty = op.result(rewriter).ty(rewriter);
    pieces::check_size(rewriter, ty)?;
    let memref = rewriter.converted_value(uncast(rewriter, operands[0]))?;
    let pieces = load(rewriter, memref, &operands[1..], ty)?;
    rewriter.replace_op_with_many(op, [pieces]);
    Ok(())
}

fn plain_store(rewriter: &mut Rewriter, op: Op) -> Outcome<[Value; 0]> {
    let operands = op.operands(rewriter).to_vec();
    let ty = operands[0].ty(rewriter);
    let pieces = rewriter.converted_values(operands[0])?;
    let memref = rewriter.converted_value(uncast(rewriter, operands[1]))?;
    store(rewriter, memref, &operands[2..], ty, &pieces).map(|()| [])
}

/// One copy of the op for each piece. All copies share the operands that are scalars, and the
/// first gives the results that are.
fn lanewise(rewriter: &mut Rewriter, op: Op) -> Outcome {
    require!(!op.results(rewriter).is_empty(), "has no result");
    let mut operands = Vec::new();
    let mut types = Vec::new();
    for operand in op.operands(rewriter).to_vec() {
        operands.push(rewriter.converted_values(operand)?);
    }
    for result in op.results(rewriter) {
        types.push(rewriter.convert_types(result.ty(rewriter))?.to_vec());
    }
    let mut results = vec![Vec::new(); types.len()];
    for piece in 0..types[0].len() {
        let own = Vec::from_iter(operands.iter().map(|all| all[piece % all.len()]));
        let own_types = Vec::from_iter(types.iter().map(|all| all[piece % all.len()]));
        let copy = rewriter.rebuild_with(op, &own, &own_types);
        results.iter_mut().zip(copy.results(rewriter)).for_each(|(all, own)| all.push(own));
    }
    results.iter_mut().zip(&types).for_each(|(all, types)| all.truncate(types.len()));
    rewriter.replace_op_with_many(op, results);
    Ok(())
}
