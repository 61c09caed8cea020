//! What is known of single elements.

use gyre_ir_core::attrs::{AttrKind, ElementsAttr};
use gyre_ir_core::{Attr, Builder, Cloner, Effects, Ir, Op, Registry, Value};
use gyre_rewrite_driver::{Folded, Rules};

use crate::*;

pub(super) fn register(r: &mut Registry) {
    r.fold(known_element).fold(inserted_element);
    r.fold(|ir, op: Extract| Some(op.tensor(ir).defined_by::<Splat>(ir)?.value(ir)));
    r.fold(|ir, op: FromElements| constant_of(ir, *op, op.elements(ir)));
    r.fold(|ir, op: Splat| constant_of(ir, *op, &[op.value(ir)]));
    r.canonicalize(generated_element);
}

/// An op's result as a constant, if its shape is static and its elements are constant numbers.
fn constant_of(ir: &Ir, op: Op, elements: &[Value]) -> Option<Attr> {
    let bits_of = |element: &Value| match element.constant(ir)?.kind(ir) {
        AttrKind::Integer(integer) => Some(integer.value.unsigned()),
        AttrKind::Float(float) => u64::try_from(float.bits()).ok(),
        _ => None,
    };
    let bits: Vec<u64> = elements.iter().map(bits_of).collect::<Option<_>>()?;
    Attr::from_bits(ir, op.result(ir).ty(ir), bits)
}

/// insert(x, t, i)[i] = x
fn inserted_element(ir: &Ir, op: Extract) -> Option<Value> {
    let insert = op.tensor(ir).defined_by::<Insert>(ir)?;
    (insert.indices(ir) == op.indices(ir)).then(|| insert.value(ir))
}

/// generate(f)[i] = f(i)
fn generated_element(b: &mut Builder, op: Extract) -> Option<Value> {
    let generate = op.tensor(b).defined_by::<Generate>(b)?;
    let body = generate.body(b).entry(b).filter(|_| generate.effects(b) <= Effects::Partial)?;
    let mut cloner = Cloner::within();
    for (&arg, &index) in body.args(b).iter().zip(op.indices(b)) {
        cloner.map_value(arg, index);
    }
    let (element, at) = (yielded(b, generate.body(b)), b.at);
    for inner in Vec::from_iter(body.ops(b).filter(|inner| !inner.is::<Yield>(b))) {
        cloner.clone_op(b, inner, at);
    }
    Some(cloner.value(element).unwrap_or(element))
}

/// An element of a constant splat, or one at constant indices of a constant or of listed elements.
fn known_element(ir: &Ir, op: Extract) -> Option<Folded> {
    let tensor = op.tensor(ir);
    let position = || {
        let mut dims = op.indices(ir).iter().zip(tensor.ty(ir).shape(ir)?);
        dims.try_fold(0, |position: u64, (index, size)| {
            let (index, size) =
                (index.constant(ir)?.as_int(ir)?.unsigned(), size.as_static()? as u64);
            position.checked_mul(size)?.checked_add(index).filter(|_| index < size)
        })
    };
    if let Some(listed) = tensor.defined_by::<FromElements>(ir) {
        return Some(listed.elements(ir)[position()? as usize].into());
    }
    let all = tensor.constant(ir)?.get::<ElementsAttr>(ir)?;
    let bits = all.bits(if all.is_splat() { 0 } else { position()? });
    Attr::from_bits(ir, op.extracted(ir).ty(ir), [bits]).map(Folded::from)
}
