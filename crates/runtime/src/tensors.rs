//! Keeping tensors values, although any array may also be passed as a memref and be written.

use std::borrow::Cow;

use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Context, Type};

use crate::{Error, Value};

/// Copies each tensor whose buffer is also that of a memref among the arguments.
pub(crate) fn separate_arguments<'a>(
    cx: &Context,
    args: &'a [Value],
    types: &[Type],
) -> Result<Cow<'a, [Value]>, Error> {
    let memrefs = args.iter().zip(types).filter(|(_, ty)| is_memref(cx, **ty));
    let memrefs = Vec::from_iter(memrefs.filter_map(|(arg, _)| arg.as_array()));
    let mut separate = Cow::Borrowed(args);
    for (index, (arg, &ty)) in args.iter().zip(types).enumerate() {
        if let Value::Array(array) = arg
            && !is_memref(cx, ty)
            && memrefs.iter().any(|memref| memref.shares_buffer(array))
        {
            separate.to_mut()[index] = array.deep_copy()?.into();
        }
    }
    Ok(separate)
}

/// Copies each tensor whose buffer is also that of an argument, or of another result.
pub(crate) fn separate_results(
    cx: &Context,
    results: &mut [Value],
    types: &[Type],
) -> Result<(), Error> {
    for (result, &ty) in results.iter_mut().zip(types) {
        if let Value::Array(array) = result
            && array.is_shared()
            && !is_memref(cx, ty)
        {
            *array = array.deep_copy()?;
        }
    }
    Ok(())
}
