//! Optimizations of a `spirv.module`. None changes a result, of integers or of floats.
//!
//! [`Optimizer`] runs them all, and each is also one of the [`PASSES`].
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_spirv_optimize::{Buffers, Optimizer};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = r#"
//!     spirv.module Logical GLSL450 {
//!       spirv.func @high_nibble(%x: i32) -> i32 "None" {
//!         %mask = spirv.Constant 255 : i32
//!         %sixteen = spirv.Constant 16 : i32
//!         %byte = spirv.BitwiseAnd %x, %mask : i32
//!         %nibble = spirv.SDiv %byte, %sixteen : i32
//!         spirv.ReturnValue %nibble : i32
//!       }
//!     }"#;
//! let cx = Context::new(Registry::new().with(gyre_spirv_canonicalize::register));
//! let source = Source::new("nibble.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let module = unit.root.walk(&unit.ir).find_map(|op| op.get(&unit.ir)).unwrap();
//! Optimizer::new(cx.registry()).run(&mut unit.ir, module, Buffers::Adapt);
//! assert!(Program::from(unit).to_string().contains("spirv.ShiftRightLogical"));
//! # Ok(())
//! # }
//! ```

mod algebra;
mod comparison;
mod constructs;
mod control;
mod counter;
mod dead_code;
mod decorate;
mod expose_loads;
mod integers;
mod linear;
mod loads;
mod passes;
mod promote;
mod ranges;
mod scoped;
mod survey;
mod unroll;
mod vectorize;

use gyre_ir_core::{Effects, Ir, Op, Registry};
use gyre_passes::CommonSubexpressions;
use gyre_rewrite_driver::{Folder, PatternSet, Step, Visitor, sweep};
use gyre_spirv_dialect::ops::Module;

use self::control::Control;
use self::loads::Loads;
pub use self::passes::{OPTIMIZE, PASSES};
use self::ranges::Ranges;
use self::survey::Survey;

/// What may happen to the declarations of buffers. Their bindings and bytes stay in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffers {
    /// They may get decorations, and vectors for elements.
    Adapt,
    /// Nothing. WebGPU needs this, since its hosts must repeat what a shader declares.
    Keep,
}

/// Runs every optimization. It holds only tables, so threads can share it.
#[derive(Debug)]
pub struct Optimizer {
    folder: Folder,
    patterns: PatternSet,
}

impl Optimizer {
    /// An optimizer with the folds and canonicalization patterns of a registry.
    pub fn new(registry: &Registry) -> Self {
        let mut patterns = PatternSet::canonical(registry);
        gyre_spirv_canonicalize::add_proven_clamps(&mut patterns);
        algebra::add_patterns(&mut patterns);
        Self { folder: Folder::new(registry), patterns }
    }

    /// Optimizes a module whose entry points have been declared.
    pub fn run(&self, ir: &mut Ir, module: Module, buffers: Buffers) {
        let mut survey = Survey::of(ir, module);
        self.simplify(ir, module, &survey);
        if promote::promote_variables(ir, &survey) {
            self.simplify(ir, module, &survey);
            survey = Survey::of(ir, module);
        }
        if expose_loads::unroll_to_merge_loads(ir, &survey) {
            self.simplify(ir, module, &Survey::of(ir, module));
            dead_code::erase_dead_code(ir, *module);
            survey = Survey::of(ir, module);
        }
        if buffers == Buffers::Adapt {
            decorate::decorate_buffers(ir, &survey);
            if vectorize::merge_accesses(ir, &survey) {
                self.simplify(ir, module, &survey);
            }
        }
        unroll::mark_small_loops(ir, &survey);
        dead_code::erase_dead_code(ir, *module);
    }

    /// All that can be decided at an op from what dominates it, in one sweep.
    fn simplify(&self, ir: &mut Ir, module: Module, survey: &Survey) {
        let canonicalize = |ir: &mut Ir, op: Op| {
            Step::changed_if(self.folder.normalize(ir, op) || self.patterns.apply(ir, op).is_some())
        };
        let visitor = canonicalize
            .then(CommonSubexpressions::up_to(Effects::Partial))
            .then(Control)
            .then(Loads::new(survey))
            .then(Ranges::new(survey));
        sweep(ir, *module, visitor);
    }
}
