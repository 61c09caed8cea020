//! Views that are given by offsets, sizes and strides.

use gyre_ir_core::attrs::{Extents, StridedLayout};
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::interfaces::ViewKind;
use gyre_ir_core::types::constraints::{ANY_MEMREF, MEMREF};
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, Context, Ir, OpKind, Result, Type, Value, ensure, ops};
use gyre_shapes::Mixed;
use gyre_shapes::{may_agree, product, sum};

use crate::layout::{memref_type, strided, strides};
use crate::verify_same_contents;

ops! {
    /// A view that is given by offsets, sizes and strides. See [`Slice::bounds`].
    family Slice(
        input: ANY_MEMREF, offsets = [Type::INDEX], sizes = [Type::INDEX], strides = [Type::INDEX]
    ) -> (result: MEMREF)
        attrs(static_offsets: Extents, static_sizes: Extents, static_strides: Extents)
        .view_of("input", ViewKind::Layout)
        .pure().name_results(mnemonic_as_name)
    {
        /// A box of the input's elements. Its type may leave out dimensions of size one.
        SubView = "memref.subview".verify(verify_subview).format(
            "$input[$offsets + $static_offsets] [$sizes + $static_sizes] \
            [$strides + $static_strides] attr-dict : type($input) to type($result)");
        /// The input's buffer with another layout, which counts from the start of the buffer.
        ReinterpretCast = "memref.reinterpret_cast".verify(verify_reinterpret).format(
            "$input to offset: [$offsets + $static_offsets], \
            sizes: [$sizes + $static_sizes], strides: [$strides + $static_strides] \
            attr-dict : type($input) to type($result)");
    }
}

/// The numbers that define a [`Slice`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Where it starts: in each dimension for a [`SubView`], in all for a [`ReinterpretCast`].
    pub offsets: Vec<Mixed>,
    /// The size of each dimension.
    pub sizes: Vec<Mixed>,
    /// The step in each dimension.
    pub strides: Vec<Mixed>,
}

impl Bounds {
    /// The type of a [`SubView`] with these bounds that leaves out no dimension.
    pub fn subview_type(&self, cx: &Context, input: &MemRefType) -> Option<MemRefType> {
        let outer = strides(cx, input)?;
        let scale = |(number, &stride): (&Mixed, _)| product(number.extent(), stride);
        let offset = self.offsets.iter().zip(&outer.strides).map(scale).fold(outer.offset, sum);
        let strides = self.strides.iter().zip(&outer.strides).map(scale).collect();
        let layout = Some(cx.attr(StridedLayout { strides, offset }));
        Some(MemRefType { shape: Mixed::split(&self.sizes).0, layout, ..input.clone() })
    }

    /// The first dimension in which a [`SubView`] with these bounds is known to leave a shape.
    pub fn overrun(&self, shape: &[Extent]) -> Option<usize> {
        (0..shape.len()).find(|&dim| {
            let (Extent::Static(limit), Mixed::Static(first)) = (shape[dim], self.offsets[dim])
            else {
                return false;
            };
            let last = match (self.sizes[dim], self.strides[dim]) {
                (Mixed::Static(0), _) => return first > limit,
                (Mixed::Static(size), Mixed::Static(stride)) => {
                    i128::from(first) + i128::from(size - 1) * i128::from(stride)
                }
                _ => first.into(),
            };
            first >= limit || !(0..limit.into()).contains(&last)
        })
    }
}

impl Slice {
    /// Creates a member of the family from its bounds.
    pub fn with_bounds(b: &mut Builder, kind: OpKind, input: Value, at: &Bounds, ty: Type) -> Self {
        let [offsets, sizes, strides] =
            [&at.offsets, &at.sizes, &at.strides].map(|n| Mixed::split(n));
        let (dynamic, fixed) =
            ((&offsets.1, &sizes.1, &strides.1), (offsets.0, sizes.0, strides.0));
        Self::create_as(
            b, kind, input, dynamic.0, dynamic.1, dynamic.2, fixed.0, fixed.1, fixed.2, ty,
        )
    }

    /// The offsets, sizes and strides.
    pub fn bounds(self, ir: &Ir) -> Bounds {
        Bounds {
            offsets: Mixed::join(&self.static_offsets(ir), self.offsets(ir)),
            sizes: Mixed::join(&self.static_sizes(ir), self.sizes(ir)),
            strides: Mixed::join(&self.static_strides(ir), self.strides(ir)),
        }
    }
}

impl SubView {
    /// For each dimension of the result, the one of the input that it runs along.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn kept_dims(self, ir: &Ir) -> Vec<usize> {
        let input = memref_type(ir, self.input(ir));
        let kept = kept_dims(ir, input, &self.bounds(ir), memref_type(ir, self.result(ir)));
        kept.expect("the op is valid")
    }
}

/// The dimensions that the type of a subview has, if it only lacks some of size one.
fn kept_dims(
    cx: &Context,
    input: &MemRefType,
    bounds: &Bounds,
    reduced: &MemRefType,
) -> Option<Vec<usize>> {
    let whole = bounds.subview_type(cx, input)?;
    let (outer, inner) = (strides(cx, &whole)?, strides(cx, reduced)?);
    // MLIR leaves the strides of a dense memref without elements dynamic, where they are 0 here.
    let is_empty = |ty: &MemRefType| ty.layout.is_none() && ty.shape.contains(&Extent::Static(0));
    let fits = |given, found| {
        given == found || (is_empty(input) || is_empty(reduced)) && may_agree(given, found)
    };
    let mut wanted = reduced.shape.iter().zip(&inner.strides).peekable();
    let mut kept = Vec::new();
    for (index, (&size, &stride)) in whole.shape.iter().zip(&outer.strides).enumerate() {
        match wanted.next_if(|&(&own, &own_stride)| own == size && fits(own_stride, stride)) {
            Some(_) => kept.push(index),
            None if size == Extent::Static(1) => {}
            None => return None,
        }
    }
    (wanted.next().is_none() && fits(inner.offset, outer.offset)).then_some(kept)
}

/// Checks that the bounds are complete, and returns them.
fn verify_bounds(ir: &Ir, op: Slice, offset_count: usize, rank: usize) -> Result<Bounds> {
    for (name, extents, operands, wanted) in [
        ("offsets", op.static_offsets(ir), op.offsets(ir), offset_count),
        ("sizes", op.static_sizes(ir), op.sizes(ir), rank),
        ("strides", op.static_strides(ir), op.strides(ir), rank),
    ] {
        ensure!(ir, op, extents.len() == wanted, "needs {wanted} {name}, not {}", extents.len());
        Mixed::verify(ir, *op, name, &extents, operands)?;
    }
    let bounds = op.bounds(ir);
    let mut counts = bounds.offsets.iter().chain(&bounds.sizes);
    let is_negative = counts.any(|number| matches!(number, Mixed::Static(..0)));
    ensure!(ir, op, !is_negative, "can't have a negative offset or size");
    verify_same_contents(ir, *op).map(|()| bounds)
}

fn verify_subview(ir: &Ir, op: Slice) -> Result {
    let Some(input) = op.input(ir).ty(ir).get::<MemRefType>(ir) else {
        return Err(op.error(ir, "needs a ranked memref"));
    };
    strided(ir, *op, input)?;
    let bounds = verify_bounds(ir, op, input.shape.len(), input.shape.len())?;
    let whole = bounds.subview_type(ir, input).expect("the input has strides");
    let fits = kept_dims(ir, input, &bounds, memref_type(ir, op.result(ir))).is_some();
    let whole = ir.ty(whole).display(ir);
    ensure!(ir, op, fits, "needs the type {whole}, or that without dimensions of size one");
    match bounds.overrun(&input.shape) {
        Some(dim) => Err(op.error(ir, format_args!("is out of bounds in dimension {dim}"))),
        None => Ok(()),
    }
}

fn verify_reinterpret(ir: &Ir, op: Slice) -> Result {
    let result = memref_type(ir, op.result(ir));
    let layout = strided(ir, *op, result)?;
    let bounds = verify_bounds(ir, op, 1, result.shape.len())?;
    for (name, typed, given) in [
        ("offset", &[layout.offset][..], bounds.offsets),
        ("sizes", &result.shape, bounds.sizes),
        ("strides", &layout.strides, bounds.strides),
    ] {
        let mut pairs = typed.iter().zip(given);
        let fits = pairs.all(|(&typed, given)| typed == Extent::Dynamic || typed == given.extent());
        ensure!(ir, op, fits, "has a type that doesn't follow from its {name}");
    }
    Ok(())
}
