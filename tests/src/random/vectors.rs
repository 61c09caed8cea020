//! Ops that move lanes or combine them.

use super::arithmetic::{meaning, tame};
use super::builder::Builder;
use super::ranges::index_below;
use super::types::{Element, MAX_RANK, Shape, Type, Value, list};

/// No vector grows beyond this, so a sum of its floats is exact.
pub const MAX_LANES: usize = 32;

/// The kinds of reduction, each with the op that it repeats.
const INT_KINDS: &[(&str, &str)] = &[
    ("add", "addi"),
    ("mul", "muli"),
    ("and", "andi"),
    ("or", "ori"),
    ("xor", "xori"),
    ("minsi", "minsi"),
    ("maxsi", "maxsi"),
    ("minui", "minui"),
    ("maxui", "maxui"),
];
const FLOAT_KINDS: &[(&str, &str)] =
    &[("add", "addf"), ("minimumf", "minimumf"), ("maxnumf", "maxnumf")];

/// One or two ops, of which the second takes the result of the first.
pub fn step(b: &mut Builder) {
    let (ty, shape) = (b.some_type(), b.some_shape());
    let mut value = b.operand(if ty.is_scalar() { ty.element.shaped(&shape) } else { ty });
    for _ in 0..=b.rng.below(2) {
        let ops = [
            shuffle,
            extract,
            insert,
            extract_slice,
            insert_slice,
            transpose,
            refold,
            reduce,
            reduce,
            widen,
            bitcast,
        ];
        let op = if value.ty.is_scalar() { widen } else { b.rng.pick(&ops) };
        value = op(b, value);
    }
    b.offer(value);
}

/// A vector that is made of scalars.
pub fn assemble(b: &mut Builder, ty: Type) -> Value {
    let scalars = [(); 3].map(|()| b.operand(ty.element.scalar()));
    let lanes = Vec::from_iter(ty.shape.points().map(|_| b.rng.pick(&scalars)));
    b.rearrange(ty, format!("vector.from_elements {} : {ty}", list(&lanes)), &lanes, |_, n| n)
}

/// An op whose lanes come from fixed places, which `source` finds from their coordinates.
fn permute(
    b: &mut Builder,
    ty: Type,
    op: String,
    operands: &[Value],
    source: impl Fn(Vec<usize>) -> Option<usize>,
) -> Value {
    let sources = Vec::from_iter(ty.shape.points().map(|at| source(at).expect("it is in bounds")));
    b.rearrange(ty, op, operands, move |_, lane| sources[lane])
}

fn shuffle(b: &mut Builder, x: Value) -> Value {
    let (shape, y) = (x.ty.shape, b.operand(x.ty));
    let row = shape.strides()[0];
    let count = 1 + b.rng.below((MAX_LANES / row).min(9));
    let rows = Vec::from_iter((0..count).map(|_| b.rng.below(2 * shape[0])));
    let ty = x.ty.element.shaped(&[&[count], &shape[1..]].concat());
    let op = format!("vector.shuffle {x}, {y} {rows:?} : {0}, {0}", x.ty);
    b.rearrange(ty, op, &[x, y], move |_, lane| rows[lane / row] * row + lane % row)
}

/// The leading coordinates of a part of a vector, as text and as values, and the part's type.
fn position(b: &mut Builder, ty: Type) -> (String, Vec<Value>, Type) {
    let (outer, inner) = ty.shape.split_at(1 + b.rng.below(ty.shape.len()));
    let index = |&size: &usize| match b.rng.below(2 * size) {
        at if at < size => (at.to_string(), b.splat(Element::Index.scalar(), at as i64)),
        _ => {
            let index = index_below(b, size);
            (index.to_string(), index)
        }
    };
    let (texts, indices): (Vec<_>, _) = outer.iter().map(index).unzip();
    (list(texts), indices, ty.element.shaped(inner))
}

fn extract(b: &mut Builder, x: Value) -> Value {
    let (at, indices, part) = position(b, x.ty);
    let op = format!("vector.extract {x}[{at}] : {part} from {}", x.ty);
    b.rearrange(part, op, &[x], move |machine, lane| {
        let row = x.ty.shape.lane(&machine.point(&indices)).expect("it is in bounds");
        row * part.shape.lanes() + lane
    })
}

fn insert(b: &mut Builder, x: Value) -> Value {
    let (at, indices, part) = position(b, x.ty);
    let (y, size) = (b.operand(part), part.shape.lanes());
    let op = format!("vector.insert {y}, {x}[{at}] : {part} into {}", x.ty);
    b.rearrange(x.ty, op, &[y, x], move |machine, lane| {
        let is_new = x.ty.shape.lane(&machine.point(&indices)) == Some(lane / size);
        if is_new { lane % size } else { size + lane }
    })
}

/// The offsets, sizes and strides of a box inside a shape.
fn slice(b: &mut Builder, shape: Shape) -> [Vec<usize>; 3] {
    let sizes = Vec::from_iter(shape.iter().map(|&size| 1 + b.rng.below(size)));
    let offsets = shape.iter().zip(&sizes).map(|(whole, part)| b.rng.below(whole - part + 1));
    [offsets.collect(), sizes, vec![1; shape.len()]]
}

fn extract_slice(b: &mut Builder, x: Value) -> Value {
    let [offsets, sizes, strides] = slice(b, x.ty.shape);
    let (whole, part) = (x.ty, x.ty.element.shaped(&sizes));
    let place = format!("offsets = {offsets:?}, sizes = {sizes:?}, strides = {strides:?}");
    let op = format!("vector.extract_strided_slice {x} {{{place}}} : {whole} to {part}");
    permute(b, part, op, &[x], |at| {
        whole.shape.lane(&Vec::from_iter(at.iter().zip(&offsets).map(|(at, by)| at + by)))
    })
}

fn insert_slice(b: &mut Builder, x: Value) -> Value {
    let [offsets, sizes, strides] = slice(b, x.ty.shape);
    let (whole, part) = (x.ty, x.ty.element.shaped(&sizes));
    let y = b.operand(part);
    let place = format!("offsets = {offsets:?}, strides = {strides:?}");
    let op = format!("vector.insert_strided_slice {y}, {x} {{{place}}} : {part} into {whole}");
    permute(b, whole, op, &[x, y], |at| {
        let inside = Vec::from_iter(at.iter().zip(&offsets).map(|(at, &by)| at.wrapping_sub(by)));
        part.shape.lane(&inside).map(|lane| whole.shape.lanes() + lane).or(whole.shape.lane(&at))
    })
}

/// The numbers up to `rank`, in any order.
pub fn permutation(b: &mut Builder, rank: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..rank);
    order.sort_by_cached_key(|_| b.rng.bits());
    order
}

fn transpose(b: &mut Builder, x: Value) -> Value {
    let (shape, order) = (x.ty.shape, permutation(b, x.ty.shape.len()));
    let ty = x.ty.element.shaped(&Vec::from_iter(order.iter().map(|&d| shape[d])));
    let op = format!("vector.transpose {x}, {order:?} : {} to {ty}", x.ty);
    let strides = shape.strides();
    permute(b, ty, op, &[x], |at| Some(at.iter().zip(&order).map(|(at, &d)| at * strides[d]).sum()))
}

/// A number that divides `n`.
pub fn divisor(b: &mut Builder, n: usize) -> usize {
    b.rng.pick(&Vec::from_iter((1..=n).filter(|&d| n.is_multiple_of(d))))
}

fn refold(b: &mut Builder, x: Value) -> Value {
    let lanes = x.ty.shape.lanes();
    match divisor(b, lanes) {
        1 => reshape(b, x, &[lanes]),
        rows => reshape(b, x, &[rows, lanes / rows]),
    }
}

pub fn reshape(b: &mut Builder, x: Value, sizes: &[usize]) -> Value {
    let ty = x.ty.element.shaped(sizes);
    b.rearrange(ty, format!("vector.shape_cast {x} : {} to {ty}", x.ty), &[x], |_, lane| lane)
}

/// Repeats a scalar or a vector along a new, outer dimension.
fn widen(b: &mut Builder, x: Value) -> Value {
    let lanes = x.ty.shape.lanes();
    if x.ty.shape.len() == MAX_RANK {
        return refold(b, x);
    }
    let copies = 1 + b.rng.below((MAX_LANES / lanes).min(6));
    let ty = x.ty.element.shaped(&[&[copies], &*x.ty.shape].concat());
    b.rearrange(ty, format!("vector.broadcast {x} : {} to {ty}", x.ty), &[x], move |_, n| n % lanes)
}

fn bitcast(b: &mut Builder, x: Value) -> Value {
    let (from, to) = (x.ty.element, Element::Int(b.rng.pick(&[8, 16, 32, 64])));
    let (old, new) = (from.width() as usize, to.width() as usize);
    let (last, outer) = x.ty.shape.split_last().expect("it is a vector");
    let ty = to.shaped(&[outer, &[last * old / new]].concat());
    if from.is_float() || !(last * old).is_multiple_of(new) || ty.shape.lanes() > MAX_LANES {
        return shuffle(b, x);
    }
    b.define(ty, format!("vector.bitcast {x} : {} to {ty}", x.ty), move |machine| {
        let bit = |at: usize| machine.lanes(x)[at / old] >> (at % old) & 1;
        let lane = |lane| (0..new).fold(0, |bits, n| bits | bit(lane * new + n) << n);
        (0..ty.shape.lanes()).map(|n| to.wrap(lane(n))).collect()
    })
}

fn reduce(b: &mut Builder, x: Value) -> Value {
    let Type { element, shape, .. } = x.ty;
    let (kind, name) = b.rng.pick(if element.is_float() { FLOAT_KINDS } else { INT_KINDS });
    let chosen = 1 + b.rng.below((1 << shape.len()) - 1);
    let (reduced, kept): (Vec<_>, Vec<_>) = (0..shape.len()).partition(|d| chosen >> d & 1 == 1);
    let project = move |all: &[usize]| Vec::from_iter(kept.iter().map(|&d| all[d]));
    let ty = element.shaped(&project(&shape));
    let start = b.operand(ty);
    let op = match shape.len() {
        1 => format!("vector.reduction <{kind}>, {x}, {start} : {} into {ty}", x.ty),
        _ => {
            format!("vector.multi_reduction <{kind}>, {x}, {start} {reduced:?} : {} to {ty}", x.ty)
        }
    };
    let combine = meaning(name, element);
    let result = b.define(ty, op, move |machine| {
        let mut totals = machine.lanes(start).to_vec();
        for (at, &lane) in shape.points().zip(machine.lanes(x)) {
            let total = &mut totals[ty.shape.lane(&project(&at)).expect("it is in bounds")];
            *total = combine(*total, lane);
        }
        totals
    });
    tame(b, result)
}
