//! What a conversion knows besides the IR, with a journal of its own.
//!
//! Replacing an op only records what replaces its results. The op and its uses stay until the
//! conversion commits, so patterns always see the original operands beside the converted ones.

use std::any::{Any, TypeId};
use std::hash::Hash;

use gyre_ir_core::{HandleMap, Op, Value, recursive};
use hashbrown::HashMap;

use crate::types::{Materialization, Replacements, Types};

/// The key of something that patterns [remember](crate::Rewriter::remember) between ops.
pub trait MemoKey: Clone + Hash + Eq + 'static {
    /// What is remembered under such a key.
    type Value: Clone + 'static;
}

/// What the conversion has done with an op.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    #[default]
    Untouched,
    /// It is erased when the conversion commits.
    Replaced,
    /// It is inside an op that was replaced.
    Abandoned,
    /// It is recursively legal, or inside an op that is.
    Exempt,
    /// It is a cast that the conversion created, and will resolve.
    Placeholder(Materialization),
}

/// What replaces a value.
#[derive(Clone, Copy, Default)]
enum Mapping {
    #[default]
    Itself,
    One(Value),
    /// None or several: those at this position in [`State::lists`].
    List(u32),
}

/// A table for each type of key. There are few.
type Memos = Vec<(TypeId, Box<dyn Any>)>;
type Forget = Box<dyn FnOnce(&mut Memos)>;

/// The lengths of the lists of a [`State`]: a point that it can go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) marked: usize,
    mapped: usize,
    lists: usize,
    forget: usize,
}

/// Each list only grows, so it is its own journal.
#[derive(Default)]
pub(crate) struct State {
    statuses: HandleMap<Op, Status>,
    /// Each op that got a status, oldest first, with the one that it had.
    pub(crate) marked: Vec<(Op, Status)>,
    mappings: HandleMap<Value, Mapping>,
    /// The values that have replacements, oldest first.
    pub(crate) mapped: Vec<Value>,
    lists: Vec<Replacements>,
    memos: Memos,
    forget: Vec<Forget>,
    /// Why a replacement that the running pattern asked for can't be made.
    pub(crate) refusal: Option<&'static str>,
}

/// The cast of some values to some types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CastKey(pub(crate) Replacements, pub(crate) Types);

impl MemoKey for CastKey {
    type Value = Op;
}

impl State {
    /// A state with capacity for the replacements of some ops.
    pub(crate) fn for_ops(ops: usize) -> Self {
        Self { marked: Vec::with_capacity(ops), mapped: Vec::with_capacity(ops), ..Self::default() }
    }

    #[inline]
    pub(crate) fn status(&self, op: Op) -> Status {
        self.statuses[op]
    }

    /// Gives a status to an op, unless its fate is settled.
    #[inline]
    pub(crate) fn set_status(&mut self, op: Op, status: Status) {
        let slot = &mut self.statuses[op];
        if matches!(*slot, Status::Untouched | Status::Exempt) {
            self.marked.push((op, std::mem::replace(slot, status)));
        }
    }

    /// Records what replaces a value from now on, or else a [refusal](State::refusal).
    #[inline]
    pub(crate) fn map(&mut self, value: Value, replacements: &[Value]) {
        // Following replacements now keeps chains short, and shows a cycle before it is closed.
        let only = if let &[only] = replacements { self.resolve_single(only) } else { None };
        let (mapping, is_cycle) = match only {
            Some(only) => (Mapping::One(only), only == value),
            None => self.add_list(value, replacements),
        };
        let slot = &mut self.mappings[value];
        if !matches!(slot, Mapping::Itself) {
            self.refusal = Some("would replace a value twice");
        } else if is_cycle {
            // Valid input can ask for this: in a graph region, an op can be its own operand.
            self.refusal = Some("would replace a value by itself");
        } else {
            *slot = mapping;
            self.mapped.push(value);
        }
    }

    /// The mapping to any number of replacements, and whether `value` is among them.
    #[inline(never)]
    fn add_list(&mut self, value: Value, replacements: &[Value]) -> (Mapping, bool) {
        let mut resolved = Replacements::new();
        self.resolve_each(replacements, &mut resolved);
        let is_cycle = resolved.contains(&value);
        if let [only] = resolved[..] {
            return (Mapping::One(only), is_cycle);
        }
        self.lists.push(resolved);
        (Mapping::List(self.lists.len() as u32 - 1), is_cycle)
    }

    #[inline]
    pub(crate) fn is_mapped(&self, value: Value) -> bool {
        !matches!(self.mappings[value], Mapping::Itself)
    }

    /// Adds the values that replace `value` now to a list. Replacements can be replaced in turn.
    #[inline]
    pub(crate) fn resolve(&self, mut value: Value, resolved: &mut Replacements) {
        loop {
            match self.mappings[value] {
                Mapping::Itself => return resolved.push(value),
                Mapping::One(only) => value = only,
                Mapping::List(at) => return self.resolve_each(&self.lists[at as usize], resolved),
            }
        }
    }

    #[inline(never)]
    #[recursive]
    fn resolve_each(&self, values: &[Value], resolved: &mut Replacements) {
        values.iter().for_each(|&value| self.resolve(value, resolved));
    }

    /// The one value that replaces `value` now, if there is exactly one.
    #[inline]
    pub(crate) fn resolve_single(&self, mut value: Value) -> Option<Value> {
        loop {
            match self.mappings[value] {
                Mapping::Itself => return Some(value),
                Mapping::One(only) => value = only,
                Mapping::List(_) => return None,
            }
        }
    }

    #[inline]
    pub(crate) fn recall<K: MemoKey>(&self, key: &K) -> Option<K::Value> {
        let (_, table) = self.memos.iter().find(|memo| memo.0 == TypeId::of::<K>())?;
        table.downcast_ref::<HashMap<K, K::Value>>()?.get(key).cloned()
    }

    pub(crate) fn remember<K: MemoKey>(&mut self, key: K, value: K::Value) {
        let previous = table::<K>(&mut self.memos).insert(key.clone(), value);
        self.forget.push(Box::new(move |memos| match previous {
            Some(previous) => _ = table::<K>(memos).insert(key, previous),
            None => _ = table::<K>(memos).remove(&key),
        }));
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        let Self { marked, mapped, lists, forget, .. } = self;
        Mark {
            marked: marked.len(),
            mapped: mapped.len(),
            lists: lists.len(),
            forget: forget.len(),
        }
    }

    pub(crate) fn roll_back(&mut self, mark: Mark) {
        self.refusal = None;
        for (op, old_status) in self.marked.drain(mark.marked..).rev() {
            self.statuses[op] = old_status;
        }
        for value in self.mapped.drain(mark.mapped..) {
            self.mappings[value] = Mapping::Itself;
        }
        self.lists.truncate(mark.lists);
        for forget in self.forget.drain(mark.forget..).rev() {
            forget(&mut self.memos);
        }
    }
}

fn table<K: MemoKey>(memos: &mut Memos) -> &mut HashMap<K, K::Value> {
    let position = memos.iter().position(|memo| memo.0 == TypeId::of::<K>()).unwrap_or_else(|| {
        memos.push((TypeId::of::<K>(), Box::new(HashMap::<K, K::Value>::new())));
        memos.len() - 1
    });
    memos[position].1.downcast_mut().expect("each table is stored under the type of its keys")
}
