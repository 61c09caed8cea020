//! The matrices of `gpu` as cooperative matrices.

use gyre_gpu::{MatrixRole, MatrixType};
use gyre_ir_core::{Context, Type};
use gyre_spirv_dialect::enums::{CooperativeMatrixUse, Scope};
use gyre_spirv_dialect::types::CooperativeMatrixType;

use crate::Outcome;

pub(crate) fn convert(cx: &Context, matrix: MatrixType) -> Outcome<Type> {
    let size = |size| u32::try_from(size).ok().filter(|&size| size > 0);
    let sizes = size(matrix.rows).zip(size(matrix.columns));
    let (rows, columns) = sizes.ok_or("uses a matrix that is empty or too large")?;
    let usage = match matrix.role {
        MatrixRole::A => CooperativeMatrixUse::MatrixAKHR,
        MatrixRole::B => CooperativeMatrixUse::MatrixBKHR,
        MatrixRole::C => CooperativeMatrixUse::MatrixAccumulatorKHR,
    };
    Ok(cx.ty(CooperativeMatrixType {
        element: matrix.element,
        rows,
        columns,
        scope: Scope::Subgroup,
        usage,
    }))
}
