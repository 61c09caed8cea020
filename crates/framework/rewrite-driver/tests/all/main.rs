//! The drivers, on a dialect that exists only here.

mod constants;
mod greedy;
mod lanes;
mod regions;
mod toy;
mod walk;
