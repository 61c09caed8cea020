//! The classes of memrefs that may be views of one allocation, as a union-find structure.

use std::collections::{HashMap, HashSet};

use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Ir, Name, Value};
use petgraph::unionfind::UnionFind;

/// Something in the host's code that holds a memref. Symbols of one name in several modules are
/// taken for one, which only joins more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Value(Value),
    Global(Name),
    Parameter(Name, usize),
    Result(Name, usize),
}

/// The number of a holder. A class goes by that of its representative.
type Node = usize;

/// Values of other types than memrefs are ignored throughout.
#[derive(Debug)]
pub(crate) struct Classes {
    nodes: HashMap<Holder, Node>,
    sets: UnionFind<Node>,
    /// What may come from code that can't be seen.
    foreign: HashSet<Node>,
    /// What such code may get hold of.
    escaped: HashSet<Node>,
}

impl Classes {
    pub(crate) fn new() -> Self {
        Self {
            nodes: HashMap::new(),
            sets: UnionFind::new_empty(),
            foreign: HashSet::new(),
            escaped: HashSet::new(),
        }
    }

    pub(crate) fn join(&mut self, ir: &Ir, value: Value, holder: Holder) {
        if let Some(node) = self.memref_node(ir, value) {
            let other = self.node(holder);
            self.sets.union(node, other);
        }
    }

    /// Joins each value with the holder for its position.
    pub(crate) fn join_each(
        &mut self,
        ir: &Ir,
        values: &[Value],
        holder: impl Fn(usize) -> Holder,
    ) {
        for (position, &value) in values.iter().enumerate() {
            self.join(ir, value, holder(position));
        }
    }

    pub(crate) fn mark_foreign(&mut self, ir: &Ir, values: &[Value]) {
        for &value in values {
            let node = self.memref_node(ir, value);
            self.foreign.extend(node);
        }
    }

    pub(crate) fn mark_escaped(&mut self, ir: &Ir, values: &[Value]) {
        for &value in values {
            let node = self.memref_node(ir, value);
            self.escaped.extend(node);
        }
    }

    /// Moves the marks to the representatives. No join may follow.
    pub(crate) fn finish(&mut self) {
        for marked in [&mut self.foreign, &mut self.escaped] {
            *marked = marked.iter().map(|&node| self.sets.find_mut(node)).collect();
        }
    }

    /// For each of some values, whether it is a memref that overlaps none of the others.
    pub(crate) fn distinct(&mut self, ir: &Ir, values: &[Value]) -> Vec<bool> {
        let mut classes = Vec::new();
        for &value in values {
            let node = self.memref_node(ir, value);
            classes.push(node.map(|node| self.sets.find_mut(node)));
        }
        let memrefs = || classes.iter().flatten().copied();
        let mut members = HashMap::<Node, usize>::new();
        for class in memrefs() {
            *members.entry(class).or_default() += 1;
        }
        // A foreign memref may be any other that unseen code has.
        let is_foreign = |class: Node| self.foreign.contains(&class);
        let is_exposed = |class: Node| is_foreign(class) || self.escaped.contains(&class);
        let exposed_may_overlap =
            memrefs().any(is_foreign) && memrefs().filter(|&class| is_exposed(class)).count() > 1;
        let is_distinct =
            |class: Node| members[&class] == 1 && !(exposed_may_overlap && is_exposed(class));
        classes.iter().map(|class| class.is_some_and(is_distinct)).collect()
    }

    fn memref_node(&mut self, ir: &Ir, value: Value) -> Option<Node> {
        is_memref(ir, value.ty(ir)).then(|| self.node(Holder::Value(value)))
    }

    fn node(&mut self, holder: Holder) -> Node {
        *self.nodes.entry(holder).or_insert_with(|| self.sets.new_set())
    }
}
