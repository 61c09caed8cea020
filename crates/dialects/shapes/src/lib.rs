//! What the dialects of memrefs, tensors and vectors share: extents, indices and their checks.
//!
//! ```
//! use gyre_ir_core::types::Extent::{Dynamic, Static};
//!
//! assert_eq!(gyre_shapes::product(Static(4), Static(8)), Static(32));
//! assert!(gyre_shapes::may_all_agree(&[Static(4), Dynamic], &[Static(4), Static(8)]));
//! ```

mod bounds;
mod checks;
mod extents;
mod folds;
mod groups;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod maps;
mod mixed;

pub use self::bounds::*;
pub use self::checks::*;
pub use self::extents::*;
pub use self::folds::*;
pub use self::groups::*;
pub use self::maps::*;
pub use self::mixed::*;
