//! Which features the instructions of a binary need.

use std::collections::HashMap;

use rspirv::spirv::{Capability, ExecutionMode, Op, Scope, StorageClass, Word};

use crate::Feature::{self, *};
use crate::{Instruction, instructions};

/// The features that a host must enable for a valid binary, each once.
///
/// Subgroup operations and float controls are properties of a device, which need no enabling.
pub fn required_features(words: &[Word]) -> Vec<Feature> {
    let all = || instructions(words).map_while(Result::ok);
    // Most binaries have no instruction whose types matter, and are spared learning those.
    let depends_on_types = |it: Instruction| is_atomic(it.op) || is_collective(it.op);
    let mut types = Types::default();
    if all().any(|it| depends_on_types(it) || it.op == Op::ReadClockKHR) {
        all().for_each(|instruction| types.learn(instruction));
    }
    let mut features = Vec::new();
    for instruction in all() {
        let needed = [needed_by(instruction, &types), needed_by_types(instruction, &types)];
        for feature in needed.into_iter().flatten() {
            if !features.contains(&feature) {
                features.push(feature);
            }
        }
    }
    features
}

fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

/// The operations of a subgroup that take a value of any type, and give one of that type.
fn is_collective(op: Op) -> bool {
    matches!(op, Op::GroupNonUniformBroadcast | Op::GroupNonUniformBroadcastFirst)
        || (Op::GroupNonUniformShuffle..=Op::GroupNonUniformQuadSwap).contains(&op)
        || matches!(op, Op::GroupNonUniformRotateKHR)
}

fn needed_by(Instruction { op, operands }: Instruction, types: &Types) -> Option<Feature> {
    const WORKGROUP: Word = StorageClass::Workgroup as Word;
    const LOCAL_SIZE_ID: Word = ExecutionMode::LocalSizeId as Word;
    match (op, operands) {
        (Op::Capability, &[word]) => Feature::for_capability(Capability::from_u32(word)?),
        (Op::ExecutionModeId, &[_, LOCAL_SIZE_ID, ..]) => Some(Maintenance4),
        (Op::TypeCooperativeMatrixKHR, _) => Some(ComputeFullSubgroups),
        (Op::Variable, &[_, _, WORKGROUP, _initializer]) => {
            Some(ShaderZeroInitializeWorkgroupMemory)
        }
        (Op::GroupNonUniformRotateKHR, &[_, _, _, _, _, _cluster]) => {
            Some(ShaderSubgroupRotateClustered)
        }
        (Op::ReadClockKHR, &[_, _, scope]) => {
            let is_device = *types.constants.get(&scope)? == Scope::Device as Word;
            Some(if is_device { ShaderDeviceClock } else { ShaderSubgroupClock })
        }
        _ => None,
    }
}

fn needed_by_types(Instruction { op, operands }: Instruction, types: &Types) -> Option<Feature> {
    if is_collective(op) {
        let number = types.numbers.get(operands.first()?)?;
        let is_basic = matches!(number, Number::Integer(32) | Number::Float(32 | 64));
        return (!is_basic).then_some(ShaderSubgroupExtendedTypes);
    }
    if !is_atomic(op) {
        return None;
    }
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
