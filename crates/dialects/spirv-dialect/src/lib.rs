//! MLIR's SPIR-V dialect: ops, types, attributes, syntax, verifiers and availability.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_spirv_dialect::encoding::Opcode;
//! use gyre_spirv_dialect::{Instruction, TargetEnv, ops};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = r#"
//!     spirv.func @double(%x: i64) -> i64 "None" {
//!       %sum = spirv.IAdd %x, %x : i64
//!       spirv.ReturnValue %sum : i64
//!     }"#;
//! let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
//! let source = Source::new("double.mlir", text);
//! let unit = Program::read(&cx, &source, Default::default())?.into_unit();
//! let ir = &unit.ir;
//!
//! let add: ops::IAdd = unit.root.walk(ir).find_map(|op| op.get(ir)).unwrap();
//! let instruction = add.interface::<Instruction>(ir).unwrap();
//! assert_eq!(instruction.opcode, Opcode::Core(rspirv::spirv::Op::IAdd));
//!
//! let target = TargetEnv::of(ir, unit.root);
//! let missing = target.check_type(ir, add.result(ir).ty(ir), None).unwrap_err();
//! assert_eq!(missing.to_string(), "needs Int64, which the target lacks");
//! # Ok(())
//! # }
//! ```
//!
//! | to | see |
//! |---|---|
//! | build and match IR | [`ops`], [`types`], [`attrs`], [`enums`] |
//! | ask whether a target allows an op or a type | [`TargetEnv`], [`Requirements`] |
//! | find what a module must declare | [`MinimalVce`] |
//! | turn ops into words, and back | [`encoding`] |

pub mod attrs;
mod availability;
pub mod encoding;
pub mod enums;
mod inlining;
pub mod ops;
pub mod types;

use gyre_ir_core::{Dialect, Registry};
use gyre_rewrite_driver::MaterializeConstant;

pub use self::availability::{MinimalVce, Missing, Requirements, TargetEnv};
pub use self::encoding::Instruction;
pub use self::enums::Needs;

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
