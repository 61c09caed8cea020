//! Giving each kernel what its launches state: the workgroup size, the grid and distinct buffers.

mod sizes;

use std::collections::{BTreeMap, HashMap};

use gyre_alias_analysis::{AliasAnalysis, IsRestricted, NO_ALIAS, has_no_alias};
use gyre_gpu::{Func, Launch, LaunchFunc, OPEN_BLOCK_SIZE, Sizes, Wait, host_ops};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Attr, Diagnostic, Diagnostics, Handle, Ir, Op, Result, Value};
use gyre_outline_kernels::{Outliner, replace_launches};

use self::sizes::{LaunchSizes, fold_sizes, in_common};

/// How a target's own attributes describe functions. The default knows those of `gpu` and `llvm`.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    /// Whether a kernel states its workgroup size, so that its launches needn't.
    pub has_workgroup_size: fn(&Ir, Func) -> bool,
    /// Which arguments of the host's functions overlap no other. Without it, no alias analysis
    /// runs, and no buffer is marked.
    pub is_restricted: Option<IsRestricted>,
    /// What a launch's block size is taken to be, along each axis where it isn't a constant.
    pub assumed_block_size: Option<[u32; 3]>,
}

impl Default for Conventions {
    fn default() -> Self {
        Self {
            has_workgroup_size: |ir, kernel| kernel.stated_block_size(ir).is_some(),
            is_restricted: Some(has_no_alias),
            assumed_block_size: None,
        }
    }
}

/// The attribute of a kernel with the grid of its launches. [`launched_grid`] reads it.
pub const GRID: &str = "gyre.grid";

/// Stands for a count that isn't one constant.
const VARYING: u32 = u32::MAX;

/// The grid that a kernel or its launches state. A count that isn't one constant is `None`.
pub fn launched_grid(ir: &Ir, kernel: Func) -> Option<[Option<u32>; 3]> {
    if let Some(known) = kernel.stated_grid_size(ir) {
        return Some(known.map(Some));
    }
    let counts = Sizes::decode(ir, kernel.attr_named(ir, GRID)?)?;
    Some(counts.map(|count| Some(count).filter(|&count| count != VARYING)))
}

/// A `gpu.launch` or a `gpu.launch_func`.
struct Site {
    op: Op,
    sizes: LaunchSizes,
    args: Vec<Value>,
}

fn is_launch(ir: &Ir, op: Op) -> bool {
    op.is::<Launch>(ir) || op.is::<LaunchFunc>(ir)
}

/// Whether the host's code in an op launches a kernel.
pub fn has_launches(ir: &Ir, root: Op) -> bool {
    host_ops(ir, root).any(|op| is_launch(ir, op))
}

/// Makes a module of each `gpu.launch`, and tells each kernel what its launches have in common.
/// A buffer that overlaps no other in any launch gets [`NO_ALIAS`]. A kernel whose launches don't
/// agree on one constant block size gets [`OPEN_BLOCK_SIZE`].
///
/// # Errors
/// One for each launch that can't be [outlined](Outliner::outline), or that has to give its kernel
/// a workgroup size and has one that isn't positive.
/// The IR may be invalid then.
pub fn resolve_launches(ir: &mut Ir, root: Op, conventions: Conventions) -> Result {
    let launches = Vec::from_iter(host_ops(ir, root).filter(|&op| is_launch(ir, op)));
    let folded = fold_sizes(ir, &launches);
    let mut outliner = Outliner::new(ir, root);
    outliner.hoist_globals(ir, root);
    let mut aliases = conventions.is_restricted.map(|test| AliasAnalysis::new(ir, root, test));
    let mut outlined = Vec::new();
    let mut errors = Vec::new();
    let mut tables = HashMap::new();
    let mut sites = BTreeMap::<usize, (Func, Vec<Site>)>::new();
    let mut add_site = |kernel: Func, site| {
        sites.entry(kernel.index()).or_insert((kernel, Vec::new())).1.push(site);
    };
    for op in launches {
        let sizes = folded[&op];
        if let Some(launch) = op.get::<Launch>(ir) {
            let new = match outliner.outline(ir, launch) {
                Ok(new) => new,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            add_site(new.kernel(), Site { op, sizes, args: new.args().to_vec() });
            outlined.push(new);
        } else if let Some(launch) = op.get::<LaunchFunc>(ir)
            && let Some(kernel) = find_kernel(ir, launch, &mut tables)
        {
            add_site(kernel, Site { op, sizes, args: launch.args(ir).to_vec() });
        }
    }
    for (kernel, sites) in sites.values() {
        if !(conventions.has_workgroup_size)(ir, *kernel) {
            set_workgroup_size(ir, *kernel, sites, conventions.assumed_block_size, &mut errors);
        }
    }
    errors.sort_by_key(|error| error.cause().offset);
    Diagnostics::check(errors)?;
    for (kernel, sites) in sites.into_values() {
        set_grid(ir, kernel, &sites);
        if let Some(aliases) = &mut aliases {
            mark_distinct_buffers(ir, kernel, &sites, aliases);
        }
    }
    // This comes last, so that errors name the op that the source has.
    replace_launches(ir, outlined);
    Ok(())
}

/// Erases each `gpu.launch_func`. One with a token becomes a wait for what it has waited for.
pub fn erase_launches(ir: &mut Ir, root: Op) {
    for launch in Vec::from_iter(host_ops(ir, root).filter_map(|op| op.get::<LaunchFunc>(ir))) {
        let Some(token) = launch.token(ir) else {
            ir.erase_op(*launch);
            continue;
        };
        let dependencies = launch.dependencies(ir).to_vec();
        let ty = token.ty(ir);
        let wait = Wait::create(&mut ir.builder_before(*launch), &dependencies, Some(ty));
        ir.replace_op(*launch, &[wait.result(ir)]);
    }
}

/// The kernel that a launch names, unless that has been compiled already.
fn find_kernel(ir: &Ir, launch: LaunchFunc, tables: &mut HashMap<Op, SymbolTable>) -> Option<Func> {
    let mut look_up = |table: Op, name| {
        tables.entry(table).or_insert_with(|| SymbolTable::new(ir, table)).get(name)
    };
    let path = launch.kernel(ir);
    let module = look_up(launch.nearest_symbol_table(ir)?, path.root)?;
    look_up(module, path.leaf())?.get(ir)
}

fn set_workgroup_size(
    ir: &mut Ir,
    kernel: Func,
    sites: &[Site],
    assumed: Option<[u32; 3]>,
    errors: &mut Vec<Diagnostic>,
) {
    for site in sites.iter().filter(|site| site.sizes.block.contains(&Some(0))) {
        errors.push(site.op.error(ir, "needs a block size from 1 to 2^31 - 1"));
    }
    let block_of = |site: &Site| {
        [0, 1, 2].map(|axis| site.sizes.block[axis].or(assumed.map(|size| size[axis])))
    };
    match in_common(sites.iter().map(block_of)) {
        [Some(x), Some(y), Some(z)] => kernel.set_known_block_size(ir, Some([x, y, z])),
        _ => ir.set_attr_named(*kernel, OPEN_BLOCK_SIZE, Some(Attr::UNIT)),
    }
}

fn set_grid(ir: &mut Ir, kernel: Func, sites: &[Site]) {
    let grid = in_common(sites.iter().map(|site| site.sizes.grid));
    let grid = Sizes::encode(ir, grid.map(|count| count.unwrap_or(VARYING)));
    ir.set_attr_named(*kernel, GRID, Some(grid));
}

fn mark_distinct_buffers(ir: &mut Ir, kernel: Func, sites: &[Site], aliases: &mut AliasAnalysis) {
    let mut is_distinct = vec![true; sites[0].args.len()];
    for site in sites {
        for (always, here) in is_distinct.iter_mut().zip(aliases.distinct(ir, &site.args)) {
            *always &= here;
        }
    }
    kernel.as_function().add_arg_attr(ir, NO_ALIAS, Attr::UNIT, |index| is_distinct[index]);
}
