//! From the parallel loops of a host's function to `gpu.launch`.
//!
//! Each outermost parallel loop becomes one launch, and a second one if it reduces. The iterations
//! go to threads, or to blocks whose threads share the inner parallel loops. A loop that no kernel
//! can run stays as it is, with the reason in [`ON_HOST`]. `docs/guides/loops.md` has the rules.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_map_loops::{Limits, map_parallel_loops};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "func.func @fill(%a: memref<1000xf32>, %x: f32) {
//!       scf.forall (%i) in (1000) {
//!         memref.store %x, %a[%i] : memref<1000xf32>
//!       }
//!       return
//!     }";
//! let dialects = [gyre_arith::register, gyre_func::register, gyre_gpu::register,
//!                 gyre_memref::register, gyre_scf::register];
//! let cx = Context::new(dialects.iter().fold(Registry::new(), Registry::with));
//! let source = Source::new("fill.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! map_parallel_loops(&mut unit.ir, unit.root, &Limits::PORTABLE);
//! assert!(Program::from(unit).to_string().contains("gpu.launch"));
//! # Ok(())
//! # }
//! ```

mod bounds;
mod calls;
mod captures;
mod control;
mod copies;
mod distribute;
mod finish;
mod functions;
mod grid;
mod index;
mod kernel;
mod launch;
mod limits;
mod locality;
mod loops;
mod mapping;
mod nest;
mod obstacle;
mod overflow;
mod prepare;
mod reductions;
mod schedule;
mod scratch;
mod temporaries;
mod versions;
mod workgroup;

use gyre_gpu::{Launch, LaunchFunc};
use gyre_ir_core::{Ir, Op};
use gyre_memref::CopyElements;
use gyre_passes::{PassDef, pass};

pub use gyre_gpu::ON_HOST;

pub use self::functions::{has_parallel_loops, map_function, map_parallel_loops};
pub use self::limits::Limits;

/// `--map-parallel-loops`.
pub static MAP_PARALLEL_LOOPS: PassDef = PassDef::new(
    "map-parallel-loops",
    "Make launches of the host's parallel loops, and of its copies with strides",
    |_, options| {
        let limits = Limits::read(options)?;
        pass(move |ir, root| map_parallel_loops(ir, root, &limits))
    },
)
.with_options(limits::OPTIONS)
.only_if(|ir, census| {
    census.has_kind(|kind| loops::is_parallel_kind(ir, kind))
        || census.has(&[CopyElements::KIND]) && census.has(&[Launch::KIND, LaunchFunc::KIND])
});

/// The unit attribute of a launch that stands for code of the host. The host may still run it.
pub const FROM_HOST: &str = "gyre.from_host";

/// Why an op stays on the host, if it has [`ON_HOST`].
pub fn reason_on_host(ir: &Ir, op: Op) -> Option<&str> {
    op.attr_named(ir, ON_HOST)?.as_str(ir)
}
