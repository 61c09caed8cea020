//! Reading and writing one element.

use gyre_ir_core::Value;

use super::Assembler;
use crate::memory::Indices;
use crate::poison::Sink;
use crate::register::{Register, Registers, Storage, ViewRegister};

impl Assembler<'_> {
    /// Adds a step that reads an element of a memref or a tensor.
    pub fn load(&mut self, array: Value, indices: Vec<Register>, result: Value) {
        let array = self.view(array);
        match self.storage(result) {
            Storage::Lanes(result) => self.load_lanes(array, indices, result),
            Storage::View(result) => self.step(move |machine| {
                let (array, indices) =
                    (machine.view(array), machine.indices(&indices, Sink::Address)?);
                let handle = machine.read(machine.locate(&array, &indices)?, 0)?;
                machine.set_view(result, machine.view_of(handle)?);
                Ok(())
            }),
        }
    }

    /// Adds a step that writes an element of a memref, or of a tensor that nothing has seen yet.
    pub fn store(&mut self, array: Value, indices: Vec<Register>, value: Value) {
        let array = self.view(array);
        match self.storage(value) {
            Storage::Lanes(value) => self.store_lanes(array, indices, value),
            Storage::View(value) => self.step(move |machine| {
                let (array, indices) =
                    (machine.view(array), machine.indices(&indices, Sink::Address)?);
                let handle = machine.handle_of(machine.view(value));
                machine.write(machine.locate(&array, &indices)?, 0, handle)
            }),
        }
    }

    pub(super) fn load_lanes(
        &mut self,
        array: ViewRegister,
        indices: Vec<Register>,
        result: Registers,
    ) {
        self.step(move |machine| {
            let mut at = Indices::new();
            machine.push_indices(&indices, Sink::Address, &mut at)?;
            machine.load(&machine.view(array), &at, result)
        });
    }

    pub(super) fn store_lanes(
        &mut self,
        array: ViewRegister,
        indices: Vec<Register>,
        value: Registers,
    ) {
        self.step(move |machine| {
            let mut at = Indices::new();
            machine.push_indices(&indices, Sink::Address, &mut at)?;
            machine.store(&machine.view(array), &at, value)
        });
    }
}
