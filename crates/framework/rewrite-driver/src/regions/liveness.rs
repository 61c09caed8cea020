//! Erases the block arguments and ops that nothing observable depends on, cycles included.

use gyre_ir_core::{Block, Definition, HandleMap, Ir, Op, Value};

/// An edge, and the position in [`Liveness::edges`] of the previous one to the same block.
struct Incoming {
    branch: Op,
    edge: usize,
    previous: Option<u32>,
}

/// Everything starts out dead, and liveness spreads from the ops that must stay.
#[derive(Default)]
struct Liveness {
    is_live: HandleMap<Value, bool>,
    is_needed: HandleMap<Op, bool>,
    pending: Vec<Value>,
    edges: Vec<Incoming>,
    last_edge_to: HandleMap<Block, Option<u32>>,
}

/// An op with regions is left to the driver, which erases it when its results are unused.
fn must_stay(ir: &Ir, op: Op) -> bool {
    !op.regions(ir).is_empty() || !op.is_removable(ir)
}

impl Liveness {
    fn mark(&mut self, values: &[Value]) {
        for &value in values {
            if !std::mem::replace(&mut self.is_live[value], true) {
                self.pending.push(value);
            }
        }
    }

    fn mark_needs_of(&mut self, ir: &Ir, op: Op) {
        if std::mem::replace(&mut self.is_needed[op], true) {
            return;
        }
        self.mark(&op.operands(ir)[..op.declared_operand_count(ir)]);
    }

    fn add_edges_of(&mut self, ir: &Ir, op: Op) {
        for (edge, (target, args)) in op.successors(ir).enumerate() {
            if args.len() == target.args(ir).len() {
                let previous = self.last_edge_to[target].replace(self.edges.len() as u32);
                self.edges.push(Incoming { branch: op, edge, previous });
            } else {
                // An unregistered op doesn't say which operands it passes on.
                self.mark(target.args(ir));
            }
        }
    }

    fn spread(&mut self, ir: &Ir) {
        while let Some(value) = self.pending.pop() {
            match value.definition(ir) {
                Definition::Result(op, _) => self.mark_needs_of(ir, op),
                Definition::Arg(block, index) => {
                    let mut next = self.last_edge_to[block];
                    while let Some(position) = next {
                        let Incoming { branch, edge, previous } = self.edges[position as usize];
                        self.mark(&branch.edge_args(ir, edge)[index..=index]);
                        next = previous;
                    }
                }
            }
        }
    }

    fn is_arg_live(&self, ir: &Ir, block: Block) -> Vec<bool> {
        block.args(ir).iter().map(|&arg| self.is_live[arg]).collect()
    }
}

pub(super) fn erase_dead(ir: &mut Ir, root: Op) -> bool {
    let mut liveness = Liveness::default();
    let mut removable = Vec::new();
    for op in root.walk(ir).skip(1) {
        if must_stay(ir, op) {
            liveness.mark_needs_of(ir, op);
            liveness.add_edges_of(ir, op);
        } else {
            removable.push(op);
        }
    }
    liveness.spread(ir);

    removable.retain(|&op| !liveness.is_needed[op]);
    removable.iter().for_each(|&op| ir.erase_op(op));

    // The blocks that have dead arguments, and the branches to them.
    let mut blocks = Vec::new();
    let mut branches = Vec::new();
    for &Incoming { branch, edge, .. } in &liveness.edges {
        let target = branch.edges(ir)[edge].target;
        if target.args(ir).iter().any(|&arg| !liveness.is_live[arg]) {
            blocks.push(target);
            branches.push(branch);
        }
    }
    branches.dedup();
    for branch in branches {
        let targets = branch.edges(ir).iter().map(|edge| liveness.is_arg_live(ir, edge.target));
        let mut keep = Vec::from_iter(targets).into_iter().flatten();
        ir.edit_successors(branch, |_, args| args.retain(|_| keep.next() == Some(true)));
    }
    for &block in &blocks {
        let keep = liveness.is_arg_live(ir, block);
        ir.retain_args(block, |index| keep[index]);
    }
    !removable.is_empty() || !blocks.is_empty()
}
