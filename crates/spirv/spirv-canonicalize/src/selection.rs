//! Replacing a selection of two stores by a `Select` and one `Store`.

use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Op, Registry, Value};
use gyre_rewrite_driver::Rules;
use gyre_spirv_dialect::attrs::TargetEnvAttr;
use gyre_spirv_dialect::enums::{SelectionControl, Version};
use gyre_spirv_dialect::ops::{Branch, BranchConditional, Module, Select, Selection, Store};
use gyre_spirv_dialect::{TargetEnv, types};

pub(crate) fn register(registry: &mut Registry) {
    registry.canonicalize(store_of_either);
}

/// if c { \*p = x } else { \*p = y } is \*p = c ? x : y
fn store_of_either(b: &mut Builder, op: Selection) -> Option<()> {
    let choice = op.header_block(b)?.first(b)?.get::<BranchConditional>(b)?;
    let merge = op.merge_block(b)?;
    let on_true = lone_store(b, choice.on_true(b), merge)?;
    let on_false = lone_store(b, choice.on_false(b), merge)?;
    let access = |store: Store| (store.pointer(b), store.attrs(b), store.discardable(b));
    let must_branch = op.control(b).contains(SelectionControl::DONT_FLATTEN);
    if access(on_true) != access(on_false) || op.is_used(b) || must_branch {
        return None;
    }

    let condition = choice.condition(b);
    let x = on_true.value(b);
    let y = on_false.value(b);
    let chosen = select(b, *op, condition, x, y)?;
    b.set_operand(*on_true, 1, chosen);
    b.move_op(*on_true, InsertPoint::Before(*op));
    b.erase_op(*op);
    Some(())
}

/// The store in a block that only stores a value from outside, and then branches to `merge`.
fn lone_store(ir: &Ir, block: Block, merge: Block) -> Option<Store> {
    let store = block.first(ir)?.get::<Store>(ir).filter(|store| !store.rounds(ir))?;
    let branch = store.next(ir)?.get::<Branch>(ir)?;
    (branch.target(ir) == merge && block.args(ir).is_empty()).then_some(store)
}

/// `condition ? x : y` in a form that the target of `op` allows, if there is one.
fn select(b: &mut Builder, op: Op, condition: Value, x: Value, y: Value) -> Option<Value> {
    let ty = x.ty(b);
    if !types::is_vector(b, ty) && !types::is_scalar(b, ty) {
        return None;
    }
    if let Some(target) = target_of(b, op) {
        // A target may be able to store narrow numbers, and to do nothing else with them.
        target.check_type(b, ty, None).ok()?;
        if target.version() < Version::V1_4 {
            return Some(Select::lane_by_lane(b, condition, x, y));
        }
    }
    Some(Select::build(b, condition, x, y))
}

/// What an op's module requires, or else the target around it. A module with neither may get any
/// target later, so it has the least one. Only code outside a module has no limits.
fn target_of(ir: &Ir, op: Op) -> Option<TargetEnv> {
    match op.enclosing::<Module>(ir) {
        Some(module) => Some(module.vce(ir).map_or_else(|| TargetEnv::of(ir, op), TargetEnv::new)),
        None => TargetEnvAttr::find(ir, op).cloned().map(TargetEnv::new),
    }
}
