//! Long reductions with few results, in two launches: partial results, and then their totals.
//!
//! If one such reduction needs the total of another, that total is stored first.

use gyre_elemental::{Binding, Elemental, Expr, Output, Reduction, Space, substitute};
use gyre_ir_core::types::MemRefType;
use gyre_memref::{Alloc, Dealloc};
use gyre_shapes::Mixed;

use crate::launch::{Host, divide_up};
use crate::prepare::prepare;
use crate::slots::LANES;

/// Splits reductions over the same variables into about so many parts, whose length is a multiple
/// of `unit`. Each comes with the expression that stands for it in the work.
pub(crate) fn in_two<'g>(
    host: &mut Host<'g, '_>,
    work: &Elemental<'g>,
    reductions: &[(Expr<'g>, Reduction<'g>)],
    parts: i64,
    unit: i64,
) {
    let graph = host.graph;
    let summed = Space::new(graph, reductions[0].1.variables.iter().copied());
    let length = summed.size();
    let (parts, chunk) = match length.as_constant() {
        Some(length) => {
            let chunk = chunk_length(length, parts, unit);
            (graph.index(divide_up(length, chunk)), graph.index(chunk))
        }
        None => (graph.index(parts), length.ceil_div(parts * unit) * unit),
    };
    let (part, step) = (graph.variable(parts), graph.variable(chunk));
    let position = part * chunk + step;
    // All lanes of a vector get the same condition.
    let lanes = if length.is_multiple_of(LANES) { LANES } else { 1 };
    let is_inside = (position / lanes).is_below(length / lanes);

    let point = [&[part][..], &work.variables].concat();
    let mut partials = Vec::new();
    let mut totals = Vec::new();
    for (whole, reduction) in reductions {
        let term =
            is_inside.choose(reduction.term.substitute(&summed.at(position)), reduction.identity());
        let value = Reduction { kind: reduction.kind, term, variables: vec![step] }.build();
        let (partial, term) = through_new_buffer(host, value, &point);
        let total = Reduction { kind: reduction.kind, term, variables: vec![part] }.build();
        totals.push((*whole, total));
        partials.push(partial);
    }
    in_turn(host, partials, work, &totals, false);
}

/// Stores some reductions of the work before the rest of it, so that each can be split.
pub(crate) fn after<'g>(host: &mut Host<'g, '_>, work: &Elemental<'g>, reductions: &[Expr<'g>]) {
    let (stored, loads): (Vec<_>, Vec<_>) =
        reductions.iter().map(|&whole| through_new_buffer(host, whole, &work.variables)).unzip();
    let totals = Vec::from_iter(reductions.iter().copied().zip(loads));
    in_turn(host, stored, work, &totals, true);
}

/// A new buffer with a value for each point: what stores it, and what loads it again.
fn through_new_buffer<'g>(
    host: &mut Host<'g, '_>,
    value: Expr<'g>,
    point: &[Expr<'g>],
) -> (Output<'g>, Expr<'g>) {
    let mut emitter = host.emitter();
    let sizes = Vec::from_iter(point.iter().map(|index| emitter.mixed(index.extent())));
    let (shape, sizes) = Mixed::split(&sizes);
    let b = &mut emitter.builder;
    let ty = b.ty(MemRefType { shape, element: value.ty(), layout: None, memory_space: None });
    let array = Alloc::build(b, &sizes, &[], ty);
    (Output { array, indices: point.to_vec(), value }, value.graph().element(b, array, point))
}

/// Schedules the outputs into new buffers, then the work with its totals taken from those.
fn in_turn<'g>(
    host: &mut Host<'g, '_>,
    first: Vec<Output<'g>>,
    work: &Elemental<'g>,
    totals: &[Binding<'g>],
    may_split: bool,
) {
    let buffers = Vec::from_iter(first.iter().map(|output| output.array));
    let mut second = work.clone();
    second.set_values(substitute(&work.values(), totals));
    for half in Elemental::group(first).into_iter().chain([second]) {
        let half = prepare(host.ir, half);
        crate::schedule(host, half, may_split);
    }
    for buffer in buffers {
        Dealloc::create(&mut host.emitter().builder, buffer);
    }
}

/// It divides the length, if that takes no more than twice the wanted one.
fn chunk_length(length: i64, parts: i64, unit: i64) -> i64 {
    let least = divide_up(length, parts * unit);
    let exact = (least..2 * least).take(1024).find(|units| length % (units * unit) == 0);
    exact.unwrap_or(least) * unit
}
