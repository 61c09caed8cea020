//! What an inliner needs to know about the dialect.

use gyre_ir_core::calls::{CallsFunction, InlineAt, LimitsInlining, Returns};
use gyre_ir_core::{OpView, Registry};

use crate::enums::FunctionControl;
use crate::ops::{Branch, Func, FunctionCall, Kill, Return, ReturnValue, Variable};

pub(crate) fn register(registry: &mut Registry) {
    registry.attach::<FunctionCall>(CallsFunction {
        callee: FunctionCall::CALLEE,
        must_stay: |_, _| false,
        branch: |builder, target, args| _ = Branch::create(builder, target, args),
    });
    registry.attach::<Return>(Returns).attach::<ReturnValue>(Returns);
    registry.attach::<Func>(LimitsInlining(|ir, op| {
        let control = Func::assume(op).function_control(ir);
        InlineAt::nowhere_if(control.contains(FunctionControl::DONT_INLINE))
    }));
    // It may not be in a continue construct, where the call may be.
    registry.attach::<Kill>(LimitsInlining(|_, _| InlineAt::Nowhere));
    // A variable is initialized once per call of its function, and the caller may loop.
    registry.attach::<Variable>(LimitsInlining(|ir, op| {
        InlineAt::nowhere_if(Variable::assume(op).initializer(ir).is_some())
    }));
}
