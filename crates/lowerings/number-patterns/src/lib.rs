//! The patterns for numbers that the lowerings of `arith`, `index`, `math` and `complex` share, so
//! that none of them needs another.

mod cast;
mod constant;
mod elementwise;
mod float;
mod integer;

pub use self::cast::{bitcast, resize_integer};
pub use self::constant::constants_of;
pub use self::elementwise::{elementwise, source_type, source_types};
pub use self::float::{Extremum, float_arithmetic, on_floats};
pub use self::integer::{
    add_arith_arithmetic, add_index_arithmetic, integer_comparison, source_width,
};
