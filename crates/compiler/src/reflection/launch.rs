//! What the host's functions launch, and with which of their values.

use super::{Argument, Element};

/// A place in the source that launches a kernel. `None` is a value that no [`HostValue`] describes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Launch {
    /// The function that it is in.
    pub function: String,
    /// The workgroups along x, y and z.
    pub grid: [Option<HostValue>; 3],
    /// The invocations of a workgroup along x, y and z.
    pub block_size: [Option<HostValue>; 3],
    /// The value of each of the kernel's arguments.
    pub arguments: Vec<Option<HostValue>>,
}

/// All that a function does, if that is to allocate buffers and to launch kernels in a fixed order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Plan {
    /// The function's name.
    pub function: String,
    /// What its caller passes.
    pub parameters: Vec<Argument>,
    /// The buffers that it allocates.
    pub scratch: Vec<Scratch>,
    /// Its launches, in order. Each must see what those before it have written.
    pub steps: Vec<Step>,
}

/// A dense, row-major buffer that lives for one call. It may start with any contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Scratch {
    /// The type of its elements.
    pub element: Element,
    /// Its sizes, outermost first.
    pub shape: Vec<HostValue>,
}

/// A launch in a [`Plan`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Step {
    /// The position of the kernel's binary among those of the source.
    pub binary: usize,
    /// The name of that binary's module.
    pub module: String,
    /// The name of the entry point.
    pub kernel: String,
    /// The workgroups along x, y and z.
    pub grid: [HostValue; 3],
    /// The invocations of a workgroup along x, y and z.
    pub block_size: [HostValue; 3],
    /// The value of each of the kernel's arguments.
    pub arguments: Vec<HostValue>,
}

/// A value of a host's function. An integer counts as a signed one of 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum HostValue {
    /// A constant integer. An `i1` is 0 or 1.
    Integer(i64),
    /// A constant float, by its bits.
    FloatBits(u64),
    /// The function's parameter at a position.
    Parameter(usize),
    /// A buffer that the function allocates, by its position among those.
    Scratch(usize),
    /// A size of a memref that the function takes.
    Size {
        /// The position of the parameter.
        parameter: usize,
        /// The dimension.
        dim: usize,
    },
    /// An integer that is computed from two others.
    Computed {
        /// How they are combined.
        operator: Operator,
        /// The left and the right one.
        operands: Box<[HostValue; 2]>,
    },
}

/// An operation on integers of 64 bits, which wraps. `S` takes them as signed, and `U` as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Operator {
    /// The sum.
    Add,
    /// The difference.
    Sub,
    /// The product.
    Mul,
    /// The quotient, rounded toward zero.
    DivS,
    /// The quotient, rounded down.
    DivU,
    /// The quotient, rounded up.
    CeilDivS,
    /// The quotient, rounded up.
    CeilDivU,
    /// The quotient, rounded down.
    FloorDivS,
    /// The lesser.
    MinS,
    /// The lesser.
    MinU,
    /// The greater.
    MaxS,
    /// The greater.
    MaxU,
    /// The low bits of the left operand, as a signed number. The right one says how many.
    Truncate,
}
