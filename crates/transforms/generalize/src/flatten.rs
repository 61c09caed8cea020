//! What comes before the elemental form: no calls, no unstructured branches and no `affine`.

use gyre_elemental::is_tensor;
use gyre_ir_core::{Function, Ir, Op, Result};
use gyre_lower_affine::lower_affine;
use gyre_passes::{PassDef, inline_calls, pass};
use gyre_scf::Parallel;
use gyre_sequence_loops::sequence_loop;
use gyre_structurize::lift_cf_to_scf;

use crate::{has_tensors_or_linalg, tensor_functions};

/// `--flatten-tensor-functions`.
pub static FLATTEN_FUNCTIONS: PassDef = PassDef::new(
    "flatten-tensor-functions",
    "Inline the calls of a program with tensors, structure its branches and lower affine",
    |_, _| pass(flatten_functions),
)
.only_if(has_tensors_or_linalg);

/// Lets fusion see through calls, and buffer assignment through branches.
///
/// # Errors
/// If the branches of a function can't be structured.
pub fn flatten_functions(ir: &mut Ir, root: Op) -> Result {
    if tensor_functions(ir, root).is_empty() {
        return Ok(());
    }
    // The body of a `linalg` op can only take in a callee of one block.
    inline_calls(ir, root, |ir, function| lift_cf_to_scf(ir, *function))?;
    for function in tensor_functions(ir, root) {
        lift_cf_to_scf(ir, *function)?;
        lower_affine(ir, *function);
        sequence_reductions_of_tensors(ir, function)?;
    }
    Ok(())
}

/// Threads can't combine whole tensors. In a sequential loop, each step is a kernel instead.
fn sequence_reductions_of_tensors(ir: &mut Ir, function: Function) -> Result {
    let gives_tensor = |op: &Op| op.results(ir).types(ir).any(|ty| is_tensor(ir, ty));
    let loops = function.walk(ir).filter(|op| op.is::<Parallel>(ir)).filter(gives_tensor);
    Vec::from_iter(loops).into_iter().try_for_each(|op| sequence_loop(ir, op))
}
