//! The numbers that a kernel takes beside its buffers, placed as its reflection says.

use gyre_compiler::Binary;
use gyre_compiler::reflection::{EntryPoint, Part, Passed, PushConstant};
use gyre_runner::{Bounds, Device, Kernel, KernelOptions, Slot};

/// The push constants, the uniforms and the specialization constants of one launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constants {
    /// The block of push constants.
    pub push: Vec<u8>,
    /// The buffer that may take their place, and its slot.
    pub uniforms: Option<(Slot, Vec<u8>)>,
    /// The id and the bytes of each specialization constant whose value is known.
    pub specialization: Vec<(u32, Vec<u8>)>,
}

impl Constants {
    /// `bytes_of` gives a part of an argument in little-endian order. Its bytes are cut or padded
    /// with zeros to the size that the kernel takes.
    ///
    /// # Errors
    /// Those of `bytes_of`.
    pub fn place<E>(
        entry: &EntryPoint,
        mut bytes_of: impl FnMut(Passed) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        let mut sized = |passed, length: u32| {
            let mut bytes = bytes_of(passed)?;
            bytes.resize(length as usize, 0);
            Ok(bytes)
        };
        let mut specialization = Vec::new();
        for constant in &entry.spec_constants {
            if let Some(argument) = constant.argument {
                let passed = Passed { argument, part: Part::Value };
                specialization.push((constant.id, sized(passed, constant.bytes)?));
            } else if let Some((axis, size)) = constant.workgroup_axis.zip(entry.workgroup_size) {
                specialization.push((constant.id, size[axis].to_le_bytes().to_vec()));
            }
        }
        let mut block = |members: &[PushConstant], length: u32| {
            let mut block = vec![0; length as usize];
            for member in members {
                let bytes = sized(member.passed, member.bytes)?;
                block[member.offset as usize..][..bytes.len()].copy_from_slice(&bytes);
            }
            Ok(block)
        };
        let push = block(&entry.push_constants, entry.push_constant_bytes())?;
        let uniforms = match &entry.uniforms {
            Some(it) => {
                Some((Slot { set: it.set, binding: it.binding }, block(&it.members, it.bytes)?))
            }
            None => None,
        };
        Ok(Self { push, uniforms, specialization })
    }

    /// Prepares an entry point of a binary with these specialization constants.
    ///
    /// # Errors
    /// As [`Device::kernel`].
    pub fn kernel(
        &self,
        device: &Device,
        binary: &Binary,
        entry: &EntryPoint,
        bounds: Bounds,
    ) -> Result<Kernel, gyre_runner::Error> {
        let constants = self.specialization.iter().map(|(id, bytes)| (*id, &bytes[..]));
        let constants = &Vec::from_iter(constants);
        let options = KernelOptions { constants, subgroup_size: entry.subgroup_size, bounds };
        device.kernel_with(&binary.words, &entry.name, options)
    }
}
