//! Creating a launch, and what its threads share.

use gyre_elemental::{Emitter, Expr, Graph, Machine, Notes};
use gyre_gpu::{AddressSpace, Barrier, LaneId, Launch, SubgroupId, Terminator};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{InsertPoint, Ir, Op, Type, Value};

/// The most workgroups along one axis that every device takes.
const MOST_PER_AXIS: i64 = 65535;

/// The threads that keep one core busy while they wait for memory.
const THREADS_PER_CORE: f64 = 1024.0;

/// No schedule gains from a larger workgroup.
const MOST_THREADS: u32 = 256;

/// The place in the host's code where launches are added.
pub(crate) struct Host<'g, 'i> {
    pub graph: &'g Graph,
    pub ir: &'i mut Ir,
    pub before: Op,
    pub notes: &'i Notes,
    pub machine: &'i Machine,
}

/// The shape of a launch.
pub(crate) struct Grid<'g> {
    pub workgroups: Expr<'g>,
    pub threads: i64,
    /// The size of a subgroup, if threads that follow each other must be in the same one.
    pub subgroup: Option<i64>,
    /// The schedule, in a few words.
    pub description: String,
}

/// What a thread knows about its place.
#[derive(Clone, Copy)]
pub(crate) struct Workgroup<'g> {
    launch: Launch,
    pub number: Expr<'g>,
    pub thread: Expr<'g>,
    pub threads: i64,
    pub subgroup: Option<i64>,
}

impl<'g> Host<'g, '_> {
    pub fn emitter(&mut self) -> Emitter<'g, '_> {
        Emitter::new(self.graph, self.ir.builder_before(self.before))
    }

    /// The threads in a workgroup, unless a schedule needs fewer. It is a power of two.
    pub fn threads(&self) -> i64 {
        1 << self.machine.threads.min(MOST_THREADS).ilog2()
    }

    /// How many threads keep the whole device busy.
    pub fn capacity(&self) -> f64 {
        f64::from(self.machine.cores) * THREADS_PER_CORE
    }

    pub fn launch(
        &mut self,
        grid: Grid<'g>,
        body: impl FnOnce(&mut Emitter<'g, '_>, Workgroup<'g>),
    ) {
        let graph = self.graph;
        let Grid { workgroups, threads, subgroup, description } = grid;
        let (width, counts) = fold_grid(workgroups);
        let sizes = [counts[0], counts[1], graph.index(1), graph.index(threads)];
        let mut host = self.emitter();
        let &[x, y, one, size] = &host.values(&sizes)[..] else { unreachable!() };
        let b = &mut host.builder;
        let launch =
            Launch::create(b, &[], x, y, one, size, one, one, None, None, None, None, None);
        Notes { schedule: Some(description), ..self.notes.clone() }.attach(self.ir, *launch);

        let (region, loc) = (launch.body(self.ir), launch.loc(self.ir));
        let entry = self.ir.append_block(region, &[Type::INDEX; 12]);
        let ids = entry.args(self.ir).to_vec();
        let e = &mut Emitter::for_kernel(graph, self.ir.builder(InsertPoint::End(entry), loc));
        let id = |e: &Emitter<'g, '_>, value, count: Expr<'g>| match count.as_constant() {
            Some(1) => graph.index(0),
            _ => e.known(value).below(count),
        };
        // Vulkan doesn't say which threads of a workgroup form a subgroup, so they are numbered anew.
        let thread = match subgroup {
            Some(size) => {
                let (group, lane) =
                    (SubgroupId::build(&mut e.builder), LaneId::build(&mut e.builder));
                id(e, group, graph.index(threads / size)) * size + id(e, lane, graph.index(size))
            }
            None => id(e, ids[3], sizes[3]),
        };
        let mut number = id(e, ids[1], counts[1]) * width + id(e, ids[0], counts[0]);
        e.when(number.is_below(workgroups), |e| {
            if counts[1].as_constant() != Some(1) {
                let value = e.value(number);
                number = e.known(value).below(workgroups);
            }
            body(e, Workgroup { launch, number, thread, threads, subgroup });
        });
        Terminator::create(&mut e.builder);
    }
}

/// Rows of workgroups that hold at least a count: their width, and the grid along x and y.
fn fold_grid(count: Expr) -> (i64, [Expr; 2]) {
    let graph = count.graph();
    match count.as_constant() {
        Some(count) => {
            let rows = divide_up(count, MOST_PER_AXIS).max(1);
            let width = divide_up(count, rows);
            (width, [graph.index(width), graph.index(rows)])
        }
        None => {
            let width = count.clamped_below(graph.index(MOST_PER_AXIS + 1));
            (MOST_PER_AXIS, [width, count.ceil_div(MOST_PER_AXIS)])
        }
    }
}

pub(crate) fn divide_up(dividend: i64, divisor: i64) -> i64 {
    (dividend + divisor - 1) / divisor
}

/// The least power of two that is at least a number.
pub(crate) fn power_of_two_above(number: f64) -> i64 {
    (number.ceil().clamp(1.0, f64::from(1 << 30)) as u64).next_power_of_two() as i64
}

impl Workgroup<'_> {
    /// A new array in the workgroup's memory.
    pub fn allocate(self, ir: &mut Ir, len: i64, element: Type) -> Value {
        let shape = [Extent::Static(len)][..].into();
        let memory_space = Some(AddressSpace::encode(ir, AddressSpace::Workgroup));
        let ty = ir.ty(MemRefType { shape, element, layout: None, memory_space });
        self.launch.set_workgroup_count(ir, self.launch.workgroup_count(ir) + 1);
        let entry = self.launch.body(ir).entry(ir).expect("the launch has a body");
        ir.add_arg(entry, ty, self.launch.loc(ir))
    }
}

pub(crate) fn barrier(e: &mut Emitter) {
    Barrier::create(&mut e.builder);
}
