//! Filling and copying whole views. Without the checks, contiguous ones are moved as bytes.

use std::ops::Range;

use super::layout::Points;
use super::view::View;
use crate::accelerator::{Offer, Residence};
use crate::machine::Machine;
use crate::mistake::{MistakeKind, Outcome};
use crate::register::Registers;

impl Machine<'_> {
    /// Writes the same value to each element of a view.
    ///
    /// # Errors
    /// As [`Machine::store`].
    pub fn fill(&mut self, view: &View, value: Registers) -> Outcome {
        let mut points = Points::of(view.sizes());
        if self.is_checked() || !view.is_block() {
            return points.try_for_each(|indices| self.store(view, &indices, value));
        }
        let Some(first) = points.next() else { return Ok(()) };
        self.before_overwrite(view)?;
        self.store(view, &first, value)?;
        let range = bytes_of(view);
        let bytes = &mut view.buffer_bytes_mut()[range];
        let mut filled = (view.element().bits() / 8) as usize;
        while filled < bytes.len() {
            let more = filled.min(bytes.len() - filled);
            bytes.copy_within(..more, filled);
            filled += more;
        }
        Ok(())
    }

    /// Copies each element of one view to another.
    ///
    /// # Errors
    /// If their shapes differ, and as [`Machine::load`] and [`Machine::store`].
    pub fn copy(&mut self, source: &View, target: &View) -> Outcome {
        let (from, to) = (source.sizes(), target.sizes());
        if from != to {
            let message = format_args!("copies from the shape {from:?} to the shape {to:?}");
            return Err(self.mistake(MistakeKind::OutOfBounds, message));
        }
        let are_blocks = source.is_block() && target.is_block() && source.layout().count() > 0;
        if !self.is_checked() && are_blocks && source.element() == target.element() {
            return self.copy_bytes(source, target);
        }
        Points::of(from).try_for_each(|at| self.copy_element(source, &at, target, &at))
    }

    /// Copies the element at some indices of one view to some indices of another.
    ///
    /// # Errors
    /// As [`Machine::load`] and [`Machine::store`].
    #[inline]
    pub fn copy_element(
        &mut self,
        source: &View,
        from: &[i64],
        target: &View,
        to: &[i64],
    ) -> Outcome {
        let (from, to) = (self.locate(source, from)?, self.locate(target, to)?);
        for lane in 0..source.element().lanes() {
            let value = self.read(from, lane)?;
            self.write(to, lane, value)?;
        }
        Ok(())
    }

    fn copy_bytes(&mut self, source: &View, target: &View) -> Outcome {
        self.require_alive(source)?;
        self.require_alive(target)?;
        if self.offer_copy(source, target)? == Offer::Taken {
            return Ok(());
        }
        self.before_read(source)?;
        self.before_overwrite(target)?;
        let (from, to) = (bytes_of(source), bytes_of(target));
        match source.shares_buffer(target) {
            true => target.buffer_bytes_mut().copy_within(from, to.start),
            false => target.buffer_bytes_mut()[to].copy_from_slice(&source.buffer_bytes()[from]),
        }
        Ok(())
    }

    /// What is overwritten as a whole needn't come back from a device.
    fn before_overwrite(&mut self, view: &View) -> Outcome {
        if view.is_whole_buffer() {
            self.require_host_bytes(view)?;
            view.set_residence(Residence::Host);
        }
        self.before_write(view)
    }
}

fn bytes_of(view: &View) -> Range<usize> {
    let Range { start, end } = view.byte_range();
    start as usize..end as usize
}
