//! What a launch may ask of a device.

use gyre_passes::{OptionDef, PassOptions, PipelineError};

/// The most blocks along one axis that every Vulkan device takes.
pub(crate) const MAX_BLOCKS: i64 = 65_535;

/// The most iterations of one nest, since a kernel's `index` has 32 bits.
pub(crate) const MAX_POINTS: i64 = i32::MAX as i64;

/// What a launch may ask of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most threads in a block whose size the pass chooses.
    pub threads: u32,
    /// The most threads in a block whose size a mapping states. A larger one is run in turns.
    pub stated_threads: u32,
    /// The most bytes of workgroup memory.
    pub workgroup_bytes: u32,
}

pub(crate) const OPTIONS: &[OptionDef] = &[
    OptionDef("threads", "The most threads in a block whose size isn't stated (default: 256)"),
    OptionDef("stated-threads", "The most threads in a block whose size is stated (default: 1024)"),
    OptionDef("workgroup-bytes", "The most bytes of workgroup memory (default: 16384)"),
];

impl Limits {
    /// The limits for an unknown device.
    pub const PORTABLE: Self = Self { threads: 256, stated_threads: 1024, workgroup_bytes: 16_384 };

    /// The limits for a device with so many threads and bytes in a block.
    pub fn of_device(threads: u32, workgroup_bytes: u32) -> Self {
        let usual = Self::PORTABLE.threads.min(threads);
        Self { threads: usual, stated_threads: threads, workgroup_bytes }
    }

    /// The options that give the pass these limits.
    pub fn to_options(&self) -> String {
        let Self { threads, stated_threads: stated, workgroup_bytes: bytes } = self;
        format!("threads={threads} stated-threads={stated} workgroup-bytes={bytes}")
    }

    pub(crate) fn read(options: &PassOptions) -> Result<Self, PipelineError> {
        Ok(Self {
            threads: options.number("threads", Self::PORTABLE.threads)?,
            stated_threads: options.number("stated-threads", Self::PORTABLE.stated_threads)?,
            workgroup_bytes: options.number("workgroup-bytes", Self::PORTABLE.workgroup_bytes)?,
        })
    }

    /// A size for a block: the power of two that covers some threads, as far as the limits allow
    /// if each thread needs some workgroup memory.
    pub(crate) fn block_for(&self, wanted: i64, bytes_per_thread: i64) -> i64 {
        let fitting = i64::from(self.workgroup_bytes) / bytes_per_thread.max(1);
        let most = 1 << fitting.min(self.threads.into()).max(1).ilog2();
        wanted.clamp(1, most).cast_unsigned().next_power_of_two().cast_signed()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::PORTABLE
    }
}
