//! Buffers, their views, and the ops that read and write them.

use std::array::from_fn;

use super::arithmetic::{condition, convert, meaning, select};
use super::builder::{Builder, emit};
use super::machine::Machine;
use super::types::{Element, Layout, MAX_RANK, Shape, Type, Value, list};
use super::vectors::{MAX_LANES, divisor, permutation, reshape};

pub fn step(b: &mut Builder) {
    let mut buffer = b.find(Type::is_buffer).filter(|_| !b.rng.one_in(5)).unwrap_or_else(|| {
        let (element, shape) = (b.rng.pick(&b.elements), b.some_shape());
        alloca(b, element.shaped(&shape))
    });
    for _ in 0..b.rng.below(3) {
        buffer = b.rng.pick(&[subview, subview, expand, expand, collapse, either])(b, buffer);
    }
    b.offer(buffer);
    for _ in 0..=b.rng.below(2) {
        match b.rng.below(7) {
            0 | 1 => store(b, buffer),
            2 => update(b, buffer),
            3 => Transfer::random(b, buffer).write(b),
            4 => {
                let value = Transfer::random(b, buffer).read(b);
                b.offer(value);
            }
            _ => {
                let value = load(b, buffer);
                b.offer(value);
            }
        }
    }
}

/// Sets memory aside for a buffer, and returns the addresses of its elements.
pub fn reserve(b: &mut Builder, shape: Shape) -> Vec<i64> {
    let start = b.allocated;
    b.allocated += shape.lanes();
    (start as i64..b.allocated as i64).collect()
}

/// A buffer that starts as a vector of type `contents`.
fn alloca(b: &mut Builder, contents: Type) -> Value {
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
    let (at, flat) = (b.rng.below(buffer.ty.shape[0] - lanes + 1), ty.element.shaped(&[lanes]));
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
    buffer.ty.shape.iter().map(|&size| b.index_below(size)).collect()
}

/// Some element of a buffer, as text and as a way to its address.
fn element(b: &mut Builder, buffer: Value) -> (String, impl Fn(&Machine) -> usize + use<>) {
    let at = indices(b, buffer);
    (format!("{buffer}[{}]", list(&at)), move |machine: &Machine| {
        machine.address(buffer, &machine.point(&at)).expect("it is in bounds")
    })
}

fn load(b: &mut Builder, buffer: Value) -> Value {
    let (place, address) = element(b, buffer);
    let op = format!("memref.load {place} : {}", buffer.ty);
    b.define(buffer.ty.element.scalar(), op, move |machine| vec![machine.memory[address(machine)]])
}

fn store(b: &mut Builder, buffer: Value) {
    let ((place, address), value) = (element(b, buffer), b.operand(buffer.ty.element.scalar()));
    emit!(b, "memref.store {value}, {place} : {}", buffer.ty);
    b.act(move |machine| {
        let address = address(machine);
        machine.memory[address] = machine.scalar(value);
    });
}

fn update(b: &mut Builder, buffer: Value) {
    let ty = buffer.ty.element.scalar();
    if !matches!(ty.element, Element::Int(8..=32)) {
        return store(b, buffer);
    }
    let kinds = [("addi", "addi"), ("muli", "muli"), ("mins", "minsi"), ("maxu", "maxui")];
    let (kind, name) = b.rng.pick(&kinds);
    let ((place, address), value, old) = (element(b, buffer), b.operand(ty), b.declare(ty));
    emit!(b, "{old} = memref.atomic_rmw {kind} {value}, {place} : ({ty}, {}) -> {ty}", buffer.ty);
    let combine = meaning(name, ty.element);
    b.act(move |machine| {
        let address = address(machine);
        machine.set(old, vec![machine.memory[address]]);
        machine.memory[address] = combine(machine.scalar(old), machine.scalar(value));
    });
    b.offer(old);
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

/// The strides and the offset of a buffer, where its type tells them.
fn extents(ty: Type) -> (Vec<Option<usize>>, Option<usize>) {
    match ty.layout {
        Some(Layout::Strided { strides, offset }) => (strides[..ty.shape.len()].to_vec(), offset),
        _ => (ty.shape.strides().into_iter().map(Some).collect(), Some(0)),
    }
}

fn strided(strides: &[Option<usize>], offset: Option<usize>) -> Layout {
    Layout::Strided { strides: from_fn(|d| strides.get(d).copied().flatten()), offset }
}

fn subview(b: &mut Builder, buffer: Value) -> Value {
    let (shape, (mut strides, mut offset)) = (buffer.ty.shape, extents(buffer.ty));
    let (mut sizes, mut steps, mut start, mut texts) = (vec![], vec![], vec![], vec![]);
    for (&whole, stride) in shape.iter().zip(&mut strides) {
        let step = b.rng.pick(&[1, 1, 2, 3]);
        let size = 1 + b.rng.below(whole.div_ceil(step));
        let room = whole - (size - 1) * step;
        if b.rng.one_in(2) {
            let at = b.rng.below(room);
            start.push(b.splat(Element::Index.scalar(), at as i64));
            texts.push(at.to_string());
            offset = offset.zip(*stride).map(|(offset, stride)| offset + at * stride);
        } else {
            let at = b.index_below(room);
            start.push(at);
            texts.push(at.to_string());
            offset = None;
        }
        *stride = stride.map(|stride| stride * step);
        sizes.push(size);
        steps.push(step);
    }
    let ty = buffer.ty.element.shaped(&sizes).buffer(strided(&strides, offset));
    let window = format!("[{}] {sizes:?} {steps:?}", list(texts));
    let op = format!("memref.subview {buffer}{window} : {} to {ty}", buffer.ty);
    let points = Vec::from_iter(ty.shape.points());
    b.rearrange(ty, op, &[buffer], move |machine, lane| {
        let start = machine.point(&start);
        let at = Vec::from_iter((0..shape.len()).map(|d| start[d] + points[lane][d] * steps[d]));
        shape.lane(&at).expect("it is in bounds")
    })
}

/// The same elements in the same order. `strides` counts only if the buffer isn't dense.
fn reshaped(ty: Type, sizes: &[usize], strides: &[Option<usize>]) -> Type {
    let is_dense = ty.layout == Some(Layout::Dense);
    let layout = if is_dense { Layout::Dense } else { strided(strides, extents(ty).1) };
    ty.element.shaped(sizes).buffer(layout)
}

/// The groups of a reshape that pairs the first two of `rank` dimensions.
fn groups(rank: usize) -> String {
    format!("[[0, 1]{}]", String::from_iter((2..rank).map(|d| format!(", [{d}]"))))
}

fn expand(b: &mut Builder, buffer: Value) -> Value {
    let (shape, (mut strides, _)) = (buffer.ty.shape, extents(buffer.ty));
    if shape.len() == MAX_RANK {
        return collapse(b, buffer);
    }
    let inner = divisor(b, shape[0]);
    let sizes = [&[shape[0] / inner, inner], &shape[1..]].concat();
    strides.insert(0, strides[0].map(|stride| stride * inner));
    let (ty, groups) = (reshaped(buffer.ty, &sizes, &strides), groups(sizes.len()));
    let types = format!("{} into {ty}", buffer.ty);
    let op = format!("memref.expand_shape {buffer} {groups} output_shape {sizes:?} : {types}");
    b.rearrange(ty, op, &[buffer], |_, lane| lane)
}

fn collapse(b: &mut Builder, buffer: Value) -> Value {
    let (shape, (strides, _)) = (buffer.ty.shape, extents(buffer.ty));
    let ([rows, columns, rest @ ..], [Some(outer), Some(inner), ..]) = (&*shape, &*strides) else {
        return subview(b, buffer);
    };
    if *columns == 1 || *outer != inner * columns {
        return subview(b, buffer);
    }
    let ty = reshaped(buffer.ty, &[&[rows * columns], rest].concat(), &strides[1..]);
    let groups = groups(shape.len());
    let op = format!("memref.collapse_shape {buffer} {groups} : {} into {ty}", buffer.ty);
    b.rearrange(ty, op, &[buffer], |_, lane| lane)
}

/// This buffer or another of its shape, as the run decides.
fn either(b: &mut Builder, buffer: Value) -> Value {
    let contents = buffer.ty.element.shaped(&buffer.ty.shape);
    if contents.shape.lanes() > MAX_LANES {
        return subview(b, buffer);
    }
    let ty = contents.buffer(strided(&[], None));
    let [first, second] = [buffer, alloca(b, contents)].map(|x| {
        b.rearrange(ty, format!("memref.cast {x} : {} to {ty}", x.ty), &[x], |_, lane| lane)
    });
    let condition = condition(b);
    select(b, condition, first, second)
}
