//! Comparisons, and the choice between two values.

use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{
    ANY, BOOL_LIKE, FLOAT_LIKE, SIGNLESS_OR_INDEX_LIKE, bool_like,
};
use gyre_ir_core::{Ir, Result, Type, ensure, ops};

use crate::{FastMath, FloatPredicate, IntPredicate};

ops! {
    /// Compares two integers.
    CmpI = "arith.cmpi"(lhs: SIGNLESS_OR_INDEX_LIKE, rhs = lhs) -> (result = bool_like(lhs))
        attrs(predicate: IntPredicate)
        .pure().elementwise().format("$predicate, $lhs, $rhs attr-dict : type($lhs)");

    /// Compares two floats.
    CmpF = "arith.cmpf"(lhs: FLOAT_LIKE, rhs = lhs) -> (result = bool_like(lhs))
        attrs(predicate: FloatPredicate, fastmath: FastMath = FastMath::NONE)
        .pure().elementwise()
        .format("$predicate, $lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs)");

    /// One of two values: as a whole, or lane by lane if the condition has lanes.
    Select = "arith.select"(condition: BOOL_LIKE, true_value: ANY, false_value = true_value)
        -> (result = true_value)
        .pure().elementwise().syntax(parse_select, print_select).verify(verify_select);
}

fn parse_select(parser: &mut OpParser, state: &mut OpState) -> Result {
    let operands = parser.operands()?;
    parser.attr_dict(state)?;
    let first = parser.colon_type()?;
    let (condition, ty) = if parser.eat(",") { (first, parser.ty()?) } else { (Type::I1, first) };
    state.result_types.push(ty);
    parser.resolve_all(state.offset(), &operands, &[condition, ty, ty], &mut state.operands)
}

fn print_select(printer: &mut OpPrinter, op: Select) {
    let ir = printer.ir();
    printer.text(" ");
    printer.values(op.operands(ir));
    printer.attr_dict(*op, &[]);
    printer.text(" : ");
    let condition = Some(op.condition(ir).ty(ir)).filter(|&ty| ty != Type::I1);
    printer.types(condition.into_iter().chain([op.result(ir).ty(ir)]));
}

fn verify_select(ir: &Ir, op: Select) -> Result {
    let condition = op.condition(ir).ty(ir);
    let fits = condition == Type::I1 || Some(condition) == bool_like(ir, op.result(ir).ty(ir));
    ensure!(ir, op, fits, "needs a condition of type i1, or of the shape of its result");
    Ok(())
}
