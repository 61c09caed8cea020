//! A vector as a list of short ones, and as a list of lanes.
//!
//! Each innermost row is cut into *pieces* of four lanes, and a last one of what is left. A value
//! that is no vector is its own one piece and its own one lane.

use gyre_arith::Constant;
use gyre_dialect_conversion::{Outcome, TypeConverter, Types, require};
use gyre_ir_core::types::{Extent, MemRefType, Shape, VectorType};
use gyre_ir_core::{Attr, Builder, Context, Ir, Type, Value};
use gyre_rewrite_driver::lanes::lane;
use gyre_vector::{Extract, FromElements, Shuffle};
use smallvec::smallvec;

/// The most lanes in a vector that can be unrolled.
pub const MAX_LANES: u64 = 4_096;

const PIECE_LANES: usize = 4;

/// Whether a type is a vector that isn't one row of up to four lanes, or a memref of such.
pub fn is_wide(cx: &Context, ty: Type) -> bool {
    let ty = ty.get::<MemRefType>(cx).map_or(ty, |memref| memref.element);
    ty.get::<VectorType>(cx).is_some_and(|vector| {
        !vector.dims.is_empty() && vector.flat_len().is_none_or(|len| len > PIECE_LANES as u64)
    })
}

/// Checks that the lanes of a type are few enough to be listed.
pub(crate) fn check_size(cx: &Context, ty: Type) -> Outcome {
    let dims = ty.get::<VectorType>(cx).map_or(&[][..], |vector| &vector.dims);
    let name = ty.display(cx);
    require!(dims.iter().all(|dim| !dim.scalable), "uses {name}, whose length is not fixed");
    let count = dims.iter().fold(1u64, |count, dim| count.saturating_mul(dim.size));
    require!(count <= MAX_LANES, "uses {name}, but at most {MAX_LANES} lanes can be unrolled");
    Ok(())
}

/// The sizes of a vector. Any other type has none.
pub(crate) fn shape(cx: &Context, ty: Type) -> Vec<usize> {
    let dims = ty.get::<VectorType>(cx).map_or(&[][..], |vector| &vector.dims);
    dims.iter().map(|dim| dim.size as usize).collect()
}

pub(crate) fn lane_count(cx: &Context, ty: Type) -> usize {
    shape(cx, ty).iter().product()
}

/// Every position in a shape, in row-major order.
pub(crate) fn positions(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..shape.iter().product()).map(move |mut rest: usize| {
        let mut position = vec![0; shape.len()];
        for (index, size) in position.iter_mut().zip(shape).rev() {
            (*index, rest) = (rest % size, rest / size);
        }
        position
    })
}

/// How many positions come before one.
pub(crate) fn number(shape: &[usize], position: impl IntoIterator<Item = usize>) -> usize {
    shape.iter().zip(position).fold(0, |number, (size, index)| number * size + index)
}

pub(crate) fn piece_types(cx: &Context, ty: Type) -> Types {
    let shape = shape(cx, ty);
    let Some((&row, rows)) = shape.split_last() else { return smallvec![ty] };
    let piece = |start| VectorType::flat(PIECE_LANES.min(row - start) as u64, ty.scalar(cx));
    let row = Vec::from_iter((0..row).step_by(PIECE_LANES).map(|start| cx.ty(piece(start))));
    row.repeat(rows.iter().product()).into()
}

/// Turns a wide vector into its pieces, and a memref of wide vectors into one of their lanes. In
/// memory, each row is padded to a power of two.
pub(crate) struct Pieces;

pub(crate) type Rewriter<'a> = gyre_dialect_conversion::Rewriter<'a, Pieces>;

impl TypeConverter for Pieces {
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types> {
        if !is_wide(cx, ty) {
            return Ok(smallvec![ty]);
        }
        let Some(memref) = ty.get::<MemRefType>(cx) else {
            return check_size(cx, ty).map(|()| piece_types(cx, ty));
        };
        check_size(cx, memref.element)?;
        require!(
            memref.layout.is_none(),
            "uses {}, but a memref of wide vectors needs the identity layout",
            ty.display(cx)
        );
        let mut inner = shape(cx, memref.element);
        if let Some(row) = inner.last_mut() {
            *row = row.next_power_of_two();
        }
        let mut lanes = MemRefType { element: memref.element.scalar(cx), ..memref.clone() };
        lanes.shape.extend(inner.into_iter().map(|size| Extent::Static(size as i64)));
        Ok(smallvec![cx.ty(lanes)])
    }
}

/// One lane, which costs no op until it is needed as a scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lane {
    Scalar(Value),
    Of(Value, usize),
}

impl Lane {
    pub(crate) fn scalar(self, b: &mut Builder) -> Value {
        let (piece, index) = match self {
            Self::Scalar(value) => return value,
            Self::Of(piece, index) => (piece, index),
        };
        let ty = piece.ty(b).scalar(b);
        if let Some(listed) = piece.defined_by::<FromElements>(b) {
            return listed.elements(b)[index];
        }
        let bits = piece.constant(b).and_then(|all| lane::<u64>(b, all, index as u64));
        if let Some(constant) = bits.and_then(|bits| Attr::from_bits(b, ty, [bits])) {
            return Constant::build(b, constant);
        }
        let rank = shape(b, piece.ty(b)).len();
        Extract::build(b, piece, &[], Shape::from_elem(Extent::Static(index as i64), rank), ty)
    }
}

/// The lanes of some pieces.
pub(crate) fn lanes(ir: &Ir, pieces: &[Value]) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for &piece in pieces {
        match piece.ty(ir).get::<VectorType>(ir) {
            Some(vector) => {
                let count = vector.flat_len().unwrap_or(1) as usize;
                lanes.extend((0..count).map(|index| Lane::Of(piece, index)));
            }
            None => lanes.push(Lane::Scalar(piece)),
        }
    }
    lanes
}

/// The pieces of the value of a type that has some lanes.
pub(crate) fn assemble(b: &mut Builder, mut lanes: &[Lane], ty: Type) -> Vec<Value> {
    let types = piece_types(b, ty);
    let build = |ty| {
        let own = lanes.split_off(..lane_count(b, ty)).expect("there are enough lanes");
        piece(b, own, ty)
    };
    types.into_iter().map(build).collect()
}

fn piece(b: &mut Builder, own: &[Lane], ty: Type) -> Value {
    if !ty.is::<VectorType>(b) {
        return own[0].scalar(b);
    }
    if let Lane::Of(whole, 0) = own[0]
        && whole.ty(b) == ty
        && lanes(b, &[whole]) == own
    {
        return whole;
    }
    shuffle(b, own, ty).unwrap_or_else(|| {
        let scalars = Vec::from_iter(own.iter().map(|lane| lane.scalar(b)));
        FromElements::build(b, &scalars, ty)
    })
}

/// One shuffle does it if the lanes come from two pieces, which aren't mere lists of scalars.
fn shuffle(b: &mut Builder, own: &[Lane], ty: Type) -> Option<Value> {
    let source = |lane: &Lane| match *lane {
        Lane::Of(piece, _) if piece.defined_by::<FromElements>(b).is_none() => Some(piece),
        _ => None,
    };
    let sources = [source(own.first()?)?, source(own.last()?)?];
    if own.len() == 1 || sources.iter().any(|piece| lane_count(b, piece.ty(b)) == 1) {
        return None;
    }
    let available = lanes(b, &sources);
    let place = |lane| Some(available.iter().position(|other| other == lane)? as i64);
    let mask = own.iter().map(place).collect::<Option<_>>()?;
    Some(Shuffle::build(b, sources[0], sources[1], mask, ty))
}
