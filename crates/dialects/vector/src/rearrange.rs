//! Putting the lanes of vectors in another order or shape.

use gyre_ir_core::attrs::{AttrCodec, DenseArray};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::VECTOR;
use gyre_ir_core::types::{VectorDim, VectorType};
use gyre_ir_core::{Context, Ir, Op, Result, Type, ensure, ops};

use crate::POISON_INDEX;
use crate::types::*;

ops! {
    /// Picks rows of two vectors, which are numbered along their first dimensions in turn.
    Shuffle = "vector.shuffle"(lhs: FIXED, rhs: FIXED) -> (result: RANKED)
        attrs(mask: DenseArray<i64>)
        .pure().syntax(parse_shuffle, print_shuffle).verify(verify_shuffle);

    /// The lanes of two vectors in turns, along the last dimension.
    Interleave = "vector.interleave"(lhs: VECTOR, rhs = lhs) -> (result = doubled(lhs))
        .pure().format("$lhs, $rhs attr-dict : type($lhs) -> type($result)");

    /// The lanes at even and at odd places along the last dimension.
    Deinterleave = "vector.deinterleave"(input: RANKED) -> (even = halved(input), odd = even)
        .pure().format("$input attr-dict : type($input) -> type($even)")
        .name_results(|_, _: Op, at: usize, out: &mut String| *out += ["res1", "res2"][at]);

    /// The vector whose dimension `i` is the input's dimension `permutation[i]`.
    Transpose = "vector.transpose"(input: VECTOR) -> (result: VECTOR)
        attrs(permutation: DenseArray<i64>)
        .pure().format("$input, $permutation attr-dict : type($input) to type($result)")
        .verify(verify_transpose);

    /// The same contents as another vector type.
    family Cast(input: VECTOR) -> (result: VECTOR)
        .pure().format("$input attr-dict : type($input) to type($result)")
    {
        /// The same lanes, in row-major order, in another shape.
        ShapeCast = "vector.shape_cast".verify(verify_shape_cast);
        /// The same bits in each innermost row, as lanes of another type.
        Bitcast = "vector.bitcast".verify(verify_bitcast);
    }
}

fn doubled(cx: &Context, ty: Type) -> Option<Type> {
    let mut vector = ty.get::<VectorType>(cx)?.clone();
    let last = vector.dims.pop().unwrap_or(fixed(1));
    vector.dims.push(VectorDim { size: last.size.checked_mul(2)?, ..last });
    Some(cx.ty(vector))
}

fn halved(cx: &Context, ty: Type) -> Option<Type> {
    let mut vector = ty.get::<VectorType>(cx)?.clone();
    vector.dims.last_mut().filter(|last| last.size % 2 == 0)?.size /= 2;
    Some(cx.ty(vector))
}

/// The type of some number of a vector's rows.
fn rows_of(cx: &Context, vector: &VectorType, count: usize) -> Type {
    let rest = vector.dims.iter().copied().skip(1);
    vector_of(cx, [fixed(count as u64)].into_iter().chain(rest), vector.element)
}

fn parse_shuffle(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, operands) = (parser.context(), parser.operands()?);
    let mask = parser.delimited("[", "]", |parser| parser.integer::<i64>())?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let (lhs, vector) = parse_vector(parser)?;
    parser.expect(",")?;
    let types = [lhs, parser.ty()?];
    state.result_types.push(rows_of(cx, vector, mask.len()));
    state.set(Shuffle::MASK, DenseArray::<i64>::encode(cx, mask));
    parser.resolve_all(state.offset(), &operands, &types, &mut state.operands)
}

fn print_shuffle(printer: &mut OpPrinter, op: Shuffle) {
    let ir = printer.ir();
    printer.text(" ");
    printer.values(op.operands(ir));
    printer.delimited(" [", "]", op.mask(ir), |printer, index| printer.integer(index));
    printer.attr_dict(*op, &[Shuffle::MASK]);
    printer.text(" : ");
    printer.types(op.operand_types(ir));
}

fn verify_shuffle(ir: &Ir, op: Shuffle) -> Result {
    let (both @ [lhs, rhs], mask) =
        ([op.lhs(ir), op.rhs(ir)].map(|x| vector_type(ir, x)), op.mask(ir));
    let are_alike = lhs.element == rhs.element && lhs.dims.get(1..) == rhs.dims.get(1..);
    ensure!(ir, op, are_alike, "needs operands that differ only in their first dimension");
    ensure!(ir, op, !mask.is_empty(), "needs at least one index");
    let rows = both.map(|vector| i128::from(vector.dims.first().map_or(1, |dim| dim.size)));
    let allowed = POISON_INDEX.into()..rows[0] + rows[1];
    if let Some(index) = mask.iter().find(|&&index| !allowed.contains(&index.into())) {
        return Err(op.error(ir, format_args!("has the index {index}, which is out of range")));
    }
    verify_result(ir, *op, rows_of(ir, lhs, mask.len()))
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let (VectorType { dims, element }, order) = (vector_type(ir, op.input(ir)), op.permutation(ir));
    let mut sorted = order.clone();
    sorted.sort_unstable();
    let is_permutation = sorted.into_iter().eq(0..dims.len() as i64);
    ensure!(ir, op, is_permutation, "needs a permutation of {} dimensions", dims.len());
    verify_result(ir, *op, vector_of(ir, order.into_iter().map(|at| dims[at as usize]), *element))
}

fn verify_shape_cast(ir: &Ir, op: Cast) -> Result {
    let [from, to] = [op.input(ir), op.result(ir)].map(|value| {
        let dims = &vector_type(ir, value).dims;
        let lanes = dims.iter().try_fold(1u64, |count, dim| count.checked_mul(dim.size));
        lanes.map(|lanes| (lanes, dims.iter().filter(|dim| dim.scalable).count()))
    });
    let fits = from.is_some() && from == to;
    ensure!(ir, op, fits, "can't change the number of lanes, or of scalable dimensions");
    verify_same_element(ir, *op)
}

fn verify_bitcast(ir: &Ir, op: Cast) -> Result {
    let [from, to] = [op.input(ir), op.result(ir)].map(|value| {
        let split = vector_type(ir, value).dims.split_last();
        (split.map(|(last, leading)| (leading, last.scalable)), row_width(ir, value.ty(ir)))
    });
    ensure!(ir, op, from.0 == to.0, "can change only the size of the last dimension");
    ensure!(ir, op, from.1 == to.1, "needs the same number of bits in each innermost row");
    Ok(())
}
