//! Kernels, and the functions that they call.

use gyre_ir_core::attrs::{ArrayOf, AttrCodec, DictionaryAttr, Flag, SymbolName};
use gyre_ir_core::parse::{Argument, OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::types::{FunctionType, MemRefType};
use gyre_ir_core::{Attr, Function, Ir, Op, OpView, Result, Slot, Value, ensure, ops};

use crate::attrs::{KNOWN_BLOCK_SIZE, KNOWN_GRID_SIZE};
use crate::{AddressSpace, Module, Sizes};

ops! {
    /// A function on the device. The host can launch it if it is a kernel.
    ///
    /// After the declared arguments, its body has *attributions*: buffers that exist while it
    /// runs, first those that a block shares and then those of each thread.
    Func = "gpu.func"()
        attrs(
            sym_name: SymbolName,
            function_type: FunctionType,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
            kernel as "gpu.kernel": Flag,
            workgroup_count as "workgroup_attributions": i64 = 0,
            workgroup_attrs as "workgroup_attrib_attrs": Option<ArrayOf<DictionaryAttr>>,
            private_attrs as "private_attrib_attrs": Option<ArrayOf<DictionaryAttr>>,
            known_block_size: Option<Sizes>,
            known_grid_size: Option<Sizes>,
            known_cluster_size: Option<Sizes>,
        )
        regions(body)
        .function().affine_scope().inside(&[Module::KIND]).syntax(parse, print).verify(verify)
        .outside_properties(&[Func::SYM_NAME, Func::KERNEL, Func::WORKGROUP_COUNT]);

    /// Ends a [`Func`], with its results.
    Return = "gpu.return"(values: [ANY])
        .pure().terminator().inside(&[Func::KIND])
        .format("attr-dict ($values : type($values))?").verify(Function::verify_return);
}

impl Func {
    /// The view that all kinds of function share.
    pub fn as_function(self) -> Function {
        Function::assume(*self)
    }

    /// The threads of a block, from `known_block_size` or `gpu.known_block_size`.
    pub fn stated_block_size(self, ir: &Ir) -> Option<[u32; 3]> {
        let discardable = || Sizes::decode(ir, self.attr_named(ir, KNOWN_BLOCK_SIZE)?);
        self.known_block_size(ir).or_else(discardable)
    }

    /// The blocks of the grid, from `known_grid_size` or `gpu.known_grid_size`.
    pub fn stated_grid_size(self, ir: &Ir) -> Option<[u32; 3]> {
        let discardable = || Sizes::decode(ir, self.attr_named(ir, KNOWN_GRID_SIZE)?);
        self.known_grid_size(ir).or_else(discardable)
    }

    /// Removes what [`Func::stated_grid_size`] reads.
    pub fn forget_grid_size(self, ir: &mut Ir) {
        self.set_known_grid_size(ir, None);
        ir.set_attr_named(*self, KNOWN_GRID_SIZE, None);
    }

    /// The buffers that the threads of a block share.
    pub fn workgroup_attributions(self, ir: &Ir) -> &[Value] {
        &self.attributions(ir)[..self.workgroup_count(ir) as usize]
    }

    /// The buffers that each thread has to itself.
    pub fn private_attributions(self, ir: &Ir) -> &[Value] {
        &self.attributions(ir)[self.workgroup_count(ir) as usize..]
    }

    fn attributions(self, ir: &Ir) -> &[Value] {
        let declared = self.as_function().signature(ir).inputs.len();
        self.body(ir).entry(ir).and_then(|entry| entry.args(ir).get(declared..)).unwrap_or(&[])
    }
}

/// Reads `keyword(%name : type, ...)`, if it is next.
pub(crate) fn parse_attributions<'s>(
    parser: &mut OpParser<'s>,
    keyword: &str,
) -> Result<Vec<Argument<'s>>> {
    match parser.eat_keyword(keyword) {
        true => parser.delimited("(", ")", OpParser::argument_with_attrs),
        false => Ok(Vec::new()),
    }
}

/// Prints what [`parse_attributions`] reads, from `opening` on.
pub(crate) fn print_attributions(
    printer: &mut OpPrinter,
    opening: &str,
    buffers: &[Value],
    attrs: Option<Vec<DictionaryAttr>>,
) {
    if buffers.is_empty() {
        return;
    }
    let attrs = attrs.unwrap_or_default();
    printer.delimited(opening, ")", buffers.iter().enumerate(), |printer, (index, &buffer)| {
        printer.typed_values(&[buffer]);
        printer.optional_dictionary(attrs.get(index).map_or(&[], DictionaryAttr::entries));
    });
}

/// Checks that some attributions are memrefs, and in no other address space than `space`.
pub(crate) fn verify_attributions(ir: &Ir, op: Op, all: &[Value], space: AddressSpace) -> Result {
    for buffer in all {
        let Some(ty) = buffer.ty(ir).get::<MemRefType>(ir) else {
            return Err(op.error(ir, "has an attribution that is not a ranked memref"));
        };
        let found = ty.memory_space.and_then(|found| AddressSpace::decode(ir, found));
        let fits = found.is_none_or(|found| found == space);
        ensure!(ir, op, fits, "has an attribution in another address space than {space:?}");
    }
    Ok(())
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let cx = parser.context();
    let mut args = Function::parse_header(parser, state)?;
    let signature = state.get(Function::TYPE).and_then(|ty| FunctionType::decode(cx, ty));
    if signature.is_some_and(|signature| signature.inputs.len() != args.len()) {
        return Err(parser.error_at(state.offset(), "the arguments of a 'gpu.func' need names"));
    }
    let workgroup = parse_attributions(parser, "workgroup")?;
    let private = parse_attributions(parser, "private")?;
    state.set(Func::WORKGROUP_COUNT, i64::encode(cx, workgroup.len() as i64));
    for (slot, buffers) in [(Func::WORKGROUP_ATTRS, workgroup), (Func::PRIVATE_ATTRS, private)] {
        state.set(slot, Function::dictionaries(cx, buffers.iter().map(|buffer| buffer.attrs)));
        args.extend(buffers);
    }
    state.set(Func::KERNEL, parser.eat_keyword("kernel").then_some(Attr::UNIT));
    Function::parse_rest(parser, state, &args)
}

fn print(printer: &mut OpPrinter, op: Func) {
    let ir = printer.ir();
    op.as_function().print_header(printer);
    print_attributions(
        printer,
        " workgroup(",
        op.workgroup_attributions(ir),
        op.workgroup_attrs(ir),
    );
    print_attributions(printer, " private(", op.private_attributions(ir), op.private_attrs(ir));
    printer.text(if op.kernel(ir) { " kernel" } else { "" });
    let shown = [Func::KERNEL, Func::WORKGROUP_COUNT, Func::WORKGROUP_ATTRS, Func::PRIVATE_ATTRS];
    let name = |slot: Slot| Func::KIND.signature().attrs[usize::from(slot.0)].name;
    op.as_function().print_rest(printer, &shown.map(name));
}

fn verify(ir: &Ir, op: Func) -> Result {
    ensure!(ir, op, !op.body(ir).is_empty(ir), "needs a body");
    let has_results = !op.as_function().signature(ir).results.is_empty();
    ensure!(ir, op, !(op.kernel(ir) && has_results), "is a kernel, so it can't have results");
    let count = op.workgroup_count(ir);
    let has_all = (0..=op.attributions(ir).len() as i64).contains(&count);
    ensure!(ir, op, has_all, "doesn't have {count} workgroup attributions");
    verify_attributions(ir, *op, op.workgroup_attributions(ir), AddressSpace::Workgroup)?;
    verify_attributions(ir, *op, op.private_attributions(ir), AddressSpace::Private)
}
