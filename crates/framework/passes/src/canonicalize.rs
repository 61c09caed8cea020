//! `--canonicalize`.

use gyre_ir_core::{Ir, Op, Registry, Result};
use gyre_rewrite_driver::{
    Folder, GreedyConfig, GreedyDriver, Order, PatternSet, RegionSimplification,
};

use crate::options::{OptionDef, PassOptions, PipelineError};
use crate::pass::{Pass, PassDef};

/// `--canonicalize`.
pub static CANONICALIZE: PassDef = PassDef::new(
    "canonicalize",
    "Fold, apply every canonicalization pattern, and simplify regions",
    Canonicalize::create,
)
.with_options(&[
    OptionDef("top-down", "Go through the ops in the order of the text (default: true)"),
    OptionDef("region-simplify", "disabled, normal (the default), or aggressive to merge blocks"),
    OptionDef("max-iterations", "The most sweeps over the IR, or -1 for any number (default: 10)"),
    OptionDef("max-num-rewrites", "The most rewrites in one sweep"),
    OptionDef("test-convergence", "Fail if a limit is reached"),
])
.on_parts();

/// Runs the greedy driver with all folds and canonicalization patterns of a registry.
#[derive(Debug)]
pub struct Canonicalize {
    /// The patterns.
    pub patterns: PatternSet,
    /// The folds.
    pub folder: Folder,
    /// The order and the limits.
    pub config: GreedyConfig,
    /// Whether reaching a limit is an error. The IR is valid and right either way.
    pub must_converge: bool,
}

impl Canonicalize {
    /// The pass with default limits.
    pub fn new(registry: &Registry) -> Self {
        let (patterns, folder) = (PatternSet::canonical(registry), Folder::new(registry));
        Self { patterns, folder, config: GreedyConfig::default(), must_converge: false }
    }

    fn create(registry: &Registry, options: &PassOptions) -> Result<Box<dyn Pass>, PipelineError> {
        use RegionSimplification::{Aggressive, Disabled, Normal};
        let levels = [("disabled", Disabled), ("normal", Normal), ("aggressive", Aggressive)];
        let limit =
            |name, default| options.number::<i64>(name, default).map(|n| usize::try_from(n).ok());
        let config = GreedyConfig {
            order: if options.flag("top-down", true)? { Order::TopDown } else { Order::BottomUp },
            regions: options.choice("region-simplify", Normal, &levels)?,
            max_iterations: limit("max-iterations", 10)?.unwrap_or(usize::MAX),
            max_rewrites: limit("max-num-rewrites", -1)?,
            ..GreedyConfig::default()
        };
        let must_converge = options.flag("test-convergence", false)?;
        Ok(Box::new(Self { config, must_converge, ..Self::new(registry) }))
    }
}

impl Pass for Canonicalize {
    fn run(&self, ir: &mut Ir, op: Op) -> Result {
        let Self { patterns, folder, config, must_converge } = self;
        match (GreedyDriver { patterns, folder: Some(folder), config: *config }).run(ir, op) {
            Err(limit) if *must_converge => Err(op.error(ir, limit)),
            _ => Ok(()),
        }
    }
}
