//! Making a compiler that knows more dialects.

use gyre_ir_core::Registry;
use gyre_passes::{PassDef, PipelineError};
use gyre_spirv_conversion::{Patterns, TypeRule};

use crate::{CompileOptions, Compiler, catalog};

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

/// What a compiler gets besides its dialects.
#[derive(Debug, Default)]
pub(crate) struct Extensions {
    pub(crate) patterns: Vec<fn(&mut Patterns)>,
    pub(crate) type_rules: Vec<TypeRule>,
    passes: Vec<(Stage, &'static PassDef, String)>,
}

impl Extensions {
    /// The passes for a stage, each with the text of its options.
    pub(crate) fn passes(&self, stage: Stage) -> Vec<(&'static PassDef, &str)> {
        let chosen = self.passes.iter().filter(|(given, ..)| *given == stage);
        chosen.map(|(_, def, options)| (*def, options.as_str())).collect()
    }
}

/// Collects the options and the extensions of a [`Compiler`]. `docs/dialects.md` has an example.
#[derive(Debug)]
#[must_use = "a builder ends with `build`"]
pub struct CompilerBuilder {
    registry: Registry,
    options: CompileOptions,
    extensions: Extensions,
}

impl CompilerBuilder {
    /// A builder with gyre's own dialects and patterns.
    pub(crate) fn new() -> Self {
        let empty = Self {
            registry: Registry::new(),
            options: CompileOptions::default(),
            extensions: Extensions::default(),
        };
        empty.dialects(catalog::register).patterns(gyre_convert_to_spirv::populate)
    }

    /// Replaces the default options.
    pub fn options(self, options: CompileOptions) -> Self {
        Self { options, ..self }
    }

    /// Adds the dialects, folds and interfaces of a crate's `register` function.
    pub fn dialects(mut self, register: impl FnOnce(&mut Registry)) -> Self {
        register(&mut self.registry);
        self
    }

    /// Adds conversion patterns. What they create is converted in turn, so it may be any op that
    /// has a pattern.
    pub fn patterns(mut self, populate: fn(&mut Patterns)) -> Self {
        self.extensions.patterns.push(populate);
        self
    }

    /// Adds a rule for types that the conversion doesn't know.
    pub fn type_rule(mut self, rule: TypeRule) -> Self {
        self.extensions.type_rules.push(rule);
        self
    }

    /// Adds a pass, with the text of its options.
    pub fn pass(mut self, stage: Stage, def: &'static PassDef, options: &str) -> Self {
        self.extensions.passes.push((stage, def, options.to_owned()));
        self
    }

    /// Makes the compiler.
    ///
    /// # Errors
    /// If a pass refuses its options.
    pub fn build(self) -> Result<Compiler, PipelineError> {
        Compiler::from_parts(self.registry, self.options, self.extensions)
    }
}
