//! An opaque predicate: a condition that always holds, but that no compiler can prove.
//!
//! It says that there is a workgroup. A value that is selected by it can't be simplified with.

use gyre_ir_core::{Builder, Function, InsertPoint, Ir, Op, OpKind, Type, Use, Value};
use gyre_spirv_dialect::enums::BuiltIn;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::built_ins::Coordinates;

/// Rewrites the ops that `choose` picks in each function of a module. `rewrite` gets those of one
/// function, a builder for the start of that function, and the predicate.
pub fn rewrite_with_predicate(
    ir: &mut Ir,
    module: Module,
    mut choose: impl FnMut(&Ir, Function) -> Vec<Op>,
    mut rewrite: impl FnMut(&mut Builder, Value, Vec<Op>),
) {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
    let mut group_counts = None;
    for function in Vec::from_iter(functions) {
        let ops = choose(ir, function);
        let Some(entry) = function.entry(ir).filter(|_| !ops.is_empty()) else { continue };
        let counts = *group_counts
            .get_or_insert_with(|| Coordinates::of(ir, module, BuiltIn::NumWorkgroups, Type::I32));
        let b = &mut ir.builder(InsertPoint::start(ir, entry), function.loc(ir));
        let count = counts.load_x(b);
        let none = Constant::integer(b, Type::I32, 0);
        let always = INotEqual::build(b, count, none);
        rewrite(b, always, ops);
    }
}

/// Builds a disguise for an op's result right after the op, and makes the chosen uses take that.
pub fn disguise_result(
    ir: &mut Ir,
    op: Op,
    is_chosen: impl Fn(&Ir, Use) -> bool,
    disguise: impl FnOnce(&mut Builder, Value) -> Value,
) {
    let result = op.result(ir);
    let uses = Vec::from_iter(result.uses(ir).filter(|&operand| is_chosen(ir, operand)));
    let disguised = disguise(&mut ir.builder(InsertPoint::after(ir, op), op.loc(ir)), result);
    for operand in uses {
        ir.set_use(operand, disguised);
    }
}

/// A scalar in each lane of a type, which may be that of the scalar itself.
pub fn broadcast(b: &mut Builder, scalar: Value, ty: Type) -> Value {
    match types::lanes(b, ty) as usize {
        1 => scalar,
        lanes => CompositeConstruct::build(b, &vec![scalar; lanes], ty),
    }
}

/// Whether an op is float arithmetic that a driver must do as written.
pub fn is_exact_arithmetic(ir: &Ir, op: Op) -> bool {
    const KINDS: [OpKind; 5] = [FAdd::KIND, FSub::KIND, FMul::KIND, FDiv::KIND, gl::Fma::KIND];
    KINDS.contains(&op.kind(ir)) && op.attr_named(ir, "no_contraction").is_some()
}
