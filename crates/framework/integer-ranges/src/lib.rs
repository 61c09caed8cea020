//! What is known about an integer from the ops that compute it: its bounds, and its low bits.
//!
//! This crate has the arithmetic, and knows no dialect. An analysis says which [`Operator`] each of
//! its ops is, and follows the operands.
//!
//! ```
//! use gyre_integer_ranges::{Interval, Operator};
//!
//! let lane = Operator::And.apply(Interval::of_width(32), Interval::exactly(31), 32);
//! let byte = Operator::Multiply.apply(lane, Interval::exactly(4), 32);
//! assert_eq!(byte, Interval::up_to(124));
//! ```

mod interval;
mod operator;

pub use self::interval::Interval;
pub use self::operator::Operator;
