//! Constants. They become ops only where they are used.

use gyre_ir_core::attrs::{ArrayAttr, AttrKind};
use gyre_ir_core::types::{Extent, TensorType};
use gyre_ir_core::{Attr, Builder, Context, Result, Type, recursive};
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{self, ArrayType, SpirvType};
use rspirv::spirv::Op as Code;

use super::{Global, Globals, Size};
use crate::read::words::{Id, Inst};

impl<'a> Globals<'a> {
    pub(in crate::read) fn declare_constant(&mut self, b: &mut Builder, whole: Inst<'a>) -> Result {
        let (code, mut inst) = (whole.code()?, whole);
        let is_data = |it: &Global| match *it {
            Global::Type(ty) => types::is_spirv(self.cx, ty).then_some(ty),
            _ => None,
        };
        let (ty, id) = (self.operand(&mut inst, "the type of a value", is_data)?, inst.new_id()?);
        let mut size = Size::default();
        let global = match code {
            Code::Undef => Global::Undef(ty),
            Code::GraphConstantARM => Global::GraphConstant(inst.word()? as i32, ty),
            Code::ConstantTrue | Code::ConstantFalse | Code::Constant => {
                Global::Constant(self.scalar(&mut inst, ty)?, ty)
            }
            Code::ConstantNull => Global::Constant(self.zero(&inst, ty, &mut size)?, ty),
            Code::ConstantComposite => {
                Global::Constant(self.composite(&mut inst, ty, &mut size)?, ty)
            }
            Code::ConstantCompositeReplicateEXT => {
                size = size.with(&inst, self.size(inst.clone().id()?), 1)?;
                self.operand(&mut inst, "a constant", |member| match *member {
                    Global::Constant(value, _) | Global::Replicated(value, _) => {
                        Some(Global::Replicated(value, ty))
                    }
                    _ => None,
                })?
            }
            Code::SpecConstantOp => {
                size = self.size_of_operation(inst)?;
                Global::Computed(whole)
            }
            _ => self.spec_constant(b, whole, id, ty, &mut size)?,
        };
        self.note_workgroup_size(&inst, id, global)?;
        self.define(id, &inst, global, size)
    }

    /// Also checks that the operands of an `OpSpecConstantOp` come before it, so it is in no cycle.
    fn size_of_operation(&self, mut inst: Inst) -> Result<Size> {
        let count = match Code::from_u32(inst.word()?) {
            Some(Code::CompositeExtract) => 1,
            Some(Code::CompositeInsert | Code::VectorShuffle) => 2,
            Some(Code::ExtInst) => return Err(inst.unsupported()),
            _ => inst.operands.len(),
        };
        (0..count).try_fold(Size::default(), |size, _| {
            let id = inst.clone().id()?;
            self.operand(&mut inst, "a constant", |_| Some(()))?;
            size.with(&inst, self.size(id), 1)
        })
    }

    /// The value of a scalar constant or specialization constant.
    pub(in crate::read) fn scalar(&self, inst: &mut Inst, ty: Type) -> Result<Attr> {
        let width = ty.bit_width(self.cx).filter(|_| types::is_scalar(self.cx, ty));
        let value = match (inst.code()?, width) {
            (Code::ConstantTrue | Code::SpecConstantTrue, Some(1)) => Some(Attr::TRUE),
            (Code::ConstantFalse | Code::SpecConstantFalse, Some(1)) => Some(Attr::FALSE),
            (Code::Constant | Code::SpecConstant, Some(width @ 2..)) => {
                Attr::from_bits(self.cx, ty, [inst.number(width)?])
            }
            _ => None,
        };
        inst.finish()?;
        value.ok_or_else(|| self.unfit(inst, ty))
    }

    fn unfit(&self, inst: &Inst, ty: Type) -> gyre_ir_core::Diagnostic {
        inst.error(format_args!("can't give the dialect a value of type {}", ty.display(self.cx)))
    }

    #[recursive]
    pub(in crate::read) fn zero(&self, inst: &Inst, ty: Type, size: &mut Size) -> Result<Attr> {
        let cx = self.cx;
        let mut member = |ty, count| {
            let mut own = Size::default();
            let zero = self.zero(inst, ty, &mut own)?;
            *size = size.with(inst, own, count)?;
            Ok(std::iter::repeat_n(zero, count as usize))
        };
        let members = match (SpirvType::of(cx, ty), flat_tensor(cx, ty)) {
            (Some(SpirvType::Struct(structure)), _) => {
                let each = structure.members().iter().map(|it| member(it.ty, 1));
                each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()
            }
            (Some(SpirvType::Array(array)), None) => member(array.element, array.len)?.collect(),
            (Some(SpirvType::Matrix(matrix)), _) => {
                member(matrix.column, matrix.columns)?.collect()
            }
            (_, flat) => {
                let zero = Attr::from_bits(cx, flat.unwrap_or(ty), [0]);
                return zero.ok_or_else(|| self.unfit(inst, ty));
            }
        };
        Ok(cx.attr(ArrayAttr(members)))
    }

    fn composite(&self, inst: &mut Inst, ty: Type, size: &mut Size) -> Result<Attr> {
        let (cx, mut members) = (self.cx, Vec::new());
        for &id in inst.rest() {
            let mut own = self.size(Id(id));
            members.push(match self.get(Id(id)) {
                Some(&Global::Constant(value, _)) => value,
                Some(&Global::Undef(ty)) => self.zero(inst, ty, &mut own)?,
                Some(&Global::Replicated(value, ty)) => self.expand(inst, value, ty, &mut own)?,
                _ => return Err(inst.error(format_args!("needs a constant for {}", Id(id)))),
            });
            *size = size.with(inst, own, 1)?;
        }
        let value = match SpirvType::of(cx, ty) {
            Some(SpirvType::Array(_) | SpirvType::Matrix(_) | SpirvType::Struct(_)) => {
                Some(cx.attr(ArrayAttr(members.into())))
            }
            _ if types::is_composite(cx, ty) => self.dense(inst, ty, &members, size)?,
            _ => None,
        };
        value.ok_or_else(|| self.unfit(inst, ty))
    }

    /// A vector, a cooperative matrix or a tensor, from its scalars or its rows.
    fn dense(&self, inst: &Inst, ty: Type, all: &[Attr], size: &mut Size) -> Result<Option<Attr>> {
        let mut bits = Vec::new();
        for member in all {
            match member.kind(self.cx) {
                AttrKind::Elements(row) => {
                    *size = size.with(inst, Size::default(), row.len().try_into().unwrap_or(!0))?;
                    bits.extend((0..row.len()).map(|index| row.bits(index)));
                }
                _ => bits.extend(bits_of(self.cx, *member)),
            }
        }
        let is_typed = |member: &Attr| {
            member.ty(self.cx).map(|it| it.element(self.cx).unwrap_or(it)) == ty.element(self.cx)
        };
        Ok(Attr::from_bits(self.cx, ty, bits).filter(|_| all.iter().all(is_typed)))
    }

    /// The value of a composite that has one value in all members, at some depth.
    #[recursive]
    pub(in crate::read) fn expand(
        &self,
        inst: &Inst,
        leaf: Attr,
        ty: Type,
        size: &mut Size,
    ) -> Result<Attr> {
        let cx = self.cx;
        if ops::Constant::is_value_of(cx, leaf, ty) {
            return Ok(leaf);
        }
        let expanded = match (ty.element(cx), types::member_type(cx, ty, 0)) {
            (Some(_), _) => bits_of(cx, leaf).and_then(|bits| Attr::from_bits(cx, ty, [bits])),
            (None, Some(member)) if let Some(count) = types::member_count(cx, ty) => {
                let member = self.expand(inst, leaf, member, size)?;
                *size = Size::default().with(inst, *size, count)?;
                Some(cx.attr(ArrayAttr(vec![member; count as usize].into())))
            }
            _ => None,
        };
        expanded.ok_or_else(|| self.unfit(inst, ty))
    }
}

pub(in crate::read) fn is_constant(code: Code) -> bool {
    use Code::*;
    matches!(code, ConstantTrue | ConstantFalse | Constant | ConstantNull | ConstantComposite)
        || matches!(code, SpecConstantTrue | SpecConstantFalse | SpecConstant | SpecConstantOp)
        || matches!(code, ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT)
        || matches!(code, SpecConstantComposite | GraphConstantARM | Undef)
}

fn bits_of(cx: &Context, scalar: Attr) -> Option<u64> {
    match scalar.kind(cx) {
        AttrKind::Integer(integer) => Some(integer.value.unsigned()),
        AttrKind::Float(float) => Some(float.bits() as u64),
        _ => None,
    }
}

/// For nested arrays of scalars, the tensor that holds all their elements in a row.
fn flat_tensor(cx: &Context, array: Type) -> Option<Type> {
    let ArrayType { mut element, len, .. } = *array.get(cx)?;
    let mut count = i64::from(len);
    while let Some(inner) = element.get::<ArrayType>(cx) {
        (count, element) = (count.checked_mul(inner.len.into())?, inner.element);
    }
    let shape = [Extent::Static(count)].into_iter().collect();
    types::is_scalar(cx, element).then(|| cx.ty(TensorType { shape, element, encoding: None }))
}
