//! Describes the host's arithmetic on integers.

use gyre_arith::IntPredicate;
use gyre_ir_core::affine::{AffineExpr, AffineMap, AffineOperator};
use gyre_ir_core::{Ir, Op, OpKind, Type, Value, recursive};
use {gyre_affine as affine, gyre_arith as arith, gyre_index as index};

use super::values::HostValues;
use crate::reflection::{HostValue, Operator};

/// The ops that are one operator at any width, once their result is truncated.
const SIGNED: &[([OpKind; 2], Operator)] = &[
    ([arith::AddI::KIND, index::Add::KIND], Operator::Add),
    ([arith::SubI::KIND, index::Sub::KIND], Operator::Sub),
    ([arith::MulI::KIND, index::Mul::KIND], Operator::Mul),
    ([arith::DivSI::KIND, index::DivS::KIND], Operator::DivS),
    ([arith::CeilDivSI::KIND, index::CeilDivS::KIND], Operator::CeilDivS),
    ([arith::FloorDivSI::KIND, index::FloorDivS::KIND], Operator::FloorDivS),
    ([arith::RemSI::KIND, index::RemS::KIND], Operator::RemS),
    ([arith::MinSI::KIND, index::MinS::KIND], Operator::MinS),
    ([arith::MaxSI::KIND, index::MaxS::KIND], Operator::MaxS),
    ([arith::ShLI::KIND, index::Shl::KIND], Operator::Shl),
    ([arith::ShRSI::KIND, index::ShrS::KIND], Operator::ShrS),
];

/// The ops that are one operator once their operands are extended with zeros, too.
const UNSIGNED: &[([OpKind; 2], Operator)] = &[
    ([arith::DivUI::KIND, index::DivU::KIND], Operator::DivU),
    ([arith::CeilDivUI::KIND, index::CeilDivU::KIND], Operator::CeilDivU),
    ([arith::RemUI::KIND, index::RemU::KIND], Operator::RemU),
    ([arith::MinUI::KIND, index::MinU::KIND], Operator::MinU),
    ([arith::MaxUI::KIND, index::MaxU::KIND], Operator::MaxU),
    ([arith::ShRUI::KIND, index::ShrU::KIND], Operator::ShrU),
];

/// The ops that are one operator at any width.
const BITWISE: &[([OpKind; 2], Operator)] = &[
    ([arith::AndI::KIND, index::And::KIND], Operator::And),
    ([arith::OrI::KIND, index::Or::KIND], Operator::Or),
    ([arith::XOrI::KIND, index::XOr::KIND], Operator::Xor),
];

const SIGNED_CASTS: &[OpKind] =
    &[arith::IndexCast::KIND, arith::ExtSI::KIND, arith::TruncI::KIND, index::CastS::KIND];

const UNSIGNED_CASTS: &[OpKind] =
    &[arith::IndexCastUI::KIND, arith::ExtUI::KIND, index::CastU::KIND];

impl HostValues<'_> {
    pub(super) fn integer(&self, op: Op, result: Value) -> Option<HostValue> {
        let (ir, kind) = (self.ir, op.kind(self.ir));
        if let Some(evaluate) = op.get::<affine::Evaluate>(ir) {
            let operator = if op.is::<affine::Min>(ir) { Operator::MinS } else { Operator::MaxS };
            return self.extreme(operator, &evaluate.map(ir), evaluate.inputs(ir));
        }
        let bits = width(ir, result)?;
        let find = |table: &[([OpKind; 2], Operator)]| {
            table.iter().find(|(kinds, _)| kinds.contains(&kind)).map(|&(_, operator)| operator)
        };
        match *op.operands(ir) {
            [input] => {
                let is_signed = SIGNED_CASTS.contains(&kind);
                let wide = match is_signed {
                    true => self.signed(input)?,
                    false if UNSIGNED_CASTS.contains(&kind) => self.unsigned(input)?,
                    false => return None,
                };
                if width(ir, input)? < bits { Some(wide) } else { truncate(wide, bits) }
            }
            [lhs, rhs] => {
                if let Some(predicate) = predicate(ir, op) {
                    compare(predicate, self.signed(lhs)?, self.signed(rhs)?)
                } else if let Some(operator) = find(BITWISE) {
                    HostValue::compute(operator, self.get(lhs)?, self.get(rhs)?)
                } else if let Some(operator) = find(SIGNED) {
                    let wide = HostValue::compute(operator, self.signed(lhs)?, self.signed(rhs)?);
                    truncate(wide?, bits)
                } else {
                    let (lhs, rhs) = (self.unsigned(lhs)?, self.unsigned(rhs)?);
                    truncate(HostValue::compute(find(UNSIGNED)?, lhs, rhs)?, bits)
                }
            }
            _ => None,
        }
    }

    /// An integer, extended with its sign.
    fn signed(&self, value: Value) -> Option<HostValue> {
        match width(self.ir, value)? {
            1 => HostValue::compute(Operator::Sub, HostValue::Integer(0), self.get(value)?),
            _ => self.get(value),
        }
    }

    /// An integer, extended with zeros.
    fn unsigned(&self, value: Value) -> Option<HostValue> {
        match width(self.ir, value)? {
            1 | 64 => self.get(value),
            bits => {
                let mask = HostValue::Integer((1 << bits) - 1);
                HostValue::compute(Operator::And, self.get(value)?, mask)
            }
        }
    }

    /// The least or the greatest result of a map.
    pub(super) fn extreme(
        &self,
        operator: Operator,
        map: &AffineMap,
        inputs: &[Value],
    ) -> Option<HostValue> {
        let (dims, symbols) = inputs.split_at(map.dims as usize);
        let results = map.results.iter().map(|result| self.expression(result, dims, symbols));
        results.reduce(|lhs, rhs| HostValue::compute(operator, lhs?, rhs?))?
    }

    #[recursive]
    fn expression(
        &self,
        expr: &AffineExpr,
        dims: &[Value],
        symbols: &[Value],
    ) -> Option<HostValue> {
        let binary = match expr {
            &AffineExpr::Constant(number) => return Some(HostValue::Integer(number)),
            &AffineExpr::Dim(position) => return self.get(dims[position as usize]),
            &AffineExpr::Symbol(position) => return self.get(symbols[position as usize]),
            AffineExpr::Binary(binary) => binary,
        };
        let lhs = self.expression(&binary.lhs, dims, symbols)?;
        let rhs = self.expression(&binary.rhs, dims, symbols)?;
        let compute = HostValue::compute;
        match binary.operator {
            AffineOperator::Add => compute(Operator::Add, lhs, rhs),
            AffineOperator::Mul => compute(Operator::Mul, lhs, rhs),
            AffineOperator::FloorDiv => compute(Operator::FloorDivS, lhs, rhs),
            AffineOperator::CeilDiv => compute(Operator::CeilDivS, lhs, rhs),
            AffineOperator::Mod => {
                let quotient = compute(Operator::FloorDivS, lhs.clone(), rhs.clone())?;
                compute(Operator::Sub, lhs, compute(Operator::Mul, quotient, rhs)?)
            }
        }
    }
}

/// The width of an integer that a [`HostValue`] can hold.
fn width(ir: &Ir, value: Value) -> Option<u32> {
    match value.ty(ir) {
        Type::INDEX | Type::I64 => Some(64),
        Type::I32 => Some(32),
        Type::I16 => Some(16),
        Type::I8 => Some(8),
        Type::I1 => Some(1),
        _ => None,
    }
}

fn truncate(wide: HostValue, bits: u32) -> Option<HostValue> {
    match bits {
        64 => Some(wide),
        1 => HostValue::compute(Operator::And, wide, HostValue::Integer(1)),
        _ => HostValue::compute(Operator::Truncate, wide, HostValue::Integer(bits.into())),
    }
}

fn predicate(ir: &Ir, op: Op) -> Option<IntPredicate> {
    let of_index = || Some(op.get::<index::Cmp>(ir)?.predicate(ir));
    op.get::<arith::CmpI>(ir).map(|compare| compare.predicate(ir)).or_else(of_index)
}

/// Extending both operands with their signs keeps their unsigned order too.
fn compare(predicate: IntPredicate, lhs: HostValue, rhs: HostValue) -> Option<HostValue> {
    use IntPredicate::*;
    match predicate {
        Eq => HostValue::compute(Operator::Eq, lhs, rhs),
        Slt => HostValue::compute(Operator::LessS, lhs, rhs),
        Ult => HostValue::compute(Operator::LessU, lhs, rhs),
        Sgt | Ugt => compare(predicate.swapped(), rhs, lhs),
        Ne | Sle | Sge | Ule | Uge => {
            let opposite = compare(predicate.negated(), lhs, rhs)?;
            HostValue::compute(Operator::Xor, opposite, HostValue::Integer(1))
        }
    }
}
