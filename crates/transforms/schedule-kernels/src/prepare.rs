//! What is done to a formula before any schedule, and what all schedules ask about it.

use std::cmp::Reverse;

use gyre_elemental::{
    Elemental, Expr, Kind, Step, estimate, loads, parts_of, rewrite, without_casts,
};
use gyre_ir_core::{Ir, Value};
use gyre_memref::SubView;

/// Writes out the short reductions, and makes each access to a subview one to its buffer.
pub(crate) fn prepare<'g>(ir: &Ir, mut work: Elemental<'g>) -> Elemental<'g> {
    let simplify = |part: Expr<'g>| {
        if let Some(unrolled) = part.as_reduction().and_then(|reduction| reduction.unrolled()) {
            return Step::Redirect(unrolled);
        }
        let Some(view) = part.source() else { return Step::Descend };
        match in_buffer(ir, part, view, part.operands().collect()) {
            (buffer, _) if buffer == view => Step::Descend,
            (buffer, indices) => Step::Redirect(part.graph().element(ir, buffer, &indices)),
        }
    };
    work.set_values(rewrite(&work.values(), simplify));
    for output in &mut work.outputs {
        let indices = std::mem::take(&mut output.indices);
        (output.array, output.indices) = in_buffer(ir, output.value, output.array, indices);
    }
    work
}

fn in_buffer<'g>(
    ir: &Ir,
    element: Expr<'g>,
    mut array: Value,
    mut indices: Vec<Expr<'g>>,
) -> (Value, Vec<Expr<'g>>) {
    loop {
        array = without_casts(ir, array);
        let Some(view) = array.defined_by::<SubView>(ir) else { return (array, indices) };
        let (bounds, kept) = (view.bounds(ir), view.kept_dims(ir));
        indices = element.graph().point_in_whole(ir, &bounds, &kept, &indices);
        array = view.input(ir);
    }
}

/// The reductions that threads can compute together, each after those that it needs. They depend
/// on no other loop and on no condition.
pub(crate) fn shared_reductions<'g>(work: &Elemental<'g>) -> Vec<Expr<'g>> {
    let is_unconditional = |part: Expr| !matches!(part.kind(), Kind::Choose | Kind::Fold);
    let is_shared = |part: &Expr| {
        part.as_reduction().is_some() && part.variables().all(|it| work.variables.contains(&it))
    };
    let mut roots = work.values();
    let choices = parts_of(&roots, is_unconditional).into_iter();
    roots.extend(choices.filter(|part| *part.kind() == Kind::Choose).map(|it| it.operand(0)));
    parts_of(&roots, is_unconditional).into_iter().filter(is_shared).collect()
}

/// The load that reads the most elements, among those that change with one of some variables.
pub(crate) fn main_load<'g>(values: &[Expr<'g>], variables: &[Expr<'g>]) -> Option<Expr<'g>> {
    let candidates = loads(values).into_iter().filter(|load| load.depends_on_any(variables));
    candidates.max_by(|a, b| estimate(a.variables()).total_cmp(&estimate(b.variables())))
}

/// How far a load moves along a variable. That counts as very far if it doesn't move or jumps.
pub(crate) fn distance(load: Option<Expr>, variable: Expr) -> i64 {
    let stride =
        load.filter(|load| load.depends_on(variable)).and_then(|it| it.stride_along(variable));
    stride.filter(|&stride| stride > 0).unwrap_or(i64::MAX)
}

/// Sorts variables so that a load reads neighbours as the last one grows.
pub(crate) fn in_memory_order<'g>(load: Option<Expr<'g>>, variables: &[Expr<'g>]) -> Vec<Expr<'g>> {
    let mut sorted = variables.to_vec();
    sorted.sort_by_cached_key(|&variable| Reverse(distance(load, variable)));
    sorted
}

/// Whether a kernel may read a buffer that it writes. Only the thread that writes an element may
/// then read it.
pub(crate) fn is_in_place(ir: &Ir, work: &Elemental) -> bool {
    let is_private = |array: Value| array.defined_by::<gyre_memref::Alloc>(ir).is_some();
    let sources = Vec::from_iter(loads(&work.values()).into_iter().filter_map(Expr::source));
    work.outputs.iter().any(|it| !is_private(it.array) || sources.contains(&it.array))
        || sources
            .iter()
            .any(|source| source.defining_op(ir).is_some_and(|op| op.view(ir).is_some()))
}
