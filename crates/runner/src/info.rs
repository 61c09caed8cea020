//! What is known of a device before it is opened.

use std::fmt;

use crate::MatrixProduct;

/// A version of Vulkan or of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The number before the dot.
    pub major: u32,
    /// The number after the dot.
    pub minor: u32,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// What a device is made of. Kinds that are usually faster sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// A GPU with its own memory.
    DiscreteGpu,
    /// A GPU that shares the host's memory.
    IntegratedGpu,
    /// A GPU seen from a virtual machine.
    VirtualGpu,
    /// A driver that runs kernels on the host's processor.
    Cpu,
    /// None of the above.
    Other,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DiscreteGpu => "discrete GPU",
            Self::IntegratedGpu => "integrated GPU",
            Self::VirtualGpu => "virtual GPU",
            Self::Cpu => "CPU",
            Self::Other => "other",
        })
    }
}

/// A device that can run kernels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name that its driver gives it.
    pub name: String,
    /// What it is made of.
    pub kind: DeviceKind,
    /// The Vulkan version that the runner uses with it: from 1.1 to 1.3.
    pub vulkan: Version,
    /// Its multiprocessors or compute units, if the driver tells. A workgroup runs on one.
    pub compute_cores: Option<u32>,
    /// The invocations in a subgroup.
    pub subgroup_size: u32,
    /// Whether each subgroup of a kernel with subgroup operations has exactly `subgroup_size`
    /// invocations, if its workgroup along x is a multiple of that.
    pub has_full_subgroups: bool,
    /// Whether the invocations of a subgroup can exchange values, in every mode of shuffle.
    pub has_shuffles: bool,
    /// Whether a subgroup can reduce and scan.
    pub has_subgroup_arithmetic: bool,
    /// The products of cooperative matrices that a subgroup can compute.
    pub matrix_products: Vec<MatrixProduct>,
    /// The most invocations in a workgroup.
    pub max_workgroup_invocations: u32,
    /// The most bytes of workgroup memory.
    pub max_workgroup_bytes: u32,
    /// The bytes in the largest heap of its own memory.
    pub memory_bytes: u64,
    /// The most bytes in a buffer.
    pub max_buffer_bytes: u32,
    /// The most storage buffers that a kernel uses.
    pub max_buffers: u32,
    /// The most workgroups in a dispatch, along x, y and z.
    pub max_groups: [u32; 3],
    /// The most bytes of push constants.
    pub max_push_constant_bytes: u32,
    /// A [`Span`](crate::Span) that a kernel gets starts at a multiple of so many bytes.
    pub binding_alignment: u64,
}

impl DeviceInfo {
    /// The newest SPIR-V version that the device accepts.
    pub fn newest_spirv(&self) -> Version {
        match self.vulkan.minor {
            ..=1 => Version::new(1, 3),
            2 => Version::new(1, 5),
            3.. => Version::new(1, 6),
        }
    }
}
