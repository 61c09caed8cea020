//! Telling the driver which buffers never change.
//!
//! With both decorations, it can read through its cache for constants and move loads past stores.
//! A buffer that is written gets none: with `Restrict`, NVIDIA's driver takes two access chains
//! into it to be apart.

use gyre_ir_core::{Attr, Ir};
use gyre_spirv_dialect::attrs::decoration_name;
use gyre_spirv_dialect::enums::Decoration::{NonWritable, Restrict};

use crate::Survey;

pub(crate) fn decorate_buffers(ir: &mut Ir, survey: &Survey) {
    for buffer in survey.plain_buffers().filter(|buffer| buffer.is_fixed) {
        for name in [NonWritable, Restrict].map(decoration_name) {
            ir.set_attr_named(*buffer.op, &name, Some(Attr::UNIT));
        }
    }
}
