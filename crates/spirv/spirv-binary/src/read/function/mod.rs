//! Functions and their parameters.

mod blocks;
mod graphs;
mod instruction;
mod values;

use gyre_ir_core::attrs::DictionaryAttr;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{Attr, Builder, Diagnostics, InsertPoint, PagedMap, Result, Type, Value};
use gyre_spirv_dialect::attrs::DECORATION;
use gyre_spirv_dialect::enums::{Decoration, Enum};
use gyre_spirv_dialect::ops;
use rspirv::spirv::{FunctionParameterAttribute, Op as Code};

use self::instruction::{DECODINGS, Decodings};
use super::constructs::Nester;
use super::globals::{Declared, Globals};
use super::restructure::restructure;
use super::words::{Id, Inst};

/// What an id inside the current function stands for.
#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Undefined,
    Value(Value),
    /// The block at this position in the function.
    Label(u32),
}

/// Reads functions into one unit.
pub(super) struct Reader<'a> {
    globals: &'a Globals<'a>,
    decodings: &'static Decodings,
    b: Builder<'a>,
    locals: PagedMap<Id, Local>,
    /// The result type of the current function.
    result_type: Option<Type>,
    defined: Vec<Id>,
    nester: Nester,
}

impl<'a> Reader<'a> {
    pub(super) fn new(globals: &'a Globals<'a>, b: Builder<'a>) -> Self {
        let (locals, result_type, defined, nester) = Default::default();
        Self { globals, decodings: &DECODINGS, b, locals, result_type, defined, nester }
    }

    #[inline]
    fn define(&mut self, inst: &Inst, id: Id, local: Local) -> Result {
        self.defined.push(id);
        match std::mem::replace(&mut self.locals[id], local) {
            Local::Undefined => Ok(()),
            _ => Err(inst.error(format_args!("defines {id} a second time"))),
        }
    }

    pub(super) fn read(
        &mut self,
        declared: &Declared<'a>,
        at: InsertPoint,
    ) -> Result<(), Diagnostics> {
        self.defined.drain(..).for_each(|id| self.locals[id] = Local::Undefined);
        (self.b.at, self.b.loc) = (at, declared.head.loc());
        if declared.head.is(Code::Function) {
            self.function(declared)
        } else {
            Ok(self.graph(declared)?)
        }
    }

    fn function(&mut self, declared: &Declared<'a>) -> Result<(), Diagnostics> {
        let Declared { head: mut inst, name, mut body, .. } = *declared;
        let (globals, cx) = (self.globals, self.globals.cx);
        let (_, id, control) = (inst.id()?, inst.id()?, inst.case()?);
        let signature = globals.ty(&mut inst)?.get::<FunctionType>(cx);
        let signature = signature.ok_or_else(|| inst.error("needs the type of a function"))?;
        let op = ops::Func::create(&mut self.b, name, signature.clone(), control);
        globals.decorations.apply(&mut self.b, id, *op)?;

        let (entry, mut decorations) = (self.b.create_block(), Vec::new());
        for &ty in &signature.inputs {
            let parameter = body.next().filter(|next| next.is(Code::FunctionParameter));
            let mut inst = parameter.ok_or_else(|| inst.error("has too few parameters"))?;
            let (_, id) = (inst.id()?, inst.new_id()?);
            let arg = self.b.add_arg(entry, ty, inst.loc());
            self.define(&inst, id, Local::Value(arg))?;
            decorations.push(self.parameter_decoration(id)?);
        }
        if decorations.iter().any(Option::is_some) {
            let dictionary = |value| DictionaryAttr::default().with(cx, DECORATION, value);
            op.set_arg_attrs(&mut self.b, Some(decorations.into_iter().map(dictionary).collect()));
        }

        self.result_type = signature.results.first().copied();
        let region = op.body(&self.b);
        let mut constructs = self.blocks(region, entry, body)?;
        if !self.nester.nest(&mut self.b, region, &mut constructs)? && !globals.is_kernel() {
            op.verify_without_symbols(&self.b)?;
            restructure(&mut self.b, op, &constructs)?;
        }
        Ok(())
    }

    /// A parameter can have one decoration without operands. The others only help optimizers.
    fn parameter_decoration(&self, id: Id) -> Result<Option<Attr>> {
        use Decoration::{Aliased, AliasedPointer, Restrict, RestrictPointer};
        let entries = self.globals.decorations.of(id);
        let by_value = [FunctionParameterAttribute::ByVal as u32];
        let mut attributes = entries.iter().filter(|it| it.decoration == Decoration::FuncParamAttr);
        if let Some(entry) = attributes.find(|entry| entry.inst.operands == by_value) {
            return Err(entry.inst.error("with ByVal is not supported"));
        }
        let plain = entries.iter().filter(|it| it.inst.operands.is_empty()).map(|it| it.decoration);
        let is_aliasing =
            |it: &_| matches!(it, Aliased | AliasedPointer | Restrict | RestrictPointer);
        Ok(plain.max_by_key(is_aliasing).map(|decoration| decoration.attr(self.globals.cx)))
    }
}
