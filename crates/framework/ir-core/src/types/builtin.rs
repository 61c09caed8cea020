//! The contents of the builtin types.

use smallvec::SmallVec;

use super::Type;
use crate::attrs::Attr;
use crate::context::Name;

/// Whether an integer type says how its bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// `i32`, `si8`, `ui64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerType {
    /// The number of bits.
    pub width: u32,
    /// How the bits are read.
    pub signedness: Signedness,
}

impl IntegerType {
    /// The widest integer type.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// The signless type of a width.
    pub const fn signless(width: u32) -> Self {
        Self { width, signedness: Signedness::Signless }
    }
}

/// `index`: an integer whose width the target chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexType;

/// `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NoneType;

/// A size, a stride or an offset, which may be left to run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// A known number.
    Static(i64),
    /// `?`.
    Dynamic,
}

impl Extent {
    /// The number, if it is known.
    pub fn as_static(self) -> Option<i64> {
        match self {
            Self::Static(number) => Some(number),
            Self::Dynamic => None,
        }
    }
}

/// The sizes of a memref or a tensor, outermost first.
pub type Shape = SmallVec<[Extent; 2]>;

/// The product of the sizes, if all are known and it fits.
pub fn element_count(shape: &[Extent]) -> Option<u64> {
    shape.iter().try_fold(1u64, |count, size| count.checked_mul(size.as_static()? as u64))
}

/// One dimension of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VectorDim {
    /// The number of lanes; for a scalable dimension, the least number.
    pub size: u64,
    /// Whether the size is multiplied by a factor known at run time, as in `[4]`.
    pub scalable: bool,
}

/// `vector<4xf32>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    /// The dimensions, outermost first.
    pub dims: SmallVec<[VectorDim; 2]>,
    /// The type of a lane.
    pub element: Type,
}

impl VectorType {
    /// A vector of one fixed dimension.
    pub fn flat(lanes: u64, element: Type) -> Self {
        let dims = smallvec::smallvec![VectorDim { size: lanes, scalable: false }];
        Self { dims, element }
    }

    /// The number of lanes, if the vector has one fixed dimension.
    pub fn flat_len(&self) -> Option<u64> {
        match self.dims[..] {
            [VectorDim { size, scalable: false }] => Some(size),
            _ => None,
        }
    }
}

/// `memref<4x?xf32, strided<[8, 1]>, 3>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemRefType {
    /// The sizes.
    pub shape: Shape,
    /// The type of an element.
    pub element: Type,
    /// How indices map to addresses. Without one, the layout is dense and row-major.
    pub layout: Option<Attr>,
    /// The kind of memory. Without one, it is the default kind.
    pub memory_space: Option<Attr>,
}

/// `memref<*xf32>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnrankedMemRefType {
    /// The type of an element.
    pub element: Type,
    /// The kind of memory.
    pub memory_space: Option<Attr>,
}

/// `tensor<4x?xf32>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    /// The sizes.
    pub shape: Shape,
    /// The type of an element.
    pub element: Type,
    /// More about the storage.
    pub encoding: Option<Attr>,
}

/// `tensor<*xf32>`, by its element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnrankedTensorType(pub Type);

/// `complex<f32>`, by the type of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ComplexType(pub Type);

/// `tuple<i32, f32>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TupleType(pub Box<[Type]>);

/// `(i32, f32) -> i1`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// The types of the arguments.
    pub inputs: Vec<Type>,
    /// The types of the results.
    pub results: Vec<Type>,
}

/// A type of a dialect that is not registered, kept as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpaqueType {
    /// The dialect's name.
    pub dialect: Name,
    /// What follows the dialect's name, without the dot or the outer angle brackets.
    pub text: Name,
}
