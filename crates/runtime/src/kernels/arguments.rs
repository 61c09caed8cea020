//! Arguments that a launch can pass, but a binary can't take as they are.

use gyre_arith::Constant;
use gyre_gpu::Func;
use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType, TypeKind, VectorType};
use gyre_ir_core::{Builder, InsertPoint, Ir, Type, Value};
use gyre_memref::layout::{memref_type, strides};
use gyre_memref::{Cast, Load, ReinterpretCast, Slice, Store};
use gyre_shapes::{Bounds, Mixed};
use gyre_unroll_vectors::is_wide;

/// The positions of the arguments that only loads and stores use.
pub(super) fn only_accessed(ir: &Ir, kernel: Func) -> Vec<usize> {
    let accesses = [Load::KIND, Store::KIND, gyre_vector::Load::KIND, gyre_vector::Store::KIND];
    let args = kernel.as_function().entry(ir).map_or(&[][..], |entry| entry.args(ir));
    let is_only_accessed = |arg: Value| arg.users(ir).all(|user| accesses.contains(&user.kind(ir)));
    (0..args.len()).filter(|&position| is_only_accessed(args[position])).collect()
}

/// Makes each wide vector that a kernel takes the only element of a buffer.
pub(super) fn load_wide_vectors(ir: &mut Ir, kernel: Func) {
    for (position, element) in inputs(ir, kernel) {
        if element.is::<VectorType>(ir) && is_wide(ir, element) {
            let shape = Default::default();
            let buffer = ir.ty(MemRefType { shape, element, layout: None, memory_space: None });
            retype(ir, kernel, position, buffer, |b, buffer| Load::build(b, buffer, &[]));
        }
    }
}

/// The positions of the memrefs without a rank that a kernel takes.
pub(super) fn unranked(ir: &Ir, kernel: Func) -> Vec<usize> {
    let is_unranked = |ty: Type| matches!(ty.kind(ir), TypeKind::UnrankedMemRef(_));
    inputs(ir, kernel).into_iter().filter(|&(_, ty)| is_unranked(ty)).map(|it| it.0).collect()
}

/// Gives those memrefs their ranks, with any sizes and strides.
pub(super) fn set_ranks(ir: &mut Ir, kernel: Func, ranks: &[usize]) {
    for (position, &rank) in unranked(ir, kernel).into_iter().zip(ranks) {
        let old = kernel.as_function().signature(ir).inputs[position];
        let TypeKind::UnrankedMemRef(unranked) = old.kind(ir) else { continue };
        let dynamic = || (0..rank).map(|_| Extent::Dynamic).collect();
        let layout = ir.attr(StridedLayout { strides: dynamic(), offset: Extent::Dynamic });
        let ranked = ir.ty(MemRefType {
            shape: dynamic(),
            element: unranked.element,
            layout: Some(layout),
            memory_space: unranked.memory_space,
        });
        retype(ir, kernel, position, ranked, |b, ranked| Cast::build(b, ranked, old));
        let argument = kernel.as_function().entry(ir).expect("it has a body").args(ir)[position];
        let users = argument.users(ir).flat_map(|cast| cast.result(ir).users(ir));
        for cast in Vec::from_iter(users.filter_map(|user| user.get::<Cast>(ir))) {
            replace_impossible_cast(ir, cast, argument);
        }
    }
}

/// A cast to another rank is in a branch that isn't taken, so any view of its type will do.
fn replace_impossible_cast(ir: &mut Ir, cast: Cast, ranked: Value) -> Option<()> {
    let ty = cast.result(ir).ty(ir);
    let wanted = ty.get::<MemRefType>(ir)?.clone();
    if wanted.shape.len() == memref_type(ir, ranked).shape.len() {
        return None;
    }
    let layout = strides(ir, &wanted)?;
    let b = &mut ir.builder_before(*cast);
    let zero = Mixed::Dynamic(Constant::index(b, 0));
    let numbers = |extents: &[Extent]| {
        extents.iter().map(|extent| extent.as_static().map_or(zero, Mixed::Static)).collect()
    };
    let bounds = Bounds {
        offsets: numbers(&[layout.offset]),
        sizes: numbers(&wanted.shape),
        strides: numbers(&layout.strides),
    };
    let view = Slice::with_bounds(b, ReinterpretCast::KIND, ranked, &bounds, ty);
    ir.replace_op(*cast, &[view.result(ir)]);
    Some(())
}

fn inputs(ir: &Ir, kernel: Func) -> Vec<(usize, Type)> {
    kernel.as_function().signature(ir).inputs.iter().copied().enumerate().collect()
}

/// Changes the type of an argument. Its users get what `recover` makes of it.
fn retype(
    ir: &mut Ir,
    kernel: Func,
    position: usize,
    ty: Type,
    recover: impl FnOnce(&mut Builder, Value) -> Value,
) {
    let function = kernel.as_function();
    let entry = function.entry(ir).expect("a kernel has a body");
    let argument = entry.args(ir)[position];
    let uses = Vec::from_iter(argument.uses(ir));
    let mut signature = function.signature(ir).clone();
    signature.inputs[position] = ty;
    function.set_signature(ir, signature);
    ir.set_type(argument, ty);
    let (start, loc) = (InsertPoint::start(ir, entry), kernel.loc(ir));
    let recovered = recover(&mut ir.builder(start, loc), argument);
    for operand in uses {
        ir.set_use(operand, recovered);
    }
}
