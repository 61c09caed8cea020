//! The choices that a user makes.

use std::str::FromStr;

use gyre_driver_faults::Driver;
use gyre_ir_core::UnknownKeyword;
use gyre_passes::{OptionDef, PassOptions, PipelineError};
use gyre_spirv_passes::VariableNames;

use crate::{Floats, Target};

/// How a [`Compiler`](crate::Compiler) compiles. The default suits most kernels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    /// The target of every module, in place of the one that the source names.
    pub target: Option<Target>,
    /// The only driver that the binaries run on. They lack the workarounds for all others then.
    pub driver: Option<Driver>,
    /// How a kernel for Vulkan gets its scalar arguments.
    pub scalars: Scalars,
    /// The positions of scalar arguments that become specialization constants, with that id.
    pub spec_constants: Vec<usize>,
    /// The workgroup size of each kernel that states none, unless its launches have a constant one.
    pub workgroup_size: Option<[u32; 3]>,
    /// Whether the buffers of different arguments may overlap.
    pub aliasing: Aliasing,
    /// What may be done to floats beyond what the flags of each op allow.
    pub floats: Floats,
    /// Whether binaries keep the names of symbols and arguments, and the source line of each
    /// instruction.
    pub debug_info: bool,
    /// Whether each binary comes with its [text in the SPIR-V dialect](crate::Binary::mlir).
    pub keep_mlir: bool,
    /// Whether the code is optimized.
    pub optimization: Optimization,
    /// Whether kernels that are made of tensor ops record which ones they hold, and why no more.
    pub explain: bool,
}

/// Whether the buffers of different arguments may overlap. What an argument says itself, with
/// `llvm.noalias` or with the decorations `Restrict` and `Aliased`, holds in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aliasing {
    /// They may, unless the source launches the kernel, and always with distinct allocations.
    #[default]
    UnlessProven,
    /// They may, whatever the launches in the source pass.
    Possible,
    /// They never do.
    Never,
}

/// Whether the code is optimized. The results are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimization {
    /// It is written as it was lowered.
    Off,
    /// It gets every optimization.
    #[default]
    On,
}

/// How a kernel for Vulkan gets its scalar arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scalars {
    /// Each in a storage buffer, at the binding that its position gives.
    #[default]
    Buffers,
    /// All in one block of push constants, in order.
    PushConstants,
}

/// A choice that a pass takes as an option.
pub(crate) trait Keyword: Copy + Default + PartialEq + 'static {
    /// The option's name.
    const OPTION: &str;
    const KEYWORDS: &[(&str, Self)];

    fn read(options: &PassOptions) -> Result<Self, PipelineError> {
        options.choice(Self::OPTION, Self::default(), Self::KEYWORDS)
    }

    fn parse(word: &str) -> Result<Self, UnknownKeyword> {
        let row = Self::KEYWORDS.iter().find(|row| row.0 == word);
        row.map(|row| row.1).ok_or_else(|| {
            let kind = format!("choice of {}", Self::OPTION);
            UnknownKeyword::new(word, &kind, Self::KEYWORDS.iter().map(|row| row.0))
        })
    }

    /// The text of the option.
    fn written(self) -> String {
        let row = Self::KEYWORDS.iter().find(|row| row.1 == self);
        format!("{}={}", Self::OPTION, row.expect("each choice has a keyword").0)
    }
}

impl Keyword for Aliasing {
    const OPTION: &str = "aliasing";
    const KEYWORDS: &[(&str, Self)] = &[
        ("unless-proven", Self::UnlessProven),
        ("possible", Self::Possible),
        ("never", Self::Never),
    ];
}

impl Keyword for Floats {
    const OPTION: &str = "floats";
    const KEYWORDS: &[(&str, Self)] =
        &[("exact", Self::Exact), ("contract", Self::Contract), ("fast", Self::Fast)];
}

impl Keyword for Scalars {
    const OPTION: &str = "scalars";
    const KEYWORDS: &[(&str, Self)] =
        &[("buffers", Self::Buffers), ("push-constants", Self::PushConstants)];
}

macro_rules! parsed_as_keywords {
    ($($ty:ty),*) => {$(
        /// Takes the words that a pass takes for this option.
        impl FromStr for $ty {
            type Err = UnknownKeyword;

            fn from_str(word: &str) -> Result<Self, UnknownKeyword> {
                Self::parse(word)
            }
        }
    )*};
}

parsed_as_keywords!(Aliasing, Floats, Scalars);

impl Keyword for VariableNames {
    const OPTION: &str = "names";
    const KEYWORDS: &[(&str, Self)] = &[("positions", Self::Positions), ("source", Self::Source)];
}

/// The option of a pass for [`CompileOptions::workgroup_size`].
pub(crate) const WORKGROUP_SIZE: OptionDef =
    OptionDef("workgroup-size", "The x,y,z of a workgroup whose size the file doesn't give");

pub(crate) fn read_workgroup_size(
    options: &PassOptions,
) -> Result<Option<[u32; 3]>, PipelineError> {
    let OptionDef(name, _) = WORKGROUP_SIZE;
    let axes = options.list(name);
    if axes.is_empty() {
        return Ok(None);
    }
    let numbers: Option<Vec<u32>> = axes.iter().map(|axis| axis.parse().ok()).collect();
    let size = numbers.and_then(|numbers| numbers.try_into().ok());
    size.map(Some).ok_or_else(|| options.invalid(name, "three numbers"))
}

/// The text of that option, to follow other options.
pub(crate) fn written_workgroup_size(size: Option<[u32; 3]>) -> String {
    size.map_or_else(String::new, |[x, y, z]| format!(" {}={x},{y},{z}", WORKGROUP_SIZE.0))
}
