//! The syntax and the verifier of `bufferization.dealloc`.

use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::{Ir, Result, Type, ensure};

use crate::Dealloc;

pub(crate) fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut conditions = Default::default();
    if parser.eat("(") {
        parser.typed_operands(&mut state.operands)?;
        parser.expect(")")?;
        parser.expect_keyword("if")?;
        conditions = parser.operands_in("(", ")")?;
    }
    state.end_group();
    parser.resolve_each(&conditions, Type::I1, &mut state.operands)?;
    state.end_group();

    let before_retained = state.operands.len();
    if parser.eat_keyword("retain") {
        parser.expect("(")?;
        parser.typed_operands(&mut state.operands)?;
        parser.expect(")")?;
    }
    state.end_group();
    state.result_types.resize(state.operands.len() - before_retained, Type::I1);
    parser.attr_dict(state)
}

pub(crate) fn print(printer: &mut OpPrinter, op: Dealloc) {
    let ir = printer.ir();
    if !op.memrefs(ir).is_empty() {
        printer.delimited(" (", ")", [op.memrefs(ir)], OpPrinter::typed_values);
        printer.delimited(" if (", ")", [op.conditions(ir)], OpPrinter::values);
    }
    if !op.retained(ir).is_empty() {
        printer.delimited(" retain (", ")", [op.retained(ir)], OpPrinter::typed_values);
    }
    printer.attr_dict(*op, &[]);
}

pub(crate) fn verify(ir: &Ir, op: Dealloc) -> Result {
    let has_conditions = op.conditions(ir).len() == op.memrefs(ir).len();
    ensure!(ir, op, has_conditions, "needs one condition for each memref");
    let has_results = op.results(ir).len() == op.retained(ir).len();
    ensure!(ir, op, has_results, "needs one result for each retained memref");
    Ok(())
}
