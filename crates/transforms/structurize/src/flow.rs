//! What is known at the end of a block that is being filled: where control may go, and with what.

use std::collections::BTreeMap;

use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Loc, Value};

use crate::graph::NodeId;
use crate::values::Local;

/// Something that a node which isn't placed yet will need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Variable {
    /// The argument of a node at a position.
    Arg(NodeId, usize),
    /// A value that is defined in the block, or in an op there.
    Local(Local),
}

/// Which of the pending nodes comes next.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Next {
    /// None: control doesn't get here.
    Nothing,
    /// This one.
    Node(NodeId),
    /// The first if an `i1` is true, and else the second.
    Either { condition: Value, nodes: [NodeId; 2], origin: Option<Block> },
    /// The one whose number an `i32` holds.
    Numbered(Value),
}

#[derive(Debug)]
pub(crate) struct Flow {
    pub(crate) block: Block,
    /// The location of the last branch.
    pub(crate) loc: Loc,
    /// The nodes that may come next, each with the number of its edges that end here.
    pub(crate) pending: BTreeMap<NodeId, usize>,
    /// Pending nodes that have got another edge since they were last considered.
    pub(crate) reached: Vec<NodeId>,
    pub(crate) next: Next,
    /// An argument that is missing here is undefined.
    pub(crate) variables: BTreeMap<Variable, Value>,
}

impl Flow {
    pub(crate) fn new(block: Block, loc: Loc) -> Self {
        let (pending, reached, variables) = Default::default();
        Self { block, loc, pending, reached, next: Next::Nothing, variables }
    }

    pub(crate) fn builder<'a>(&self, ir: &'a mut Ir) -> Builder<'a> {
        ir.builder(InsertPoint::End(self.block), self.loc)
    }

    pub(crate) fn reach(&mut self, node: NodeId, edges: usize) {
        *self.pending.entry(node).or_default() += edges;
        self.reached.push(node);
    }

    /// Takes a node's arguments away, by position.
    pub(crate) fn take_args(&mut self, node: NodeId) -> impl Iterator<Item = (Variable, Value)> {
        let all = Variable::Arg(node, 0)..=Variable::Arg(node, usize::MAX);
        self.variables.extract_if(all, |_, _| true)
    }

    /// Moves a pending node to a flow of its own, in another block.
    pub(crate) fn split_off(&mut self, node: NodeId, block: Block) -> Self {
        let mut arm = Self { next: Next::Node(node), ..Self::new(block, self.loc) };
        arm.reach(node, self.pending.remove(&node).unwrap_or(0));
        arm.variables.extend(self.take_args(node));
        arm
    }
}
