//! Finding copies whose result depends on the order of their elements.

use super::layout::Points;
use super::view::View;
use crate::machine::Machine;
use crate::mistake::{MistakeKind, Outcome};

impl Machine<'_> {
    /// Checks that a copy writes none of its source, except an element to itself.
    ///
    /// # Errors
    /// If it does, and mistakes are looked for.
    pub fn require_no_overlap(&self, source: &View, target: &View) -> Outcome {
        let is_one_buffer = std::ptr::eq(source.buffer(), target.buffer());
        // The copy itself reports shapes that differ, and elements that aren't there.
        let is_possible = || {
            source.sizes() == target.sizes()
                && source.is_inside_buffer()
                && target.is_inside_buffer()
        };
        if !self.is_checked() || !is_one_buffer || !is_possible() {
            return Ok(());
        }
        let mut read = Vec::from_iter(Points::of(source.sizes()).map(|at| start(source, &at)));
        read.sort_unstable();
        for indices in Points::of(target.sizes()) {
            let written = start(target, &indices);
            let next = read.partition_point(|&bit| bit + source.element().bits() <= written);
            let overlaps =
                read.get(next).is_some_and(|&bit| bit < written + target.element().bits());
            if overlaps && written != start(source, &indices) {
                let message =
                    format_args!("writes element {indices:?}, which is part of its source");
                return Err(self.mistake(MistakeKind::UndefinedBehavior, message));
            }
        }
        Ok(())
    }
}

/// The first bit of an element.
fn start(view: &View, indices: &[i64]) -> u64 {
    view.bit_of(view.layout().position(indices)).expect("the view is inside its buffer")
}
