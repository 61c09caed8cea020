//! The matrices of a subgroup, as cooperative matrices.

use gyre_gpu::*;
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::types::{IntegerType, Signedness};
use gyre_ir_core::{Ir, Op, Type, Value};
use gyre_spirv_conversion::{
    Buffer, Outcome, Patterns, Rewriter, constants, decline, floats, integers, require,
};
use gyre_spirv_dialect::enums::{CooperativeMatrixLayout, CooperativeMatrixOperands, StorageClass};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::{self, CooperativeMatrixType};

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns.add(load).add(store).add(compute).add(constant).add(elementwise);
    patterns.add(extract).add(insert);
}

/// Vulkan wants each row of a matrix in memory to start at a multiple of this many bytes, or of
/// its own size if that is less.
const ALIGNMENT: i64 = 16;

/// A matrix in a memref.
struct Tile<'a> {
    ty: Type,
    memref: Value,
    base: Value,
    indices: &'a [Value],
    lead_dimension: i64,
    is_transposed: bool,
}

impl Tile<'_> {
    /// The pointer to the first element, the distance between rows, and their direction.
    fn locate(&self, rewriter: &mut Rewriter) -> Outcome<(Value, Value, CooperativeMatrixLayout)> {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
        let buffer = Buffer::of(rewriter, self.memref)?;
        let ty = self.memref.ty(rewriter);
        require!(
            matches!(buffer.storage_class, StorageBuffer | PhysicalStorageBuffer | Workgroup),
            "needs a buffer or workgroup memory, which all lanes of a subgroup share"
        );
        let is_plain = ty.element(rewriter) == Some(buffer.stored_type);
        require!(
            is_plain,
            "needs a target that can store the elements of {}",
            ty.display(rewriter)
        );
        let stride = u32::try_from(self.lead_dimension);
        let stride = stride.map_err(|_| "has a leading dimension past 32 bits")?;
        self.check_alignment(rewriter, &buffer)?;

        let pointer = buffer.element_pointer(rewriter, self.base, self.indices)?;
        let stride = constants::integer(rewriter, Type::I32, stride.into());
        let layout = match self.is_transposed {
            true => CooperativeMatrixLayout::ColumnMajorKHR,
            false => CooperativeMatrixLayout::RowMajorKHR,
        };
        Ok((pointer, stride, layout))
    }

    /// Refuses the rows that constants show to be misaligned.
    fn check_alignment(&self, ir: &Ir, buffer: &Buffer) -> Outcome {
        let matrix = self.ty.get::<MatrixType>(ir).expect("the op was verified");
        let bytes = |ty: Type| i64::from(ty.scalar(ir).bit_width(ir).unwrap_or(8) / 8);
        let row = if self.is_transposed { matrix.rows } else { matrix.columns };
        let alignment = row.saturating_mul(bytes(matrix.element)).clamp(1, ALIGNMENT);
        let stored = bytes(buffer.stored_type) * i64::from(types::lanes(ir, buffer.stored_type));
        let is_aligned = |elements: i64| elements.wrapping_mul(stored) % alignment == 0;
        require!(
            is_aligned(self.lead_dimension),
            "needs a leading dimension that is a multiple of {alignment} bytes"
        );
        let mut start = buffer.layout.offset.as_static().unwrap_or(0);
        for (index, stride) in self.indices.iter().zip(&buffer.layout.strides) {
            let index = index.constant(ir).and_then(|index| index.as_int(ir));
            match (index, stride.as_static()) {
                (Some(index), Some(stride)) => {
                    start = start.wrapping_add(index.signed().wrapping_mul(stride));
                }
                (None, Some(stride)) if is_aligned(stride) => {}
                _ => return Ok(()),
            }
        }
        require!(is_aligned(start), "needs a first element at a multiple of {alignment} bytes");
        Ok(())
    }
}

fn load(rewriter: &mut Rewriter, op: MmaLoad, new: MmaLoadOperands) -> Outcome<Value> {
    let tile = Tile {
        ty: op.result(rewriter).ty(rewriter),
        memref: op.memref(rewriter),
        base: new.memref,
        indices: new.indices,
        lead_dimension: op.lead_dimension(rewriter),
        is_transposed: op.transpose(rewriter),
    };
    let (pointer, stride, layout) = tile.locate(rewriter)?;
    let ty = result_type(rewriter, *op)?;
    Ok(CooperativeMatrixLoad::build(rewriter, pointer, stride, layout, ty))
}

fn store(rewriter: &mut Rewriter, op: MmaStore, new: MmaStoreOperands) -> Outcome<[Value; 0]> {
    let tile = Tile {
        ty: op.value(rewriter).ty(rewriter),
        memref: op.memref(rewriter),
        base: new.memref,
        indices: new.indices,
        lead_dimension: op.lead_dimension(rewriter),
        is_transposed: op.transpose(rewriter),
    };
    let (pointer, stride, layout) = tile.locate(rewriter)?;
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
    let value = as_element(rewriter, new.value, ty);
    Ok(CompositeConstruct::build(rewriter, &[value], ty))
}

fn element_type(ir: &Ir, matrix: Type) -> Type {
    matrix.get::<CooperativeMatrixType>(ir).expect("it was converted").element
}

/// A narrow integer may be wider outside a matrix.
fn as_element(rewriter: &mut Rewriter, value: Value, matrix: Type) -> Value {
    let element = element_type(rewriter, matrix);
    integers::with_type(rewriter, value, element)
}

fn elementwise(
    rewriter: &mut Rewriter,
    op: MmaElementwise,
    new: MmaElementwiseOperands,
) -> Outcome<Value> {
    use MatrixOperation::*;
    let operation = op.operation(rewriter);
    let ty = result_type(rewriter, *op)?;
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
                return Ok(floats::one_instruction(
                    rewriter,
                    *op,
                    MatrixTimesScalar::KIND,
                    &[matrix, factor],
                ));
            }
        }
    }
    Ok(match operation {
        AddF | SubF | MulF | DivF => floats::one_instruction(rewriter, *op, kind, new.args),
        _ => rewriter.build(kind, new.args, ty),
    })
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
    let index = constant_index(rewriter, new.indices)?;
    let ty = result_type(rewriter, *op)?;
    let element = element_type(rewriter, new.matrix.ty(rewriter));
    let value = CompositeExtract::build(rewriter, new.matrix, [index][..].into(), element);
    Ok(integers::with_type(rewriter, value, ty))
}

fn insert(rewriter: &mut Rewriter, _: MmaInsert, new: MmaInsertOperands) -> Outcome<Value> {
    let index = constant_index(rewriter, new.indices)?;
    let value = as_element(rewriter, new.value, new.matrix.ty(rewriter));
    Ok(CompositeInsert::build(rewriter, value, new.matrix, [index][..].into()))
}
