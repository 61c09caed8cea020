//! Telling the driver which buffers never change.
//!
//! It can then read through its cache for constants, and move loads past stores.
//!
//! NVIDIA's driver takes a variable's `NonWritable` to hold for every variable of the same type,
//! and so reads stale values. Decorating the members too gives such a buffer a type of its own.

use gyre_ir_core::{Attr, Ir, Op, Type};
use gyre_spirv_dialect::attrs::decoration_name;
use gyre_spirv_dialect::enums::Decoration::{NonWritable, Restrict};
use gyre_spirv_dialect::ops::{AccessChain, ArrayLength};
use gyre_spirv_dialect::types::{self, StructType};

use crate::Survey;
use crate::survey::Global;

pub(crate) fn decorate_buffers(ir: &mut Ir, survey: &Survey) {
    for buffer in survey.plain_buffers().filter(|buffer| buffer.is_fixed) {
        let Some(ty) = read_only_type(ir, buffer) else { continue };
        buffer.set_type(ir, ty);
        ir.set_attr_named(*buffer.op, &decoration_name(NonWritable), Some(Attr::UNIT));
        if !buffer.is_aliased {
            ir.set_attr_named(*buffer.op, &decoration_name(Restrict), Some(Attr::UNIT));
        }
    }
}

/// `None` if the type of some other value depends on the buffer's.
fn read_only_type(ir: &Ir, buffer: &Global) -> Option<Type> {
    let takes_member = |op: Op| {
        op.is::<ArrayLength>(ir)
            || op.get::<AccessChain>(ir).is_some_and(|it| !it.indices(ir).is_empty())
    };
    if !buffer.addresses(ir).flat_map(|address| address.users(ir)).all(takes_member) {
        return None;
    }
    let mut body = buffer.block_body(ir)?;
    for member in &mut body.members {
        if !member.decorations.contains(&NonWritable.into()) {
            member.decorations.push(NonWritable.into());
        }
    }
    Some(types::pointer(ir, ir.ty(StructType::literal(body)), buffer.class))
}
