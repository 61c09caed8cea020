//! Which of the host's memrefs may be views of one allocation.
//!
//! This is Steensgaard's analysis: whatever hands a memref to another is in one class with it.
//! Code outside the file can't be seen. So a memref that comes from there may be any other that
//! does, and any that has escaped to there.

use std::collections::{HashMap, HashSet};

use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::calls::{CallsFunction, Returns};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Effects, Function, Ir, Name, Op, OpKind, Traits, Value};
use gyre_memref::GetGlobal;
use petgraph::unionfind::UnionFind;

use super::symbols::host_ops;
use crate::aliasing::is_restricted;

/// Ops that use the elements or the sizes of a memref. Any other op that does more than read, and
/// gives out no memref, may leave the memref itself somewhere.
const USERS_OF_CONTENTS: &[OpKind] = &[
    gyre_gpu::Dealloc::KIND,
    gyre_gpu::LaunchFunc::KIND,
    gyre_gpu::Memcpy::KIND,
    gyre_gpu::Memset::KIND,
    gyre_memref::CopyElements::KIND,
    gyre_memref::Dealloc::KIND,
    gyre_memref::Dim::KIND,
    gyre_memref::Store::KIND,
    gyre_affine::Store::KIND,
    gyre_vector::Store::KIND,
    gyre_vector::TransferWrite::KIND,
];

/// Something in the host's code that holds a memref. Symbols of one name in several modules are
/// taken for one, which only joins more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value(Value),
    Global(Name),
    Parameter(Name, usize),
    Result(Name, usize),
}

/// The number of a holder. A class goes by that of its representative.
type Node = usize;

/// The host's memrefs, in classes.
pub(super) struct Overlaps {
    nodes: HashMap<Holder, Node>,
    classes: UnionFind<Node>,
    /// What may come from outside the file.
    foreign: HashSet<Node>,
    /// What code outside the file may get hold of.
    escaped: HashSet<Node>,
}

impl Overlaps {
    pub(super) fn of(ir: &Ir, root: Op) -> Self {
        let mut overlaps = Self {
            nodes: HashMap::new(),
            classes: UnionFind::new_empty(),
            foreign: HashSet::new(),
            escaped: HashSet::new(),
        };
        let callees = Callees::of(ir, root);
        for op in host_ops(ir, root) {
            overlaps.follow(ir, op, &callees);
        }
        for set in [&mut overlaps.foreign, &mut overlaps.escaped] {
            *set = set.iter().map(|&node| overlaps.classes.find_mut(node)).collect();
        }
        overlaps
    }

    /// For each of some values, whether it is a memref that overlaps none of the others.
    pub(super) fn distinct(&mut self, ir: &Ir, values: &[Value]) -> Vec<bool> {
        let mut classes = Vec::new();
        for &value in values {
            let node = is_memref(ir, value.ty(ir)).then(|| self.node(Holder::Value(value)));
            classes.push(node.map(|node| self.classes.find_mut(node)));
        }
        let is_foreign = |class: Node| self.foreign.contains(&class);
        let is_exposed = |class: Node| is_foreign(class) || self.escaped.contains(&class);
        let memrefs = || classes.iter().flatten().copied();
        let any_is_foreign = memrefs().any(is_foreign);
        let several_are_exposed = memrefs().filter(|&class| is_exposed(class)).count() > 1;
        let mut members = HashMap::<Node, usize>::new();
        for class in memrefs() {
            *members.entry(class).or_default() += 1;
        }
        let is_distinct = |class: Node| {
            members[&class] == 1 && !(is_exposed(class) && any_is_foreign && several_are_exposed)
        };
        classes.iter().map(|class| class.is_some_and(is_distinct)).collect()
    }

    /// Joins the holders that an op hands memrefs between.
    fn follow(&mut self, ir: &Ir, op: Op, callees: &Callees) {
        let operands = op.operands(ir);
        let results = Vec::from_iter(op.results(ir));
        for (target, args) in op.successors(ir) {
            self.hand(ir, args, |at| Holder::Value(target.args(ir)[at]));
        }
        let callee = op.interface::<CallsFunction>(ir).and_then(|calls| calls.callee_of(ir, op));
        if let Some(function) = op.get::<Function>(ir) {
            self.enter(ir, function, callees);
        } else if let Some(callee) = callee {
            if callees.defined.contains(&callee) {
                self.hand(ir, operands, |at| Holder::Parameter(callee, at));
                self.hand(ir, &results, |at| Holder::Result(callee, at));
            }
            if callees.declared.contains(&callee) {
                self.escape(ir, operands);
                self.import(ir, &results);
            }
        } else if op.interface::<Returns>(ir).is_some()
            && let Some(function) = op.enclosing::<Function>(ir)
        {
            self.hand(ir, operands, |at| Holder::Result(function.sym_name(ir), at));
        } else if let Some(global) = op.get::<GetGlobal>(ir) {
            self.hand(ir, &results, |_| Holder::Global(global.global(ir)));
            self.escape(ir, &results);
        } else if op.is::<gyre_func::CallIndirect>(ir) {
            self.escape(ir, operands);
            self.import(ir, &results);
        } else if op.own_effects(ir) != Effects::Allocates && !op.is::<gyre_gpu::Alloc>(ir) {
            self.pass_through(ir, op, results);
        }
    }

    fn enter(&mut self, ir: &Ir, function: Function, callees: &Callees) {
        let Some(entry) = function.entry(ir) else { return };
        let name = function.sym_name(ir);
        self.hand(ir, entry.args(ir), |at| Holder::Parameter(name, at));
        if callees.has_unseen_callers(ir, function) {
            for (index, &arg) in entry.args(ir).iter().enumerate() {
                if !is_restricted(ir, function, index) {
                    self.import(ir, &[arg]);
                }
            }
        }
    }

    /// Any memref that an op gives out may be any that it takes in. Unless the op only computes
    /// with those, it may also be another, as when it is loaded from memory.
    fn pass_through(&mut self, ir: &Ir, op: Op, results: Vec<Value>) {
        let (mut taken, mut given) = (op.operands(ir).to_vec(), results);
        for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
            given.extend(block.args(ir));
            taken.extend(block.terminator(ir).map_or(&[][..], |end| end.operands(ir)));
        }
        taken.retain(|value| is_memref(ir, value.ty(ir)));
        let Some(&first) = given.iter().find(|value| is_memref(ir, value.ty(ir))) else {
            if may_keep_memrefs(ir, op) {
                self.escape(ir, &taken);
            }
            return;
        };
        self.hand(ir, &taken, |_| Holder::Value(first));
        self.hand(ir, &given, |_| Holder::Value(first));
        let only_computes =
            op.own_effects(ir) < Effects::Reads || op.has(ir, Traits::NESTED_EFFECTS);
        if taken.is_empty() || !only_computes {
            self.import(ir, &[first]);
        }
    }

    /// Joins each memref among some values with the holder for its position.
    fn hand(&mut self, ir: &Ir, values: &[Value], to: impl Fn(usize) -> Holder) {
        for (position, &value) in values.iter().enumerate() {
            if is_memref(ir, value.ty(ir)) {
                let (from, to) = (self.node(Holder::Value(value)), self.node(to(position)));
                self.classes.union(from, to);
            }
        }
    }

    fn import(&mut self, ir: &Ir, values: &[Value]) {
        let nodes = self.memref_nodes(ir, values);
        self.foreign.extend(nodes);
    }

    fn escape(&mut self, ir: &Ir, values: &[Value]) {
        let nodes = self.memref_nodes(ir, values);
        self.escaped.extend(nodes);
    }

    fn memref_nodes(&mut self, ir: &Ir, values: &[Value]) -> Vec<Node> {
        let memrefs = values.iter().filter(|value| is_memref(ir, value.ty(ir)));
        memrefs.map(|&value| self.node(Holder::Value(value))).collect()
    }

    fn node(&mut self, holder: Holder) -> Node {
        *self.nodes.entry(holder).or_insert_with(|| self.classes.new_set())
    }
}

/// Whether an op that gives out no memref may leave one where other code finds it.
fn may_keep_memrefs(ir: &Ir, op: Op) -> bool {
    let mut elements = op.operands(ir).iter().filter_map(|operand| operand.ty(ir).element(ir));
    if elements.any(|element| is_memref(ir, element)) {
        return true;
    }
    // What a terminator hands on is followed where it arrives.
    let is_harmless = op.has(ir, Traits::TERMINATOR)
        || op.own_effects(ir) == Effects::Reads
        || USERS_OF_CONTENTS.contains(&op.kind(ir));
    !is_harmless
}

/// How the host's functions are defined and used.
#[derive(Default)]
struct Callees {
    /// Those with a body.
    defined: HashSet<Name>,
    /// Those that are defined elsewhere.
    declared: HashSet<Name>,
    called: HashSet<Name>,
    /// The symbols that an op names other than to call them.
    indirect: HashSet<Name>,
}

impl Callees {
    fn of(ir: &Ir, root: Op) -> Self {
        let mut callees = Self::default();
        for op in host_ops(ir, root) {
            if let Some(function) = op.get::<Function>(ir) {
                match function.entry(ir) {
                    Some(_) => callees.defined.insert(function.sym_name(ir)),
                    None => callees.declared.insert(function.sym_name(ir)),
                };
            } else if let Some(calls) = op.interface::<CallsFunction>(ir) {
                callees.called.extend(calls.callee_of(ir, op));
            } else {
                let symbols = op.attrs(ir).iter().filter_map(|attr| attr.as_ref()?.get(ir));
                callees.indirect.extend(symbols.map(SymbolRef::leaf));
            }
        }
        callees
    }

    /// A private function that nothing calls counts, since no call shows what it is given.
    fn has_unseen_callers(&self, ir: &Ir, function: Function) -> bool {
        let name = function.sym_name(ir);
        function.visibility(ir) != Visibility::Private
            || self.indirect.contains(&name)
            || !self.called.contains(&name)
    }
}
