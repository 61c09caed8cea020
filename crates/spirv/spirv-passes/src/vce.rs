//! Working out the version, capabilities and extensions that a module needs.

use std::collections::VecDeque;
use std::fmt::Display;
use std::mem::replace;

use gyre_ir_core::attrs::NamedAttr;
use gyre_ir_core::{Attr, HandleMap, Ir, Op, OpKind, PagedMap, Result, Type, recursive};
use gyre_spirv_dialect::attrs::{Vce, decoration_named};
use gyre_spirv_dialect::enums::{
    AddressingModel, Capability, Enum, Extension, FPFastMathMode, FPRoundingMode, StorageClass,
};
use gyre_spirv_dialect::{MinimalVce, Requirements, TargetEnv, ops};

use crate::variable_pointers;

/// Makes a module state the least version, capabilities and extensions that its code needs.
///
/// # Errors
/// If the target lacks any of them. The error is about the first op that needs it.
pub fn update_vce(ir: &mut Ir, module: ops::Module, target: &TargetEnv) -> Result {
    let vce = needs(ir, module, target, "the target")?;
    module.set_vce(ir, Some(vce));
    Ok(())
}

/// Checks that a module's code needs no more than its `requires` clause declares.
///
/// # Errors
/// About the first op that needs more.
pub fn check_vce(ir: &Ir, module: ops::Module, declared: Vce) -> Result {
    needs(ir, module, &TargetEnv::new(declared), "the module's 'requires' clause").map(drop)
}

/// `bound` is what an error calls the target.
fn needs(ir: &Ir, module: ops::Module, target: &TargetEnv, bound: &'static str) -> Result<Vce> {
    let mut survey = Survey {
        ir,
        bound,
        vce: MinimalVce::new(target),
        is_logical: !matches!(
            module.addressing_model(ir),
            AddressingModel::Physical32 | AddressingModel::Physical64
        ),
        kinds: HandleMap::new(),
        seen_attrs: PagedMap::default(),
        seen_types: PagedMap::default(),
    };
    survey.op(*module)?;
    Ok(survey.vce.finish())
}

/// Adds the capabilities that those of a module imply, as MLIR lists them. They mean nothing more.
pub(crate) fn list_implied_capabilities(ir: &mut Ir, module: ops::Module) {
    let Some(mut vce) = module.vce(ir) else { return };
    for needed in vce.capabilities.clone() {
        let mut pending = VecDeque::from([needed]);
        while let Some(capability) = pending.pop_front() {
            pending.extend(Capability::needs_of(capability.word()).capabilities);
            if !vce.capabilities.contains(&capability) {
                vce.capabilities.push(capability);
            }
        }
    }
    module.set_vce(ir, Some(vce));
}

/// What is known about a kind of op.
#[derive(Clone, Copy, Default)]
struct Kind {
    /// It has been seen, and only an attribute that hasn't can make it need more.
    is_settled: bool,
    makes_variable_pointers: bool,
}

/// The same target, but one that offers its version's extensions in place of that version.
pub(crate) fn with_core_extensions_listed(target: &TargetEnv) -> TargetEnv {
    let mut attr = target.attr().clone();
    attr.vce.extensions =
        Extension::ALL.iter().copied().filter(|&one| target.has_extension(one)).collect();
    TargetEnv::new(attr)
}

/// Most ops repeat a kind, attributes and types that have been seen, and cost a few lookups.
struct Survey<'a> {
    ir: &'a Ir,
    bound: &'static str,
    vce: MinimalVce<'a>,
    is_logical: bool,
    kinds: HandleMap<OpKind, Kind>,
    seen_attrs: PagedMap<Attr, bool>,
    seen_types: PagedMap<Type, bool>,
}

impl Survey<'_> {
    /// Surveys the ops inside an op first, so that an error names the op that uses a thing.
    #[recursive]
    fn regions(&mut self, op: Op) -> Result {
        let ir = self.ir;
        for region in op.regions(ir) {
            for block in region.blocks(ir) {
                for inner in block.ops(ir) {
                    self.op(inner)?;
                }
                for ty in block.arg_types(ir) {
                    self.ty(op, ty)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn op(&mut self, op: Op) -> Result {
        let (ir, kind) = (self.ir, op.kind(self.ir));
        if !op.regions(ir).is_empty() {
            self.regions(op)?;
        }
        let is_seen = |attr: &Option<Attr>| attr.is_none_or(|attr| self.seen_attrs[attr]);
        let mut known = self.kinds[kind];
        if !(known.is_settled && op.attrs(ir).iter().all(is_seen) && is_seen(&op.discardable(ir))) {
            known = self.new_op(op)?;
        }
        if known.makes_variable_pointers {
            let made = |&operand| variable_pointers::made_of(ir, op, operand);
            self.variable_pointers(op, op.operands(ir).iter().filter_map(made))?;
        }
        // Each operand is a result or an argument somewhere.
        op.results(ir).try_for_each(|result| self.ty(op, result.ty(ir)))
    }

    #[cold]
    fn new_op(&mut self, op: Op) -> Result<Kind> {
        let (ir, kind) = (self.ir, op.kind(self.ir));
        self.add(op, "", &Requirements::of_op(ir, op))?;
        let variable = op.get::<ops::GlobalVariable>(ir).map(|global| global.ty(ir));
        op.operand_types(ir).chain(variable).try_for_each(|ty| self.ty(op, ty))?;
        op.attrs(ir).iter().flatten().for_each(|&attr| self.seen_attrs[attr] = true);
        if op.discardable(ir).is_some_and(|all| !replace(&mut self.seen_attrs[all], true)) {
            op.discardable_attrs(ir).iter().try_for_each(|&attr| self.decoration(op, attr))?;
        }
        self.kinds[kind] = Kind {
            is_settled: Requirements::follow_from_enums(ir, op),
            makes_variable_pointers: variable_pointers::are_made_by(kind),
        };
        Ok(self.kinds[kind])
    }

    #[inline]
    fn ty(&mut self, op: Op, ty: Type) -> Result {
        // These are most types, and every target has them.
        let is_basic = matches!(ty, Type::I1 | Type::I32 | Type::F32);
        if is_basic || self.seen_types[ty] { Ok(()) } else { self.new_type(op, ty) }
    }

    #[cold]
    fn new_type(&mut self, op: Op, ty: Type) -> Result {
        self.seen_types[ty] = true;
        let cause = format_args!("uses {}, which ", ty.display(self.ir));
        self.add(op, cause, &Requirements::of_type(self.ir, ty, None))?;
        self.variable_pointers(op, variable_pointers::stored_through(self.ir, ty).into_iter())
    }

    fn variable_pointers(&mut self, op: Op, into: impl Iterator<Item = StorageClass>) -> Result {
        let (mut requirements, is_logical) = (Requirements::default(), self.is_logical);
        for class in into.filter(|_| is_logical) {
            requirements.add(variable_pointers::needs(self.ir, op, class)?);
        }
        self.add(op, "has a variable pointer, and so ", &requirements)
    }

    fn decoration(&mut self, op: Op, NamedAttr { name, value }: NamedAttr) -> Result {
        let (ir, name) = (self.ir, name.as_str(self.ir));
        let Some(decoration) = decoration_named(name) else { return Ok(()) };
        let mut requirements = Requirements::default();
        requirements.add_enum(decoration);
        FPFastMathMode::from_attr(ir, value).inspect(|&mode| requirements.add_enum(mode));
        FPRoundingMode::from_attr(ir, value).inspect(|&mode| requirements.add_enum(mode));
        self.add(op, format_args!("has '{name}', which "), &requirements)
    }

    fn add(&mut self, op: Op, cause: impl Display, needed: &Requirements) -> Result {
        let added = self.vce.add(needed);
        added.map_err(|missing| {
            op.error(self.ir, format_args!("{cause}{}", missing.lacked_by(self.bound)))
        })
    }
}
