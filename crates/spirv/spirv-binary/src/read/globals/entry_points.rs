//! Entry points and their modes, which come first in a binary and last in a module.

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Attr, Builder, Result, Type};
use gyre_spirv_dialect::attrs::{Literals, decoration_name};
use gyre_spirv_dialect::enums::{BuiltIn, Decoration, Enum, ExecutionMode, ExecutionModel};
use gyre_spirv_dialect::ops;
use hashbrown::HashSet;
use rspirv::spirv::Op as Code;

use super::{Global, Globals};
use crate::read::decorations::literal;
use crate::read::words::{Id, Inst};

#[derive(Default)]
pub(in crate::read) struct EntryPoints<'a> {
    all: Vec<Inst<'a>>,
    pub(in crate::read) modes: Vec<Inst<'a>>,
    /// A constant that is the builtin `WorkgroupSize`, and so overrides each `LocalSize`.
    workgroup_size: Option<Literals>,
    /// Whether a specialization constant is that builtin.
    is_size_specialized: bool,
}

impl<'a> Globals<'a> {
    /// The dialect has one name for an entry point and its function.
    pub(in crate::read) fn entry_point(&mut self, mut inst: Inst<'a>) -> Result {
        self.entry_points.all.push(inst);
        inst.is(Code::EntryPoint).then(|| inst.word()).transpose()?;
        let (function, name) = (inst.id()?, self.cx.name(&inst.string()?));
        let is_free = self.symbols.fix(function, name);
        match self.get(function) {
            None if is_free => Ok(()),
            Some(&Global::Function(earlier)) if earlier == name => Ok(()),
            _ => Err(inst.error("is supported only if names and functions match one to one")),
        }
    }

    pub(in crate::read) fn note_workgroup_size(
        &mut self,
        inst: &Inst,
        id: Id,
        global: Global,
    ) -> Result {
        let built_in = literal(self.decorations.of(id), Decoration::BuiltIn);
        match global {
            _ if built_in != Some(BuiltIn::WorkgroupSize.word()) => {}
            Global::SpecConstant(..) => self.entry_points.is_size_specialized = true,
            Global::Constant(value, _)
                if let Some(sizes) =
                    value.get::<ElementsAttr>(self.cx).filter(|it| it.len() == 3) =>
            {
                let sizes = (0..3).map(|axis| sizes.bits(axis) as i32);
                self.entry_points.workgroup_size = Some(sizes.collect());
            }
            _ => return Err(inst.error("is not supported as the WorkgroupSize")),
        }
        Ok(())
    }

    /// No mode of the dialect names a symbol, but the builtin `WorkgroupSize` can stand for the
    /// `LocalSizeId` of a module's only entry point.
    pub(in crate::read) fn specialize_workgroup_size(&mut self, b: &mut Builder) -> Result {
        let is_specialized = |&id: &u32| matches!(self.get(Id(id)), Some(Global::SpecConstant(..)));
        let position = self.entry_points.modes.iter().position(|inst| match *inst.operands {
            [_, mode, ref sizes @ ..] if mode == ExecutionMode::LocalSizeId.word() => {
                sizes.iter().any(is_specialized)
            }
            _ => false,
        });
        let Some(position) = position.filter(|_| self.entry_points.all.len() == 1) else {
            return Ok(());
        };
        let inst = self.entry_points.modes.remove(position);
        if self.entry_points.is_size_specialized || self.entry_points.workgroup_size.is_some() {
            return Ok(());
        }
        b.loc = inst.loc();
        let sizes = inst.operands[2..].iter().map(|&id| self.as_symbol(b, &inst, Id(id)));
        let sizes = sizes.collect::<Result<_>>()?;
        let name = self.symbols.unique(self.cx, "workgroup_size".into(), 0);
        let ty = self.cx.ty(VectorType::flat(3, Type::I32));
        let op = ops::SpecConstantComposite::create(b, name, sizes, ty);
        let built_in = Attr::string(self.cx, BuiltIn::WorkgroupSize.keyword());
        b.set_attr_named(*op, &decoration_name(Decoration::BuiltIn), Some(built_in));
        Ok(())
    }

    pub(in crate::read) fn create_entry_points(&self, b: &mut Builder) -> Result {
        let EntryPoints { all, modes, workgroup_size, .. } = &self.entry_points;
        let mut with_workgroups = Vec::new();
        for &(mut inst) in all {
            let model = inst.is(Code::EntryPoint).then(|| inst.case()).transpose()?;
            let function = self.function_name(&mut inst)?;
            inst.string()?;
            let variable = |it: &Global| match *it {
                Global::Variable(name, _) => Some(name),
                _ => None,
            };
            let interface =
                (0..inst.operands.len()).map(|_| self.operand(&mut inst, "a variable", variable));
            let interface = interface.collect::<Result<_>>()?;
            b.loc = inst.loc();
            match model {
                Some(model) => _ = ops::EntryPoint::create(b, model, function, interface),
                None => _ = ops::GraphEntryPoint::create(b, function, interface),
            }
            with_workgroups.extend((model == Some(ExecutionModel::GLCompute)).then_some(function));
        }
        let mut sized = HashSet::new();
        for &(mut inst) in modes {
            let function = self.function_name(&mut inst)?;
            let (mode, mut values) = self.mode(&mut inst)?;
            if mode == ExecutionMode::LocalSize {
                values = workgroup_size.clone().unwrap_or(values);
                sized.insert(function);
            }
            b.loc = inst.loc();
            ops::ExecutionMode::create(b, function, mode, values);
        }
        for function in with_workgroups.into_iter().filter(|function| !sized.contains(function)) {
            if let Some(sizes) = workgroup_size.clone() {
                ops::ExecutionMode::create(b, function, ExecutionMode::LocalSize, sizes);
            }
        }
        Ok(())
    }

    /// A mode with the ids of constants becomes its twin with literals.
    fn mode(&self, inst: &mut Inst) -> Result<(ExecutionMode, Literals)> {
        let twin = match inst.case()? {
            mode if inst.is(Code::ExecutionMode) => {
                return Ok((mode, inst.rest().iter().map(|&word| word as i32).collect()));
            }
            ExecutionMode::LocalSizeId => ExecutionMode::LocalSize,
            ExecutionMode::LocalSizeHintId => ExecutionMode::LocalSizeHint,
            ExecutionMode::SubgroupsPerWorkgroupId => ExecutionMode::SubgroupsPerWorkgroup,
            mode => return Err(inst.error(format_args!("with {mode:?} is not supported"))),
        };
        let values = (0..inst.operands.len()).map(|_| Ok(self.integer(inst)? as i32));
        Ok((twin, values.collect::<Result<_>>()?))
    }
}
