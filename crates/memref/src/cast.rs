//! Giving a buffer another type.

use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::UnrankedMemRefType;
use gyre_ir_core::types::constraints::ANY_MEMREF;
use gyre_ir_core::{Attr, Context, Ir, Result, Type, ensure, ops};

use crate::layout::{may_agree, may_all_agree, strides};

ops! {
    /// The same buffer, with more or less of its rank, sizes and strides known.
    Cast = "memref.cast"(input: ANY_MEMREF) -> (result: ANY_MEMREF)
        .pure().format("$input attr-dict : type($input) to type($result)")
        .name_results(mnemonic_as_name).verify(verify_cast);
}

/// The memory space of a memref of known or unknown rank, unless it is the default.
pub fn memory_space(cx: &Context, ty: Type) -> Option<Attr> {
    match ty.get::<MemRefType>(cx) {
        Some(ranked) => ranked.memory_space,
        None => ty.get::<UnrankedMemRefType>(cx)?.memory_space,
    }
}

impl Cast {
    /// Whether one buffer can have both of two memref types.
    pub fn is_allowed(cx: &Context, from: Type, to: Type) -> bool {
        let may_be_alike = match (from.get::<MemRefType>(cx), to.get::<MemRefType>(cx)) {
            (Some(from), Some(to)) => {
                may_all_agree(&from.shape, &to.shape) && layouts_may_agree(cx, from, to)
            }
            (from, to) => from.is_some() || to.is_some(),
        };
        may_be_alike
            && from.element(cx) == to.element(cx)
            && memory_space(cx, from) == memory_space(cx, to)
    }
}

fn layouts_may_agree(cx: &Context, from: &MemRefType, to: &MemRefType) -> bool {
    from.layout == to.layout
        || strides(cx, from).zip(strides(cx, to)).is_some_and(|(a, b)| {
            // The stride of a dimension with one element is never used.
            let is_unused =
                |at: usize| [from, to].iter().any(|ty| ty.shape[at].as_static() == Some(1));
            let agrees = |at| is_unused(at) || may_agree(a.strides[at], b.strides[at]);
            may_agree(a.offset, b.offset) && (0..from.shape.len()).all(agrees)
        })
}

fn verify_cast(ir: &Ir, op: Cast) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    let is_allowed = Cast::is_allowed(ir, from, to);
    ensure!(ir, op, is_allowed, "can't make {} of {}", to.display(ir), from.display(ir));
    Ok(())
}
