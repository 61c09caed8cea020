//! Atomic updates: one instruction where there is one, and else a loop around compare-exchange.

use gyre_arith::AtomicKind;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Function, InsertPoint, Ir, NewOp, Op, OpKind, Type, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{
    AtomicRmw, AtomicRmwOperands, AtomicYield, GenericAtomicRmw, GenericAtomicRmwOperands,
};
use gyre_spirv_conversion::{
    Buffer, Converter, Element, Encoding, Outcome, Rewriter, atomic_scope, require, space_in_words,
};
use gyre_spirv_dialect::enums::{Capability, Enum, LoopControl, Scope};
use gyre_spirv_dialect::ops::*;

use crate::exchange::{self, NO_COMPARE_EXCHANGE};
use crate::update::{RELAXED, arithmetic};

/// The instruction that makes an update, if the target has one for a buffer's elements.
fn instruction(converter: &Converter, ir: &Ir, op: AtomicRmw, buffer: &Buffer) -> Option<OpKind> {
    let bits = buffer.stored_type.bit_width(ir).filter(|&bits| bits >= 32)?;
    let has_spare_bits = op.value(ir).ty(ir).bit_width(ir).is_some_and(|width| width < bits);
    if buffer.encoding != Encoding::Plain || has_spare_bits {
        return None;
    }
    let float_add =
        if bits == 32 { Capability::AtomicFloat32AddEXT } else { Capability::AtomicFloat64AddEXT };
    Some(match op.operation(ir) {
        AtomicKind::AddI => AtomicIAdd::KIND,
        AtomicKind::AndI => AtomicAnd::KIND,
        AtomicKind::OrI => AtomicOr::KIND,
        AtomicKind::XOrI => AtomicXor::KIND,
        // naga takes the sign from the type of the buffer.
        AtomicKind::MaxS | AtomicKind::MinS if converter.is_webgpu() => return None,
        AtomicKind::MaxS => AtomicSMax::KIND,
        AtomicKind::MaxU => AtomicUMax::KIND,
        AtomicKind::MinS => AtomicSMin::KIND,
        AtomicKind::MinU => AtomicUMin::KIND,
        // Exchanging floats is an optional feature of Vulkan, which no capability stands for.
        AtomicKind::Assign if is_word(buffer.stored_type) => AtomicExchange::KIND,
        AtomicKind::AddF if converter.target().has(float_add) => AtomicFAdd::KIND,
        _ => return None,
    })
}

fn is_word(ty: Type) -> bool {
    matches!(ty, Type::I32 | Type::I64)
}

/// Gives each buffer that needs compare-exchange a memory space in which it is made of integers.
///
/// The buffers of the updates in `root` must be arguments or allocations, not views.
pub fn keep_in_words(ir: &mut Ir, root: Op, converter: &Converter) {
    let is_update = |op: &Op| op.is::<AtomicRmw>(ir) || op.is::<GenericAtomicRmw>(ir);
    for op in Vec::from_iter(root.walk(ir).filter(is_update)) {
        let update = op.get::<AtomicRmw>(ir);
        let memref = update.map_or(op.operands(ir)[0], |update| update.memref(ir));
        let Ok(buffer) = converter.buffer(ir, memref.ty(ir)) else { continue };
        if is_word(buffer.stored_type)
            || atomic_scope(buffer.storage_class).is_none()
            || update.is_some_and(|update| instruction(converter, ir, update, &buffer).is_some())
        {
            continue;
        }
        let memory_space = Some(space_in_words(ir, buffer.storage_class));
        let ty = ir.ty(MemRefType { memory_space, ..memref_type(ir, memref).clone() });
        ir.set_type(memref, ty);
        if let Some(function) =
            op.enclosing::<Function>(ir).filter(|_| memref.defining_op(ir).is_none())
        {
            let mut signature = function.signature(ir).clone();
            let args = function.entry(ir).into_iter().flat_map(|entry| entry.arg_types(ir));
            signature.inputs.iter_mut().zip(args).for_each(|(input, arg)| *input = arg);
            function.set_signature(ir, signature);
        }
    }
}

pub(crate) fn update(
    rewriter: &mut Rewriter,
    op: AtomicRmw,
    new: AtomicRmwOperands,
) -> Outcome<Value> {
    let memref = op.memref(rewriter);
    let value = op.value(rewriter);
    let buffer = Buffer::of(rewriter, memref)?;
    if let Some(scope) = atomic_scope(buffer.storage_class)
        && let Some(kind) = instruction(rewriter.converter(), rewriter, op, &buffer)
    {
        let operands = [buffer.element_pointer(rewriter, new.memref, new.indices)?, new.value];
        let attrs = [scope.attr(rewriter), RELAXED.attr(rewriter)].map(Some);
        let types = [buffer.stored_type];
        let update = NewOp { attrs: &attrs, ..NewOp::new(kind, &operands, &types) };
        return Ok(rewriter.create(update).result(rewriter));
    }
    if let Some(scope) = atomic_scope(buffer.storage_class)
        && rewriter.converter().is_webgpu()
    {
        let element = Element::at(rewriter, memref, new.memref, new.indices)?;
        return exchange::update(rewriter, op, &element, new.value, scope);
    }
    let ty = value.ty(rewriter);
    let indices = op.indices(rewriter).to_vec();
    let generic = GenericAtomicRmw::create(rewriter, memref, &indices);
    let region = generic.body(rewriter);
    let body = rewriter.append_block(region, &[ty]);
    let old = body.args(rewriter)[0];
    let kind = arithmetic(op.operation(rewriter));
    rewriter.with_point(InsertPoint::End(body), |builder| {
        let updated = kind.map_or(value, |kind| builder.build(kind, &[old, value], ty));
        AtomicYield::create(builder, updated);
    });
    Ok(generic.result(rewriter))
}

pub(crate) fn generic_update(
    rewriter: &mut Rewriter,
    op: GenericAtomicRmw,
    new: GenericAtomicRmwOperands,
) -> Outcome<Value> {
    let element = Element::at(rewriter, op.memref(rewriter), new.memref, new.indices)?;
    if let Some(scope) = atomic_scope(element.buffer.storage_class) {
        require!(!rewriter.converter().is_webgpu(), "{NO_COMPARE_EXCHANGE}");
        return compare_exchange(rewriter, op, &element, scope);
    }
    let old = element.load(rewriter)?;
    let updated = apply_body(rewriter, op, old)?;
    element.store(rewriter, updated).map(|()| old)
}

/// Moves the body of an update to the rewriter's place, and returns what it makes of `old`.
fn apply_body(rewriter: &mut Rewriter, op: GenericAtomicRmw, old: Value) -> Outcome<Value> {
    let body = op.body(rewriter).single_block(rewriter).ok_or("has unstructured control flow")?;
    let end = body.last(rewriter).expect("the body ends with a yield");
    rewriter.inline_converted_block(body, &[old], rewriter.at)?;
    rewriter.erase_on_commit(end);
    rewriter.converted_value(end.operands(rewriter)[0])
}

/// Repeats an update until no other invocation has changed the word in the meantime.
fn compare_exchange(
    rewriter: &mut Rewriter,
    op: GenericAtomicRmw,
    element: &Element,
    scope: Scope,
) -> Outcome<Value> {
    let field = element.field(rewriter, 0);
    let ty = element.buffer.value_type;
    require!(
        is_word(field.word_type),
        "needs compare-exchange, which has no form for memory of {}",
        field.word_type.display(rewriter)
    );
    let last_seen = Variable::of(rewriter, field.word_type);
    let first = AtomicLoad::build(rewriter, field.pointer, scope, RELAXED);
    Store::create(rewriter, last_seen, first);
    let region = Loop::create(rewriter, LoopControl::NONE, &[]).body(rewriter);
    let [entry, header, body, again, merge] = [(); 5].map(|()| rewriter.append_block(region, &[]));
    for (from, to) in [(entry, header), (header, body), (again, header)] {
        rewriter.with_point(InsertPoint::End(from), |builder| Branch::create(builder, to, &[]));
    }
    rewriter.with_point(InsertPoint::End(merge), |builder| Merge::create(builder, &[]));

    let after = std::mem::replace(&mut rewriter.at, InsertPoint::End(body));
    let expected = Load::build(rewriter, last_seen);
    let old = field.extract(rewriter, expected, ty)?;
    let updated = apply_body(rewriter, op, old)?;
    let word = field.insert(rewriter, expected, updated)?;
    let seen = AtomicCompareExchange::build(
        rewriter,
        field.pointer,
        word,
        expected,
        scope,
        RELAXED,
        RELAXED,
    );
    Store::create(rewriter, last_seen, seen);
    let is_done = IEqual::build(rewriter, seen, expected);
    BranchConditional::create(rewriter, is_done, merge, &[], again, &[]);

    rewriter.at = after;
    let replaced = Load::build(rewriter, last_seen);
    field.extract(rewriter, replaced, ty)
}
