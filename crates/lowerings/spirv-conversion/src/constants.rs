//! How every pattern makes its constants, so that all ops of a function can
//! [share](crate::LoweringOptions::share_constants) them.

use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::{Attr, Block, Float, Function, InsertPoint, Type, Value, recursive};
use gyre_spirv_dialect::ops::Constant;

use crate::Rewriter;

/// The entry block of the function that holds a block.
#[derive(Clone, PartialEq, Eq, Hash)]
struct EntryAbove(Block);

impl MemoKey for EntryAbove {
    type Value = Block;
}

/// A constant at the start of an entry block.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shared(Block, Attr, Type);

impl MemoKey for Shared {
    type Value = Value;
}

/// A constant for the ops that the rewriter inserts. Those must not go before an earlier one, as
/// they would at the very start of the function.
pub fn constant(rewriter: &mut Rewriter, value: Attr, ty: Type) -> Value {
    let block = rewriter.at.block(rewriter);
    let block = block.filter(|_| rewriter.converter().options().share_constants);
    let Some(entry) = block.and_then(|block| entry_above(rewriter, block)) else {
        return Constant::build(rewriter, value, ty);
    };
    rewriter.recall(&Shared(entry, value, ty)).unwrap_or_else(|| {
        let start = InsertPoint::start(rewriter, entry);
        let constant = rewriter.with_point(start, |builder| Constant::build(builder, value, ty));
        rewriter.remember(Shared(entry, value, ty), constant);
        constant
    })
}

/// A [`constant`] integer, or a vector of it in each lane. The value wraps around.
///
/// # Panics
/// If the type is not a scalar or a vector.
pub fn integer(rewriter: &mut Rewriter, ty: Type, value: i64) -> Value {
    splat(rewriter, ty, value as u64)
}

/// A [`constant`] of the nearest float, or a vector of it in each lane.
///
/// # Panics
/// If the type is not a float or a vector of floats.
pub fn float(rewriter: &mut Rewriter, ty: Type, value: f64) -> Value {
    let format = *ty.scalar(rewriter).get(rewriter).expect("the type is of floats");
    splat(rewriter, ty, Float::from_f64(format, value).bits() as u64)
}

/// A [`constant`] scalar of some bits, or a vector of it in each lane.
///
/// # Panics
/// If the type is not a scalar or a vector.
pub fn splat(rewriter: &mut Rewriter, ty: Type, bits: u64) -> Value {
    let value = Attr::from_bits(rewriter, ty, [bits]).expect("a scalar or a vector");
    constant(rewriter, value, ty)
}

#[recursive]
fn entry_above(rewriter: &mut Rewriter, block: Block) -> Option<Block> {
    rewriter.recall(&EntryAbove(block)).or_else(|| {
        let parent = block.parent(rewriter)?;
        let entry = match parent.get::<Function>(rewriter) {
            Some(function) => function.entry(rewriter)?,
            None if parent.may_be_isolated(rewriter) => return None,
            None => entry_above(rewriter, parent.block(rewriter)?)?,
        };
        rewriter.remember(EntryAbove(block), entry);
        Some(entry)
    })
}
