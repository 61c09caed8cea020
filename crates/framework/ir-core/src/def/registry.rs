//! Dialects, and the set of them that a context knows.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};

use hashbrown::HashMap;

use super::{DeclaredOp, OpKind};
use crate::attrs::{Attr, EnumDef, NamedAttr};
use crate::diagnostic::Result;
use crate::handle::HandleMap;
use crate::ir::{Ir, Op};
use crate::parse::Parser;
use crate::types::Type;

/// Behaviour that ops can opt into, usually a struct of function pointers.
///
/// An op gets one from [its declaration](super::OpDef::implements), from
/// [its dialect](Dialect::interfaces), or [from another crate](Registry::attach).
pub trait Interface: Any + Send + Sync {}

/// Reads a dialect's type from after its mnemonic.
pub type ParseType = fn(&mut Parser) -> Result<Type>;
/// Reads a dialect's attribute from after its mnemonic.
pub type ParseAttr = fn(&mut Parser) -> Result<Attr>;

/// Where on an op an attribute is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrSite {
    /// On the op itself.
    Op,
    /// On an argument of a function.
    Argument(usize),
    /// On a result of a function.
    Result(usize),
}

/// A namespace of ops, types and attributes.
pub struct Dialect {
    /// The prefix of its names.
    pub name: &'static str,
    /// The `OPS` list of each of its [`ops!`](crate::ops) blocks.
    pub ops: &'static [&'static [OpKind]],
    /// Its types, by mnemonic.
    pub types: &'static [(&'static str, ParseType)],
    /// Its attributes, by mnemonic.
    pub attrs: &'static [(&'static str, ParseAttr)],
    /// Its enum attributes.
    pub enums: &'static [&'static EnumDef],
    /// Checks an attribute whose name starts with the dialect's, on an op of any dialect.
    pub verify_attr: fn(&Ir, Op, AttrSite, NamedAttr) -> Result,
    /// Interfaces that each of its ops has, unless the op has its own.
    pub interfaces: &'static [&'static (dyn Any + Sync)],
}

impl fmt::Debug for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Dialect").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Dialect {
    /// A dialect with ops and nothing else.
    pub const fn new(name: &'static str, ops: &'static [&'static [OpKind]]) -> Self {
        let verify_attr = |_: &Ir, _, _, _| Ok(());
        Self { name, ops, types: &[], attrs: &[], enums: &[], verify_attr, interfaces: &[] }
    }

    /// Every op of the dialect.
    pub fn kinds(&self) -> impl Iterator<Item = OpKind> + Clone {
        self.ops.iter().copied().flatten().copied()
    }
}

/// What messages say about input that is MLIR, but not that of the registered dialects.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// The error for an op that is known to be missing, given its full name.
    pub absent_op: fn(&str) -> Option<String>,
    /// Whether a dialect, given its name, is one that another tool must lower first.
    pub needs_lowering: fn(&str) -> bool,
    /// A note for a line with a syntax error, if the line has a syntax that its op once had.
    pub former_syntax: fn(&str) -> Option<&'static str>,
}

/// A set of types that may hold more than was put in. Most searches for an interface find none,
/// and this ends them before they ask each candidate for its type.
#[derive(Clone, Copy, Default)]
struct TypeFilter(u64);

impl TypeFilter {
    #[inline]
    fn of(id: TypeId) -> Self {
        let mut filter = Self::default();
        id.hash(&mut filter);
        filter
    }

    #[inline]
    fn may_hold<T: Any>(self) -> bool {
        self.0 & Self::of(TypeId::of::<T>()).0 != 0
    }
}

/// Hashing a [`TypeId`], which is a hash already, adds it to the set.
impl Hasher for TypeFilter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 |= 1 << (bytes.iter().fold(0, |mixed, byte| mixed ^ byte) % 64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
struct Registered {
    dialect: Option<&'static Dialect>,
    attached: Vec<Box<dyn Any + Send + Sync>>,
    attached_types: TypeFilter,
    declared_types: TypeFilter,
}

/// The interfaces of an op's declaration, and then those of its dialect.
#[inline]
fn declared(
    kind: OpKind,
    dialect: Option<&'static Dialect>,
) -> impl Iterator<Item = &'static dyn Any> {
    let own = kind.def().interfaces.iter().map_while(|interface| *interface);
    let shared = dialect.map_or(&[][..], |dialect| dialect.interfaces).iter().copied();
    own.chain(shared).map(|interface| interface as &dyn Any)
}

/// The dialects that can be parsed, and the interfaces that other crates attach to their ops.
pub struct Registry {
    dialects: HashMap<&'static str, &'static Dialect>,
    by_name: HashMap<&'static str, OpKind>,
    ops: HandleMap<OpKind, Registered>,
    advice: Advice,
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Registry").field("dialects", &self.dialects()).finish_non_exhaustive()
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// A registry of the builtin dialect.
    pub fn new() -> Self {
        /// Enough for all of gyre's dialects, so that the table needn't grow as they are added.
        const EXPECTED_OPS: usize = 1792;
        let by_name = HashMap::with_capacity(EXPECTED_OPS);
        let advice =
            Advice { absent_op: |_| None, needs_lowering: |_| false, former_syntax: |_| None };
        let empty = Self { dialects: HashMap::new(), by_name, ops: HandleMap::new(), advice };
        empty.with(crate::builtin::register)
    }

    /// Applies a crate's `register` function.
    pub fn with(mut self, register: impl FnOnce(&mut Self)) -> Self {
        register(&mut self);
        self
    }

    /// Adds a dialect.
    pub fn add(&mut self, dialect: &'static Dialect) -> &mut Self {
        self.dialects.insert(dialect.name, dialect);
        for kind in dialect.kinds() {
            self.by_name.insert(kind.name(), kind);
            let op = &mut self.ops[kind];
            op.dialect = Some(dialect);
            declared(kind, op.dialect)
                .for_each(|interface| interface.type_id().hash(&mut op.declared_types));
        }
        self
    }

    /// Gives an op, or each op of a family, an interface.
    pub fn attach<V: DeclaredOp>(&mut self, interface: impl Interface + Clone) -> &mut Self {
        for &kind in V::KINDS {
            self.ops[kind].attached.push(Box::new(interface.clone()));
            interface.type_id().hash(&mut self.ops[kind].attached_types);
        }
        self
    }

    /// Sets what messages say about ops that are missing. At first they say nothing more.
    pub fn set_advice(&mut self, advice: Advice) -> &mut Self {
        self.advice = advice;
        self
    }

    /// What messages say about ops that are missing.
    pub fn advice(&self) -> Advice {
        self.advice
    }

    /// The dialect of a name.
    pub fn dialect(&self, name: &str) -> Option<&'static Dialect> {
        self.dialects.get(name).copied()
    }

    /// The dialect that an op was registered with.
    #[inline]
    pub fn dialect_of(&self, kind: OpKind) -> Option<&'static Dialect> {
        self.ops[kind].dialect
    }

    /// Every dialect, sorted by name.
    pub fn dialects(&self) -> Vec<&'static Dialect> {
        let mut dialects = Vec::from_iter(self.dialects.values().copied());
        dialects.sort_by_key(|dialect| dialect.name);
        dialects
    }

    /// The op of a full name.
    #[inline]
    pub fn op(&self, name: &str) -> Option<OpKind> {
        self.by_name.get(name).copied()
    }

    /// Every `I` that an op has: attached ones first, then its own, then its dialect's.
    #[inline]
    pub fn interfaces<I: Interface>(&self, kind: OpKind) -> impl Iterator<Item = &I> {
        let op = &self.ops[kind];
        let attached = if op.attached_types.may_hold::<I>() { &op.attached[..] } else { &[] };
        // An op of a dialect that isn't registered has no filter.
        let may_declare = op.dialect.is_none() || op.declared_types.may_hold::<I>();
        let declared = may_declare.then(|| declared(kind, op.dialect)).into_iter().flatten();
        let attached = attached.iter().filter_map(|interface| interface.downcast_ref());
        attached.chain(declared.filter_map(|interface| interface.downcast_ref()))
    }

    /// The first `I` that an op has.
    #[inline]
    pub fn interface<I: Interface>(&self, kind: OpKind) -> Option<&I> {
        self.interfaces(kind).next()
    }
}
