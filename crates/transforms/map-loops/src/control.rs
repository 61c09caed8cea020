//! Building loops and branches that carry a list of values.

use gyre_ir_core::{Block, Builder, InsertPoint, Type, Value};
use gyre_scf::{For, If, Yield};
use gyre_shapes::Mixed;

pub(crate) fn types_of(b: &Builder, values: &[Value]) -> Vec<Type> {
    values.iter().map(|value| value.ty(b)).collect()
}

/// A loop from a lower bound to an upper one, by a step. `body` gets the counter and the state.
pub(crate) fn repeat(
    b: &mut Builder,
    range: [Mixed; 3],
    state: &[Value],
    body: impl FnOnce(&mut Builder, Value, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let [lower, upper, step] = range.map(|number| number.to_value(b));
    let types = types_of(b, state);
    let each = For::create(b, lower, upper, step, state, &types);
    let region = each.body(b);
    let block = b.append_block(region, &[&[Type::INDEX], &types[..]].concat());
    let (counter, carried) = (each.induction_variable(b), each.carried(b).to_vec());
    b.with_point(InsertPoint::End(block), |b| {
        let next = body(b, counter, &carried);
        Yield::create(b, &next);
    });
    each.results(b).collect()
}

/// What `body` makes of a state if a condition holds, and else that state.
pub(crate) fn update_if(
    b: &mut Builder,
    condition: Value,
    state: &[Value],
    body: impl FnOnce(&mut Builder) -> Vec<Value>,
) -> Vec<Value> {
    if state.is_empty() {
        when(b, condition, |b| _ = body(b));
        return Vec::new();
    }
    let types = types_of(b, state);
    If::with_bodies(b, condition, &types, body, |_| state.to_vec()).results(b).collect()
}

/// A branch without an `else`. Returns its block.
pub(crate) fn when(b: &mut Builder, condition: Value, body: impl FnOnce(&mut Builder)) -> Block {
    let region = If::create(b, condition, &[]).then_region(b);
    let block = b.append_block(region, &[]);
    b.with_point(InsertPoint::End(block), |b| {
        body(b);
        Yield::create(b, &[]);
    });
    block
}

/// Moves all ops of a block but its terminator to the builder's place.
pub(crate) fn move_body(b: &mut Builder, block: Block) {
    let at = b.at;
    while let Some(op) = block.first(b).filter(|op| op.next(b).is_some()) {
        b.move_op(op, at);
    }
}
