//! What a compiler gets besides its dialects.

use gyre_passes::PassDef;
use gyre_spirv_conversion::{Patterns, TypeRule};

/// A place in the pipeline for passes of your own. They run in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// On the top-level op, before all else. A pass here may create launches and modules.
    Program,
    /// On each `gpu.module`, once it has its target. Reflection describes the kernels' arguments
    /// as these passes leave them.
    Kernels,
    /// On each `spirv.module`, once it has its entry points.
    Lowered,
    /// On each `spirv.module` after the optimizer. Workarounds for drivers and the deduction of
    /// capabilities follow.
    Optimized,
}

#[derive(Debug, Default)]
pub(crate) struct Extensions {
    pub(crate) patterns: Vec<fn(&mut Patterns)>,
    pub(crate) type_rules: Vec<TypeRule>,
    pub(crate) passes: Vec<(Stage, &'static PassDef, String)>,
}

impl Extensions {
    pub(crate) fn patterns(&self) -> Patterns {
        self.patterns.iter().fold(Patterns::new(), Patterns::with)
    }

    /// The passes for a stage, each with the text of its options.
    pub(crate) fn passes(&self, stage: Stage) -> Vec<(&'static PassDef, &str)> {
        let chosen = self.passes.iter().filter(|(given, ..)| *given == stage);
        chosen.map(|(_, def, options)| (*def, options.as_str())).collect()
    }
}
