//! Ops that run one of several arms.

use std::collections::BTreeMap;

use gyre_ir_core::{Block, Builder, Op, Result, Value};
use hashbrown::{HashMap, HashSet};

use super::join::Column;
use super::{Nester, Scope};
use crate::flow::{Flow, Next};
use crate::graph::{Edge, NodeId, Zone};
use crate::{Arm, Case};

impl Nester<'_> {
    /// Places the nodes that are ready, each in an arm, while others may be next too.
    pub(super) fn dispatch(&mut self, flow: &mut Flow, scope: Scope, ready: Vec<NodeId>) -> Result {
        let on = match flow.next {
            Next::Either { condition, nodes, origin } => {
                let arms = nodes.map(|node| flow.split_off(node, self.ir.create_block()));
                return self.branch(flow, scope, origin, condition, arms);
            }
            _ => self.next_number(flow),
        };
        let mut nodes = ready.clone();
        let leaves_several = flow.pending.len() > ready.len() + 1;
        if !leaves_several {
            nodes.extend(flow.pending.keys().filter(|node| ready.binary_search(node).is_err()));
        }
        let mut arms =
            Vec::from_iter(nodes.iter().map(|&node| {
                (vec![u64::from(node.0)], flow.split_off(node, self.ir.create_block()))
            }));
        if leaves_several {
            let passing = Flow { next: flow.next, ..Flow::new(self.ir.create_block(), flow.loc) };
            arms.push((Vec::new(), passing));
        }
        match <[_; 2]>::try_from(arms) {
            Ok([(_, chosen), (_, other)]) => {
                let condition = self.goes_to(flow, nodes[0]);
                self.branch(flow, scope, None, condition, [chosen, other])
            }
            Err(arms) => self.switch(flow, scope, None, on, arms),
        }
    }

    /// Follows the edges of a switch. Equal edges share an arm.
    pub(super) fn leave_by_switch(
        &mut self,
        flow: &mut Flow,
        scope: Scope,
        origin: Option<Block>,
        on: Value,
        keys: &[u64],
        edges: &[Edge],
    ) -> Result {
        let mut positions: HashMap<_, _> = HashMap::from([(&edges[0], 0)]);
        let mut groups = vec![(Vec::new(), vec![&edges[0]])];
        let mut seen = HashSet::new();
        for (&key, edge) in keys.iter().zip(&edges[1..]) {
            let position = *positions.entry(edge).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Default::default);
            groups[position].0.extend(seen.insert(key).then_some(key));
            groups[position].1.push(edge);
        }
        if groups.len() == 1 {
            edges.iter().for_each(|edge| self.follow(flow, edge));
            return Ok(());
        }
        groups.rotate_left(1);
        let arms = groups.into_iter().map(|(keys, edges)| (keys, self.arm(flow, &edges))).collect();
        self.switch(flow, scope, origin, on, arms)
    }

    pub(super) fn branch(
        &mut self,
        flow: &mut Flow,
        scope: Scope,
        origin: Option<Block>,
        on: Value,
        arms: [Flow; 2],
    ) -> Result {
        let dialect = self.dialect;
        self.fork(flow, scope, Some(on), arms.into(), |b, arms| {
            dialect.branch(b, origin, on, arms.try_into().expect("a branch has two arms"))
        })
    }

    /// The last arm is the default.
    fn switch(
        &mut self,
        flow: &mut Flow,
        scope: Scope,
        origin: Option<Block>,
        on: Value,
        arms: Vec<(Vec<u64>, Flow)>,
    ) -> Result {
        let (dialect, (keys, arms)): (_, (Vec<_>, _)) = (self.dialect, arms.into_iter().unzip());
        self.fork(flow, scope, None, arms, |b, mut arms| {
            let default = arms.pop().expect("a switch has a default");
            let mut cases = Vec::new();
            for (keys, arm) in keys.into_iter().zip(arms) {
                // An earlier case has all the keys of one that can't be taken.
                match keys.is_empty() {
                    true => b.erase_block(arm.block),
                    false => cases.push(Case { keys, arm }),
                }
            }
            dialect.switch(b, origin, on, cases, default)
        })
    }

    /// Fills some arms, has an op created around them, and continues `flow` after it.
    fn fork(
        &mut self,
        flow: &mut Flow,
        scope: Scope,
        condition: Option<Value>,
        mut arms: Vec<Flow>,
        create: impl FnOnce(&mut Builder, Vec<Arm>) -> Op,
    ) -> Result {
        let mut by_variable = BTreeMap::<_, Column>::new();
        let passing = arms.iter().position(|arm| arm.pending.is_empty());
        for (position, arm) in arms.iter_mut().enumerate() {
            self.fill(arm, Scope { arms: scope.arms + 1, depth: scope.depth + 1, ..scope })?;
            arm.pending.iter().for_each(|(&node, &edges)| flow.reach(node, edges));
            for (&variable, &value) in arm.variables.iter().filter(|it| self.is_needed(*it.0)) {
                by_variable.entry(variable).or_default().push((position, value));
            }
        }
        // An arm without a node of its own goes on to those that were pending before.
        for (variable, column) in &mut by_variable {
            column.extend(passing.zip(flow.variables.get(variable).copied()));
        }
        let (variables, mut columns): (Vec<_>, Vec<_>) = by_variable.into_iter().unzip();
        columns.extend(self.join_next(flow, scope, condition, &arms));
        let mut joined = self.join(flow, &arms, &columns, create)?.into_iter();
        for (variable, value) in variables.into_iter().zip(&mut joined) {
            self.assign(flow, variable, value);
        }
        if let (Some(joined), Next::Either { condition: value, .. } | Next::Numbered(value)) =
            (joined.next(), &mut flow.next)
        {
            *value = joined;
        }
        Ok(())
    }

    /// Decides how `flow` tells its next node. If a column is returned, the value in `flow.next` is
    /// yet to be replaced by its result.
    fn join_next(
        &mut self,
        flow: &mut Flow,
        scope: Scope,
        condition: Option<Value>,
        arms: &[Flow],
    ) -> Option<Column> {
        let mut pending = flow.pending.keys().copied();
        let column: Column;
        match (pending.next(), pending.next(), pending.next()) {
            (None, ..) => flow.next = Next::Nothing,
            (Some(only), None, _) => flow.next = Next::Node(only),
            (Some(a), Some(b), None) => {
                if let (Some(condition), Next::Node(a), Next::Node(b)) =
                    (condition, arms[0].next, arms[1].next)
                {
                    flow.next = Next::Either { condition, nodes: [a, b], origin: None };
                    return None;
                }
                let nodes = if self.wants_true(scope, arms, b) { [b, a] } else { [a, b] };
                column = arms.iter().map(|arm| self.goes_to(arm, nodes[0])).enumerate().collect();
                flow.next = Next::Either { condition: column[0].1, nodes, origin: None };
                return Some(column);
            }
            _ => {
                column = arms.iter().map(|arm| self.next_number(arm)).enumerate().collect();
                flow.next = Next::Numbered(column[0].1);
                return Some(column);
            }
        }
        None
    }

    /// Whether a flag that is true for this node saves a negation.
    fn wants_true(&self, scope: Scope, arms: &[Flow], node: NodeId) -> bool {
        let tested = arms.iter().find_map(|arm| match arm.next {
            Next::Either { nodes: [on_true, _], .. } => Some(on_true),
            _ => None,
        });
        let onward = || match scope.zone {
            Zone::Before(header) => Some(self.graph[header].cycle?.onward),
            _ => None,
        };
        tested.or_else(onward) == Some(node)
    }
}
