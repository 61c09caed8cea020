//! Matrices, which are made of column vectors.

use super::prelude::*;
use crate::types::MatrixType;

const PRODUCT: &str = "$lhs, $rhs attr-dict : type(operands) -> type($result)";

ops! {
    /// Each element times one scalar.
    MatrixTimesScalar = "spirv.MatrixTimesScalar"(matrix: ANY_MATRIX, scalar = scalar_of(matrix))
        -> (result = matrix)
        .implements(&core(Code::MatrixTimesScalar).needing(crate::Needs::NOTHING)).pure()
        .format("$matrix, $scalar attr-dict : type(operands)");

    /// The product of two matrices.
    MatrixTimesMatrix = "spirv.MatrixTimesMatrix"(lhs: MATRIX, rhs: MATRIX) -> (result: MATRIX)
        .implements(&core(Code::MatrixTimesMatrix)).pure().verify(verify_product).format(PRODUCT);

    /// A matrix times a column.
    MatrixTimesVector = "spirv.MatrixTimesVector"(lhs: MATRIX, rhs: FLOAT_VECTOR)
        -> (result: FLOAT_VECTOR)
        .implements(&core(Code::MatrixTimesVector)).pure().verify(verify_product).format(PRODUCT);

    /// A row times a matrix.
    VectorTimesMatrix = "spirv.VectorTimesMatrix"(lhs: FLOAT_VECTOR, rhs: MATRIX)
        -> (result: FLOAT_VECTOR)
        .implements(&core(Code::VectorTimesMatrix)).pure().verify(verify_product).format(PRODUCT);

    /// A column times a row.
    OuterProduct = "spirv.OuterProduct"(lhs: FLOAT_VECTOR, rhs: FLOAT_VECTOR) -> (result: MATRIX)
        .implements(&core(Code::OuterProduct)).pure().verify(verify_product).format(PRODUCT);

    /// A matrix with rows and columns swapped.
    Transpose = "spirv.Transpose"(matrix: MATRIX) -> (result = transposed(matrix))
        .implements(&core(Code::Transpose)).pure()
        .format("$matrix attr-dict : type($matrix) -> type($result)");
}

fn transposed(cx: &Context, ty: Type) -> Option<Type> {
    let &MatrixType { column, columns } = ty.get(cx)?;
    let row = cx.ty(gyre_ir_core::types::VectorType::flat(columns.into(), column.scalar(cx)));
    Some(cx.ty(MatrixType { column: row, columns: types::lanes(cx, column) }))
}

/// The numbers of rows and columns.
fn size(cx: &Context, ty: Type, is_row: bool) -> (u32, u32) {
    match ty.get::<MatrixType>(cx) {
        Some(matrix) => (types::lanes(cx, matrix.column), matrix.columns),
        None if is_row => (1, types::lanes(cx, ty)),
        None => (types::lanes(cx, ty), 1),
    }
}

fn verify_product(ir: &Ir, op: Op) -> Result {
    let (lhs, rhs) = (op.operands(ir)[0].ty(ir), op.operands(ir)[1].ty(ir));
    let result = op.result(ir).ty(ir);
    for factor in [lhs, rhs] {
        let (found, wanted) = (types::component(ir, factor), types::component(ir, result));
        expect_type(ir, op, "the elements of its factors", found, wanted)?;
    }
    let starts_with_row = op.is::<VectorTimesMatrix>(ir);
    let (rows, left) = size(ir, lhs, starts_with_row);
    let (right, columns) = size(ir, rhs, op.is::<OuterProduct>(ir));
    ensure!(ir, op, left == right, "can't multiply {rows}x{left} by {right}x{columns}");
    let fits = size(ir, result, starts_with_row) == (rows, columns);
    ensure!(ir, op, fits, "needs a result of {rows} rows and {columns} columns");
    Ok(())
}
