//! Where an op or a block argument came from.

use std::sync::OnceLock;

use crate::attrs::{Attr, Location};
use crate::context::Context;
use crate::source::Source;

/// A place in the source text, and optionally the `loc(...)` that was written there, in 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc(u32);

/// What a [`Loc`] with an explicit location stands for.
pub(crate) struct Annotation {
    offset: Option<u32>,
    /// Set late, since an alias for a location may be defined after its use.
    origin: OnceLock<Attr>,
}

impl Loc {
    /// No place at all.
    pub const UNKNOWN: Self = Self(0);
    /// The largest offset that a location can hold.
    pub const MAX_OFFSET: usize = Self::ANNOTATED as usize - 2;
    const ANNOTATED: u32 = 1 << 31;

    /// The place `offset` bytes into the source text, or no place past [`Loc::MAX_OFFSET`].
    #[inline]
    pub fn at(offset: usize) -> Self {
        if offset <= Self::MAX_OFFSET { Self(offset as u32 + 1) } else { Self::UNKNOWN }
    }

    /// The offset into the source text.
    pub fn offset(self, cx: &Context) -> Option<usize> {
        let offset = self.annotation(cx).map_or(self.0.checked_sub(1), |known| known.offset);
        offset.map(|offset| offset as usize)
    }

    /// The explicit location, a [`Location`] attribute.
    pub fn origin(self, cx: &Context) -> Option<Attr> {
        self.annotation(cx)?.origin.get().copied()
    }

    /// The explicit location, or else the place in `source`, with the column in bytes.
    pub fn to_attr(self, cx: &Context, source: &Source) -> Attr {
        let place = |offset| {
            let (line, line_start) = source.line_of(offset);
            let start = (line as u32, (offset - line_start) as u32 + 1);
            Location::File { name: cx.name(source.name()), start, end: start }
        };
        self.origin(cx).unwrap_or_else(|| cx.attr(self.offset(cx).map_or(Location::Unknown, place)))
    }

    /// The same place in the text, with an explicit location.
    pub fn with_origin(self, cx: &Context, origin: Attr) -> Self {
        let loc = self.with_pending_origin(cx);
        loc.resolve_origin(cx, origin);
        loc
    }

    pub(crate) fn with_pending_origin(self, cx: &Context) -> Self {
        let offset = self.offset(cx).map(|offset| offset as u32);
        let index = cx.annotations.push(Annotation { offset, origin: OnceLock::new() });
        Self(Self::ANNOTATED | index as u32)
    }

    pub(crate) fn resolve_origin(self, cx: &Context, origin: Attr) {
        if let Some(annotation) = self.annotation(cx) {
            annotation.origin.get_or_init(|| origin);
        }
    }

    fn annotation(self, cx: &Context) -> Option<&Annotation> {
        let index = self.0.checked_sub(Self::ANNOTATED)?;
        Some(&cx.annotations[index as usize])
    }
}
