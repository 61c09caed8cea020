//! Reading and writing vectors, element by element. A lane that is masked off or out of bounds
//! touches no memory.

use gyre_arith::{AddI, AndI, CmpI, Constant, IndexCast, IndexCastUI, IntPredicate};
use gyre_dialect_conversion::{Outcome, require};
use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::is_signless;
use gyre_ir_core::{Builder, Type, Value};
use gyre_memref::{self as memref, Dim};
use gyre_scf::If;
use gyre_vector::*;

use crate::pieces::{Lane, assemble, is_wide, lanes, number, positions, shape};

/// One element of a memref, and whether to touch it.
#[derive(Clone)]
struct Place {
    memref: Value,
    indices: Vec<Value>,
    guard: Option<Value>,
}

impl Place {
    fn new(b: &Builder, memref: Value, indices: &[Value]) -> Outcome<Self> {
        require!(memref.ty(b).is::<MemRefType>(b), "accesses a tensor, not a memref");
        Ok(Self { memref, indices: indices.into(), guard: None })
    }

    fn only_if(mut self, b: &mut Builder, condition: Value) -> Self {
        if condition.constant(b).and_then(|known| known.as_bool()) != Some(true) {
            self.guard = Some(self.guard.map_or(condition, |all| AndI::build(b, all, condition)));
        }
        self
    }

    /// The place that is further along the last dimension.
    fn plus(&self, b: &mut Builder, offset: Value) -> Outcome<Self> {
        let mut moved = self.clone();
        let last = moved.indices.last_mut().ok_or("accesses a memref without dimensions")?;
        *last = AddI::build(b, *last, offset);
        Ok(moved)
    }

    fn load(&self, b: &mut Builder, fallback: Option<Lane>) -> Value {
        let load = |b: &mut Builder| memref::Load::build(b, self.memref, &self.indices);
        let Some((guard, fallback)) = self.guard.zip(fallback) else { return load(b) };
        let fallback = fallback.scalar(b);
        let types = [fallback.ty(b)];
        If::with_bodies(b, guard, &types, |b| vec![load(b)], |_| vec![fallback]).result(b)
    }

    fn store(&self, b: &mut Builder, value: Value) {
        let store = |b: &mut Builder| {
            memref::Store::create(b, value, self.memref, &self.indices);
            Vec::new()
        };
        match self.guard {
            Some(guard) => _ = If::with_bodies(b, guard, &[], store, |_| Vec::new()),
            None => _ = store(b),
        }
    }

    fn element_type(&self, b: &Builder) -> Type {
        self.memref.ty(b).element(b).expect("it is a memref")
    }
}

/// An edge of a box in a memref.
#[derive(Clone, Copy)]
struct Axis {
    dim: usize,
    len: usize,
    in_bounds: bool,
}

/// The places of a box, in row-major order.
fn box_places(b: &mut Builder, corner: Place, axes: &[Axis]) -> Vec<Place> {
    let mut places = vec![corner.clone()];
    for &Axis { dim, len, in_bounds } in axes {
        let size = (!in_bounds).then(|| size_of(b, corner.memref, dim));
        let steps = Vec::from_iter((0..len).map(|step| {
            let step = Constant::index(b, step as i64);
            let index = AddI::build(b, corner.indices[dim], step);
            (index, size.map(|size| CmpI::build(b, index, size, IntPredicate::Ult)))
        }));
        for outer in std::mem::take(&mut places) {
            for &(index, is_inside) in &steps {
                let mut place = outer.clone();
                place.indices[dim] = index;
                places.push(is_inside.into_iter().fold(place, |place, it| place.only_if(b, it)));
            }
        }
    }
    places
}

fn size_of(b: &mut Builder, memref: Value, dim: usize) -> Value {
    match memref::layout::memref_type(b, memref).shape[dim].as_static() {
        Some(size) => Constant::index(b, size),
        None => {
            let dim = Constant::index(b, dim as i64);
            Dim::build(b, memref, dim)
        }
    }
}

/// The places of a vector that lies along the last dimensions, or that is one element.
fn minor_places(b: &mut Builder, memref: Value, at: &[Value], ty: Type) -> Outcome<Vec<Place>> {
    let mut corner = Place::new(b, memref, at)?;
    // A memref of wide vectors has become one of their lanes, with more dimensions. The source of a
    // cast may also have more, or fewer.
    let rank = memref::layout::memref_type(b, memref).shape.len();
    require!(at.len() <= rank, "accesses single lanes of elements that are vectors");
    if corner.element_type(b) == ty {
        return Ok(vec![corner]);
    }
    let mut lens = shape(b, ty);
    lens.truncate(lens.len().saturating_sub(shape(b, corner.element_type(b)).len()));
    corner.indices.resize_with(rank, || Constant::index(b, 0));
    let first = rank.checked_sub(lens.len()).ok_or("has more dimensions than its memref")?;
    let axes = lens.into_iter().zip(first..).map(|(len, dim)| Axis { dim, len, in_bounds: true });
    Ok(box_places(b, corner, &Vec::from_iter(axes)))
}

fn masked(b: &mut Builder, places: Vec<Place>, mask: &[Value]) -> Vec<Place> {
    let mask = lanes(b, mask);
    let guard = |(place, lane): (Place, Lane)| {
        let condition = lane.scalar(b);
        place.only_if(b, condition)
    };
    places.into_iter().zip(mask).map(guard).collect()
}

/// Reads places into the pieces of a type. Guarded places need a fallback each.
fn load_all(b: &mut Builder, places: &[Place], fallback: &[Value], ty: Type) -> Vec<Value> {
    let fallback = lanes(b, fallback);
    let each =
        places.iter().enumerate().map(|(at, place)| place.load(b, fallback.get(at).copied()));
    let elements = Vec::from_iter(each);
    assemble(b, &lanes(b, &elements), ty)
}

fn store_all(b: &mut Builder, places: &[Place], lanes: &[Lane]) -> Vec<Value> {
    for (place, own) in places.iter().zip(lanes.chunks(lanes.len() / places.len())) {
        let element = assemble(b, own, place.element_type(b))[0];
        place.store(b, element);
    }
    Vec::new()
}

/// Reads a vector at some indices of a memref, as pieces of up to four lanes.
///
/// # Errors
/// If the source is a tensor, or has fewer dimensions than the vector.
pub fn load(b: &mut Builder, memref: Value, indices: &[Value], ty: Type) -> Outcome<Vec<Value>> {
    let places = minor_places(b, memref, indices, ty)?;
    Ok(load_all(b, &places, &[], ty))
}

/// Writes what [`load`] reads.
///
/// # Errors
/// As [`load`].
pub fn store(
    b: &mut Builder,
    memref: Value,
    indices: &[Value],
    ty: Type,
    pieces: &[Value],
) -> Outcome {
    let places = minor_places(b, memref, indices, ty)?;
    store_all(b, &places, &lanes(b, pieces));
    Ok(())
}

/// The places of the lanes of a masked access. `is_packed` leaves no gaps for those masked off.
fn partial_places(
    b: &mut Builder,
    (memref, indices): (Value, &[Value]),
    (ty, mask): (Type, &[Value]),
    is_packed: bool,
) -> Outcome<Vec<Place>> {
    if !is_packed {
        let places = minor_places(b, memref, indices, ty)?;
        return Ok(masked(b, places, mask));
    }
    require!(shape(b, ty).len() == 1, "packs more than one row");
    let mut next = Place::new(b, memref, indices)?;
    let mut places = Vec::new();
    for lane in lanes(b, mask) {
        let is_chosen = lane.scalar(b);
        places.push(next.clone().only_if(b, is_chosen));
        let count = IndexCastUI::build(b, is_chosen, Type::INDEX);
        next = next.plus(b, count)?;
    }
    Ok(places)
}

pub(crate) fn partial_load(
    b: &mut Builder,
    op: PartialLoad,
    new: PartialLoadOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let ty = op.result(b).ty(b);
    let at = op.indices(b).to_vec();
    let places = partial_places(b, (op.memref(b), &at), (ty, new.mask), op.is::<ExpandLoad>(b))?;
    Ok(load_all(b, &places, new.fallback, ty))
}

pub(crate) fn partial_store(
    b: &mut Builder,
    op: PartialStore,
    new: PartialStoreOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let ty = op.value(b).ty(b);
    let at = op.indices(b).to_vec();
    let is_packed = op.is::<CompressStore>(b);
    let places = partial_places(b, (op.memref(b), &at), (ty, new.mask), is_packed)?;
    Ok(store_all(b, &places, &lanes(b, new.value)))
}

fn scattered(
    b: &mut Builder,
    base: Place,
    offsets: &[Value],
    mask: &[Value],
) -> Outcome<Vec<Place>> {
    let mut places = Vec::new();
    for offset in lanes(b, offsets) {
        let mut offset = offset.scalar(b);
        if offset.ty(b) != Type::INDEX {
            require!(is_signless(b, offset.ty(b)), "has offsets with a signedness");
            offset = IndexCast::build(b, offset, Type::INDEX);
        }
        places.push(base.plus(b, offset)?);
    }
    Ok(masked(b, places, mask))
}

pub(crate) fn gather(
    b: &mut Builder,
    op: Gather,
    new: GatherOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let places = scattered(b, Place::new(b, op.base(b), op.indices(b))?, new.offsets, new.mask)?;
    Ok(load_all(b, &places, new.fallback, op.result(b).ty(b)))
}

pub(crate) fn scatter(
    b: &mut Builder,
    op: Scatter,
    new: ScatterOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let places = scattered(b, Place::new(b, op.base(b), op.indices(b))?, new.offsets, new.mask)?;
    Ok(store_all(b, &places, &lanes(b, new.value)))
}

/// What a transfer touches.
struct Transfer {
    /// In the order of memory, which is also that of the mask.
    places: Vec<Place>,
    /// For each element of the vector, which of the places it is.
    order: Vec<usize>,
}

impl Transfer {
    fn new(
        b: &mut Builder,
        corner: Place,
        ty: Type,
        (map, in_bounds): (AffineMap, Vec<bool>),
        mask: Option<&[Value]>,
    ) -> Outcome<Self> {
        let element = corner.element_type(b);
        let all = shape(b, ty);
        let (lens, inner) = all.split_at(map.results.len());
        require!(
            element.scalar(b) == ty.scalar(b) && inner == shape(b, element) && !is_wide(b, element),
            "needs a vector of the memref's elements, which are scalars or up to four lanes"
        );
        // A dimension of the vector that runs along none of the memref repeats.
        let in_memory = |at: usize| match map.results[at] {
            AffineExpr::Dim(dim) => (dim as usize, at),
            _ => unreachable!("it runs along a dimension"),
        };
        let along = Vec::from_iter(dims_in_memory_order(&map).into_iter().map(in_memory));
        let axis =
            |&(dim, at): &(usize, usize)| Axis { dim, len: lens[at], in_bounds: in_bounds[at] };
        let axes = Vec::from_iter(along.iter().map(axis));
        let places = box_places(b, corner, &axes);
        let places = match mask {
            Some(mask) => masked(b, places, mask),
            None => places,
        };
        let sizes = Vec::from_iter(axes.iter().map(|axis| axis.len));
        let place =
            |position: Vec<usize>| number(&sizes, along.iter().map(|&(_, at)| position[at]));
        Ok(Self { places, order: positions(lens).map(place).collect() })
    }
}

pub(crate) fn transfer_read(
    b: &mut Builder,
    op: TransferRead,
    new: TransferReadOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let corner = Place::new(b, op.base(b), op.indices(b))?;
    let ty = op.result(b).ty(b);
    let layout = (op.permutation_map(b), op.in_bounds(b));
    let Transfer { places, order } = Transfer::new(b, corner, ty, layout, new.mask)?;
    let padding = Some(Lane::Scalar(op.padding(b)));
    let loaded = Vec::from_iter(places.iter().map(|place| place.load(b, padding)));
    let elements = Vec::from_iter(order.into_iter().map(|place| loaded[place]));
    Ok(assemble(b, &lanes(b, &elements), ty))
}

pub(crate) fn transfer_write(
    b: &mut Builder,
    op: TransferWrite,
    new: TransferWriteOperands<&[Value]>,
) -> Outcome<Vec<Value>> {
    let corner = Place::new(b, op.base(b), op.indices(b))?;
    let ty = op.value(b).ty(b);
    let layout = (op.permutation_map(b), op.in_bounds(b));
    let Transfer { places, order } = Transfer::new(b, corner, ty, layout, new.mask)?;
    let places = Vec::from_iter(order.into_iter().map(|place| places[place].clone()));
    Ok(store_all(b, &places, &lanes(b, new.value)))
}
