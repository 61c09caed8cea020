//! Building a composite at once, where it was filled member by member.

use gyre_ir_core::{Builder, Ir, Op, Value};
use gyre_rewrite_driver::{PatternSet, WalkDriver};
use gyre_spirv_dialect::ops::{CompositeConstruct, CompositeInsert};
use gyre_spirv_dialect::types;

/// Replaces each chain of `CompositeInsert`s that sets all members in order by one
/// `CompositeConstruct`.
pub fn rewrite_inserts(ir: &mut Ir, root: Op) {
    let mut patterns = PatternSet::new();
    patterns.add(construct_at_once);
    WalkDriver { patterns: &patterns }.run(ir, root);
}

/// insert(b, insert(a, x, 0), 1) = construct(a, b)
fn construct_at_once(b: &mut Builder, last: CompositeInsert) -> Option<()> {
    let ty = last.result(b).ty(b);
    // The members of a tensor are its rows for one op, and its elements for the other.
    let count = types::member_count(b, ty).filter(|_| !ty.is::<types::TensorArmType>(b))?;
    let mut earlier = std::iter::successors(Some(last), |it| it.composite(b).defined_by(b));
    let setting = |index| earlier.next().filter(|it| it.indices(b)[..] == [index as i32]);
    let chain: Vec<CompositeInsert> = (0..count).rev().map(setting).collect::<Option<_>>()?;

    let members: Vec<Value> = chain.iter().rev().map(|insert| insert.object(b)).collect();
    let (old, new) = (last.result(b), CompositeConstruct::build(b, &members, ty));
    b.replace_uses(old, new);
    for insert in chain {
        if !insert.is_used(b) {
            b.erase_op(*insert);
        }
    }
    Some(())
}
