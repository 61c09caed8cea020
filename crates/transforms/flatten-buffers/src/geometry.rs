//! The offset, the sizes and the strides of a memref, and what the views of `memref` make of them.

use gyre_arith::{AddI, CmpI, IntPredicate, MulI, Select};
use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, Ir, Op};
use gyre_memref::layout::{memref_type, strides};
use gyre_memref::{CollapseShape, ExpandShape, ReinterpretCast, SubView, Transpose};
use gyre_shapes::{Mixed, dynamic_count, selected_dims};

pub(crate) const ZERO: Mixed = Mixed::Static(0);
const ONE: Mixed = Mixed::Static(1);

/// Where the elements of a memref are, counted in elements from the start of its buffer.
#[derive(Clone)]
pub(crate) struct Geometry {
    pub(crate) offset: Mixed,
    pub(crate) sizes: Vec<Mixed>,
    pub(crate) strides: Vec<Mixed>,
}

/// What a type states about its layout, or `None` for the dense one, which follows from the sizes.
fn stated_layout(ir: &Ir, ty: &MemRefType) -> Option<StridedLayout> {
    ty.layout.and_then(|_| strides(ir, ty))
}

impl Geometry {
    /// The geometry of a type. `next` gives each dynamic size, then the offset, then each stride.
    pub(crate) fn of_type(
        b: &mut Builder,
        ty: &MemRefType,
        mut next: impl FnMut(&mut Builder) -> Mixed,
    ) -> Self {
        let layout = stated_layout(b, ty);
        let mut fill = |extent: &Extent| extent.as_static().map_or_else(|| next(b), Mixed::Static);
        let sizes = Vec::from_iter(ty.shape.iter().map(&mut fill));
        match layout {
            Some(StridedLayout { strides, offset }) => {
                Self { offset: fill(&offset), sizes, strides: strides.iter().map(fill).collect() }
            }
            None => Self { offset: ZERO, strides: nested_strides(b, &sizes, ONE), sizes },
        }
    }

    /// How many numbers a type leaves open.
    pub(crate) fn dynamic_count(ir: &Ir, ty: &MemRefType) -> usize {
        let open = |it: StridedLayout| dynamic_count(&[it.offset]) + dynamic_count(&it.strides);
        dynamic_count(&ty.shape) + stated_layout(ir, ty).map_or(0, open)
    }

    /// Which numbers a type leaves open, among its sizes, its offset and its strides.
    pub(crate) fn dynamic_positions(ir: &Ir, ty: &MemRefType) -> impl Iterator<Item = usize> {
        let layout = stated_layout(ir, ty).into_iter();
        let stated = layout.flat_map(|it| [it.offset].into_iter().chain(it.strides));
        let extents = ty.shape.iter().copied().chain(stated).enumerate();
        extents.filter(|&(_, extent)| extent == Extent::Dynamic).map(|(position, _)| position)
    }

    /// The numbers that a type leaves open, in the order that [`Geometry::of_type`] takes them.
    pub(crate) fn dynamic_parts(&self, ir: &Ir, ty: &MemRefType) -> Vec<Mixed> {
        let numbers = [&self.sizes[..], &[self.offset], &self.strides].concat();
        Self::dynamic_positions(ir, ty).filter_map(|at| numbers.get(at).copied()).collect()
    }

    /// Takes over the numbers that a type states.
    pub(crate) fn refine(&mut self, ir: &Ir, ty: &MemRefType) {
        let layout = strides(ir, ty);
        let stated = layout.iter().flat_map(|it| [&it.offset].into_iter().chain(&it.strides));
        let numbers = self.sizes.iter_mut().chain([&mut self.offset]).chain(&mut self.strides);
        for (extent, number) in ty.shape.iter().chain(stated).zip(numbers) {
            *number = extent.as_static().map_or(*number, Mixed::Static);
        }
    }

    /// How many elements come before the one at some indices.
    pub(crate) fn position(&self, b: &mut Builder, indices: &[Mixed]) -> Mixed {
        indices.iter().zip(&self.strides).fold(self.offset, |position, (&index, &stride)| {
            let distance = product(b, index, stride);
            sum(b, position, distance)
        })
    }

    /// How many elements the buffer needs, if that is known when compiling. It is at least one.
    pub(crate) fn span(&self) -> Extent {
        let last = || {
            let mut last = self.offset.extent().as_static()?;
            for (size, stride) in self.sizes.iter().zip(&self.strides) {
                let size = size.extent().as_static()?;
                let stride = stride.extent().as_static()?;
                last = last.saturating_add((size - 1).max(0).saturating_mul(stride.max(0)));
            }
            Some(last)
        };
        last().map_or(Extent::Dynamic, |last| Extent::Static(last.max(0).saturating_add(1)))
    }

    /// The geometry of the view that an op makes of this one, if its operands tell it.
    pub(crate) fn through(&self, b: &mut Builder, op: Op) -> Option<Self> {
        Some(if let Some(op) = op.get::<SubView>(b) {
            self.subview(b, op)
        } else if let Some(op) = op.get::<ReinterpretCast>(b) {
            let bounds = op.bounds(b);
            Self { offset: bounds.offsets[0], sizes: bounds.sizes, strides: bounds.strides }
        } else if let Some(op) = op.get::<ExpandShape>(b) {
            self.expand(b, op)
        } else if let Some(op) = op.get::<CollapseShape>(b) {
            self.collapse(b, op)
        } else if let Some(op) = op.get::<Transpose>(b) {
            let order = selected_dims(&op.permutation(b)).expect("the map is a permutation");
            let pick = |all: &[Mixed]| order.iter().map(|&dim| all[dim]).collect();
            Self { offset: self.offset, sizes: pick(&self.sizes), strides: pick(&self.strides) }
        } else {
            return None;
        })
    }

    fn subview(&self, b: &mut Builder, op: SubView) -> Self {
        let bounds = op.bounds(b);
        let kept = op.kept_dims(b);
        let stride = |&dim: &usize| product(b, bounds.strides[dim], self.strides[dim]);
        let strides = kept.iter().map(stride).collect();
        let sizes = kept.iter().map(|&dim| bounds.sizes[dim]).collect();
        Self { offset: self.position(b, &bounds.offsets), sizes, strides }
    }

    fn expand(&self, b: &mut Builder, op: ExpandShape) -> Self {
        let mut sizes = Mixed::join(&op.static_sizes(b), op.sizes(b));
        for (size, stated) in sizes.iter_mut().zip(&memref_type(b, op.result(b)).shape) {
            *size = stated.as_static().map_or(*size, Mixed::Static);
        }
        let mut strides = Vec::new();
        for (group, &stride) in op.groups(b).iter().zip(&self.strides) {
            let start = strides.len();
            strides.extend(nested_strides(b, &sizes[start..start + group.len()], stride));
        }
        // A memref without dimensions has no groups.
        strides.resize(sizes.len(), ONE);
        Self { offset: self.offset, sizes, strides }
    }

    fn collapse(&self, b: &mut Builder, op: CollapseShape) -> Self {
        let mut merged = Self { offset: self.offset, sizes: Vec::new(), strides: Vec::new() };
        for group in op.groups(b) {
            let mut size = ONE;
            let mut stride = self.strides[group[0] as usize];
            for dim in group.into_iter().map(|dim| dim as usize) {
                size = product(b, size, self.sizes[dim]);
                // The stride of a dimension of size one says nothing.
                stride = choose_if_equal(b, [self.sizes[dim], ONE], stride, self.strides[dim]);
            }
            merged.sizes.push(size);
            merged.strides.push(stride);
        }
        merged
    }
}

/// The strides of dimensions that lie densely inside one another.
fn nested_strides(b: &mut Builder, sizes: &[Mixed], innermost: Mixed) -> Vec<Mixed> {
    let mut strides = vec![innermost; sizes.len()];
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = product(b, strides[dim], sizes[dim]);
    }
    strides
}

/// `lhs + rhs`.
pub(crate) fn sum(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs.simplified(b), rhs.simplified(b)) {
        (ZERO, other) | (other, ZERO) => other,
        (Mixed::Static(lhs), Mixed::Static(rhs)) => Mixed::Static(lhs.wrapping_add(rhs)),
        _ => {
            let [lhs, rhs] = [lhs, rhs].map(|number| number.to_value(b));
            Mixed::Dynamic(AddI::build(b, lhs, rhs))
        }
    }
}

fn product(b: &mut Builder, lhs: Mixed, rhs: Mixed) -> Mixed {
    match (lhs.simplified(b), rhs.simplified(b)) {
        (ZERO, _) | (_, ZERO) => ZERO,
        (ONE, other) | (other, ONE) => other,
        (Mixed::Static(lhs), Mixed::Static(rhs)) => Mixed::Static(lhs.saturating_mul(rhs)),
        _ => {
            let [lhs, rhs] = [lhs, rhs].map(|number| number.to_value(b));
            Mixed::Dynamic(MulI::build(b, lhs, rhs))
        }
    }
}

/// `then` if two numbers are equal, and else `otherwise`.
pub(crate) fn choose_if_equal(
    b: &mut Builder,
    compared: [Mixed; 2],
    then: Mixed,
    otherwise: Mixed,
) -> Mixed {
    match compared.map(|number| number.simplified(b)) {
        [lhs, rhs] if lhs == rhs || then == otherwise => then,
        [Mixed::Static(_), Mixed::Static(_)] => otherwise,
        [lhs, rhs] => {
            let [lhs, rhs, then, otherwise] = [lhs, rhs, then, otherwise].map(|it| it.to_value(b));
            let are_equal = CmpI::build(b, lhs, rhs, IntPredicate::Eq);
            Mixed::Dynamic(Select::build(b, are_equal, then, otherwise))
        }
    }
}
