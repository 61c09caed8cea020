//! Gives every op on whole tensors, and every op of `linalg`, the [elemental form].
//!
//! Afterwards, a host function has only these on tensors: elemental ops, constants, `tensor.empty`,
//! casts, accesses to single elements, inserted slices, vector transfers, and control flow. A
//! structured op with an [obstacle](gyre_elemental::Obstacle) stays as it is.
//!
//! Sizes become arithmetic on the host, and are static wherever that folds. What the ops assume
//! about them becomes a `cf.assert`, so no kernel reads outside its tensors.
//!
//! [elemental form]: gyre_elemental

mod checks;
mod counters;
mod creation;
mod flatten;
mod host;
mod insertion;
mod movement;
mod signedness;
mod structured;
mod sweep;
mod tiles;

use gyre_elemental::{Graph, erase_dead_ops, is_tensor};
use gyre_gpu::{Launch, is_device_module};
use gyre_ir_core::{Function, Ir, Op, Result, Traits};
use gyre_linalg::is_linalg;
use gyre_passes::{Census, OptionDef, PassDef, pass};
use gyre_rewrite_driver::Folder;
use gyre_tensor as tensor;

pub use self::flatten::{FLATTEN_FUNCTIONS, flatten_functions};
use self::sweep::Sweep;

/// `--generalize-tensor-ops`.
pub static GENERALIZE: PassDef = PassDef::new(
    "generalize-tensor-ops",
    "Rewrite ops on tensors and ops of linalg as formulas for single elements",
    |registry, options| {
        let explains = options.flag("explain", false)?;
        let folder = Folder::new(registry);
        pass(move |ir, root| generalize(ir, root, &folder, explains))
    },
)
.with_options(&[OptionDef("explain", "Record the source op of each formula")])
.only_if(has_tensors_or_linalg);

/// The test on a census for every pass of the tensor path.
pub fn has_tensors_or_linalg(ir: &Ir, census: &Census) -> bool {
    census.has_kind(is_linalg) || census.has_type(|ty| is_tensor(ir, ty))
}

/// The functions of the host that compute with tensors, or have an op of `linalg` outside their
/// launches. To look up elements of a constant doesn't count, since kernels can do that too.
pub fn tensor_functions(ir: &Ir, root: Op) -> Vec<Function> {
    let mut functions = Vec::new();
    let mut walk = root.walk(ir);
    while let Some(op) = walk.next() {
        let function = op.get::<Function>(ir);
        if function.is_some() || is_device_module(ir, op) {
            walk.skip_nested();
        }
        functions.extend(function.filter(|&function| has_tensor_work(ir, function)));
    }
    functions
}

fn has_tensor_work(ir: &Ir, function: Function) -> bool {
    let signature = function.signature(ir);
    if signature.inputs.iter().chain(&signature.results).any(|&ty| is_tensor(ir, ty)) {
        return true;
    }
    let mut walk = function.walk(ir);
    while let Some(op) = walk.next() {
        if op.is::<Launch>(ir) {
            walk.skip_nested();
        }
        let is_lookup = op.has(ir, Traits::CONSTANT) || op.is::<tensor::Extract>(ir);
        let mut types = op.operand_types(ir).chain(op.results(ir).types(ir));
        if is_linalg(op.kind(ir)) || !is_lookup && types.any(|ty| is_tensor(ir, ty)) {
            return true;
        }
    }
    false
}

/// Generalizes the ops of the [functions with tensors](tensor_functions) in `root`. If it
/// `explains`, each new op [notes](gyre_elemental::Notes) the one that it comes from.
///
/// # Errors
/// If the region of a `tensor.pad` has side effects, or works on whole arrays.
pub fn generalize(ir: &mut Ir, root: Op, folder: &Folder, explains: bool) -> Result {
    for function in tensor_functions(ir, root) {
        host::copy_constants_into_launches(ir, *function);
        counters::make_scalars(ir, *function)?;
        let graph = Graph::new(ir.context());
        Sweep::new(&graph, ir, folder, explains).regions(*function)?;
        signedness::realize_casts(ir, *function);
        erase_dead_ops(ir, *function);
    }
    Ok(())
}
