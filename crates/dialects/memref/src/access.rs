//! Reading and writing elements.

use gyre_arith::AtomicKind;
use gyre_ir_core::types::constraints::{
    ANY, ANY_MEMREF, MEMREF, element_of, is_float, is_signless,
};
use gyre_ir_core::{Effects, Ir, Result, Type, ensure, ops};
use gyre_shapes::{verify_alike, verify_indices};

use crate::Alignment;

ops! {
    /// Reads an element.
    Load = "memref.load"(memref: MEMREF, indices = [Type::INDEX]) -> (result = element_of(memref))
        attrs(nontemporal: Option<bool>, alignment: Option<Alignment>)
        .reads_from("memref")
        .reads().format("$memref[$indices] attr-dict : type($memref)")
        .verify(|ir, op: Load| verify_indices(ir, *op, op.memref(ir), op.indices(ir)));

    /// Writes an element.
    Store = "memref.store"(value = element_of(memref), memref: MEMREF, indices = [Type::INDEX])
        attrs(nontemporal: Option<bool>, alignment: Option<Alignment>)
        .writes_to("memref")
        .format("$value, $memref[$indices] attr-dict : type($memref)")
        .verify(|ir, op: Store| verify_indices(ir, *op, op.memref(ir), op.indices(ir)));

    /// Combines an element with a value in one indivisible step, and gives the old element.
    AtomicRmw = "memref.atomic_rmw"(
        value = element_of(memref), memref: MEMREF, indices = [Type::INDEX]
    ) -> (result = value)
        attrs(operation as "kind": AtomicKind)
        .updates("memref")
        .format("$operation $value, $memref[$indices] attr-dict \
            : (type($value), type($memref)) -> type($result)")
        .verify(verify_atomic);

    /// Replaces an element in one indivisible step, by what its body makes of the old one.
    GenericAtomicRmw = "memref.generic_atomic_rmw"(memref: MEMREF, indices = [Type::INDEX])
        -> (result = element_of(memref))
        regions(body)
        .updates("memref")
        .terminated_by(AtomicYield::KIND).verify_regions(verify_generic_atomic)
        .format("$memref[$indices] : type($memref) $body attr-dict");

    /// Ends a [`GenericAtomicRmw`], with the new element.
    AtomicYield = "memref.atomic_yield"(value: ANY)
        .pure().terminator().inside(&[GenericAtomicRmw::KIND])
        .format("$value attr-dict : type($value)").verify(crate::alloc::verify_yield);

    /// Writes each element of one buffer to another of the same shape.
    CopyElements = "memref.copy"(source: ANY_MEMREF, target: ANY_MEMREF)
        .reads_from("source").writes_to("target")
        .format("$source, $target attr-dict : type($source) to type($target)")
        .verify(|ir, op: CopyElements| verify_alike(ir, *op, op.source(ir), op.target(ir)));
}

fn verify_atomic(ir: &Ir, op: AtomicRmw) -> Result {
    let ty = op.value(ir).ty(ir);
    let fits = match op.operation(ir) {
        AtomicKind::Assign => is_float(ir, ty) || is_signless(ir, ty),
        operation if operation.is_float() => is_float(ir, ty),
        _ => is_signless(ir, ty),
    };
    ensure!(ir, op, fits, "can't make this kind of update to {}", ty.display(ir));
    verify_indices(ir, *op, op.memref(ir), op.indices(ir))
}

fn verify_generic_atomic(ir: &Ir, op: GenericAtomicRmw) -> Result {
    let (ty, body) = (op.result(ir).ty(ir), op.body(ir));
    ensure!(ir, op, is_float(ir, ty) || is_signless(ir, ty), "updates an integer or a float");
    let takes_element = body.entry(ir).is_some_and(|block| block.arg_types(ir).eq([ty]));
    ensure!(ir, op, takes_element, "needs a body with one argument of type {}", ty.display(ir));
    for inner in body.ops(ir) {
        let is_free = inner.effects(ir) <= Effects::Partial;
        ensure!(ir, inner, is_free, "has effects, so it can't be in an atomic update");
    }
    verify_indices(ir, *op, op.memref(ir), op.indices(ir))
}
