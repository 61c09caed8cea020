//! Tokens, by which the host orders work that it doesn't wait for.

use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, Printer};
use gyre_ir_core::types::DialectType;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::{Op, Result};

/// `!gpu.async.token`: stands for the completion of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TokenType;

impl DialectType for TokenType {
    fn print(&self, printer: &mut Printer) {
        printer.text("!gpu.async.token");
    }
}

pub(crate) const TOKEN: Constraint = Constraint::new("a token", |cx, ty| ty.is::<TokenType>(cx));

/// Reads `async [%a, %b]`, both optional: a token as a result, and the first group of operands.
pub(crate) fn parse_async(parser: &mut OpParser, state: &mut OpState) -> Result {
    let token = parser.context().ty(TokenType);
    state.result_types.extend(parser.eat_keyword("async").then_some(token));
    if parser.at("[") {
        let dependencies = parser.operands_in("[", "]")?;
        parser.resolve_each(&dependencies, token, &mut state.operands)?;
    }
    state.end_group();
    Ok(())
}

/// Prints what [`parse_async`] reads, and says whether that is anything.
pub(crate) fn print_async(printer: &mut OpPrinter, op: Op) -> bool {
    let ir = printer.ir();
    let is_async = op.results(ir).types(ir).any(|ty| ty.is::<TokenType>(ir));
    let dependencies = op.operand_group(ir, 0);
    printer.text(if is_async { " async" } else { "" });
    if !dependencies.is_empty() {
        printer.delimited(" [", "]", dependencies.iter().copied(), OpPrinter::value);
    }
    is_async || !dependencies.is_empty()
}

/// As [`print_async`], with the space that MLIR prints in place of nothing.
pub(crate) fn print_async_or_space(printer: &mut OpPrinter, op: Op) {
    if !print_async(printer, op) {
        printer.text(" ");
    }
}
