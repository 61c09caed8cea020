//! The flags that say how a kernel is compiled, which `compile` and `run` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gyre_compiler::{Aliasing, CompileOptions, Floats, Optimization, Scalars, Target};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    /// What to compile for [default: what the file names, or else vulkan1.1]
    #[arg(long, value_parser = target_parser())]
    target: Option<Target>,
    /// How a kernel gets its scalar arguments
    #[arg(long, value_enum, default_value = "buffers")]
    scalars: ScalarsFlag,
    /// Make the scalar argument at this position a specialization constant with that id
    #[arg(long = "spec-constant", value_name = "POSITION")]
    spec_constants: Vec<usize>,
    /// The size of a workgroup, for each kernel that the file gives no constant one
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_counts)]
    workgroup_size: Option<[u32; 3]>,
    /// Let buffers overlap even if the launches in the file pass distinct ones
    #[arg(long)]
    may_alias: bool,
    /// Promise that the buffers of different arguments never overlap, for faster code
    #[arg(long, conflicts_with = "may_alias")]
    no_alias: bool,
    /// Let the driver fuse and reorder float arithmetic
    #[arg(long)]
    fp_contract: bool,
    /// As --fp-contract, and give up NaN, infinities, the sign of zero and some accuracy
    #[arg(long)]
    fast_math: bool,
    /// -O0 turns the optimizer off, and any other level leaves it on
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 1)]
    level: u8,
    /// Keep names and source lines in the binary, for debuggers and profilers
    #[arg(short = 'g')]
    debug_info: bool,
    /// List each kernel of a tensor program, with the ops that it holds and why it holds no more
    #[cfg(feature = "offload")]
    #[arg(long)]
    explain: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum ScalarsFlag {
    /// Each in a storage buffer of its own
    Buffers,
    /// All in one block of push constants
    PushConstants,
}

impl From<CompileFlags> for CompileOptions {
    fn from(flags: CompileFlags) -> Self {
        let scalars = match flags.scalars {
            ScalarsFlag::Buffers => Scalars::Buffers,
            ScalarsFlag::PushConstants => Scalars::PushConstants,
        };
        let floats = match (flags.fast_math, flags.fp_contract) {
            (true, _) => Floats::Fast,
            (false, true) => Floats::Contract,
            (false, false) => Floats::Exact,
        };
        let aliasing = match (flags.no_alias, flags.may_alias) {
            (true, _) => Aliasing::Never,
            (false, true) => Aliasing::Possible,
            (false, false) => Aliasing::UnlessProven,
        };
        Self {
            floats,
            optimization: if flags.level == 0 { Optimization::Off } else { Optimization::On },
            scalars,
            spec_constants: flags.spec_constants,
            workgroup_size: flags.workgroup_size,
            aliasing,
            target: flags.target,
            driver: None,
            debug_info: flags.debug_info,
            keep_mlir: false,
            #[cfg(feature = "offload")]
            explain: flags.explain,
            #[cfg(not(feature = "offload"))]
            explain: false,
        }
    }
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(Target::name)).try_map(|name| name.parse::<Target>())
}

/// Reads a count along each of up to three axes. The others are 1.
pub fn parse_counts(text: &str) -> Result<[u32; 3], &'static str> {
    const FORM: &str = "expected one to three counts, as in 16,16";
    let mut counts = [1; 3];
    for (axis, count) in text.split([',', 'x']).enumerate() {
        *counts.get_mut(axis).ok_or(FORM)? = count.trim().parse().map_err(|_| FORM)?;
    }
    Ok(counts)
}
