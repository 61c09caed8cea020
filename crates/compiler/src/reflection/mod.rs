//! What a host must know to run a binary.
//!
//! With the feature `serde`, all of it can be serialized, as `gyre compile --reflect` does, and
//! deserialized. A key that an older version of gyre didn't write is `None` or empty.

mod argument;
mod declared;
mod host;
mod kernels;
mod launch;
mod requirements;
mod source;
mod usage;
mod value;
mod weights;

pub use self::argument::{Argument, Element, Layout, Number};
pub(crate) use self::declared::declared_entry_points;
pub(crate) use self::host::HostCode;
pub(crate) use self::kernels::Signatures;
pub use self::launch::{Launch, Plan, PlannedLaunch, Scratch, Step};
pub use self::requirements::{FeatureName, Requirements};
pub use self::source::SourceKernel;
pub use self::value::{HostValue, Operator, View};
pub use self::weights::{Weight, Weights};

/// The interface of a binary.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Reflection {
    /// What the device must have.
    pub requires: Requirements,
    /// The kernels, in order.
    pub entry_points: Vec<EntryPoint>,
    /// The plans of the host's functions whose first launch is of a kernel in this binary.
    #[cfg_attr(feature = "serde", serde(default))]
    pub plans: Vec<Plan>,
    /// The constant buffers that those plans and the launches of its kernels use.
    #[cfg_attr(feature = "serde", serde(default))]
    pub weights: Vec<Weight>,
}

/// A kernel, and where each of its arguments goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name in the binary.
    pub name: String,
    /// The invocations of a workgroup along x, y and z. `None` leaves them to the host, which in
    /// Vulkan sets the constants that have a [`SpecConstant::workgroup_axis`].
    pub workgroup_size: Option<[u32; 3]>,
    /// The workgroups along x, y and z, if the source states them or launches the kernel. A count
    /// that isn't one constant is `None`.
    pub grid: Option<[Option<u32>; 3]>,
    /// The size of subgroup that the host must ask for, if the kernel needs a certain one.
    pub subgroup_size: Option<u32>,
    /// The arguments in the source. The entry point of a `spirv.module` has one for each binding
    /// that it uses, and then one for each push constant.
    pub arguments: Vec<Argument>,
    /// The buffers to bind.
    pub bindings: Vec<Binding>,
    /// The members of the block of push constants.
    pub push_constants: Vec<PushConstant>,
    /// For WebGPU or with [`UNIFORMS`](crate::UNIFORMS), the buffer in place of push constants.
    pub uniforms: Option<Uniforms>,
    /// The constants to set when the pipeline is made.
    pub spec_constants: Vec<SpecConstant>,
    /// For OpenCL, what each parameter of the kernel takes.
    pub parameters: Vec<Passed>,
    /// The places in the host's functions that launch it, in the order of the source.
    #[cfg_attr(feature = "serde", serde(default))]
    pub launches: Vec<Launch>,
}

impl EntryPoint {
    /// The size of the block of push constants, up to the end of its last member.
    pub fn push_constant_bytes(&self) -> u32 {
        let ends = self.push_constants.iter().map(|it| it.offset.saturating_add(it.bytes));
        ends.max().unwrap_or(0)
    }
}

/// A descriptor that a kernel takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The position of the [argument](EntryPoint::arguments) that it holds.
    pub argument: usize,
    /// The type of descriptor.
    pub kind: BindingKind,
    /// What the kernel may do to it.
    pub access: Access,
    /// Whether it may overlap another binding that may.
    pub may_alias: bool,
    /// The least number of bytes to bind. A dynamic shape adds to it.
    pub min_bytes: u32,
    /// Whether the kernel takes the argument's dynamic size from the length of the bound range,
    /// which must then be exact. Any other range must be padded to a multiple of four bytes.
    pub gives_size: bool,
}

/// The type of a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum BindingKind {
    /// A storage buffer.
    StorageBuffer,
    /// A uniform buffer.
    UniformBuffer,
    /// An image, a sampler, or an array of descriptors.
    Other,
}

/// What a kernel may do to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Access {
    /// It leaves the buffer as it is.
    Read,
    /// It may change the buffer.
    ReadWrite,
}

/// A member of the block of push constants.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PushConstant {
    /// Its distance in bytes from the start of the block.
    pub offset: u32,
    /// Its size.
    pub bytes: u32,
    /// What it holds.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub passed: Passed,
}

/// A uniform buffer with what would else be push constants.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Uniforms {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The least number of bytes to bind.
    pub bytes: u32,
    /// What it holds.
    pub members: Vec<PushConstant>,
}

/// A specialization constant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its id.
    pub id: u32,
    /// Its size.
    pub bytes: u32,
    /// The position of the argument that it holds. One of a `spirv.module` holds none.
    pub argument: Option<usize>,
    /// The axis along which it is the size of a workgroup, from 0 for x. The host must set it to
    /// the block size of the launch.
    pub workgroup_axis: Option<usize>,
}

/// An argument, or one number of its [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Passed {
    /// The position of the argument.
    pub argument: usize,
    /// Which part of it is meant.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub part: Part,
}

/// A part of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "part", content = "dim", rename_all = "snake_case"))]
pub enum Part {
    /// The argument itself.
    Value,
    /// The size of a dimension.
    Size(usize),
    /// The offset.
    Offset,
    /// The stride of a dimension.
    Stride(usize),
}
