//! The attribute for the alignment of a buffer or an access.

use gyre_ir_core::{Attr, Type, attr_codec};

/// A number of bytes that an address is a multiple of.
#[derive(Debug)]
pub struct Alignment;

attr_codec! {
    Alignment => u64, "an i64 that is a power of two",
    decode: |cx, attr| {
        let bytes = u64::try_from(attr.as_int_of(cx, Type::I64)?.signed()).ok();
        bytes.filter(|bytes| bytes.is_power_of_two())
    },
    encode: |cx, bytes| Attr::integer(cx, Type::I64, bytes as i64),
}
