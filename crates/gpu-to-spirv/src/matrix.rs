//! The matrices of a subgroup, as cooperative matrices.

use gyre_gpu::*;
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::types::{IntegerType, Signedness};
use gyre_ir_core::{Ir, Op, Type, Value};
use gyre_spirv_conversion::{Buffer, Outcome, Patterns, Rewriter, decline, require};
use gyre_spirv_dialect::enums::{CooperativeMatrixLayout, CooperativeMatrixOperands};
use gyre_spirv_dialect::ops::*;

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns.add(load).add(store).add(compute).add(constant).add(elementwise);
    patterns.add(extract).add(insert);
}

/// The pointer to a matrix's first element, and the distance between its rows.
fn locate(
    rewriter: &mut Rewriter,
    memref: Value,
    (base, indices): (Value, &[Value]),
    lead_dimension: i64,
) -> Outcome<(Value, Value)> {
    let (buffer, ty) = (Buffer::of(rewriter, memref)?, memref.ty(rewriter));
    let is_plain = ty.element(rewriter) == Some(buffer.stored_type);
    require!(is_plain, "needs a target that can store the elements of {}", ty.display(rewriter));
    let stride =
        u32::try_from(lead_dimension).map_err(|_| "has a leading dimension past 32 bits")?;
    let pointer = buffer.element_pointer(rewriter, base, indices)?;
    Ok((pointer, Constant::integer(rewriter, Type::I32, stride.into())))
}

fn layout(is_transposed: bool) -> CooperativeMatrixLayout {
    use CooperativeMatrixLayout::*;
    if is_transposed { ColumnMajorKHR } else { RowMajorKHR }
}

fn load(rewriter: &mut Rewriter, op: MmaLoad, new: MmaLoadOperands) -> Outcome<Value> {
    let (memref, lead) = (op.memref(rewriter), op.lead_dimension(rewriter));
    let (pointer, stride) = locate(rewriter, memref, (new.memref, new.indices), lead)?;
    let (layout, ty) = (layout(op.transpose(rewriter)), result_type(rewriter, *op)?);
    Ok(CooperativeMatrixLoad::build(rewriter, pointer, stride, layout, ty))
}

fn store(rewriter: &mut Rewriter, op: MmaStore, new: MmaStoreOperands) -> Outcome<[Value; 0]> {
    let (memref, lead) = (op.memref(rewriter), op.lead_dimension(rewriter));
    let (pointer, stride) = locate(rewriter, memref, (new.memref, new.indices), lead)?;
    let layout = layout(op.transpose(rewriter));
    CooperativeMatrixStore::create(rewriter, pointer, new.value, stride, layout);
    Ok([])
}

fn result_type(rewriter: &mut Rewriter, op: Op) -> Outcome<Type> {
    rewriter.converted_type_of(op.result(rewriter))
}

/// The flags that say that a factor was transposed only inform: its load has seen to that.
fn compute(rewriter: &mut Rewriter, op: MmaCompute, new: MmaComputeOperands) -> Outcome<Value> {
    use CooperativeMatrixOperands as Flags;
    let is_signed = |matrix: Value| {
        let element = matrix.ty(rewriter).get::<MatrixType>(rewriter).map(|it| it.element);
        let integer = element.and_then(|element| element.get::<IntegerType>(rewriter));
        integer.is_some_and(|integer| integer.signedness == Signedness::Signed)
    };
    let mut flags = Flags::empty();
    flags.set(Flags::MATRIX_A_SIGNED_COMPONENTS_KHR, is_signed(op.lhs(rewriter)));
    flags.set(Flags::MATRIX_B_SIGNED_COMPONENTS_KHR, is_signed(op.rhs(rewriter)));
    let product = CooperativeMatrixMulAdd::create(rewriter, new.lhs, new.rhs, new.addend);
    if !flags.is_empty() {
        flags |= Flags::MATRIX_C_SIGNED_COMPONENTS_KHR | Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR;
        product.set_matrix_operands(rewriter, Some(flags));
    }
    Ok(product.result(rewriter))
}

fn constant(rewriter: &mut Rewriter, op: MmaConstant, new: MmaConstantOperands) -> Outcome<Value> {
    let ty = result_type(rewriter, *op)?;
    Ok(CompositeConstruct::build(rewriter, &[new.value], ty))
}

fn elementwise(
    rewriter: &mut Rewriter,
    op: MmaElementwise,
    new: MmaElementwiseOperands,
) -> Outcome<Value> {
    use MatrixOperation::*;
    let (operation, ty) = (op.operation(rewriter), result_type(rewriter, *op)?);
    let (kind, count) = match operation {
        AddF => (FAdd::KIND, 2),
        SubF => (FSub::KIND, 2),
        MulF => (FMul::KIND, 2),
        DivF => (FDiv::KIND, 2),
        AddI => (IAdd::KIND, 2),
        SubI => (ISub::KIND, 2),
        MulI => (IMul::KIND, 2),
        DivS => (SDiv::KIND, 2),
        DivU => (UDiv::KIND, 2),
        NegateF => (FNegate::KIND, 1),
        NegateS => (SNegate::KIND, 1),
        ExtF => (FConvert::KIND, 1),
        MaxF | MinF => decline!("takes an extremum, which SPIR-V doesn't have for matrices"),
    };
    require!(new.args.len() == count, "needs {count} operands");
    require!(has_fitting_types(rewriter, op), "has matrices that don't suit its operation");
    if operation == MulF {
        for (matrix, other) in [(new.args[0], new.args[1]), (new.args[1], new.args[0])] {
            if let Some(uniform) = other.defined_by::<CompositeConstruct>(rewriter) {
                let factor = uniform.constituents(rewriter)[0];
                return Ok(MatrixTimesScalar::build(rewriter, matrix, factor));
            }
        }
    }
    Ok(rewriter.build(kind, new.args, ty))
}

/// Whether an operation suits its matrices, which the op itself doesn't check.
fn has_fitting_types(ir: &Ir, op: MmaElementwise) -> bool {
    use MatrixOperation::*;
    let Some(&result) = op.result(ir).ty(ir).get::<MatrixType>(ir) else { return false };
    let operation = op.operation(ir);
    let fits = |&input: &MatrixType| match operation {
        ExtF => {
            let is_narrower = input.element.bit_width(ir) < result.element.bit_width(ir);
            let widened = MatrixType { element: result.element, ..input };
            is_float(ir, input.element) && is_narrower && widened == result
        }
        _ => input == result,
    };
    matches!(operation, AddI | SubI | MulI | DivS | DivU | NegateS) != is_float(ir, result.element)
        && op.operand_types(ir).all(|ty| ty.get(ir).is_some_and(fits))
}

fn constant_index(rewriter: &Rewriter, indices: &[Value]) -> Outcome<i32> {
    let &[index] = indices else { decline!("needs one index") };
    let number = index.constant(rewriter).and_then(|index| index.as_int(rewriter));
    let number = number.and_then(|number| i32::try_from(number.unsigned()).ok());
    Ok(number.ok_or("needs an index that is a small constant")?)
}

fn extract(rewriter: &mut Rewriter, op: MmaExtract, new: MmaExtractOperands) -> Outcome<Value> {
    let (index, ty) = (constant_index(rewriter, new.indices)?, result_type(rewriter, *op)?);
    Ok(CompositeExtract::build(rewriter, new.matrix, [index][..].into(), ty))
}

fn insert(rewriter: &mut Rewriter, _: MmaInsert, new: MmaInsertOperands) -> Outcome<Value> {
    let index = constant_index(rewriter, new.indices)?;
    Ok(CompositeInsert::build(rewriter, new.value, new.matrix, [index][..].into()))
}
