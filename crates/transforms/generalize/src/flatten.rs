//! What comes before the elemental form: no calls, no unstructured branches and no `affine`.

use gyre_ir_core::{Function, Ir, Op, Result};
use gyre_lower_affine::lower_affine;
use gyre_passes::{PassDef, inline_calls, pass};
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
    let functions = tensor_functions(ir, root);
    if functions.is_empty() {
        return Ok(());
    }
    functions.iter().try_for_each(|function| lift_cf_to_scf(ir, **function))?;
    inline_calls(ir, root, |_, _: Function| Ok(()))?;
    for function in tensor_functions(ir, root) {
        lift_cf_to_scf(ir, *function)?;
        lower_affine(ir, *function);
    }
    Ok(())
}
