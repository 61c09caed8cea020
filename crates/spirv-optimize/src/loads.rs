//! Replacing a load by the value that was last loaded or stored through the same pointer.
//!
//! Writes are stamped by a clock. A value is still in memory if nothing that could reach its
//! variable has been written since. The sweep sees every write on the way to an op before the op,
//! except in a cycle, whose start therefore counts as a write to everything.

use gyre_ir_core::{Effects, Ir, Op, PagedMap, Value};
use gyre_rewrite_driver::{Arrival, Step, Visitor};
use gyre_spirv_dialect::enums::MemoryAccess;
use gyre_spirv_dialect::ops::{AccessChain, AddressOf, Load, Store, Variable};

use crate::Survey;
use crate::scoped::ScopedMap;

type Time = u32;

/// A variable that only pointers derived from it can reach.
#[derive(Clone, Copy)]
enum Memory {
    /// Nothing writes to it.
    Fixed,
    WrittenAt(Time),
}

pub(crate) struct Loads<'a> {
    survey: &'a Survey,
    /// The globals of the survey, and then the variables of functions.
    memories: Vec<Memory>,
    memory_of: PagedMap<Value, Option<u32>>,
    contents: ScopedMap<Value, (Value, Time)>,
    now: Time,
    /// When all memory may last have changed.
    unknown_write: Time,
}

impl<'a> Loads<'a> {
    pub(crate) fn new(survey: &'a Survey) -> Self {
        let memory = |is_fixed| if is_fixed { Memory::Fixed } else { Memory::WrittenAt(0) };
        let memories = survey.globals.iter().map(|global| memory(global.is_fixed)).collect();
        let (memory_of, contents) = Default::default();
        Self { survey, memories, memory_of, contents, now: 0, unknown_write: 0 }
    }

    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    fn load(&mut self, ir: &mut Ir, op: Load, memory: u32) -> Step {
        let pointer = op.pointer(ir);
        let changed = match self.memories[memory as usize] {
            Memory::Fixed => 0,
            Memory::WrittenAt(time) => time.max(self.unknown_write),
        };
        // A later visitor may have replaced the earlier load.
        let exists = |value: Value| value.defining_op(ir).is_none_or(|it| !it.is_erased(ir));
        if let Some((value, time)) = self.contents.get(pointer)
            && time >= changed
            && value != op.value(ir)
            && exists(value)
        {
            ir.replace_op(*op, &[value]);
            return Step::Changed;
        }
        self.contents.set(pointer, (op.value(ir), self.now));
        Step::Kept
    }

    fn store(&mut self, ir: &Ir, op: Store, memory: u32) {
        self.memories[memory as usize] = Memory::WrittenAt(self.tick());
        self.contents.set(op.pointer(ir), (op.value(ir), self.now));
    }
}

impl Visitor for Loads<'_> {
    fn enter(&mut self, _: &mut Ir, arrival: Arrival) {
        self.contents.open();
        if arrival.closes_cycle {
            self.unknown_write = self.tick();
        }
    }

    fn leave(&mut self) {
        self.contents.close();
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        if let Some(chain) = op.get::<AccessChain>(ir) {
            self.memory_of[op.result(ir)] = self.memory_of[chain.base(ir)];
        } else if let Some(address) = op.get::<AddressOf>(ir) {
            let position = self.survey.position(ir, address);
            let plain = position.filter(|&position| self.survey.globals[position].is_plain);
            self.memory_of[op.result(ir)] = plain.map(|position| position as u32);
        } else if op.is::<Variable>(ir) && op.discardable(ir).is_none() {
            self.memory_of[op.result(ir)] = Some(self.memories.len() as u32);
            self.memories.push(Memory::WrittenAt(0));
        } else if let Some(memory) = plain_access(ir, op).and_then(|it| self.memory_of[it]) {
            match op.get(ir) {
                Some(store) => self.store(ir, store, memory),
                None => return self.load(ir, op.get(ir).expect("it is no store"), memory),
            }
        } else if op.own_effects(ir) == Effects::Writes {
            self.unknown_write = self.tick();
        }
        Step::Kept
    }
}

/// The pointer of a load or a store that isn't volatile, and neither synchronizes nor rounds.
#[inline]
pub(crate) fn plain_access(ir: &Ir, op: Op) -> Option<Value> {
    let (pointer, access) = match op.get::<Load>(ir) {
        Some(load) => (load.pointer(ir), load.memory_access(ir)),
        None => {
            let store = op.get::<Store>(ir).filter(|store| !store.rounds(ir))?;
            (store.pointer(ir), store.memory_access(ir))
        }
    };
    let hints =
        MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL | MemoryAccess::NON_PRIVATE_POINTER;
    access.is_none_or(|access| hints.contains(access)).then_some(pointer)
}
