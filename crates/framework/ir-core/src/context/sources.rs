//! The texts that a context has read, laid end to end.
//!
//! One number then names a byte of any of them, which keeps a [`Loc`] small. Finding the text of
//! a position is a binary search, and takes no lock.

use std::sync::{Mutex, PoisonError};

use crate::location::Loc;
use crate::source::Source;

#[derive(Default)]
pub(crate) struct SourceMap {
    /// Each source with its first position, in order.
    sources: boxcar::Vec<(usize, Source)>,
    /// The first position that no source has.
    end: Mutex<usize>,
}

impl SourceMap {
    /// The first position of a source, unless too few are left.
    pub(crate) fn add(&self, source: &Source) -> Option<usize> {
        let mut end = self.end.lock().unwrap_or_else(PoisonError::into_inner);
        // A text that is read over and over must not use up the positions.
        if let Some((start, last)) = self.last_at_or_before(*end)
            && last == source
        {
            return Some(*start);
        }
        let start = *end;
        if start + source.len() > Loc::MAX_OFFSET {
            return None;
        }
        // The end of a text is a place in it too.
        *end = start + source.len() + 1;
        self.sources.push((start, source.clone()));
        Some(start)
    }

    /// The source that holds a position, and the offset into it.
    pub(crate) fn find(&self, position: usize) -> Option<(&Source, usize)> {
        let (start, source) = self.last_at_or_before(position)?;
        Some((source, position - start))
    }

    fn last_at_or_before(&self, position: usize) -> Option<&(usize, Source)> {
        let (mut low, mut high) = (0, self.sources.count());
        while low < high {
            let middle = low.midpoint(high);
            match self.sources.get(middle) {
                Some(&(start, _)) if start <= position => low = middle + 1,
                _ => high = middle,
            }
        }
        self.sources.get(low.checked_sub(1)?)
    }
}
