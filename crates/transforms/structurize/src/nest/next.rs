//! Turns the knowledge of which node comes next into values.

use gyre_ir_core::{Type, Value};

use super::Nester;
use crate::flow::{Flow, Next};
use crate::graph::NodeId;

impl Nester<'_> {
    /// Whether a node comes next, as an `i1` at the end of a flow.
    pub(super) fn goes_to(&mut self, flow: &Flow, node: NodeId) -> Value {
        match flow.next {
            Next::Node(next) => self.constants.bool(self.ir, next == node),
            Next::Either { condition, nodes, .. } if nodes[0] == node => condition,
            Next::Either { condition, nodes, .. } if nodes[1] == node => {
                self.dialect.not(&mut flow.builder(self.ir), condition)
            }
            Next::Nothing | Next::Either { .. } => self.constants.bool(self.ir, false),
            Next::Numbered(number) => {
                let wanted = self.number(node);
                self.dialect.equal(&mut flow.builder(self.ir), number, wanted)
            }
        }
    }

    /// The number of the node that comes next, as an `i32` at the end of a flow.
    pub(super) fn next_number(&mut self, flow: &Flow) -> Value {
        match flow.next {
            Next::Nothing => self.number(NodeId::ENTRY),
            Next::Node(next) => self.number(next),
            Next::Either { condition, nodes, .. } => {
                let [on_true, on_false] = nodes.map(|node| self.number(node));
                self.dialect.select(&mut flow.builder(self.ir), condition, on_true, on_false)
            }
            Next::Numbered(number) => number,
        }
    }

    fn number(&mut self, node: NodeId) -> Value {
        self.constants.integer(self.ir, Type::I32, node.0)
    }
}
