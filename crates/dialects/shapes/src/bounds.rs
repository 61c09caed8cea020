//! The offsets, sizes and strides of a slice.

use gyre_ir_core::attrs::{AttrCodec, Extents};
use gyre_ir_core::types::{Extent, Shape};
use gyre_ir_core::{Builder, Ir, NewOp, Op, OpKind, Result, Slot, Type, Value, ensure};

use crate::Mixed;

/// The numbers that define a slice of a memref or a tensor.
///
/// An op keeps them as three lists: the static parts are its first three attributes, and the
/// dynamic parts its last three groups of operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Where it starts in each dimension.
    pub offsets: Vec<Mixed>,
    /// The size of each dimension.
    pub sizes: Vec<Mixed>,
    /// The step in each dimension.
    pub strides: Vec<Mixed>,
}

/// The static and the dynamic parts of an op's three lists.
fn lists(ir: &Ir, op: Op) -> [(Shape, &[Value]); 3] {
    let first_group = op.kind(ir).signature().operands.len() - 3;
    std::array::from_fn(|list| {
        let extents = op.attr(ir, Slot(list as u8)).and_then(|attr| Extents::decode(ir, attr));
        (extents.unwrap_or_default(), op.operand_group(ir, first_group + list))
    })
}

impl Bounds {
    /// The bounds of a box without gaps.
    pub fn contiguous(offsets: Vec<Mixed>, sizes: Vec<Mixed>) -> Self {
        let strides = vec![Mixed::Static(1); sizes.len()];
        Self { offsets, sizes, strides }
    }

    /// The bounds that an op has.
    pub fn of(ir: &Ir, op: Op) -> Self {
        let [offsets, sizes, strides] =
            lists(ir, op).map(|(extents, operands)| Mixed::join(&extents, operands));
        Self { offsets, sizes, strides }
    }

    /// Creates an op whose operands are some arrays, and then these bounds.
    pub fn create_op(
        &self,
        b: &mut Builder,
        kind: OpKind,
        arrays: &[Value],
        result_types: &[Type],
    ) -> Op {
        let mut operands = arrays.to_vec();
        let mut segments = vec![1; arrays.len()];
        let mut attrs = Vec::new();
        for list in [&self.offsets, &self.sizes, &self.strides] {
            let (extents, dynamic) = Mixed::split(list);
            attrs.push(Some(Extents::encode(b, extents)));
            segments.push(dynamic.len() as u32);
            operands.extend(dynamic);
        }
        let plain = NewOp::new(kind, &operands, result_types);
        b.create(NewOp { segments: &segments, attrs: &attrs, ..plain })
    }

    /// The shape of the slice, with all of its dimensions.
    pub fn shape(&self) -> Shape {
        self.sizes.iter().map(|size| size.extent()).collect()
    }

    /// The same bounds, with each number [simplified](Mixed::simplified).
    pub fn simplified(&self, ir: &Ir) -> Self {
        let [offsets, sizes, strides] =
            [&self.offsets, &self.sizes, &self.strides].map(|list| Mixed::all_simplified(ir, list));
        Self { offsets, sizes, strides }
    }

    /// The first dimension in which the slice is known to leave a shape.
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

    /// Checks that an op's bounds are complete, and returns them.
    ///
    /// # Errors
    /// If a list has another length, lacks an operand, or has a negative offset or size.
    pub fn verify(ir: &Ir, op: Op, offset_count: usize, rank: usize) -> Result<Self> {
        let wanted = [("offsets", offset_count), ("sizes", rank), ("strides", rank)];
        for ((extents, operands), (name, wanted)) in lists(ir, op).into_iter().zip(wanted) {
            let found = extents.len();
            ensure!(ir, op, found == wanted, "needs {wanted} {name}, not {found}");
            Mixed::verify(ir, op, name, &extents, operands)?;
        }
        let bounds = Self::of(ir, op);
        let mut counts = bounds.offsets.iter().chain(&bounds.sizes);
        let is_negative = counts.any(|number| matches!(number, Mixed::Static(..0)));
        ensure!(ir, op, !is_negative, "can't have a negative offset or size");
        Ok(bounds)
    }

    /// Checks that an op's slice may lie within a shape.
    ///
    /// # Errors
    /// If it has an [overrun](Self::overrun).
    pub fn verify_within(&self, ir: &Ir, op: Op, shape: &[Extent]) -> Result {
        match self.overrun(shape) {
            Some(dim) => Err(op.error(ir, format_args!("is out of bounds in dimension {dim}"))),
            None => Ok(()),
        }
    }
}

/// The dimensions of `whole` that `reduced` has, if it only lacks some of size one.
pub fn kept_dims(whole: &[Extent], reduced: &[Extent]) -> Option<Vec<usize>> {
    let mut kept = Vec::new();
    for (dim, &size) in whole.iter().enumerate() {
        if reduced.get(kept.len()) == Some(&size) {
            kept.push(dim);
        } else if size != Extent::Static(1) {
            return None;
        }
    }
    (kept.len() == reduced.len()).then_some(kept)
}
