//! Hiding constant zeros from float arithmetic.
//!
//! Where Mesa's CPU driver sees +0, it takes `x * 0` and `0 / x` for 0, `x + 0` for `x`, and
//! `x / 0` for any number, whatever the module declares. So such a constant is selected by a
//! condition that always holds, but that no compiler knows: that there is a workgroup.

use gyre_ir_core::{Builder, Float, Function, InsertPoint, Ir, Op, OpKind, PagedMap, Type, Value};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::enums::{BuiltIn, LoopControl};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::built_ins::Coordinates;

const ARITHMETIC: [OpKind; 5] = [FAdd::KIND, FSub::KIND, FMul::KIND, FDiv::KIND, gl::Fma::KIND];

/// Hides each zero that exact arithmetic in a module uses.
pub fn hide(ir: &mut Ir, module: Module) {
    let functions = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir));
    let mut is_known = PagedMap::default();
    let mut group_counts = None;
    for function in Vec::from_iter(functions) {
        let zeros = possible_zeros(ir, function, &mut is_known);
        let Some(entry) = function.entry(ir).filter(|_| !zeros.is_empty()) else { continue };
        let counts = *group_counts
            .get_or_insert_with(|| Coordinates::of(ir, module, BuiltIn::NumWorkgroups, Type::I32));
        let start = InsertPoint::start(ir, entry);
        let is_running = has_workgroups(&mut ir.builder(start, function.loc(ir)), counts);
        for op in zeros {
            let zero = op.result(ir);
            let uses = Vec::from_iter(zero.uses(ir).filter(|it| computes(ir, it.user(ir))));
            let b = &mut ir.builder(InsertPoint::after(ir, op), op.loc(ir));
            // Drivers know a selection of 0 and 1 as a conversion, and simplify products with it.
            let never = Constant::float(b, zero.ty(b), 3.0);
            let hidden = Select::lane_by_lane(b, is_running, zero, never);
            uses.into_iter().for_each(|operand| ir.set_use(operand, hidden));
        }
    }
}

/// The ops that give arithmetic a zero, or a float that a driver can work out and may find to be 0.
fn possible_zeros(ir: &Ir, function: Function, is_known: &mut PagedMap<Value, bool>) -> Vec<Op> {
    let mut zeros = Vec::new();
    for op in function.walk(ir) {
        let is_constant = op.is::<Constant>(ir);
        let operands = op.operands(ir);
        let is_foldable = !operands.is_empty() && operands.iter().all(|&it| is_known[it]);
        if !is_constant && !is_foldable || op.results(ir).len() != 1 {
            continue;
        }
        let value = op.result(ir);
        is_known[value] = true;
        let may_be_zero = types::is_float(ir, value.ty(ir).scalar(ir))
            && !lanes::all(ir, value, |lane: Float| !lane.is_zero());
        if may_be_zero && value.users(ir).any(|user| computes(ir, user)) {
            zeros.push(op);
        }
    }
    zeros
}

/// Whether an op is exact arithmetic, or starts a loop that the driver will unroll into some.
fn computes(ir: &Ir, op: Op) -> bool {
    if is_exact_arithmetic(ir, op) {
        return true;
    }
    let construct = op.block(ir).and_then(|block| block.parent(ir)?.get::<Loop>(ir));
    op.is::<Branch>(ir) && construct.is_some_and(|it| it.control(ir).contains(LoopControl::UNROLL))
}

/// Whether an op is float arithmetic that a driver must do as written.
pub fn is_exact_arithmetic(ir: &Ir, op: Op) -> bool {
    ARITHMETIC.contains(&op.kind(ir)) && op.attr_named(ir, "no_contraction").is_some()
}

/// A condition that always holds, and that no compiler knows.
pub fn has_workgroups(b: &mut Builder, group_counts: Coordinates) -> Value {
    let count = group_counts.load_x(b);
    let none = Constant::integer(b, Type::I32, 0);
    INotEqual::build(b, count, none)
}
