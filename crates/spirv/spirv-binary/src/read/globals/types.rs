//! Types.

use gyre_ir_core::attrs::ArrayAttr;
use gyre_ir_core::types::{Extent, FunctionType, IntegerType, Shape, Signedness, VectorType};
use gyre_ir_core::{Result, Type};
use gyre_spirv_dialect::enums::Decoration;
use gyre_spirv_dialect::types::{
    self, ArrayType, CooperativeMatrixType, ImageType, MatrixType, Member, RuntimeArrayType,
    SampledImageType, StructBody, StructType, TensorArmType,
};
use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{FPEncoding, Op as Code};

use super::{Global, Globals, Size};
use crate::read::decorations::{Entry, literal};
use crate::read::words::{Id, Inst, Instructions};

/// No tensor has a higher rank, and a shape takes memory in proportion to it.
const MAX_RANK: u32 = 256;

#[derive(Default)]
pub(in crate::read) struct Types<'a> {
    /// Whether integers may differ in signedness.
    pub(in crate::read) has_signed: bool,
    /// The pointers that have an `ArrayStride`, which the dialect can't hold.
    pub(in crate::read) strided_pointers: HashSet<Type>,
    /// Each `OpTypePointer` after the first `OpTypeForwardPointer`, without its id.
    later_pointers: Option<HashMap<Id, Inst<'a>>>,
    forward: HashSet<Id>,
    /// The structs that are pointed to and yet to be defined, each with the pointer.
    awaited: HashMap<Id, (Type, Inst<'a>)>,
    struct_names: HashSet<String>,
}

impl Types<'_> {
    pub(in crate::read) fn finish(&self) -> Result {
        let first = self.awaited.iter().min_by_key(|awaited| awaited.0);
        first
            .map_or(Ok(()), |(id, (_, inst))| Err(inst.error(format_args!("finds no struct {id}"))))
    }
}

impl<'a> Globals<'a> {
    pub(in crate::read) fn declare_type(&mut self, mut inst: Inst<'a>) -> Result {
        let (id, mut size) = (inst.new_id()?, Size::default());
        let ty = match inst.code()? {
            Code::TypeVoid => Type::NONE,
            Code::TypeFunction => self.function_type(&mut inst, &mut size)?,
            Code::TypeGraphARM => self.graph_type(&mut inst, &mut size)?,
            Code::TypeStruct => self.structure(id, &mut inst, &mut size)?,
            _ => Some(self.data_type(id, &mut inst, &mut size)?)
                .filter(|&ty| types::is_spirv(self.cx, ty))
                .ok_or_else(|| inst.error("declares a type that the dialect doesn't have"))?,
        };
        inst.finish()?;
        self.types.has_signed |=
            matches!(ty.get(self.cx), Some(IntegerType { signedness: Signedness::Signed, .. }));
        if inst.is(Code::TypePointer) {
            self.types.strided_pointers.extend(self.stride(id).map(|_| ty));
            if self.types.forward.remove(&id) {
                return Ok(());
            }
        }
        self.define(id, &inst, Global::Type(ty), size)
    }

    fn stride(&self, id: Id) -> Option<u32> {
        literal(self.decorations.of(id), Decoration::ArrayStride).filter(|&stride| stride > 0)
    }

    /// Reads the id of a part of a type.
    fn part(&self, inst: &mut Inst, size: &mut Size, fits: impl Fn(Type) -> bool) -> Result<Type> {
        let id = inst.clone().id()?;
        *size = size.with(inst, self.size(id), 1)?;
        let ty = self.ty(inst)?;
        let unfit = || inst.error(format_args!("can't be made of {}", ty.display(self.cx)));
        fits(ty).then_some(ty).ok_or_else(unfit)
    }

    fn count(&self, inst: &mut Inst) -> Result<u32> {
        let count = Some(self.integer(inst)?).filter(|&count| count > 0);
        count.ok_or_else(|| inst.error("can't have a size of zero"))
    }

    fn data_type(&self, id: Id, inst: &mut Inst, size: &mut Size) -> Result<Type> {
        let cx = self.cx;
        let (is_data, is_scalar) = (|ty| types::is_spirv(cx, ty), |ty| types::is_scalar(cx, ty));
        Ok(match inst.code()? {
            Code::TypeBool => Type::I1,
            Code::TypeInt => match (inst.word()?, inst.word()?) {
                (width @ 8..=64, 0) => Type::integer(cx, width),
                (width @ 8..=64, 1) => cx.ty(IntegerType { width, signedness: Signedness::Signed }),
                _ => Type::NONE,
            },
            Code::TypeFloat => match (inst.word()?, inst.optional_word().map(FPEncoding::from_u32))
            {
                (16, None) => Type::F16,
                (16, Some(Some(FPEncoding::BFloat16KHR))) => Type::BF16,
                (32, None) => Type::F32,
                (64, None) => Type::F64,
                _ => Type::NONE,
            },
            Code::TypeVector => {
                let element = self.part(inst, size, is_scalar)?;
                cx.ty(VectorType::flat(inst.word()?.max(1).into(), element))
            }
            Code::TypeMatrix => {
                let is_column = |ty: Type| {
                    (2..=4).contains(&types::lanes(cx, ty)) && types::is_float(cx, ty.scalar(cx))
                };
                match (self.part(inst, size, is_column)?, inst.word()?) {
                    (column, columns @ 2..=4) => cx.ty(MatrixType { column, columns }),
                    _ => Type::NONE,
                }
            }
            Code::TypeArray => cx.ty(ArrayType {
                element: self.part(inst, size, is_data)?,
                len: self.count(inst)?,
                stride: self.stride(id),
            }),
            Code::TypeRuntimeArray => {
                let element = self.part(inst, size, is_data)?;
                cx.ty(RuntimeArrayType { element, stride: self.stride(id) })
            }
            Code::TypePointer => {
                let class = inst.case()?;
                types::pointer(cx, self.part(inst, size, is_data)?, class)
            }
            Code::TypeCooperativeMatrixKHR => cx.ty(CooperativeMatrixType {
                element: self.part(inst, size, is_scalar)?,
                scope: self.integer(inst).and_then(|word| inst.case_of(word))?,
                rows: self.count(inst)?,
                columns: self.count(inst)?,
                usage: self.integer(inst).and_then(|word| inst.case_of(word))?,
            }),
            Code::TypeImage => cx.ty(ImageType {
                element: self.part(inst, size, |ty| ty == Type::NONE || is_scalar(ty))?,
                dim: inst.case()?,
                depth: inst.case()?,
                arrayed: inst.case()?,
                sampling: inst.case()?,
                sampler_use: inst.case()?,
                format: inst.case()?,
            }),
            Code::TypeSampledImage => {
                cx.ty(SampledImageType(self.part(inst, size, |ty| ty.is::<ImageType>(cx))?))
            }
            Code::TypeTensorARM => {
                let element = self.part(inst, size, is_scalar)?;
                cx.ty(TensorArmType { element, shape: self.shape(inst)? })
            }
            _ => return Err(inst.unsupported()),
        })
    }

    fn shape(&self, inst: &mut Inst) -> Result<Option<Shape>> {
        if inst.operands.is_empty() {
            return Ok(None);
        }
        let rank = Some(self.count(inst)?).filter(|&rank| rank <= MAX_RANK);
        let rank = rank.ok_or_else(|| inst.error("has too high a rank"))? as usize;
        if inst.operands.is_empty() {
            return Ok(Some(std::iter::repeat_n(Extent::Dynamic, rank).collect()));
        }
        self.operand(inst, "an array of sizes", |global| {
            let Global::Constant(sizes, _) = global else { return None };
            let sizes = sizes.get::<ArrayAttr>(self.cx).filter(|sizes| sizes.0.len() == rank)?;
            let size = |size: &gyre_ir_core::Attr| {
                let size = u32::try_from(size.as_int(self.cx)?.unsigned()).ok()?;
                (size > 0).then_some(Extent::Static(size.into()))
            };
            sizes.0.iter().map(size).collect::<Option<_>>().map(Some)
        })
    }

    fn function_type(&self, inst: &mut Inst, size: &mut Size) -> Result<Type> {
        let is_data = |ty| types::is_spirv(self.cx, ty);
        let result = self.part(inst, size, |ty| ty == Type::NONE || is_data(ty))?;
        let inputs = (0..inst.operands.len()).map(|_| self.part(inst, size, is_data));
        let results = Some(result).filter(|&ty| ty != Type::NONE).into_iter().collect();
        Ok(self.cx.ty(FunctionType { inputs: inputs.collect::<Result<_>>()?, results }))
    }

    fn graph_type(&self, inst: &mut Inst, size: &mut Size) -> Result<Type> {
        let (inputs, is_data) = (inst.word()? as usize, |ty| types::is_spirv(self.cx, ty));
        let inputs = (0..inputs).map(|_| self.part(inst, size, is_data)).collect::<Result<_>>()?;
        let results = (0..inst.operands.len()).map(|_| self.part(inst, size, is_data));
        Ok(self.cx.ty(FunctionType { inputs, results: results.collect::<Result<_>>()? }))
    }

    fn structure(&mut self, id: Id, inst: &mut Inst, size: &mut Size) -> Result<Type> {
        let cx = self.cx;
        let decorated = |entries: &[Entry]| {
            let kept = entries.iter().filter(|entry| entry.decoration != Decoration::Offset);
            kept.map(|entry| entry.in_type(cx)).collect::<Result<_>>()
        };
        let count = inst.operands.len() as u32;
        let member = |index| {
            let entries = self.decorations.of_member(id, index);
            let ty = self.part(inst, size, |ty| types::is_spirv(cx, ty))?;
            let offset = literal(entries, Decoration::Offset);
            Ok(Member { ty, offset, decorations: decorated(entries)? })
        };
        let members: Vec<_> = (0..count).map(member).collect::<Result<_>>()?;
        if members.iter().any(|member| member.offset.is_some() != members[0].offset.is_some()) {
            return Err(inst.error("needs an offset for all members or for none"));
        }
        let body = StructBody { members, decorations: decorated(self.decorations.of(id))? };
        let define = |structure: &StructType| structure.define(body.clone());
        match self.types.awaited.remove(&id) {
            Some((ty, _)) if ty.get(cx).is_some_and(define) => Ok(ty),
            Some(_) => Err(inst.error("has a name that another struct took meanwhile")),
            None if self.symbols.given_name(id).is_some() => Ok(self.named_struct(id, define)),
            None => Ok(cx.ty(StructType::literal(body))),
        }
    }

    /// The struct with the first name for an id that is free. Names are shared by a whole context.
    fn named_struct(&mut self, id: Id, is_free: impl Fn(&StructType) -> bool) -> Type {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
        let mut name =
            self.symbols.given_name(id).unwrap_or("struct").replace(|c| !is_plain(c), "_");
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            name.insert(0, '_');
        }
        loop {
            let ty = self.cx.ty(StructType::named(self.cx.name(&name)));
            if self.types.struct_names.insert(name.clone()) && ty.get(self.cx).is_some_and(&is_free)
            {
                return ty;
            }
            name = format!("{name}_{}", id.0);
        }
    }

    /// Defines a pointer ahead of its `OpTypePointer`. Its struct has no body until it is read.
    pub(in crate::read) fn forward_pointer(
        &mut self,
        mut inst: Inst<'a>,
        rest: Instructions<'a>,
    ) -> Result {
        let (id, class) = (inst.new_id()?, inst.case()?);
        let later = self.types.later_pointers.get_or_insert_with(|| {
            let pointers = rest.filter(|inst| inst.is(Code::TypePointer));
            pointers.filter_map(|mut inst| Some((inst.id().ok()?, inst))).collect()
        });
        let mut pointer = *later.get(&id).ok_or_else(|| inst.error("finds no OpTypePointer"))?;
        let (_, target) = (pointer.word()?, pointer.id()?);
        let pointee = match (self.get(target), self.types.awaited.get(&target)) {
            (Some(&Global::Type(ty)), _) | (None, Some(&(ty, _))) => ty,
            _ => {
                let ty = self.named_struct(target, |structure| structure.body().is_none());
                self.types.awaited.insert(target, (ty, inst));
                ty
            }
        };
        self.types.forward.insert(id);
        let size = Size::default().with(&inst, self.size(target), 1)?;
        self.define(id, &inst, Global::Type(types::pointer(self.cx, pointee, class)), size)
    }
}
