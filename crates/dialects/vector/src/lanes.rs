//! Making vectors of scalars, and taking them apart.

use gyre_ir_core::attrs::Extents;
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{ANY, Constraint, VECTOR, element_of};
use gyre_ir_core::types::{Extent, VectorType};
use gyre_ir_core::{Ir, Op, Result, Type, Value, ensure, ops};
use gyre_shapes::Mixed;

use crate::types::*;

/// The static position, or entry in the mask of a [`Shuffle`](crate::Shuffle), that gives poison.
pub const POISON_INDEX: i64 = -1;

/// The most lanes that a [`ToElements`] can have in the text, where they are not written out.
const MAX_ELEMENTS: u64 = 1 << 16;

const INDICES: Constraint = Constraint::new("one row of index", |cx, ty| {
    ty.get::<VectorType>(cx).is_some_and(|row| row.dims.len() == 1 && row.element == Type::INDEX)
});

ops! {
    /// The lane, or the smaller vector, at a position. Out of bounds, it is poison.
    Extract = "vector.extract"(vector: VECTOR, indices = [Type::INDEX]) -> (result: ANY)
        attrs(static_position: Extents)
        .pure().verify(verify_extract)
        .format("$vector[$indices + $static_position] attr-dict \
            : type($result) from type($vector)");

    /// A copy with a lane, or a smaller vector, replaced. Out of bounds, it is poison.
    Insert = "vector.insert"(value: ANY, vector: VECTOR, indices = [Type::INDEX])
        -> (result = vector)
        attrs(static_position: Extents)
        .pure().verify(verify_insert)
        .format("$value, $vector [$indices + $static_position] attr-dict \
            : type($value) into type($vector)");

    /// Repeats a scalar, or a vector along new leading dimensions and those of size one.
    Broadcast = "vector.broadcast"(input: ANY) -> (result: VECTOR)
        .pure().format("$input attr-dict : type($input) to type($result)").verify(verify_broadcast);

    /// The vector of some scalars, in row-major order.
    FromElements = "vector.from_elements"(elements = [element_of(result)]) -> (result: FIXED)
        .pure().format("$elements attr-dict : type($result)")
        .verify(|ir, op: FromElements| verify_count(ir, *op, op.result(ir), op.elements(ir).len()));

    /// Each lane of a vector, in row-major order.
    ToElements = "vector.to_elements"(vector: FIXED) -> (elements = [element_of(vector)])
        .pure().syntax(parse_to_elements, print_to_elements)
        .verify(|ir, op: ToElements| verify_count(ir, *op, op.vector(ir), op.elements(ir).len()));

    /// The vector in which each lane holds its own position.
    Step = "vector.step"() -> (result: INDICES).pure().format("attr-dict : type($result)");

    /// The factor by which scalable dimensions are longer than their types say.
    VScale = "vector.vscale"() -> (result = Type::INDEX)
        .pure().format("attr-dict").name_results(mnemonic_as_name);
}

impl Extract {
    /// The index in each of the leading dimensions.
    pub fn position(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::join(&self.static_position(ir), self.indices(ir))
    }
}

impl Insert {
    /// The index in each of the leading dimensions.
    pub fn position(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::join(&self.static_position(ir), self.indices(ir))
    }
}

/// Checks a position in a vector, and returns the type of what is there.
fn part_at(ir: &Ir, op: Op, vector: Value, position: &[Extent], indices: &[Value]) -> Result<Type> {
    Mixed::verify(ir, op, "indices", position, indices)?;
    let VectorType { dims, element } = vector_type(ir, vector);
    ensure!(ir, op, position.len() <= dims.len(), "can have at most {} indices", dims.len());
    for (index, dim) in position.iter().zip(dims) {
        let index = index.as_static().unwrap_or(0);
        let is_inside = (POISON_INDEX..dim.size as i64).contains(&index);
        ensure!(ir, op, is_inside, "has the index {index} in a dimension of size {}", dim.size);
    }
    Ok(vector_or_scalar(ir, &dims[position.len()..], *element))
}

fn verify_extract(ir: &Ir, op: Extract) -> Result {
    let part = part_at(ir, *op, op.vector(ir), &op.static_position(ir), op.indices(ir))?;
    // A scalar and a vector of one lane may stand for each other.
    let unwrap = |ty: Type| if dims_of(ir, ty) == [fixed(1)] { ty.scalar(ir) } else { ty };
    let fits = unwrap(part) == unwrap(op.result(ir).ty(ir));
    if fits { Ok(()) } else { verify_result(ir, *op, part) }
}

fn verify_insert(ir: &Ir, op: Insert) -> Result {
    let part = part_at(ir, *op, op.vector(ir), &op.static_position(ir), op.indices(ir))?;
    ensure!(ir, op, op.value(ir).ty(ir) == part, "needs a {} at this position", part.display(ir));
    Ok(())
}

fn verify_broadcast(ir: &Ir, op: Broadcast) -> Result {
    let (input, result) = (op.input(ir).ty(ir), vector_type(ir, op.result(ir)));
    let (from, to) = (dims_of(ir, input), &result.dims);
    let mut pairs = from.iter().rev().zip(to.iter().rev());
    let fits = (input == result.element || input.is::<VectorType>(ir))
        && from.len() <= to.len()
        && pairs.all(|(from, to)| from == to || *from == fixed(1));
    ensure!(ir, op, fits, "can't repeat {} to fill its result", input.display(ir));
    verify_same_element(ir, *op)
}

fn verify_count(ir: &Ir, op: Op, vector: Value, found: usize) -> Result {
    let fits = lane_count(ir, vector.ty(ir)) == Some(found as u64);
    ensure!(ir, op, fits, "needs one element for each lane, not {found}");
    Ok(())
}

fn parse_to_elements(parser: &mut OpParser, state: &mut OpState) -> Result {
    let vector = parser.operand()?;
    parser.attr_dict(state)?;
    let (cx, ty) = (parser.context(), parser.colon_type()?);
    let Some(count) = lane_count(cx, ty).filter(|&count| count <= MAX_ELEMENTS) else {
        let message = format_args!("expected a vector of up to {MAX_ELEMENTS} lanes");
        return Err(parser.error_at(vector.offset(), message));
    };
    state.result_types.resize(count as usize, ty.scalar(cx));
    parser.resolve_each(&[vector], ty, &mut state.operands)
}

fn print_to_elements(printer: &mut OpPrinter, op: ToElements) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.vector(ir));
    printer.attr_dict(*op, &[]);
    printer.text(" : ");
    printer.ty(op.vector(ir).ty(ir));
}
