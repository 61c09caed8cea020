//! Buffers, and the ops that read and write them.

use super::arithmetic::{apply, convert, meaning, tame};
use super::builder::{Builder, emit};
use super::machine::Machine;
use super::ranges::{index_below, number_below, position_below, scaled};
use super::types::{Element, Layout, Shape, Type, Value, list};
use super::vectors::{MAX_LANES, permutation, reshape};
use super::views::some_view;

pub fn step(b: &mut Builder) {
    let mut buffer = some_buffer(b);
    for _ in 0..b.rng.below(3) {
        buffer = some_view(b, buffer);
    }
    b.offer(buffer);
    for _ in 0..=b.rng.below(2) {
        match b.rng.below(9) {
            3 => Transfer::random(b, buffer).write(b),
            4 => {
                let value = Transfer::random(b, buffer).read(b);
                b.offer(value);
            }
            5 => copy(b, buffer),
            6 => gather(b, buffer),
            _ => any_access(b, buffer),
        }
    }
}

/// Loads and stores of single elements, of which later ones often meet earlier ones.
pub fn cells(b: &mut Builder) {
    let buffer = some_buffer(b);
    b.offer(buffer);
    for _ in 0..2 + b.rng.below(3) {
        let at = indices(b, buffer);
        let access = b.rng.pick(&[load, store, accumulate]);
        access(b, buffer, &at);
    }
}

/// Accesses to the elements of an aligned group, which a compiler may turn into one. Some groups
/// are out of order, or have an access to any element in their middle.
pub fn neighbours(b: &mut Builder) {
    let is_matrix = |ty: Type| ty.is_buffer() && ty.shape.len() == 2;
    let buffer = b.find(is_matrix).filter(|_| b.rng.one_in(2)).unwrap_or_else(|| some_buffer(b));
    let (&length, outer) = buffer.ty.shape.split_last().expect("a buffer has a shape");
    let count = b.rng.pick(&[2, 4, 4]).min(length);
    let row = Vec::from_iter(outer.iter().map(|&size| index_below(b, size)));
    let group = number_below(b, length / count);
    let group = convert(b, group, Element::Index);
    for _ in 0..=b.rng.below(2) {
        let order = if b.rng.one_in(3) { permutation(b, count) } else { (0..count).collect() };
        let access = b.rng.pick(&[load, store, accumulate]);
        for offset in order {
            let at = [&row[..], &[scaled(b, group, count, offset)]].concat();
            access(b, buffer, &at);
            if b.rng.one_in(10) {
                any_access(b, buffer);
            }
        }
    }
}

fn some_buffer(b: &mut Builder) -> Value {
    b.find(Type::is_buffer).filter(|_| !b.rng.one_in(5)).unwrap_or_else(|| {
        let (element, shape) = (b.rng.pick(&b.elements), b.some_shape());
        alloca(b, element.shaped(&shape))
    })
}

/// Sets memory aside for a buffer, and returns the addresses of its elements.
pub fn reserve(b: &mut Builder, shape: Shape) -> Vec<i64> {
    let start = b.allocated;
    b.allocated += shape.lanes();
    (start as i64..b.allocated as i64).collect()
}

/// A buffer that starts as a vector of type `contents`.
pub fn alloca(b: &mut Builder, contents: Type) -> Value {
    let (ty, addresses) = (contents.buffer(Layout::Dense), reserve(b, contents.shape));
    let buffer = b.define(ty, format!("memref.alloca() : {ty}"), move |_| addresses.clone());
    let (rank, zero) = (ty.shape.len(), b.splat(Element::Index.scalar(), 0));
    let (start, dimensions) = (vec![zero; rank], (0..rank).collect());
    Transfer { buffer, start, dimensions, ty: contents, mask: None }.write(b);
    buffer
}

/// A scalar or a vector from some buffer of the same element, if there is one.
pub fn input(b: &mut Builder, ty: Type) -> Option<Value> {
    let lanes = ty.shape.lanes();
    let buffer = b.find(|other| {
        let is_long = other.shape.len() == 1 && other.shape[0] >= lanes;
        is_long && other.element == ty.element && other.layout == Some(Layout::Dense)
    })?;
    let (at, flat) =
        (position_below(b, buffer.ty.shape[0] - lanes + 1), ty.element.shaped(&[lanes]));
    let index = b.splat(Element::Index.scalar(), at as i64);
    let read = move |machine: &Machine| {
        let addresses = &machine.lanes(buffer)[at..at + lanes];
        addresses.iter().map(|&address| machine.memory[address as usize]).collect()
    };
    let place = format!("{buffer}[{index}] : {}", buffer.ty);
    if ty.is_scalar() {
        return Some(b.define(ty, format!("memref.load {place}"), read));
    }
    let loaded = b.define(flat, format!("vector.load {place}, {flat}"), read);
    Some(if ty == flat { loaded } else { reshape(b, loaded, &ty.shape) })
}

/// Makes a scalar or a vector part of the program's result.
pub fn trace(b: &mut Builder, value: Value) {
    let Some(trace) = b.trace else { return };
    let lanes = value.ty.shape.lanes();
    let at = b.traced % (trace.ty.shape[0] - MAX_LANES);
    b.traced += lanes;
    let mut wide = convert(b, value, trace.ty.element);
    let index = b.splat(Element::Index.scalar(), at as i64);
    if wide.ty.shape.len() > 1 {
        wide = reshape(b, wide, &[lanes]);
    }
    match wide.ty.is_scalar() {
        true => emit!(b, "memref.store {wide}, {trace}[{index}] : {}", trace.ty),
        false => emit!(b, "vector.store {wide}, {trace}[{index}] : {}, {}", trace.ty, wide.ty),
    }
    b.act(move |machine| {
        let start = machine.lanes(trace)[at] as usize;
        machine.memory[start..start + lanes].copy_from_slice(&machine.values[wide.id]);
    });
}

fn indices(b: &mut Builder, buffer: Value) -> Vec<Value> {
    buffer.ty.shape.iter().map(|&size| index_below(b, size)).collect()
}

fn any_access(b: &mut Builder, buffer: Value) {
    let (at, access) = (indices(b, buffer), b.rng.pick(&[load, load, store, store, update]));
    access(b, buffer, &at);
}

/// An element of a buffer, as text and as a way to its address.
fn element(buffer: Value, at: &[Value]) -> (String, impl Fn(&Machine) -> usize + use<>) {
    let at = at.to_vec();
    (format!("{buffer}[{}]", list(&at)), move |machine: &Machine| {
        machine.address(buffer, &machine.point(&at)).expect("it is in bounds")
    })
}

fn load(b: &mut Builder, buffer: Value, at: &[Value]) {
    let value = read(b, buffer, at);
    b.offer(value);
}

fn store(b: &mut Builder, buffer: Value, at: &[Value]) {
    let value = b.operand(buffer.ty.element.scalar());
    write(b, value, buffer, at);
}

fn accumulate(b: &mut Builder, buffer: Value, at: &[Value]) {
    let old = read(b, buffer, at);
    let (name, more) = (if old.ty.element.is_float() { "addf" } else { "addi" }, b.operand(old.ty));
    let sum = apply(b, name, old, more);
    let sum = tame(b, sum);
    write(b, sum, buffer, at);
}

fn read(b: &mut Builder, buffer: Value, at: &[Value]) -> Value {
    let (place, address) = element(buffer, at);
    let op = format!("memref.load {place} : {}", buffer.ty);
    b.define(buffer.ty.element.scalar(), op, move |machine| vec![machine.memory[address(machine)]])
}

fn write(b: &mut Builder, value: Value, buffer: Value, at: &[Value]) {
    let (place, address) = element(buffer, at);
    emit!(b, "memref.store {value}, {place} : {}", buffer.ty);
    b.act(move |machine| {
        let address = address(machine);
        machine.memory[address] = machine.scalar(value);
    });
}

fn update(b: &mut Builder, buffer: Value, at: &[Value]) {
    let ty = buffer.ty.element.scalar();
    if !matches!(ty.element, Element::Int(8..=32)) {
        return store(b, buffer, at);
    }
    let kinds = [("addi", "addi"), ("muli", "muli"), ("mins", "minsi"), ("maxu", "maxui")];
    let (kind, name) = b.rng.pick(&kinds);
    let ((place, address), value, old) = (element(buffer, at), b.operand(ty), b.declare(ty));
    emit!(b, "{old} = memref.atomic_rmw {kind} {value}, {place} : ({ty}, {}) -> {ty}", buffer.ty);
    let combine = meaning(name, ty.element);
    b.act(move |machine| {
        let address = address(machine);
        machine.set(old, vec![machine.memory[address]]);
        machine.memory[address] = combine(machine.scalar(old), machine.scalar(value));
    });
    b.offer(old);
}

/// Copies to a new buffer or from one, so that the two don't overlap.
fn copy(b: &mut Builder, buffer: Value) {
    if buffer.ty.shape.lanes() > MAX_LANES {
        return any_access(b, buffer);
    }
    let other = alloca(b, buffer.ty.element.shaped(&buffer.ty.shape));
    let (from, to) = b.rng.pick(&[(buffer, other), (other, buffer)]);
    emit!(b, "memref.copy {from}, {to} : {} to {}", from.ty, to.ty);
    b.act(move |machine| {
        for (&from, &to) in machine.values[from.id].iter().zip(&machine.values[to.id]) {
            machine.memory[to as usize] = machine.memory[from as usize];
        }
    });
    b.offer(other);
}

fn gather(b: &mut Builder, buffer: Value) {
    let (&[length], Some(Layout::Dense)) = (&*buffer.ty.shape, buffer.ty.layout) else {
        return any_access(b, buffer);
    };
    let ty = buffer.ty.element.shaped(&b.some_shape());
    let [any, mask, others] =
        [ty.of(Element::Int(32)), ty.of(Element::Int(1)), ty].map(|ty| b.operand(ty));
    let (limit, zero) = (b.splat(any.ty, length as i64), b.splat(Element::Index.scalar(), 0));
    let at = apply(b, "remui", any, limit);
    let types = format!("{}, {}, {}, {ty} into {ty}", buffer.ty, at.ty, mask.ty);
    let op = format!("vector.gather {buffer}[{zero}] [{at}], {mask}, {others} : {types}");
    let gathered = b.define(ty, op, move |machine| {
        let lane = |n: usize| match machine.lanes(mask)[n] {
            0 => machine.lanes(others)[n],
            _ => machine.memory[machine.lanes(buffer)[machine.lanes(at)[n] as usize] as usize],
        };
        (0..ty.shape.lanes()).map(lane).collect()
    });
    b.offer(gathered);
}

/// The lanes that a vector shares with a buffer. Some may be beyond its end.
struct Transfer {
    buffer: Value,
    start: Vec<Value>,
    /// The dimension of the buffer that each one of the vector runs along.
    dimensions: Vec<usize>,
    ty: Type,
    mask: Option<Value>,
}

impl Transfer {
    fn random(b: &mut Builder, buffer: Value) -> Self {
        let mut dimensions = permutation(b, buffer.ty.shape.len());
        dimensions.truncate(1 + b.rng.below(dimensions.len()));
        let longest = [9, 5, 3][dimensions.len() - 1];
        let sizes = Vec::from_iter(dimensions.iter().map(|_| 1 + b.rng.below(longest)));
        let ty = buffer.ty.element.shaped(&sizes);
        // A mask is in the buffer's order, which is then the vector's too.
        let is_masked = dimensions.is_sorted() && b.rng.one_in(3);
        let mask = is_masked.then(|| b.operand(ty.of(Element::Int(1))));
        Self { buffer, start: indices(b, buffer), dimensions, ty, mask }
    }

    fn place(&self) -> String {
        format!("{}[{}]", self.buffer, list(&self.start))
    }

    fn mask_and_map(&self) -> String {
        let mask = self.mask.map_or(String::new(), |mask| format!(", {mask}"));
        let from = list((0..self.start.len()).map(|d| format!("d{d}")));
        let to = list(self.dimensions.iter().map(|d| format!("d{d}")));
        format!("{mask} {{permutation_map = affine_map<({from}) -> ({to})>}}")
    }

    /// The address of each lane that touches memory.
    fn addresses(&self, machine: &Machine) -> Vec<Option<usize>> {
        let address = |(lane, offsets): (usize, Vec<usize>)| {
            let mut at = machine.point(&self.start);
            self.dimensions.iter().zip(offsets).for_each(|(&d, offset)| at[d] += offset);
            let is_on = self.mask.is_none_or(|mask| machine.lanes(mask)[lane] != 0);
            machine.address(self.buffer, &at).filter(|_| is_on)
        };
        self.ty.shape.points().enumerate().map(address).collect()
    }

    fn read(self, b: &mut Builder) -> Value {
        let (padding, from, to) = (b.operand(self.ty.element.scalar()), self.buffer.ty, self.ty);
        let (place, rest) = (self.place(), self.mask_and_map());
        let op = format!("vector.transfer_read {place}, {padding}{rest} : {from}, {to}");
        b.define(to, op, move |machine| {
            let lane =
                |at: Option<usize>| at.map_or(machine.scalar(padding), |at| machine.memory[at]);
            self.addresses(machine).into_iter().map(lane).collect()
        })
    }

    fn write(self, b: &mut Builder) {
        let (value, place, rest) = (b.operand(self.ty), self.place(), self.mask_and_map());
        emit!(b, "vector.transfer_write {value}, {place}{rest} : {}, {}", self.ty, self.buffer.ty);
        b.act(move |machine| {
            for (lane, address) in self.addresses(machine).into_iter().enumerate() {
                if let Some(address) = address {
                    machine.memory[address] = machine.lanes(value)[lane];
                }
            }
        });
    }
}
