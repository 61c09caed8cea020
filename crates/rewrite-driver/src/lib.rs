//! Folding, rewrite patterns and the drivers that apply them.

mod fold;
pub mod lanes;
mod pattern;

pub use self::fold::{Folded, Folder, MaterializeConstant};
pub use self::pattern::{
    Benefit, ByBenefit, Pattern, PatternSet, Replacement, Rules, function_name,
};
