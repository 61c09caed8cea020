//! Which of the host's memrefs may be views of one allocation.
//!
//! This is Steensgaard's analysis: whatever hands a memref to another is in one class with it.
//! Code outside the file can't be seen. So a memref that comes from there may be any other that
//! does, and any that has escaped to there. An op that declares no
//! [interface](gyre_ir_core::interfaces) counts as such code.

mod callees;
mod classes;

use std::collections::HashSet;

use gyre_gpu::host_ops;
use gyre_ir_core::calls::{CallsFunction, Returns};
use gyre_ir_core::interfaces::{Flow, OperandEffects};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Effects, Function, Ir, Name, Op, Traits, Value};
use gyre_memref::GetGlobal;

use self::callees::Callees;
use self::classes::{Classes, Holder};

/// The attribute that marks an argument of a function as overlapping no other.
pub const NO_ALIAS: &str = "llvm.noalias";

/// Tells whether the argument at a position of a function is promised to overlap no other.
pub type IsRestricted = fn(&Ir, Function, usize) -> bool;

/// Whether an argument has [`NO_ALIAS`]. It is the [`IsRestricted`] that knows no other mark.
pub fn has_no_alias(ir: &Ir, function: Function, index: usize) -> bool {
    function.arg_attr(ir, index, NO_ALIAS).is_some()
}

/// What is known about the memrefs in the host's code.
#[derive(Debug)]
pub struct AliasAnalysis(Classes);

impl AliasAnalysis {
    /// Analyzes the [host's ops](host_ops) from `root` on, in nearly linear time.
    pub fn new(ir: &Ir, root: Op, is_restricted: IsRestricted) -> Self {
        let callees = Callees::of(ir, root);
        let mut analyzer = Analyzer { ir, classes: Classes::new(), callees, is_restricted };
        for op in host_ops(ir, root).filter(|&op| may_pass_memrefs(ir, op)) {
            analyzer.visit(op);
        }
        analyzer.classes.finish();
        Self(analyzer.classes)
    }

    /// For each of some values, whether it is a memref that overlaps none of the others. They must
    /// have existed when the analysis was made.
    pub fn distinct(&mut self, ir: &Ir, values: &[Value]) -> Vec<bool> {
        self.0.distinct(ir, values)
    }
}

fn may_pass_memrefs(ir: &Ir, op: Op) -> bool {
    let mut types = op.operand_types(ir).chain(op.results(ir).types(ir));
    !op.regions(ir).is_empty() || types.any(|ty| is_memref(ir, ty))
}

struct Analyzer<'a> {
    ir: &'a Ir,
    classes: Classes,
    callees: Callees,
    is_restricted: IsRestricted,
}

impl Analyzer<'_> {
    /// Joins the holders that an op hands memrefs between.
    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        for (target, args) in op.successors(ir) {
            self.classes.join_each(ir, args, |at| Holder::Value(target.args(ir)[at]));
        }
        let callee = op.interface::<CallsFunction>(ir).and_then(|calls| calls.callee_of(ir, op));
        if let Some(function) = op.get::<Function>(ir) {
            self.function(function);
        } else if let Some(callee) = callee {
            self.call(op, callee);
        } else if op.interface::<Returns>(ir).is_some()
            && let Some(function) = op.enclosing::<Function>(ir)
        {
            let name = function.sym_name(ir);
            self.classes.join_each(ir, op.operands(ir), |at| Holder::Result(name, at));
        } else if let Some(global) = op.get::<GetGlobal>(ir) {
            self.classes.join(ir, op.result(ir), Holder::Global(global.global(ir)));
            self.classes.mark_escaped(ir, &[op.result(ir)]);
        } else if let Some(view) = op.view(ir) {
            self.classes.join(ir, view.result, Holder::Value(view.source));
            self.classes.mark_foreign(ir, &Vec::from_iter(op.results(ir).skip(1)));
        } else if let Some(flows) = op.region_flows(ir) {
            self.region_branch(op, &flows);
        } else if op.own_effects(ir) == Effects::Allocates || op.is::<gyre_gpu::Alloc>(ir) {
            // Its memrefs are new, so each is a class of its own.
        } else if !op.has(ir, Traits::TERMINATOR) || !op.regions(ir).is_empty() {
            // The operands of other terminators are followed with the op around them.
            self.other_op(op);
        }
    }

    fn function(&mut self, function: Function) {
        let ir = self.ir;
        let Some(entry) = function.entry(ir) else { return };
        let name = function.sym_name(ir);
        self.classes.join_each(ir, entry.args(ir), |at| Holder::Parameter(name, at));
        if self.callees.has_unseen_callers(ir, function) {
            for (index, &arg) in entry.args(ir).iter().enumerate() {
                if !(self.is_restricted)(ir, function, index) {
                    self.classes.mark_foreign(ir, &[arg]);
                }
            }
        }
    }

    fn call(&mut self, op: Op, callee: Name) {
        let ir = self.ir;
        let results = Vec::from_iter(op.results(ir));
        if self.callees.defined.contains(&callee) {
            self.classes.join_each(ir, op.operands(ir), |at| Holder::Parameter(callee, at));
            self.classes.join_each(ir, &results, |at| Holder::Result(callee, at));
        }
        if self.callees.declared.contains(&callee) {
            self.classes.mark_escaped(ir, op.operands(ir));
            self.classes.mark_foreign(ir, &results);
        }
    }

    fn region_branch(&mut self, op: Op, flows: &[Flow]) {
        let ir = self.ir;
        for flow in flows {
            self.classes.join(ir, flow.from, Holder::Value(flow.to));
        }
        // Nothing says where its other arguments come from, or what it does with other operands.
        let received = HashSet::<Value>::from_iter(flows.iter().map(|flow| flow.to));
        let entries = op.regions(ir).iter().filter_map(|region| region.entry(ir));
        let args = entries.flat_map(|entry| entry.args(ir).iter().copied());
        self.classes.mark_foreign(ir, &Vec::from_iter(args.filter(|arg| !received.contains(arg))));
        self.classes.mark_escaped(ir, &Vec::from_iter(op.control_operands(ir)));
    }

    /// An op that only computes gives out the memrefs that it takes in. Any other may leave them
    /// where unseen code finds them, and give out what that has left, as a store and a load do.
    fn other_op(&mut self, op: Op) {
        let ir = self.ir;
        let mut taken = Vec::new();
        for operand in op.operand_uses(ir).filter(|it| is_memref(ir, it.value(ir).ty(ir))) {
            if operand.effects(ir).contains(OperandEffects::CAPTURE) {
                taken.push(operand.value(ir));
            }
        }
        let mut given = Vec::from_iter(op.results(ir));
        for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
            given.extend(block.args(ir));
            taken.extend(block.terminator(ir).map_or(&[][..], |end| end.operands(ir)));
        }
        taken.retain(|value| is_memref(ir, value.ty(ir)));
        given.retain(|value| is_memref(ir, value.ty(ir)));

        let only_computes = op.own_effects(ir) < Effects::Reads && op.regions(ir).is_empty();
        if only_computes && !taken.is_empty() && !given.is_empty() {
            self.classes.join_each(ir, &taken, |_| Holder::Value(given[0]));
            self.classes.join_each(ir, &given, |_| Holder::Value(given[0]));
        } else {
            self.classes.mark_escaped(ir, &taken);
            self.classes.mark_foreign(ir, &given);
        }
    }
}
