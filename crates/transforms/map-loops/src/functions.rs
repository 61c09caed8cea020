//! Finding the loops to map, function by function.
//!
//! Callers go first. A loop then inlines its callees as they were written, and it is known who
//! still calls a function when its turn comes.

use std::collections::{HashMap, HashSet};

use gyre_gpu::{KERNEL_MARK, Launch, LaunchFunc, host_ops, is_device_module};
use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::{Attr, Function, Ir, Op, recursive};

use crate::calls::Symbols;
use crate::copies::is_strided_copy;
use crate::launch::Mapper;
use crate::obstacle::Obstacle;
use crate::{Limits, ON_HOST, loops};

/// Makes launches of the parallel loops in all functions of the host inside `root`.
///
/// A function stays as it is if a launch calls it. So does a private one that only the new kernels
/// have needed.
pub fn map_parallel_loops(ir: &mut Ir, root: Op, limits: &Limits) {
    let mut mapper = Mapper::new(ir, limits);
    let is_host = |function: &Function| function.attr_named(ir, KERNEL_MARK).is_none();
    let functions = host_ops(ir, root).filter_map(|op| op.get::<Function>(ir)).filter(is_host);
    let graph = CallGraph::of(ir, &Vec::from_iter(functions), &mut mapper.symbols);

    let mut called_by_host = HashSet::new();
    for &function in graph.post_order.iter().rev() {
        let is_unneeded = function.visibility(ir) == Visibility::Private
            && graph.called.contains(&*function)
            && !called_by_host.contains(&*function);
        if graph.in_kernels.contains(&*function) {
            for op in outermost(ir, *function, loops::is_parallel) {
                if !is_unneeded {
                    keep_on_host(ir, op, &Obstacle::SharedWithKernels);
                }
            }
        } else if !is_unneeded {
            mapper.map_function(ir, function);
        }
        if !is_unneeded {
            let calls = outermost(ir, *function, |ir, op| op.regions(ir).is_empty()).into_iter();
            called_by_host.extend(calls.filter_map(|op| Some(*mapper.symbols.callee(ir, op)?)));
        }
    }
}

/// Makes launches of the parallel loops in one function of the host. If it then has launches, its
/// copies with strides become launches too.
///
/// A loop that calls a function with launches stays on the host, so map callers first.
pub fn map_function(ir: &mut Ir, function: Function, limits: &Limits) {
    Mapper::new(ir, limits).map_function(ir, function);
}

/// Whether the host's code inside `root` has a parallel loop.
pub fn has_parallel_loops(ir: &Ir, root: Op) -> bool {
    !outermost(ir, root, loops::is_parallel).is_empty()
}

impl Mapper<'_> {
    fn map_function(&mut self, ir: &mut Ir, function: Function) {
        self.map_loops(ir, *function);
        if function.walk(ir).any(|op| op.is::<Launch>(ir) || op.is::<LaunchFunc>(ir)) {
            for copy in outermost(ir, *function, is_strided_copy) {
                if let Err(obstacle) = self.map(ir, copy) {
                    keep_on_host(ir, copy, &obstacle);
                }
            }
        }
    }

    /// Where a loop stays, those inside it get their turn.
    #[recursive]
    fn map_loops(&mut self, ir: &mut Ir, root: Op) {
        for op in outermost(ir, root, loops::is_parallel) {
            if let Err(obstacle) = self.map(ir, op) {
                keep_on_host(ir, op, &obstacle);
                self.map_loops(ir, op);
            }
        }
    }
}

fn keep_on_host(ir: &mut Ir, op: Op, obstacle: &Obstacle) {
    let reason = Attr::string(ir, &obstacle.to_string());
    ir.set_attr_named(op, ON_HOST, Some(reason));
}

/// The host's ops inside `root` that pass a test, and are in no other that does.
fn outermost(ir: &Ir, root: Op, test: fn(&Ir, Op) -> bool) -> Vec<Op> {
    let mut found = Vec::new();
    let mut walk = root.walk(ir);
    walk.next();
    while let Some(op) = walk.next() {
        if op.is::<Launch>(ir) || is_device_module(ir, op) {
            walk.skip_nested();
        } else if test(ir, op) {
            found.push(op);
            walk.skip_nested();
        }
    }
    found
}

#[derive(Default)]
struct CallGraph {
    callees: HashMap<Op, Vec<Function>>,
    /// Outside cycles, each function comes after those that it calls.
    post_order: Vec<Function>,
    /// The functions that one before them in the reverse of that order calls.
    called: HashSet<Op>,
    /// The functions that a launch reaches.
    in_kernels: HashSet<Op>,
}

impl CallGraph {
    fn of(ir: &Ir, functions: &[Function], symbols: &mut Symbols) -> Self {
        let mut graph = Self::default();
        let mut reached = Vec::new();
        for function in functions {
            let mut callees = Vec::new();
            for op in function.walk(ir) {
                let Some(callee) = symbols.callee(ir, op) else { continue };
                callees.push(callee);
                reached.extend(op.enclosing::<Launch>(ir).map(|_| callee));
            }
            graph.callees.insert(**function, callees);
        }
        while let Some(function) = reached.pop() {
            if graph.in_kernels.insert(*function) {
                reached.extend(graph.callees.get(&*function).into_iter().flatten());
            }
        }
        let mut seen = HashSet::new();
        for &function in functions.iter().rev() {
            graph.visit(function, &mut seen);
        }
        let mut later = HashSet::new();
        for function in &graph.post_order {
            let callees = graph.callees[&**function].iter().map(|callee| **callee);
            graph.called.extend(callees.filter(|callee| later.contains(callee)));
            later.insert(**function);
        }
        graph
    }

    #[recursive]
    fn visit(&mut self, function: Function, seen: &mut HashSet<Op>) {
        if let Some(callees) = self.callees.get(&*function).filter(|_| seen.insert(*function)) {
            for callee in callees.clone() {
                self.visit(callee, seen);
            }
            self.post_order.push(function);
        }
    }
}
