//! `memref.view`: bytes that are used as elements of other types.
//!
//! Memory has one type of element in SPIR-V. So the bytes become *units*: the narrowest elements
//! that any access has, or narrower ones if a view may start inside one. A wider element takes
//! several.

use gyre_arith::{
    AddI, Bitcast, Constant, DivUI, ExtUI, MulI, OrI, ShLI, ShRUI, TruncI, cast_lanes,
};
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, InsertPoint, Ir, Op, Result, Type, Value, ensure};
use gyre_memref::layout::memref_type;
use gyre_memref::{
    AtomicRmw, AtomicYield, Dim, GenericAtomicRmw, GetGlobal, Load, Store, View as ByteView,
};
use gyre_shapes::Mixed;
use hashbrown::HashSet;

use crate::access::Access;
use crate::bounds::trailing_zeros;
use crate::geometry::{Geometry, ZERO, sum};
use crate::state::Flattener;
use crate::view::{Origin, Root, flat_type};

impl Flattener<'_> {
    /// Makes a root of a view of bytes, which lasts until [`remove_views`].
    pub(crate) fn view_bytes(&mut self, ir: &mut Ir, op: ByteView) -> Result {
        let Origin::Root(source) = self.view(ir, *op, op.input(ir))?.origin else {
            return Err(op.error(ir, "takes bytes that are chosen at run time: choose the view"));
        };
        let memref = op.result(ir);
        let Root { buffer: mut bytes, home } = self.roots[source];
        let ty = memref_type(ir, memref).clone();
        let is_number = matches!(ty.element.bit_width(ir), Some(8 | 16 | 32 | 64));
        ensure!(ir, op, is_number, "needs elements that are numbers of 8 to 64 bits");

        let b = &mut ir.builder_before(*op);
        let mut shift = Mixed::Dynamic(op.byte_shift(b)).simplified(b);
        if let Some(outer) = bytes.defined_by::<ByteView>(b) {
            shift = sum(b, shift, Mixed::Dynamic(outer.byte_shift(b)));
            bytes = outer.input(b);
        }
        let mut sizes = op.sizes(b).to_vec().into_iter().map(Mixed::Dynamic);
        let geometry = Geometry::of_type(b, &ty, |_| sizes.next().unwrap_or(ZERO));
        // Where every access can name it, if the shift allows that.
        if let Mixed::Static(_) = shift {
            let entry = self.function.entry(b).expect("the function has a body");
            let after_bytes = bytes.defining_op(b).map(|op| InsertPoint::after(b, op));
            b.at = after_bytes.unwrap_or(InsertPoint::start(b, entry));
        }
        let shift = shift.to_value(b);
        let flat = flat_type(b, &ty, Extent::Dynamic);
        let buffer = ByteView::build(b, bytes, shift, &[], flat);
        self.add_root(memref, Root { buffer, home }, geometry);
        self.obsolete.push(*op);
        Ok(())
    }
}

/// Whether a root exists only from some place on, so that not every access can name it.
pub(crate) fn has_dynamic_shift(ir: &Ir, root: &Root) -> bool {
    root.buffer
        .defined_by::<ByteView>(ir)
        .is_some_and(|it| it.byte_shift(ir).constant(ir).is_none())
}

/// Makes the accesses through views of bytes use the bytes' own buffer. All must be flat.
pub(crate) fn remove_views(ir: &mut Ir, roots: &[Root]) -> Result {
    let views = roots.iter().filter_map(|root| root.buffer.defined_by::<ByteView>(ir));
    let mut viewed = Vec::from_iter(views.map(|it| it.input(ir)));
    let mut seen = HashSet::new();
    viewed.retain(|&bytes| seen.insert(bytes));
    viewed.into_iter().try_for_each(|bytes| change_to_units(ir, bytes))
}

/// Whether anything uses the size that follows from the length of an argument.
fn is_measured(ir: &Ir, bytes: Value) -> bool {
    let lengths = bytes.users(ir).filter_map(|op| op.get::<Dim>(ir));
    let mut sizes = lengths.flat_map(|length| length.result(ir).users(ir));
    sizes.any(|size| size.get::<DivUI>(ir).is_none_or(|size| size.result(ir).is_used(ir)))
}

fn change_to_units(ir: &mut Ir, bytes: Value) -> Result {
    let views = Vec::from_iter(bytes.users(ir).filter_map(|op| op.get::<ByteView>(ir)));
    let memrefs = views.iter().map(|view| view.result(ir)).chain([bytes]);
    let users = memrefs.flat_map(|memref| memref.users(ir));
    let accesses = Vec::from_iter(users.filter_map(|op| Access::of(ir, op)));

    let elements = accesses.iter().map(|access| memref_type(ir, access.memref(ir)).element);
    // Other functions may share a global, and a length in wider units would miss the last bytes.
    let is_fixed = bytes.defined_by::<GetGlobal>(ir).is_some() || is_measured(ir, bytes);
    let unit = narrowest(ir, &Vec::from_iter(elements)).filter(|_| !is_fixed).unwrap_or(Type::I8);
    let unit = dividing_shifts(ir, unit, &views, &accesses);
    let unit_size = size(ir, unit);
    let ty = memref_type(ir, bytes).clone();
    let len = ty.shape[0].as_static().map(|len| (len / unit_size).max(1));
    let shape = [len.map_or(Extent::Dynamic, Extent::Static)].into_iter().collect();
    ir.set_type(bytes, ir.ty(MemRefType { shape, element: unit, ..ty }));

    for access in accesses {
        if let Some(view) = access.memref(ir).defined_by::<ByteView>(ir) {
            access_units(&mut ir.builder_before(access.op), access, view, unit)?;
        }
    }
    views.into_iter().for_each(|view| ir.erase_op(*view));
    Ok(())
}

/// The type that all have, or else the integer that is as wide as the narrowest.
fn narrowest(ir: &Ir, types: &[Type]) -> Option<Type> {
    let width = types.iter().filter_map(|ty| ty.bit_width(ir)).min()?;
    Some(if types.iter().all(|&ty| ty == types[0]) { types[0] } else { Type::integer(ir, width) })
}

/// A unit that is narrow enough for each view to start at one.
///
/// An access that can't be split needs an aligned view, so then a dynamic shift is taken to be one.
fn dividing_shifts(ir: &Ir, unit: Type, views: &[ByteView], accesses: &[Access]) -> Type {
    let can_split = accesses.iter().all(|it| it.op.is::<Load>(ir) || it.op.is::<Store>(ir));
    let shifts = views.iter().map(|view| view.byte_shift(ir));
    let shifts = shifts.filter(|shift| can_split || shift.constant(ir).is_some());
    match shifts.map(|shift| trailing_zeros(ir, shift)).min() {
        Some(zeros) if zeros < size(ir, unit).ilog2() => Type::integer(ir, 8 << zeros),
        _ => unit,
    }
}

fn access_units(b: &mut Builder, access: Access, view: ByteView, unit: Type) -> Result {
    let op = access.op;
    let buffer = view.input(b);
    let element = memref_type(b, view.result(b)).element;
    let unit_size = size(b, unit);
    let count = size(b, element) / unit_size;
    let start = with_number(b, ShRUI::build, view.byte_shift(b), unit_size.ilog2().into());
    let distance = with_number(b, MulI::build, access.indices(b)[0], count);
    let first = AddI::build(b, start, distance);
    if element == unit {
        access.redirect(b, buffer, first);
        return Ok(());
    }
    if count == 1 && (op.is::<AtomicRmw>(b) || op.is::<GenericAtomicRmw>(b)) {
        update_bits(b, op, buffer, first);
        return Ok(());
    }
    let whole = Type::integer(b, 8 * size(b, element) as u32);
    let places = Vec::from_iter((0..count).map(|part| with_number(b, AddI::build, first, part)));
    let parts = places.into_iter().zip((0..).step_by(8 * unit_size as usize));
    if let Some(store) = op.get::<Store>(b) {
        let bits = cast_lanes(b, Bitcast::build, store.value(b), whole);
        for (place, lowest_bit) in parts {
            let low = with_number(b, ShRUI::build, bits, lowest_bit);
            let low = cast_lanes(b, TruncI::build, low, unit);
            Store::create(b, low, buffer, &[place]);
        }
        b.erase_op(op);
        return Ok(());
    }
    ensure!(
        b,
        op,
        op.is::<Load>(b),
        "needs aligned memory that isn't also viewed as narrower elements"
    );
    let mut bits = Constant::integer(b, whole, 0);
    for (place, lowest_bit) in parts {
        let part = Load::build(b, buffer, &[place]);
        let part = cast_lanes(b, ExtUI::build, part, whole);
        let part = with_number(b, ShLI::build, part, lowest_bit);
        bits = OrI::build(b, bits, part);
    }
    let loaded = cast_lanes(b, Bitcast::build, bits, element);
    b.replace_op(op, &[loaded]);
    Ok(())
}

/// Makes an atomic update of a float one of the integer that holds its bits.
fn update_bits(b: &mut Builder, op: Op, buffer: Value, place: Value) {
    let element = op.result(b).ty(b);
    let unit = memref_type(b, buffer).element;
    let update = GenericAtomicRmw::create(b, buffer, &[place]);
    let region = update.body(b);
    let body = b.append_block(region, &[unit]);
    b.with_point(InsertPoint::End(body), |b| {
        let old = cast_lanes(b, Bitcast::build, body.args(b)[0], element);
        let new = updated(b, op, old);
        let bits = cast_lanes(b, Bitcast::build, new, unit);
        AtomicYield::create(b, bits);
    });
    let old = cast_lanes(b, Bitcast::build, update.result(b), element);
    b.replace_op(op, &[old]);
}

/// What an atomic update makes of an element. It takes the ops of a generic one out of its body.
fn updated(b: &mut Builder, op: Op, old: Value) -> Value {
    if let Some(op) = op.get::<AtomicRmw>(b) {
        let value = op.value(b);
        return op.operation(b).combining().map_or(value, |kind| kind.combine(b, old, value));
    }
    let body = op.regions(b)[0].entry(b).expect("an update has a body");
    let end = body.last(b).expect("a block has a terminator");
    let at = b.at;
    b.inline_block(body, &[old], at);
    let new = end.operands(b)[0];
    b.erase_op(end);
    new
}

/// The bytes in a number.
fn size(ir: &Ir, number: Type) -> i64 {
    number.bit_width(ir).map_or(1, |width| (width / 8).into())
}

fn with_number(
    b: &mut Builder,
    op: fn(&mut Builder, Value, Value) -> Value,
    x: Value,
    n: i64,
) -> Value {
    let number = Constant::integer(b, x.ty(b), n);
    op(b, x, number)
}
