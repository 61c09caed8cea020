//! MLIR's `scf` dialect: loops and branches whose bodies are regions.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_scf::For;
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_scf::register));
//! let text = "%c1 = arith.constant 1 : index  %c8 = arith.constant 8 : index
//!             scf.for %i = %c1 to %c8 step %c1 {}";
//! let unit = Program::read(&cx, &Source::new("loop.mlir", text), Default::default())?.into_unit();
//!
//! let counted: For = unit.root.walk(&unit.ir).find_map(|op| op.get(&unit.ir)).unwrap();
//! assert_eq!(counted.trip_count(&unit.ir), Some(7));
//! # Ok(())
//! # }
//! ```

mod branches;
mod canonicalize;
mod for_loop;
mod forall;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod parallel;
mod regions;
mod while_loop;

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Dialect, Ir, Op, Registry, Result, ensure};

pub use self::branches::*;
pub use self::for_loop::*;
pub use self::forall::*;
pub use self::parallel::*;
pub use self::regions::{Yield, YieldOperands};
pub use self::while_loop::*;

/// The `scf` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new(
        "scf",
        &[regions::OPS, for_loop::OPS, while_loop::OPS, branches::OPS, parallel::OPS, forall::OPS],
    )
};

/// Adds the dialect with its canonicalization patterns, which create ops of `arith`.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    canonicalize::register(registry);
}

/// Checks that an op can become some loops, one inside the other.
///
/// # Errors
/// If the result would be too deep to read back.
pub fn check_nesting(ir: &Ir, op: Op, loops: usize) -> Result {
    let fits = op.ancestors(ir).count() + loops <= MAX_NESTING;
    ensure!(ir, op, fits, "becomes loops that nest over {MAX_NESTING} levels");
    Ok(())
}
