//! The values that operands name, and their signedness.
//!
//! A binary may mix signed and unsigned integers where the dialect wants one type. Since that
//! never changes what an instruction does, a bitcast makes the types agree.

use gyre_ir_core::def::{Field, ValueDef};
use gyre_ir_core::types::IntegerType;
use gyre_ir_core::{Context, InsertPoint, OpKind, Result, Type, Value, recursive};
use gyre_spirv_dialect::{ops, types};
use rspirv::spirv::Op as Code;

use super::instruction::Parts;
use super::{Local, Reader};
use crate::read::globals::Global;
use crate::read::words::{Id, Inst};

impl Reader<'_> {
    /// Reads the id of a type that values can have.
    #[inline]
    pub(super) fn value_type(&self, inst: &mut Inst) -> Result<Type> {
        match self.globals.ty(inst)? {
            Type::NONE => Err(inst.error("can't have the type void")),
            ty => Ok(ty),
        }
    }

    /// Reads the id of a value.
    #[inline]
    pub(super) fn value(&mut self, inst: &mut Inst) -> Result<Value> {
        let id = inst.id()?;
        self.value_of(inst, id)
    }

    #[inline]
    pub(super) fn value_of(&mut self, inst: &Inst, id: Id) -> Result<Value> {
        match self.locals[id] {
            Local::Value(value) => Ok(value),
            _ => self.global_value(inst, id),
        }
    }

    /// What is defined outside the functions gets an op at each use.
    fn global_value(&mut self, inst: &Inst, id: Id) -> Result<Value> {
        let b = &mut self.b;
        Ok(match self.globals.get(id) {
            Some(&Global::Constant(value, ty)) => ops::Constant::build(b, value, ty),
            Some(&Global::Replicated(value, ty)) => {
                ops::ConstantCompositeReplicate::build(b, value, ty)
            }
            Some(&Global::Undef(ty)) => ops::Undef::build(b, ty),
            Some(&Global::SpecConstant(name, ty)) => ops::ReferenceOf::build(b, name, ty),
            Some(&Global::GraphConstant(number, ty)) => ops::GraphConstant::build(b, number, ty),
            Some(&Global::Variable(name, ty)) => ops::AddressOf::build(b, name, ty),
            Some(&Global::Computed(inst)) => self.computed(inst)?,
            _ => return Err(inst.error(format_args!("uses {id}, which is no value there"))),
        })
    }

    /// An `OpSpecConstantOp`, or a composite of some. Ordinary ops give the same value where a
    /// `spirv.SpecConstantOperation` can't say it.
    #[cold]
    #[recursive]
    fn computed(&mut self, mut inst: Inst) -> Result<Value> {
        let result = (self.value_type(&mut inst)?, inst.id()?);
        let is_operation = inst.is(Code::SpecConstantOp);
        let opcode = if is_operation { inst.word()? } else { Code::CompositeConstruct as u32 };
        let decoding = self.decodings.core(opcode).ok_or_else(|| inst.unsupported())?;
        let value = self.op(decoding, inst, Some(result))?.ok_or_else(|| inst.unsupported())?;

        let b = &mut self.b;
        let kinds = [ops::Constant::KIND, ops::ReferenceOf::KIND, ops::SpecConstantOperation::KIND];
        let is_constant =
            |it: &Value| it.defining_op(b).is_some_and(|op| kinds.contains(&op.kind(b)));
        let Some(op) = value.defining_op(b).filter(|&op| {
            ops::SpecConstantOperation::can_wrap(b, op) && op.operands(b).iter().all(is_constant)
        }) else {
            return Ok(value);
        };
        let wrapper = ops::SpecConstantOperation::create(b, result.0);
        let region = wrapper.body(b);
        let end = InsertPoint::End(b.append_block(region, &[]));
        b.move_op(op, end);
        b.with_point(end, |b| ops::Yield::create(b, value));
        Ok(wrapper.result(b))
    }

    /// Casts operands to the signedness that an op declares, and returns the type of its result.
    #[inline]
    pub(super) fn reconcile(
        &mut self,
        kind: OpKind,
        parts: &mut Parts,
        result: Option<Type>,
    ) -> Option<Type> {
        if !self.globals.types.has_signed {
            return result;
        }
        let (cx, signature) = (self.globals.cx, kind.signature());
        let range = |parts: &Parts, group: usize| {
            let start = parts.groups[..group].iter().sum::<u32>() as usize;
            start..start + parts.groups[group] as usize
        };
        let wanted = |this: &Self, parts: &Parts, def: &ValueDef| {
            def.rule.infer(cx, |field| match field {
                Field::Operand(group) => {
                    Some(parts.operands[range(parts, group)].first()?.ty(&this.b))
                }
                Field::Result(_) => result,
                Field::Attr(_) => None,
            })
        };
        for (group, def) in signature.operands.iter().enumerate() {
            let Some(ty) = wanted(self, parts, def) else { continue };
            for index in range(parts, group) {
                parts.operands[index] = self.with_signedness(parts.operands[index], ty);
            }
        }
        let inferred = signature.results.first().and_then(|def| wanted(self, parts, def));
        inferred.filter(|&ty| result.is_some_and(|it| differ_in_sign(cx, ty, it))).or(result)
    }

    /// The value as one of a type, if that differs only in signedness. Otherwise it is unchanged.
    #[inline]
    pub(super) fn with_signedness(&mut self, value: Value, ty: Type) -> Value {
        let b = &mut self.b;
        if !differ_in_sign(b, value.ty(b), ty) {
            return value;
        }
        ops::Bitcast::build(b, value, ty)
    }
}

#[inline]
fn differ_in_sign(cx: &Context, a: Type, b: Type) -> bool {
    let shape =
        |ty: Type| Some((ty.scalar(cx).get::<IntegerType>(cx)?.width, types::lanes(cx, ty)));
    a != b && shape(a).is_some_and(|it| Some(it) == shape(b))
}
