//! An index as the digits of a number whose basis has a radix for each.

use gyre_ir_core::attrs::{AttrCodec, Extents, Flag};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::Extent;
use gyre_ir_core::{Attr, Ir, Op, Result, Type, Value, ensure, ops};
use gyre_shapes::Mixed;

ops! {
    /// The number that has some digits. The radix of the first may be left out. `disjoint` promises
    /// that each of the others is below its radix, and not negative.
    Linearize = "affine.linearize_index"(digits = [Type::INDEX], dynamic_basis = [Type::INDEX])
        -> (result = Type::INDEX)
        attrs(static_basis: Extents, disjoint: Flag)
        .pure().syntax(parse_linearize, print_linearize).verify(verify_linearize);

    /// The digits of a number. The first takes all that is left, so its radix may be left out.
    /// Each radix must be positive.
    Delinearize = "affine.delinearize_index"(number = Type::INDEX, dynamic_basis = [Type::INDEX])
        -> (digits = [Type::INDEX])
        attrs(static_basis: Extents)
        .partial().syntax(parse_delinearize, print_delinearize).verify(verify_delinearize);
}

impl Linearize {
    /// The radix of each digit after the first.
    pub fn radices(self, ir: &Ir) -> Vec<Mixed> {
        let mut basis = Mixed::join(&self.static_basis(ir), self.dynamic_basis(ir));
        basis.split_off(basis.len() + 1 - self.digits(ir).len())
    }
}

impl Delinearize {
    /// The radix of each digit after the first.
    pub fn radices(self, ir: &Ir) -> Vec<Mixed> {
        let mut basis = Mixed::join(&self.static_basis(ir), self.dynamic_basis(ir));
        basis.split_off(basis.len() + 1 - self.digits(ir).len())
    }
}

/// Takes `(4, %n)`, and adds the values to the operands.
fn parse_basis(parser: &mut OpParser, state: &mut OpState) -> Result<Attr> {
    let basis = parser.delimited("(", ")", |parser| {
        if !parser.at("%") {
            return parser.integer().map(Extent::Static);
        }
        let radix = parser.operand()?;
        state.operands.push(parser.resolve(radix, Type::INDEX)?);
        Ok(Extent::Dynamic)
    })?;
    Ok(Extents::encode(parser.context(), basis.into()))
}

fn print_basis(printer: &mut OpPrinter, opening: &str, basis: &[Extent], values: &[Value]) {
    printer.delimited(opening, ")", Mixed::join(basis, values), |printer, radix| match radix {
        Mixed::Static(number) => printer.integer(number),
        Mixed::Dynamic(value) => printer.value(value),
    });
}

fn parse_end(parser: &mut OpParser, state: &mut OpState) -> Result {
    parser.attr_dict(state)?;
    parser.expect(":")?;
    parser.types(&mut state.result_types)
}

fn parse_linearize(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat_keyword("disjoint") {
        state.set(Linearize::DISJOINT, Attr::UNIT);
    }
    let digits = parser.operands_in("[", "]")?;
    parser.resolve_each(&digits, Type::INDEX, &mut state.operands)?;
    state.end_group();
    parser.expect_keyword("by")?;
    let basis = parse_basis(parser, state)?;
    state.set(Linearize::STATIC_BASIS, basis);
    state.end_group();
    parse_end(parser, state)
}

fn print_linearize(printer: &mut OpPrinter, op: Linearize) {
    let ir = printer.ir();
    let opening = if op.disjoint(ir) { " disjoint [" } else { " [" };
    printer.delimited(opening, "]", [op.digits(ir)], OpPrinter::values);
    print_basis(printer, " by (", &op.static_basis(ir), op.dynamic_basis(ir));
    printer.attr_dict(*op, &[Linearize::STATIC_BASIS, Linearize::DISJOINT]);
    printer.text(" : index");
}

fn parse_delinearize(parser: &mut OpParser, state: &mut OpState) -> Result {
    let number = parser.operand()?;
    state.operands.push(parser.resolve(number, Type::INDEX)?);
    parser.expect_keyword("into")?;
    let basis = parse_basis(parser, state)?;
    state.set(Delinearize::STATIC_BASIS, basis);
    parse_end(parser, state)
}

fn print_delinearize(printer: &mut OpPrinter, op: Delinearize) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.number(ir));
    print_basis(printer, " into (", &op.static_basis(ir), op.dynamic_basis(ir));
    printer.attr_dict(*op, &[Delinearize::STATIC_BASIS]);
    printer.text(" : ");
    printer.types(op.digits(ir).types(ir));
}

fn verify_basis(ir: &Ir, op: Op, digits: usize, basis: &[Extent], values: &[Value]) -> Result {
    ensure!(ir, op, digits > 0, "needs at least one index");
    let fits = digits == basis.len() || digits == basis.len() + 1;
    ensure!(ir, op, fits, "needs a basis with a number for each index, or for each but the first");
    Mixed::verify(ir, op, "numbers in its basis", basis, values)
}

fn verify_linearize(ir: &Ir, op: Linearize) -> Result {
    verify_basis(ir, *op, op.digits(ir).len(), &op.static_basis(ir), op.dynamic_basis(ir))
}

fn verify_delinearize(ir: &Ir, op: Delinearize) -> Result {
    let basis = op.static_basis(ir);
    let is_positive = basis.iter().filter_map(|radix| radix.as_static()).all(|radix| radix > 0);
    ensure!(ir, op, is_positive, "needs a basis of positive numbers");
    verify_basis(ir, *op, op.digits(ir).len(), &basis, op.dynamic_basis(ir))
}
