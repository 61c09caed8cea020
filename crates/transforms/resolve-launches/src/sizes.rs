//! The grid and the block size of each launch, as far as they fold to constants.

use std::collections::{HashMap, HashSet};

use gyre_gpu::{Launch, LaunchFunc};
use gyre_ir_core::{Ir, Op, Value, recursive};
use gyre_rewrite_driver::Folder;

/// A count along each axis, where it is a constant.
pub(crate) type Counts = [Option<u32>; 3];

#[derive(Clone, Copy)]
pub(crate) struct LaunchSizes {
    pub(crate) grid: Counts,
    /// A constant that can be no count is 0 here.
    pub(crate) block: Counts,
}

/// The sizes of some launches. The IR stays as it is, since a folded value that a `gpu.launch` uses
/// would be no argument of its kernel any more.
pub(crate) fn fold_sizes(ir: &mut Ir, launches: &[Op]) -> HashMap<Op, LaunchSizes> {
    let checkpoint = ir.checkpoint();
    let mut folder = None;
    let mut seen = HashSet::new();
    let mut sizes = HashMap::new();
    for &launch in launches {
        let values = size_values(ir, launch);
        if values.as_flattened().iter().any(|value| value.constant(ir).is_none()) {
            let folder = folder.get_or_insert_with(|| Folder::new(ir.registry()));
            fold_operands(ir, launch, folder, &mut seen);
        }
        let [grid, block] = size_values(ir, launch).map(|axes| axes.map(|it| number(ir, it)));
        let grid = grid.map(|number| count(number?));
        let block = block.map(|number| Some(count(number?).unwrap_or(0)));
        sizes.insert(launch, LaunchSizes { grid, block });
    }
    ir.roll_back(checkpoint);
    sizes
}

fn size_values(ir: &Ir, op: Op) -> [[Value; 3]; 2] {
    if let Some(launch) = op.get::<Launch>(ir) {
        return [launch.grid(ir), launch.block_size(ir)];
    }
    let launch: LaunchFunc = op.get(ir).expect("it is a launch");
    [launch.grid(ir), launch.block_size(ir)]
}

/// Folds all ops that an op depends on, each after its own operands.
#[recursive]
fn fold_operands(ir: &mut Ir, op: Op, folder: &Folder, seen: &mut HashSet<Op>) {
    for position in 0..op.operands(ir).len() {
        let source = op.operands(ir)[position].defining_op(ir);
        if let Some(source) = source.filter(|it| it.regions(ir).is_empty() && seen.insert(*it)) {
            fold_operands(ir, source, folder, seen);
            folder.apply(ir, source);
        }
    }
}

fn number(ir: &Ir, value: Value) -> Option<i64> {
    Some(value.constant(ir)?.as_int(ir)?.signed())
}

fn count(number: i64) -> Option<u32> {
    i32::try_from(number).ok()?.try_into().ok()
}

/// The counts that are the same constant in all of some launches.
pub(crate) fn in_common(all: impl Iterator<Item = Counts>) -> Counts {
    let agree = |a: Counts, b: Counts| [0, 1, 2].map(|axis| a[axis].filter(|_| a[axis] == b[axis]));
    all.reduce(agree).unwrap_or_default()
}
