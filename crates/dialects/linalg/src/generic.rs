//! `linalg.generic`, and the ops within bodies.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{ArrayOf, AttrCodec, DictionaryAttr, Keywords};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::{ANY, TENSOR};
use gyre_ir_core::{Attr, Builder, Context, Ir, Name, OpView, Result, Type, Value, ensure, ops};

use crate::syntax::{parse_operands, parse_results, print_attrs, print_operands, print_results};
use crate::verify::{ARRAY, verify_body, verify_structure};
use crate::{IteratorType, Structured, append_body, name_argument, result_types};

ops! {
    /// A [`Structured`] op that spells its maps, its loops and its body.
    Generic = "linalg.generic"(inputs: [ANY], inits: [ARRAY]) -> (outputs: [TENSOR])
        attrs(
            indexing_maps: ArrayOf<AffineMap>,
            iterator_types: ArrayOf<IteratorType>,
            doc: Option<Name>,
            library_call: Option<Name>,
        )
        regions(body)
        .destination("inits").reads_from("inputs").updates("inits")
        .nested_effects().terminated_by(Yield::KIND).name_arguments(name_argument)
        .syntax(parse, print).verify(verify_structure).verify_regions(verify_body);

    /// Ends the body of a [`Structured`] op, with the new element of each init.
    Yield = "linalg.yield"(values: [ANY])
        .pure().terminator().format("$values attr-dict (: type($values))?").verify(verify_yield);

    /// The counter of a loop of the [`Structured`] op whose body it is directly in.
    Index = "linalg.index"() -> (result = Type::INDEX)
        attrs(dim: i64)
        .pure().format("$dim attr-dict : type($result)").verify(verify_index);
}

impl Generic {
    /// Creates the op with a result for each tensor among the inits, and an empty body that has
    /// its arguments.
    pub fn with_maps(
        b: &mut Builder,
        inputs: &[Value],
        inits: &[Value],
        indexing_maps: Vec<AffineMap>,
        iterator_types: Vec<IteratorType>,
    ) -> Structured {
        let types = result_types(b, inits);
        let op = Self::create(b, inputs, inits, indexing_maps, iterator_types, &types);
        append_body(b, *op);
        Structured::assume(*op)
    }
}

/// The attributes that come before the operands.
const LEADING: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, start) = (parser.context(), parser.offset());
    let Some(leading) = parser.attr()?.get::<DictionaryAttr>(cx) else {
        return Err(parser.error_at(start, "expected a dictionary with the maps and iterators"));
    };
    for attr in leading.entries() {
        state.set_named(cx, attr.name.as_str(cx), attr.value);
    }
    if let Some(iterators) = state.get(Generic::ITERATOR_TYPES).and_then(|all| iterators(cx, all)) {
        state.set(Generic::ITERATOR_TYPES, ArrayOf::<IteratorType>::encode(cx, iterators));
    }
    parse_operands(parser, state)?;
    if parser.eat_keyword("attrs") {
        parser.expect("=")?;
        parser.attr_dict(state)?;
    }
    parser.region(state, &[])?;
    parse_results(parser, state)
}

/// The custom syntax writes the iterators as strings.
fn iterators(cx: &Context, keywords: Attr) -> Option<Vec<IteratorType>> {
    let names = ArrayOf::<Name>::decode(cx, keywords)?;
    names.into_iter().map(|name| name.as_str(cx).parse().ok()).collect()
}

fn print(printer: &mut OpPrinter, op: Generic) {
    let ir = printer.ir();
    let keyword = |iterator| ir.name(IteratorType::DEF.cases[iterator as usize].0);
    let keywords = op.iterator_types(ir).into_iter().map(keyword).collect();
    let mut leading = DictionaryAttr::new(ir, []);
    for name in LEADING {
        leading = leading.with(ir, name, op.attr_named(ir, name));
    }
    let leading = leading.with(ir, "iterator_types", Some(ArrayOf::<Name>::encode(ir, keywords)));
    printer.optional_dictionary(leading.entries());
    print_operands(printer, Structured::assume(*op));
    print_attrs(printer, *op, " attrs = ", &LEADING);
    printer.text(" ");
    printer.region(op.body(ir), RegionStyle::GENERIC);
    print_results(printer, *op);
}

fn verify_yield(ir: &Ir, op: Yield) -> Result {
    let is_inside = op.parent(ir).is_some_and(|parent| parent.is::<Structured>(ir));
    ensure!(ir, op, is_inside, "must end the body of an op of 'linalg'");
    Ok(())
}

fn verify_index(ir: &Ir, op: Index) -> Result {
    let Some(nest) = op.parent(ir).and_then(|parent| Structured::of(ir, parent)) else {
        return Err(op.error(ir, "must be directly in the body of an op of 'linalg'"));
    };
    let loops = nest.loop_count(ir);
    ensure!(ir, op, (0..loops as i64).contains(&op.dim(ir)), "must name one of {loops} loops");
    Ok(())
}
