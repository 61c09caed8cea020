//! Attributes: constant data on ops, builtin or defined by a dialect.

mod builtin;
mod codecs;
mod elements;
mod enums;

use std::any::Any;
use std::fmt::{self, Debug, Display};

pub use self::builtin::*;
pub use self::codecs::*;
pub use self::elements::{DenseResourceAttr, ElementsAttr, SparseAttr, StringElementsAttr};
pub use self::enums::{EnumAttr, EnumDef, EnumStyle, Keywords, Spelling};
use crate::affine::{AffineMap, IntegerSet};
use crate::context::{Context, Name, interned_kinds};
use crate::handle::handle;
use crate::number::{Float, Int};
use crate::print::Printer;
use crate::types::{Type, TypeKind};

handle! {
    /// An interned attribute. Two attributes are equal if their handles are.
    pub Attr
}

/// An attribute that a dialect defines. With `Hash` and `Eq`, it can be given to
/// [`Context::attr`].
pub trait DialectAttr: Any + Debug + Send + Sync {
    /// Prints the whole attribute, from its `#`.
    fn print(&self, printer: &mut Printer);

    /// The type of the value that the attribute stands for.
    fn ty(&self) -> Option<Type> {
        None
    }
}

interned_kinds! {
    /// What an [`Attr`] is.
    AttrKind: AttrData {
        /// Mere presence.
        Unit(UnitAttr),
        /// An integer of up to 64 bits, or a boolean.
        Integer(IntegerAttr),
        /// An integer of more than 64 bits.
        WideInteger(WideIntegerAttr),
        /// A floating-point number.
        Float(Float),
        /// A string.
        String(Name),
        /// A string that is not UTF-8.
        Bytes(BytesAttr),
        /// A string with a type.
        TypedString(TypedStringAttr),
        /// A type.
        Type(Type),
        /// A list of attributes.
        Array(ArrayAttr),
        /// Attributes by name.
        Dictionary(DictionaryAttr),
        /// A reference to a symbol.
        SymbolRef(SymbolRef),
        /// A constant vector or tensor.
        Elements(ElementsAttr),
        /// A constant tensor of strings.
        StringElements(StringElementsAttr),
        /// A constant vector or tensor that is mostly zero.
        Sparse(SparseAttr),
        /// A constant vector or tensor whose data is at the end of the file.
        DenseResource(DenseResourceAttr),
        /// A list of numbers.
        DenseArray(DenseArrayAttr),
        /// The layout of a memref.
        Strided(StridedLayout),
        /// An affine map, which may be the layout of a memref too.
        AffineMap(AffineMap),
        /// The points that meet affine constraints.
        IntegerSet(IntegerSet),
        /// A location.
        Location(Location),
        /// An attribute with an identity of its own.
        Distinct(DistinctAttr),
        /// A keyword or a set of flags.
        Enum(EnumAttr),
        /// An attribute of an unregistered dialect.
        Opaque(OpaqueAttr),
        ..DialectAttr
    }
}

impl Attr {
    /// `unit`.
    pub const UNIT: Self = Self::at(0);
    /// `false`.
    pub const FALSE: Self = Self::at(1);
    /// `true`.
    pub const TRUE: Self = Self::at(2);

    pub(crate) fn intern_fixed(cx: &Context) {
        cx.attr(UnitAttr);
        Self::integer(cx, Type::I1, 0);
        Self::integer(cx, Type::I1, 1);
    }

    /// `true` or `false`.
    pub const fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// An integer of type `index` or of up to 64 bits, to which the value wraps around. For a float
    /// type, it is the nearest float.
    ///
    /// # Panics
    /// If the type is any other. [`Attr::from_bits`] takes any type.
    pub fn integer(cx: &Context, ty: Type, value: i64) -> Self {
        let width = match *ty.kind(cx) {
            TypeKind::Index(_) => 64,
            TypeKind::Integer(integer) => integer.width,
            TypeKind::Float(format) => return cx.attr(Float::from_signed(format, value)),
            _ => panic!("{} is not the type of a number", ty.display(cx)),
        };
        cx.attr(IntegerAttr { ty, value: Int::from_signed(value, width) })
    }

    /// The float of some type that is nearest to a value.
    ///
    /// # Panics
    /// If the type is not a float. [`Attr::from_bits`] takes any type.
    pub fn float(cx: &Context, ty: Type, value: f64) -> Self {
        let Some(&format) = ty.get(cx) else { panic!("{} is not a float type", ty.display(cx)) };
        cx.attr(Float::from_f64(format, value))
    }

    /// A string.
    pub fn string(cx: &Context, text: &str) -> Self {
        cx.attr(cx.name(text))
    }

    /// A constant of a scalar, vector or tensor type, from the bits of each element or of all.
    /// `None` if the type's elements are not integers or floats of up to 64 bits.
    pub fn from_bits(cx: &Context, ty: Type, bits: impl IntoIterator<Item = u64>) -> Option<Self> {
        let mut bits = bits.into_iter();
        Some(match (ty.kind(cx), ty.constant_width(cx)) {
            (_, Some(65..)) => return None,
            (TypeKind::Float(format), _) => cx.attr(Float::from_bits(*format, bits.next()?.into())),
            (_, Some(width)) => cx.attr(IntegerAttr { ty, value: Int::new(bits.next()?, width) }),
            (_, None) => {
                let width = ty.element(cx)?.constant_width(cx).filter(|&width| width <= 64)?;
                let bits = bits.map(|bits| Int::new(bits, width).unsigned());
                cx.attr(ElementsAttr::from_bits(cx, ty, bits)?)
            }
        })
    }

    /// What the attribute is.
    #[inline]
    pub fn kind(self, cx: &Context) -> &AttrKind {
        cx.attr_kind(self)
    }

    /// The attribute's contents, if it is an `A`.
    #[inline]
    pub fn get<A: AttrData>(self, cx: &Context) -> Option<&A> {
        A::from_kind(self.kind(cx))
    }

    /// Whether the attribute is an `A`.
    #[inline]
    pub fn is<A: AttrData>(self, cx: &Context) -> bool {
        self.get::<A>(cx).is_some()
    }

    /// The type of the value that the attribute stands for.
    #[inline]
    pub fn ty(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            AttrKind::Integer(IntegerAttr { ty, .. })
            | AttrKind::WideInteger(WideIntegerAttr { ty, .. })
            | AttrKind::TypedString(TypedStringAttr { ty, .. })
            | AttrKind::Sparse(SparseAttr { ty, .. })
            | AttrKind::DenseResource(DenseResourceAttr { ty, .. }) => Some(*ty),
            AttrKind::Float(value) => Some(Type::float(value.format())),
            AttrKind::Elements(elements) => Some(elements.ty()),
            AttrKind::StringElements(elements) => Some(elements.ty()),
            AttrKind::Opaque(opaque) => opaque.ty,
            AttrKind::Dialect(attr) => attr.ty(),
            _ => None,
        }
    }

    /// The [dense form](SparseAttr::to_dense) of a sparse constant, or else the attribute itself.
    #[must_use]
    pub fn densified(self, cx: &Context) -> Self {
        let dense = self.get::<SparseAttr>(cx).and_then(|sparse| sparse.to_dense(cx));
        dense.map_or(self, |elements| cx.attr(elements))
    }

    /// The value of `true` or `false`.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        (self == Self::TRUE || self == Self::FALSE).then_some(self == Self::TRUE)
    }

    /// The value of an integer of up to 64 bits.
    #[inline]
    pub fn as_int(self, cx: &Context) -> Option<Int> {
        self.get::<IntegerAttr>(cx).map(|integer| integer.value)
    }

    /// The value of an integer of exactly this type.
    #[inline]
    pub fn as_int_of(self, cx: &Context, ty: Type) -> Option<Int> {
        self.get::<IntegerAttr>(cx).filter(|integer| integer.ty == ty).map(|integer| integer.value)
    }

    /// The value of a float.
    #[inline]
    pub fn as_float(self, cx: &Context) -> Option<Float> {
        self.get(cx).copied()
    }

    /// The value of a float of exactly this type.
    #[inline]
    pub fn as_float_of(self, cx: &Context, ty: Type) -> Option<Float> {
        self.as_float(cx).filter(|value| Type::float(value.format()) == ty)
    }

    /// The value of a float, or of every element of a splat of floats of up to 64 bits.
    #[inline]
    pub fn splat_float(self, cx: &Context) -> Option<Float> {
        match self.kind(cx) {
            AttrKind::Float(value) => Some(*value),
            AttrKind::Elements(elements) if elements.is_splat() => {
                match elements.ty().scalar(cx).kind(cx) {
                    TypeKind::Float(format) if format.width() <= 64 => {
                        Some(Float::from_bits(*format, elements.bits(0).into()))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(self, cx: &Context) -> Option<&str> {
        self.get::<Name>(cx).map(|name| name.as_str(cx))
    }

    /// The attribute as text, for messages.
    pub fn display(self, cx: &Context) -> impl Display {
        fmt::from_fn(move |f| f.write_str(&Printer::render(cx, |printer| printer.attr(self))))
    }
}
