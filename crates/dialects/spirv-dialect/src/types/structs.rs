//! Structs, which may have a name and then may contain pointers to themselves.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use gyre_ir_core::{Attr, Name, Type};

use crate::enums::Decoration;

/// A decoration with its value, as in `Block` or `MatrixStride=16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decorated {
    /// The decoration.
    pub decoration: Decoration,
    /// Its value, if it takes one. The text form reads a bare number as an `i64`.
    pub value: Option<Attr>,
}

impl From<Decoration> for Decorated {
    fn from(decoration: Decoration) -> Self {
        Self { decoration, value: None }
    }
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// Its type.
    pub ty: Type,
    /// Its distance in bytes from the struct's start. Either all members have one or none has.
    pub offset: Option<u32>,
    /// Its other decorations.
    pub decorations: Vec<Decorated>,
}

impl Member {
    /// A member without decorations.
    pub fn new(ty: Type, offset: Option<u32>) -> Self {
        Self { ty, offset, decorations: Vec::new() }
    }
}

/// What a struct contains.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StructBody {
    /// The members.
    pub members: Vec<Member>,
    /// The decorations of the struct as a whole.
    pub decorations: Vec<Decorated>,
}

impl StructBody {
    /// The order of decorations has no meaning, so it must not tell types apart.
    fn sorted(mut self) -> Self {
        let of_members = self.members.iter_mut().map(|member| &mut member.decorations);
        for decorations in of_members.chain([&mut self.decorations]) {
            decorations.sort_by_key(|decorated| decorated.decoration);
        }
        self
    }
}

/// `!spirv.struct<(f32 [0], i32 [4, NonWritable]), Block>` or `!spirv.struct<name, (f32)>`.
///
/// A struct with a name is identified by that alone, and gets its body after it is interned.
#[derive(Debug)]
pub struct StructType {
    name: Option<Name>,
    body: OnceLock<StructBody>,
}

impl StructType {
    /// A struct without a name.
    pub fn literal(body: StructBody) -> Self {
        Self { name: None, body: body.sorted().into() }
    }

    /// A struct without a name, offsets or decorations.
    pub fn of(types: impl IntoIterator<Item = Type>) -> Self {
        let members = types.into_iter().map(|ty| Member::new(ty, None)).collect();
        Self::literal(StructBody { members, decorations: Vec::new() })
    }

    /// The struct of a name. Intern it, and then call [`StructType::define`] on the interned one.
    pub fn named(name: Name) -> Self {
        Self { name: Some(name), body: OnceLock::new() }
    }

    /// Gives a named struct its body. Returns false if it has a different one already.
    #[must_use]
    pub fn define(&self, body: StructBody) -> bool {
        let body = body.sorted();
        *self.body.get_or_init(|| body.clone()) == body
    }

    /// The name, if it has one.
    pub fn name(&self) -> Option<Name> {
        self.name
    }

    /// The body, unless it is yet to be defined.
    pub fn body(&self) -> Option<&StructBody> {
        self.body.get()
    }

    /// The members.
    #[inline]
    pub fn members(&self) -> &[Member] {
        self.body().map_or(&[], |body| &body.members)
    }

    /// The decorations of the struct as a whole.
    pub fn decorations(&self) -> &[Decorated] {
        self.body().map_or(&[], |body| &body.decorations)
    }

    /// Whether the struct as a whole has a decoration.
    pub fn has(&self, decoration: Decoration) -> bool {
        self.decorations().iter().any(|decorated| decorated.decoration == decoration)
    }

    fn identity(&self) -> Result<Name, Option<&StructBody>> {
        self.name.ok_or(self.body())
    }
}

impl PartialEq for StructType {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for StructType {}

impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
