//! Launching a kernel by its name.

use gyre_ir_core::analysis::{Symbol, Symbols};
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::parse::{OpParser, OpState, Operand};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{ANY, Constraint};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Attr, Function, Ir, Result, Type, Value, builtin, ensure, ops};

use crate::token::{TOKEN, parse_async, print_async, print_async_or_space};
use crate::{Binary, CONTAINER_MODULE, Func, Module};

const SIZE: Constraint =
    Constraint::new("index, i32 or i64", |_, ty| matches!(ty, Type::INDEX | Type::I32 | Type::I64));

ops! {
    /// Runs a kernel in a grid of blocks of threads.
    LaunchFunc = "gpu.launch_func"(
        dependencies: [TOKEN],
        grid_x: SIZE, grid_y = grid_x, grid_z = grid_x,
        block_x = grid_x, block_y = grid_x, block_z = grid_x,
        cluster_x?: SIZE, cluster_y? = cluster_x, cluster_z? = cluster_x,
        shared_memory_size? = Type::I32,
        args: [ANY],
        queue?: ANY,
    ) -> (token?: TOKEN)
        attrs(kernel: SymbolRef)
        .updates("args")
        .syntax(parse, print).verify(verify).verify_symbols(verify_kernel);
}

impl LaunchFunc {
    /// Passes one more argument to the kernel.
    pub fn push_arg(self, ir: &mut Ir, value: Value) {
        /// The position of `args` among the operands above.
        const GROUP: usize = 11;
        let args = [self.args(ir), &[value]].concat();
        ir.set_operand_group(*self, GROUP, &args);
    }

    /// The number of blocks along each axis.
    pub fn grid(self, ir: &Ir) -> [Value; 3] {
        [self.grid_x(ir), self.grid_y(ir), self.grid_z(ir)]
    }

    /// The number of threads in a block along each axis.
    pub fn block_size(self, ir: &Ir) -> [Value; 3] {
        [self.block_x(ir), self.block_y(ir), self.block_z(ir)]
    }

    /// The number of blocks in a cluster along each axis, if there are clusters.
    pub fn cluster(self, ir: &Ir) -> Option<[Value; 3]> {
        Some([self.cluster_x(ir)?, self.cluster_y(ir)?, self.cluster_z(ir)?])
    }
}

/// Reads three things between parentheses.
pub(crate) fn parse_triple<'s, T>(
    parser: &mut OpParser<'s>,
    item: impl FnMut(&mut OpParser<'s>) -> Result<T>,
) -> Result<[T; 3]> {
    let start = parser.offset();
    let items = parser.delimited("(", ")", item)?;
    items.try_into().map_err(|_| parser.error_at(start, "expected one entry for each of 3 axes"))
}

/// Adds the sizes of the grid, a block and a cluster, each axis as a group of its own.
pub(crate) fn add_sizes(
    parser: &mut OpParser,
    state: &mut OpState,
    sizes: [Option<[Operand; 3]>; 3],
    ty: Type,
) -> Result {
    for size in sizes.into_iter().flat_map(|all| all.map_or([None; 3], |all| all.map(Some))) {
        parser.resolve_each(size.as_slice(), ty, &mut state.operands)?;
        state.end_group();
    }
    Ok(())
}

/// Reads `dynamic_shared_memory_size %bytes`, if it is next, as a group of operands.
pub(crate) fn parse_shared_memory_size(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat_keyword("dynamic_shared_memory_size") {
        let size = parser.operand()?;
        state.operands.push(parser.resolve(size, Type::I32)?);
    }
    state.end_group();
    Ok(())
}

pub(crate) fn print_shared_memory_size(printer: &mut OpPrinter, size: Option<Value>) {
    if let Some(size) = size {
        printer.text(" dynamic_shared_memory_size ");
        printer.value(size);
    }
}

fn parse_typed_operand(parser: &mut OpParser) -> Result<Value> {
    let (operand, ty) = (parser.operand()?, parser.colon_type()?);
    parser.resolve(operand, ty)
}

fn parse_sizes(parser: &mut OpParser, keyword: &str) -> Result<[Operand; 3]> {
    parser.expect_keyword(keyword)?;
    parser.expect_keyword("in")?;
    parse_triple(parser, OpParser::operand)
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_async(parser, state)?;
    let mut queue = None;
    if parser.eat("<") {
        queue = Some(parse_typed_operand(parser)?);
        parser.expect(">")?;
    }
    state.set(LaunchFunc::KERNEL, parser.context().attr(parser.symbol_ref()?));
    let cluster =
        parser.at_keyword("clusters").then(|| parse_sizes(parser, "clusters")).transpose()?;
    let (grid, block) = (parse_sizes(parser, "blocks")?, parse_sizes(parser, "threads")?);
    let ty = if parser.eat(":") { parser.ty()? } else { Type::INDEX };
    add_sizes(parser, state, [Some(grid), Some(block), cluster], ty)?;
    parse_shared_memory_size(parser, state)?;
    if parser.eat_keyword("args") {
        state.operands.extend(parser.delimited("(", ")", parse_typed_operand)?);
    }
    state.end_group();
    state.operands.extend(queue);
    state.end_group();
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: LaunchFunc) {
    let ir = printer.ir();
    let typed = |printer: &mut OpPrinter, value| printer.typed_values(&[value]);
    match op.queue(ir) {
        Some(queue) => {
            print_async(printer, *op);
            printer.delimited(" <", ">", [queue], typed);
        }
        None => print_async_or_space(printer, *op),
    }
    printer.text(" ");
    printer.attr(ir.attr(op.kernel(ir)));
    if let Some(cluster) = op.cluster(ir) {
        printer.delimited(" clusters in (", ")", cluster, OpPrinter::value);
    }
    printer.delimited(" blocks in (", ")", op.grid(ir), OpPrinter::value);
    printer.delimited(" threads in (", ") ", op.block_size(ir), OpPrinter::value);
    if op.grid_x(ir).ty(ir) != Type::INDEX {
        printer.text(": ");
        printer.ty(op.grid_x(ir).ty(ir));
    }
    print_shared_memory_size(printer, op.shared_memory_size(ir));
    printer.text(" ");
    if !op.args(ir).is_empty() {
        printer.delimited("args(", ")", op.args(ir).iter().copied(), typed);
    }
    printer.attr_dict(*op, &[LaunchFunc::KERNEL]);
}

fn verify(ir: &Ir, op: LaunchFunc) -> Result {
    let module = op.enclosing::<builtin::Module>(ir);
    let is_marked = module.and_then(|module| module.attr_named(ir, CONTAINER_MODULE)).is_some();
    ensure!(ir, op, is_marked, "must be in a module with the attribute '{CONTAINER_MODULE}'");
    let is_whole = op.cluster(ir).is_some() == op.cluster_x(ir).is_some();
    ensure!(ir, op, is_whole, "needs the size of a cluster along every axis or none");
    Ok(())
}

fn verify_kernel(ir: &Ir, op: LaunchFunc, symbols: &Symbols) -> Result {
    let (path, from) = (op.kernel(ir), op.nearest_symbol_table(ir));
    // A launch from the device names its kernel as the host would, from outside its own module.
    let from = from.filter(|table| table.is::<Module>(ir)).and_then(|table| table.parent(ir));
    let (from, name) = (from.unwrap_or(*op), ir.attr(path.clone()).display(ir));
    let container = symbols.lookup(from, path.root);
    if container.is_some_and(|found| found.op.is::<Binary>(found.ir)) {
        return Ok(());
    }
    let is_module = container.is_some_and(|found| found.op.is::<Module>(found.ir));
    ensure!(ir, op, is_module, "launches {name}, which doesn't start with a 'gpu.module'");

    let is_kernel = |found: &Symbol| {
        found.op.is::<Function>(found.ir)
            && found.op.attr_named(found.ir, crate::KERNEL_MARK) == Some(Attr::UNIT)
    };
    let Some(Symbol { ir: home, op: kernel }) = symbols.lookup(from, path).filter(is_kernel) else {
        return Err(op.error(ir, format_args!("launches {name}, which is no kernel")));
    };
    // A kernel of another dialect has been lowered, and its arguments with it.
    let Some(kernel) = kernel.get::<Func>(home) else { return Ok(()) };
    let wanted = kernel.as_function().signature(home).inputs.iter().copied();
    let args = op.args(ir).iter().map(|arg| arg.ty(ir));
    same_types(ir, *op, ("its arguments", args), ("the kernel's", wanted))
}
