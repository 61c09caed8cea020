//! The graphs of `SPV_ARM_graph`, which follow the functions.

use gyre_ir_core::Function;
use gyre_spirv_dialect::ops;
use rspirv::spirv::Op as Code;

use super::section::string;
use super::{Fallible, Problem, Words, Writer};

impl Writer<'_> {
    pub(super) fn graph(&mut self, graph: Function) -> Fallible {
        let ir = self.ir;
        let (name, signature) = (graph.sym_name(ir), graph.signature(ir));
        let Some(block) = graph.body(ir).single_block(ir) else {
            return Err(Problem::new("needs a body of one block to be written"));
        };
        let mut operands = Words::from_slice(&[signature.inputs.len() as u32]);
        for &ty in signature.inputs.iter().chain(&signature.results) {
            operands.push(self.type_id(ty)?);
        }
        let ty = self.declare(Code::TypeGraphARM, None, &operands)?;
        let id = self.symbols.get(name)?.id;
        self.name(id, name)?;
        self.body.code.emit(Code::GraphARM, [ty, id]);
        for (index, &input) in (0..).zip(block.args(ir)) {
            let operands = [self.type_id(input.ty(ir))?, self.fresh_id(), self.integer(index)?];
            self.values[input] = operands[1];
            self.body.code.emit(Code::GraphInputARM, operands);
        }
        for (index, &output) in (0..).zip(self.ops(block)?.operands(ir)) {
            let operands = [self.value_id(output)?, self.integer(index)?];
            self.body.code.emit(Code::GraphSetOutputARM, operands);
        }
        self.body.code.emit(Code::GraphEndARM, []);
        self.out.functions.0.append(&mut self.body.code.0);
        Ok(())
    }

    pub(super) fn graph_entry_point(&mut self, op: ops::GraphEntryPoint) -> Fallible {
        let (ir, graph) = (self.ir, op.graph(self.ir));
        let interface = op.interface(ir).into_iter().map(|name| self.global(name));
        let interface = interface.collect::<Fallible<Words>>()?;
        let (id, name) = (self.symbols.get(graph)?.id, string(graph.as_str(ir))?);
        self.out.functions.emit_all(Code::GraphEntryPointARM, &[&[id], &name, &interface])
    }
}
