//! Boxes of a tensor that are given by offsets, sizes and strides.

use std::ops::Deref;

use gyre_ir_core::attrs::Extents;
use gyre_ir_core::def::declared_result_name;
use gyre_ir_core::types::constraints::TENSOR;
use gyre_ir_core::{Builder, Ir, Op, OpKind, OpView, Result, Type, Value, ensure, ops};
use gyre_scf::{InParallel, UpdatesShared};
use gyre_shapes::{Bounds, kept_dims, shape_of};

use crate::{tensor_of, verify_same_element};

ops! {
    /// A box of the input's elements. Its type may leave out dimensions of size one.
    ExtractSlice = "tensor.extract_slice"(
        input: TENSOR, offsets = [Type::INDEX], sizes = [Type::INDEX], strides = [Type::INDEX]
    ) -> (extracted_slice: TENSOR)
        attrs(static_offsets: Extents, static_sizes: Extents, static_strides: Extents)
        .pure().name_results(declared_result_name).verify(verify)
        .format("$input[$offsets + $static_offsets] [$sizes + $static_sizes] \
            [$strides + $static_strides] attr-dict : type($input) to type($extracted_slice)");

    /// A copy of `dest` with a box replaced by `input`, which may lack dimensions of size one.
    InsertSlice = "tensor.insert_slice"(
        input: TENSOR, dest: TENSOR,
        offsets = [Type::INDEX], sizes = [Type::INDEX], strides = [Type::INDEX]
    ) -> (inserted_slice = dest)
        attrs(static_offsets: Extents, static_sizes: Extents, static_strides: Extents)
        .destination("dest")
        .pure().name_results(declared_result_name).verify(verify).format(INSERT_FORMAT);

    /// Replaces a box of one of the shared tensors of an `scf.forall`.
    ParallelInsertSlice = "tensor.parallel_insert_slice"(
        input: TENSOR, dest: TENSOR,
        offsets = [Type::INDEX], sizes = [Type::INDEX], strides = [Type::INDEX]
    )
        attrs(static_offsets: Extents, static_sizes: Extents, static_strides: Extents)
        .implements(&UpdatesShared(|ir, op| ParallelInsertSlice::assume(op).dest(ir)))
        .inside(&[InParallel::KIND]).verify(verify).format(INSERT_FORMAT);
}

const INSERT_FORMAT: &str = "$input into $dest[$offsets + $static_offsets] \
    [$sizes + $static_sizes] [$strides + $static_strides] attr-dict \
    : type($input) into type($dest)";

/// An [`ExtractSlice`], an [`InsertSlice`] or a [`ParallelInsertSlice`].
#[derive(Clone, Copy, Debug)]
pub struct Slice(Op);

impl OpView for Slice {
    fn matches(kind: OpKind) -> bool {
        OPS.contains(&kind)
    }

    fn assume(op: Op) -> Self {
        Self(op)
    }

    fn op(self) -> Op {
        self.0
    }
}

impl Deref for Slice {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.0
    }
}

impl Slice {
    /// The offsets, sizes and strides, for each dimension of the [whole](Self::whole).
    pub fn bounds(self, ir: &Ir) -> Bounds {
        Bounds::of(ir, self.0)
    }

    /// The tensor that the box lies in.
    pub fn whole(self, ir: &Ir) -> Value {
        self.operands(ir)[usize::from(!self.is::<ExtractSlice>(ir))]
    }

    /// The tensor that is extracted or inserted.
    pub fn part(self, ir: &Ir) -> Value {
        if self.is::<ExtractSlice>(ir) { self.result(ir) } else { self.operands(ir)[0] }
    }

    /// For each dimension of the part, the one of the whole that it runs along. The others have
    /// size one, and are dropped.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn kept_dims(self, ir: &Ir) -> Vec<usize> {
        kept_dims(&self.bounds(ir).shape(), &shape_of(ir, self.part(ir))).expect("the op is valid")
    }
}

impl ExtractSlice {
    /// Creates the op from its bounds.
    pub fn with_bounds(b: &mut Builder, input: Value, bounds: &Bounds, ty: Type) -> Value {
        bounds.create_op(b, Self::KIND, &[input], &[ty]).result(b)
    }

    /// The view that has its bounds.
    pub fn slice(self) -> Slice {
        Slice(*self)
    }
}

impl InsertSlice {
    /// Creates the op from its bounds.
    pub fn with_bounds(b: &mut Builder, input: Value, dest: Value, bounds: &Bounds) -> Value {
        let ty = dest.ty(b);
        bounds.create_op(b, Self::KIND, &[input, dest], &[ty]).result(b)
    }

    /// The view that has its bounds.
    pub fn slice(self) -> Slice {
        Slice(*self)
    }
}

impl ParallelInsertSlice {
    /// Creates the op from its bounds.
    pub fn with_bounds(b: &mut Builder, input: Value, dest: Value, bounds: &Bounds) -> Self {
        Self::assume(bounds.create_op(b, Self::KIND, &[input, dest], &[]))
    }

    /// The view that has its bounds.
    pub fn slice(self) -> Slice {
        Slice(*self)
    }
}

fn verify(ir: &Ir, op: Slice) -> Result {
    let (whole, part) = (op.whole(ir), op.part(ir));
    let shape = shape_of(ir, whole);
    let bounds = Bounds::verify(ir, *op, shape.len(), shape.len())?;
    verify_same_element(ir, *op, whole, part)?;
    let fits = kept_dims(&bounds.shape(), &shape_of(ir, part)).is_some();
    let wanted = || tensor_of(ir, bounds.shape(), whole.ty(ir).scalar(ir)).display(ir);
    ensure!(ir, op, fits, "needs a slice of {}, or that without dimensions of size one", wanted());
    bounds.verify_within(ir, *op, &shape)
}
