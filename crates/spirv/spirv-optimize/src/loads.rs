//! Replacing a load by the value that was last loaded or stored through the same pointer.
//!
//! Writes are stamped by a clock. A value is still in memory if nothing that could reach its
//! variable has been written since. The sweep sees every write on the way to an op before the op,
//! except in a cycle, whose start therefore counts as a write to everything.
//!
//! A barrier counts as one too, since other invocations may have written. But they run the same
//! code, so buffers stay as they are until the function's first write to one.

use gyre_ir_core::{Effects, Ir, Op, PagedMap, Value};
use gyre_rewrite_driver::{Arrival, Step, Visitor};
use gyre_spirv_dialect::enums::{MemoryAccess, StorageClass};
use gyre_spirv_dialect::ops::{
    AccessChain, AddressOf, ControlBarrier, Func, Load, Loop, Store, Variable,
};
use gyre_spirv_dialect::types;
use hashbrown::HashSet;

use crate::scoped::ScopedMap;
use crate::survey::{Global, Survey};

type Time = u32;

/// A variable that only pointers derived from it can reach, or all aliased buffers together.
#[derive(Clone, Copy)]
enum Memory {
    /// Nothing writes to it.
    Fixed,
    /// A storage buffer, with the time of its last write.
    Buffer(Time),
    /// Any other variable, likewise.
    Other(Time),
}

pub(crate) struct Loads<'a> {
    survey: &'a Survey,
    /// The globals of the survey, and then the variables of functions.
    memories: Vec<Memory>,
    /// The first aliased buffer, whose memory stands for that of all.
    aliased: Option<usize>,
    memory_of: PagedMap<Value, Option<u32>>,
    contents: ScopedMap<Value, (Value, Time)>,
    now: Time,
    /// When all memory may last have changed.
    unknown_write: Time,
    /// Whether the function may have written to any buffer so far.
    has_written_buffers: bool,
    /// The loops that are known to write to no buffer.
    reading_loops: HashSet<Op>,
}

impl<'a> Loads<'a> {
    pub(crate) fn new(survey: &'a Survey) -> Self {
        let memory = |global: &Global| match global.class {
            _ if global.is_fixed => Memory::Fixed,
            StorageClass::StorageBuffer => Memory::Buffer(0),
            _ => Memory::Other(0),
        };
        Self {
            survey,
            memories: survey.globals.iter().map(memory).collect(),
            aliased: survey.globals.iter().position(|it| it.is_aliased && it.is_plain),
            memory_of: PagedMap::default(),
            contents: ScopedMap::default(),
            now: 0,
            unknown_write: 0,
            has_written_buffers: true,
            reading_loops: HashSet::new(),
        }
    }

    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    fn global_memory(&self, ir: &Ir, address: AddressOf) -> Option<usize> {
        let position = self.survey.position(ir, address)?;
        match &self.survey.globals[position] {
            global if !global.is_plain => None,
            global if global.is_aliased => self.aliased,
            _ => Some(position),
        }
    }

    fn load(&mut self, ir: &mut Ir, op: Load, memory: u32) -> Step {
        let pointer = op.pointer(ir);
        let changed = match self.memories[memory as usize] {
            Memory::Fixed => 0,
            Memory::Buffer(time) if !self.has_written_buffers => time,
            Memory::Buffer(time) | Memory::Other(time) => time.max(self.unknown_write),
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
        let now = self.tick();
        if let Memory::Buffer(time) | Memory::Other(time) = &mut self.memories[memory as usize] {
            *time = now;
        }
        self.contents.set(op.pointer(ir), (op.value(ir), now));
    }

    /// A write in a loop also comes before the ops that precede it there.
    fn note_buffer_writes(&mut self, ir: &Ir, op: Op) {
        if !op.is::<Loop>(ir) {
            self.has_written_buffers = may_write_buffer(ir, op);
        } else if !self.reading_loops.contains(&op) {
            self.has_written_buffers = op.walk(ir).any(|op| may_write_buffer(ir, op));
            if !self.has_written_buffers {
                self.reading_loops.extend(op.walk(ir).filter(|op| op.is::<Loop>(ir)));
            }
        }
    }
}

impl Visitor for Loads<'_> {
    fn enter(&mut self, ir: &mut Ir, arrival: Arrival) {
        self.contents.open();
        let owner = arrival.block.parent(ir).expect("a block is in an op");
        if owner.is::<Func>(ir) && arrival.block.is_entry(ir) {
            self.has_written_buffers = false;
        }
        if arrival.closes_cycle {
            self.has_written_buffers |= !owner.is::<Loop>(ir);
            self.unknown_write = self.tick();
        }
    }

    fn leave(&mut self) {
        self.contents.close();
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        if !self.has_written_buffers {
            self.note_buffer_writes(ir, op);
        }
        if let Some(chain) = op.get::<AccessChain>(ir) {
            self.memory_of[op.result(ir)] = self.memory_of[chain.base(ir)];
        } else if let Some(address) = op.get::<AddressOf>(ir) {
            self.memory_of[op.result(ir)] = self.global_memory(ir, address).map(|it| it as u32);
        } else if op.is::<Variable>(ir) && op.discardable(ir).is_none() {
            self.memory_of[op.result(ir)] = Some(self.memories.len() as u32);
            self.memories.push(Memory::Other(0));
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

/// Whether an op itself may change a buffer. A barrier only shows what others have changed.
#[inline]
pub(crate) fn may_write_buffer(ir: &Ir, op: Op) -> bool {
    use StorageClass::{Function, Private, Workgroup};
    if op.own_effects(ir) != Effects::Writes || op.is::<ControlBarrier>(ir) {
        return false;
    }
    let class = plain_access(ir, op).and_then(|it| types::storage_class(ir, it.ty(ir)));
    !matches!(class, Some(Function | Private | Workgroup))
}
