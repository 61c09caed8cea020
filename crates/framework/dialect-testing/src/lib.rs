//! What the tests of every dialect do: read, print, refuse, canonicalize and run passes.
//!
//! ```
//! let tester = gyre_dialect_testing::Tester::new(&[]);
//! let text = "%0 = unrealized_conversion_cast to i32";
//! assert_eq!(tester.run(gyre_passes::PASSES, "canonicalize", text), "module {\n}\n");
//! ```

use std::path::Path;
use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Context, Diagnostics, Dialect, Program, Registry, Source};
use gyre_passes::{Catalog, PassDef};
use gyre_rewrite_driver::{Folder, GreedyDriver, PatternSet};
use pretty_assertions::assert_eq;

/// Some dialects under test. Ops of other dialects are allowed in the generic syntax.
#[derive(Debug)]
pub struct Tester {
    cx: Arc<Context>,
    patterns: PatternSet,
    folder: Folder,
}

impl Tester {
    /// A tester for the dialects that these functions register.
    pub fn new(crates: &[fn(&mut Registry)]) -> Self {
        let registry = crates.iter().fold(Registry::new(), Registry::with);
        let (patterns, folder) = (PatternSet::canonical(&registry), Folder::new(&registry));
        Self { cx: Context::new(registry), patterns, folder }
    }

    /// Parses and verifies a program.
    ///
    /// # Errors
    /// As [`Program::read`].
    pub fn read(&self, text: &str) -> Result<Program, Diagnostics> {
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        Program::read(&self.cx, &Source::new("case.mlir", text), options)
    }

    fn read_valid(&self, text: &str) -> Program {
        self.read(text).unwrap_or_else(|errors| panic!("{}", errors.report()))
    }

    /// Asserts that a text has every op of some dialects, and that it is printed as it is, also by
    /// way of the generic syntax.
    ///
    /// # Panics
    /// If any of that isn't so, or the text is invalid.
    pub fn check_syntax(&self, dialects: &[&Dialect], text: &str) {
        let program = self.read_valid(text);
        let generic = program.to_text(PrintOptions { generic: true, ..PrintOptions::default() });
        assert_eq!(program.to_string().trim_end(), text.trim_end());
        assert_eq!(self.read_valid(&generic).to_string().trim_end(), text.trim_end());
        for kind in dialects.iter().flat_map(|dialect| dialect.kinds()) {
            assert!(generic.contains(&format!("\"{kind:?}\"")), "the text lacks {kind:?}");
        }
    }

    /// The error for each paragraph of a text.
    ///
    /// # Panics
    /// If a paragraph is accepted.
    pub fn refusals(&self, text: &str) -> String {
        let refusal = |case: &str| match self.read(case) {
            Ok(_) => panic!("this is accepted:\n{case}"),
            Err(errors) => format!("{}\n", errors[0].cause().message),
        };
        text.split("\n\n").map(refusal).collect()
    }

    /// What a pipeline makes of a text, or its errors.
    ///
    /// # Panics
    /// If the pipeline or the text is invalid, or the result is invalid or can't be read again.
    pub fn run(&self, passes: &[&'static PassDef], pipeline: &str, text: &str) -> String {
        let catalog = Catalog { passes, registry: self.cx.registry() };
        let pipeline = catalog.parse(&format!("builtin.module({pipeline})")).expect("it is one");
        let mut program = self.read_valid(text);
        if let Err(errors) = pipeline.run(&mut program, &()) {
            return errors.report().to_string();
        }
        program.verify().expect("the passes leave valid IR");
        let printed = program.to_string();
        self.read_valid(&printed);
        printed
    }

    /// As [`Tester::run`], for a file whose first line is a comment with the pipeline.
    ///
    /// # Panics
    /// As [`Tester::run`], and if the file can't be read or lacks that comment.
    pub fn run_file(&self, passes: &[&'static PassDef], path: &Path) -> String {
        let text = std::fs::read_to_string(path).expect("the file is text");
        let pipeline = text.lines().next().and_then(|line| line.strip_prefix("// "));
        self.run(passes, pipeline.expect("the first line names the passes"), &text)
    }

    /// A program with every fold and pattern applied.
    ///
    /// # Panics
    /// If the text or the result is invalid, or the rewrites don't converge.
    pub fn canonicalize(&self, text: &str) -> Program {
        let mut unit = self.read_valid(text).into_unit();
        let (patterns, folder) = (&self.patterns, Some(&self.folder));
        let driver = GreedyDriver { patterns, folder, config: Default::default() };
        driver.run(&mut unit.ir, unit.root).expect("the rewrites come to an end");
        unit.root.verify(&unit.ir).expect("the rewrites leave valid IR");
        unit.into()
    }
}
