//! Constants. Those with lanes are set when their routine is entered, so a loop doesn't repeat
//! that.

use gyre_ir_core::attrs::{ArrayAttr, AttrKind};
use gyre_ir_core::{Attr, Context, Op, Result, Value};

use super::Assembler;
use crate::memory::{Lifetime, MemoryKey, Sharing};
use crate::register::{Register, Storage};

impl Assembler<'_> {
    /// Gives an op's only result the value of an attribute: a number, the parts of a complex
    /// number, or the elements of a vector or a tensor.
    ///
    /// # Errors
    /// If the attribute is none of those.
    pub fn constant(&mut self, op: Op, value: Attr) -> Result {
        let (ir, result) = (self.ir, op.result(self.ir));
        match self.storage(result) {
            Storage::Lanes(registers) => {
                let value = value.densified(ir);
                let lanes = (0..registers.len()).map(|lane| lane_of(ir, value, lane));
                let Some(lanes) = lanes.collect::<Option<Vec<u64>>>() else {
                    return Err(op.error(ir, "has a value that can't be interpreted"));
                };
                self.constant_lanes(result, lanes);
            }
            Storage::View(register) => {
                let (key, ty) = (MemoryKey::of(op), result.ty(ir));
                let create = self.initialized_memory(op, ty, Some(value), Lifetime::Constant)?;
                self.step(move |machine| {
                    let view = machine.memory(key, Sharing::Program, &create)?;
                    machine.set_view(register, view);
                    Ok(())
                });
            }
        }
        Ok(())
    }

    /// Gives each lane of a value its bits.
    pub fn constant_lanes(&mut self, value: Value, bits: impl IntoIterator<Item = u64>) {
        let registers = self.lanes(value);
        self.allocator.constants.extend(registers.iter().zip(bits));
    }

    /// A register that always holds an `index`.
    pub fn constant_index(&mut self, value: i64) -> Register {
        let register = self.temporary();
        self.allocator.constants.push((register, value.cast_unsigned()));
        register
    }
}

fn lane_of(cx: &Context, constant: Attr, lane: usize) -> Option<u64> {
    match constant.kind(cx) {
        AttrKind::Integer(integer) => Some(integer.value.unsigned()),
        AttrKind::Float(float) => u64::try_from(float.bits()).ok(),
        AttrKind::Elements(elements) => Some(elements.bits(lane as u64)),
        AttrKind::Array(ArrayAttr(parts)) => lane_of(cx, *parts.get(lane)?, 0),
        _ => None,
    }
}
