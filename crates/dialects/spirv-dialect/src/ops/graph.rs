//! Graphs of operations on tensors, from `SPV_ARM_graph`.

use gyre_ir_core::Function;
use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{ArrayOf, DictionaryAttr, FlatSymbolRef, SymbolName};
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::verify::same_types;

use super::module::{InterfaceVariables, verify_interface};
use super::prelude::*;
use crate::encoding::Part;

ops! {
    /// A function from tensors to tensors.
    Graph = "spirv.ARM.Graph"()
        attrs(
            sym_name: SymbolName,
            function_type: FunctionType,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
            entry_point: Option<bool>,
        )
        regions(body)
        .implements(&GRAPHS).function().syntax(Function::parse, Function::print)
        .verify(verify_graph);

    /// Makes a graph callable by the host, with a global variable for each input and output.
    GraphEntryPoint = "spirv.ARM.GraphEntryPoint"()
        attrs(graph as "fn": FlatSymbolRef, interface: InterfaceVariables)
        .implements(&GRAPHS).verify(in_module).verify_symbols(verify_entry_point)
        .format("$graph$interface attr-dict");

    /// A tensor that the host provides by its number.
    GraphConstant = "spirv.ARM.GraphConstant"() -> (result: TENSOR)
        attrs(id as "graph_constant_id": i32)
        .implements(&core(Code::GraphConstantARM).laid_out(&[Part::Literal(GraphConstant::ID)]))
        .pure().inside(&[Graph::KIND]).format("attr-dict : type($result)");

    /// Ends a graph with its results.
    GraphOutputs = "spirv.ARM.GraphOutputs"(values: [TENSOR])
        .implements(&GRAPHS).terminator().inside(&[Graph::KIND]).verify(verify_outputs)
        .format("$values attr-dict : type($values)");
}

const GRAPHS: FurtherNeeds = FurtherNeeds(|_, _, requirements| {
    requirements.add(needs!(_[GraphARM][ARM_graph]));
    requirements.add(needs!(_[TensorsARM][ARM_tensors]));
});

fn verify_graph(ir: &Ir, graph: Function) -> Result {
    let FunctionType { inputs, results } = graph.signature(ir);
    in_module(ir, *graph)?;
    ensure!(ir, graph, !results.is_empty(), "needs at least one result");
    for &ty in inputs.iter().chain(results) {
        let is_tensor = (TENSOR.accepts)(ir, ty);
        ensure!(ir, graph, is_tensor, "takes and gives only tensors, not {}", ty.display(ir));
    }
    Function::verify_no_extra_args(ir, graph)
}

fn verify_entry_point(ir: &Ir, op: GraphEntryPoint, symbols: &Symbols) -> Result {
    verify_interface(ir, *op, symbols, (op.graph(ir), Graph::KIND), &op.interface(ir))
}

fn verify_outputs(ir: &Ir, op: Op) -> Result {
    let graph = op.enclosing::<Function>(ir).expect("its parent is a graph");
    let declared = graph.signature(ir).results.iter().copied();
    same_types(ir, op, ("its operands", op.operand_types(ir)), ("the graph's results", declared))
}
