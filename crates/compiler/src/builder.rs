//! Making a compiler, with or without extensions.

use gyre_ir_core::Registry;
use gyre_passes::{PassDef, PipelineError};
use gyre_spirv_conversion::{Patterns, TypeRule};

use crate::extensions::{Extensions, Stage};
use crate::{CompileOptions, Compiler, catalog};

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Compiler {
    /// A compiler for every dialect of gyre.
    pub fn new() -> Self {
        Self::with_options(CompileOptions::default())
    }

    /// As [`Compiler::new`], with other choices than the default ones.
    pub fn with_options(options: CompileOptions) -> Self {
        #[expect(clippy::missing_panics_doc, reason = "only an extension's pass can refuse")]
        Self::builder().options(options).build().expect("gyre's passes take gyre's options")
    }

    /// The start of a compiler that has further dialects, patterns or passes.
    pub fn builder() -> CompilerBuilder {
        CompilerBuilder::new()
    }
}

/// Collects the options and the extensions of a [`Compiler`].
///
/// `docs/tutorials/lowering.md` has an example.
#[derive(Debug)]
#[must_use = "a builder ends with `build`"]
pub struct CompilerBuilder {
    registry: Registry,
    options: CompileOptions,
    extensions: Extensions,
}

impl CompilerBuilder {
    /// A builder with gyre's own dialects and patterns.
    fn new() -> Self {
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
