//! The ops that end a block without returning.

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Block, Int};
use hashbrown::HashSet;

use super::prelude::*;
use crate::attrs::{I32Array, Literals};

ops! {
    /// Continues at another block.
    Branch = "spirv.Branch"() successors(target)
        .pure().terminator().verify(in_function).format("$target attr-dict");

    /// Continues at one of two blocks.
    BranchConditional = "spirv.BranchConditional"(condition = Type::I1)
        attrs(weights as "branch_weights": Option<Weights>)
        successors(on_true, on_false)
        .generic_if_annotated().pure().terminator().verify(verify_conditional)
        .format("$condition ($weights)?, $on_true, $on_false attr-dict");

    /// Continues at the block whose literal equals an integer, or else at the default.
    Switch = "spirv.Switch"(selector: INTEGER)
        attrs(literals: Option<Attr>)
        successors(default, [cases])
        .pure().terminator().syntax(parse_switch, print_switch).verify(verify_switch);

    /// Ends a block that is never executed.
    Unreachable = "spirv.Unreachable"()
        .implements(&core(Code::Unreachable)).terminator().verify(verify_unreachable)
        .format("attr-dict");

    /// Discards a fragment, and ends its invocation.
    Kill = "spirv.Kill"().implements(&core(Code::Kill)).terminator().format("attr-dict");
}

/// Declares an array of `i32` that an op's syntax writes as `[5, 10]`.
#[derive(Debug)]
pub struct Weights;

gyre_ir_core::attr_codec! {
    Weights => Literals, "an array of i32",
    decode: I32Array::decode,
    encode: I32Array::encode,
    parse: |parser| Ok(parser.delimited("[", "]", |parser| parser.integer())?.into()),
    print: |printer, weights| printer.delimited("[", "]", weights, |out, one| out.integer(one)),
}

fn verify_conditional(ir: &Ir, op: BranchConditional) -> Result {
    if let Some(weights) = op.weights(ir) {
        ensure!(ir, op, weights.len() == 2, "needs two weights, not {}", weights.len());
        ensure!(ir, op, weights[..] != [0, 0], "needs a weight that is not zero");
    }
    in_function(ir, *op)
}

fn verify_unreachable(ir: &Ir, op: Op) -> Result {
    let entry = enclosing_function(ir, op)?.regions(ir)[0].entry(ir);
    ensure!(ir, op, op.block(ir) != entry, "can't end the first block of a function");
    Ok(())
}

impl Switch {
    /// Creates a switch with the bits of one literal for each case.
    pub fn with_cases(
        builder: &mut Builder,
        selector: Value,
        default: (Block, &[Value]),
        literals: &[u64],
        cases: &[(Block, &[Value])],
    ) -> Self {
        let switch = Self::create(builder, selector, default.0, default.1, cases);
        let literals = literals_attr(builder, selector.ty(builder), literals);
        switch.set_literals(builder, literals);
        switch
    }

    /// The literal of each case.
    pub fn values(self, ir: &Ir) -> impl Iterator<Item = Int> {
        let width = self.selector(ir).ty(ir).bit_width(ir).unwrap_or(64);
        let literals = self.literals(ir).and_then(|attr| attr.get::<ElementsAttr>(ir));
        let each = move |all: &'_ ElementsAttr, index| Int::new(all.bits(index), width);
        literals.into_iter().flat_map(move |all| (0..all.len()).map(move |index| each(all, index)))
    }
}

fn literals_attr(cx: &Context, ty: Type, literals: &[u64]) -> Option<Attr> {
    let count = Some(literals.len() as u64).filter(|&count| count > 0)?;
    Attr::from_bits(cx, cx.ty(VectorType::flat(count, ty)), literals.iter().copied())
}

fn parse_switch(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (selector, ty) = (parser.operand()?, parser.colon_type()?);
    if !types::is_integer(parser.context(), ty) {
        return Err(parser.error_at(selector.offset(), "a selector must be an integer"));
    }
    state.operands.push(parser.resolve(selector, ty)?);
    parser.expect(",")?;
    parser.expect("[")?;
    parser.expect_keyword("default")?;
    let mut literals = Vec::new();
    loop {
        parser.expect(":")?;
        parser.successor(state)?;
        if !parser.eat(",") {
            break;
        }
        let literal = parser.number_of_type(ty)?.as_int(parser.context());
        literals.extend(literal.map(Int::unsigned));
    }
    parser.expect("]")?;
    state.set(Switch::LITERALS, literals_attr(parser.context(), ty, &literals));
    parser.attr_dict(state)
}

fn print_switch(printer: &mut OpPrinter, op: Switch) {
    let ir = printer.ir();
    printer.text(" ");
    printer.typed_values(&[op.selector(ir)]);
    printer.text(", [");
    printer.newline();
    printer.text("  default: ");
    printer.successor(*op, 0);
    let is_signed = is_signed(ir, op.selector(ir).ty(ir));
    for (edge, literal) in (1..).zip(op.values(ir)) {
        printer.text(",");
        printer.newline();
        let number =
            if is_signed { i128::from(literal.signed()) } else { literal.unsigned().into() };
        printer.display(format_args!("  {number}: "));
        printer.successor(*op, edge);
    }
    printer.newline();
    printer.text("]");
    printer.attr_dict(*op, &[Switch::LITERALS]);
}

fn verify_switch(ir: &Ir, op: Switch) -> Result {
    let mut count = 0;
    if let Some(literals) = op.literals(ir) {
        let Some(literals) = literals.get::<ElementsAttr>(ir) else {
            return Err(op.error(ir, "needs dense elements for its literals"));
        };
        expect_type(ir, *op, "its literals", literals.ty().scalar(ir), op.selector(ir).ty(ir))?;
        count = literals.len();
    }
    let cases = op.cases(ir).len() as u64;
    ensure!(ir, op, count == cases, "has {count} literals for {cases} cases");
    let mut seen = HashSet::new();
    for literal in op.values(ir) {
        ensure!(ir, op, seen.insert(literal.unsigned()), "has two cases for {}", literal.signed());
    }
    in_function(ir, *op)
}
