//! Affine expressions.

use gyre_interpreter::{Assembler, Register, Undefined};
use gyre_ir_core::affine::{AffineExpr, AffineOperator};
use gyre_ir_core::{Int, recursive};

/// The register with an expression's value, given those of `dims` dimensions and then the symbols.
/// Each operator is a step, so that each is checked against a device's `index`.
#[recursive]
pub fn expression(
    asm: &mut Assembler,
    expr: &AffineExpr,
    dims: u32,
    inputs: &[Register],
) -> Register {
    match expr {
        AffineExpr::Constant(value) => asm.constant_index(*value),
        AffineExpr::Dim(position) => inputs[*position as usize],
        AffineExpr::Symbol(position) => inputs[(dims + position) as usize],
        AffineExpr::Binary(node) => {
            let operands = [&node.lhs, &node.rhs].map(|it| expression(asm, it, dims, inputs));
            binary(asm, node.operator, operands)
        }
    }
}

/// Adds the step of one operator, and returns the register of its result.
pub fn binary(asm: &mut Assembler, operator: AffineOperator, operands: [Register; 2]) -> Register {
    asm.on_indices(operands, move |[a, b], _| apply(operator, a.int(), b.int()))
}

fn apply(operator: AffineOperator, a: Int, b: Int) -> Result<Int, Undefined> {
    let divide = match operator {
        AffineOperator::Add => return Ok(a + b),
        AffineOperator::Mul => return Ok(a * b),
        AffineOperator::Mod => Int::smod,
        AffineOperator::FloorDiv => Int::floor_sdiv,
        AffineOperator::CeilDiv => Int::ceil_sdiv,
    };
    let result = divide(a, b).filter(|_| b.signed() > 0);
    result.ok_or(Undefined::Behavior("divides by a number that is not positive"))
}
