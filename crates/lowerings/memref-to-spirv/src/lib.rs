//! Lowers MLIR's `memref` dialect to SPIR-V.
//!
//! A memref becomes a pointer to a flat array. [`Element`](gyre_spirv_conversion::Element) knows
//! how that holds elements which the target can't store.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Catalog;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let text = "func.func @f() {
//!   %tile = memref.alloc() : memref<8x8xi8, #spirv.storage_class<Workgroup>>
//!   return
//! }";
//! let sources = Registry::new().with(gyre_func::register).with(gyre_memref::register);
//! let cx = Context::new(sources.with(gyre_spirv_dialect::register));
//! let mut program = Program::read(&cx, &Source::new("tile.mlir", text), Default::default())?;
//!
//! let catalog = Catalog { passes: &[&gyre_memref_to_spirv::PASS], registry: cx.registry() };
//! catalog.parse("builtin.module(convert-memref-to-spirv)")?.run(&mut program, &())?;
//! assert!(program.to_string().contains("!spirv.array<16 x i32>"), "bytes are packed in words");
//! # Ok(())
//! # }
//! ```

mod access;
mod allocation;
mod atomic;
mod exchange;
mod global;
mod map_spaces;
mod pointer;
mod update;

use gyre_passes::{OptionDef, PassDef};
use gyre_spirv_conversion::{Lowering, PASS_OPTIONS, Patterns};

pub use self::allocation::adds_global;
pub use self::atomic::keep_in_words;
pub use self::map_spaces::{MAP_STORAGE_CLASS, map_memory_spaces, replace_memory_spaces};

/// `--convert-memref-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-memref-to-spirv", "Lower memref to SPIR-V", |registry, options| {
        options.choice("bool-num-bits", (), &[("8", ())])?;
        Ok(Box::new(Lowering::for_pass(registry, options, Patterns::new().with(populate))?))
    })
    .with_options(&OPTIONS)
    .on_parts_unless(adds_global);

/// The options of every conversion pass, and one more.
static OPTIONS: [OptionDef; PASS_OPTIONS.len() + 1] = {
    const OWN: OptionDef = OptionDef("bool-num-bits", "The bits of an i1 in memory: only 8");
    let (mut options, mut index) = ([OWN; PASS_OPTIONS.len() + 1], 0);
    while index < PASS_OPTIONS.len() {
        options[index] = OptionDef(PASS_OPTIONS[index].0, PASS_OPTIONS[index].1);
        index += 1;
    }
    options
};

/// Adds the patterns for allocating, reading and writing memory.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(allocation::alloc).add(allocation::alloca).add(allocation::dealloc);
    patterns.add(global::global).add(global::get_global);
    patterns.add(access::load).add(access::store);
    patterns.add(atomic::update).add(atomic::generic_update);
    patterns.add(pointer::dim).add(pointer::cast).add(pointer::reinterpret_cast);
    patterns.add(pointer::assume_alignment).add(pointer::memory_space_cast).add(pointer::address);
}
