//! Everything that can go wrong between finding a driver and reading results.

use std::fmt;

use ash::vk;
use gyre_vulkan_features::Feature;
use rspirv::spirv::{Capability, ExecutionMode};

use crate::{DeviceChoice, Slot, Version};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a device could not be opened or a kernel could not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan loader is missing, or it found no driver with Vulkan 1.1 and compute queues.
    NoDriver {
        /// What the system reported.
        cause: String,
    },
    /// There are devices, but none is the chosen one.
    NoSuchDevice(DeviceChoice),
    /// No device has these letters in its name.
    NoDeviceNamed(String),
    /// The words are not a SPIR-V module.
    Malformed(Malformed),
    /// The module's SPIR-V version is too new for the device.
    UnsupportedVersion {
        /// The version in the module's header.
        module: Version,
        /// The newest version that the device accepts.
        newest: Version,
    },
    /// The module declares a capability that the device lacks.
    UnsupportedCapability(Capability),
    /// An instruction needs a feature that the device lacks.
    UnsupportedFeature(Feature),
    /// The kernel asks for a way of rounding, or of treating denormals, that the device lacks.
    UnsupportedFloatControl {
        /// What it asks for.
        mode: ExecutionMode,
        /// The bits of the floats in question.
        width: u32,
    },
    /// The kernel needs subgroups of a size that the device lacks.
    UnsupportedSubgroupSize(u32),
    /// The kernel has cooperative matrices, but its workgroup along x isn't whole subgroups.
    PartialSubgroup {
        /// The invocations in a subgroup.
        size: u32,
    },
    /// The kernel has a cooperative matrix, or a product of them, that the device lacks.
    UnsupportedMatrix {
        /// A description of it.
        wanted: String,
        /// The products that the device has.
        available: Vec<String>,
    },
    /// The driver ended a loop before its time, so the results would be wrong.
    LoopCutShort,
    /// The kernel's branches and loops nest more deeply than the driver runs rightly.
    NestedTooDeeply,
    /// The kernel needs NaN, infinities and negative zero, which the device may lose.
    UnsupportedSpecialValues {
        /// The bits of the floats in question.
        width: u32,
    },
    /// The module has no compute entry point of the requested name.
    MissingEntryPoint {
        /// The requested name.
        name: String,
        /// The module's compute entry points.
        available: Vec<String>,
    },
    /// The kernel uses a resource other than a single storage buffer or uniform buffer.
    UnsupportedResource(Slot),
    /// The kernel uses a slot for which the dispatch has no buffer.
    MissingBuffer(Slot),
    /// The dispatch's push constants differ in size from the kernel's.
    PushConstantSize {
        /// The bytes that the kernel declares.
        expected: u64,
        /// The bytes in the dispatch.
        given: u64,
    },
    /// The kernel or the dispatch asks for more than the device has.
    LimitExceeded {
        /// The quantity that is too large.
        limit: Limit,
        /// The amount asked for.
        requested: u64,
        /// The most that the device allows.
        maximum: u64,
    },
    /// The device has no room for a buffer.
    OutOfMemory {
        /// The size of the buffer.
        bytes: u64,
    },
    /// The driver has given up on the device, which must be opened again.
    DeviceLost,
    /// The driver failed.
    Vulkan {
        /// The command that failed.
        command: &'static str,
        /// Its result code.
        result: vk::Result,
    },
}

/// How a sequence of words fails to be a SPIR-V module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Malformed {
    /// There are fewer than the five words of a header.
    ShortHeader,
    /// The first word, given here, is not SPIR-V's magic number.
    Magic(u32),
    /// An instruction has the length 0 or runs past the end.
    Instruction {
        /// The index of its first word.
        offset: usize,
    },
    /// An instruction is unknown, or has the wrong operands.
    Operands,
    /// The entry point has no workgroup size made of positive constants.
    WorkgroupSize,
}

/// A quantity that devices limit. An axis is 0, 1 or 2, for x, y or z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Workgroups in a dispatch, along the given axis.
    GroupCount(usize),
    /// Invocations in a workgroup, along the given axis.
    WorkgroupSize(usize),
    /// Invocations in a workgroup, in all.
    WorkgroupInvocations,
    /// Subgroups in a workgroup.
    SubgroupCount,
    /// Bytes of workgroup memory.
    WorkgroupMemory,
    /// Descriptor sets in a kernel.
    SetCount,
    /// Buffers in a kernel.
    BufferCount,
    /// Bytes in one buffer.
    BufferSize,
    /// Bytes of push constants.
    PushConstantSize,
}

impl Limit {
    pub(crate) fn check(self, requested: impl Into<u64>, maximum: impl Into<u64>) -> Result<()> {
        let (requested, maximum) = (requested.into(), maximum.into());
        if requested > maximum {
            return Err(Error::LimitExceeded { limit: self, requested, maximum });
        }
        Ok(())
    }
}

/// For `map_err`: names the Vulkan command that produced a result code.
pub(crate) fn failed(command: &'static str) -> impl FnOnce(vk::Result) -> Error {
    move |result| match result {
        vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
        _ => Error::Vulkan { command, result },
    }
}

impl From<Malformed> for Error {
    fn from(malformed: Malformed) -> Self {
        Self::Malformed(malformed)
    }
}

impl std::error::Error for Error {}

const INSTALL_HINT: &str = "install the Vulkan loader and your GPU's driver, or Mesa's CPU driver \
    (Debian and Ubuntu: `apt-get install libvulkan1 mesa-vulkan-drivers`; \
    macOS: `brew install vulkan-loader mesa`)";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver { cause } => write!(f, "no Vulkan driver ({cause}); {INSTALL_HINT}"),
            Self::NoSuchDevice(DeviceChoice::Index(index)) => {
                write!(f, "there is no Vulkan device number {index}")
            }
            Self::NoSuchDevice(_) => write!(f, "no Vulkan device is a CPU; {INSTALL_HINT}"),
            Self::NoDeviceNamed(part) => write!(f, "no Vulkan device has '{part}' in its name"),
            Self::Malformed(malformed) => write!(f, "malformed SPIR-V: {malformed}"),
            Self::UnsupportedVersion { module, newest } => {
                write!(f, "the module is SPIR-V {module}, but the device stops at {newest}")
            }
            Self::UnsupportedCapability(capability) => {
                write!(f, "the device lacks the capability {capability:?}")
            }
            Self::UnsupportedFeature(feature) => {
                write!(f, "the device lacks the feature {feature}")
            }
            Self::UnsupportedFloatControl { mode, width } => {
                write!(f, "the device lacks {mode:?} for f{width}")
            }
            Self::UnsupportedSubgroupSize(size) => {
                write!(f, "the kernel needs subgroups of {size}, which the device lacks")
            }
            Self::PartialSubgroup { size } => {
                write!(f, "cooperative matrices need a multiple of {size} invocations along x")
            }
            Self::UnsupportedMatrix { wanted, available } => {
                write!(f, "the device lacks {wanted}; it has {}", available.join(", "))
            }
            Self::NestedTooDeeply => write!(
                f,
                "the driver runs branches and loops only {} levels deep; use another device",
                crate::guards::MOST_LEVELS
            ),
            Self::LoopCutShort => f.write_str(
                "the driver cut a loop short: it allows an invocation 65,535 trips in all; \
                 use another device, or spread the work over more invocations",
            ),
            Self::MissingEntryPoint { name, available } => {
                write!(f, "no compute entry point is named {name:?}; the module has {available:?}")
            }
            Self::UnsupportedSpecialValues { width } => {
                write!(f, "the device may lose NaN, infinities and negative zero in f{width}")
            }
            Self::UnsupportedResource(Slot { set, binding }) => {
                write!(f, "set {set}, binding {binding} is not a single buffer")
            }
            Self::MissingBuffer(Slot { set, binding }) => {
                write!(f, "the kernel uses set {set}, binding {binding}, which has no buffer")
            }
            Self::PushConstantSize { expected, given } => {
                write!(f, "the kernel takes {expected} bytes of push constants, not {given}")
            }
            Self::LimitExceeded { limit, requested, maximum } => {
                write!(f, "{requested} {limit} exceed the device's limit of {maximum}")
            }
            Self::OutOfMemory { bytes } => {
                write!(f, "the device has no memory left for a buffer of {bytes} bytes")
            }
            Self::DeviceLost => f.write_str(
                "the device was lost; a kernel may have run for too long, or the driver crashed",
            ),
            Self::Vulkan { command, result } => write!(f, "{command} failed with {result:?}"),
        }
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShortHeader => f.write_str("the header is incomplete"),
            Self::Magic(word) => write!(f, "{word:#010x} is not the magic number"),
            Self::Instruction { offset } => {
                write!(f, "the instruction at word {offset} has a wrong length")
            }
            Self::Operands => f.write_str("an instruction is unknown, or has the wrong operands"),
            Self::WorkgroupSize => f.write_str("the entry point has no usable workgroup size"),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GroupCount(axis) => write!(f, "workgroups along axis {axis}"),
            Self::WorkgroupSize(axis) => write!(f, "invocations per workgroup along axis {axis}"),
            Self::WorkgroupInvocations => f.write_str("invocations per workgroup"),
            Self::SubgroupCount => f.write_str("subgroups per workgroup"),
            Self::WorkgroupMemory => f.write_str("bytes of workgroup memory"),
            Self::BufferCount => f.write_str("buffers"),
            Self::SetCount => f.write_str("descriptor sets"),
            Self::BufferSize => f.write_str("bytes in a buffer"),
            Self::PushConstantSize => f.write_str("bytes of push constants"),
        }
    }
}
