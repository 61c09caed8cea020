//! The folds and canonicalization patterns of `linalg`.

use gyre_ir_core::types::Extent;
use gyre_ir_core::{Attr, Builder, DeclaredOp, Effects, Ir, Registry, Type, Value};
use gyre_rewrite_driver::Rules;
use gyre_shapes::{selected_dims, shape_of};
use gyre_tensor::{Cast, CollapseShape, ExpandShape, Extract};

use crate::*;

pub(crate) fn register(r: &mut Registry) {
    r.fold(index_of_one).fold(unpack_packed).fold(pack_unpacked);
    r.fold(|ir, op: Extract| Some(op.tensor(ir).defined_by::<Fill>(ir)?.value(ir)));
    r.canonicalize(no_iterations).canonicalize(forwards_operands).canonicalize(uncast);
    r.canonicalize(moves_a_fill).canonicalize(overwrites_a_fill).canonicalize(transpose_twice);
    r.canonicalize(reshape_a_fill::<CollapseShape>).canonicalize(reshape_a_fill::<ExpandShape>);
}

/// The counter of a loop with one iteration is 0.
fn index_of_one(ir: &Ir, op: Index) -> Option<Attr> {
    let size = op.enclosing::<Structured>(ir)?.loop_shape(ir)[op.dim(ir) as usize];
    (size == Extent::Static(1)).then(|| Attr::integer(ir, Type::INDEX, 0))
}

/// An op with an empty loop leaves its inits as they are.
fn no_iterations(b: &mut Builder, op: Structured) -> Option<Vec<Value>> {
    let is_empty = op.loop_shape(b).contains(&Extent::Static(0));
    is_empty.then(|| op.tied_results(b).map(|(init, _)| init).collect())
}

/// An op that gives each element of an operand unchanged and in its place gives that operand.
fn forwards_operands(b: &mut Builder, op: Structured) -> Option<Vec<Value>> {
    let body = op.body(b);
    let maps = (body.first(b) == body.last(b)).then(|| op.indexing_maps(b))?;
    let mut sources = Vec::new();
    for (init, &element) in (op.inputs(b).len()..).zip(op.yielded(b)) {
        let source = body.args(b).iter().position(|&arg| arg == element)?;
        let (from, to) = (op.operands(b)[source], op.operands(b)[init]);
        let covers_init = maps[source] == maps[init] && selected_dims(&maps[init]).is_some();
        let is_elementwise = covers_init && maps[init].results.len() == maps[init].dims as usize;
        // Another init may have changed by the time that it is read.
        let is_input = source < op.inputs(b).len() && is_array(b, from.ty(b));
        let can_replace = from == to || !op.is_on_memrefs(b);
        if source != init && !(is_input && is_elementwise && can_replace) {
            return None;
        }
        sources.push(from);
    }
    let results = sources.into_iter().zip(op.results(b));
    Some(results.map(|(source, result)| Cast::if_needed(b, source, result.ty(b))).collect())
}

/// An op needs no casts that hide sizes. The primitives are left out, since MLIR wants the types of
/// their operands to state the same sizes.
fn uncast(b: &mut Builder, op: Structured) -> Option<Vec<Value>> {
    if primitives::OPS.contains(&op.kind(b)) {
        return None;
    }
    let sharpen = |&operand: &Value| Cast::sharper_input(b, operand).unwrap_or(operand);
    let operands = Vec::from_iter(op.operands(b).iter().map(sharpen));
    if operands == op.operands(b) {
        return None;
    }
    let shapes = Vec::from_iter(operands.iter().map(|operand| array_shape(b, operand.ty(b))));
    loop_sizes(&op.indexing_maps(b), &shapes).ok()?;
    let types = result_types(b, &operands[op.inputs(b).len()..]);
    let results = b.rebuild_with(*op, &operands, &types).results(b).zip(op.results(b));
    Some(results.map(|(new, old)| Cast::if_needed(b, new, old.ty(b))).collect())
}

/// The only input and init of an op on tensors that just moves elements, to all of its result.
fn as_move(ir: &Ir, op: Structured) -> Option<(Value, Value)> {
    let moves = op.is::<CopyInto>(ir) || op.is::<Transpose>(ir) || op.is::<Broadcast>(ir);
    let &[input, init] = op.operands(ir) else { return None };
    let keeps_type = element_type(ir, input.ty(ir)) == element_type(ir, init.ty(ir));
    (moves && keeps_type && op.effects(ir) <= Effects::Partial).then_some((input, init))
}

/// copy(fill(x), t) = fill(x, t), and likewise for a transpose and a broadcast
fn moves_a_fill(b: &mut Builder, op: Structured) -> Option<Value> {
    let (input, init) = as_move(b, op)?;
    let value = input.defined_by::<Fill>(b)?.value(b);
    Some(Fill::with_value(b, value, init).result(b))
}

/// copy(x, fill(y, t)) = copy(x, t)
fn overwrites_a_fill(b: &mut Builder, op: CopyInto) -> Option<()> {
    let init = op.inits(b)[0].defined_by::<Fill>(b)?.inits(b)[0];
    b.set_operand(*op, 1, init);
    Some(())
}

/// reshape(fill(x, t)) = fill(x, reshape(t))
fn reshape_a_fill<V: DeclaredOp>(b: &mut Builder, op: V) -> Option<Value> {
    let mut operands = op.op().operands(b).to_vec();
    let fill = operands[0].defined_by::<Fill>(b)?;
    let (value, ty) = (fill.value(b), op.op().result(b).ty(b));
    operands[0] = fill.inits(b)[0];
    let init = b.rebuild_with(op.op(), &operands, &[ty]).result(b);
    Some(Fill::with_value(b, value, init).result(b))
}

/// transpose(transpose(x)) = transpose(x)
fn transpose_twice(b: &mut Builder, op: Transpose) -> Option<Value> {
    let inner = op.input(b).defined_by::<Transpose>(b)?;
    let first = inner.permutation(b);
    let order = Vec::from_iter(op.permutation(b).into_iter().map(|dim| first[dim as usize]));
    let (input, init) = (inner.input(b), op.init(b));
    let shape = shape_of(b, input);
    let fits = order.iter().map(|&dim| shape[dim as usize]).eq(shape_of(b, init));
    fits.then(|| Transpose::with_permutation(b, input, init, order).result(b))
}

/// unpack(pack(x)) = x, by the same tiles, if no padding can be part of the result
fn unpack_packed(ir: &Ir, op: Unpack) -> Option<Value> {
    let pack = op.input(ir).defined_by::<Pack>(ir)?;
    let (plain, result) = (pack.input(ir), op.result(ir));
    let has_same_sizes = plain == op.dest(ir) || !shape_of(ir, plain).contains(&Extent::Dynamic);
    let is_inverse = pack.tiling(ir) == op.tiling(ir) && plain.ty(ir) == result.ty(ir);
    (is_inverse && has_same_sizes).then_some(plain)
}

/// pack(unpack(x)) = x, by the same tiles, if there is no padding
fn pack_unpacked(ir: &Ir, op: Pack) -> Option<Value> {
    let unpack = op.input(ir).defined_by::<Unpack>(ir)?;
    let is_inverse = unpack.tiling(ir) == op.tiling(ir) && op.padding(ir).is_none();
    Some(unpack.input(ir)).filter(|packed| is_inverse && packed.ty(ir) == op.result(ir).ty(ir))
}
