//! The control flow graph, apart from the IR, so that its edges are cheap to change.

use std::ops::{Index, IndexMut};

use gyre_ir_core::analysis::Cfg;
use gyre_ir_core::{Block, Diagnostic, InsertPoint, Ir, Loc, Op, Region, Result, Value};
use smallvec::{SmallVec, smallvec};

use crate::{ControlFlow, Exit};

/// A node of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) const ENTRY: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The part of the result in which a node must be placed. A loop is in the zone of its header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Zone {
    /// In no loop.
    #[default]
    Top,
    /// In the loop with this header, before its condition.
    Before(NodeId),
    /// In the loop with this header, after its condition.
    After(NodeId),
    /// The node stands for the end of the region, or of a loop's round.
    End,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub(crate) target: NodeId,
    /// `None` for an argument that won't be used.
    pub(crate) args: SmallVec<[Option<Value>; 4]>,
}

/// The nodes that belong to a loop's header.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cycle {
    /// The target of the edges that led back to the header.
    pub(crate) again: NodeId,
    /// Where control goes if the loop's condition holds: into [`Zone::After`], or to `again`.
    pub(crate) onward: NodeId,
}

#[derive(Debug)]
pub(crate) struct Node {
    /// Its arguments and ops. Only an [`Exit::Stop`] is still there as a terminator.
    pub(crate) block: Block,
    pub(crate) exit: Exit,
    pub(crate) loc: Loc,
    pub(crate) edges: SmallVec<[Edge; 2]>,
    /// An edge that is never taken, but keeps the node in a loop.
    pub(crate) tie: Option<NodeId>,
    pub(crate) zone: Zone,
    pub(crate) cycle: Option<Cycle>,
}

impl Node {
    pub(crate) fn new(block: Block, exit: Exit, loc: Loc, zone: Zone) -> Self {
        Self { block, exit, loc, edges: smallvec![], tie: None, zone, cycle: None }
    }

    /// The target of each edge, and then that of the tie.
    pub(crate) fn successor(&self, index: usize) -> Option<NodeId> {
        let tie = self.tie.filter(|_| index == self.edges.len());
        self.edges.get(index).map(|edge| edge.target).or(tie)
    }

    pub(crate) fn successors(&self) -> impl Iterator<Item = NodeId> {
        (0..).map_while(|index| self.successor(index))
    }
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) region: Region,
    pub(crate) nodes: Vec<Node>,
    /// The node with the one return that is left.
    pub(crate) end: Option<NodeId>,
}

impl Graph {
    /// Takes the branches and the unreachable blocks out of a region.
    pub(crate) fn take(ir: &mut Ir, region: Region, dialect: &dyn ControlFlow) -> Result<Self> {
        let cfg = Cfg::new(ir, region);
        for dead in Vec::from_iter(region.blocks(ir).filter(|&block| cfg.number(block).is_none())) {
            ir.erase_block(dead);
        }
        let id = |block| cfg.number(block).map(|number| NodeId(number as u32));
        let end = NodeId(cfg.blocks().len() as u32);
        let mut nodes = Vec::with_capacity(end.index() + 1);
        let mut returns = Vec::new();
        let edge = |target, args: &[Value]| Edge {
            target,
            args: args.iter().copied().map(Some).collect(),
        };
        for &block in cfg.blocks() {
            let last = block.last(ir).expect("a block among several has a terminator");
            let mut node = Node::new(block, dialect.exit(ir, last), last.loc(ir), Zone::Top);
            node.tie = dialect.declared_loop(block).and_then(id).filter(|&to| to != NodeId::ENTRY);
            let edges = last.successors(ir).filter_map(|(to, args)| Some(edge(id(to)?, args)));
            node.edges.extend(edges);
            match node.exit {
                Exit::Stop => {}
                Exit::Return => {
                    (node.exit, node.edges) = (Exit::Jump, smallvec![edge(end, last.operands(ir))]);
                    returns.push(last);
                }
                _ => ir.erase_op(last),
            }
            nodes.push(node);
        }
        nodes.extend(merge_returns(ir, region, &returns)?);
        Ok(Self { region, nodes, end: (!returns.is_empty()).then_some(end) })
    }

    pub(crate) fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }
}

/// Moves the first return to a block of its own, where it returns that block's arguments.
fn merge_returns(ir: &mut Ir, region: Region, returns: &[Op]) -> Result<Option<Node>> {
    let [kept, others @ ..] = returns else { return Ok(None) };
    for &other in others {
        if other.name(ir) != kept.name(ir) || !other.operand_types(ir).eq(kept.operand_types(ir)) {
            return Err(mixed_returns(ir, *kept, other));
        }
        ir.erase_op(other);
    }
    let types = Vec::from_iter(kept.operand_types(ir));
    let block = ir.append_block(region, &types);
    ir.move_op(*kept, InsertPoint::End(block));
    (0..types.len()).for_each(|index| ir.set_operand(*kept, index, block.args(ir)[index]));
    Ok(Some(Node::new(block, Exit::Stop, kept.loc(ir), Zone::End)))
}

fn mixed_returns(ir: &Ir, first: Op, other: Op) -> Diagnostic {
    let error = other.error(ir, "leaves its region in a second way, which can't be structured");
    error.note_at(ir, first.loc(ir), "the first way is here")
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}
