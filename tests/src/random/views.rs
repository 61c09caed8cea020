//! Views of buffers. To the evaluator, each only rearranges addresses.

use std::array::from_fn;

use super::arithmetic::{condition, select};
use super::builder::Builder;
use super::memory::alloca;
use super::ranges::index_below;
use super::types::{Element, Layout, MAX_RANK, Shape, Type, Value, list};
use super::vectors::{MAX_LANES, divisor};

/// The length of the views that control flow passes on. No allocation is so long, so they show
/// only the kernel's arguments, which outlive every region.
const WINDOW: usize = MAX_LANES + 1;

pub fn some_view(b: &mut Builder, buffer: Value) -> Value {
    b.rng.pick(&[subview, subview, expand, expand, collapse, either])(b, buffer)
}

pub fn has_window(ty: Type) -> bool {
    matches!(*ty.shape, [length] if length >= WINDOW)
}

pub fn window_type(element: Element) -> Type {
    element.shaped(&[WINDOW]).buffer(strided(&[], None))
}

/// A part of some buffer in scope that [`has_window`].
pub fn window(b: &mut Builder, element: Element) -> Value {
    let buffer = b.find(|ty| has_window(ty) && ty.element == element).expect("one is in scope");
    if buffer.ty == window_type(element) {
        return buffer;
    }
    let start = index_below(b, buffer.ty.shape[0] - WINDOW + 1);
    let ty = element.shaped(&[WINDOW]).buffer(strided(&extents(buffer.ty).0, None));
    let op = format!("memref.subview {buffer}[{start}] [{WINDOW}] [1] : {} to {ty}", buffer.ty);
    let part = b.rearrange(ty, op, &[buffer], move |machine, n| machine.scalar(start) as usize + n);
    forget_layout(b, part)
}

fn forget_layout(b: &mut Builder, x: Value) -> Value {
    let ty = x.ty.buffer(strided(&[], None));
    b.rearrange(ty, format!("memref.cast {x} : {} to {ty}", x.ty), &[x], |_, lane| lane)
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
            let at = index_below(b, room);
            start.push(at);
            texts.push(at.to_string());
            offset = None;
        }
        *stride = stride.map(|stride| stride * step);
        sizes.push(size);
        steps.push(step);
    }
    // A leading size of 1 may go. With a second one, the type wouldn't say which.
    let dropped = usize::from(matches!(sizes[..], [1, next, ..] if next > 1) && b.rng.one_in(2));
    let layout = strided(&strides[dropped..], offset);
    let ty = buffer.ty.element.shaped(&sizes[dropped..]).buffer(layout);
    let window = format!("[{}] {sizes:?} {steps:?}", list(texts));
    let op = format!("memref.subview {buffer}{window} : {} to {ty}", buffer.ty);
    let points = Vec::from_iter(Shape::new(&sizes).points());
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
    let [first, second] = [buffer, alloca(b, contents)].map(|x| forget_layout(b, x));
    let condition = condition(b);
    select(b, condition, first, second)
}
