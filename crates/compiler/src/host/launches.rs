//! Giving each kernel what its launches state: the workgroup size, the grid and distinct buffers.

use std::collections::BTreeMap;

use gyre_gpu::{Func, Launch, LaunchFunc, Sizes, Wait};
use gyre_gpu_to_spirv::stated_workgroup_size;
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Diagnostic, Diagnostics, Handle, Ir, Op, Result, Value};

use super::outline::{Outliner, launch_by_name};
use super::overlaps::Overlaps;
use super::symbols::{Tables, host_ops};
use crate::Aliasing;
use crate::aliasing::mark_restricted;

/// The workgroups that all launches of a kernel have along each axis, or [`VARYING`].
pub(crate) const GRID: &str = "gyre.grid";

/// Stands for a count that isn't one constant.
const VARYING: u32 = u32::MAX;

/// The grid that a kernel or its launches state. A count that isn't one constant is `None`.
pub(crate) fn launched_grid(ir: &Ir, kernel: Func) -> Option<[Option<u32>; 3]> {
    if let Some(known) = kernel.stated_grid_size(ir) {
        return Some(known.map(Some));
    }
    let counts = Sizes::decode(ir, kernel.attr_named(ir, GRID)?)?;
    Some(counts.map(|count| Some(count).filter(|&count| count != VARYING)))
}

/// A `gpu.launch` or a `gpu.launch_func`.
struct Site {
    op: Op,
    grid: [Value; 3],
    block_size: [Value; 3],
    args: Vec<Value>,
}

fn is_launch(ir: &Ir, op: Op) -> bool {
    op.is::<Launch>(ir) || op.is::<LaunchFunc>(ir)
}

/// Whether the host's code in an op launches a kernel.
pub(crate) fn has_launches(ir: &Ir, root: Op) -> bool {
    host_ops(ir, root).any(|op| is_launch(ir, op))
}

/// Makes a module of each `gpu.launch`, and tells each kernel what its launches have in common.
pub(crate) fn resolve_launches(ir: &mut Ir, root: Op, aliasing: Aliasing) -> Result {
    let mut overlaps = Overlaps::of(ir, root);
    let (outliner, mut tables) = (Outliner::new(ir, root), Tables::default());
    let mut sites = BTreeMap::<usize, (Func, Vec<Site>)>::new();
    let mut errors = Vec::new();
    for op in Vec::from_iter(host_ops(ir, root).filter(|&op| is_launch(ir, op))) {
        match find_kernel(ir, op, &outliner, &mut tables) {
            Ok(Some((kernel, site))) => {
                sites.entry(kernel.index()).or_insert((kernel, Vec::new())).1.push(site);
            }
            Ok(None) => {}
            Err(error) => errors.push(error),
        }
    }
    for (kernel, sites) in sites.values() {
        set_workgroup_size(ir, *kernel, sites, &mut errors);
    }
    errors.sort_by_key(|error| error.cause().offset);
    Diagnostics::check(errors)?;
    for (kernel, sites) in sites.values() {
        set_grid(ir, *kernel, sites);
        if aliasing == Aliasing::UnlessProven {
            mark_distinct_buffers(ir, *kernel, sites, &mut overlaps);
        }
    }
    // This comes last, so that errors name the op that the source has.
    let mut replacements = Vec::new();
    for (kernel, sites) in sites.into_values() {
        for site in sites {
            if let Some(launch) = site.op.get::<Launch>(ir) {
                replacements.push((site.op, launch_by_name(ir, launch, kernel, &site.args)));
            }
        }
    }
    // The token of one launch may be an argument of another, so none goes before all are built.
    for (launch, call) in replacements {
        let results = Vec::from_iter(call.results(ir));
        ir.replace_op(launch, &results);
    }
    Ok(())
}

/// Erases each `gpu.launch_func`. One with a token becomes a wait for what it has waited for.
pub(crate) fn erase_launches(ir: &mut Ir, root: Op) {
    for launch in Vec::from_iter(host_ops(ir, root).filter_map(|op| op.get::<LaunchFunc>(ir))) {
        let Some(token) = launch.token(ir) else {
            ir.erase_op(*launch);
            continue;
        };
        let (dependencies, ty) = (launch.dependencies(ir).to_vec(), token.ty(ir));
        let wait = Wait::create(&mut ir.builder_before(*launch), &dependencies, Some(ty));
        ir.replace_op(*launch, &[wait.result(ir)]);
    }
}

/// `None` for a kernel that has been compiled already.
fn find_kernel(
    ir: &mut Ir,
    op: Op,
    outliner: &Outliner,
    tables: &mut Tables,
) -> Result<Option<(Func, Site)>> {
    if let Some(launch) = op.get::<LaunchFunc>(ir) {
        let (grid, block_size) = (launch.grid(ir), launch.block_size(ir));
        let site = Site { op, grid, block_size, args: launch.args(ir).to_vec() };
        let kernel = tables.kernel(ir, launch).and_then(|kernel| kernel.get(ir));
        return Ok(kernel.map(|kernel| (kernel, site)));
    }
    let launch = op.get::<Launch>(ir).expect("there are two kinds of launch");
    let (kernel, args) = outliner.outline(ir, launch, tables)?;
    Ok(Some((kernel, Site { op, grid: launch.grid(ir), block_size: launch.block_size(ir), args })))
}

fn count(ir: &Ir, value: Value) -> Option<u32> {
    let number = i32::try_from(value.constant(ir)?.as_int(ir)?.signed()).ok()?;
    number.try_into().ok()
}

fn set_workgroup_size(ir: &mut Ir, kernel: Func, sites: &[Site], errors: &mut Vec<Diagnostic>) {
    if stated_workgroup_size(ir, *kernel).is_some() {
        return;
    }
    let mut agreed = None;
    for Site { op, block_size, .. } in sites {
        let [Some(x @ 1..), Some(y @ 1..), Some(z @ 1..)] = block_size.map(|it| count(ir, it))
        else {
            errors.push(op.error(ir, "needs positive constants for the size of a block"));
            continue;
        };
        let size = [x, y, z];
        let first = *agreed.get_or_insert(size);
        if first != size {
            let message = format_args!("has blocks of {size:?} threads, but another of {first:?}");
            errors.push(op.error(ir, message).note("a kernel is compiled for one workgroup size"));
        }
    }
    kernel.set_known_block_size(ir, agreed);
}

fn set_grid(ir: &mut Ir, kernel: Func, sites: &[Site]) {
    let grid = [0, 1, 2].map(|axis| {
        let first = count(ir, sites[0].grid[axis]);
        first.filter(|_| sites.iter().all(|site| count(ir, site.grid[axis]) == first))
    });
    let grid = Sizes::encode(ir, grid.map(|count| count.unwrap_or(VARYING)));
    ir.set_attr_named(*kernel, GRID, Some(grid));
}

fn mark_distinct_buffers(ir: &mut Ir, kernel: Func, sites: &[Site], overlaps: &mut Overlaps) {
    let mut is_distinct = vec![true; sites[0].args.len()];
    for site in sites {
        for (always, here) in is_distinct.iter_mut().zip(overlaps.distinct(ir, &site.args)) {
            *always &= here;
        }
    }
    mark_restricted(ir, kernel.as_function(), |index| is_distinct[index]);
}
