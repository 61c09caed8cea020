//! Where an op or a block argument came from.

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::attrs::{Attr, Location};
use crate::context::{Context, Name};
use crate::source::Source;

/// A place in a file, in 32 bits. It may also have the `loc(...)` that was written there, and the
/// name of the argument that is defined there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc(u32);

/// What the bits of a [`Loc`] mean.
enum Meaning {
    Unknown,
    /// A position among the sources of the context.
    Text(usize),
    /// An offset into an input that the context doesn't have.
    Offset(usize),
    /// The index of an [`Annotation`] in the context.
    Annotated(usize),
}

/// A place with more than fits in a [`Loc`].
#[derive(Clone, Default)]
pub(crate) struct Annotation {
    /// Has no annotation itself.
    place: Loc,
    /// Empty for none. It is interned only when asked for, which few are.
    argument_name: SmallVec<[u8; 16]>,
    /// Set late, since an alias for a location may be defined after its use.
    origin: OnceLock<Attr>,
}

impl Loc {
    /// No place at all.
    pub const UNKNOWN: Self = Self(0);
    /// How many bytes the sources of one context may have together.
    pub const MAX_OFFSET: usize = Self::FIRST_OFFSET as usize - 2;
    const FIRST_TEXT: u32 = 1;
    const FIRST_OFFSET: u32 = 2 << 30;
    const FIRST_ANNOTATED: u32 = 3 << 30;

    /// The place `offset` bytes into an input that is no [`Source`], such as a binary. Past 1 GiB
    /// it is no place. For text, use [`OpParser::loc_at`](crate::parse::OpParser::loc_at).
    #[inline]
    pub fn at(offset: usize) -> Self {
        if offset < (Self::FIRST_ANNOTATED - Self::FIRST_OFFSET) as usize {
            Self(Self::FIRST_OFFSET + offset as u32)
        } else {
            Self::UNKNOWN
        }
    }

    /// The place at a position that the context has given to a source.
    #[inline]
    pub(crate) fn in_text(position: usize) -> Self {
        Self(Self::FIRST_TEXT + position as u32)
    }

    fn meaning(self) -> Meaning {
        let since = |first: u32| (self.0 - first) as usize;
        match self.0 {
            0 => Meaning::Unknown,
            Self::FIRST_TEXT..Self::FIRST_OFFSET => Meaning::Text(since(Self::FIRST_TEXT)),
            Self::FIRST_OFFSET..Self::FIRST_ANNOTATED => Meaning::Offset(since(Self::FIRST_OFFSET)),
            Self::FIRST_ANNOTATED.. => Meaning::Annotated(since(Self::FIRST_ANNOTATED)),
        }
    }

    /// The file, and the byte offset into its text.
    pub fn place(self, cx: &Context) -> Option<(&Source, usize)> {
        match self.without_annotation(cx).meaning() {
            Meaning::Text(position) => cx.sources.find(position),
            _ => None,
        }
    }

    /// The byte offset into the file or the binary.
    pub fn offset(self, cx: &Context) -> Option<usize> {
        match self.without_annotation(cx).meaning() {
            Meaning::Offset(offset) => Some(offset),
            _ => self.place(cx).map(|(_, offset)| offset),
        }
    }

    /// The explicit location, a [`Location`] attribute.
    pub fn origin(self, cx: &Context) -> Option<Attr> {
        self.annotation(cx)?.origin.get().copied()
    }

    /// The name, without its `%`, of the argument that is defined here.
    pub fn argument_name(self, cx: &Context) -> Option<Name> {
        let name = str::from_utf8(&self.annotation(cx)?.argument_name).ok()?;
        (!name.is_empty()).then(|| cx.name(name))
    }

    /// The explicit location, or else the place in the file, with the column in bytes.
    pub fn to_attr(self, cx: &Context) -> Attr {
        if let Some(origin) = self.origin(cx) {
            return origin;
        }
        let Some((source, offset)) = self.place(cx) else { return cx.attr(Location::Unknown) };
        let (line, line_start) = source.line_of(offset);
        let start = (line as u32, (offset - line_start) as u32 + 1);
        cx.attr(Location::File { name: cx.name(source.name()), start, end: start })
    }

    /// The same with an explicit location.
    pub fn with_origin(self, cx: &Context, origin: Attr) -> Self {
        self.annotate(cx, |annotation| annotation.origin = origin.into())
    }

    /// The same for an argument that has a name.
    pub fn with_argument_name(self, cx: &Context, name: &str) -> Self {
        self.annotate(cx, |annotation| {
            annotation.argument_name = SmallVec::from_slice(name.as_bytes())
        })
    }

    /// The same with an explicit location that [`Loc::resolve_origin`] gives later.
    pub(crate) fn with_pending_origin(self, cx: &Context) -> Self {
        self.annotate(cx, |annotation| annotation.origin = OnceLock::new())
    }

    pub(crate) fn resolve_origin(self, cx: &Context, origin: Attr) {
        if let Some(annotation) = self.annotation(cx) {
            annotation.origin.get_or_init(|| origin);
        }
    }

    fn annotate(self, cx: &Context, change: impl FnOnce(&mut Annotation)) -> Self {
        let mut annotation = match self.annotation(cx) {
            Some(old) => old.clone(),
            None => Annotation { place: self, ..Annotation::default() },
        };
        change(&mut annotation);
        Self(Self::FIRST_ANNOTATED + cx.annotations.push(annotation) as u32)
    }

    fn annotation(self, cx: &Context) -> Option<&Annotation> {
        match self.meaning() {
            Meaning::Annotated(index) => cx.annotations.get(index),
            _ => None,
        }
    }

    fn without_annotation(self, cx: &Context) -> Self {
        self.annotation(cx).map_or(self, |annotation| annotation.place)
    }
}
