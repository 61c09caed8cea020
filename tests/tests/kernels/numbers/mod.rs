//! Every op on numbers, at every width, executed and compared with a reference in Rust.

mod aggregates;
mod complex;
mod conversions;
mod flags;
mod floats;
mod folds;
mod integers;
mod table;
