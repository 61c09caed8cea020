//! Finding out that the driver has cut a loop short.
//!
//! Mesa's CPU driver gives an invocation 65,535 trips for all its loops. After those, it leaves
//! each loop at the end of the first trip. So the kernel is followed by a loop of two trips, which
//! reports if it has had fewer.

use std::collections::HashSet;

use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{
    Decoration, ExecutionModel, FunctionControl, LoopControl, SelectionControl, StorageClass, Word,
};

use crate::error::{Error, Result};
use crate::{Buffer, Device, Slot};

/// The trips of the probe. It reads them from its buffer, so that the driver can't unroll it.
const TRIPS: u32 = 2;

/// A probe's buffer has two words: the trips, and a flag that is set if it didn't get them.
pub(crate) struct LoopProbe {
    pub slot: Slot,
}

impl LoopProbe {
    /// Makes the entry point of some name run a probe after its function.
    pub(super) fn add(builder: &mut Builder, kernel: &str) -> Result<Self, dr::Error> {
        let slot = Slot { set: 0, binding: unused_binding(builder.module_ref()) };
        let (buffer, word_pointer) = declare_buffer(builder, slot);
        let wrapper = builder.id();
        let is_listed = builder.version() >= Some((1, 4));
        let function = redirect(builder.module_mut(), kernel, wrapper, is_listed.then_some(buffer));
        let function = function.ok_or(dr::Error::FunctionNotFound)?;
        build_wrapper(builder, [wrapper, function], buffer, word_pointer)?;
        Ok(Self { slot })
    }

    /// A buffer that any number of probes can share.
    pub fn buffer(device: &Device) -> Result<Buffer> {
        let mut buffer = Buffer::on_host(device, 8)?;
        buffer[..4].copy_from_slice(&TRIPS.to_ne_bytes());
        Ok(buffer)
    }

    /// Reads the buffer after a submission, and clears it for the next.
    pub fn check(buffer: &mut Buffer) -> Result<()> {
        let has_had_trips = buffer[4..] == [0; 4];
        buffer[4..].fill(0);
        if has_had_trips { Ok(()) } else { Err(Error::LoopCutShort) }
    }
}

fn unused_binding(module: &dr::Module) -> u32 {
    let binding = |decorate: &dr::Instruction| match decorate.operands[..] {
        [_, Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(it)] => Some(it),
        _ => None,
    };
    let used = HashSet::<u32>::from_iter(module.annotations.iter().filter_map(binding));
    (0..).find(|binding| !used.contains(binding)).expect("a module is finite")
}

/// Returns the variable, and the type of a pointer to one of its words.
fn declare_buffer(builder: &mut Builder, slot: Slot) -> (Word, Word) {
    let (class, decoration) = match builder.version() >= Some((1, 3)) {
        true => (StorageClass::StorageBuffer, Decoration::Block),
        false => (StorageClass::Uniform, Decoration::BufferBlock),
    };
    let (word, block) = (builder.type_int(32, 0), builder.id());
    builder.type_struct_id(Some(block), [word, word]);
    builder.decorate(block, decoration, []);
    for member in 0..2 {
        let offset = Operand::LiteralBit32(4 * member);
        builder.member_decorate(block, member, Decoration::Offset, [offset]);
    }
    let pointer = builder.type_pointer(None, class, block);
    let buffer = builder.variable(pointer, None, class, None);
    builder.decorate(buffer, Decoration::DescriptorSet, [Operand::LiteralBit32(slot.set)]);
    builder.decorate(buffer, Decoration::Binding, [Operand::LiteralBit32(slot.binding)]);
    (buffer, builder.type_pointer(None, class, word))
}

/// Leaves only one entry point, which now names `wrapper`, and returns the function that it named.
fn redirect(
    module: &mut dr::Module,
    name: &str,
    wrapper: Word,
    used: Option<Word>,
) -> Option<Word> {
    let (model, name) = (Operand::ExecutionModel(ExecutionModel::GLCompute), Operand::from(name));
    module.entry_points.retain(|it| it.operands[0] == model && it.operands[2] == name);
    let entry_point = module.entry_points.first_mut()?;
    let function = std::mem::replace(&mut entry_point.operands[1], Operand::IdRef(wrapper));
    entry_point.operands.extend(used.map(Operand::IdRef));
    module.execution_modes.retain(|mode| mode.operands[0] == function);
    for mode in &mut module.execution_modes {
        mode.operands[0] = Operand::IdRef(wrapper);
    }
    function.id_ref_any()
}

/// `function(); for (count = 0; count < buffer.trips; count++); if (count != trips) flag = 1;`
fn build_wrapper(
    b: &mut Builder,
    [wrapper, function]: [Word; 2],
    buffer: Word,
    word_pointer: Word,
) -> Result<(), dr::Error> {
    let (void, boolean, word) = (b.type_void(), b.type_bool(), b.type_int(32, 0));
    let signature = b.type_function(void, []);
    let [zero, one] = [0, 1].map(|number| b.constant_bit32(word, number));
    let [header, latch, after, report, end, next] = [(); 6].map(|()| b.id());

    b.begin_function(void, Some(wrapper), FunctionControl::NONE, signature)?;
    let entry = b.begin_block(None)?;
    b.function_call(void, None, function, [])?;
    let trips = b.access_chain(word_pointer, None, buffer, [zero])?;
    let trips = b.load(word, None, trips, None, [])?;
    b.branch(header)?;

    b.begin_block(Some(header))?;
    let count = b.phi(word, None, [(zero, entry), (next, latch)])?;
    let goes_on = b.u_less_than(boolean, None, count, trips)?;
    b.loop_merge(after, latch, LoopControl::DONT_UNROLL, [])?;
    b.branch_conditional(goes_on, latch, after, [])?;

    b.begin_block(Some(latch))?;
    b.i_add(word, Some(next), count, one)?;
    b.branch(header)?;

    b.begin_block(Some(after))?;
    let is_short = b.i_not_equal(boolean, None, count, trips)?;
    b.selection_merge(end, SelectionControl::NONE)?;
    b.branch_conditional(is_short, report, end, [])?;

    b.begin_block(Some(report))?;
    let flag = b.access_chain(word_pointer, None, buffer, [one])?;
    b.store(flag, one, None, [])?;
    b.branch(end)?;

    b.begin_block(Some(end))?;
    b.ret()?;
    b.end_function()
}
