//! Which arguments a function may write.

use std::collections::{HashMap, HashSet};

use gyre_gpu::LaunchFunc;
use gyre_ir_core::calls::CallsFunction;
use gyre_ir_core::interfaces::OperandEffects;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Function, Ir, Name, Op, Value};

use crate::externals;

/// For each argument of a function, whether it is a memref that the function may write, also
/// through its views, in the functions that it calls and in the kernels that it launches.
pub fn written_arguments(ir: &Ir, function: Function) -> Vec<bool> {
    let root = function.ancestors(ir).last().unwrap_or(*function);
    let mut graph =
        Graph { ir, functions: HashMap::new(), sources: HashMap::new(), written: Vec::new() };
    for each in root.walk(ir).filter_map(|op| op.get::<Function>(ir)) {
        graph.functions.entry(each.sym_name(ir)).or_default().push(each);
    }
    root.walk(ir).for_each(|op| graph.visit(op));

    let Graph { sources, written: mut pending, .. } = graph;
    let mut written = HashSet::new();
    while let Some(value) = pending.pop() {
        if written.insert(value) {
            pending.extend(sources.get(&value).into_iter().flatten());
        }
    }
    let args = function.entry(ir).map_or(&[][..], |entry| entry.args(ir));
    args.iter().take(function.signature(ir).inputs.len()).map(|arg| written.contains(arg)).collect()
}

struct Graph<'a> {
    ir: &'a Ir,
    /// Functions of one name in different modules count as one.
    functions: HashMap<Name, Vec<Function>>,
    /// For each memref, those that it may be a view of.
    sources: HashMap<Value, Vec<Value>>,
    /// The memrefs that an op writes itself.
    written: Vec<Value>,
}

impl Graph<'_> {
    fn flow(&mut self, from: Value, to: Value) {
        if is_memref(self.ir, from.ty(self.ir)) && is_memref(self.ir, to.ty(self.ir)) {
            self.sources.entry(to).or_default().push(from);
        }
    }

    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        for (target, args) in op.successors(ir) {
            args.iter().zip(target.args(ir)).for_each(|(&from, &to)| self.flow(from, to));
        }
        if let Some(flows) = op.region_flows(ir) {
            return flows.iter().for_each(|flow| self.flow(flow.from, flow.to));
        }
        let callee = op.interface::<CallsFunction>(ir).and_then(|calls| calls.callee_of(ir, op));
        if let Some(launch) = op.get::<LaunchFunc>(ir) {
            self.call(launch.kernel(ir).leaf(), launch.args(ir));
        } else if let Some(callee) = callee {
            self.call(callee, op.operands(ir));
        } else {
            let uses =
                op.operand_uses(ir).filter(|it| it.effects(ir).contains(OperandEffects::WRITE));
            self.written.extend(uses.map(|it| it.value(ir)).filter(|it| is_memref(ir, it.ty(ir))));
        }
        for result in op.results(ir).filter(|result| is_memref(ir, result.ty(ir))) {
            op.operands(ir).iter().for_each(|&operand| self.flow(operand, result));
        }
    }

    fn call(&mut self, callee: Name, args: &[Value]) {
        let ir = self.ir;
        for function in self.functions.get(&callee).cloned().unwrap_or_default() {
            match function.entry(ir) {
                Some(entry) => {
                    args.iter().zip(entry.args(ir)).for_each(|(&from, &to)| self.flow(from, to));
                }
                None if externals::only_reads(callee.as_str(ir)) => {}
                None => self.written.extend(args.iter().filter(|it| is_memref(ir, it.ty(ir)))),
            }
        }
    }
}
