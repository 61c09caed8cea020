//! Scalars as bits of integer words, for memory that can't hold them as they are.

use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Type, Value};
use gyre_spirv_dialect::ops::{
    Bitcast, BitwiseAnd, BitwiseOr, CompositeConstruct, CompositeExtract, IEqual, Not, Select,
    ShiftLeftLogical, ShiftRightLogical, UConvert,
};
use gyre_spirv_dialect::types;

use crate::{Outcome, Rewriter, constants, require};

/// The converted scalar of type `ty` that is in the low bits of a word.
///
/// # Errors
/// If the word is no integer.
pub fn from_word(rewriter: &mut Rewriter, word: Value, ty: Type) -> Outcome<Value> {
    let word_type = check_word(rewriter, word.ty(rewriter))?;
    Ok(if ty == word_type {
        word
    } else if ty == Type::I1 {
        let one = constants::integer(rewriter, word_type, 1);
        let low_bit = BitwiseAnd::build(rewriter, word, one);
        IEqual::build(rewriter, low_bit, one)
    } else if ty.bit_width(rewriter) == word_type.bit_width(rewriter) {
        Bitcast::build(rewriter, word, ty)
    } else if types::is_integer(rewriter, ty) {
        UConvert::build(rewriter, word, ty)
    } else {
        let lanes = floats_in(rewriter, word_type, ty);
        let lanes = Bitcast::build(rewriter, word, lanes);
        CompositeExtract::at(rewriter, lanes, &[0])
    })
}

/// A word with a converted scalar in its low bits. The other bits may hold anything.
///
/// # Errors
/// If the type of the word is no integer.
pub fn to_word(rewriter: &mut Rewriter, value: Value, word_type: Type) -> Outcome<Value> {
    let ty = value.ty(rewriter);
    let word_type = check_word(rewriter, word_type)?;
    Ok(if ty == word_type {
        value
    } else if ty == Type::I1 {
        let [zero, one] = [0, 1].map(|number| constants::integer(rewriter, word_type, number));
        Select::build(rewriter, value, one, zero)
    } else if ty.bit_width(rewriter) == word_type.bit_width(rewriter) {
        Bitcast::build(rewriter, value, word_type)
    } else if types::is_integer(rewriter, ty) {
        UConvert::build(rewriter, value, word_type)
    } else {
        let lanes = floats_in(rewriter, word_type, ty);
        let copies = vec![value; types::lanes(rewriter, lanes) as usize];
        let lanes = CompositeConstruct::build(rewriter, &copies, lanes);
        Bitcast::build(rewriter, lanes, word_type)
    })
}

fn check_word(rewriter: &Rewriter, ty: Type) -> Outcome<Type> {
    require!(
        types::is_integer(rewriter, ty),
        "uses narrow floats in memory, which the target lacks"
    );
    Ok(ty)
}

/// The vector of narrow floats that fills a word. With it, no narrow integer is needed.
fn floats_in(rewriter: &Rewriter, word: Type, float: Type) -> Type {
    let [word_bits, bits] = [word, float].map(|ty| ty.bit_width(rewriter).unwrap_or(32));
    rewriter.ty(VectorType::flat((word_bits / bits).into(), float))
}

/// The bits of a word in memory that hold one scalar.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// The pointer to the word.
    pub pointer: Value,
    /// The type of the word.
    pub word_type: Type,
    /// The place of the lowest bit and the number of bits, unless they fill the word.
    pub(crate) part: Option<(Value, u32)>,
}

impl Field {
    /// The converted scalar of type `ty` that the field holds in a word.
    ///
    /// # Errors
    /// As [`from_word`].
    pub fn extract(self, rewriter: &mut Rewriter, word: Value, ty: Type) -> Outcome<Value> {
        let low = match self.part {
            Some((shift, _)) => ShiftRightLogical::build(rewriter, word, shift),
            None => word,
        };
        from_word(rewriter, low, ty)
    }

    /// A word with a converted scalar in the field, and the other bits of `word`.
    ///
    /// # Errors
    /// As [`to_word`].
    pub fn insert(self, rewriter: &mut Rewriter, word: Value, value: Value) -> Outcome<Value> {
        let (bits, others) = self.place(rewriter, value)?;
        let Some(others) = others else { return Ok(bits) };
        let cleared = BitwiseAnd::build(rewriter, word, others);
        Ok(BitwiseOr::build(rewriter, cleared, bits))
    }

    /// A word with only a scalar in the field, and the mask of the other bits if there are any.
    ///
    /// # Errors
    /// As [`to_word`].
    pub fn place(self, rewriter: &mut Rewriter, value: Value) -> Outcome<(Value, Option<Value>)> {
        let low = to_word(rewriter, value, self.word_type)?;
        let Some((shift, bits)) = self.part else { return Ok((low, None)) };
        let low_mask = constants::integer(rewriter, self.word_type, (1 << bits) - 1);
        let mask = ShiftLeftLogical::build(rewriter, low_mask, shift);
        let others = Not::build(rewriter, mask);
        let low = BitwiseAnd::build(rewriter, low, low_mask);
        Ok((ShiftLeftLogical::build(rewriter, low, shift), Some(others)))
    }
}
