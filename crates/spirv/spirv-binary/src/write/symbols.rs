//! Global variables and specialization constants, and which functions use which symbols.

use std::ops::Range;

use gyre_ir_core::analysis::{Mention, Reach};
use gyre_ir_core::{Ir, Name, Op, recursive};
use gyre_spirv_dialect::enums::{Decoration, Enum, StorageClass, Version};
use gyre_spirv_dialect::ops::{self, GlobalVariable};
use hashbrown::{HashMap, HashSet};
use rspirv::spirv::Op as Code;

use super::decorations::Unknown;
use super::{Fallible, Id, Problem, Words, Writer};

pub(super) struct Symbol<'a> {
    pub(super) id: Id,
    ir: &'a Ir,
    op: Op,
    is_written: bool,
    /// For a function, its part of [`Symbols::uses`].
    pub(super) uses: Range<usize>,
}

#[derive(Default)]
pub(super) struct Symbols<'a> {
    by_name: HashMap<Name, Symbol<'a>>,
    /// The variables and the functions that each function names.
    pub(super) uses: Vec<Name>,
    /// The variables that an entry point must list if it reaches them.
    must_list: Reach<Name>,
}

impl<'a> Symbols<'a> {
    pub(super) fn get(&mut self, name: Name) -> Fallible<&mut Symbol<'a>> {
        let symbol = self.by_name.get_mut(&name);
        symbol.ok_or_else(|| Problem::new("names a symbol that its module doesn't have"))
    }

    /// The id of a symbol that the current function uses.
    pub(super) fn use_of(&mut self, name: Name) -> Fallible<Id> {
        self.uses.push(name);
        Ok(self.get(name)?.id)
    }

    /// The variables that an entry point lists, and then those that it uses and so must list.
    pub(super) fn interface(
        &mut self,
        function: Name,
        listed: &[Name],
        version: Version,
    ) -> Fallible<Words> {
        let mention = |&name: &Name| {
            let Symbol { ir, op, .. } = self.by_name[&name];
            let Some(variable) = op.get::<GlobalVariable>(ir) else {
                return Some(Mention::Call(name));
            };
            let class = variable.pointer_type(ir).storage_class;
            let is_varying = matches!(class, StorageClass::Input | StorageClass::Output);
            (is_varying || version >= Version::V1_4).then_some(Mention::Item(name))
        };
        let reached = self.must_list.items(function, |name| {
            self.uses[self.by_name[&name].uses.clone()].iter().filter_map(mention).collect()
        });
        let (mut ids, mut seen) = (Words::new(), HashSet::new());
        for &name in listed.iter().chain(&reached).filter(|&&name| seen.insert(name)) {
            ids.push(self.get(name)?.id);
        }
        Ok(ids)
    }
}

impl<'a> Writer<'a> {
    pub(super) fn add_symbol(&mut self, ir: &'a Ir, op: Op) {
        if let Some(name) = op.symbol_name(ir) {
            let symbol = Symbol { id: self.fresh_id(), ir, op, is_written: false, uses: 0..0 };
            self.symbols.by_name.insert(name, symbol);
        }
    }

    /// The id of a variable or a specialization constant. It is written now if it hasn't been,
    /// since the text may use it before it defines it, and a binary may not.
    #[recursive]
    pub(super) fn global(&mut self, name: Name) -> Fallible<Id> {
        let symbol = self.symbols.get(name)?;
        let Symbol { id, ir, op, .. } = *symbol;
        if std::mem::replace(&mut symbol.is_written, true) {
            return Ok(id);
        }
        let user = (self.ir, self.op);
        (self.ir, self.op) = (ir, op);
        match op.get(ir) {
            Some(variable) => self.global_variable(id, variable)?,
            None => self.spec_constant(id, op)?,
        }
        self.name(id, name)?;
        self.decorate_as(id, op, Unknown::Refuse)?;
        (self.ir, self.op) = user;
        Ok(id)
    }

    fn global_variable(&mut self, id: Id, op: GlobalVariable) -> Fallible {
        let (ir, pointer) = (self.ir, op.pointer_type(self.ir));
        let head = [self.type_id(op.ty(ir))?, id, pointer.storage_class.word()];
        let initializer = op.initializer(ir).map(|name| self.global(name)).transpose()?;
        self.out.globals.emit_all(Code::Variable, &[&head, initializer.as_slice()])?;
        self.mark_buffer(pointer)?;
        for (slot, decoration) in [
            (GlobalVariable::DESCRIPTOR_SET, Decoration::DescriptorSet),
            (GlobalVariable::BINDING, Decoration::Binding),
            (GlobalVariable::LOCATION, Decoration::Location),
            (GlobalVariable::BUILT_IN_NAME, Decoration::BuiltIn),
            (GlobalVariable::LINKAGE, Decoration::LinkageAttributes),
        ] {
            if let Some(value) = op.attr(ir, slot) {
                self.decorate(id, None, decoration, Some(value))?;
            }
        }
        Ok(())
    }

    fn spec_constant(&mut self, id: Id, op: Op) -> Fallible {
        let ir = self.ir;
        let ty = ops::SpecConstant::type_of(ir, op).ok_or_else(Problem::no_encoding)?;
        let head = [self.type_id(ty)?, id];
        let (code, operands) = if let Some(scalar) = op.get::<ops::SpecConstant>(ir) {
            let value = scalar.default_value(ir);
            match value.as_bool() {
                Some(true) => (Code::SpecConstantTrue, Words::new()),
                Some(false) => (Code::SpecConstantFalse, Words::new()),
                None => (Code::SpecConstant, self.scalar_words(ty, self.bits_of(value)?)),
            }
        } else if let Some(composite) = op.get::<ops::SpecConstantComposite>(ir) {
            let members = composite.constituents(ir).into_iter().map(|name| self.global(name));
            (Code::SpecConstantComposite, members.collect::<Fallible<_>>()?)
        } else if let Some(replicate) = op.get::<ops::SpecConstantCompositeReplicate>(ir) {
            let member = self.global(replicate.constituent(ir))?;
            (Code::SpecConstantCompositeReplicateEXT, Words::from_slice(&[member]))
        } else {
            return Err(Problem::no_encoding());
        };
        self.out.globals.emit_all(code, &[&head, &operands])
    }
}
