//! Kernels in which no thread needs another.

use gyre_elemental::{Elemental, Expr, Space, all_parts, estimate, loads};

use crate::launch::{Grid, Host, power_of_two_above};
use crate::prepare::{distance, is_in_place};
use crate::slots::{LANES, Slot, Timing, store};

/// The most parts of all formulas that one thread evaluates, if it has a choice.
const MOST_PARTS: usize = 1600;

/// The vectors in a row of a tile's output, which fill a cache line.
const TILE_WIDTH: i64 = 8;

const LEAST_THREADS: i64 = 32;

pub(crate) fn schedule<'g>(host: &mut Host<'g, '_>, work: &Elemental<'g>) {
    let parts = all_parts(&work.values());
    let is_large = estimate(work.variables.iter().copied()) >= host.capacity();
    // Each thread takes several points only if there are still enough threads.
    let most_points = match is_large && !parts.iter().any(|part| part.is_loop()) {
        true => (MOST_PARTS / parts.len()) as i64,
        false => 1,
    };
    let timing = if is_in_place(host.ir, work) { Timing::AsStored } else { Timing::Together };
    match transposed_variable(host, work) {
        Some(across) if is_large => {
            let side = if most_points >= LANES * LANES { LANES } else { 1 };
            in_tiles(host, work, across, side, timing);
        }
        _ => in_runs(host, work, most_points >= LANES, timing),
    }
}

/// The variable along which a large input is contiguous, if that isn't the output's last one.
fn transposed_variable<'g>(host: &Host, work: &Elemental<'g>) -> Option<Expr<'g>> {
    let (&last, others) = work.variables.split_last()?;
    let is_long = |variable: Expr| estimate([variable]) >= TILE_WIDTH as f64;
    let is_large = |load: &Expr| {
        let is_whole = work.variables.iter().all(|&it| load.depends_on(it));
        is_whole || load.depends_on(last) && estimate(load.variables()) >= host.capacity()
    };
    let mut strided = loads(&work.values()).into_iter().filter(is_large);
    let load = strided.find(|&load| distance(Some(load), last) > LANES).filter(|_| is_long(last));
    let near = others.iter().copied().filter(|&it| is_long(it) && distance(load, it) <= LANES);
    near.min_by_key(|&other| distance(load, other))
}

/// Threads that follow each other take points that follow each other: four adjacent ones as a
/// vector, or else four that are a workgroup apart.
fn in_runs<'g>(host: &mut Host<'g, '_>, work: &Elemental<'g>, takes_several: bool, timing: Timing) {
    let space = Space::new(host.graph, work.variables.iter().copied());
    let (lanes, runs) = match (takes_several, space.size().is_multiple_of(LANES)) {
        (false, _) => (1, 1),
        (true, true) => (LANES, 1),
        (true, false) => (1, LANES),
    };
    let threads = power_of_two_above(space.estimate()).clamp(LEAST_THREADS, host.threads());
    let workgroups = space.size().ceil_div(threads * lanes * runs);
    let description = format!("elementwise, {} per thread", lanes * runs);
    host.launch(Grid { workgroups, threads, subgroup: None, description }, |e, group| {
        let run = |number| {
            Slot::run(&space, (group.number * runs + number) * threads + group.thread, lanes)
        };
        let slots = Vec::from_iter((0..runs).flat_map(run));
        store(e, work, &slots, if runs == 1 { Timing::AsStored } else { timing });
    });
}

/// Each thread takes a square, so that it both loads and stores vectors. The squares of nearby
/// threads cover whole cache lines in both directions.
fn in_tiles<'g>(
    host: &mut Host<'g, '_>,
    work: &Elemental<'g>,
    across: Expr<'g>,
    side: i64,
    timing: Timing,
) {
    let (graph, threads) = (host.graph, host.threads());
    let (&last, others) = work.variables.split_last().expect("it has two variables");
    let rows = Space::new(graph, others.iter().copied().filter(|&it| it != across).chain([across]));
    let columns = Space::new(graph, [last]);
    let width = if last.extent().is_multiple_of(side) && side > 1 {
        TILE_WIDTH
    } else {
        TILE_WIDTH * LANES
    };
    let height = threads / width;
    let tiles = [rows.size().ceil_div(height * side), columns.size().ceil_div(width * side)];
    let description = format!("transposing tiles of {} x {}", height * side, width * side);
    let grid = Grid { workgroups: graph.volume(&tiles), threads, subgroup: None, description };
    host.launch(grid, |e, group| {
        let tile = group.number.delinearize(&tiles);
        let rows = share(&rows, tile[0], group.thread / width, height, side);
        let columns = share(&columns, tile[1], group.thread % width, width, side);
        store(e, work, &Slot::all_pairs(&rows, &columns), timing);
    });
}

/// The `len` points that one of some threads takes from a piece of a space. They are adjacent if
/// they can form a vector. Otherwise, those of threads that follow each other are.
fn share<'g>(
    space: &Space<'g>,
    piece: Expr<'g>,
    thread: Expr<'g>,
    threads: i64,
    len: i64,
) -> Vec<Slot<'g>> {
    let has_vectors = space.variables.last().is_some_and(|it| it.extent().is_multiple_of(len));
    if has_vectors {
        return Slot::run(space, piece * threads + thread, len);
    }
    (0..len).map(|number| Slot::at(space, (piece * len + number) * threads + thread)).collect()
}
