//! Reads and writes that may permute dimensions and may reach past the end of a buffer.

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::attrs::{ArrayOf, AttrCodec};
use gyre_ir_core::parse::{OpParser, OpState, Operand};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{ANY, TENSOR, VECTOR, element_of};
use gyre_ir_core::types::{TensorType, VectorType};
use gyre_ir_core::{Context, Ir, Op, Result, Slot, Type, Value, ensure, ops};
use gyre_shapes::selected_dims;
use gyre_shapes::verify_indices;

use crate::types::*;

ops! {
    /// Reads a box of a memref or a tensor, with `padding` out of bounds and where the mask is
    /// false. The map says which dimension each of the vector's runs along, or zero to repeat.
    TransferRead = "vector.transfer_read"(
        base: ANY, indices = [Type::INDEX], padding = element_of(base), mask?: MASK
    ) -> (result: VECTOR)
        attrs(permutation_map: AffineMap, in_bounds: ArrayOf<bool>)
        .reads_from("base")
        .reads().syntax(parse_read, print_read).verify(verify_read);

    /// Writes a box of a memref, except out of bounds and where the mask is false. For a tensor,
    /// it gives the changed copy.
    TransferWrite = "vector.transfer_write"(
        value: VECTOR, base: ANY, indices = [Type::INDEX], mask?: MASK
    ) -> (updated?: TENSOR)
        attrs(permutation_map: AffineMap, in_bounds: ArrayOf<bool>)
        .destination("base").writes_to("base")
        .syntax(parse_write, print_write).verify(verify_write);
}

// Both ops have their attributes in the same slots.
const MAP: Slot = TransferRead::PERMUTATION_MAP;
const IN_BOUNDS: Slot = TransferRead::IN_BOUNDS;

/// The map that the text may leave out: the vector lies along the last dimensions.
fn default_map(cx: &Context, base: Type, vector: &VectorType) -> Option<AffineMap> {
    let rank = base.shape(cx)?.len();
    if rank == 0 && vector.dims[..] == [fixed(1)] {
        return Some(AffineMap::constant(0));
    }
    let results = vector.dims.len().checked_sub(dims_of(cx, base.element(cx)?).len())?;
    (results <= rank).then(|| AffineMap::minor_identity(rank as u32, results as u32))
}

/// The dimensions of a vector that are not repeated, in the order that they have in memory.
pub fn dims_in_memory_order(map: &AffineMap) -> Vec<usize> {
    let mut along = Vec::new();
    for (dim, result) in map.results.iter().enumerate() {
        if let AffineExpr::Dim(in_memory) = *result {
            along.push((in_memory, dim));
        }
    }
    along.sort_unstable();
    along.into_iter().map(|(_, dim)| dim).collect()
}

/// A mask has the [dimensions in memory](dims_in_memory_order).
pub(crate) fn mask_type(cx: &Context, map: &AffineMap, vector: &VectorType) -> Type {
    let order = dims_in_memory_order(map).into_iter();
    let mut dims = Vec::from_iter(order.filter_map(|dim| vector.dims.get(dim).copied()));
    if dims.is_empty() {
        dims.push(fixed(1));
    }
    vector_of(cx, dims, Type::I1)
}

/// Gives the attributes their defaults, and adds the operands with the mask as the last group.
fn finish(
    parser: &mut OpParser,
    state: &mut OpState,
    groups: [(&[Operand], Type); 3],
    mask: Option<Operand>,
    (base, vector): (Type, &VectorType),
) -> Result {
    let cx = parser.context();
    let map = match state.get(MAP) {
        Some(written) => AffineMap::decode(cx, written),
        None => default_map(cx, base, vector),
    };
    let Some(map) = map else {
        return Err(parser.error_at(state.offset(), "these types need a 'permutation_map'"));
    };
    for (operands, ty) in groups.into_iter().chain([(mask.as_slice(), mask_type(cx, &map, vector))])
    {
        parser.resolve_each(operands, ty, &mut state.operands)?;
        state.end_group();
    }
    if state.get(IN_BOUNDS).is_none() {
        state.set(IN_BOUNDS, ArrayOf::<bool>::encode(cx, vec![false; map.results.len()]));
    }
    state.set(MAP, cx.attr(map));
    Ok(())
}

/// Reads `, %mask {...} :`, and returns the mask if there is one.
fn parse_mask_and_attrs(parser: &mut OpParser, state: &mut OpState) -> Result<Option<Operand>> {
    let mask = parser.eat(",").then(|| parser.operand()).transpose()?;
    parser.attr_dict(state)?;
    parser.expect(":").map(|()| mask)
}

/// Reads the comma between the two types, and reports its lack at the first.
fn parse_comma(parser: &mut OpParser, state: &OpState) -> Result {
    match parser.eat(",") {
        true => Ok(()),
        false => Err(parser.error_at(state.offset(), "a transfer needs two types")),
    }
}

fn parse_read(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (base, indices) = (parser.operand()?, parser.operands_in("[", "]")?);
    parser.expect(",")?;
    let (padding, mask) = (parser.operand()?, parse_mask_and_attrs(parser, state)?);
    let ty = parser.ty()?;
    parse_comma(parser, state)?;
    let (result, vector) = parse_vector(parser)?;
    state.result_types.push(result);
    let element = ty.element(parser.context()).unwrap_or(ty);
    let groups = [(&[base][..], ty), (&indices, Type::INDEX), (&[padding], element)];
    finish(parser, state, groups, mask, (ty, vector))
}

fn parse_write(parser: &mut OpParser, state: &mut OpState) -> Result {
    let value = parser.operand()?;
    parser.expect(",")?;
    let (base, indices) = (parser.operand()?, parser.operands_in("[", "]")?);
    let (mask, (value_type, vector)) =
        (parse_mask_and_attrs(parser, state)?, parse_vector(parser)?);
    parse_comma(parser, state)?;
    let ty = parser.ty()?;
    state.result_types.extend(ty.is::<TensorType>(parser.context()).then_some(ty));
    let groups = [(&[value][..], value_type), (&[base], ty), (&indices, Type::INDEX)];
    finish(parser, state, groups, mask, (ty, vector))
}

/// Prints `%a, %base[%i], %b {...} : type, type`, where `indices` is the group of the indices.
fn print_transfer(printer: &mut OpPrinter, op: Op, indices: usize, typed: [Value; 2]) {
    let ir = printer.ir();
    let (operands, indices) = (op.operands(ir), op.operand_range(ir, indices));
    printer.text(" ");
    printer.values(&operands[..indices.start]);
    printer.delimited("[", "]", operands[indices.clone()].iter().copied(), OpPrinter::value);
    if indices.end < operands.len() {
        printer.text(", ");
        printer.values(&operands[indices.end..]);
    }
    let is_minor =
        |map: &AffineMap| *map == AffineMap::minor_identity(map.dims, map.results.len() as u32);
    let has_default_map = op.attr(ir, MAP).and_then(|map| map.get(ir)).is_some_and(is_minor);
    let in_bounds = op.attr(ir, IN_BOUNDS).and_then(|all| ArrayOf::<bool>::decode(ir, all));
    let is_unknown = in_bounds.is_some_and(|all| !all.contains(&true));
    let implied = has_default_map.then_some(MAP).into_iter().chain(is_unknown.then_some(IN_BOUNDS));
    printer.attr_dict(op, &Vec::from_iter(implied));
    printer.text(" : ");
    printer.types(typed.map(|value| value.ty(ir)));
}

fn print_read(printer: &mut OpPrinter, op: TransferRead) {
    let ir = printer.ir();
    print_transfer(printer, *op, 1, [op.base(ir), op.result(ir)]);
}

fn print_write(printer: &mut OpPrinter, op: TransferWrite) {
    let ir = printer.ir();
    print_transfer(printer, *op, 2, [op.value(ir), op.base(ir)]);
}

/// What a read and a write have in common.
struct Transfer<'a> {
    base: Value,
    indices: &'a [Value],
    vector: Value,
    mask: Option<Value>,
    map: AffineMap,
    in_bounds: Vec<bool>,
}

impl Transfer<'_> {
    fn verify(self, ir: &Ir, op: Op) -> Result {
        let Self { base, indices, vector, mask, mut map, in_bounds } = self;
        verify_indices(ir, op, base, indices)?;
        let element = base.ty(ir).element(ir).expect("it is a memref or a tensor");
        let widths = row_width(ir, vector.ty(ir)).zip(row_width(ir, element));
        let fits = widths.is_some_and(|(row, element)| row.is_multiple_of(element));
        ensure!(ir, op, fits, "needs a vector whose rows hold whole elements");

        let vector = vector_type(ir, vector);
        let Some(results) = vector.dims.len().checked_sub(dims_of(ir, element).len()) else {
            return Err(op.error(ir, "needs a vector with at least the rank of an element"));
        };
        let dims = indices.len();
        let fits = (map.dims as usize, map.symbols, map.results.len()) == (dims, 0, results);
        ensure!(ir, op, fits, "needs a map from {dims} dimensions to {results} results");
        ensure!(ir, op, in_bounds.len() == results, "needs {results} entries in 'in_bounds'");
        if let Some(mask) = mask {
            ensure!(ir, op, !element.is::<VectorType>(ir), "can't mask elements that are vectors");
            let wanted = mask_type(ir, &map, vector);
            ensure!(ir, op, mask.ty(ir) == wanted, "needs a mask of {}", wanted.display(ir));
        }
        map.results.retain(|result| result.as_constant() != Some(0) || op.is::<TransferWrite>(ir));
        let is_projection = selected_dims(&map).is_some();
        ensure!(ir, op, is_projection, "needs a map of distinct dimensions, or for a read zeros");
        Ok(())
    }
}

fn verify_read(ir: &Ir, op: TransferRead) -> Result {
    let (base, indices, vector, mask) = (op.base(ir), op.indices(ir), op.result(ir), op.mask(ir));
    let (map, in_bounds) = (op.permutation_map(ir), op.in_bounds(ir));
    Transfer { base, indices, vector, mask, map, in_bounds }.verify(ir, *op)
}

fn verify_write(ir: &Ir, op: TransferWrite) -> Result {
    let (base, indices, vector, mask) = (op.base(ir), op.indices(ir), op.value(ir), op.mask(ir));
    let (map, in_bounds) = (op.permutation_map(ir), op.in_bounds(ir));
    op.verify_tied_results(ir)?;
    Transfer { base, indices, vector, mask, map, in_bounds }.verify(ir, *op)
}
