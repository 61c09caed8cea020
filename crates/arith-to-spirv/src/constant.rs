//! Constants.

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::{Attr, Context, Float, Int, Op, Slot, Type, Value};
use gyre_rewrite_driver::lanes::{Lane, lane};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, require};
use gyre_spirv_dialect::ops::Constant;

pub(crate) fn populate(patterns: &mut Patterns) {
    patterns.insert(Pattern::raw(Some(&[gyre_arith::Constant::KIND]), constant));
}

/// The pattern for the constant op of any dialect.
pub(crate) fn constant(rewriter: &mut Rewriter, op: Op) -> Outcome<Value> {
    let (source, ty) =
        (op.result(rewriter).ty(rewriter), rewriter.converted_type_of(op.result(rewriter))?);
    let mut value = op.attr(rewriter, Slot(0)).expect("a constant has a value");
    if source != ty {
        let count = value.get::<ElementsAttr>(rewriter).map_or(1, |all| all.stored_bits().len());
        let lanes = (0..count as u64)
            .map(|index| convert_lane(rewriter, value, index, ty.scalar(rewriter)));
        let lanes = lanes.collect::<Outcome<Vec<_>>>()?;
        value = Attr::from_bits(rewriter, ty, lanes).ok_or("is no scalar and no vector")?;
    }
    Ok(Constant::build(rewriter, value, ty))
}

/// The bits of one lane in the converted type.
fn convert_lane(cx: &Context, constant: Attr, index: u64, to: Type) -> Outcome<u64> {
    if let (Some(float), Some(&format)) = (lane::<Float>(cx, constant, index), to.get(cx)) {
        return Ok(float.convert(format).0.to_bits());
    }
    let (int, width) =
        lane::<Int>(cx, constant, index).zip(to.bit_width(cx)).ok_or("is no number")?;
    let converted = int.sext(width);
    let fits = converted.signed() == int.signed() || converted.unsigned() == int.unsigned();
    require!(fits, "is {}, but index has {width} bits", int.signed());
    Ok(converted.unsigned())
}
