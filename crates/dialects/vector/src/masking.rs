//! Running one op under a mask.

use gyre_ir_core::interfaces::ModifiesNestedOps;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{ANY, VECTOR};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{InsertPoint, Ir, Op, Result, Type, Value, ensure, ops};

use crate::transfer::{dims_in_memory_order, mask_type};
use crate::types::*;
use crate::{Accumulation, Gather, TransferRead, TransferWrite};

ops! {
    /// Runs a transfer, a gather, a reduction or a product only where a mask is true. A read takes
    /// its other lanes from `fallback`, if there is one.
    Mask = "vector.mask"(mask: MASK, fallback?: VECTOR) -> (outputs: [ANY])
        regions(body)
        .pure().nested_effects().terminated_by(Yield::KIND).no_region_args()
        .implements(&ModifiesNestedOps)
        .syntax(parse, print).verify_regions(verify);

    /// Ends a [`Mask`], with the results of its op.
    Yield = "vector.yield"(values: [ANY])
        .pure().terminator().inside(&[Mask::KIND])
        .format("attr-dict ($values : type($values))?");
}

impl Mask {
    /// The mask that an op runs under.
    pub fn around(ir: &Ir, op: Op) -> Option<Self> {
        op.parent(ir)?.get(ir)
    }

    /// The op that is masked. Without one, the region only yields.
    pub fn masked_op(self, ir: &Ir) -> Option<Op> {
        self.first_nested(ir).filter(|op| !op.is::<Yield>(ir))
    }

    /// What the region yields.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        let end = self.body(ir).entry(ir).and_then(|block| block.last(ir));
        end.map_or(&[], |end| end.operands(ir))
    }

    /// With a fallback, the dimensions of the result that those of the mask run along.
    pub fn result_dims(self, ir: &Ir) -> Vec<usize> {
        match self.masked_op(ir).and_then(|op| op.get::<TransferRead>(ir)) {
            Some(read) => dims_in_memory_order(&read.permutation_map(ir)),
            None => (0..vector_type(ir, self.mask(ir)).dims.len()).collect(),
        }
    }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mask = parser.operand()?;
    let fallback = parser.eat(",").then(|| parser.operand()).transpose()?;
    let region = parser.region(state, &[])?;
    let loc = parser.loc_at(state.offset());
    let ir = parser.ir();
    let block = region.last(ir).unwrap_or_else(|| ir.append_block(region, &[]));
    let last = block.last(ir);
    if !last.is_some_and(|op| op.is::<Yield>(ir)) {
        let results = Vec::from_iter(last.into_iter().flat_map(|op| op.results(ir)));
        Yield::create(&mut ir.builder(InsertPoint::End(block), loc), &results);
    }

    parser.attr_dict(state)?;
    let ty = parser.colon_type()?;
    state.operands.push(parser.resolve(mask, ty)?);
    if parser.eat("->") {
        parser.result_types(&mut state.result_types)?;
    }
    if let Some(fallback) = fallback {
        let Some(&ty) = state.result_types.first() else {
            return Err(parser.error_at(state.offset(), "a mask with a fallback needs a result"));
        };
        state.operands.push(parser.resolve(fallback, ty)?);
    }
    Ok(())
}

fn print(printer: &mut OpPrinter, op: Mask) {
    let ir = printer.ir();
    printer.text(" ");
    printer.values(op.operands(ir));
    printer.delimited(" { ", " }", op.first_nested(ir), OpPrinter::wrapped_op);
    printer.attr_dict(*op, &[]);
    printer.text(" : ");
    printer.ty(op.mask(ir).ty(ir));
    if !op.outputs(ir).is_empty() {
        printer.text(" -> ");
        printer.result_types(op.outputs(ir).types(ir));
    }
}

/// The type of the mask that an op takes, if it can be masked.
fn wanted_mask(ir: &Ir, op: Op) -> Option<Type> {
    Some(if let Some(read) = op.get::<TransferRead>(ir) {
        mask_type(ir, &read.permutation_map(ir), vector_type(ir, read.result(ir)))
    } else if let Some(write) = op.get::<TransferWrite>(ir) {
        mask_type(ir, &write.permutation_map(ir), vector_type(ir, write.value(ir)))
    } else if let Some(gather) = op.get::<Gather>(ir) {
        gather.mask(ir).ty(ir)
    } else {
        vector_of(ir, Accumulation::of(ir, op)?.loops(ir), Type::I1)
    })
}

fn verify(ir: &Ir, op: Mask) -> Result {
    let mask = op.mask(ir).ty(ir);
    ensure!(ir, op, !dims_of(ir, mask).is_empty(), "needs a mask with a dimension");
    ensure!(ir, op, (1..=2).contains(&op.body(ir).ops(ir).count()), "masks at most one op");
    let yielded = op.yielded(ir).iter().map(|value| value.ty(ir));
    same_types(ir, *op, ("what it yields", yielded), ("its results", op.outputs(ir).types(ir)))?;
    let fallback = op.fallback(ir).map(|fallback| fallback.ty(ir));
    let fits = fallback.is_none_or(|ty| op.outputs(ir).types(ir).eq([ty]));
    ensure!(ir, op, fits, "needs one result, with the type of its fallback");

    let Some(masked) = op.masked_op(ir) else {
        let fits = fallback.is_none_or(|ty| dims_of(ir, ty) == dims_of(ir, mask));
        ensure!(ir, op, fits, "needs a mask with the shape of its fallback");
        return Ok(());
    };
    let Some(wanted) = wanted_mask(ir, masked) else {
        return Err(op.error(ir, format_args!("can't mask '{}'", masked.name(ir))));
    };
    ensure!(ir, op, mask == wanted, "needs a mask of {}", wanted.display(ir));
    let passes_on = masked.results(ir).eq(op.yielded(ir).iter().copied());
    ensure!(ir, op, passes_on, "must yield the results of the op that it masks");
    let fits = fallback.is_none() || masked.is::<TransferRead>(ir);
    ensure!(ir, op, fits, "has a fallback, which only 'vector.transfer_read' takes");
    Ok(())
}
