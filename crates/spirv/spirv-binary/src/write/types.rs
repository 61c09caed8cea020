//! Types. Each is written when it is first needed, after those that it is made of.

use gyre_ir_core::types::{Extent, FunctionType};
use gyre_ir_core::{FloatFormat, PagedMap, Type, recursive};
use gyre_spirv_dialect::enums::{Decoration, Enum, StorageClass};
use gyre_spirv_dialect::types::{
    self, ArrayType, PointerType, RuntimeArrayType, SpirvType, StructType, TensorArmType,
};
use hashbrown::HashSet;
use rspirv::spirv::{FPEncoding, Op as Code};

use super::limits::Limit;
use super::{Fallible, Id, Problem, Words, Writer};

#[derive(Default)]
pub(super) struct Types {
    ids: PagedMap<Type, Id>,
    /// The named structs whose members are being written. Each cycle of types has one.
    open: Vec<Type>,
    /// How many levels of structs each written struct has, itself included.
    levels: PagedMap<Type, u32>,
    /// The pointers that have been declared ahead of the structs that they point to.
    forward: Vec<(Id, PointerType)>,
    /// The structs that have been given `Block` because of how they are used.
    blocks: HashSet<Id>,
}

impl Writer<'_> {
    #[inline]
    pub(super) fn type_id(&mut self, ty: Type) -> Fallible<Id> {
        match self.types.ids[ty] {
            0 => self.new_type(ty),
            id => Ok(id),
        }
    }

    pub(super) fn void(&mut self) -> Fallible<Id> {
        self.type_id(Type::NONE)
    }

    /// The id of a function's result type, and that of the function's own type.
    pub(super) fn signature(&mut self, signature: &FunctionType) -> Fallible<(Id, Id)> {
        Limit::PARAMETERS.check(signature.inputs.len())?;
        let result = signature.results.first().unwrap_or(&Type::NONE);
        let types = [result].into_iter().chain(&signature.inputs);
        let ids: Words = types.map(|&ty| self.type_id(ty)).collect::<Fallible<_>>()?;
        Ok((ids[0], self.declare(Code::TypeFunction, None, &ids)?))
    }

    #[cold]
    #[recursive]
    fn new_type(&mut self, ty: Type) -> Fallible<Id> {
        let id = match SpirvType::of(self.ir, ty) {
            Some(kind) => self.declare_type(ty, kind)?,
            None if ty == Type::NONE => self.declare(Code::TypeVoid, None, &[])?,
            None => {
                let shown = ty.display(self.ir);
                return Err(Problem::new(format_args!("uses {shown}, which SPIR-V doesn't have")));
            }
        };
        self.types.ids[ty] = id;
        while self.types.open.is_empty()
            && let Some((id, pointer)) = self.types.forward.pop()
        {
            let pointee = self.pointee_id(pointer)?;
            self.out.globals.emit(Code::TypePointer, [id, pointer.storage_class.word(), pointee]);
        }
        Ok(id)
    }

    /// Signless and unsigned integers are one type in a binary, so most types go by their words.
    fn declare_type(&mut self, ty: Type, kind: SpirvType) -> Fallible<Id> {
        let (code, operands): (_, &[u32]) = match kind {
            SpirvType::Bool => (Code::TypeBool, &[]),
            SpirvType::Integer(integer) => {
                (Code::TypeInt, &[integer.width, self.is_signed(integer).into()])
            }
            SpirvType::Float(FloatFormat::BF16) => {
                (Code::TypeFloat, &[16, FPEncoding::BFloat16KHR as u32])
            }
            SpirvType::Float(format) => (Code::TypeFloat, &[format.width()]),
            SpirvType::Vector { element, lanes } => {
                (Code::TypeVector, &[self.type_id(element)?, lanes])
            }
            SpirvType::Matrix(matrix) => {
                (Code::TypeMatrix, &[self.type_id(matrix.column)?, matrix.columns])
            }
            SpirvType::CooperativeMatrix(matrix) => (
                Code::TypeCooperativeMatrixKHR,
                &[
                    self.type_id(matrix.element)?,
                    self.integer(matrix.scope.word())?,
                    self.integer(matrix.rows)?,
                    self.integer(matrix.columns)?,
                    self.integer(matrix.usage.word())?,
                ],
            ),
            SpirvType::Image(image) => (
                Code::TypeImage,
                &[
                    self.type_id(image.element)?,
                    image.dim.word(),
                    image.depth.word(),
                    image.arrayed.word(),
                    image.sampling.word(),
                    image.sampler_use.word(),
                    image.format.word(),
                ],
            ),
            SpirvType::SampledImage(image) => (Code::TypeSampledImage, &[self.type_id(image.0)?]),
            SpirvType::Tensor(tensor) => (Code::TypeTensorARM, &self.tensor_operands(tensor)?),
            SpirvType::Array(&ArrayType { element, len, stride }) => {
                let operands = [self.type_id(element)?, self.integer(len)?];
                return self.array(ty, Code::TypeArray, &operands, stride);
            }
            SpirvType::RuntimeArray(&RuntimeArrayType { element, stride }) => {
                let operands = [self.type_id(element)?];
                return self.array(ty, Code::TypeRuntimeArray, &operands, stride);
            }
            SpirvType::Pointer(&pointer) => return self.pointer(ty, pointer),
            SpirvType::Struct(structure) => return self.structure(ty, structure),
        };
        self.declare(code, None, operands)
    }

    /// The id that a type got while its parts were written, if it is part of a cycle.
    fn written_meanwhile(&self, ty: Type) -> Option<Id> {
        Some(self.types.ids[ty]).filter(|&id| id != 0)
    }

    fn array(&mut self, ty: Type, code: Code, words: &[u32], stride: Option<u32>) -> Fallible<Id> {
        if let Some(id) = self.written_meanwhile(ty) {
            return Ok(id);
        }
        let Some(stride) = stride else { return self.declare(code, None, words) };
        let id = self.declare_distinct(code, None, words)?;
        self.out.decorations.emit(Code::Decorate, [id, Decoration::ArrayStride.word(), stride]);
        Ok(id)
    }

    fn tensor_operands(&mut self, tensor: &TensorArmType) -> Fallible<Words> {
        let mut operands = Words::from_slice(&[self.type_id(tensor.element)?]);
        let Some(shape) = &tensor.shape else { return Ok(operands) };
        let len = shape.len() as u32;
        operands.push(self.integer(len)?);
        if let Some(sizes) =
            shape.iter().copied().map(Extent::as_static).collect::<Option<Vec<_>>>()
        {
            let ty =
                self.type_id(self.ir.ty(ArrayType { element: Type::I32, len, stride: None }))?;
            let sizes = sizes.into_iter().map(|size| match size.try_into() {
                Ok(size) => self.integer(size),
                Err(_) => Err(Problem::new("uses a tensor whose size doesn't fit in 32 bits")),
            });
            let sizes = sizes.collect::<Fallible<Words>>()?;
            operands.push(self.declare(Code::ConstantComposite, Some(ty), &sizes)?);
        }
        Ok(operands)
    }

    fn pointer(&mut self, ty: Type, pointer: PointerType) -> Fallible<Id> {
        let class = pointer.storage_class.word();
        if self.must_declare_ahead(pointer) {
            let id = self.fresh_id();
            self.out.globals.emit(Code::TypeForwardPointer, [id, class]);
            self.types.forward.push((id, pointer));
            return Ok(id);
        }
        let pointee = self.pointee_id(pointer)?;
        match self.written_meanwhile(ty) {
            Some(id) => Ok(id),
            None => self.declare(Code::TypePointer, None, &[class, pointee]),
        }
    }

    /// Whether the pointee leads, or in physical memory may lead, back to an open struct.
    fn must_declare_ahead(&self, PointerType { pointee, storage_class }: PointerType) -> bool {
        let Types { ids, open, .. } = &self.types;

        let may_lead_back = storage_class == StorageClass::PhysicalStorageBuffer
            && pointee.get(self.ir).and_then(StructType::name).is_some()
            && !open.is_empty();
        ids[pointee] == 0 && (may_lead_back || open.contains(&pointee))
    }

    /// No variable says that physical memory is a buffer, but a runtime array in it does.
    fn pointee_id(&mut self, pointer: PointerType) -> Fallible<Id> {
        let (ir, id) = (self.ir, self.type_id(pointer.pointee)?);
        let last = pointer.pointee.get::<StructType>(ir).and_then(|it| it.members().last());
        if last.is_some_and(|last| last.ty.is::<RuntimeArrayType>(ir)) {
            self.mark_buffer(pointer)?;
        }
        Ok(id)
    }

    fn structure(&mut self, ty: Type, structure: &StructType) -> Fallible<Id> {
        if self.types.open.contains(&ty) {
            return Err(Problem::new("uses a struct that contains itself"));
        }
        Limit::MEMBERS.check(structure.members().len())?;
        let around = self.types.open.len();
        self.types.open.extend(structure.name().map(|_| ty));
        let members = structure.members().iter().map(|member| self.type_id(member.ty));
        let members = members.collect::<Fallible<Words>>()?;
        self.types.open.truncate(around);
        let inner = structure.members().iter().map(|member| self.types.levels[member.ty]).max();
        self.types.levels[ty] = inner.unwrap_or(0) + 1;
        Limit::STRUCT_NESTING.check(self.types.levels[ty] as usize)?;
        if let Some(id) = self.written_meanwhile(ty) {
            return Ok(id);
        }

        let id = self.declare_distinct(Code::TypeStruct, None, &members)?;
        for (index, member) in (0..).zip(structure.members()) {
            if let Some(offset) = member.offset {
                let operands = [id, index, Decoration::Offset.word(), offset];
                self.out.decorations.emit(Code::MemberDecorate, operands);
            }
            for decorated in &member.decorations {
                self.decorate(id, Some(index), decorated.decoration, decorated.value)?;
            }
        }
        for decorated in structure.decorations() {
            self.decorate(id, None, decorated.decoration, decorated.value)?;
        }
        structure.name().map_or(Ok(()), |name| self.name(id, name)).map(|()| id)
    }

    /// Gives `Block` to the struct of a buffer, or of an array of buffers, which the text needn't.
    pub(super) fn mark_buffer(&mut self, pointer: PointerType) -> Fallible {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
        let (ir, PointerType { mut pointee, storage_class }) = (self.ir, pointer);
        if pointee.is::<ArrayType>(ir) || pointee.is::<RuntimeArrayType>(ir) {
            pointee = types::member_type(ir, pointee, 0).unwrap_or(pointee);
        }
        if let StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer = storage_class
            && let Some(structure) = pointee.get::<StructType>(ir)
            && !structure.has(Decoration::Block)
            && !structure.has(Decoration::BufferBlock)
            && let id = self.type_id(pointee)?
            && self.types.blocks.insert(id)
        {
            self.out.decorations.emit(Code::Decorate, [id, Decoration::Block.word()]);
        }
        Ok(())
    }
}
