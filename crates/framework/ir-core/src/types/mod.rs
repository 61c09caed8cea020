//! Types: the builtin ones, and the way for dialects to add their own.

mod builtin;
pub mod constraints;

use std::any::Any;
use std::fmt::{self, Debug, Display};

pub use self::builtin::*;
use crate::context::{Context, interned_kinds};
use crate::handle::{Handle, handle};
use crate::number::FloatFormat;
use crate::print::Printer;

handle! {
    /// An interned type. Two types are equal if their handles are.
    pub Type
}

/// A type that a dialect defines. With `Hash` and `Eq`, it can be given to [`Context::ty`].
pub trait DialectType: Any + Debug + Send + Sync {
    /// Prints the whole type, from its `!`.
    fn print(&self, printer: &mut Printer);

    /// For a type that `dense<...>` can have, the type of an element.
    fn element(&self) -> Option<Type> {
        None
    }

    /// For a type that `dense<...>` can have, its sizes.
    fn shape(&self) -> Option<Shape> {
        None
    }
}

interned_kinds! {
    /// What a [`Type`] is.
    TypeKind: TypeData {
        /// An integer.
        Integer(IntegerType),
        /// An integer of the target's choice.
        Index(IndexType),
        /// A floating-point number.
        Float(FloatFormat),
        /// No value.
        None(NoneType),
        /// A vector.
        Vector(VectorType),
        /// A buffer.
        MemRef(MemRefType),
        /// A buffer of unknown rank.
        UnrankedMemRef(UnrankedMemRefType),
        /// A tensor.
        Tensor(TensorType),
        /// A tensor of unknown rank.
        UnrankedTensor(UnrankedTensorType),
        /// A complex number.
        Complex(ComplexType),
        /// A tuple.
        Tuple(TupleType),
        /// A function.
        Function(FunctionType),
        /// A type of an unregistered dialect.
        Opaque(OpaqueType),
        ..DialectType
    }
}

/// The common types have the same handle in every context.
impl Type {
    /// `i1`.
    pub const I1: Self = Self::at(0);
    /// `i8`.
    pub const I8: Self = Self::at(1);
    /// `i16`.
    pub const I16: Self = Self::at(2);
    /// `i32`.
    pub const I32: Self = Self::at(3);
    /// `i64`.
    pub const I64: Self = Self::at(4);
    /// `index`.
    pub const INDEX: Self = Self::at(5);
    /// `none`.
    pub const NONE: Self = Self::at(6);
    /// Where the floating-point types start.
    const FLOATS: usize = 7;
    /// `f16`.
    pub const F16: Self = Self::float(FloatFormat::F16);
    /// `bf16`.
    pub const BF16: Self = Self::float(FloatFormat::BF16);
    /// `f32`.
    pub const F32: Self = Self::float(FloatFormat::F32);
    /// `f64`.
    pub const F64: Self = Self::float(FloatFormat::F64);

    /// The floating-point type of a format.
    pub const fn float(format: FloatFormat) -> Self {
        Self::at(Self::FLOATS + format as usize)
    }

    pub(crate) fn intern_fixed(cx: &Context) {
        for width in [1, 8, 16, 32, 64] {
            cx.ty(IntegerType::signless(width));
        }
        cx.ty(IndexType);
        cx.ty(NoneType);
        for format in FloatFormat::ALL {
            assert_eq!(cx.ty(format), Self::float(format));
        }
    }
}

impl Type {
    /// The signless integer type of a width.
    #[inline]
    pub fn integer(cx: &Context, width: u32) -> Self {
        match width {
            1 => Self::I1,
            32 => Self::I32,
            64 => Self::I64,
            _ => cx.ty(IntegerType::signless(width)),
        }
    }

    /// What the type is.
    #[inline]
    pub fn kind(self, cx: &Context) -> &TypeKind {
        &cx.type_entry(self).kind
    }

    /// The type's contents, if it is a `T`.
    #[inline]
    pub fn get<T: TypeData>(self, cx: &Context) -> Option<&T> {
        T::from_kind(self.kind(cx))
    }

    /// Whether the type is a `T`.
    #[inline]
    pub fn is<T: TypeData>(self, cx: &Context) -> bool {
        self.get::<T>(cx).is_some()
    }

    /// The width of an integer or floating-point type. `index` has none.
    #[inline]
    pub fn bit_width(self, cx: &Context) -> Option<u32> {
        match self.kind(cx) {
            TypeKind::Integer(integer) => Some(integer.width),
            TypeKind::Float(format) => Some(format.width()),
            _ => None,
        }
    }

    /// The width in which constants of a scalar type are kept: 64 for `index`.
    #[inline]
    pub fn constant_width(self, cx: &Context) -> Option<u32> {
        if self == Self::INDEX { Some(64) } else { self.bit_width(cx) }
    }

    /// The type of one lane of a vector or one element of a tensor; any other type itself.
    #[inline]
    pub fn scalar(self, cx: &Context) -> Self {
        if self.is_fixed_scalar() { self } else { self.lane(cx) }
    }

    #[inline]
    fn is_fixed_scalar(self) -> bool {
        self.index() < Self::FLOATS + FloatFormat::ALL.len()
    }

    fn lane(self, cx: &Context) -> Self {
        match self.kind(cx) {
            TypeKind::Vector(VectorType { element, .. })
            | TypeKind::Tensor(TensorType { element, .. })
            | TypeKind::UnrankedTensor(UnrankedTensorType(element)) => *element,
            _ => self,
        }
    }

    /// The vector or tensor of this shape with another element; for any other type, `scalar`.
    #[inline]
    pub fn with_scalar(self, cx: &Context, scalar: Self) -> Self {
        if self.is_fixed_scalar() { scalar } else { self.with_lane(cx, scalar) }
    }

    fn with_lane(self, cx: &Context, scalar: Self) -> Self {
        match self.kind(cx) {
            TypeKind::Vector(vector) => cx.ty(VectorType { element: scalar, ..vector.clone() }),
            TypeKind::Tensor(tensor) => cx.ty(TensorType { element: scalar, ..tensor.clone() }),
            TypeKind::UnrankedTensor(_) => cx.ty(UnrankedTensorType(scalar)),
            _ => scalar,
        }
    }

    /// The element type of a vector, a tensor or a memref.
    #[inline]
    pub fn element(self, cx: &Context) -> Option<Self> {
        match self.kind(cx) {
            TypeKind::MemRef(MemRefType { element, .. })
            | TypeKind::UnrankedMemRef(UnrankedMemRefType { element, .. }) => Some(*element),
            TypeKind::Dialect(data) => data.element(),
            _ => Some(self.scalar(cx)).filter(|&scalar| scalar != self),
        }
    }

    /// The sizes of a vector, or of a tensor or a memref of known rank.
    pub fn shape(self, cx: &Context) -> Option<Shape> {
        match self.kind(cx) {
            TypeKind::Vector(vector) => {
                Some(vector.dims.iter().map(|dim| Extent::Static(dim.size as i64)).collect())
            }
            TypeKind::Tensor(TensorType { shape, .. })
            | TypeKind::MemRef(MemRefType { shape, .. }) => Some(shape.clone()),
            TypeKind::Dialect(data) => data.shape(),
            _ => None,
        }
    }

    /// The type as text, for messages.
    pub fn display(self, cx: &Context) -> impl Display {
        fmt::from_fn(move |f| f.write_str(&Printer::render(cx, |printer| printer.ty(self))))
    }
}
