//! Types and values, and how they are spelled.

use std::fmt::{self, Display, Formatter};
use std::ops::Deref;

/// A lane is an `i64`: an integer with its sign extended, or a float that is a whole number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Int(u32),
    Float(u32),
    /// Only ever small, so that its width doesn't matter.
    Index,
}

/// No float that a step can pick is larger. Sums and products of these are exact even in `f16`.
pub const FLOAT_LIMIT: i64 = 16;

impl Element {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Float(width) => width,
            Self::Index => 32,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn wrap(self, lane: i64) -> i64 {
        lane << (64 - self.width()) >> (64 - self.width())
    }

    pub fn unsigned(self, lane: i64) -> u64 {
        lane as u64 & (u64::MAX >> (64 - self.width()))
    }

    pub fn min(self) -> i64 {
        -1 << (self.width() - 1)
    }

    pub fn literal(self, lane: i64) -> String {
        match self {
            Self::Int(1) => (lane & 1).to_string(),
            Self::Float(_) => format!("{lane}.0"),
            _ => lane.to_string(),
        }
    }

    pub fn scalar(self) -> Type {
        self.shaped(&[])
    }

    pub fn shaped(self, sizes: &[usize]) -> Type {
        Type { element: self, shape: Shape::new(sizes), layout: None }
    }
}

pub const MAX_RANK: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    rank: usize,
    sizes: [usize; MAX_RANK],
}

impl Shape {
    pub fn new(sizes: &[usize]) -> Self {
        let mut shape = Self { rank: sizes.len(), sizes: [0; MAX_RANK] };
        shape.sizes[..sizes.len()].copy_from_slice(sizes);
        shape
    }

    pub fn lanes(self) -> usize {
        self.iter().product()
    }

    /// The strides of a dense, row-major layout.
    pub fn strides(self) -> Vec<usize> {
        (1..=self.rank).map(|next| self[next..].iter().product()).collect()
    }

    /// The coordinates of each lane in turn.
    pub fn points(self) -> impl Iterator<Item = Vec<usize>> {
        let strides = self.strides();
        (0..self.lanes())
            .map(move |lane| (0..self.rank).map(|d| lane / strides[d] % self[d]).collect())
    }

    /// The lane at some coordinates, if they are in bounds.
    pub fn lane(self, point: &[usize]) -> Option<usize> {
        let mut dimensions = self.iter().zip(point);
        dimensions.try_fold(0, |lane, (size, at)| (at < size).then(|| lane * size + at))
    }
}

impl Deref for Shape {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.sizes[..self.rank]
    }
}

/// What the type of a buffer says of its layout. `None` is a dynamic number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Dense,
    Strided { strides: [Option<usize>; MAX_RANK], offset: Option<usize> },
}

/// A buffer if it has a layout, else a vector if it has a shape, else a scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    pub shape: Shape,
    pub layout: Option<Layout>,
}

impl Type {
    pub fn is_buffer(self) -> bool {
        self.layout.is_some()
    }

    pub fn is_scalar(self) -> bool {
        self.shape.is_empty()
    }

    pub fn of(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub fn buffer(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Value {
    pub id: usize,
    pub ty: Type,
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Float(width) => write!(f, "f{width}"),
            Self::Index => write!(f, "index"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let sizes = String::from_iter(self.shape.iter().map(|size| format!("{size}x")));
        let extent = |known: &Option<usize>| known.map_or("?".to_owned(), |n| n.to_string());
        let element = self.element;
        match self.layout {
            None if self.is_scalar() => write!(f, "{element}"),
            None => write!(f, "vector<{sizes}{element}>"),
            Some(Layout::Dense) => write!(f, "memref<{sizes}{element}>"),
            Some(Layout::Strided { strides, offset }) => {
                let strides = list(strides[..self.shape.len()].iter().map(extent));
                let offset = extent(&offset);
                write!(f, "memref<{sizes}{element}, strided<[{strides}], offset: {offset}>>")
            }
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "%{}", self.id)
    }
}

/// `a, b`
pub fn list(items: impl IntoIterator<Item: Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// `i8, f32`
pub fn types(values: &[Value]) -> String {
    list(values.iter().map(|value| value.ty))
}

/// `%1, %2 : i8, f32`
pub fn typed(values: &[Value]) -> String {
    format!("{} : {}", list(values), types(values))
}

/// `%1: i8, %2: f32`
pub fn declared(values: &[Value]) -> String {
    list(values.iter().map(|value| format!("{value}: {}", value.ty)))
}
