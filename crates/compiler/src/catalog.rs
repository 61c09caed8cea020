//! Every dialect and every pass of gyre.

use gyre_ir_core::Registry;
use gyre_passes::PassDef;

/// A registry of every dialect, with all folds and canonicalization patterns.
pub fn registry() -> Registry {
    Registry::new()
}

/// Every pass, sorted by name.
pub fn passes() -> Vec<&'static PassDef> {
    let mut passes = [gyre_passes::PASSES].concat();
    passes.sort_by_key(|pass| pass.name);
    passes
}
