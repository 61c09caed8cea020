//! Constants, and the other values that a binary has outside its functions.

use gyre_ir_core::attrs::{ArrayAttr, AttrKind, ElementsAttr};
use gyre_ir_core::types::{Extent, IntegerType, Signedness};
use gyre_ir_core::{Attr, Context, Int, Op, Type, recursive};
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{self, SpirvType, TensorArmType};
use rspirv::spirv::Op as Code;

use super::limits::Limit;
use super::{Fallible, Id, Problem, Words, Writer};

/// The words of `OpConstantComposite` before its members.
const COMPOSITE_HEAD: usize = 3;

impl Writer<'_> {
    /// A number as a literal. One narrower than a word is extended as its type says.
    pub(super) fn scalar_words(&self, ty: Type, bits: u64) -> Words {
        let signed = ty.get::<IntegerType>(self.ir).filter(|&&integer| self.is_signed(integer));
        let bits = signed.map_or(bits, |integer| Int::new(bits, integer.width).signed() as u64);
        let count = if ty.bit_width(self.ir) == Some(64) { 2 } else { 1 };
        Words::from_slice(&[bits as u32, (bits >> 32) as u32][..count])
    }

    pub(super) fn is_signed(&self, integer: IntegerType) -> bool {
        integer.signedness == Signedness::Signed && !self.is_opencl
    }

    /// Gives an id to the result of an op that stands for a global instruction, if it is one.
    pub(super) fn global_value(&mut self, op: Op) -> Fallible<bool> {
        let ir = self.ir;
        let Some(result) = op.results(ir).next() else { return Ok(false) };
        let ty = result.ty(ir);
        self.values[result] = if let Some(constant) = op.get::<ops::Constant>(ir) {
            self.constant(constant.value(ir), ty)?
        } else if let Some(address) = op.get::<ops::AddressOf>(ir) {
            self.symbols.use_of(address.variable(ir))?
        } else if let Some(reference) = op.get::<ops::ReferenceOf>(ir) {
            self.global(reference.spec_const(ir))?
        } else if let Some(replicate) = op.get::<ops::ConstantCompositeReplicate>(ir) {
            self.replicated(replicate.value(ir), ty)?
        } else if let Some(operation) = op.get(ir) {
            self.spec_operation(operation)?
        } else if let Some(constant) = op.get::<ops::GraphConstant>(ir) {
            let ty = self.type_id(ty)?;
            self.declare(Code::GraphConstantARM, Some(ty), &[constant.id(ir) as u32])?
        } else if op.is::<ops::Undef>(ir) {
            self.undef(ty)?
        } else {
            return Ok(false);
        };
        Ok(true)
    }

    /// `OpSpecConstantOp` is the wrapped instruction, with its opcode as the first operand.
    fn spec_operation(&mut self, op: ops::SpecConstantOperation) -> Fallible<Id> {
        let start = self.body.code.0.len();
        self.instruction_from_table(op.wrapped(self.ir))?;
        let words = Words::from_iter(self.body.code.0.drain(start..));
        let (opcode, result, operands) = (words[0] & 0xFFFF, &words[1..3], &words[3..]);
        self.out.globals.emit_all(Code::SpecConstantOp, &[result, &[opcode], operands])?;
        Ok(result[1])
    }

    #[cold]
    pub(super) fn undef(&mut self, ty: Type) -> Fallible<Id> {
        let ty = self.type_id(ty)?;
        self.declare(Code::Undef, Some(ty), &[])
    }

    /// The id of an `i32`.
    pub(super) fn integer(&mut self, value: u32) -> Fallible<Id> {
        self.scalar(Type::I32, value.into())
    }

    pub(super) fn bits_of(&self, value: Attr) -> Fallible<u64> {
        match value.kind(self.ir) {
            AttrKind::Integer(integer) => Ok(integer.value.unsigned()),
            AttrKind::Float(float) => Ok(float.bits() as u64),
            _ => Err(self.unfit(value)),
        }
    }

    fn unfit(&self, value: Attr) -> Problem {
        Problem::new(format_args!("can't be written with the value {}", value.display(self.ir)))
    }

    fn scalar(&mut self, ty: Type, bits: u64) -> Fallible<Id> {
        let type_id = Some(self.type_id(ty)?);
        match (ty, bits) {
            (Type::I1, 0) => self.declare(Code::ConstantFalse, type_id, &[]),
            (Type::I1, _) => self.declare(Code::ConstantTrue, type_id, &[]),
            _ => self.declare(Code::Constant, type_id, &self.scalar_words(ty, bits)),
        }
    }

    #[recursive]
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> Fallible<Id> {
        if let Some(&id) = self.constants.get(&(value, ty)) {
            return Ok(id);
        }
        let ir = self.ir;
        let id = match value.kind(ir) {
            AttrKind::Elements(elements) => self.elements(elements, ty, &mut 0)?,
            AttrKind::Array(ArrayAttr(members)) => {
                let members = (0..).zip(members).map(|(index, &member)| {
                    let ty = types::member_type(ir, ty, index).ok_or_else(|| self.unfit(value))?;
                    self.constant(member, ty)
                });
                let members = members.collect::<Fallible<Words>>()?;
                self.composite(Code::ConstantComposite, ty, &members)?
            }
            _ => self.scalar(ty, self.bits_of(value)?)?,
        };
        self.constants.insert((value, ty), id);
        Ok(id)
    }

    fn composite(&mut self, code: Code, ty: Type, members: &[Id]) -> Fallible<Id> {
        let ty = self.type_id(ty)?;
        self.declare(code, Some(ty), members)
    }

    /// A constant made of the elements from `next` on.
    #[recursive]
    fn elements(&mut self, elements: &ElementsAttr, ty: Type, next: &mut u64) -> Fallible<Id> {
        let Some((count, member)) = uniform_members(self.ir, ty) else {
            *next += 1;
            return self.scalar(ty, elements.bits(*next - 1));
        };
        let length = count.saturating_add(COMPOSITE_HEAD);
        let is_zero = elements.is_splat() && elements.bits(0) == 0;
        if is_zero && (ty.is::<TensorArmType>(self.ir) || !Limit::WORDS.allows(length)) {
            return self.composite(Code::ConstantNull, ty, &[]);
        }
        Limit::WORDS.check(length)?;
        let members = match elements.is_splat() {
            true => Words::from_elem(self.elements(elements, member, next)?, count),
            false => (0..count)
                .map(|_| self.elements(elements, member, next))
                .collect::<Fallible<_>>()?,
        };
        self.composite(Code::ConstantComposite, ty, &members)
    }

    /// A composite that has a value in each member, at whatever depth the value fits.
    #[recursive]
    fn replicated(&mut self, value: Attr, ty: Type) -> Fallible<Id> {
        let ir = self.ir;
        let member = types::member_type(ir, ty, 0).ok_or_else(|| self.unfit(value))?;
        let member = match ops::Constant::is_value_of(ir, value, member) {
            true => self.constant(value, member)?,
            false => self.replicated(value, member)?,
        };
        self.composite(Code::ConstantCompositeReplicateEXT, ty, &[member])
    }
}

/// How many members a constant of a composite type lists, and their type.
fn uniform_members(cx: &Context, ty: Type) -> Option<(usize, Type)> {
    match SpirvType::of(cx, ty)? {
        SpirvType::CooperativeMatrix(matrix) => Some((1, matrix.element)),
        SpirvType::Tensor(&TensorArmType { ref shape, element }) => match shape.as_deref()? {
            [Extent::Static(rows)] => Some((*rows as usize, element)),
            [Extent::Static(rows), row @ ..] => {
                Some((*rows as usize, cx.ty(TensorArmType { shape: Some(row.into()), element })))
            }
            _ => None,
        },
        _ => Some((types::member_count(cx, ty)? as usize, types::member_type(cx, ty, 0)?)),
    }
}
