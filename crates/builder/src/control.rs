//! Branches and loops. What outlives one goes through a [`Variable`](crate::Variable).

use gyre_ir_core::{Block, Builder, Ir, Region, Type};
use gyre_scf::{Condition, For, If, While, Yield};

use crate::{Kernel, Operand, Val};

impl Kernel {
    /// Does something only if a condition holds.
    #[track_caller]
    pub fn when(&self, condition: Val<bool>, then: impl FnOnce()) {
        self.if_else(condition, then, || {});
    }

    /// Does one of two things.
    #[track_caller]
    pub fn if_else(&self, condition: Val<bool>, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let condition = condition.value_in(self);
        let op = self.with_builder(|b| If::create(b, condition, &[]));
        self.fill(|ir| op.then_region(ir), &[], |_| then(), end);
        self.fill(|ir| op.else_region(ir), &[], |_| otherwise(), end);
    }

    /// Counts from `start` up to but without `end`, in positive steps.
    #[track_caller]
    pub fn for_range<'k>(
        &'k self,
        start: impl Operand<usize>,
        end: impl Operand<usize>,
        step: impl Operand<usize>,
        body: impl FnOnce(Val<'k, usize>),
    ) {
        let [lower, upper, step] = [start.value_in(self), end.value_in(self), step.value_in(self)];
        let op = self.with_builder(|b| For::create(b, lower, upper, step, &[], &[]));
        let iterate = |block: Block| body(self.compute(|b| block.args(b)[0]));
        self.fill(|ir| op.body(ir), &[Type::INDEX], iterate, self::end);
    }

    /// Repeats `body` for as long as `condition` holds before it.
    #[track_caller]
    pub fn while_loop<'k>(
        &'k self,
        condition: impl FnOnce() -> Val<'k, bool>,
        body: impl FnOnce(),
    ) {
        let op = self.with_builder(|b| While::create(b, &[], &[]));
        let decide = |b: &mut Builder, goes_on| _ = Condition::create(b, goes_on, &[]);
        self.fill(|ir| op.before(ir), &[], |_| condition().value_in(self), decide);
        self.fill(|ir| op.after(ir), &[], |_| body(), end);
    }

    /// Gives a region a block, has `body` build in it, and `terminate` end it.
    #[track_caller]
    fn fill<R>(
        &self,
        region: impl FnOnce(&Ir) -> Region,
        args: &[Type],
        body: impl FnOnce(Block) -> R,
        terminate: impl FnOnce(&mut Builder, R),
    ) {
        let block = self.with_builder(|b| {
            let region = region(b);
            b.append_block(region, args)
        });
        let outer = self.block.replace(block);
        let result = body(block);
        self.with_builder(|b| terminate(b, result));
        self.block.set(outer);
    }
}

fn end(b: &mut Builder, (): ()) {
    Yield::create(b, &[]);
}
