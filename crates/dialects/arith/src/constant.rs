//! Constants.

use std::fmt::Write;

use gyre_ir_core::attrs::{AttrKind, IntegerAttr, Typed};
use gyre_ir_core::types::constraints::is_signless;
use gyre_ir_core::types::{IntegerType, TensorType, VectorType};
use gyre_ir_core::{Attr, Builder, Ir, Result, Type, Value, ensure, ops};
use gyre_rewrite_driver::MaterializeConstant;
use gyre_ub::{Poison, PoisonAttr};

ops! {
    /// A number, or a vector or tensor of numbers, that is known when compiling.
    Constant = "arith.constant"() -> (result = value)
        attrs(value: Typed)
        .pure().constant().format("attr-dict $value")
        .verify(verify).name_results(name);
}

/// Creates a [`Constant`] or a [`Poison`]: the way of every dialect without constants of its own.
pub static MATERIALIZE: MaterializeConstant = MaterializeConstant(|builder, value, ty| {
    if value.is::<PoisonAttr>(builder) {
        return Some(Poison::build(builder, ty));
    }
    let fits = value.ty(builder) == Some(ty) && is_allowed(builder, value, ty);
    fits.then(|| Constant::build(builder, value))
});

impl Constant {
    /// Creates the number that [`Attr::integer`] makes of a value.
    ///
    /// # Panics
    /// If the type is not `index`, a float, or an integer of up to 64 bits.
    pub fn integer(builder: &mut Builder, ty: Type, value: i64) -> Value {
        let value = Attr::integer(builder, ty, value);
        Self::build(builder, value)
    }

    /// Creates the float of some type that is nearest to a value.
    ///
    /// # Panics
    /// If the type is not a float.
    pub fn float(builder: &mut Builder, ty: Type, value: f64) -> Value {
        let value = Attr::float(builder, ty, value);
        Self::build(builder, value)
    }

    /// Creates a number of type `index`.
    pub fn index(builder: &mut Builder, value: i64) -> Value {
        Self::integer(builder, Type::INDEX, value)
    }

    /// Creates `true` or `false`.
    pub fn bool(builder: &mut Builder, value: bool) -> Value {
        Self::build(builder, Attr::bool(value))
    }
}

fn is_allowed(ir: &Ir, value: Attr, ty: Type) -> bool {
    match value.kind(ir) {
        AttrKind::Integer(_) | AttrKind::WideInteger(_) => ty == Type::INDEX || is_signless(ir, ty),
        AttrKind::Float(_) => true,
        // Front ends keep the weights of quantized models in tensors of `ui8`.
        _ if ty.is::<TensorType>(ir) => true,
        _ => ty
            .element(ir)
            .is_some_and(|element| !element.is::<IntegerType>(ir) || is_signless(ir, element)),
    }
}

fn verify(ir: &Ir, op: Constant) -> Result {
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    let is_allowed = is_allowed(ir, value, ty);
    ensure!(ir, op, is_allowed, "can't be a {}: integers must be signless", ty.display(ir));
    if let AttrKind::Elements(elements) = value.kind(ir) {
        let is_scalable = |vector: &VectorType| vector.dims.iter().any(|dim| dim.scalable);
        let is_known = elements.is_splat() || !ty.get(ir).is_some_and(is_scalable);
        ensure!(ir, op, is_known, "needs the same value in every lane of a scalable vector");
    }
    Ok(())
}

fn name(ir: &Ir, op: Constant, _: usize, out: &mut String) {
    match op.value(ir).kind(ir) {
        AttrKind::Integer(IntegerAttr { ty, value }) if *ty == Type::I1 => {
            out.push_str(if value.is_one() { "true" } else { "false" });
        }
        AttrKind::Integer(IntegerAttr { ty, value }) => {
            let mut digits = itoa::Buffer::new();
            out.extend(["c", digits.format(value.signed())]);
            if *ty != Type::INDEX {
                out.extend(["_i", digits.format(value.width())]);
            }
        }
        AttrKind::WideInteger(wide) => _ = write!(out, "c{}_{}", wide.value, wide.ty.display(ir)),
        _ => out.push_str("cst"),
    }
}
