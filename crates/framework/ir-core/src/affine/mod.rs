//! Affine expressions, and the maps and sets that are made of them.
//!
//! ```
//! use gyre_ir_core::affine::{AffineExpr, AffineMap};
//!
//! let (row, column) = (AffineExpr::Dim(0), AffineExpr::Dim(1));
//! let map = AffineMap { dims: 2, symbols: 0, results: vec![row * 4 * 2 + column] };
//! assert_eq!(map.results[0].to_string(), "d0 * 8 + d1");
//! assert_eq!(map.evaluate(&[2, 3]), Some(vec![19]));
//! ```

mod expr;
mod map;
mod parse;
mod print;
mod simplify;

pub use self::expr::{AffineBinary, AffineExpr, AffineOperator};
pub use self::map::{AffineConstraint, AffineMap, IntegerSet};
