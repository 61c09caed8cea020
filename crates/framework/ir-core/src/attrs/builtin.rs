//! The contents of the simpler builtin attributes.

use hashbrown::HashSet;
use num_bigint::BigInt;
use smallvec::SmallVec;

use super::Attr;
use crate::context::{Context, Name};
use crate::number::Int;
use crate::types::{Extent, Type};

/// `unit`: an attribute whose presence is all that it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitAttr;

/// `42 : i32` or `true`, for `index` and integer types of up to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerAttr {
    /// The type.
    pub ty: Type,
    /// The value, in the type's [constant width](Type::constant_width).
    pub value: Int,
}

/// An integer of a type wider than 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WideIntegerAttr {
    /// The type.
    pub ty: Type,
    /// The value, read as signed unless the type is unsigned.
    pub value: BigInt,
}

/// A string whose bytes are not UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BytesAttr(pub Box<[u8]>);

/// `"text" : type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypedStringAttr {
    /// The string without a type.
    pub text: Attr,
    /// Any type but `none`.
    pub ty: Type,
}

/// `distinct[0]<value>`: an attribute that differs from all with another number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DistinctAttr {
    /// The number in the source. A printed file numbers these attributes anew.
    pub id: u64,
    /// What it wraps.
    pub value: Attr,
}

/// `[1, "two", f32]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayAttr(pub Box<[Attr]>);

/// One entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    /// The key.
    pub name: Name,
    /// The value.
    pub value: Attr,
}

/// `{a = 1, b}`. The entries are sorted by name, and no name repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DictionaryAttr(Box<[NamedAttr]>);

impl DictionaryAttr {
    /// A dictionary of the entries. Of several with one name, the last counts.
    pub fn new(cx: &Context, entries: impl IntoIterator<Item = NamedAttr>) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.reverse();
        entries.sort_by_key(|entry| entry.name.as_str(cx));
        entries.dedup_by_key(|entry| entry.name);
        Self(entries.into())
    }

    /// The entries, sorted by name.
    pub fn entries(&self) -> &[NamedAttr] {
        &self.0
    }

    /// The value under a name.
    pub fn get(&self, cx: &Context, name: &str) -> Option<Attr> {
        let found = self.0.binary_search_by_key(&name, |entry| entry.name.as_str(cx));
        found.ok().map(|index| self.0[index].value)
    }

    /// A copy with one entry set, or with `None` removed.
    pub fn with(&self, cx: &Context, name: &str, value: Option<Attr>) -> Self {
        let name = cx.name(name);
        let others = self.0.iter().copied().filter(|entry| entry.name != name);
        Self::new(cx, others.chain(value.map(|value| NamedAttr { name, value })))
    }
}

/// `@outer::@inner`: a path of one or more names through nested symbol tables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolRef {
    /// The first name, which is looked up in the nearest symbol table.
    pub root: Name,
    /// The other names.
    pub nested: SmallVec<[Name; 2]>,
}

impl SymbolRef {
    /// The last name.
    pub fn leaf(&self) -> Name {
        self.nested.last().copied().unwrap_or(self.root)
    }
}

impl From<Name> for SymbolRef {
    fn from(root: Name) -> Self {
        Self { root, nested: SmallVec::new() }
    }
}

/// `array<i32: 1, 2>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseArrayAttr {
    /// An integer or floating-point type of up to 64 bits.
    pub element: Type,
    /// The bits of each element.
    pub bits: Box<[u64]>,
}

/// `strided<[8, 1], offset: ?>`: the layout of a memref, in elements.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StridedLayout {
    /// The distance between neighbours in each dimension.
    pub strides: SmallVec<[Extent; 2]>,
    /// Where the first element is.
    pub offset: Extent,
}

/// `loc(...)`: a place in the program that the IR was generated from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// `unknown`.
    Unknown,
    /// `"file":1:2`, or `"file":1:2 to 3:4`.
    File {
        /// The file's name.
        name: Name,
        /// The first line and column.
        start: (u32, u32),
        /// The last line and column.
        end: (u32, u32),
    },
    /// `"name"`, or `"name"(location)`.
    Named(Name, Option<Attr>),
    /// `callsite(callee at caller)`.
    CallSite {
        /// The place inside the function.
        callee: Attr,
        /// The place of the call.
        caller: Attr,
    },
    /// `fused<metadata>[location, ...]`.
    Fused(Option<Attr>, Box<[Attr]>),
}

impl Location {
    /// The simplest location that stands for all of `parts`.
    pub fn fuse(cx: &Context, metadata: Option<Attr>, parts: &[Attr]) -> Attr {
        let mut seen = HashSet::new();
        let flat = parts.iter().flat_map(|part| match part.get(cx) {
            Some(Self::Fused(inner, parts)) if *inner == metadata => parts,
            _ => std::slice::from_ref(part),
        });
        let known = flat.filter(|part| part.get(cx) != Some(&Self::Unknown));
        let mut parts = Vec::from_iter(known.copied().filter(|&part| seen.insert(part)));
        if parts.is_empty() {
            parts.push(cx.attr(Self::Unknown));
        }
        match parts[..] {
            [only] if metadata.is_none() => only,
            _ => cx.attr(Self::Fused(metadata, parts.into())),
        }
    }
}

/// An attribute of a dialect that is not registered, kept as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpaqueAttr {
    /// The dialect's name.
    pub dialect: Name,
    /// What follows the dialect's name, without the dot or the outer angle brackets.
    pub text: Name,
    /// The type after a colon.
    pub ty: Option<Type>,
}
