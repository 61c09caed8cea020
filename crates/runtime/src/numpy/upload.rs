//! An array that goes to a device before any function takes it.

use std::sync::Arc;

use gyre_compiler::reflection::Argument;
use gyre_interpreter::Datum;
use gyre_ir_core::types::{Extent, TensorType};
use gyre_ir_core::{Context, Registry, Type};
use gyre_runner::Device;

use super::{Dtype, Fit, ItemType};
use crate::device::Workspaces;
use crate::{Array, Error};

/// A copy of an array on a device, or else on the host. It is a tensor of the [usual
/// type](Dtype::to_type) for its items, and its memory is freed as soon as it is dropped.
///
/// # Errors
/// If MLIR has no such type, or there is no room.
pub fn upload(
    dtype: Dtype,
    shape: Vec<u64>,
    items: &[u8],
    device: Option<&Device>,
) -> Result<(Array, ItemType), Error> {
    let refusal = |cause: String| Error::unplaced(format_args!("the array {cause}"));
    let cx = &*Context::new(Arc::new(Registry::new()));
    let element = dtype.to_type(cx);
    let element = element.ok_or_else(|| refusal(format!("holds {dtype}, which gyre lacks")))?;
    let extents = shape.iter().map(|size| Extent::Static(size.cast_signed()));
    let ty = cx.ty(TensorType { shape: extents.collect(), element, encoding: None });
    let fit = Fit::new(&Argument::new(cx, None, ty, Type::I64), dtype, shape).map_err(refusal)?;

    if let Some(device) = device
        && let Some(array) = fit.send(cx, ty, items, &Arc::new(Workspaces::new(device)))?
    {
        return Ok((array, fit.item_type()));
    }
    let datum = fit.datum(cx, ty, Some(items)).map_err(refusal)?;
    let Datum::View(view) = datum else { unreachable!("a tensor is a view") };
    Ok((view.into(), fit.item_type()))
}
