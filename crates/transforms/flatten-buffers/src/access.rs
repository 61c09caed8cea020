//! The ops that take a memref and indices into it.

use gyre_arith::{CmpI, Constant, IntPredicate};
use gyre_gpu::{MmaLoad, MmaStore};
use gyre_ir_core::{Builder, Cloner, InsertPoint, Ir, Op, Value};
use gyre_memref::{AtomicRmw, GenericAtomicRmw, Load, Store};
use gyre_scf::{If, Yield};
use gyre_shapes::Mixed;
use gyre_ub::Poison;

use crate::view::Root;

/// An op that reads or writes from one element on. Its indices follow its memref.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub(crate) op: Op,
    /// The position of the memref among the operands.
    memref: usize,
}

impl Access {
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        let kind = op.kind(ir);
        let memref = if [Load::KIND, GenericAtomicRmw::KIND, MmaLoad::KIND].contains(&kind) {
            0
        } else if [Store::KIND, AtomicRmw::KIND, MmaStore::KIND].contains(&kind) {
            1
        } else {
            return None;
        };
        Some(Self { op, memref })
    }

    pub(crate) fn memref(self, ir: &Ir) -> Value {
        self.op.operands(ir)[self.memref]
    }

    pub(crate) fn indices(self, ir: &Ir) -> &[Value] {
        self.op.operand_group(ir, self.memref + 1)
    }

    /// Makes the op use a position in a flat buffer.
    pub(crate) fn redirect(self, ir: &mut Ir, buffer: Value, position: Value) {
        ir.set_operand(self.op, self.memref, buffer);
        ir.set_operand_group(self.op, self.memref + 1, &[position]);
    }

    /// Replaces the op by one copy for each root that it may use, under a test for that root.
    pub(crate) fn dispatch(self, ir: &mut Ir, which: Mixed, candidates: &[usize], roots: &[Root]) {
        let types = Vec::from_iter(self.op.results(ir).types(ir));
        let b = &mut ir.builder_before(self.op);
        let copy = |b: &mut Builder, root: usize| -> Vec<Value> {
            let at = b.at;
            let copy = Cloner::within().clone_op(b, self.op, at);
            b.set_operand(copy, self.memref, roots[root].buffer);
            copy.results(b).collect()
        };
        let Some((&last, others)) = candidates.split_last() else {
            // The memref is undefined on every path.
            let results = Vec::from_iter(types.iter().map(|&ty| Poison::build(b, ty)));
            return b.replace_op(self.op, &results);
        };
        let which = which.to_value(b);
        let mut outermost = None;
        let mut pass_on = |b: &mut Builder, results: Vec<Value>| match outermost {
            None => outermost = Some(results),
            Some(_) => _ = Yield::create(b, &results),
        };
        for &root in others {
            let number = Constant::index(b, root as i64);
            let is_chosen = CmpI::build(b, which, number, IntPredicate::Eq);
            let test = If::create(b, is_chosen, &types);
            pass_on(b, test.results(b).collect());
            let regions = [test.then_region(b), test.else_region(b)];
            let [then, otherwise] = regions.map(|region| b.append_block(region, &[]));
            b.at = InsertPoint::End(then);
            let results = copy(b, root);
            Yield::create(b, &results);
            b.at = InsertPoint::End(otherwise);
        }
        let results = copy(b, last);
        pass_on(b, results);
        b.replace_op(self.op, &outermost.expect("there is a candidate"));
    }
}
