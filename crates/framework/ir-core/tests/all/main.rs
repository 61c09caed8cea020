//! The IR and its text form, on a dialect that exists only here.

mod affine;
mod building;
mod constants;
mod dominance;
mod errors;
mod files;
mod interfaces;
mod limits;
mod locations;
mod random;
mod reach;
mod round_trip;
mod stack_table;
mod syntax;
mod toy;
mod units;
