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
//!       spirv.func @main() "None" attributes {
//!         spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>
//!       } { spirv.Return }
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
mod aliases;
mod entry_points;
mod inserts;
mod layout;
mod scalars;
mod variable_pointers;
mod vce;
mod webgpu;

use gyre_ir_core::{Ir, Op, Result};
use gyre_passes::{PassDef, pass, pass_on};
use gyre_spirv_dialect::attrs::{TARGET_ENV, TargetEnvAttr};
use gyre_spirv_dialect::{TargetEnv, ops};

pub use self::abi::{VariableNames, check_workgroup_size, lower_abi, lower_abi_with};
pub use self::aliases::unify_aliased_resources;
pub use self::inserts::rewrite_inserts;
pub use self::layout::{laid_out, lay_out_buffers};
pub use self::vce::{check_vce, update_vce};
pub use self::webgpu::prepare_for_webgpu;
pub use gyre_spirv_dialect::attrs::SPEC_ID;

/// `--spirv-lower-abi-attrs`. See [`lower_abi`].
pub static LOWER_ABI: PassDef = PassDef::new(
    "spirv-lower-abi-attrs",
    "Turn the arguments of entry points into global variables, and declare the entry points",
    |_, _| {
        pass_on(|ir, module: ops::Module| {
            stated_target(ir, *module)?;
            lower_abi(ir, module)
        })
    },
)
.within(ops::Module::KIND);

/// `--spirv-update-vce`. See [`update_vce`]. As MLIR's does, the pass also lists implied
/// capabilities, and declares an extension that the target's version includes.
pub static UPDATE_VCE: PassDef = PassDef::new(
    "spirv-update-vce",
    "Declare the least version, capabilities and extensions that a module needs",
    |_, _| {
        pass_on(|ir, module: ops::Module| {
            let target = vce::with_core_extensions_listed(&stated_target(ir, *module)?);
            update_vce(ir, module, &target).map(|()| vce::list_implied_capabilities(ir, module))
        })
    },
)
.within(ops::Module::KIND);

/// `--decorate-spirv-composite-type-layout`. See [`lay_out_buffers`].
pub static DECORATE_LAYOUT: PassDef = PassDef::new(
    "decorate-spirv-composite-type-layout",
    "Give Vulkan's offsets and strides to the structs in buffers",
    |_, _| pass_on(lay_out_buffers),
)
.within(ops::Module::KIND);

/// `--spirv-unify-aliased-resource`. See [`unify_aliased_resources`].
pub static UNIFY_ALIASED: PassDef = PassDef::new(
    "spirv-unify-aliased-resource",
    "Make one variable of the aliased variables that share a binding",
    |_, _| pass_on(unify_aliased_resources),
)
.within(ops::Module::KIND);

/// `--spirv-rewrite-inserts`. See [`rewrite_inserts`].
pub static REWRITE_INSERTS: PassDef = PassDef::new(
    "spirv-rewrite-inserts",
    "Turn inserts of every member of a composite into one construction",
    |_, _| pass(rewrite_inserts),
)
.on(ops::Module::KIND)
.on_parts();

/// `--spirv-webgpu-prepare`. See [`prepare_for_webgpu`].
pub static WEBGPU_PREPARE: PassDef =
    PassDef::new("spirv-webgpu-prepare", "Replace the ops that WebGPU lacks", |_, _| {
        pass(prepare_for_webgpu)
    })
    .on(ops::Module::KIND)
    .on_parts();

/// Every pass of this crate.
pub static PASSES: &[&PassDef] =
    &[&LOWER_ABI, &UPDATE_VCE, &DECORATE_LAYOUT, &UNIFY_ALIASED, &REWRITE_INSERTS, &WEBGPU_PREPARE];

fn stated_target(ir: &Ir, module: Op) -> Result<TargetEnv> {
    let target = TargetEnvAttr::find(ir, module).cloned().map(TargetEnv::new);
    target.ok_or_else(|| module.error(ir, format_args!("needs a '{TARGET_ENV}' on or around it")))
}
