//! The limit on how deeply the result nests.

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Diagnostic, Ir, Loc};

pub(crate) fn too_deep(ir: &Ir, loc: Loc) -> Diagnostic {
    let message = format_args!("as structured control flow, this nests over {MAX_NESTING} levels");
    Diagnostic::new(ir, loc, message)
}
