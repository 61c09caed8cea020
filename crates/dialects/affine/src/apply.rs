//! The results of a map as values.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::{Attr, Ir, Result, Type, ensure, ops};

use crate::inputs;

ops! {
    /// Gives a value from the results of a map. A divisor in the map must be positive.
    family Evaluate(inputs = [Type::INDEX]) -> (result = Type::INDEX)
        attrs(map: AffineMap)
        .partial().syntax(parse, print)
    {
        /// The only result.
        Apply = "affine.apply".verify(verify_apply)
            .implements(&inputs::SYMBOLS_STAY_AT_TOP_LEVEL);
        /// The least result.
        Min = "affine.min".verify(verify);
        /// The greatest result.
        Max = "affine.max".verify(verify);
    }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let map = inputs::parse(parser, &mut state.operands)?;
    state.set(Evaluate::MAP, map);
    state.result_types.push(Type::INDEX);
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: Evaluate) {
    let ir = printer.ir();
    printer.text(" ");
    inputs::print(printer, op.attr(ir, Evaluate::MAP), op.inputs(ir));
    printer.attr_dict(*op, &[Evaluate::MAP]);
}

fn verify(ir: &Ir, op: Evaluate) -> Result {
    ensure!(ir, op, !op.map(ir).results.is_empty(), "needs a map with a result");
    inputs::verify_count(ir, *op, op.attr(ir, Evaluate::MAP), op.inputs(ir)).map(drop)
}

fn verify_apply(ir: &Ir, op: Evaluate) -> Result {
    ensure!(ir, op, op.map(ir).results.len() == 1, "needs a map with exactly one result");
    verify(ir, op)
}

/// The result for constant inputs, if those are the same in any width of `index`.
pub(crate) fn of_constants(ir: &Ir, op: Evaluate) -> Option<Attr> {
    let mut inputs = Vec::new();
    for input in op.inputs(ir) {
        let number = input.constant(ir)?.as_int(ir)?.signed();
        inputs.push(i32::try_from(number).ok()?.into());
    }
    let results = op.map(ir).evaluate(&inputs)?.into_iter();
    let result = if op.is::<Max>(ir) { results.max() } else { results.min() };
    Some(Attr::integer(ir, Type::INDEX, result?))
}
