//! The module as a whole: its header, its entry points, and the order of the work.

use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::enums::{Enum, MemoryModel, Version};
use gyre_spirv_dialect::ops;
use rspirv::spirv::{MAGIC_NUMBER, Op as Code};

use super::limits::Limit;
use super::section::string;
use super::{Fallible, Problem, Words, Writer};

/// The number of a generator that Khronos has not registered.
const GENERATOR: u32 = 0;

/// When an op of a module is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Globals,
    FunctionDeclarations,
    FunctionDefinitions,
    Graphs,
    /// They come last, since they list the variables that their functions use.
    EntryPoints,
}

impl Stage {
    fn of(ir: &Ir, op: Op) -> Self {
        match op.get::<ops::Func>(ir) {
            Some(function) if function.body(ir).is_empty(ir) => Self::FunctionDeclarations,
            Some(_) => Self::FunctionDefinitions,
            None if op.is::<ops::EntryPoint>(ir) => Self::EntryPoints,
            None if op.is::<ops::Graph>(ir) => Self::Graphs,
            None if op.is::<ops::GraphEntryPoint>(ir) => Self::EntryPoints,
            None => Self::Globals,
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn module(&mut self, parts: &[(&'a Ir, ops::Module)]) -> Fallible<Vec<u32>> {
        let (ir, module) = parts[0];
        let version = self.preamble(module)?;
        let ops_of = |&(ir, part): &(&'a Ir, ops::Module)| {
            part.body(ir).ops(ir).map(move |op| (Stage::of(ir, op), ir, op))
        };
        let mut members = Vec::from_iter(parts.iter().flat_map(ops_of));
        members.sort_by_key(|member| member.0);
        members.iter().for_each(|&(_, ir, op)| self.add_symbol(ir, op));
        let globals = members.iter().filter(|&&(_, ir, op)| op.is::<ops::GlobalVariable>(ir));
        Limit::GLOBALS.check(globals.count())?;

        for (_, ir, op) in members {
            if !std::ptr::eq(ir, self.ir) {
                self.values.clear();
                self.body.blocks.clear();
            }
            (self.ir, self.op) = (ir, op);
            self.member(op, version)?;
        }

        (self.ir, self.op) = (ir, *module);
        Limit::ID_BOUND.check(self.last_id as usize + 1)?;
        let header = [MAGIC_NUMBER, 1 << 16 | version.word() << 8, GENERATOR, self.last_id + 1, 0];
        Ok(std::mem::take(&mut self.out).assemble(header))
    }

    fn preamble(&mut self, module: ops::Module) -> Fallible<Version> {
        self.is_opencl = module.memory_model(self.ir) == MemoryModel::OpenCL;
        let Self { ir, out, .. } = self;
        let Some(vce) = module.vce(ir) else {
            return Err(Problem::new(
                "needs a 'vce_triple' to be written; --spirv-update-vce works one out",
            ));
        };
        for capability in vce.capabilities {
            out.preamble.emit(Code::Capability, [capability.word()]);
        }
        for extension in vce.extensions {
            out.preamble.emit_all(Code::Extension, &[&string(extension.keyword())?])?;
        }
        let models = [module.addressing_model(ir).word(), module.memory_model(ir).word()];
        out.entry_points.emit(Code::MemoryModel, models);
        Ok(vce.version)
    }

    fn member(&mut self, op: Op, version: Version) -> Fallible {
        let ir = self.ir;
        if let Some(function) = op.get(ir) {
            self.function(function)
        } else if let Some(entry_point) = op.get(ir) {
            self.entry_point(entry_point, version)
        } else if let Some(mode) = op.get(ir) {
            self.execution_mode(mode)
        } else if let Some(graph) = op.get(ir).filter(|_| op.is::<ops::Graph>(ir)) {
            self.graph(graph)
        } else if let Some(entry_point) = op.get(ir) {
            self.graph_entry_point(entry_point)
        } else if let Some(name) = op.symbol_name(ir) {
            self.global(name).map(drop)
        } else if self.global_value(op)? {
            Ok(())
        } else {
            Err(Problem::new("can't be written outside a function"))
        }
    }

    fn entry_point(&mut self, op: ops::EntryPoint, version: Version) -> Fallible {
        let (ir, function) = (self.ir, op.function(self.ir));
        let head = [op.execution_model(ir).word(), self.symbols.get(function)?.id];
        let interface = self.symbols.interface(function, &op.interface(ir), version)?;
        let name = string(function.as_str(ir))?;
        self.out.entry_points.emit_all(Code::EntryPoint, &[&head, &name, &interface])
    }

    fn execution_mode(&mut self, op: ops::ExecutionMode) -> Fallible {
        let ir = self.ir;
        let head = [self.symbols.get(op.function(ir))?.id, op.execution_mode(ir).word()];
        let values: Words = op.values(ir).iter().map(|&value| value as u32).collect();
        self.out.execution_modes.emit_all(Code::ExecutionMode, &[&head, &values])
    }
}
