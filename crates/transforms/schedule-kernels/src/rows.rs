//! Reductions, and the work that follows from them in the same rows.
//!
//! A row is a value of the variables that the reductions depend on. A team of threads computes each
//! reduction of a row, and then the row's outputs. Short rows are written out without a loop, so
//! what several steps have in common stays in registers: a softmax reads each element once.

use gyre_elemental::{
    Elemental, Emitter, Expr, Reduction, Space, all_parts, estimate, loads, substitute,
};
use hashbrown::HashSet;

use crate::launch::{Grid, Host, divide_up, power_of_two_above};
use crate::prepare::{distance, in_memory_order, main_load};
use crate::slots::{LANES, Slot, Timing, store};
use crate::split;
use crate::team::{Partial, Team};

/// The most steps of a thread through a row that need no loop.
const MOST_UNROLLED: i64 = 8;

/// What a thread takes in one trip of a loop. The loads of a trip overlap.
const POINTS_PER_TRIP: i64 = 16;
const LEAST_STEPS_PER_TRIP: i64 = 4;

/// The most parts of formulas in one trip.
const MOST_PARTS: i64 = 2400;

/// The most rows of a thread that share what they read.
const MOST_SHARING: i64 = 8;

/// The threads that should read next to each other.
const COALESCED: i64 = 32;

/// Some drivers end a thread whose loops have made many trips.
const MOST_STEPS: f64 = 8192.0;

struct Layout<'g> {
    rows: Space<'g>,
    /// The other variables of the outputs.
    columns: Space<'g>,
    /// Whether threads that follow each other take rows that do, and not parts of one row.
    is_across: bool,
    rows_per_thread: i64,
    team_size: i64,
    /// The least teams in a workgroup.
    teams: i64,
}

pub(crate) fn schedule<'g>(
    host: &mut Host<'g, '_>,
    work: &Elemental<'g>,
    reductions: &[Expr<'g>],
    may_split: bool,
) {
    let rounds = rounds(reductions);
    let layout = Layout::choose(host, work, &rounds[0], reductions);
    if may_split
        && layout.columns.variables.is_empty()
        && let Some(parts) = layout.parts(host, &rounds)
    {
        let (first, unit) = (&rounds[0], layout.team_size * layout.lanes(&rounds[0].space()));
        return match rounds.len() {
            1 => split::in_two(host, work, &first.members, parts, unit),
            _ => split::after(host, work, &Vec::from_iter(first.members.iter().map(|it| it.0))),
        };
    }

    let threads = host.threads().max(layout.team_size * layout.teams);
    let teams = threads / layout.team_size;
    let stride = if layout.is_across { teams } else { 1 };
    let subgroup = host.machine.subgroup.map(i64::from);
    let grid = Grid {
        workgroups: layout.rows.size().ceil_div(teams * layout.rows_per_thread),
        threads,
        subgroup: subgroup.filter(|&size| layout.team_size > 1 && stride < size),
        description: layout.describe(),
    };
    let (machine, types) =
        (host.machine, HashSet::<_>::from_iter(reductions.iter().map(|it| it.ty())));
    host.launch(grid, |e, group| {
        let mut team = Team::new(machine, group, stride, layout.team_size, types.len() as i64);
        let run = group.number * teams + team.number();
        let mut rows = Slot::run(&layout.rows, run, layout.rows_per_thread);
        for round in &rounds {
            let mut partials = layout.accumulate(e, round, &rows, team.member());
            team.combine(e, &mut partials);
            for (row, totals) in rows.iter_mut().zip(partials.chunks(round.members.len())) {
                row.bindings
                    .extend(round.members.iter().zip(totals).map(|(it, total)| (it.0, total.1)));
            }
        }
        let size = all_parts(&work.values()).len();
        layout.for_each_step(e, &layout.columns, team.member(), size, &[], |e, columns, _| {
            let slots = match layout.is_across {
                true => Slot::all_pairs(columns, &rows),
                false => Slot::all_pairs(&rows, columns),
            };
            store(e, work, &slots, Timing::AsStored);
            Vec::new()
        });
    });
}

/// Reductions that share one loop, each with its parts over the same variables in memory order.
struct Round<'g> {
    members: Vec<(Expr<'g>, Reduction<'g>)>,
}

impl<'g> Round<'g> {
    fn space(&self) -> Space<'g> {
        let (first, parts) = &self.members[0];
        Space::new(first.graph(), parts.variables.iter().copied())
    }

    fn terms(&self) -> Vec<Expr<'g>> {
        self.members.iter().map(|member| member.1.term).collect()
    }
}

/// A reduction joins the one before it if they have one shape and it needs none of that round.
fn rounds<'g>(reductions: &[Expr<'g>]) -> Vec<Round<'g>> {
    let mut rounds = Vec::<Round>::new();
    for &expr in reductions {
        let mut own = expr.as_reduction().expect("it is a reduction");
        own.variables = in_memory_order(main_load(&[own.term], &own.variables), &own.variables);
        let needed = all_parts(&[own.term]);
        let fits = |round: &&mut Round<'g>| {
            round.space().shape() == own.shape()
                && round.members.iter().all(|it| !needed.contains(&it.0))
        };
        match rounds.last_mut().filter(fits) {
            Some(round) => {
                let variables = round.space().variables;
                let renaming = Vec::from_iter(own.variables.iter().copied().zip(variables.clone()));
                let term = own.term.substitute(&renaming);
                round.members.push((expr, Reduction { term, variables, ..own }));
            }
            None => rounds.push(Round { members: vec![(expr, own)] }),
        }
    }
    rounds
}

impl<'g> Layout<'g> {
    fn choose(
        host: &Host<'g, '_>,
        work: &Elemental<'g>,
        round: &Round<'g>,
        reductions: &[Expr<'g>],
    ) -> Self {
        let (graph, threads) = (host.graph, host.threads());
        let is_row = |variable: &Expr| reductions.iter().any(|it| it.depends_on(*variable));
        let (rows, columns): (Vec<_>, Vec<_>) = work.variables.iter().copied().partition(is_row);
        let (terms, summed) = (round.terms(), round.space());
        let main = main_load(&terms, &summed.variables);

        let (shared, sharing) = sharing_rows(&rows, &terms, &summed);
        let apart = Vec::from_iter(rows.into_iter().filter(|row| !shared.contains(row)));
        let apart = in_memory_order(main, &apart);
        let rank = |variable: Option<&Expr<'g>>| {
            variable.map_or((i64::MAX, 0), |&it| (distance(main, it), -(estimate([it]) as i64)))
        };
        let (across, along) = (rank(apart.last()), rank(summed.variables.last()));
        // The lines of a small window are too short for threads to read along them.
        let (row_stride, line) = (across.0, estimate(summed.variables.last().copied()));
        let is_window = row_stride <= LANES && line < COALESCED as f64;
        let is_across = row_stride < i64::MAX && (across < along || is_window);
        let has_vectors = apart.last().is_some_and(|last| last.extent().is_multiple_of(LANES));
        let rows = Space::new(graph, apart.into_iter().chain(shared));
        let is_large = rows.estimate() * summed.estimate() >= host.capacity() * LANES as f64;
        let rows_per_thread =
            if is_across && has_vectors && is_large && sharing == 1 { LANES } else { sharing };
        let columns = Space::new(graph, columns);
        let mut layout = Self { rows, columns, is_across, rows_per_thread, team_size: 1, teams: 1 };

        let teams = layout.rows.estimate() / rows_per_thread as f64;
        let steps = layout.length(host, &summed).max(layout.columns.estimate())
            / layout.lanes(&summed) as f64;
        let to_fill_device = power_of_two_above(host.capacity() / teams);
        let most_threads = Team::most_threads(host.machine);
        let (least, most) = if is_across {
            // Rows with several outputs can't be split, so larger teams must fill the device.
            let (threads, adjacent) = match layout.columns.variables.is_empty() {
                true => (threads, COALESCED / 2),
                false => (most_threads, COALESCED / LANES),
            };
            layout.teams = power_of_two_above(teams).min(adjacent);
            (power_of_two_above(steps / MOST_STEPS), threads / layout.teams)
        } else {
            (power_of_two_above(steps / MOST_UNROLLED as f64).max(COALESCED), most_threads)
        };
        // A larger workgroup pays only if each of its threads has much to do.
        let busy = power_of_two_above(steps / MOST_UNROLLED as f64).max(threads);
        let useful = power_of_two_above(steps / 2.0).min(busy);
        layout.team_size = to_fill_device.max(least).min(most).min(useful);
        layout
    }

    /// The terms of a reduction. If that is dynamic, few rows are a sign that they are long.
    fn length(&self, host: &Host, summed: &Space) -> f64 {
        let plenty = host.capacity() * (LANES * MOST_UNROLLED) as f64;
        summed.estimate_or_at_least(plenty / self.rows.estimate())
    }

    /// The adjacent points of a space that a thread takes in one step.
    fn lanes(&self, space: &Space) -> i64 {
        if !self.is_across && space.size().is_multiple_of(LANES) { LANES } else { 1 }
    }

    /// Into how many parts each row should be split, if any. Each round then takes two launches.
    fn parts(&self, host: &Host, rounds: &[Round]) -> Option<i64> {
        let (summed, team) = (rounds[0].space(), self.team_size as f64);
        let steps = self.length(host, &summed) / (team * self.lanes(&summed) as f64);
        let threads = self.rows.estimate() / self.rows_per_thread as f64 * team;
        let useful = (2.0 * host.capacity() / threads).min(steps / MOST_UNROLLED as f64);
        let parts = useful.max((steps / MOST_STEPS).ceil()) as i64;
        (parts >= 4 * rounds.len() as i64 || steps > MOST_STEPS).then_some(parts)
    }

    /// Each thread's part of each reduction, row by row.
    fn accumulate(
        &self,
        e: &mut Emitter<'g, '_>,
        round: &Round<'g>,
        rows: &[Slot<'g>],
        member: Expr<'g>,
    ) -> Vec<Partial<'g>> {
        let terms = round.terms();
        let size = all_parts(&terms).len();
        let terms = Vec::from_iter(rows.iter().flat_map(|row| substitute(&terms, &row.bindings)));
        let each = || round.members.iter().map(|member| &member.1).cycle().take(terms.len());
        let initial = Vec::from_iter(each().map(Reduction::identity));
        let totals =
            self.for_each_step(e, &round.space(), member, size, &initial, |_, slots, totals| {
                let mut totals = totals.to_vec();
                for slot in slots {
                    let terms = substitute(&terms, &slot.bindings);
                    for ((total, term), reduction) in totals.iter_mut().zip(terms).zip(each()) {
                        *total =
                            slot.is_valid.select(total.accumulate(reduction.kind, term), *total);
                    }
                }
                totals
            });
        each().map(|reduction| reduction.kind).zip(totals).collect()
    }

    /// Takes a member of a team through its points of a space, a few at a time. The formulas for
    /// one point have `size` parts.
    fn for_each_step(
        &self,
        e: &mut Emitter<'g, '_>,
        space: &Space<'g>,
        member: Expr<'g>,
        size: usize,
        initial: &[Expr<'g>],
        body: impl FnOnce(&mut Emitter<'g, '_>, &[Slot<'g>], &[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Vec<Expr<'g>> {
        let lanes = self.lanes(space);
        let steps = space.size().ceil_div(lanes * self.team_size);
        let affordable = (MOST_PARTS / (size as i64 * lanes * self.rows_per_thread)).max(1);
        let at_once = (POINTS_PER_TRIP / lanes / self.rows_per_thread)
            .max(LEAST_STEPS_PER_TRIP)
            .min(affordable);
        let per_trip = match steps.as_constant() {
            Some(steps) if steps <= MOST_UNROLLED.min(affordable) => steps,
            Some(steps) => divide_up(steps, divide_up(steps, at_once)),
            None => at_once,
        };
        e.repeat(steps.ceil_div(per_trip), initial, |e, trip, carried| {
            let run =
                |step| Slot::run(space, (trip * per_trip + step) * self.team_size + member, lanes);
            body(e, &Vec::from_iter((0..per_trip).flat_map(run)), carried)
        })
    }

    fn describe(&self) -> String {
        let direction = if self.is_across { "across" } else { "along" };
        format!("reductions {direction} rows, with {} threads for each", self.team_size)
    }
}

/// The short variables among the rows for which some load stays the same, and their points. One
/// thread takes all of those, and loads once.
fn sharing_rows<'g>(
    rows: &[Expr<'g>],
    terms: &[Expr<'g>],
    summed: &Space<'g>,
) -> (Vec<Expr<'g>>, i64) {
    let repeated =
        Vec::from_iter(loads(terms).into_iter().filter(|it| it.depends_on_any(&summed.variables)));
    let (mut shared, mut points) = (Vec::new(), 1);
    for &row in rows {
        if let Some(extent) = row.extent().as_constant()
            && points * extent <= MOST_SHARING
            && repeated.iter().any(|load| !load.depends_on(row))
        {
            shared.push(row);
            points *= extent;
        }
    }
    (shared, points)
}
