//! The owner of everything that is interned: names, types, attributes and locations.

mod interner;
mod sources;

use std::any::TypeId;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::DefaultHashBuilder;

use self::interner::Interner;
use self::sources::SourceMap;
use crate::attrs::{Attr, AttrData, AttrKind};
use crate::def::Registry;
use crate::handle::{Handle, handle};
use crate::location::Annotation;
use crate::types::{DialectType, Type, TypeData, TypeKind};

handle! {
    /// An interned string, such as the name of a symbol or of an attribute.
    pub Name
}

impl Name {
    /// The name's text.
    #[inline]
    pub fn as_str(self, cx: &Context) -> &str {
        cx.names.get(self.index())
    }
}

pub(crate) struct TypeEntry {
    pub(crate) kind: TypeKind,
    /// The type as printed, kept from the first time.
    pub(crate) text: OnceLock<Box<str>>,
}

/// Interns names, types and attributes, so that equal ones have equal handles. It also keeps each
/// [`Source`](crate::Source) that was read in it, so that a location knows its file.
///
/// It only grows, is shared between threads, and frees everything when it is dropped. The value
/// of a handle depends on the order of interning, so it must not decide any output.
pub struct Context {
    registry: Arc<Registry>,
    hasher: DefaultHashBuilder,
    names: Interner<Box<str>>,
    types: Interner<TypeEntry>,
    attrs: Interner<AttrKind>,
    has_file_scoped_items: AtomicBool,
    /// Each Rust type of which a dialect's type has been interned.
    dialect_types: Mutex<Vec<TypeId>>,
    pub(crate) sources: SourceMap,
    pub(crate) annotations: boxcar::Vec<Annotation>,
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Context").field("registry", &self.registry).finish_non_exhaustive()
    }
}

impl Context {
    /// A context for IR made of the dialects in `registry`.
    pub fn new(registry: impl Into<Arc<Registry>>) -> Arc<Self> {
        let cx = Self {
            registry: registry.into(),
            hasher: DefaultHashBuilder::default(),
            names: Interner::new(256),
            types: Interner::new(256),
            attrs: Interner::new(2048),
            has_file_scoped_items: AtomicBool::new(false),
            dialect_types: Mutex::default(),
            sources: SourceMap::default(),
            annotations: boxcar::Vec::new(),
        };
        Type::intern_fixed(&cx);
        Attr::intern_fixed(&cx);
        Arc::new(cx)
    }

    /// The dialects that this context knows.
    #[inline]
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Interns a name.
    pub fn name(&self, text: &str) -> Name {
        let hash = self.hasher.hash_one(text);
        Name::at(self.names.intern(hash, text, |name, text| **name == **text, Box::from))
    }

    /// Interns a type.
    pub fn ty<T: TypeData>(&self, data: T) -> Type {
        Type::at(self.types.intern(
            self.hasher.hash_one((TypeId::of::<T>(), &data)),
            data,
            |entry, data| T::from_kind(&entry.kind) == Some(data),
            |data| {
                let kind = data.into_kind();
                if kind.is_file_scoped() {
                    self.has_file_scoped_items.store(true, Ordering::Relaxed);
                }
                if let TypeKind::Dialect(_) = kind {
                    self.note_dialect_type(TypeId::of::<T>());
                }
                TypeEntry { kind, text: OnceLock::new() }
            },
        ))
    }

    /// Interns an attribute.
    pub fn attr<A: AttrData>(&self, data: A) -> Attr {
        Attr::at(self.attrs.intern(
            self.hasher.hash_one((TypeId::of::<A>(), &data)),
            data,
            |kind, data| A::from_kind(kind) == Some(data),
            |data| {
                let kind = data.into_kind();
                if kind.is_file_scoped() {
                    self.has_file_scoped_items.store(true, Ordering::Relaxed);
                }
                kind
            },
        ))
    }

    /// Whether any `T` has been interned. If not, no IR has one, and none needs to be searched.
    pub fn has_interned<T: DialectType>(&self) -> bool {
        let known = self.dialect_types.lock().unwrap_or_else(PoisonError::into_inner);
        known.contains(&TypeId::of::<T>())
    }

    fn note_dialect_type(&self, id: TypeId) {
        let mut known = self.dialect_types.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains(&id) {
            known.push(id);
        }
    }

    /// Whether anything has been interned that a printed file gives an alias or a number.
    pub(crate) fn has_file_scoped_items(&self) -> bool {
        self.has_file_scoped_items.load(Ordering::Relaxed)
    }

    #[inline]
    pub(crate) fn type_entry(&self, ty: Type) -> &TypeEntry {
        self.types.get(ty.index())
    }

    #[inline]
    pub(crate) fn attr_kind(&self, attr: Attr) -> &AttrKind {
        self.attrs.get(attr.index())
    }
}

/// Declares an enum with one payload type per variant, and lets each payload be interned.
macro_rules! interned_kinds {
    (
        $(#[$doc:meta])*
        $kind:ident: $data:ident {
            $($(#[$variant_doc:meta])* $variant:ident($payload:ty),)*
            ..$dialect:ident
        }
    ) => {
        $(#[$doc])*
        #[derive(Debug)]
        #[non_exhaustive]
        pub enum $kind {
            $($(#[$variant_doc])* $variant($payload),)*
            /// One that a dialect defines.
            Dialect(Box<dyn $dialect>),
        }

        #[doc = concat!("A Rust value that can be interned as a [`", stringify!($kind), "`].")]
        pub trait $data: std::hash::Hash + Eq + Sized + 'static {
            /// Wraps the value for storage.
            fn into_kind(self) -> $kind;
            /// The stored value, if it is of this Rust type.
            fn from_kind(kind: &$kind) -> Option<&Self>;
        }

        $(impl $data for $payload {
            fn into_kind(self) -> $kind {
                $kind::$variant(self)
            }

            #[inline]
            fn from_kind(kind: &$kind) -> Option<&Self> {
                if let $kind::$variant(data) = kind { Some(data) } else { None }
            }
        })*

        impl<T: $dialect + std::hash::Hash + Eq> $data for T {
            fn into_kind(self) -> $kind {
                $kind::Dialect(Box::new(self))
            }

            #[inline]
            fn from_kind(kind: &$kind) -> Option<&Self> {
                let $kind::Dialect(data) = kind else { return None };
                (&**data as &dyn std::any::Any).downcast_ref()
            }
        }
    };
}
pub(crate) use interned_kinds;
