//! Describes the values of a host's function in terms of its parameters.

use std::collections::HashMap;

use gyre_ir_core::affine::{AffineExpr, AffineOperator};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Ir, Op, OpKind, Type, Value, recursive};
use {gyre_affine as affine, gyre_arith as arith, gyre_index as index, gyre_memref as memref};

use super::{Element, HostValue, Operator, Scratch};

/// A description is a tree, which would grow exponentially with values that are used twice.
const MAX_OPERATORS: usize = 32;

/// The ops that are one operator at any width, once their result is truncated.
const SIGNED: &[([OpKind; 2], Operator)] = &[
    ([arith::AddI::KIND, index::Add::KIND], Operator::Add),
    ([arith::SubI::KIND, index::Sub::KIND], Operator::Sub),
    ([arith::MulI::KIND, index::Mul::KIND], Operator::Mul),
    ([arith::DivSI::KIND, index::DivS::KIND], Operator::DivS),
    ([arith::CeilDivSI::KIND, index::CeilDivS::KIND], Operator::CeilDivS),
    ([arith::FloorDivSI::KIND, index::FloorDivS::KIND], Operator::FloorDivS),
    ([arith::MinSI::KIND, index::MinS::KIND], Operator::MinS),
    ([arith::MaxSI::KIND, index::MaxS::KIND], Operator::MaxS),
];

/// The ops that are one operator only at 64 bits.
const UNSIGNED: &[([OpKind; 2], Operator)] = &[
    ([arith::DivUI::KIND, index::DivU::KIND], Operator::DivU),
    ([arith::CeilDivUI::KIND, index::CeilDivU::KIND], Operator::CeilDivU),
    ([arith::MinUI::KIND, index::MinU::KIND], Operator::MinU),
    ([arith::MaxUI::KIND, index::MaxU::KIND], Operator::MaxU),
];

const SIGNED_CASTS: &[OpKind] =
    &[arith::IndexCast::KIND, arith::ExtSI::KIND, arith::TruncI::KIND, index::CastS::KIND];

/// What is known of the values of one function.
pub(super) struct HostValues {
    described: HashMap<Value, HostValue>,
    /// Each allocation so far, if it can be described.
    pub(super) scratch: Vec<Option<Scratch>>,
}

impl HostValues {
    pub(super) fn new(parameters: &[Value]) -> Self {
        let described = parameters.iter().copied().zip((0..).map(HostValue::Parameter)).collect();
        Self { described, scratch: Vec::new() }
    }

    pub(super) fn get(&self, value: Value) -> Option<HostValue> {
        self.described.get(&value).cloned()
    }

    /// Describes an op's result, if its operands allow that.
    pub(super) fn visit(&mut self, ir: &Ir, op: Op) {
        let Some(result) = op.results(ir).next() else { return };
        let description = if is_allocation(ir, op) {
            self.scratch.push(self.allocation(ir, op, result));
            Some(HostValue::Scratch(self.scratch.len() - 1))
        } else {
            self.describe(ir, op, result)
        };
        self.described.extend(description.map(|description| (result, description)));
    }

    fn allocation(&self, ir: &Ir, op: Op, buffer: Value) -> Option<Scratch> {
        let ty = buffer.ty(ir).get::<MemRefType>(ir).filter(|ty| ty.layout.is_none())?;
        let mut dynamic = op.operands(ir).iter().filter(|operand| operand.ty(ir) == Type::INDEX);
        let sizes = ty.shape.iter().map(|extent| match extent.as_static() {
            Some(size) => Some(HostValue::Integer(size)),
            None => self.get(*dynamic.next()?),
        });
        let shape = sizes.collect::<Option<_>>()?;
        Some(Scratch { element: Element::new(ir, ty.element, Type::I32)?, shape })
    }

    fn describe(&self, ir: &Ir, op: Op, result: Value) -> Option<HostValue> {
        if let Some(constant) = result.constant(ir) {
            if let Some(float) = constant.as_float(ir) {
                return float.bits().try_into().ok().map(HostValue::FloatBits);
            }
            let number = constant.as_int(ir)?.signed();
            let is_bool = result.ty(ir) == Type::I1;
            return Some(HostValue::Integer(if is_bool { number & 1 } else { number }));
        }
        if let Some(cast) = op.get::<memref::Cast>(ir) {
            return self.get(cast.input(ir));
        }
        if let Some(dim) = op.get::<memref::Dim>(ir) {
            return self.size(ir, dim);
        }
        if let Some(evaluate) = op.get::<affine::Evaluate>(ir) {
            return self.affine(ir, evaluate);
        }
        self.arithmetic(ir, op, integer_bits(ir, result)?)
    }

    fn size(&self, ir: &Ir, op: memref::Dim) -> Option<HostValue> {
        let HostValue::Integer(dim) = self.get(op.index(ir))? else { return None };
        let dim = usize::try_from(dim).ok()?;
        let buffer = op.memref(ir);
        if let Some(size) = buffer.ty(ir).get::<MemRefType>(ir)?.shape.get(dim)?.as_static() {
            return Some(HostValue::Integer(size));
        }
        match self.get(buffer)? {
            HostValue::Parameter(parameter) => Some(HostValue::Size { parameter, dim }),
            HostValue::Scratch(position) => {
                self.scratch[position].as_ref()?.shape.get(dim).cloned()
            }
            _ => None,
        }
    }

    fn affine(&self, ir: &Ir, op: affine::Evaluate) -> Option<HostValue> {
        let map = op.map(ir);
        let (dims, symbols) = op.inputs(ir).split_at(map.dims as usize);
        let operator = if op.is::<affine::Min>(ir) { Operator::MinS } else { Operator::MaxS };
        let results = map.results.iter().map(|result| self.expression(result, dims, symbols));
        results.reduce(|lhs, rhs| compute(operator, lhs?, rhs?))?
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

    /// The result of an op on integers, which has so many bits.
    fn arithmetic(&self, ir: &Ir, op: Op, bits: u32) -> Option<HostValue> {
        let kind = op.kind(ir);
        let find = |table: &[([OpKind; 2], Operator)]| {
            table.iter().find(|(kinds, _)| kinds.contains(&kind)).map(|&(_, operator)| operator)
        };
        let wide = match *op.operands(ir) {
            [input] if SIGNED_CASTS.contains(&kind) => {
                if integer_bits(ir, input)? <= bits {
                    return self.get(input);
                }
                self.get(input)?
            }
            [lhs, rhs] => {
                let operator = find(SIGNED).or(find(UNSIGNED).filter(|_| bits == 64))?;
                compute(operator, self.get(lhs)?, self.get(rhs)?)?
            }
            _ => return None,
        };
        if bits == 64 {
            return Some(wide);
        }
        compute(Operator::Truncate, wide, HostValue::Integer(bits.into()))
    }
}

pub(super) fn is_allocation(ir: &Ir, op: Op) -> bool {
    op.is::<memref::Alloc>(ir) || op.is::<memref::Alloca>(ir) || op.is::<gyre_gpu::Alloc>(ir)
}

/// The width of an integer that a [`HostValue`] holds with its sign.
fn integer_bits(ir: &Ir, value: Value) -> Option<u32> {
    match value.ty(ir) {
        Type::INDEX | Type::I64 => Some(64),
        Type::I32 => Some(32),
        Type::I16 => Some(16),
        Type::I8 => Some(8),
        _ => None,
    }
}

fn compute(operator: Operator, lhs: HostValue, rhs: HostValue) -> Option<HostValue> {
    let value = HostValue::Computed { operator, operands: Box::new([lhs, rhs]) };
    (count_operators(&value) <= MAX_OPERATORS).then_some(value)
}

fn count_operators(value: &HostValue) -> usize {
    match value {
        HostValue::Computed { operands, .. } => {
            1 + operands.iter().map(count_operators).sum::<usize>()
        }
        _ => 0,
    }
}
