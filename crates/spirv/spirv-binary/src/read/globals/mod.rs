//! The pass over everything outside the functions, and what it finds.

mod constants;
mod entry_points;
mod symbols;
mod types;

use std::sync::Arc;

use gyre_ir_core::{
    Attr, Builder, Context, Diagnostic, InsertPoint, Ir, Loc, Name, PagedMap, Result, Type, Unit,
};
use gyre_spirv_dialect::attrs::Vce;
use gyre_spirv_dialect::encoding::ExtendedSet;
use gyre_spirv_dialect::enums::{AddressingModel, Capability, Enum, Extension, MemoryModel};
use gyre_spirv_dialect::ops;
use rspirv::spirv::Op as Code;

use self::constants::is_constant;
use self::entry_points::EntryPoints;
use self::symbols::Symbols;
use self::types::Types;
use super::decorations::Decorations;
use super::words::{Binary, Id, Inst, Instructions};
use super::{end_of, module_of};

/// What an id outside the functions stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Global<'a> {
    /// A type. `none` is void.
    Type(Type),
    Constant(Attr, Type),
    /// A composite with this value in all members, at some depth.
    Replicated(Attr, Type),
    Undef(Type),
    SpecConstant(Name, Type),
    /// A specialization constant that is computed where it is used, by this instruction.
    Computed(Inst<'a>),
    /// A tensor that the host provides by this number.
    GraphConstant(i32, Type),
    Variable(Name, Type),
    Function(Name),
    Set(ExtendedSet),
    /// A set of extended instructions that have no effect.
    NonSemanticSet,
    String(Inst<'a>),
}

/// How large a type or a constant is as text, which spells out each part wherever it is used.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    parts: u32,
    depth: u32,
}

impl Size {
    const MAX: Self = Self { parts: 1 << 20, depth: 256 };

    /// The size of something that has this one as `count` further parts.
    pub(super) fn with(self, inst: &Inst, part: Self, count: u32) -> Result<Self> {
        let parts = self.parts.saturating_add((part.parts + 1).saturating_mul(count));
        let depth = self.depth.max(part.depth + 1);
        match parts <= Self::MAX.parts && depth <= Self::MAX.depth {
            true => Ok(Self { parts, depth }),
            false => Err(inst.error("makes something too large to spell out")),
        }
    }
}

/// A function or a graph that is yet to be read.
pub(super) struct Declared<'a> {
    pub(super) head: Inst<'a>,
    pub(super) name: Name,
    /// What is between `head` and the instruction that ends it.
    pub(super) body: Instructions<'a>,
    pub(super) instructions: usize,
}

pub(super) struct Globals<'a> {
    pub(super) cx: &'a Context,
    vce: Vce,
    models: Option<(AddressingModel, MemoryModel)>,
    /// For each id, one more than its position in `defined`.
    positions: PagedMap<Id, u32>,
    defined: Vec<(Global<'a>, Size)>,
    pub(super) decorations: Decorations<'a>,
    pub(super) types: Types<'a>,
    pub(super) symbols: Symbols,
    pub(super) entry_points: EntryPoints<'a>,
    pub(super) functions: Vec<Declared<'a>>,
}

impl<'a> Globals<'a> {
    /// Reads a binary but for its functions. The unit has its variables and spec constants.
    pub(super) fn read(cx: &'a Arc<Context>, binary: &'a Binary) -> Result<(Self, Unit)> {
        let mut globals = Self {
            cx,
            vce: Vce { version: binary.version, capabilities: vec![], extensions: vec![] },
            models: None,
            positions: PagedMap::default(),
            defined: Vec::new(),
            decorations: Decorations::default(),
            types: Types::default(),
            symbols: Symbols::default(),
            entry_points: EntryPoints::default(),
            functions: Vec::new(),
        };
        let (mut unit, mut instructions) = (Self::empty_unit(cx), binary.instructions());
        let end = end_of(&unit);
        while let Some(inst) = instructions.next() {
            globals.instruction(&mut unit.ir.builder(end, inst.loc()), inst, &mut instructions)?;
        }
        instructions.finish()?;
        globals.types.finish()?;
        globals.specialize_workgroup_size(&mut unit.ir.builder(end, Loc::UNKNOWN))?;
        match globals.models {
            Some(_) => Ok((globals, unit)),
            None => Err(Diagnostic::unplaced("the binary has no OpMemoryModel")),
        }
    }

    /// A module that is yet to be [described](Self::describe).
    pub(super) fn empty_unit(cx: &Arc<Context>) -> Unit {
        let mut ir = Ir::new(cx);
        let b = &mut ir.builder(InsertPoint::Detached, Loc::UNKNOWN);
        let root =
            *ops::Module::create_with_block(b, AddressingModel::Logical, MemoryModel::Simple);
        Unit { ir, root }
    }

    /// Gives a unit's module its attributes.
    pub(super) fn describe(&self, unit: &mut Unit) {
        let (module, ir) = (module_of(unit), &mut unit.ir);
        module.set_vce(ir, Some(self.vce.clone()));
        if let Some((addressing, memory)) = self.models {
            module.set_addressing_model(ir, addressing);
            module.set_memory_model(ir, memory);
        }
    }

    /// Whether control flow may be unstructured.
    pub(super) fn is_kernel(&self) -> bool {
        let has = |capability| self.vce.capabilities.contains(&capability);
        has(Capability::Kernel) && !has(Capability::Shader)
    }

    fn instruction(
        &mut self,
        b: &mut Builder,
        mut inst: Inst<'a>,
        rest: &mut Instructions<'a>,
    ) -> Result {
        use Code::*;
        match inst.code()? {
            Capability => add_once(&mut self.vce.capabilities, inst.case()?),
            Extension => add_once(&mut self.vce.extensions, extension(&mut inst)?),
            MemoryModel => self.models = Some((inst.case()?, inst.case()?)),
            ExtInstImport => self.import(inst)?,
            EntryPoint | GraphEntryPointARM => self.entry_point(inst)?,
            ExecutionMode | ExecutionModeId => self.entry_points.modes.push(inst),
            Source | SourceContinued | SourceExtension | ModuleProcessed | MemberName => {}
            String => self.define(inst.new_id()?, &inst, Global::String(inst), Size::default())?,
            Name => self.symbols.name(inst)?,
            Decorate | DecorateString | MemberDecorate | MemberDecorateString => {
                self.decorations.add(inst)?;
            }
            DecorationGroup => {}
            GroupDecorate | GroupMemberDecorate => self.decorations.add_group(inst)?,
            TypeForwardPointer => self.forward_pointer(inst, *rest)?,
            Variable => self.variable(b, inst)?,
            Function => self.declare_function(inst, rest, FunctionEnd)?,
            GraphARM => self.declare_function(inst, rest, GraphEndARM)?,
            ExtInst | ExtInstWithForwardRefsKHR if self.is_non_semantic(&inst) => {}
            code if is_constant(code) => self.declare_constant(b, inst)?,
            _ => self.declare_type(inst)?,
        }
        Ok(())
    }

    fn import(&mut self, mut inst: Inst) -> Result {
        let (id, name) = (inst.new_id()?, inst.string()?);
        let set = match ExtendedSet::ALL.into_iter().find(|set| set.name() == name) {
            Some(set) => Global::Set(set),
            None if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => {
                Global::NonSemanticSet
            }
            None => return Err(inst.error(format_args!("of '{name}' is not supported"))),
        };
        self.define(id, &inst, set, Size::default())
    }

    /// Whether an `OpExtInst` has no effect.
    pub(super) fn is_non_semantic(&self, inst: &Inst) -> bool {
        let set = inst.operands.get(2).and_then(|&set| self.get(Id(set)));
        matches!(set, Some(Global::NonSemanticSet))
    }

    fn declare_function(
        &mut self,
        head: Inst<'a>,
        rest: &mut Instructions<'a>,
        end: Code,
    ) -> Result {
        let (mut inst, body) = (head, *rest);
        let (_, id) = (inst.id()?, inst.new_id()?);
        let Some((instructions, end)) = rest.enumerate().find(|it| it.1.is(end)) else {
            return rest.finish().and(Err(inst.error("has no end")));
        };
        let name = self.symbols.symbol(self.cx, id, "fn");
        self.functions.push(Declared { head, name, body: body.before(&end), instructions });
        self.define(id, &inst, Global::Function(name), Size::default())
    }

    pub(super) fn define(&mut self, id: Id, inst: &Inst, global: Global<'a>, size: Size) -> Result {
        self.defined.push((global, size));
        match std::mem::replace(&mut self.positions[id], self.defined.len() as u32) {
            0 => Ok(()),
            _ => Err(inst.error(format_args!("defines {id} a second time"))),
        }
    }

    #[inline]
    fn entry(&self, id: Id) -> Option<&(Global<'a>, Size)> {
        self.defined.get((self.positions[id] as usize).wrapping_sub(1))
    }

    #[inline]
    pub(super) fn get(&self, id: Id) -> Option<&Global<'a>> {
        self.entry(id).map(|entry| &entry.0)
    }

    pub(super) fn size(&self, id: Id) -> Size {
        self.entry(id).map_or_else(Size::default, |entry| entry.1)
    }

    /// Reads an id, and picks from what it stands for.
    #[inline]
    pub(super) fn operand<T>(
        &self,
        inst: &mut Inst,
        wanted: &str,
        pick: impl FnOnce(&Global<'a>) -> Option<T>,
    ) -> Result<T> {
        let id = inst.id()?;
        let found = self.get(id).and_then(pick);
        found.ok_or_else(|| inst.error(format_args!("needs {wanted} for {id}")))
    }

    /// Reads the id of a type, which may be void.
    #[inline]
    pub(super) fn ty(&self, inst: &mut Inst) -> Result<Type> {
        self.operand(inst, "a type", |it| if let Global::Type(ty) = *it { Some(ty) } else { None })
    }

    /// Reads the id of an integer constant.
    pub(super) fn integer(&self, inst: &mut Inst) -> Result<u32> {
        self.operand(inst, "an integer that is not specialized", |global| match global {
            Global::Constant(value, _) => value.as_int(self.cx)?.unsigned().try_into().ok(),
            _ => None,
        })
    }

    pub(super) fn function_name(&self, inst: &mut Inst) -> Result<Name> {
        let pick = |it: &Global| if let Global::Function(name) = *it { Some(name) } else { None };
        self.operand(inst, "a function", pick)
    }
}

fn extension(inst: &mut Inst) -> Result<Extension> {
    let name = inst.string()?;
    Extension::from_keyword(&name).ok_or_else(|| inst.error(format_args!("'{name}' is unknown")))
}

fn add_once<T: PartialEq>(all: &mut Vec<T>, item: T) {
    if !all.contains(&item) {
        all.push(item);
    }
}
