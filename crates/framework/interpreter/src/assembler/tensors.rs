//! Work on whole tensors.

use gyre_ir_core::types::TensorType;
use gyre_ir_core::{Op, Result, Value, ensure};

use super::Assembler;
use crate::memory::{Lifetime, Sharing};
use crate::mistake::MistakeKind;
use crate::register::{Lane, Register, Storage};

impl Assembler<'_> {
    /// Adds a step that gives `to` the elements of the tensor `from`, in a buffer that further
    /// steps may change. That is the buffer of `from` if nothing else needs it, so the current op
    /// must not read `from` afterwards.
    pub fn copy_tensor(&mut self, from: Value, to: Value) {
        let (from, to) = (self.source(from), self.view(to));
        self.step(move |machine| {
            let mut tensor = from.read(machine);
            let buffer = tensor.buffer();
            let is_temporary =
                buffer.lifetime == Lifetime::Static && buffer.sharing == Sharing::Thread;
            if !(is_temporary && tensor.is_unique()) {
                tensor = machine.tensor_from(&tensor)?;
            }
            machine.set_view(to, tensor);
            Ok(())
        });
    }

    /// Adds a loop for each dimension of a memref or a tensor, around the steps of `body`.
    ///
    /// # Errors
    /// Those of `body`.
    pub fn for_each_index(
        &mut self,
        array: Value,
        counters: &[Register],
        body: &mut dyn FnMut(&mut Self) -> Result,
    ) -> Result {
        let array = self.view(array);
        let sizes = self.allocator.take_lanes(counters.len() as u32);
        self.step(move |machine| {
            let array = machine.view(array);
            let is_empty = array.layout().count() == 0;
            for (register, &size) in sizes.iter().zip(array.sizes()) {
                machine[register] = Lane::index(if is_empty { 0 } else { size });
            }
            Ok(())
        });
        let bounds = counters.iter().zip(sizes.iter());
        let loops = Vec::from_iter(bounds.map(|(&counter, size)| self.loop_up_to(counter, size)));
        self.loop_nest(&loops, body)
    }

    /// Adds the steps of an elementwise op on tensors. `assemble` adds those for one element, and
    /// meanwhile each operand and result is one number.
    pub(super) fn on_each_element(
        &mut self,
        op: Op,
        assemble: impl Fn(&mut Self) -> Result,
    ) -> Result {
        let ir = self.ir;
        let values = Vec::from_iter(op.operands(ir).iter().copied().chain(op.results(ir)));
        let are_ranked = values.iter().all(|value| value.ty(ir).is::<TensorType>(ir));
        ensure!(
            ir,
            op,
            are_ranked,
            "can't be interpreted on memrefs, or on tensors without a rank"
        );
        self.allocate_results_like_operands(op);

        let rank = values[0].ty(ir).shape(ir).unwrap_or_default().len();
        let counters = Vec::from_iter(self.allocator.take_lanes(rank as u32).iter());
        let views = Vec::from_iter(values.iter().map(|&value| self.view(value)));
        let lanes = Vec::from_iter(values.iter().map(|&value| {
            let count = self.element(value).lanes();
            self.allocator.take_lanes(count as u32)
        }));
        let operand_count = op.operands(ir).len();
        self.for_each_index(values[0], &counters, &mut |asm| {
            for at in 0..operand_count {
                asm.load_lanes(views[at], counters.clone(), lanes[at]);
            }
            asm.rebind(&values, lanes.iter().copied().map(Storage::Lanes));
            assemble(asm)?;
            asm.rebind(&values, views.iter().copied().map(Storage::View));
            for at in operand_count..values.len() {
                asm.store_lanes(views[at], counters.clone(), lanes[at]);
            }
            Ok(())
        })
    }

    fn rebind(&mut self, values: &[Value], places: impl Iterator<Item = Storage>) {
        self.allocator.values.extend(values.iter().copied().zip(places));
    }

    fn allocate_results_like_operands(&mut self, op: Op) {
        let operands = Vec::from_iter(op.operands(self).iter().map(|&operand| self.view(operand)));
        let results = Vec::from_iter(op.results(self).map(|it| (self.view(it), self.element(it))));
        self.step(move |machine| {
            let first = machine.view(operands[0]);
            for &operand in &operands[1..] {
                let other = machine.view(operand);
                let (one, other) = (first.sizes(), other.sizes());
                if one != other {
                    let message = format_args!("has shapes that disagree: {one:?} and {other:?}");
                    return Err(machine.mistake(MistakeKind::OutOfBounds, message));
                }
            }
            for &(result, element) in &results {
                let tensor = machine.allocate_tensor(element, first.sizes())?;
                machine.set_view(result, tensor);
            }
            Ok(())
        });
    }
}
