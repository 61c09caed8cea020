//! Finds the loops, gives each one header, and cuts the edges that lead back to it.
//!
//! A loop is a strongly connected component. Without the edges to its header, the components inside
//! it are its inner loops. So each node is visited once per loop around it.

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Ir, Result, Type};
use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use crate::Exit;
use crate::depth::too_deep;
use crate::graph::{Cycle, Edge, Graph, Node, NodeId, Zone};
use crate::values::Constants;

/// Makes the graph acyclic, and sets the zone of each node and the cycle of each header.
pub(crate) fn find(ir: &mut Ir, graph: &mut Graph, constants: &mut Constants) -> Result {
    let mut search = Search { graph, visits: Vec::new(), round: 0 };
    let mut bodies = vec![(NodeId::ENTRY, Zone::Top, 0)];
    while let Some((start, zone, depth)) = bodies.pop() {
        if depth >= MAX_NESTING {
            return Err(too_deep(ir, search.graph[start].loc));
        }
        let order = search.explore(start, zone);
        search.split_at_condition(start, &order);
        for &node in &order {
            let Some(mut members) = search.cycle_through(node) else { continue };
            let header = match search.entries(&members)[..] {
                [only] => only,
                ref all => *members.push_mut(search.add_dispatch(ir, constants, all)),
            };
            search.cut(header, &members);
            bodies.push((header, Zone::Before(header), depth + 1));
        }
    }
    Ok(())
}

/// What the search of one loop body has found out about a node.
#[derive(Clone, Default)]
struct Visit {
    round: u32,
    predecessors: SmallVec<[NodeId; 4]>,
    /// The first node of its strongly connected component.
    component: Option<NodeId>,
    /// Whether it can leave the loop before the next round.
    may_leave: bool,
}

struct Search<'a> {
    graph: &'a mut Graph,
    visits: Vec<Visit>,
    round: u32,
}

impl Search<'_> {
    fn visit(&mut self, node: NodeId) -> &mut Visit {
        &mut self.visits[node.index()]
    }

    /// `start` and the nodes of a zone, in reverse post-order.
    fn explore(&mut self, start: NodeId, zone: Zone) -> Vec<NodeId> {
        self.round += 1;
        self.visits.resize_with(self.graph.nodes.len(), Visit::default);
        let fresh = Visit { round: self.round, ..Visit::default() };
        *self.visit(start) = fresh.clone();
        let mut order = Vec::new();
        let mut stack = vec![(start, 0)];
        while let Some((node, index)) = stack.pop() {
            let Some(next) = self.graph[node].successor(index) else {
                order.push(node);
                continue;
            };
            stack.push((node, index + 1));
            if self.graph[next].zone == zone {
                if self.visit(next).round != fresh.round {
                    *self.visit(next) = fresh.clone();
                    stack.push((next, 0));
                }
                self.visit(next).predecessors.push(node);
            }
        }
        order.reverse();
        order
    }

    /// The nodes of a loop's body from which it can't be left before the next round, in order.
    fn tail(&mut self, header: NodeId, again: NodeId, body: &[NodeId]) -> Vec<NodeId> {
        let stays = |next: NodeId| next == again || self.graph[next].zone == Zone::Before(header);
        let leaves = |node: &Node| node.edges.is_empty() || !node.successors().all(stays);
        let mut stack = Vec::from_iter(body.iter().copied().filter(|&id| leaves(&self.graph[id])));
        while let Some(node) = stack.pop() {
            let visit = self.visit(node);
            if !std::mem::replace(&mut visit.may_leave, true) {
                stack.extend(&visit.predecessors);
            }
        }
        body.iter().copied().filter(|node| !self.visits[node.index()].may_leave).collect()
    }

    /// Puts the longest end of a loop's tail that has only one entry after the loop's condition.
    fn split_at_condition(&mut self, header: NodeId, body: &[NodeId]) {
        let Some(Cycle { again, .. }) = self.graph[header].cycle else { return };
        let tail = self.tail(header, again, body);
        let positions: HashMap<_, _> = tail.iter().copied().chain([again]).zip(0..).collect();
        let targets = |node: NodeId| {
            let Node { edges, tie, .. } = &self.graph[node];
            let all = edges.iter().map(|edge| edge.target).chain(tie.filter(|&to| to != again));
            all.filter_map(|target| positions.get(&target).copied())
        };
        // The earliest position that each end of the tail leads to. Inner loops lead backwards.
        let mut earliest = vec![usize::MAX; tail.len() + 1];
        for (position, &node) in tail.iter().enumerate().rev() {
            earliest[position] = targets(node).fold(earliest[position + 1], usize::min);
        }
        let others = body.iter().filter(|node| !positions.contains_key(*node));
        let Some(mut furthest) = others.flat_map(|&node| targets(node)).max() else { return };
        let Some(start) = (0..tail.len()).find(|&position| {
            let is_only_way = furthest == position && earliest[position] >= position;
            furthest = targets(tail[position]).fold(furthest, usize::max);
            is_only_way
        }) else {
            return;
        };
        self.graph[header].cycle = Some(Cycle { again, onward: tail[start] });
        tail[start..].iter().for_each(|&node| self.graph[node].zone = Zone::After(header));
    }

    /// The component of a node, if it is new and has a cycle. By Kosaraju's argument, it is what
    /// reaches the node and is in no component of an earlier node in reverse post-order.
    fn cycle_through(&mut self, first: NodeId) -> Option<Vec<NodeId>> {
        let (mut members, mut stack) = (Vec::new(), SmallVec::<[_; 8]>::from_iter([first]));
        if self.visit(first).component.is_some() {
            return None;
        }
        // The first node joins only if it is found again, through a cycle.
        while let Some(node) = stack.pop() {
            for index in 0..self.visit(node).predecessors.len() {
                let from = self.visit(node).predecessors[index];
                if self.visit(from).component.is_none() {
                    self.visit(from).component = Some(first);
                    members.push(from);
                    stack.push(from);
                }
            }
        }
        self.visit(first).component = Some(first);
        (!members.is_empty()).then_some(members)
    }

    fn entries(&self, members: &[NodeId]) -> Vec<NodeId> {
        let component = |node: NodeId| self.visits[node.index()].component;
        let is_entry = |&node: &NodeId| {
            let mut predecessors = self.visits[node.index()].predecessors.iter();
            predecessors.any(|&from| component(from) != component(node))
        };
        members.iter().copied().filter(is_entry).collect()
    }

    /// Leads all edges to the entries of an irreducible loop through a new node, which takes the
    /// number of an entry and the arguments of all. Whatever dominated a node still does.
    fn add_dispatch(
        &mut self,
        ir: &mut Ir,
        constants: &mut Constants,
        entries: &[NodeId],
    ) -> NodeId {
        let Node { loc, zone, .. } = self.graph[entries[0]];
        let block = ir.append_block(self.graph.region, &[Type::I32]);
        let exit = Exit::Switch(block.args(ir)[0], (1..entries.len() as u64).collect());
        let dispatch = self.graph.add(Node::new(block, exit, loc, zone));
        let mut places = HashMap::new();
        let mut sources = Vec::new();
        for (number, &target) in (0..).zip(entries) {
            places.insert(target, (constants.integer(ir, Type::I32, number), block.args(ir).len()));
            let types = Vec::from_iter(self.graph[target].block.arg_types(ir));
            let args = types.into_iter().map(|ty| Some(ir.add_arg(block, ty, loc))).collect();
            self.graph[dispatch].edges.push(Edge { target, args });
            sources.extend_from_slice(&self.visit(target).predecessors);
        }
        sources.sort_unstable();
        sources.dedup();
        for source in sources {
            let Node { edges, tie, .. } = &mut self.graph[source];
            *tie = tie.map(|to| if places.contains_key(&to) { dispatch } else { to });
            for edge in edges {
                let Some(&(number, start)) = places.get(&edge.target) else { continue };
                let mut args = smallvec![None; block.args(ir).len()];
                args[0] = Some(number);
                args[start..start + edge.args.len()].copy_from_slice(&edge.args);
                *edge = Edge { target: dispatch, args };
            }
        }
        dispatch
    }

    /// Puts a loop's nodes in a zone, and leads their edges to the header to the end of the round.
    fn cut(&mut self, header: NodeId, members: &[NodeId]) {
        let Node { block, loc, .. } = self.graph[header];
        let again = self.graph.add(Node::new(block, Exit::Unreachable, loc, Zone::End));
        self.graph[header].cycle = Some(Cycle { again, onward: again });
        for &member in members {
            let Node { edges, tie, zone, .. } = &mut self.graph[member];
            let targets = edges.iter_mut().map(|edge| &mut edge.target).chain(tie);
            targets.filter(|target| **target == header).for_each(|target| *target = again);
            if member != header {
                *zone = Zone::Before(header);
            }
        }
    }
}
