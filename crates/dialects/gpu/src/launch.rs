//! Launching a kernel that is written in place.

use gyre_ir_core::attrs::{AttrCodec, FlatSymbolRef, SymbolRef};
use gyre_ir_core::parse::{Argument, OpParser, OpState, Operand};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::{Ir, Result, Type, Value, ensure, ops};

use crate::AddressSpace;
use crate::function::{parse_attributions, print_attributions, verify_attributions};
use crate::launch_func::{
    add_sizes, parse_shared_memory_size, parse_triple, print_shared_memory_size,
};
use crate::token::{TOKEN, parse_async, print_async};

ops! {
    /// Runs its body in a grid of blocks of threads.
    ///
    /// The body has three arguments for each of: the block's id, the thread's id, the grid's size
    /// and the block's size; with clusters, also the cluster's id and size. Then come the
    /// attributions, as in a [`Func`](crate::Func).
    Launch = "gpu.launch"(
        dependencies: [TOKEN],
        grid_x = Type::INDEX, grid_y = Type::INDEX, grid_z = Type::INDEX,
        block_x = Type::INDEX, block_y = Type::INDEX, block_z = Type::INDEX,
        cluster_x? = Type::INDEX, cluster_y? = Type::INDEX, cluster_z? = Type::INDEX,
        shared_memory_size? = Type::I32,
    ) -> (token?: TOKEN)
        attrs(
            module: Option<FlatSymbolRef>,
            function: Option<FlatSymbolRef>,
            workgroup_count as "workgroup_attributions": i64 = 0,
        )
        regions(body)
        .affine_scope().outside_properties(&[Launch::WORKGROUP_COUNT])
        .syntax(parse, print).verify(verify).verify_regions(verify_exits);

    /// Ends a thread of a [`Launch`].
    Terminator = "gpu.terminator"().pure().terminator().inside(&[Launch::KIND]).format("attr-dict");
}

impl Launch {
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

    /// The body's ids and sizes, its workgroup attributions, and its private ones.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn body_args(self, ir: &Ir) -> [&[Value]; 3] {
        self.split_args(ir).expect("the op is valid")
    }

    fn split_args(self, ir: &Ir) -> Option<[&[Value]; 3]> {
        let args = self.body(ir).entry(ir)?.args(ir);
        let (ids, buffers) =
            args.split_at_checked(if self.cluster(ir).is_some() { 18 } else { 12 })?;
        let (workgroup, private) =
            buffers.split_at_checked(self.workgroup_count(ir).try_into().ok()?)?;
        Some([ids, workgroup, private])
    }
}

/// `keyword(%x, %y, %z) in (%size_x = %a, %size_y = %b, %size_z = %c)`.
struct Level<'s> {
    ids: [Argument<'s>; 3],
    sizes: [Argument<'s>; 3],
    operands: [Operand; 3],
}

fn parse_level<'s>(parser: &mut OpParser<'s>, keyword: &str) -> Result<Level<'s>> {
    parser.expect_keyword(keyword)?;
    let ids = parse_triple(parser, |parser| parser.argument_name(Type::INDEX))?;
    parser.expect_keyword("in")?;
    let pairs = parse_triple(parser, |parser| {
        let size = parser.argument_name(Type::INDEX)?;
        parser.expect("=")?;
        Ok((size, parser.operand()?))
    })?;
    let operands = pairs.each_ref().map(|pair| pair.1);
    Ok(Level { ids, sizes: pairs.map(|pair| pair.0), operands })
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let cx = parser.context();
    parse_async(parser, state)?;
    let cluster =
        parser.at_keyword("clusters").then(|| parse_level(parser, "clusters")).transpose()?;
    let (grid, block) = (parse_level(parser, "blocks")?, parse_level(parser, "threads")?);
    let sizes = [Some(&grid), Some(&block), cluster.as_ref()].map(|level| Some(level?.operands));
    add_sizes(parser, state, sizes, Type::INDEX)?;
    parse_shared_memory_size(parser, state)?;
    for (keyword, slot) in [("module", Launch::MODULE), ("function", Launch::FUNCTION)] {
        if parser.eat_keyword(keyword) {
            let name = parser.enclosed("(", ")", |parser| parser.symbol_name())?;
            state.set(slot, cx.attr(SymbolRef::from(name)));
        }
    }
    let cluster = cluster.into_iter().flat_map(|level| [level.ids, level.sizes]);
    let triples = [grid.ids, block.ids, grid.sizes, block.sizes].into_iter().chain(cluster);
    let mut args = Vec::from_iter(triples.flatten());
    let workgroup = parse_attributions(parser, "workgroup")?;
    state.set(Launch::WORKGROUP_COUNT, i64::encode(cx, workgroup.len() as i64));
    args.extend(workgroup.into_iter().chain(parse_attributions(parser, "private")?));
    parser.region(state, &args)?;
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: Launch) {
    let ir = printer.ir();
    let [args, workgroup, private] = op.body_args(ir);
    print_async(printer, *op);
    for (opening, ids, sizes, operands) in [
        (" clusters(", 12, 15, op.cluster(ir)),
        (" blocks(", 0, 6, Some(op.grid(ir))),
        (" threads(", 3, 9, Some(op.block_size(ir))),
    ] {
        let Some(operands) = operands else { continue };
        printer.delimited(opening, ")", args[ids..][..3].iter().copied(), OpPrinter::value);
        printer.delimited(
            " in (",
            ")",
            args[sizes..].iter().zip(operands),
            |printer, (&arg, size)| {
                printer.value(arg);
                printer.text(" = ");
                printer.value(size);
            },
        );
    }
    print_shared_memory_size(printer, op.shared_memory_size(ir));
    for (opening, name) in [(" module(", op.module(ir)), (" function(", op.function(ir))] {
        if name.is_some() {
            printer.delimited(opening, ")", name, |printer, name| printer.symbol_name(name));
        }
    }
    print_attributions(printer, " workgroup(", workgroup, None);
    print_attributions(printer, " private(", private, None);
    printer.text(" ");
    printer.region(op.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
    printer.attr_dict(*op, &[Launch::MODULE, Launch::FUNCTION, Launch::WORKGROUP_COUNT]);
}

fn verify(ir: &Ir, op: Launch) -> Result {
    let has_cluster = op.cluster_x(ir).or(op.cluster_y(ir)).or(op.cluster_z(ir)).is_some();
    let is_whole = op.cluster(ir).is_some() == has_cluster;
    ensure!(ir, op, is_whole, "needs the size of a cluster along every axis or none");
    let are_indices = |[ids, ..]: &[&[Value]; 3]| ids.iter().all(|id| id.ty(ir) == Type::INDEX);
    let Some([_, workgroup, private]) = op.split_args(ir).filter(are_indices) else {
        return Err(op.error(ir, "needs a body with an argument for each id, size and attribution"));
    };
    verify_attributions(ir, *op, workgroup, AddressSpace::Workgroup)?;
    verify_attributions(ir, *op, private, AddressSpace::Private)
}

fn verify_exits(ir: &Ir, op: Launch) -> Result {
    for last in op.body(ir).blocks(ir).filter_map(|block| block.last(ir)) {
        let is_allowed = last.is::<Terminator>(ir) || !last.edges(ir).is_empty();
        ensure!(ir, last, is_allowed, "can't end a thread: that takes 'gpu.terminator'");
    }
    Ok(())
}
