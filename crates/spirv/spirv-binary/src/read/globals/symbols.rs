//! Names, global variables and specialization constants.

use gyre_ir_core::attrs::AttrKind;
use gyre_ir_core::{Attr, Builder, Context, Name, Op, Result, Type, recursive};
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::{ops, types};
use hashbrown::{HashMap, HashSet};
use rspirv::spirv::Op as Code;

use super::{Global, Globals, Size};
use crate::read::words::{Id, Inst};

/// How many members one `OpSpecConstantComposite` can list.
const MAX_MEMBERS: u32 = 0xFFFF - 3;

#[derive(Default)]
pub(in crate::read) struct Symbols {
    given: HashMap<Id, String>,
    /// The names of entry points, which must be those of their functions.
    fixed: HashMap<Id, Name>,
    taken: HashSet<Name>,
    /// The specialization constants that stand for ordinary ones.
    promoted: HashMap<(Attr, Type), Name>,
}

impl Symbols {
    pub(in crate::read) fn name(&mut self, mut inst: Inst) -> Result {
        self.given.insert(inst.id()?, inst.string()?);
        Ok(())
    }

    pub(in crate::read) fn given_name(&self, id: Id) -> Option<&str> {
        self.given.get(&id).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Gives a function the name of its entry point, unless the name or the function has another.
    pub(in crate::read) fn fix(&mut self, id: Id, name: Name) -> bool {
        let is_new = self.taken.insert(name);
        self.fixed.insert(id, name).map_or(is_new, |earlier| earlier == name)
    }

    pub(in crate::read) fn is_fixed(&self, id: Id) -> bool {
        self.fixed.contains_key(&id)
    }

    /// A name for an id that no other symbol has.
    pub(in crate::read) fn symbol(&mut self, cx: &Context, id: Id, kind: &str) -> Name {
        if let Some(&name) = self.fixed.get(&id) {
            return name;
        }
        let name = self.given_name(id).map_or_else(|| format!("spirv_{kind}_{}", id.0), Into::into);
        self.unique(cx, name, id.0 as usize)
    }

    pub(in crate::read) fn unique(
        &mut self,
        cx: &Context,
        mut name: String,
        suffix: usize,
    ) -> Name {
        while !self.taken.insert(cx.name(&name)) {
            name = format!("{name}_{suffix}");
        }
        cx.name(&name)
    }
}

impl<'a> Globals<'a> {
    pub(in crate::read) fn variable(&mut self, b: &mut Builder, mut inst: Inst) -> Result {
        let (ty, id, class) = (self.ty(&mut inst)?, inst.new_id()?, inst.case()?);
        if types::storage_class(b, ty) != Some(class) {
            return Err(inst.error("needs a pointer type of its storage class"));
        }
        let initializer = match inst.optional_word() {
            // Such memory may start only as OpConstantNull, which no symbol can stand for.
            Some(_) if class == StorageClass::Workgroup => {
                return Err(inst.error("with an initializer is not supported in Workgroup memory"));
            }
            Some(value) => Some(self.as_symbol(b, &inst, Id(value))?),
            None => None,
        };
        let name = self.symbols.symbol(self.cx, id, "var");
        let op = ops::GlobalVariable::create(b, name, ty);
        op.set_initializer(b, initializer);
        self.decorations.apply(b, id, *op)?;
        self.define(id, &inst, Global::Variable(name, ty), Size::default())
    }

    pub(in crate::read) fn spec_constant(
        &mut self,
        b: &mut Builder,
        whole: Inst<'a>,
        id: Id,
        ty: Type,
        size: &mut Size,
    ) -> Result<Global<'a>> {
        let mut inst = Inst::clone(&whole);
        inst.operands = &whole.operands[2..];
        let name = self.symbols.symbol(self.cx, id, "spec_const");
        let members = inst.operands.iter().copied().map(Id);
        let is_computed = |id| matches!(self.get(id), Some(Global::Computed(_)));
        let op: Op = match inst.code()? {
            // A symbol can't name an operation, so a composite of one is put together at each use.
            Code::SpecConstantComposite if members.clone().any(is_computed) => {
                for member in members {
                    self.operand(&mut inst, "a constant", |_| Some(()))?;
                    *size = size.with(&inst, self.size(member), 1)?;
                }
                return Ok(Global::Computed(whole));
            }
            Code::SpecConstantComposite => {
                let members = members.map(|id| self.as_symbol(b, &inst, id));
                let members = members.collect::<Result<_>>()?;
                *ops::SpecConstantComposite::create(b, name, members, ty)
            }
            Code::SpecConstantCompositeReplicateEXT => {
                let member = inst.id().and_then(|id| self.as_symbol(b, &inst, id))?;
                *ops::SpecConstantCompositeReplicate::create(b, name, member, ty)
            }
            _ => *ops::SpecConstant::create(b, name, self.scalar(&mut inst, ty)?),
        };
        self.decorations.apply(b, id, op)?;
        Ok(Global::SpecConstant(name, ty))
    }

    /// A symbol for a constant. An ordinary one becomes a specialization constant without an id,
    /// which no host can change.
    pub(in crate::read) fn as_symbol(
        &mut self,
        b: &mut Builder,
        inst: &Inst,
        id: Id,
    ) -> Result<Name> {
        let size = &mut self.size(id);
        let (value, ty) = match self.get(id) {
            Some(&Global::SpecConstant(name, _)) => return Ok(name),
            Some(&Global::Constant(value, ty)) => (value, ty),
            Some(&Global::Replicated(value, ty)) => (self.expand(inst, value, ty, size)?, ty),
            Some(&Global::Undef(ty)) => (self.zero(inst, ty, size)?, ty),
            _ => return Err(inst.error(format_args!("is supported only with a constant for {id}"))),
        };
        let name = self.promote(b, value, ty);
        name.ok_or_else(|| inst.error(format_args!("can't have a symbol for {id}")))
    }

    #[recursive]
    fn promote(&mut self, b: &mut Builder, value: Attr, ty: Type) -> Option<Name> {
        let cx = self.cx;
        if let Some(&name) = self.symbols.promoted.get(&(value, ty)) {
            return Some(name);
        }
        let count = types::member_count(cx, ty);
        let member = |index: u32| {
            let ty = types::member_type(cx, ty, index)?;
            let value = match value.kind(cx) {
                AttrKind::Array(members) => *members.0.get(index as usize)?,
                AttrKind::Elements(all) if types::is_scalar(cx, ty) => Attr::from_bits(
                    cx,
                    ty,
                    [all.bits(Some(index.into()).filter(|&at| at < all.len())?)],
                )?,
                // The zeros of nested arrays.
                AttrKind::Elements(all) if all.is_splat() => value,
                _ => return None,
            };
            self.promote(b, value, ty)
        };
        let members = match count {
            None => types::is_scalar(cx, ty).then_some(None)?,
            Some(count @ ..=MAX_MEMBERS) => Some((0..count).map(member).collect::<Option<_>>()?),
            Some(_) => return None,
        };
        let number = self.symbols.promoted.len();
        let name = self.symbols.unique(cx, format!("spirv_const_{number}"), number);
        match members {
            Some(members) => _ = ops::SpecConstantComposite::create(b, name, members, ty),
            None => _ = ops::SpecConstant::create(b, name, value),
        }
        self.symbols.promoted.insert((value, ty), name);
        Some(name)
    }
}
