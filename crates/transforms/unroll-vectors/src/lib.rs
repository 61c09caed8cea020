//! Unrolling vectors of any length and rank into rows of up to four lanes.
//!
//! [`unroll`] leaves only such rows, and only the ops of `vector` that work within registers: the
//! [`REARRANGEMENTS`], `bitcast`, `fma` and `reduction`. Memory is accessed element by element.

mod bitcast;
mod memory;
mod origins;
mod pieces;
mod rearrange;
mod reduce;

use std::sync::LazyLock;

use gyre_dialect_conversion::{
    Conversion, ConversionPattern, ConversionPatterns, ConversionTarget, Outcome, Rule,
    TypeConverter, require, retype,
};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Builder, DeclaredOp, Function, Ir, NewOp, Op, OpKind, Result, Traits, Value};
use gyre_memref as memref;
use gyre_passes::{PassDef, pass};
use gyre_vector::*;

pub use self::bitcast::bitcast_by_shifts;
pub use self::memory::{load, store};
pub use self::origins::{REARRANGEMENTS, origins};
use self::pieces::Pieces;
pub use self::pieces::{MAX_LANES, is_wide};
pub use self::reduce::{Accumulator, MAX_PRODUCTS, is_ordered, reduce_in_turn};

type Rewriter<'a> = gyre_dialect_conversion::Rewriter<'a, Pieces>;
type Pattern = ConversionPattern<Pieces>;

/// `--unroll-vectors`.
pub static UNROLL_VECTORS: PassDef =
    PassDef::new("unroll-vectors", "Split vectors into rows of up to four lanes", |_, _| {
        pass(unroll)
    })
    .only_if(|ir, census| census.has(EXPANDED) || census.has_type(|ty| is_wide(ir, ty)))
    .within_own_op();

/// The most ops that unrolling may add to a module.
pub const MAX_GROWTH: usize = 1 << 20;

/// The ops that are [unrolled](unroll) even if none of their types [is wide](is_wide).
pub const EXPANDED: &[OpKind] = &[
    CompressStore::KIND,
    ConstantMask::KIND,
    Contract::KIND,
    CreateMask::KIND,
    ExpandLoad::KIND,
    Gather::KIND,
    Load::KIND,
    MaskedLoad::KIND,
    MaskedStore::KIND,
    MultiReduction::KIND,
    OuterProduct::KIND,
    Scatter::KIND,
    Store::KIND,
    TransferRead::KIND,
    TransferWrite::KIND,
];

/// Ops without the trait that treat each lane on its own all the same.
const LANEWISE: &[OpKind] = &[
    gyre_ub::Poison::KIND,
    gyre_gpu::Rotate::KIND,
    gyre_gpu::Shuffle::KIND,
    gyre_gpu::SubgroupBroadcast::KIND,
    gyre_gpu::SubgroupReduce::KIND,
];

/// Unrolls every vector inside an op, or fails and leaves all as it was.
pub fn unroll(ir: &mut Ir, root: Op) -> Result {
    static PATTERNS: LazyLock<ConversionPatterns<Pieces>> = LazyLock::new(patterns);
    let target = ConversionTarget::new().unknown_ops(Rule::legal_if(|ir, op| {
        require!(!EXPANDED.contains(&op.kind(ir)), "must be unrolled");
        Pieces.check_types(ir, op)
    }));
    let target = target.max_growth(MAX_GROWTH);
    let conversion =
        Conversion { target: &target, patterns: &PATTERNS, converter: &Pieces, folder: None };
    conversion.full(ir, root).map_err(|error| error.diagnostic(ir))
}

fn patterns() -> ConversionPatterns<Pieces> {
    let dialects = [&gyre_scf::DIALECT, &gyre_func::DIALECT, &gyre_cf::DIALECT];
    let mut carriers = Vec::from_iter(dialects.into_iter().flat_map(|dialect| dialect.kinds()));
    carriers.extend([gyre_gpu::Return::KIND, memref::Dealloc::KIND, memref::Dim::KIND]);
    carriers.extend(memref::Allocation::KINDS);

    let with_lanes = [&gyre_arith::DIALECT, &gyre_math::DIALECT, &gyre_vector::DIALECT];
    let all = with_lanes.into_iter().flat_map(|dialect| dialect.kinds());
    let mut per_lane = Vec::from_iter(all.filter(|kind| kind.has(Traits::ELEMENTWISE)));
    per_lane.extend(LANEWISE);

    let mut patterns = ConversionPatterns::new();
    for pattern in [
        Pattern::raw(Some(&carriers), retype),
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
        in_pieces(reduce::multi_reduction),
        in_pieces(reduce::contract),
        in_pieces(reduce::outer_product),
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
    let (operands, ty) = (op.operands(rewriter).to_vec(), op.result(rewriter).ty(rewriter));
    pieces::check_size(rewriter, ty)?;
    let memref = rewriter.converted_value(operands[0])?;
    let pieces = load(rewriter, memref, &operands[1..], ty)?;
    rewriter.replace_op_with_many(op, [pieces]);
    Ok(())
}

fn plain_store(rewriter: &mut Rewriter, op: Op) -> Outcome<[Value; 0]> {
    let operands = op.operands(rewriter).to_vec();
    let (ty, pieces) = (operands[0].ty(rewriter), rewriter.converted_values(operands[0])?);
    let memref = rewriter.converted_value(operands[1])?;
    store(rewriter, memref, &operands[2..], ty, &pieces).map(|()| [])
}

/// One copy of the op for each piece. All copies share the operands that are scalars, and the
/// first gives the results that are.
fn lanewise(rewriter: &mut Rewriter, op: Op) -> Outcome {
    let kind = op.kind(rewriter);
    let (mut operands, mut types) = (Vec::new(), Vec::new());
    for operand in op.operands(rewriter).to_vec() {
        operands.push(rewriter.converted_values(operand)?);
    }
    for result in op.results(rewriter) {
        types.push(rewriter.convert_types(result.ty(rewriter))?.to_vec());
    }
    let (attrs, segments) = (op.attrs(rewriter).to_vec(), op.segments(rewriter).to_vec());
    let mut results = vec![Vec::new(); types.len()];
    for piece in 0..types[0].len() {
        let own = Vec::from_iter(operands.iter().map(|all| all[piece % all.len()]));
        let own_types = Vec::from_iter(types.iter().map(|all| all[piece % all.len()]));
        let new =
            NewOp { attrs: &attrs, segments: &segments, ..NewOp::new(kind, &own, &own_types) };
        let copy = rewriter.create(new);
        results.iter_mut().zip(copy.results(rewriter)).for_each(|(all, own)| all.push(own));
    }
    results.iter_mut().zip(&types).for_each(|(all, types)| all.truncate(types.len()));
    rewriter.replace_op_with_many(op, results);
    Ok(())
}
