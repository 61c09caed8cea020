//! The graphs of `SPV_ARM_graph`: functions from tensors to tensors, with one block.

use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{InsertPoint, Result};
use gyre_spirv_dialect::ops;
use rspirv::spirv::Op as Code;

use super::{Local, Reader};
use crate::read::globals::Declared;
use crate::read::words::Inst;

impl<'a> Reader<'a> {
    pub(super) fn graph(
        &mut self,
        &Declared { mut head, name, body, .. }: &Declared<'a>,
    ) -> Result {
        let globals = self.globals;
        let signature = globals.ty(&mut head)?.get::<FunctionType>(globals.cx);
        let signature = signature.ok_or_else(|| head.error("needs the type of a graph"))?;
        let op = ops::Graph::create(&mut self.b, name, signature.clone());
        op.set_entry_point(&mut self.b, globals.symbols.is_fixed(head.id()?).then_some(true));
        let region = op.body(&self.b);
        let block = self.b.append_block(region, &signature.inputs);
        self.b.at = InsertPoint::End(block);

        let mut outputs = vec![None; signature.results.len()];
        let position = |inst: &mut Inst, count: usize| {
            let position = globals.integer(inst)? as usize;
            inst.finish()?;
            (position < count).then_some(position).ok_or_else(|| inst.error("is out of range"))
        };
        for mut inst in body {
            if inst.is(Code::GraphInputARM) {
                let (_, id) = (inst.id()?, inst.new_id()?);
                let input = block.args(&self.b)[position(&mut inst, signature.inputs.len())?];
                self.define(&inst, id, Local::Value(input))?;
            } else if inst.is(Code::GraphSetOutputARM) {
                let value = self.value(&mut inst)?;
                outputs[position(&mut inst, signature.results.len())?] = Some(value);
            } else {
                self.instruction(inst)?;
            }
        }
        let outputs: Option<Vec<_>> = outputs.into_iter().collect();
        let outputs = outputs.ok_or_else(|| head.error("doesn't set all its outputs"))?;
        ops::GraphOutputs::create(&mut self.b, &outputs);
        Ok(())
    }
}
