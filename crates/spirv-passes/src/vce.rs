//! Working out the version, capabilities and extensions that a module needs.

use std::collections::VecDeque;
use std::mem::replace;

use gyre_ir_core::attrs::NamedAttr;
use gyre_ir_core::{Attr, HandleMap, Ir, Op, OpKind, PagedMap, Result, Type};
use gyre_spirv_dialect::attrs::decoration_named;
use gyre_spirv_dialect::enums::{
    AddressingModel, Capability, Enum, FPFastMathMode, FPRoundingMode,
};
use gyre_spirv_dialect::{MinimalVce, Requirements, TargetEnv, ops};

use crate::variable_pointers;

/// Makes a module state the least version, capabilities and extensions that its code needs.
///
/// It is an error, at the first op that needs it, if the target lacks any of them.
pub fn update_vce(ir: &mut Ir, module: ops::Module, target: &TargetEnv) -> Result {
    let mut survey = Survey {
        ir,
        vce: MinimalVce::new(target),
        is_logical: !matches!(
            module.addressing_model(ir),
            AddressingModel::Physical32 | AddressingModel::Physical64
        ),
        settled_kinds: HandleMap::new(),
        seen_attrs: PagedMap::default(),
        seen_types: PagedMap::default(),
    };
    // What is inside comes first, so that an error names the op that uses a thing.
    for member in module.body(ir).ops(ir) {
        member.walk(ir).skip(1).try_for_each(|op| survey.op(op))?;
        survey.op(member)?;
    }
    survey.op(*module)?;
    let vce = survey.vce.finish();
    module.set_vce(ir, Some(vce));
    Ok(())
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

/// Most ops repeat a kind, attributes and types that have been seen, and cost a few lookups.
struct Survey<'a> {
    ir: &'a Ir,
    vce: MinimalVce<'a>,
    is_logical: bool,
    /// The kinds that have been seen, and of which only a new attribute can need more.
    settled_kinds: HandleMap<OpKind, bool>,
    seen_attrs: PagedMap<Attr, bool>,
    seen_types: PagedMap<Type, bool>,
}

impl Survey<'_> {
    #[inline]
    fn op(&mut self, op: Op) -> Result {
        let (ir, kind) = (self.ir, op.kind(self.ir));
        let mut is_known = self.settled_kinds[kind];
        for &attr in op.attrs(ir).iter().flatten() {
            is_known &= replace(&mut self.seen_attrs[attr], true);
        }
        if !is_known {
            self.add(op, "", &Requirements::of_op(ir, op))?;
            op.operand_types(ir).try_for_each(|ty| self.ty(op, ty))?;
            let may_vary = variable_pointers::may_arise_in(kind);
            if may_vary && self.is_logical {
                self.add(
                    op,
                    "has a variable pointer, and so ",
                    &variable_pointers::needs(ir, op)?,
                )?;
            }
            self.settled_kinds[kind] = !may_vary && Requirements::follow_from_enums(ir, op);
        }
        if op.discardable(ir).is_some_and(|all| !replace(&mut self.seen_attrs[all], true)) {
            op.discardable_attrs(ir).iter().try_for_each(|&attr| self.decoration(op, attr))?;
        }
        // Each operand is a result or an argument somewhere.
        op.results(ir).types(ir).try_for_each(|ty| self.ty(op, ty))?;
        for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
            block.arg_types(ir).try_for_each(|ty| self.ty(op, ty))?;
        }
        Ok(())
    }

    #[inline]
    fn ty(&mut self, op: Op, ty: Type) -> Result {
        if self.seen_types[ty] {
            return Ok(());
        }
        self.seen_types[ty] = true;
        let cause = format_args!("uses {}, which ", ty.display(self.ir));
        self.add(op, cause, &Requirements::of_type(self.ir, ty, None))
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

    fn add(&mut self, op: Op, cause: impl std::fmt::Display, needed: &Requirements) -> Result {
        let added = self.vce.add(needed);
        added.map_err(|missing| op.error(self.ir, format_args!("{cause}{missing}")))
    }
}
