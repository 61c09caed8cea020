//! The operands, results, attributes, regions and successors that an op declares.

use std::cmp::Ordering;
use std::ops::Range;

use crate::attrs::{Attr, AttrCodec};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::parse::Parser;
use crate::print::Printer;
use crate::types::Type;
use crate::types::constraints::Constraint;

/// How many values, regions or successors one declared name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
}

impl Arity {
    /// Whether a group may have this many members.
    pub fn allows(self, count: usize) -> bool {
        match self {
            Self::One => count == 1,
            Self::Optional => count <= 1,
            Self::Variadic => true,
        }
    }
}

/// The position of an attribute among those that its op declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub u8);

/// A declared thing that has a type, by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// A group of operands.
    Operand(usize),
    /// A group of results.
    Result(usize),
    /// An attribute.
    Attr(Slot),
}

/// What decides the type of an operand or a result.
#[derive(Clone, Copy, Debug)]
pub enum TypeRule {
    /// It is free within a set.
    Within(Constraint),
    /// It is always this type.
    Fixed(Type),
    /// It is the type of another field.
    Same(Field),
    /// It is a function of the type of another field.
    Derived(Field, fn(&Context, Type) -> Option<Type>),
}

impl TypeRule {
    /// The one type that the rule allows, given a way to get the types of other fields.
    #[inline(always)]
    pub fn infer(&self, cx: &Context, type_of: impl Fn(Field) -> Option<Type>) -> Option<Type> {
        let source = match *self {
            Self::Within(_) => return None,
            Self::Fixed(ty) => return Some(ty),
            Self::Same(field) | Self::Derived(field, _) => type_of(field)?,
        };
        if let Self::Derived(_, derive) = *self { derive(cx, source) } else { Some(source) }
    }
}

/// A named group of operands or results.
#[derive(Debug)]
pub struct ValueDef {
    /// The name in formats and messages.
    pub name: &'static str,
    /// How many values it stands for.
    pub arity: Arity,
    /// What decides their types.
    pub rule: TypeRule,
}

/// A named group of regions or successors.
#[derive(Debug)]
pub struct PartDef {
    /// The name in formats and messages.
    pub name: &'static str,
    /// How many it stands for.
    pub arity: Arity,
}

/// Whether an op must have an attribute.
#[derive(Clone, Copy, Debug)]
pub enum Presence {
    /// It must.
    Required,
    /// It need not.
    Optional,
    /// An empty slot means this value, and this value is stored as an empty slot.
    Default(fn(&Context) -> Attr),
}

/// An attribute that an op declares.
#[derive(Debug)]
pub struct AttrDef {
    /// The name in the text form.
    pub name: &'static str,
    /// The name in formats.
    pub field: &'static str,
    /// Whether the op must have it.
    pub presence: Presence,
    pub(crate) description: &'static str,
    pub(crate) accepts: fn(&Context, Attr) -> bool,
    pub(crate) parse: fn(&mut Parser) -> Result<Attr>,
    pub(crate) print: fn(&mut Printer, Attr),
}

impl AttrDef {
    /// An attribute of the class `C`.
    pub const fn new<C: AttrCodec>(
        name: &'static str,
        field: &'static str,
        presence: Presence,
    ) -> Self {
        Self {
            name,
            field,
            presence,
            description: C::DESCRIPTION,
            accepts: |cx, attr| C::decode(cx, attr).is_some(),
            parse: C::parse,
            print: C::print,
        }
    }

    /// What an empty slot means.
    pub fn default(&self, cx: &Context) -> Option<Attr> {
        if let Presence::Default(default) = self.presence { Some(default(cx)) } else { None }
    }

    /// What is stored in the slot for a value.
    #[inline]
    pub(crate) fn stored(&self, cx: &Context, value: Option<Attr>) -> Option<Attr> {
        value.filter(|&value| Some(value) != self.default(cx))
    }
}

/// Everything that an op, or a family of ops, declares about its parts.
///
/// The arguments that an op passes to its successors follow its declared operands.
#[derive(Debug)]
pub struct Signature {
    /// The groups of operands.
    pub operands: &'static [ValueDef],
    /// The groups of results. At most one is not of arity one.
    pub results: &'static [ValueDef],
    /// The attributes, by slot.
    pub attrs: &'static [AttrDef],
    /// The groups of regions. Only the last may be variadic.
    pub regions: &'static [PartDef],
    /// The groups of successors. Only the last may be variadic.
    pub successors: &'static [PartDef],
    /// Whether several operand groups vary in size, so that an op must store their sizes.
    pub segmented: bool,
    /// How many operands the groups allow together.
    pub operand_count: Count,
    /// How many results.
    pub result_count: Count,
    /// How many regions.
    pub region_count: Count,
    /// How many successors.
    pub successor_count: Count,
}

impl Signature {
    /// The slot of the attribute that the text form calls `name`.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.attrs.iter().position(|attr| attr.name == name).map(|index| Slot(index as u8))
    }
}

/// What the arities of a list of groups add up to.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// The fewest members in all.
    pub least: usize,
    /// The most.
    pub most: usize,
    /// How many groups come before the first that varies in size.
    pub leading: usize,
}

impl Count {
    /// Whether the groups can have this many members in all.
    #[inline]
    pub fn allows(&self, total: usize) -> bool {
        (self.least..=self.most).contains(&total)
    }

    /// Which of `total` members belong to a group, when at most one group varies in size.
    /// If there are too few, the range lies outside them.
    #[inline]
    pub(crate) fn range(&self, total: usize, group: usize) -> Range<usize> {
        let varying = total.saturating_sub(self.least);
        match group.cmp(&self.leading) {
            Ordering::Less => group..group + 1,
            Ordering::Equal => group..group + varying,
            Ordering::Greater => group + varying - 1..group + varying,
        }
    }
}
