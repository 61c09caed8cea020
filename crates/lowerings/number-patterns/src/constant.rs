//! Constants.

use gyre_arith::{CmpI, IndexCastUI};
use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::attrs::{AttrKind, ElementsAttr};
use gyre_ir_core::types::{Extent, TensorType};
use gyre_ir_core::{Attr, Context, Float, Int, Ir, Op, OpKind, Slot, Type, Value};
use gyre_rewrite_driver::lanes::{Lane, lane};
use gyre_spirv_conversion::integers::Extension;
use gyre_spirv_conversion::{Outcome, Pattern, Rewriter, constants, decline, require};
use gyre_spirv_dialect::types::ArrayType;

use crate::integer::{ROWS, Row};

/// The pattern for constant ops of any dialect, whose first attribute is their value.
pub fn constants_of(kinds: &[OpKind]) -> Pattern {
    Pattern::raw(Some(kinds), constant)
}

/// Inlining may have copied a large table thousands of times.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Converted {
    value: Attr,
    ty: Type,
    is_unsigned: bool,
}

impl MemoKey for Converted {
    type Value = Attr;
}

fn constant(rewriter: &mut Rewriter, op: Op) -> Outcome<Value> {
    let source = op.result(rewriter).ty(rewriter);
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    let mut value = op.attr(rewriter, Slot(0)).expect("a constant has a value");
    match value.kind(rewriter) {
        AttrKind::Integer(_) | AttrKind::Float(_) | AttrKind::Elements(_) => {}
        _ => decline!("has elements that are sparse, missing or of the wrong size"),
    }
    if source != ty {
        let is_unsigned = op.result(rewriter).users(rewriter).all(|it| ignores_sign(rewriter, it));
        let key = Converted { value, ty, is_unsigned };
        let known = rewriter.recall(&key);
        value = known.map_or_else(|| convert_value(rewriter, value, ty, is_unsigned), Ok)?;
        if known.is_none() && ty.is::<ArrayType>(rewriter) {
            rewriter.remember(key, value);
        }
    }
    Ok(constants::constant(rewriter, value, ty))
}

/// Whether an op's result is the same if an operand's top bit is read as a sign.
fn ignores_sign(ir: &Ir, op: Op) -> bool {
    let is_unsigned =
        |row: &Row| [row.0, row.1].contains(&op.kind(ir)) && !row.2.contains(&Extension::Sign);
    ROWS.iter().any(is_unsigned)
        || op.is::<IndexCastUI>(ir)
        || op.get::<CmpI>(ir).is_some_and(|compare| !compare.predicate(ir).is_signed())
}

fn convert_value(cx: &Context, value: Attr, ty: Type, is_unsigned: bool) -> Outcome<Attr> {
    // The elements of an array are written as a flat tensor.
    let ty = ty.get(cx).map_or(ty, |&ArrayType { element, len, .. }| {
        let shape = [Extent::Static(len.into())].into_iter().collect();
        cx.ty(TensorType { shape, element, encoding: None })
    });
    let count = value.get::<ElementsAttr>(cx).map_or(1, |all| all.stored_bits().len());
    let lanes =
        (0..count as u64).map(|index| convert_lane(cx, value, index, ty.scalar(cx), is_unsigned));
    let lanes = lanes.collect::<Outcome<Vec<_>>>()?;
    Ok(Attr::from_bits(cx, ty, lanes).ok_or("is no scalar and no vector")?)
}

/// The bits of one lane in the converted type. An `index` that needs the sign bit of that type fits
/// only if nothing reads it as signed.
fn convert_lane(
    cx: &Context,
    constant: Attr,
    index: u64,
    to: Type,
    is_unsigned: bool,
) -> Outcome<u64> {
    if let Some(float) = lane::<Float>(cx, constant, index) {
        // A float that is kept in an integer keeps its bits.
        return Ok(to.get(cx).map_or(float, |&format| float.convert(format).0).to_bits());
    }
    let (int, width) =
        lane::<Int>(cx, constant, index).zip(to.bit_width(cx)).ok_or("is no number")?;
    let converted = int.sext(width);
    let fits =
        converted.signed() == int.signed() || converted.unsigned() == int.unsigned() && is_unsigned;
    require!(fits, "is {}, but index has {width} bits", int.signed());
    Ok(converted.unsigned())
}
