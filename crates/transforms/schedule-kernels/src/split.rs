//! Long reductions with few results, in two launches: partial results, and then their totals.

use gyre_elemental::{Elemental, Expr, Output, Reduction, Space, substitute};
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
        let mut emitter = host.emitter();
        let sizes = Vec::from_iter(point.iter().map(|index| emitter.mixed(index.extent())));
        let (shape, sizes) = Mixed::split(&sizes);
        let b = &mut emitter.builder;
        let ty = b.ty(MemRefType { shape, element: value.ty(), layout: None, memory_space: None });
        let array = Alloc::build(b, &sizes, &[], ty);
        let term = graph.element(b, array, &point);
        totals.push((
            *whole,
            Reduction { kind: reduction.kind, term, variables: vec![part] }.build(),
        ));
        partials.push(Output { array, indices: point.clone(), value });
    }

    let buffers = Vec::from_iter(partials.iter().map(|partial| partial.array));
    let mut second = work.clone();
    second.set_values(substitute(&work.values(), &totals));
    for half in Elemental::group(partials).into_iter().chain([second]) {
        let half = prepare(host.ir, half);
        crate::schedule(host, half, false);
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
