//! Rewrites on the source dialects that leave only ops that a lowering can take one by one.
//!
//! Nothing here knows SPIR-V.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%i = arith.constant 9 : index
//!             %lane = affine.apply affine_map<(i) -> (i mod 4)>(%i)";
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_memref::register));
//! let source = Source::new("lane.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! gyre_legalize::lower_affine(&mut unit.ir, unit.root);
//! assert!(Program::from(unit).to_string().contains("arith.andi %c9, %c3"));
//! # Ok(())
//! # }
//! ```

mod affine;
mod buffers;
mod calls;
mod floats;
mod limits;
mod parallel;
pub mod vector;

use gyre_ir_core::{Builder, Type, Value};

pub use self::affine::{LOWER_AFFINE, is_affine, lower_affine};
pub use self::buffers::{
    AddedExtent, Placement, flatten_buffers, hoist_allocations, may_move_buffers, moves_buffers,
    needs_flattening,
};
pub use self::calls::inline_functions;
pub use self::floats::{emulate_floats, may_round_twice, narrow_float_in, to_odd_f32};
pub use self::limits::MAX_GROWTH;
pub use self::parallel::{PARALLEL_LOOPS, sequence_parallel_loops};

/// Builds a cast to lanes of another type, unless a value has those already.
fn cast_lanes(
    b: &mut Builder,
    cast: fn(&mut Builder, Value, Type) -> Value,
    value: Value,
    lane: Type,
) -> Value {
    let ty = value.ty(b).with_scalar(b, lane);
    if value.ty(b) == ty { value } else { cast(b, value, ty) }
}
