//! Modules and their entry points.

use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{ArrayOf, FlatSymbolRef, SymbolName};
use gyre_ir_core::{Block, OpKind};
use hashbrown::HashSet;

use super::prelude::*;
use super::{Func, GlobalVariable};
use crate::attrs::{I32Array, Literals, Vce};
use crate::enums::{self, AddressingModel, ExecutionModel, LinkageType, MemoryModel};

ops! {
    /// What becomes one binary.
    Module = "spirv.module"()
        attrs(
            addressing_model: Bare<AddressingModel>,
            memory_model: Bare<MemoryModel>,
            vce as "vce_triple": Option<Vce>,
            sym_name: Option<SymbolName>,
        )
        regions(body)
        .isolated().symbol().symbol_table().no_terminator().no_region_args()
        .splittable().verify_regions(verify_module).verify_symbols(verify_distinct_entry_points)
        .format("($sym_name)? $addressing_model $memory_model (requires $vce)? \
            attr-dict-with-keyword $body");

    /// Makes a function callable by the host, and lists the global variables of its interface.
    EntryPoint = "spirv.EntryPoint"()
        attrs(
            execution_model: Quoted<ExecutionModel>,
            function as "fn": FlatSymbolRef,
            interface: InterfaceVariables,
        )
        .generic_if_annotated().verify(in_module).verify_symbols(verify_entry_point)
        .format("$execution_model $function$interface attr-dict");

    /// Sets a mode of an entry point, such as the size of its workgroups.
    ExecutionMode = "spirv.ExecutionMode"()
        attrs(
            function as "fn": FlatSymbolRef,
            execution_mode: Quoted<enums::ExecutionMode>,
            values: ModeValues,
        )
        .generic_if_annotated()
        .verify(in_module).format("$function $execution_mode$values attr-dict");
}

/// Declares an array of symbols that an op's syntax writes as `, @a, @b`.
#[derive(Debug)]
pub struct InterfaceVariables;

gyre_ir_core::attr_codec! {
    InterfaceVariables => Vec<Name>, "an array of symbols",
    decode: ArrayOf::<FlatSymbolRef>::decode,
    encode: ArrayOf::<FlatSymbolRef>::encode,
    parse: |parser| std::iter::from_fn(|| parser.eat(",").then(|| parser.symbol_name())).collect(),
    print: |printer, names| for name in names {
        printer.text(", ");
        printer.symbol_name(name);
    },
}

/// Declares an array of `i32` that an op's syntax writes as `, 1, 2`.
#[derive(Debug)]
pub struct ModeValues;

gyre_ir_core::attr_codec! {
    ModeValues => Literals, "an array of i32",
    decode: I32Array::decode,
    encode: I32Array::encode,
    parse: |parser| std::iter::from_fn(|| parser.eat(",").then(|| parser.integer())).collect(),
    print: |printer, values| for value in values {
        printer.text(", ");
        printer.integer(value);
    },
}

impl Module {
    /// Creates a module with an empty block.
    pub fn create_with_block(
        builder: &mut Builder,
        addressing_model: AddressingModel,
        memory_model: MemoryModel,
    ) -> Self {
        let module = Self::create(builder, addressing_model, memory_model);
        let body = module.body(builder);
        builder.append_block(body, &[]);
        module
    }

    /// The block that holds the module's ops.
    ///
    /// # Panics
    /// If it has none, which the verifier refuses.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a module has a block")
    }

    /// The API that the module is for: by its memory model, and else by the target around it.
    pub fn client_api(self, ir: &Ir) -> enums::ClientApi {
        if self.memory_model(ir) == enums::MemoryModel::OpenCL {
            return enums::ClientApi::OpenCL;
        }
        match crate::attrs::TargetEnvAttr::find(ir, *self).map(|target| target.client_api) {
            Some(enums::ClientApi::WebGpu) => enums::ClientApi::WebGpu,
            _ => enums::ClientApi::Vulkan,
        }
    }

    /// Whether any entry point has an execution mode.
    pub fn declares(self, ir: &Ir, mode: enums::ExecutionMode) -> bool {
        let mut modes = self.body_block(ir).ops(ir).filter_map(|op| op.get::<ExecutionMode>(ir));
        modes.any(|op| op.execution_mode(ir) == mode)
    }
}

impl ExecutionMode {
    /// The function and the size of its workgroups, if that is what the op validly states.
    pub fn workgroup_size(self, ir: &Ir) -> Option<(Name, [u32; 3])> {
        let size = <[i32; 3]>::try_from(&self.values(ir)[..]).ok()?;
        let is_size = self.execution_mode(ir) == enums::ExecutionMode::LocalSize;
        (is_size && size.iter().all(|&count| count > 0))
            .then(|| (self.function(ir), size.map(i32::unsigned_abs)))
    }
}

fn verify_module(ir: &Ir, module: Module) -> Result {
    for op in module.body(ir).ops(ir) {
        in_dialect(ir, op)?;
        if let Some(function) = op.get::<Func>(ir) {
            let linkage = function.linkage(ir).map(|linkage| linkage.linkage_type);
            let is_defined =
                !function.body(ir).is_empty(ir) || linkage == Some(LinkageType::Import);
            ensure!(ir, op, is_defined, "needs a body or Import linkage");
            function.body(ir).ops(ir).try_for_each(|op| in_dialect(ir, op))?;
        }
    }
    Ok(())
}

fn verify_distinct_entry_points(_: &Ir, module: Op, symbols: &Symbols) -> Result {
    let mut seen = HashSet::new();
    for (ir, op) in symbols.members(module) {
        let Some(entry) = op.get::<EntryPoint>(ir) else { continue };
        let is_new = seen.insert((entry.function(ir), entry.execution_model(ir)));
        ensure!(ir, op, is_new, "repeats an earlier entry point");
    }
    Ok(())
}

#[inline]
fn in_dialect(ir: &Ir, op: Op) -> Result {
    let dialect = ir.registry().dialect_of(op.kind(ir));
    let is_spirv = dialect.is_some_and(|dialect| std::ptr::eq(dialect, &crate::DIALECT));
    ensure!(ir, op, is_spirv, "can't be in a spirv.module, which holds only ops of SPIR-V");
    Ok(())
}

fn verify_entry_point(ir: &Ir, op: EntryPoint, symbols: &Symbols) -> Result {
    verify_interface(ir, *op, symbols, (op.function(ir), Func::KIND), &op.interface(ir))
}

/// Checks the symbols that an entry point names, once it is in the module that must have them.
pub(super) fn verify_interface(
    ir: &Ir,
    op: Op,
    symbols: &Symbols,
    entry: (Name, OpKind),
    variables: &[Name],
) -> Result {
    if !op.parent(ir).is_some_and(|parent| parent.is::<Module>(ir)) {
        return Ok(());
    }
    let kind_of = |name: Name| symbols.lookup(op, name).map(|found| found.op.kind(found.ir));
    let variables = variables.iter().map(|&name| (name, GlobalVariable::KIND));
    for (name, kind) in std::iter::once(entry).chain(variables) {
        ensure!(ir, op, kind_of(name) == Some(kind), "finds no {kind:?} @{}", name.as_str(ir));
    }
    Ok(())
}
