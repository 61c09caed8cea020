//! The attributes that say which threads are to run a parallel loop.

use gyre_ir_core::attrs::{EnumDef, EnumStyle, Keywords};
use gyre_ir_core::enum_attr;

enum_attr! {
    /// The id that a loop's variable comes from: along an axis, or a digit of the linear id.
    pub enum MappingId("gpu.thread", Angled) {
        X = 0 => "x",
        Y = 1 => "y",
        Z = 2 => "z",
        Linear0 = 3 => "linear_dim_0",
        Linear1 = 4 => "linear_dim_1",
        Linear2 = 5 => "linear_dim_2",
        Linear3 = 6 => "linear_dim_3",
        Linear4 = 7 => "linear_dim_4",
        Linear5 = 8 => "linear_dim_5",
        Linear6 = 9 => "linear_dim_6",
        Linear7 = 10 => "linear_dim_7",
        Linear8 = 11 => "linear_dim_8",
        Linear9 = 12 => "linear_dim_9",
    }
}

const fn level(name: &'static str) -> EnumDef {
    EnumDef { name, style: EnumStyle::Angled, ..*MappingId::DEF }
}

pub(crate) static BLOCK: EnumDef = level("gpu.block");
pub(crate) static WARPGROUP: EnumDef = level("gpu.warpgroup");
pub(crate) static WARP: EnumDef = level("gpu.warp");
pub(crate) static LANE: EnumDef = level("gpu.lane");
