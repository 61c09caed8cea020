//! What fusion and schedules know about a device.

use std::fmt;

use gyre_passes::{OptionDef, PassOptions, PipelineError};

/// The properties of a device that decide how work is divided.
///
/// The default runs on every device that gyre supports. A machine displays as a pass's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// The most threads in a workgroup.
    pub threads: u32,
    /// The most bytes of workgroup memory.
    pub workgroup_bytes: u32,
    /// The most buffers that a kernel can use.
    pub buffers: u32,
    /// How many workgroups run at once without sharing a core.
    pub cores: u32,
    /// The threads in a subgroup, if every subgroup is full and can shuffle.
    pub subgroup: Option<u32>,
    /// `[m, n, k]` of a product of cooperative matrices that sums `f16` in `f32`, if there is one.
    pub half_matrices: Option<[u32; 3]>,
    /// The same for signed `i8` in `i32`.
    pub byte_matrices: Option<[u32; 3]>,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            threads: 256,
            workgroup_bytes: 16384,
            buffers: 8,
            cores: 64,
            subgroup: None,
            half_matrices: None,
            byte_matrices: None,
        }
    }
}

impl Machine {
    /// The options of a pass that takes a machine.
    pub const OPTIONS: &[OptionDef] = &[
        OptionDef("threads", "The most threads in a workgroup (default: 256)"),
        OptionDef("workgroup-bytes", "The most bytes of workgroup memory (default: 16384)"),
        OptionDef("buffers", "The most buffers of a kernel (default: 8)"),
        OptionDef("cores", "The multiprocessors of the device (default: 64)"),
        OptionDef("subgroup", "The threads in every subgroup (default: use no subgroups)"),
        OptionDef("half-matrices", "M,N,K of matrices that sum f16 in f32 (default: none)"),
        OptionDef("byte-matrices", "M,N,K of matrices that sum i8 in i32 (default: none)"),
    ];

    /// The machine that the options of a pass describe.
    ///
    /// # Errors
    /// If a number is malformed, or less than Vulkan allows.
    pub fn from_options(options: &PassOptions) -> Result<Self, PipelineError> {
        let at_least = |name: &str, least: u32, default: u32| match options.number(name, default)? {
            number if number >= least => Ok(number),
            _ => Err(options.invalid(name, format_args!("a number of at least {least}"))),
        };
        let subgroup = Some(options.number("subgroup", 0u32)?).filter(|&size| size != 0);
        if subgroup.is_some_and(|size| !size.is_power_of_two() || size > 128) {
            return Err(options.invalid("subgroup", "a power of two up to 128"));
        }
        let shape = |name: &str| {
            let sizes = options.list(name).into_iter().map(|size| size.parse::<u32>().ok());
            match Vec::from_iter(sizes)[..] {
                [] => Ok(None),
                [Some(m), Some(n), Some(k)] => Ok(Some([m, n, k])),
                _ => Err(options.invalid(name, "three numbers")),
            }
        };
        let default = Self::default();
        Ok(Self {
            threads: at_least("threads", 128, default.threads)?,
            workgroup_bytes: at_least("workgroup-bytes", 16384, default.workgroup_bytes)?,
            buffers: at_least("buffers", 4, default.buffers)?,
            cores: at_least("cores", 1, default.cores)?,
            subgroup,
            half_matrices: shape("half-matrices")?,
            byte_matrices: shape("byte-matrices")?,
        })
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { threads, workgroup_bytes, buffers, cores, subgroup, .. } = self;
        write!(f, "threads={threads} workgroup-bytes={workgroup_bytes} buffers={buffers}")?;
        write!(f, " cores={cores}")?;
        if let Some(size) = subgroup {
            write!(f, " subgroup={size}")?;
        }
        for (element, shape) in [("half", self.half_matrices), ("byte", self.byte_matrices)] {
            if let Some([m, n, k]) = shape {
                write!(f, " {element}-matrices={m},{n},{k}")?;
            }
        }
        Ok(())
    }
}
