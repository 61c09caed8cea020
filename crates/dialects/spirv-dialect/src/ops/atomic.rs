//! Atomic accesses and barriers.

use super::prelude::*;
use crate::enums::MemorySemantics;

const UPDATE: &str = "$memory_scope $semantics $pointer, $value attr-dict : type($pointer)";
const ATOMIC: FurtherNeeds = FurtherNeeds(atomic_needs);

ops! {
    /// Combines an integer in memory with a value, and gives what was there before.
    family AtomicUpdate(pointer: POINTER, value = integer_pointee(pointer)) -> (result = value)
        attrs(memory_scope: Angled<Scope>, semantics: Angled<MemorySemantics>)
        .implements(&ATOMIC).verify(verify_semantics).format(UPDATE)
    {
        /// The sum.
        AtomicIAdd = "spirv.AtomicIAdd".implements(&core(Code::AtomicIAdd));
        /// The difference.
        AtomicISub = "spirv.AtomicISub".implements(&core(Code::AtomicISub));
        /// The signed minimum.
        AtomicSMin = "spirv.AtomicSMin".implements(&core(Code::AtomicSMin));
        /// The signed maximum.
        AtomicSMax = "spirv.AtomicSMax".implements(&core(Code::AtomicSMax));
        /// The unsigned minimum.
        AtomicUMin = "spirv.AtomicUMin".implements(&core(Code::AtomicUMin));
        /// The unsigned maximum.
        AtomicUMax = "spirv.AtomicUMax".implements(&core(Code::AtomicUMax));
        /// Bitwise and.
        AtomicAnd = "spirv.AtomicAnd".implements(&core(Code::AtomicAnd));
        /// Bitwise or.
        AtomicOr = "spirv.AtomicOr".implements(&core(Code::AtomicOr));
        /// Bitwise exclusive or.
        AtomicXor = "spirv.AtomicXor".implements(&core(Code::AtomicXor));
    }

    /// Combines a float in memory with a value, and gives what was there before.
    family AtomicFloatUpdate(pointer: POINTER, value = float_pointee(pointer)) -> (result = value)
        attrs(memory_scope: Angled<Scope>, semantics: Angled<MemorySemantics>)
        .implements(&ATOMIC).verify(verify_semantics).format(UPDATE)
    {
        /// The sum.
        AtomicFAdd = "spirv.EXT.AtomicFAdd".implements(&by_width(Code::AtomicFAddEXT));
        /// The minimum.
        AtomicFMin = "spirv.EXT.AtomicFMin".implements(&by_width(Code::AtomicFMinEXT));
        /// The maximum.
        AtomicFMax = "spirv.EXT.AtomicFMax".implements(&by_width(Code::AtomicFMaxEXT));
    }

    /// Changes an integer in memory by one, and gives what was there before.
    family AtomicStep(pointer: POINTER) -> (result = integer_pointee(pointer))
        attrs(memory_scope: Angled<Scope>, semantics: Angled<MemorySemantics>)
        .implements(&ATOMIC).verify(verify_semantics)
        .format("$memory_scope $semantics $pointer attr-dict : type($pointer)")
    {
        /// Adds one.
        AtomicIIncrement = "spirv.AtomicIIncrement".implements(&core(Code::AtomicIIncrement));
        /// Subtracts one.
        AtomicIDecrement = "spirv.AtomicIDecrement".implements(&core(Code::AtomicIDecrement));
    }

    /// Stores `value` if memory holds `comparator`, and gives what was there before.
    family AtomicCompare(pointer: POINTER, value = integer_pointee(pointer), comparator = value)
        -> (result = value)
        attrs(
            memory_scope: Angled<Scope>,
            equal_semantics: Angled<MemorySemantics>,
            unequal_semantics: Angled<MemorySemantics>,
        )
        .implements(&ATOMIC).verify(verify_semantics)
        .format("$memory_scope $equal_semantics $unequal_semantics $pointer, $value, $comparator \
            attr-dict : type($pointer)")
    {
        /// The usual form.
        AtomicCompareExchange = "spirv.AtomicCompareExchange"
            .implements(&core(Code::AtomicCompareExchange));
        /// The same, as OpenCL's older versions name it.
        AtomicCompareExchangeWeak = "spirv.AtomicCompareExchangeWeak"
            .implements(&core(Code::AtomicCompareExchangeWeak));
    }

    /// Stores a number, and gives what was there before.
    AtomicExchange = "spirv.AtomicExchange"(pointer: POINTER, value = number_pointee(pointer))
        -> (result = value)
        attrs(memory_scope: Angled<Scope>, semantics: Angled<MemorySemantics>)
        .implements(&core(Code::AtomicExchange)).implements(&ATOMIC).verify(verify_semantics)
        .format(UPDATE);

    /// Loads a number.
    AtomicLoad = "spirv.AtomicLoad"(pointer: POINTER) -> (result = number_pointee(pointer))
        attrs(memory_scope: Angled<Scope>, semantics: Angled<MemorySemantics>)
        .implements(&core(Code::AtomicLoad)).implements(&ATOMIC).verify(verify_semantics)
        .format("$memory_scope $semantics $pointer attr-dict : type($pointer)");

    /// Stores a number.
    AtomicStore = "spirv.AtomicStore"(pointer: POINTER, value = number_pointee(pointer))
        attrs(memory_scope: Angled<Scope>, semantics: Angled<MemorySemantics>)
        .implements(&core(Code::AtomicStore)).implements(&ATOMIC).verify(verify_semantics)
        .format(UPDATE);

    /// Waits for the other invocations in a scope, and orders memory accesses.
    ControlBarrier = "spirv.ControlBarrier"()
        attrs(
            execution_scope: Angled<Scope>,
            memory_scope: Angled<Scope>,
            memory_semantics: Angled<MemorySemantics>,
        )
        .convergent().implements(&core(Code::ControlBarrier)).verify(verify_semantics)
        .format("$execution_scope, $memory_scope, $memory_semantics attr-dict");

    /// Orders memory accesses.
    MemoryBarrier = "spirv.MemoryBarrier"()
        attrs(memory_scope: Angled<Scope>, memory_semantics: Angled<MemorySemantics>)
        .implements(&core(Code::MemoryBarrier)).verify(verify_semantics)
        .format("$memory_scope, $memory_semantics attr-dict");

    /// One half of a control barrier.
    family SplitBarrier()
        attrs(
            execution_scope: Angled<Scope>,
            memory_scope: Angled<Scope>,
            memory_semantics: Angled<MemorySemantics>,
        )
        .convergent().format("$execution_scope $memory_scope $memory_semantics attr-dict")
    {
        /// Says that this invocation has come, and goes on.
        ControlBarrierArrive = "spirv.INTEL.ControlBarrierArrive"
            .implements(&core(Code::ControlBarrierArriveINTEL));
        /// Waits until all have come.
        ControlBarrierWait = "spirv.INTEL.ControlBarrierWait"
            .implements(&core(Code::ControlBarrierWaitINTEL));
    }
}

fn integer_pointee(cx: &Context, pointer: Type) -> Option<Type> {
    pointee(cx, pointer).filter(|&ty| (INTEGER.accepts)(cx, ty))
}

fn float_pointee(cx: &Context, pointer: Type) -> Option<Type> {
    pointee(cx, pointer).filter(|&ty| (FLOAT.accepts)(cx, ty))
}

fn number_pointee(cx: &Context, pointer: Type) -> Option<Type> {
    pointee(cx, pointer).filter(|&ty| (NUMBER.accepts)(cx, ty))
}

fn verify_semantics(ir: &Ir, op: Op) -> Result {
    let mut all = op.attrs(ir).iter().filter_map(|&attr| MemorySemantics::from_attr(ir, attr?));
    all.try_for_each(|semantics| one_ordering(ir, op, semantics))
}

fn one_ordering(ir: &Ir, op: Op, semantics: MemorySemantics) -> Result {
    let orderings = MemorySemantics::ACQUIRE
        | MemorySemantics::RELEASE
        | MemorySemantics::ACQUIRE_RELEASE
        | MemorySemantics::SEQUENTIALLY_CONSISTENT;
    ensure!(
        ir,
        op,
        (semantics & orderings).bits().count_ones() <= 1,
        "can have only one of Acquire, Release, AcquireRelease and SequentiallyConsistent"
    );
    Ok(())
}

/// The grammar lists a capability for each width, and [`atomic_needs`] picks the one that applies.
const fn by_width(opcode: Code) -> crate::Instruction {
    core(opcode).needing(crate::Needs::NOTHING)
}

fn atomic_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    let Some(ty) = pointee(ir, op.operands(ir)[0].ty(ir)) else { return };
    let (is_add, is_float) = (op.is::<AtomicFAdd>(ir), op.is::<AtomicFloatUpdate>(ir));
    requirements.add(match ty.bit_width(ir) {
        Some(16) if is_add => needs!(_[AtomicFloat16AddEXT][EXT_shader_atomic_float16_add]),
        Some(32) if is_add => needs!(_[AtomicFloat32AddEXT][EXT_shader_atomic_float_add]),
        Some(64) if is_add => needs!(_[AtomicFloat64AddEXT][EXT_shader_atomic_float_add]),
        Some(16) if is_float => needs!(_ [AtomicFloat16MinMaxEXT] []),
        Some(32) if is_float => needs!(_ [AtomicFloat32MinMaxEXT] []),
        Some(64) if is_float => needs!(_ [AtomicFloat64MinMaxEXT] []),
        Some(64) if types::is_integer(ir, ty) => needs!(V1_0 [Int64Atomics] []),
        _ => return,
    });
    if is_add {
        requirements.add(needs!(_ [] [EXT_shader_atomic_float_add]));
    }
}
