//! Kernels and their launches: MLIR's dialect `gpu`.
//!
//! ```
//! use gyre_gpu::{Dimension, Func, ThreadId};
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "gpu.module @kernels {
//!               gpu.func @main() workgroup(%tile : memref<64xf32>) kernel {
//!                 %row = gpu.thread_id y
//!                 gpu.return
//!               }
//!             }";
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_gpu::register));
//! let source = Source::new("kernel.mlir", text);
//! let Unit { ir, root } = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let row: ThreadId = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
//! assert_eq!(row.dimension(&ir), Dimension::Y);
//! assert_eq!(row.enclosing::<Func>(&ir).unwrap().workgroup_attributions(&ir).len(), 1);
//! # Ok(())
//! # }
//! ```

mod attrs;
mod binary;
mod collective;
mod device;
mod function;
mod host;
mod host_code;
mod ids;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod launch;
mod launch_func;
mod mapping;
mod matrix;
mod module;
mod token;

use gyre_ir_core::attrs::{Keywords, Spelling};
use gyre_ir_core::{Builder, Dialect, Registry};
use gyre_rewrite_driver::Rules;

pub use self::attrs::*;
pub use self::binary::*;
pub use self::collective::*;
pub use self::device::*;
pub use self::function::*;
pub use self::host::*;
pub use self::host_code::{DeviceModule, host_ops, is_device_module};
pub use self::ids::*;
pub use self::launch::*;
pub use self::launch_func::*;
pub use self::mapping::*;
pub use self::matrix::*;
pub use self::module::*;
pub use self::token::TokenType;

/// The `gpu` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        module::OPS,
        binary::OPS,
        function::OPS,
        ids::OPS,
        collective::OPS,
        matrix::OPS,
        device::OPS,
        launch::OPS,
        launch_func::OPS,
        host::OPS,
    ],
    types: &[
        ("mma_matrix", MatrixType::parse),
        ("async.token", |parser| Ok(parser.context().ty(TokenType))),
    ],
    attrs: &[("object", Object::parse), ("loop_dim_map", LoopDimMap::parse)],
    enums: &[
        AddressSpace::DEF,
        Dimension::DEF,
        ReduceOp::SPELLED,
        ShuffleMode::DEF,
        BroadcastSource::DEF,
        MatrixOperation::DEF,
        MappingId::DEF,
        &BLOCK,
        &WARPGROUP,
        &WARP,
        &LANE,
    ],
    verify_attr: attrs::verify,
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("gpu", &[])
};

/// Adds the dialect, with its canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).canonicalize(repeated_barrier);
}

/// Of two barriers with nothing between them, one is enough.
fn repeated_barrier(b: &mut Builder, op: Barrier) -> Option<()> {
    op.next(b)?.is::<Barrier>(b).then(|| b.erase_op(*op))
}

/// The attribute that makes a function of any dialect a kernel.
pub const KERNEL_MARK: &str = "gpu.kernel";

/// The attribute of a kernel whose block size is chosen when it is launched.
pub const OPEN_BLOCK_SIZE: &str = "gyre.open_block_size";

/// The unit attribute of a [`Launch`] or of a kernel whose accesses are all known to be in bounds.
/// Such a kernel may run without the device's guards.
pub const IN_BOUNDS: &str = "gyre.in_bounds";

/// The attribute of bulk work that stays on the host. Its text says why, as in `it prints`.
pub const ON_HOST: &str = "gyre.on_host";
