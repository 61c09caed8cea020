//! Inlining, since a GPU has no stack and can't pass a buffer to a function.

use gyre_func::{Call, Func};
use gyre_gpu::Module;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Ir, Op, Result, ensure};
use gyre_passes::{PassDef, Recursion, pass_on};

/// `--gpu-inline-functions`.
pub static INLINE_FUNCTIONS: PassDef = PassDef::new(
    "gpu-inline-functions",
    "Inline the functions that kernels call, and refuse recursion",
    |_, _| pass_on(inline_functions),
)
.only_if(|_, census| census.has(&[Func::KIND]))
.within(Module::KIND);

/// Inlines the calls in a module, and erases the functions that no kernel needs after that. Each
/// function's body must be one block.
///
/// `no_inline` is honoured unless a buffer is passed or returned.
///
/// # Errors
/// If a kernel reaches a recursive function, or one without a body.
pub fn inline_functions(ir: &mut Ir, module: Module) -> Result {
    let private = ir.name("private");
    for op in Vec::from_iter(module.walk(ir)) {
        if let Some(function) = op.get::<Func>(ir) {
            let signature = function.function_type(ir);
            let has_buffer =
                signature.inputs.iter().chain(&signature.results).any(|&ty| is_memref(ir, ty));
            let stays = function.no_inline(ir) && !has_buffer;
            function.set_no_inline(ir, stays);
            function.set_sym_visibility(ir, Some(private));
        } else if let Some(call) = op.get::<Call>(ir).filter(|&call| passes_buffer(ir, call)) {
            call.set_no_inline(ir, false);
        }
    }
    // Nothing can call a `gpu.func`.
    let is_unreachable = |op: &Op| op.get::<gyre_gpu::Func>(ir).is_some_and(|it| !it.kernel(ir));
    let unreachable = Vec::from_iter(module.body_block(ir).ops(ir).filter(is_unreachable));
    unreachable.into_iter().for_each(|op| ir.erase_op(op));

    gyre_passes::inline_calls(ir, *module, |_, _| Ok(()))?;
    gyre_passes::remove_unused_symbols(ir, *module);
    check_remaining_calls(ir, module)
}

fn passes_buffer(ir: &Ir, call: Call) -> bool {
    call.operand_types(ir).chain(call.results(ir).types(ir)).any(|ty| is_memref(ir, ty))
}

/// Refuses the calls that inlining has left and that a GPU can't make.
fn check_remaining_calls(ir: &Ir, module: Module) -> Result {
    if let Some(Recursion { function, call }) = gyre_passes::find_recursion(ir, *module) {
        let name = function.sym_name(ir).as_str(ir);
        let message = format_args!("calls @{name} recursively, but a GPU has no stack");
        return Err(call.error(ir, message));
    }
    let symbols = SymbolTable::new(ir, *module);
    for call in module.walk(ir).filter_map(|op| op.get::<Call>(ir)) {
        let name = call.callee(ir).as_str(ir);
        let has_body = symbols.get(call.callee(ir)).is_some_and(|it| it.first_nested(ir).is_some());
        ensure!(ir, call, has_body, "calls @{name}, which has no body");
        let fits = !passes_buffer(ir, call);
        ensure!(ir, call, fits, "passes a buffer, but is too large or deep to inline");
    }
    Ok(())
}
