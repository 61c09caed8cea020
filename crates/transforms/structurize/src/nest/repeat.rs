//! Loops.

use gyre_ir_core::{Block, Result, Value};
use hashbrown::HashMap;

use super::{Nester, Scope};
use crate::flow::{Flow, Next};
use crate::graph::{Cycle, NodeId, Zone};
use crate::{Arm, Loop};

impl Nester<'_> {
    /// Appends a loop, and continues `flow` with its exits.
    pub(super) fn repeat(
        &mut self,
        flow: &mut Flow,
        scope: Scope,
        header: NodeId,
        Cycle { again, onward }: Cycle,
        inits: Vec<Value>,
    ) -> Result {
        let inside = |zone| Scope { zone, arms: 0, depth: scope.depth + 1 };
        flow.loc = self.graph[header].loc;
        let mut before = Flow::new(self.block_for(flow, &inits), flow.loc);
        let args = before.block.args(self.ir).to_vec();
        self.append(&mut before, inside(Zone::Before(header)), header, &args)?;
        self.fill(&mut before, inside(Zone::Before(header)))?;

        let condition = self.goes_to(&before, onward);
        let exits = before.pending.len() - usize::from(before.pending.contains_key(&onward));
        let exit_number = (exits > 1).then(|| self.next_number(&before));
        before.variables.retain(|&variable, _| self.is_needed(variable));
        let mut passed = Vec::new();
        let mut positions = HashMap::new();
        for value in before.variables.values().copied().chain(exit_number) {
            if value.block(self.ir) == Some(before.block) {
                positions.entry(value).or_insert_with(|| {
                    passed.push(value);
                    passed.len() - 1
                });
            }
        }
        let outside = |value, copies: &[Value]| positions.get(&value).map_or(value, |&i| copies[i]);

        let mut after = before.split_off(onward, self.block_for(flow, &passed));
        let args = after.block.args(self.ir).to_vec();
        after.variables.values_mut().for_each(|value| *value = outside(*value, &args));
        for (&variable, &value) in &before.variables {
            self.assign(&mut after, variable, outside(value, &args));
        }
        self.fill(&mut after, inside(Zone::After(header)))?;

        let parts = Loop {
            header: self.graph[header].block,
            inits,
            before: Arm { block: before.block, values: passed },
            condition,
            after: Arm { block: after.block, values: self.enter(&mut after, again) },
        };
        let op = self.dialect.repeat(&mut flow.builder(self.ir), parts);
        let results = Vec::from_iter(op.results(self.ir));
        for (variable, value) in before.variables {
            self.assign(flow, variable, outside(value, &results));
        }
        before.pending.iter().for_each(|(&node, &edges)| flow.reach(node, edges));
        flow.next = match (exit_number, before.pending.keys().next()) {
            (Some(number), _) => Next::Numbered(outside(number, &results)),
            (None, Some(&only)) => Next::Node(only),
            (None, None) => Next::Nothing,
        };
        Ok(())
    }

    /// A block with an argument for each value.
    fn block_for(&mut self, flow: &Flow, values: &[Value]) -> Block {
        let block = self.ir.create_block();
        values.iter().for_each(|value| _ = self.ir.add_arg(block, value.ty(self.ir), flow.loc));
        block
    }
}
