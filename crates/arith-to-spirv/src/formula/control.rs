//! Loops and tables in formulas.

use gyre_ir_core::types::Extent;
use gyre_ir_core::types::TensorType;
use gyre_ir_core::{Attr, InsertPoint, Type};
use gyre_spirv_dialect::enums::{LoopControl, StorageClass};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::{self, ArrayType};

use super::Num;

/// Applies `step` to the state of each lane for as long as `goes_on` holds in that lane.
///
/// `step` also runs on lanes that have finished while others haven't. That result is dropped.
pub(crate) fn repeat_while<'e, const N: usize>(
    start: [Num<'e>; N],
    goes_on: impl FnOnce([Num<'e>; N]) -> Num<'e>,
    step: impl FnOnce([Num<'e>; N]) -> [Num<'e>; N],
) -> [Num<'e>; N] {
    let any = start[0];
    let (construct, after, [header, body, merge]) = any.with(|rewriter| {
        let (after, types) = (rewriter.at, start.map(|part| part.ty));
        let construct = Loop::create(rewriter, LoopControl::NONE, &types);
        let region = construct.body(rewriter);
        let [entry, header, body, merge] = [(); 4].map(|()| rewriter.append_block(region, &[]));
        rewriter.at = InsertPoint::End(entry);
        Branch::create(rewriter, header, &start.map(|part| part.value));
        rewriter.at = InsertPoint::End(header);
        (construct, after, [header, body, merge])
    });
    let state = start.map(|part| {
        part.emit(|rewriter| {
            let loc = rewriter.loc;
            rewriter.add_arg(header, part.ty, loc)
        })
    });
    let is_active = goes_on(state);
    let is_vector = is_active.ty != Type::I1;
    any.with(|rewriter| {
        let each = is_active.value;
        let condition = if is_vector { Any::build(rewriter, each) } else { each };
        BranchConditional::create(rewriter, condition, body, &[], merge, &[]);
        rewriter.at = InsertPoint::End(body);
    });
    let mut next = step(state);
    if is_vector {
        next = std::array::from_fn(|index| is_active.select(next[index], state[index]));
    }
    any.with(|rewriter| {
        Branch::create(rewriter, header, &next.map(|part| part.value));
        rewriter.at = InsertPoint::End(merge);
        Merge::create(rewriter, &state.map(|part| part.value));
        rewriter.at = after;
    });
    std::array::from_fn(|index| {
        any.emit(|rewriter| construct.results(rewriter).nth(index).expect("one for each part"))
    })
}

impl Num<'_> {
    /// A pointer to a table of words.
    pub(crate) fn table(self, words: &[u32]) -> Self {
        self.emit(|rewriter| {
            let (element, len) = (Type::I32, words.len() as u32);
            let array = rewriter.ty(ArrayType { element, len, stride: None });
            let shape = [Extent::Static(len.into())].into_iter().collect();
            let tensor = rewriter.ty(TensorType { shape, element, encoding: None });
            let words = Attr::from_bits(rewriter, tensor, words.iter().map(|&word| word.into()));
            let words = Constant::build(rewriter, words.expect("one for each element"), array);
            let pointer = types::pointer(rewriter, array, StorageClass::Function);
            Variable::build(rewriter, Some(words), StorageClass::Function, pointer)
        })
    }

    /// The word of this [table](Num::table) at each lane's index.
    pub(crate) fn look_up(self, indices: Self) -> Self {
        let load = |index: Self| {
            self.emit(|rewriter| {
                let ty = types::pointer(rewriter, Type::I32, StorageClass::Function);
                let pointer = AccessChain::build(rewriter, self.value, &[index.value], ty);
                Load::build(rewriter, pointer)
            })
        };
        match self.with(|rewriter| types::lanes(rewriter, indices.ty)) {
            1 => load(indices),
            lanes => {
                let words = Vec::from_iter((0..lanes).map(|lane| load(indices.member(lane)).value));
                self.emit(|rewriter| CompositeConstruct::build(rewriter, &words, indices.ty))
            }
        }
    }
}
