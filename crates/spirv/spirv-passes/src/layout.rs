//! Explicit layouts for buffers, by Vulkan's base alignment, which GLSL calls std430.

use gyre_ir_core::{Attr, Context, Ir, Op, Result, Type, Value, recursive};
use gyre_spirv_dialect::enums::{Decoration, StorageClass};
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{self, *};
use hashbrown::HashMap;

/// Gives offsets and strides to the global structs in buffers and push constants that lack them.
///
/// # Errors
/// If an op loads, stores or passes on a composite whose type changes by that.
pub fn lay_out_buffers(ir: &mut Ir, module: ops::Module) -> Result {
    let mut layouts = Layouts::default();
    let is_concerned = |op: &Op| op.is::<ops::GlobalVariable>(ir) || op.is::<ops::AddressOf>(ir);
    for op in Vec::from_iter(module.walk(ir).filter(is_concerned)) {
        if let Some(global) = op.get::<ops::GlobalVariable>(ir) {
            let ty = layouts.pointer(ir, op, global.ty(ir))?;
            global.set_ty(ir, ty);
        } else {
            let ty = layouts.pointer(ir, op, op.result(ir).ty(ir))?;
            retype_pointer(ir, op.result(ir), ty)?;
        }
    }
    Ok(())
}

/// A type with the offsets and strides that it has in a buffer, and the bytes that it takes there.
/// An array of unknown length takes none.
pub fn laid_out(cx: &Context, ty: Type) -> Option<(Type, u32)> {
    Layouts::default().of(cx, ty).map(|layout| (layout.ty, layout.size))
}

/// A type with offsets and strides, and the bytes that it then takes.
#[derive(Clone, Copy)]
struct Layout {
    ty: Type,
    size: u32,
    alignment: u32,
}

/// Gives offsets and strides to the types that lack them, and keeps those that are given.
#[derive(Default)]
pub(crate) struct Layouts(HashMap<Type, Option<Layout>>);

impl Layouts {
    /// The type that a pointer must have: into a buffer, one to a pointee with a layout.
    pub(crate) fn pointer(&mut self, ir: &Ir, user: Op, ty: Type) -> Result<Type> {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
        let Some(&PointerType { pointee, storage_class }) = ty.get(ir) else { return Ok(ty) };
        let is_buffer =
            matches!(storage_class, StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer);
        if !is_buffer || !pointee.is::<StructType>(ir) {
            return Ok(ty);
        }
        let layout = self.of(ir, pointee).ok_or_else(|| {
            user.error(ir, format_args!("can't lay out {} in a buffer", pointee.display(ir)))
        })?;
        Ok(types::pointer(ir, layout.ty, storage_class))
    }

    fn of(&mut self, cx: &Context, ty: Type) -> Option<Layout> {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        // A struct that contains itself finds this, and has no layout.
        self.0.insert(ty, None);
        let layout = self.compute(cx, ty);
        self.0.insert(ty, layout);
        layout
    }

    #[recursive]
    fn compute(&mut self, cx: &Context, ty: Type) -> Option<Layout> {
        let (ty, size, alignment) = match SpirvType::of(cx, ty)? {
            SpirvType::Bool | SpirvType::Integer(_) | SpirvType::Float(_) => {
                let size = ty.bit_width(cx)?.div_ceil(8);
                (ty, size, size)
            }
            SpirvType::Pointer(_) => (ty, 8, 8),
            SpirvType::Vector { element, lanes } => {
                let lane = self.of(cx, element)?.size;
                (ty, lanes * lane, lanes.next_power_of_two().min(4) * lane)
            }
            SpirvType::Matrix(matrix) => {
                let column = self.of(cx, matrix.column)?.alignment;
                (ty, matrix.columns * column, column)
            }
            SpirvType::Array(&ArrayType { element, len, stride }) => {
                let (Layout { ty: element, alignment, .. }, stride) =
                    self.element(cx, element, stride)?;
                let ty = cx.ty(ArrayType { element, len, stride: Some(stride) });
                (ty, stride.checked_mul(len)?, alignment)
            }
            SpirvType::RuntimeArray(&RuntimeArrayType { element, stride }) => {
                let (Layout { ty: element, alignment, .. }, stride) =
                    self.element(cx, element, stride)?;
                (cx.ty(RuntimeArrayType { element, stride: Some(stride) }), 0, alignment)
            }
            SpirvType::Struct(structure) => return self.structure(cx, ty, structure),
            _ => return None,
        };
        Some(Layout { ty, size, alignment })
    }

    /// The layout of an array's element, and the array's stride.
    fn element(&mut self, cx: &Context, ty: Type, stride: Option<u32>) -> Option<(Layout, u32)> {
        let layout = self.of(cx, ty)?;
        Some((layout, stride.or(layout.size.checked_next_multiple_of(layout.alignment))?))
    }

    fn structure(&mut self, cx: &Context, ty: Type, structure: &StructType) -> Option<Layout> {
        let mut body = structure.body()?.clone();
        let (mut end, mut alignment) = (0u32, 1);
        for member in &mut body.members {
            let layout = self.of(cx, member.ty)?;
            let offset = member.offset.or(end.checked_next_multiple_of(layout.alignment))?;
            (member.ty, member.offset) = (layout.ty, Some(offset));
            describe_matrix(cx, member, layout.alignment);
            end = end.max(offset.checked_add(layout.size)?);
            alignment = alignment.max(layout.alignment);
        }
        // A name stands for one body, so a struct with a name can't be given another.
        let ty = match structure.name() {
            Some(_) => (structure.body() == Some(&body)).then_some(ty)?,
            None => cx.ty(StructType::literal(body)),
        };
        Some(Layout { ty, size: end.checked_next_multiple_of(alignment)?, alignment })
    }
}

/// The layout of a matrix, or of an array of them, is stated on the member that holds it.
fn describe_matrix(cx: &Context, member: &mut Member, stride: u32) {
    let inner = |&ty: &Type| types::member_type(cx, ty, 0).filter(|_| !ty.is::<StructType>(cx));
    let has = |wanted| member.decorations.iter().any(|it| it.decoration == wanted);
    let [has_stride, by_rows, by_columns] =
        [Decoration::MatrixStride, Decoration::RowMajor, Decoration::ColMajor].map(has);
    if by_rows || !std::iter::successors(Some(member.ty), inner).any(|ty| ty.is::<MatrixType>(cx)) {
        return;
    }
    let value = Some(Attr::integer(cx, Type::I64, stride.into()));
    let stride = Decorated { decoration: Decoration::MatrixStride, value };
    member.decorations.extend((!by_columns).then_some(Decorated::from(Decoration::ColMajor)));
    member.decorations.extend((!has_stride).then_some(stride));
}

/// Changes the type of a pointer to one with a layout, and those of the pointers made from it.
pub(crate) fn retype_pointer(ir: &mut Ir, pointer: Value, ty: Type) -> Result {
    let mut pending = vec![(pointer, ty)];
    while let Some((pointer, ty)) = pending.pop() {
        if pointer.ty(ir) == ty {
            continue;
        }
        ir.set_type(pointer, ty);
        for user in pointer.users(ir).filter(|user| !user.is::<ops::ArrayLength>(ir)) {
            let part = user.get::<ops::AccessChain>(ir).and_then(|chain| {
                Some((chain.result(ir), ops::AccessChain::result_type(ir, ty, chain.indices(ir))?))
            });
            pending.push(part.ok_or_else(|| {
                user.error(
                    ir,
                    "uses a composite in a buffer as a whole, so it must state its layout",
                )
            })?);
        }
    }
    Ok(())
}
