//! Shapes and strides, with all their numbers known.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Context, Type};
use smallvec::{SmallVec, smallvec};

/// One number for each dimension.
pub type Indices = SmallVec<[i64; 4]>;

/// Element `[i, j]` is number `offset + i * strides[0] + j * strides[1]` of its buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Where element `[0, 0]` is.
    pub offset: i64,
    /// The size of each dimension.
    pub sizes: Indices,
    /// The distance between neighbours in each dimension.
    pub strides: Indices,
}

impl Layout {
    /// The row-major layout of a shape.
    pub fn dense(sizes: &[i64]) -> Self {
        let mut strides: Indices = smallvec![1_i64; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].saturating_mul(sizes[dim]);
        }
        Self { offset: 0, sizes: sizes.into(), strides }
    }

    /// The layout of a memref or a tensor, from the values of its dynamic sizes and of its layout's
    /// symbols. `None` if it has no rank, or its layout has no strides.
    pub fn of_type(cx: &Context, ty: Type, sizes: &[i64], symbols: &[i64]) -> Option<Self> {
        let sizes = fill(&ty.shape(cx)?, &mut sizes.iter().copied())?;
        let Some(stated) = ty.get::<MemRefType>(cx).and_then(|memref| memref.layout) else {
            return Some(Self::dense(&sizes));
        };
        if let Some(StridedLayout { strides, offset }) = stated.get(cx) {
            let symbols = &mut symbols.iter().copied();
            let offset = fill(&[*offset], symbols)?[0];
            return Some(Self { offset, sizes, strides: fill(strides, symbols)? });
        }
        let map = stated.get::<AffineMap>(cx).filter(|map| map.strided_layout().is_some())?;
        let position = |unit: Option<usize>| {
            let dims = Indices::from_iter((0..sizes.len()).map(|dim| (unit == Some(dim)).into()));
            map.results.first()?.evaluate(&dims, symbols)
        };
        let offset = position(None)?;
        let strides = (0..sizes.len()).map(|dim| position(Some(dim))?.checked_sub(offset));
        Some(Self { offset, strides: strides.collect::<Option<_>>()?, sizes })
    }

    /// The number of an element. It saturates, so that it is far outside any buffer if it
    /// overflows.
    #[inline]
    pub fn position(&self, indices: &[i64]) -> i64 {
        let mut position = self.offset;
        for (index, stride) in indices.iter().zip(&self.strides) {
            position = position.saturating_add(index.saturating_mul(*stride));
        }
        position
    }

    /// How many elements there are.
    pub fn count(&self) -> u64 {
        self.sizes.iter().fold(1, |count: u64, &size| count.saturating_mul(size.max(0) as u64))
    }

    /// The least and the greatest number of an element, if there is one.
    pub fn extremes(&self) -> Option<(i64, i64)> {
        let corner = |is_far: fn(i64) -> bool| {
            let dims = self.sizes.iter().zip(&self.strides);
            let indices = dims.map(|(size, &stride)| if is_far(stride) { size - 1 } else { 0 });
            self.position(&Indices::from_iter(indices))
        };
        (self.count() > 0).then(|| (corner(i64::is_negative), corner(i64::is_positive)))
    }

    /// Whether the elements follow each other in row-major order.
    pub fn is_contiguous(&self) -> bool {
        let dense = Self::dense(&self.sizes);
        let is_dense = |dim: usize| self.sizes[dim] == 1 || self.strides[dim] == dense.strides[dim];
        self.count() == 0 || (0..self.sizes.len()).all(is_dense)
    }

    /// The first number that a type states and that this layout doesn't have, in words.
    pub fn disagreement(&self, cx: &Context, ty: Type) -> Option<String> {
        let shape = ty.shape(cx)?;
        if shape.len() != self.sizes.len() {
            return Some(format!("the rank is {}, not {}", self.sizes.len(), shape.len()));
        }
        let differs = |stated: Extent, found: i64| stated.as_static().filter(|&it| it != found);
        for (dim, (&stated, &size)) in shape.iter().zip(&self.sizes).enumerate() {
            if let Some(stated) = differs(stated, size) {
                return Some(format!("dimension {dim} has {size}, not {stated}"));
            }
        }
        let memref = ty.get::<MemRefType>(cx).filter(|_| self.count() > 0)?;
        let stated = match memref.layout {
            Some(it) => {
                it.get(cx).cloned().or_else(|| it.get::<AffineMap>(cx)?.strided_layout())?
            }
            None => {
                let strides = Self::dense(&self.sizes).strides.into_iter().map(Extent::Static);
                StridedLayout { strides: strides.collect(), offset: Extent::Static(0) }
            }
        };
        for (dim, (&stated, &stride)) in stated.strides.iter().zip(&self.strides).enumerate() {
            if let Some(stated) = differs(stated, stride).filter(|_| self.sizes[dim] > 1) {
                return Some(format!("the stride of dimension {dim} is {stride}, not {stated}"));
            }
        }
        let stated = differs(stated.offset, self.offset)?;
        Some(format!("the offset is {}, not {stated}", self.offset))
    }
}

fn fill(extents: &[Extent], dynamic: &mut impl Iterator<Item = i64>) -> Option<Indices> {
    extents.iter().map(|extent| extent.as_static().or_else(|| dynamic.next())).collect()
}

/// The indices of each element of a shape, in row-major order.
#[derive(Clone, Debug)]
pub struct Points {
    sizes: Indices,
    next: Option<Indices>,
}

impl Points {
    /// A shape without dimensions has one point.
    pub fn of(sizes: &[i64]) -> Self {
        let has_points = sizes.iter().all(|&size| size > 0);
        Self { sizes: sizes.into(), next: has_points.then(|| smallvec![0; sizes.len()]) }
    }
}

impl Iterator for Points {
    type Item = Indices;

    #[inline]
    fn next(&mut self) -> Option<Indices> {
        let next = self.next.as_mut()?;
        let current = Indices::from_slice(next);
        for (index, &size) in next.iter_mut().zip(&self.sizes).rev() {
            *index += 1;
            if *index < size {
                return Some(current);
            }
            *index = 0;
        }
        self.next = None;
        Some(current)
    }
}
