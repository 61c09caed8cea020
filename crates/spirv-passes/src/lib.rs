//! Passes over the SPIR-V dialect: interfaces, layouts and required capabilities.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//! use gyre_spirv_dialect::TargetEnv;
//! use gyre_spirv_dialect::enums::Capability;
//! use gyre_spirv_passes::{lower_abi, update_vce};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let text = r#"
//!     spirv.module Logical GLSL450 {
//!       spirv.func @main() "None"
//!           attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>}
//!       { spirv.Return }
//!     }"#;
//! let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
//! let mut program = Program::read(&cx, &Source::new("main.mlir", text), Default::default())?;
//! let Unit { ir, root } = program.join();
//! let module = root.walk(ir).find_map(|op| op.get(ir)).unwrap();
//!
//! lower_abi(ir, module)?;
//! update_vce(ir, module, &TargetEnv::default())?;
//! assert_eq!(module.vce(ir).unwrap().capabilities, [Capability::Shader]);
//! assert!(program.to_string().contains(r#"spirv.ExecutionMode @main "LocalSize", 8, 1, 1"#));
//! # Ok(())
//! # }
//! ```

mod abi;
mod entry_points;
mod layout;
mod variable_pointers;
mod vce;

use gyre_ir_core::{Ir, Op, OpView, Result};
use gyre_passes::{PassDef, pass};
use gyre_spirv_dialect::attrs::{TARGET_ENV, TargetEnvAttr};
use gyre_spirv_dialect::{TargetEnv, ops};

pub use self::abi::lower_abi;
pub use self::vce::update_vce;

/// `--spirv-lower-abi-attrs`. See [`lower_abi`].
pub static LOWER_ABI: PassDef = PassDef::new(
    "spirv-lower-abi-attrs",
    "Turn the arguments of entry points into global variables, and declare the entry points",
    |_, _| pass(|ir, op| stated_target(ir, op).and_then(|_| lower_abi(ir, OpView::assume(op)))),
)
.on(ops::Module::KIND)
.on_whole_module();

/// `--spirv-update-vce`. See [`update_vce`].
pub static UPDATE_VCE: PassDef = PassDef::new(
    "spirv-update-vce",
    "Declare the least version, capabilities and extensions that a module needs",
    |_, _| pass(|ir, op| update_vce(ir, OpView::assume(op), &stated_target(ir, op)?)),
)
.on(ops::Module::KIND)
.on_whole_module();

/// Every pass of this crate.
pub static PASSES: &[&PassDef] = &[&LOWER_ABI, &UPDATE_VCE];

fn stated_target(ir: &Ir, module: Op) -> Result<TargetEnv> {
    let target = TargetEnvAttr::find(ir, module).cloned().map(TargetEnv::new);
    target.ok_or_else(|| module.error(ir, format_args!("needs a '{TARGET_ENV}' on or around it")))
}
