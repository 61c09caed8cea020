//! What the host's functions launch, and with which of their values.

use super::{Argument, Element, HostValue};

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

/// All that a function does, if that is a fixed list of launches and copies.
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
    /// What it does, in order. Each step must see what those before it have written.
    pub steps: Vec<Step>,
    /// What it returns.
    pub results: Vec<HostValue>,
}

/// A dense, row-major buffer that is needed from its first use on. It may start with any contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Scratch {
    /// The type of its elements.
    pub element: Element,
    /// Its sizes, outermost first.
    pub shape: Vec<HostValue>,
}

/// One thing that a [`Plan`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "kind", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Step {
    /// Runs a kernel.
    Launch(Box<PlannedLaunch>),
    /// Copies between two buffers or views that are contiguous and have one shape.
    Copy {
        /// What is read.
        source: HostValue,
        /// What is written.
        target: HostValue,
    },
    /// Stops the call unless a condition is 1.
    Assert {
        /// The condition.
        condition: HostValue,
        /// What is wrong otherwise.
        message: String,
    },
    /// Lets the memory of a buffer serve another.
    Free {
        /// Its position in [`Plan::scratch`].
        scratch: usize,
    },
}

impl Plan {
    /// The steps that run a kernel.
    pub fn launches(&self) -> impl Iterator<Item = &PlannedLaunch> {
        self.steps.iter().filter_map(|step| match step {
            Step::Launch(launch) => Some(&**launch),
            _ => None,
        })
    }

    /// The values that its steps and its results use, among which are all its buffers.
    pub(super) fn values(&self) -> Vec<&HostValue> {
        let mut values = Vec::from_iter(&self.results);
        for step in &self.steps {
            match step {
                Step::Launch(launch) => values.extend(&launch.arguments),
                Step::Copy { source, target } => values.extend([source, target]),
                Step::Assert { .. } | Step::Free { .. } => {}
            }
        }
        values
    }
}

/// A launch in a [`Plan`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PlannedLaunch {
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
