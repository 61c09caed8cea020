//! Launches that may pass one buffer for several arguments.

use std::collections::HashMap;

use gyre_gpu::LaunchFunc;
use gyre_ir_core::calls::{CallsFunction, Returns};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Function, Ir, Name, Op, Program, Unit, Value};
use gyre_memref::{GetGlobal, Store};

use crate::interface::mark_aliased;
use crate::launches::{Tables, host_ops};

/// Marks the arguments of kernels for which a launch may pass views of the same buffer.
pub(crate) fn mark_shared_buffers(program: &mut Program) {
    if sharing_launches(program.units()).is_empty() {
        return;
    }
    // A launch may be in another unit than its kernel.
    let (unit, mut tables) = (program.join(), Tables::default());
    for (launch, is_shared) in sharing_launches(std::slice::from_ref(unit)) {
        let ir = &mut unit.ir;
        if let Some(kernel) = tables.kernel(ir, launch).and_then(|op| op.get::<Function>(ir)) {
            mark_aliased(ir, kernel, |index| is_shared.get(index) == Some(&true));
        }
    }
}

/// Each launch that may pass a buffer twice, with whether each of its arguments is such a buffer.
fn sharing_launches(units: &[Unit]) -> Vec<(LaunchFunc, Vec<bool>)> {
    let (mut overlaps, mut all) = (None, Vec::new());
    for (unit, Unit { ir, root }) in units.iter().enumerate() {
        for launch in host_ops(ir, *root).filter_map(|op| op.get::<LaunchFunc>(ir)) {
            let overlaps = overlaps.get_or_insert_with(|| Overlaps::of(units));
            all.push((launch, overlaps.shared(unit, ir, launch.args(ir))));
        }
    }
    all.retain(|(_, is_shared)| is_shared.contains(&true));
    all
}

/// Something in the host's code that holds a memref.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value { unit: usize, value: Value },
    Global(Name),
    Parameter(Name, usize),
    Result(Name, usize),
}

/// The host's memrefs, in classes. Those of different classes are views of different buffers.
#[derive(Default)]
pub(crate) struct Overlaps {
    /// Following these leads to the one holder that stands for a class.
    links: HashMap<Holder, Holder>,
}

impl Overlaps {
    pub(crate) fn of(units: &[Unit]) -> Self {
        let mut overlaps = Self::default();
        for (unit, Unit { ir, root }) in units.iter().enumerate() {
            host_ops(ir, *root).for_each(|op| overlaps.follow(unit, ir, op));
        }
        overlaps
    }

    /// Whether each of some values may be a view of the same buffer as another of them.
    pub(crate) fn shared(&mut self, unit: usize, ir: &Ir, values: &[Value]) -> Vec<bool> {
        let class = |&value: &Value| {
            is_memref(ir, value.ty(ir)).then(|| self.class(Holder::Value { unit, value }))
        };
        let (classes, mut counts) = (Vec::from_iter(values.iter().map(class)), HashMap::new());
        classes.iter().flatten().for_each(|&class| *counts.entry(class).or_insert(0) += 1);
        classes.iter().map(|class| class.is_some_and(|class| counts[&class] > 1)).collect()
    }

    /// Joins the holders that an op hands memrefs between.
    fn follow(&mut self, unit: usize, ir: &Ir, op: Op) {
        let holder = |value| Holder::Value { unit, value };
        let mut hand = |values: &[Value], to: &dyn Fn(usize) -> Holder| {
            let memrefs = values.iter().enumerate().filter(|it| is_memref(ir, it.1.ty(ir)));
            memrefs.for_each(|(index, &value)| self.join(holder(value), to(index)));
        };
        let (operands, results) = (op.operands(ir), Vec::from_iter(op.results(ir)));
        for (index, edge) in op.edges(ir).iter().enumerate() {
            hand(op.edge_args(ir, index), &|at| holder(edge.target.args(ir)[at]));
        }
        if let Some(function) = op.get::<Function>(ir) {
            let args = function.entry(ir).map_or(&[][..], |entry| entry.args(ir));
            hand(args, &|at| Holder::Parameter(function.sym_name(ir), at));
        } else if let Some(calls) = op.interface::<CallsFunction>(ir)
            && let Some(callee) = calls.callee_of(ir, op)
        {
            hand(operands, &|at| Holder::Parameter(callee, at));
            hand(&results, &|at| Holder::Result(callee, at));
        } else if op.interface::<Returns>(ir).is_some()
            && let Some(function) = op.enclosing::<Function>(ir)
        {
            hand(operands, &|at| Holder::Result(function.sym_name(ir), at));
        } else if let Some(global) = op.get::<GetGlobal>(ir) {
            hand(&results, &|_| Holder::Global(global.global(ir)));
        } else if op.is::<Store>(ir) {
            hand(&operands[..1], &|_| holder(operands[1]));
        } else {
            // Any memref that an op gives out may be any that it takes in.
            let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
            let args = blocks.clone().flat_map(|block| block.args(ir));
            let given = Vec::from_iter(results.iter().chain(args).copied());
            if let Some(&first) = given.iter().find(|&&value| is_memref(ir, value.ty(ir))) {
                let yielded = blocks.filter_map(|it| Some(it.terminator(ir)?.operands(ir)));
                yielded.chain([operands, &given]).for_each(|all| hand(all, &|_| holder(first)));
            }
        }
    }

    fn join(&mut self, one: Holder, other: Holder) {
        let (one, other) = (self.class(one), self.class(other));
        if one != other {
            self.links.insert(one, other);
        }
    }

    /// Shortens the way for the next time.
    fn class(&mut self, mut holder: Holder) -> Holder {
        while let Some(&next) = self.links.get(&holder) {
            let further = *self.links.get(&next).unwrap_or(&next);
            self.links.insert(std::mem::replace(&mut holder, further), further);
        }
        holder
    }
}
