//! Matrices that the invocations of a group hold together.

use super::memory::Access;
use super::prelude::*;
use crate::encoding::Part;
use crate::enums::CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};
use crate::enums::{CooperativeMatrixLayout, CooperativeMatrixOperands, MemoryAccess};
use crate::types::CooperativeMatrixType;

ops! {
    /// The number of elements that each invocation holds of a type of matrix.
    CooperativeMatrixLength = "spirv.KHR.CooperativeMatrixLength"() -> (result = Type::I32)
        attrs(ty as "cooperative_matrix_type": Type)
        .implements(&core(Code::CooperativeMatrixLengthKHR)
            .laid_out(&[Part::TypeId(CooperativeMatrixLength::TY)]))
        .pure().verify(verify_length).format("attr-dict : $ty");

    /// Reads a matrix whose rows or columns are `stride` elements apart.
    CooperativeMatrixLoad = "spirv.KHR.CooperativeMatrixLoad"(pointer: POINTER, stride: INTEGER)
        -> (result: COOPERATIVE_MATRIX)
        attrs(
            layout as "matrix_layout": Angled<CooperativeMatrixLayout>,
            memory_access as "memory_operand": Option<Angled<MemoryAccess>>,
            alignment: Option<i32>,
        )
        .convergent().implements(&core(Code::CooperativeMatrixLoadKHR)
            .laid_out(&[Part::Operands(0), LAYOUT, Part::Operands(1), ACCESS.part()]))
        .reads().volatile_if(|ir, op| ACCESS.is_volatile(ir, op))
        .verify(|ir, op| verify_access(ir, op, MemoryAccess::MAKE_POINTER_AVAILABLE))
        .format("$pointer, $stride, $layout(, $memory_access)?(, $alignment)? attr-dict \
            : type(operands) -> type($result)");

    /// Writes a matrix with its rows or columns `stride` elements apart.
    CooperativeMatrixStore = "spirv.KHR.CooperativeMatrixStore"
        (pointer: POINTER, object: COOPERATIVE_MATRIX, stride: INTEGER)
        attrs(
            layout as "matrix_layout": Angled<CooperativeMatrixLayout>,
            memory_access as "memory_operand": Option<Angled<MemoryAccess>>,
            alignment: Option<i32>,
        )
        .convergent().implements(&core(Code::CooperativeMatrixStoreKHR).laid_out(&[
            Part::Operands(0), Part::Operands(1), LAYOUT, Part::Operands(2), ACCESS.part(),
        ]))
        .verify(|ir, op| verify_access(ir, op, MemoryAccess::MAKE_POINTER_VISIBLE))
        .format("$pointer, $object, $stride, $layout(, $memory_access)?(, $alignment)? attr-dict \
            : type(operands)");

    /// `a * b + c`.
    CooperativeMatrixMulAdd = "spirv.KHR.CooperativeMatrixMulAdd"
        (a: COOPERATIVE_MATRIX, b: COOPERATIVE_MATRIX, c: COOPERATIVE_MATRIX) -> (result = c)
        attrs(matrix_operands: Option<Angled<CooperativeMatrixOperands>>)
        .convergent()
        .implements(&core(Code::CooperativeMatrixMulAddKHR)).pure().verify(verify_mul_add)
        .format("$a, $b, $c(, $matrix_operands)? attr-dict : type($a), type($b) -> type($c)");
}

const LAYOUT: Part = Part::EnumId(CooperativeMatrixLoad::LAYOUT, CooperativeMatrixLayout::DEF);
const ACCESS: Access =
    Access([CooperativeMatrixLoad::MEMORY_ACCESS, CooperativeMatrixLoad::ALIGNMENT]);

fn verify_length(ir: &Ir, op: CooperativeMatrixLength) -> Result {
    ensure!(ir, op, op.ty(ir).is::<CooperativeMatrixType>(ir), "needs a cooperative matrix type");
    Ok(())
}

fn verify_access(ir: &Ir, op: Op, forbidden: MemoryAccess) -> Result {
    let pointee = pointee(ir, op.operands(ir)[0].ty(ir));
    let is_element = pointee.is_some_and(|ty| (SCALARS.accepts)(ir, ty));
    ensure!(ir, op, is_element, "needs a pointer to a scalar or a vector");
    ensure!(ir, op, !ACCESS.mask(ir, op).contains(forbidden), "can't have {}", forbidden.keyword());
    ACCESS.verify(ir, op)
}

fn verify_mul_add(ir: &Ir, op: CooperativeMatrixMulAdd) -> Result {
    let all @ [a, b, c] = [op.a(ir), op.b(ir), op.c(ir)]
        .map(|value| value.ty(ir).get::<CooperativeMatrixType>(ir).expect("it was checked"));
    let are_in_place = all.map(|it| it.usage) == [MatrixAKHR, MatrixBKHR, MatrixAccumulatorKHR];
    ensure!(ir, op, are_in_place, "needs a MatrixA, a MatrixB and a MatrixAcc, in that order");
    ensure!(ir, op, a.scope == c.scope && b.scope == c.scope, "needs matrices of one scope");
    let fits = (a.rows, a.columns, b.columns) == (c.rows, b.rows, c.columns);
    ensure!(ir, op, fits, "needs matrices of the sizes MxK, KxN and MxN");
    let are_integers = all.iter().all(|matrix| types::is_integer(ir, matrix.element));
    let has_flags = op.matrix_operands(ir).is_some();
    ensure!(ir, op, are_integers || !has_flags, "can have matrix operands only for integers");
    Ok(())
}
