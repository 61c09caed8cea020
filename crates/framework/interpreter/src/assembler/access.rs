//! Reading and writing one element.

use gyre_ir_core::Value;

use super::Assembler;
use crate::memory::Indices;
use crate::poison::Sink;
use crate::register::{Register, Storage};

impl Assembler<'_> {
    /// Adds a step that reads an element of a memref or a tensor.
    pub fn load(&mut self, array: Value, indices: Vec<Register>, result: Value) {
        let array = self.view(array);
        match self.storage(result) {
            Storage::Lanes(result) => self.step(move |machine| {
                let mut at = Indices::new();
                machine.push_indices(&indices, Sink::Address, &mut at)?;
                machine.load(&machine.view(array), &at, result)
            }),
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
            Storage::Lanes(value) => self.step(move |machine| {
                let mut at = Indices::new();
                machine.push_indices(&indices, Sink::Address, &mut at)?;
                machine.store(&machine.view(array), &at, value)
            }),
            Storage::View(value) => self.step(move |machine| {
                let (array, indices) =
                    (machine.view(array), machine.indices(&indices, Sink::Address)?);
                let handle = machine.handle_of(machine.view(value));
                machine.write(machine.locate(&array, &indices)?, 0, handle)
            }),
        }
    }

    /// Adds a step that makes one tensor a copy of another, which further steps may change.
    pub fn copy_tensor(&mut self, from: Value, to: Value) {
        let (from, to) = (self.view(from), self.view(to));
        self.step(move |machine| {
            let tensor = machine.view(from);
            let copy = machine.allocate_tensor(tensor.element(), tensor.sizes())?;
            machine.copy(&tensor, &copy)?;
            machine.set_view(to, copy);
            Ok(())
        });
    }
}
