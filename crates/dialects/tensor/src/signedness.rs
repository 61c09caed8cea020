//! The casts between `ui8` and `i8` and the like, which front ends leave around arithmetic.

use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::types::{IntegerType, TensorType};
use gyre_ir_core::{Ir, Type};

/// Whether a cast gives an integer, or the integers of a tensor, nothing but another signedness.
pub fn changes_only_signedness(ir: &Ir, cast: UnrealizedCast) -> bool {
    let shape_and_width = |ty: Type| {
        let tensor = ty.get::<TensorType>(ir);
        let integer = tensor.map_or(ty, |it| it.element).get::<IntegerType>(ir)?;
        Some((tensor.map(|it| &it.shape), integer.width))
    };
    let ([input], 1) = (cast.inputs(ir), cast.outputs(ir).len()) else { return false };
    let before = shape_and_width(input.ty(ir));
    before.is_some() && before == shape_and_width(cast.result(ir).ty(ir))
}
