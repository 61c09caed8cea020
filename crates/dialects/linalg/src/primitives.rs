//! The structured ops whose maps follow from their ranks and a list of dimensions.

use gyre_ir_core::attrs::{AttrCodec, DenseArray};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::TENSOR;
use gyre_ir_core::{
    Builder, InsertPoint, Ir, NewOp, Op, OpKind, OpView, Result, Slot, Value, ensure, ops,
};
use gyre_shapes::{distinct_dims, shape_of};

use crate::body::Body;
use crate::syntax::*;
use crate::verify::{ARRAY, verify_body, verify_structure};
use crate::{Structured, Yield, append_forwarding_body, name_argument, result_types};

ops! {
    /// Applies its body to each element of inputs that have the shape of the init.
    Map = "linalg.map"(inputs: [ARRAY], init: ARRAY) -> (outputs: [TENSOR])
        regions(body)
        .destination("init").reads_from("inputs").updates("init")
        .nested_effects().terminated_by(Yield::KIND)
        .name_arguments(name_argument).name_results(name_result)
        .syntax(parse, print).verify(verify_map).verify_regions(verify_body);

    /// Combines the elements of each input along some dimensions with those of its init.
    Reduce = "linalg.reduce"(inputs: [ARRAY], inits: [ARRAY]) -> (outputs: [TENSOR])
        attrs(dimensions: DenseArray<i64>)
        regions(body)
        .destination("inits").reads_from("inputs").updates("inits").equal_groups()
        .nested_effects().terminated_by(Yield::KIND)
        .name_arguments(name_argument).name_results(name_result)
        .syntax(parse, print).verify(verify_reduce).verify_regions(verify_body);

    /// Reorders dimensions: dimension `i` of the result is `permutation[i]` of the input.
    Transpose = "linalg.transpose"(input: ARRAY, init: ARRAY) -> (outputs: [TENSOR])
        attrs(permutation: DenseArray<i64>)
        regions(body)
        .destination("init").reads_from("input").updates("init")
        .nested_effects().terminated_by(Yield::KIND).name_results(name_result)
        .syntax(parse, print).verify(verify_transpose).verify_regions(verify_body);

    /// Repeats the input along some dimensions of the init.
    Broadcast = "linalg.broadcast"(input: ARRAY, init: ARRAY) -> (outputs: [TENSOR])
        attrs(dimensions: DenseArray<i64>)
        regions(body)
        .destination("init").reads_from("input").updates("init")
        .nested_effects().terminated_by(Yield::KIND).name_results(name_result)
        .syntax(parse, print).verify(verify_broadcast).verify_regions(verify_body);
}

impl Transpose {
    /// Creates the op with its body.
    pub fn with_permutation(b: &mut Builder, input: Value, init: Value, order: Vec<i64>) -> Self {
        let types = result_types(b, &[init]);
        let op = Self::create(b, input, init, order, &types);
        append_forwarding_body(b, *op);
        op
    }
}

/// The slot of the list of dimensions, in the ops that have one.
const DIMS: Slot = Reduce::DIMENSIONS;

fn name_result(ir: &Ir, op: Op, index: usize, out: &mut String) {
    out.push_str(match op.kind(ir) {
        _ if index > 0 => "",
        kind if kind == Map::KIND => "mapped",
        kind if kind == Reduce::KIND => "reduced",
        kind if kind == Transpose::KIND => "transposed",
        _ => "broadcasted",
    });
}

fn spells_body(kind: OpKind) -> bool {
    kind == Map::KIND || kind == Reduce::KIND
}

/// What the op in `{ arith.addf }` takes: the inputs of a map, or the init and the input.
fn payload_operands(kind: OpKind, args: &[Value]) -> Vec<Value> {
    let Some((&init, inputs)) = args.split_last() else { return Vec::new() };
    if kind == Map::KIND { inputs.to_vec() } else { [&[init], inputs].concat() }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, kind) = (parser.context(), state.kind());
    let mut payload = None;
    if spells_body(kind) && parser.eat("{") {
        let (start, name) = (parser.offset(), parser.identifier("an op")?);
        let found = cx.registry().op(name).filter(|kind| kind.signature().regions.is_empty());
        let found = found.ok_or_else(|| parser.error_at(start, "expected an op on elements"))?;
        payload = Some((found, if parser.at("{") { parser.named_attrs()? } else { Vec::new() }));
        parser.expect("}")?;
    }
    let inputs = parse_operands(parser, state)?;
    let inits = &state.operands[inputs..];
    if inits.is_empty() || inits.len() > 1 && kind != Reduce::KIND {
        return Err(refuse(parser, state, "needs 1 'outs'"));
    }
    state.result_types = result_types(parser.ir(), inits);
    if let Some(dims) = kind.signature().attrs.first() {
        parser.expect_keyword(dims.name)?;
        parser.expect("=")?;
        state.set(DIMS, DenseArray::<i64>::parse(parser)?);
    }
    parser.attr_dict(state)?;

    if !spells_body(kind) {
        return add_body(parser, state, Body::Forward, inputs);
    }
    let Some((payload, attrs)) = payload else {
        let args = parser.delimited("(", ")", OpParser::argument)?;
        return parser.region(state, &args).map(drop);
    };
    let (block, loc) = (add_empty_body(parser, state), parser.loc_at(state.offset()));
    let b = &mut parser.ir().builder(InsertPoint::End(block), loc);
    let args = block.args(b);
    let (operands, ty) = (payload_operands(kind, args), args[args.len() - 1].ty(b));
    let payload = b.create(NewOp::new(payload, &operands, &[ty]));
    for attr in attrs {
        b.set_attr_named(payload, attr.name.as_str(cx), Some(attr.value));
    }
    let result = payload.result(b);
    Yield::create(b, &[result]);
    Ok(())
}

/// The one op of a body that the short syntax can stand for.
fn payload(ir: &Ir, op: Structured) -> Option<Op> {
    let body = op.body(ir);
    let first = body.first(ir)?;
    let is_alone = first.next(ir) == body.last(ir) && first.regions(ir).is_empty();
    let is_yielded = first.results(ir).eq(op.yielded(ir).iter().copied());
    let takes_args = first.operands(ir) == payload_operands(op.kind(ir), body.args(ir));
    let is_plain = !first.kind(ir).signature().segmented && first.results(ir).len() == 1;
    (spells_body(op.kind(ir)) && is_alone && is_yielded && takes_args && is_plain).then_some(first)
}

fn print(printer: &mut OpPrinter, op: Structured) {
    let ir = printer.ir();
    let payload = payload(ir, op);
    if let Some(payload) = payload {
        printer.display(format_args!(" {{ {}", payload.name(ir)));
        printer.attr_dict(payload, &[]);
        printer.text(" }");
    }
    print_operands(printer, op);
    if let Some(def) = op.kind(ir).signature().attrs.first()
        && let Some(dims) = op.attr(ir, DIMS)
    {
        printer.display(format_args!(" {} = ", def.name));
        DenseArray::<i64>::print(printer, dims);
    }
    printer.attr_dict(*op, &[DIMS]);
    if spells_body(op.kind(ir)) && payload.is_none() {
        let args = op.body(ir).args(ir);
        printer.delimited(" (", ") ", args, |printer, &arg| printer.argument(arg, &[]));
        printer.region(op.regions(ir)[0], RegionStyle::WITHOUT_ENTRY_ARGS);
    }
}

fn verify_map(ir: &Ir, op: Map) -> Result {
    let shape = shape_of(ir, op.init(ir));
    let fits = op.inputs(ir).iter().all(|&input| shape_of(ir, input) == shape);
    ensure!(ir, op, fits, "needs inputs with the shape of its init");
    verify_structure(ir, Structured::assume(*op))
}

fn verify_reduce(ir: &Ir, op: Reduce) -> Result {
    let (inputs, dims) = (op.inputs(ir), op.dimensions(ir));
    let is_paired = !inputs.is_empty() && inputs.len() == op.inits(ir).len();
    ensure!(ir, op, is_paired, "needs an init for each input");
    let rank = shape_of(ir, inputs[0]).len();
    let fits = dims.is_sorted() && distinct_dims(&dims, rank).is_some();
    ensure!(ir, op, fits, "needs increasing dimensions below {rank}");
    verify_structure(ir, Structured::assume(*op))
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let (dims, rank) = (op.permutation(ir), shape_of(ir, op.init(ir)).len());
    let fits = dims.len() == rank && distinct_dims(&dims, rank).is_some();
    ensure!(ir, op, fits, "needs a permutation of {rank} dimensions");
    verify_structure(ir, Structured::assume(*op))
}

fn verify_broadcast(ir: &Ir, op: Broadcast) -> Result {
    let rank = shape_of(ir, op.init(ir)).len();
    let fits = distinct_dims(&op.dimensions(ir), rank).is_some();
    ensure!(ir, op, fits, "needs distinct dimensions below {rank}");
    verify_structure(ir, Structured::assume(*op))
}
