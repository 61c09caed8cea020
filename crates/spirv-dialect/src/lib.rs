//! MLIR's SPIR-V dialect: ops, types, attributes, syntax, verifiers and availability.

pub mod attrs;
mod availability;
pub mod encoding;
pub mod enums;
mod grammar;
mod inlining;
pub mod ops;
pub mod types;

use gyre_ir_core::{Dialect, Registry};
use gyre_rewrite_driver::MaterializeConstant;

pub use self::availability::{MinimalVce, Missing, Needs, Requirements, TargetEnv};
pub use self::encoding::Instruction;

/// The `spirv` dialect.
pub static DIALECT: Dialect = Dialect {
    types: types::PARSERS,
    attrs: attrs::PARSERS,
    enums: enums::ALL,
    verify_attr: attrs::verify,
    interfaces: &[&MaterializeConstant(ops::Constant::materialize)],
    ..Dialect::new("spirv", ops::ALL)
};

/// Adds the dialect to a registry.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    inlining::register(registry);
}
