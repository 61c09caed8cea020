//! Ops that all invocations of a workgroup or a subgroup execute together.

use super::memory::ClassAndPointer;
use super::prelude::*;
use crate::enums::GroupOperation;

const REDUCTION: &str = "$execution_scope $group_operation $value attr-dict : type($value)";

ops! {
    /// The value that one invocation has.
    GroupBroadcast = "spirv.GroupBroadcast"(value: VALUE, local_id: INTEGERS) -> (result = value)
        attrs(execution_scope: Angled<Scope>)
        .convergent().implements(&core(Code::GroupBroadcast)).verify(verify_broadcast)
        .format("$execution_scope $value, $local_id attr-dict : type(operands)");

    /// Reduces or scans an integer across the group.
    family GroupIntegerArithmetic(value: INTEGERS) -> (result = value)
        attrs(execution_scope: Angled<Scope>, group_operation: Angled<GroupOperation>)
        .convergent().verify(group_scope).format(REDUCTION)
    {
        /// The sum.
        GroupIAdd = "spirv.GroupIAdd".implements(&core(Code::GroupIAdd));
        /// The product.
        GroupIMul = "spirv.KHR.GroupIMul".implements(&core(Code::GroupIMulKHR));
        /// The signed minimum.
        GroupSMin = "spirv.GroupSMin".implements(&core(Code::GroupSMin));
        /// The signed maximum.
        GroupSMax = "spirv.GroupSMax".implements(&core(Code::GroupSMax));
        /// The unsigned minimum.
        GroupUMin = "spirv.GroupUMin".implements(&core(Code::GroupUMin));
        /// The unsigned maximum.
        GroupUMax = "spirv.GroupUMax".implements(&core(Code::GroupUMax));
    }

    /// Reduces or scans a float across the group.
    family GroupFloatArithmetic(value: FLOATS) -> (result = value)
        attrs(execution_scope: Angled<Scope>, group_operation: Angled<GroupOperation>)
        .convergent().verify(group_scope).format(REDUCTION)
    {
        /// The sum.
        GroupFAdd = "spirv.GroupFAdd".implements(&core(Code::GroupFAdd));
        /// The product.
        GroupFMul = "spirv.KHR.GroupFMul".implements(&core(Code::GroupFMulKHR));
        /// The minimum.
        GroupFMin = "spirv.GroupFMin".implements(&core(Code::GroupFMin));
        /// The maximum.
        GroupFMax = "spirv.GroupFMax".implements(&core(Code::GroupFMax));
    }

    /// A bit for each invocation of the subgroup, set where a condition holds.
    SubgroupBallot = "spirv.KHR.SubgroupBallot"(predicate = Type::I1) -> (result: FOUR_WORDS)
        .convergent()
        .implements(&core(Code::SubgroupBallotKHR)).format("$predicate attr-dict : type($result)");

    /// Reads a block of memory, with consecutive elements for consecutive invocations.
    SubgroupBlockRead = "spirv.INTEL.SubgroupBlockRead"(pointer: POINTER) -> (value: VALUE)
        .convergent().implements(&core(Code::SubgroupBlockReadINTEL))
        .verify(|ir, op: SubgroupBlockRead| verify_block(ir, *op, op.value(ir)))
        .format("$pointer attr-dict : type($pointer) -> type($value)");

    /// Writes a block of memory, with consecutive elements from consecutive invocations.
    SubgroupBlockWrite = "spirv.INTEL.SubgroupBlockWrite"(pointer: POINTER, value: VALUE)
        .generic_if_annotated().convergent()
        .implements(&core(Code::SubgroupBlockWriteINTEL)).syntax(parse_write, print_write)
        .verify(|ir, op: SubgroupBlockWrite| verify_block(ir, *op, op.value(ir)));
}

fn verify_broadcast(ir: &Ir, op: GroupBroadcast) -> Result {
    let lanes = types::lanes(ir, op.local_id(ir).ty(ir));
    ensure!(ir, op, lanes <= 3, "needs an id of at most three lanes, not {lanes}");
    group_scope(ir, *op)
}

fn verify_block(ir: &Ir, op: Op, value: Value) -> Result {
    let element = pointee(ir, op.operands(ir)[0].ty(ir)).expect("the first operand is a pointer");
    expect_type(ir, op, "the lanes of its value", value.ty(ir).scalar(ir), element)
}

fn parse_write(parser: &mut OpParser, state: &mut OpState) -> Result {
    let pointer = ClassAndPointer::parse(parser)?;
    parser.expect(",")?;
    let (value, ty) = (parser.operand()?, parser.colon_type()?);
    let element = ty.scalar(parser.context());
    state.operands.extend([pointer.resolve(parser, element)?, parser.resolve(value, ty)?]);
    parser.attr_dict(state)
}

fn print_write(printer: &mut OpPrinter, op: SubgroupBlockWrite) {
    let ir = printer.ir();
    ClassAndPointer::print(printer, op.pointer(ir));
    printer.text(", ");
    printer.typed_values(&[op.value(ir)]);
    printer.attr_dict(*op, &[]);
}
