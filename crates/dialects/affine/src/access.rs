//! Reading and writing at the indices that a map gives.

use std::collections::HashSet;

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{MEMREF, VECTOR, element_of};
use gyre_ir_core::{Attr, Ir, Op, Result, Slot, Type, Value, ensure, ops};
use gyre_memref::layout::memref_type;

use crate::expressions::{Variables, print_expression};
use crate::inputs;

ops! {
    /// Reads an element.
    Load = "affine.load"(memref: MEMREF, inputs = [Type::INDEX]) -> (result = element_of(memref))
        attrs(map: AffineMap)
        .reads_from("memref")
        .reads().implements(&inputs::STAYS_AT_TOP_LEVEL).syntax(parse, print).verify(verify)
        .generic_if(repeats_numbered_name);

    /// Writes an element.
    Store = "affine.store"(value = element_of(memref), memref: MEMREF, inputs = [Type::INDEX])
        attrs(map: AffineMap)
        .writes_to("memref")
        .implements(&inputs::STAYS_AT_TOP_LEVEL).syntax(parse, print).verify(verify)
        .generic_if(repeats_numbered_name);

    /// Reads a slice that starts at an element.
    VectorLoad = "affine.vector_load"(memref: MEMREF, inputs = [Type::INDEX]) -> (result: VECTOR)
        attrs(map: AffineMap)
        .reads_from("memref")
        .reads().implements(&inputs::STAYS_AT_TOP_LEVEL).syntax(parse, print).verify(verify)
        .generic_if(repeats_numbered_name);

    /// Writes a slice that starts at an element.
    VectorStore = "affine.vector_store"(value: VECTOR, memref: MEMREF, inputs = [Type::INDEX])
        attrs(map: AffineMap)
        .writes_to("memref")
        .implements(&inputs::STAYS_AT_TOP_LEVEL).syntax(parse, print).verify(verify)
        .generic_if(repeats_numbered_name);
}

const MAP: Slot = Load::MAP;

/// The parts that all four ops have.
pub(crate) struct Access<'a> {
    /// What is read or written.
    pub value: Value,
    pub memref: Value,
    pub inputs: &'a [Value],
    pub map: &'a AffineMap,
    is_vector: bool,
}

impl<'a> Access<'a> {
    pub(crate) fn of(ir: &'a Ir, op: Op) -> Self {
        let (operands, result) = (op.operands(ir), op.results(ir).next());
        let place = &operands[usize::from(result.is_none())..];
        Self {
            value: result.unwrap_or(operands[0]),
            memref: place[0],
            inputs: &place[1..],
            map: op.attr(ir, MAP).and_then(|map| map.get(ir)).expect("an access has a map"),
            is_vector: op.is::<VectorLoad>(ir) || op.is::<VectorStore>(ir),
        }
    }
}

/// Takes `[%i + 1, symbol(%n)]`, and returns the map and its inputs.
fn parse_indices(parser: &mut OpParser) -> Result<(Attr, Vec<Value>)> {
    let mut variables = Variables::default();
    let results = parser.delimited("[", "]", |parser| variables.parse_expression(parser))?;
    Ok(variables.into_map(parser.context(), results))
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let is_store = [Store::KIND, VectorStore::KIND].contains(&state.kind());
    let stored = is_store.then(|| parser.operand()).transpose()?;
    if is_store {
        parser.expect(",")?;
    }
    let (memref, (map, inputs)) = (parser.operand()?, parse_indices(parser)?);
    state.set(MAP, map);
    parser.attr_dict(state)?;
    let (start, memref_type) = (parser.offset(), parser.colon_type()?);
    let ty = if [VectorLoad::KIND, VectorStore::KIND].contains(&state.kind()) {
        parser.expect(",").and_then(|()| parser.ty())?
    } else {
        let element = memref_type.element(parser.context());
        element.ok_or_else(|| parser.error_at(start, "expected a memref"))?
    };
    match stored {
        Some(stored) => state.operands.push(parser.resolve(stored, ty)?),
        None => state.result_types.push(ty),
    }
    state.operands.push(parser.resolve(memref, memref_type)?);
    state.operands.extend(inputs);
    Ok(())
}

/// MLIR can't read indices that mention the results of one op twice, as in `[%0#0 + %0#1]`.
fn repeats_numbered_name(ir: &Ir, op: Op) -> bool {
    let Access { inputs, map, .. } = Access::of(ir, op);
    let (mut mentioned, mut repeats) = (HashSet::new(), false);
    for index in &map.results {
        index.substitute(&mut |variable| {
            let input = match *variable {
                AffineExpr::Dim(at) => inputs[at as usize],
                AffineExpr::Symbol(at) => inputs[(map.dims + at) as usize],
                _ => unreachable!("a variable is a dimension or a symbol"),
            };
            let source = input.defining_op(ir).filter(|source| source.results(ir).len() > 1);
            repeats |= source.is_some_and(|source| !mentioned.insert(source));
            variable.clone()
        });
    }
    repeats
}

fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir();
    let Access { value, memref, inputs, map, is_vector } = Access::of(ir, op);
    printer.text(" ");
    printer.values(&op.operands(ir)[..op.operands(ir).len() - inputs.len()]);
    printer.delimited("[", "]", &map.results, |printer, index| {
        print_expression(printer, index, map, inputs);
    });
    printer.attr_dict(op, &[MAP]);
    printer.text(" : ");
    printer.types([memref].into_iter().chain(is_vector.then_some(value)).map(|v| v.ty(ir)));
}

fn verify(ir: &Ir, op: Op) -> Result {
    let Access { value, memref, inputs, map, is_vector } = Access::of(ir, op);
    let (memref, count) = (memref_type(ir, memref), map.results.len());
    let rank = memref.shape.len();
    ensure!(ir, op, count == rank, "needs {rank} indices, one for each dimension, not {count}");
    let fits = !is_vector || value.ty(ir).scalar(ir) == memref.element;
    ensure!(ir, op, fits, "needs a vector of the memref's elements");
    inputs::verify(ir, op, op.attr(ir, MAP), inputs)
}
