//! What an entry point asks of the device and of a dispatch.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::CString;

use ash::vk::DescriptorType;
use gyre_vulkan_features::Instruction;
use rspirv::spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass, Word,
};

use crate::Slot;
use crate::error::{Error, Malformed, Result};
use crate::module::{Module, leading_ids, string};

const FLOAT_CONTROLS: [ExecutionMode; 5] = [
    ExecutionMode::SignedZeroInfNanPreserve,
    ExecutionMode::DenormPreserve,
    ExecutionMode::DenormFlushToZero,
    ExecutionMode::RoundingModeRTE,
    ExecutionMode::RoundingModeRTZ,
];

/// The needs of one compute entry point.
#[derive(Default)]
pub(crate) struct Interface {
    pub name: CString,
    pub capabilities: Vec<Capability>,
    pub workgroup_size: [u32; 3],
    /// A lower bound, since the driver chooses the padding.
    pub workgroup_bytes: u64,
    pub push_constant_bytes: u64,
    /// The execution modes for floats, each with the width that it is for.
    pub float_controls: Vec<(ExecutionMode, u32)>,
    /// The buffers that the entry point uses.
    pub descriptors: BTreeMap<Slot, Descriptor>,
}

/// What the variables at one binding say of it.
pub(crate) struct Descriptor {
    pub ty: DescriptorType,
    pub is_writable: bool,
    /// Whether the kernel can tell its length more exactly than in words.
    pub has_narrow_array: bool,
}

impl Interface {
    pub fn of(module: &Module<'_>, name: &str, constants: &[(u32, &[u8])]) -> Result<Self> {
        let low_word =
            |&(id, bytes): &(u32, &[u8])| Some((id, u32::from_le_bytes(*bytes.first_chunk()?)));
        let specialized = constants.iter().filter_map(low_word).collect();
        let mut facts = Facts { specialized, ..Facts::default() };
        for &instruction in &module.instructions {
            facts.learn(instruction);
        }
        let (function, name) = facts.entry_point(name)?;
        let mut interface = Self {
            name,
            capabilities: std::mem::take(&mut facts.capabilities),
            workgroup_size: facts.workgroup_size(function).ok_or(Malformed::WorkgroupSize)?,
            float_controls: facts.float_controls.remove(&function).unwrap_or_default(),
            ..Self::default()
        };
        for id in facts.reachable_from(function) {
            interface.add_if_variable(&facts, id)?;
        }
        Ok(interface)
    }

    pub fn last_set(&self) -> u32 {
        self.descriptors.last_key_value().map_or(0, |(slot, _)| slot.set)
    }

    fn add_if_variable(&mut self, facts: &Facts<'_>, id: Word) -> Result<()> {
        let Some(&(class, ty)) = facts.variables.get(&id) else {
            return Ok(());
        };
        let (is_block, storage) =
            (facts.is_decorated(ty, Decoration::Block), DescriptorType::STORAGE_BUFFER);
        let descriptor_type = match class {
            StorageClass::Workgroup => {
                self.workgroup_bytes = self.workgroup_bytes.saturating_add(facts.size(ty));
                return Ok(());
            }
            StorageClass::PushConstant => {
                self.push_constant_bytes = self.push_constant_bytes.max(facts.size(ty));
                return Ok(());
            }
            StorageClass::StorageBuffer => is_block.then_some(storage),
            StorageClass::Uniform if is_block => Some(DescriptorType::UNIFORM_BUFFER),
            StorageClass::Uniform => {
                facts.is_decorated(ty, Decoration::BufferBlock).then_some(storage)
            }
            StorageClass::UniformConstant => None,
            _ => return Ok(()),
        };
        let set = facts.decoration(id, Decoration::DescriptorSet).unwrap_or(0);
        let slot = Slot { set, binding: facts.decoration(id, Decoration::Binding).unwrap_or(0) };
        let Some(descriptor_type) = descriptor_type else {
            return Err(Error::UnsupportedResource(slot));
        };
        let new = Descriptor { ty: descriptor_type, is_writable: false, has_narrow_array: false };
        let descriptor = self.descriptors.entry(slot).or_insert(new);
        descriptor.is_writable |= !facts.is_decorated(id, Decoration::NonWritable);
        descriptor.has_narrow_array |= facts.narrow_arrays.contains(&ty);
        if descriptor.ty == descriptor_type {
            Ok(())
        } else {
            Err(Error::UnsupportedResource(slot))
        }
    }
}

/// What one pass over a module learns. SPIR-V puts decorations before types, and types and
/// constants before their uses.
#[derive(Default)]
struct Facts<'w> {
    capabilities: Vec<Capability>,
    entry_points: Vec<(Word, Vec<u8>)>,
    modes: HashMap<(Word, ExecutionMode), &'w [Word]>,
    float_controls: HashMap<Word, Vec<(ExecutionMode, u32)>>,
    decorations: HashMap<(Word, Decoration), &'w [Word]>,
    member_offsets: HashMap<(Word, u32), u32>,
    /// The size in bytes of each type that has one.
    sizes: HashMap<Word, u64>,
    pointees: HashMap<Word, Word>,
    /// The runtime arrays whose elements aren't whole words, and the structs that end in one.
    narrow_arrays: BTreeSet<Word>,
    /// The values that the host gives to specialization constants, by their ids.
    specialized: HashMap<u32, u32>,
    constants: HashMap<Word, u32>,
    /// The components of the `WorkgroupSize` built-in, which overrides execution modes.
    workgroup_size: Option<&'w [Word]>,
    /// The storage class and pointee type of each variable.
    variables: HashMap<Word, (StorageClass, Word)>,
    /// The ids that each function mentions.
    mentions: HashMap<Word, Vec<Word>>,
    current_function: Option<Word>,
}

impl<'w> Facts<'w> {
    /// Records an instruction. Gives up on it, with `None`, if it names something unknown.
    fn learn(&mut self, instruction: Instruction<'w>) -> Option<()> {
        match (instruction.op, instruction.operands) {
            (Op::Function, &[_, id, ..]) => self.current_function = Some(id),
            _ if let Some(function) = self.current_function => {
                self.mentions.entry(function).or_default().extend(leading_ids(instruction));
            }
            (Op::Capability, &[capability]) => {
                self.capabilities.push(Capability::from_u32(capability)?);
            }
            (Op::EntryPoint, &[model, function, ref name @ ..])
                if model == ExecutionModel::GLCompute as Word =>
            {
                self.entry_points.push((function, string(name)));
            }
            (Op::ExecutionMode, &[function, mode, width])
                if let Some(mode) = ExecutionMode::from_u32(mode)
                    && FLOAT_CONTROLS.contains(&mode) =>
            {
                self.float_controls.entry(function).or_default().push((mode, width));
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, ref values @ ..]) => {
                self.modes.insert((function, ExecutionMode::from_u32(mode)?), values);
            }
            (Op::Decorate, &[id, decoration, ref values @ ..]) => {
                self.decorations.insert((id, Decoration::from_u32(decoration)?), values);
            }
            (Op::MemberDecorate, &[id, member, decoration, offset])
                if decoration == Decoration::Offset as Word =>
            {
                self.member_offsets.insert((id, member), offset);
            }
            (Op::TypePointer, &[id, _, pointee]) => {
                self.pointees.insert(id, pointee);
            }
            (Op::Constant | Op::SpecConstant, &[_, id, value, ..]) => {
                let given = self.decoration(id, Decoration::SpecId);
                let given = given.and_then(|spec_id| self.specialized.get(&spec_id));
                self.constants.insert(id, given.copied().unwrap_or(value));
            }
            (Op::TypeRuntimeArray, &[id, _]) => {
                let stride = self.decoration(id, Decoration::ArrayStride)?;
                self.narrow_arrays.extend((stride % 4 != 0).then_some(id));
            }
            (Op::TypeStruct, &[id, .., last]) if self.narrow_arrays.contains(&last) => {
                self.narrow_arrays.insert(id);
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, &[_, id, ref parts @ ..])
                if self.decoration(id, Decoration::BuiltIn)
                    == Some(BuiltIn::WorkgroupSize as Word) =>
            {
                self.workgroup_size = Some(parts);
            }
            (Op::Variable, &[pointer, id, class, ..]) => {
                let variable = (StorageClass::from_u32(class)?, *self.pointees.get(&pointer)?);
                self.variables.insert(id, variable);
            }
            (op, &[id, ref operands @ ..]) => {
                self.sizes.insert(id, self.size_of_definition(op, id, operands)?);
            }
            _ => {}
        }
        Some(())
    }

    fn size_of_definition(&self, op: Op, id: Word, operands: &[Word]) -> Option<u64> {
        Some(match (op, operands) {
            (Op::TypeBool, _) => 4,
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => u64::from(bits / 8),
            (Op::TypeVector | Op::TypeMatrix, &[element, count]) => {
                self.size(element).saturating_mul(count.into())
            }
            (Op::TypeArray, &[element, length]) => {
                let stride = self.decoration(id, Decoration::ArrayStride);
                let stride = stride.map_or(self.size(element), u64::from);
                stride.saturating_mul((*self.constants.get(&length)?).into())
            }
            (Op::TypeStruct, members) => (0..).zip(members).fold(0, |end, (index, &member)| {
                let offset = self.member_offsets.get(&(id, index)).map_or(end, |&at| at.into());
                end.max(offset.saturating_add(self.size(member)))
            }),
            _ => return None,
        })
    }

    fn size(&self, ty: Word) -> u64 {
        self.sizes.get(&ty).copied().unwrap_or(0)
    }

    fn is_decorated(&self, id: Word, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(id, decoration))
    }

    fn decoration(&self, id: Word, decoration: Decoration) -> Option<Word> {
        self.decorations.get(&(id, decoration))?.first().copied()
    }

    fn entry_point(&self, name: &str) -> Result<(Word, CString)> {
        let found = self.entry_points.iter().find(|(_, candidate)| candidate == name.as_bytes());
        found.map(|&(function, _)| function).zip(CString::new(name).ok()).ok_or_else(|| {
            let names = self.entry_points.iter().map(|(_, name)| String::from_utf8_lossy(name));
            let available = names.map(String::from).collect();
            Error::MissingEntryPoint { name: name.into(), available }
        })
    }

    fn workgroup_size(&self, function: Word) -> Option<[u32; 3]> {
        let mode = |mode| self.modes.get(&(function, mode)).copied();
        let size = match self.workgroup_size.or(mode(ExecutionMode::LocalSizeId)) {
            Some(ids) => ids.iter().filter_map(|id| self.constants.get(id).copied()).collect(),
            None => mode(ExecutionMode::LocalSize)?.to_vec(),
        };
        <[u32; 3]>::try_from(size).ok().filter(|size| !size.contains(&0))
    }

    /// The ids that `function` and its callees mention.
    fn reachable_from(&self, function: Word) -> BTreeSet<Word> {
        let mut reached = BTreeSet::new();
        let mut pending = vec![function];
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self.mentions.get(&id).into_iter().flatten());
            }
        }
        reached
    }
}
