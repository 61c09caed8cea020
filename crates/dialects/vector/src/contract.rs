//! Products of vectors and matrices.

use gyre_arith::CombiningKind;
use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{ArrayOf, AttrCodec, DictionaryAttr, Keywords};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{ANY, is_signless};
use gyre_ir_core::types::{IntegerType, VectorType};
use gyre_ir_core::{Attr, Context, Ir, Name, Result, Type, ensure, enum_attr, ops};
use gyre_shapes::selected_dims;

use crate::Kind;
use crate::types::*;

enum_attr! {
    /// What a [`Contract`] does along one of its loops.
    pub enum IteratorType("vector.iterator_type", Angled) {
        Parallel = 0 => "parallel",
        Reduction = 1 => "reduction",
    }
}

ops! {
    /// A nest of loops that combines products of two vectors' lanes into an accumulator. Each
    /// operand has a map from the loops to its dimensions.
    Contract = "vector.contract"(lhs: RANKED, rhs: RANKED, accumulator = result) -> (result: ANY)
        attrs(
            indexing_maps: ArrayOf<AffineMap>,
            iterator_types: ArrayOf<IteratorType>,
            combining as "kind": Kind = CombiningKind::Add,
        )
        .pure().syntax(parse_contract, print_contract).verify(verify_contract);

    /// Each lane of a row times each lane of another, or times a scalar, combined with the
    /// accumulator if there is one.
    OuterProduct = "vector.outerproduct"(lhs: RANKED, rhs: ANY, accumulator? = result)
        -> (result: RANKED)
        attrs(combining as "kind": Kind = CombiningKind::Add)
        .pure().syntax(parse_outer, print_outer).verify(verify_outer);
}

fn parse_contract(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, start) = (parser.context(), parser.offset());
    let Some(entries) = parser.attr()?.get::<DictionaryAttr>(cx) else {
        return Err(parser.error_at(start, "expected a dictionary with the maps and iterators"));
    };
    entries.entries().iter().for_each(|attr| state.set_named(cx, attr.name.as_str(cx), attr.value));
    // Here the iterators are written as strings.
    if let Some(iterators) = state.get(Contract::ITERATOR_TYPES).and_then(|all| iterators(cx, all))
    {
        state.set(Contract::ITERATOR_TYPES, ArrayOf::<IteratorType>::encode(cx, iterators));
    }
    let (operands, mut types) = (parser.operands()?, Vec::new());
    parser.attr_dict(state)?;
    parser.expect(":")?;
    parser.types(&mut types)?;
    parser.expect_keyword("into")?;
    types.push(parser.ty()?);
    state.result_types.extend(types.last());
    parser.resolve_all(state.offset(), &operands, &types, &mut state.operands)
}

fn iterators(cx: &Context, keywords: Attr) -> Option<Vec<IteratorType>> {
    let parse = |name: Name| IteratorType::from_value(IteratorType::DEF.value_of(name.as_str(cx))?);
    ArrayOf::<Name>::decode(cx, keywords)?.into_iter().map(parse).collect()
}

fn print_contract(printer: &mut OpPrinter, op: Contract) {
    let ir = printer.ir();
    printer.text(" {indexing_maps = ");
    printer.attr(ArrayOf::<AffineMap>::encode(ir, op.indexing_maps(ir)));
    printer.delimited(", iterator_types = [", "]", op.iterator_types(ir), |printer, iterator| {
        printer.string(IteratorType::DEF.cases[iterator as usize].0);
    });
    printer.text(", kind = ");
    printer.attr(Kind::encode(ir, op.combining(ir)));
    printer.text("} ");
    printer.values(op.operands(ir));
    printer.optional_dictionary(op.discardable_attrs(ir));
    printer.text(" : ");
    printer.types(op.operand_types(ir).take(2));
    printer.text(" into ");
    printer.ty(op.result(ir).ty(ir));
}

fn verify_contract(ir: &Ir, op: Contract) -> Result {
    let (maps, iterators) = (op.indexing_maps(ir), op.iterator_types(ir));
    let element = vector_type(ir, op.lhs(ir)).element;
    let is_allowed = is_signless(ir, element) || !element.is::<IntegerType>(ir);
    let is_allowed = is_allowed && element == vector_type(ir, op.rhs(ir)).element;
    ensure!(ir, op, is_allowed, "needs factors of one element type, without a signedness");
    ensure!(ir, op, maps.len() == 3, "needs a map for each of its three operands");

    // The size of each loop, and which operands it runs through.
    let mut loops = vec![(None, [false; 3]); iterators.len()];
    for (index, (map, ty)) in maps.iter().zip(op.operand_types(ir)).enumerate() {
        let (dims, count) = (dims_of(ir, ty), loops.len());
        let fits = (map.dims as usize, map.symbols, map.results.len()) == (count, 0, dims.len());
        let Some(selected) = fits.then(|| selected_dims(map)).flatten() else {
            let message = format_args!("needs map {index} to pick {} of {count} loops", dims.len());
            return Err(op.error(ir, message));
        };
        for (at, dim) in selected.into_iter().zip(dims) {
            let (size, users) = &mut loops[at];
            ensure!(
                ir,
                op,
                *size.get_or_insert(dim.size) == dim.size,
                "has two sizes for loop {at}"
            );
            users[index] = true;
        }
    }
    let is_driven = loops.iter().all(|&(_, [lhs, rhs, _])| lhs || rhs);
    ensure!(ir, op, is_driven, "needs each loop to run through one of its factors");
    let contracted = loops.iter().zip(iterators).filter(|&(&(_, [lhs, rhs, _]), iterator)| {
        lhs && rhs && iterator == IteratorType::Reduction
    });
    let contracted = contracted.count();
    ensure!(ir, op, contracted > 0, "needs a reduction that runs through both factors");
    let is_vector = op.result(ir).ty(ir).is::<VectorType>(ir);
    let fits = is_vector == (contracted < loops.len());
    ensure!(ir, op, fits, "gives a scalar exactly when every loop is such a reduction");
    op.combining(ir).verify(ir, *op)
}

fn outer_type(cx: &Context, lhs: &VectorType, rhs: Type) -> Type {
    vector_of(cx, lhs.dims.iter().chain(dims_of(cx, rhs)).copied(), lhs.element)
}

fn parse_outer(parser: &mut OpParser, state: &mut OpState) -> Result {
    let operands = parser.operands()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let (lhs, row) = parse_vector(parser)?;
    parser.expect(",")?;
    let rhs = parser.ty()?;
    let types = [lhs, rhs, outer_type(parser.context(), row, rhs)];
    state.result_types.push(types[2]);
    let types = &types[..operands.len().clamp(2, 3)];
    parser.resolve_all(state.offset(), &operands, types, &mut state.operands)
}

fn print_outer(printer: &mut OpPrinter, op: OuterProduct) {
    let ir = printer.ir();
    printer.text(" ");
    printer.values(op.operands(ir));
    let is_shown = op.accumulator(ir).is_some() || op.combining(ir) != CombiningKind::Add;
    let kind = is_shown.then(|| Kind::encode(ir, op.combining(ir)));
    let others = DictionaryAttr::new(ir, op.discardable_attrs(ir).iter().copied());
    printer.optional_dictionary(others.with(ir, "kind", kind).entries());
    printer.text(" : ");
    printer.types(op.operand_types(ir).take(2));
}

fn verify_outer(ir: &Ir, op: OuterProduct) -> Result {
    let (lhs, rhs) = (vector_type(ir, op.lhs(ir)), op.rhs(ir).ty(ir));
    let is_row = dims_of(ir, rhs).len() == 1 && rhs.scalar(ir) == lhs.element;
    let fits = lhs.dims.len() == 1 && (is_row || rhs == lhs.element);
    ensure!(ir, op, fits, "multiplies a row by a row or a scalar of its element type");
    let is_mixed = lhs.dims[0].scalable && dims_of(ir, rhs).iter().any(|dim| !dim.scalable);
    ensure!(ir, op, !is_mixed, "can't multiply a scalable row by a fixed one");
    verify_result(ir, *op, outer_type(ir, lhs, rhs))?;
    op.combining(ir).verify(ir, *op)
}
