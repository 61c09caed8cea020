//! Which features the instructions of a binary need.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Deref;

use rspirv::spirv::{Capability, ExecutionMode, Op, Scope, StorageClass, Word};

use crate::Feature::{self, *};
use crate::instructions::{Instruction, instructions, undecoded};

/// The features that a host must enable for a valid binary, each once.
///
/// Subgroup operations and float controls are properties of a device, which need no enabling.
pub fn required_features(words: &[Word]) -> Vec<Feature> {
    // Most binaries have no instruction whose types matter, and are spared learning those.
    let types = LazyCell::new(|| Types::of(words));
    let mut features = Vec::new();
    let mut add = |feature| {
        if !features.contains(&feature) {
            features.push(feature);
        }
    };
    for (opcode, operands) in undecoded(words).map_while(Result::ok) {
        if let (ROTATE, [_, _, _, _, _, _cluster]) = (opcode, operands) {
            add(ShaderSubgroupRotateClustered);
        }
        if let Some(feature) = needed_by(opcode, operands, &types) {
            add(feature);
        }
    }
    features
}

// Opcodes are matched as numbers, since decoding each would take longer than all the rest.
const CAPABILITY: Word = Op::Capability as Word;
const EXECUTION_MODE_ID: Word = Op::ExecutionModeId as Word;
const MATRIX_TYPE: Word = Op::TypeCooperativeMatrixKHR as Word;
const VARIABLE: Word = Op::Variable as Word;
const READ_CLOCK: Word = Op::ReadClockKHR as Word;
const ROTATE: Word = Op::GroupNonUniformRotateKHR as Word;
const BROADCAST: Word = Op::GroupNonUniformBroadcast as Word;
const BROADCAST_FIRST: Word = Op::GroupNonUniformBroadcastFirst as Word;
const SHUFFLE: Word = Op::GroupNonUniformShuffle as Word;
const QUAD_SWAP: Word = Op::GroupNonUniformQuadSwap as Word;
const ATOMIC_LOAD: Word = Op::AtomicLoad as Word;
const ATOMIC_XOR: Word = Op::AtomicXor as Word;
const ATOMIC_FLOAT_ADD: Word = Op::AtomicFAddEXT as Word;
const ATOMIC_FLOAT_MIN: Word = Op::AtomicFMinEXT as Word;
const ATOMIC_FLOAT_MAX: Word = Op::AtomicFMaxEXT as Word;

fn needed_by(
    opcode: Word,
    operands: &[Word],
    types: &impl Deref<Target = Types>,
) -> Option<Feature> {
    const WORKGROUP: Word = StorageClass::Workgroup as Word;
    const LOCAL_SIZE_ID: Word = ExecutionMode::LocalSizeId as Word;
    match (opcode, operands) {
        (CAPABILITY, &[word]) => Feature::for_capability(Capability::from_u32(word)?),
        (EXECUTION_MODE_ID, &[_, LOCAL_SIZE_ID, ..]) => Some(Maintenance4),
        (MATRIX_TYPE, _) => Some(ComputeFullSubgroups),
        (VARIABLE, &[_, _, WORKGROUP, _initializer]) => Some(ShaderZeroInitializeWorkgroupMemory),
        (READ_CLOCK, &[_, _, scope]) => {
            let is_device = *types.constants.get(&scope)? == Scope::Device as Word;
            Some(if is_device { ShaderDeviceClock } else { ShaderSubgroupClock })
        }
        // These take a value of any type, and give one of that type.
        (BROADCAST | BROADCAST_FIRST | SHUFFLE..=QUAD_SWAP | ROTATE, [ty, ..]) => {
            let number = types.numbers.get(ty)?;
            let is_basic = matches!(number, Number::Integer(32) | Number::Float(32 | 64));
            (!is_basic).then_some(ShaderSubgroupExtendedTypes)
        }
        (ATOMIC_LOAD..=ATOMIC_XOR | ATOMIC_FLOAT_ADD | ATOMIC_FLOAT_MIN | ATOMIC_FLOAT_MAX, _) => {
            needed_by_atomic(Op::from_u32(opcode)?, operands, types)
        }
        _ => None,
    }
}

fn needed_by_atomic(op: Op, operands: &[Word], types: &Types) -> Option<Feature> {
    let pointer = operands.get(if op == Op::AtomicStore { 0 } else { 2 })?;
    let &Pointer { is_shared, pointee } = types.pointers.get(pointer)?;
    let [in_buffer, in_shared] = atomic_features(op, *types.numbers.get(&pointee)?)?;
    Some(if is_shared { in_shared } else { in_buffer })
}

/// The feature for an atomic on a buffer, and that for one on workgroup memory.
fn atomic_features(op: Op, number: Number) -> Option<[Feature; 2]> {
    use Number::{Float, Integer};
    use Op::{AtomicFAddEXT as Add, AtomicFMaxEXT as Max, AtomicFMinEXT as Min};
    Some(match (number, op) {
        (Integer(64), _) => [ShaderBufferInt64Atomics, ShaderSharedInt64Atomics],
        (Float(16), Add) => [ShaderBufferFloat16AtomicAdd, ShaderSharedFloat16AtomicAdd],
        (Float(16), Min | Max) => {
            [ShaderBufferFloat16AtomicMinMax, ShaderSharedFloat16AtomicMinMax]
        }
        (Float(16), _) => [ShaderBufferFloat16Atomics, ShaderSharedFloat16Atomics],
        (Float(32), Add) => [ShaderBufferFloat32AtomicAdd, ShaderSharedFloat32AtomicAdd],
        (Float(32), Min | Max) => {
            [ShaderBufferFloat32AtomicMinMax, ShaderSharedFloat32AtomicMinMax]
        }
        (Float(32), _) => [ShaderBufferFloat32Atomics, ShaderSharedFloat32Atomics],
        (Float(64), Add) => [ShaderBufferFloat64AtomicAdd, ShaderSharedFloat64AtomicAdd],
        (Float(64), Min | Max) => {
            [ShaderBufferFloat64AtomicMinMax, ShaderSharedFloat64AtomicMinMax]
        }
        (Float(64), _) => [ShaderBufferFloat64Atomics, ShaderSharedFloat64Atomics],
        _ => return None,
    })
}

/// A type of number, with its width.
#[derive(Clone, Copy)]
enum Number {
    Integer(Word),
    Float(Word),
}

#[derive(Clone, Copy)]
struct Pointer {
    is_shared: bool,
    pointee: Word,
}

/// What is known of each id.
#[derive(Default)]
struct Types {
    /// The types of numbers, and of vectors of them.
    numbers: HashMap<Word, Number>,
    /// The types of pointers, and the values that have them.
    pointers: HashMap<Word, Pointer>,
    constants: HashMap<Word, Word>,
}

impl Types {
    fn of(words: &[Word]) -> Self {
        let mut types = Self::default();
        for instruction in instructions(words).map_while(Result::ok) {
            types.learn(instruction);
        }
        types
    }

    fn learn(&mut self, instruction: Instruction) {
        match (instruction.op, instruction.operands) {
            (Op::TypeInt, &[id, width, ..]) => _ = self.numbers.insert(id, Number::Integer(width)),
            (Op::TypeFloat, &[id, width, ..]) => _ = self.numbers.insert(id, Number::Float(width)),
            (Op::TypeVector, &[id, lane, _]) if let Some(&number) = self.numbers.get(&lane) => {
                self.numbers.insert(id, number);
            }
            (Op::TypePointer, &[id, class, pointee]) => {
                let is_shared = class == StorageClass::Workgroup as Word;
                self.pointers.insert(id, Pointer { is_shared, pointee });
            }
            (Op::Constant, &[_, id, value]) => _ = self.constants.insert(id, value),
            _ => {
                if let Some((ty, id)) = instruction.typed_result()
                    && let Some(&pointer) = self.pointers.get(&ty)
                {
                    self.pointers.insert(id, pointer);
                }
            }
        }
    }
}
