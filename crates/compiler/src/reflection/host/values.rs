//! Describes the values of a host's function in terms of its parameters.

use std::collections::HashMap;

use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Ir, Op, Type, Value};
use gyre_memref as memref;

use super::Symbols;
use crate::reflection::{Element, HostValue, Scratch};

/// What is known of the values of one function.
pub(super) struct HostValues<'a> {
    pub ir: &'a Ir,
    pub symbols: &'a Symbols,
    pub parameters: &'a [Value],
    described: HashMap<Value, HostValue>,
    /// Each allocation so far, if it can be described.
    pub scratch: Vec<Option<Scratch>>,
}

impl<'a> HostValues<'a> {
    pub fn new(ir: &'a Ir, symbols: &'a Symbols, parameters: &'a [Value]) -> Self {
        let described = parameters.iter().copied().zip((0..).map(HostValue::Parameter)).collect();
        Self { ir, symbols, parameters, described, scratch: Vec::new() }
    }

    pub fn get(&self, value: Value) -> Option<HostValue> {
        self.described.get(&value).cloned()
    }

    pub fn get_all(&self, values: &[Value]) -> Vec<Option<HostValue>> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    pub fn set(&mut self, value: Value, description: Option<HostValue>) {
        match description {
            Some(description) => self.described.insert(value, description),
            None => self.described.remove(&value),
        };
    }

    /// Describes an op's result, if its operands allow that.
    pub fn visit(&mut self, op: Op) {
        let Some(result) = op.results(self.ir).next() else { return };
        let description = if is_allocation(self.ir, op) {
            self.scratch.push(self.allocation(op, result));
            Some(HostValue::Scratch(self.scratch.len() - 1))
        } else {
            self.describe(op, result)
        };
        self.set(result, description);
    }

    fn allocation(&self, op: Op, buffer: Value) -> Option<Scratch> {
        let ir = self.ir;
        let ty = buffer.ty(ir).get::<MemRefType>(ir).filter(|ty| ty.layout.is_none())?;
        let mut dynamic = op.operands(ir).iter().filter(|operand| operand.ty(ir) == Type::INDEX);
        let sizes = ty.shape.iter().map(|extent| match extent.as_static() {
            Some(size) => Some(HostValue::Integer(size)),
            None => self.get(*dynamic.next()?),
        });
        let shape = sizes.collect::<Option<_>>()?;
        Some(Scratch { element: Element::new(ir, ty.element, Type::I32)?, shape })
    }

    fn describe(&self, op: Op, result: Value) -> Option<HostValue> {
        let ir = self.ir;
        if let Some(constant) = result.constant(ir) {
            if let Some(float) = constant.as_float(ir) {
                return float.bits().try_into().ok().map(HostValue::FloatBits);
            }
            let number = constant.as_int(ir)?.signed();
            let is_bool = result.ty(ir) == Type::I1;
            return Some(HostValue::Integer(if is_bool { number & 1 } else { number }));
        }
        if let Some(select) = op.get::<gyre_arith::Select>(ir) {
            let operands = [select.condition(ir), select.true_value(ir), select.false_value(ir)];
            let [condition, if_true, if_false] = operands.map(|value| self.get(value));
            let is_scalar = result.ty(ir).element(ir).is_none();
            let condition = condition.filter(|it| is_scalar || it.as_integer().is_some())?;
            return HostValue::select(condition, if_true?, if_false?);
        }
        if let Some(dim) = op.get::<memref::Dim>(ir) {
            let index = self.get(dim.index(ir))?.as_integer()?;
            return self.size(dim.memref(ir), index.try_into().ok()?);
        }
        if let Some(get) = op.get::<memref::GetGlobal>(ir) {
            return self.symbols.weight(ir, get);
        }
        match result.ty(ir).is::<MemRefType>(ir) {
            true => self.view(op),
            false => self.integer(op, result),
        }
    }
}

pub(super) fn is_allocation(ir: &Ir, op: Op) -> bool {
    op.is::<memref::Alloc>(ir) || op.is::<memref::Alloca>(ir) || op.is::<gyre_gpu::Alloc>(ir)
}
