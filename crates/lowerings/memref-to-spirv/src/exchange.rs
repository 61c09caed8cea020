//! Atomic updates without compare-exchange.
//!
//! WebGPU's compare-exchange may fail though the word is as expected, and naga doesn't pass on that
//! it did. So a loop around it could lose an update.

use gyre_arith::AtomicKind;
use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::{InsertPoint, Op, Type, Value};
use gyre_memref::{AtomicRmw, GenericAtomicRmw};
use gyre_spirv_conversion::words::Field;
use gyre_spirv_conversion::{Element, Outcome, Rewriter, constants, decline, require, words};
use gyre_spirv_dialect::enums::{LoopControl, Scope};
use gyre_spirv_dialect::ops::*;

use crate::update::{RELAXED, arithmetic};

pub(crate) const NO_COMPARE_EXCHANGE: &str =
    "needs compare-exchange, which may fail unseen in WebGPU";

/// Whether all updates of a memref are of one kind, and nothing uses their results.
#[derive(Clone, PartialEq, Eq, Hash)]
struct OnlyAccumulates(Value);

impl MemoKey for OnlyAccumulates {
    type Value = bool;
}

/// Makes an update that has no instruction of its own.
pub(crate) fn update(
    rewriter: &mut Rewriter,
    op: AtomicRmw,
    element: &Element,
    value: Value,
    scope: Scope,
) -> Outcome<Value> {
    let field = element.field(rewriter, 0);
    let operation = op.operation(rewriter);
    let (bits, others) = field.place(rewriter, value)?;
    let old = match (operation, others) {
        (AtomicKind::Assign, None) => {
            AtomicExchange::build(rewriter, field.pointer, bits, scope, RELAXED)
        }
        (AtomicKind::OrI, _) => AtomicOr::build(rewriter, field.pointer, bits, scope, RELAXED),
        (AtomicKind::XOrI, _) => AtomicXor::build(rewriter, field.pointer, bits, scope, RELAXED),
        (AtomicKind::AndI, Some(others)) => {
            let mask = BitwiseOr::build(rewriter, bits, others);
            AtomicAnd::build(rewriter, field.pointer, mask, scope, RELAXED)
        }
        (AtomicKind::AddI, Some(others)) => {
            check_accumulates(rewriter, op)?;
            add_by_carries(rewriter, field, bits, others, scope)?;
            return Ok(value);
        }
        (_, None) => {
            check_accumulates(rewriter, op)?;
            take_and_put_back(rewriter, op, field, bits, scope)?;
            return Ok(value);
        }
        (_, Some(_)) => decline!("{NO_COMPARE_EXCHANGE}: use elements of 32 bits"),
    };
    field.extract(rewriter, old, element.buffer.value_type)
}

/// The loops below leave part of the total with an invocation for a while. Only updates of the same
/// kind may see an element then, and they don't learn its value.
fn check_accumulates(rewriter: &mut Rewriter, op: AtomicRmw) -> Outcome {
    let key = OnlyAccumulates(op.memref(rewriter));
    let only_accumulates = rewriter.recall(&key).unwrap_or_else(|| {
        let is_alike = |user: Op| match user.get::<AtomicRmw>(rewriter) {
            Some(other) => {
                other.operation(rewriter) == op.operation(rewriter)
                    && !other.result(rewriter).is_used(rewriter)
            }
            None => !user.is::<GenericAtomicRmw>(rewriter),
        };
        key.0.users(rewriter).all(is_alike)
    });
    rewriter.remember(key, only_accumulates);
    require!(
        only_accumulates,
        "{NO_COMPARE_EXCHANGE}, unless the buffer's updates are of one kind \
         and their results unused"
    );
    Ok(())
}

/// The bits of the element that an update leaves any other unchanged with.
fn identity(operation: AtomicKind) -> Option<u32> {
    Some(match operation {
        AtomicKind::AddF => (-0.0_f32).to_bits(),
        AtomicKind::MulF => 1.0_f32.to_bits(),
        AtomicKind::MaximumF => f32::NEG_INFINITY.to_bits(),
        AtomicKind::MinimumF => f32::INFINITY.to_bits(),
        AtomicKind::MaxNumF | AtomicKind::MinNumF => 0x7FC0_0000,
        AtomicKind::MulI => 1,
        AtomicKind::MaxS => i32::MIN.cast_unsigned(),
        AtomicKind::MinS => i32::MAX.cast_unsigned(),
        _ => return None,
    })
}

/// Takes the element out, leaving the identity, and puts the updated one back. What another
/// invocation has put there in the meantime is the next operand.
fn take_and_put_back(
    rewriter: &mut Rewriter,
    op: AtomicRmw,
    field: Field,
    operand: Value,
    scope: Scope,
) -> Outcome {
    let operation = op.operation(rewriter);
    let ty = op.value(rewriter).ty(rewriter);
    let known = identity(operation).zip(arithmetic(operation));
    let (identity, kind) =
        known.filter(|_| field.word_type == Type::I32).ok_or(NO_COMPARE_EXCHANGE)?;
    let identity = constants::splat(rewriter, Type::I32, identity.into());
    repeat_until(rewriter, operand, identity, |rewriter, pending| {
        let taken = AtomicExchange::build(rewriter, field.pointer, identity, scope, RELAXED);
        let converted = rewriter.convert_type(ty)?;
        let lhs = words::from_word(rewriter, taken, converted)?;
        let rhs = words::from_word(rewriter, pending, converted)?;
        let updated = rewriter.build(kind, &[lhs, rhs], converted);
        let updated = words::to_word(rewriter, updated, Type::I32)?;
        Ok(AtomicExchange::build(rewriter, field.pointer, updated, scope, RELAXED))
    })
}

/// Adds to a field without touching its neighbours: a sum is an exclusive or, plus the carries.
fn add_by_carries(
    rewriter: &mut Rewriter,
    field: Field,
    addend: Value,
    others: Value,
    scope: Scope,
) -> Outcome {
    let [zero, one] = [0, 1].map(|number| constants::integer(rewriter, field.word_type, number));
    let own = Not::build(rewriter, others);
    repeat_until(rewriter, addend, zero, |rewriter, pending| {
        let old = AtomicXor::build(rewriter, field.pointer, pending, scope, RELAXED);
        let both = BitwiseAnd::build(rewriter, old, pending);
        let carries = ShiftLeftLogical::build(rewriter, both, one);
        Ok(BitwiseAnd::build(rewriter, carries, own))
    })
}

/// Applies `step` to a word until that is `end`.
fn repeat_until(
    rewriter: &mut Rewriter,
    start: Value,
    end: Value,
    step: impl FnOnce(&mut Rewriter, Value) -> Outcome<Value>,
) -> Outcome {
    let after = rewriter.at;
    let ty = start.ty(rewriter);
    let region = Loop::create(rewriter, LoopControl::NONE, &[]).body(rewriter);
    let entry = rewriter.append_block(region, &[]);
    let header = rewriter.append_block(region, &[ty]);
    let [body, merge] = [(); 2].map(|()| rewriter.append_block(region, &[]));
    let word = header.args(rewriter)[0];

    rewriter.at = InsertPoint::End(entry);
    Branch::create(rewriter, header, &[start]);
    rewriter.at = InsertPoint::End(header);
    let goes_on = INotEqual::build(rewriter, word, end);
    BranchConditional::create(rewriter, goes_on, body, &[], merge, &[]);
    rewriter.at = InsertPoint::End(body);
    let next = step(rewriter, word)?;
    Branch::create(rewriter, header, &[next]);
    rewriter.at = InsertPoint::End(merge);
    Merge::create(rewriter, &[]);
    rewriter.at = after;
    Ok(())
}
