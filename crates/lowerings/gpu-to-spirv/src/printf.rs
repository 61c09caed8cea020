//! `gpu.printf`.

use gyre_gpu::{Printf, PrintfOperands};
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{Attr, InsertPoint, Name, Type, Value};
use gyre_spirv_conversion::integers::{Extension, extend, resize};
use gyre_spirv_conversion::{Api, Outcome, Rewriter, add_global, address_of};
use gyre_spirv_dialect::enums::StorageClass::UniformConstant;
use gyre_spirv_dialect::ops::{
    Bitcast, DebugPrintf, FConvert, SpecConstant, SpecConstantComposite, cl,
};
use gyre_spirv_dialect::types::{self, ArrayType};

pub(crate) fn printf(
    rewriter: &mut Rewriter,
    op: Printf,
    new: PrintfOperands,
) -> Outcome<[Value; 0]> {
    let mut args = Vec::new();
    for (source, &value) in op.args(rewriter).to_vec().into_iter().zip(new.args) {
        args.push(promote(rewriter, value, source.ty(rewriter))?);
    }
    let format = op.format(rewriter);
    match rewriter.converter().api() {
        Api::Vulkan => _ = DebugPrintf::create(rewriter, &args, format),
        Api::OpenCl => {
            let text = c_string(rewriter, format)?;
            cl::Printf::create(rewriter, text, &args, Type::I32);
        }
    }
    Ok([])
}

/// As in C, no argument has fewer than 32 bits.
fn promote(rewriter: &mut Rewriter, value: Value, source: Type) -> Outcome<Value> {
    let is_narrow = |ty: Type| ty.bit_width(rewriter).is_some_and(|width| width < 32);
    if is_float(rewriter, source) && is_narrow(value.ty(rewriter)) {
        Ok(FConvert::build(rewriter, value, Type::F32))
    } else if !is_float(rewriter, source) && is_narrow(source) {
        let extension = if source == Type::I1 { Extension::Zero } else { Extension::Sign };
        resize(rewriter, value, source, Type::I32, extension)
    } else if !is_float(rewriter, source) {
        Ok(extend(rewriter, value, source, Extension::Sign))
    } else {
        Ok(value)
    }
}

/// A pointer to a constant copy of a text. Only a symbol can initialize a variable, so each byte
/// is a specialization constant without an id.
fn c_string(rewriter: &mut Rewriter, text: Name) -> Outcome<Value> {
    let text = text.as_str(rewriter).to_owned();
    let array =
        rewriter.ty(ArrayType { element: Type::I8, len: text.len() as u32 + 1, stride: None });
    let [to_array, to_byte] =
        [array, Type::I8].map(|ty| types::pointer(rewriter, ty, UniformConstant));
    let variable = add_global(rewriter, "printfMsg", to_array)?;
    let stem = variable.sym_name(rewriter).as_str(rewriter).to_owned();
    rewriter.with_point(InsertPoint::Before(*variable), |b| {
        let bytes = text.bytes().chain([0]).enumerate().map(|(index, byte)| {
            let name = b.name(&format!("{stem}_sc{index}"));
            SpecConstant::create(b, name, Attr::integer(b, Type::I8, byte.into()));
            name
        });
        let (bytes, name) = (bytes.collect(), b.name(&format!("{stem}_scc")));
        SpecConstantComposite::create(b, name, bytes, array);
        variable.set_initializer(b, Some(name));
        b.set_attr_named(*variable, "Constant", Some(Attr::UNIT));
    });
    let pointer = address_of(rewriter, variable);
    Ok(Bitcast::build(rewriter, pointer, to_byte))
}
