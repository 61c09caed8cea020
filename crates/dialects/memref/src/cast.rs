//! Giving a buffer another type.

use gyre_ir_core::def::{declared_result_name, mnemonic_as_name};
use gyre_ir_core::interfaces::ViewKind;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::UnrankedMemRefType;
use gyre_ir_core::types::constraints::{ANY_MEMREF, MEMREF};
use gyre_ir_core::{Attr, Context, Ir, Op, Result, Type, ensure, ops};
use gyre_shapes::Mixed;
use gyre_shapes::{may_agree, may_all_agree};

use crate::layout::{has_identity_layout, memref_type, strides};

ops! {
    /// The same buffer, with more or less of its rank, sizes and strides known.
    Cast = "memref.cast"(input: ANY_MEMREF) -> (result: ANY_MEMREF)
        .view_of("input", ViewKind::Cast)
        .pure().format("$input attr-dict : type($input) to type($result)")
        .name_results(mnemonic_as_name).verify(verify_cast);

    /// The same buffer, reached through another memory space.
    MemorySpaceCast = "memref.memory_space_cast"(input: ANY_MEMREF) -> (result: ANY_MEMREF)
        .view_of("input", ViewKind::Cast)
        .pure().format("$input attr-dict : type($input) to type($result)")
        .name_results(|_, _: Op, _, out: &mut String| out.push_str("memspacecast"))
        .verify(verify_space_cast);

    /// The same buffer, which is undefined unless its address is a multiple of `alignment`.
    AssumeAlignment = "memref.assume_alignment"(memref: MEMREF) -> (assume_align = memref)
        attrs(alignment: i32)
        .view_of("memref", ViewKind::Cast)
        .pure().format("$memref, $alignment attr-dict : type($memref)")
        .name_results(declared_result_name).verify(verify_alignment);

    /// Bytes from `byte_shift` on, as a dense buffer of any type.
    View = "memref.view"(input: MEMREF, byte_shift = Type::INDEX, sizes = [Type::INDEX])
        -> (result: MEMREF)
        .view_of("input", ViewKind::Opaque)
        .pure().format("$input[$byte_shift][$sizes] attr-dict : type($input) to type($result)")
        .name_results(mnemonic_as_name).verify(verify_view);
}

/// The memory space of a memref of known or unknown rank, unless it is the default.
pub fn memory_space(cx: &Context, ty: Type) -> Option<Attr> {
    match ty.get::<MemRefType>(cx) {
        Some(ranked) => ranked.memory_space,
        None => ty.get::<UnrankedMemRefType>(cx)?.memory_space,
    }
}

impl Cast {
    /// Whether one buffer can have both of two memref types.
    pub fn is_allowed(cx: &Context, from: Type, to: Type) -> bool {
        let may_be_alike = match (from.get::<MemRefType>(cx), to.get::<MemRefType>(cx)) {
            (Some(from), Some(to)) => {
                may_all_agree(&from.shape, &to.shape) && layouts_may_agree(cx, from, to)
            }
            (from, to) => from.is_some() || to.is_some(),
        };
        may_be_alike
            && from.element(cx) == to.element(cx)
            && memory_space(cx, from) == memory_space(cx, to)
    }
}

fn layouts_may_agree(cx: &Context, from: &MemRefType, to: &MemRefType) -> bool {
    from.layout == to.layout
        || strides(cx, from).zip(strides(cx, to)).is_some_and(|(a, b)| {
            // The stride of a dimension with one element is never used.
            let is_unused =
                |at: usize| [from, to].iter().any(|ty| ty.shape[at].as_static() == Some(1));
            let agrees = |at| is_unused(at) || may_agree(a.strides[at], b.strides[at]);
            may_agree(a.offset, b.offset) && (0..from.shape.len()).all(agrees)
        })
}

fn verify_cast(ir: &Ir, op: Cast) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    let is_allowed = Cast::is_allowed(ir, from, to);
    ensure!(ir, op, is_allowed, "can't make {} of {}", to.display(ir), from.display(ir));
    Ok(())
}

/// Checks that a view has the element type and the memory space of its input.
pub(crate) fn verify_same_contents(ir: &Ir, op: Op) -> Result {
    let (from, to) = (op.operands(ir)[0].ty(ir), op.result(ir).ty(ir));
    ensure!(ir, op, from.element(ir) == to.element(ir), "can't change the element type");
    ensure!(
        ir,
        op,
        memory_space(ir, from) == memory_space(ir, to),
        "can't change the memory space"
    );
    Ok(())
}

fn verify_space_cast(ir: &Ir, op: MemorySpaceCast) -> Result {
    let [from, to] = [op.input(ir), op.result(ir)].map(|value| {
        let ranked = value.ty(ir).get::<MemRefType>(ir);
        (value.ty(ir).element(ir), ranked.map(|ty| (&ty.shape, ty.layout)))
    });
    ensure!(ir, op, from == to, "can change only the memory space");
    Ok(())
}

fn verify_alignment(ir: &Ir, op: AssumeAlignment) -> Result {
    let is_power = u32::try_from(op.alignment(ir)).is_ok_and(u32::is_power_of_two);
    ensure!(ir, op, is_power, "needs an alignment that is a power of two");
    Ok(())
}

fn verify_view(ir: &Ir, op: View) -> Result {
    let (from, to) = (memref_type(ir, op.input(ir)), memref_type(ir, op.result(ir)));
    ensure!(ir, op, from.element == Type::I8 && from.shape.len() == 1, "needs one row of i8");
    let are_dense = has_identity_layout(ir, from) && has_identity_layout(ir, to);
    ensure!(ir, op, are_dense, "needs memrefs without a layout");
    ensure!(ir, op, from.memory_space == to.memory_space, "can't change the memory space");
    Mixed::verify(ir, *op, "sizes", &to.shape, op.sizes(ir))
}
