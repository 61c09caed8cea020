//! Specialization constants that are computed from others.

use gyre_ir_core::InsertPoint;

use super::prelude::*;
use super::*;

ops! {
    /// One op on constants, which is evaluated when the module is specialized. Its region holds
    /// that op and a [`Yield`] of the result.
    SpecConstantOperation = "spirv.SpecConstantOperation"() -> (result: ANY)
        regions(body)
        .pure().terminated_by(Yield::KIND).no_region_args().opaque_regions()
        .syntax(parse, print).verify(in_function).verify_regions(verify);

    /// Ends the region of a [`SpecConstantOperation`].
    Yield = "spirv.mlir.yield"(value: ANY)
        .pure().terminator().inside(&[SpecConstantOperation::KIND])
        .format("attr-dict $value : type($value)");
}

impl SpecConstantOperation {
    /// The op that computes the value.
    ///
    /// # Panics
    /// If there is none, which the verifier refuses.
    pub fn wrapped(self, ir: &Ir) -> Op {
        self.body(ir).ops(ir).next().expect("the region has an op")
    }

    /// Whether an op is one that can be evaluated at specialization, in a shader.
    pub fn can_wrap(ir: &Ir, op: Op) -> bool {
        let others = [SNegate::KIND, Not::KIND, LogicalNot::KIND, FConvert::KIND, Select::KIND];
        let composites = [CompositeExtract::KIND, CompositeInsert::KIND, VectorShuffle::KIND];
        op.is::<IntegerArithmetic>(ir)
            || op.is::<IntegerRemainder>(ir)
            || op.is::<IntegerComparison>(ir)
            || op.is::<IntegerResize>(ir)
            || op.is::<Bitwise>(ir)
            || op.is::<Shift>(ir)
            || op.is::<Logical>(ir)
            || others.iter().chain(&composites).any(|&kind| kind == op.kind(ir))
    }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    parser.expect_keyword("wraps")?;
    let (start, region) = (parser.offset(), parser.ir().create_region());
    let block = parser.ir().append_block(region, &[]);
    let wrapped = parser.wrapped_op(block)?;
    if wrapped.results(parser.ir()).len() != 1 {
        return Err(parser.error_at(start, "the wrapped op must have one result"));
    }
    let ir = parser.ir();
    let (value, loc) = (wrapped.result(ir), wrapped.loc(ir));
    Yield::create(&mut ir.builder(InsertPoint::End(block), loc), value);
    state.result_types.push(value.ty(ir));
    state.regions.push(region);
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: SpecConstantOperation) {
    printer.text(" wraps ");
    printer.generic_op(op.wrapped(printer.ir()));
    printer.attr_dict(*op, &[]);
}

fn verify(ir: &Ir, op: SpecConstantOperation) -> Result {
    let mut ops = op.body(ir).ops(ir);
    let (Some(wrapped), Some(end), None) = (ops.next(), ops.next(), ops.next()) else {
        return Err(op.error(ir, "needs exactly one op before its spirv.mlir.yield"));
    };
    let name = wrapped.name(ir);
    ensure!(ir, op, SpecConstantOperation::can_wrap(ir, wrapped), "can't wrap '{name}'");
    let kinds = [Constant::KIND, ReferenceOf::KIND, SpecConstantOperation::KIND];
    for operand in wrapped.operands(ir) {
        let is_constant = operand.defining_op(ir).is_some_and(|op| kinds.contains(&op.kind(ir)));
        ensure!(ir, op, is_constant, "needs constants for the operands of '{name}'");
    }
    let value = wrapped.result(ir);
    ensure!(ir, op, end.operands(ir) == [value], "must yield the result of '{name}'");
    expect_type(ir, *op, "its result", op.result(ir).ty(ir), value.ty(ir))
}
