//! Views that are given by offsets, sizes and strides.

use gyre_ir_core::attrs::{Extents, StridedLayout};
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::interfaces::ViewKind;
use gyre_ir_core::types::constraints::{ANY_MEMREF, MEMREF};
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, Context, Ir, OpKind, OpView, Result, Type, Value, ensure, ops};
pub use gyre_shapes::Bounds;
use gyre_shapes::{Mixed, may_agree, product, sum};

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

/// The type of a [`SubView`] with some bounds that leaves out no dimension.
pub fn subview_type(cx: &Context, input: &MemRefType, bounds: &Bounds) -> Option<MemRefType> {
    let outer = strides(cx, input)?;
    let scale = |(number, &stride): (&Mixed, _)| product(number.extent(), stride);
    let offset = bounds.offsets.iter().zip(&outer.strides).map(scale).fold(outer.offset, sum);
    let strides = bounds.strides.iter().zip(&outer.strides).map(scale).collect();
    let layout = Some(cx.attr(StridedLayout { strides, offset }));
    Some(MemRefType { shape: bounds.shape(), layout, ..input.clone() })
}

impl Slice {
    /// Creates a member of the family from its bounds.
    pub fn with_bounds(b: &mut Builder, kind: OpKind, input: Value, at: &Bounds, ty: Type) -> Self {
        Self::assume(at.create_op(b, kind, &[input], &[ty]))
    }

    /// The offsets, sizes and strides. A [`ReinterpretCast`] has one offset for all dimensions.
    pub fn bounds(self, ir: &Ir) -> Bounds {
        Bounds::of(ir, *self)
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
    let whole = subview_type(cx, input, bounds)?;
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
    let bounds = Bounds::verify(ir, *op, offset_count, rank)?;
    verify_same_contents(ir, *op).map(|()| bounds)
}

fn verify_subview(ir: &Ir, op: Slice) -> Result {
    let Some(input) = op.input(ir).ty(ir).get::<MemRefType>(ir) else {
        return Err(op.error(ir, "needs a ranked memref"));
    };
    strided(ir, *op, input)?;
    let bounds = verify_bounds(ir, op, input.shape.len(), input.shape.len())?;
    let whole = subview_type(ir, input, &bounds).expect("the input has strides");
    let fits = kept_dims(ir, input, &bounds, memref_type(ir, op.result(ir))).is_some();
    let whole = ir.ty(whole).display(ir);
    ensure!(ir, op, fits, "needs the type {whole}, or that without dimensions of size one");
    bounds.verify_within(ir, *op, &input.shape)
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
