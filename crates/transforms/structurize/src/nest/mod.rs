//! Places the nodes of an acyclic graph in nested blocks.
//!
//! A block is filled by following the [`Flow`] at its end. A node is ready once all edges to it end
//! there. If it is the only node that can come next, its ops are appended. If not, it goes in an
//! arm of a new op, whose results say how each arm went on.

mod fork;
mod join;
mod next;
mod repeat;

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{InsertPoint, Ir, Result, Value, recursive};

use crate::depth::too_deep;
use crate::flow::{Flow, Next, Variable};
use crate::graph::{Edge, Graph, NodeId, Zone};
use crate::values::{Constants, Locals, definitions};
use crate::{ControlFlow, Exit};

/// How deep arms nest in a zone. A node that would go deeper is put off until half of them have
/// ended, so a long chain of early exits becomes a row of ops.
const MAX_ARMS: usize = 128;

/// Moves the ops of all nodes into the entry block and the ops that are created there.
pub(crate) fn nest<'a>(
    ir: &'a mut Ir,
    graph: &'a Graph,
    dialect: &'a dyn ControlFlow,
    constants: Constants<'a>,
) -> Result {
    let mut incoming = vec![0; graph.nodes.len()];
    let edges = graph.nodes.iter().flat_map(|node| &node.edges);
    edges.for_each(|edge| incoming[edge.target.index()] += 1);
    let (locals, put_off) = (Locals::new(ir, graph), vec![false; incoming.len()]);
    let mut nester = Nester { ir, graph, dialect, constants, locals, incoming, put_off };

    let entry = &graph[NodeId::ENTRY];
    let mut flow = Flow::new(entry.block, entry.loc);
    let scope = Scope::default();
    nester.leave(&mut flow, scope, NodeId::ENTRY)?;
    nester.fill(&mut flow, scope)?;
    match graph.end {
        Some(end) => nester.place(&mut flow, scope, end)?,
        None if entry.block.terminator(nester.ir).is_some() => {}
        None => dialect.unreachable(&mut flow.builder(nester.ir)),
    }
    Ok(())
}

/// Where a block that is being filled will be.
#[derive(Clone, Copy, Default)]
struct Scope {
    zone: Zone,
    /// In how many arms, within the zone.
    arms: usize,
    /// In how many new ops.
    depth: usize,
}

struct Nester<'a> {
    ir: &'a mut Ir,
    graph: &'a Graph,
    dialect: &'a dyn ControlFlow,
    constants: Constants<'a>,
    locals: Locals,
    /// How many edges lead to each node.
    incoming: Vec<usize>,
    /// Whether each node was met past [`MAX_ARMS`].
    put_off: Vec<bool>,
}

impl Nester<'_> {
    /// Places nodes for as long as some are ready.
    #[recursive]
    fn fill(&mut self, flow: &mut Flow, scope: Scope) -> Result {
        if scope.depth >= MAX_NESTING {
            return Err(too_deep(self.ir, flow.loc));
        }
        loop {
            let mut ready = std::mem::take(&mut flow.reached);
            ready.sort_unstable();
            ready.dedup();
            ready.retain(|&node| self.admit(flow, scope, node));
            match ready[..] {
                [] => return Ok(()),
                [node] if flow.pending.len() == 1 => self.place(flow, scope, node)?,
                _ => self.dispatch(flow, scope, ready)?,
            }
        }
    }

    fn admit(&mut self, flow: &Flow, scope: Scope, node: NodeId) -> bool {
        let is_complete = flow.pending.get(&node) == Some(&self.incoming[node.index()]);
        is_complete && self.graph[node].zone == scope.zone && {
            let put_off = &mut self.put_off[node.index()];
            *put_off = scope.arms >= MAX_ARMS || *put_off && scope.arms > MAX_ARMS / 2;
            !*put_off
        }
    }

    /// Appends the only pending node.
    fn place(&mut self, flow: &mut Flow, scope: Scope, node: NodeId) -> Result {
        let args = self.enter(flow, node);
        match self.graph[node].cycle {
            Some(cycle) => self.repeat(flow, scope, node, cycle, args),
            None => self.append(flow, scope, node, &args),
        }
    }

    /// Takes a node out of a flow, and returns its arguments.
    fn enter(&mut self, flow: &mut Flow, node: NodeId) -> Vec<Value> {
        flow.pending.remove(&node);
        let block = self.graph[node].block;
        let count = block.args(self.ir).len();
        let arg = |index: usize| {
            let ty = block.args(self.ir)[index].ty(self.ir);
            let given = flow.variables.remove(&Variable::Arg(node, index));
            given.unwrap_or_else(|| self.constants.undefined(self.ir, ty))
        };
        (0..count).map(arg).collect()
    }

    /// Appends the ops of a node, and follows its edges.
    fn append(&mut self, flow: &mut Flow, scope: Scope, node: NodeId, args: &[Value]) -> Result {
        let block = self.graph[node].block;
        let defined = Vec::from_iter(definitions(self.ir, block).flat_map(|v| self.locals.get(v)));
        defined.iter().zip(args).for_each(|(&arg, &value)| self.locals.set_replacement(arg, value));
        while let Some(op) = block.first(self.ir) {
            self.locals.place_uses(self.ir, op);
            self.ir.move_op(op, InsertPoint::End(flow.block));
        }
        for local in defined.into_iter().filter(|&local| self.locals.is_needed(local)) {
            flow.variables.insert(Variable::Local(local), self.locals.replacement(local));
        }
        self.leave(flow, scope, node)
    }

    fn leave(&mut self, flow: &mut Flow, scope: Scope, node: NodeId) -> Result {
        let node = &self.graph[node];
        let origin = Some(node.block);
        (flow.loc, flow.next) = (node.loc, Next::Nothing);
        match (&node.exit, &node.edges[..]) {
            (Exit::Jump, [edge]) => self.follow(flow, edge),
            (&Exit::Branch(condition), [on_true, on_false]) => {
                let condition = self.locals.place_use(condition);
                if on_true.target == on_false.target {
                    let arms = [self.arm(flow, &[on_true]), self.arm(flow, &[on_false])];
                    return self.branch(flow, scope, origin, condition, arms);
                }
                self.follow(flow, on_true);
                self.follow(flow, on_false);
                let nodes = [on_true.target, on_false.target];
                flow.next = Next::Either { condition, nodes, origin };
            }
            (Exit::Switch(on, keys), edges) => {
                let on = self.locals.place_use(*on);
                return self.leave_by_switch(flow, scope, origin, on, keys, edges);
            }
            _ => {}
        }
        Ok(())
    }

    fn follow(&mut self, flow: &mut Flow, edge: &Edge) {
        for (index, arg) in edge.args.iter().enumerate() {
            let Some(arg) = *arg else { continue };
            flow.variables.insert(Variable::Arg(edge.target, index), self.locals.place_use(arg));
        }
        flow.reach(edge.target, 1);
        flow.next = Next::Node(edge.target);
    }

    /// A flow in a new block that follows some equal edges.
    fn arm(&mut self, outer: &Flow, edges: &[&Edge]) -> Flow {
        let mut arm = Flow::new(self.ir.create_block(), outer.loc);
        edges.iter().for_each(|edge| self.follow(&mut arm, edge));
        arm
    }

    fn is_needed(&self, variable: Variable) -> bool {
        match variable {
            Variable::Arg(..) => true,
            Variable::Local(local) => self.locals.is_needed(local),
        }
    }

    fn assign(&mut self, flow: &mut Flow, variable: Variable, value: Value) {
        if let Variable::Local(local) = variable {
            self.locals.set_replacement(local, value);
        }
        flow.variables.insert(variable, value);
    }
}
