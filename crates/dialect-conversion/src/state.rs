//! What a conversion knows besides the IR, with a journal of its own.
//!
//! Replacing an op only records what stands for its results. The op and its uses stay until the
//! conversion commits, so patterns always see the original operands beside the converted ones.

use std::any::{Any, TypeId};
use std::hash::Hash;

use gyre_ir_core::{HandleMap, Op, Value};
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

/// Where a value's stand-ins are in [`State::stand_ins`].
#[derive(Clone, Copy, Default)]
struct Mapping {
    /// One more than the position, or zero for a value that stands for itself.
    start: u32,
    len: u32,
}

type Memos = HashMap<TypeId, Box<dyn Any>>;
type Forget = Box<dyn FnOnce(&mut Memos)>;

/// The lengths of the lists of a [`State`]: a point that it can go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) marked: usize,
    mapped: usize,
    stand_ins: usize,
    forget: usize,
}

/// Each list only grows, so it is its own journal.
#[derive(Default)]
pub(crate) struct State {
    statuses: HandleMap<Op, Status>,
    /// Each op that got a status, oldest first, with the one that it had.
    pub(crate) marked: Vec<(Op, Status)>,
    mappings: HandleMap<Value, Mapping>,
    /// The values that have stand-ins, oldest first.
    pub(crate) mapped: Vec<Value>,
    stand_ins: Vec<Value>,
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

    /// Records what stands for a value from now on, or else a [refusal](State::refusal).
    #[inline]
    pub(crate) fn map(&mut self, value: Value, stand_ins: &[Value]) {
        // Following stand-ins now keeps chains short, and shows a cycle before it is closed.
        let mut resolved = Replacements::new();
        stand_ins.iter().for_each(|&stand_in| self.resolve(stand_in, &mut resolved));
        if self.is_mapped(value) {
            self.refusal = Some("would replace a value twice");
        } else if resolved.contains(&value) {
            // Valid input can ask for this: in a graph region, an op can be its own operand.
            self.refusal = Some("would replace a value by itself");
        } else {
            let start = self.stand_ins.len() as u32 + 1;
            self.mappings[value] = Mapping { start, len: resolved.len() as u32 };
            self.mapped.push(value);
            self.stand_ins.extend_from_slice(&resolved);
        }
    }

    #[inline]
    pub(crate) fn is_mapped(&self, value: Value) -> bool {
        self.mappings[value].start != 0
    }

    #[inline]
    fn stand_ins_of(&self, value: Value) -> Option<&[Value]> {
        let Mapping { start, len } = self.mappings[value];
        Some(&self.stand_ins[start.checked_sub(1)? as usize..][..len as usize])
    }

    /// Adds the values that stand for `value` now to a list. Stand-ins can be replaced in turn.
    #[inline]
    pub(crate) fn resolve(&self, mut value: Value, resolved: &mut Replacements) {
        loop {
            match self.stand_ins_of(value) {
                None => return resolved.push(value),
                Some(&[only]) => value = only,
                Some(several) => return self.resolve_each(several, resolved),
            }
        }
    }

    #[inline(never)]
    fn resolve_each(&self, values: &[Value], resolved: &mut Replacements) {
        values.iter().for_each(|&value| self.resolve(value, resolved));
    }

    /// The one value that stands for `value` now, if there is exactly one.
    #[inline]
    pub(crate) fn resolve_single(&self, mut value: Value) -> Option<Value> {
        while let Some(stand_ins) = self.stand_ins_of(value) {
            let &[only] = stand_ins else { return None };
            value = only;
        }
        Some(value)
    }

    pub(crate) fn recall<K: MemoKey>(&self, key: &K) -> Option<K::Value> {
        let table = self.memos.get(&TypeId::of::<K>())?;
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
        let Self { marked, mapped, stand_ins, forget, .. } = self;
        Mark {
            marked: marked.len(),
            mapped: mapped.len(),
            stand_ins: stand_ins.len(),
            forget: forget.len(),
        }
    }

    pub(crate) fn roll_back(&mut self, mark: Mark) {
        self.refusal = None;
        self.marked.drain(mark.marked..).rev().for_each(|(op, old)| self.statuses[op] = old);
        self.mapped
            .drain(mark.mapped..)
            .for_each(|value| self.mappings[value] = Mapping::default());
        self.stand_ins.truncate(mark.stand_ins);
        self.forget.drain(mark.forget..).rev().for_each(|forget| forget(&mut self.memos));
    }
}

fn table<K: MemoKey>(memos: &mut Memos) -> &mut HashMap<K, K::Value> {
    let new = || Box::new(HashMap::<K, K::Value>::new()) as Box<dyn Any>;
    let table = memos.entry(TypeId::of::<K>()).or_insert_with(new);
    table.downcast_mut().expect("each table is stored under the type of its keys")
}
