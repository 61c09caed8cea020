//! The syntax that structured ops share, and that of the named ones.

use std::fmt::Display;

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{ArrayOf, AttrCodec};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::{Attr, Block, Context, Diagnostic, Op, OpKind, Result, Slot};
use gyre_shapes::shape_of;

use crate::body::Body;
use crate::recipe::Recipe;
use crate::*;

/// An attribute in which MLIR caches the maps of a named op. Its generic syntax shows it.
const CACHED_MAPS: &str = "linalg.memoized_indexing_maps";

/// Takes `{...} ins(%a : type) outs(%b : type)`, and returns the number of inputs.
pub(crate) fn parse_operands(parser: &mut OpParser, state: &mut OpState) -> Result<usize> {
    if parser.eat("<") {
        parser.attr_dict(state)?;
        parser.expect(">")?;
    }
    parser.attr_dict(state)?;
    parse_group(parser, state, "ins")?;
    let inputs = state.operands.len();
    parse_group(parser, state, "outs")?;
    Ok(inputs)
}

fn parse_group(parser: &mut OpParser, state: &mut OpState, keyword: &str) -> Result {
    if parser.eat_keyword(keyword) {
        parser.expect("(")?;
        parser.typed_operands(&mut state.operands)?;
        parser.expect(")")?;
    }
    state.end_group();
    Ok(())
}

pub(crate) fn print_operands(printer: &mut OpPrinter, op: Structured) {
    let ir = printer.ir();
    for (opening, values) in [(" ins(", op.inputs(ir)), (" outs(", op.inits(ir))] {
        if !values.is_empty() {
            printer.delimited(opening, ")", [values], OpPrinter::typed_values);
        }
    }
}

pub(crate) fn parse_results(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat("->") { parser.result_types(&mut state.result_types) } else { Ok(()) }
}

pub(crate) fn print_results(printer: &mut OpPrinter, op: Op) {
    let types = op.results(printer.ir()).types(printer.ir());
    if types.len() > 0 {
        printer.text(" -> ");
        printer.result_types(types);
    }
}

/// Prints `prefix` and the attributes other than those in `shown`, if there are any.
pub(crate) fn print_attrs(printer: &mut OpPrinter, op: Op, prefix: &str, shown: &[&str]) {
    printer.attr_dict_where(op, prefix, |name| name != CACHED_MAPS && !shown.contains(&name));
}

/// An error about the op that is being read.
pub(crate) fn refuse(parser: &OpParser, state: &OpState, cause: impl Display) -> Diagnostic {
    parser.error_at(state.offset(), format_args!("'{}' {cause}", state.kind().name()))
}

/// Adds a region whose block has an argument for each operand, and no ops yet.
pub(crate) fn add_empty_body(parser: &mut OpParser, state: &mut OpState) -> Block {
    let (loc, ir) = (parser.loc_at(state.offset()), parser.ir());
    let region = ir.create_region();
    let block = ir.append_block(region, &[]);
    for operand in &state.operands {
        ir.add_arg(block, element_type(ir, operand.ty(ir)), loc);
    }
    state.regions.push(region);
    block
}

/// Adds the body that the syntax leaves out.
pub(crate) fn add_body(
    parser: &mut OpParser,
    state: &mut OpState,
    body: Body,
    inputs: usize,
) -> Result {
    let inits = state.operands.len() - inputs;
    body.check_counts(inputs, inits).map_err(|cause| refuse(parser, state, cause))?;
    let cast = state.kind().signature().slot("cast").and_then(|slot| state.get(slot));
    let cast = cast.and_then(|cast| CastKind::decode(parser.context(), cast));
    let (block, loc) = (add_empty_body(parser, state), parser.loc_at(state.offset()));
    let built = body.build(parser.ir(), block, loc, cast.unwrap_or(CastKind::Signed));
    built.map_err(|cause| refuse(parser, state, cause))
}

/// The body of a named op with some attributes.
pub(crate) fn implied_body(
    cx: &Context,
    kind: OpKind,
    attr: impl Fn(Slot) -> Option<Attr>,
) -> Option<Body> {
    match kind == Elementwise::KIND {
        true => ElementwiseKind::decode(cx, attr(Elementwise::FUNCTION)?).map(Body::Apply),
        false => Some(cx.registry().interface::<Recipe>(kind)?.body),
    }
}

pub(crate) fn parse_named(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, kind) = (parser.context(), state.kind());
    if kind == Elementwise::KIND {
        parser.expect_keyword("kind")?;
        parser.expect("=")?;
        state.set(Elementwise::FUNCTION, parser.attr()?);
    }
    let maps_slot = kind.signature().slot("indexing_maps");
    if let Some(slot) = maps_slot
        && parser.eat_keyword("indexing_maps")
    {
        parser.expect("=")?;
        state.set(slot, parser.attr()?);
    }
    let inputs = parse_operands(parser, state)?;
    parser.attr_dict(state)?;
    parse_results(parser, state)?;

    let Some(body) = implied_body(cx, kind, |slot| state.get(slot)) else {
        return Err(refuse(parser, state, "needs a kind such as #linalg.elementwise_kind<add>"));
    };
    // MLIR can't read the generic syntax of an elementwise op without its maps.
    if kind == Elementwise::KIND && state.get(Elementwise::MAPS).is_none() {
        let rank = state.operands.last().map_or(0, |&init| shape_of(parser.ir(), init).len());
        let maps = vec![AffineMap::identity(rank as u32); state.operands.len()];
        state.set(Elementwise::MAPS, ArrayOf::<AffineMap>::encode(cx, maps));
    }
    add_body(parser, state, body, inputs)
}

pub(crate) fn print_named(printer: &mut OpPrinter, op: Structured) {
    let ir = printer.ir();
    let mut shown = vec!["indexing_maps"];
    if let Some(op) = op.get::<Elementwise>(ir) {
        printer.text(" kind=");
        printer.attr(ElementwiseKind::encode(ir, op.function(ir)));
        shown.push("kind");
    }
    if let Some(maps) = op.stated_maps(ir)
        && (op.is::<Contract>(ir) || maps != op.default_maps(ir))
    {
        printer.text(" indexing_maps = ");
        printer.attr(ArrayOf::<AffineMap>::encode(ir, maps));
    }
    print_attrs(printer, *op, " ", &shown);
    print_operands(printer, op);
    print_results(printer, *op);
}
